#include "libmcount/sampling/uring.h"

#include <ucontext.h>

#include "gmon/text.h"
#include "libmcount/base/message.h"
#include "libmcount/code/modules.h"

// The same on every CPU.
enum { IO_URING_ENTER = 426 };
enum { DESCRIPTOR, TO_SUBMIT, TO_COMPLETE, FLAGS };
enum { GET_EVENTS = 1, REGISTERED_RING = 16, ALL_FLAGS = 0xfff, MOST_ENTRIES = 65536 };

static bool is_ring(uint32_t descriptor)
{
    static const char ring[] = "anon_inode:[io_uring]";
    char buffer[48], target[sizeof ring] = {0};
    struct mcx_text link = mcx_text_in(buffer, sizeof buffer);
    mcx_text_add(&link, "/proc/thread-self/fd/");
    mcx_text_add_number(&link, descriptor);
    return MCX_SYS(readlinkat, AT_FDCWD, buffer, target, sizeof target) == sizeof ring - 1 &&
           mcx_same_bytes(target, ring, sizeof ring - 1);
}

// liburing makes the call itself, just after an instruction that has the number in it.
static bool follows_number(uintptr_t pc)
{
    const uint32_t number = IO_URING_ENTER;
    char code[48];
    if (!mcx_copy_code(code, pc - sizeof code, sizeof code))
        return false;
    for (size_t i = 0; i + sizeof number <= sizeof code; i++)
        if (mcx_same_bytes(code + i, &number, sizeof number))
            return true;
    return false;
}

// No other call that can wait takes a ring and three small numbers.
static bool is_enter(const struct mcx_finished_call *call, uintptr_t pc)
{
    if (call->number >= 0)
        return call->number == IO_URING_ENTER;
    const uintptr_t *arguments = call->arguments;
    const uint32_t flags = (uint32_t)arguments[FLAGS];
    if ((uint32_t)arguments[TO_SUBMIT] > MOST_ENTRIES ||
        (uint32_t)arguments[TO_COMPLETE] > MOST_ENTRIES || flags > ALL_FLAGS ||
        (uint32_t)arguments[DESCRIPTOR] > INT32_MAX / 2)
        return false;
    return flags & REGISTERED_RING ? follows_number(pc) : is_ring((uint32_t)arguments[DESCRIPTOR]);
}

// The program's signal would have ended the wait too. It is still pending, as we block them all.
static bool other_signal_is_due(const ucontext_t *context)
{
    uint64_t pending = 0, blocked;
    mcx_copy(&blocked, &context->uc_sigmask, sizeof blocked);
    MCX_SYS(rt_sigpending, &pending, sizeof pending);
    return pending & ~blocked & ~MCX_LIBC_SIGNALS;
}

bool mcx_uring_was_interrupted(void *context)
{
    struct mcx_finished_call call;
    if (!mcx_arch_finished_call(context, mcx_copy_code, &call) ||
        !is_enter(&call, mcx_arch_signal_registers(context).pc))
        return false;
    if (call.result == -EINTR && call.arguments[FLAGS] & GET_EVENTS &&
        !other_signal_is_due(context))
        mcx_arch_repeat_call(context, IO_URING_ENTER);
    return true;
}
