#include "tools/check/findings.h"

#include <string.h>

enum { TIMES = ASPECT_TOTAL | ASPECT_SHARES };

// The first row that matches applies. An alarm that is not listed casts doubt on everything.
static const struct {
    const char *check;
    const char *reason; // NULL for any
    unsigned aspects;
} doubts[] = {
    {"run", NULL, 0},
    {"ending", "cut-short", ASPECT_COUNTS},
    {"ending", "write-failed", ASPECT_COUNTS},
    {"hooks", "elsewhere", 0},
    {"companion", "other-run", 0},
    {"companion", "unreadable", 0},
    {"time", NULL, TIMES},
    {"arcs", NULL, ASPECT_COUNTS},
    {"rates", NULL, TIMES},
    {"total", "rate-mismatch", ASPECT_TOTAL},
    {"total", NULL, TIMES},
    {"corrections", NULL, ASPECT_SHARES},
    {"overhead", NULL, ASPECT_SHARES},
    {"samples", NULL, ASPECT_SHARES},
    {"coverage", NULL, ASPECT_SHARES},
    {"names", NULL, ASPECT_SHARES},
    {"clones", NULL, ASPECT_COUNTS | ASPECT_SHARES},
    {"losses", "calls", ASPECT_COUNTS | ASPECT_SHARES},
    {"losses", "memory", ALL_ASPECTS},
    {"losses", "other", ALL_ASPECTS},
    {"losses", "summed", TIMES},
    {"losses", "shared-counter", TIMES},
    {"losses", "unhooked-threads", TIMES},
    {"losses", "region-ends", 0},
    {"losses", "region-opens", 0},
    {"losses", "regions", 0},
    {"losses", "patching", 0},
    {"losses", NULL, ASPECT_SHARES},
};

static unsigned doubted_by(const struct finding *finding)
{
    for (size_t i = 0; i < sizeof doubts / sizeof *doubts; i++)
        if (strcmp(doubts[i].check, finding->check) == 0 &&
            (!doubts[i].reason || strcmp(doubts[i].reason, finding->reason) == 0))
            return doubts[i].aspects;
    return ALL_ASPECTS;
}

unsigned doubted_aspects(const struct findings *findings)
{
    unsigned aspects = findings->caveat ? ASPECT_COUNTS : 0;
    EACH_IN (it, findings->items, findings->count)
        if (it->severity >= SEVERITY_WARNING)
            aspects |= doubted_by(it);
    return aspects;
}
