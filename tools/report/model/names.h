// Gives a model's functions the names that are shown.
#ifndef MCX_REPORT_NAMES_H
#define MCX_REPORT_NAMES_H

#include "tools/report/model/model.h"

enum name_style { NAMES_SHORT, NAMES_FULL, NAMES_RAW };

// Functions of one module that would share a name are told apart: by their parameters, scopes
// or template arguments if that helps, else by #2, #3 and so on.
void name_functions(struct model *model, enum name_style style);

// Whether `text` is the pattern itself, as operator[] may be, or matches it as a glob.
bool matches(const char *pattern, const char *text);

// Interned, with control characters and invalid UTF-8 spelt out.
const char *one_line(const char *text);

#endif
