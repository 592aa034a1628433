// Writes the profile when a signal is about to end the process. The handler takes the place of the
// default action alone, and stand-ins keep it from the program's sight.
#ifndef MCX_FATAL_SIGNALS_H
#define MCX_FATAL_SIGNALS_H

#include <signal.h>

#include "libmcount/base/seccomp.h"
#include "libmcount/sampling/signal.h"

void mcx_fatal_signals_start(void);

// Gives each signal its default action back, for good.
void mcx_fatal_signals_release(void);

// Whether the filter allows what the handler needs to send its signal again.
bool mcx_fatal_signals_can_live_with(const struct mcx_filter *filter);

// For a thread that is about to end the process some other way. If a fatal signal has come first,
// this waits for it to take effect.
void mcx_fatal_signals_give_way(void);

// The answer is kept until the program next sets a handler.
enum mcx_handlers mcx_program_handlers(void);

// libc's sigaction, by a name that no stand-in has.
extern int mcx_libc_sigaction(int, const struct sigaction *,
                              struct sigaction *) __asm__("__sigaction");

// Each calls `real`, which is libc's function of that name or its like.
int mcx_sigaction(__typeof__(sigaction) *real, int number, const struct sigaction *wanted,
                  struct sigaction *old);
sighandler_t mcx_signal(__typeof__(signal) *real, int number, sighandler_t wanted);

#endif
