// What one thread has counted. doc/internals.md shows how the records fit together.
//
// Only that thread and its signal handlers write to them, which --enable-checks asserts. But any
// thread may retire a key, as code/modules.h says, and a team's members write to its record.
// Records are never freed, and counters other than the buckets only grow, so any thread may read
// them at any time. It may then meet one that is still being filled: the field that is marked
// "last" is 0 until the rest are there.
#ifndef MCX_RECORDS_H
#define MCX_RECORDS_H

#include "libmcount/base/check.h"
#include "libmcount/base/pool.h"
#include "libmcount/base/table.h"
#include "libmcount/code/trampolines.h"
#include "libmcount/records/counter_table.h"

// A record's key, under two names of its own.
#define MCX_KEYED(first, second)                                                                   \
    union {                                                                                        \
        struct mcx_key key;                                                                        \
        struct {                                                                                   \
            first;                                                                                 \
            second;                                                                                \
        };                                                                                         \
    }

#define MCX_ALIGNED __attribute__((aligned(8)))

// Calls are counted by how long they took, in four buckets for each doubling.
enum { MCX_QUICK_BUCKETS = 64, MCX_FIRST_QUICK_BUCKET = 4, MCX_LONGEST_QUICK = (1 << 17) - 1 };

// What the thread has seen of one function.
struct mcx_stats {
    MCX_KEYED(struct mcx_function *function, // last
              uintptr_t instrumented);       // its address under -finstrument-functions, else 0
    uint64_t notable;                        // a call this long ends on the slow path
    uint64_t elapsed;                        // by the timed calls that have ended since the review,
    uint32_t ended;                          // and their number
    int32_t calls_to_review;
    // Each holds up to 255 calls of at most MCX_LONGEST_QUICK ticks. Buckets have the rest.
    uint8_t quick_buckets[MCX_QUICK_BUCKETS];
    uint64_t longest;    // ticks
    uint32_t least_slow; // see track/timeline.c
    uint32_t first_path, newest_path, path_count;
    struct mcx_edge *newest_edge;
    bool entered;        // through a hook in this thread, and not only found on its stack
    bool counted;        // some of its calls were not timed
    bool being_counted;  // some of its arcs or edges may still be counting
    bool shared;         // calls that were not timed have run in its ticks
    bool starts_regions; // so it stays timed, which spares each of them a walk

    // These are track/budget.c's.
    uint32_t review_calls; // how many were to be timed from the last review to the next
    uint64_t reviewed_at;  // by the timer
    uint64_t timed;        // the calls that had ended by then
} MCX_ALIGNED;

// A call path: a node of the thread's tree. The root is number 0.
struct mcx_path {
    MCX_KEYED(struct mcx_stats *stats,  // last
              struct mcx_path *parent); // NULL if the path was cut short, or is the root
    uint64_t ticks;                     // while its frame was the innermost timed one
    uint64_t number : 26;
    uint64_t sibling : 26;  // the next older path to the same function, or 0
    uint64_t distinct : 11; // how many different functions are on the path
} MCX_ALIGNED;

// In place of a trampoline, where none can be had.
#define MCX_NO_TRAMPOLINE UINT32_MAX

// Calls from one return address to one -pg site.
struct mcx_arc {
    struct mcx_edge *recent;         // the last that a call was seen to take, or NULL
    mcx_short_trampoline trampoline; // 0 until a call is timed
    uint32_t stands_for : 31; // the counted calls that its latest timed one was taken to be like
    bool quick : 1;           // the fast path may time its calls
    uint32_t number;
    uint32_t sampled_at;         // its counted calls, when a sample last found one running
    struct mcx_counter *counter; // of the calls that were not timed; last
    uint64_t attributed;         // how many of those have been given to edges
    struct mcx_edge *jumps;      // its edges that are tail calls
} MCX_ALIGNED;

// An edge of the tree: where an arc, or an instrumented site, leads from one caller's path.
struct mcx_edge {
    // The arc or the site's address; and the top frame's path, or NULL if the caller is a guess.
    MCX_KEYED(uintptr_t origin, const struct mcx_path *base);
    struct mcx_path *path; // last
    uint64_t timed;
    uint64_t counted;        // exact for an instrumented site, else a weight for the arc's count
    struct mcx_path *caller; // the path of the nearest profiled one
    struct mcx_path *timed_path; // whose ticks the call was last seen to run in
    struct mcx_edge *sibling;    // the next older one to the same function
    union {
        struct { // under -pg
            struct mcx_arc *arc;
            struct mcx_edge *older_jump;
        };
        struct { // for an instrumented site
            const struct mcx_site *site;
            struct mcx_slot_rule rule;
        };
    };
    uint32_t sampled_at;    // these three are for an instrumented site too: as in an arc,
    int16_t calls_to_count; // as in a counter,
    bool own_frame;         // and false once a call has been seen to be inlined
    uint8_t kind;
} MCX_ALIGNED;

