#include "libmcount/output/claim.h"

#include <sys/stat.h>

#include "gmon/cursor.h"
#include "gmon/presence.h"
#include "gmon/text.h"
#include "libmcount/base/sys.h"
#include "libmcount/output/neighbours.h"

enum { MOST_TRIES = 2000, PATIENCE = 200, RUN_OFFSET = 32 };

#define SECOND UINT64_C(1000000000)
#define TEMPORARY MCX_COMPANION_SUFFIX MCX_TEMPORARY_SUFFIX

static unsigned choice;
static char path[PATH_MAX];

// Leaves it all 0 unless the file is a companion. The runtime puts this section first.
static void read_run(int descriptor, struct mcx_run *run)
{
    uint8_t bytes[RUN_OFFSET + sizeof *run];
    const long size = descriptor < 0 ? 0 : MCX_SYS(read, descriptor, bytes, sizeof bytes);
    struct mcx_cursor file = mcx_cursor_over(bytes, size > 0 ? (size_t)size : 0, false);
    const uint8_t *magic = mcx_cursor_take(&file, 16);
    const bool ours = magic && mcx_same_bytes(magic, MCX_COMPANION_MAGIC, 8) &&
                      mcx_cursor_uint(&file, 4) == MCX_SECTION_RUN;
    const uint64_t stored = ours ? mcx_cursor_uint(&file, 4) / 8 : 0;
    mcx_cursor_take(&file, 8);
    for (size_t i = 0; i < sizeof *run / 8; i++)
        ((uint64_t *)run)[i] = i < stored ? mcx_cursor_uint(&file, 8) : 0;
}

static void read_owner(const char *name, const char *suffix, struct mcx_run *owner)
{
    const int descriptor = mcx_sys_open(mcx_join(path, name, suffix), O_RDONLY | O_NONBLOCK);
    read_run(descriptor, owner);
    if (descriptor >= 0)
        MCX_SYS(close, descriptor);
}

static bool is_same_process(const struct mcx_run *a, const struct mcx_run *b)
{
    return a->id >> MCX_RUN_WRITE_BITS == b->id >> MCX_RUN_WRITE_BITS;
}

static enum mcx_presence presence_of(const struct mcx_run *run)
{
    return mcx_presence_of(run, mcx_sys_read_text, mcx_sys_clock(CLOCK_REALTIME));
}

static bool may_be_running(enum mcx_presence presence)
{
    return presence == MCX_PRESENT || presence == MCX_ELSEWHERE;
}

static bool has_runtime(uint64_t process)
{
    static const char library[] = "/libmcountx.so";
    struct mcx_text maps = mcx_text_in(path, sizeof path);
    mcx_text_add(&maps, "/proc/");
    mcx_text_add_number(&maps, mcx_process_pid(process));
    mcx_text_add(&maps, "/maps");
    const int descriptor = mcx_sys_open(path, O_RDONLY);
    if (descriptor < 0)
        return false;
    size_t matched = 0;
    for (long size; library[matched] && (size = MCX_SYS(read, descriptor, path, sizeof path)) > 0;)
        for (long i = 0; i < size && library[matched]; i++)
            matched = path[i] == library[matched] ? matched + 1 : path[i] == library[0];
    MCX_SYS(close, descriptor);
    return !library[matched];
}

// Programs that a profiled one starts in turn are all of its run, though it has written nothing
// yet.
static bool are_siblings(const struct mcx_run *a, const struct mcx_run *b)
{
    static uint64_t shell; // an ancestor that has proved not to be profiled
    for (size_t i = 0; a->machine == b->machine && i < MCX_ANCESTORS; i++) {
        for (size_t j = 0; a->ancestors[i] && j < MCX_ANCESTORS; j++) {
            if (a->ancestors[i] != b->ancestors[j])
                continue;
            if (a->ancestors[i] != shell && !has_runtime(a->ancestors[i]))
                shell = a->ancestors[i];
            return a->ancestors[i] != shell;
        }
    }
    return false;
}

enum verdict { TAKE, TAKE_AFTER_MOVING, LEAVE };

static enum verdict judge(const struct mcx_run *owner, const struct mcx_run *run)
{
    if (!owner->id || is_same_process(owner, run))
        return TAKE;
    if (owner->pid == run->pid && owner->flags & MCX_RUN_EXEC &&
        run->started_at_ns - owner->written_at_ns < 60 * SECOND)
        return TAKE_AFTER_MOVING;
    const bool finished = !(owner->flags & (MCX_RUN_CHECKPOINT | MCX_RUN_DUMPED));
    // A time in the future is that of a clock which has since been put right.
    const bool earlier = owner->written_at_ns < run->started_at_ns ||
                         owner->written_at_ns > mcx_sys_clock(CLOCK_REALTIME) + SECOND;
    const enum mcx_presence presence = finished && earlier ? MCX_GONE : presence_of(owner);
    if (may_be_running(presence))
        return LEAVE;
    // A process that is out of sight may only be idle.
    if (presence == MCX_SILENT && !finished)
        return TAKE_AFTER_MOVING;
    if (earlier)
        return are_siblings(owner, run) ? LEAVE : TAKE;
    return owner->started_at_ns > run->started_at_ns ? TAKE_AFTER_MOVING : LEAVE;
}

