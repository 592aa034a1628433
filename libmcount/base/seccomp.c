#include "libmcount/base/seccomp.h"

#include <link.h>
#include <linux/audit.h>
#include <linux/seccomp.h>
#include <sys/syscall.h>

#include "gmon/text.h"

// SECCOMP_RET_LOG and those above it let a call through.
enum { LEAST_ALLOWING = 0x7ffc0000 };

struct machine {
    struct seccomp_data call;
    uint32_t a, x;
    uint32_t memory[BPF_MEMWORDS];
};

extern const ElfW(Ehdr) own_header __asm__("__ehdr_start") MCX_HIDDEN;

static struct mcx_filter *filters;

void mcx_seccomp_obey(struct mcx_filter *filter)
{
    MCX_PUSH(filters, filter);
}

void mcx_seccomp_withdraw(struct mcx_filter *filter)
{
    MCX_STORE(filter->withdrawn, true);
}

static uint32_t load(const struct machine *machine, struct sock_filter step)
{
    uint32_t value = step.k;
    if (BPF_MODE(step.code) == BPF_ABS && step.k <= sizeof machine->call - sizeof value)
        mcx_copy(&value, (const char *)&machine->call + step.k, sizeof value);
    else if (BPF_MODE(step.code) == BPF_MEM)
        value = machine->memory[step.k % BPF_MEMWORDS];
    else if (BPF_MODE(step.code) == BPF_LEN)
        value = sizeof machine->call;
    return value;
}

static uint32_t calculate(int operation, uint32_t a, uint32_t b)
{
    // clang-format off
    switch (operation) {
    case BPF_ADD: return a + b;
    case BPF_SUB: return a - b;
    case BPF_MUL: return a * b;
    case BPF_DIV: return b ? a / b : 0;
    case BPF_OR:  return a | b;
    case BPF_AND: return a & b;
    case BPF_XOR: return a ^ b;
    case BPF_LSH: return a << b % 32;
    case BPF_RSH: return a >> b % 32;
    default:      return -a;
    }
    // clang-format on
}

static uint32_t distance(struct sock_filter step, uint32_t a, uint32_t b)
{
    const int test = BPF_OP(step.code);
    const bool holds = test == BPF_JEQ   ? a == b
                       : test == BPF_JGT ? a > b
                       : test == BPF_JGE ? a >= b
                                         : a & b;
    return test == BPF_JA ? step.k : holds ? step.jt : step.jf;
}

// Jumps lead only forwards, so even a filter that the kernel will turn down comes to an end.
static uint32_t run(const struct mcx_filter *filter, struct machine *machine)
{
    for (uint64_t at = 0; at < filter->length; at++) {
        const struct sock_filter step = filter->code[at];
        const uint32_t operand = BPF_SRC(step.code) == BPF_X ? machine->x : step.k;
        switch (BPF_CLASS(step.code)) {
        case BPF_LD:
            machine->a = load(machine, step);
            break;
        case BPF_LDX:
            machine->x = load(machine, step);
            break;
        case BPF_ST:
        case BPF_STX:
            machine->memory[step.k % BPF_MEMWORDS] = step.code == BPF_ST ? machine->a : machine->x;
            break;
        case BPF_ALU:
            machine->a = calculate(BPF_OP(step.code), machine->a, operand);
            break;
        case BPF_JMP:
            at += distance(step, machine->a, operand);
            break;
        case BPF_RET:
            return BPF_RVAL(step.code) == BPF_A ? machine->a : step.k;
        default:
            if (BPF_MISCOP(step.code) == BPF_TAX)
                machine->x = machine->a;
            machine->a = machine->x;
        }
    }
    return SECCOMP_RET_KILL;
}

MCX_NOINLINE bool mcx_seccomp_allows(const struct mcx_filter *filter, long number,
                                     const long arguments[6])
{
    struct machine machine = {.call.nr = (int)number};
    machine.call.arch = own_header.e_machine | (sizeof(long) == 8 ? __AUDIT_ARCH_64BIT : 0U) |
                        (own_header.e_ident[EI_DATA] == ELFDATA2LSB ? __AUDIT_ARCH_LE : 0U);
    machine.call.instruction_pointer = (uintptr_t)mcx_seccomp_allows;
    for (size_t i = 0; i < MCX_COUNT_OF(machine.call.args); i++)
        machine.call.args[i] = (unsigned long)arguments[i];
    return (int32_t)run(filter, &machine) >= LEAST_ALLOWING;
}

bool mcx_seccomp_allows_signals(const struct mcx_filter *filter)
{
    return mcx_seccomp_allows(filter, SYS_rt_sigreturn, (const long[6]){0});
}

bool mcx_seccomp_forbids(long number, const long arguments[6])
{
    MCX_EACH (mcx_filter, filter, MCX_LOAD(filters))
        if (!MCX_LOAD(filter->withdrawn) &&
            (!mcx_seccomp_allows(filter, number, arguments) ||
             (number == SYS_rt_sigaction && !mcx_seccomp_allows_signals(filter))))
            return true;
    return false;
}
