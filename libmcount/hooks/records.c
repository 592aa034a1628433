#include "libmcount/hooks/records.h"

#include "libmcount/hooks/cells.h"
#include "libmcount/process.h"

#define TIE(offset, type, field)                                                                   \
    _Static_assert((size_t)(offset) == offsetof(struct type, field), #offset)
TIE(MCX_GATE_CELLS, mcx_gate, cells_offset);
TIE(MCX_TABLE_MASK, mcx_table, mask);
TIE(MCX_TABLE_THREAD, mcx_table, thread);
TIE(MCX_TABLE_SLOTS, mcx_table, slots);
TIE(MCX_NODE_KEY, mcx_node, key);
TIE(MCX_EDGE_COUNTED, mcx_edge, counted.value);
TIE(MCX_EDGE_CREDIT, mcx_edge, credit);
TIE(MCX_EDGE_THREAD, mcx_edge, thread);
TIE(MCX_EDGE_RECENT, mcx_edge, recent);
TIE(MCX_LINK_BASE, mcx_link, base);
TIE(MCX_LINK_STUB, mcx_link, stub);
TIE(MCX_LINK_TIMED, mcx_link, timed.value);
TIE(MCX_LINK_PATH, mcx_link, path);
TIE(MCX_LINK_CALLEE, mcx_link, callee);
TIE(MCX_CALLEE_FUEL, mcx_callee, fuel);
TIE(MCX_CALLEE_RETURN_GAP, mcx_callee, return_gap);
TIE(MCX_CALLEE_SIGNING, mcx_callee, signing);
TIE(MCX_PATH_TICKS, mcx_path, ticks.value);
TIE(MCX_PATH_SLOWEST, mcx_path, slowest);
TIE(MCX_PATH_CALLEE, mcx_path, callee);
TIE(MCX_FRAME_START, mcx_frame, start);
TIE(MCX_FRAME_SLOT, mcx_frame, slot);
TIE(MCX_FRAME_PATH, mcx_frame, path);
TIE(MCX_FRAME_ACCOUNT, mcx_frame, account);
TIE(MCX_FRAME_CALLER, mcx_frame, caller);
TIE(MCX_FRAME_NEXT, mcx_frame, next);
TIE(MCX_THREAD_LAST, mcx_state, last);
TIE(MCX_THREAD_EXCLUDED, mcx_state, excluded);
TIE(MCX_THREAD_FAST_LIMIT, mcx_state, fast_limit);
TIE(MCX_THREAD_TOP, mcx_state, top);
TIE(MCX_THREAD_FREE, mcx_state, free);
TIE(MCX_THREAD_TABLE, mcx_state, table);

void *mcx_record_new(struct mcx_state *thread, size_t size)
{
    return mcx_table_reserve(thread) ? mcx_arena_take(&thread->arena, size) : NULL;
}

static void toggle_if(bool wanted, struct mcx_node *node)
{
    if (wanted && node->key)
        node->key = ~node->key;
}

void mcx_records_toggle(struct mcx_state *thread, const struct mcx_image *module)
{
    MCX_EACH (mcx_callee, callee, MCX_LOAD(thread->callees))
        toggle_if(callee->module == module, &callee->node);
    MCX_EACH (mcx_site, site, MCX_LOAD(thread->sites))
        toggle_if(site->module == module, &site->node);
    MCX_EACH (mcx_edge, edge, MCX_LOAD(thread->edges)) {
        toggle_if(edge->site->module == module, &edge->node);
        if (edge->site->module == module)
            mcx_cell_close(edge);
    }
    MCX_EACH (mcx_link, link, MCX_LOAD(thread->links))
        toggle_if(link->site && link->site->module == module, &link->node);
}
