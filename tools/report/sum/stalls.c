#include "tools/report/sum/timeline.h"

#include <stdlib.h>

#include "tools/report/model/idle.h"

// A call with less of a listed stall's time than this is a stall of its own.
enum { PART_ONE_IN = 10 };

// How a path and those below it spend their time off the CPU.
struct habit {
    uint64_t off_cpu;
    uint64_t resting;
};

struct candidate {
    struct stall stall;    // its kind is STALL_KINDS if it is no stall
    uint64_t inner_excess; // the largest of an outlier inside it
    uint64_t inner_ns;     // in the calls straight inside it
    uint64_t listed_ns;    // the length of the nearest listed call that it is, or lies in
    bool has_usual;
};

static bool is_most(uint64_t part, uint64_t whole)
{
    return part > 0 && part >= whole - whole / 4;
}

static struct habit *find_habits(const struct model *model)
{
    struct habit *habits = xcalloc(model->paths.count, sizeof *habits);
    EACH (wait, model->waits) {
        struct habit *habit = &habits[wait->path];
        habit->resting += !wait->idle && awaits_events(wait->call) ? wait->ns : 0;
    }
    for (size_t i = model->paths.count; i-- > 0;) {
        const struct path *path = &model->paths.rows[i];
        habits[i].resting += path->idle;
        habits[i].off_cpu += model->has_waits ? path->wait : path->self + path->idle;
        if (path->parent != NO_ROW) {
            habits[path->parent].resting += habits[i].resting;
            habits[path->parent].off_cpu += habits[i].off_cpu;
        }
    }
    return habits;
}

static void judge(struct candidate *it, const struct report *report, struct slice *slice,
                  const struct habit *habits)
{
    const struct episode *call = slice->episode;
    const struct habit *habit = &habits[call->subject];
    struct stall *stall = &it->stall;
    size_t function = slice_function(report, slice);
    stall->usual_ns = report->spreads[function].usual_ns;
    // A window has none of a counted function's first calls, but those are known to be tiny.
    it->has_usual =
        stall->usual_ns || report_function(report, function)->flags & MCX_FUNCTION_COUNTED;
    stall->kind = STALL_KINDS;
    stall->excess_ns =
        call->duration_ns > stall->usual_ns ? call->duration_ns - stall->usual_ns : 0;
    slice->call = call->wait_ns > stall->excess_ns / 2 ? call->call : NULL;
    slice->resting = is_most(habit->resting, habit->off_cpu) &&
                     (!report->model->has_waits || is_most(call->wait_ns, stall->excess_ns));
    // A thread's outermost call lasts as long as the thread has work, so it is no stall.
    if (report->model->paths.rows[call->subject].parent == NO_ROW && !it->has_usual)
        return;
    if (it->has_usual ? call->duration_ns / 2 < stall->usual_ns
                      : it->inner_ns > call->duration_ns / 2)
        return;
    stall->kind = it->has_usual ? STALL_OUTLIER : STALL_LONE;
    if (slice->resting)
        stall->kind = STALL_RESTING;
}

static struct candidate *judge_all(const struct report *report, struct timeline *calls)
{
    SCOPED struct habit *habits = find_habits(report->model);
    struct candidate *all = xcalloc(calls->slices.count, sizeof *all);
    for (size_t i = calls->slices.count; i-- > 0;) {
        struct slice *slice = &calls->slices.rows[i];
        all[i].stall.slice = i;
        judge(&all[i], report, slice, habits);
        if (slice->parent == NO_ROW)
            continue;
        struct candidate *parent = &all[slice->parent];
        uint64_t excess =
            all[i].has_usual && all[i].stall.kind != STALL_KINDS ? all[i].stall.excess_ns : 0;
        excess = excess > all[i].inner_excess ? excess : all[i].inner_excess;
        parent->inner_excess = max_of(parent->inner_excess, excess);
        parent->inner_ns += slice->to_ns - slice->from_ns;
    }
    return all;
}

// A stall makes every call around it slow. It is listed at the innermost outlier that has most of
// it, and the calls inside that one are its parts.
void stalls_find(struct stalls *stalls, const struct report *report, struct timeline *calls)
{
    SCOPED struct candidate *all = judge_all(report, calls);
    *stalls = (struct stalls){0};
    for (size_t i = 0; i < calls->slices.count; i++) {
        const struct slice *slice = &calls->slices.rows[i];
        struct candidate *it = &all[i];
        it->listed_ns = slice->parent == NO_ROW ? 0 : all[slice->parent].listed_ns;
        bool is_part = it->listed_ns && slice->episode->duration_ns >= it->listed_ns / PART_ONE_IN;
        if (it->stall.kind == STALL_KINDS || is_part ||
            is_most(it->inner_excess, it->stall.excess_ns))
            continue;
        table_append(&stalls->list.any, &it->stall, sizeof it->stall);
        // Other kinds are listed last, so an outlier inside one must still get its own row.
        if (it->stall.kind == STALL_OUTLIER)
            it->listed_ns = slice->episode->duration_ns;
    }
    TABLE_SORT(stalls->list, row, row->kind, DOWN(row->excess_ns));
    for (size_t i = 0; i < stalls->list.count && stalls->list.rows[i].kind == STALL_OUTLIER; i++)
        calls->slices.rows[stalls->list.rows[i].slice].rank = i + 1;
}

struct stall_part *stall_parts(const struct report *report, const struct timeline *calls,
                               size_t slice, size_t *count)
{
    TABLE(struct stall_part) parts = {0};
    SCOPED_TABLE(size_t) part_of = {0}; // from `slice` on
    TABLE_APPEND(part_of, NO_ROW);
    for (size_t i = slice + 1; i < calls->slices.count; i++) {
        const struct slice *inner = &calls->slices.rows[i];
        if (inner->parent == NO_ROW || inner->parent < slice)
            break;
        size_t parent = part_of.rows[inner->parent - slice];
        size_t function = slice_function(report, inner);
        size_t row =
            TABLE_ENSURE(parts, KEY(parent, function), .parent = parent, .function = function);
        TABLE_APPEND(part_of, row);
        parts.rows[row].calls++;
        parts.rows[row].duration_ns += inner->to_ns - inner->from_ns;
        parts.rows[row].wait_ns += inner->episode->wait_ns;
    }
    free(TABLE_SORT_TREE(parts, duration_ns));
    *count = parts.count;
    return table_release(&parts.any);
}
