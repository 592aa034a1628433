#include "libmcount/thread.h"

#include <pthread.h>
#include <sys/prctl.h>

#include "libmcount/arch/arch.h"
#include "libmcount/base/message.h"
#include "libmcount/base/sys.h"
#include "libmcount/clock.h"
#include "libmcount/hooks/cells.h"
#include "libmcount/hooks/stack.h"
#include "libmcount/options.h"
#include "libmcount/process.h"
#include "libmcount/regions.h"
#include "libmcount/sampling/altstack.h"
#include "libmcount/sampling/sampler.h"

// This many threads keep a row to themselves. Later ones take over the state of ended ones.
enum { KEPT_THREADS = 64 };

static struct {
    uintptr_t mask;
    struct mcx_state *thread;
    size_t used;
    struct mcx_node *slot;
} empty_table = {0, NULL, 0, &mcx_no_node};

#define NO_TABLE ((struct mcx_table *)&empty_table)

__thread struct mcx_table *mcx_current_table __attribute__((tls_model("initial-exec"))) = NO_TABLE;
struct mcx_state *mcx_threads;

static size_t thread_count;
static pthread_key_t end_key;
static bool have_end_key;

struct mcx_state *mcx_thread_new(void)
{
    struct mcx_arena arena = {NULL};
    struct mcx_state *thread = MCX_NEW(&arena, mcx_state);
    if (!thread)
        return NULL;
    thread->arena = arena;
    thread->state = MCX_THREAD_CLAIMED;
    thread->root.callee = &thread->nobody;
    thread->paths = &thread->root;
    thread->path_count = 1;
    thread->table = mcx_table_new(thread);
    if (thread->table && mcx_stack_create(thread))
        return thread;
    mcx_arena_release(thread->arena);
    return NULL;
}

static bool is_dead(const struct mcx_state *thread)
{
    return thread->tid == 0 || MCX_SYS(tgkill, mcx_process.pid, thread->tid, 0) == -ESRCH;
}

static bool claim(struct mcx_state *thread, enum mcx_thread_state state)
{
    return MCX_LOAD(thread->state) == state && is_dead(thread) &&
           MCX_SWAP_IF(thread->state, state, MCX_THREAD_CLAIMED);
}

static struct mcx_state *reuse(void)
{
    // A thread whose first hook comes after its destructors never says that it ends. Each new
    // thread looks in on one other.
    static size_t turn;
    size_t suspect = MCX_FETCH_ADD(turn, 1) % (MCX_LOAD(thread_count) + 1);

    MCX_EACH (mcx_state, thread, MCX_LOAD(mcx_threads)) {
        if (thread->number < KEPT_THREADS)
            break;
        if (claim(thread, MCX_THREAD_ENDING) ||
            (thread->number == suspect && claim(thread, MCX_THREAD_RUNNING))) {
            mcx_sampler_stop(thread);
            mcx_regions_abandon(thread);
            mcx_stack_clear(thread);
            mcx_clock_close(thread);
            return thread;
        }
    }
    return NULL;
}

static void ask_to_see_end(void *thread)
{
    pthread_setspecific(end_key, thread);
}

static MCX_NOINLINE struct mcx_state *attach(void)
{
    struct mcx_state *thread = reuse();
    if (!thread) {
        thread = mcx_thread_new();
        if (!thread)
            return NULL;
        thread->number = MCX_FETCH_ADD(thread_count, 1);
        MCX_PUSH(mcx_threads, thread);
    }
    thread->tid = mcx_tid();
    mcx_clock_open(thread);
    if (!MCX_SWAP_IF(mcx_current_table, NO_TABLE, thread->table)) {
        // A signal handler got there first.
        thread->tid = 0;
        MCX_STORE(thread->state, MCX_THREAD_ENDING);
        return mcx_current_table->thread;
    }
    mcx_cells_use(thread);
    thread->owners++;
    MCX_STORE(thread->state, MCX_THREAD_RUNNING);

    if (have_end_key)
        mcx_arch_call_libc(ask_to_see_end, thread);
    if (mcx_options.catch_signals)
        mcx_altstack_provide(thread);
    mcx_sampler_greet(thread);
    mcx_clock_discount(thread);
    return thread;
}

struct mcx_state *mcx_thread_peek(void)
{
    return mcx_process_running() ? mcx_current_table->thread : NULL;
}

struct mcx_state *mcx_thread_self(void)
{
    if (!mcx_process_running())
        return NULL;
    struct mcx_state *thread = mcx_current_table->thread;
    return thread ? thread : attach();
}

// The state stays attached, since later destructors may call hooks.
static void end_thread(void *state)
{
    struct mcx_state *thread = state;
    mcx_clock_settle(thread);
    mcx_stack_clear(thread);
    mcx_regions_abandon(thread);
    mcx_thread_read_name(thread);
    MCX_STORE(thread->state, MCX_THREAD_ENDING);
    mcx_sampler_stop(thread);
    mcx_sampler_keep_signal();
}

void mcx_threads_start(void)
{
    have_end_key = pthread_key_create(&end_key, end_thread) == 0;
}

void mcx_threads_forked(void)
{
    struct mcx_state *thread = mcx_current_table->thread;
    mcx_threads = thread;
    thread_count = thread ? 1 : 0;
    if (!thread)
        return;
    thread->older = NULL;
    thread->number = 0;
    thread->owners = 1;
    thread->tid = mcx_tid();
    mcx_clock_open(thread);
    mcx_sampler_forked(thread);
}

void mcx_thread_read_name(struct mcx_state *thread)
{
    if (thread->tid == mcx_tid()) {
        MCX_SYS(prctl, PR_GET_NAME, thread->name);
        return;
    }
    char buffer[48];
    struct mcx_text path = mcx_text_in(buffer, sizeof buffer);
    mcx_text_add(&path, "/proc/self/task/");
    mcx_text_add_number(&path, (uint64_t)thread->tid);
    mcx_text_add(&path, "/comm");
    int file = thread->state == MCX_THREAD_RUNNING ? mcx_sys_open(buffer, O_RDONLY) : -1;
    if (file < 0)
        return;
    long length = MCX_SYS(read, file, thread->name, sizeof thread->name);
    if (length > 0)
        thread->name[length - 1] = '\0';
    MCX_SYS(close, file);
}
