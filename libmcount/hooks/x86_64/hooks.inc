// x86-64: the -pg hooks' fast paths, which follow the pseudocode in doc/internals.md. They keep
// every register but the flags.
#include "counting.inc"

// Leaves in \record the one of \table that has this key. Changes %rdx.
.macro FIND first, second, table, record, missing
    imul $MCX_FIRST_FACTOR, \first, %rdx
    add \second, %rdx
    imul $MCX_HASH_FACTOR, %rdx, %rdx
    shr $32, %rdx
1:  and MCX_TABLE_MASK(\table), %edx
    mov MCX_TABLE_SLOTS(\table, %rdx, 8), \record
    inc %edx
    test \record, \record
    jz \missing
    cmp MCX_KEY_FIRST(\record), \first
    jne 1b
    cmp MCX_KEY_SECOND(\record), \second
    jne 1b
.endm

// For code that has found an arc, and so has a thread.
.macro LOAD_THREAD register
    mov mcx_local@gottpoff(%rip), \register
    mov %fs:MCX_LOCAL_THREAD(\register), \register
.endm

// Leaves the timer in %rax, and the ticks since the last hook in %rdx.
.macro READ_GAP thread, too_long
    rdtsc
    shl $32, %rdx
    or %rax, %rdx
    mov %rdx, %rax
    sub MCX_THREAD_LAST(\thread), %rdx
    cmp MCX_THREAD_FAST_LIMIT(\thread), %rdx
    jae \too_long
    // Adding, unlike storing, keeps what a signal handler's hooks have charged meanwhile.
    add %rdx, MCX_THREAD_LAST(\thread)
.endm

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
    cmpb $0, MCX_ARC_QUICK(%rax)
    je .L\name\()_slow
    SAVE rdx, rsi, rdi, r8
    LOAD_THREAD %rsi
    mov MCX_THREAD_TOP(%rsi), %rdi
    ON_SLOT \kind, 6, lea, %rcx
    cmp MCX_FRAME_SLOT(%rdi), %rcx
    jae .L\name\()_give_up
    mov MCX_FRAME_PATH(%rdi), %rcx
    mov MCX_ARC_RECENT(%rax), %r8
    cmp MCX_LINK_BASE(%r8), %rcx
    jne .L\name\()_other_link
.L\name\()_linked:
    mov MCX_LINK_PATH(%r8), %rdx
    mov MCX_PATH_ACTIVITY(%rdx), %rax
    decl MCX_ACTIVITY_CALLS_TO_REVIEW(%rax)
    js .L\name\()_give_up
    mov MCX_THREAD_FREE(%rsi), %rcx
    mov MCX_FRAME_NEXT(%rcx), %rax
    test %rax, %rax
    jz .L\name\()_give_up

    // The frame is taken before it is filled, and filled before it is the top.
    mov %rax, MCX_THREAD_FREE(%rsi)
    ON_SLOT \kind, 6, lea, %rax
    mov %rax, MCX_FRAME_SLOT(%rcx)
    mov %rdx, MCX_FRAME_PATH(%rcx)
    mov %rdx, MCX_FRAME_TIMED_PATH(%rcx)
    mov %rdi, MCX_FRAME_CALLER(%rcx)
    mov MCX_FRAME_TIMED_PATH(%rdi), %rdi

    // As late as can be, so that a short function's mispredicted return overlaps the slow rdtsc.
    READ_GAP %rsi, .L\name\()_give_back
    add %rdx, MCX_PATH_TICKS(%rdi)
    mov %rax, MCX_FRAME_START(%rcx)
    mov %rcx, MCX_THREAD_TOP(%rsi)
    incq MCX_LINK_TIMED(%r8)
    mov MCX_LINK_ARC(%r8), %rdx
    mov MCX_ARC_STUB(%rdx), %edx
    lea mcx_stubs - 1(%rip), %rax
    add %rax, %rdx
    ON_SLOT \kind, 6, lea, %rax
    mov %rdx, (%rax)
    .cfi_remember_state
    RESTORE r8, rdi, rsi, rdx, rcx, rax
    ret
    .cfi_restore_state

