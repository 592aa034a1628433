// Builds a report's nodes: the covered contexts, with threads merged and hidden functions cut out.
#include <stdlib.h>

#include "tools/common/alloc.h"
#include "tools/report/report.h"
#include "tools/report/tree_order.h"

static size_t node_for(struct report *report, size_t parent, size_t function)
{
    return TABLE_ENSURE(report->nodes, KEY(parent, function), .parent = parent,
                        .function = function);
}

static void merge_contexts(struct report *report)
{
    const struct model *model = report->model;
    size_t *node_of = report->node_of = xcalloc(model->contexts.count, sizeof *node_of);
    for (size_t i = 0; i < model->contexts.count; i++) {
        const struct context *context = &model->contexts.rows[i];
        const struct context_choice *choice = &report->selection->contexts[i];
        if (context->function != model->overhead_function)
            report->unfiltered_total += context->self;
        node_of[i] = NO_ROW;
        if (!choice->on_path)
            continue;
        size_t node = context->parent == NO_ROW ? NO_ROW : node_of[context->parent];
        if (!report->selection->functions[context->function].hidden) {
            node = node_for(report, node, context->function);
            report->nodes.rows[node].calls += context->calls;
        }
        node_of[i] = node;
        if (!choice->covered || context->self == 0)
            continue;
        if (node == NO_ROW)
            node = node_for(report, NO_ROW, model->hidden_function);
        report->nodes.rows[node].self += context->self;
        report->total += context->self;
    }
}

void sum_tree(struct report *report)
{
    merge_contexts(report);
    struct table merged = report->nodes.any;
    struct node *nodes = merged.rows;
    struct tree_place *places = xcalloc(merged.count, sizeof *places);
    for (size_t i = merged.count; i-- > 0;) {
        nodes[i].total += nodes[i].self;
        if (nodes[i].parent != NO_ROW)
            nodes[nodes[i].parent].total += nodes[i].total;
        if (nodes[i].calls == 0)
            nodes[i].calls = UNCOUNTED;
        places[i] = (struct tree_place){.parent = nodes[i].parent, .weight = nodes[i].total};
    }
    order_tree(places, merged.count);

    report->nodes.any = table_of(merged.count, sizeof *nodes);
    for (size_t i = 0; i < merged.count; i++) {
        nodes[i].parent = parent_position(places, i);
        nodes[i].depth = places[i].depth;
        report->nodes.rows[places[i].position] = nodes[i];
    }
    for (size_t i = 0; i < report->model->contexts.count; i++)
        if (report->node_of[i] != NO_ROW)
            report->node_of[i] = places[report->node_of[i]].position;
    free(places);
    table_free(&merged);
}
