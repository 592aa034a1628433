#include "tools/report/page/html.h"

#include "tools/common/json.h"

// Written as -1.
#define ABSENT UINT64_MAX
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { MAX_COLUMNS = 8 };

struct row {
    uint64_t cells[MAX_COLUMNS];
};

struct writer {
    struct json json;
    const struct report *report;
    TABLE(struct row) rows;      // of the table that is being made
    TABLE(const char *) strings; // which cells hold the indexes of
};

static uint64_t index_cell(size_t index)
{
    return index == NO_ROW ? ABSENT : index;
}

static uint64_t string_cell(struct writer *it, const char *text)
{
    return text ? TABLE_ENSURE(it->strings, KEY((uintptr_t)text), text) : ABSENT;
}

// Writes the rows, and empties them.
static void put_table(struct writer *it, const char *key, const char *const *columns)
{
    json_begin_object(&it->json, key);
    for (size_t column = 0; columns[column]; column++) {
        json_begin_array(&it->json, columns[column]);
        EACH (row, it->rows) {
            uint64_t cell = row->cells[column];
            if (cell == ABSENT)
                json_int(&it->json, NULL, -1);
            else
                json_uint(&it->json, NULL, cell);
        }
        json_end_array(&it->json);
    }
    json_end_object(&it->json);
    table_free(&it->rows);
}

// As words.js reads them.
static uint64_t marks_cell(struct marks marks)
{
    return marks.self + 2U * marks.total + 4U * marks.calls;
}

static void put_functions(struct writer *it)
{
    const struct report *report = it->report;
    EACH (sum, report->functions)
        TABLE_APPEND(it->rows, {string_cell(it, report_function(report, sum->function)->stem),
                                string_cell(it, sum->file), sum->line,
                                marks_cell(function_marks(report, sum, SHOW_CPU)),
                                marks_cell(function_marks(report, sum, SHOW_WAIT)),
                                marks_cell(function_marks(report, sum, SHOW_WALL))});
    put_table(it, "functions", NAMES("stem", "file", "line", "cpu", "wait", "wall"));
    for (size_t i = 0; i < report->model->functions.count; i++) {
        const struct function *function = report_function(report, i);
        size_t rank = report->rank[function->shown_as];
        if (rank != NO_ROW &&
            function->instance != report_function(report, function->shown_as)->full_name)
            TABLE_APPEND(it->rows, {rank, string_cell(it, function->instance)});
    }
    put_table(it, "instances", NAMES("func", "name"));
}

static void put_paths(struct writer *it)
{
    const struct report *report = it->report;
    EACH (path, report->paths)
        TABLE_APPEND(it->rows, {index_cell(path->parent), report->rank[path->function],
                                marks_cell(path_marks(report, path))});
    put_table(it, "paths", NAMES("parent", "func", "marks"));
}

static void put_arcs(struct writer *it)
{
    const struct report *report = it->report;
    EACH (arc, report->calls)
        if (arc->calls != UNCOUNTED)
            TABLE_APPEND(it->rows,
                         {report->rank[arc->caller], report->rank[arc->callee], arc->calls});
    put_table(it, "arcs", NAMES("caller", "callee", "calls"));
}

// The path that takes the cost of hidden functions with no caller, or NO_ROW.
static size_t hidden_root(const struct report *report)
{
    for (size_t i = 0; i < report->paths.count; i++)
        if (report->paths.rows[i].function == report->model->hidden_function)
            return i;
    return NO_ROW;
}

// `running` is whatever the metric counts besides waiting.
struct costs {
    uint64_t running, waiting, idle;
};

static struct costs costs_of(const struct model *model, const struct path *path)
{
    uint64_t waiting = model->has_waits ? path->wait - path->idle : 0;
    return (struct costs){path->self - (model->shown == SHOW_CPU ? 0 : waiting), waiting,
                          path->idle};
}

// Each thread's part of each path, and then all that a selection was made from.
static void put_shares(struct writer *it)
{
    const struct report *report = it->report;
    const struct model *model = report->model;
    size_t root = hidden_root(report);
    struct costs whole = {0};
    for (size_t i = 0; i < model->paths.count; i++) {
        const struct path *path = &model->paths.rows[i];
        const struct path_choice *choice = &report->selection->paths[i];
        size_t sum = report->sum_of[i] == NO_ROW ? root : report->sum_of[i];
        struct costs costs = costs_of(model, path);
        if (path->function != model->overhead_function)
            whole = (struct costs){whole.running + costs.running, whole.waiting + costs.waiting,
                                   whole.idle + costs.idle};
        if (!choice->on_path || sum == NO_ROW)
            continue;
        uint64_t calls = report->selection->functions[path->function].hidden ? 0 : path->calls;
        costs = choice->covered ? costs : (struct costs){0};
        TABLE_APPEND(it->rows,
                     {sum, path->thread + 1, calls, costs.running, costs.waiting, costs.idle});
    }
    put_table(it, "shares", NAMES("path", "thread", "calls", "running", "waiting", "idle"));
    TABLE_APPEND(it->rows, {whole.running, whole.waiting, whole.idle});
    put_table(it, "whole", NAMES("running", "waiting", "idle"));
}

// Ranks' costs are kept only as recorded, and with their threads merged.
static bool can_divide_by_rank(const struct report *report)
{
    const struct model *model = report->model;
    for (size_t i = 0; i < model->threads.count; i++)
        if (!report->selection->threads[i])
            return false;
    return model->job.ranks.count > 0 && (model->shown == SHOW_CPU || !model->has_waits);
}

