// Writes a whole report as JSON. mcountx-report(1) lists the fields, which are only ever added to.
#include "tools/common/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "tools/report/export/export.h"
#include "tools/report/model/metric.h"

enum { JSON_VERSION = 1 };

static void put_unless(struct json *json, const char *key, uint64_t value, uint64_t absent)
{
    json_uint_if(json, key, value != absent, value);
}

static void put_function(struct json *json, const char *key, const struct report *report,
                         size_t function)
{
    put_unless(json, key, function == NO_ROW ? NO_ROW : report->rank[function], NO_ROW);
}

static void put_calls(struct json *json, const struct report *report, size_t callee, uint64_t calls)
{
    put_unless(json, "calls", calls, UNCOUNTED);
    json_bool(json, "calls_at_least", is_patched(report_function(report, callee)));
}

static void put_aliases(struct json *json, const char *aliases)
{
    SCOPED char *copy = xstrdup(aliases);
    json_begin_array(json, "aliases");
    for (char *rest = copy; rest;)
        json_string(json, NULL, strsep(&rest, "\n"));
    json_end_array(json);
}

static void put_life(struct json *json, const struct life_sums *life)
{
    json_bool(json, "cut_short", life->cut_short);
    json_bool(json, "running", life->running);
    json_bool(json, "window", life->window);
    json_bool(json, "recovered", life->recovered);
    put_unless(json, "started_at_ns", life->started_at_ns, 0);
    put_unless(json, "written_at_ns", life->written_at_ns, 0);
    json_uint(json, "checkpoints", life->checkpoints);
    json_uint(json, "checkpoint_ns", life->checkpoint_ns);
    put_unless(json, "longest_pause_ns", life->longest_pause_ns, 0);
    json_string(json, "newer_checkpoint", life->newer_checkpoint);
}

static void put_summary(struct json *json, const struct report *report)
{
    const struct model *model = report->model;
    json_string(json, "format", "mcountx-report");
    json_uint(json, "version", JSON_VERSION);
    json_string(json, "program", model->program);
    json_string(json, "metric", metric_name(model));
    json_string(json, "unit", model_unit(model));
    json_uint(json, "profiles", model->processes.count);
    json_uint(json, "runs", model->runs);
    json_bool(json, "estimated", model->estimated);
    json_uint(json, "total", report->total);
    json_uint_if(json, "selected_of", report->selection->narrowed, report->unfiltered_total);
    json_uint(json, "overhead", model->overhead);
    put_unless(json, "cpu_ns", model->cpu_ns, 0);
    put_unless(json, "wall_ns", model->wall_ns, 0);
    json_uint(json, "samples", model->samples);
    // A sum over only some of the profiles would mislead.
    bool corrected = model->corrections.profiles == model->processes.count;
    json_uint_if(json, "stretched_ns", corrected, model->corrections.stretched_ns);
    json_uint_if(json, "padded_ns", corrected, model->corrections.padded_ns);
    json_uint_if(json, "startup_ns", corrected, model->corrections.startup_ns);
    json_bool(json, "light", model->light);
    json_bool(json, "unredirected", model->unredirected);
    if (model->has_waits)
        json_uint(json, "wait_ns", report->wait + report->idle);
    if (model->has_waits || model->metric == MCX_METRIC_WALL)
        json_uint(json, "idle_ns", report->idle);
    put_life(json, &model->life);
    json_strings(json, "notes", model->notes.rows, model->notes.count);
}

static void put_waiting(struct json *json, const struct report *report, uint64_t self,
                        uint64_t total)
{
    if (!report->model->has_waits)
        return;
    json_uint(json, "wait_self", self);
    json_uint(json, "wait_total", total);
}

static void put_spread(struct json *json, const struct report *report, const struct spread *spread)
{
    put_unless(json, "p50_ns", spread->p50_ns, 0);
    put_unless(json, "p99_ns", spread->p99_ns, 0);
    JSON_ROWS (json, "spread", bar, report->bars.rows + spread->first_bar, spread->bar_count) {
        json_uint(json, "low_ns", bar->low_ns);
        json_uint(json, "high_ns", bar->high_ns);
        json_uint(json, "calls", bar->count);
    }
}

