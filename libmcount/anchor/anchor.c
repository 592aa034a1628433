#include "libmcount/hooks/anchor.h"

#include "cpu.h"
#include "gmon/profile.h"
#include "libmcount/hooks/instrument.h"

#define STRING(text) #text
#define VALUE(macro) STRING(macro)

// Weak, so that -lmcountx can be given twice. Hidden, so that each module binds to its own, even
// in a host that has libc's hooks first.
#define SYMBOL(name) ".weak " name "\n.hidden " name "\n" name ":\n"
#define FUNCTION(name, code)                                                                       \
    ".type " name ", %function\n" SYMBOL(name) code ".size " name ", . - " name "\n"
#define ROW(name) FUNCTION(name, ".skip " VALUE(MCX_ANCHOR_ROW_SIZE) "\n")
#define THUNK(name, jump) FUNCTION(name, ".cfi_startproc\n" jump ".cfi_endproc\n")

// clang-format off
__asm__(".pushsection .text\n"
        ".balign 16\n"
        ROW(MCX_OVERHEAD_SYMBOL)
        ROW(MCX_OUTSIDE_SYMBOL)
        ROW(MCX_WAITING_SYMBOL)
#if MCX_ARCH_HAS_PG && !__has_include("anchor.inc")
        THUNK("mcount", MCX_ARCH_JUMP_TO_PG_HOOK("mcountx_hook_mcount"))
        THUNK("_mcount", MCX_ARCH_JUMP_TO_PG_HOOK("mcountx_hook_mcount"))
#if MCX_ARCH_HAS_FENTRY
        THUNK("__fentry__", MCX_ARCH_JUMP_TO_PG_HOOK("mcountx_hook_fentry"))
#endif
#endif
#if MCX_ARCH_HAS_PG
        THUNK("__cyg_profile_func_enter", MCX_ARCH_JUMP("mcountx_hook_enter"))
        THUNK("__cyg_profile_func_exit", MCX_ARCH_JUMP("mcountx_hook_leave"))
#endif
        ".popsection\n");
// clang-format on

#if !MCX_ARCH_HAS_PG
#define HOOK(name) __asm__(name) __attribute__((weak, visibility("hidden")))
void mcx_anchor_enter(void *function, void *call_site) HOOK("__cyg_profile_func_enter");
void mcx_anchor_exit(void *function, void *call_site) HOOK("__cyg_profile_func_exit");

void mcx_anchor_enter(void *function, void *call_site)
{
    mcountx_hook_enter_from(function, call_site, (uintptr_t)__builtin_return_address(0),
                            (uintptr_t)__builtin_dwarf_cfa());
}

void mcx_anchor_exit(void *function, void *call_site)
{
    mcountx_hook_leave(function, call_site);
}
#endif

extern const char mcountx_overhead[] __attribute__((visibility("hidden")));
extern const char mcountx_anchor_end[] __attribute__((visibility("hidden")));

#if __has_include("anchor.inc")
__attribute__((weak)) struct mcx_locator mcountx_anchor_locator;
#define LOCATOR (&mcountx_anchor_locator)
#else
#define LOCATOR NULL
#endif

// The definition that -pg gives an executable wins over this one, but is hidden by it, so that
// libraries find the runtime's.
__attribute__((weak, visibility("hidden"))) void mcx_anchor_hider(void) __asm__("__gmon_start__");

void mcx_anchor_hider(void)
{
}

static void announce(void)
{
    mcountx_anchor_loaded(mcountx_overhead, mcountx_anchor_end, LOCATOR);
}

// Before any constructor of the module's own.
__attribute__((section(".init_array.00000"), used)) static void (*announcer)(void) = announce;
