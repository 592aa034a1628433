#include "tools/report/guess_paths.h"

#include <stdbool.h>
#include <stdlib.h>

#include "tools/common/alloc.h"
#include "tools/report/table.h"

// A call graph has exponentially many paths. Parts under this share of the total are not followed
// separately, but go with the caller that calls most.
enum { SMALLEST_PART_ONE_IN = 5000, MAX_DEPTH = 128 };

struct guesser {
    const struct mcx_arc *arcs; // by callee, most calls first
    size_t *first_arc;          // for each function, and one more
    bool *on_path;
    uint64_t smallest_part;
    size_t path[MAX_DEPTH]; // from the function that has the cost towards the root
    TABLE(struct mcx_context) contexts;
};

static int compare_arcs(const void *left, const void *right)
{
    const struct mcx_arc *a = left;
    const struct mcx_arc *b = right;
    if (a->callee != b->callee)
        return order(a->callee, b->callee);
    return a->calls != b->calls ? order(b->calls, a->calls) : order(a->caller, b->caller);
}

static void add_path(struct guesser *g, size_t length, uint64_t cost)
{
    uint64_t parent = MCX_NONE;
    while (length-- > 0)
        parent = TABLE_ENSURE(g->contexts, KEY(parent, g->path[length]), .parent = parent,
                              .function = g->path[length]);
    g->contexts.rows[parent].self += cost;
}

static bool may_follow(const struct guesser *g, const struct mcx_arc *arc)
{
    return arc->calls > 0 && arc->caller != MCX_NONE && !g->on_path[arc->caller];
}

static void climb(struct guesser *g, size_t length, size_t function, uint64_t cost)
{
    g->path[length++] = function;
    g->on_path[function] = true;
    const struct mcx_arc *first = g->arcs + g->first_arc[function];
    const struct mcx_arc *end = length < MAX_DEPTH ? g->arcs + g->first_arc[function + 1] : first;
    const struct mcx_arc *busiest = NULL;
    double calls = 0;
    for (const struct mcx_arc *arc = first; arc < end; arc++)
        calls += may_follow(g, arc) ? (double)arc->calls : 0;

    uint64_t left = cost;
    for (const struct mcx_arc *arc = first; arc < end; arc++) {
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
    if (profile->arc_count > 1)
        qsort(profile->arcs, profile->arc_count, sizeof *profile->arcs, compare_arcs);
    struct guesser g = {
        .arcs = profile->arcs,
        .first_arc = xcalloc(profile->function_count + 1, sizeof *g.first_arc),
        .on_path = xcalloc(profile->function_count, sizeof *g.on_path),
        .smallest_part = profile->run.total / SMALLEST_PART_ONE_IN,
    };
    for (size_t i = 0; i < profile->arc_count; i++)
        g.first_arc[profile->arcs[i].callee + 1]++;
    for (size_t i = 0; i < profile->function_count; i++)
        g.first_arc[i + 1] += g.first_arc[i];
    for (size_t i = 0; i < profile->function_count; i++)
        if (self[i] > 0)
            climb(&g, 0, i, self[i]);

    profile->context_count = g.contexts.count;
    profile->contexts = table_release(&g.contexts.any);
    free(g.first_arc);
    free(g.on_path);
}
