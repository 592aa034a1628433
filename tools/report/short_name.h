// Cuts a demangled C++ name down to what a person would call the function.
#ifndef MCX_REPORT_SHORT_NAME_H
#define MCX_REPORT_SHORT_NAME_H

enum name_detail {
    NAME_STEM,       // std::vector::push_back
    NAME_ARGUMENTS,  // std::vector<...>::push_back, keeping template arguments that are brief
    NAME_PARAMETERS, // std::vector<...>::push_back(int const&)
};

// Return types, ABI tags and inline or anonymous namespaces are always dropped.
// A name that cannot be parsed comes back whole. The caller frees the result.
char *short_name(const char *demangled, enum name_detail detail);

#endif
