// i386: the -pg hooks' fast paths, which follow the pseudocode in doc/internals.md. They keep every
// register but the flags.

    .hidden mcx_locator, mcx_pg_enter, mcx_pg_exit

// A signal handler's own addition may come between the halves: the sum is the same.
.macro ADD_64 amount, offset, base
    addl \amount, \offset(\base)
    adcl $0, 4 + \offset(\base)
.endm

// CPUs keep a call to the very next instruction out of their return predictor.
.macro LOAD_LOCAL field, register, closed
    call 2f
2:  .cfi_adjust_cfa_offset 4
    pop \register
    .cfi_adjust_cfa_offset -4
    mov mcx_locator - 2b(\register), \register
    test \register, \register
    jz \closed
    mov %gs:\field(\register), \register
.endm

// Turns a key into the index at which to start looking for it.
.macro HASH first, second, index
    imul $MCX_FIRST_FACTOR, \first, \index
    add \second, \index
    imul $MCX_HASH_FACTOR, \index, \index
    shr $8, \index
.endm

// Changes %ecx.
.macro CHECK_KEY first, second, record, differs
    mov \first, %ecx
    cmp MCX_KEY_FIRST(\record), %ecx
    jne \differs
    mov \second, %ecx
    cmp MCX_KEY_SECOND(\record), %ecx
    jne \differs
.endm

// Leaves in \record the one of \table that has this key. Changes %ecx and %edx.
.macro FIND first, second, table, record, missing
    HASH \first, \second, %edx
1:  and MCX_TABLE_MASK(\table), %edx
    mov MCX_TABLE_SLOTS(\table, %edx, 4), \record
    inc %edx
    test \record, \record
    jz \missing
    CHECK_KEY \first, \second, \record, 1b
.endm

// Leaves the timer in %edx:%eax, and the ticks since the last hook in %ecx. A gap that changes the
// counter's high word counts as too long, so that no handler sees half a carry.
.macro READ_GAP thread, too_long
    rdtsc
    mov %eax, %ecx
    sub MCX_THREAD_LAST(\thread), %ecx
    jb \too_long
    cmp 4 + MCX_THREAD_LAST(\thread), %edx
    jne \too_long
    cmp MCX_THREAD_FAST_LIMIT(\thread), %ecx
    jae \too_long
    // Adding, unlike storing, keeps what a signal handler's hooks have charged meanwhile.
    ADD_64 %ecx, MCX_THREAD_LAST, \thread
.endm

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
    LOAD_LOCAL MCX_LOCAL_COUNTERS, %eax, .L\name\()_unusual
    .if \kind == MCX_HOOK_MCOUNT
    // A naked function has no frame, so %ebp may hold anything. The stack may be near the top of
    // memory, where a small number would wrap round to a small distance.
    mov %ebp, %ecx
    sub %esp, %ecx
    jb .L\name\()_unusual
    cmp $MCX_LARGEST_FRAME, %ecx
    jae .L\name\()_unusual
    .endif
    HASH 8(%esp), \slot, %ecx
    shl $MCX_COUNTER_BITS, %ecx
    and MCX_COUNTERS_MASK(%eax), %ecx
    add %ecx, %eax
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

// Comes from the counting path, with the counter in %eax. \slot is as above, for six registers.
.macro TIMING_PATH name, kind, slot
    .section mcountx_timed, "ax", @progbits
BEGIN \name\()_timed
.L\name\()_timed:
    .cfi_def_cfa_offset 12
    incw MCX_COUNTER_LEFT(%eax)
    mov MCX_COUNTER_ARC(%eax), %eax
    SAVE edx, esi, edi, ebx
    cmpb $0, MCX_ARC_QUICK(%eax)
    je .L\name\()_give_up
    LOAD_LOCAL MCX_LOCAL_THREAD, %esi, .L\name\()_give_up
    mov MCX_THREAD_TOP(%esi), %edi
    lea \slot, %ecx
    cmp MCX_FRAME_SLOT(%edi), %ecx
    jae .L\name\()_give_up
    mov MCX_FRAME_PATH(%edi), %edi
    mov MCX_ARC_RECENT(%eax), %ebx
    cmp MCX_LINK_BASE(%ebx), %edi
    jne .L\name\()_other_link
.L\name\()_linked:
    mov MCX_LINK_PATH(%ebx), %eax
    mov MCX_PATH_ACTIVITY(%eax), %eax
    decl MCX_ACTIVITY_CALLS_TO_REVIEW(%eax)
    js .L\name\()_give_up
    mov MCX_THREAD_FREE(%esi), %edi
    cmpl $0, MCX_FRAME_NEXT(%edi)
    je .L\name\()_give_up
    READ_GAP %esi, .L\name\()_give_up
    ADD_64 $1, MCX_LINK_TIMED, %ebx

    // The frame is taken before it is filled, and filled before it is the top.
    .cfi_remember_state
    push %ecx
    .cfi_adjust_cfa_offset 4
    mov MCX_FRAME_NEXT(%edi), %ecx
    mov %ecx, MCX_THREAD_FREE(%esi)
    pop %ecx
    .cfi_adjust_cfa_offset -4
    mov %eax, MCX_FRAME_START(%edi)
    mov %edx, 4 + MCX_FRAME_START(%edi)
    mov MCX_THREAD_TOP(%esi), %eax
    mov %eax, MCX_FRAME_CALLER(%edi)
    mov MCX_FRAME_TIMED_PATH(%eax), %eax
    ADD_64 %ecx, MCX_PATH_TICKS, %eax
    mov MCX_LINK_PATH(%ebx), %edx
    mov %edx, MCX_FRAME_PATH(%edi)
    mov %edx, MCX_FRAME_TIMED_PATH(%edi)
    lea \slot, %eax
    mov %eax, MCX_FRAME_SLOT(%edi)
    mov %edi, MCX_THREAD_TOP(%esi)
    mov MCX_LINK_ARC(%ebx), %edx
    mov MCX_ARC_STUB(%edx), %edx
    mov %edx, (%eax)
    RESTORE ebx, edi, esi, edx, ecx, eax
    ret
    .cfi_restore_state

