// Names a module's functions, and settles which symbol carries each one in gmon.out: its own if
// gprof keeps that, else the nearest that leads to its source, else none, and then its callers have
// its time. Allocates nothing, and is usable anywhere.
#ifndef MCX_GMON_CARRIERS_H
#define MCX_GMON_CARRIERS_H

#include "gmon/gprof_symbols.h"
#include "gmon/profile.h"

enum mcx_kinship {
    MCX_KIN_SAME,   // it is the carrier, or a copy of it: calls to it are calls to the carrier
    MCX_KIN_REST,   // the rest of the carrier, whose first lines may be inlined into other callers
    MCX_KIN_PIECE,  // a piece of the carrier, such as a parallel loop: calls to it are not the
                    // carrier's
    MCX_KIN_LODGER, // another function, which the carrier only defines
};

struct mcx_carrier {
    uint64_t address; // 0 if there is none
    uint32_t size;    // of the symbol, if it is the function's own; else 0
    enum mcx_kinship kinship;
};

// A function's own symbol. All but the first two fields are carriers.c's.
struct mcx_naming {
    const char *name; // in the table's strings; NULL if it has none
    uint64_t address;
    uint64_t definer; // of a lambda
    uint32_t size;
    uint32_t file; // which source file, or 0
    uint16_t rank;
    uint16_t closeness; // of the best relative so far
    uint32_t next;      // that seeks a name with the same hash: plus one
};

// The caller sets the first five fields. Its arrays are zeroed, with `count` elements each.
struct mcx_carrying {
    const struct mcx_function_row *functions; // one module's, in order of address
    size_t count;
    struct mcx_carrier *carriers;
    struct mcx_naming *namings;
    uint32_t *buckets;

    bool needs_paths;       // some have a carrier that only their callers can settle
    uint64_t lowest_symbol; // of the functions that gprof keeps, or 0
};

// `table` may be NULL. Unless it is `full`, gprof will be reading another copy of the file, so a
// function that is not in it carries itself.
void mcx_carriers_find(struct mcx_carrying *carrying, const struct mcx_elf_symbols *table,
                       bool full);

// If `needs_paths`: call this for each path of the module's functions, parents first. `caller` is
// NULL unless the parent is in the module.
void mcx_carriers_see_path(const struct mcx_carrying *carrying, size_t function,
                           const struct mcx_carrier *caller);

// Whether the compiler outlined the function of that name from another, for OpenMP.
bool mcx_is_outlined(const char *name);

// Where gmon.out has calls from `caller` leave it, given their address or 0.
static inline uint64_t mcx_carrier_site(const struct mcx_carrier *caller, uint64_t address)
{
    return address - caller->address < caller->size ? address : caller->address;
}

// Whether gmon.out has the calls that `callee` gets from the carrier at `from`.
static inline bool mcx_carrier_counts_calls(const struct mcx_carrier *callee, uint64_t from)
{
    return callee->address && (callee->kinship == MCX_KIN_SAME ||
                               (callee->kinship == MCX_KIN_REST && from != callee->address));
}

// Where gmon.out has a sample that lies within its function's own symbol. gprof gives a last byte
// to whatever starts at an odd address after it: the next function, or for a call the next line.
static inline uint64_t mcx_carrier_line(const struct mcx_carrier *carrier,
                                        const struct mcx_sample_row *sample)
{
    const uint64_t offset = sample->address - carrier->address;
    return sample->address -
           (offset > 0 && (sample->leaf_module != MCX_NONE || offset == carrier->size - 1));
}

#endif
