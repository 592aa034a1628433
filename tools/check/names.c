// Whether gprof gives the time to the right names: what it will print, against the companion.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tools/check/checks.h"
#include "tools/check/gprof_rows.h"
#include "tools/common/demangle.h"
#include "tools/common/gprof_file.h"

static const double MOST_MOVED = 0.05;
enum { MOST_LISTED = 3 };

// The largest amounts, first to last, and the sum of them all.
struct ranking {
    struct {
        const char *name;
        double ticks;
    } top[MOST_LISTED];
    double ticks;
};

struct comparison {
    const struct subject *subject;
    struct gprof_rows rows;
    double *due;   // by row: the ticks of the functions that it rightly stands for
    double *truth; // by function, and then for what is under none
    double total;
    struct ranking from, to;
    bool hidden; // some of what moved is in functions that gprof has no row for
};

static void rank(struct ranking *ranking, const char *name, double ticks)
{
    if (ticks <= 0)
        return;
    ranking->ticks += ticks;
    for (size_t i = MOST_LISTED; i-- > 0 && ticks > ranking->top[i].ticks;) {
        if (i + 1 < MOST_LISTED)
            ranking->top[i + 1] = ranking->top[i];
        ranking->top[i].name = name;
        ranking->top[i].ticks = ticks;
    }
}

// A function has its own cost, and that of the other libraries' functions below it.
static void find_truth(struct comparison *c)
{
    const struct mcx_profile *p = c->subject->companion;
    const size_t module = c->subject->input->module;
    const double per_tick = mcx_metrics[p->run.metric].cost_per_tick;
    SCOPED size_t *owners = xcalloc(p->path_count, sizeof *owners);
    for (size_t i = 0; i < p->path_count; i++) {
        const struct mcx_path_row *path = &p->paths[i];
        const uint64_t home = p->functions[path->function].module;
        owners[i] = path->parent == MCX_NONE ? p->function_count : owners[path->parent];
        owners[i] = home == module && !(p->functions[path->function].flags & MCX_FUNCTION_LIBRARY)
                        ? (size_t)path->function
                        : owners[i];
        if (module == 0 || (home != 0 && owners[i] < p->function_count)) {
            c->truth[owners[i]] += (double)path->self / per_tick;
            c->total += (double)path->self / per_tick;
        }
    }
    c->total += module == 0 ? (double)p->run.outside / per_tick : 0;
}

static const char *name_of(const struct subject *subject, size_t function)
{
    const struct mcx_function_row *row = &subject->companion->functions[function];
    const struct symbol *symbol = symbols_find(&subject->program->symbols, row->address);
    const char *name = subject->companion->strings + row->name;
    if (*name)
        return name;
    return symbol ? symbol->name : "a function with no symbol";
}

static void compare(struct comparison *c)
{
    const struct subject *subject = c->subject;
    const struct mcx_profile *p = subject->companion;
    SCOPED struct mcx_carrier *carriers =
        carriers_of(p, subject->input->module, binary_names(subject->program));
    for (size_t i = 0; i < p->function_count; i++) {
        const struct gprof_row *row = gprof_row_at(&c->rows, carriers[i].address);
        if (row && carriers[i].address && carriers[i].kinship != MCX_KIN_LODGER) {
            c->due[row - c->rows.items] += c->truth[i];
        } else if (c->truth[i] > 0) {
            rank(&c->from, name_of(subject, i), c->truth[i]);
            c->hidden = true;
        }
    }
    const double per_tick = mcx_metrics[p->run.metric].cost_per_tick;
    for (size_t i = 0; i < c->rows.count; i++) {
        const struct gprof_row *row = &c->rows.items[i];
        if (strcmp(row->name, MCX_OUTSIDE_SYMBOL) == 0 && !subject->library)
            c->due[i] += c->truth[p->function_count] + (double)p->run.outside / per_tick;
        // Rounding may move a tick.
        if (strcmp(row->name, MCX_OVERHEAD_SYMBOL) != 0 && fabs(row->ticks - c->due[i]) > 1)
            rank(row->ticks > c->due[i] ? &c->to : &c->from, row->name,
                 fabs(row->ticks - c->due[i]));
    }
}

