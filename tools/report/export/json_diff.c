// Writes a comparison as JSON. mcountx-report(1) lists the fields, which are only ever added to.
#include <math.h>

#include "tools/common/json.h"
#include "tools/report/export/export.h"
#include "tools/report/model/metric.h"

enum { JSON_VERSION = 1 };

static void put_side(struct json *json, const struct diff *diff, enum side side)
{
    const struct model *model = diff->models[side];
    json_begin_object(json, side_names[side]);
    json_string(json, "program", model->program);
    json_uint(json, "profiles", model->processes.count);
    json_uint(json, "runs", model->runs);
    json_uint(json, "total", diff->total[side]);
    json_strings(json, "notes", model->notes.rows, model->notes.count);
    json_end_object(json);
}

static void put_change(struct json *json, const struct change *change)
{
    json_string(json, "name", change->name);
    json_string(json, "library", change->library);
    json_uint(json, "rank", change->rank);
    json_uint(json, "noise", change->noise);
    json_bool(json, "significant", is_beyond(change->self, change->noise));
    for (enum side side = BEFORE; side < SIDES; side++) {
        if (!change->present[side]) {
            json_null(json, side_names[side]);
            continue;
        }
        json_begin_object(json, side_names[side]);
        json_uint(json, "self", change->self[side]);
        json_uint(json, "calls", change->calls[side]);
        json_bool(json, "calls_at_least", change->patched[side]);
        json_double(json, "self_error", round(change->self_error[side]));
        json_end_object(json);
    }
}

static void put_places(struct json *json, const char *key, const struct place_change *rows,
                       size_t count)
{
    JSON_ROWS (json, key, it, rows, count) {
        json_string(json, "name", it->name);
        json_string(json, "library", it->library);
        json_uint_if(json, "parent", it->parent != NO_ROW, it->parent);
        json_string(json, "file", it->file);
        json_uint_if(json, "line", it->line, it->line);
        for (enum side side = BEFORE; side < SIDES; side++)
            json_uint_if(json, side_names[side], it->present[side], it->total[side]);
    }
}

void write_diff_json(FILE *out, const struct document *document)
{
    const struct diff *diff = document->diff;
    const struct model *after = diff->models[AFTER];
    struct json json = {.out = out, .indent_depth = 2};
    json_begin_object(&json, NULL);
    json_string(&json, "format", "mcountx-diff");
    json_uint(&json, "version", JSON_VERSION);
    json_string(&json, "metric", metric_name(after));
    json_string(&json, "unit", model_unit(after));
    put_side(&json, diff, BEFORE);
    put_side(&json, diff, AFTER);
    json_double(&json, "change_percent", growth_percent(diff->total));
    json_uint(&json, "noise", diff->noise);
    json_bool(&json, "significant", is_beyond(diff->total, diff->noise));
    json_double(&json, "threshold_percent", diff->threshold < 0 ? NAN : diff->threshold);
    json_bool(&json, "regressed", diff_regressed(diff));
    JSON_ROWS (&json, "functions", change, diff->changes.rows, diff->changes.count)
        put_change(&json, change);
    if (document->views & 1U << VIEW_TREE)
        put_places(&json, "contexts", diff->paths.rows, diff->paths.count);
    if (document->views & 1U << VIEW_LINES)
        put_places(&json, "lines", diff->lines.rows, diff->lines.count);
    json_end_object(&json);
}
