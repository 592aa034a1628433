// A thread's first hook, and its end. Usable from hooks and signal handlers.
#ifndef MCX_THREADS_H
#define MCX_THREADS_H

#include "libmcount/track/thread.h"

void mcx_threads_start(void);

// Gives the calling thread a state. NULL if memory ran out.
struct mcx_thread *mcx_thread_arrive(void);

// Sets a claimed state going, once it is the calling thread's. It goes on from `earlier`.
void mcx_thread_welcome(struct mcx_thread *thread, const struct mcx_thread *earlier);

#endif
