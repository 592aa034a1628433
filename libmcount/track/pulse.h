// Lets the layers above do something from time to time, with no thread of their own: the program's
// threads lend theirs, at the end of a slow path or of a signal handler.
#ifndef MCX_PULSE_H
#define MCX_PULSE_H

#include "libmcount/track/thread.h"

// `outermost` says that a thread has left the last of its profiled calls.
typedef void mcx_pulse_handler(bool outermost);

void mcx_pulse_start(mcx_pulse_handler *handler, uint64_t period_ns);
void mcx_pulse_set_period(uint64_t period_ns);

// Whether the end of a thread's outermost call brings on a pulse.
void mcx_pulse_follow_calls(bool follow);

// For the shadow stack. Returns whether such ends are wanted.
bool mcx_pulse_note_outermost(void);

// Calls the handler if it is due. The time is charged with whatever comes next.
void mcx_pulse(const struct mcx_thread *thread);

#endif
