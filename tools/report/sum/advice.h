// Works out what to exclude from -finstrument-functions: the code whose hooks are called most and
// tell least.
#ifndef MCX_REPORT_ADVICE_H
#define MCX_REPORT_ADVICE_H

#include "tools/report/sum/report.h"

enum remedy {
    EXCLUDE_FILE,     // -finstrument-functions-exclude-file-list
    EXCLUDE_FUNCTION, // -finstrument-functions-exclude-function-list
    ADD_ATTRIBUTE,    // gcc matches substrings, so its name would exclude something worth keeping
};

struct exclusion {
    enum remedy remedy;
    const char *text;
    uint64_t calls;
    bool patched; // so it is hot, and its calls are a lower bound
};

struct advice {
    uint64_t all_calls; // of functions hooked by -finstrument-functions
    uint64_t saved_calls;
    bool patched; // some counts are lower bounds, so no share of the calls is known
    TABLE(struct exclusion) exclusions; // most calls first
};

void advice_make(struct advice *advice, const struct report *report);

// The gcc option for one of the first two remedies, unquoted; NULL if nothing needs it.
const char *advice_option(const struct advice *advice, enum remedy remedy);

#endif
