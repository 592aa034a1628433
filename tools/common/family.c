#include "tools/common/family.h"

#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "gmon/companion_reader.h"
#include "gmon/subtract.h"
#include "tools/common/clock.h"
#include "tools/common/input.h"

// Adds the companions whose names have this start. With `expands`, %p stands for any process.
static void add_matches(glob_t *found, const char *start, size_t length, bool expands)
{
    struct buffer pattern;
    buffer_open(&pattern);
    for (const char *at = start; at < start + length; at++) {
        bool escape = expands && *at == '%' && (at[1] == 'p' || at[1] == '%');
        at += escape;
        if (escape && *at == 'p')
            fputs("[0-9]*", pattern.stream);
        else
            fprintf(pattern.stream, strchr("*?[{\\", *at) ? "\\%c" : "%c", *at);
    }
    fputs(expands ? "{,.*}" MCX_COMPANION_SUFFIX : "*" MCX_COMPANION_SUFFIX, pattern.stream);
    buffer_close(&pattern);
    glob(pattern.bytes, GLOB_APPEND | GLOB_BRACE, NULL, found);
    free(pattern.bytes);
}

// This frees `found`.
static void read_members(struct family *family, glob_t *found)
{
    TABLE(struct member) members = {0};
    EACH_IN (path, found->gl_pathv, found->gl_pathc) {
        const char *gmon =
            internf("%.*s", (int)(strlen(*path) - strlen(MCX_COMPANION_SUFFIX)), *path);
        struct mcx_profile head = {0};
        if (fnmatch("*" MCX_CHECKPOINT_SUFFIX, gmon, 0) != 0 && read_own_head(&head, gmon) &&
            head.run.family && !(head.run.flags & MCX_RUN_WINDOW))
            TABLE_APPEND(members, gmon, intern(head.strings + head.modules->file), head.run);
        mcx_profile_free(&head);
    }
    JOIN_RUNS(members);
    // Equal rows stay in glob's order, so a process's own file comes before the copies beside it.
    TABLE_SORT(members, row, row->run.started_at_ns, row->run.pid);
    *family = (struct family){members.rows, members.count};
    globfree(found);
}

static void read_usual_names(struct family *family)
{
    const char *output = getenv("MCOUNTX_OUTPUT");
    const char *prefix = getenv("GMON_OUT_PREFIX");
    glob_t found = {0};
    add_matches(&found, "gmon.out", strlen("gmon.out"), true);
    if (output && *output)
        add_matches(&found, output, strlen(output), true);
    else if (prefix)
        add_matches(&found, prefix, strlen(prefix), true);
    read_members(family, &found);
}

// Keeps the processes that started at `since_ns` or later, in the run `id`, or in any if that is 0.
static void narrow(struct family *family, uint64_t id, uint64_t since_ns)
{
    size_t kept = 0;
    EACH_IN (member, family->members, family->count) {
        struct member it = *member;
        if ((!id || it.run.family == id) && it.run.started_at_ns >= since_ns &&
            !(kept && mcx_is_write_of(&family->members[kept - 1].run, it.run.id)))
            family->members[kept++] = it;
    }
    family->count = kept;
}

void family_latest(struct family *family, const char *program)
{
    read_usual_names(family);
    struct mcx_run latest = {0};
    bool named = false;
    bool has_default = false;
    EACH_IN (it, family->members, family->count) {
        bool is_named =
            program && strcmp(file_base_name(it->program), file_base_name(program)) == 0;
        if (is_named > named || (is_named == named && it->run.written_at_ns > latest.written_at_ns))
            latest = it->run;
        named |= is_named;
        has_default |= strcmp(it->gmon, "gmon.out") == 0;
    }
    struct stat status;
    bool foreign = !has_default && stat("gmon.out", &status) == 0 &&
                   timespec_ns(status.st_mtim) > latest.written_at_ns;
    narrow(family, latest.family, foreign ? UINT64_MAX : 0);
}

void family_started(struct family *family, uint64_t since_ns, uint64_t pid)
{
    read_usual_names(family);
    uint64_t id = 0;
    EACH_IN (it, family->members, family->count)
        id = it->run.pid == pid && it->run.started_at_ns >= since_ns ? it->run.family : id;
    narrow(family, id, since_ns);
}

void family_of(struct family *family, const char *gmon)
{
    glob_t found = {0};
    add_matches(&found, gmon, (size_t)(file_base_name(gmon) - gmon), false);
    read_members(family, &found);
    uint64_t id = 0;
    EACH_IN (it, family->members, family->count)
        id = strcmp(it->gmon, gmon) == 0 ? it->run.family : id;
    narrow(family, id, id ? 0 : UINT64_MAX);
}

void family_free(struct family *family)
{
    free(family->members);
}
