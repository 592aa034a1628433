// Names in full, from c++filt: those of C++, Rust, D and Ada.
#ifndef MCX_TOOLS_DEMANGLE_H
#define MCX_TOOLS_DEMANGLE_H

#include <stdbool.h>
#include <stddef.h>

bool is_cpp_symbol(const char *raw);

// What the compiler added to the name of a copy of the function, such as .isra.0; else "".
const char *symbol_suffix(const char *raw);

// Fills `readable` with a string for each raw name, for the caller to free. Returns false if
// c++filt could not be run, and so some are left as they were.
bool demangle_all(const char *const raw[], char *readable[], size_t count);

// What a person would call the function, with its suffix. Each call may start a process.
const char *brief_name(const char *raw);

// short_name.c cuts a demangled C++ name down to what a person would call the function.
enum name_detail {
    NAME_STEM,       // nanoflann::KDTreeSingleIndexAdaptor::searchLevel
    NAME_BRIEF,      // KDTreeSingleIndexAdaptor<...>::searchLevel; brief arguments and scopes stay
    NAME_PARAMETERS, // the same, with (float const*)
    NAME_SCOPES,     // the same, with every scope
};

// Return types, ABI tags and inline or anonymous namespaces are always dropped.
// A name that cannot be parsed comes back whole. The caller frees the result.
char *short_name(const char *demangled, enum name_detail detail);

// The name or number within a demangled name at which it parts from others, which have the same
// first `shared` bytes. The caller frees it.
char *telling_part(const char *demangled, size_t shared);

#endif
