// The call tree, cut down to its costliest paths.

#include "tools/report/text/views.h"

// Deeper rows say their depth, and are indented no further.
enum { MAX_INDENT = 40 };

struct branch {
    bool shown;
    size_t parent; // as shown, or NO_ROW
    size_t depth;
    size_t last_child; // the last that is shown; 0 if none is
    size_t head;       // the path whose row stands for this one: usually itself
    size_t folded;     // how many others its row stands for
};

static bool is_inlined(const struct report *report, size_t path)
{
    return report_function(report, report->paths.rows[path].function)->kind == FUNCTION_INLINED;
}

// Whether the path only leads towards a focus, and is neither a fork nor the last step before it.
static bool only_leads_on(const struct report *report, size_t path)
{
    const struct path_sum *it = &report->paths.rows[path], *child = it + 1;
    return !it->covered && !child->covered && it->total == report->paths.rows[it->parent].total;
}

// A chain of functions that only pass the call on is folded into the first: inlined ones in the
// overview, and the callers of a focus if there are too few rows for everything.
static struct branch *make_branches(const struct document *document)
{
    const struct report *report = document->report;
    const struct path_sum *paths = report->paths.rows;
    struct branch *branches = xcalloc(report->paths.count, sizeof *branches);
    for (size_t i = 0; i < report->paths.count; i++) {
        branches[i] = (struct branch){.parent = NO_ROW, .head = i};
        if (paths[i].parent == NO_ROW)
            continue;
        size_t parent = branches[i].parent = branches[paths[i].parent].head;
        branches[i].depth = branches[parent].depth + 1;
        if ((is_abridged(document) && is_inlined(report, i) && is_inlined(report, parent) &&
             paths[i].self == 0 && paths[i].total == paths[parent].total) ||
            (report->paths.count > document->limit && i + 1 < report->paths.count &&
             only_leads_on(report, i))) {
            branches[i].head = parent;
            branches[parent].folded++;
        }
    }
    return branches;
}

// The way to a focus is shown only where it leads to a row, and is not counted among them.
static size_t show_callers(const struct report *report, struct branch *branches, size_t path)
{
    size_t count = 0;
    for (; path != NO_ROW && !branches[path].shown && !report->paths.rows[path].covered;
         path = branches[path].parent) {
        branches[path].shown = true;
        count += 1 + branches[path].folded;
    }
    return count;
}

// Returns how many paths the rows stand for.
static size_t choose_branches(const struct document *document, struct branch *branches)
{
    const struct report *report = document->report;
    SCOPED_TABLE(size_t) ranking = {0};
    for (size_t i = 0; i < report->paths.count; i++)
        if (branches[i].head == i && report->paths.rows[i].covered)
            TABLE_APPEND(ranking, i);
    TABLE_SORT(ranking, row, DOWN(report->paths.rows[*row].total));
    size_t covered = 0;
    for (size_t i = 0, rows = 0; i < ranking.count && rows < document->limit; i++) {
        const struct path_sum *path = &report->paths.rows[ranking.rows[i]];
        struct branch *branch = &branches[ranking.rows[i]];
        branch->shown = (branch->parent == NO_ROW || branches[branch->parent].shown ||
                         !report->paths.rows[branch->parent].covered) &&
                        !is_clutter(document, path->function, path->total);
        rows += branch->shown;
        covered +=
            branch->shown ? 1 + branch->folded + show_callers(report, branches, branch->parent) : 0;
    }
    for (size_t i = 0; i < report->paths.count; i++)
        if (branches[i].shown && branches[i].parent != NO_ROW)
            branches[branches[i].parent].last_child = i;
    return covered;
}

// `more` says, for each depth, whether the ancestor there has a sibling still to come.
static void print_guides(const struct printer *printer, const bool more[], size_t depth)
{
    static const char *const guides[2][4] = {{"  ", "| ", "`-", "|-"},
                                             {"  ", "\u2502 ", "\u2514 ", "\u251c "}};
    fputs(terminal_style(printer->colour, STYLE_DIM), printer->out);
    for (size_t i = 1; i <= depth && i <= MAX_INDENT; i++)
        fputs(guides[printer->unicode][2 * (i == depth) + more[i]], printer->out);
    if (depth > MAX_INDENT)
        fprintf(printer->out, "(%zu) ", depth);
    fputs(terminal_style(printer->colour, STYLE_PLAIN), printer->out);
}

void view_tree(struct printer *printer, const struct document *document)
{
    const struct report *report = document->report;
    SCOPED struct branch *branches = make_branches(document);
    size_t shown = choose_branches(document, branches);
    bool more[MAX_INDENT + 1] = {false};
    print_heading(
        printer, "Call tree",
        internf("    total       %%     self%s         calls  function", wait_heading(report)));
    for (size_t i = 0; i < report->paths.count; i++) {
        const struct path_sum *path = &report->paths.rows[i];
        const struct branch *branch = &branches[i];
        if (!branch->shown)
            continue;
        if (branch->depth > 0 && branch->depth <= MAX_INDENT)
            more[branch->depth] = branches[branch->parent].last_child != i;
        struct marks marks = path_marks(report, path);
        print_total(printer, report, path->total, marks.total);
        print_self(printer, path->self, marks.self);
        print_wait(printer, report, NO_ROW, path->wait_total);
        print_calls(printer, path->function, path->calls, marks.calls);
        fputs("  ", printer->out);
        print_guides(printer, more, branch->depth);
        print_function(printer, path->function);
        if (branch->folded)
            print_styled(printer, STYLE_DIM, " through %zu more", branch->folded);
        putc('\n', printer->out);
    }
    print_rest(printer, shown, report->paths.count);
}
