// What the runtime does before the calls that need their caller's own stack. The port's assembly
// calls this, and then jumps on.
#include <dlfcn.h>

#include "libmcount/code/modules.h"
#include "libmcount/life/endings.h"
#include "libmcount/life/sandbox.h"
#include "libmcount/life/standins.h"
#include "libmcount/sampling/alarm.h"
#include "libmcount/track/local.h"
#include "libmcount/track/recovery.h"
#include "libmcount/track/stack.h"

// Returns where to go on to. `return_address` is the stand-in's, and may be changed. `arguments`
// are the call's first three.
uintptr_t mcx_before_jump(struct mcx_registers *registers, uintptr_t *return_address,
                          enum mcx_standin entry, const long *arguments);

enum action {
    LEAP,       // the time so far is the top frame's, and what follows is another's
    SWITCH,     // the same, to another stack
    LOOK_UP,    // the loader acts for the module that holds the return address
    LOAD,       // the same, and it may add objects
    LOAD_APART, // the same, with a namespace as the first argument
    REPLACE,    // the process is about to become another program
    ASK_KERNEL, // the first argument is a system call's number
};

static const uint8_t actions[MCX_ENTRIES] = {
#define MCX_JUMP(name, action) [MCX_ENTRY_##name] = (action),
#include "libmcount/life/standins.def"
};

// A tail call leaves a trampoline as the return address.
static void reveal_caller(const struct mcx_registers *registers, uintptr_t *return_address)
{
    if (!mcx_is_trampoline(*return_address))
        return;
    *return_address = mcx_trampoline_target(*return_address);
    struct mcx_thread *thread = mcx_thread_peek();
    if (thread) {
        mcx_stack_charge(thread);
        mcx_stack_leave_slot(thread, registers->sp - MCX_WORD, 0);
    }
}

// Libraries that do not announce themselves are bound at their loader's next call, which is nearly
// always a dlsym. Binding takes a lock that dlsym does not, so other calls go without.
static void follow_loader(bool loading, long flags)
{
    static __thread bool has_loaded __attribute__((tls_model("initial-exec")));
    mcx_modules_review();
    if (has_loaded)
        mcx_standins_bind(false);
    has_loaded = loading;
    if (loading && flags & RTLD_DEEPBIND)
        mcx_standins_expect_deep_binding();
}

uintptr_t mcx_before_jump(struct mcx_registers *registers, uintptr_t *return_address,
                          enum mcx_standin entry, const long *arguments)
{
    const enum action action = actions[entry];
    if (action == ASK_KERNEL) {
        if (arguments[0] == SYS_exit_group)
            mcx_before_exit();
        if (mcx_sandbox_is_request(arguments[0], arguments[1]))
            return (uintptr_t)mcx_sandbox_request;
    } else if (action == REPLACE) {
        mcx_before_exec();
    } else if (action == LEAP || action == SWITCH) {
        struct mcx_thread *thread = mcx_thread_peek();
        // A signal handler may be leaving a blocking call.
        mcx_alarm_cancel();
        if (thread)
            mcx_recovery_expect_jump(thread, registers, action == LEAP);
    } else {
        reveal_caller(registers, return_address);
        follow_loader(action != LOOK_UP, arguments[action == LOAD_APART ? 2 : 1]);
    }
    return mcx_targets[entry];
}
