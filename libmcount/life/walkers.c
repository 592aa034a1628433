#include "libmcount/life/walkers.h"

#include "gmon/text.h"
#include "libmcount/base/options.h"
#include "libmcount/code/dynamic.h"
#include "libmcount/code/modules.h"
#include "libmcount/life/endings.h"

#define OPTIONAL(name) __asm__(name) __attribute__((weak))

extern const char jemalloc[] OPTIONAL("mallctl");
extern const char prefixed_jemalloc[] OPTIONAL("je_mallctl");
extern const char *const jemalloc_settings OPTIONAL("malloc_conf");
extern const char *const prefixed_jemalloc_settings OPTIONAL("je_malloc_conf");
extern const char tcmalloc[] OPTIONAL("HeapProfilerStart");

static bool asks_for_profile(const char *settings)
{
    while (settings && *settings && !mcx_after(settings, "prof:true"))
        settings++;
    return settings && *settings;
}

// Asking jemalloc itself would add to the counts of a copy that is profiled.
static bool jemalloc_is_profiling(const char *variable, const char *const *built_in)
{
    return asks_for_profile(mcx_variable(variable)) || (built_in && asks_for_profile(*built_in));
}

static void look_for_start(void *found, const struct mcx_import *import)
{
    *(bool *)found |= mcx_same(import->name, "HeapProfilerStart");
}

static bool tcmalloc_is_profiling(void)
{
    bool found = mcx_variable("HEAPPROFILE") || mcx_variable("HEAPCHECK") ||
                 mcx_variable("TCMALLOC_SAMPLE_PARAMETER");
    mcx_dynamic_imports(mcx_executable->dynamic, mcx_executable->bias, look_for_start, &found);
    return found;
}

bool mcx_frame_pointers_are_walked(void)
{
    return mcx_has_sanitizer() || (tcmalloc && tcmalloc_is_profiling()) ||
           (jemalloc && jemalloc_is_profiling("MALLOC_CONF", &jemalloc_settings)) ||
           (prefixed_jemalloc &&
            jemalloc_is_profiling("JE_MALLOC_CONF", &prefixed_jemalloc_settings));
}
