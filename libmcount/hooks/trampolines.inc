// The return trampolines, for any port's assembly.
#include "libmcount/hooks/layout.h"

.macro TRAMPOLINE_RANGE count
    .rept \count
    TRAMPOLINE
    .set trampoline_number, trampoline_number + 1
    .endr
.endm

// The unwind table for the trampolines from \start to \end. The port's TRAMPOLINE_RULES say that the stack
// pointer stays as it is, and where the trampoline's target is.
//
// A trampoline's frame is empty, so its CFA is the stack pointer, and libunwind takes no other word for
// that register. But libgcc tells frames apart by their CFA, and needs one that is \cfa_offset
// higher. It leaves a CIE's instructions at an advance past the frame's address, and libunwind runs
// them all, so one table serves both. The assembler has no directive that puts an advance there.
.macro DESCRIBE_TRAMPOLINES start, end, cfa_offset, sp_column, return_column
    .pushsection .eh_frame, "a"
    .balign MCX_WORD
1:  .long 2f - 1b - 4, 0                        // a CIE
    .byte 1                                     // its version
    .asciz "zPR"
    .byte 1, 0x80 - MCX_WORD, \return_column    // the units of code and data
    .byte 6, 0x1b                               // the personality routine, relative to here
    .long mcx_trampoline_personality - .
    .byte 0x1b                                  // so are the FDE's addresses
    TRAMPOLINE_RULES
    .byte 0x0c, \sp_column, \cfa_offset         // DW_CFA_def_cfa
    .byte 0x04                                  // DW_CFA_advance_loc4
    .long (MCX_TRAMPOLINE_COUNT + 2) * MCX_TRAMPOLINE_SIZE
    .byte 0x0e, 0                               // DW_CFA_def_cfa_offset
    .balign MCX_WORD, 0
2:  .long 3f - 2b - 4, 2b + 4 - 1b              // its FDE
    .long \start - ., \end - \start
    .byte 0
    .balign MCX_WORD, 0
3:  .popsection
.endm

// Lays out mcx_trampolines with the port's macro TRAMPOLINE. A handler's trampoline needs its true CFA where the signal
// frame has no unwind table, as libgcc then takes that frame to be there.
.macro TRAMPOLINES cfa_offset, handler_cfa_offset, sp_column, return_column
    .hidden mcx_trampoline_personality, mcx_trampoline_targets
    .set trampoline_number, 0
    .balign MCX_TRAMPOLINE_SIZE
    // Unwinders look up the byte before a return address.
.Lbefore_trampolines:
    .skip MCX_TRAMPOLINE_SIZE
    .globl mcx_trampolines
    .hidden mcx_trampolines
    .type mcx_trampolines, %function
mcx_trampolines:
    TRAMPOLINE_RANGE (MCX_TRAMPOLINE_COUNT - MCX_HANDLER_TRAMPOLINES)
.Lhandler_trampolines:
    TRAMPOLINE_RANGE MCX_HANDLER_TRAMPOLINES
.Lafter_trampolines:
    .size mcx_trampolines, . - mcx_trampolines
    DESCRIBE_TRAMPOLINES .Lbefore_trampolines, .Lhandler_trampolines, \cfa_offset, \sp_column, \return_column
    DESCRIBE_TRAMPOLINES .Lhandler_trampolines, .Lafter_trampolines, \handler_cfa_offset, \sp_column, \return_column
.endm
