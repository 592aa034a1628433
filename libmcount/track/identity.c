#include "libmcount/track/identity.h"

#include <sys/prctl.h>

#include "gmon/text.h"
#include "libmcount/base/message.h"
#include "libmcount/base/process.h"
#include "libmcount/base/sys.h"

// The first threads keep a row to themselves, unless they end with so many paths that memory and
// checkpoints would grow with their number. Later ones take over the state of the others.
enum { KEPT_THREADS = 64, KEPT_PATHS = 20000 };

static struct mcx_thread *threads;
static uint32_t thread_count;
static size_t kept_paths;

struct mcx_thread *mcx_threads(void)
{
    return MCX_LOAD(threads);
}

void mcx_thread_enlist(struct mcx_thread *thread)
{
    struct mcx_identity *identity = MCX_OWN(thread, identity);
    identity->number = MCX_FETCH_ADD(thread_count, 1);
    do
        identity->older = MCX_LOAD(threads);
    while (!MCX_SWAP_IF(threads, identity->older, thread));
}

// A thread that has been joined may take the kernel a moment more to forget. That is worth waiting
// for, if a state like its own would be large.
static bool has_gone(const struct mcx_thread *thread, enum mcx_stage stage)
{
    const struct mcx_timespec moment = {0, 100000};
    int waits =
        stage == MCX_THREAD_ENDING && thread->records.paths.pool.count > KEPT_PATHS ? 20 : 0;
    for (; MCX_SYS(tgkill, mcx_process_id(), thread->identity.tid, 0) != -ESRCH; waits--)
        if (!waits || MCX_LOAD(thread->identity.stage) != stage ||
            MCX_SYS(clock_nanosleep, CLOCK_MONOTONIC, 0, &moment, NULL) != 0)
            return false;
    return true;
}

static bool claim(struct mcx_thread *thread, enum mcx_stage stage)
{
    struct mcx_identity *identity = MCX_OWN(thread, identity);
    return MCX_LOAD(identity->stage) == stage && (!identity->tid || has_gone(thread, stage)) &&
           MCX_SWAP_IF(identity->stage, stage, MCX_THREAD_CLAIMED);
}

struct mcx_thread *mcx_thread_claim_ended(void)
{
    // A thread whose first hook comes after its destructors never says that it ends. Each new
    // thread looks in on one other.
    static uint32_t turn;
    const uint32_t suspect = MCX_FETCH_ADD(turn, 1) % (MCX_LOAD(thread_count) + 1);

    MCX_EACH_THREAD (thread) {
        if (thread->identity.kept || (thread->identity.number < KEPT_THREADS &&
                                      MCX_LOAD(thread->identity.stage) != MCX_THREAD_ENDING))
            continue;
        if (claim(thread, MCX_THREAD_ENDING) ||
            (thread->identity.number == suspect && claim(thread, MCX_THREAD_RUNNING)))
            return thread;
    }
    return NULL;
}

void mcx_thread_begin(struct mcx_thread *thread)
{
    struct mcx_identity *identity = MCX_OWN(thread, identity);
    identity->tid = mcx_tid();
    identity->owners++;
    MCX_STORE(identity->stage, MCX_THREAD_RUNNING);
}

void mcx_thread_give_up(struct mcx_thread *thread)
{
    MCX_OWN(thread, identity)->tid = 0;
    MCX_STORE(MCX_OWN(thread, identity)->stage, MCX_THREAD_ENDING);
}

void mcx_thread_end(struct mcx_thread *thread)
{
    struct mcx_identity *identity = MCX_OWN(thread, identity);
    char name[MCX_THREAD_NAME_SIZE];
    mcx_thread_name(thread, name);
    mcx_copy(identity->name, name, sizeof name);
    const size_t paths = thread->records.paths.pool.count;
    identity->kept = identity->number < KEPT_THREADS && identity->owners == 1 &&
                     paths + MCX_LOAD(kept_paths) <= KEPT_PATHS;
    MCX_FETCH_ADD(kept_paths, identity->kept ? paths : 0);
    MCX_STORE(identity->stage, MCX_THREAD_ENDING);
}

void mcx_threads_forget(void)
{
    threads = NULL;
    thread_count = 0;
    kept_paths = 0;
}

bool mcx_thread_is_caller(const struct mcx_thread *thread)
{
    return thread->identity.stage == MCX_THREAD_RUNNING && thread->identity.tid == mcx_tid();
}

bool mcx_thread_read_file(const struct mcx_thread *thread, const char *name, char *text,
                          size_t capacity)
{
    char buffer[48];
    struct mcx_text file = mcx_text_in(buffer, sizeof buffer);
    mcx_text_add(&file, "/proc/self/task/");
    mcx_text_add_number(&file, (uint64_t)thread->identity.tid);
    mcx_text_add(&file, "/");
    mcx_text_add(&file, name);
    return MCX_LOAD(thread->identity.stage) == MCX_THREAD_RUNNING &&
           mcx_sys_read_text(buffer, text, capacity);
}

void mcx_thread_name(const struct mcx_thread *thread, char name[MCX_THREAD_NAME_SIZE])
{
    char line[MCX_THREAD_NAME_SIZE + 1];
    mcx_copy(name, thread->identity.name, MCX_THREAD_NAME_SIZE);
    if (thread->identity.tid == mcx_tid()) {
        MCX_SYS(prctl, PR_GET_NAME, name);
    } else if (mcx_thread_read_file(thread, "comm", line, sizeof line) && line[0]) {
        line[mcx_length(line) - 1] = '\0';
        mcx_copy(name, line, MCX_THREAD_NAME_SIZE);
    }
    name[MCX_THREAD_NAME_SIZE - 1] = '\0';
    // Threads that share a row name it only if they agree.
    if (thread->identity.owners > 1 && !mcx_same(name, thread->identity.name))
        name[0] = '\0';
}
