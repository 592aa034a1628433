// The list of threads' states, and which thread has each. Usable from hooks and signal handlers.
#ifndef MCX_IDENTITY_H
#define MCX_IDENTITY_H

#include "libmcount/track/thread.h"

// Newest first.
struct mcx_thread *mcx_threads(void);

// NOLINTBEGIN(bugprone-macro-parentheses): `thread` is a name being declared
#define MCX_EACH_THREAD(thread)                                                                    \
    for (struct mcx_thread *thread = mcx_threads(); thread; (thread) = (thread)->identity.older)
// NOLINTEND(bugprone-macro-parentheses)

// Puts a new state on the list, claimed.
void mcx_thread_enlist(struct mcx_thread *thread);

// Claims the state of a thread that has ended, if enough have kept one to themselves. Else NULL.
struct mcx_thread *mcx_thread_claim_ended(void);

// A claimed state becomes the calling thread's, or is left for another.
void mcx_thread_begin(struct mcx_thread *thread);
void mcx_thread_give_up(struct mcx_thread *thread);

void mcx_thread_end(struct mcx_thread *thread);

// In a forked child.
void mcx_threads_forget(void);

// False in a vfork child, which has its parent's state, but not its CPU timers or its signal
// handlers.
bool mcx_thread_is_caller(const struct mcx_thread *thread);

// Any thread may ask.
void mcx_thread_name(const struct mcx_thread *thread, char name[MCX_THREAD_NAME_SIZE]);

// Reads a file of /proc/self/task/TID. False if the thread has ended, or there is no /proc.
bool mcx_thread_read_file(const struct mcx_thread *thread, const char *name, char *text,
                          size_t capacity);

#endif
