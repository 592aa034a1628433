#include "tools/common/demangle.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "gmon/text.h"
#include "tools/common/alloc.h"

enum { MAX_KEPT_ARGUMENTS = 18, MAX_KEPT_PARAMETERS = 36, MAX_SCOPED_NAME = 40 };

struct shortener {
    const char *start;
    const char *at; // NULL once the name has proved unbalanced
    char *out;
    size_t length;
    enum name_detail detail;
};

static bool is_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

// What follows the first of `prefixes` that `text` starts with, or NULL.
static const char *after_any(const char *text, const char *const *prefixes)
{
    const char *rest = NULL;
    while (*prefixes && !rest)
        rest = mcx_after(text, *prefixes++);
    return rest;
}

// The end of the operator's name that starts at `at`, or NULL. Its brackets pair with nothing.
static const char *after_operator(const char *start, const char *at)
{
    static const char *const brackets[] = {"()",        "[]",  "<=>", "<<=",   ">>=", "<<",
                                           ">>",        "<=",  ">=",  "<",     ">",   " new[]",
                                           " delete[]", "->*", "->",  "\"\" ", NULL};
    const char *rest = mcx_after(at, "operator");
    if (!rest || is_word(*rest) || (at > start && is_word(at[-1])))
        return NULL;
    const char *end = after_any(rest, brackets);
    if (end)
        return end + (mcx_after(end, " <") != NULL);
    // A conversion's type may hold spaces, which elsewhere end a return type.
    return *rest == ' ' ? rest + strcspn(rest, "(<[") : rest;
}

// The end of the bracketed group that opens at `at`, or NULL.
static const char *after_group(const char *start, const char *at)
{
    size_t round = 0;
    size_t angle = 0;
    bool after_expression = false;
    do {
        const char *next = after_operator(start, at);
        if (next) {
            at = next;
            after_expression = false;
            continue;
        }
        char c = *at++;
        if (!c || (strchr(")}", c) && round == 0))
            return NULL;
        if (c == '(' || c == '{')
            round++;
        else if (c == ')' || c == '}')
            round--;
        else if (c == '<' && round == 0 && !after_expression)
            angle++;
        else if (c == '>' && round == 0)
            angle--;
        after_expression = c == ')';
    } while (round > 0 || angle > 0);
    return at;
}

static void put(struct shortener *s, const char *text, size_t length)
{
    memcpy(s->out + s->length, text, length);
    s->length += length;
}

static void copy_up_to(struct shortener *s, const char *end)
{
    put(s, s->at, (size_t)(end - s->at));
    s->at = end;
}

// The argument, at any depth between `start` and `end`, that is the first lambda; else NULL.
static const char *find_lambda(const char *start, const char *end, size_t *length)
{
    const char *mark = start;
    while (mark < end && !mcx_after(mark, "{lambda") &&
           !(mcx_after(mark, "$_") && !is_word(mark[-1])))
        mark++;
    if (mark == end)
        return NULL;
    const char *first = mark;
    for (size_t depth = 0; first > start && (depth > 0 || !strchr("<(,", first[-1])); first--) {
        depth += strchr(">)}", first[-1]) != NULL;
        depth -= depth > 0 && strchr("<({", first[-1]);
    }
    const char *last = mark;
    while (last && last < end && !strchr(",>)&*", *last))
        last = strchr("<({", *last) ? after_group(start, last) : last + 1;
    first += *first == ' ';
    *length = last && last < end ? (size_t)(last - first) : 0;
    return *length ? first : NULL;
}

// A lambda keeps its definer's name and its number, and loses every list in brackets.
static void put_lambda(struct shortener *s, const char *at, const char *end)
{
    put(s, "<", 1);
    while (at && at < end) {
        const char *next =
            after_any(at, (const char *const[]){"(anonymous namespace)::", " const", NULL});
        if (next)
            at = next;
        else if (*at == '(' || *at == '<')
            at = after_group(s->start, at);
        else
            put(s, at++, 1);
    }
    put(s, ">", 1);
}

// A template that is given a lambda, as std::function's and std::thread's are, is known by it.
static void copy_arguments(struct shortener *s)
{
    const char *end = after_group(s->start, s->at);
    size_t length = 0;
    const char *lambda = end ? find_lambda(s->at + 1, end, &length) : NULL;
    if (!end || s->detail == NAME_STEM) {
        s->at = end;
    } else if (end - s->at <= MAX_KEPT_ARGUMENTS) {
        copy_up_to(s, end);
    } else if (lambda) {
        put_lambda(s, lambda, lambda + length);
        s->at = end;
    } else {
        put(s, "<...>", strlen("<...>"));
        s->at = end;
    }
}

