#include "libmcount/life/window.h"

#include <unistd.h>

#include "gmon/text.h"
#include "libmcount/base/detour.h"
#include "libmcount/base/options.h"
#include "libmcount/base/sys.h"
#include "libmcount/output/baseline.h"
#include "libmcount/output/history.h"
#include "libmcount/output/naming.h"

static bool resumed; // by a window that has not closed yet

// Only the run's own user can have made such a file, or root.
static bool is_asked(void)
{
    char path[PATH_MAX];
    struct mcx_text text = mcx_text_in(path, sizeof path);
    mcx_name_profile(&text, MCX_FIRST_DIRECTORY, 0);
    text.length = (size_t)(mcx_base_name(path) - path);
    mcx_text_add(&text, MCX_WINDOW_PREFIX);
    mcx_text_add_number(&text, mcx_history->family);
    const int descriptor = mcx_sys_open(path, O_PATH | O_NOFOLLOW);
    if (descriptor < 0)
        return false;
    struct mcx_file_status status;
    const bool found = mcx_sys_status(descriptor, "", &status);
    MCX_SYS(close, descriptor);
    return found && (status.owner == 0 || status.owner == (unsigned)geteuid()) &&
           status.modified_ns > mcx_sys_clock(CLOCK_REALTIME);
}

static void follow(void *closed)
{
    if (is_asked() == resumed)
        return;
    *(bool *)closed = resumed;
    resumed = !resumed;
    mcx_baseline_apply(resumed ? MCX_RESUME : MCX_PAUSE);
}

bool mcx_window_follow(void)
{
    bool closed = false;
    if (mcx_options->paused && (resumed || mcx_recording->paused))
        mcx_call_with_room(follow, &closed);
    return closed;
}
