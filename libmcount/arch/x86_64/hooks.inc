// x86-64: the -pg hooks' fast paths, which follow the pseudocode in doc/internals.md. They keep
// every register but the flags.
#include "cells.inc"

// Turns a key into the index at which to start looking for it.
.macro HASH key, index
    imul $MCX_HASH_FACTOR, \key, \index
    shr $32, \index
.endm

// Leaves in \node the record of \table whose key is %rcx. Changes %rdx.
.macro FIND table, node, missing
    HASH %rcx, %rdx
1:  and MCX_TABLE_MASK(\table), %edx
    mov MCX_TABLE_SLOTS(\table, %rdx, 8), \node
    inc %edx
    cmp MCX_NODE_KEY(\node), %rcx
    je 2f
    cmpq $0, MCX_NODE_KEY(\node)
    jne 1b
    jmp \missing
2:
.endm

// Leaves the ticks since the last hook in %rdx, and the thread's own time in %rax.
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
    sub MCX_THREAD_EXCLUDED(\thread), %rax
.endm

.macro COUNTING_PATH name, kind
    .section mcountx_counted, "ax", @progbits
    .globl \name
BEGIN \name
.L\name\()_start:
    SAVE rax, rcx
    mov mcx_gate(%rip), %rax
    test %rax, %rax
    jz .L\name\()_unusual
    mov %fs:(%rax), %rax
    CHECK_FRAME \kind, .L\name\()_unusual
    // Working the key out twice is quicker than saving a third register.
    EDGE_KEY \kind
    HASH %rcx, %rcx
    and MCX_TABLE_MASK(%rax), %ecx
    mov MCX_TABLE_SLOTS(%rax, %rcx, 8), %rax
    EDGE_KEY \kind
    cmp MCX_NODE_KEY(%rax), %rcx
    jne .L\name\()_search
.L\name\()_found:
    decl MCX_EDGE_CREDIT(%rax)
    js \name\()_timed
    incq MCX_EDGE_COUNTED(%rax)
    .cfi_remember_state
    RESTORE rcx, rax
    ret
    .cfi_restore_state

.L\name\()_search:
    SAVE rdx, rsi
    mov mcx_current_table@gottpoff(%rip), %rsi
    mov %fs:(%rsi), %rsi
    FIND %rsi, %rax, .L\name\()_missing
    .cfi_remember_state
    RESTORE rsi, rdx
    jmp .L\name\()_found
    .cfi_restore_state
.L\name\()_missing:
    RESTORE rsi, rdx
.L\name\()_unusual:
    RESTORE rcx, rax
    jmp .L\name\()_slow
END \name
.endm

// Comes from the counting path, with the edge in %rax.
.macro TIMING_PATH name, kind
    .section mcountx_timed, "ax", @progbits
BEGIN \name\()_timed
    .cfi_def_cfa_offset 24
    movl $0, MCX_EDGE_CREDIT(%rax)
    SAVE rdx, rsi, rdi, r8
    mov MCX_EDGE_THREAD(%rax), %rsi
    mov MCX_THREAD_TOP(%rsi), %rdi
    ON_SLOT \kind, 6, lea, %rcx
    cmp MCX_FRAME_SLOT(%rdi), %rcx
    jae .L\name\()_give_up
    mov MCX_FRAME_PATH(%rdi), %rcx
    mov MCX_EDGE_RECENT(%rax), %r8
    cmp MCX_LINK_BASE(%r8), %rcx
    jne .L\name\()_other_link
.L\name\()_linked:
    mov MCX_LINK_CALLEE(%r8), %rax
    decl MCX_CALLEE_FUEL(%rax)
    js .L\name\()_give_up
    mov MCX_THREAD_FREE(%rsi), %rcx
    mov MCX_FRAME_NEXT(%rcx), %rdx
    test %rdx, %rdx
    jz .L\name\()_give_up

    // The frame is taken before it is filled, and filled before it is the top.
    mov %rdx, MCX_THREAD_FREE(%rsi)
    mov MCX_LINK_PATH(%r8), %rdx
    ON_SLOT \kind, 6, lea, %rax
    mov %rax, MCX_FRAME_SLOT(%rcx)
    mov %rdx, MCX_FRAME_PATH(%rcx)
    mov %rdx, MCX_FRAME_ACCOUNT(%rcx)
    mov %rdi, MCX_FRAME_CALLER(%rcx)
    mov MCX_FRAME_ACCOUNT(%rdi), %rdi

    // As late as can be, so that a short function's mispredicted return overlaps the slow rdtsc.
    READ_GAP %rsi, .L\name\()_give_back
    add %rdx, MCX_PATH_TICKS(%rdi)
    mov %rax, MCX_FRAME_START(%rcx)
    mov %rcx, MCX_THREAD_TOP(%rsi)
    incq MCX_LINK_TIMED(%r8)
    mov MCX_LINK_STUB(%r8), %rdx
    .if \kind == MCX_HOOK_MCOUNT
    mov %rdx, 8(%rbp)
    .else
    mov %rdx, 56(%rsp)
    .endif
    .cfi_remember_state
    RESTORE r8, rdi, rsi, rdx, rcx, rax
    ret
    .cfi_restore_state

