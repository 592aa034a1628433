// What the hooks' assembly knows of the records. layout.c ties each number to its struct.
#ifndef MCX_LAYOUT_H
#define MCX_LAYOUT_H

#include "libmcount/arch/constants.h"
#include "libmcount/base/factors.h"
#include "libmcount/code/trampoline_layout.h"
#include "libmcount/records/counter_layout.h"

#define MCX_LOCATOR_LARGEST_FRAME MCX_WORD
#define MCX_LOCATOR_LASTING 4096 // on x86

#define MCX_LOCAL_COUNTERS 0
#define MCX_LOCAL_THREAD MCX_WORD

// The rest are for x86-64's instrument.inc alone.
#define MCX_TABLE_MASK 0
#define MCX_TABLE_SLOTS 16
#define MCX_KEY_FIRST 0
#define MCX_KEY_SECOND 8
#define MCX_BASE_SP 0
#define MCX_BASE_FP 1

#define MCX_EDGE_PATH 16
#define MCX_EDGE_COUNTED 32
#define MCX_EDGE_SITE 64
#define MCX_EDGE_SLOT_OFFSET 72
#define MCX_EDGE_SLOT_BASE 76
#define MCX_EDGE_CALLS_TO_COUNT 84
#define MCX_EDGE_OWN_FRAME 86

#define MCX_FRAME_START 0
#define MCX_FRAME_SLOT 8
#define MCX_FRAME_PATH 16
#define MCX_FRAME_TIMED_PATH 24
#define MCX_FRAME_CALLER 32
#define MCX_FRAME_NEXT 40
#define MCX_FRAME_SITE 48
#define MCX_FRAME_FROM 56
#define MCX_FRAME_INSTRUMENTED 64

#define MCX_THREAD_TOP 88
#define MCX_THREAD_FREE 96
#define MCX_THREAD_JUMPED 136
#define MCX_THREAD_INSTRUMENTED_EDGES 432
#define MCX_THREAD_HINTS 440

#endif
