#include "tools/report/load/module.h"

#include <string.h>

#include "gmon/text.h"
#include "tools/report/load/linkage.h"

bool module_try_open(struct module *module)
{
    if (module->opened)
        return module->usable;
    module->opened = true;
    if (mcx_after(module->file, "linux-vdso") || mcx_after(module->file, "linux-gate"))
        return false;

    struct mcx_error error;
    if (!binary_open(&module->binary, module->file, &error)) {
        module->problem = intern(error.message);
    } else if (strcmp(module->binary.build_id, module->build_id) != 0) {
        module_mark_rebuilt(module);
    } else {
        module->usable = true;
        binary_find_debug_file(&module->binary, module->options->debug_directory);
        linkage_read(&module->linkage, &module->binary);
    }
    return module->usable;
}

bool module_open(struct module *module)
{
    if (!module_try_open(module) && module->problem) {
        model_note(module->model, "No lines, inlined or library functions from %s: %s.",
                   file_base_name(module->file), module->problem);
        module->problem = NULL;
    }
    return module->usable;
}

void module_mark_rebuilt(struct module *module)
{
    module->usable = false;
    module->problem = "it has been rebuilt since the run";
}

void module_close(struct module *module)
{
    binary_close(&module->binary);
    TABLES_FREE(&module->linkage, imports, variants);
    TABLES_FREE(&module->places, wanted, frames);
    table_free(&module->functions);
}

static bool has_section(const struct binary *binary, const char *name)
{
    struct mcx_elf_section section;
    return mcx_elf_section_named(&binary->elf, name, &section);
}

// The file to ask about lines, or NULL. addr2line follows a debug link by itself.
static const char *file_with_lines(const struct module *module)
{
    if (has_section(&module->binary, ".debug_line") || has_section(&module->binary, ".zdebug_line"))
        return module->binary.path;
    if (module->binary.debug)
        return module->binary.debug->path;
    return has_section(&module->binary, ".gnu_debuglink") ? module->binary.path : NULL;
}

void module_look_up(struct module *module)
{
    if (module->places.wanted.count == module->places.asked ||
        !(module->sampled ? module_open(module) : module_try_open(module)))
        return;
    const char *name = file_base_name(module->file);
    const char *file = file_with_lines(module);
    struct mcx_error error;
    if (file && !places_look_up(&module->places, file, module->options->addr2line, &error))
        model_note(module->model,
                   "No lines or inlined functions from %s: %s (install llvm or binutils).", name,
                   error.message);
    else if (module->sampled && !places_have_lines(&module->places))
        model_note(module->model,
                   "No lines or inlined functions from %s: it has no debug information "
                   "(build it with -g).",
                   name);
    module->places.asked = module->places.wanted.count;
}

void module_define_functions(const struct module *module)
{
    EACH (it, module->functions) {
        struct function *function = &module->model->functions.rows[it->function];
        const struct source_frame *frames;
        size_t count = places_get(&module->places, it->address, &frames);
        if (count > 0) {
            function->file = frames[count - 1].file;
            function->line = frames[count - 1].line;
        }
    }
}

const char *module_symbol(struct module *module, uint64_t address, uint64_t *start)
{
    *start = 0;
    if (!module_open(module))
        return NULL;
    const struct symbol *symbol = symbols_find(&module->binary.symbols, address);
    if (!symbol && module->binary.debug)
        symbol = symbols_find(&module->binary.debug->symbols, address);
    *start = symbol ? symbol->address : function_start(&module->binary.elf, address);

    // The name that programs call is better known than the variant's own.
    const char *name = linkage_variant(&module->linkage, *start);
    if (name || !symbol)
        return name;
    return intern_and_free(xstrndup(symbol->name, mcx_span(symbol->name, '@')));
}

const char *module_import_called(struct module *module, uint64_t address)
{
    if (!module_open(module))
        return NULL;
    return linkage_import(&module->linkage, call_target_slot(&module->binary.elf, address));
}
