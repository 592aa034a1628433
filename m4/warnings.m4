# MCX_ADD_FLAGS(VARIABLE, FLAGS): appends to VARIABLE each flag that the compiler takes.
AC_DEFUN([MCX_ADD_FLAGS], [
for mcx_flag in m4_normalize([$2]); do
    AC_MSG_CHECKING([whether $CC takes $mcx_flag])
    mcx_saved=$CFLAGS
    CFLAGS="$CFLAGS -Werror $mcx_flag"
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([extern int declared;])],
        [AC_MSG_RESULT([yes]); $1="$$1 $mcx_flag"], [AC_MSG_RESULT([no])])
    CFLAGS=$mcx_saved
done])

# MCX_WARNINGS: sets WARNING_CFLAGS, for the product's source.
AC_DEFUN([MCX_WARNINGS], [
WARNING_CFLAGS="-Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes"
WARNING_CFLAGS="$WARNING_CFLAGS -Wformat=2 -Wundef -Wvla -Wwrite-strings"
# Constants are written as enumerators.
MCX_ADD_FLAGS([WARNING_CFLAGS], [-Wno-enum-enum-conversion -Wno-enum-float-conversion])
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])])
