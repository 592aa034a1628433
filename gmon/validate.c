#include "gmon/validate.h"

struct audit {
    const struct mcx_profile *profile;
    struct mcx_error *error;
    const char *table;
    size_t row;
    bool failed;
};

static void require(struct audit *audit, bool holds, const char *field, const char *fault)
{
    if (holds || audit->failed)
        return;
    audit->failed = true;
    mcx_fail(audit->error, "the %s of %s %zu %s", field, audit->table, audit->row, fault);
}

static void below(struct audit *audit, const char *field, uint64_t index, size_t count)
{
    require(audit, index < count, field, "is out of range");
}

static void below_or_none(struct audit *audit, const char *field, uint64_t index, size_t count)
{
    if (index != MCX_NONE)
        below(audit, field, index, count);
}

static void string(struct audit *audit, const char *field, uint64_t offset)
{
    below(audit, field, offset, audit->profile->string_bytes);
}

static void add(struct audit *audit, const char *field, uint64_t *sum, uint64_t amount)
{
    require(audit, !__builtin_add_overflow(*sum, amount, sum), field, "makes a sum overflow");
}

static void audit_code(struct audit *audit, const struct mcx_profile *p)
{
    audit->table = "run";
    string(audit, "title", p->run.title);
    audit->table = "module";
    for (audit->row = 0; audit->row < p->module_count; audit->row++) {
        string(audit, "file", p->modules[audit->row].file);
        string(audit, "build id", p->modules[audit->row].build_id);
    }
    audit->table = "function";
    for (audit->row = 0; audit->row < p->function_count; audit->row++) {
        below(audit, "module", p->functions[audit->row].module, p->module_count);
        string(audit, "name", p->functions[audit->row].name);
    }
}

static void audit_arcs(struct audit *audit, const struct mcx_profile *p)
{
    uint64_t calls = 0;
    audit->table = "arc";
    for (audit->row = 0; audit->row < p->arc_count; audit->row++) {
        const struct mcx_arc_row *arc = &p->arcs[audit->row];
        below_or_none(audit, "caller", arc->caller, p->function_count);
        below(audit, "callee", arc->callee, p->function_count);
        add(audit, "call count", &calls, arc->calls);
    }
}

static void audit_threads(struct audit *audit, const struct mcx_profile *p)
{
    uint64_t cost = 0;
    uint64_t threads = 0;
    audit->table = "thread";
    for (audit->row = 0; audit->row < p->thread_count; audit->row++) {
        const struct mcx_thread_row *thread = &p->threads[audit->row];
        string(audit, "name", thread->name);
        below(audit, "blocked path", thread->blocked_path, p->path_count + 1);
        string(audit, "blocked call", thread->blocked_call);
        add(audit, "thread count", &threads, thread->threads);
        add(audit, "overhead", &cost, thread->overhead);
        add(audit, "outside cost", &cost, thread->outside);
    }
}

static void audit_paths(struct audit *audit, const struct mcx_profile *p)
{
    uint64_t cost = p->run.overhead;
    uint64_t calls = 0;
    audit->table = "run";
    audit->row = 0;
    add(audit, "outside cost", &cost, p->run.outside);
    audit->table = "path";
    for (; audit->row < p->path_count; audit->row++) {
        const struct mcx_path_row *path = &p->paths[audit->row];
        below_or_none(audit, "parent", path->parent, audit->row);
        below(audit, "function", path->function, p->function_count);
        below(audit, "thread", path->thread, p->thread_count);
        add(audit, "call count", &calls, path->calls);
        add(audit, "self cost", &cost, path->self);
    }
}

static void audit_samples(struct audit *audit, const struct mcx_profile *p)
{
    uint64_t weight = 0;
    audit->table = "sample";
    for (audit->row = 0; audit->row < p->sample_count; audit->row++) {
        const struct mcx_sample_row *sample = &p->samples[audit->row];
        below(audit, "path", sample->path, p->path_count);
        below(audit, "module", sample->module, p->module_count);
        below_or_none(audit, "leaf module", sample->leaf_module, p->module_count);
        below_or_none(audit, "entry module", sample->entry_module, p->module_count);
        add(audit, "weight", &weight, sample->weight);
    }
}

static void audit_regions(struct audit *audit, const struct mcx_profile *p)
{
    uint64_t count = 0;
    uint64_t total = 0;
    uint64_t unclosed = 0;
    audit->table = "region";
    for (audit->row = 0; audit->row < p->region_count; audit->row++) {
        const struct mcx_region_row *region = &p->regions[audit->row];
        below_or_none(audit, "parent", region->parent, audit->row);
        below(audit, "thread", region->thread, p->thread_count);
        string(audit, "name", region->name);
        add(audit, "count", &count, region->count);
        add(audit, "total", &total, region->total_ns);
        add(audit, "unclosed count", &unclosed, region->unclosed);
    }
}

