// aarch64: the -pg hooks' fast paths, which follow the pseudocode in doc/internals.md. Compilers
// call _mcount as an ordinary function, so it may change any scratch register. The exit hook keeps
// all but x16, x17, x30 and the flags, which no calling convention keeps.
#include "libmcount/arch/aarch64/signing.h"

// A signal makes the store fail, so no addition by its handler is lost. Changes x16 and x17.
.macro ADD_TO base, offset, amount, address
    add \address, \base, \offset
3:  ldxr x16, [\address]
    add x16, x16, \amount
    stxr w17, x16, [\address]
    cbnz w17, 3b
.endm

// Changes the calls that a counter has left, whose address is given, and tests their sign.
// Changes x16 and x17.
.macro CHANGE_LEFT operation, address
3:  ldxrh w16, [\address]
    \operation w16, w16, 1
    stxrh w17, w16, [\address]
    cbnz w17, 3b
    tst w16, 0x8000
.endm

// Takes one from a 32-bit allowance, and sets the flags. Changes x16.
.macro SPEND base, offset
    ldr w16, [\base, \offset]
    subs w16, w16, 1
    str w16, [\base, \offset]
.endm

.macro CONSTANT register, value
    movz \register, \value & 0xffff
    movk \register, \value >> 16, lsl 16
.endm

// Changes x16.
.macro LOCATE register, closed
    adrp x16, mcx_locator
    ldr x16, [x16, :lo12:mcx_locator]
    cbz x16, \closed
    mrs \register, tpidr_el0
    add \register, \register, x16
.endm

// Leaves a key's hash in the upper half of x13. Changes x12, x16 and x17.
.macro HASH first, second
    CONSTANT x16, MCX_FIRST_FACTOR
    CONSTANT x17, MCX_HASH_FACTOR
    madd x12, \first, x16, \second
    mul x13, x12, x17
.endm

// Leaves in \record the one of \table that has this key. Changes x12 to x17.
.macro FIND first, second, table, record, missing
    HASH \first, \second
    lsr x13, x13, 32
    ldr x14, [\table, MCX_TABLE_MASK]
    add x15, \table, MCX_TABLE_SLOTS
1:  and x13, x13, x14
    ldr \record, [x15, x13, lsl 3]
    cbz \record, \missing
    ldp x16, x17, [\record, MCX_KEY_FIRST]
    add x13, x13, 1
    cmp x16, \first
    ccmp x17, \second, 0, eq
    b.ne 1b
.endm

// Charges the ticks since the last hook to \path, and leaves the timer in \now. Changes x16 and x17
// too.
.macro CHARGE thread, path, now, gap, scratch, too_long
    mrs \now, cntvct_el0
    ldr x16, [\thread, MCX_THREAD_LAST]
    ldr x17, [\thread, MCX_THREAD_FAST_LIMIT]
    sub \gap, \now, x16
    cmp \gap, x17
    b.hs \too_long
    // Adding, unlike storing, keeps what a signal handler's hooks have charged meanwhile.
    ADD_TO \thread, MCX_THREAD_LAST, \gap, \scratch
    ADD_TO \path, MCX_PATH_TICKS, \gap, \scratch
.endm

    .section mcountx_counted, "ax", %progbits
    .globl mcountx_hook_mcount
BEGIN mcountx_hook_mcount
    BTI_C
    LOCATE x1, .Lunusual
    // A function that was made to do without a frame record may have anything in x29.
    mov x2, sp
    sub x2, x29, x2
    cmp x2, MCX_LARGEST_FRAME
    b.hs .Lunusual
    mov x2, x30
    .cfi_register x30, x2
    ldr x30, [x29, 8]
    XPACLRI
    mov x3, x30
    mov x30, x2
    .cfi_restore x30
    ldr x0, [x1, MCX_LOCAL_COUNTERS]
    HASH x30, x3
    ldr x14, [x0, MCX_COUNTERS_MASK]
    and x14, x14, x13, lsr 32 - MCX_COUNTER_BITS
    add x0, x0, x14
1:  ldp x16, x17, [x0, MCX_COUNTER_PC]
    cmp x16, x30
    ccmp x17, x3, 0, eq
    b.ne 2f
    add x2, x0, MCX_COUNTER_LEFT
    CHANGE_LEFT sub, x2
    b.ne .Lnot_counted
    ret
2:  add x0, x0, MCX_COUNTER_SIZE
    cbnz x16, 1b
    // The stubs may put the other section beyond the reach of a conditional branch.
