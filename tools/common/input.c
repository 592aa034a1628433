#include "tools/common/input.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gmon/companion_reader.h"
#include "gmon/subtract.h"
#include "tools/common/accuracy.h"
#include "tools/common/clock.h"
#include "tools/common/gprof_file.h"
#include "tools/common/terminal.h"

// Far above any real profile. The readers need a small multiple of a file's size.
#define PROFILE_SIZE_LIMIT (UINT64_C(1) << 30)

bool read_companion(struct mcx_profile *profile, const char *path, bool head_only,
                    struct mcx_error *error)
{
    struct file file;
    if (!file_open(&file, path, PROFILE_SIZE_LIMIT, error))
        return false;
    bool read = (head_only ? mcx_companion_read_head : mcx_companion_read)(profile, file.bytes,
                                                                           file.size, error) &&
                is_possible(profile, error);
    if (!read)
        mcx_profile_free(profile);
    file_close(&file);
    return read || mcx_fail(error, "%s: %s", path, error->message);
}

// A sum from `gprof -s` may keep the first file's header, so only its total gives it away.
static bool is_sum(const struct mcx_gmon *gmon, const struct mcx_profile *profile)
{
    uint64_t ticks = profile->run.total / mcx_metrics[profile->run.metric].cost_per_tick;
    return gmon->parts > 1 || gmon->ticks > ticks + ticks / 100 + gmon->histogram_count;
}

// The profiled library whose file has this suffix, or 0.
static size_t module_with_suffix(const struct mcx_profile *profile, const char *suffix)
{
    for (size_t i = 1; i < profile->module_count; i++)
        if (profile->modules[i].flags & MCX_MODULE_PROFILED &&
            strcmp(gprof_file_suffix(profile, i), suffix) == 0)
            return i;
    return 0;
}

// Whether the run may have been killed before it could rename gmon.out into place.
static bool was_interrupted(const struct mcx_run *run, const char *gmon)
{
    return run->flags & MCX_RUN_CHECKPOINT ||
           access(internf("%s" MCX_TEMPORARY_SUFFIX, gmon), F_OK) == 0;
}

// Says what is wrong with gmon.out, or returns NULL if this companion cannot stand in for it.
// A gmon.out that was put there after the companion was written is the one that the user means.
static const char *find_mismatch(const struct input *input, const struct mcx_run *run, bool library)
{
    struct stat status;
    if (!run->written_at_ns || input->gmon.parts > 1)
        return NULL;
    if (mcx_is_write_of(run, input->gmon.run_id))
        return "is from another write of the same run";
    if (!library && !was_interrupted(run, input->gmon_path))
        return NULL;
    if (stat(input->gmon_path, &status) != 0)
        return "is missing";
    return timespec_ns(status.st_ctim) < run->written_at_ns ? "is from an earlier run" : NULL;
}

// `suffix` is what gmon_path has beyond the name of the run's gmon.out.
static enum companion_state try_companion(struct input *input, const char *path, const char *suffix,
                                          struct mcx_error *error)
{
    struct mcx_profile *profile = &input->companion;
    if (access(path, F_OK) != 0) {
        mcx_fail(error, "there is no %s", path);
        return COMPANION_ABSENT;
    }
    if (!read_companion(profile, path, input->head_only, error))
        return COMPANION_UNREADABLE;
    size_t module = module_with_suffix(profile, suffix);
    bool same_run = profile->run.id == input->gmon.run_id;
    const char *mismatch =
        same_run || (*suffix && !module) ? NULL : find_mismatch(input, &profile->run, module != 0);
    if (mismatch || (same_run && !is_sum(&input->gmon, profile))) {
        input->module = module;
        if (mismatch)
            input->mismatch =
                internf("%s %s, so only %s is used", input->gmon_path, mismatch, path);
        return COMPANION_MATCHES;
    }
    mcx_profile_free(profile);
    mcx_fail(error,
             same_run ? "%s covers only one of the runs in %s"
                      : "%s is not from the run that wrote %s",
             path, input->gmon_path);
    return same_run ? COMPANION_ONE_OF_SUM : COMPANION_OTHER_RUN;
}

// Tries each way to read the name as "<the run's gmon.out>.<library>".
static void find_library_companion(struct input *input)
{
    const char *gmon = input->gmon_path;
    for (const char *dot = strchr(file_base_name(gmon), '.'); dot; dot = strchr(dot + 1, '.')) {
        struct mcx_error ignored;
        const char *path = internf("%.*s" MCX_COMPANION_SUFFIX, (int)(dot - gmon), gmon);
        if (try_companion(input, path, dot, &ignored) == COMPANION_MATCHES) {
            input->companion_path = path;
            input->companion_state = COMPANION_MATCHES;
            return;
        }
    }
}

