// Arms and disarms a thread's sampler, and owns its signal. Usable from hooks and signal handlers,
// by the thread itself unless said otherwise.
#ifndef MCX_SAMPLER_H
#define MCX_SAMPLER_H

#include "libmcount/thread.h"

// glibc keeps this signal for itself. Programs cannot block it, handle it or wait for it, and its
// own handler ignores any that it did not send.
enum { MCX_SAMPLE_SIGNAL = 33 };

// At start-up. Says so if sampling was asked for and cannot be done.
void mcx_sampler_prepare(void);

// Samples a new thread if the options or its state's earlier owners call for it.
void mcx_sampler_greet(struct mcx_state *thread);

// Starts the sampler if need be, and returns whether it is running.
bool mcx_sampler_require(struct mcx_state *thread);

// May also be called for a thread that has ended.
void mcx_sampler_stop(struct mcx_state *thread);

// The program has changed the thread's alternate signal stack.
void mcx_sampler_recheck(struct mcx_state *thread);

void mcx_sampler_forked(struct mcx_state *thread);

// Takes the signal back: glibc installs its handler when the first thread is created.
void mcx_sampler_keep_signal(void);

#endif
