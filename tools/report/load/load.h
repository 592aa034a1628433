// Reads a program's profiles into one model. Ends the tool if any of them cannot be used.
#ifndef MCX_REPORT_LOAD_H
#define MCX_REPORT_LOAD_H

#include "tools/report/load/import.h"

struct load_request {
    const char *program;                // NULL: the one that the profiles name, else a.out
    TABLE(const char *) gmons;          // gmon.out, if there are none
    const struct mcx_profile *profiles; // in place of those, unless NULL
    size_t profile_count;
    struct lookup_options lookup;
    bool use_samples;
    enum definitions definitions;
};

void load_model(struct model *model, const struct load_request *request);

// The name of the gmon.out, where `file` may be that of its companion.
const char *without_companion_suffix(const char *file);

#endif
