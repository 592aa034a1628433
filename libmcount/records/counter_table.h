// The table in which the hooks count calls: one counter for each arc, most often found in one
// probe. Only its thread writes to it, but signal handlers may do so at any instruction.
//
// A full table is left as it is, and a larger one starts empty. The arcs that are still in use then
// get new records, which readers add to the old ones. So no count is ever moved under a hook.
#ifndef MCX_COUNTER_TABLE_H
#define MCX_COUNTER_TABLE_H

#include "libmcount/base/arena.h"
#include "libmcount/base/key.h"
#include "libmcount/records/counter_layout.h"

struct mcx_counter {
    struct mcx_key key; // the hook's return address, and its function's
    // The low 16 bits are the calls that are left before the next slow path, and a hook only counts
    // them down. The rest are the calls that there will have been by then.
    uint64_t word;
    struct mcx_arc *arc;
} __attribute__((aligned(MCX_COUNTER_SIZE)));

struct mcx_counter_table {
    unsigned shift; // that brings a hash within its size in bytes
    size_t used;
    struct mcx_counter counters[] __attribute__((aligned(MCX_COUNTERS_HEADER)));
};

// Every table starts as this one, which stays empty.
extern const union mcx_no_counters {
    struct mcx_counter_table table;
    char bytes[MCX_COUNTERS_HEADER + 2 * MCX_COUNTER_SIZE];
} mcx_no_counters MCX_HIDDEN;

enum { MCX_NO_COUNTERS_SHIFT = 27 };

#define MCX_NO_COUNTERS ((struct mcx_counter_table *)&mcx_no_counters.table)

// What the hooks know a table by: see counter_layout.h.
#define MCX_COUNTERS_HANDLE(table) ((const char *)(table) + (table)->shift)
#define MCX_NO_COUNTERS_HANDLE (mcx_no_counters.bytes + MCX_NO_COUNTERS_SHIFT)

enum { MCX_MOST_CALLS_LEFT = INT16_MAX };

struct mcx_counter *mcx_counter_find(struct mcx_counter_table *table, struct mcx_key key);

// A counter for the key, which no look-up finds until the caller has stored `key.first` in it. NULL
// if memory ran out.
struct mcx_counter *mcx_counter_new(struct mcx_counter_table **table, struct mcx_arena *arena,
                                    struct mcx_key key);

// Any thread may ask.
uint64_t mcx_counter_calls(const struct mcx_counter *counter);

// Counts `calls` more, and lets the hooks count `left` more before one comes to the slow path.
void mcx_counter_allow(struct mcx_counter *counter, unsigned calls, unsigned left);

#endif
