// aarch64: the compiler is told that there are no vector registers.
.macro MOVE_VECTORS instruction
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    \instruction q\n, [x0], 16
    .endr
    .irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    \instruction q\n, [x0], 16
    .endr
.endm

    .globl mcx_arch_save_vectors
    .hidden mcx_arch_save_vectors
BEGIN mcx_arch_save_vectors
    MOVE_VECTORS str
    mrs x1, fpsr
    str x1, [x0]
    ret
END mcx_arch_save_vectors

    .globl mcx_arch_restore_vectors
    .hidden mcx_arch_restore_vectors
BEGIN mcx_arch_restore_vectors
    MOVE_VECTORS ldr
    ldr x1, [x0]
    msr fpsr, x1
    ret
END mcx_arch_restore_vectors

    .globl mcx_arch_call_on_stack
    .hidden mcx_arch_call_on_stack
BEGIN mcx_arch_call_on_stack
    stp x29, x30, [sp, -16]!
    mov x29, sp
    .cfi_def_cfa x29, 16
    .cfi_offset x29, -16
    .cfi_offset x30, -8
    mov sp, x2
    mov x2, x0
    mov x0, x1
    blr x2
    mov sp, x29
    ldp x29, x30, [sp], 16
    .cfi_def_cfa sp, 0
    .cfi_restore x29
    .cfi_restore x30
    ret
END mcx_arch_call_on_stack

.macro MOVE_SAVED instruction
    \instruction x19, x20, [sp]
    \instruction x21, x22, [sp, 16]
    \instruction x23, x24, [sp, 32]
    \instruction x25, x26, [sp, 48]
    \instruction x27, x28, [sp, 64]
    \instruction x29, x30, [sp, 80]
.endm

    .globl mcx_arch_switch_stack
    .hidden mcx_arch_switch_stack
BEGIN mcx_arch_switch_stack
    .cfi_undefined x30
    sub sp, sp, 96
    MOVE_SAVED stp
    mov x3, sp
    str x3, [x0]
    mov sp, x1
    cbz x2, 1f
    blr x2
1:  MOVE_SAVED ldp
    add sp, sp, 96
    ret
END mcx_arch_switch_stack
