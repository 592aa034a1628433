// The hottest counted edges each get a cell: a counter that the anchor finds with one load, where
// the table takes two. Usable from hooks, by the thread itself unless said otherwise.
//
// A cell is never taken back, and an edge that gets none is counted through the table.
#ifndef MCX_CELLS_H
#define MCX_CELLS_H

#include "libmcount/thread.h"

// Whether the port's hooks look in the cells.
#if __has_include("cells.inc")
#define MCX_HAS_CELLS 1
#else
#define MCX_HAS_CELLS 0
#endif

// A call adds MCX_CELL_STEP to `count`. The low bits count calls, and a carry out of the high ones
// sends the call to the slow path, which is how the runtime looks in from time to time.
struct mcx_cell {
    struct mcx_node node;
    uint64_t count;
};

// The calling thread's, which are all empty until it has its own.
extern __thread struct mcx_cell *mcx_current_cells
    __attribute__((tls_model("initial-exec"), visibility("hidden")));

// Makes them the calling thread's cells: those of `thread`, or none if it is NULL.
void mcx_cells_use(const struct mcx_state *thread);

// Has the edge counted in a cell from now on, and returns whether there was one for it.
bool mcx_cell_open(struct mcx_state *thread, struct mcx_edge *edge);

// Sends the edge's calls back to the table. Any thread may call it.
void mcx_cell_close(struct mcx_edge *edge);

// All of the edge's calls that were not timed. Any thread may call it.
uint64_t mcx_edge_counted(const struct mcx_edge *edge);

#endif
