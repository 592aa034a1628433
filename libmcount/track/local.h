// How a hook finds the calling thread's state. Usable anywhere.
#ifndef MCX_LOCAL_H
#define MCX_LOCAL_H

#include "libmcount/track/thread.h"

// What the fast paths start from.
struct mcx_local {
    const char *counters; // a table's handle: never NULL, but may be out of date
    struct mcx_thread *thread;
};

extern __thread struct mcx_local mcx_local __attribute__((tls_model("initial-exec"))) MCX_HIDDEN;

// Tells hooks how far mcx_local is from the thread pointer, or by 0 that they must not look: it may
// not exist yet, or be a parent process's. A locator has a page to itself, which the kernel clears
// in a forked child, however that was made. The runtime has one, and so has each anchor that
// counts.
struct mcx_locator { // NOLINT(clang-analyzer-optin.performance.Padding): two pages, by design
    uintptr_t local;
    uintptr_t largest_frame; // MCX_LARGEST_FRAME, so that one comparison can check a frame and this
    // The same as `local`, for a hook that has checked that. A fork in between leaves this alone.
    uintptr_t lasting __attribute__((aligned(MCX_ARCH_PAGE_SIZE)));
};

extern struct mcx_locator mcx_locator MCX_HIDDEN;

// What the layers above do when a hook comes from a new thread, or a forked child.
struct mcx_arrivals {
    struct mcx_thread *(*thread)(void);
    void (*child)(void);
};

// Lets hooks run from now on. Also for a forked child.
void mcx_local_start(const struct mcx_arrivals *handlers);
bool mcx_has_started(void);

// False before start-up. In a new child, drops the parent's profile first.
bool mcx_is_running(void);

// The same, but also false in a process that only borrows the memory, as vfork's child does.
bool mcx_owns_profile(void);

// The calling thread's state, made if need be. NULL before start-up, or if memory ran out.
struct mcx_thread *mcx_thread_self(void);

// The same, but makes none.
struct mcx_thread *mcx_thread_peek(void);

// The same, for fast paths. NULL before start-up, in a new thread and in a new child.
MCX_INLINE struct mcx_thread *mcx_thread_quickly(void)
{
    return MCX_UNLIKELY(!mcx_locator.local) ? NULL : mcx_local.thread;
}

// Gives the calling thread this state, or none, in place of `old`. False if it had another.
bool mcx_local_replace(struct mcx_thread *old, struct mcx_thread *thread);

// Shows the fast paths the thread's newest table, and opens an anchor's locator, if one is given.
void mcx_local_refresh(const struct mcx_thread *thread, struct mcx_locator *locator);

#endif
