// i386: the -pg hooks. They keep every register but the flags.

    .hidden mcx_locator, mcx_pg_enter, mcx_pg_exit, mcx_pg_enter_quickly, mcx_pg_exit_quickly

// The anchor enters at \name, with %eax pushed. \plain is for programs that have no anchor, as
// under LD_PRELOAD. The hooked function's return address is at \slot once two registers are saved.
.macro COUNTING_PATH name, plain, kind, slot
    .section mcountx_counted, "ax", @progbits
    .weak \plain
    .type \plain, @function
\plain:
    .cfi_startproc
    endbr32
    SAVE eax
    jmp .L\name
END \plain

    .globl \name
BEGIN \name
.L\name:
    .cfi_def_cfa_offset 8
    endbr32
    SAVE ecx
    .if \kind == MCX_HOOK_MCOUNT
    // A naked function has no frame, so %ebp may hold anything. The stack may be near the top of
    // memory, where a small number would wrap round to a small distance.
    mov %ebp, %ecx
    sub %esp, %ecx
    jb .L\name\()_unusual
    cmp $MCX_LARGEST_FRAME, %ecx
    jae .L\name\()_unusual
    .endif
    imul $MCX_COUNTER_PC_FACTOR, 8(%esp), %eax
    imul $MCX_COUNTER_FROM_FACTOR, \slot, %ecx
    add %ecx, %eax
    call 2f                             // CPUs keep such a call out of their return predictor
2:  .cfi_adjust_cfa_offset 4
    pop %ecx
    .cfi_adjust_cfa_offset -4
    mov mcx_locator - 2b(%ecx), %ecx
    test %ecx, %ecx
    jz .L\name\()_unusual
    mov %gs:MCX_LOCAL_COUNTERS(%ecx), %ecx
    shr %cl, %eax
    add %ecx, %eax
    and $-MCX_COUNTER_SIZE, %eax
1:  mov 8(%esp), %ecx
    cmp MCX_COUNTER_PC(%eax), %ecx
    jne 3f
    mov \slot, %ecx
    cmp MCX_COUNTER_FROM(%eax), %ecx
    jne 3f
    decw MCX_COUNTER_LEFT(%eax)
    js .L\name\()_timed
    .cfi_remember_state
    RESTORE ecx, eax
    ret
    .cfi_restore_state
3:  add $MCX_COUNTER_SIZE, %eax
    cmpl $0, MCX_COUNTER_PC - MCX_COUNTER_SIZE(%eax)
    jne 1b
.L\name\()_unusual:
    jmp .L\name\()_slow
END \name
.endm

// Comes from the counting path, with the counter in %eax. \slot is as above, for three registers.
.macro TIMING_PATH name, kind, slot
    .section mcountx_timed, "ax", @progbits
BEGIN \name\()_timed
.L\name\()_timed:
    .cfi_def_cfa_offset 12
    incw MCX_COUNTER_LEFT(%eax)
    mov MCX_COUNTER_ARC(%eax), %eax
    SAVE edx
    lea \slot, %edx
    call mcx_pg_enter_quickly
    test %al, %al
    RESTORE edx
    jz .L\name\()_slow
    .cfi_remember_state
    RESTORE ecx, eax
    ret
    .cfi_restore_state
.L\name\()_slow:
    SAVE edx
    mov $\kind, %edx
    CALL_C mcx_pg_enter, 3
    RESTORE edx, ecx, eax
    ret
END \name\()_timed
.endm

COUNTING_PATH mcountx_hook_mcount, mcount, MCX_HOOK_MCOUNT, 4(%ebp)
TIMING_PATH mcountx_hook_mcount, MCX_HOOK_MCOUNT, 4(%ebp)
COUNTING_PATH mcountx_hook_fentry, __fentry__, MCX_HOOK_FENTRY, 12(%esp)
TIMING_PATH mcountx_hook_fentry, MCX_HOOK_FENTRY, 16(%esp)

    .weak _mcount
    .set _mcount, mcount

// Called by a trampoline, so its own return address is in the slot that the function returned through, or
// above it by the arguments that the function popped. No register is free for a jump, so the hook
// puts the trampoline's target there, and returns to it.
BEGIN mcx_exit_hook
.Lexit_hook:
    SAVE eax, ecx, edx
    lea 12(%esp), %eax
    call mcx_pg_exit_quickly
    test %al, %al
    jnz 1f
    lea 12(%esp), %edx
    CALL_C mcx_pg_exit, 3
1:  mov 12(%esp), %eax
    add (%eax), %eax
    mov (%eax), %eax
    mov %eax, 12(%esp)
    RESTORE edx, ecx, eax
    ret
END mcx_exit_hook

.macro TRAMPOLINE_RULES
    .byte 0x16, 4, 2, 0x74, 0     // DW_CFA_val_expression: esp = esp
    // DW_CFA_val_expression: eip = *(at + *at), where at = (eip & -16) + 5.
    .byte 0x16, 8, 17, 0x78, 0, 0x09, 0xf0, 0x1a, 0x23, 5
    .byte 0x78, 0, 0x09, 0xf0, 0x1a, 0x23, 5, 0x06, 0x22, 0x06
.endm

// A call, then the distance from there to the word that holds the trampoline's target.
.macro TRAMPOLINE
    call .Lexit_hook
    .long mcx_trampoline_targets + 4 * trampoline_number - .
    .byte 0xcc, 0xcc, 0xcc, 0xcc, 0xcc, 0xcc, 0xcc
.endm

// The caller's CFA may be just a word up.
TRAMPOLINES 2, 0, 4, 8

    .text
    .globl mcx_pg_probe
    .hidden mcx_pg_probe
BEGIN mcx_pg_probe
    endbr32
    SAVE ebp
    mov %esp, %ebp
    .cfi_def_cfa_register ebp
    call .Lanchor_thunk
    pop %ebp
    .cfi_def_cfa esp, 4
    ret
.Lanchor_thunk:
    push %eax
    call 1f
1:  pop %eax
2:  add $_GLOBAL_OFFSET_TABLE_ + (2b - 1b), %eax
    jmp *mcountx_hook_mcount@GOT(%eax)
END mcx_pg_probe
