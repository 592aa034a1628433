#include "libmcount/output/dump.h"

#include "libmcount/base/message.h"
#include "libmcount/modules.h"
#include "libmcount/output/files.h"
#include "libmcount/process.h"
#include "libmcount/recording.h"

// Set aside, so that a program that has run out of memory still gets a profile.
static char reserve[4 << 20] __attribute__((aligned(16)));

static int finished_pid;

static void tell_losses(const struct mcx_profile *profile)
{
    char buffer[400];
    struct mcx_text text = mcx_text_in(buffer, sizeof buffer);
    for (const struct mcx_loss *loss = profile->losses;
         loss < profile->losses + profile->loss_count; loss++) {
        // A thread that cannot be sampled times every call instead, and loses only its lines.
        if (loss->kind == MCX_LOSS_SAMPLER && !(profile->run.flags & MCX_RUN_LINES))
            continue;
        // Nothing is missing, and all of it may be in its right place.
        if (loss->kind == MCX_LOSS_JUMPS)
            continue;
        mcx_text_add(&text, text.length ? "; " : "");
        mcx_text_add_number(&text, loss->amount);
        mcx_text_add(&text, " ");
        mcx_text_add(&text, mcx_loss_text(loss->kind));
    }
    if (text.length)
        MCX_SAY("the profile is incomplete: ", buffer, " (mcountx-check says more)");
}

// LD_PRELOAD reaches programs that are not profiled, whose files would replace the wanted ones.
static bool is_profiled(void)
{
    MCX_EACH (mcx_state, thread, MCX_LOAD(mcx_threads))
        if (thread->callees || thread->spans)
            return true;
    return mcx_executable.anchor;
}

static int write_profile(bool last, int signal)
{
    static struct mcx_snapshot snapshot;
    snapshot = (struct mcx_snapshot){.string_capacity = 0};
    mcx_arena_lend(&snapshot.arena, reserve, sizeof reserve);
    int error = ENOMEM;
    if (mcx_snapshot_take(&snapshot, last && !signal)) {
        snapshot.profile.run.signal = (uint64_t)signal;
        snapshot.profile.run.flags |= last ? 0 : MCX_RUN_DUMPED;
        error = mcx_files_write(&snapshot);
    } else {
        MCX_SAY("cannot write the profile: out of memory (raise the limit on memory)");
    }
    if (last && !error)
        tell_losses(&snapshot.profile);
    mcx_arena_release(snapshot.arena);
    return error;
}

static int dump(bool last, int signal)
{
    if (!mcx_process_owns_profile() || !is_profiled())
        return 0;
    if (!mcx_recording_lock())
        return EDEADLK;
    int error = 0;
    if (finished_pid != mcx_process.pid) {
        finished_pid = last ? mcx_process.pid : 0;
        struct mcx_quiet quiet = mcx_quiet_begin();
        struct mcx_state *thread = mcx_thread_peek();
        if (thread)
            mcx_clock_settle(thread);
        error = write_profile(last, signal);
        if (thread)
            mcx_clock_discount(thread);
        mcx_quiet_end(quiet);
    }
    mcx_recording_unlock();
    return error;
}

int mcx_dump(void)
{
    return dump(false, 0);
}

void mcx_dump_last(int signal)
{
    dump(true, signal);
}
