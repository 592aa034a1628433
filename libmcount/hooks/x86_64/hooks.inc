// x86-64: the -pg hooks. They keep every register but the flags.
#include "counting.inc"

// \name is entered from a counting path. \plain is the runtime's own, for code that has no anchor, as
// under LD_PRELOAD.
.macro ENTRY_HOOK name, kind, plain
    .section mcountx_counted, "ax", @progbits
    .weak \plain
    COUNTING_PATH \plain, \kind, mcx_locator, .L\name\()_start

    .section mcountx_timed, "ax", @progbits
    .globl \name
BEGIN \name
.L\name\()_start:
    .cfi_def_cfa_offset 24
    endbr64
    test %rax, %rax
    jz .L\name\()_slow
    SAVE rdi, rsi
    mov %rax, %rdi
    ON_SLOT \kind, 4, lea, %rsi
    call mcx_pg_enter_quickly
    test %al, %al
    RESTORE rsi, rdi
    jz .L\name\()_slow
    .cfi_remember_state
    RESTORE rcx, rax
    ret
    .cfi_restore_state
.L\name\()_slow:
    RESTORE rcx, rax
    OPEN_C_FRAME
    mov $\kind, %esi
    call mcx_pg_enter
    CLOSE_C_FRAME
    ret
END \name
.endm

ENTRY_HOOK mcountx_hook_mcount, MCX_HOOK_MCOUNT, mcount
ENTRY_HOOK mcountx_hook_fentry, MCX_HOOK_FENTRY, __fentry__

// Called by a trampoline, so its own return address is in the slot that the function returned through.
BEGIN mcx_exit_hook
.Lexit_hook:
    SAVE rax, rdi
    lea 16(%rsp), %rdi
    call mcx_pg_exit_quickly
    test %al, %al
    RESTORE rdi, rax
    jz 1f
    ret
1:  OPEN_C_FRAME
    lea 8(%rbp), %rsi
    call mcx_pg_exit
    CLOSE_C_FRAME
    ret
END mcx_exit_hook

// A trampoline leaves by a jump: a second `ret` would unbalance the return predictor. There is no landing
// pad at a return address, hence `notrack`.
.macro TRAMPOLINE
    call .Lexit_hook
    notrack jmp *mcx_trampoline_targets + 8 * trampoline_number(%rip)
    .byte 0xcc, 0xcc, 0xcc, 0xcc
.endm

.macro TRAMPOLINE_RULES
    .byte 0x16, 7, 2, 0x77, 0           // DW_CFA_val_expression: rsp = rsp
    // DW_CFA_val_expression: rip = *(next + (*(next - 8) >> 32)), where next = (rip & -16) + 12
    // is the end of the trampoline's jump. The targets lie above the trampolines, so the offset is positive.
    // Valgrind knows no operation that would make it shorter.
    .byte 0x16, 16, 20, 0x80, 0, 0x09, 0xf0, 0x1a, 0x23, 12
    .byte 0x80, 0, 0x09, 0xf0, 0x1a, 0x23, 4, 0x06, 0x09, 32, 0x25, 0x22, 0x06
.endm

TRAMPOLINES 8, 8, 7, 16

    .text
    .globl mcx_pg_probe
    .hidden mcx_pg_probe
BEGIN mcx_pg_probe
    endbr64
    SAVE rbp
    .cfi_rel_offset rbp, 0
    mov %rsp, %rbp
    .cfi_def_cfa_register rbp
    call .Lmcount_start
    pop %rbp
    .cfi_def_cfa rsp, 8
    ret
END mcx_pg_probe
