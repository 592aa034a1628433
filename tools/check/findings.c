#include "tools/check/findings.h"

#include <assert.h>
#include <stdlib.h>

void add_finding(struct findings *findings, enum severity severity, const char *reason,
                 const char *summary)
{
    findings->items =
        xgrow(findings->items, findings->count, &findings->capacity, sizeof *findings->items);
    findings->items[findings->count++] = (struct finding){
        .check = findings->check, .severity = severity, .reason = reason, .summary = summary};
}

void figure(struct findings *findings, const char *name, double value)
{
    struct finding *finding = latest_finding(findings);
    assert(finding->figure_count < MOST_FIGURES);
    finding->figures[finding->figure_count++] = (struct figure){name, value};
}

size_t findings_count(const struct findings *findings, enum severity severity)
{
    size_t count = 0;
    EACH_IN (it, findings->items, findings->count)
        count += it->severity == severity;
    return count;
}

void findings_free(struct findings *findings)
{
    free(findings->items);
    *findings = (struct findings){0};
}
