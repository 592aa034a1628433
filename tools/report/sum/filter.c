#include "tools/report/sum/filter.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/file.h"
#include "tools/report/model/names.h"

static bool matches_function(const char *pattern, const struct function *function)
{
    for (const char *at = function->stem; (at = strstr(at, "::"));)
        if (matches(pattern, at += 2))
            return true;
    return matches(pattern, function->name) || matches(pattern, function->stem) ||
           matches(pattern, function->symbol) || matches(pattern, function->full_name) ||
           (function->kind != FUNCTION_RUNTIME && strstr(pattern, ".so") &&
            matches(pattern, file_base_name(function->module)));
}

static bool matches_thread(const char *pattern, const struct model *model, size_t thread)
{
    return strcmp(pattern, internf("%zu", thread + 1)) == 0 ||
           matches(pattern, model->threads.rows[thread].name);
}

bool matches_any_function(const struct model *model, const char *pattern)
{
    EACH (function, model->functions)
        if (matches_function(pattern, function))
            return true;
    return false;
}

bool matches_any_thread(const struct model *model, const char *pattern)
{
    for (size_t i = 0; i < model->threads.count; i++)
        if (matches_thread(pattern, model, i))
            return true;
    return false;
}

static bool is_listed(const struct patterns *patterns, const struct function *function)
{
    EACH (pattern, patterns->list)
        if (matches_function(*pattern, function))
            return true;
    return false;
}

static void choose_functions(struct selection *selection, const struct model *model,
                             const struct filter *filter)
{
    for (size_t i = 0; i < model->functions.count; i++) {
        const struct function *function = &model->functions.rows[i];
        selection->functions[i].focused = is_listed(&filter->focus, function);
        selection->functions[i].hidden =
            is_listed(&filter->hide, function) ||
            (filter->hide_inlined && function->kind == FUNCTION_INLINED) ||
            (filter->hide_unprofiled && function->kind == FUNCTION_UNPROFILED);
    }
    selection->functions[model->hidden_function].hidden = false;
}

static void choose_threads(struct selection *selection, const struct model *model,
                           const struct patterns *patterns)
{
    for (size_t i = 0; i < model->threads.count; i++) {
        selection->threads[i] = patterns->list.count == 0;
        EACH (pattern, patterns->list)
            selection->threads[i] |= matches_thread(*pattern, model, i);
    }
}

static void choose_paths(struct selection *selection, const struct model *model,
                         const struct filter *filter)
{
    const struct path_choice top = {false, !selection->focusing, model->hidden_function};
    for (size_t i = 0; i < model->paths.count; i++) {
        const struct path *path = &model->paths.rows[i];
        const struct function_choice *function = &selection->functions[path->function];
        const struct path_choice *parent =
            path->parent == NO_ROW ? &top : &selection->paths[path->parent];
        bool covered = (parent->covered || function->focused) && selection->threads[path->thread] &&
                       (path->function != model->overhead_function || filter->show_overhead);
        selection->paths[i] = (struct path_choice){
            covered, covered, function->hidden ? parent->function : path->function};
    }
    for (size_t i = model->paths.count; i-- > 0;) {
        const struct path *path = &model->paths.rows[i];
        if (!selection->paths[i].on_path)
            selection->functions[path->function].partial = true;
        else if (path->parent != NO_ROW)
            selection->paths[path->parent].on_path = true;
    }
}

void selection_make(struct selection *selection, const struct model *model,
                    const struct filter *filter)
{
    selection->focusing = filter->focus.list.count > 0;
    selection->functions = xcalloc(model->functions.count, sizeof *selection->functions);
    selection->paths = xcalloc(model->paths.count, sizeof *selection->paths);
    selection->threads = xcalloc(model->threads.count, sizeof *selection->threads);
    selection->narrowed = selection->focusing || filter->threads.list.count > 0;
    choose_functions(selection, model, filter);
    choose_threads(selection, model, &filter->threads);
    choose_paths(selection, model, filter);
}

void selection_free(struct selection *selection)
{
    free(selection->functions);
    free(selection->paths);
    free(selection->threads);
}

size_t visible_frame(const struct selection *selection, const struct model *model, size_t frame)
{
    const struct frame *frames = model->frames.rows;
    while (frames[frame].outer != NO_ROW && selection->functions[frames[frame].function].hidden)
        frame = frames[frame].outer;
    return frame;
}
