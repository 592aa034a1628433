// Writes the slow calls and region runs as Trace Event JSON, for Perfetto and speedscope.
#include "tools/common/file.h"
#include "tools/common/json.h"
#include "tools/report/export/export.h"

// This is above any id that the kernel gives out.
enum { FIRST_SPARE_ID = 1 << 22 };

// One thread's calls, or its regions.
struct track {
    uint64_t pid;
    uint64_t tid;
};

struct trace {
    struct json json;
    const struct report *report;
    TABLE(uint64_t) pids; // by process
    TABLE(bool) taken;    // ids, by the process that they are in
    uint64_t spare_ids;
};

// The kernel reuses ids, but a reader takes all the events that share an id for one stack.
static uint64_t claim_id(struct trace *trace, uint64_t process, uint64_t id)
{
    if (id == 0 || id >= FIRST_SPARE_ID ||
        table_find(&trace->taken.any, KEY(process, id)) != NO_ROW)
        return FIRST_SPARE_ID + trace->spare_ids++;
    TABLE_ENSURE(trace->taken, KEY(process, id), true);
    return id;
}

static void begin_event(struct json *json, const char *phase, const char *name, struct track track)
{
    json_begin_object(json, NULL);
    json_string(json, "ph", phase);
    json_string(json, "name", name);
    json_uint(json, "pid", track.pid);
    json_uint(json, "tid", track.tid);
}

static void put_name(struct json *json, const char *key, struct track track, const char *name)
{
    begin_event(json, "M", key, track);
    json_begin_object(json, "args");
    json_string(json, "name", name);
    json_end_object(json);
    json_end_object(json);
}

static struct track start_track(struct trace *trace, const struct episode *episode, bool regions)
{
    const size_t number = episode->thread;
    const struct model *model = trace->report->model;
    const struct thread *thread = &model->threads.rows[number];
    const struct process *process = &model->processes.rows[episode->process];
    size_t row = table_find(&trace->pids.any, KEY(episode->process));
    if (row == NO_ROW) {
        uint64_t pid = claim_id(trace, 0, process->pid);
        row = TABLE_ENSURE(trace->pids, KEY(episode->process), pid);
        put_name(&trace->json, "process_name", (struct track){pid, 0}, process->title);
    }
    struct track track = {.pid = trace->pids.rows[row]};
    track.tid = claim_id(trace, track.pid,
                         regions || thread->process != episode->process ? 0 : thread->tid);
    const char *name = *thread->name ? thread->name : internf("#%zu", number + 1);
    put_name(&trace->json, "thread_name", track, regions ? internf("%s: regions", name) : name);
    return track;
}

// Ordinary calls get no arguments, since speedscope takes calls whose arguments differ for two
// functions.
static void put_arguments(struct json *json, const struct episode *episode)
{
    bool waited = episode->wait_ns > episode->duration_ns / 100;
    if (!waited && !(episode->flags & (MCX_SLOW_OPEN | MCX_SLOW_ESTIMATED | MCX_SLOW_CUT)))
        return;
    json_begin_object(json, "args");
    if (waited)
        json_uint(json, "wait_ns", episode->wait_ns);
    if (episode->flags & MCX_SLOW_OPEN)
        json_bool(json, "open", true);
    if (episode->flags & MCX_SLOW_ESTIMATED)
        json_bool(json, "estimated", true);
    if (episode->flags & MCX_SLOW_CUT)
        json_bool(json, "cut", true);
    json_end_object(json);
}

// Times are whole microseconds. Readers add fractions in floating point, and an end that is shared
// with the parent would then stick out.
static void put_timeline(struct trace *trace, const struct timeline *timeline, bool regions)
{
    const struct model *model = trace->report->model;
    struct json *json = &trace->json;
    struct track track = {0};
    for (size_t i = 0; i < timeline->slices.count; i++) {
        const struct slice *slice = &timeline->slices.rows[i];
        const struct episode *episode = slice->episode;
        if (i == 0 || !on_one_track(episode, slice[-1].episode))
            track = start_track(trace, episode, regions);
        begin_event(
            json, "X",
            regions ? model->regions.rows[episode->subject].name
                    : report_function(trace->report, slice_function(trace->report, slice))->name,
            track);
        json_string(json, "cat", regions ? "region" : "call");
        json_uint(json, "ts", slice->from_ns / 1000);
        json_uint(json, "dur", slice->to_ns / 1000 - slice->from_ns / 1000);
        put_arguments(json, episode);
        json_end_object(json);
    }
}

void write_chrome(FILE *out, const struct document *document)
{
    struct trace trace = {.json = {.out = out, .indent_depth = 2}, .report = document->report};
    json_begin_object(&trace.json, NULL);
    json_begin_array(&trace.json, "traceEvents");
    put_timeline(&trace, &document->calls, false);
    put_timeline(&trace, &document->region_runs, true);
    json_end_array(&trace.json);
    json_end_object(&trace.json);
    TABLES_FREE(&trace, pids, taken);
}
