// Matches the call paths and the lines of a comparison's two sides.
#include <stdlib.h>

#include "tools/common/alloc.h"
#include "tools/report/sum/diff.h"
#include "tools/report/sum/tree_order.h"

static void add_costs(struct place_change *change, enum side side, uint64_t self, uint64_t total)
{
    change->present[side] = true;
    change->self[side] += self;
    change->total[side] += total;
}

// Returns each of the side's paths' rows.
static size_t *add_side(struct diff *diff, enum side side)
{
    const struct report *report = diff->reports[side];
    size_t *rows = xcalloc(report->paths.count, sizeof *rows);
    for (size_t i = 0; i < report->paths.count; i++) {
        const struct path_sum *path = &report->paths.rows[i];
        const struct function *function = report_function(report, path->function);
        const char *library = library_of(report->model, function);
        size_t parent = path->parent == NO_ROW ? NO_ROW : rows[path->parent];
        rows[i] =
            TABLE_ENSURE(diff->paths, KEY(parent, (uintptr_t)function->stem, (uintptr_t)library),
                         .name = function->stem, .library = library, .parent = parent);
        add_costs(&diff->paths.rows[rows[i]], side, path->self, path->total);
    }
    for (size_t i = 0; i < report->lines.count; i++) {
        const struct line_sum *line = &report->lines.rows[i];
        const struct function *function = report_function(report, line->function);
        const char *library = library_of(report->model, function);
        size_t row = TABLE_ENSURE(
            diff->lines,
            KEY(line->line - function->line, (uintptr_t)function->stem, (uintptr_t)library),
            .name = function->stem, .library = library, .parent = NO_ROW, .file = line->file,
            .line = line->line);
        add_costs(&diff->lines.rows[row], side, line->self, line->self);
    }
    return rows;
}

// Turns sums into means, and puts the rows in order. Returns where each has gone.
static struct tree_place *finish(const struct diff *diff, struct table *table)
{
    struct place_change *rows = table->rows;
    struct tree_place *places = xcalloc(table->count, sizeof *places);
    for (size_t i = table->count; i-- > 0;) {
        struct place_change *it = &rows[i];
        for (enum side side = BEFORE; side < SIDES; side++) {
            it->self[side] /= diff->models[side]->runs;
            it->total[side] /= diff->models[side]->runs;
        }
        it->weight = distance(it->total) > it->weight ? distance(it->total) : it->weight;
        if (it->parent != NO_ROW && it->weight > rows[it->parent].weight)
            rows[it->parent].weight = it->weight;
        places[i] = (struct tree_place){.parent = it->parent, .weight = it->weight};
    }
    order_tree(places, table->count);
    struct table ordered = table_of(table->count, sizeof *rows);
    for (size_t i = 0; i < table->count; i++) {
        rows[i].parent = parent_position(places, i);
        rows[i].depth = places[i].depth;
        ((struct place_change *)ordered.rows)[places[i].position] = rows[i];
    }
    table_free(table);
    *table = ordered;
    return places;
}

void diff_places(struct diff *diff)
{
    diff->path_of = add_side(diff, AFTER);
    free(add_side(diff, BEFORE));
    free(finish(diff, &diff->lines.any));
    struct tree_place *places = finish(diff, &diff->paths.any);
    for (size_t i = 0; i < diff->reports[AFTER]->paths.count; i++)
        diff->path_of[i] = places[diff->path_of[i]].position;
    free(places);
}
