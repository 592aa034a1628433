#include "tools/report/load/sources.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "gmon/companion_reader.h"
#include "gmon/subtract.h"
#include "tools/common/accuracy.h"
#include "tools/common/family.h"
#include "tools/common/terminal.h"
#include "tools/report/load/from_gmon.h"
#include "tools/report/model/names.h"

enum { UNLIKE, SAME_NAME, SAME_BUILD };
enum { MOST_RANKS_NAMED = 8 };

struct finder {
    struct sources *sources;
    struct model *model;
    const struct load_request *request;
    const struct binary *named;
};

void source_free(struct source *source)
{
    if (!source->borrowed)
        mcx_profile_free(&source->profile);
}

static void read_bare_gmon(struct model *model, struct mcx_profile *profile,
                           const struct input *input)
{
    struct mcx_error error;
    if (input->gmon.run_id && (!input->has_program || input->program.symbols.stripped))
        complain("%s", input->companion_error.message);
    if (!input->has_program)
        die("%s holds no names, so it needs its program: %s", input->gmon_path,
            input->program_error.message);
    if (input->program.symbols.stripped)
        die("%s holds no names, and %s is stripped", input->gmon_path, input->program.path);
    if (!gmon_fits(&input->gmon, &input->program, &error))
        die("%s is of another build than %s: %s (run the program again)", input->gmon_path,
            input->program.path, error.message);
    if (!profile_from_gmon(profile, input, &error))
        die("%s", error.message);
    model->estimated = true;
    if (input->gmon.run_id)
        model_note(model, "Totals and call paths are estimated from call counts: %s.",
                   input->companion_error.message);
    else
        model_note(
            model,
            "This is glibc's profile: time in shared libraries is missing, and totals and "
            "call paths are estimated from call counts. Link with -lmcountx to measure them.");
}

// Until a reset, each write of a process holds all the earlier ones.
static struct key key_of(const struct mcx_run *run)
{
    if (mcx_is_write_of(run, run->id))
        return KEY(run->id >> MCX_RUN_WRITE_BITS, run->resets, 0, 1);
    return KEY(run->id, run->total, 0);
}

static const char *title_of(const struct mcx_profile *p)
{
    return p->strings[p->run.title] ? p->strings + p->run.title
                                    : file_base_name(p->strings + p->modules->file);
}

bool is_requested(const struct load_request *request, const struct mcx_profile *p)
{
    const char *pid = internf("%" PRIu64, p->run.pid);
    const char *rank = internf("rank %" PRIu64, p->run.rank - 1);
    EACH (it, request->processes) {
        const char *pattern = *it;
        if (strcmp(pattern, pid) == 0 || matches(pattern, title_of(p)) ||
            matches(pattern, file_base_name(p->strings + p->modules->file)) ||
            (p->run.rank && matches(pattern, rank)))
            return true;
    }
    return request->processes.count == 0;
}

static void add_source(const struct finder *finder, struct key key, struct source it)
{
    const struct mcx_profile *p = &it.profile;
    it.run = p->run;
    it.program = intern(p->strings + p->modules->file);
    it.build_id = intern(p->strings + p->modules->build_id);
    it.title = intern(title_of(p));
    it.requested = is_requested(finder->request, p);
    for (size_t i = 0; finder->request->program && i < p->module_count; i++) {
        const char *id = p->strings + p->modules[i].build_id;
        if (*id && strcmp(id, finder->named->build_id) == 0)
            it.likeness = SAME_BUILD;
        else if (!it.likeness && strcmp(file_base_name(p->strings + p->modules[i].file),
                                        file_base_name(finder->request->program)) == 0)
            it.likeness = SAME_NAME;
    }
    if (it.companion)
        mcx_profile_free(&it.profile);
    size_t row = TABLE_ENSURE(finder->sources->list, key, 0);
    struct source *kept = &finder->sources->list.rows[row];
    if (kept->file && kept->run.id != it.run.id)
        model_note(finder->model,
                   "Of several profiles of process %" PRIu64
                   ", only the last counts, as it holds the others (--since subtracts one).",
                   it.run.pid);
    bool later = !kept->file || mcx_written_after(&it.run, &kept->run);
    source_free(later ? kept : &it);
    if (later)
        *kept = it;
}