.Lunusual:
    b .Lslow
.Lnot_counted:
    b .Ltimed
END mcountx_hook_mcount

// Comes from the counting path, with the counter in x0, its calls left at x2, and mcx_local in x1.
    .section mcountx_timed, "ax", %progbits
BEGIN mcountx_hook_mcount_timed
.Ltimed:
    CHANGE_LEFT add, x2
    ldr x0, [x0, MCX_COUNTER_ARC]
    ldrb w16, [x0, MCX_ARC_QUICK]
    cbz w16, .Lslow
    ldr x2, [x1, MCX_LOCAL_THREAD]
    ldr x3, [x2, MCX_THREAD_TOP]
    add x4, x29, 8                      // the slot
    ldr x16, [x3, MCX_FRAME_SLOT]
    cmp x4, x16
    b.hs .Lslow
    ldr x6, [x3, MCX_FRAME_PATH]
    ldr x5, [x0, MCX_ARC_RECENT]
    ldr x16, [x5, MCX_LINK_BASE]
    cmp x6, x16
    b.ne .Lother_link
.Llinked:
    ldr x1, [x5, MCX_LINK_PATH]
    ldr x6, [x1, MCX_PATH_ACTIVITY]
    SPEND x6, MCX_ACTIVITY_CALLS_TO_REVIEW
    b.mi .Lslow
    ldr x7, [x2, MCX_THREAD_FREE]
    ldr x8, [x7, MCX_FRAME_NEXT]
    cbz x8, .Lslow
    ldr x9, [x3, MCX_FRAME_TIMED_PATH]
    CHARGE x2, x9, x10, x11, x12, .Lslow
    ADD_TO x5, MCX_LINK_TIMED, 1, x12

    // The frame is taken before it is filled, and filled before it is the top.
    str x8, [x2, MCX_THREAD_FREE]
    str x10, [x7, MCX_FRAME_START]
    str x4, [x7, MCX_FRAME_SLOT]
    str x1, [x7, MCX_FRAME_PATH]
    str x1, [x7, MCX_FRAME_TIMED_PATH]
    str x3, [x7, MCX_FRAME_CALLER]
    str x7, [x2, MCX_THREAD_TOP]
    ldr w17, [x0, MCX_ARC_STUB]
    adrp x16, mcx_stubs - 1
    add x16, x16, :lo12:mcx_stubs - 1
    add x17, x17, x16
    ldr x6, [x6, MCX_ACTIVITY_FUNCTION]
    ldrb w9, [x6, MCX_FUNCTION_SIGNING]
    cbnz w9, .Lsign
    str x17, [x4]
    ret

.Lsign:
    ldr w16, [x6, MCX_FUNCTION_RETURN_GAP]
    add x16, x16, x4
    add x16, x16, 8
    cmp w9, MCX_SIGNING_KEY_A
    b.ne .Lother_key
    PACIA1716
    str x17, [x4]
    ret
.Lother_key:
    PACIB1716
    str x17, [x4]
    ret

.Lother_link:
    ldr x1, [x2, MCX_THREAD_LINKS]
    FIND x0, x6, x1, x5, .Lslow
    str x5, [x0, MCX_ARC_RECENT]
    b .Llinked

.Lslow:
    OPEN_C_FRAME 0
    mov w1, MCX_HOOK_MCOUNT
    bl mcx_pg_enter
    CLOSE_C_FRAME
    ret
END mcountx_hook_mcount_timed

