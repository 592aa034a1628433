// The table of counters, for C and assembly. Programs' anchors know all of this, so a change to it
// needs a new soname.
#ifndef MCX_COUNTER_LAYOUT_H
#define MCX_COUNTER_LAYOUT_H

#include "libmcount/arch/constants.h"

#define MCX_COUNTER_SIZE 32

// A hook is given a handle: the table's address, plus a shift in its low five bits. In 32 bits,
//
//     hash = pc * MCX_COUNTER_PC_FACTOR + from * MCX_COUNTER_FROM_FACTOR
//
// and the first probe is at (handle + (hash >> shift)) & -MCX_COUNTER_SIZE. A CPU may hold up the
// program's loads until it knows where the count is stored, so this takes few steps in a row: the
// two products are independent, and nothing is read from the table first.
//
// The factors are 2^32 over the plastic number and over its square, which spread pairs evenly.
#define MCX_COUNTER_PC_FACTOR 0xc13fa9a9
#define MCX_COUNTER_FROM_FACTOR 0x91e10da5

// These offsets from a probe include the table's header.
#define MCX_COUNTERS_HEADER 64
#define MCX_COUNTER_PC MCX_COUNTERS_HEADER
#define MCX_COUNTER_FROM (MCX_COUNTERS_HEADER + MCX_WORD)
#define MCX_COUNTER_LEFT (MCX_COUNTERS_HEADER + 2 * MCX_WORD)
#define MCX_COUNTER_ARC (MCX_COUNTERS_HEADER + 2 * MCX_WORD + 8)

#endif
