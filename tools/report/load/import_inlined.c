// Turns addr2line's inline frames into a model's functions, frames and paths.
#include <string.h>

#include "gmon/text.h"
#include "tools/report/load/import.h"

// `name` is from debug information, which has no clone suffixes.
static bool is_exactly(const struct function *function, const char *name)
{
    size_t length = strlen(name);
    return strncmp(function->symbol, name, length) == 0 &&
           (function->symbol[length] == '\0' || function->symbol[length] == '.');
}

// Debug information gives some local C++ functions no mangled name.
static bool is_named(const struct function *function, const char *name)
{
    if (is_exactly(function, name))
        return true;
    if (!mcx_after(function->symbol, "_Z") || mcx_after(name, "_Z"))
        return false;
    size_t length = mcx_span(name, '<');
    SCOPED char *mangled = xformat("%zu%.*s", length, (int)length, name);
    return strstr(function->symbol, mangled) != NULL;
}

// Which of the frames is the function's own. -pg hooks only real functions, but
// -finstrument-functions hooks inlined ones too.
static size_t own_frame(const struct function *function, const struct source_frame *frames,
                        size_t count)
{
    if (!(function->flags & MCX_FUNCTION_INSTRUMENT))
        return count - 1;
    for (size_t i = 0; i < count; i++)
        if (is_named(function, frames[i].symbol))
            return i;
    return 0;
}

static size_t inlined_frame(struct model *model, const struct module *module, size_t outer,
                            const struct source_frame *source)
{
    // A function that is inlined into itself gets no new frame, nor does clang's body of a region.
    // Nested lambdas share the name operator(), but are different functions.
    struct frame around = model->frames.rows[outer];
    if (mcx_after(source->symbol, CLANG_REGION_BODY) ||
        (is_exactly(&model->functions.rows[around.function], source->symbol) &&
         !mcx_after(source->symbol, "operator")))
        return model_frame(model, around.outer, around.function, source->file, source->line);

    // A mangled name is unique; a plain one is unique only within its file.
    uint64_t identity = mcx_after(source->symbol, "_Z") ? 0 : (uintptr_t)source->file;
    size_t function =
        model_function(model, FUNCTION_INLINED, module->file, source->symbol, identity);
    if (!model->functions.rows[function].file)
        model->functions.rows[function].file = source->file;
    return model_frame(model, outer, function, source->file, source->line);
}

size_t import_frame(const struct import *import, size_t function, uint64_t module, uint64_t address)
{
    struct model *model = import->model;
    const struct source_frame *frames;
    size_t count = address ? places_get(&import->modules[module]->places, address, &frames) : 0;
    if (count == 0)
        return model_frame(model, NO_ROW, function, NULL, 0);

    size_t i = own_frame(&model->functions.rows[function], frames, count);
    size_t frame = model_frame(model, NO_ROW, function, frames[i].file, frames[i].line);
    while (i-- > 0)
        frame = inlined_frame(model, import->modules[module], frame, &frames[i]);
    return frame;
}

size_t import_inlined_paths(struct model *model, size_t path, size_t frame)
{
    SCOPED_TABLE(size_t) functions = {0};
    for (; frame != NO_ROW && model->frames.rows[frame].depth;
         frame = model->frames.rows[frame].outer)
        TABLE_APPEND(functions, model->frames.rows[frame].function);
    for (size_t i = functions.count; i-- > 0;)
        path = model_path(model, model->paths.rows[path].thread, path, functions.rows[i]);
    return path;
}