// Copies, shortens or drops the next piece, whichever part of the name it is in.
static void copy_piece(struct shortener *s)
{
    static const char *const noise[] = {"(anonymous namespace)::", "__cxx11::", "__1::", NULL};
    bool starts_word = s->at == s->start || !is_word(s->at[-1]);
    const char *end = starts_word ? after_any(s->at, noise) : NULL;
    if (end) {
        s->at = end;
    } else if (mcx_after(s->at, "[abi:") && strchr(s->at, ']')) {
        s->at = strchr(s->at, ']') + 1;
    } else if (*s->at == '<') {
        copy_arguments(s);
    } else {
        end = after_operator(s->start, s->at);
        copy_up_to(s, end ? end : s->at + 1);
    }
}

static const char *after_parameters(const struct shortener *s)
{
    static const char *const qualifiers[] = {" const", " volatile", " &&", " &", NULL};
    const char *end = after_group(s->start, s->at);
    while (end && after_any(end, qualifiers))
        end = after_any(end, qualifiers);
    return end;
}

static void copy_parameters(struct shortener *s, const char *end)
{
    size_t before = s->length;
    while (s->at && s->at < end)
        copy_piece(s);
    if (s->length - before > MAX_KEPT_PARAMETERS) {
        s->length = before;
        put(s, "(...)", strlen("(...)"));
    }
}

// The opening words of "non-virtual thunk to f()" must not be taken for a return type.
static void copy_description(struct shortener *s)
{
    static const char *const descriptions[] = {"non-virtual thunk to ",
                                               "virtual thunk to ",
                                               "covariant return thunk to ",
                                               "TLS init function for ",
                                               "TLS wrapper function for ",
                                               "transaction clone for ",
                                               NULL};
    const char *end = after_any(s->at, descriptions);
    if (end)
        copy_up_to(s, end);
}

// Where the scope after the one at `at` starts, or NULL.
static char *next_scope(char *at)
{
    for (size_t depth = 0; *at && *at != '(' && !after_operator(at, at); at++) {
        depth += *at == '<';
        depth -= *at == '>';
        if (depth == 0 && mcx_after(at, "::"))
            return at + 2;
    }
    return NULL;
}

// The end of a long name says most. A class stays with its method, and a function with its lambda.
static void drop_outer_scopes(char *name)
{
    if (strcspn(name, "(") <= MAX_SCOPED_NAME)
        return;
    char *kept = name;
    for (char *next; (next = next_scope(kept)) && *next != '{' && next_scope(next);)
        kept = next;
    memmove(name, kept, strlen(kept) + 1);
}

static void copy_name(struct shortener *s)
{
    size_t name_start = s->length;
    while (s->at && *s->at) {
        if (*s->at == '(' && !mcx_after(s->at, "(anonymous namespace)::")) {
            const char *end = after_parameters(s);
            if (s->detail >= NAME_PARAMETERS && end && !*end)
                copy_parameters(s, end);
            s->at = end;
        } else if (*s->at == ' ') {
            s->length = name_start;
            s->at++;
        } else if (mcx_after(s->at, "{unnamed ")) {
            copy_up_to(s, strchr(s->at, ' ') + 1);
        } else {
            copy_piece(s);
        }
    }
}

char *short_name(const char *demangled, enum name_detail detail)
{
    // No piece is replaced by a longer one.
    char *out = xcalloc(strlen(demangled) + 1, 1);
    struct shortener s = {demangled, demangled, out, 0, detail};
    copy_description(&s);
    size_t name_start = s.length;
    copy_name(&s);
    if (!s.at || s.length == name_start)
        return memcpy(out, demangled, strlen(demangled) + 1);
    out[s.length] = '\0';
    if (detail == NAME_BRIEF || detail == NAME_PARAMETERS)
        drop_outer_scopes(out + name_start);
    return out;
}

char *telling_part(const char *demangled, size_t shared)
{
    size_t start = shared;
    while (start > 0 && (is_word(demangled[start - 1]) || strchr(":#{", demangled[start - 1])))
        start--;
    size_t end = shared;
    while (demangled[end] && end == start && !is_word(demangled[end]))
        start = ++end;
    while (demangled[end] && (is_word(demangled[end]) || strchr(":}", demangled[end])))
        end++;
    return xstrndup(demangled + start, end - start);
}
