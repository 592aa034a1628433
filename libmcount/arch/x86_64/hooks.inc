// x86-64: the -pg hooks' fast paths, which follow the pseudocode in doc/internals.md. They keep
// every register but the flags.

// Finds the record whose key is %rcx, in the table at \table, and leaves it in \node. Changes %rdx.
// Only the first probe is in line: PROBE_ON, with the same \label, goes out of line.
.macro PROBE label, table, node
    imul $MCX_HASH_FACTOR, %rcx, %rdx
    shr $32, %rdx
\label\()_again:
    and MCX_TABLE_MASK(\table), %edx
    mov MCX_TABLE_SLOTS(\table, %rdx, 8), \node
    cmp MCX_NODE_KEY(\node), %rcx
    jne \label\()_next
.endm

.macro PROBE_ON label, node, reload, missing
\label\()_next:
    cmp no_node(%rip), \node
    je \missing
    inc %edx
    \reload
    jmp \label\()_again
.endm

.macro LOAD_TABLE register
    mov mcx_gate(%rip), \register
    mov %fs:(\register), \register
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

// The hooked function's return address is at \offset(\base) once three registers are saved.
.macro ENTRY_HOOK name, kind, base, offset
    .section mcountx_counted, "ax", @progbits
BEGIN \name
    SAVE rax, rcx, rdx
    mov mcx_gate(%rip), %rax
    test %rax, %rax
    jz .L\name\()_unusual
    mov %fs:(%rax), %rax
    .if \kind == MCX_HOOK_MCOUNT
    // A naked function has no frame, so %rbp may hold anything.
    mov %rbp, %rcx
    sub %rsp, %rcx
    cmp $MCX_LARGEST_FRAME, %rcx
    jae .L\name\()_unusual
    .endif
    imul $MCX_KEY_FACTOR, 24(%rsp), %rcx
    add \offset(%\base), %rcx
    PROBE .L\name\()_edge, %rax, %rax
    decl MCX_EDGE_CREDIT(%rax)
    js \name\()_timed
    incq MCX_EDGE_COUNTED(%rax)
    .cfi_remember_state
    RESTORE rdx, rcx, rax
    ret
    .cfi_restore_state
    PROBE_ON .L\name\()_edge, %rax, "LOAD_TABLE %rax", .L\name\()_unusual
.L\name\()_unusual:
    jmp .L\name\()_slow
END \name

    .section mcountx_timed, "ax", @progbits
    .hidden \name\()_timed
BEGIN \name\()_timed
    .cfi_def_cfa_offset 32
    movl $0, MCX_EDGE_CREDIT(%rax)
    SAVE rsi, rdi, r8, r9, r10, r11
    mov MCX_EDGE_STUB(%rax), %r11
    .ifc \base, rsp
    lea \offset+48(%rsp), %r10
    .else
    lea \offset(%\base), %r10
    .endif
    LOAD_TABLE %r9
    mov MCX_TABLE_THREAD(%r9), %rsi
    test %rsi, %rsi
    jz .L\name\()_give_up
    mov MCX_THREAD_TOP(%rsi), %rdi
    cmp MCX_FRAME_SLOT(%rdi), %r10
    jae .L\name\()_give_up
    imul $MCX_KEY_FACTOR, %rax, %rcx
    add MCX_FRAME_PATH(%rdi), %rcx
    PROBE .L\name\()_link, %r9, %r8
    mov MCX_LINK_CALLEE(%r8), %rax
    decl MCX_CALLEE_FUEL(%rax)
    js .L\name\()_give_up
    mov MCX_THREAD_FREE(%rsi), %r9
    mov MCX_FRAME_NEXT(%r9), %rcx
    test %rcx, %rcx
    jz .L\name\()_give_up
    READ_GAP %rsi, .L\name\()_give_up

    // The frame is reserved before it is filled, and filled before it is the top.
    mov %rcx, MCX_THREAD_FREE(%rsi)
    mov MCX_FRAME_ACCOUNT(%rdi), %rcx
    add %rdx, MCX_PATH_TICKS(%rcx)
    incq MCX_LINK_TIMED(%r8)
    mov MCX_LINK_PATH(%r8), %rcx
    mov %rax, MCX_FRAME_START(%r9)
    mov %r10, MCX_FRAME_SLOT(%r9)
    mov %rcx, MCX_FRAME_PATH(%r9)
    mov %rcx, MCX_FRAME_ACCOUNT(%r9)
    mov %rdi, MCX_FRAME_CALLER(%r9)
    mov %r9, MCX_THREAD_TOP(%rsi)
    mov %r11, (%r10)
    .cfi_remember_state
    RESTORE r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
    ret
    .cfi_restore_state
    PROBE_ON .L\name\()_link, %r8, , .L\name\()_give_up

.L\name\()_give_up:
    RESTORE r11, r10, r9, r8, rdi, rsi
.L\name\()_slow:
    RESTORE rdx, rcx, rax
    OPEN_C_FRAME
    mov $\kind, %esi
    call mcx_pg_enter
    CLOSE_C_FRAME
    ret
END \name\()_timed
.endm

ENTRY_HOOK mcountx_hook_mcount, MCX_HOOK_MCOUNT, rbp, 8
ENTRY_HOOK mcountx_hook_fentry, MCX_HOOK_FENTRY, rsp, 32

// Called by a stub, so its own return address is in the slot that the function returned through.
    .hidden mcx_exit_hook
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
    .cfi_val_offset rsp, -8
    // DW_CFA_val_expression: rip = *(next + *(uint32_t *)(next - 4)), where next = (rip & -16) + 11
    // is the end of the stub's jump. The targets lie above the stubs, so the offset is positive.
    .cfi_escape 0x16, 16, 14, 0x80, 0, 0x09, 0xf0, 0x1a, 0x23, 11, 0x12, 0x34, 0x1c, 0x94, 4, 0x22, 0x06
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
    .hidden mcx_arch_probe
BEGIN mcx_arch_probe
    SAVE rbp
    .cfi_rel_offset rbp, 0
    mov %rsp, %rbp
    .cfi_def_cfa_register rbp
    call .Lanchor_thunk
    pop %rbp
    .cfi_def_cfa rsp, 8
    ret
.Lanchor_thunk:
    jmp *mcountx_hook_mcount@GOTPCREL(%rip)
END mcx_arch_probe

// Unwinders know a signal frame by these very instructions, when they have no unwind table.
    .globl mcx_arch_signal_return
    .hidden mcx_arch_signal_return
    nop
mcx_arch_signal_return:
    mov $15, %rax
    syscall

    .section .data.rel.ro, "aw"
    .balign 8
no_node:
    .quad mcx_no_node

// For programs that have no anchor, as under LD_PRELOAD.
    .weak mcount, _mcount, __fentry__
    .set mcount, mcountx_hook_mcount
    .set _mcount, mcountx_hook_mcount
    .set __fentry__, mcountx_hook_fentry