.L\name\()_other_link:
    mov MCX_THREAD_LINKS(%rsi), %rsi
    FIND %rax, %rcx, %rsi, %r8, .L\name\()_give_up
    LOAD_THREAD %rsi
    mov %r8, MCX_ARC_RECENT(%rax)
    jmp .L\name\()_linked

.L\name\()_give_back:
    mov %rcx, MCX_THREAD_FREE(%rsi)
.L\name\()_give_up:
    RESTORE r8, rdi, rsi, rdx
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

// Called by a stub, so its own return address is in the slot that the function returned through.
BEGIN mcx_exit_hook
.Lexit_hook:
    SAVE rax, rcx, rdx, rsi, rdi
    mov mcx_locator(%rip), %rax
    test %rax, %rax
    jz .Lexit_slow
    mov %fs:MCX_LOCAL_THREAD(%rax), %rsi
    test %rsi, %rsi
    jz .Lexit_slow
    mov MCX_THREAD_TOP(%rsi), %rdi
    lea 40(%rsp), %rax
    cmp MCX_FRAME_SLOT(%rdi), %rax
    jne .Lexit_slow
    READ_GAP %rsi, .Lexit_slow
    mov MCX_FRAME_TIMED_PATH(%rdi), %rcx
    add %rdx, MCX_PATH_TICKS(%rcx)
    mov MCX_PATH_ACTIVITY(%rcx), %rdx
    sub MCX_FRAME_START(%rdi), %rax
    cmp MCX_ACTIVITY_NOTABLE(%rdx), %rax
    jae .Lexit_slow
    add %rax, MCX_ACTIVITY_ELAPSED(%rdx)
    incl MCX_ACTIVITY_ENDED(%rdx)
    // The bucket is 4 * shift + (ticks >> shift), for the shift that leaves three bits.
    mov %eax, %ecx
    or $4, %ecx
    bsr %ecx, %ecx
    lea -8(%rdx, %rcx, 4), %rdx
    sub $2, %ecx
    shr %cl, %eax
    cmpb $255, MCX_ACTIVITY_QUICK_BUCKETS(%rdx, %rax)
    je .Lexit_slow
    incb MCX_ACTIVITY_QUICK_BUCKETS(%rdx, %rax)
    mov MCX_FRAME_CALLER(%rdi), %rax
    mov %rax, MCX_THREAD_TOP(%rsi)
    mov %rdi, MCX_THREAD_FREE(%rsi)
    .cfi_remember_state
    RESTORE rdi, rsi, rdx, rcx, rax
    ret
    .cfi_restore_state
.Lexit_slow:
    RESTORE rdi, rsi, rdx, rcx, rax
    OPEN_C_FRAME
    lea 8(%rbp), %rsi
    call mcx_pg_exit
    CLOSE_C_FRAME
    ret
END mcx_exit_hook

// A stub leaves by a jump: a second `ret` would unbalance the return predictor. There is no landing
// pad at a return address, hence `notrack`.
.macro STUB
    call .Lexit_hook
    notrack jmp *mcx_stub_targets + 8 * stub_number(%rip)
    .byte 0xcc, 0xcc, 0xcc, 0xcc
.endm

.macro STUB_RULES
    .byte 0x16, 7, 2, 0x77, 0           // DW_CFA_val_expression: rsp = rsp
    // DW_CFA_val_expression: rip = *(next + (*(next - 8) >> 32)), where next = (rip & -16) + 12
    // is the end of the stub's jump. The targets lie above the stubs, so the offset is positive.
    // Valgrind knows no operation that would make it shorter.
    .byte 0x16, 16, 20, 0x80, 0, 0x09, 0xf0, 0x1a, 0x23, 12
    .byte 0x80, 0, 0x09, 0xf0, 0x1a, 0x23, 4, 0x06, 0x09, 32, 0x25, 0x22, 0x06
.endm

STUBS 8, 8, 7, 16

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
