// The table of counters, for C and assembly. Programs' anchors know all of this, so a change to it
// needs a new soname.
#ifndef MCX_COUNTER_LAYOUT_H
#define MCX_COUNTER_LAYOUT_H

#include "libmcount/arch/constants.h"

#define MCX_COUNTER_BITS 5
#define MCX_COUNTER_SIZE (1 << MCX_COUNTER_BITS)

// A table starts with its mask, in bytes. These offsets include that header, so that the assembly
// need only add the masked hash to the table's address.
#define MCX_COUNTERS_MASK 0
#define MCX_COUNTERS_HEADER 64
#define MCX_COUNTER_PC MCX_COUNTERS_HEADER
#define MCX_COUNTER_FROM (MCX_COUNTERS_HEADER + MCX_WORD)
#define MCX_COUNTER_LEFT (MCX_COUNTERS_HEADER + 2 * MCX_WORD)
#define MCX_COUNTER_ARC (MCX_COUNTERS_HEADER + 2 * MCX_WORD + 8)

#endif
