// The call tree, cut down to its costliest paths.
#include <stdlib.h>

#include "tools/common/alloc.h"
#include "tools/report/views.h"

// Deeper rows say their depth, and are indented no further.
enum { MAX_INDENT = 40 };

struct ranked {
    uint64_t total;
    size_t node;
};

struct branch {
    bool shown;
    size_t last_child; // the last that is shown; 0 if none is
};

// On a tie the parent comes first.
static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left;
    const struct ranked *b = right;
    return a->total != b->total ? order(b->total, a->total) : order(a->node, b->node);
}

static size_t choose_branches(const struct document *document, struct branch *branches)
{
    const struct report *report = document->report;
    TABLE(struct ranked) ranking = {0};
    for (size_t i = 0; i < report->nodes.count; i++)
        TABLE_APPEND(ranking, report->nodes.rows[i].total, i);
    TABLE_SORT(ranking, compare_ranked);
    size_t shown = 0;
    for (size_t i = 0; i < ranking.count && shown < document->limit; i++) {
        const struct node *node = &report->nodes.rows[ranking.rows[i].node];
        bool reachable = node->parent == NO_ROW || branches[node->parent].shown;
        if (reachable && !is_clutter(document, node->calls, node->total)) {
            branches[ranking.rows[i].node].shown = true;
            shown++;
        }
    }
    table_free(&ranking.any);
    for (size_t i = 0; i < report->nodes.count; i++)
        if (branches[i].shown && report->nodes.rows[i].parent != NO_ROW)
            branches[report->nodes.rows[i].parent].last_child = i;
    return shown;
}

// `more` says, for each depth, whether the path's node there has a sibling still to come.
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
    struct branch *branches = xcalloc(report->nodes.count, sizeof *branches);
    size_t shown = choose_branches(document, branches);
    bool more[MAX_INDENT + 1] = {false};
    print_heading(printer, "Call tree", "    total       %     self         calls  function");
    for (size_t i = 0; i < report->nodes.count; i++) {
        const struct node *node = &report->nodes.rows[i];
        if (!branches[i].shown)
            continue;
        if (node->depth > 0 && node->depth <= MAX_INDENT)
            more[node->depth] = branches[node->parent].last_child != i;
        print_cost(printer, report, node->total);
        print_self(printer, node->function, node->self);
        fprintf(printer->out, " %13s  ", count_figure(node->calls).text);
        print_guides(printer, more, node->depth);
        print_function(printer, node->function);
        putc('\n', printer->out);
    }
    print_rest(printer, shown, report->nodes.count);
    free(branches);
}
