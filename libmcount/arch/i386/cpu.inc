// i386: the vDSO's quicker way into the kernel is found through thread-local storage, which may not
// exist.
    .globl mcx_arch_syscall
    .hidden mcx_arch_syscall
BEGIN mcx_arch_syscall
    .irp register, ebx, esi, edi, ebp
    push %\register
    .cfi_adjust_cfa_offset 4
    .cfi_rel_offset \register, 0
    .endr
    .set offset, 20
    .irp register, eax, ebx, ecx, edx, esi, edi, ebp
    mov offset(%esp), %\register
    .set offset, offset + 4
    .endr
    int $0x80
    .irp register, ebp, edi, esi, ebx
    pop %\register
    .cfi_adjust_cfa_offset -4
    .cfi_restore \register
    .endr
    ret
END mcx_arch_syscall

    .globl mcx_arch_call_on_stack
    .hidden mcx_arch_call_on_stack
BEGIN mcx_arch_call_on_stack
    push %ebp
    .cfi_adjust_cfa_offset 4
    .cfi_rel_offset ebp, 0
    mov %esp, %ebp
    .cfi_def_cfa_register ebp
    mov 16(%ebp), %esp
    sub $12, %esp
    push 12(%ebp)
    call *8(%ebp)
    leave
    .cfi_def_cfa esp, 4
    ret
END mcx_arch_call_on_stack

    .globl mcx_arch_switch_stack
    .hidden mcx_arch_switch_stack
BEGIN mcx_arch_switch_stack
    .cfi_undefined eip
    mov 4(%esp), %eax
    mov 8(%esp), %ecx
    mov 12(%esp), %edx
    .irp register, ebx, esi, edi, ebp
    push %\register
    .endr
    mov %esp, (%eax)
    mov %ecx, %esp
    test %edx, %edx
    jz 1f
    call *%edx
1:  .irp register, ebp, edi, esi, ebx
    pop %\register
    .endr
    ret
END mcx_arch_switch_stack