static void put_functions(struct json *json, const struct report *report)
{
    static const char *const kinds[] = {
        [FUNCTION_PROFILED] = "profiled",
        [FUNCTION_INLINED] = "inlined",
        [FUNCTION_UNPROFILED] = "unprofiled",
        [FUNCTION_RUNTIME] = "runtime",
    };
    JSON_ROWS (json, "functions", sum, report->functions.rows, report->functions.count) {
        const struct function *function = report_function(report, sum->function);
        json_string(json, "name", function->name);
        json_string(json, "full_name", function->full_name);
        json_string(json, "symbol", function->symbol);
        if (function->aliases)
            put_aliases(json, function->aliases);
        json_string(json, "kind", kinds[function->kind]);
        json_string(json, "module", function->module);
        json_string(json, "file", function->file);
        put_unless(json, "line", function->line, 0);
        json_uint(json, "self", sum->self);
        json_uint(json, "total", sum->total);
        put_calls(json, report, sum->function, sum->calls);
        put_unless(json, "slowest_ns", sum->slowest_ns, 0);
        struct marks marks = function_marks(report, sum, report->model->shown);
        json_bool(json, "split", is_split(function, report->model->shown));
        json_bool(json, "estimated", marks.total);
        json_bool(json, "untimed", function->flags & MCX_FUNCTION_UNTIMED);
        json_bool(json, "counted", function->flags & MCX_FUNCTION_COUNTED);
        if (report->model->seats.count > 0)
            json_bool(json, "waiting", function->flags & MCX_FUNCTION_WAITING);
        json_bool(json, "patched", is_patched(function));
        json_double(json, "self_error", round(sqrt(sum->self_variance)));
        put_waiting(json, report, sum->wait_self, sum->wait_total);
        if (report->model->has_waits)
            json_bool(json, "wait_split", function->wait_split);
        if (report->model->has_slow_calls)
            put_spread(json, report, &report->spreads[sum->function]);
    }
}

static void put_paths(struct json *json, const struct report *report)
{
    JSON_ROWS (json, "contexts", path, report->paths.rows, report->paths.count) {
        put_unless(json, "parent", path->parent, NO_ROW);
        put_function(json, "function", report, path->function);
        json_uint(json, "self", path->self);
        json_uint(json, "total", path->total);
        put_calls(json, report, path->function, path->calls);
        json_bool(json, "split", path->split);
        json_bool(json, "estimated", path->estimated);
        put_waiting(json, report, path->wait_self, path->wait_total);
    }
}

static void put_arcs(struct json *json, const struct report *report)
{
    JSON_ROWS (json, "calls", call, report->calls.rows, report->calls.count) {
        put_function(json, "caller", report, call->caller);
        put_function(json, "callee", report, call->callee);
        json_uint(json, "total", call->total);
        json_uint(json, "entering", call->entering);
        put_calls(json, report, call->callee, call->calls);
        json_bool(json, "estimated", call->estimated);
    }
}

static void put_processes(struct json *json, const struct report *report)
{
    JSON_ROWS (json, "processes", index, report->processes.rows, report->processes.count) {
        const struct process *process = &report->model->processes.rows[*index];
        json_uint(json, "number", *index + 1);
        json_uint(json, "pid", process->pid);
        json_string(json, "title", process->title);
        json_uint_if(json, "rank", process->rank, process->rank - 1);
        json_uint(json, "run", process->run + 1);
        put_unless(json, "epoch_ns", process->epoch_ns, 0);
        json_uint(json, "start_ns", process->start_ns);
        json_uint(json, "wall_ns", process->wall_ns);
        json_uint(json, "total", process->total);
        json_uint_if(json, "wait_ns", report->model->has_waits, process->wait);
        put_function(json, "function", report, process->hottest);
        json_bool(json, "idle", process->helper);
        json_bool(json, "shares_threads", process->shares_threads);
    }
}

