// Matches the call paths and the lines of a comparison's two sides.
#include <stdlib.h>

#include "tools/report/sum/diff.h"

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
    EACH (line, report->lines) {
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

// Turns the sums into means, and weighs each row.
static void weigh(const struct diff *diff, struct place_change *rows, size_t count)
{
    for (size_t i = count; i-- > 0;) {
        struct place_change *it = &rows[i];
        for (enum side side = BEFORE; side < SIDES; side++) {
            it->self[side] /= diff->models[side]->runs;
            it->total[side] /= diff->models[side]->runs;
        }
        it->weight = max_of(it->weight, distance(it->total));
        if (it->parent != NO_ROW && it->weight > rows[it->parent].weight)
            rows[it->parent].weight = it->weight;
    }
}

void diff_places(struct diff *diff)
{
    diff->path_of = add_side(diff, AFTER);
    free(add_side(diff, BEFORE));
    weigh(diff, diff->lines.rows, diff->lines.count);
    weigh(diff, diff->paths.rows, diff->paths.count);
    TABLE_SORT(diff->lines, row, DOWN(row->weight));
    SCOPED size_t *positions = TABLE_SORT_TREE(diff->paths, weight);
    EACH_IN (row, diff->path_of, diff->reports[AFTER]->paths.count)
        *row = positions[*row];
}
