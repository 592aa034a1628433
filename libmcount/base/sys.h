// System calls made directly. They leave errno and the vector registers alone, are no cancellation
// points, and reach no function that the program could have replaced. Usable anywhere.
//
// Each returns what the kernel does: a negative errno value on failure.
#ifndef MCX_SYS_H
#define MCX_SYS_H

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>

#include "cpu.h"

#define MCX_SYS(name, ...) MCX_SYS_PADDED(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define MCX_SYS_PADDED(number, a, b, c, d, e, f, ...)                                              \
    mcx_sys_call(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

// A call that the program's seccomp filter forbids is not made, and gives -ENOSYS.
long mcx_sys_call(long number, long a, long b, long c, long d, long e, long f);

// Turns the kernel's result into libc's, which is -1 with errno set on failure.
long mcx_sys_as_libc(long result);

// The kernel's own, whatever size the build gives time_t.
struct mcx_timespec {
    long seconds;
    long nanoseconds;
};

struct mcx_file_status {
    uint64_t device;
    uint64_t inode;
    uint64_t size;
    uint64_t modified_ns; // since the epoch
    unsigned mode;
    unsigned owner;
    unsigned links;
};

// A file mapped for reading.
struct mcx_mapping {
    void *bytes;
    size_t size;
};

// Where a sandbox forbids the question, this gives what the process that started the runtime got.
int mcx_pid(void);

static inline int mcx_tid(void)
{
    return (int)MCX_SYS(gettid, 0);
}

static inline uint64_t mcx_nanoseconds(struct mcx_timespec time)
{
    return (uint64_t)time.seconds * 1000000000 + (uint64_t)time.nanoseconds;
}

static inline uint64_t mcx_signal_bit(int signal)
{
    return UINT64_C(1) << (signal - 1);
}

// A thread's CPU time is exact. That in user code moves only when an interrupt finds the thread
// there.
enum mcx_code { MCX_USER_CODE = 1, MCX_ALL_CODE = 2 };

// The kernel's name for such a clock. A `tid` of 0 is the caller's.
static inline clockid_t mcx_thread_clock(int tid, enum mcx_code code)
{
    return (clockid_t)(~(unsigned)tid << 3 | 4 | code);
}

// 0 if the clock cannot be read.
uint64_t mcx_sys_clock(clockid_t clock);

// NULL on failure. Anonymous memory if `descriptor` is -1.
void *mcx_sys_map(size_t size, int protection, int flags, int descriptor);

int mcx_sys_open(const char *path, int flags);

// Of `path`, or of `descriptor` itself if `path` is "".
bool mcx_sys_status(int descriptor, const char *path, struct mcx_file_status *status);

static inline bool mcx_same_file(const struct mcx_file_status *a, const struct mcx_file_status *b)
{
    return a->device == b->device && a->inode == b->inode;
}

int mcx_sys_rename(const char *from, const char *to);

// Returns 0 or a positive errno value.
int mcx_sys_write_all(int descriptor, const void *bytes, size_t size);

bool mcx_sys_map_file(const char *path, struct mcx_mapping *mapping);
void mcx_sys_unmap_file(struct mcx_mapping *mapping);

// Reads a small file into a NUL-terminated string. False if there was nothing to read.
bool mcx_sys_read_text(const char *path, char *text, size_t capacity);

// Whether the aligned word at `address` can be read without a fault, for as long as it stays
// mapped.
bool mcx_sys_readable(uintptr_t address);

// Copies memory that another thread may unmap at any moment. False if any of it is not there.
bool mcx_sys_peek(void *to, uintptr_t from, size_t size);

// The kernel kills a process that has blocked the signal for a fault that it makes.
#define MCX_DEFERRABLE_SIGNALS                                                                     \
    (~(mcx_signal_bit(SIGSEGV) | mcx_signal_bit(SIGBUS) | mcx_signal_bit(SIGILL) |                 \
       mcx_signal_bit(SIGFPE) | mcx_signal_bit(SIGTRAP) | mcx_signal_bit(SIGSYS)))

// glibc keeps these two from programs, and the sampler borrows them.
#define MCX_LIBC_SIGNALS (mcx_signal_bit(32) | mcx_signal_bit(33))

// Blocks every signal that can wait, and returns the mask to restore.
uint64_t mcx_sys_block_signals(void);
void mcx_sys_restore_signals(uint64_t mask);

#endif