static void put_blocked(struct json *json, const struct report *report)
{
    JSON_ROWS (json, "blocked", index, report->stuck.rows, report->stuck.count) {
        const struct thread *thread = &report->model->threads.rows[*index];
        size_t path = thread->stuck_path;
        json_uint(json, "thread", *index + 1);
        put_function(json, "function", report,
                     path == NO_ROW ? NO_ROW : report->model->paths.rows[path].function);
        put_unless(json, "context", path == NO_ROW ? NO_ROW : report->sum_of[path], NO_ROW);
        json_string(json, "call", thread->stuck_call);
        json_uint(json, "wait_ns", thread->stuck_ns);
    }
}

static void put_threads(struct json *json, const struct report *report)
{
    JSON_ROWS (json, "threads", sum, report->threads.rows, report->threads.count) {
        const struct thread *thread = &report->model->threads.rows[sum->thread];
        json_uint(json, "number", sum->thread + 1);
        json_uint(json, "process", thread->process + 1);
        json_uint(json, "tid", thread->tid);
        json_string(json, "name", thread->name);
        json_uint(json, "threads", thread->threads);
        json_uint(json, "total", sum->total);
        if (report->model->has_waits) {
            json_uint(json, "cpu_ns", thread->cost);
            json_uint(json, "wait_ns", thread->wait);
            json_uint_if(json, "blocked_ns", thread->ready_known, thread->wait - thread->ready_ns);
            json_uint_if(json, "ready_ns", thread->ready_known, thread->ready_ns);
            json_uint(json, "idle_ns", thread->idle);
        }
        JSON_ROWS (json, "functions", it, sum->hottest, sum->hottest_count) {
            put_function(json, "function", report, it->function);
            json_uint(json, "self", it->self);
        }
    }
}

static void put_regions(struct json *json, const struct report *report)
{
    JSON_ROWS (json, "regions", region, report->regions.rows, report->regions.count) {
        put_unless(json, "parent", region->parent, NO_ROW);
        json_string(json, "name", region->name);
        json_uint(json, "count", region->times.count);
        json_uint(json, "total_ns", region->times.total_ns);
        json_uint_if(json, "min_ns", !report->model->life.window, region->times.min_ns);
        json_uint_if(json, "max_ns", !report->model->life.window, region->times.max_ns);
        json_uint(json, "unclosed", region->times.unclosed);
    }
}

static void put_lines(struct json *json, const struct report *report)
{
    JSON_ROWS (json, "lines", line, report->lines.rows, report->lines.count) {
        json_string(json, "file", line->file);
        json_uint(json, "line", line->line);
        put_function(json, "function", report, line->function);
        json_uint(json, "self", line->self);
    }
}

static void put_addresses(struct json *json, const struct report *report)
{
    JSON_ROWS (json, "addresses", sum, report->addresses.rows, report->addresses.count) {
        const struct frame *frame = &report->model->frames.rows[sum->frame];
        char address[sizeof "0x0123456789abcdef"];
        snprintf(address, sizeof address, "0x%" PRIx64, sum->address);
        json_string(json, "module", sum->module);
        json_string(json, "address", address);
        json_string(json, "file", frame->file);
        put_unless(json, "line", frame->line, 0);
        put_function(json, "function", report, frame->function);
        put_function(json, "callee", report, sum->callee);
        json_uint(json, "self", sum->self);
    }
}

static void put_waits(struct json *json, const struct report *report)
{
    JSON_ROWS (json, "waits", sum, report->waits.rows, report->waits.count) {
        put_function(json, "function", report, sum->function);
        json_string(json, "call", sum->call);
        put_unless(json, "context", sum->path, NO_ROW);
        json_uint(json, "context_ns", sum->path_ns);
        put_unless(json, "count", sum->count, 0);
        json_uint(json, "wait_ns", sum->ns);
        json_bool(json, "idle", sum->idle);
    }
}

