// x86-64: what the hooks and the stand-ins share.
#include "libmcount/hooks/layout.h"

.macro SAVE registers:vararg
    .irp register, \registers
    push %\register
    .cfi_adjust_cfa_offset 8
    .endr
.endm

.macro RESTORE registers:vararg
    .irp register, \registers
    pop %\register
    .cfi_adjust_cfa_offset -8
    .endr
.endm

// Saves what a C call may change, aligns the stack, and points %rdi at the caller's registers.
// The vector registers need no saving: the runtime is compiled not to use them.
.macro OPEN_C_FRAME
    SAVE rbp
    .cfi_rel_offset rbp, 0
    mov %rsp, %rbp
    .cfi_def_cfa_register rbp
    .irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
    push %\register
    .endr
    and $-16, %rsp
    push $0                             // link
    push (%rbp)                         // fp
    lea 16(%rbp), %rdi
    push %rdi                           // sp
    push 8(%rbp)                        // pc
    mov %rsp, %rdi
.endm

// Where %r11 waits.
#define SAVED_R11 -72(%rbp)

.macro CLOSE_C_FRAME
    lea SAVED_R11, %rsp
    .irp register, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
    pop %\register
    .endr
    pop %rbp
    .cfi_def_cfa rsp, 8
    .cfi_restore rbp
.endm

// The stand-ins are entered by a call, with the argument registers live.
.macro STANDIN name, index
    .type \name, @function
\name:
    .cfi_startproc
    endbr64
    OPEN_C_FRAME
    lea 8(%rbp), %rsi
    mov $\index, %edx
    lea -40(%rbp), %rcx                 // %rdi, %rsi and %rdx, as saved
    call mcx_before_jump
    mov %rax, SAVED_R11
    CLOSE_C_FRAME
    jmp *%r11
    END \name
.endm
