#include "tools/common/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_usable(const struct stat *status, uint64_t limit, struct mcx_error *error)
{
    if (S_ISDIR(status->st_mode))
        return mcx_fail(error, "is a directory");
    if (S_ISFIFO(status->st_mode))
        return mcx_fail(error, "is a pipe, which may never end (save it to a file first)");
    if (!S_ISREG(status->st_mode))
        return mcx_fail(error, "is a device or socket, not a regular file");
    if (status->st_size == 0)
        return mcx_fail(error, "the file is empty");
    if (limit > PTRDIFF_MAX)
        limit = PTRDIFF_MAX;
    if ((uint64_t)status->st_size > limit)
        return mcx_fail(error, "the file is too large: over %" PRIu64 " MiB", limit >> 20);
    return true;
}

static bool map(struct file *file, int descriptor, uint64_t limit, struct mcx_error *error)
{
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return mcx_fail(error, "%s", strerror(errno));
    if (!is_usable(&status, limit, error))
        return false;
    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return mcx_fail(error, "cannot map the file: %s", strerror(errno));
    *file = (struct file){bytes, (size_t)status.st_size, status.st_mtim};
    return true;
}

bool file_open(struct file *file, const char *path, uint64_t limit, struct mcx_error *error)
{
    *file = (struct file){0};
    // Opening a pipe would wait for a writer.
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    bool mapped = map(file, descriptor, limit, error);
    if (descriptor >= 0)
        close(descriptor);
    return mapped || mcx_fail(error, "%s: %s", path, error->message);
}

void file_close(struct file *file)
{
    if (file->bytes)
        munmap((void *)file->bytes, file->size);
    *file = (struct file){0};
}

const char *file_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
