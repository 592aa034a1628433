// The chosen port's hooks and stubs.
#if __has_include("hooks.inc")
#include "macros.inc"
#include "hooks.inc"
#endif

    .section .note.GNU-stack, "", %progbits
