// Prints the findings and the verdict on standard output, for people or as JSON.
#ifndef MCX_CHECK_PRINT_H
#define MCX_CHECK_PRINT_H

#include "tools/check/findings.h"

struct heading {
    const char *mode;    // "self-test", "profile" or "run"
    const char *program; // NULL for the self-test
    const char *gmon;    // NULL if there is no profile
};

void print_text(const struct heading *heading, const struct findings *findings);
void print_json(const struct heading *heading, const struct findings *findings);

#endif
