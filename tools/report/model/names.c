#include "tools/report/model/names.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "gmon/text.h"
#include "tools/common/demangle.h"
#include "tools/common/terminal.h"

#define FORTRAN_MODULE_MARK "_MOD_"
enum { MOST_DIFFERENCES = 3 };

// The functions that would be shown under one name.
struct namesakes {
    const char *longer; // the first one's name in more detail
    bool differ;
};

bool matches(const char *pattern, const char *text)
{
    return strcmp(pattern, text) == 0 || fnmatch(pattern, text, 0) == 0;
}

const char *one_line(const char *text)
{
    return intern_and_free(terminal_safe(text));
}

// gfortran writes __module_MOD_name, all else in lower case.
static const char *fortran_mark(const char *symbol)
{
    const char *mark = mcx_after(symbol, "__") ? strstr(symbol + 2, FORTRAN_MODULE_MARK) : NULL;
    return mark && mark > symbol + 2 ? mark : NULL;
}

// What the compiler added to a copy of the function, such as .isra.0; else "".
static const char *clone_suffix(const char *symbol)
{
    if (mcx_after(symbol, ".omp") || mcx_after(symbol, "_GLOBAL__"))
        return symbol + strlen(symbol);
    return symbol_suffix(fortran_mark(symbol) ? fortran_mark(symbol) : symbol);
}

// Debug information gives some inlined C++ functions a plain name, such as max<int>.
static bool is_cpp(const struct function *function, const char *demangled)
{
    return is_cpp_symbol(function->symbol) ||
           (function->kind == FUNCTION_INLINED && strchr(demangled, '<'));
}

static const char *spell(const struct function *function, const char *demangled,
                         enum name_detail detail)
{
    const char *mark = fortran_mark(demangled);
    if (mark)
        return internf("%.*s::%s", (int)(mark - demangled - 2), demangled + 2,
                       mark + strlen(FORTRAN_MODULE_MARK));
    return is_cpp(function, demangled) ? intern_and_free(short_name(demangled, detail))
                                       : intern(demangled);
}

static const char *with_suffix(const struct function *function, const char *name)
{
    return internf("%s%s", name, clone_suffix(function->symbol));
}

// Symbols are demangled without their clone suffixes, which some demanglers refuse.
static char **demangle_functions(struct model *model)
{
    SCOPED const char **raw = xcalloc(model->functions.count, sizeof *raw);
    for (size_t i = 0; i < model->functions.count; i++) {
        const char *symbol = model->functions.rows[i].symbol;
        raw[i] = intern_and_free(xstrndup(symbol, (size_t)(clone_suffix(symbol) - symbol)));
    }
    char **demangled = xcalloc(model->functions.count, sizeof *demangled);
    if (!demangle_all(raw, demangled, model->functions.count))
        model_note(model,
                   "Names are left mangled, as c++filt could not be run (install binutils).");
    return demangled;
}

// Inlined overloads and template instances have no counts to keep apart, so those with one short
// name become one function. It has no one demangled name, and nothing refers to the others.
static void merge_inlined_namesakes(struct model *model, char *demangled[])
{
    SCOPED_TABLE(size_t) firsts = {0};
    struct function *functions = model->functions.rows;
    for (size_t i = 0; i < model->functions.count; i++) {
        struct function *it = &functions[i];
        if (it->kind != FUNCTION_INLINED || !mcx_after(it->symbol, "_Z"))
            continue;
        struct key key = KEY((uintptr_t)it->name, (uintptr_t)it->stem, (uintptr_t)it->module);
        size_t row = TABLE_ENSURE(firsts, key, i);
        it->shown_as = firsts.rows[row];
        if (it->shown_as == i)
            continue;
        functions[it->shown_as].full_name = it->stem;
        free(demangled[it->shown_as]);
        demangled[it->shown_as] = NULL;
        it->name = it->symbol;
    }
    EACH (path, model->paths)
        path->function = functions[path->function].shown_as;
    EACH (frame, model->frames)
        frame->function = functions[frame->function].shown_as;
}

static struct key name_key(const struct function *function)
{
    return KEY((uintptr_t)function->name, (uintptr_t)function->module,
               function->kind == FUNCTION_INLINED);
}

// Gives more detail to each set of namesakes that it would tell apart.
static void add_detail(struct model *model, char *const demangled[], enum name_detail detail)
{
    SCOPED_TABLE(struct namesakes) sets = {0};
    struct function *functions = model->functions.rows;
    SCOPED const char **longer = xcalloc(model->functions.count, sizeof *longer);
    for (size_t i = 0; i < model->functions.count; i++) {
        longer[i] = demangled[i]
                        ? with_suffix(&functions[i], spell(&functions[i], demangled[i], detail))
                        : functions[i].name;
        size_t row = TABLE_ENSURE(sets, name_key(&functions[i]), longer[i], false);
        sets.rows[row].differ |= sets.rows[row].longer != longer[i];
    }
    for (size_t i = 0; i < model->functions.count; i++)
        if (sets.rows[table_find(&sets.any, name_key(&functions[i]))].differ)
            functions[i].name = longer[i];
}

