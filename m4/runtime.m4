# MCX_NEED(WHAT, CONDITION): stops unless the preprocessor finds that CONDITION holds.
AC_DEFUN([MCX_NEED], [
AC_MSG_CHECKING([for $1])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include <limits.h>
#if $2
extern int declared;
#else
#error "too old"
#endif]])], [AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no]); AC_MSG_ERROR([mcountx needs $1])])])

# MCX_RUNTIME: picks the port (ARCH), and the flags that keep the runtime out of the program's way.
AC_DEFUN([MCX_RUNTIME], [
MCX_NEED([glibc 2.17 or later], [__GLIBC__ * 100 + __GLIBC_MINOR__ >= 217])
MCX_NEED([gcc 8 or clang 14, or later], [__clang_major__ >= 14 || __GNUC__ >= 8])
AC_ARG_WITH([port], [AS_HELP_STRING([--with-port=NAME],
    [use libmcount/arch/NAME; "generic" works on any CPU @<:@default: detect@:>@])])
AC_MSG_CHECKING([which port to use])
ARCH=$with_port
for mcx_probe in "$srcdir"/libmcount/arch/*/probe.h; do
    mcx_port=`dirname "$mcx_probe"`
    mcx_port=`basename "$mcx_port"`
    AS_IF([test -z "$ARCH" && test "$mcx_port" != generic],
        [AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include "$mcx_probe"
                                              extern int declared;]])], [ARCH=$mcx_port])])
done
: "${ARCH:=generic}"
AC_MSG_RESULT([$ARCH])
AS_IF([test ! -f "$srcdir/libmcount/arch/$ARCH/cpu.h"],
    [AC_MSG_ERROR([there is no port in libmcount/arch/$ARCH])])
AC_SUBST([ARCH])

AC_ARG_ENABLE([checks], [AS_HELP_STRING([--enable-checks],
    [have the runtime assert its invariants, at some cost])])
AS_IF([test "$enable_checks" = yes],
    [AC_DEFINE([MCX_CHECKS], [1], [Define to 1 to assert the runtime's invariants.])])

# The hooks run between a program's instructions, perhaps before libc has started. Their code must
# use no vector register, call nothing behind the source's back, and have unwind tables. It must
# also have landing pads, or the linker would take a program's marking for them away.
MCX_ADD_FLAGS([RUNTIME_CFLAGS], [-fPIC -fvisibility=hidden -ffreestanding -fno-lto
    -fno-stack-protector -fasynchronous-unwind-tables -fno-strict-aliasing -fcf-protection=full
    -mbranch-protection=bti -mgeneral-regs-only -mno-outline-atomics -fno-tree-loop-distribute-patterns
    -fno-optimize-sibling-calls -fomit-frame-pointer -fno-plt -Wp,-U_FORTIFY_SOURCE
    -fno-instrument-functions -fno-sanitize=all -fno-exceptions])
AC_SUBST([RUNTIME_CFLAGS])])