static void read_source(const struct finder *finder, const char *file, bool alone)
{
    struct model *model = finder->model;
    const char *program = finder->request->program ? finder->request->program : "a.out";
    struct input input;
    struct mcx_error error;
    if (!input_open_part(&input, NULL, file, !alone, &error))
        die("%s", error.message);
    struct source it = {.file = file, .profile = input.companion, .newer = input.newer_path};
    struct key key = key_of(&it.profile.run);
    input.companion = (struct mcx_profile){0};
    if (input.companion_state != COMPANION_MATCHES) {
        input_close(&input);
        if (!input_open(&input, program, file, &error))
            die("%s", error.message);
        read_bare_gmon(model, &it.profile, &input);
        key = KEY(0, 0, (uintptr_t)file);
    } else if (!alone) {
        it.companion = input.companion_path;
    }
    if (input.mismatch)
        model_note(model, "%s (--save makes a matching set for gprof).", input.mismatch);
    if (input.stale_path)
        model_note(model, "%s is from another write, and is not used.", input.stale_path);
    model->life.recovered |= input.mismatch != NULL;
    input_close(&input);
    add_source(finder, key, it);
}

// A glob such as gmon.out* also names each profile's companion, and files that are being written.
static void read_named(const struct finder *finder)
{
    const struct load_request *request = finder->request;
    SCOPED_TABLE(bool) seen = {0};
    EACH (gmon, request->gmons) {
        const char *file = intern(without_companion_suffix(*gmon));
        size_t known = seen.count;
        if (request->gmons.count > 1 && fnmatch("*" MCX_TEMPORARY_SUFFIX, file, 0) == 0)
            model_note(finder->model, "%s is left out: its writer had not finished it.", file);
        else if (TABLE_ENSURE(seen, KEY((uintptr_t)file), true) == known)
            read_source(finder, file, request->gmons.count == 1);
    }
    if (finder->sources->list.count == 0)
        die("none of those profiles was finished");
}

static void note_relatives(const struct finder *finder)
{
    const struct source *first = finder->sources->list.rows;
    struct family family = {0};
    if (first->run.family && !(first->run.flags & MCX_RUN_WINDOW))
        family_of(&family, first->file);
    size_t others = 0;
    double cpu_ns = 0;
    const char *example = NULL;
    EACH_IN (it, family.members, family.count) {
        if (mcx_is_write_of(&first->run, it->run.id) ||
            table_find(&finder->sources->list.any, key_of(&it->run)) != NO_ROW)
            continue;
        others++;
        cpu_ns += (double)it->run.cpu_ns;
        example = it->gmon;
    }
    if (others)
        model_note(finder->model,
                   "The run of %s has %zu other process%s, with %.3f s of CPU time: name %s%s too.",
                   first->file, others, others == 1 ? "" : "es", cpu_ns / 1e9, example,
                   others == 1 ? "" : " and the rest");
    family_free(&family);
}

static void read_sources(const struct finder *finder)
{
    const struct load_request *request = finder->request;
    for (size_t i = 0; i < request->profile_count; i++)
        add_source(finder, KEY(i),
                   (struct source){
                       .file = "the profile", .profile = request->profiles[i], .borrowed = true});
    if (request->profiles)
        return;
    if (request->gmons.count > 0) {
        read_named(finder);
        if (!request->one_run)
            note_relatives(finder);
        return;
    }
    struct family family;
    family_latest(&family, request->program);
    for (size_t i = 0; i < family.count; i++)
        read_source(finder, family.members[i].gmon, family.count == 1);
    if (family.count == 0)
        read_source(finder, intern("gmon.out"), true);
    family_free(&family);
}

// Ranks that an earlier release wrote do not name their job, so they are taken for one.
static void number_runs(const struct finder *finder)
{
    SCOPED_TABLE(bool) runs = {0};
    for (size_t i = 0; i < finder->sources->list.count; i++) {
        struct source *it = &finder->sources->list.rows[i];
        struct key key = KEY(it->run.family, it->run.family || it->run.rank ? 0 : i + 1, 0);
        it->number = TABLE_ENSURE(runs, finder->request->one_run ? KEY(0) : key, true);
    }
    finder->model->runs = runs.count;
}

// Drops the sources whose `file` has been cleared, and returns how many those were.
static size_t sweep(struct sources *sources)
{
    size_t all = sources->list.count;
    sources->list.count = 0;
    EACH_IN (it, sources->list.rows, all) {
        if (it->file)
            sources->list.rows[sources->list.count++] = *it;
        else
            source_free(it);
    }
    return all - sources->list.count;
}

