// The stand-ins that call mcx_before_jump, and then jump on with their caller's stack untouched.
#include "libmcount/arch/function.inc"

#if __has_include("macros.inc")
#include "macros.inc"

    .section mcountx_timed, "ax", %progbits
    .hidden mcx_before_jump
    .set entry, 0                       // they come first in the table
#define MCX_JUMP(name, action)                                                                     \
    .globl mcx_standin_##name; .hidden mcx_standin_##name;                                         \
    STANDIN mcx_standin_##name, entry; .set entry, entry + 1
#include "libmcount/life/standins.def"
#endif

    NOTES
