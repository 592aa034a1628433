#include "tools/report/text/printer.h"

#include <inttypes.h>
#include <langinfo.h>
#include <string.h>

#include "tools/common/clock.h"
#include "tools/common/file.h"

enum { UNITS = 4 };

struct printer printer_for(FILE *out, const struct model *model)
{
    return (struct printer){.out = out,
                            .model = model,
                            .colour = terminal_has_colour(out),
                            .unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0};
}

static struct figure scaled(uint64_t amount, const char *const units[UNITS])
{
    double value = (double)amount;
    size_t step = 0;
    for (; value >= 999.5 && step < UNITS - 1; step++)
        value /= 1000;
    int decimals = step == 0 || value >= 99.95 ? 0 : 1 + (value < 9.995);
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%.*f%s", decimals, value, amount ? units[step] : "");
    return figure;
}

struct figure duration_figure(uint64_t ns)
{
    return scaled(ns, (const char *const[]){" ns", " us", " ms", " s"});
}

struct figure cost_figure(const struct model *model, uint64_t cost)
{
    if (model_counts_time(model))
        return duration_figure(cost);
    return scaled(cost, (const char *const[]){"", " k", " M", " G"});
}

struct figure count_figure(uint64_t count)
{
    struct figure figure = {""};
    char digits[24];
    int length = count == UINT64_MAX ? 0 : snprintf(digits, sizeof digits, "%" PRIu64, count);
    char *to = figure.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *to++ = ',';
        *to++ = digits[i];
    }
    return figure;
}

struct figure at_least(bool lower_bound, struct figure figure)
{
    struct figure marked;
    snprintf(marked.text, sizeof marked.text, ">=%.29s", *figure.text ? figure.text : "0");
    return lower_bound ? marked : figure;
}

struct figure percent_figure(uint64_t part, uint64_t whole)
{
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%.1f%%",
             whole ? 100 * (double)part / (double)whole : 0);
    return figure;
}

struct figure time_figure(uint64_t epoch_ns, bool dated)
{
    struct figure figure = {""};
    struct tm parts = {0};
    localtime_r(&(time_t){(time_t)(epoch_ns / NS_PER_SECOND)}, &parts);
    size_t length = strftime(figure.text, sizeof figure.text, dated ? "%F %T" : "%T", &parts);
    if (!dated)
        snprintf(figure.text + length, sizeof figure.text - length, ".%03u",
                 (unsigned)(epoch_ns / 1000000 % 1000));
    return figure;
}

const char *metric_title(const struct model *model)
{
    static const char *const titles[] = {
        [SHOW_CPU] = "CPU time", [SHOW_WAIT] = "waiting", [SHOW_WALL] = "wall time"};
    return model->shown == SHOW_RECORDED ? mcx_metrics[model->metric].name : titles[model->shown];
}

void print_styled(const struct printer *printer, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    SCOPED char *text = xvformat(format, arguments);
    va_end(arguments);
    bool colour = printer->colour && style != STYLE_PLAIN;
    fputs(terminal_style(colour, style), printer->out);
    terminal_put(printer->out, text);
    fputs(terminal_style(colour, STYLE_PLAIN), printer->out);
}

void print_heading(const struct printer *printer, const char *title, const char *columns)
{
    putc('\n', printer->out);
    print_line(printer, STYLE_BOLD, "%s", title);
    if (columns)
        print_line(printer, STYLE_DIM, "%s", columns);
}

void print_marked(struct printer *printer, int width, bool marked, struct figure figure)
{
    char text[sizeof figure.text + 1];
    snprintf(text, sizeof text, "%s%s", marked ? "~" : "", figure.text);
    fprintf(printer->out, " %*s", width, text);
    printer->marked_split |= marked;
}

void print_function(const struct printer *printer, size_t function)
{
    const struct function *it = &printer->model->functions.rows[function];
    terminal_put(printer->out, it->name);
    if (it->kind == FUNCTION_INLINED)
        print_styled(printer, STYLE_GREEN, " [inlined]");
    else if (it->module != printer->model->program)
        print_styled(printer, STYLE_CYAN, " [%s]", file_base_name(it->module));
    else if (it->kind == FUNCTION_UNPROFILED)
        print_styled(printer, STYLE_CYAN, " [no hooks]");
    if (it->flags & MCX_FUNCTION_UNTIMED)
        print_styled(printer, STYLE_DIM, " [not timed]");
    if (is_patched(it))
        print_styled(printer, STYLE_DIM, " [patched]");
}

void print_rest(const struct printer *printer, size_t shown, size_t count)
{
    if (shown >= count)
        return;
    print_line(printer, STYLE_DIM, "  ... and %s more (--limit=0 shows all)",
               count_figure(count - shown).text);
}

bool is_shown(const struct printer *printer, size_t index, size_t count, size_t limit)
{
    if (index == limit)
        print_rest(printer, limit, count);
    return index < count && index < limit;
}

void print_notes(const struct printer *printer, const struct model *model, const char *label)
{
    EACH (note, model->notes) {
        print_styled(printer, STYLE_YELLOW, "%s:", label);
        print_line(printer, STYLE_PLAIN, " %s", *note);
    }
}
