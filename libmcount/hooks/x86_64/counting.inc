// x86-64: counting a call. The runtime and the anchor each have a copy.

// Applies an instruction to the hooked function's return address, once \saved registers are.
.macro ON_SLOT kind, saved, instruction, register
    .if \kind == MCX_HOOK_MCOUNT
    \instruction 8(%rbp), \register
    .else
    \instruction 8 + 8 * \saved(%rsp), \register
    .endif
.endm

.macro BY_FROM_FACTOR operands:vararg
    imul $MCX_COUNTER_FROM_FACTOR, \operands
.endm

// Unless it has counted the call, jumps to \other with %rax and %rcx pushed. %rax is then the arc,
// or 0 if none was found.
.macro COUNTING_PATH name, kind, locator, other
BEGIN \name
.L\name\()_start:
    endbr64
    SAVE rax, rcx
    .if \kind == MCX_HOOK_MCOUNT
    // A naked function has no frame, so %rbp may hold anything. A closed locator allows none.
    mov %rbp, %rcx
    sub %rsp, %rcx
    cmp \locator + MCX_LOCATOR_LARGEST_FRAME(%rip), %rcx
    jae .L\name\()_missing
    .else
    cmpq $0, \locator + MCX_LOCATOR_LARGEST_FRAME(%rip)
    je .L\name\()_missing
    .endif
    imul $MCX_COUNTER_PC_FACTOR, 16(%rsp), %eax
    ON_SLOT \kind, 2, BY_FROM_FACTOR, %ecx
    add %ecx, %eax
    mov \locator + MCX_LOCATOR_LASTING(%rip), %rcx
    mov %fs:MCX_LOCAL_COUNTERS(%rcx), %rcx
    shr %cl, %eax
    add %rcx, %rax
    and $-MCX_COUNTER_SIZE, %rax
1:  mov 16(%rsp), %rcx
    cmp MCX_COUNTER_PC(%rax), %rcx
    jne 2f
    ON_SLOT \kind, 2, mov, %rcx
    cmp MCX_COUNTER_FROM(%rax), %rcx
    jne 2f
    decw MCX_COUNTER_LEFT(%rax)
    js .L\name\()_due
    .cfi_remember_state
    RESTORE rcx, rax
    ret
    .cfi_restore_state
2:  add $MCX_COUNTER_SIZE, %rax
    cmpq $0, MCX_COUNTER_PC - MCX_COUNTER_SIZE(%rax)
    jne 1b
.L\name\()_missing:
    xor %eax, %eax
    jmp \other
.L\name\()_due:
    incw MCX_COUNTER_LEFT(%rax)
    mov MCX_COUNTER_ARC(%rax), %rax
    jmp \other
END \name
.endm
