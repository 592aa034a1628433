// For any port's assembly: the start and end of a function, the stubs, and the records' layout.
#include "libmcount/hooks/layout.h"

.macro BEGIN name
    .type \name, %function
    .balign 64
\name:
    .cfi_startproc
.endm

.macro END name
    .cfi_endproc
    .size \name, . - \name
.endm

.macro STUB_RANGE count
    .rept \count
    STUB
    .set stub_number, stub_number + 1
    .endr
.endm

// Lays out mcx_stubs with the port's macros STUB and DESCRIBE_STUBS. A stub's frame is empty, but
// unwinders tell frames apart by their CFA, so it lies \cfa_offset above the stack pointer. That is
// not so for a handler's stub: with no unwind table, libgcc takes the signal frame to be at the CFA.
.macro STUBS cfa_offset
    .hidden mcx_stub_personality, mcx_stub_targets
    .set stub_number, 0
    .balign MCX_STUB_SIZE
    .cfi_startproc simple
    .cfi_personality 0x1b, mcx_stub_personality
    DESCRIBE_STUBS \cfa_offset
    // Unwinders look up the byte before a return address.
    .skip MCX_STUB_SIZE
    .globl mcx_stubs
    .hidden mcx_stubs
    .type mcx_stubs, %function
mcx_stubs:
    STUB_RANGE (MCX_STUB_COUNT - MCX_HANDLER_STUBS)
    .cfi_endproc
    .cfi_startproc simple
    .cfi_personality 0x1b, mcx_stub_personality
    DESCRIBE_STUBS 0
    STUB_RANGE MCX_HANDLER_STUBS
END mcx_stubs
.endm
