// How a function is treated, in all threads, and the only ways in which that changes. Usable from
// hooks and signal handlers.
//
//     UNTRIED --> TIMED --> COUNTED <--> TIMED_AGAIN      as track/budget.c can afford
//     any of those --> NEVER_TIMED --> SUPERSEDED         for good
#ifndef MCX_TREATMENT_H
#define MCX_TREATMENT_H

#include "libmcount/base/common.h"

enum mcx_timing {
    MCX_UNTRIED, // counted, as no thread has yet been able to afford timing it
    MCX_TIMED,
    MCX_COUNTED,     // its calls proved too short for the budget
    MCX_TIMED_AGAIN, // they have grown, and are timed while they stay long
    MCX_NEVER_TIMED, // excluded, or unsafe to redirect: its time is its caller's
    MCX_SUPERSEDED,  // its -pg hook is ignored, since it has the other kind too
};

// Light mode takes a function's calls to hooks out of its code.
enum mcx_hooking { MCX_HOOKED, MCX_UNHOOKED_FOR_NOW, MCX_UNHOOKED_FOR_GOOD };

struct mcx_treatment {
    uint8_t timing;
    uint8_t hooking;
};

// Another thread may have made a lasting change meanwhile, which then stands.
static inline void mcx_set_timing(struct mcx_treatment *treatment, enum mcx_timing timing)
{
    for (uint8_t old; (old = MCX_LOAD(treatment->timing)) != timing;)
        if ((old >= MCX_NEVER_TIMED && timing < old) ||
            MCX_SWAP_IF(treatment->timing, old, (uint8_t)timing))
            return;
}

// Needs the lock in patches.h.
static inline void mcx_set_hooking(struct mcx_treatment *treatment, enum mcx_hooking hooking)
{
    if (treatment->hooking != MCX_UNHOOKED_FOR_GOOD)
        treatment->hooking = (uint8_t)hooking;
}

#endif
