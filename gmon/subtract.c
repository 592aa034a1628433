// Each field has a rule, in the tables below, and the rest of this file only follows those.
#include "gmon/subtract.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "gmon/companion_reader.h"
#include "gmon/portion.h"

#define FIELD(type, name) (offsetof(struct mcx_##type, name) / sizeof(uint64_t))
#define COUNT(array) (sizeof(array) / sizeof *(array))

// A table refers only to those before it, and to its own earlier rows.
enum table_name {
    MODULES,
    FUNCTIONS,
    ARCS,
    THREADS,
    PATHS,
    SAMPLES,
    REGIONS,
    LOSSES,
    WAITS,
    SPREADS,
    SLOW_CALLS,
    REGION_RUNS,
    PARALLELS,
    TABLES
};

struct rule {
    enum {
        KEY,     // tells which row of the other profile is the same
        NAME,    // a key that is a string
        INDEX,   // a key that refers to a row of the table `of`, or is MCX_NONE
        LATEST,  // the later profile's value holds
        EXTREME, // a maximum or minimum, which is not known for the window
        LENGTH,  // of what started at the field `of`: the row stays if that ended in the window
        AMOUNT,  // subtracted, down to 0
        POOLED,  // an estimated part of a true sum, over the rows that agree in the index `of`
    } kind;
    size_t of;
};

#define RULE(type, name, ...) [FIELD(type, name)] = {.kind = __VA_ARGS__}

