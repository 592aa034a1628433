// For any port's assembly: the start and end of a function, and the records' layout.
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
