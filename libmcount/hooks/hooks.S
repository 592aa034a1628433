// The chosen port's hooks and trampolines.
#include "libmcount/arch/function.inc"

#if __has_include("hooks.inc")
#include "libmcount/hooks/trampolines.inc"
#include "macros.inc"
#include "hooks.inc"
#endif
#if __has_include("instrument.inc")
#include "instrument.inc"
#endif

    NOTES
