// Adds one profile to a model.
#ifndef MCX_REPORT_IMPORT_H
#define MCX_REPORT_IMPORT_H

#include "tools/report/load/module.h"

// Which functions to find the file and line of. Advice needs those under -finstrument-functions.
enum definitions { DEFINE_NONE, DEFINE_INSTRUMENTED, DEFINE_ALL };

// The arrays give, for each of the profile's rows, the model's.
struct import {
    struct model *model;
    const struct mcx_profile *profile;
    struct module **modules;
    bool use_samples;
    size_t process;
    bool runs_apart; // its threads must not be added to those of another run
    size_t *threads;
    size_t *regions;
    size_t *functions;
    size_t *paths;
};

// Tells the modules which addresses import_profile will ask about.
void import_want_places(const struct import *import, enum definitions definitions);

// The caller sets the first six fields.
void import_profile(struct import *import);

// The rest is for the import_*.c files.

// With -g, clang puts the code of a parallel region in a second function, named thus.
#define CLANG_REGION_BODY ".omp_outlined._debug__"

// The frame of `function`, or of a function inlined into it, that is running at `address`.
size_t import_frame(const struct import *import, size_t function, uint64_t module,
                    uint64_t address);

// The path reached from `path`, which is in the outermost frame, by way of the inlined ones.
size_t import_inlined_paths(struct model *model, size_t path, size_t frame);

// Spreads each path's self cost over its samples, and gives it whatever is left.
void import_self_costs(const struct import *import);

// These two need the paths, threads and regions to have been imported.
void import_elapsed(const struct import *import);
void import_parallels(const struct import *import);

// The profile's function for the code of a parallel region, or MCX_NONE if that has no hooks.
uint64_t import_region_function(const struct mcx_profile *profile,
                                const struct mcx_parallel_row *row);

#endif
