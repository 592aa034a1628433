#include "libmcount/sampling/altstack.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>

#include "libmcount/base/pages.h"

enum { GUARD = MCX_ARCH_PAGE_SIZE };

// The traditional SIGSTKSZ: room for the program's handler, and for a signal of ours on top of it.
enum { SMALLEST_SHARED = 8192 };

static size_t size;

// The program's SA_ONSTACK handlers run here too, so it is as large as a thread's usual stack while
// addresses are plentiful. Only what is used costs memory.
void mcx_altstack_prepare(void)
{
    enum { SMALLEST = 64 << 10, LARGEST = MCX_WORD == 8 ? 8 << 20 : 256 << 10, SHARE = 8192 };
    uint64_t limit[2] = {UINT64_MAX, UINT64_MAX};
    MCX_SYS(prlimit64, 0, RLIMIT_AS, NULL, limit);
    size = (size_t)mcx_max(mcx_min(limit[0] / SHARE, LARGEST), SMALLEST) / GUARD * GUARD;
}

static stack_t our_stack(const struct mcx_thread *thread)
{
    return (stack_t){.ss_sp = thread->altstack.memory, .ss_size = size};
}

bool mcx_altstack_provide(struct mcx_thread *thread)
{
    if (!thread->altstack.memory) {
        char *pages = mcx_pages_map(GUARD + size);
        if (!pages)
            return false;
        MCX_SYS(mprotect, pages, GUARD, PROT_NONE);
        MCX_OWN(thread, altstack)->memory = pages + GUARD;
    }
    stack_t stack = {.ss_flags = SS_DISABLE};
    MCX_SYS(sigaltstack, NULL, &stack);
    if (!(stack.ss_flags & SS_DISABLE))
        return stack.ss_size >= SMALLEST_SHARED;
    stack = our_stack(thread);
    return MCX_SYS(sigaltstack, &stack, NULL) == 0;
}

void mcx_altstack_run(const struct mcx_thread *thread, void (*work)(void *), void *argument)
{
    char *memory = thread->altstack.memory;
    if (!memory || (uintptr_t)&memory - (uintptr_t)memory < size)
        work(argument);
    else
        mcx_arch_call_on_stack(work, argument, memory + size);
}

void mcx_altstack_keep(const struct mcx_thread *thread, void *context)
{
    stack_t *restored = &((ucontext_t *)context)->uc_stack;
    if (restored->ss_size == 0 && thread->altstack.memory)
        *restored = our_stack(thread);
}

bool mcx_altstack_is_ours(const struct mcx_thread *thread, const stack_t *stack)
{
    return stack->ss_sp && stack->ss_sp == thread->altstack.memory;
}

void mcx_altstack_inherit(struct mcx_thread *thread, const struct mcx_thread *parent)
{
    *MCX_OWN(thread, altstack) = parent->altstack;
}
