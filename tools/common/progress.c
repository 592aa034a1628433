#include <unistd.h>

#include "tools/common/file.h"
#include "tools/common/terminal.h"

// Short enough never to wrap, since only the last row could be wiped.
enum { LINE_WIDTH = 70 };

static bool showing;

void progress_show(const char *step, const char *file, size_t done, size_t count)
{
    if (!isatty(STDERR_FILENO))
        return;
    char line[LINE_WIDTH + 1];
    SCOPED char *name = terminal_safe(file_base_name(file));
    snprintf(line, sizeof line, "%s %.28s: %zu of %zu", step, name, done, count);
    fprintf(stderr, "\r%-*s\r", LINE_WIDTH, line);
    showing = true;
}

void progress_clear(void)
{
    if (showing)
        fprintf(stderr, "%*s\r", LINE_WIDTH, "");
    showing = false;
}
