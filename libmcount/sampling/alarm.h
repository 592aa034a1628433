// A thread's alarm, which rings in a signal handler with SA_RESTART. It is set only around calls
// that go on after such a handler as if there had been none. Only for a thread that is being
// sampled.
#ifndef MCX_ALARM_H
#define MCX_ALARM_H

#include "libmcount/track/thread.h"

// Returns how long to wait before ringing again, or 0.
typedef uint64_t mcx_alarm_handler(struct mcx_thread *thread, const void *context);

// False if the kernel gives no alarm.
bool mcx_alarm_set(const struct mcx_thread *thread, uint64_t ns, mcx_alarm_handler *handler);

// It costs nothing if the alarm is not set.
void mcx_alarm_cancel(void);

// At the thread's end, and in a forked child, which has no alarms.
void mcx_alarm_close(void);
void mcx_alarm_forget(void);

#endif
