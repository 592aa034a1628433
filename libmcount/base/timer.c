#include "libmcount/base/timer.h"

#include <link.h>
#include <sys/auxv.h>

#include "gmon/text.h"
#include "libmcount/base/options.h"
#include "libmcount/base/sys.h"

enum { RATE_BITS = 24, FIRST_BASELINE_NS = 20000, LAST_BASELINE_NS = 200000000 };

struct reading {
    uint64_t ticks;
    uint64_t ns;
};

static bool is_counter;
static int (*vdso_clock)(clockid_t, struct mcx_timespec *);
static uint32_t rate = 1 << RATE_BITS; // ticks per nanosecond, in fixed point
static struct reading origin;
static uint64_t next_refinement = UINT64_MAX;

// libc's clock_gettime may have been replaced, by a sanitizer or a fake clock.
static void find_vdso_clock(mcx_finder *find)
{
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return;
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)((const char *)header + header->e_phoff);
    for (size_t i = 0; i < header->e_phnum; i++) {
        if (segments[i].p_type != PT_DYNAMIC)
            continue;
        uintptr_t dynamic = (uintptr_t)header + segments[i].p_offset;
        vdso_clock = (int (*)(clockid_t, struct mcx_timespec *))find(
            (const void *)dynamic, dynamic - segments[i].p_vaddr, MCX_ARCH_VDSO_CLOCK);
    }
}

uint64_t mcx_timer_system(void)
{
    return mcx_sys_clock(CLOCK_MONOTONIC);
}

uint64_t mcx_timer_of_day(void)
{
    struct mcx_timespec time;
    return vdso_clock && vdso_clock(CLOCK_REALTIME, &time) == 0 ? mcx_nanoseconds(time)
                                                                : mcx_sys_clock(CLOCK_REALTIME);
}

// The vDSO starts again at each clock interrupt, so a debugger cannot step through it. Hooks
// therefore use it only where there is no counter.
static uint64_t read_vdso(void)
{
    struct mcx_timespec time;
    if (vdso_clock && vdso_clock(CLOCK_MONOTONIC, &time) == 0)
        return mcx_nanoseconds(time);
    return mcx_timer_system();
}

// The kernel withdraws a clock source that it has caught drifting, or differing between CPUs.
static bool kernel_distrusts_counter(void)
{
    char sources[256];
    if (!mcx_sys_read_text("/sys/devices/system/clocksource/clocksource0/available_clocksource",
                           sources, sizeof sources))
        return false;
    for (const char *at = sources; *at; at++)
        if (mcx_after(at, MCX_ARCH_CLOCKSOURCE))
            return false;
    return true;
}

// The tightest of a few tries, since an interrupt may come between the reads.
static struct reading read_both(uint64_t (*system_timer)(void))
{
    struct reading best = {0, 0};
    uint64_t narrowest = UINT64_MAX;
    for (int i = 0; i < 4; i++) {
        uint64_t before = mcx_arch_counter();
        uint64_t ns = system_timer();
        uint64_t width = mcx_arch_counter() - before;
        if (width < narrowest) {
            narrowest = width;
            best = (struct reading){before + width / 2, ns};
        }
    }
    return best;
}

static bool measure_rate(struct reading now)
{
    uint64_t ticks = now.ticks - origin.ticks;
    uint64_t ns = now.ns - origin.ns;
    uint64_t measured = mcx_scale(ticks, 1 << RATE_BITS, ns);
    // Once the rate is known well, a change means that the counter jumped.
    bool plausible = measured > 0 && measured <= UINT32_MAX &&
                     (next_refinement == UINT64_MAX ||
                      (measured > rate - rate / 8 && measured < (uint64_t)rate + rate / 8));
    if (plausible)
        rate = (uint32_t)measured;
    next_refinement = plausible && ns < LAST_BASELINE_NS ? now.ticks + ticks : UINT64_MAX;
    return plausible;
}

void mcx_timer_start(mcx_finder *find)
{
    find_vdso_clock(find);
    if (!MCX_ARCH_HAS_COUNTER || mcx_options->timer == MCX_TIMER_SYSTEM)
        return;
    origin = read_both(read_vdso);
    if (mcx_options->timer == MCX_TIMER_AUTO &&
        (!mcx_arch_counter_is_invariant() || kernel_distrusts_counter()))
        return;
    for (uint64_t now = origin.ns; now && now - origin.ns < FIRST_BASELINE_NS;)
        now = read_vdso();
    is_counter = measure_rate(read_both(read_vdso));
}

bool mcx_timer_is_counter(void)
{
    return is_counter;
}

uint64_t mcx_timer_read(void)
{
    return is_counter ? mcx_arch_counter() : read_vdso();
}

void mcx_timer_refine(uint64_t now)
{
    if (now >= next_refinement)
        measure_rate(read_both(mcx_timer_system));
}

uint64_t mcx_ticks_from_ns(uint64_t ns)
{
    uint64_t low = ns & ((1 << RATE_BITS) - 1);
    return (ns >> RATE_BITS) * rate + (low * rate >> RATE_BITS);
}

uint64_t mcx_ns_from_ticks(uint64_t ticks)
{
    return mcx_scale(ticks, 1 << RATE_BITS, rate);
}
