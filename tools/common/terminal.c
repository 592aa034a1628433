#include "tools/common/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool terminal_has_colour(FILE *out)
{
    const char *refusal = getenv("NO_COLOR");
    const char *kind = getenv("TERM");
    return isatty(fileno(out)) && !(refusal && *refusal) && kind && strcmp(kind, "dumb") != 0;
}

const char *terminal_style(bool colour, enum style style)
{
    static const char *const sequences[] = {
        [STYLE_PLAIN] = "\033[0m",  [STYLE_BOLD] = "\033[1m",      [STYLE_DIM] = "\033[2m",
        [STYLE_RED] = "\033[1;31m", [STYLE_YELLOW] = "\033[1;33m", [STYLE_GREEN] = "\033[32m",
        [STYLE_CYAN] = "\033[36m",
    };
    return colour ? sequences[style] : "";
}

char *terminal_safe(const char *text)
{
    char *safe = xcalloc(strlen(text) + 1, sizeof "\\xNN" - 1);
    for (char *to = safe; *text;) {
        uint32_t code;
        size_t length = utf8_decode(text, &code);
        if (length && !utf8_is_control(code)) {
            to = mempcpy(to, text, length);
            text += length;
        } else {
            to += snprintf(to, sizeof "\\xNN", "\\x%02x", (unsigned char)*text++);
        }
    }
    return safe;
}

void terminal_put(FILE *out, const char *text)
{
    SCOPED char *safe = terminal_safe(text);
    (void)fputs(safe, out);
}

void complain_of(const char *message)
{
    SCOPED char *safe = terminal_safe(message);
    (void)fprintf(stderr, "%s: %s\n", program_invocation_short_name, safe);
}

void finish_output(FILE *out, const char *name)
{
    if (fflush(out) != 0 || ferror(out))
        die("cannot write %s: %s", name, strerror(errno));
}
