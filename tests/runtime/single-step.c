// Under stepper.c, has each instruction of the hooks interrupted by a handler that makes the very
// calls that it interrupted, and then unwinds the stack.
#include "../programs/scenario.h"
#include "stepping.h"

#include <unwind.h>

static volatile long interruptions, leaves, tails, nests, colds;
static void (*volatile subject)(void);

HELPER void request(int what)
{
    const uint64_t counter = __builtin_ia32_rdtsc();
    __asm__ volatile("int3" ::"a"(what), "c"((uint32_t)counter), "d"((uint32_t)(counter >> 32))
                     : "memory");
}

// One instruction, so that the handler cannot make the test's own counts go wrong.
#define COUNT(counter) __atomic_fetch_add(&(counter), 1, __ATOMIC_RELAXED)

KEEP void leaf(void)
{
    COUNT(leaves);
}

KEEP void tail(void)
{
    COUNT(tails);
    leaf();
}

KEEP void nest(void)
{
    tail();
    COUNT(nests);
}

KEEP void cold(void)
{
    COUNT(colds);
}

KEEP void call_subject(void)
{
    subject();
    EFFECT();
}

int main(void);

UNHOOKED static _Unwind_Reason_Code find_main(struct _Unwind_Context *frame, void *found)
{
    *(bool *)found |= _Unwind_GetRegionStart(frame) == (uintptr_t)main;
    return _URC_NO_REASON;
}

UNHOOKED static void handler(int number)
{
    bool found = false;
    call_subject();
    _Unwind_Backtrace(find_main, &found);
    CHECK(number == SIGUSR1 && found);
    interruptions++;
    request(HANDLER_DONE);
}

// Returns how many times the call was interrupted.
UNHOOKED KEEP static long stepped_call(int how)
{
    const long before = interruptions;
    if (how != AT_EVERY_STEP)
        call_subject();
    request(how);
    call_subject();
    request(STOP_STEPPING);
    return interruptions - before;
}

KEEP void afterwards(void)
{
    SPEND(20);
}

HELPER void step_through(void (*function)(void))
{
    int steps = 0;
    subject = function;
    CHECK(stepped_call(AT_EVERY_STEP) > 20);
    while (stepped_call(steps) > 0)
        steps++;
    printf("%d instructions\n", steps);
}

int main(void)
{
    handle(SIGUSR1, handler, 0);
    step_through(tail);
    subject = nest;
    for (int i = 0; i < HOT; i++)
        call_subject();
    step_through(nest);
    subject = cold;
    CHECK(stepped_call(AT_EVERY_STEP) > 20);
    afterwards();
    state_calls("leaf", leaves);
    state_calls("tail", tails);
    state_calls("nest", nests);
    state_calls("cold", colds);
}
