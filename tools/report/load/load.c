#include "tools/report/load/load.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gmon/companion_reader.h"
#include "gmon/subtract.h"
#include "tools/common/accuracy.h"
#include "tools/common/alloc.h"
#include "tools/common/progress.h"
#include "tools/common/terminal.h"
#include "tools/report/load/from_gmon.h"
#include "tools/report/load/ranks.h"
#include "tools/report/load/runs.h"

struct loaded {
    const char *file;
    const char *newer; // a later checkpoint of its run, or NULL
    // A job has too many ranks to hold them all, so only the `run` of each stays between uses.
    const char *source; // the companion to read the rest from, or NULL if it is all here
    struct mcx_profile profile;
    struct module **modules;
    size_t run; // in the model
};

struct loader {
    struct model *model;
    const struct load_request *request;
    struct binary program; // the one that was named, if it could be opened
    TABLE(struct loaded) profiles;
    TABLE(struct module *) modules;
};

static const char *string(const struct mcx_profile *profile, uint64_t offset)
{
    return intern(profile->strings + offset);
}

static void read_bare_gmon(struct loader *loader, struct mcx_profile *profile,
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
    loader->model->estimated = true;
    if (input->gmon.run_id)
        model_note(loader->model, "Totals and call paths are estimated from call counts: %s.",
                   input->companion_error.message);
    else
        model_note(
            loader->model,
            "This is glibc's profile: time in shared libraries is missing, and totals and "
            "call paths are estimated from call counts. Link with -lmcountx to measure them.");
}

const char *without_companion_suffix(const char *file)
{
    const char *suffix = strrchr(file, '.');
    if (suffix && strcmp(suffix, MCX_COMPANION_SUFFIX) == 0)
        return intern_and_free(xstrndup(file, (size_t)(suffix - file)));
    return file;
}

// Until a reset, each write of a process holds all the earlier ones.
static struct key key_of(const struct mcx_run *run)
{
    if (mcx_is_write_of(run, run->id))
        return KEY(run->id >> MCX_RUN_WRITE_BITS, run->resets, 0, 1);
    return KEY(run->id, run->total, 0);
}

static void keep_latest(struct loader *loader, struct key key, struct loaded next)
{
    size_t row = TABLE_ENSURE(loader->profiles, key, 0);
    struct loaded *kept = &loader->profiles.rows[row];
    if (kept->file && kept->profile.run.id != next.profile.run.id)
        model_note(loader->model,
                   "Of several profiles of process %" PRIu64
                   ", only the last counts, as it holds the others (--since subtracts one).",
                   next.profile.run.pid);
    bool later = !kept->file || mcx_written_after(&next.profile.run, &kept->profile.run);
    mcx_profile_free(later ? &kept->profile : &next.profile);
    if (later)
        *kept = next;
}

static void put_down(struct loaded *loaded)
{
    struct mcx_run run = loaded->profile.run;
    free(loaded->modules);
    loaded->modules = NULL;
    if (!loaded->source)
        return;
    mcx_profile_free(&loaded->profile);
    loaded->profile.run = run;
}

// `gmon.out*` also names each run's companion and its libraries' files. The run counts once.
static void read_profile(struct loader *loader, const char *file)
{
    if (loader->request->gmons.count > 1 && fnmatch("*" MCX_TEMPORARY_SUFFIX, file, 0) == 0) {
        model_note(loader->model, "%s is left out: its writer had not finished it.", file);
        return;
    }
    file = without_companion_suffix(file);
    const char *program = loader->request->program;
    struct input input;
    struct mcx_error error;
    if (!input_open(&input, program ? program : "a.out", file, &error))
        die("%s", error.message);

    struct mcx_profile profile = input.companion;
    struct key key = key_of(&profile.run);
    input.companion = (struct mcx_profile){0};
    if (input.companion_state != COMPANION_MATCHES) {
        read_bare_gmon(loader, &profile, &input);
        key = KEY(0, 0, (uintptr_t)intern(file));
    }
    if (input.mismatch)
        model_note(loader->model, "%s (--save makes a matching set for gprof).", input.mismatch);
    if (input.stale_path)
        model_note(loader->model, "%s is from another write, and is not used.", input.stale_path);
    loader->model->life.recovered |= input.mismatch != NULL;
    const char *newer = input.newer_path ? intern(input.newer_path) : NULL;
    struct loaded loaded = {.file = file, .profile = profile, .newer = newer};
    if (profile.run.rank && loader->request->gmons.count > 1)
        loaded.source = intern(input.companion_path);
    input_close(&input);
    put_down(&loaded);
    keep_latest(loader, key, loaded);
}