enum mcx_edge_kind { MCX_EDGE_EARLY, MCX_EDGE_PG, MCX_EDGE_INSTRUMENTED };

// An address that stays meaningful after its module is unloaded.
struct mcx_place {
    const struct mcx_module *module;
    uintptr_t address;
};

// What makes samples alike.
struct mcx_finding {
    struct mcx_path *timed_path; // that was being charged; last
    struct mcx_path *path;       // NULL inside a hook
    struct mcx_place place;      // in the innermost profiled function
    struct mcx_place leaf;       // below that, the innermost and outermost code without hooks
    struct mcx_place entry;
};

struct mcx_sample {
    struct mcx_key key;
    uint64_t count;
    uint64_t weight; // the CPU nanoseconds or the events that they stand for
    struct mcx_finding finding;
    bool astray; // the timed path's frame had been left, by a jump that was not seen
} MCX_ALIGNED;

// Timed calls of one function that took about as long.
struct mcx_bucket {
    MCX_KEYED(struct mcx_stats *stats, // last
              uintptr_t number);
    uint64_t count;
} MCX_ALIGNED;

enum mcx_wait_kind {
    MCX_WAIT_IN_CALL, // the cause is the name of libc's function
    MCX_WAIT_OTHER,   // no cause
    MCX_WAIT_DOUBTED, // it blocked, perhaps in a counted function below: the cause is the path
    MCX_WAIT_CAUGHT,  // it blocked while those were timed again: the cause is the doubted path + 1
};

// Time off the CPU.
struct mcx_wait {
    MCX_KEYED(struct mcx_path *path, // last
              uintptr_t cause);
    uint64_t count;
    uint64_t ticks;
    enum mcx_wait_kind kind;
    uint32_t catches; // for a doubted one
    uint32_t number;
} MCX_ALIGNED;

// A named region.
struct mcx_region {
    MCX_KEYED(struct mcx_region *parent, uintptr_t name_hash);
    uint64_t count;
    uint64_t ticks;
    uint64_t abandoned; // by threads that ended inside it
    uint64_t shortest;
    uint64_t longest;
    uint64_t start;         // of the open run: the thread's own time,
    uint64_t started_at;    // the timer,
    uint64_t waited_before; // and the thread's waiting
    uint32_t least_slow;    // see track/timeline.c
    const char *name;       // last
    uint32_t depth;
    uint32_t number;
} MCX_ALIGNED;

// The records of one kind, and their index. Kinds never share an index, so neither do their keys.
struct mcx_set {
    struct mcx_table *table;
    struct mcx_pool pool;
};

struct mcx_records {
    struct mcx_set edges; // the table has those under -pg
    struct mcx_table *instrumented_edges;
    struct mcx_edge **hints; // those lately taken, for a port's own hooks; NULL until there is one
    struct mcx_counter_table *counters;
    struct mcx_pool arcs;
    struct mcx_set stats;
    struct mcx_set paths;
    struct mcx_set samples;
    struct mcx_set regions;
    struct mcx_set buckets;
    struct mcx_set waits;
    bool being_sampled;

    struct mcx_path *latest; // of the call that last got an edge
    struct mcx_path *root;   // time under no profiled function
    struct mcx_stats nobody;
    struct mcx_arena arena;
    uintptr_t owner; // for checks
};

// `arena` is theirs from now on. False if memory ran out.
bool mcx_records_create(struct mcx_records *records, struct mcx_arena arena);

// Makes the calling thread the one that writes to them.
void mcx_records_adopt(struct mcx_records *records);
bool mcx_records_are_own(const struct mcx_records *records);

// As the program ends: makes room for the writer. Further calls would only make records anew.
void mcx_records_drop_indexes(struct mcx_records *records);

// For checks: a hash of all but the keys' first words.
uint64_t mcx_records_fingerprint(const struct mcx_records *records);

// A zeroed record, with room for it in `table`. NULL if memory ran out.
void *mcx_record_new(struct mcx_records *records, struct mcx_pool *pool, struct mcx_table **table,
                     enum mcx_density density, size_t size, uint32_t *number);

#define MCX_NEW_RECORD(records, set, type, density, number)                                        \
    ((struct type *)mcx_record_new(records, &(records)->set.pool, &(records)->set.table, density,  \
                                   sizeof(struct type), number))

static inline struct mcx_path *mcx_path_numbered(const struct mcx_records *records, uint32_t number)
{
    return MCX_AT(records->paths.pool, mcx_path, number);
}

// A path that was cut short hangs from the root.
static inline struct mcx_path *mcx_parent_of(const struct mcx_records *records,
                                             const struct mcx_path *path)
{
    return path->parent ? path->parent : records->root;
}

#endif
