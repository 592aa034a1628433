#include "libmcount/track/events.h"

#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "gmon/text.h"
#include "libmcount/base/losses.h"
#include "libmcount/base/message.h"
#include "libmcount/base/options.h"
#include "libmcount/base/sys.h"
#include "libmcount/track/identity.h"

enum { SAMPLES_PER_SECOND = 1000, LOWEST_DESCRIPTOR = 512 };

// Where counters are too few, the kernel runs each for part of the time.
struct reading {
    uint64_t count, enabled_ns, running_ns;
};

#define L1_READS(result)                                                                           \
    (PERF_COUNT_HW_CACHE_L1D | PERF_COUNT_HW_CACHE_OP_READ << 8 | (result) << 16)

static const struct {
    uint32_t type;
    uint32_t config;
} events[MCX_METRICS] = {
    [MCX_METRIC_INSTRUCTIONS] = {PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    [MCX_METRIC_CYCLES] = {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    [MCX_METRIC_L1_READS] = {PERF_TYPE_HW_CACHE, L1_READS(PERF_COUNT_HW_CACHE_RESULT_ACCESS)},
    [MCX_METRIC_L1_MISSES] = {PERF_TYPE_HW_CACHE, L1_READS(PERF_COUNT_HW_CACHE_RESULT_MISS)},
    [MCX_METRIC_CACHE_MISSES] = {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
    [MCX_METRIC_BRANCH_MISSES] = {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    [MCX_METRIC_PAGE_FAULTS] = {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
};

// These are set once, at start-up. A hybrid CPU has a counter for each kind of core.
static uint64_t rate, core_types[MCX_CORE_KINDS];
static size_t kinds = 1;

static int highest_descriptor = -1;

// The thread whose counters another is reading, and which must not close them yet.
static const struct mcx_thread *being_read;

static int open_event(size_t kind, bool sampled)
{
    const struct perf_event_attr attributes = {
        .size = PERF_ATTR_SIZE_VER0,
        .type = events[mcx_options->metric].type,
        .config = events[mcx_options->metric].config | core_types[kind] << 32,
        .freq = sampled,
        .sample_freq = sampled ? rate : 0,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .exclude_kernel = 1,
        .exclude_hv = 1};
    return (int)MCX_SYS(perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

// 0 if there is no such file.
static uint64_t number_in(const char *path)
{
    char text[16];
    return mcx_sys_read_text(path, text, sizeof text) ? mcx_decimal(text) : 0;
}

static void find_core_types(void)
{
    if (events[mcx_options->metric].type == PERF_TYPE_SOFTWARE)
        return;
    core_types[0] = number_in("/sys/bus/event_source/devices/cpu_core/type");
    core_types[1] = number_in("/sys/bus/event_source/devices/cpu_atom/type");
    kinds = core_types[1] ? 2 : 1;
}

// The kernel refuses a higher rate, in the same words as for a counter that it lacks.
static void choose_rate(void)
{
    const uint64_t most = number_in("/proc/sys/kernel/perf_event_max_sample_rate");
    rate = most ? mcx_min(most, SAMPLES_PER_SECOND) : SAMPLES_PER_SECOND;
    if (rate == SAMPLES_PER_SECOND)
        return;
    char digits[8];
    struct mcx_text text = mcx_text_in(digits, sizeof digits);
    mcx_text_add_number(&text, rate);
    MCX_SAY("taking only ", digits, " samples a second, as kernel.perf_event_max_sample_rate",
            " allows no more (raise it to 1000)");
}

const char *mcx_events_obstacle(void)
{
    const char *obstacle = "this machine has no such counter";
    find_core_types();
    choose_rate();
    for (size_t kind = 0; kind < kinds && obstacle; kind++) {
        const int descriptor = open_event(kind, true);
        if (descriptor == -EACCES || descriptor == -EPERM)
            return "perf_event is denied, by kernel.perf_event_paranoid or a sandbox";
        if (descriptor >= 0 && MCX_SYS(close, descriptor) == 0)
            obstacle = NULL;
    }
    return obstacle;
}

// Programs count on getting the lowest free descriptors.
static int move_up(int descriptor)
{
    int moved = -EINVAL, highest = MCX_LOAD(highest_descriptor);
    for (int lowest = LOWEST_DESCRIPTOR; moved == -EINVAL && lowest; lowest /= 2)
        moved = (int)MCX_SYS(fcntl, descriptor, F_DUPFD_CLOEXEC, lowest);
    MCX_SYS(close, descriptor);
    while (moved > highest && !MCX_SWAP_IF(highest_descriptor, highest, moved))
        highest = MCX_LOAD(highest_descriptor);
    return moved;
}

// The program may have closed the descriptor, and opened something else under its number.
static bool is_open(const struct mcx_event_counter *counter)
{
    uint64_t id = 0;
    return MCX_SYS(ioctl, counter->descriptor, PERF_EVENT_IOC_ID, &id) == 0 && id == counter->id;
}

// The mapping keeps the signals coming if the descriptor is closed, so that is soon noticed.
static bool open_counter(struct mcx_event_counter *counter, size_t kind, int signal)
{
    const struct f_owner_ex owner = {F_OWNER_TID, mcx_tid()};
    const int opened = open_event(kind, signal), descriptor = opened < 0 ? opened : move_up(opened);
    if (descriptor < 0)
        return false;
    counter->descriptor = descriptor;
    MCX_SYS(ioctl, descriptor, PERF_EVENT_IOC_ID, &counter->id);
    counter->page = mcx_sys_map(MCX_SMALLEST_PAGE, PROT_READ, MAP_SHARED, descriptor);
    if (signal && MCX_SYS(fcntl, descriptor, F_SETOWN_EX, &owner) == 0 &&
        MCX_SYS(fcntl, descriptor, F_SETSIG, signal) == 0)
        MCX_SYS(fcntl, descriptor, F_SETFL, O_ASYNC);
    return true;
}

bool mcx_events_start(struct mcx_thread *thread, int signal)
{
    struct mcx_events *own = MCX_OWN(thread, events);
    bool running = false;
    own->earlier = own->charged;
    own->signal = signal;
    own->shared = false;
    for (size_t kind = 0; kind < kinds; kind++)
        running |= open_counter(&own->counters[kind], kind, signal);
    MCX_STORE(own->running, running);
    return running;
}

void mcx_events_stop(struct mcx_thread *thread)
{
    struct mcx_events *own = MCX_OWN(thread, events);
    __atomic_store_n(&own->running, false, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(&being_read, __ATOMIC_SEQ_CST) == thread)
        MCX_SYS(sched_yield, 0);
    for (struct mcx_event_counter *counter = own->counters; counter < own->counters + kinds;
         *counter++ = (struct mcx_event_counter){0}) {
        if (counter->id && is_open(counter))
            MCX_SYS(close, counter->descriptor);
        if (counter->page)
            MCX_SYS(munmap, counter->page, MCX_SMALLEST_PAGE);
    }
}

void mcx_events_mute(struct mcx_thread *thread, bool muted)
{
    struct mcx_events *own = MCX_OWN(thread, events);
    own->muted = muted;
    for (size_t kind = 0; kind < kinds && own->signal; kind++)
        if (own->counters[kind].id && is_open(&own->counters[kind]))
            MCX_SYS(fcntl, own->counters[kind].descriptor, F_SETFL, muted ? 0 : O_ASYNC);
}

void mcx_events_forked(int signal)
{
    for (; highest_descriptor >= 0; highest_descriptor--)
        if (MCX_SYS(fcntl, highest_descriptor, F_GETSIG) == signal)
            MCX_SYS(close, highest_descriptor);
    being_read = NULL;
}

// Each kind of core counts only while the thread runs on it. False if a descriptor has gone.
static bool read_counters(const struct mcx_events *own, struct reading *sum)
{
    *sum = (struct reading){0, 0, 0};
    for (size_t kind = 0; kind < kinds; kind++) {
        const struct mcx_event_counter *counter = &own->counters[kind];
        struct reading part = {0, 0, 0};
        if (counter->id &&
            (!is_open(counter) || MCX_SYS(read, counter->descriptor, &part, sizeof part) < 0))
            return false;
        sum->count += part.count;
        sum->enabled_ns = mcx_max(sum->enabled_ns, part.enabled_ns);
        sum->running_ns += part.running_ns;
    }
    return true;
}

// The counters of a hybrid CPU start and are read at different moments, which is no sharing.
static bool has_taken_turns(struct reading reading)
{
    enum { SLACK_NS = 1000000 };
    return reading.running_ns + SLACK_NS < reading.enabled_ns - reading.enabled_ns / 100;
}

static uint64_t total(const struct mcx_events *own, struct reading reading)
{
    return own->earlier + (has_taken_turns(reading)
                               ? mcx_scale(reading.count, reading.enabled_ns, reading.running_ns)
                               : reading.count);
}

// The events since the last reading are lost. A vfork child leaves its parent's counters alone.
static MCX_NOINLINE void reopen(struct mcx_thread *thread)
{
    const uint64_t mask = mcx_sys_block_signals();
    if (mcx_thread_is_caller(thread)) {
        mcx_events_stop(thread);
        if (!mcx_events_start(thread, thread->events.signal))
            mcx_lose(MCX_LOSS_SAMPLER);
    }
    mcx_sys_restore_signals(mask);
}

uint64_t mcx_events_charge(struct mcx_thread *thread)
{
    struct mcx_events *own = MCX_OWN(thread, events);
    const uint64_t before = own->charged;
    struct reading reading;
    if (!own->running)
        return 0;
    if (own->muted && !thread->waiting.call)
        mcx_events_mute(thread, false);
    if (!read_counters(own, &reading)) {
        reopen(thread);
        return 0;
    }
    if (has_taken_turns(reading) && !own->shared) {
        own->shared = true;
        mcx_lose(MCX_LOSS_MULTIPLEXED);
    }
    // If `charged` has moved, a signal handler has charged these events.
    const uint64_t now = mcx_max(before, total(own, reading));
    return MCX_SWAP_IF(own->charged, before, now) ? now - before : 0;
}

void mcx_events_discount(struct mcx_thread *thread)
{
    mcx_arch_add(&MCX_OWN(thread, events)->overhead, mcx_events_charge(thread));
}

uint64_t mcx_events_uncharged(const struct mcx_thread *thread)
{
    const struct mcx_events *own = &thread->events;
    struct reading reading;
    __atomic_store_n(&being_read, mcx_thread_is_caller(thread) ? NULL : thread, __ATOMIC_SEQ_CST);
    const bool read =
        __atomic_load_n(&own->running, __ATOMIC_SEQ_CST) && read_counters(own, &reading);
    const uint64_t now = read ? total(own, reading) : 0;
    MCX_STORE(being_read, NULL);
    return mcx_excess(now, mcx_load_64(&own->charged));
}
