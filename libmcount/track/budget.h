// Decides which calls are timed. Every call is counted, but timing and the hooks' slow paths are
// paid for from a balance, which starts at about 1 ms and gains 1.5% of the thread's time. The
// lower it is, the longer a function's calls must be to stay timed. Usable from hooks and signal
// handlers.
#ifndef MCX_BUDGET_H
#define MCX_BUDGET_H

#include "libmcount/track/thread.h"

enum mcx_choice {
    MCX_COUNT,
    MCX_SPOT_CHECK, // time this call, to see where counted ones come from and how long they are
    MCX_TIME,       // time this call and the next ones
};

// For a call that has come to a slow path, after `calls` counted ones from the same place.
enum mcx_choice mcx_budget_choose(struct mcx_thread *thread, struct mcx_stats *stats,
                                  uint64_t calls);

// How many more from that place are just to be counted, unless the choice was to time them.
unsigned mcx_budget_calls_to_count(const struct mcx_thread *thread, const struct mcx_stats *stats,
                                   uint64_t calls);

// Whether there is enough to spare for work that only adds detail.
bool mcx_budget_is_ample(const struct mcx_thread *thread);

// A slow path is paid for as it ends, unless it was held up. One that unwinds always is.
void mcx_budget_note_unwind(struct mcx_thread *thread);
void mcx_budget_pay_slow_path(struct mcx_thread *thread, uint64_t ticks);

// A sample has found a counted call running, and its place has had only `calls` in `ticks`. Returns
// whether that is few enough for the next to be timed.
bool mcx_budget_note_running(struct mcx_function *function, uint32_t calls, uint64_t ticks);

// Whether the function is counted, and its calls are so many and short that its hook is worth
// removing.
bool mcx_budget_is_hot(const struct mcx_stats *stats, uint64_t calls);

#endif