.L\name\()_other_link:
    imul $MCX_KEY_FACTOR, %rax, %rdx
    add %rdx, %rcx
    mov MCX_THREAD_TABLE(%rsi), %rsi
    FIND %rsi, %r8, .L\name\()_give_up
    mov MCX_EDGE_THREAD(%rax), %rsi
    mov %r8, MCX_EDGE_RECENT(%rax)
    jmp .L\name\()_linked

.L\name\()_give_back:
    mov %rcx, MCX_THREAD_FREE(%rsi)
.L\name\()_give_up:
    RESTORE r8, rdi, rsi, rdx, rcx, rax
.L\name\()_slow:
    OPEN_C_FRAME
    mov $\kind, %esi
    call mcx_pg_enter
    CLOSE_C_FRAME
    ret
END \name\()_timed
.endm

// \plain is for code that has no anchor, as under LD_PRELOAD.
.macro ENTRY_HOOK name, kind, plain
    COUNTING_PATH \name, \kind
    .weak \plain
    CELL_PATH \plain, \kind, mcx_gate, .L\name\()_start
    TIMING_PATH \name, \kind
.endm

ENTRY_HOOK mcountx_hook_mcount, MCX_HOOK_MCOUNT, mcount
ENTRY_HOOK mcountx_hook_fentry, MCX_HOOK_FENTRY, __fentry__

// Called by a stub, so its own return address is in the slot that the function returned through.
BEGIN mcx_exit_hook
.Lexit_hook:
    SAVE rax, rcx, rdx, rsi, rdi
    mov mcx_gate(%rip), %rax
    test %rax, %rax
    jz .Lexit_slow
    mov %fs:(%rax), %rax
    mov MCX_TABLE_THREAD(%rax), %rsi
    test %rsi, %rsi
    jz .Lexit_slow
    mov MCX_THREAD_TOP(%rsi), %rdi
    lea 40(%rsp), %rax
    cmp MCX_FRAME_SLOT(%rdi), %rax
    jne .Lexit_slow
    READ_GAP %rsi, .Lexit_slow
    mov MCX_FRAME_ACCOUNT(%rdi), %rcx
    add %rdx, MCX_PATH_TICKS(%rcx)
    sub MCX_FRAME_START(%rdi), %rax
    cmp MCX_PATH_SLOWEST(%rcx), %rax
    jg .Lexit_slowest
.Lexit_pop:
    mov MCX_FRAME_CALLER(%rdi), %rax
    mov %rax, MCX_THREAD_TOP(%rsi)
    mov %rdi, MCX_THREAD_FREE(%rsi)
    .cfi_remember_state
    RESTORE rdi, rsi, rdx, rcx, rax
    ret
    .cfi_restore_state
.Lexit_slowest:
    mov %rax, MCX_PATH_SLOWEST(%rcx)
    jmp .Lexit_pop
.Lexit_slow:
    RESTORE rdi, rsi, rdx, rcx, rax
    OPEN_C_FRAME
    lea 8(%rbp), %rsi
    call mcx_pg_exit
    CLOSE_C_FRAME
    ret
END mcx_exit_hook

// The return stubs. Each leaves by a jump: a second `ret` would unbalance the return predictor.
    .balign MCX_STUB_SIZE
    .cfi_startproc simple
    .cfi_personality 0x1b, mcx_stub_personality
    // A stub's frame is empty, but unwinders tell frames apart by their CFA.
    .cfi_def_cfa rsp, 8
    .cfi_escape 0x14, 7, 1              // DW_CFA_val_offset: rsp = CFA - 8
    // DW_CFA_val_expression: rip = *(next + (*(next - 8) >> 32)), where next = (rip & -16) + 11
    // is the end of the stub's jump. The targets lie above the stubs, so the offset is positive.
    // Valgrind knows no operation that would make it shorter.
    .cfi_escape 0x16, 16, 20, 0x80, 0, 0x09, 0xf0, 0x1a, 0x23, 11
    .cfi_escape 0x80, 0, 0x09, 0xf0, 0x1a, 0x23, 3, 0x06, 0x09, 32, 0x25, 0x22, 0x06
    // Unwinders look up the byte before a return address.
    .skip MCX_STUB_SIZE, 0xcc
    .globl mcx_stubs
    .hidden mcx_stubs
    .type mcx_stubs, @function
mcx_stubs:
    .set index, 0
    .rept MCX_STUB_COUNT
    call .Lexit_hook
    jmp *mcx_stub_targets + 8 * index(%rip)
    .byte 0xcc, 0xcc, 0xcc, 0xcc, 0xcc
    .set index, index + 1
    .endr
END mcx_stubs

    .text
    .globl mcx_arch_probe
    .hidden mcx_arch_probe
BEGIN mcx_arch_probe
    SAVE rbp
    .cfi_rel_offset rbp, 0
    mov %rsp, %rbp
    .cfi_def_cfa_register rbp
    call .Lmcount_start
    pop %rbp
    .cfi_def_cfa rsp, 8
    ret
END mcx_arch_probe

// Unwinders know a signal frame by these very instructions, when they have no unwind table.
    .globl mcx_arch_signal_return
    .hidden mcx_arch_signal_return
    nop
mcx_arch_signal_return:
    mov $15, %rax
    syscall
