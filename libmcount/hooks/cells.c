#include "libmcount/hooks/cells.h"

// The key of a cell that is taken, but not in use.
enum { CLOSED = 1 };

_Static_assert(sizeof(struct mcx_cell) == 1 << MCX_CELL_BITS, "MCX_CELL_BITS");
_Static_assert(offsetof(struct mcx_cell, count) == MCX_CELL_COUNT, "MCX_CELL_COUNT");

static struct mcx_cell no_cells[MCX_HAS_CELLS ? MCX_CELLS : 1] __attribute__((aligned(64)));

__thread struct mcx_cell *mcx_current_cells __attribute__((tls_model("initial-exec"))) = no_cells;

void mcx_cells_use(const struct mcx_state *thread)
{
    mcx_current_cells = thread && thread->cells ? thread->cells : no_cells;
}

static bool provide(struct mcx_state *thread)
{
    if (thread->cells)
        return true;
    // An edge may use either cell of an aligned pair.
    struct mcx_cell *cells;
    if (!MCX_NEW_ARRAY(&thread->arena, cells, MCX_CELLS + 1))
        return false;
    MCX_SWAP_IF(thread->cells, NULL, cells + (uintptr_t)cells / sizeof *cells % 2);
    mcx_cells_use(thread);
    return true;
}

bool mcx_cell_open(struct mcx_state *thread, struct mcx_edge *edge)
{
    if (!MCX_HAS_CELLS || !edge->site->usual || !provide(thread))
        return false;
    size_t index = (edge->site->pc + edge->from) % MCX_CELLS;
    for (size_t way = 0; way < 2 && !edge->cell; way++) {
        struct mcx_cell *cell = &thread->cells[index ^ way];
        if (MCX_SWAP_IF(cell->node.key, 0, CLOSED))
            MCX_SWAP_IF(edge->cell, NULL, cell);
    }
    if (edge->cell)
        edge->cell->node.key = edge->node.key;
    return edge->cell;
}

void mcx_cell_close(struct mcx_edge *edge)
{
    if (edge->cell)
        edge->cell->node.key = CLOSED;
}

uint64_t mcx_edge_counted(const struct mcx_edge *edge)
{
    const struct mcx_cell *cell = MCX_LOAD(edge->cell);
    uint64_t in_cell = cell ? mcx_load_64(&cell->count) % (UINT64_C(1) << MCX_CELL_CALL_BITS) : 0;
    return mcx_load_64(&edge->counted.value) + in_cell;
}