struct job_files {
    uint64_t size;
    uint64_t last; // the rank, plus 1, that was seen last
    uint64_t missing;
    const char *names; // of the first that are missing
};

static void pass_ranks(struct job_files *job, uint64_t next)
{
    for (uint64_t rank = job->last, named = job->missing;
         rank + 1 < next && named++ < MOST_RANKS_NAMED; rank++)
        job->names =
            internf("%s%s%" PRIu64, job->names ? job->names : "", job->names ? ", " : "", rank);
    job->missing += next > job->last ? next - job->last - 1 : 0;
    job->last = next;
}

// A job replaces an earlier one's files only as far as its own ranks go.
static void check_jobs(const struct finder *finder)
{
    struct source *first = finder->sources->list.rows;
    struct source *end = first + finder->sources->list.count;
    SCOPED struct job_files *jobs = xcalloc(finder->model->runs, sizeof *jobs);
    struct source latest = {0};
    size_t files = 0;
    for (const struct source *it = first; it < end; it++) {
        if (!it->run.rank)
            continue;
        files++;
        pass_ranks(&jobs[it->number], it->run.rank);
        jobs[it->number].size = it->run.ranks;
        latest = it->run.started_at_ns >= latest.run.started_at_ns ? *it : latest;
    }
    for (size_t i = 0; i < finder->model->runs; i++)
        pass_ranks(&jobs[i], jobs[i].size + 1);
    for (struct source *it = first; it < end; it++)
        if (it->run.rank && it->number != latest.number && jobs[it->number].missing)
            it->file = NULL;
    size_t stale = sweep(finder->sources);
    if (stale)
        model_note(finder->model, "%zu rank file%s from an earlier job %s left out.", stale,
                   stale == 1 ? "" : "s", stale == 1 ? "is" : "are");
    const struct job_files *job = &jobs[latest.number];
    if (job->missing && (files > 1 || finder->request->gmons.count == 0))
        model_note(finder->model, "There is no profile of rank%s %s%s.",
                   job->missing == 1 ? "" : "s", job->names,
                   job->missing > MOST_RANKS_NAMED ? " and more" : "");
}

// Keeps the profiles that are most like the named program, and that match --process.
static void select_sources(const struct finder *finder)
{
    const struct load_request *request = finder->request;
    struct source *first = finder->sources->list.rows;
    struct source *end = first + finder->sources->list.count;
    unsigned best = UNLIKE;
    for (const struct source *it = first; it < end; it++)
        best = it->likeness > best ? it->likeness : best;
    double other_ns = 0;
    for (struct source *it = first; it < end; it++) {
        if (it->requested && it->likeness == best)
            continue;
        it->file = NULL;
        other_ns += (double)it->run.cpu_ns;
    }
    size_t others = sweep(finder->sources);
    if (finder->sources->list.count == 0)
        die("--process: no process matches '%s' (--processes lists them)",
            request->processes.rows[0]);
    if (others)
        model_note(
            finder->model, "%zu of %zu processes are selected. The rest had %.3f s of CPU time.",
            finder->sources->list.count, finder->sources->list.count + others, other_ns / 1e9);
}

// Two builds of a program are allowed only within one run, as when a compiler's tests rebuild it.
static void refuse_rebuilds(const struct sources *sources)
{
    SCOPED_TABLE(const struct source *) firsts = {0};
    EACH (it, sources->list) {
        size_t row = TABLE_ENSURE(firsts, KEY((uintptr_t)it->program), it);
        const struct source *first = firsts.rows[row];
        if (first->build_id != it->build_id && first->number != it->number)
            die("cannot merge %s and %s: they are from different builds of %s (name one, or use "
                "--diff)",
                first->file, it->file, it->program);
    }
}

struct sources sources_find(struct model *model, const struct load_request *request,
                            const struct binary *named)
{
    struct sources sources = {0};
    const struct finder finder = {&sources, model, request, named};
    read_sources(&finder);
    JOIN_RUNS(sources.list);
    number_runs(&finder);
    TABLE_SORT(sources.list, row, row->run.rank, row->run.started_at_ns, row->number);
    check_jobs(&finder);
    select_sources(&finder);
    number_runs(&finder);
    refuse_rebuilds(&sources);
    return sources;
}
