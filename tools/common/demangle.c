#include "tools/common/demangle.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "gmon/text.h"
#include "tools/common/filter.h"
#include "tools/common/table.h"

// c++filt keeps a symbol's parts on its stack, and a longer one could overflow that.
enum { LONGEST_SYMBOL = 32768 };

// Rust's older scheme looks like C++, but ends in a hash. Returns what follows that, or NULL.
static const char *after_rust_hash(const char *raw)
{
    enum { DIGITS = 16 };
    for (const char *at = raw; mcx_after(raw, "_ZN") && (at = strstr(at, "17h"));) {
        at += strlen("17h");
        if (strspn(at, "0123456789abcdef") == DIGITS && at[DIGITS] == 'E' &&
            strchr(".", at[DIGITS + 1]))
            return at + DIGITS + 1;
    }
    return NULL;
}

bool is_cpp_symbol(const char *raw)
{
    return mcx_after(raw, "_Z") && !after_rust_hash(raw);
}

const char *symbol_suffix(const char *raw)
{
    const char *from = after_rust_hash(raw) ? after_rust_hash(raw) : raw + (*raw == '.');
    // gcc's name for the type of a coroutine's frame has a dot, which starts no suffix.
    for (const char *frame; mcx_after(raw, "_Z") && (frame = strstr(from, ".Frame"));)
        from = frame + 1;
    return from + strcspn(from, ".");
}

// c++filt's option for the symbol's language, or NULL if the symbol is not mangled.
static const char *format_of(const char *raw, bool in_ada_program)
{
    if (strlen(raw) > LONGEST_SYMBOL || strpbrk(raw, " \t\n\v\f\r'\"\\"))
        return NULL;
    if (mcx_after(raw, "_Z") || mcx_after(raw, "_R"))
        return "auto";
    if (mcx_after(raw, "_D"))
        return "dlang";
    return in_ada_program && islower((unsigned char)*raw) && strstr(raw, "__") ? "gnat" : NULL;
}

// The symbols go in as a file of arguments, since c++filt would split its input at non-ASCII bytes.
static bool demangle_format(const char *format, bool in_ada_program, const char *const raw[],
                            char *readable[], size_t count)
{
    struct buffer input;
    SCOPED size_t *asked = xcalloc(count, sizeof *asked);
    size_t asked_count = 0;
    buffer_open(&input);
    for (size_t i = 0; i < count; i++) {
        if (format_of(raw[i], in_ada_program) &&
            mcx_same(format_of(raw[i], in_ada_program), format)) {
            fprintf(input.stream, "%s\n", raw[i]);
            asked[asked_count++] = i;
        }
    }
    buffer_close(&input);
    const char *const command[] = {
        "c++filt", "--no-verbose", "--no-recurse-limit", "-s", format, "@/dev/stdin", NULL};
    struct mcx_error ignored;
    SCOPED char *output = asked_count ? filter_run(command, input.bytes, &ignored) : xstrdup("");
    char *rest = output;
    for (size_t i = 0; i < asked_count && rest && *rest; i++) {
        const char *name = strsep(&rest, "\n");
        readable[asked[i]] = *name == '<' && mcx_same(format, "gnat") ? NULL : xstrdup(name);
    }
    bool answered = output != NULL;
    free(input.bytes);
    return answered;
}

bool demangle_all(const char *const raw[], char *readable[], size_t count)
{
    // Ada's symbols look like C's, except for that of the main program.
    bool in_ada_program = false;
    for (size_t i = 0; i < count; i++) {
        in_ada_program |= mcx_after(raw[i], "_ada_") != NULL;
        readable[i] = NULL;
    }
    bool answered = demangle_format("auto", in_ada_program, raw, readable, count) &&
                    demangle_format("dlang", in_ada_program, raw, readable, count) &&
                    demangle_format("gnat", in_ada_program, raw, readable, count);
    for (size_t i = 0; i < count; i++)
        if (!readable[i])
            readable[i] = xstrdup(raw[i]);
    return answered;
}

const char *brief_name(const char *raw)
{
    SCOPED char *stem = xstrndup(raw, (size_t)(symbol_suffix(raw) - raw));
    SCOPED char *full = NULL;
    demangle_all((const char *[]){stem}, &full, 1);
    SCOPED char *brief = is_cpp_symbol(stem) ? short_name(full, NAME_BRIEF) : xstrdup(full);
    return internf("%s%s", brief, symbol_suffix(raw));
}
