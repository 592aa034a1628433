#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "tools/check/findings.h"
#include "tools/common/json.h"
#include "tools/common/terminal.h"

enum { JSON_VERSION = 1, SEVERITY_WIDTH = 9, CHECK_WIDTH = 13, LEAST_WIDTH = 50 };
enum { MARGIN = SEVERITY_WIDTH + CHECK_WIDTH };

static const struct {
    const char *name;
    enum style style;
} severities[] = {
    [SEVERITY_OK] = {"ok", STYLE_GREEN},
    [SEVERITY_NOTE] = {"note", STYLE_CYAN},
    [SEVERITY_WARNING] = {"warning", STYLE_YELLOW},
    [SEVERITY_ERROR] = {"error", STYLE_RED},
};

static void print_styled(enum style style, int width, const char *text)
{
    bool colour = terminal_has_colour(stdout);
    printf("%s%-*s%s", terminal_style(colour, style), width, text,
           terminal_style(colour, STYLE_PLAIN));
}

// Lines are broken only on a terminal, so that logs can be searched.
static size_t line_width(void)
{
    struct winsize size;
    bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col >= LEAST_WIDTH;
    return known ? size.ws_col : SIZE_MAX;
}

static void print_wrapped(const char *text, size_t margin)
{
    SCOPED char *safe = terminal_safe(text);
    size_t room = line_width() - margin;
    const char *rest = safe;
    for (const char *gap; strlen(rest) > room && (gap = memrchr(rest, ' ', room + 1));) {
        printf("%.*s\n%*s", (int)(gap - rest), rest, (int)margin, "");
        rest = gap + 1;
    }
    puts(rest);
}

static void print_detail(const char *label, const char *text)
{
    enum { LABEL_WIDTH = sizeof "Cause:" };
    if (!text)
        return;
    printf("%*s", MARGIN, "");
    print_styled(STYLE_BOLD, LABEL_WIDTH, label);
    print_wrapped(text, MARGIN + LABEL_WIDTH);
}

static const char *verdict_of(const struct heading *heading, unsigned doubted, bool errors)
{
    static const char *const lists[ALL_ASPECTS + 1] = {
        [ASPECT_COUNTS] = "counts",
        [ASPECT_TOTAL] = "total",
        [ASPECT_SHARES] = "shares",
        [ASPECT_COUNTS | ASPECT_TOTAL] = "counts and total",
        [ASPECT_COUNTS | ASPECT_SHARES] = "counts and shares",
        [ASPECT_TOTAL | ASPECT_SHARES] = "total and shares",
        [ALL_ASPECTS] = "counts, total and shares",
    };
    const char *sound = lists[ALL_ASPECTS & ~doubted];
    if (!heading->program)
        return internf("Profiles on this machine %s be trusted", errors ? "cannot" : "can");
    if (!heading->gmon)
        return "There is no profile";
    if (!doubted)
        return internf("The profile can be trusted for its %s", sound);
    if (!sound)
        return "The profile cannot be trusted";
    return errors ? internf("The profile cannot be trusted, except for its %s", sound)
                  : internf("Trust the profile's %s, but not its %s", sound, lists[doubted]);
}

static void print_verdict(const struct heading *heading, const struct findings *findings)
{
    size_t errors = findings_count(findings, SEVERITY_ERROR);
    size_t warnings = findings_count(findings, SEVERITY_WARNING);
    unsigned doubted = doubted_aspects(findings);
    const char *verdict = verdict_of(heading, doubted, errors);
    enum style style = doubted ? STYLE_YELLOW : STYLE_GREEN;
    print_styled(errors ? STYLE_RED : style, 0, verdict);
    if (errors)
        printf(": %zu error%s", errors, errors == 1 ? "" : "s");
    if (warnings)
        printf("%s %zu warning%s", errors || !heading->program ? ", with" : ":", warnings,
               warnings == 1 ? "" : "s");
    puts(".");
    if (findings->caveat)
        print_wrapped(findings->caveat, 0);
}

void print_text(const struct heading *heading, const struct findings *findings)
{
    const char *title =
        internf("Checking %s%s%s", heading->program ? heading->program : "this machine",
                heading->gmon ? " with " : "", heading->gmon ? heading->gmon : "");
    print_wrapped(title, 0);
    putchar('\n');
    EACH_IN (finding, findings->items, findings->count) {
        print_styled(severities[finding->severity].style, SEVERITY_WIDTH,
                     severities[finding->severity].name);
        printf("%-*s", CHECK_WIDTH, finding->check);
        print_wrapped(finding->summary, MARGIN);
        print_detail("Cause:", finding->cause);
        print_detail("Fix:", finding->fix);
    }
    putchar('\n');
    print_verdict(heading, findings);
}

static void write_finding(struct json *json, const struct finding *finding)
{
    json_begin_object(json, NULL);
    json_string(json, "check", finding->check);
    json_string(json, "severity", severities[finding->severity].name);
    json_string(json, "reason", finding->reason);
    json_string(json, "summary", finding->summary);
    json_string(json, "cause", finding->cause);
    json_string(json, "fix", finding->fix);
    json_begin_object(json, "figures");
    EACH_IN (figure, finding->figures, finding->figure_count)
        json_double(json, figure->name, figure->value);
    json_end_object(json);
    json_end_object(json);
}

void print_json(const struct heading *heading, const struct findings *findings)
{
    struct json json = {.out = stdout, .indent_depth = 3};
    json_begin_object(&json, NULL);
    json_string(&json, "format", "mcountx-check");
    json_uint(&json, "version", JSON_VERSION);
    json_string(&json, "mode", heading->mode);
    json_string(&json, "program", heading->program);
    json_string(&json, "gmon", heading->gmon);
    json_bool(&json, "sane", findings_count(findings, SEVERITY_ERROR) == 0);
    json_uint(&json, "errors", findings_count(findings, SEVERITY_ERROR));
    json_uint(&json, "warnings", findings_count(findings, SEVERITY_WARNING));
    if (heading->program) {
        unsigned doubted = heading->gmon ? doubted_aspects(findings) : ALL_ASPECTS;
        static const char *const aspects[] = {"counts", "total", "shares"};
        json_begin_array(&json, "trusted");
        for (size_t i = 0; i < sizeof aspects / sizeof *aspects; i++)
            if (!(doubted & 1U << i))
                json_string(&json, NULL, aspects[i]);
        json_end_array(&json);
    }
    json_begin_array(&json, "findings");
    EACH_IN (it, findings->items, findings->count)
        write_finding(&json, it);
    json_end_array(&json);
    json_end_object(&json);
}
