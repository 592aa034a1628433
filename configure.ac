AC_PREREQ([2.69])
AC_INIT([mcountx], [1.0.0])
AC_CONFIG_SRCDIR([gmon/profile.h])
AC_CONFIG_AUX_DIR([.aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AS
: "${AR_FLAGS=cr}" "${ARFLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S
AC_SYS_LARGEFILE
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([pthread_key_create], [pthread])
AC_SEARCH_LIBS([timer_create], [rt])

MCX_WARNINGS
MCX_RUNTIME
MCX_TESTS

AC_CONFIG_FILES([Makefile libmcount/mcountx.pc])
AC_OUTPUT