// Each group of ranks' part of each path.
static void add_rank_shares(struct writer *it, size_t group)
{
    const struct report *report = it->report;
    const struct job *job = &report->model->job;
    SCOPED uint64_t *selves = xcalloc(job->paths.count, sizeof *selves);
    for (size_t i = 0; i < job->paths.count; i++) {
        const struct job_path *path = &job->paths.rows[i];
        selves[i] = path->total.groups[group];
        if (path->parent != NO_ROW)
            selves[path->parent] -= selves[i];
    }
    size_t root = hidden_root(report);
    for (size_t i = 0; i < job->merged.count; i++) {
        uint64_t *self = &selves[job->merged.rows[i]];
        size_t sum = report->sum_of[i] == NO_ROW ? root : report->sum_of[i];
        if (*self == 0 || !report->selection->paths[i].covered || sum == NO_ROW)
            continue;
        TABLE_APPEND(it->rows, {sum, group, *self});
        *self = 0; // other threads may have the same path
    }
}

static void put_rank_shares(struct writer *it)
{
    size_t ranks = can_divide_by_rank(it->report) ? it->report->model->job.ranks.count : 0;
    for (size_t group = 0; group < rank_groups(ranks); group++)
        add_rank_shares(it, group);
    put_table(it, "rank_shares", NAMES("path", "group", "self"));
}

enum { LINE_SELF = 4, LINE_INLINED };

static void add_to_line(struct writer *it, const struct spot *spot, const struct frame *frame,
                        size_t column)
{
    size_t function = it->report->rank[frame->function];
    if (!frame->line || function == NO_ROW)
        return;
    size_t thread = it->report->model->paths.rows[spot->path].thread + 1;
    uint64_t file = string_cell(it, frame->file);
    size_t row = TABLE_ENSURE(it->rows, KEY(thread, file, frame->line, function),
                              {thread, file, frame->line, function});
    it->rows.rows[row].cells[column] += spot->cost;
}

// Whether a frame from `inner` out to `frame` is on the same line, and so has its cost already.
static bool repeats_line(const struct frame *frames, size_t inner, size_t frame)
{
    for (; inner != frame; inner = frames[inner].outer)
        if (frames[inner].file == frames[frame].file && frames[inner].line == frames[frame].line)
            return true;
    return false;
}

static void put_lines(struct writer *it)
{
    const struct model *model = it->report->model;
    const struct frame *frames = model->frames.rows;
    EACH (spot, model->spots) {
        if (!it->report->selection->paths[spot->path].covered)
            continue;
        size_t inner = visible_frame(it->report->selection, model, spot->frame);
        add_to_line(it, spot, &frames[inner], LINE_SELF);
        for (size_t frame = frames[inner].outer; frame != NO_ROW; frame = frames[frame].outer)
            if (!repeats_line(frames, inner, frame))
                add_to_line(it, spot, &frames[frame], LINE_INLINED);
    }
    put_table(it, "lines", NAMES("thread", "file", "line", "func", "self", "inlined"));
}

enum { WAIT_COUNT = 4, WAIT_NS };

static void put_waits(struct writer *it)
{
    const struct report *report = it->report;
    EACH_IN (wait, report->path_waits.rows,
             report->model->has_waits ? report->path_waits.count : 0) {
        size_t thread = report->model->paths.rows[wait->path].thread + 1;
        size_t function = report->rank[report->selection->paths[wait->path].function];
        uint64_t call = string_cell(it, wait->call);
        size_t row = TABLE_ENSURE(it->rows, KEY(thread, function, call, wait->idle),
                                  {thread, function, call, wait->idle});
        it->rows.rows[row].cells[WAIT_COUNT] += wait->count;
        it->rows.rows[row].cells[WAIT_NS] += wait->ns;
    }
    put_table(it, "waits", NAMES("thread", "func", "call", "idle", "count", "ns"));
}

static void put_regions(struct writer *it)
{
    const struct model *model = it->report->model;
    SCOPED size_t *row_of = xcalloc(model->regions.count, sizeof *row_of);
    for (size_t i = 0; i < model->regions.count; i++) {
        const struct region *region = &model->regions.rows[i];
        const struct region_times *times = &region->times;
        if (it->report->selection->threads[region->thread])
            row_of[i] = TABLE_APPEND(
                it->rows, {region->parent == NO_ROW ? ABSENT : row_of[region->parent],
                           region->thread + 1, string_cell(it, region->name), times->count,
                           times->total_ns, times->min_ns, times->max_ns, times->unclosed});
    }
    put_table(it, "regions",
              NAMES("parent", "thread", "name", "count", "total", "min", "max", "unclosed"));
}

static void put_changes(struct writer *it, const struct diff *diff)
{
    uint64_t gone = 0;
    for (size_t i = 0; diff && i < diff->paths.count; i++)
        gone += diff->paths.rows[i].present[AFTER] ? 0 : diff->paths.rows[i].self[BEFORE];
    for (size_t i = 0; diff && i < it->report->paths.count; i++) {
        const struct place_change *change = &diff->paths.rows[diff->path_of[i]];
        TABLE_APPEND(it->rows, {change->total[BEFORE], change->total[AFTER]});
    }
    put_table(it, "changes", NAMES("before", "after"));
    json_uint(&it->json, "gone", gone);
}

void write_columns(FILE *out, const struct document *document)
{
    struct writer it = {.json = {.out = out}, .report = document->report};
    json_begin_object(&it.json, NULL);
    put_functions(&it);
    put_paths(&it);
    put_arcs(&it);
    put_shares(&it);
    put_rank_shares(&it);
    put_lines(&it);

    put_waits(&it);
    put_regions(&it);
    put_changes(&it, document->diff);
    json_string(&it.json, "footnote", document->footnote);
    json_strings(&it.json, "strings", it.strings.rows, it.strings.count);
    json_end_object(&it.json);
    table_free(&it.strings);
}