static const struct rule run_rules[] = {
    RULE(run, id, LATEST),
    RULE(run, pid, LATEST),
    RULE(run, metric, LATEST),
    RULE(run, flags, LATEST),
    RULE(run, cpu_ns, AMOUNT),
    RULE(run, wall_ns, AMOUNT),
    RULE(run, total, AMOUNT),
    RULE(run, overhead, AMOUNT),
    RULE(run, outside, AMOUNT),
    RULE(run, timer_hz, LATEST),
    RULE(run, timed_call_ps, LATEST),
    RULE(run, counted_call_ps, LATEST),
    RULE(run, samples, AMOUNT),
    RULE(run, split_cost, AMOUNT),
    RULE(run, signal, LATEST),
    RULE(run, stretched_ns, AMOUNT),
    RULE(run, padded_ns, AMOUNT),
    RULE(run, startup_ns, AMOUNT),
    RULE(run, started_at_ns, LATEST),
    RULE(run, written_at_ns, LATEST),
    RULE(run, resets, LATEST),
    RULE(run, checkpoints, AMOUNT),
    RULE(run, checkpoint_ns, AMOUNT),
    RULE(run, longest_pause_ns, EXTREME),
    RULE(run, elapsed_ns, LATEST),
    RULE(run, rank, LATEST),
    RULE(run, ranks, LATEST),
    RULE(run, title, LATEST),
    RULE(run, family, LATEST),
    RULE(run, machine, LATEST),
    RULE(run, process, LATEST),
    RULE(run, ancestors[0], LATEST),
    RULE(run, ancestors[1], LATEST),
    RULE(run, ancestors[2], LATEST),
};
static const struct rule module_rules[] = {
    RULE(module_row, file, NAME),
    RULE(module_row, build_id, NAME),
    RULE(module_row, flags, LATEST),
};
static const struct rule function_rules[] = {
    RULE(function_row, module, INDEX, MODULES), RULE(function_row, address, KEY),
    RULE(function_row, name, LATEST),           RULE(function_row, flags, LATEST),
    RULE(function_row, slowest_ns, EXTREME),
};
static const struct rule arc_rules[] = {
    RULE(arc_row, caller, INDEX, FUNCTIONS),
    RULE(arc_row, callee, INDEX, FUNCTIONS),
    RULE(arc_row, address, KEY),
    RULE(arc_row, calls, POOLED, FIELD(arc_row, callee)),
};
static const struct rule thread_rules[] = {
    RULE(thread_row, tid, LATEST),           RULE(thread_row, name, LATEST),
    RULE(thread_row, threads, LATEST),       RULE(thread_row, overhead, AMOUNT),
    RULE(thread_row, outside, AMOUNT),       RULE(thread_row, outside_wait, AMOUNT),
    RULE(thread_row, ready_ns, AMOUNT),      RULE(thread_row, flags, LATEST),
    RULE(thread_row, blocked_path, EXTREME), RULE(thread_row, blocked_call, EXTREME),
    RULE(thread_row, blocked_ns, EXTREME),
};
static const struct rule path_rules[] = {
    RULE(path_row, parent, INDEX, PATHS),
    RULE(path_row, function, INDEX, FUNCTIONS),
    RULE(path_row, thread, INDEX, THREADS),
    RULE(path_row, flags, LATEST),
    RULE(path_row, calls, POOLED, FIELD(path_row, function)),
    RULE(path_row, self, POOLED, FIELD(path_row, thread)),
    RULE(path_row, wait, POOLED, FIELD(path_row, thread)),
};
static const struct rule sample_rules[] = {
    RULE(sample_row, path, INDEX, PATHS), RULE(sample_row, module, INDEX, MODULES),
    RULE(sample_row, address, KEY),       RULE(sample_row, leaf_module, INDEX, MODULES),
    RULE(sample_row, leaf_address, KEY),  RULE(sample_row, entry_module, INDEX, MODULES),
    RULE(sample_row, entry_address, KEY), RULE(sample_row, weight, AMOUNT),
};
static const struct rule region_rules[] = {
    RULE(region_row, parent, INDEX, REGIONS),
    RULE(region_row, thread, INDEX, THREADS),
    RULE(region_row, name, NAME),
    RULE(region_row, count, AMOUNT),
    RULE(region_row, total_ns, AMOUNT),
    RULE(region_row, min_ns, EXTREME),
    RULE(region_row, max_ns, EXTREME),
    RULE(region_row, unclosed, AMOUNT),
};
static const struct rule loss_rules[] = {RULE(loss, kind, KEY), RULE(loss, amount, AMOUNT)};
static const struct rule wait_rules[] = {
    RULE(wait_row, path, INDEX, PATHS),
    RULE(wait_row, call, NAME),
    RULE(wait_row, count, AMOUNT),
    RULE(wait_row, wait_ns, AMOUNT),
};
static const struct rule spread_rules[] = {
    RULE(spread_row, function, INDEX, FUNCTIONS),
    RULE(spread_row, bucket, KEY),
    RULE(spread_row, count, AMOUNT),
};
static const struct rule slow_call_rules[] = {
    RULE(slow_call_row, path, INDEX, PATHS),
    RULE(slow_call_row, start_ns, KEY),
    RULE(slow_call_row, duration_ns, LENGTH, FIELD(slow_call_row, start_ns)),
    RULE(slow_call_row, wait_ns, LATEST),
    RULE(slow_call_row, flags, LATEST),
    RULE(slow_call_row, call, LATEST),
};
static const struct rule region_run_rules[] = {
    RULE(region_run_row, region, INDEX, REGIONS),
    RULE(region_run_row, start_ns, KEY),
    RULE(region_run_row, duration_ns, LENGTH, FIELD(region_run_row, start_ns)),
    RULE(region_run_row, wait_ns, LATEST),
    RULE(region_run_row, flags, LATEST),
};
static const struct rule parallel_rules[] = {
    RULE(parallel_row, path, INDEX, PATHS),
    RULE(parallel_row, thread, INDEX, THREADS),
    RULE(parallel_row, module, INDEX, MODULES),
    RULE(parallel_row, address, KEY),
    RULE(parallel_row, call_address, KEY),
    RULE(parallel_row, level, KEY),
    RULE(parallel_row, team, KEY),
    RULE(parallel_row, member, KEY),
    RULE(parallel_row, runs, AMOUNT),
    RULE(parallel_row, work_ns, AMOUNT),
    RULE(parallel_row, barrier_ns, AMOUNT),
    RULE(parallel_row, lock_ns, AMOUNT),
    RULE(parallel_row, longest_ns, AMOUNT),
};

