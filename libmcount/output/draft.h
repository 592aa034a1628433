// A profile in the making, and what leads from the threads' records to its rows. All of output/
// reads those records and never changes them. Needs the output lock.
#ifndef MCX_DRAFT_H
#define MCX_DRAFT_H

#include "gmon/gprof_view.h"
#include "gmon/pace.h"
#include "libmcount/output/tally.h"

#define MCX_NO_ROW UINT32_MAX

// The model's modules, as the runtime knows them.
struct mcx_origin {
    const struct mcx_module *module;
    struct mcx_extra_rows extra;
    uint32_t first_function, end_function; // its rows
};

// Functions are in order of module and address.
struct mcx_draft {
    struct mcx_arena arena;
    struct mcx_arena *lasting; // for the strings, and for what the next write may use again
    struct mcx_profile profile;
    size_t string_capacity;

    struct mcx_tally *tallies; // by thread row
    uint32_t **path_rows;      // by thread row and path number

    struct mcx_origin *origins; // by module row
    uint32_t *module_rows;      // by module number: plus one
    uint32_t module_limit;

    struct mcx_carrier *carriers; // by function row
    uint32_t *function_rows;      // by function number: plus one
    uint32_t function_limit;
    bool carriers_follow_paths; // some function's carrier depends on who has called it
};

// Adds a string to the model. Gives the empty string if memory ran out.
uint64_t mcx_draft_string(struct mcx_draft *draft, const char *text);

// Adds the module if need be. MCX_NONE for NULL.
uint64_t mcx_draft_module(struct mcx_draft *draft, const struct mcx_module *module);

// The row of a path's function, or MCX_NO_ROW.
static inline uint32_t mcx_draft_function(const struct mcx_draft *draft,
                                          const struct mcx_path *path)
{
    const uint32_t number = path->stats->function->number;
    return path->number && number < draft->function_limit ? draft->function_rows[number] - 1
                                                          : MCX_NO_ROW;
}

#endif
