#include "tools/report/sum/listing.h"

#include <string.h>
#include <sys/stat.h>

#include "tools/common/clock.h"
#include "tools/common/file.h"

enum { MAX_SOURCE_SIZE = 1 << 28, MAX_LINE_LENGTH = 400 };

struct lister {
    struct listing *listing;
    struct model *model;
    const struct listing_request *request;
    uint64_t least; // the total of the last line to be picked
    size_t missing;
    struct mcx_error first_error;
};

static uint64_t least_picked(const struct report *report, size_t hottest)
{
    if (hottest >= report->source_lines.count)
        return 0;
    SCOPED_TABLE(uint64_t) totals = {0};
    EACH (source_line, report->source_lines)
        TABLE_APPEND(totals, source_line->total);
    TABLE_SORT(totals, row, DOWN(*row));
    return totals.rows[hottest - 1];
}

// Under the directory, tries the whole path and then ever shorter ends of it.
static bool open_source(struct file *file, const char *path, const char *directory,
                        struct mcx_error *error)
{
    for (const char *end = path; directory && end; end = strchr(end + 1, '/')) {
        SCOPED char *moved = xformat("%s/%s", directory, end);
        bool found = file_open(file, moved, MAX_SOURCE_SIZE, error);
        if (found)
            return true;
    }
    return file_open(file, path, MAX_SOURCE_SIZE, error);
}

// As compilers count them, a line ends at LF, CR LF or CR.
static const char *end_of_line(const char *at, const char *file_end)
{
    while (at < file_end && *at != '\n' && *at != '\r')
        at++;
    return at;
}

static const char *line_text(const char *start, const char *end)
{
    size_t length = (size_t)(end - start);
    return intern_and_free(xstrndup(start, length < MAX_LINE_LENGTH ? length : MAX_LINE_LENGTH));
}

// The sums, from `sum` up to `end`, are all the file's.
static void list_lines(struct lister *lister, const struct file *file, const struct source_sum *sum,
                       const struct source_sum *end)
{
    const char *path = sum->file;
    const char *at = file->bytes;
    const char *file_end = at + file->size;
    const struct source_sum *picked = sum;
    uint64_t margin = lister->request->margin;
    for (uint64_t line = 1; at < file_end; line++) {
        while (picked < end && (picked->total < lister->least || picked->line + margin < line))
            picked++;
        while (sum < end && sum->line < line)
            sum++;
        if (picked == end)
            return;
        const char *line_end = end_of_line(at, file_end);
        bool sampled = sum < end && sum->line == line;
        if (line + margin >= picked->line)
            TABLE_APPEND(lister->listing->lines, path, line, line_text(at, line_end),
                         sampled ? sum->self : 0, sampled ? sum->total : 0);
        at = line_end + (line_end < file_end);
        at += at < file_end && *line_end == '\r' && *at == '\n';
    }
}

static void list_file(struct lister *lister, const struct source_sum *first,
                      const struct source_sum *end)
{
    struct file file;
    struct mcx_error error;
    if (!open_source(&file, first->file, lister->request->directory, &error)) {
        if (lister->missing++ == 0)
            lister->first_error = error;
        return;
    }
    struct stat program;
    if (stat(lister->model->program, &program) == 0 &&
        timespec_ns(file.modified) > timespec_ns(program.st_mtim))
        model_note(lister->model, "%s is newer than the program, so its lines may have moved.",
                   first->file);
    list_lines(lister, &file, first, end);
    file_close(&file);
}

void listing_make(struct listing *listing, const struct report *report, struct model *model,
                  const struct listing_request *request)
{
    struct lister lister = {.listing = listing, .model = model, .request = request};
    *listing = (struct listing){0};
    lister.least = least_picked(report, request->hottest);
    const struct source_sum *sums = report->source_lines.rows;
    for (size_t first = 0, end; first < report->source_lines.count; first = end) {
        for (end = first; end < report->source_lines.count && sums[end].file == sums[first].file;)
            end++;
        if (sums[first].file_peak >= lister.least)
            list_file(&lister, &sums[first], &sums[end]);
    }
    if (lister.missing)
        model_note(model, "Cannot read %zu of the source files (see --source-dir): %s.",
                   lister.missing, lister.first_error.message);
}
