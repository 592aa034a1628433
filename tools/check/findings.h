// What the checks conclude. Check names, reasons and figure names are part of the JSON format.
#ifndef MCX_CHECK_FINDINGS_H
#define MCX_CHECK_FINDINGS_H

#include "tools/common/table.h"

// A note is no alarm: it says what was not checked, or what is worth knowing.
enum severity { SEVERITY_OK, SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

enum { MOST_FIGURES = 6 };

struct figure {
    const char *name;
    double value;
};

struct finding {
    const char *check;
    enum severity severity;
    const char *reason; // NULL if all is well
    const char *summary;
    const char *cause; // these two may be NULL, but not for a warning or an error
    const char *fix;
    struct figure figures[MOST_FIGURES];
    size_t figure_count;
};

struct findings {
    const char *check; // the one under way
    struct finding *items;
    size_t count, capacity;
    const char *caveat; // a sentence that the verdict needs, or NULL
};

void add_finding(struct findings *findings, enum severity severity, const char *reason,
                 const char *summary);
#define found(findings, severity, reason, ...)                                                     \
    add_finding(findings, severity, reason, internf(__VA_ARGS__))
#define found_ok(findings, ...) found(findings, SEVERITY_OK, NULL, __VA_ARGS__)

// These add to the latest finding.
#define latest_finding(findings) (&(findings)->items[(findings)->count - 1])
#define cause(findings, ...) (latest_finding(findings)->cause = internf(__VA_ARGS__))
#define fix(findings, ...) (latest_finding(findings)->fix = internf(__VA_ARGS__))
void figure(struct findings *findings, const char *name, double value);

size_t findings_count(const struct findings *findings, enum severity severity);
void findings_free(struct findings *findings);

// verdict.c says what the findings leave to be trusted.
enum aspect {
    ASPECT_COUNTS = 1 << 0,
    ASPECT_TOTAL = 1 << 1,
    ASPECT_SHARES = 1 << 2,
    ALL_ASPECTS = (1 << 3) - 1
};

// The aspects that some warning, error or caveat casts doubt on.
unsigned doubted_aspects(const struct findings *findings);

// print.c prints the findings and the verdict on standard output, for people or as JSON.
struct heading {
    const char *mode;    // "self-test", "profile" or "run"
    const char *program; // NULL for the self-test
    const char *gmon;    // NULL if there is no profile
};

void print_text(const struct heading *heading, const struct findings *findings);
void print_json(const struct heading *heading, const struct findings *findings);

#endif
