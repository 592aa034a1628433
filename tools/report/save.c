#include "tools/report/save.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gmon/companion_writer.h"
#include "tools/common/alloc.h"
#include "tools/common/gprof_file.h"
#include "tools/common/life.h"
#include "tools/common/terminal.h"
#include "tools/report/load/load.h"
#include "tools/report/output.h"

static bool stat_companion(const char *name, struct stat *status)
{
    char *path = xformat("%s" MCX_COMPANION_SUFFIX, without_companion_suffix(name));
    bool exists = stat(path, status) == 0;
    free(path);
    return exists;
}

void save_check(const char *name, const char *source)
{
    struct stat a;
    struct stat b;
    if (!*name || without_companion_suffix(name) != name)
        die("--save takes the name of a gmon.out, to which it adds " MCX_COMPANION_SUFFIX);
    if (access(name, F_OK) == 0 && !file_starts_with(name, "gmon"))
        die("will not replace %s with a profile: it is not one", name);
    if (source && stat_companion(name, &a) && stat_companion(source, &b) && a.st_dev == b.st_dev &&
        a.st_ino == b.st_ino)
        die("will not replace %s: it is what is being read", name);
}

static void save_companion(const struct mcx_profile *profile, const char *name)
{
    // This copy was asked for, and says nothing of how the run is to end.
    struct mcx_profile copy = *profile;
    copy.run.flags &= ~(uint64_t)MCX_RUN_FOLLOWED;
    if (life_goes_on(life_of(profile)))
        copy.run.flags = (copy.run.flags & ~(uint64_t)MCX_RUN_CHECKPOINT) | MCX_RUN_DUMPED;
    char *path = xformat("%s" MCX_COMPANION_SUFFIX, name);
    struct output output;
    uint8_t buffer[BUFSIZ];
    output_open(&output, path);
    struct mcx_sink sink = stream_sink(output.stream, buffer, sizeof buffer);
    mcx_companion_write(&sink, &copy);
    mcx_sink_flush(&sink);
    output_close(&output);
    free(path);
}

void save_profile(const struct mcx_profile *profile, const char *name, const char *program)
{
    struct binary binary = {0};
    struct mcx_error ignored;
    if (program)
        binary_open(&binary, program, &ignored);
    save_companion(profile, name);
    for (size_t i = 0; i < profile->module_count; i++) {
        if (i > 0 && !(profile->modules[i].flags & MCX_MODULE_PROFILED))
            continue;
        char *suffix = gprof_file_suffix(profile, i);
        char *path = xformat("%s%s", name, suffix);
        struct output output;
        output_open(&output, path);
        if (!gprof_file_write(output.stream, profile, i, &binary))
            complain("%s is gone or rebuilt, so gprof may miss some of the time in %s",
                     profile->strings + profile->modules[i].file, path);
        output_close(&output);
        free(path);
        free(suffix);
    }
    binary_close(&binary);
}
