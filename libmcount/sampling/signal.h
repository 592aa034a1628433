// The signal that brings samples, and the CPU timers that send it. Usable from hooks and signal
// handlers.
#ifndef MCX_SIGNAL_H
#define MCX_SIGNAL_H

#include "libmcount/base/common.h"
#include "libmcount/base/sys.h"

// glibc keeps this signal for itself. Programs cannot block it, handle it or wait for it, and its
// own handler ignores any that it did not send.
enum { MCX_SAMPLE_SIGNAL = 33 };

typedef void mcx_signal_receiver(void *context);

// At start-up.
void mcx_signal_listen(mcx_signal_receiver *receiver);

// False in the portable back end, and where any CPU timer could interrupt a system call.
bool mcx_signal_is_safe(void);

// Whether the kernel holds a CPU timer's signal back until a system call ends. If not, only a timer
// on the time in user code is safe.
bool mcx_signal_waits_for_user_code(void);

// Installs the handler, and keeps it installed. The calling thread must have an alternate stack
// with room for it, and signals blocked: `mask` is the one that it will restore.
bool mcx_signal_take(uint64_t *mask);

// Takes the signal back, if it was ever taken. Needs no stack.
void mcx_signal_keep(void);

// The calling thread no longer has room for a handler.
void mcx_signal_leave_thread(void);

bool mcx_signal_is_ours(void);
void mcx_signal_forked(void);

// Has the calling thread sent the signal for each period of its CPU time. The first is due at once,
// so a thread that ends before a clock interrupt has its fair chance. Returns the CPU timer, or -1.
int mcx_cpu_timer_start(enum mcx_code code);

// For a CPU timer or an alarm. A `first_ns` of 0 stops it, and the period is under a second.
bool mcx_signal_source_set(int timer, uint64_t first_ns, long period_ns);
void mcx_signal_source_delete(int timer);

// An alarm on the monotonic clock that is not set yet, and whose signal goes to `receiver`. Or -1.
int mcx_signal_alarm_create(mcx_signal_receiver *receiver);

// What the program's handlers for signals from outside do to a system call that they interrupt.
enum mcx_handlers { MCX_NO_HANDLERS, MCX_ALL_RESTART, MCX_SOME_INTERRUPT };
enum mcx_handlers mcx_signal_survey(uintptr_t ignored);

#endif
