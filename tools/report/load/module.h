// An executable or library that profiles refer to, and what its file can add to them. The file is
// opened only when needed, and used only if it is still the build that ran.
#ifndef MCX_REPORT_MODULE_H
#define MCX_REPORT_MODULE_H

#include "tools/report/load/linkage.h"
#include "tools/report/load/places.h"
#include "tools/report/model/model.h"

struct lookup_options {
    const char *addr2line; // or NULL
    const char *debug_directory;
};

struct module_function {
    uint64_t address;
    size_t function; // the model's
};

struct module {
    const char *file;
    const char *build_id; // "" if it has none
    const struct lookup_options *options;
    struct model *model; // for notes
    bool sampled;        // so the absence of lines deserves a note
    bool opened;
    bool usable;
    const char *problem; // why not, until that has been noted
    struct binary binary;
    struct linkage linkage;
    struct places places;
    TABLE(struct module_function) functions; // by address
};

// Both return whether the file is usable. If it is not, module_open notes why in the model.
bool module_try_open(struct module *module);
bool module_open(struct module *module);
void module_mark_rebuilt(struct module *module);
void module_close(struct module *module);

// Answers all that places_want has asked of the module.
void module_look_up(struct module *module);

// Gives the model's functions their files and lines, once module_look_up has run.
void module_define_functions(const struct module *module);

// The interned name of the function around `address`, or NULL. Its start is 0 if not known.
const char *module_symbol(struct module *module, uint64_t address, uint64_t *start);

// The interned name of the import that the call instruction around `address` calls, or NULL.
const char *module_import_called(struct module *module, uint64_t address);

#endif
