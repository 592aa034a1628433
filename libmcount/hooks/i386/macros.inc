// i386: what the hooks and the stand-ins share.
#include "libmcount/hooks/layout.h"

.macro SAVE registers:vararg
    .irp register, \registers
    push %\register
    .cfi_adjust_cfa_offset 4
    .cfi_rel_offset \register, 0
    .endr
.endm

.macro RESTORE registers:vararg
    .irp register, \registers
    pop %\register
    .cfi_adjust_cfa_offset -4
    .cfi_restore \register
    .endr
.endm

// Calls function(the caller's registers, %edx, \third, \fourth) on an aligned stack, once \saved registers
// have been pushed. Changes %eax, %ecx and %edx. The x87 and vector registers need no saving: the
// runtime is compiled not to use them.
.macro CALL_C function, saved, third=$0, fourth=$0
    .cfi_remember_state
    SAVE ebp
    mov %esp, %ebp
    .cfi_def_cfa_register ebp
    and $-16, %esp
    push $0                             // link
    push (%ebp)                         // fp
    lea 8 + 4 * \saved(%ebp), %eax
    push %eax                           // sp
    push -4(%eax)                       // pc
    mov %esp, %eax
    push \fourth
    push \third
    push %edx
    push %eax
    call \function
    leave
    .cfi_restore_state
.endm

// The stand-ins are entered by an ordinary call, with every argument on the stack.
.macro STANDIN name, index
    .type \name, @function
\name:
    .cfi_startproc
    endbr32
    mov %esp, %edx
    lea 4(%esp), %ecx
    CALL_C mcx_before_jump, 0, $\index, %ecx
    jmp *%eax
    END \name
.endm
