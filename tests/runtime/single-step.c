// Under stepper.c, has each instruction of the hooks interrupted by a handler that makes the very
// calls that it interrupted, and then unwinds the stack.
#include "../programs/scenario.h"
#include "stepping.h"

#include <unwind.h>

static volatile long interruptions, leaves, tails, nests, colds;
static void (*volatile subject)(void);

HELPER void request(int what)
{
    __asm__ volatile("int3" ::"a"(what) : "memory");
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
#ifdef __i386__
    // libc's start-up files give every module helpers for finding its GOT, with no unwind tables.
    const char *code = (const char *)_Unwind_GetIP(frame);
    if (code && *code == '\xc3')
        code -= 3;
    *(bool *)found |= code && code[0] == '\x8b' && code[2] == '\x24' && code[3] == '\xc3';
#endif
    return _URC_NO_REASON;
}

UNHOOKED static void handler(int number)
{
    bool found = false;
    call_subject();
    _Unwind_Backtrace(find_main, &found);
    CHECK(number == SIGUSR1 && found);
    interruptions++;
    request(CONTINUE);
}

// Returns how many times the call was interrupted.
UNHOOKED KEEP static long stepped_call(int how)
{
    const long before = interruptions;
    request(how);
    call_subject();
    request(CONTINUE);
    return interruptions - before;
}

KEEP void afterwards(void)
{
    SPEND(20);
}

// First with no two instructions run in a row, then with each interrupted after a quiet stretch.
HELPER void step_through(void (*function)(void))
{
    long instructions = 0;
    subject = function;
    CHECK(stepped_call(AT_EVERY_STEP) > PERIOD);
    for (int first = 0; first < PERIOD; first++)
        instructions += stepped_call(first);
    printf("%ld instructions\n", instructions);
}

int main(void)
{
    handle(SIGUSR1, handler, 0);
    step_through(leaf);
    subject = nest;
    for (int i = 0; i < HOT; i++)
        call_subject();
    step_through(nest);
    subject = cold;
    CHECK(stepped_call(AT_EVERY_STEP) > PERIOD);
    afterwards();
    state_calls("leaf", leaves);
    state_calls("tail", tails);
    state_calls("nest", nests);
    state_calls("cold", colds);
}
