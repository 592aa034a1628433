// The self-test's look at the CPU's counter, through the same port that the runtime uses.
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>

#include "cpu.h"
#include "tools/common/clock.h"

enum { INTERVALS = 6, INTERVAL_NS = 25000000, MOVING_NS = 50000000 };

struct reading {
    uint64_t ticks, ns;
};

// This takes the closest of several pairs, since the thread may be interrupted between two clocks.
static struct reading read_pair(void)
{
    struct reading closest = {0};
    uint64_t least = UINT64_MAX;
    for (int tries = 0; tries < 16; tries++) {
        uint64_t early = clock_ns(CLOCK_MONOTONIC_RAW);
        uint64_t ticks = mcx_arch_counter();
        uint64_t late = clock_ns(CLOCK_MONOTONIC_RAW);
        if (late - early < least) {
            least = late - early;
            closest = (struct reading){ticks, early + least / 2};
        }
    }
    return closest;
}

static double rate_while(bool sleeping)
{
    struct reading start = read_pair();
    while (clock_ns(CLOCK_MONOTONIC_RAW) - start.ns < INTERVAL_NS)
        if (sleeping)
            nanosleep(&(struct timespec){.tv_nsec = INTERVAL_NS}, NULL);
    struct reading end = read_pair();
    return (double)(int64_t)(end.ticks - start.ticks) * 1e9 / (double)(end.ns - start.ns);
}

static void print_rates(void)
{
    double slowest = rate_while(false);
    double fastest = slowest;
    for (int i = 1; i < INTERVALS; i++) {
        double rate = rate_while(i % 2);
        slowest = rate < slowest ? rate : slowest;
        fastest = rate > fastest ? rate : fastest;
    }
    printf("slowest_hz %.0f\nfastest_hz %.0f\n", slowest, fastest);
}

// How far the counter goes while the thread moves to `cpu`.
static int64_t move_to(size_t cpu)
{
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(cpu, &only);
    uint64_t before = mcx_arch_counter();
    sched_setaffinity(0, sizeof only, &only);
    return (int64_t)(mcx_arch_counter() - before);
}

// A move takes time, so a counter that lags shows as a step back on the way there or back. If none
// does, the quickest round trip bounds the difference.
static int64_t visit(size_t home, size_t cpu, uint64_t ns, unsigned *steps_back)
{
    int64_t quickest = INT64_MAX;
    uint64_t start = clock_ns(CLOCK_MONOTONIC_RAW);
    do {
        int64_t there = move_to(cpu);
        int64_t back = move_to(home);
        *steps_back += there < 0 || back < 0;
        quickest = there + back < quickest ? there + back : quickest;
    } while (clock_ns(CLOCK_MONOTONIC_RAW) - start < ns);
    return quickest;
}

static void print_agreement(const cpu_set_t *allowed, size_t home)
{
    unsigned cpus = (unsigned)CPU_COUNT(allowed);
    unsigned steps_back = 0;
    int64_t skew = 0;
    for (size_t cpu = home + 1; cpu < CPU_SETSIZE; cpu++) {
        int64_t bound =
            CPU_ISSET(cpu, allowed) ? visit(home, cpu, MOVING_NS / cpus, &steps_back) : 0;
        skew = bound > skew ? bound : skew;
    }
    printf("cpus %u\nsteps_back %u\nskew_ticks %" PRId64 "\n", cpus, steps_back, skew);
}

int main(void)
{
    printf("has_counter %d\n", MCX_ARCH_HAS_COUNTER);
    if (!MCX_ARCH_HAS_COUNTER)
        return 0;
    printf("invariant %d\n", mcx_arch_counter_is_invariant());

    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
        sched_setaffinity(0, sizeof allowed, &allowed) != 0)
        CPU_ZERO(&allowed);
    size_t home = 0;
    while (home < CPU_SETSIZE && !CPU_ISSET(home, &allowed))
        home++;
    move_to(home);
    print_rates();
    print_agreement(&allowed, home);
    return 0;
}
