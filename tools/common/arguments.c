#include "tools/common/arguments.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/terminal.h"

enum { OPERAND = 1, FIRST_ROW = 256 };

void take_flag(const struct option_row *option, const char *value)
{
    (void)value;
    *(bool *)option->target = true;
}

void take_text(const struct option_row *option, const char *value)
{
    *(const char **)option->target = value;
}

void take_choice(const struct option_row *option, const char *value)
{
    const char *list = "";
    unsigned *choice = option->target;
    for (*choice = 0; option->choices[*choice]; ++*choice) {
        if (strcmp(value, option->choices[*choice]) == 0)
            return;
        list = internf("%s %s", list, option->choices[*choice]);
    }
    die("--%s is '%s', but must be one of:%s", option->name, value, list);
}

void take_seconds(const struct option_row *option, const char *value)
{
    char *end;
    double seconds = *(double *)option->target = strtod(value, &end);
    if ((*end && strcmp(end, "s") != 0) || !(seconds > 0 && seconds < 1e9))
        die("--%s is '%s', but must be a number of seconds such as 10", option->name, value);
}

static void print_help(const struct syntax *syntax)
{
    fputs(syntax->synopsis, stdout);
    EACH_IN (row, syntax->rows, syntax->count) {
        if (row->name)
            printf("  %3s --%-18s %s\n", row->letter ? internf("-%c,", row->letter) : "",
                   row->value ? internf("%s=%s", row->name, row->value) : row->name, row->help);
        else
            printf("\n%s:\n", row->help);
    }
    printf("\n  -h, --help               show this text\n"
           "  -v, --version            show the version\n\n%s\n",
           syntax->epilogue);
}

// Ends the tool if the option is not in the table.
static const struct option_row *row_for(const struct syntax *syntax, int code, const char *argument)
{
    EACH_IN (row, syntax->rows, syntax->count)
        if (code == row->letter || code == FIRST_ROW + (row - syntax->rows))
            return row;
    if (code == 'h')
        print_help(syntax);
    else if (code == 'v')
        puts(syntax->version);
    else
        die(code == ':' ? "%s needs a value" SEE_HELP : "unknown option '%s'" SEE_HELP, argument);
    finish_output(stdout, "standard output");
    exit(EXIT_SUCCESS);
}

char **parse_arguments(const struct syntax *syntax, int argc, char *argv[])
{
    SCOPED_TABLE(struct option) known = {0};
    const char *letters = "-:hv";
    EACH_IN (row, syntax->rows, syntax->count) {
        if (row->name)
            TABLE_APPEND(known, row->name, row->value != NULL, NULL,
                         FIRST_ROW + (int)(row - syntax->rows));
        if (row->letter)
            letters = internf("%s%c%s", letters, row->letter, row->value ? ":" : "");
    }
    TABLE_APPEND(known, "help", no_argument, NULL, 'h');
    TABLE_APPEND(known, "version", no_argument, NULL, 'v');
    TABLE_APPEND(known, 0);
    for (int at = 1, code; (code = getopt_long(argc, argv, letters, known.rows, NULL)) >= 0;
         at = optind) {
        const struct option_row *row = code == OPERAND ? NULL : row_for(syntax, code, argv[at]);
        if (!row)
            syntax->take_operand(optarg);
        else if (row->take)
            row->take(row, optarg);
        else
            return argv + optind + (optind < argc && strcmp(argv[optind], "--") == 0);
    }
    while (optind < argc)
        syntax->take_operand(argv[optind++]);
    return NULL;
}
