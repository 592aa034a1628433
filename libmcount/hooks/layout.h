// What the hooks' assembly knows of the records. layout.c ties each number to its struct.
#ifndef MCX_LAYOUT_H
#define MCX_LAYOUT_H

#include "libmcount/arch/constants.h"
#include "libmcount/base/factors.h"
#include "libmcount/code/stub_layout.h"
#include "libmcount/records/counter_layout.h"

#define MCX_LOCATOR_LARGEST_FRAME MCX_WORD
#define MCX_LOCATOR_LASTING 4096 // on x86

#define MCX_LOCAL_COUNTERS 0
#define MCX_LOCAL_THREAD MCX_WORD

#define MCX_TABLE_MASK 0
#define MCX_TABLE_SLOTS (2 * MCX_WORD)

#define MCX_KEY_FIRST 0
#define MCX_KEY_SECOND MCX_WORD

#define MCX_ARC_RECENT 0
#define MCX_ARC_STUB MCX_WORD
#define MCX_ARC_QUICK (MCX_WORD + 4)

#define MCX_BASE_SP 0
#define MCX_BASE_FP 1

#define MCX_LINK_BASE MCX_WORD
#define MCX_LINK_PATH (2 * MCX_WORD)
#define MCX_LINK_TIMED (3 * MCX_WORD)
#define MCX_LINK_COUNTED (3 * MCX_WORD + 8)
#define MCX_LINK_ARC (6 * MCX_WORD + 16)
#define MCX_LINK_SITE MCX_LINK_ARC
#define MCX_LINK_SLOT_OFFSET (7 * MCX_WORD + 16)
#define MCX_LINK_SLOT_BASE (7 * MCX_WORD + 20)
#define MCX_LINK_CALLS_TO_COUNT (7 * MCX_WORD + 28)
#define MCX_LINK_OWN_FRAME (7 * MCX_WORD + 30)

#define MCX_FUNCTION_RETURN_GAP (4 * MCX_WORD)
#define MCX_FUNCTION_SIGNING (4 * MCX_WORD + 4)

#define MCX_ACTIVITY_FUNCTION 0
#define MCX_ACTIVITY_NOTABLE (2 * MCX_WORD)
#define MCX_ACTIVITY_ELAPSED (2 * MCX_WORD + 8)
#define MCX_ACTIVITY_ENDED (2 * MCX_WORD + 16)
#define MCX_ACTIVITY_CALLS_TO_REVIEW (2 * MCX_WORD + 20)
#define MCX_ACTIVITY_QUICK_BUCKETS (2 * MCX_WORD + 24)

#define MCX_PATH_ACTIVITY 0
#define MCX_PATH_TICKS (2 * MCX_WORD)

#define MCX_FRAME_START 0
#define MCX_FRAME_SLOT 8
#define MCX_FRAME_PATH (8 + MCX_WORD)
#define MCX_FRAME_TIMED_PATH (8 + 2 * MCX_WORD)
#define MCX_FRAME_CALLER (8 + 3 * MCX_WORD)
#define MCX_FRAME_NEXT (8 + 4 * MCX_WORD)
#define MCX_FRAME_SITE (8 + 5 * MCX_WORD)
#define MCX_FRAME_FROM (8 + 6 * MCX_WORD)
#define MCX_FRAME_INSTRUMENTED (8 + 7 * MCX_WORD)

#define MCX_THREAD_LAST 0
#define MCX_THREAD_FAST_LIMIT 8
#define MCX_THREAD_TOP 80
#define MCX_THREAD_FREE (MCX_THREAD_TOP + MCX_WORD)
#define MCX_THREAD_JUMPED (MCX_THREAD_TOP + 32 + 2 * MCX_WORD)
#define MCX_THREAD_LINKS (MCX_THREAD_TOP + 64 + 11 * MCX_WORD + (8 - MCX_WORD))
#define MCX_THREAD_INSTRUMENTED_LINKS (MCX_THREAD_LINKS + 24 * MCX_WORD)
#define MCX_THREAD_HINTS (MCX_THREAD_INSTRUMENTED_LINKS + MCX_WORD)

#endif
