#include "tools/report/diff.h"

#include <string.h>

#include "tools/common/file.h"
#include "tools/common/json.h"
#include "tools/report/printer.h"

enum { JSON_VERSION = 1 };

static const char *const side_names[SIDES] = {"before", "after"};

static uint64_t distance(const uint64_t values[SIDES])
{
    return values[AFTER] > values[BEFORE] ? values[AFTER] - values[BEFORE]
                                          : values[BEFORE] - values[AFTER];
}

static int compare_changes(const void *left, const void *right)
{
    const struct change *a = left;
    const struct change *b = right;
    int by_size = order(distance(b->self), distance(a->self));
    return by_size ? by_size : strcmp(a->name, b->name);
}

static void add_side(struct diff *diff, enum side side, const struct report *report)
{
    const struct model *model = diff->models[side] = report->model;
    for (size_t i = 0; i < report->functions.count; i++) {
        const struct function_sum *sum = &report->functions.rows[i];
        const struct function *function = report_function(report, sum->function);
        const char *library =
            function->module == model->program ? NULL : intern(file_base_name(function->module));
        size_t row = TABLE_ENSURE(diff->changes, KEY((uintptr_t)function->stem, (uintptr_t)library),
                                  .name = function->stem, .library = library);
        struct change *change = &diff->changes.rows[row];
        change->present[side] = true;
        change->self[side] += sum->self;
        change->calls[side] += sum->calls == UNCOUNTED ? 0 : sum->calls;
    }
    diff->total[side] = report->total / model->profiles;
    for (size_t i = 0; i < diff->changes.count; i++) {
        diff->changes.rows[i].self[side] /= model->profiles;
        diff->changes.rows[i].calls[side] /= model->profiles;
    }
}

void diff_make(struct diff *diff, const struct report *before, const struct report *after,
               double threshold)
{
    *diff = (struct diff){.threshold = threshold};
    add_side(diff, BEFORE, before);
    add_side(diff, AFTER, after);
    TABLE_SORT(diff->changes, compare_changes);
}

void diff_free(struct diff *diff)
{
    table_free(&diff->changes.any);
}

bool diff_regressed(const struct diff *diff)
{
    return diff->threshold >= 0 && diff->total[AFTER] > diff->total[BEFORE] &&
           100 * (double)distance(diff->total) > diff->threshold * (double)diff->total[BEFORE];
}

// Infinite, or not a number, if there was nothing before.
static double growth_percent(const uint64_t values[SIDES])
{
    return 100 * ((double)values[AFTER] - (double)values[BEFORE]) / (double)values[BEFORE];
}

static struct figure growth_figure(const uint64_t values[SIDES])
{
    struct figure figure = {""};
    if (values[BEFORE] > 0)
        snprintf(figure.text, sizeof figure.text, "%+.1f%%", growth_percent(values));
    return figure;
}

static void print_change(const struct printer *printer, const struct change *change)
{
    bool grew = change->self[AFTER] > change->self[BEFORE];
    char amount[sizeof(struct figure) + 1];
    snprintf(amount, sizeof amount, "%s%s", distance(change->self) == 0 ? "" : (grew ? "+" : "-"),
             cost_figure(printer->model, distance(change->self)).text);
    struct figure growth = growth_figure(change->self);
    if (!change->present[BEFORE] || !change->present[AFTER])
        growth = change->present[AFTER] ? (struct figure){"new"} : (struct figure){"gone"};

    print_styled(printer, grew ? STYLE_RED : STYLE_GREEN, " %8s %8s", amount, growth.text);
    print_styled(printer, STYLE_PLAIN, " %8s %8s %13s %13s  %s",
                 cost_figure(printer->model, change->self[BEFORE]).text,
                 cost_figure(printer->model, change->self[AFTER]).text,
                 count_figure(change->calls[BEFORE]).text, count_figure(change->calls[AFTER]).text,
                 change->name);
    if (change->library)
        print_styled(printer, STYLE_CYAN, " [%s]", change->library);
    putc('\n', printer->out);
}

void write_diff_text(FILE *out, const struct diff *diff, size_t limit)
{
    const struct model *after = diff->models[AFTER];
    struct printer printer = printer_for(out, after);
    print_styled(&printer, STYLE_BOLD, "%s: %s went from %s to %s", file_base_name(after->program),
                 metric_title(after), cost_figure(after, diff->total[BEFORE]).text,
                 cost_figure(after, diff->total[AFTER]).text);
    if (diff->total[BEFORE] > 0)
        print_styled(&printer, STYLE_BOLD, " (%s)", growth_figure(diff->total).text);
    if (diff->models[BEFORE]->profiles > 1 || after->profiles > 1)
        fprintf(out, "; means of %zu and %zu profiles", diff->models[BEFORE]->profiles,
                after->profiles);
    putc('\n', out);
    for (enum side side = BEFORE; side < SIDES; side++)
        print_notes(&printer, diff->models[side], side_names[side]);

    size_t shown = diff->changes.count < limit ? diff->changes.count : limit;
    print_heading(&printer, "Changes in self cost",
                  "   change        %   before    after  calls before   calls after  function");
    for (size_t i = 0; i < shown; i++)
        print_change(&printer, &diff->changes.rows[i]);
    print_rest(&printer, shown, diff->changes.count);
    if (diff->threshold < 0)
        return;
    putc('\n', out);
    print_styled(&printer, diff_regressed(diff) ? STYLE_RED : STYLE_GREEN,
                 "The total %s by more than %g%%.", diff_regressed(diff) ? "grew" : "did not grow",
                 diff->threshold);
    putc('\n', out);
}

static void put_side(struct json *json, const struct diff *diff, enum side side)
{
    const struct model *model = diff->models[side];
    json_begin_object(json, side_names[side]);
    json_string(json, "program", model->program);
    json_uint(json, "profiles", model->profiles);
    json_uint(json, "total", diff->total[side]);
    json_begin_array(json, "notes");
    for (size_t i = 0; i < model->notes.count; i++)
        json_string(json, NULL, model->notes.rows[i]);
    json_end_array(json);
    json_end_object(json);
}

static void put_change(struct json *json, const struct change *change)
{
    json_begin_object(json, NULL);
    json_string(json, "name", change->name);
    json_string(json, "library", change->library);
    for (enum side side = BEFORE; side < SIDES; side++) {
        if (!change->present[side]) {
            json_null(json, side_names[side]);
            continue;
        }
        json_begin_object(json, side_names[side]);
        json_uint(json, "self", change->self[side]);
        json_uint(json, "calls", change->calls[side]);
        json_end_object(json);
    }
    json_end_object(json);
}

void write_diff_json(FILE *out, const struct diff *diff)
{
    const struct model *after = diff->models[AFTER];
    struct json json = {.out = out, .indent_depth = 2};
    json_begin_object(&json, NULL);
    json_string(&json, "format", "mcountx-diff");
    json_uint(&json, "version", JSON_VERSION);
    json_string(&json, "metric", mcx_metrics[after->metric].name);
    json_string(&json, "unit", model_unit(after));
    put_side(&json, diff, BEFORE);
    put_side(&json, diff, AFTER);
    json_double(&json, "change_percent", growth_percent(diff->total));
    if (diff->threshold < 0)
        json_null(&json, "threshold_percent");
    else
        json_double(&json, "threshold_percent", diff->threshold);
    json_bool(&json, "regressed", diff_regressed(diff));
    json_begin_array(&json, "functions");
    for (size_t i = 0; i < diff->changes.count; i++)
        put_change(&json, &diff->changes.rows[i]);
    json_end_array(&json);
    json_end_object(&json);
}
