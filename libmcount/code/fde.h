// Finds a function's entry (its FDE) in a loaded module's unwind table, which also says where the
// function starts and ends. Usable from hooks and signal handlers.
#ifndef MCX_FDE_H
#define MCX_FDE_H

#include "gmon/cursor.h"
#include "libmcount/base/arena.h"
#include "libmcount/code/contents.h"

// Sorted by start, as offsets from a base: the layout of .eh_frame_hdr's table.
struct mcx_fde_index {
    const struct mcx_fde_place {
        int32_t start;
        int32_t entry;
    } * places;
    size_t count;
    uintptr_t base;
    struct mcx_contents *contents;
};

struct mcx_fde {
    uintptr_t start;
    uintptr_t end;
    struct mcx_cursor initial_program;
    struct mcx_cursor program;
    int16_t code_unit;
    int16_t data_unit;
    uint8_t return_column;
    bool signal_frame;
    bool goes_by_frame; // it has a personality routine, but no data for that to go by
};

static inline struct mcx_cursor mcx_cursor_in_memory(uintptr_t address, size_t size)
{
    return mcx_cursor_over((const void *)address, size, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

// Both need the index's `contents`, and leave it empty if they cannot do it.
void mcx_fde_index_from_header(struct mcx_fde_index *index, uintptr_t header, size_t size);
void mcx_fde_index_build(struct mcx_fde_index *index, struct mcx_arena *arena, uintptr_t table,
                         size_t size);

bool mcx_fde_find(const struct mcx_fde_index *index, uintptr_t pc, struct mcx_fde *fde);

#endif
