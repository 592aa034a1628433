#include "libmcount/base/sys.h"

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include "gmon/text.h"
#include "libmcount/base/seccomp.h"

enum { LAST_ERRNO = 4095 };

long mcx_sys_call(long number, long a, long b, long c, long d, long e, long f)
{
    if (mcx_seccomp_forbids(number, (const long[]){a, b, c, d, e, f}))
        return -ENOSYS;
    return mcx_arch_syscall(number, a, b, c, d, e, f);
}

long mcx_sys_as_libc(long result)
{
    if (result >= 0 || result < -LAST_ERRNO)
        return result;
    errno = (int)-result;
    return -1;
}

int mcx_pid(void)
{
    static int known;
    const int pid = (int)MCX_SYS(getpid, 0);
    if (pid > 0 && !known)
        known = pid;
    return pid > 0 ? pid : known;
}

uint64_t mcx_sys_clock(clockid_t clock)
{
    struct mcx_timespec time = {0, 0};
    MCX_SYS(clock_gettime, clock, &time);
    return mcx_nanoseconds(time);
}

void *mcx_sys_map(size_t size, int protection, int flags, int descriptor)
{
    if (descriptor < 0)
        flags |= MAP_ANONYMOUS;
#ifdef SYS_mmap2
    long result = MCX_SYS(mmap2, NULL, size, protection, flags, descriptor);
#else
    long result = MCX_SYS(mmap, NULL, size, protection, flags, descriptor);
#endif
    return result < 0 && result >= -LAST_ERRNO ? NULL : (void *)result;
}

int mcx_sys_open(const char *path, int flags)
{
    return (int)MCX_SYS(openat, AT_FDCWD, path, flags | O_CLOEXEC | O_LARGEFILE, 0666);
}

bool mcx_sys_status(int descriptor, const char *path, struct mcx_file_status *status)
{
    struct stat found = {0};
#ifdef SYS_fstatat64
    long result = MCX_SYS(fstatat64, descriptor, path, &found, AT_EMPTY_PATH);
#else
    long result = MCX_SYS(newfstatat, descriptor, path, &found, AT_EMPTY_PATH);
#endif
    *status = (struct mcx_file_status){
        found.st_dev,
        found.st_ino,
        (uint64_t)found.st_size,
        mcx_nanoseconds((struct mcx_timespec){found.st_mtim.tv_sec, found.st_mtim.tv_nsec}),
        found.st_mode,
        found.st_uid,
        (unsigned)found.st_nlink};
    return result == 0;
}

int mcx_sys_rename(const char *from, const char *to)
{
#ifdef SYS_renameat
    return (int)MCX_SYS(renameat, AT_FDCWD, from, AT_FDCWD, to);
#else
    return (int)MCX_SYS(renameat2, AT_FDCWD, from, AT_FDCWD, to, 0);
#endif
}

int mcx_sys_write_all(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        long written = MCX_SYS(write, descriptor, (const char *)bytes + done, size - done);
        if (written > 0)
            done += (size_t)written;
        else if (written != -EINTR)
            return written ? (int)-written : EIO;
    }
    return 0;
}

bool mcx_sys_map_file(const char *path, struct mcx_mapping *mapping)
{
    *mapping = (struct mcx_mapping){NULL, 0};
    int descriptor = mcx_sys_open(path, O_RDONLY | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    struct mcx_file_status status;
    if (mcx_sys_status(descriptor, "", &status) && status.size == (size_t)status.size) {
        mapping->size = (size_t)status.size;
        mapping->bytes = mcx_sys_map(mapping->size, PROT_READ, MAP_PRIVATE, descriptor);
    }
    MCX_SYS(close, descriptor);
    return mapping->bytes;
}

void mcx_sys_unmap_file(struct mcx_mapping *mapping)
{
    if (mapping->bytes)
        MCX_SYS(munmap, mapping->bytes, mapping->size);
    mapping->bytes = NULL;
}

bool mcx_sys_read_text(const char *path, char *text, size_t capacity)
{
    int file = mcx_sys_open(path, O_RDONLY);
    if (file < 0)
        return false;
    long length = MCX_SYS(read, file, text, capacity - 1);
    MCX_SYS(close, file);
    if (length > 0)
        text[length] = '\0';
    return length > 0;
}

// Requeueing no waiter does nothing but read the word, and every sandbox allows futexes.
bool mcx_sys_readable(uintptr_t address)
{
    static int nobody;
    long result = MCX_SYS(futex, address, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0, &nobody, 0);
    return result == 0 || result == -EAGAIN;
}

bool mcx_sys_peek(void *to, uintptr_t from, size_t size)
{
    const struct iovec here = {to, size}, there = {(void *)from, size};
    long result = MCX_SYS(process_vm_readv, mcx_tid(), &here, 1, &there, 1);
    if (result >= 0 || result == -EFAULT)
        return result == (long)size;

    // A sandbox or an emulator has refused. That leaves a moment between the look and the copy.
    for (uintptr_t page = from & -(uintptr_t)MCX_SMALLEST_PAGE; page < from + size;
         page += MCX_SMALLEST_PAGE)
        if (!mcx_sys_readable(page))
            return false;
    if (from + size < from)
        return false;
    mcx_copy(to, (const void *)from, size);
    return true;
}

uint64_t mcx_sys_block_signals(void)
{
    const uint64_t wanted = MCX_DEFERRABLE_SIGNALS;
    uint64_t mask = 0;
    MCX_SYS(rt_sigprocmask, SIG_BLOCK, &wanted, &mask, sizeof mask);
    return mask;
}

void mcx_sys_restore_signals(uint64_t mask)
{
    MCX_SYS(rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
}
