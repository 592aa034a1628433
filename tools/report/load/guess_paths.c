#include "tools/report/load/from_gmon.h"

#include <stdbool.h>
#include <stdlib.h>

#include "tools/common/table.h"

// A call graph has exponentially many paths. Parts under this share of the total are not followed
// separately, but go with the caller that calls most.
enum { SMALLEST_PART_ONE_IN = 5000, MAX_DEPTH = 128 };

struct guesser {
    const struct mcx_arc_row *arcs; // by callee, most calls first
    size_t *first_arc;              // for each function, and one more
    size_t *towards_root;           // for each function, its caller on a shortest path, or NO_ROW
    bool *on_path;
    uint64_t smallest_part;
    size_t chain[MAX_DEPTH]; // from the function that has the cost towards the root
    TABLE(struct mcx_path_row) paths;
};

// Where each function's arcs start, in arcs that are sorted by that end.
static size_t *index_arcs(struct mcx_profile *profile, bool callers)
{
    TABLE(struct mcx_arc_row)
    arcs = {.any = {.rows = profile->arcs,
                    .count = profile->arc_count,
                    .capacity = profile->arc_count}};
    TABLE_SORT(arcs, row, callers ? row->caller : row->callee, DOWN(row->calls), row->caller);
    profile->arcs = arcs.rows;
    size_t *first = xcalloc(profile->function_count + 1, sizeof *first);
    EACH_IN (arc, profile->arcs, profile->arc_count) {
        uint64_t function = callers ? arc->caller : arc->callee;
        if (function != MCX_NONE)
            first[function + 1]++;
    }
    for (size_t i = 0; i < profile->function_count; i++)
        first[i + 1] += first[i];
    return first;
}

// The search is breadth first, and starts from the functions that have no caller.
static size_t *find_ways_to_roots(struct mcx_profile *profile)
{
    SCOPED size_t *first = index_arcs(profile, true);
    size_t *caller = xcalloc(profile->function_count, sizeof *caller);
    SCOPED bool *waiting = xcalloc(profile->function_count, sizeof *waiting);
    const struct mcx_arc_row *arcs = profile->arcs;
    for (size_t i = 0; i < first[profile->function_count]; i++)
        waiting[arcs[i].callee] |= arcs[i].caller != arcs[i].callee;
    SCOPED_TABLE(size_t) queue = {0};
    for (size_t i = 0; i < profile->function_count; i++) {
        caller[i] = NO_ROW;
        if (!waiting[i])
            TABLE_APPEND(queue, i);
    }
    for (size_t next = 0; next < queue.count; next++) {
        for (size_t i = first[queue.rows[next]]; i < first[queue.rows[next] + 1]; i++) {
            if (!waiting[arcs[i].callee])
                continue;
            waiting[arcs[i].callee] = false;
            caller[arcs[i].callee] = queue.rows[next];
            TABLE_APPEND(queue, (size_t)arcs[i].callee);
        }
    }
    return caller;
}

static void add_path(struct guesser *g, size_t length, uint64_t cost)
{
    // A climb can end inside a cycle, with every caller already on the path.
    for (; length < MAX_DEPTH && g->towards_root[g->chain[length - 1]] != NO_ROW; length++)
        g->chain[length] = g->towards_root[g->chain[length - 1]];
    uint64_t parent = MCX_NONE;
    while (length-- > 0)
        parent = TABLE_ENSURE(g->paths, KEY(parent, g->chain[length]), .parent = parent,
                              .function = g->chain[length]);
    g->paths.rows[parent].self += cost;
}

static bool may_follow(const struct guesser *g, const struct mcx_arc_row *arc)
{
    return arc->calls > 0 && arc->caller != MCX_NONE && !g->on_path[arc->caller];
}

static void climb(struct guesser *g, size_t length, size_t function, uint64_t cost)
{
    g->chain[length++] = function;
    g->on_path[function] = true;
    const struct mcx_arc_row *first = g->arcs + g->first_arc[function];
    const struct mcx_arc_row *end =
        length < MAX_DEPTH ? g->arcs + g->first_arc[function + 1] : first;
    const struct mcx_arc_row *busiest = NULL;
    double calls = 0;
    for (const struct mcx_arc_row *arc = first; arc < end; arc++)
        calls += may_follow(g, arc) ? (double)arc->calls : 0;

    uint64_t left = cost;
    for (const struct mcx_arc_row *arc = first; arc < end; arc++) {
        if (!may_follow(g, arc))
            continue;
        if (!busiest) {
            busiest = arc;
            continue;
        }
        uint64_t part = (uint64_t)((double)cost * ((double)arc->calls / calls));
        if (part <= g->smallest_part || part > left)
            break;
        climb(g, length, (size_t)arc->caller, part);
        left -= part;
    }
    if (busiest)
        climb(g, length, (size_t)busiest->caller, left);
    else
        add_path(g, length, cost);
    g->on_path[function] = false;
}

void guess_paths(struct mcx_profile *profile, const uint64_t self[])
{
    struct guesser g = {
        .towards_root = find_ways_to_roots(profile),
        .on_path = xcalloc(profile->function_count, sizeof *g.on_path),
        .smallest_part = profile->run.total / SMALLEST_PART_ONE_IN,
    };
    g.first_arc = index_arcs(profile, false);
    g.arcs = profile->arcs;
    for (size_t i = 0; i < profile->function_count; i++)
        if (self[i] > 0)
            climb(&g, 0, i, self[i]);

    profile->path_count = g.paths.count;
    profile->paths = table_release(&g.paths.any);
    free(g.first_arc);
    free(g.towards_root);
    free(g.on_path);
}
