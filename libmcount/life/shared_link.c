// What only the shared library does, as it may be one of several in a program that is not profiled.
#include "libmcount/code/dynamic.h"
#include "libmcount/life/checkpoints.h"
#include "libmcount/life/endings.h"
#include "libmcount/life/standins.h"
#include "libmcount/output/naming.h"
#include "libmcount/track/local.h"

// Each library calls this name, if there is one, just before its constructors. The anchor hides the
// definition that -pg gives an executable, so the libraries that it loads come here.
MCX_EXPORT void library_is_starting(void) __asm__("__gmon_start__");

void library_is_starting(void)
{
    if (mcx_has_started())
        mcx_standins_bind(true);
}

// dlmopen gives a plugin a runtime and a libc of its own.
static bool is_in_own_namespace(void)
{
    const struct link_map *map = _r_debug.r_map;
    while (map && map->l_ld != _DYNAMIC)
        map = map->l_next;
    return !map;
}

// The runtime stands after libc only if a library has brought it in.
__attribute__((constructor)) static void look_at_host(void)
{
    const struct link_map *map = _r_debug.r_map;
    while (map && map->l_ld != _DYNAMIC && !mcx_dynamic_function(map->l_ld, map->l_addr, "_Exit"))
        map = map->l_next;
    if (!map || map->l_ld != _DYNAMIC)
        mcx_checkpoints_follow_calls();
    if (is_in_own_namespace())
        mcx_naming_set_apart();
}

// The other namespace's libc never runs its exit handlers.
__attribute__((destructor)) static void leave_namespace(void)
{
    if (is_in_own_namespace())
        mcx_before_exit();
}
