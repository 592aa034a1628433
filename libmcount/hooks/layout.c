#include "libmcount/hooks/layout.h"

#include "libmcount/track/local.h"

#define TIE(offset, type, field)                                                                   \
    _Static_assert((size_t)(offset) == offsetof(struct type, field), #offset)

_Static_assert(sizeof(struct mcx_counter) == MCX_COUNTER_SIZE, "MCX_COUNTER_SIZE");
TIE(MCX_COUNTER_PC, mcx_counter_table, counters[0].key.first);
TIE(MCX_COUNTER_FROM, mcx_counter_table, counters[0].key.second);
TIE(MCX_COUNTER_LEFT, mcx_counter_table, counters[0].word);
TIE(MCX_COUNTER_ARC, mcx_counter_table, counters[0].arc);
TIE(0, mcx_locator, local);
TIE(MCX_LOCATOR_LARGEST_FRAME, mcx_locator, largest_frame);
#if __has_include("anchor.inc")
TIE(MCX_LOCATOR_LASTING, mcx_locator, lasting);
#endif
TIE(MCX_LOCAL_COUNTERS, mcx_local, counters);
TIE(MCX_LOCAL_THREAD, mcx_local, thread);

#if __has_include("instrument.inc")
TIE(MCX_TABLE_MASK, mcx_table, mask);
TIE(MCX_TABLE_SLOTS, mcx_table, slots);
TIE(MCX_KEY_FIRST, mcx_key, first);
TIE(MCX_KEY_SECOND, mcx_key, second);
_Static_assert(MCX_BASE_SP == MCX_SLOT_FROM_SP && MCX_BASE_FP == MCX_SLOT_FROM_FP, "MCX_BASE_SP");
TIE(MCX_EDGE_PATH, mcx_edge, path);
TIE(MCX_EDGE_COUNTED, mcx_edge, counted);
TIE(MCX_EDGE_SITE, mcx_edge, site);
TIE(MCX_EDGE_SLOT_OFFSET, mcx_edge, rule.offset);
TIE(MCX_EDGE_SLOT_BASE, mcx_edge, rule.base);
TIE(MCX_EDGE_CALLS_TO_COUNT, mcx_edge, calls_to_count);
TIE(MCX_EDGE_OWN_FRAME, mcx_edge, own_frame);
TIE(MCX_FRAME_START, mcx_frame, start);
TIE(MCX_FRAME_SLOT, mcx_frame, slot);
TIE(MCX_FRAME_PATH, mcx_frame, path);
TIE(MCX_FRAME_TIMED_PATH, mcx_frame, timed_path);
TIE(MCX_FRAME_CALLER, mcx_frame, caller);
TIE(MCX_FRAME_NEXT, mcx_frame, next);
TIE(MCX_FRAME_SITE, mcx_frame, site);
TIE(MCX_FRAME_FROM, mcx_frame, from);
TIE(MCX_FRAME_INSTRUMENTED, mcx_frame, instrumented);
TIE(MCX_THREAD_TOP, mcx_thread, stack.top);
TIE(MCX_THREAD_FREE, mcx_thread, stack.free);
TIE(MCX_THREAD_JUMPED, mcx_thread, stack.jumped);
TIE(MCX_THREAD_INSTRUMENTED_EDGES, mcx_thread, records.instrumented_edges);
TIE(MCX_THREAD_HINTS, mcx_thread, records.hints);
#endif
