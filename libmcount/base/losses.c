#include "libmcount/base/losses.h"

#include "libmcount/base/common.h"

static uint64_t amounts[MCX_LOSS_KINDS] __attribute__((aligned(8)));

void mcx_lose(enum mcx_loss_kind kind)
{
    MCX_FETCH_ADD(amounts[kind], 1);
}

uint64_t mcx_lost(enum mcx_loss_kind kind)
{
    return amounts[kind];
}

void mcx_losses_put_back(enum mcx_loss_kind kind, uint64_t amount)
{
    amounts[kind] = amount;
}

void mcx_losses_reset(void)
{
    amounts[MCX_LOSS_CALLS] = 0;
    amounts[MCX_LOSS_MEMORY] = 0;
    amounts[MCX_LOSS_REGION_ENDS] = 0;
}

void mcx_losses_forked(void)
{
    for (int kind = 0; kind < MCX_LOSS_KINDS; kind++)
        if (kind != MCX_LOSS_STUBS && kind != MCX_LOSS_REDIRECTION && kind != MCX_LOSS_PATCHING &&
            kind != MCX_LOSS_PARALLEL)
            amounts[kind] = 0;
}
