// The runtime's life in a process: start-up and fork.
#ifndef MCX_PROCESS_H
#define MCX_PROCESS_H

#include "cpu.h"
#include "libmcount/base/arena.h"

// The hooks test this before they touch thread-local storage, which may not exist yet. It has a
// page to itself, which the kernel clears in a forked child, however that was made.
struct mcx_gate {
    uintptr_t table_offset; // of mcx_current_table from the thread pointer; 0 while closed
    uintptr_t cells_offset; // the same for mcx_current_cells
} __attribute__((aligned(MCX_ARCH_PAGE_SIZE)));

struct mcx_process {
    struct mcx_arena arena;
    int pid;
    bool started;
    bool forked;
};

extern struct mcx_gate mcx_gate __attribute__((visibility("hidden")));
extern struct mcx_process mcx_process __attribute__((visibility("hidden")));

// Does nothing after the first time. Not for hooks.
void mcx_process_start(void);

// Opens an anchor's own gate. In a forked child, only one that is `permanent` is opened again.
void mcx_process_open_anchor(struct mcx_gate *gate, bool permanent);

// False before start-up. In a new child, drops the parent's profile first. Usable anywhere.
bool mcx_process_running(void);

// The same, but also false in a process that only borrows the memory, as vfork's child does.
bool mcx_process_owns_profile(void);

#endif
