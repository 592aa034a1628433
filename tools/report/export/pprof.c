// Writes pprof's profile.proto, uncompressed.
#include <string.h>

#include "tools/report/export/export.h"
#include "tools/report/model/metric.h"
#include "tools/report/model/names.h"

enum { VARINT = 0, BYTES = 2 };

// Field numbers.
enum { SAMPLE_TYPE = 1, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING, DURATION = 10, COMMENT = 13 };
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUE, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT };
enum { ID = 1 };
enum { MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_INLINE_FRAMES = 10 };
enum { LOCATION_MAPPING = 2, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_NAME = 2, FUNCTION_SYMBOL, FUNCTION_FILE, FUNCTION_LINE };

typedef TABLE(uint8_t) message_bytes;

struct location {
    const struct function *function;
    const char *file;
    uint64_t line;
};

struct pprof {
    const struct report *report; // whose samples are being written
    const struct diff *diff;     // or NULL
    message_bytes profile;
    TABLE(const char *) strings;
    TABLE(struct location) locations;
    TABLE(char) functions; // one for each function and file, as pprof's lines have none
};

static void put_varint(message_bytes *message, uint64_t value)
{
    for (; value > 0x7f; value >>= 7)
        TABLE_APPEND(*message, (uint8_t)(value | 0x80));
    TABLE_APPEND(*message, (uint8_t)value);
}

static void put_number(message_bytes *message, unsigned field, uint64_t value)
{
    put_varint(message, field << 3 | VARINT);
    put_varint(message, value);
}

static void put_bytes(message_bytes *message, unsigned field, const void *bytes, size_t size)
{
    put_varint(message, field << 3 | BYTES);
    put_varint(message, size);
    for (size_t i = 0; i < size; i++)
        TABLE_APPEND(*message, ((const uint8_t *)bytes)[i]);
}

// Frees `part`.
static void put_message(message_bytes *message, unsigned field, message_bytes *part)
{
    put_bytes(message, field, part->rows, part->count);
    table_free(part);
}

static uint64_t string_index(struct pprof *pprof, const char *text)
{
    text = one_line(text ? text : "");
    return TABLE_ENSURE(pprof->strings, KEY((uintptr_t)text), text);
}

static void put_sample_type(struct pprof *pprof, const char *name, const char *unit)
{
    message_bytes type = {0};
    put_number(&type, TYPE_NAME, string_index(pprof, name));
    put_number(&type, TYPE_UNIT, string_index(pprof, unit));
    put_message(&pprof->profile, SAMPLE_TYPE, &type);
}

// The mapping tells pprof that there is nothing left to look up in the program.
static void put_mapping(struct pprof *pprof)
{
    message_bytes mapping = {0};
    put_number(&mapping, ID, 1);
    put_number(&mapping, MAPPING_FILE, string_index(pprof, pprof->report->model->program));
    for (unsigned field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINE_FRAMES; field++)
        put_number(&mapping, field, 1);
    put_message(&pprof->profile, MAPPING, &mapping);
}

// A location with no line is put at the function's definition.
static uint64_t location_id(struct pprof *pprof, const struct function *function, const char *file,
                            uint64_t line)
{
    struct location it = {function, line ? file : function->file, line ? line : function->line};
    return table_ensure(&pprof->locations.any,
                        KEY((uintptr_t)function, (uintptr_t)it.file, it.line), &it, sizeof it) +
           1;
}

static void put_label(struct pprof *pprof, message_bytes *sample, const char *key, const char *text)
{
    message_bytes label = {0};
    put_number(&label, LABEL_KEY, string_index(pprof, intern(key)));
    put_number(&label, LABEL_TEXT, string_index(pprof, intern(text)));
    put_message(sample, SAMPLE_LABEL, &label);
}

