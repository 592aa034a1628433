// x86-64: the -finstrument-functions hooks, for a call that is only counted. All else goes on to
// instrument.c, which also shows what these do. They are ordinary calls, and so save nothing.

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

// Leaves the thread in %rcx, and its top frame in %r8.
.macro LOAD_TOP other
    mov mcx_locator(%rip), %rax
    test %rax, %rax
    jz \other
    mov %fs:MCX_LOCAL_THREAD(%rax), %rcx
    test %rcx, %rcx
    jz \other
    cmpb $0, MCX_THREAD_JUMPED(%rcx)
    jne \other
    mov MCX_THREAD_TOP(%rcx), %r8
.endm

// Leaves in %rdx the index of the call's hint, times 8. Unlike the edge's key, this does not wait
// for the hook before, so the cache misses of several calls overlap.
.macro HINT_INDEX
    lea (%rsp, %rsi), %rdx
    imul $MCX_HASH_FACTOR, %rdx, %rdx
    shr $20, %rdx
    add %r9d, %edx
    and $8 * (MCX_HINTS - 1), %edx
.endm

    .section mcountx_counted, "ax", @progbits
    .globl mcountx_hook_enter, mcountx_hook_leave

BEGIN mcountx_hook_enter
    endbr64
    LOAD_TOP .Lenter_other
    mov (%rsp), %r9
    mov MCX_FRAME_PATH(%r8), %r10
    mov MCX_THREAD_HINTS(%rcx), %r11
    test %r11, %r11
    jz .Lenter_other
    HINT_INDEX
    mov (%r11, %rdx), %rax
    test %rax, %rax
    jz .Lenter_search
    cmp MCX_KEY_FIRST(%rax), %r9
    jne .Lenter_search
    cmp MCX_KEY_SECOND(%rax), %r10
    jne .Lenter_search
.Lenter_found:
    decw MCX_EDGE_CALLS_TO_COUNT(%rax)
    js .Lenter_due
    movslq MCX_EDGE_SLOT_OFFSET(%rax), %r9
    cmpl $MCX_BASE_SP, MCX_EDGE_SLOT_BASE(%rax)
    jne .Lenter_by_fp
    lea 8(%rsp, %r9), %r9
.Lenter_placed:
    movzbl MCX_EDGE_OWN_FRAME(%rax), %edx
    add %r9, %rdx
    cmp %rdx, MCX_FRAME_SLOT(%r8)
    jb .Lenter_other
    mov MCX_THREAD_FREE(%rcx), %rdx
    mov MCX_FRAME_NEXT(%rdx), %r10
    test %r10, %r10
    jz .Lenter_other

    // The frame is taken before it is filled, and filled before it is the top.
    incq MCX_EDGE_COUNTED(%rax)
    mov %r10, MCX_THREAD_FREE(%rcx)
    mov MCX_EDGE_PATH(%rax), %r10
    mov MCX_FRAME_TIMED_PATH(%r8), %r11
    mov MCX_EDGE_SITE(%rax), %rax
    movq $-1, MCX_FRAME_START(%rdx)     // MCX_NOT_TIMED
    mov %r9, MCX_FRAME_SLOT(%rdx)
    mov %r10, MCX_FRAME_PATH(%rdx)
    mov %r11, MCX_FRAME_TIMED_PATH(%rdx)
    mov %r8, MCX_FRAME_CALLER(%rdx)
    mov %rax, MCX_FRAME_SITE(%rdx)
    mov %rsi, MCX_FRAME_FROM(%rdx)
    mov %rdi, MCX_FRAME_INSTRUMENTED(%rdx)
    mov %rdx, MCX_THREAD_TOP(%rcx)
    ret

.Lenter_search:
    mov MCX_THREAD_INSTRUMENTED_EDGES(%rcx), %r11
    FIND %r9, %r10, %r11, %rax, .Lenter_other
    mov MCX_THREAD_HINTS(%rcx), %r11
    HINT_INDEX
    mov %rax, (%r11, %rdx)
    jmp .Lenter_found
.Lenter_by_fp:
    add %rbp, %r9
    cmpl $MCX_BASE_FP, MCX_EDGE_SLOT_BASE(%rax)
    je .Lenter_placed
    jmp .Lenter_other
.Lenter_due:
    incw MCX_EDGE_CALLS_TO_COUNT(%rax)
.Lenter_other:
    jmp mcx_enter_instrumented
END mcountx_hook_enter

BEGIN mcountx_hook_leave
    endbr64
    LOAD_TOP .Lleave_other
    cmpq $-1, MCX_FRAME_START(%r8)
    jne .Lleave_other
    cmp MCX_FRAME_INSTRUMENTED(%r8), %rdi
    jne .Lleave_other
    mov MCX_FRAME_CALLER(%r8), %rax
    mov %rax, MCX_THREAD_TOP(%rcx)
    mov %r8, MCX_THREAD_FREE(%rcx)
    ret
.Lleave_other:
    jmp mcx_exit_instrumented
END mcountx_hook_leave

// For programs that have no anchor.
    .weak __cyg_profile_func_enter, __cyg_profile_func_exit
    .set __cyg_profile_func_enter, mcountx_hook_enter
    .set __cyg_profile_func_exit, mcountx_hook_leave
