// aarch64: the -pg hooks. Compilers call _mcount as an ordinary function, so it may change any
// scratch register. The exit hook keeps all but x16, x17, x30 and the flags, which no calling
// convention keeps.

// Changes the calls that a counter has left, whose address is given, and tests their sign. A signal
// makes the store fail, so no change by its handler is lost. Changes x16 and x17.
.macro CHANGE_LEFT operation, address
3:  ldxrh w16, [\address]
    \operation w16, w16, 1
    stxrh w17, w16, [\address]
    cbnz w17, 3b
    tst w16, 0x8000
.endm

.macro CONSTANT register, value
    movz \register, \value & 0xffff
    movk \register, \value >> 16, lsl 16
.endm

    .section mcountx_counted, "ax", %progbits
    .globl mcountx_hook_mcount
BEGIN mcountx_hook_mcount
    BTI_C
    adrp x16, mcx_locator
    ldr x16, [x16, :lo12:mcx_locator]
    cbz x16, .Lunusual
    mrs x1, tpidr_el0
    add x1, x1, x16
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
    CONSTANT x16, MCX_COUNTER_PC_FACTOR
    CONSTANT x17, MCX_COUNTER_FROM_FACTOR
    mul w13, w30, w16
    madd w13, w3, w17, w13
    lsr w13, w13, w0
    add x0, x0, x13
    and x0, x0, -MCX_COUNTER_SIZE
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
    // The trampolines may put the other section beyond the reach of a conditional branch.
.Lunusual:
    b .Lslow
.Lnot_counted:
    b .Ltimed
END mcountx_hook_mcount

// Comes from the counting path, with the counter in x0, and its calls left at x2.
    .section mcountx_timed, "ax", %progbits
BEGIN mcountx_hook_mcount_timed
.Ltimed:
    CHANGE_LEFT add, x2
    ldr x3, [x0, MCX_COUNTER_ARC]
    add x1, x29, 8                      // the slot
    OPEN_C_FRAME 0
    mov x0, x3
    bl mcx_pg_enter_quickly
    CLOSE_C_FRAME
    tbz w0, 0, .Lslow
    ret
.Lslow:
    OPEN_C_FRAME 0
    mov w1, MCX_HOOK_MCOUNT
    bl mcx_pg_enter
    CLOSE_C_FRAME
    ret
END mcountx_hook_mcount_timed

// Called by a trampoline, with the stack pointer as the function left it. Goes to the trampoline's target by a
// `ret`, which needs no landing pad there and uses up the prediction that the trampoline's call made.
BEGIN mcx_exit_hook
.Lexit_hook:
    SAVE x0, x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x18, xzr
    OPEN_C_FRAME 9
    add x0, sp, 48 + 16 * 9 - 8         // the slot
    bl mcx_pg_exit_quickly
    tbnz w0, 0, 1f
    add x0, sp, 16
    add x1, sp, 48 + 16 * 9 - 8
    bl mcx_pg_exit
1:  CLOSE_C_FRAME
    RESTORE x18, x16, x14, x15, x12, x13, x10, x11, x8, x9, x6, x7, x4, x5, x2, x3, x0, x1
    ldr w17, [x30, 4]
    adrp x16, mcx_trampoline_targets
    add x16, x16, :lo12:mcx_trampoline_targets
    ldr x16, [x16, x17]
    ret x16
END mcx_exit_hook

// A trampoline is a call and two numbers: the distance from the first back to the header, and its
// target's offset in mcx_trampoline_targets. They pose as instructions, or each trampoline would add two
// mapping symbols to the program.
.macro TRAMPOLINE
    bl .Lexit_hook
    .inst MCX_TRAMPOLINE_SIZE * (trampoline_number + 2) + 4, 8 * trampoline_number, 0
.endm

// DWARF operations. The mask leaves the trampoline's start, without any signature that x30 was saved with.
#define IN_TRAMPOLINE(offset) 0x8e, 0, 0x0e, 0xf0, 0xff, 0xff, 0xff, 0xff, 0xff, 0, 0, 0x1a, 0x23, offset
#define LOAD_32 0x94, 4
#define HEADER IN_TRAMPOLINE(4), IN_TRAMPOLINE(4), LOAD_32, 0x1c

.macro TRAMPOLINE_RULES
    .byte 0x16, 31, 2, 0x8f, 0    // DW_CFA_val_expression: sp = sp
    // DW_CFA_val_expression: x30 = *(header + *header + the target's offset).
    .byte 0x16, 30, 83, HEADER, HEADER, LOAD_32, 0x22, IN_TRAMPOLINE(8), LOAD_32, 0x22, 0x06
.endm

    // The header. The targets lie above it.
    .balign MCX_TRAMPOLINE_SIZE
    .long mcx_trampoline_targets - .
TRAMPOLINES 8, 0, 31, 30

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