char *gmon_from_companion(struct mcx_gmon *gmon, const struct input *input)
{
    struct buffer made;
    struct mcx_error error;
    buffer_open(&made);
    gprof_file_write(made.stream, &input->companion, input->module, &input->program);
    buffer_close(&made);
    if (!mcx_gmon_read(gmon, made.bytes, made.size, input->program.elf.word, &error))
        die("%s: %s", input->companion_path, error.message);
    return made.bytes;
}

// This fails if there is no such file.
static bool read_id(const char *gmon, uint64_t *id)
{
    enum { ID_OFFSET = 12 };
    struct file file;
    struct mcx_error ignored;
    if (!file_open(&file, gmon, PROFILE_SIZE_LIMIT, &ignored))
        return false;
    struct mcx_cursor header = mcx_cursor_over(file.bytes, file.size, false);
    mcx_cursor_take(&header, ID_OFFSET);
    *id = mcx_cursor_uint(&header, 8);
    file_close(&file);
    return true;
}

bool read_own_head(struct mcx_profile *head, const char *gmon)
{
    struct input input = {.gmon_path = gmon};
    struct mcx_error ignored;
    const char *path = internf("%s" MCX_COMPANION_SUFFIX, gmon);
    read_id(gmon, &input.gmon.run_id);
    return read_companion(head, path, true, &ignored) &&
           (head->run.id == input.gmon.run_id || find_mismatch(&input, &head->run, false));
}

static void look_at_neighbours(struct input *input)
{
    const struct mcx_profile *profile = &input->companion;
    SCOPED char *name = xstrndup(input->companion_path,
                                 strlen(input->companion_path) - strlen(MCX_COMPANION_SUFFIX));
    for (size_t i = 1; !input->module && !input->stale_path && i < profile->module_count; i++) {
        const char *path = internf("%s%s", name, gprof_file_suffix(profile, i));
        uint64_t id;
        if (profile->modules[i].flags & MCX_MODULE_PROFILED && read_id(path, &id) &&
            id != profile->run.id)
            input->stale_path = path;
    }
    struct mcx_profile other = {0};
    struct mcx_error ignored;
    const char *path = internf("%s" MCX_CHECKPOINT_SUFFIX MCX_COMPANION_SUFFIX, name);
    if (read_companion(&other, path, true, &ignored) &&
        mcx_is_write_of(&other.run, profile->run.id) &&
        mcx_written_after(&other.run, &profile->run))
        input->newer_path = internf("%s" MCX_CHECKPOINT_SUFFIX, name);
    mcx_profile_free(&other);
}

static bool open_gmon(struct input *input, const char *path, struct mcx_error *error)
{
    struct file *file = &input->gmon_file;
    input->gmon_path = intern(path);
    if (!file_open(file, path, PROFILE_SIZE_LIMIT, error))
        return false;
    return mcx_gmon_read(&input->gmon, file->bytes, file->size, input->program.elf.word, error) ||
           mcx_fail(error, "%s: %s", path, error->message);
}

bool input_open_part(struct input *input, const char *program, const char *gmon, bool head_only,
                     struct mcx_error *error)
{
    *input = (struct input){.head_only = head_only};
    input->has_program = program ? binary_open(&input->program, program, &input->program_error)
                                 : mcx_fail(&input->program_error, "no program was named");
    // gmon.out is read first, so that a running program's companion is never the older of the two.
    bool missing = access(gmon, F_OK) != 0;
    bool usable = open_gmon(input, gmon, error);
    if (usable || missing) {
        input->companion_path = internf("%s" MCX_COMPANION_SUFFIX, gmon);
        input->companion_state =
            try_companion(input, input->companion_path, "", &input->companion_error);
        if (input->companion_state == COMPANION_ABSENT && (input->gmon.run_id || missing))
            find_library_companion(input);
    }
    if (input->mismatch) {
        mcx_gmon_free(&input->gmon);
        input->made_gmon = gmon_from_companion(&input->gmon, input);
        input->gmon_file.modified.tv_sec =
            (time_t)(input->companion.run.written_at_ns / NS_PER_SECOND + 1);
        usable = true;
    }
    if (!usable)
        input_close(input);
    else if (input->companion_state == COMPANION_MATCHES)
        look_at_neighbours(input);
    return usable;
}

bool input_open(struct input *input, const char *program, const char *gmon, struct mcx_error *error)
{
    return input_open_part(input, program, gmon, false, error);
}

void input_close(struct input *input)
{
    binary_close(&input->program);
    file_close(&input->gmon_file);
    mcx_gmon_free(&input->gmon);
    mcx_profile_free(&input->companion);
    free(input->made_gmon);
    *input = (struct input){0};
}
