#include "tools/report/load/load.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gmon/companion_reader.h"
#include "gmon/subtract.h"
#include "tools/common/accuracy.h"
#include "tools/common/input.h"
#include "tools/common/terminal.h"
#include "tools/report/load/runs.h"
#include "tools/report/load/sources.h"

struct loader {
    struct model *model;
    const struct load_request *request;
    struct binary program; // the one that was named, if it could be opened
    struct sources sources;
    TABLE(struct module *) modules;
};

static const char *string(const struct mcx_profile *profile, uint64_t offset)
{
    return intern(profile->strings + offset);
}

const char *without_companion_suffix(const char *file)
{
    const char *suffix = strrchr(file, '.');
    if (suffix && strcmp(suffix, MCX_COMPANION_SUFFIX) == 0)
        return intern_and_free(xstrndup(file, (size_t)(suffix - file)));
    return file;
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
    if (is_module_file(&loader->program, profile, index))
        file = intern(loader->program.path);
    *module = (struct module){.file = file,
                              .build_id = build_id,
                              .model = loader->model,
                              .options = &loader->request->lookup};
    if (!*build_id && (profile->modules[index].flags & MCX_MODULE_PROFILED) &&
        module_try_open(module) && !is_module_file(&module->binary, profile, index))
        module_mark_rebuilt(module);
    return module;
}

static struct import pick_up(struct loader *loader, size_t index)
{
    struct source *it = &loader->sources.list.rows[index];
    struct mcx_error error;
    if (loader->sources.list.count > 1)
        progress_show("merging", it->file, index, loader->sources.list.count);
    if (it->companion && !read_companion(&it->profile, it->companion, false, &error))
        die("%s", error.message);
    if (it->profile.run.id != it->run.id && !mcx_is_write_of(&it->profile.run, it->run.id))
        die("%s was replaced while it was being read", it->companion);
    struct module **modules = xcalloc(it->profile.module_count, sizeof(struct module *));
    for (size_t i = 0; i < it->profile.module_count; i++)
        modules[i] = module_of(loader, &it->profile, i);
    return (struct import){.model = loader->model,
                           .profile = &it->profile,
                           .modules = modules,
                           .use_samples =
                               it->run.flags & MCX_RUN_LINES && loader->request->use_samples,
                           .process = index,
                           .runs_apart = loader->request->runs_apart};
}

static void put_down(struct loader *loader, struct import *import)
{
    struct source *it = &loader->sources.list.rows[import->process];
    free(import->modules);
    if (it->companion)
        mcx_profile_free(&it->profile);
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

// The report is named after the program that had most CPU time.
static void start_model(struct loader *loader)
{
    SCOPED_TABLE(double) times = {0};
    size_t busiest = 0;
    double most = 0;
    for (size_t i = 0; i < loader->sources.list.count; i++) {
        const struct source *it = &loader->sources.list.rows[i];
        size_t row = TABLE_ENSURE(times, KEY((uintptr_t)it->program), 0);
        times.rows[row] += (double)it->run.cpu_ns;
        if (times.rows[row] > most) {
            most = times.rows[row];
            busiest = i;
        }
    }
    struct import import = pick_up(loader, busiest);
    model_start(loader->model, import.modules[0]->file);
    put_down(loader, &import);
}

static void look_up_places(const struct loader *loader)
{
    EACH (module, loader->modules)
        module_look_up(*module);
}

// Samples need their lines as they are imported. A first pass collects every sampled profile's
// addresses, so that each module's debug information is read once.
static void survey_samples(struct loader *loader)
{
    for (size_t i = 0; loader->request->use_samples && i < loader->sources.list.count; i++) {
        if (!(loader->sources.list.rows[i].run.flags & MCX_RUN_LINES))
            continue;
        struct import import = pick_up(loader, i);
        import_want_places(&import, loader->request->definitions);
        put_down(loader, &import);
    }
    look_up_places(loader);
}

static void import_profiles(struct loader *loader)
{
    struct rank_meter meter;
    struct run_sums sums = {0};
    rank_meter_start(&meter, loader->model);
    for (size_t i = 0; i < loader->sources.list.count; i++) {
        struct import import = pick_up(loader, i);
        add_run(loader->model, &sums, &loader->sources.list.rows[i]);
        if (!import.use_samples)
            import_want_places(&import, loader->request->definitions);
        if (import.profile->parallel_count > 0)
            look_up_places(loader);
        rank_meter_expect(&meter, import.profile);
        import_profile(&import);
        put_down(loader, &import);
    }
    rank_meter_finish(&meter);
    progress_clear();
    note_wrong_program(loader);
    note_runs(loader->model, &sums);
}

void load_model(struct model *model, const struct load_request *request)
{
    struct loader loader = {.model = model, .request = request};
    *model = (struct model){0};
    open_program(&loader);
    loader.sources = sources_find(model, request, &loader.program);
    add_processes(model, &loader.sources);
    start_model(&loader);
    survey_samples(&loader);
    import_profiles(&loader);

    look_up_places(&loader);
    EACH (module, loader.modules) {
        module_define_functions(*module);
        module_close(*module);
        free(*module);
    }
    EACH (source, loader.sources.list)
        source_free(source);
    table_free(&loader.sources.list);
    table_free(&loader.modules);
    binary_close(&loader.program);
}