static void read_profiles(struct loader *loader)
{
    const struct load_request *request = loader->request;
    for (size_t i = 0; i < request->profile_count; i++)
        TABLE_APPEND(loader->profiles, .file = "the profile", .profile = request->profiles[i]);
    if (!request->profiles && request->gmons.count == 0)
        read_profile(loader, "gmon.out");
    for (size_t i = 0; !request->profiles && i < request->gmons.count; i++)
        read_profile(loader, request->gmons.rows[i]);
    if (loader->profiles.count == 0)
        die("none of those profiles was finished");
}

// With no build id, a file can stand for a library only if it has that library's name.
static bool is_build(const struct binary *binary, const struct mcx_profile *profile, size_t module)
{
    const struct mcx_module_row *row = &profile->modules[module];
    struct mcx_error ignored;
    return binary->path && module_fits(profile, module, binary, &ignored) &&
           (profile->strings[row->build_id] || module == 0 ||
            strcmp(file_base_name(binary->path), file_base_name(profile->strings + row->file)) ==
                0);
}

static struct module *module_of(struct loader *loader, const struct mcx_profile *profile,
                                size_t index)
{
    const char *file = string(profile, profile->modules[index].file);
    const char *build_id = string(profile, profile->modules[index].build_id);
    size_t row = TABLE_ENSURE(loader->modules, KEY((uintptr_t)(*build_id ? build_id : file)), NULL);
    if (loader->modules.rows[row])
        return loader->modules.rows[row];

    struct module *module = loader->modules.rows[row] = xcalloc(1, sizeof *module);
    if (is_build(&loader->program, profile, index))
        file = intern(loader->program.path);
    *module = (struct module){.file = file,
                              .build_id = build_id,
                              .model = loader->model,
                              .options = &loader->request->lookup};
    if (!*build_id && (profile->modules[index].flags & MCX_MODULE_PROFILED) &&
        module_try_open(module) && !is_build(&module->binary, profile, index))
        module_mark_rebuilt(module);
    return module;
}

static void pick_up(struct loader *loader, struct loaded *loaded)
{
    struct mcx_error error;
    const struct mcx_run before = loaded->profile.run;
    if (loaded->source && !read_companion(&loaded->profile, loaded->source, &error))
        die("%s", error.message);
    if (loaded->profile.run.rank != before.rank || loaded->profile.run.metric != before.metric)
        die("%s was replaced while it was being read", loaded->source);
    loaded->modules = xcalloc(loaded->profile.module_count, sizeof(struct module *));
    for (size_t i = 0; i < loaded->profile.module_count; i++)
        loaded->modules[i] = module_of(loader, &loaded->profile, i);
    if (loaded->modules[0] != loader->modules.rows[0])
        die("cannot merge %s and %s: they are from different builds (--diff compares those)",
            loader->profiles.rows[0].file, loaded->file);
}

static void open_program(struct loader *loader)
{
    const char *file = loader->request->program;
    struct mcx_error error;
    if (file && !binary_open(&loader->program, file, &error) && access(file, F_OK) == 0)
        die("%s", error.message);
}

static void note_wrong_program(const struct loader *loader)
{
    const char *named = loader->request->program;
    for (size_t i = 0; named && i < loader->modules.count; i++)
        if (loader->program.path && loader->modules.rows[i]->file == intern(named))
            return;
    if (named)
        model_note(loader->model,
                   "%s %s. This is a profile of %s, with the names that it recorded.", named,
                   loader->program.path ? "is not the build that ran" : "does not exist",
                   loader->model->program);
}

