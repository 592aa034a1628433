// aarch64: what the hooks and the stand-ins share.
#include "libmcount/hooks/layout.h"

// As hints, these do nothing on a CPU that lacks them, and any assembler takes them.
#define BTI_C hint 34
#define XPACLRI hint 7

// These take the registers in pairs.
.macro SAVE first, second, others:vararg
    stp \first, \second, [sp, -16]!
    .cfi_adjust_cfa_offset 16
    .ifnb \others
    SAVE \others
    .endif
.endm

.macro RESTORE first, second, others:vararg
    ldp \first, \second, [sp], 16
    .cfi_adjust_cfa_offset -16
    .ifnb \others
    RESTORE \others
    .endif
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
    SAVE x6, x7, x4, x5, x2, x3, x0, x1
    OPEN_C_FRAME 4
    add x1, sp, 8
    mov w2, \index
    add x3, sp, 48
    bl mcx_before_jump
    mov x16, x0
    CLOSE_C_FRAME
    RESTORE x0, x1, x2, x3, x4, x5, x6, x7
    br x16
    END \name
.endm
