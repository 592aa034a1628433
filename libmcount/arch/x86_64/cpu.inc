// x86-64: unwinders know a signal frame by these very instructions, when they have no unwind table.
    .globl mcx_arch_signal_return
    .hidden mcx_arch_signal_return
    nop
mcx_arch_signal_return:
    mov $15, %rax
    syscall

// Valgrind takes a short move of the stack pointer for a push or a pop, and would write off all the
// memory in between. So the move goes by way of a far address. Signals are blocked meanwhile.
    .lcomm scratch, 8
.macro MOVE_STACK to
    not %rsp
    mov %rsp, scratch(%rip)
    mov \to, %rsp
.endm

    .globl mcx_arch_call_on_stack
    .hidden mcx_arch_call_on_stack
BEGIN mcx_arch_call_on_stack
    push %rbp
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset rbp, 0
    mov %rsp, %rbp
    .cfi_def_cfa_register rbp
    MOVE_STACK %rdx
    xchg %rdi, %rsi
    call *%rsi
    MOVE_STACK %rbp
    pop %rbp
    .cfi_def_cfa rsp, 8
    ret
END mcx_arch_call_on_stack

    .globl mcx_arch_switch_stack
    .hidden mcx_arch_switch_stack
BEGIN mcx_arch_switch_stack
    .cfi_undefined rip
    .irp register, rbx, rbp, r12, r13, r14, r15
    push %\register
    .endr
    mov %rsp, (%rdi)
    MOVE_STACK %rsi
    test %rdx, %rdx
    jz 1f
    call *%rdx
1:  .irp register, r15, r14, r13, r12, rbp, rbx
    pop %\register
    .endr
    ret
END mcx_arch_switch_stack