static struct import import_for(const struct loader *loader, const struct loaded *loaded)
{
    bool sampled = loaded->profile.run.flags & MCX_RUN_LINES;
    return (struct import){.model = loader->model,
                           .profile = &loaded->profile,
                           .modules = loaded->modules,
                           .use_samples = sampled && loader->request->use_samples,
                           .run = loaded->run,
                           .timeline =
                               loaded == loader->profiles.rows || loaded[-1].run != loaded->run};
}

static int by_rank(const void *left, const void *right)
{
    const struct loaded *a = left;
    const struct loaded *b = right;
    return a->profile.run.rank != b->profile.run.rank
               ? order(a->profile.run.rank, b->profile.run.rank)
               : order(a->run, b->run);
}

// Each profile is a run, except that two or more ranks are one together. Those come last, in
// order. Returns how many ranks there are.
static size_t number_runs(struct loader *loader)
{
    struct loaded *all = loader->profiles.rows;
    size_t ranks = 0;
    for (size_t i = 0; i < loader->profiles.count; i++)
        all[i].run = i;
    TABLE_SORT(loader->profiles, by_rank);
    for (size_t i = 0; i < loader->profiles.count; i++)
        ranks += all[i].profile.run.rank != (i ? all[i - 1].profile.run.rank : 0);
    for (size_t i = 0; i < loader->profiles.count; i++)
        all[i].run = ranks > 1 && i && all[i - 1].profile.run.rank ? all[i - 1].run : i;
    return ranks > 1 ? ranks : 0;
}

// All the profiles ask first, so that each module's debug information is read once.
static void survey_profiles(struct loader *loader, struct run_sums *sums)
{
    for (size_t i = 0; i < loader->profiles.count; i++) {
        struct loaded *loaded = &loader->profiles.rows[i];
        pick_up(loader, loaded);
        if (i == 0)
            model_start(loader->model, loader->modules.rows[0]->file);
        struct import import = import_for(loader, loaded);
        add_run(loader->model, sums, &loaded->profile, loaded->file, loaded->run);
        if (loaded->newer) {
            loader->model->life.newer_checkpoint = loaded->newer;
            model_note(loader->model, "%s is a later profile of this run.", loaded->newer);
        }
        import_want_places(&import, loader->request->definitions);
        put_down(loaded);
    }
    note_wrong_program(loader);
    for (size_t i = 0; i < loader->modules.count; i++)
        module_look_up(loader->modules.rows[i]);
}

static void import_profiles(struct loader *loader, size_t ranks)
{
    struct rank_meter meter = {.model = loader->model, .ranks = ranks};
    for (size_t i = 0; i < loader->profiles.count; i++) {
        struct loaded *loaded = &loader->profiles.rows[i];
        if (loader->profiles.count > 1)
            progress_show("merging", loaded->file, i, loader->profiles.count);
        pick_up(loader, loaded);
        if (ranks && loaded->profile.run.rank)
            rank_meter_expect(&meter, &loaded->profile);
        struct import import = import_for(loader, loaded);
        import_profile(&import);
        put_down(loaded);
    }
    rank_meter_finish(&meter);
    progress_clear();
}

static void close_loader(struct loader *loader)
{
    for (size_t i = 0; !loader->request->profiles && i < loader->profiles.count; i++)
        mcx_profile_free(&loader->profiles.rows[i].profile);
    for (size_t i = 0; i < loader->modules.count; i++) {
        module_close(loader->modules.rows[i]);
        free(loader->modules.rows[i]);
    }
    table_free(&loader->profiles.any);
    table_free(&loader->modules.any);
    binary_close(&loader->program);
}

void load_model(struct model *model, const struct load_request *request)
{
    struct loader loader = {.model = model, .request = request};
    *model = (struct model){0};
    open_program(&loader);
    read_profiles(&loader);
    size_t ranks = number_runs(&loader);
    struct run_sums sums = {0};
    survey_profiles(&loader, &sums);
    import_profiles(&loader, ranks);
    note_runs(model, &sums);
    close_loader(&loader);
}
