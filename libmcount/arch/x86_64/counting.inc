// x86-64: the path that counts a call. The runtime and the anchor each have a copy, and
// define GATE as their own.

// Turns a key into the index at which to start looking for it.
.macro HASH key, index
    imul $MCX_HASH_FACTOR, \key, \index
    shr $32, \index
.endm

// Leaves in \node the record of \table whose key is %rcx. Changes %rdx.
.macro FIND table, node, missing
    HASH %rcx, %rdx
1:  and MCX_TABLE_MASK(\table), %edx
    mov MCX_TABLE_SLOTS(\table, %rdx, 8), \node
    inc %edx
    cmp MCX_NODE_KEY(\node), %rcx
    je 2f
    cmpq $0, MCX_NODE_KEY(\node)
    jne 1b
    jmp \missing
2:
.endm

// Applies an instruction to the hooked function's return address, once \saved registers are.
.macro ON_SLOT kind, saved, instruction, register
    .if \kind == MCX_HOOK_MCOUNT
    \instruction 8(%rbp), \register
    .else
    \instruction 8 + 8 * \saved(%rsp), \register
    .endif
.endm

.macro EDGE_KEY kind
    imul $MCX_KEY_FACTOR, 16(%rsp), %rcx
    ON_SLOT \kind, 2, add, %rcx
.endm

.macro LOAD_TABLE register, closed
    mov GATE(%rip), \register
    test \register, \register
    jz \closed
    mov %fs:(\register), \register
.endm

// Jumps to \timed with %rax and %rcx saved and the edge in %rax, or to \slow with nothing changed.
.macro COUNTING_PATH name, kind, timed, slow
BEGIN \name
.L\name\()_start:
    SAVE rax, rcx
    LOAD_TABLE %rax, .L\name\()_unusual
    .if \kind == MCX_HOOK_MCOUNT
    // A naked function has no frame, so %rbp may hold anything.
    mov %rbp, %rcx
    sub %rsp, %rcx
    cmp $MCX_LARGEST_FRAME, %rcx
    jae .L\name\()_unusual
    .endif
    // Working the key out twice is quicker than saving a third register.
    EDGE_KEY \kind
    HASH %rcx, %rcx
    and MCX_TABLE_MASK(%rax), %ecx
    mov MCX_TABLE_SLOTS(%rax, %rcx, 8), %rax
    EDGE_KEY \kind
    cmp MCX_NODE_KEY(%rax), %rcx
    jne .L\name\()_search
.L\name\()_found:
    decl MCX_EDGE_CREDIT(%rax)
    js .L\name\()_no_credit
    incq MCX_EDGE_COUNTED(%rax)
    .cfi_remember_state
    RESTORE rcx, rax
    ret
    .cfi_restore_state
.L\name\()_no_credit:
    jmp \timed

.L\name\()_search:
    SAVE rdx, rsi
    LOAD_TABLE %rsi, .L\name\()_missing
    FIND %rsi, %rax, .L\name\()_missing
    .cfi_remember_state
    RESTORE rsi, rdx
    jmp .L\name\()_found
    .cfi_restore_state
.L\name\()_missing:
    RESTORE rsi, rdx
.L\name\()_unusual:
    RESTORE rcx, rax
    jmp \slow
END \name
.endm