// `frame`, unless it is NO_ROW, gives the lines that the innermost functions were on.
static void put_sample(struct pprof *pprof, size_t path, size_t frame, uint64_t calls,
                       uint64_t cost)
{
    const struct report *report = pprof->report;
    bool patched = is_patched(report_function(report, report->paths.rows[path].function));
    const bool estimated = report->paths.rows[path].split || report->paths.rows[path].estimated;
    message_bytes stack = {0};
    for (; path != NO_ROW; path = report->paths.rows[path].parent) {
        size_t function = report->paths.rows[path].function;
        struct frame place = {0};
        if (frame != NO_ROW)
            frame = visible_frame(report->selection, report->model, frame);
        if (frame != NO_ROW && report->model->frames.rows[frame].function == function) {
            place = report->model->frames.rows[frame];
            frame = place.outer;
        }
        put_varint(&stack,
                   location_id(pprof, report_function(report, function), place.file, place.line));
    }
    message_bytes sample = {0};
    put_message(&sample, SAMPLE_LOCATIONS, &stack);
    // As with pprof's own -diff_base, the earlier side is negative, and shares are of its total.
    const bool base = pprof->diff && report == pprof->diff->reports[BEFORE];
    const uint64_t runs = pprof->diff ? report->model->runs : 1;
    put_number(&sample, SAMPLE_VALUE, base ? -(calls / runs) : calls / runs);
    put_number(&sample, SAMPLE_VALUE, base ? -(cost / runs) : cost / runs);
    if (base)
        put_label(pprof, &sample, "pprof::base", "true");
    if (calls && patched)
        put_label(pprof, &sample, "calls", "lower bound");
    if (estimated)
        put_label(pprof, &sample, "estimated", "true");
    put_message(&pprof->profile, SAMPLE, &sample);
}

static void put_samples(struct pprof *pprof)
{
    const struct report *report = pprof->report;
    SCOPED uint64_t *placed = xcalloc(report->paths.count, sizeof *placed);
    EACH (spot, report->model->spots) {
        size_t path = report->sum_of[spot->path];
        if (path == NO_ROW || !report->selection->paths[spot->path].covered)
            continue;
        put_sample(pprof, path, spot->frame, 0, spot->cost);
        placed[path] += spot->cost;
    }
    for (size_t i = 0; i < report->paths.count; i++) {
        const struct path_sum *path = &report->paths.rows[i];
        uint64_t calls = path->calls == UNCOUNTED ? 0 : path->calls;
        if (calls > 0 || path->self > placed[i])
            put_sample(pprof, i, NO_ROW, calls, path->self - placed[i]);
    }
}

static uint64_t function_id(struct pprof *pprof, const struct location *location)
{
    size_t known = pprof->functions.count;
    size_t row = TABLE_ENSURE(pprof->functions,
                              KEY((uintptr_t)location->function, (uintptr_t)location->file), 0);
    if (row == known) {
        const struct function *function = location->function;
        message_bytes message = {0};
        put_number(&message, ID, row + 1);
        put_number(&message, FUNCTION_NAME,
                   string_index(pprof, pprof->diff ? function->stem : function->name));
        // pprof cuts brackets out of a name that is the same as its symbol.
        if (function->symbol != function->name && !pprof->diff)
            put_number(&message, FUNCTION_SYMBOL, string_index(pprof, function->symbol));
        put_number(&message, FUNCTION_FILE, string_index(pprof, location->file));
        put_number(&message, FUNCTION_LINE, function->line);
        put_message(&pprof->profile, FUNCTION, &message);
    }
    return row + 1;
}

static void put_locations(struct pprof *pprof)
{
    for (size_t i = 0; i < pprof->locations.count; i++) {
        message_bytes line = {0};
        put_number(&line, LINE_FUNCTION, function_id(pprof, &pprof->locations.rows[i]));
        put_number(&line, LINE_NUMBER, pprof->locations.rows[i].line);
        message_bytes location = {0};
        put_number(&location, ID, i + 1);
        put_number(&location, LOCATION_MAPPING, 1);
        put_message(&location, LOCATION_LINE, &line);
        put_message(&pprof->profile, LOCATION, &location);
    }
}

void write_pprof(FILE *out, const struct document *document)
{
    const struct report *report = document->report;
    const struct model *model = report->model;
    struct pprof pprof = {.report = report, .diff = document->diff};
    string_index(&pprof, "");

    put_sample_type(&pprof, "calls", "count");
    put_sample_type(&pprof, metric_name(model), model_counts_time(model) ? "nanoseconds" : "count");
    put_mapping(&pprof);
    put_samples(&pprof);
    if (document->diff) {
        pprof.report = document->diff->reports[BEFORE];
        put_samples(&pprof);
    }
    put_locations(&pprof);
    put_number(&pprof.profile, DURATION, model->wall_ns);
    EACH (note, model->notes)
        put_number(&pprof.profile, COMMENT, string_index(&pprof, *note));
    EACH (string, pprof.strings)
        put_bytes(&pprof.profile, STRING, *string, strlen(*string));

    fwrite(pprof.profile.rows, 1, pprof.profile.count, out);
    TABLES_FREE(&pprof, profile, functions);
}
