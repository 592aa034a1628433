#include "tools/report/output.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/common/file.h"
#include "tools/common/terminal.h"

void output_open(struct output *output, const char *path)
{
    *output = (struct output){stdout, path ? path : "the report", NULL};
    if (!path)
        return;
    // Renaming would replace a link, a pipe or a device, and not write to it.
    struct stat status;
    if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
        output->temporary = internf("%s.%ld.tmp", path, (long)getpid());
    output->stream = output->temporary ? fopen(output->temporary, "wx") : fopen(path, "w");
    if (!output->stream)
        die("cannot write %s: %s", path, strerror(errno));
}

void output_close(struct output *output)
{
    bool failed = ferror(output->stream);
    if (fclose(output->stream) != 0 || failed ||
        (output->temporary && rename(output->temporary, output->name) != 0)) {
        int cause = errno;
        if (output->temporary)
            unlink(output->temporary);
        die("cannot write %s: %s", output->name, strerror(cause));
    }
}

bool file_starts_with(const char *path, const char *magic)
{
    struct file file;
    struct mcx_error ignored;
    if (!file_open(&file, path, SIZE_MAX, &ignored))
        return false;
    bool found = file.size >= strlen(magic) && memcmp(file.bytes, magic, strlen(magic)) == 0;
    file_close(&file);
    return found;
}
