#include "tools/report/page/baseline.h"

#include <stdlib.h>

#include "tools/common/alloc.h"
#include "tools/common/file.h"

struct matches {
    TABLE(struct path_change) changes;
};

// Returns each path's row among the matches.
static size_t *add_paths(struct matches *matches, enum side side, const struct report *report)
{
    size_t *rows = xcalloc(report->paths.count, sizeof *rows);
    for (size_t i = 0; i < report->paths.count; i++) {
        const struct path_sum *path = &report->paths.rows[i];
        const struct function *function = report_function(report, path->function);
        bool in_program = function->module == report->model->program;
        const char *library = in_program ? NULL : intern(file_base_name(function->module));
        size_t parent = path->parent == NO_ROW ? NO_ROW : rows[path->parent];
        rows[i] = TABLE_ENSURE(matches->changes,
                               KEY(parent, (uintptr_t)function->stem, (uintptr_t)library), {0});
        matches->changes.rows[rows[i]].total[side] += path->total;
    }
    return rows;
}

struct path_change *match_paths(const struct report *before, const struct report *after,
                                uint64_t *gone)
{
    struct matches matches = {0};
    size_t *later = add_paths(&matches, AFTER, after);
    size_t still_there = matches.changes.count;
    size_t *earlier = add_paths(&matches, BEFORE, before);

    *gone = 0;
    for (size_t i = 0; i < before->paths.count; i++)
        *gone += earlier[i] < still_there ? 0 : before->paths.rows[i].self;
    *gone /= before->model->runs;

    struct path_change *changes = xcalloc(after->paths.count, sizeof *changes);
    for (size_t i = 0; i < after->paths.count; i++) {
        changes[i] = matches.changes.rows[later[i]];
        changes[i].total[BEFORE] /= before->model->runs;
        changes[i].total[AFTER] /= after->model->runs;
    }
    free(earlier);
    free(later);
    table_free(&matches.changes.any);
    return changes;
}
