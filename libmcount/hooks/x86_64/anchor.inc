// x86-64: the anchor counts calls itself, as a call into another module costs a third as much again.
#include "counting.inc"

    .weak mcount, __fentry__
    .hidden mcount, __fentry__
COUNTING_PATH mcount, MCX_HOOK_MCOUNT, mcountx_anchor_locator, "*mcountx_hook_mcount@GOTPCREL(%rip)"
COUNTING_PATH __fentry__, MCX_HOOK_FENTRY, mcountx_anchor_locator, \
    "*mcountx_hook_fentry@GOTPCREL(%rip)"
