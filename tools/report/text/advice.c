// The view of what to exclude from -finstrument-functions.
#include <string.h>

#include "tools/report/model/names.h"
#include "tools/report/text/views.h"

// The option is quoted so that it can be pasted into a shell, whatever the names hold.
static void print_option(FILE *out, const char *option)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=,./:";
    option = one_line(option);
    if (option[strspn(option, plain)] == '\0') {
        fprintf(out, "  %s\n", option);
        return;
    }
    fputs("  '", out);
    for (; *option; option++) {
        if (*option == '\'')
            fputs("'\\''", out);
        else
            putc(*option, out);
    }
    fputs("'\n", out);
}

void view_advice(struct printer *printer, const struct document *document)
{
    static const char *const remedies[] = {
        [EXCLUDE_FILE] = "everything in ",
        [EXCLUDE_FUNCTION] = "",
        [ADD_ATTRIBUTE] = "by __attribute__((no_instrument_function)): ",
    };
    const struct advice *advice = &document->advice;
    const char *title = "What to exclude from -finstrument-functions";
    if (advice->exclusions.count == 0) {
        print_heading(printer, title,
                      advice->all_calls ? "  Nothing: no tiny function is called often enough."
                                        : "  Nothing: no function was built with it.");
        return;
    }
    print_heading(printer, title, "         calls       %  code");
    EACH_SHOWN (it, advice->exclusions, printer, document->limit)
        print_line(printer, STYLE_PLAIN, " %13s %7s  %s%s",
                   at_least(it->patched, count_figure(it->calls)).text,
                   advice->patched ? "" : percent_figure(it->calls, advice->all_calls).text,
                   remedies[it->remedy], it->text);
    if (!advice->patched)
        fprintf(printer->out,
                "That spares %s of the hooks' calls, and gives the time to the callers.\n",
                percent_figure(advice->saved_calls, advice->all_calls).text);
    fputs("For fewer hooks with no lists, in gcc or clang, use CMake's mcountx::lean,\n"
          "or pkg-config's mcountx-lean-gcc or mcountx-lean-clang.\n",
          printer->out);

    const char *files = advice_option(advice, EXCLUDE_FILE);
    const char *functions = advice_option(advice, EXCLUDE_FUNCTION);
    if (files || functions)
        fputs("With gcc, add:\n", printer->out);
    if (files)
        print_option(printer->out, files);
    if (functions)
        print_option(printer->out, functions);
}
