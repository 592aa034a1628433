// Reads profiles into one model. Ends the tool if any of them cannot be used.
#ifndef MCX_REPORT_LOAD_H
#define MCX_REPORT_LOAD_H

#include "tools/report/load/import.h"

struct load_request {
    const char *program;                // NULL: the one that the profiles name, else a.out
    TABLE(const char *) gmons;          // if there are none, the latest run's
    const struct mcx_profile *profiles; // in place of those, unless NULL
    size_t profile_count;
    TABLE(const char *) processes; // patterns that select among the profiles
    bool one_run;                  // whatever the profiles say
    bool runs_apart;               // a comparison needs each run's costs
    struct lookup_options lookup;
    bool use_samples;
    enum definitions definitions;
};

void load_model(struct model *model, const struct load_request *request);

// Whether the profile's process matches the request's patterns, or the request has none.
bool is_requested(const struct load_request *request, const struct mcx_profile *p);

// The name of the gmon.out, where `file` may be that of its companion.
const char *without_companion_suffix(const char *file);

#endif
