// Puts the shadow stack right when control has gone somewhere unseen, by walking the real stack.
// Usable from hooks and signal handlers.
#ifndef MCX_RECOVERY_H
#define MCX_RECOVERY_H

#include "libmcount/track/unwind.h"

// Makes the top frame the nearest live one, and returns the path from it to the running code.
// Failing a walk of the real stack, frames at or below `slot` are taken to be dead.
struct mcx_path *mcx_recover(struct mcx_thread *thread, const struct mcx_registers *registers,
                             enum mcx_unwind_start start, uintptr_t slot);

// The path of the code that is running at this return address. Changes no frame.
struct mcx_path *mcx_recovery_find_path(struct mcx_thread *thread,
                                        const struct mcx_registers *registers);

// Does so if there has been a jump. `registers` are those of a runtime call's caller.
void mcx_recover_from_jump(struct mcx_thread *thread, const struct mcx_registers *registers);

// A whole slow path, for a call to longjmp or the like from `registers`.
void mcx_recovery_expect_jump(struct mcx_thread *thread, const struct mcx_registers *registers,
                              bool same_stack);

// A call has ended that has no frame here: its fiber was suspended, or began on another thread.
void mcx_recover_untracked(struct mcx_thread *thread, const struct mcx_registers *registers,
                           enum mcx_unwind_start start, struct mcx_function *function);

#endif