// Called by a stub, with the stack pointer as the function left it. Goes to the stub's target by a
// `ret`, which needs no landing pad there and uses up the prediction that the stub's call made.
BEGIN mcx_exit_hook
.Lexit_hook:
    SAVE x0, x1
    SAVE x2, x3
    SAVE x4, x5
    LOCATE x0, .Lexit_slow
    ldr x0, [x0, MCX_LOCAL_THREAD]
    cbz x0, .Lexit_slow
    ldr x1, [x0, MCX_THREAD_TOP]
    ldr x2, [x1, MCX_FRAME_TIMED_PATH]
    ldr x3, [x1, MCX_FRAME_SLOT]
    ldr x16, [x2, MCX_PATH_ACTIVITY]
    ldr x16, [x16, MCX_ACTIVITY_FUNCTION]
    ldr w16, [x16, MCX_FUNCTION_RETURN_GAP]
    add x3, x3, x16
    add x16, sp, 48 - 8
    cmp x3, x16
    b.ne .Lexit_slow
    CHARGE x0, x2, x3, x4, x5, .Lexit_slow
    ldr x16, [x1, MCX_FRAME_START]
    ldr x2, [x2, MCX_PATH_ACTIVITY]
    ldr x17, [x2, MCX_ACTIVITY_NOTABLE]
    sub x3, x3, x16
    cmp x3, x17
    b.hs .Lexit_slow
    ldr x16, [x2, MCX_ACTIVITY_ELAPSED]
    ldr w17, [x2, MCX_ACTIVITY_ENDED]
    add x16, x16, x3
    add w17, w17, 1
    str x16, [x2, MCX_ACTIVITY_ELAPSED]
    str w17, [x2, MCX_ACTIVITY_ENDED]
    // The bucket is 4 * shift + (ticks >> shift), for the shift that leaves three bits.
    orr w16, w3, 4
    clz w16, w16
    mov w17, 29
    sub w16, w17, w16
    lsr w3, w3, w16
    add w3, w3, w16, lsl 2
    add x2, x2, x3
    ldrb w16, [x2, MCX_ACTIVITY_QUICK_BUCKETS]
    add w16, w16, 1
    tbnz w16, 8, .Lexit_slow
    strb w16, [x2, MCX_ACTIVITY_QUICK_BUCKETS]
    ldr x16, [x1, MCX_FRAME_CALLER]
    str x16, [x0, MCX_THREAD_TOP]
    str x1, [x0, MCX_THREAD_FREE]
.Lexit_leave:
    .cfi_remember_state
    RESTORE x4, x5
    RESTORE x2, x3
    RESTORE x0, x1
    ldr w17, [x30, 4]
    adrp x16, mcx_stub_targets
    add x16, x16, :lo12:mcx_stub_targets
    ldr x16, [x16, x17]
    ret x16
    .cfi_restore_state

.Lexit_slow:
    SAVE x6, x7
    SAVE x8, x9
    SAVE x10, x11
    SAVE x12, x13
    SAVE x14, x15
    SAVE x18, xzr
    OPEN_C_FRAME 9
    ldr x1, [x0, 8]
    sub x1, x1, 8
    bl mcx_pg_exit
    CLOSE_C_FRAME
    RESTORE x18, x16
    RESTORE x14, x15
    RESTORE x12, x13
    RESTORE x10, x11
    RESTORE x8, x9
    RESTORE x6, x7
    b .Lexit_leave
END mcx_exit_hook

// A stub is a call and two numbers: the distance from the first back to the header, and its
// target's offset in mcx_stub_targets. They pose as instructions, or each stub would add two
// mapping symbols to the program.
.macro STUB
    bl .Lexit_hook
    .inst MCX_STUB_SIZE * (stub_number + 2) + 4, 8 * stub_number, 0
.endm

// DWARF operations. The mask leaves the stub's start, without any signature that x30 was saved with.
#define IN_STUB(offset) 0x8e, 0, 0x0e, 0xf0, 0xff, 0xff, 0xff, 0xff, 0xff, 0, 0, 0x1a, 0x23, offset
#define LOAD_32 0x94, 4
#define HEADER IN_STUB(4), IN_STUB(4), LOAD_32, 0x1c

.macro STUB_RULES
    .byte 0x16, 31, 2, 0x8f, 0    // DW_CFA_val_expression: sp = sp
    // DW_CFA_val_expression: x30 = *(header + *header + the target's offset).
    .byte 0x16, 30, 83, HEADER, HEADER, LOAD_32, 0x22, IN_STUB(8), LOAD_32, 0x22, 0x06
.endm

    // The header. The targets lie above it.
    .balign MCX_STUB_SIZE
    .long mcx_stub_targets - .
STUBS 8, 0, 31, 30

    .text
    .globl mcx_pg_probe
    .hidden mcx_pg_probe
BEGIN mcx_pg_probe
    BTI_C
    .cfi_remember_state
    SAVE x29, x30
    .cfi_rel_offset x29, 0
    .cfi_rel_offset x30, 8
    mov x29, sp
    bl .Lanchor_thunk
    ldp x29, x30, [sp], 16
    .cfi_restore_state
    ret
.Lanchor_thunk:
    adrp x16, :got:mcountx_hook_mcount
    ldr x16, [x16, :got_lo12:mcountx_hook_mcount]
    br x16
END mcx_pg_probe

// For programs that have no anchor, as under LD_PRELOAD.
    .weak mcount, _mcount
    .set mcount, mcountx_hook_mcount
    .set _mcount, mcountx_hook_mcount
