// Wraps the functions of libc's that threads most often block in. Once one has returned, its caller
// is still on the stack, so the wait can be given a name, and a path even through counted
// functions.
#include <pthread.h>

#include "gmon/profile.h"
#include "gmon/text.h"
#include "libmcount/base/timer.h"
#include "libmcount/base/tuning.h"
#include "libmcount/life/rests.h"
#include "libmcount/track/events.h"
#include "libmcount/track/local.h"
#include "libmcount/track/recovery.h"
#include "libmcount/track/stack.h"
#include "libmcount/track/timeline.h"
#include "libmcount/track/waiting.h"

typedef long function(long, long, long, long, long, long);

static const char *const names[MCX_ENTRIES] = {
#define MCX_WAIT(name, shown) [MCX_ENTRY_##name] = (shown),
#include "libmcount/life/standins.def"
    [MCX_ENTRY_pthread_mutex_lock] = "pthread_mutex_lock"};

static MCX_NOINLINE void note_long_call(struct mcx_thread *thread, const char *name, uint64_t start)
{
    const struct mcx_registers registers = MCX_CALLER_REGISTERS();
    const uint64_t waited = thread->clock.waited;
    // Most long calls have not waited, so the walk is left until that is known.
    mcx_waiting_hold(thread, true);
    mcx_stack_settle(thread);
    mcx_recover_from_jump(thread, &registers);
    struct mcx_path *path =
        thread->clock.waited != waited ? mcx_recovery_find_path(thread, &registers) : NULL;
    mcx_waiting_in_call(thread, name, start, path);
    mcx_waiting_hold(thread, false);
    mcx_waiting_catch_up(thread);
    if (path && path != thread->stack.top->timed_path)
        mcx_timeline_offer(thread, &(struct mcx_slow_call){
                                       path, NULL, start, mcx_excess(thread->clock.last, start),
                                       thread->clock.waited - waited, .flags = MCX_SLOW_ESTIMATED});
    mcx_waiting_in_call(thread, NULL, 0, NULL);
    // A checkpoint would hold up the threads that want the lock which this one may just have taken.
    if (mcx_after(name, "pthread_") || mcx_after(name, "sem") || mcx_after(name, "cnd_") ||
        mcx_same(name, "flock"))
        mcx_stack_discount(thread);
    else
        mcx_stack_finish(thread);
}

static MCX_NOINLINE long wrap(long a, long b, long c, long d, long e, long f,
                              enum mcx_standin entry)
{
    struct mcx_thread *thread = mcx_thread_quickly();
    if (!thread)
        return ((function *)mcx_targets[entry])(a, b, c, d, e, f);
    const uint64_t start = mcx_timer_read();
    mcx_waiting_in_call(thread, names[entry], start, NULL);
    if (thread->events.running)
        mcx_events_mute(thread, true);
    const long result = mcx_call_and_rest(thread, entry, (long[]){a, b, c, d, e, f});
    if (thread->events.muted)
        mcx_events_mute(thread, false);
    // A signal handler may have forked meanwhile, or made such a call of its own.
    if (mcx_timer_read() - start > mcx_ticks_from_ns(MCX_SHORTEST_BLOCK_NS) &&
        thread == mcx_thread_peek()) {
        mcx_waiting_in_call(thread, names[entry], start, NULL);
        note_long_call(thread, names[entry], start);
    }
    mcx_waiting_in_call(thread, NULL, 0, NULL);
    return result;
}

#define MCX_WAIT(name, shown)                                                                      \
    MCX_DEFINE_STANDIN(long, name, (long a, long b, long c, long d, long e, long f))               \
    {                                                                                              \
        return wrap(a, b, c, d, e, f, MCX_ENTRY_##name);                                           \
    }
#include "libmcount/life/standins.def"

static bool is_own_recursive(const pthread_mutex_t *mutex)
{
    const struct mcx_thread *thread = mcx_thread_quickly();
    return thread && (mutex->__data.__kind & 3) == PTHREAD_MUTEX_RECURSIVE &&
           __atomic_load_n(&mutex->__data.__owner, __ATOMIC_RELAXED) == thread->identity.tid;
}

// Taking a free lock costs less than reading the timer.
MCX_DEFINE_STANDIN(int, pthread_mutex_lock, (pthread_mutex_t * mutex))
{
    if (MCX_UNLIKELY(__atomic_load_n(&mutex->__data.__lock, __ATOMIC_RELAXED)) &&
        !is_own_recursive(mutex))
        return (int)wrap((long)mutex, 0, 0, 0, 0, 0, MCX_ENTRY_pthread_mutex_lock);
    return MCX_TARGET(pthread_mutex_lock)(mutex);
}