static const char *list(const struct ranking *ranking, double total)
{
    const char *text = NULL;
    for (size_t i = 0; i < MOST_LISTED && ranking->top[i].name; i++) {
        if (i > 0 && ranking->top[i].ticks < total / 100)
            break;
        text = internf("%s%s%s (%.0f%%)", text ? text : "", text ? ", " : "",
                       brief_name(ranking->top[i].name), 100 * ranking->top[i].ticks / total);
    }
    return text ? text : "no row at all";
}

static void judge(struct findings *findings, const struct comparison *c)
{
    const double moved = c->total > 0 ? fmin(1, c->from.ticks / c->total) : 0;
    if (moved <= MOST_MOVED || c->from.ticks <= 1) {
        found_ok(findings, "gprof gives %.1f%% of the total to the right names", 100 - 100 * moved);
        figure(findings, "moved_share", moved);
        return;
    }
    found(findings, SEVERITY_WARNING, "moved",
          "gprof gives %.0f%% of the total to the wrong names: from %s to %s", 100 * moved,
          list(&c->from, c->total), list(&c->to, c->total));
    figure(findings, "moved_share", moved);
    cause(findings, c->hidden ? "gprof has no row for a local function with $ or most suffixes in "
                                "its name, or with no symbol. Its time and calls go to another."
                              : "gmon.out was written for other symbols than this file has, as "
                                "when a stripped copy is run.");
    fix(findings, "Read the profile with mcountx-report. For gprof, make those symbols global with "
                  "objcopy --globalize-symbol, and write the files again with mcountx-report "
                  "--save.");
}

void check_names(struct findings *findings, struct subject *subject)
{
    if (!subject->companion || subject->other_build || subject->program->symbols.stripped)
        return;
    struct comparison c = {.subject = subject,
                           .rows = gprof_rows_of(binary_names(subject->program), subject->gmon),
                           .truth =
                               xcalloc(subject->companion->function_count + 1, sizeof *c.truth)};
    c.due = xcalloc(c.rows.count, sizeof *c.due);
    find_truth(&c);
    compare(&c);
    judge(findings, &c);
    free(c.due);
    free(c.truth);
    free(c.rows.items);
}

void check_aliases(struct findings *findings, struct subject *subject)
{
    const struct mcx_profile *p = subject->companion;
    if (!p || subject->other_build)
        return;
    SCOPED uint64_t *costs = xcalloc(p->function_count, sizeof *costs);
    EACH_IN (path, p->paths, p->path_count)
        costs[path->function] += path->self;
    const struct symbol *worst = NULL;
    size_t count = 0;
    uint64_t most = 0;
    for (size_t i = 0; i < p->function_count; i++) {
        const struct symbol *symbol =
            symbols_find(&subject->program->symbols, p->functions[i].address);
        if (p->functions[i].module != subject->input->module || !symbol || !symbol->alias_count)
            continue;
        count++;
        worst = costs[i] >= most ? symbol : worst;
        most = costs[i] >= most ? costs[i] : most;
    }
    if (!worst)
        return;
    const char *name = brief_name(worst->name);
    const char *other = brief_name(worst->aliases[0]);
    found(findings, SEVERITY_NOTE, "shared-address", "%zu function%s several names: %s is also %s",
          count, count == 1 ? " has" : "s have", name, other);
    cause(findings, "They are aliases, or identical functions that the compiler or linker merged. "
                    "One name has the time and calls of all.");
    fix(findings, "To keep them apart, build with -fno-ipa-icf, and link without --icf.");
    figure(findings, "functions", (double)count);
}
