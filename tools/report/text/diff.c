// Writes a comparison as text.
#include <inttypes.h>
#include <math.h>

#include "tools/common/file.h"
#include "tools/report/text/printer.h"
#include "tools/report/text/text.h"

enum { ENOUGH_RUNS = 5, MAX_INDENT = 40 };

// Never wider than its column.
static struct figure growth_figure(const uint64_t values[SIDES])
{
    if (values[BEFORE] == 0)
        return (struct figure){""};
    const double percent = growth_percent(values);
    struct figure figure = {">999999%"};
    if (percent < 999999)
        snprintf(figure.text, sizeof figure.text, "%+.*f%%", percent < 9999 ? 1 : 0, percent);
    return figure;
}

static void print_growth(const struct printer *printer, enum style style,
                         const uint64_t costs[SIDES], const bool present[SIDES])
{
    char amount[sizeof(struct figure) + 1];
    snprintf(amount, sizeof amount, "%s%s",
             distance(costs) == 0 ? "" : (costs[AFTER] > costs[BEFORE] ? "+" : "-"),
             cost_figure(printer->model, distance(costs)).text);
    print_styled(printer, style, " %8s %8s", amount,
                 !present[BEFORE]  ? "new"
                 : !present[AFTER] ? "gone"
                                   : growth_figure(costs).text);
}

static void print_library(const struct printer *printer, const char *library)
{
    if (library)
        print_styled(printer, STYLE_CYAN, " [%s]", library);
    putc('\n', printer->out);
}

static void print_change(const struct printer *printer, const struct change *change)
{
    bool marked = is_beyond(change->self, change->noise);
    enum style style = !marked                                      ? STYLE_PLAIN
                       : change->self[AFTER] > change->self[BEFORE] ? STYLE_RED
                                                                    : STYLE_GREEN;
    print_growth(printer, style, change->self, change->present);
    print_styled(printer, style, " %8s %c", cost_figure(printer->model, change->noise).text,
                 marked ? '*' : ' ');
    print_styled(printer, STYLE_PLAIN, " %8s %8s %13s %13s  %s",
                 cost_figure(printer->model, change->self[BEFORE]).text,
                 cost_figure(printer->model, change->self[AFTER]).text,
                 at_least(change->patched[BEFORE], count_figure(change->calls[BEFORE])).text,
                 at_least(change->patched[AFTER], count_figure(change->calls[AFTER])).text,
                 change->name);
    print_library(printer, change->library);
}

// Prints the heaviest rows in tree order. A parent is at least as heavy, so it is printed too.
static void print_places(const struct printer *printer, const char *title,
                         const struct place_change *rows, size_t count, size_t limit)
{
    SCOPED_TABLE(uint64_t) weights = {0};
    for (size_t i = 0; i < count; i++)
        TABLE_APPEND(weights, rows[i].weight);
    TABLE_SORT(weights, row, DOWN(*row));
    const uint64_t least = count > limit ? weights.rows[limit - 1] : 0;
    print_heading(
        printer, title,
        count ? "   change        %   before    after  where (noise is not judged here)"
              : "  None. Lines need MCOUNTX_LINES=1 in both runs, and both builds, with -g.");
    size_t shown = 0;
    EACH_IN (it, rows, count) {
        if (it->weight < least || (it->weight == least && shown >= limit))
            continue;
        shown++;
        print_growth(printer, STYLE_PLAIN, it->total, it->present);
        fprintf(printer->out, " %8s %8s  %*s", cost_figure(printer->model, it->total[BEFORE]).text,
                cost_figure(printer->model, it->total[AFTER]).text,
                2 * (int)(it->depth < MAX_INDENT ? it->depth : MAX_INDENT), "");
        if (it->file)
            print_styled(printer, STYLE_PLAIN, "%s:%" PRIu64 "  ", file_base_name(it->file),
                         it->line);
        terminal_put(printer->out, it->name);
        print_library(printer, it->library);
    }
    print_rest(printer, shown, count);
}

