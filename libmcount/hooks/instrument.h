// The -finstrument-functions hooks. Compilers call them as ordinary functions, so one version in C
// serves every CPU.
#ifndef MCX_INSTRUMENT_H
#define MCX_INSTRUMENT_H

#include "libmcount/base/common.h"

MCX_EXPORT void mcountx_hook_enter(void *function, void *call_site);
MCX_EXPORT void mcountx_hook_exit(void *function, void *call_site);

// In the portable back end, whose anchor cannot jump to a hook: it passes on its caller's place.
MCX_EXPORT void mcountx_hook_enter_from(void *function, void *call_site, uintptr_t pc,
                                        uintptr_t sp);

#endif
