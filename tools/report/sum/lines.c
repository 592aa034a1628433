// Builds a report's sums by instruction and by source line.

#include "tools/report/sum/report.h"

static void add_address(struct report *report, const struct spot *spot, size_t frame)
{
    size_t callee = spot->callee;
    if (callee != NO_ROW && report->selection->functions[callee].hidden)
        callee = NO_ROW;
    size_t row =
        TABLE_ENSURE(report->addresses, KEY((uintptr_t)spot->module, spot->address, frame, callee),
                     spot->module, spot->address, frame, callee, 0);
    report->addresses.rows[row].self += spot->cost;
}

static void add_line(struct report *report, const struct spot *spot, const struct frame *frame)
{
    size_t row =
        TABLE_ENSURE(report->lines, KEY((uintptr_t)frame->file, frame->line, frame->function),
                     .file = frame->file, .line = frame->line, .function = frame->function);
    report->lines.rows[row].self += spot->cost;
    if (report->selection->paths[spot->path].function == frame->function)
        report->lines.rows[row].own += spot->cost;
}

static bool line_recurs_outside(const struct frame *frames, const struct frame *frame)
{
    for (size_t i = frame->outer; i != NO_ROW; i = frames[i].outer)
        if (frames[i].file == frame->file && frames[i].line == frame->line)
            return true;
    return false;
}

static void add_source_lines(struct report *report, size_t innermost, uint64_t cost)
{
    const struct frame *frames = report->model->frames.rows;
    for (size_t i = innermost; i != NO_ROW; i = frames[i].outer) {
        const struct frame *frame = &frames[i];
        if (!frame->line)
            continue;
        size_t row = TABLE_ENSURE(report->source_lines, KEY((uintptr_t)frame->file, frame->line),
                                  .file = frame->file, .line = frame->line);
        report->source_lines.rows[row].self += i == innermost ? cost : 0;
        report->source_lines.rows[row].total += line_recurs_outside(frames, frame) ? 0 : cost;
    }
}

void sort_source_lines(struct report *report)
{
    SCOPED_TABLE(uint64_t) peaks = {0};
    struct source_sum *lines = report->source_lines.rows;
    for (size_t i = 0; i < report->source_lines.count; i++) {
        size_t row = TABLE_ENSURE(peaks, KEY((uintptr_t)lines[i].file), 0);
        peaks.rows[row] = max_of(peaks.rows[row], lines[i].total);
    }
    for (size_t i = 0; i < report->source_lines.count; i++)
        lines[i].file_peak = peaks.rows[table_find(&peaks.any, KEY((uintptr_t)lines[i].file))];
    TABLE_SORT(report->source_lines, row, DOWN(row->file_peak),
               table_find(&peaks.any, KEY((uintptr_t)row->file)), row->line);
}

static void set_place(struct report *report, size_t function, const char *file, uint64_t line)
{
    if (function == NO_ROW || report->rank[function] == NO_ROW || !line)
        return;
    report->functions.rows[report->rank[function]].file = file;
    report->functions.rows[report->rank[function]].line = line;
}

// A function's place is its hottest line, or for one without hooks the line that calls it. Failing
// those it is its definition, or any line that it was seen at. Each loop overrides those before it.
static void find_places(struct report *report)
{
    const struct model *model = report->model;
    const struct frame *frames = model->frames.rows;
    for (size_t i = model->frames.count; i-- > 0;)
        set_place(report, frames[i].function, frames[i].file, frames[i].line);
    for (size_t i = 0; i < model->functions.count; i++)
        set_place(report, i, model->functions.rows[i].file, model->functions.rows[i].line);
    EACH (spot, model->spots)
        set_place(report, model->paths.rows[spot->path].function, frames[spot->frame].file,
                  frames[spot->frame].line);
    for (size_t i = report->addresses.count; i-- > 0;) {
        const struct address_sum *sum = &report->addresses.rows[i];
        set_place(report, sum->callee, frames[sum->frame].file, frames[sum->frame].line);
    }
    for (size_t i = report->lines.count; i-- > 0;) {
        const struct line_sum *sum = &report->lines.rows[i];
        set_place(report, sum->function, sum->file, sum->line);
    }
}

void sum_lines(struct report *report)
{
    const struct model *model = report->model;
    EACH (spot, model->spots) {
        size_t visible = visible_frame(report->selection, model, spot->frame);
        const struct frame *frame = &model->frames.rows[visible];
        if (!report->selection->paths[spot->path].covered ||
            report->rank[frame->function] == NO_ROW)
            continue;
        add_address(report, spot, visible);
        if (frame->line)
            add_line(report, spot, frame);
        add_source_lines(report, visible, spot->cost);
    }
    TABLE_SORT(report->addresses, row, DOWN(row->self), row->address);
    TABLE_SORT(report->lines, row, DOWN(row->self), row->function, row->line);
    sort_source_lines(report);
    find_places(report);
}
