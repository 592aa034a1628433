// aarch64: what the hooks and the stand-ins share.
#include "libmcount/hooks/layout.h"

// As hints, these do nothing on a CPU that lacks them, and any assembler takes them.
#define BTI_C hint 34
#define XPACLRI hint 7
#define PACIA1716 hint 8
#define PACIB1716 hint 10

.macro SAVE first, second
    stp \first, \second, [sp, -16]!
    .cfi_adjust_cfa_offset 16
.endm

.macro RESTORE first, second
    ldp \first, \second, [sp], 16
    .cfi_adjust_cfa_offset -16
.endm

// Makes a frame record, for code that has pushed \saved pairs, and points x0 at the registers of
// its caller. The vector registers need no saving: the runtime is compiled not to use them.
.macro OPEN_C_FRAME saved
    .cfi_remember_state
    stp x29, x30, [sp, -48]!
    .cfi_adjust_cfa_offset 48
    .cfi_rel_offset x29, 0
    .cfi_rel_offset x30, 8
    add x0, sp, 48 + 16 * \saved
    stp x30, x0, [sp, 16]               // pc, sp
    stp x29, xzr, [sp, 32]              // fp, link
    mov x29, sp
    add x0, sp, 16
.endm

.macro CLOSE_C_FRAME
    ldp x29, x30, [sp], 48
    .cfi_restore_state
.endm

// The stand-ins are entered by an ordinary call, with no argument in a vector register.
.macro STANDIN name, index
    .type \name, %function
\name:
    .cfi_startproc
    BTI_C
    SAVE x6, x7
    SAVE x4, x5
    SAVE x2, x3
    SAVE x0, x1
    OPEN_C_FRAME 4
    add x1, sp, 8
    mov w2, \index
    add x3, sp, 48
    bl mcx_before_jump
    mov x16, x0
    CLOSE_C_FRAME
    RESTORE x0, x1
    RESTORE x2, x3
    RESTORE x4, x5
    RESTORE x6, x7
    br x16
    END \name
.endm