static void print_functions(const struct printer *printer, const struct diff *diff, size_t limit)
{
    print_heading(
        printer, "Changes in self cost",
        "   change        %    noise     before    after  calls before   calls after  function");
    size_t shown = 0;
    bool marked = false;
    for (; shown < diff->changes.count && shown < limit; shown++) {
        const struct change *change = &diff->changes.rows[diff->ranking.rows[shown]];
        marked |= is_beyond(change->self, change->noise);
        print_change(printer, change);
    }
    print_rest(printer, shown, diff->changes.count);
    bool few = diff->models[BEFORE]->runs < ENOUGH_RUNS || diff->models[AFTER]->runs < ENOUGH_RUNS;
    putc('\n', printer->out);
    print_styled(printer, STYLE_DIM, "%s",
                 marked ? "* Beyond the noise." : "No function's change is beyond the noise.");
    if (few)
        print_styled(printer, STYLE_DIM, " With %d runs a side, smaller changes show.",
                     ENOUGH_RUNS);
    putc('\n', printer->out);
}

void write_diff_text(FILE *out, const struct document *document)
{
    const struct diff *diff = document->diff;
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

    if (!document->views || document->views & 1U << VIEW_FLAT)
        print_functions(&printer, diff, document->limit);
    if (document->views & 1U << VIEW_TREE)
        print_places(&printer, "Changes in the call tree", diff->paths.rows, diff->paths.count,
                     document->limit);
    if (document->views & 1U << VIEW_LINES) {
        bool both = diff->reports[BEFORE]->lines.count > 0 && diff->reports[AFTER]->lines.count > 0;
        print_places(&printer, "Changes in lines", diff->lines.rows, both ? diff->lines.count : 0,
                     document->limit);
    }
    if (diff->threshold < 0)
        return;
    putc('\n', out);
    print_line(&printer, diff_regressed(diff) ? STYLE_RED : STYLE_GREEN,
               "The total %s by more than %g%%.", diff_regressed(diff) ? "grew" : "did not grow",
               diff->threshold);
}

static void print_trend(const struct printer *printer, const struct paired_function *it,
                        double count)
{
    const double more_calls = it->calls[AFTER] / it->calls[BEFORE];
    print_styled(printer, it->trend == TREND_GREW ? STYLE_RED : STYLE_GREEN, "  %s: %s to %s",
                 it->name, cost_figure(printer->model, (uint64_t)(it->self[BEFORE] / count)).text,
                 cost_figure(printer->model, (uint64_t)(it->self[AFTER] / count)).text);
    if (it->self[BEFORE] > 0)
        fprintf(printer->out, " (%+.1f%%)", 100 * it->growth);
    if (!it->patched && it->calls[BEFORE] > 0 && it->calls[AFTER] > 0 && it->self[BEFORE] > 0)
        fprintf(printer->out, "; calls %+.1f%%, cost per call %+.1f%%", 100 * (more_calls - 1),
                100 * ((1 + it->growth) / more_calls - 1));
    print_library(printer, it->library);
}

void write_pairs(FILE *out, const struct model *model, const struct pairs *pairs,
                 enum outcome outcome, double seconds)
{
    struct printer printer = printer_for(out, model);
    const double count = (double)pairs->count;
    print_styled(&printer, STYLE_BOLD, "%s: %s went from %s to %s", file_base_name(model->program),
                 metric_title(model),
                 cost_figure(model, (uint64_t)(pairs->total[BEFORE] / count)).text,
                 cost_figure(model, (uint64_t)(pairs->total[AFTER] / count)).text);
    fprintf(out, "; means of %zu runs a side, in %.0f s\n", pairs->count, seconds);
    print_notes(&printer, model, "note");

    for (enum trend trend = TREND_GREW; trend > TREND_NONE; trend--) {
        size_t shown = 0;
        EACH (it, pairs->functions) {

            if (it->trend == trend && shown++ == 0)
                print_heading(&printer, trend == TREND_GREW ? "Slower" : "Faster", NULL);
            if (it->trend == trend)
                print_trend(&printer, it, count);
        }
    }
    if (outcome == OUTCOME_SLOWER)
        fputs("\nThat is a regression.\n", out);
    else
        fprintf(out,
                "\nNo regression. Neither the total nor a function with 5%% of it grew by over "
                "%.0f%%.\n",
                fmax(ceil(100 * pairs->most), 0));
}
