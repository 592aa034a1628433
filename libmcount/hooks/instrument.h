// The -finstrument-functions hooks. Compilers call them as ordinary functions, so one version in C
// serves every CPU. A port may put its own in front of that, for the commonest case.
#ifndef MCX_INSTRUMENT_H
#define MCX_INSTRUMENT_H

#include "libmcount/base/common.h"

// Whether the port has hooks of its own, which keep hints.
#if __has_include("instrument.inc")
#define MCX_HAS_HINTS 1
#else
#define MCX_HAS_HINTS 0
#endif

// No name that an anchor imports has "exit" in it, which some libraries' builds take for a call to
// exit.
MCX_EXPORT void mcountx_hook_enter(void *function, void *call_site);
MCX_EXPORT void mcountx_hook_leave(void *function, void *call_site);

// The version in C. A port's own jumps to it, with the stack as it found it.
void mcx_enter_instrumented(void *function, void *call_site);
void mcx_exit_instrumented(void *function, void *call_site);

// In the portable back end, whose anchor cannot jump to a hook: it passes on its caller's place.
MCX_EXPORT void mcountx_hook_enter_from(void *function, void *call_site, uintptr_t pc,
                                        uintptr_t sp);

#endif
