// Writes a comparison as text.
#include "tools/common/file.h"
#include "tools/report/text/printer.h"
#include "tools/report/text/text.h"

enum { ENOUGH_RUNS = 5 };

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

    bool marked = is_beyond(change->self, change->noise);
    enum style style = grew ? STYLE_RED : STYLE_GREEN;
    print_styled(printer, marked ? style : STYLE_PLAIN, " %8s %8s %8s %c", amount, growth.text,
                 cost_figure(printer->model, change->noise).text, marked ? '*' : ' ');
    print_styled(printer, STYLE_PLAIN, " %8s %8s %13s %13s  %s",
                 cost_figure(printer->model, change->self[BEFORE]).text,
                 cost_figure(printer->model, change->self[AFTER]).text,
                 at_least(change->patched[BEFORE], count_figure(change->calls[BEFORE])).text,
                 at_least(change->patched[AFTER], count_figure(change->calls[AFTER])).text,
                 change->name);
    if (change->library)
        print_styled(printer, STYLE_CYAN, " [%s]", change->library);
    putc('\n', printer->out);
}

static void print_verdict(const struct printer *printer, const struct diff *diff, bool marked)
{
    bool few = diff->models[BEFORE]->runs < ENOUGH_RUNS || diff->models[AFTER]->runs < ENOUGH_RUNS;
    putc('\n', printer->out);
    print_styled(printer, STYLE_DIM, "%s",
                 marked ? "* Beyond the noise." : "No function's change is beyond the noise.");
    if (few)
        print_styled(printer, STYLE_DIM, " With %d runs a side, smaller changes show.",
                     ENOUGH_RUNS);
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
        print_styled(&printer, STYLE_BOLD, " (%s, %s the noise of %s)",
                     growth_figure(diff->total).text,
                     is_beyond(diff->total, diff->noise) ? "beyond" : "within",
                     percent_figure(diff->noise, diff->total[BEFORE]).text);
    if (diff->models[BEFORE]->runs > 1 || after->runs > 1)
        fprintf(out, "; means of %zu and %zu runs", diff->models[BEFORE]->runs, after->runs);
    putc('\n', out);
    for (enum side side = BEFORE; side < SIDES; side++)
        print_notes(&printer, diff->models[side], side_names[side]);

    print_heading(
        &printer, "Changes in self cost",
        "   change        %    noise     before    after  calls before   calls after  function");
    size_t shown = 0;
    bool marked = false;
    for (; shown < diff->changes.count && shown < limit; shown++) {
        const struct change *change = &diff->changes.rows[diff->ranking.rows[shown]];
        marked |= is_beyond(change->self, change->noise);
        print_change(&printer, change);
    }
    print_rest(&printer, shown, diff->changes.count);
    print_verdict(&printer, diff, marked);
    if (diff->threshold < 0)
        return;
    putc('\n', out);
    print_styled(&printer, diff_regressed(diff) ? STYLE_RED : STYLE_GREEN,
                 "The total %s by more than %g%%.", diff_regressed(diff) ? "grew" : "did not grow",
                 diff->threshold);
    putc('\n', out);
}
