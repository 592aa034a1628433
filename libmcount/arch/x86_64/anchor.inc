// x86-64: the anchor counts calls itself, as a call into another module costs a third as much again.
#define GATE mcountx_anchor_gate
#include "counting.inc"

.macro ANCHOR_HOOK name, kind, runtime
    COUNTING_PATH \name, \kind, "*\runtime\()_timed_1@GOTPCREL(%rip)", "*\runtime@GOTPCREL(%rip)"
    .weak \name
    .hidden \name
.endm

ANCHOR_HOOK mcount, MCX_HOOK_MCOUNT, mcountx_hook_mcount
ANCHOR_HOOK __fentry__, MCX_HOOK_FENTRY, mcountx_hook_fentry
