// Parses a command line by a table of options, from which it also prints the help.
#ifndef MCX_TOOLS_ARGUMENTS_H
#define MCX_TOOLS_ARGUMENTS_H

#include <stddef.h>

#define SEE_HELP " (see --help)"

// A row with no name is a heading in the help. The row with no `take` is --run, after which the
// arguments belong to the program.
struct option_row {
    const char *name;
    const char *value; // what the help calls its value, or NULL if it takes none
    const char *help;
    void (*take)(const struct option_row *option, const char *value);
    void *target;
    const char *const *choices; // for take_choice; the list ends in NULL
    unsigned bit;
    char letter;
};

struct syntax {
    const char *synopsis, *epilogue, *version;
    const struct option_row *rows;
    size_t count;
    void (*take_operand)(const char *operand);
};

// Returns the command that follows --run, or NULL. Exits after --help, --version or a mistake.
char **parse_arguments(const struct syntax *syntax, int argc, char *argv[]);

// Their targets are a bool, a string, an enumeration and a double, in that order.
void take_flag(const struct option_row *option, const char *value);
void take_text(const struct option_row *option, const char *value);
void take_choice(const struct option_row *option, const char *value);
void take_seconds(const struct option_row *option, const char *value);

#endif
