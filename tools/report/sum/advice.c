#include "tools/report/sum/advice.h"

#include <string.h>

#include "tools/common/file.h"

enum {
    TINY_NS = 250,          // below this, the hooks are a noticeable part of a call
    MIN_CALLS = 10000,      // an exclusion must save this many calls,
    MIN_CALLS_ONE_IN = 200, // and this share of them all
    KEPT_ONE_IN = 100,      // a function that is not tiny, and has this share of the cost, stays
};

#define STANDARD_HEADERS "/include/c++/"

struct adviser {
    const struct report *report;
    TABLE(const struct function *) kept;
    TABLE(struct exclusion) candidates;
};

static bool is_instrumented(const struct report *report, const struct function_sum *sum)
{
    return (report_function(report, sum->function)->flags & MCX_FUNCTION_INSTRUMENT) &&
           sum->calls != UNCOUNTED && sum->calls > 0;
}

static bool is_tiny(const struct report *report, const struct function_sum *sum)
{
    if (is_patched(report_function(report, sum->function)))
        return true;
    if (model_counts_time(report->model) && report->model->shown != SHOW_WAIT)
        return sum->total / sum->calls < TINY_NS;
    return report_function(report, sum->function)->flags & MCX_FUNCTION_COUNTED;
}

static bool is_header(const char *file)
{
    const char *suffix = strrchr(file_base_name(file), '.');
    return !suffix || suffix[1] == 'h' || suffix[1] == 'H' || strcmp(suffix, ".tcc") == 0 ||
           strcmp(suffix, ".inl") == 0 || strcmp(suffix, ".ipp") == 0;
}

// The compiler saw the path as it was spelt in the build, so only the last part is sure to match.
static const char *file_text(const struct adviser *adviser, const struct function *function)
{
    if (!function->file)
        return NULL;
    if (strstr(function->file, STANDARD_HEADERS))
        return intern(STANDARD_HEADERS);
    const char *text = file_base_name(function->file);
    if (!is_header(text) || strchr(text, ','))
        return NULL;
    EACH (kept, adviser->kept)
        if ((*kept)->file && strstr((*kept)->file, text))
            return NULL;
    return intern(text);
}

// The name loses its scope, which gcc may spell with template parameters, and Fortran's underscore.
static const char *function_text(const struct adviser *adviser, const struct function *function)
{
    const char *name = function->stem;
    while (strstr(name, "::"))
        name = strstr(name, "::") + 2;
    size_t length = strlen(name);
    length -= length > 1 && name[length - 1] == '_';
    const char *text = internf("%.*s", (int)length, name);
    EACH (kept, adviser->kept)
        if (strstr((*kept)->stem, text))
            return NULL;
    return *text && !strchr(text, ',') ? text : NULL;
}

static void consider(struct adviser *adviser, const struct function_sum *sum)
{
    const struct function *function = report_function(adviser->report, sum->function);
    enum remedy remedy = EXCLUDE_FILE;
    const char *text = file_text(adviser, function);
    if (!text && !is_tiny(adviser->report, sum))
        return;
    if (!text) {
        text = function_text(adviser, function);
        remedy = text ? EXCLUDE_FUNCTION : ADD_ATTRIBUTE;
        text = text ? text : function->name;
    }
    size_t row =
        TABLE_ENSURE(adviser->candidates, KEY(remedy, (uintptr_t)text), remedy, text, 0, false);
    adviser->candidates.rows[row].calls += sum->calls;
    adviser->candidates.rows[row].patched |= is_patched(function);
}

void advice_make(struct advice *advice, const struct report *report)
{
    struct adviser adviser = {.report = report};
    *advice = (struct advice){0};
    EACH (sum, report->functions) {
        if (!is_instrumented(report, sum))
            continue;
        advice->all_calls += sum->calls;
        advice->patched |= is_patched(report_function(report, sum->function));
        if (!is_tiny(report, sum) && sum->total >= report->total / KEPT_ONE_IN)
            TABLE_APPEND(adviser.kept, report_function(report, sum->function));
    }
    EACH (each, report->functions)
        if (is_instrumented(report, each))
            consider(&adviser, each);

    TABLE_SORT(adviser.candidates, row, DOWN(row->calls));
    EACH (it, adviser.candidates) {
        if (!it->patched &&
            (it->calls < MIN_CALLS || it->calls < advice->all_calls / MIN_CALLS_ONE_IN))
            continue;
        TABLE_APPEND(advice->exclusions, it->remedy, it->text, it->calls, it->patched);
        advice->saved_calls += it->calls;
    }
    TABLES_FREE(&adviser, kept, candidates);
}

const char *advice_option(const struct advice *advice, enum remedy remedy)
{
    const char *option = NULL;
    EACH (exclusion, advice->exclusions) {
        const char *text = exclusion->text;
        if (exclusion->remedy != remedy)
            continue;
        option =
            intern_and_free(option ? xformat("%s,%s", option, text)
                                   : xformat("-finstrument-functions-exclude-%s-list=%s",
                                             remedy == EXCLUDE_FILE ? "file" : "function", text));
    }
    return option;
}
