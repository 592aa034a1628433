#include "tools/report/save.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gmon/companion_reader.h"
#include "gmon/companion_writer.h"
#include "gmon/text.h"
#include "tools/common/gprof_file.h"
#include "tools/common/life.h"
#include "tools/common/terminal.h"
#include "tools/report/load/load.h"
#include "tools/report/output.h"

void taken_add(struct taken *taken, struct mcx_profile *profile, const char *name)
{
    table_append(&taken->profiles.any, profile, sizeof *profile);
    TABLE_APPEND(taken->names, intern(name));
    *profile = (struct mcx_profile){0};
}

void taken_free(struct taken *taken)
{
    EACH (profile, taken->profiles)
        mcx_profile_free(profile);
    TABLES_FREE(taken, profiles, names);
}

bool is_mending(const char *name)
{
    return strcmp(file_base_name(name), "gmon.out") == 0;
}

static bool stat_companion(const char *name, struct stat *status)
{
    return stat(internf("%s" MCX_COMPANION_SUFFIX, without_companion_suffix(name)), status) == 0;
}

void save_check(const char *name, const char *source)
{
    struct stat a;
    struct stat b;
    if (!*name || without_companion_suffix(name) != name)
        die("--save takes the name of a gmon.out, to which it adds " MCX_COMPANION_SUFFIX);
    if (access(name, F_OK) == 0 && !file_starts_with(name, "gmon"))
        die("will not replace %s with a profile: it is not one", name);
    if (source && stat_companion(name, &a) && stat_companion(source, &b) && a.st_dev == b.st_dev &&
        a.st_ino == b.st_ino)
        die("will not replace %s: it is what is being read", name);
}

static void save_companion(const struct mcx_profile *profile, const char *name)
{
    // A saved copy counts as a dump, so that it does not later read as a run that was cut short.
    struct mcx_profile copy = *profile;
    copy.run.flags &= ~(uint64_t)MCX_RUN_FOLLOWED;
    if (life_goes_on(life_of(profile)))
        copy.run.flags = (copy.run.flags & ~(uint64_t)MCX_RUN_CHECKPOINT) | MCX_RUN_DUMPED;
    const char *path = internf("%s" MCX_COMPANION_SUFFIX, name);
    struct output output;
    uint8_t buffer[BUFSIZ];
    output_open(&output, path);
    struct mcx_sink sink = stream_sink(output.stream, buffer, sizeof buffer);
    mcx_companion_write(&sink, &copy);
    mcx_sink_flush(&sink);
    output_close(&output);
}

static void save_profile(const struct mcx_profile *profile, const char *name,
                         const struct binary *binary)
{
    save_companion(profile, name);
    for (size_t i = 0; i < profile->module_count; i++) {
        if (i > 0 && !(profile->modules[i].flags & MCX_MODULE_PROFILED))
            continue;
        const char *path = internf("%s%s", name, gprof_file_suffix(profile, i));
        struct output output;
        output_open(&output, path);
        if (!gprof_file_write(output.stream, profile, i, binary))
            complain("%s is gone or rebuilt, so gprof may miss some of the time in %s",
                     profile->strings + profile->modules[i].file, path);
        output_close(&output);
    }
}

// A process that has called exec has several profiles.
static const char *suffix_for(const struct taken *taken, size_t index)
{
    uint64_t pid = taken->profiles.rows[index].run.pid;
    size_t number = 1;
    for (size_t i = 0; i < index; i++)
        number += taken->profiles.rows[i].run.pid == pid;
    return number > 1 ? internf(".%" PRIu64 "-%zu", pid, number) : internf(".%" PRIu64, pid);
}

void save_profiles(const struct taken *taken, const char *name, const char *program)
{
    const struct mcx_profile *profiles = taken->profiles.rows;
    struct binary binary = {0};
    struct mcx_error ignored;
    if (program)
        binary_open(&binary, program, &ignored);
    size_t busiest = 0;
    bool mending = is_mending(name) && taken->profiles.count > 1;
    for (size_t i = 0; i < taken->profiles.count; i++) {
        busiest = profiles[i].run.cpu_ns > profiles[busiest].run.cpu_ns ? i : busiest;
        mending &= mcx_after(file_base_name(taken->names.rows[i]), "gmon.out") != NULL;
    }
    for (size_t i = 0; i < taken->profiles.count; i++) {
        const char *suffix = mending ? mcx_after(file_base_name(taken->names.rows[i]), "gmon.out")
                             : i == busiest ? ""
                                            : suffix_for(taken, i);
        const char *path = internf("%s%s", name, suffix);
        save_check(path, NULL);
        save_profile(&profiles[i], path, &binary);
    }
    if (taken->profiles.count > 1 && !mending)
        complain("saved %zu processes: the busiest as %s, and the others as %s.PID",
                 taken->profiles.count, name, name);
    binary_close(&binary);
}