// -EEXIST if another process is writing under that name. A file that a killed one has left is
// removed, and so is one that stays empty.
static int create_temporary(const char *name, const struct mcx_run *run)
{
    const struct mcx_timespec moment = {0, 1000000};
    int descriptor = -EEXIST;
    for (int waits = 0; descriptor == -EEXIST && waits < 2 * PATIENCE; waits++) {
        struct mcx_run writer;
        descriptor = mcx_sys_open(mcx_join(path, name, TEMPORARY), O_RDWR | O_CREAT | O_EXCL);
        if (descriptor != -EEXIST)
            break;
        read_owner(name, TEMPORARY, &writer);
        const bool own = run->process && writer.process == run->process;
        if (writer.id && !own && may_be_running(presence_of(&writer)))
            break;
        if (!writer.id && waits < PATIENCE)
            MCX_SYS(clock_nanosleep, CLOCK_MONOTONIC, 0, &moment, NULL);
        else if (MCX_SYS(unlinkat, AT_FDCWD, path, 0) != 0)
            break;
    }
    return descriptor;
}

static void remove_if_litter(const char *name, const char *suffix, const void *unused)
{
    static char stem[PATH_MAX];
    struct mcx_run writer;
    const size_t length = mcx_length(mcx_join(stem, name, suffix));
    (void)unused;
    if (length < sizeof TEMPORARY || !mcx_same(stem + length + 1 - sizeof TEMPORARY, TEMPORARY))
        return;
    stem[length + 1 - sizeof TEMPORARY] = '\0';
    read_owner(stem, TEMPORARY, &writer);
    if (!writer.id || presence_of(&writer) != MCX_GONE)
        return;
    MCX_SYS(unlinkat, AT_FDCWD, mcx_join(path, stem, MCX_TEMPORARY_SUFFIX), 0);
    MCX_SYS(unlinkat, AT_FDCWD, mcx_join(path, stem, TEMPORARY), 0);
}

// The owner is read again once the temporary file keeps other processes away.
static int take(const char *name, bool has_pid, const struct mcx_run *run)
{
    struct mcx_run owner;
    read_owner(name, MCX_COMPANION_SUFFIX, &owner);
    const int descriptor = judge(&owner, run) == LEAVE ? -EEXIST : create_temporary(name, run);
    if (descriptor < 0)
        return descriptor;
    read_owner(name, MCX_COMPANION_SUFFIX, &owner);
    const enum verdict verdict = judge(&owner, run);
    if (verdict == LEAVE ||
        (verdict == TAKE_AFTER_MOVING && (has_pid || !mcx_move_aside(name, &owner)))) {
        MCX_SYS(close, descriptor);
        MCX_SYS(unlinkat, AT_FDCWD, mcx_join(path, name, TEMPORARY), 0);
        return -EEXIST;
    }
    // A killed run's children may have been writing too, under names that no run will use again.
    if (!has_pid && owner.flags & MCX_RUN_CHECKPOINT && !is_same_process(&owner, run))
        mcx_each_neighbour(name, remove_if_litter, NULL);
    return descriptor;
}

int mcx_claim(char name[PATH_MAX], const struct mcx_run *run, enum mcx_directory directory)
{
    for (int tries = 0; tries < MOST_TRIES; tries++, choice++) {
        struct mcx_text text = mcx_text_in(name, PATH_MAX);
        const bool has_pid = mcx_name_profile(&text, directory, choice);
        if (text.overflowed || !*mcx_join(path, name, TEMPORARY))
            return -ENAMETOOLONG;
        const int descriptor = take(name, has_pid, run);
        if (descriptor != -EEXIST)
            return descriptor;
    }
    return -EEXIST;
}

// Returns whether the companion is there, and `is_meant` says that it is the one.
static bool mark(const char *name, const struct mcx_run *run, uint64_t flags,
                 bool (*is_meant)(const struct mcx_run *owner, const struct mcx_run *run))
{
    struct mcx_run owner;
    const int descriptor =
        mcx_sys_open(mcx_join(path, name, MCX_COMPANION_SUFFIX), O_RDWR | O_NONBLOCK | O_NOFOLLOW);
    read_run(descriptor, &owner);
    const bool meant = owner.id && is_meant(&owner, run);
    const uint64_t marked = owner.flags | flags;
    const uint8_t bytes[] = {(uint8_t)marked, (uint8_t)(marked >> 8)};
    if (meant && marked != owner.flags &&
        MCX_SYS(lseek, descriptor, RUN_OFFSET + offsetof(struct mcx_run, flags), SEEK_SET) > 0)
        mcx_sys_write_all(descriptor, bytes, sizeof bytes);
    if (descriptor >= 0)
        MCX_SYS(close, descriptor);
    return meant;
}

static bool is_to_be_replaced(const struct mcx_run *owner, const struct mcx_run *run)
{
    return !is_same_process(owner, run) && judge(owner, run) == TAKE;
}

void mcx_claim_announce(const struct mcx_run *run)
{
    static char name[PATH_MAX];
    struct mcx_text text = mcx_text_in(name, sizeof name);
    if (!mcx_name_profile(&text, MCX_FIRST_DIRECTORY, 0) && !text.overflowed)
        mark(name, run, MCX_RUN_FOLLOWED, is_to_be_replaced);
}

bool mcx_claim_mark_own(const char *name, const struct mcx_run *run, uint64_t flags)
{
    return mark(name, run, flags, is_same_process);
}

void mcx_claim_forget(void)
{
    choice = 0;
}
