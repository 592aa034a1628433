// What a thread records. Only the thread itself writes to these, and they are never freed, so any
// thread may read them at any time. doc/internals.md shows how they fit together.
#ifndef MCX_RECORDS_H
#define MCX_RECORDS_H

#include "libmcount/hooks/table.h"

// Hooks only ever add to `value`. Pausing and resetting move `base`: see recording.h.
struct mcx_counter {
    uint64_t value;
    uint64_t base;
} __attribute__((aligned(8)));

// Keys that pair an address with no second one start with one of these.
enum {
    MCX_KEY_SITE = 1,
    MCX_KEY_PG_FUNCTION,
    MCX_KEY_INSTRUMENT_FUNCTION,
    MCX_KEY_INSTRUMENTED_CODE
};

// Found by its address. A function with both kinds of hook has one record for each.
struct mcx_callee {
    struct mcx_node node;
    int32_t fuel;           // timed calls until the next review
    uint32_t return_gap;    // from the end of its return address to the stack pointer on return
    uint8_t signing;        // how it signs its return address, in the port's own terms
    bool counted;           // hot and tiny, so no longer timed
    bool untimed;           // excluded, or unsafe to redirect
    bool superseded;        // its -pg hook is ignored, since it has the other kind too
    bool unwindable;        // samples can find it
    uintptr_t instrumented; // its address under -finstrument-functions, else 0
    uintptr_t frame_size;   // from its stack pointer up to its frame pointer, when last seen
    uintptr_t start;
    uintptr_t end; // equal to `start` if it has no unwind table
    struct mcx_image *module;
    struct mcx_callee *older;
    struct mcx_path *paths;
    struct mcx_review {
        uint64_t calls; // timed since the last decision
        uint64_t ticks; // its self time at that moment
        uint64_t when;
        uint64_t mean_cost; // self time per call, hooks included, in 1/MCX_COST_UNIT ticks
        uint32_t path_count;
    } review;
    uint64_t row; // for the writer's use
};

// Where a frame keeps its return address, seen from a hook's call.
struct mcx_slot_rule {
    int32_t offset;
    enum { MCX_SLOT_FROM_SP, MCX_SLOT_FROM_FP, MCX_SLOT_THROUGH_FP } base;
};

static inline __attribute__((always_inline)) uintptr_t mcx_slot(struct mcx_slot_rule rule,
                                                                uintptr_t sp, uintptr_t fp)
{
    uintptr_t place = (rule.base == MCX_SLOT_FROM_SP ? sp : fp) + (uintptr_t)(intptr_t)rule.offset;
    return rule.base == MCX_SLOT_THROUGH_FP ? *(const uintptr_t *)place - MCX_WORD : place;
}

// A call to a hook. Found by the hook's return address.
struct mcx_site {
    struct mcx_node node;
    struct mcx_callee *callee;
    struct mcx_image *module;
    struct mcx_site *older;
    struct mcx_slot_rule rule;
    uintptr_t pc;
    uintptr_t code_start; // of the machine code that it is in, or 0: not the callee's, if inlined
    bool usual;           // the slot is where the assembly takes it to be
};

// Calls from one return address to one -pg site. Found by both.
struct mcx_edge {
    struct mcx_node node;
    struct mcx_counter counted; // the calls that were not timed
    int32_t credit;             // how many more may just be counted
    bool stubless;              // its return cannot be redirected
    uintptr_t stub;
    struct mcx_state *thread;
    const struct mcx_link *recent; // the latest that the fast path timed, and never NULL
    struct mcx_cell *cell;         // holds the rest of `counted`, if there is one
    uintptr_t from;
    struct mcx_site *site;
    struct mcx_link *link; // the latest that a counted call was seen to take
    uint64_t attributed;   // how much of `counted` links have been given
    struct mcx_edge *older;
    struct mcx_dealer dealer; // for the writer's use
};

// A call path: a node of the thread's tree. Found by its function and parent.
struct mcx_path {
    struct mcx_node node;
    struct mcx_counter ticks; // while its frame was the innermost timed one
    uint64_t slowest;
    struct mcx_callee *callee;
    struct mcx_path *parent;
    struct mcx_path *older;
    struct mcx_path *sibling;   // the next path to the same function
    struct mcx_counter sampled; // the part of `ticks` during which the sampler ran
    uint64_t slowest_before_pause;
    uint32_t number;   // in order of creation
    uint32_t distinct; // how many different functions are on the path
    bool truncated;
};

// Where a call leads from one path. Found by that path and the edge, or the instrumented site.
struct mcx_link {
    struct mcx_node node;
    struct mcx_counter timed;
    struct mcx_path *path;
    struct mcx_callee *callee;
    const struct mcx_path *base; // these two save the fast path a look-up
    uintptr_t stub;
    struct mcx_counter counted; // exact without an edge, else a weight for the edge's count
    struct mcx_slot_rule rule;  // these three serve instrumented sites
    int32_t credit;
    bool inlined;
    struct mcx_edge *edge;
    struct mcx_site *site;
    struct mcx_callee *caller; // the nearest profiled one
    struct mcx_path *account;  // whose ticks the call was last seen to run in
    struct mcx_link *older;
    uint64_t counted_calls; // for the writer's use
};

#define MCX_NOT_TIMED UINT64_MAX

// The slot of a frame that stands for a resumed call's callers. No fast path gets past it, and to
// find it on top is as good as seeing a jump.
#define MCX_UNKNOWN_CALLER 1

// An entry of the shadow stack. It serves accounting only: the program never depends on it.
struct mcx_frame {
    uint64_t start; // the thread's own time, or MCX_NOT_TIMED
    uintptr_t slot; // the address of the real frame's return address
    struct mcx_path *path;
    struct mcx_path *account; // `path` if the call is timed, else its caller's account
    struct mcx_frame *caller;
    struct mcx_frame *next;      // the one to use after this
    const struct mcx_link *link; // these two are set for instrumented calls only
    uintptr_t from;
    size_t depth;
} __attribute__((aligned(8)));

// An address that stays meaningful after its module is unloaded.
struct mcx_place {
    struct mcx_image *module;
    uintptr_t address;
};

// Samples that were alike. Found by a hash of the fields.
struct mcx_hit {
    struct mcx_node node;
    struct mcx_counter count;
    struct mcx_counter weight; // the CPU nanoseconds or the events that they stand for
    struct mcx_path *account;
    struct mcx_path *path; // NULL inside a hook
    struct mcx_place place;
    struct mcx_place leaf;
    struct mcx_place entry;
    bool astray; // the account's frame had been left, by a jump that was not seen
    struct mcx_hit *older;
};

// A named region. Found by a hash of its name and parent.
struct mcx_span {
    struct mcx_node node;
    struct mcx_counter count;
    struct mcx_counter ticks;
    uint64_t shortest;
    uint64_t longest;
    uint64_t start;
    const char *name;
    struct mcx_span *parent;
    struct mcx_span *older;
    uint32_t abandoned; // by threads that ended inside it
    uint32_t depth;
    uint32_t number;
};

// Zeroed memory for a record, with room for it in the table. NULL if memory ran out.
void *mcx_record_new(struct mcx_state *thread, size_t size);
#define MCX_NEW_RECORD(thread, type) ((struct type *)mcx_record_new(thread, sizeof(struct type)))

// Hides the thread's records of a module's code from look-ups, or brings them back. Their counts
// stay. Any thread may call it.
void mcx_records_toggle(struct mcx_state *thread, const struct mcx_image *module);

#endif
