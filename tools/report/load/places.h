// Finds the source lines and inline frames of one file's addresses, in batches, through addr2line.
#ifndef MCX_REPORT_PLACES_H
#define MCX_REPORT_PLACES_H

#include <stdbool.h>

#include "gmon/error.h"
#include "tools/common/table.h"

struct source_frame {
    const char *symbol; // mangled if the debug information has that name
    const char *file;   // or NULL
    uint64_t line;      // or 0
};

struct place {
    uint64_t address;
    size_t first; // frames, from the innermost to the function that they were inlined into
    size_t count;
};

struct places {
    size_t asked; // how many of the wanted places an earlier look-up has covered
    TABLE(struct place) wanted;
    TABLE(struct source_frame) frames;
};

void places_want(struct places *places, uint64_t address);

// `tool` is the program to ask; NULL tries llvm-addr2line, which is right more often, then GNU's.
bool places_look_up(struct places *places, const char *file, const char *tool,
                    struct mcx_error *error);

// Returns how many frames the address has: 0 if it was not looked up, or nothing is known.
size_t places_get(const struct places *places, uint64_t address,
                  const struct source_frame **frames);

bool places_have_lines(const struct places *places);

#endif
