// What the hooks cost on this machine, measured once at start-up.
#ifndef MCX_CALIBRATION_H
#define MCX_CALIBRATION_H

#include "libmcount/hooks/records.h"

// Costs are in this fraction of a tick.
enum { MCX_COST_UNIT = 256 };

// Per call.
struct mcx_costs {
    uint64_t timed;     // all that the hooks add
    uint64_t in_callee; // the parts of that which are charged to the function,
    uint64_t in_caller; // and to its caller
    uint64_t counted;
};

extern struct mcx_costs mcx_pg_costs, mcx_instrument_costs;

static inline const struct mcx_costs *mcx_costs_of(const struct mcx_callee *callee)
{
    return callee->instrumented ? &mcx_instrument_costs : &mcx_pg_costs;
}

// Call it with signals blocked, before the thread has its state.
void mcx_calibrate(void);

#endif