// Each table: its name here, its members in struct mcx_profile, and its rules.
#define EACH_TABLE(DO)                                                                             \
    DO(MODULES, modules, module_count, module_rules)                                               \
    DO(FUNCTIONS, functions, function_count, function_rules)                                       \
    DO(ARCS, arcs, arc_count, arc_rules)                                                           \
    DO(THREADS, threads, thread_count, thread_rules)                                               \
    DO(PATHS, paths, path_count, path_rules)                                                       \
    DO(SAMPLES, samples, sample_count, sample_rules)                                               \
    DO(REGIONS, regions, region_count, region_rules)                                               \
    DO(LOSSES, losses, loss_count, loss_rules)                                                     \
    DO(WAITS, waits, wait_count, wait_rules)                                                       \
    DO(SPREADS, spreads, spread_count, spread_rules)                                               \
    DO(SLOW_CALLS, slow_calls, slow_call_count, slow_call_rules)                                   \
    DO(REGION_RUNS, region_runs, region_run_count, region_run_rules)                               \
    DO(PARALLELS, parallels, parallel_count, parallel_rules)

#define HAS_RULES(name, rows, count, rules)                                                        \
    _Static_assert(COUNT(rules) * sizeof(uint64_t) == sizeof *((struct mcx_profile *)0)->rows,     \
                   "a field of the " #rows " has no rule");
EACH_TABLE(HAS_RULES)
_Static_assert(COUNT(run_rules) * sizeof(uint64_t) == sizeof(struct mcx_run),
               "a field of the run has no rule");
_Static_assert(MCX_SECTION_MODULES + TABLES == MCX_SECTIONS, "a section has no rules");

struct source {
    const uint64_t *rows;
    size_t count;
    const char *strings;
    uint64_t *places; // by row: its row in the window, or MCX_NONE
};

struct table {
    const struct rule *rules;
    size_t width;
    struct source later, earlier;
    uint64_t *rows;
    size_t count;
    uint64_t *spent; // laid out as `rows`: the earlier profile's amounts
    uint64_t *slots; // finds a row by its keys: its index plus 1, or 0
    size_t slot_count;
    uint64_t *kept; // by row: 0 if it is dropped, else its final index plus 1
};

struct job {
    struct table tables[TABLES];
    const char *strings;      // the later profile's, which are also the window's
    struct mcx_dealer *pools; // room for the rows of any table
    uint64_t start_ns;        // the window's, on the scale of the slow calls
    bool calls_fell;
};

static uint64_t excess(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

static bool is_amount(struct rule rule)
{
    return rule.kind == AMOUNT || rule.kind == POOLED;
}

bool mcx_is_write_of(const struct mcx_run *run, uint64_t id)
{
    return run->written_at_ns && !(run->flags & MCX_RUN_WINDOW) &&
           (run->id ^ id) >> MCX_RUN_WRITE_BITS == 0;
}

bool mcx_same_process(const struct mcx_run *a, const struct mcx_run *b)
{
    if (a->written_at_ns || b->written_at_ns)
        return mcx_is_write_of(a, b->id);
    return a->pid == b->pid && !((a->flags | b->flags) & MCX_RUN_WINDOW);
}

bool mcx_written_after(const struct mcx_run *later, const struct mcx_run *earlier)
{
    if (!later->written_at_ns)
        return later->wall_ns > earlier->wall_ns;
    // The count of writes may have wrapped.
    return (int64_t)((later->id - earlier->id) << (64 - MCX_RUN_WRITE_BITS)) > 0;
}

// The slot that holds the row with these keys, or else the empty one where it belongs.
static uint64_t *find_slot(const struct job *job, const struct table *table, const uint64_t *row,
                           const char *strings)
{
    uint64_t hash = 0;
    for (size_t f = 0; f < table->width; f++) {
        if (table->rules[f].kind == KEY || table->rules[f].kind == INDEX)
            hash = mix(hash, row[f]);
        for (size_t i = 0; table->rules[f].kind == NAME && strings[row[f] + i]; i++)
            hash = mix(hash, (uint8_t)strings[row[f] + i]);
    }
    for (;; hash++) {
        uint64_t *slot = &table->slots[hash % table->slot_count];
        if (!*slot)
            return slot;
        const uint64_t *other = table->rows + (*slot - 1) * table->width;
        bool same = true;
        for (size_t f = 0; same && f < table->width; f++) {
            if (table->rules[f].kind == NAME)
                same = strcmp(strings + row[f], job->strings + other[f]) == 0;
            else if (table->rules[f].kind == KEY || table->rules[f].kind == INDEX)
                same = row[f] == other[f];
        }
        if (same)
            return slot;
    }
}

// Copies a source's row, with the window's indexes. False if the window lacks a row that it needs.
static bool translate(const struct job *job, const struct table *table, const struct source *source,
                      size_t index, uint64_t *row)
{
    bool complete = true;
    memcpy(row, source->rows + index * table->width, table->width * sizeof *row);
    for (size_t f = 0; f < table->width; f++) {
        if (table->rules[f].kind != INDEX || row[f] == MCX_NONE)
            continue;
        const struct table *target = &job->tables[table->rules[f].of];
        row[f] = (source == &table->later ? &target->later : &target->earlier)->places[row[f]];
        complete &= row[f] != MCX_NONE;
    }
    return complete;
}

static void add_amounts(const struct table *table, uint64_t *sums, const uint64_t *row)
{
    for (size_t f = 0; f < table->width; f++)
        sums[f] += is_amount(table->rules[f]) ? row[f] : 0;
}

// Rows with the same keys become one. Threads have no keys: see find_thread.
static void take_later(const struct job *job, struct table *table)
{
    for (size_t i = 0; i < table->later.count; i++) {
        uint64_t *row = table->rows + table->count * table->width;
        translate(job, table, &table->later, i, row);
        uint64_t *slot = table == &job->tables[THREADS] ? &(uint64_t){0}
                                                        : find_slot(job, table, row, job->strings);
        if (*slot)
            add_amounts(table, table->rows + (*slot - 1) * table->width, row);
        else
            *slot = ++table->count;
        table->later.places[i] = *slot - 1;
    }
}

// A row keeps its position, but takes the id of each new thread that it comes to stand for.
static uint64_t find_thread(const struct table *table, size_t index)
{
    const struct mcx_thread_row *rows = (const void *)table->rows;
    const struct mcx_thread_row *old = (const struct mcx_thread_row *)table->earlier.rows + index;
    if (index < table->count && rows[index].tid == old->tid)
        return index;
    for (size_t i = 0; i < table->count; i++)
        if (rows[i].tid == old->tid && rows[i].threads == old->threads)
            return i;
    return index < table->count && rows[index].threads > old->threads ? index : MCX_NONE;
}

// These go on doing harm after they are counted, so a window has all of them so far.
static bool is_lasting_loss(uint64_t kind)
{
    return kind == MCX_LOSS_MEMORY || kind == MCX_LOSS_STUBS || kind == MCX_LOSS_REDIRECTION ||
           kind == MCX_LOSS_PATHS || kind == MCX_LOSS_SAMPLER || kind == MCX_LOSS_USER_SAMPLES ||
           kind == MCX_LOSS_PATCHING || kind == MCX_LOSS_SIGNAL_STACK ||
           kind == MCX_LOSS_OLD_KERNEL;
}

static void take_earlier(const struct job *job, struct table *table)
{
    uint64_t *row = table->rows + table->count * table->width; // a spare one
    for (size_t i = 0; i < table->earlier.count; i++) {
        uint64_t place = MCX_NONE;
        bool complete = translate(job, table, &table->earlier, i, row);
        if (table == &job->tables[THREADS])
            place = find_thread(table, i);
        else if (complete && !(table == &job->tables[LOSSES] && is_lasting_loss(row[0])))
            place = *find_slot(job, table, row, table->earlier.strings) - 1;
        table->earlier.places[i] = place;
        if (place != MCX_NONE)
            add_amounts(table, table->spent + place * table->width, row);
    }
}

static bool is_estimate(const struct job *job, const struct table *table, const uint64_t *row,
                        size_t field)
{
    uint64_t flag = field == FIELD(path_row, wait) ? MCX_PATH_WAIT_SPLIT : MCX_PATH_SPLIT;
    return table == &job->tables[PATHS] && row[FIELD(path_row, flags)] & flag;
}

// Takes each pool's debt from its rows, in proportion: first from those that are estimates anyway.
// With a `by` of MCX_NONE, all the rows are in pool 0. What cannot be paid stays in the pool.
static void repay(const struct job *job, const struct table *table, size_t field, uint64_t by,
                  size_t pool_count)
{
    uint64_t *end = table->rows + table->count * table->width;
    for (int all = 0; all < 2; all++) {
        for (size_t i = 0; i < pool_count; i++)
            job->pools[i].weight = 0;
        for (uint64_t *row = table->rows; row < end; row += table->width)
            if (all || is_estimate(job, table, row, field))
                job->pools[by == MCX_NONE ? 0 : row[by]].weight += row[field];
        for (uint64_t *row = table->rows; row < end; row += table->width) {
            if (!all && !is_estimate(job, table, row, field))
                continue;
            struct mcx_dealer *pool = &job->pools[by == MCX_NONE ? 0 : row[by]];
            uint64_t due = mcx_deal(pool, row[field]);
            pool->amount += excess(due, row[field]);
            row[field] = excess(row[field], due);
        }
    }
}

// A row that went backwards, or is gone, leaves a debt: the others in its pool rose by that much
// more than they should.
static void subtract_pooled(struct job *job, const struct table *table, size_t field)
{
    size_t by = table->rules[field].of;
    const struct table *owners = &job->tables[table->rules[by].of];
    memset(job->pools, 0, owners->count * sizeof *job->pools);
    for (size_t i = 0; i < table->earlier.count; i++) {
        const uint64_t *old = table->earlier.rows + i * table->width;
        uint64_t pool = owners->earlier.places[old[by]];
        if (table->earlier.places[i] == MCX_NONE && pool != MCX_NONE)
            job->pools[pool].amount += old[field];
    }
    for (size_t at = 0; at < table->count * table->width; at += table->width) {
        uint64_t *row = table->rows + at;
        job->pools[row[by]].amount += excess(table->spent[at + field], row[field]);
        row[field] = excess(row[field], table->spent[at + field]);
    }
    repay(job, table, field, by, owners->count);
    for (size_t i = 0; table == &job->tables[ARCS] && i < owners->count; i++)
        job->calls_fell |= job->pools[i].amount > 0;
}

static void subtract_row(const struct rule *rules, size_t width, uint64_t *row, const uint64_t *old)
{
    for (size_t f = 0; f < width; f++) {
        if (rules[f].kind == AMOUNT)
            row[f] = excess(row[f], old[f]);
        else if (rules[f].kind == EXTREME)
            row[f] = 0;
    }
}

static void subtract_table(struct job *job, struct table *table)
{
    take_later(job, table);
    take_earlier(job, table);
    for (size_t at = 0; at < table->count * table->width; at += table->width)
        subtract_row(table->rules, table->width, table->rows + at, table->spent + at);
    for (size_t f = 0; f < table->width; f++)
        if (table->rules[f].kind == POOLED)
            subtract_pooled(job, table, f);
}

// Of the threads that a row stood for at the window's start, only the last can have run in it.
static void count_threads(const struct table *table)
{
    struct mcx_thread_row *rows = (void *)table->rows;
    const struct mcx_thread_row *old = (const void *)table->earlier.rows;
    for (size_t i = 0; i < table->earlier.count; i++) {
        uint64_t place = table->earlier.places[i];
        if (place != MCX_NONE && old[i].threads <= rows[place].threads)
            rows[place].threads -= excess(old[i].threads, 1);
    }
}

// Makes the parts add up to the total, which is the one figure that is measured outright.
static void fit_total(const struct job *job, struct mcx_run *run)
{
    const struct table *paths = &job->tables[PATHS];
    uint64_t self = 0;
    for (size_t i = 0; i < paths->count; i++)
        self += paths->rows[i * paths->width + FIELD(path_row, self)];
    uint64_t debt = excess(self + run->overhead + run->outside, run->total);
    job->pools[0].amount = debt;
    repay(job, paths, FIELD(path_row, self), MCX_NONE, 1);
    self -= debt - job->pools[0].amount;
    run->overhead -= excess(run->overhead, excess(run->total, self));
    run->outside = excess(run->total, self + run->overhead);
    run->split_cost -= excess(run->split_cost, run->total);
}

// A row stays if something happened in it, or a row that stays refers to it. Modules all stay.
static void mark_kept(const struct job *job, const struct table *table)
{
    for (size_t i = table->count; i-- > 0;) {
        const uint64_t *row = table->rows + i * table->width;
        table->kept[i] |= table == &job->tables[MODULES];
        for (size_t f = 0; f < table->width; f++) {
            struct rule rule = table->rules[f];
            table->kept[i] |= is_amount(rule) && row[f];
            table->kept[i] |= rule.kind == LENGTH && row[rule.of] + row[f] > job->start_ns;
        }
        for (size_t f = 0; table->kept[i] && f < table->width; f++)
            if (table->rules[f].kind == INDEX && row[f] != MCX_NONE)
                job->tables[table->rules[f].of].kept[row[f]] = 1;
    }
}

static void drop_the_rest(const struct job *job, struct table *table)
{
    size_t count = 0;
    for (size_t i = 0; i < table->count; i++) {
        if (!table->kept[i])
            continue;
        uint64_t *row = memmove(table->rows + count * table->width, table->rows + i * table->width,
                                table->width * sizeof *row);
        table->kept[i] = ++count;
        for (size_t f = 0; f < table->width; f++)
            if (table->rules[f].kind == INDEX && row[f] != MCX_NONE)
                row[f] = job->tables[table->rules[f].of].kept[row[f]] - 1;
    }
    table->count = count;
}

static bool start_job(struct job *job, const struct mcx_profile *later,
                      const struct mcx_profile *earlier)
{
#define DESCRIBE(name, rows, count, its_rules)                                                     \
    job->tables[name] = (struct table){                                                            \
        .rules = (its_rules),                                                                      \
        .width = COUNT(its_rules),                                                                 \
        .later = {(const uint64_t *)later->rows, later->count, later->strings, NULL},              \
        .earlier = {(const uint64_t *)earlier->rows, earlier->count, earlier->strings, NULL}};
    EACH_TABLE(DESCRIBE)
    bool ready = true;
    size_t most = 1;
    for (struct table *table = job->tables; table < job->tables + TABLES; table++) {
        size_t room = table->later.count + 1;
        most = room > most ? room : most;
        table->slot_count = 2 * room;
        table->rows = calloc(room, table->width * sizeof(uint64_t));
        table->spent = calloc(room, table->width * sizeof(uint64_t));
        table->slots = calloc(table->slot_count, sizeof(uint64_t));
        table->kept = calloc(room, sizeof(uint64_t));
        table->later.places = calloc(room, sizeof(uint64_t));
        table->earlier.places = calloc(table->earlier.count + 1, sizeof(uint64_t));
        ready &= table->rows && table->spent && table->slots && table->kept &&
                 table->later.places && table->earlier.places;
    }
    job->strings = later->strings;
    job->start_ns = earlier->run.elapsed_ns;
    job->pools = calloc(most, sizeof *job->pools);
    return ready && job->pools;
}

// Hands the rows over to the window.
static void end_job(const struct job *job, struct mcx_profile *window)
{
#define DELIVER(name, its_rows, its_count, rules)                                                  \
    window->its_rows = (void *)job->tables[name].rows;                                             \
    window->its_count = job->tables[name].count;
    EACH_TABLE(DELIVER)
    for (const struct table *table = job->tables; table < job->tables + TABLES; table++) {
        free(table->spent);
        free(table->slots);
        free(table->kept);
        free(table->later.places);
        free(table->earlier.places);
    }
    free(job->pools);
}

static bool can_subtract(const struct mcx_profile *later, const struct mcx_profile *earlier,
                         struct mcx_error *error)
{
    const struct mcx_run *a = &earlier->run;
    const struct mcx_run *b = &later->run;
    if ((a->flags | b->flags) & MCX_RUN_WINDOW)
        return mcx_fail(error, "one of them is a window already");
    if (!mcx_same_process(a, b) || a->metric != b->metric ||
        strcmp(earlier->strings + earlier->modules->build_id,
               later->strings + later->modules->build_id) != 0)
        return mcx_fail(error,
                        "they are from different runs, of processes %" PRIu64 " and %" PRIu64,
                        a->pid, b->pid);
    if (a->id == b->id)
        return mcx_fail(error, "they are the same write of the profile, so nothing lies between");
    if (!b->written_at_ns && b->flags & MCX_RUN_PARTIAL)
        return mcx_fail(error, "the run was paused or reset, and its runtime does not say when");
    if (!mcx_written_after(b, a))
        return mcx_fail(error, "they are in the wrong order");
    if (a->resets != b->resets)
        return mcx_fail(error, "the program reset its profile between them");
    return true;
}

static struct mcx_run subtract_runs(const struct mcx_run *later, const struct mcx_run *earlier)
{
    struct mcx_run run = *later;
    subtract_row(run_rules, COUNT(run_rules), (uint64_t *)&run, (const uint64_t *)earlier);
    run.id = mix(mix(0, earlier->id), later->id) | 1;
    run.flags &= ~(uint64_t)(MCX_RUN_CHECKPOINT | MCX_RUN_DUMPED | MCX_RUN_FOLLOWED |
                             MCX_RUN_ON_CALL | MCX_RUN_WRITE_FAILED);
    run.flags |= MCX_RUN_WINDOW;
    run.started_at_ns = earlier->written_at_ns;
    return run;
}

bool mcx_profile_subtract(struct mcx_profile *window, const struct mcx_profile *later,
                          const struct mcx_profile *earlier, struct mcx_error *error)
{
    *window = (struct mcx_profile){0};
    if (!can_subtract(later, earlier, error))
        return false;
    struct job job = {0};
    window->strings = malloc(later->string_bytes);
    bool done = start_job(&job, later, earlier) && window->strings;
    if (done) {
        memcpy(window->strings, later->strings, later->string_bytes);
        window->string_bytes = later->string_bytes;
        window->run = subtract_runs(&later->run, &earlier->run);
        for (size_t i = 0; i < TABLES; i++)
            subtract_table(&job, &job.tables[i]);
        count_threads(&job.tables[THREADS]);
        fit_total(&job, &window->run);
        for (size_t i = TABLES; i-- > 0;)
            mark_kept(&job, &job.tables[i]);
        for (size_t i = 0; i < TABLES; i++)
            drop_the_rest(&job, &job.tables[i]);
    }
    end_job(&job, window);
    if (!done)
        mcx_fail(error, "out of memory");
    else if (job.calls_fell && !later->run.written_at_ns) // two runs may share a process id
        mcx_fail(error, "they are from different runs: a function's calls go down");
    else
        return true;
    mcx_profile_free(window);
    return false;
}
