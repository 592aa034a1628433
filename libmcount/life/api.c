// The calls that programs make: those of mcountx.h, their Fortran names, and glibc's.
#pragma GCC visibility push(default)
#include "libmcount/mcountx.h"
#pragma GCC visibility pop

#include <errno.h>

#include "gmon/text.h"
#include "libmcount/base/options.h"
#include "libmcount/code/exclusions.h"
#include "libmcount/code/modules.h"
#include "libmcount/hooks/anchor.h"
#include "libmcount/life/endings.h"
#include "libmcount/life/standins.h"
#include "libmcount/life/start.h"
#include "libmcount/output/baseline.h"
#include "libmcount/output/dump.h"
#include "libmcount/track/regions.h"

// Defines a function under a name that no header declares.
#define ENTRY(symbol, parameters)                                                                  \
    MCX_EXPORT void entry_##symbol parameters __asm__(#symbol);                                    \
    void entry_##symbol parameters

void mcountx_anchor_loaded(const char *start, const char *end, struct mcx_locator *locator)
{
    mcx_start();
    struct mcx_module *module = mcx_module_at((uintptr_t)start);
    if (!module)
        return;
    mcx_module_note_anchor(module, (struct mcx_range){(uintptr_t)start, (uintptr_t)end}, locator);
    mcx_standins_bind(true);
    mcx_exclusions_load(module);
    mcx_dump_announce();
    if (module == mcx_executable)
        mcx_endings_watch_exit();
}

int mcountx_dump(void)
{
    int error = mcx_dump(MCX_ON_REQUEST, 0);
    if (!error)
        return 0;
    errno = error;
    return -1;
}

void mcountx_reset(void)
{
    mcx_baseline_apply(MCX_RESET);
}

void mcountx_pause(void)
{
    mcx_baseline_apply(MCX_PAUSE);
}

void mcountx_resume(void)
{
    mcx_baseline_apply(MCX_RESUME);
}

void mcountx_region_begin(const char *name)
{
    name = name ? name : "(null)";
    mcx_region_begin(name, mcx_length(name), &MCX_CALLER_REGISTERS());
}

void mcountx_region_end(void)
{
    mcx_region_end(&MCX_CALLER_REGISTERS());
}

// Fortran pads a string with blanks, and passes its length after the other arguments.
ENTRY(mcountx_region_begin_, (const char *name, size_t length))
{
    while (length > 0 && name[length - 1] == ' ')
        length--;
    mcx_region_begin(name, length, &MCX_CALLER_REGISTERS());
}

ENTRY(mcountx_region_end_, (void))
{
    mcx_region_end(&MCX_CALLER_REGISTERS());
}

ENTRY(mcountx_dump_, (void))
{
    mcx_dump(MCX_ON_REQUEST, 0);
}

ENTRY(mcountx_reset_, (void))
{
    mcx_baseline_apply(MCX_RESET);
}

ENTRY(mcountx_pause_, (void))
{
    mcx_baseline_apply(MCX_PAUSE);
}

ENTRY(mcountx_resume_, (void))
{
    mcx_baseline_apply(MCX_RESUME);
}

// With these defined, glibc's profiler never starts. A port with no -pg hooks leaves -pg to glibc.
#if MCX_ARCH_HAS_PG
static bool cleaned_up;

// glibc's _mcleanup throws its counts away, so a program that starts again begins a new phase.
static void start_phase(void)
{
    mcx_start();
    mcx_dump_announce();
    if (!cleaned_up)
        return;
    cleaned_up = false;
    mcx_baseline_apply(MCX_RESET);
    mcx_baseline_apply(MCX_RESUME);
}

ENTRY(__monstartup, (void))
{
    start_phase();
    mcx_standins_bind(true);
}

ENTRY(monstartup, (void))
{
    start_phase();
}

ENTRY(moncontrol, (int on))
{
    mcx_baseline_apply(on ? MCX_RESUME : MCX_PAUSE);
}

// exit calls it before some destructors, too soon. Programs call it to get a profile there and
// then.
ENTRY(_mcleanup, (void))
{
    if (mcx_exit_has_begun())
        return;
    mcx_options_read_prefix();
    mcx_dump(MCX_ON_REQUEST, 0);
    cleaned_up = true;
}
#endif
