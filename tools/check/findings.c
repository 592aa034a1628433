#include "tools/check/findings.h"

#include <assert.h>
#include <stdlib.h>

#include "tools/common/alloc.h"

static void add(struct findings *findings, enum severity severity, const char *reason,
                char *summary)
{
    findings->items =
        xgrow(findings->items, findings->count, &findings->capacity, sizeof *findings->items);
    findings->items[findings->count++] = (struct finding){
        .check = findings->check, .severity = severity, .reason = reason, .summary = summary};
}

static struct finding *latest(struct findings *findings)
{
    return &findings->items[findings->count - 1];
}

void found_ok(struct findings *findings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(findings, SEVERITY_OK, NULL, xvformat(format, arguments));
    va_end(arguments);
}

void found(struct findings *findings, enum severity severity, const char *reason,
           const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(findings, severity, reason, xvformat(format, arguments));
    va_end(arguments);
}

void cause(struct findings *findings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    latest(findings)->cause = xvformat(format, arguments);
    va_end(arguments);
}

void fix(struct findings *findings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    latest(findings)->fix = xvformat(format, arguments);
    va_end(arguments);
}

void figure(struct findings *findings, const char *name, double value)
{
    struct finding *finding = latest(findings);
    assert(finding->figure_count < MOST_FIGURES);
    finding->figures[finding->figure_count++] = (struct figure){name, value};
}

size_t findings_count(const struct findings *findings, enum severity severity)
{
    size_t count = 0;
    for (size_t i = 0; i < findings->count; i++)
        count += findings->items[i].severity == severity;
    return count;
}

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        free(findings->items[i].summary);
        free(findings->items[i].cause);
        free(findings->items[i].fix);
    }
    free(findings->items);
    *findings = (struct findings){0};
}