static void put_slice(struct json *json, const struct model *model, const struct slice *slice,
                      const char *name)
{
    const struct episode *episode = slice->episode;
    json_string(json, "name", name);
    json_uint(json, "process", episode->process + 1);
    json_uint(json, "thread", episode->thread + 1);
    json_uint(json, "start_ns", episode->start_ns);
    json_uint(json, "duration_ns", episode->duration_ns);
    json_uint_if(json, "wait_ns", model->has_waits, episode->wait_ns);
    json_bool(json, "open", episode->flags & MCX_SLOW_OPEN);
    json_bool(json, "estimated", episode->flags & MCX_SLOW_ESTIMATED);
    json_bool(json, "cut", episode->flags & MCX_SLOW_CUT);
    put_unless(json, "parent", slice->parent, NO_ROW);
}

static void put_timelines(struct json *json, const struct document *document)
{
    const struct report *report = document->report;
    const struct model *model = report->model;

    JSON_ROWS (json, "slow_calls", slice, document->calls.slices.rows,
               document->calls.slices.count) {
        size_t function = slice_function(report, slice);
        put_slice(json, model, slice, report_function(report, function)->name);
        put_function(json, "function", report, function);
        json_uint(json, "context", report->sum_of[slice->episode->subject]);
        put_unless(json, "usual_ns", report->spreads[function].usual_ns, 0);
        put_unless(json, "rank", slice->rank, 0);
        json_string(json, "call", slice->call);
        json_bool(json, "resting", slice->resting);
    }

    JSON_ROWS (json, "region_runs", slice, document->region_runs.slices.rows,
               document->region_runs.slices.count)
        put_slice(json, model, slice, model->regions.rows[slice->episode->subject].name);
}

static void put_sources(struct json *json, const struct listing *listing)
{
    const struct listed_line *lines = listing->lines.rows;
    json_begin_array(json, "sources");
    for (size_t i = 0; i < listing->lines.count;) {
        const char *file = lines[i].file;
        json_begin_object(json, NULL);
        json_string(json, "file", file);
        const struct listed_line *first = &lines[i];
        while (i < listing->lines.count && lines[i].file == file)
            i++;
        JSON_ROWS (json, "lines", line, first, (size_t)(&lines[i] - first)) {
            json_uint(json, "line", line->line);
            json_string(json, "text", line->text);
            json_uint(json, "self", line->self);
            json_uint(json, "total", line->total);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_advice(struct json *json, const struct advice *advice)
{
    static const char *const remedies[] = {
        [EXCLUDE_FILE] = "exclude-file",
        [EXCLUDE_FUNCTION] = "exclude-function",
        [ADD_ATTRIBUTE] = "attribute",
    };
    JSON_ROWS (json, "advice", it, advice->exclusions.rows, advice->exclusions.count) {
        json_string(json, "remedy", remedies[it->remedy]);
        json_string(json, "text", it->text);
        json_uint(json, "calls", it->calls);
        json_bool(json, "calls_at_least", it->patched);
    }
}

void write_json(FILE *out, const struct document *document)
{
    const struct report *report = document->report;
    struct json json = {.out = out, .indent_depth = 2};
    json_begin_object(&json, NULL);
    put_summary(&json, report);
    put_functions(&json, report);
    put_paths(&json, report);
    put_arcs(&json, report);
    put_processes(&json, report);
    put_blocked(&json, report);
    put_threads(&json, report);
    put_regions(&json, report);
    put_lines(&json, report);
    put_addresses(&json, report);
    if (report->model->has_waits)
        put_waits(&json, report);
    if (report->model->has_slow_calls)
        put_timelines(&json, document);
    put_parallel(&json, report);
    put_ranks(&json, report);
    put_sources(&json, &document->listing);
    put_advice(&json, &document->advice);
    json_end_object(&json);
}
