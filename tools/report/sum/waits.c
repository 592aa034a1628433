// Builds a report's sums of waiting, by function and blocking call.

#include "tools/report/sum/report.h"

struct waits {
    struct report *report;
    TABLE(uint64_t) shares; // of each sum, by the report's path
};

static void add_wait(struct waits *it, struct path_wait wait)
{
    struct report *report = it->report;
    const struct path_choice *choice = &report->selection->paths[wait.path];
    if (!choice->covered || wait.ns == 0)
        return;
    table_append(&report->path_waits.any, &wait, sizeof wait);
    size_t path = report->sum_of[wait.path];
    size_t row = TABLE_ENSURE(report->waits, KEY(choice->function, (uintptr_t)wait.call, wait.idle),
                              .function = choice->function, .call = wait.call, .idle = wait.idle);
    struct wait_sum *sum = &report->waits.rows[row];
    sum->count += wait.count;
    sum->ns += wait.ns;
    *(wait.idle ? &report->idle : &report->wait) += wait.ns;

    size_t share = TABLE_ENSURE(it->shares, KEY(row, path), 0);
    it->shares.rows[share] += wait.ns;
    if (it->shares.rows[share] > sum->path_ns) {
        sum->path_ns = it->shares.rows[share];
        sum->path = path;
    }
}

void sum_waits(struct report *report)
{
    const struct model *model = report->model;
    struct waits it = {.report = report};
    SCOPED uint64_t *named = xcalloc(model->paths.count, sizeof *named);
    EACH (each, model->waits) {
        add_wait(&it, *each);
        named[each->path] += each->ns;
    }
    for (size_t i = 0; i < model->paths.count; i++) {
        const struct path *path = &model->paths.rows[i];
        // The wall clock's idle time is not among any path's waiting.
        uint64_t ns = model->has_waits ? path->wait - named[i] : path->idle;
        add_wait(&it, (struct path_wait){.path = i, .ns = ns, .idle = path->idle > 0});
    }
    TABLE_SORT(report->waits, row, row->idle, DOWN(row->ns), row->function);
    table_free(&it.shares);
}
