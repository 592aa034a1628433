#include "gmon/carriers.h"

#include <elf.h>

#include "gmon/pace.h"
#include "gmon/text.h"

enum { RANK_KEPT = 16 };

struct search {
    struct mcx_carrying *carrying;
    const struct mcx_elf_symbols *table;
    struct mcx_gprof_memory memory;
    unsigned shift; // of an offset from the first function, to give its bucket
};

struct word {
    const char *text;
    size_t length;
};

typedef void visitor(struct search *search, const struct mcx_elf_symbol *symbol, uint32_t file);

static void visit_symbols(struct search *search, visitor *visit)
{
    struct mcx_elf_symbols rest = *search->table;
    struct mcx_elf_symbol symbol;
    for (uint32_t file = 0, files = 0; mcx_elf_next_symbol(&rest, &symbol); mcx_steps(2)) {
        // Global symbols that the linker has made local follow a file with no name.
        if (symbol.type == STT_FILE)
            file = symbol.name[0] ? ++files : 0;
        else if (symbol.address && symbol.type != STT_TLS)
            visit(search, &symbol, symbol.binding == STB_LOCAL ? file : 0);
    }
}

// Until they are needed for names, the buckets say where each stretch of addresses ends.
static void index_addresses(struct search *search)
{
    const struct mcx_carrying *carrying = search->carrying;
    const struct mcx_function_row *functions = carrying->functions;
    const size_t count = carrying->count;
    while (count && (functions[count - 1].address - functions[0].address) >> search->shift >= count)
        search->shift++;
    for (size_t i = 0, end = 0; i < count; i++, mcx_steps(1)) {
        while (end < count && (functions[end].address - functions[0].address) >> search->shift <= i)
            end++;
        carrying->buckets[i] = (uint32_t)end;
    }
}