.L\name\()_other_link:
    mov MCX_THREAD_LINKS(%esi), %esi
    FIND %eax, %edi, %esi, %ebx, .L\name\()_give_up
    LOAD_LOCAL MCX_LOCAL_THREAD, %esi, .L\name\()_give_up
    mov %ebx, MCX_ARC_RECENT(%eax)
    jmp .L\name\()_linked

.L\name\()_give_up:
    RESTORE ebx, edi, esi, edx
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
TIMING_PATH mcountx_hook_fentry, MCX_HOOK_FENTRY, 28(%esp)

    .weak _mcount
    .set _mcount, mcount

// Called by a stub, so its own return address is in the slot that the function returned through, or
// above it by the arguments that the function popped. No register is free for a jump, so the hook
// puts the stub's target there, and returns to it.
BEGIN mcx_exit_hook
.Lexit_hook:
    SAVE eax, ecx, edx, ebx, esi, edi
    LOAD_LOCAL MCX_LOCAL_THREAD, %esi, .Lexit_slow
    test %esi, %esi
    jz .Lexit_slow
    mov MCX_THREAD_TOP(%esi), %edi
    mov MCX_FRAME_TIMED_PATH(%edi), %ebx
    lea 24(%esp), %eax
    sub MCX_FRAME_SLOT(%edi), %eax
    jnz .Lexit_popped
.Lexit_matched:
    READ_GAP %esi, .Lexit_slow
    ADD_64 %ecx, MCX_PATH_TICKS, %ebx
    sub MCX_FRAME_START(%edi), %eax
    sbb 4 + MCX_FRAME_START(%edi), %edx
    mov MCX_PATH_ACTIVITY(%ebx), %ebx
    cmp MCX_ACTIVITY_NOTABLE(%ebx), %eax
    sbb 4 + MCX_ACTIVITY_NOTABLE(%ebx), %edx
    jae .Lexit_slow
    ADD_64 %eax, MCX_ACTIVITY_ELAPSED, %ebx
    incl MCX_ACTIVITY_ENDED(%ebx)
    // The bucket is 4 * shift + (ticks >> shift), for the shift that leaves three bits.
    mov %eax, %ecx
    or $4, %ecx
    bsr %ecx, %ecx
    sub $2, %ecx
    shr %cl, %eax
    lea (%eax, %ecx, 4), %eax
    cmpb $255, MCX_ACTIVITY_QUICK_BUCKETS(%ebx, %eax)
    je .Lexit_slow
    incb MCX_ACTIVITY_QUICK_BUCKETS(%ebx, %eax)
    mov MCX_FRAME_CALLER(%edi), %eax
    mov %eax, MCX_THREAD_TOP(%esi)
    mov %edi, MCX_THREAD_FREE(%esi)
.Lexit_leave:
    mov 24(%esp), %eax
    add (%eax), %eax
    mov (%eax), %eax
    mov %eax, 24(%esp)
    .cfi_remember_state
    RESTORE edi, esi, ebx, edx, ecx, eax
    ret
    .cfi_restore_state
.Lexit_popped:
    mov MCX_PATH_ACTIVITY(%ebx), %ecx
    mov MCX_ACTIVITY_FUNCTION(%ecx), %ecx
    cmp MCX_FUNCTION_RETURN_GAP(%ecx), %eax
    je .Lexit_matched
.Lexit_slow:
    lea 24(%esp), %edx
    CALL_C mcx_pg_exit, 6
    jmp .Lexit_leave
END mcx_exit_hook

.macro STUB_RULES
    .byte 0x16, 4, 2, 0x74, 0     // DW_CFA_val_expression: esp = esp
    // DW_CFA_val_expression: eip = *(at + *at), where at = (eip & -16) + 5.
    .byte 0x16, 8, 17, 0x78, 0, 0x09, 0xf0, 0x1a, 0x23, 5
    .byte 0x78, 0, 0x09, 0xf0, 0x1a, 0x23, 5, 0x06, 0x22, 0x06
.endm

// A call, then the distance from there to the word that holds the stub's target.
.macro STUB
    call .Lexit_hook
    .long mcx_stub_targets + 4 * stub_number - .
    .byte 0xcc, 0xcc, 0xcc, 0xcc, 0xcc, 0xcc, 0xcc
.endm

// The caller's CFA may be just a word up.
STUBS 2, 0, 4, 8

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