static void audit_losses(struct audit *audit, const struct mcx_profile *p)
{
    uint64_t amount = 0;
    audit->table = "loss";
    for (audit->row = 0; audit->row < p->loss_count; audit->row++)
        add(audit, "amount", &amount, p->losses[audit->row].amount);
}

// The tools add waiting to costs, so one sum holds both.
static void audit_waiting(struct audit *audit, const struct mcx_profile *p)
{
    uint64_t all = p->run.overhead + p->run.outside;
    uint64_t ready = 0;
    audit->table = "path";
    for (audit->row = 0; audit->row < p->path_count; audit->row++) {
        add(audit, "self cost", &all, p->paths[audit->row].self);
        add(audit, "wait", &all, p->paths[audit->row].wait);
    }
    audit->table = "thread";
    for (audit->row = 0; audit->row < p->thread_count; audit->row++) {
        add(audit, "outside wait", &all, p->threads[audit->row].outside_wait);
        add(audit, "ready time", &ready, p->threads[audit->row].ready_ns);
    }
    uint64_t count = 0;
    uint64_t known = 0;
    audit->table = "wait";
    for (audit->row = 0; audit->row < p->wait_count; audit->row++) {
        const struct mcx_wait_row *wait = &p->waits[audit->row];
        below(audit, "path", wait->path, p->path_count);
        string(audit, "call", wait->call);
        add(audit, "count", &count, wait->count);
        add(audit, "time", &known, wait->wait_ns);
    }
}

static void audit_spreads(struct audit *audit, const struct mcx_profile *p)
{
    uint64_t count = 0;
    audit->table = "spread";
    for (audit->row = 0; audit->row < p->spread_count; audit->row++) {
        const struct mcx_spread_row *spread = &p->spreads[audit->row];
        below(audit, "function", spread->function, p->function_count);
        below(audit, "bucket", spread->bucket - MCX_FIRST_BUCKET,
              MCX_LAST_BUCKET - MCX_FIRST_BUCKET + 1);
        add(audit, "count", &count, spread->count);
    }
}

static void audit_timeline(struct audit *audit, const struct mcx_profile *p)
{
    audit->table = "slow call";
    for (audit->row = 0; audit->row < p->slow_call_count; audit->row++) {
        struct mcx_slow_call_row call = p->slow_calls[audit->row];
        below(audit, "path", call.path, p->path_count);
        string(audit, "call", call.call);
        add(audit, "duration", &call.start_ns, call.duration_ns);
    }
    audit->table = "region run";
    for (audit->row = 0; audit->row < p->region_run_count; audit->row++) {
        struct mcx_region_run_row run = p->region_runs[audit->row];
        below(audit, "region", run.region, p->region_count);
        add(audit, "duration", &run.start_ns, run.duration_ns);
    }
}

static void audit_parallels(struct audit *audit, const struct mcx_profile *p)
{
    uint64_t runs = 0;
    uint64_t time = 0;
    audit->table = "parallel region";
    for (audit->row = 0; audit->row < p->parallel_count; audit->row++) {
        const struct mcx_parallel_row *row = &p->parallels[audit->row];
        below_or_none(audit, "path", row->path, p->path_count);
        below(audit, "thread", row->thread, p->thread_count);
        below(audit, "module", row->module, p->module_count);
        require(audit, row->member < row->team, "member", "is out of range");
        add(audit, "run count", &runs, row->runs);
        add(audit, "work", &time, row->work_ns);
        add(audit, "barrier time", &time, row->barrier_ns);
        add(audit, "lock time", &time, row->lock_ns);
        add(audit, "longest time", &time, row->longest_ns);
    }
}

bool mcx_profile_validate(const struct mcx_profile *profile, struct mcx_error *error)
{
    const struct mcx_profile *p = profile;
    if (p->run.id == 0)
        return mcx_fail(error, "the run has no id");
    if (p->run.metric >= MCX_METRICS)
        return mcx_fail(error, "the run's metric is unknown");
    if (p->string_bytes == 0 || p->strings[0] || p->strings[p->string_bytes - 1])
        return mcx_fail(error, "the strings do not start and end with a NUL");
    if (p->module_count == 0)
        return mcx_fail(error, "there is no module for the executable");

    struct audit audit = {.profile = p, .error = error};
    audit_code(&audit, p);
    audit_arcs(&audit, p);
    audit_threads(&audit, p);
    audit_paths(&audit, p);
    audit_samples(&audit, p);
    audit_regions(&audit, p);
    audit_losses(&audit, p);
    audit_waiting(&audit, p);
    audit_spreads(&audit, p);
    audit_timeline(&audit, p);
    audit_parallels(&audit, p);
    return !audit.failed;
}