static size_t first_function_from(const struct search *search, uint64_t address)
{
    const struct mcx_carrying *carrying = search->carrying;
    if (!carrying->count || address <= carrying->functions[0].address)
        return 0;
    const uint64_t bucket = (address - carrying->functions[0].address) >> search->shift;
    if (bucket >= carrying->count)
        return carrying->count;
    size_t low = bucket ? carrying->buckets[bucket - 1] : 0;
    for (size_t high = carrying->buckets[bucket]; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (carrying->functions[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// A label may outrank a function in gprof's eyes, but it is no name for one.
static unsigned rank_as_name(struct search *search, const struct mcx_elf_symbol *symbol)
{
    if (!symbol->name[0])
        return 0;
    const unsigned rank = mcx_gprof_rank(search->table, symbol, &search->memory);
    if (rank)
        return RANK_KEPT * (1U + (symbol->type == STT_FUNC)) + rank;
    if (symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC)
        return 2U + (symbol->type == STT_FUNC);
    return symbol->type == STT_NOTYPE && symbol->name[0] != '$' && symbol->section != SHN_ABS;
}

// A function with no unwind table is known only by an address inside it.
static void offer_as_name(struct search *search, const struct mcx_elf_symbol *symbol, uint32_t file)
{
    struct mcx_carrying *carrying = search->carrying;
    if (symbol->type == STT_FUNC && symbol->address - 1 < carrying->lowest_symbol - 1 &&
        rank_as_name(search, symbol) > RANK_KEPT)
        carrying->lowest_symbol = symbol->address;
    const uint64_t size = symbol->size ? symbol->size : 1;
    for (size_t i = first_function_from(search, symbol->address);
         i < carrying->count && carrying->functions[i].address - symbol->address < size; i++) {
        const unsigned rank = rank_as_name(search, symbol);
        if (rank > carrying->namings[i].rank)
            carrying->namings[i] = (struct mcx_naming){.name = symbol->name,
                                                       .address = symbol->address,
                                                       .size = (uint32_t)symbol->size,
                                                       .file = file,
                                                       .rank = (uint16_t)rank};
    }
}

static bool has(const char *name, const char *part)
{
    for (; *name; name++)
        if (mcx_after(name, part))
            return true;
    return false;
}

bool mcx_is_outlined(const char *name)
{
    return has(name, "._omp_") || has(name, ".omp_") || has(name, ".omp.");
}

static enum mcx_kinship kinship_of(const char *name)
{
    if (mcx_is_outlined(name) || has(name, "._loopfn") || has(name, ".cold") ||
        has(name, ".resolver") || has(name, ".actor") || has(name, ".resume") ||
        has(name, ".destroy") || has(name, ".cleanup"))
        return MCX_KIN_PIECE;
    return has(name, ".part.") ? MCX_KIN_REST : MCX_KIN_SAME;
}

// Such a suffix keeps a function apart from others of its name: nested ones, or other files'.
static bool sets_apart(const char *suffix)
{
    return *suffix == '.' && (mcx_is_digit(suffix[1]) || mcx_after(suffix, ".lto_priv.") ||
                              mcx_after(suffix, ".llvm.") || mcx_after(suffix, ".__uniq."));
}

// What all copies of a function have in common: a C++ name without its _Z, else a plain one.
static struct word stem_of(const char *name)
{
    const char *mangled = mcx_after(name, "_Z");
    name = mangled ? mangled : name;
    return (struct word){name, mcx_span(name, '.')};
}

// The stem of the function that defines one of clang's lambdas. That is mangled as Z, the function,
// E and then $_N, both in the lambda's own name and in that of a template that it is given to.
static struct word definer_of(const char *name)
{
    const char *end = name + mcx_span(name, '$');
    if (!mcx_after(name, "_Z") || !mcx_after(end, "$_"))
        return (struct word){name, 0};
    while (mcx_is_digit(end[-1]) || end[-1] == 'K' || end[-1] == 'N')
        end--;
    const char *start = --end;
    while (start > name + 2 &&
           !(start[-1] == 'Z' && (mcx_is_digit(*start) || *start == 'N' || *start == 'L')))
        start--;
    if (*end != 'E' || start == name + 2)
        return (struct word){name, 0};
    // main, and a function with C linkage, have a length and no parameters.
    const char *plain = start;
    size_t length = 0;
    while (mcx_is_digit(*plain))
        length = 10 * length + (size_t)(*plain++ - '0');
    start = length == (size_t)(end - plain) ? plain : start;
    return (struct word){start, (size_t)(end - start)};
}

static struct word sought_by(const struct mcx_carrying *carrying, size_t function)
{
    const char *name = carrying->namings[function].name;
    return carrying->carriers[function].kinship == MCX_KIN_LODGER ? definer_of(name)
                                                                  : stem_of(name);
}

static uint32_t *bucket_of(const struct mcx_carrying *carrying, struct word word)
{
    size_t hash = 0;
    for (size_t i = 0; i < word.length; i++)
        hash = hash * 131 + (unsigned char)word.text[i];
    return &carrying->buckets[hash % carrying->count];
}

// Of two names with one stem. The longest that the clone's was made from is best, and another copy
// of the same function will do. 0 if they are no relations.
static size_t closeness(const char *clone, const char *other)
{
    const size_t stem = mcx_span(clone, '.');
    const char *added = mcx_after(clone, other);
    if (added && *added == '.')
        return sets_apart(clone + stem) && added == clone + stem ? 0 : 2 + mcx_length(other + stem);
    return clone[stem] && mcx_same_bytes(clone, other, stem) && !sets_apart(clone + stem) &&
           !sets_apart(other + stem) && kinship_of(other) == MCX_KIN_SAME;
}

static void offer_as_carrier(struct search *search, const struct mcx_elf_symbol *symbol,
                             uint32_t file)
{
    const struct mcx_carrying *carrying = search->carrying;
    const struct word stem = stem_of(symbol->name);
    if (symbol->type != STT_FUNC || !symbol->name[0])
        return;
    for (uint32_t i = *bucket_of(carrying, stem); i; i = carrying->namings[i - 1].next) {
        struct mcx_naming *naming = &carrying->namings[i - 1];
        struct mcx_carrier *carrier = &carrying->carriers[i - 1];
        // Another file's static function of the same name is no relation.
        if (file && file != naming->file)
            continue;
        const struct word sought = sought_by(carrying, i - 1);
        if (sought.length != stem.length || !mcx_same_bytes(sought.text, stem.text, stem.length))
            continue;
        const bool lodger = carrier->kinship == MCX_KIN_LODGER;
        const size_t near =
            lodger ? 1U + !stem.text[stem.length] : closeness(naming->name, symbol->name);
        const uint16_t score = (uint16_t)(near + (file ? INT16_MAX : 0));
        if (!near || score <= naming->closeness ||
            !mcx_gprof_rank(search->table, symbol, &search->memory))
            continue;
        naming->closeness = score;
        carrier->address = symbol->address;
    }
}

// Returns whether it has a name to look for.
static bool seek_carrier(const struct mcx_carrying *carrying, size_t function)
{
    struct mcx_naming *naming = &carrying->namings[function];
    const enum mcx_kinship kinship = kinship_of(naming->name);
    carrying->carriers[function].kinship =
        definer_of(naming->name).length ? MCX_KIN_LODGER : kinship;
    const struct word sought = sought_by(carrying, function);
    if (!sought.length)
        return false;
    uint32_t *bucket = bucket_of(carrying, sought);
    naming->next = *bucket;
    *bucket = (uint32_t)function + 1;
    return true;
}

// A lambda's callers have the first claim to it. Only one with none goes to its definer.
static void await_paths(struct mcx_carrying *carrying, size_t function)
{
    struct mcx_carrier *carrier = &carrying->carriers[function];
    struct mcx_naming *naming = &carrying->namings[function];
    if (carrier->kinship == MCX_KIN_LODGER && carrier->address) {
        naming->definer = carrier->address;
        carrier->address = 0;
        carrying->needs_paths = true;
    }
    carrying->needs_paths |=
        carrier->kinship == MCX_KIN_PIECE && !carrier->address && mcx_is_outlined(naming->name);
}

void mcx_carriers_find(struct mcx_carrying *carrying, const struct mcx_elf_symbols *table,
                       bool full)
{
    struct search search = {.carrying = carrying, .table = table};
    bool seeking = false;
    if (table) {
        index_addresses(&search);
        visit_symbols(&search, offer_as_name);
        for (size_t i = 0; i < carrying->count; i++)
            carrying->buckets[i] = 0;
    }
    for (size_t i = 0; i < carrying->count; i++, mcx_steps(1)) {
        const struct mcx_naming *naming = &carrying->namings[i];
        if (naming->rank > RANK_KEPT)
            carrying->carriers[i] =
                (struct mcx_carrier){naming->address, naming->size, MCX_KIN_SAME};
        else if (!table || !full)
            carrying->carriers[i].address = carrying->functions[i].address;
        else if (naming->name)
            seeking |= seek_carrier(carrying, i);
    }
    if (seeking)
        visit_symbols(&search, offer_as_carrier);
    for (size_t i = 0; i < carrying->count; i++)
        await_paths(carrying, i);
}

void mcx_carriers_see_path(const struct mcx_carrying *carrying, size_t function,
                           const struct mcx_carrier *caller)
{
    struct mcx_carrier *carrier = &carrying->carriers[function];
    const struct mcx_naming *naming = &carrying->namings[function];
    if (carrier->address)
        return;
    // The thread that meets a parallel region runs it too, and so shows which function holds it.
    if (carrier->kinship == MCX_KIN_PIECE && caller && mcx_is_outlined(naming->name))
        carrier->address = caller->address;
    else if (carrier->kinship == MCX_KIN_LODGER && !caller)
        carrier->address = naming->definer;
}
