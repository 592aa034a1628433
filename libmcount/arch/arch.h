// What a port supplies, and the calls that its assembly makes. doc/porting.md lists the files.
//
// Its cpu.h adds the inline parts, for which arch/generic/cpu.h is the pattern.
#ifndef MCX_ARCH_H
#define MCX_ARCH_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cpu.h"

// As much of a frame's state as unwinding needs.
struct mcx_registers {
    uintptr_t pc;
    uintptr_t sp;
    uintptr_t fp;
    uintptr_t link; // the register that holds the return address, on CPUs that have one
};

struct mcx_callee;
struct mcx_site;

// Calls `function`, which may use libc, and keeps whatever state the hooks' assembly does not
// save, errno aside. Does nothing and returns false if memory ran out.
bool mcx_arch_call_libc(void (*function)(void *), void *argument);

// False under a hardware shadow stack, which forbids changing a return address.
bool mcx_arch_can_redirect(void);

// Whether the code at a return address reads that address back from the stack, once returned to.
bool mcx_arch_checks_return(uintptr_t return_address);

// Corrects `registers` for anything that the compiler did around a hook's call without a word in
// the unwind tables.
void mcx_arch_fix_hook_registers(struct mcx_registers *registers, int hook);

// Settles a -pg site's `rule` and `usual`. If `have_rule`, the unwind tables have given a rule.
// Returns whether the return address may be replaced.
bool mcx_arch_inspect_site(struct mcx_site *site, const struct mcx_registers *registers, int hook,
                           bool have_rule);

// Whether the site's function may leave by a jump to the address in `word`, directly or by the PLT.
bool mcx_arch_may_jump_through(const struct mcx_site *site, uintptr_t word);

// Makes a call of `callee` return to `address`. False if that cannot be done, which is never so if
// mcx_arch_inspect_site has allowed it.
bool mcx_arch_set_return_address(const struct mcx_callee *callee, uintptr_t *slot,
                                 uintptr_t address);

// Whether this can be the `return_gap` of a function whose unwind table has not settled it.
bool mcx_arch_may_have_return_gap(const struct mcx_callee *callee, uintptr_t gap);

// The return address of the function that called a -pg hook, before anything is known of it; or 0.
uintptr_t mcx_arch_guess_return_address(const struct mcx_registers *registers, int hook);

// Where the call before `return_address` goes, if it is a direct one; else 0. Reads no code below
// `lowest`.
uintptr_t mcx_arch_call_target(uintptr_t return_address, uintptr_t lowest);

// Whether the code at `pc`, which may not be mapped, ends a signal handler. It need not know code
// that has an unwind table.
bool mcx_arch_is_signal_return(uintptr_t pc);

// A signal handler's third argument, given the registers with which it returns. May not be mapped.
const void *mcx_arch_signal_context(const struct mcx_registers *registers);

// The interrupted code's registers, from a signal handler's third argument.
struct mcx_registers mcx_arch_signal_registers(const void *context);

// What SA_RESTORER wants, in ports that define MCX_ARCH_NEEDS_RESTORER.
void mcx_arch_signal_return(void);

// An empty function as -pg compiles it.
void mcx_arch_probe(void);

// MCX_STUB_COUNT stubs. Each calls the exit hook, then goes to the address in mcx_stub_targets.
extern const char mcx_stubs[] __attribute__((visibility("hidden")));

// The slow paths, which do all that the fast ones do. `registers` are those of the hook's caller
// once the hook has returned. The caller has saved every general register that a C call may change.
void mcx_pg_enter(struct mcx_registers *registers, int hook);

// `registers->pc` is inside the stub, and `slot` is a word below the stack pointer.
void mcx_pg_exit(struct mcx_registers *registers, uintptr_t slot);

// For the shims: returns where to go on to. `return_address` is the shim's, and may be changed.
uintptr_t mcx_shim(struct mcx_registers *registers, uintptr_t *return_address, unsigned index);

// The stubs' personality routine.
int mcx_stub_personality(int version, int actions);

#endif
