#include "tools/common/demangle.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/alloc.h"
#include "tools/common/filter.h"

typedef char *demangler(const char *name, char *buffer, size_t *size, int *status);

static demangler *library_demangler(void)
{
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
    return library ? (demangler *)dlsym(library, "__cxa_demangle") : NULL;
}

// Without the prefix, a C function named `f` would come back as `float`.
static bool is_mangled(const char *name)
{
    return strncmp(name, "_Z", 2) == 0 && !strchr(name, '\n');
}

static void through_filter(const char *const raw[], char *readable[], size_t count)
{
    size_t size = 1;
    for (size_t i = 0; i < count; i++)
        size += is_mangled(raw[i]) ? strlen(raw[i]) + 1 : 0;
    char *input = xcalloc(size, 1);
    char *end = input;
    for (size_t i = 0; i < count; i++)
        if (is_mangled(raw[i]))
            end = stpcpy(stpcpy(end, raw[i]), "\n");

    struct mcx_error ignored;
    char *output = filter_run((const char *[]){"c++filt", NULL}, input, &ignored);
    char *rest = output;
    for (size_t i = 0; i < count && rest && *rest; i++)
        if (is_mangled(raw[i]))
            readable[i] = xstrdup(strsep(&rest, "\n"));
    free(output);
    free(input);
}

void demangle_all(const char *const raw[], char *readable[], size_t count)
{
    bool any = false;
    for (size_t i = 0; i < count; i++)
        any |= is_mangled(raw[i]);
    demangler *function = any ? library_demangler() : NULL;
    for (size_t i = 0; i < count; i++) {
        int status;
        readable[i] = function && is_mangled(raw[i]) ? function(raw[i], NULL, NULL, &status) : NULL;
    }
    if (any && !function)
        through_filter(raw, readable, count);
    for (size_t i = 0; i < count; i++)
        if (!readable[i])
            readable[i] = xstrdup(raw[i]);
}

char *demangle(const char *raw)
{
    char *readable;
    demangle_all(&raw, &readable, 1);
    return readable;
}
