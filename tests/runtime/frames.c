// Frames whose shape differs between CPUs and flags: each is timed, returns, and can be unwound.
#include "../programs/scenario.h"

#include <unwind.h>

struct triple {
    long values[3];
};

static int cleanups;

int main(void);

// On i386 it pops the address for its result.
KEEP struct triple triple_of(long n)
{
    if (n == HOT)
        SPEND(10);
    return (struct triple){{n, n + 1, n + 2}};
}

KEEP long large_frame(long n)
{
    volatile long room[5000];
    room[n % 5000] = n;
    if (n == HOT)
        SPEND(20);
    return room[n % 5000];
}

// On aarch64, its return address and that of its tail call are in different places.
KEEP long small_frame(long n)
{
    return large_frame(triple_of(n).values[0]);
}

KEEP long realigned(long n)
{
    volatile long aligned __attribute__((aligned(128))) = n;
    volatile char varying[n % 100 + 1];
    varying[0] = 1;
    if (n == HOT)
        SPEND(10);
    return aligned + varying[0];
}

UNHOOKED static _Unwind_Reason_Code find_main(struct _Unwind_Context *frame, void *found)
{
    *(bool *)found |= _Unwind_GetRegionStart(frame) == (uintptr_t)main;
    return _URC_NO_REASON;
}

KEEP void on_signal(int number)
{
    bool found = false;
    _Unwind_Backtrace(find_main, &found);
    CHECK(number == SIGUSR1 && found);
}

KEEP void interrupted(void)
{
    CHECK(raise(SIGUSR1) == 0);
}

UNHOOKED static void clean_up(__attribute__((unused)) int *unused)
{
    cleanups++;
}

// NOLINTNEXTLINE(misc-no-recursion)
KEEP struct triple leave_thread(int depth)
{
    __attribute__((cleanup(clean_up), unused)) int guard = 0;
    if (depth == 0)
        pthread_exit(NULL);
    return leave_thread(depth - 1);
}

KEEP void *routine(void *unused)
{
    leave_thread(9);
    return unused;
}

int main(void)
{
    long sum = 0;
    for (long n = 1; n <= HOT; n += n < 500 ? 1 : HOT - 500)
        sum += small_frame(n) + realigned(n);
    handle(SIGUSR1, on_signal, 0);
    for (int i = 0; i < 3; i++)
        interrupted();
    join_thread(start_thread(routine, NULL));
    printf("%ld %d\n", sum, cleanups);
}
