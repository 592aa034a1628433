#include "libmcount/output/dump.h"

#include "libmcount/base/message.h"
#include "libmcount/base/options.h"
#include "libmcount/base/process.h"
#include "libmcount/base/timer.h"
#include "libmcount/code/modules.h"
#include "libmcount/output/build.h"
#include "libmcount/output/claim.h"
#include "libmcount/output/files.h"
#include "libmcount/output/history.h"
#include "libmcount/output/lock.h"
#include "libmcount/output/slices.h"
#include "libmcount/track/identity.h"
#include "libmcount/track/local.h"
#include "libmcount/track/stack.h"

// Set aside, so that a program that has run out of memory still gets a profile.
static char reserve[4 << 20] __attribute__((aligned(64)));

static int finished_pid, ending_pid;

// Standard error is the program's. It gets a line only if counts are missing, or something that the
// user has asked for. The report and mcountx-check tell of every loss.
static bool is_worth_a_line(const struct mcx_profile *profile, uint64_t kind)
{
    switch (kind) {
    case MCX_LOSS_CALLS:
    case MCX_LOSS_MEMORY:
    case MCX_LOSS_REGION_ENDS:
    case MCX_LOSS_REGION_OPENS:
    case MCX_LOSS_REGIONS:
    case MCX_LOSS_MULTIPLEXED:
        return true;
    case MCX_LOSS_SAMPLER:
    case MCX_LOSS_SIGNAL_STACK:
        return profile->run.flags & MCX_RUN_LINES;
    default:
        return false;
    }
}

static void tell_losses(const struct mcx_profile *profile)
{
    char buffer[400];
    struct mcx_text text = mcx_text_in(buffer, sizeof buffer);
    for (const struct mcx_loss *loss = profile->losses;
         loss < profile->losses + profile->loss_count; loss++) {
        if (!is_worth_a_line(profile, loss->kind))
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
    MCX_EACH_THREAD (thread)
        if (thread->records.stats.pool.count || thread->records.regions.pool.count)
            return true;
    return mcx_executable->anchor.end;
}

static int write_profile(enum mcx_occasion occasion, int signal)
{
    static const uint64_t flags[] = {[MCX_ON_REQUEST] = MCX_RUN_DUMPED,
                                     [MCX_FOR_CHECKPOINT] = MCX_RUN_CHECKPOINT,
                                     [MCX_BEFORE_EXEC] = MCX_RUN_EXEC,
                                     [MCX_NEAR_END] = 0,
                                     [MCX_AT_END] = 0};
    static struct mcx_draft draft;
    const bool checkpoint = occasion == MCX_FOR_CHECKPOINT;
    draft = (struct mcx_draft){.string_capacity = 0};
    mcx_arena_lend(&draft.arena, reserve, sizeof reserve);
    int error = ENOMEM;
    if (occasion == MCX_AT_END && !signal)
        mcx_options_read_prefix();
    draft.profile.run.flags = flags[occasion];
    draft.profile.run.signal = (uint64_t)signal;
    if (mcx_draft_build(&draft, occasion == MCX_AT_END && !signal)) {
        mcx_history_stamp(&draft.profile.run);
        error = mcx_files_write(&draft);
    } else if (!checkpoint) {
        MCX_SAY("cannot write the profile: out of memory (raise the limit on memory)");
    }
    if (occasion == MCX_AT_END && !error)
        tell_losses(&draft.profile);
    mcx_arena_release(draft.arena);
    return error;
}

// The calling thread's records stand still meanwhile, so they show whether the writer changes any.
static uint64_t fingerprint(const struct mcx_thread *thread)
{
    return MCX_CHECKS && thread ? mcx_records_fingerprint(&thread->records) : 0;
}

static void write_checkpoint(void)
{
    write_profile(MCX_FOR_CHECKPOINT, 0);
}

static int write_between_charges(enum mcx_occasion occasion, int signal)
{
    struct mcx_thread *thread = mcx_thread_peek();
    // A checkpoint comes at the end of a slow path, whose time is the runtime's.
    if (thread && occasion == MCX_FOR_CHECKPOINT)
        mcx_stack_discount(thread);
    if (thread)
        mcx_stack_settle(thread);
    if (thread && occasion == MCX_AT_END)
        mcx_records_drop_indexes(&thread->records);
    const uint64_t before __attribute__((unused)) = fingerprint(thread);
    int error = 0;
    if (occasion == MCX_FOR_CHECKPOINT) {
        mcx_slices_run(write_checkpoint, mcx_files_let_go);
    } else {
        const struct mcx_quiet quiet = mcx_quiet_begin();
        error = write_profile(occasion, signal);
        mcx_quiet_end(quiet);
    }
    MCX_CHECK(fingerprint(thread) == before);
    if (thread)
        mcx_stack_discount(thread);
    return error;
}

void mcx_dump_announce(void)
{
    static bool announced;
    if (announced || mcx_output_is_device() || !mcx_owns_profile() || !mcx_output_lock())
        return;
    struct mcx_run run = {0};
    announced = true;
    mcx_history_stamp(&run);
    struct mcx_quiet quiet = mcx_quiet_begin();
    mcx_claim_announce(&run);
    mcx_quiet_end(quiet);
    mcx_output_unlock();
}

int mcx_dump(enum mcx_occasion occasion, int signal)
{
    if (!mcx_owns_profile() || !is_profiled())
        return 0;
    if (!(occasion == MCX_FOR_CHECKPOINT ? mcx_output_try_lock() : mcx_output_lock()))
        return EDEADLK;
    int error = 0;
    if (finished_pid != mcx_process_id() &&
        !(occasion == MCX_FOR_CHECKPOINT && ending_pid == mcx_process_id())) {
        ending_pid = occasion == MCX_NEAR_END ? mcx_process_id() : ending_pid;
        finished_pid = occasion == MCX_AT_END ? mcx_process_id() : 0;
        error = write_between_charges(occasion, signal);
    }
    mcx_output_unlock();
    return error;
}