// Namesakes that remain get the part of their long template arguments in which they differ. This
// returns whether any name changed.
static bool add_difference(struct model *model, char *const demangled[])
{
    struct likeness {
        const char *first;
        size_t shared; // SIZE_MAX while all are the same
    };
    SCOPED_TABLE(struct likeness) sets = {0};
    struct function *functions = model->functions.rows;
    SCOPED size_t *rows = xcalloc(model->functions.count, sizeof *rows);
    for (size_t i = 0; i < model->functions.count; i++) {
        const char *name = demangled[i] ? demangled[i] : "";
        rows[i] = TABLE_ENSURE(sets, name_key(&functions[i]), name, SIZE_MAX);
        struct likeness *set = &sets.rows[rows[i]];
        size_t same = 0;
        while (name[same] && name[same] == set->first[same])
            same++;
        if (name[same] != set->first[same] && same < set->shared)
            set->shared = same;
    }
    bool any = false;
    for (size_t i = 0; i < model->functions.count; i++) {
        if (!demangled[i] || sets.rows[rows[i]].shared == SIZE_MAX)
            continue;
        SCOPED char *part = telling_part(demangled[i], sets.rows[rows[i]].shared);
        if (*part)
            functions[i].name = internf("%s [%s]", functions[i].name, part);
        any |= *part != '\0';
    }
    return any;
}

// Some compilers do not name an OpenMP region after its function, so it takes its caller's name.
static void name_regions(struct model *model)
{
    EACH (path, model->paths) {
        struct function *region = &model->functions.rows[path->function];
        if (path->parent == NO_ROW || !mcx_after(region->name, ".omp"))
            continue;
        const struct function *caller =
            &model->functions.rows[model->paths.rows[path->parent].function];
        if (mcx_after(caller->stem, ".omp"))
            continue;
        region->name = internf("%s%s", caller->stem, region->name);
        region->stem = caller->stem;
    }
}

// A name that the compiler made up does not say where it comes from, so it gets its source file.
static void add_units(struct model *model)
{
    static const char *const prefixes[] = {
        "_GLOBAL__",     "__static_initialization_and_destruction",
        "__cxx_global_", "__tcf_",
        "__dtor_",       "__tls_init",
        ".omp",          "OUTLINED_FUNCTION_",
        "MAIN__",        "$_",
        "{lambda",       NULL};
    EACH (function, model->functions) {
        const char *const *prefix = prefixes;
        while (*prefix && !mcx_after(function->name, *prefix))
            prefix++;
        const char *file = function->unit;
        if (*prefix && file && !strstr(function->name, file))
            function->name = internf("%s [%s]", function->name, file);
    }
}

static void note_aliases(struct model *model)
{
    SCOPED uint64_t *costs = xcalloc(model->functions.count, sizeof *costs);
    EACH (path, model->paths)
        costs[path->function] += path->self;
    size_t count = 0;
    size_t worst = NO_ROW;
    for (size_t i = 0; i < model->functions.count; i++)
        if (model->functions.rows[i].aliases && (count++ == 0 || costs[i] > costs[worst]))
            worst = i;
    if (count == 0)
        return;
    const struct function *function = &model->functions.rows[worst];
    SCOPED char *raw = xstrndup(function->aliases, mcx_span(function->aliases, '\n'));
    model_note(model,
               "%zu function%s several names, as aliases or merged code do, and one name has the "
               "time and calls of all: %s is also %s.",
               count, count == 1 ? " has" : "s have", function->name, brief_name(raw));
}

static void number_namesakes(struct model *model)
{
    SCOPED_TABLE(size_t) seen = {0};
    EACH (function, model->functions) {
        size_t row = TABLE_ENSURE(seen, name_key(function), 0);
        if (++seen.rows[row] > 1)
            function->name = internf("%s#%zu", function->name, seen.rows[row]);
    }
}

void name_functions(struct model *model, enum name_style style)
{
    SCOPED char **demangled = demangle_functions(model);
    for (size_t i = 0; i < model->functions.count; i++) {
        struct function *function = &model->functions.rows[i];
        const char *brief = with_suffix(function, spell(function, demangled[i], NAME_BRIEF));
        function->stem = spell(function, demangled[i], NAME_STEM);
        function->shown_as = i;
        function->instance = function->full_name =
            is_cpp(function, demangled[i]) ? with_suffix(function, demangled[i]) : brief;
        function->name = style == NAMES_FULL ? function->full_name : function->symbol;
        if (style == NAMES_SHORT)
            function->name = brief;
    }
    if (style == NAMES_SHORT) {
        merge_inlined_namesakes(model, demangled);
        add_detail(model, demangled, NAME_PARAMETERS);
        add_detail(model, demangled, NAME_SCOPES);
        for (int round = 0; round < MOST_DIFFERENCES && add_difference(model, demangled);)
            round++;
        name_regions(model);
        add_units(model);
    }
    number_namesakes(model);
    note_aliases(model);
    for (size_t i = 0; i < model->functions.count; i++)
        free(demangled[i]);
}
