# MCX_TEST_COMPILER(VARIABLE, DRIVER, DESCRIPTION): unless it is given, sets VARIABLE to the DRIVER
# that goes with $CC, so that `gcc -m32` leads to `g++ -m32`.
AC_DEFUN([MCX_TEST_COMPILER], [
AC_ARG_VAR([$1], [$3 compiler, for the tests only])
AS_IF([test -z "$$1"], [AS_CASE([$CC],
    [*gcc*], [$1=`echo "$CC" | sed 's/^\([[^ ]]*\)gcc/\1$2/'`],
    [$1=$2])])])

# MCX_TESTS: finds what only `make check` needs. A test skips when a tool that it needs is missing.
AC_DEFUN([MCX_TESTS], [
AC_CHECK_LIB([cmocka], [_cmocka_run_group_tests], [CMOCKA_LIBS=-lcmocka])
AC_SUBST([CMOCKA_LIBS])
AM_CONDITIONAL([HAVE_CMOCKA], [test -n "$CMOCKA_LIBS"])

MCX_TEST_COMPILER([CXX], [g++], [C++])
MCX_TEST_COMPILER([FC], [gfortran], [Fortran])
AC_ARG_VAR([CLANG], [a second C compiler for the same target, for the tests only])
AS_IF([test -z "$CLANG"], [AS_CASE([$cross_compiling:$CC],
    [yes:*], [CLANG="clang --target=$host_alias"],
    [*gcc*-m32*], [CLANG=`echo "$CC" | sed 's/^[[^ ]]*/clang/'`],
    [CLANG=clang])])
AC_ARG_VAR([EMULATOR], [command that runs the target's programs, for the tests only])
AC_ARG_VAR([GPROF], [the target's gprof, for the tests only])
AC_CHECK_TOOL([GPROF], [gprof], [gprof])
AC_CHECK_TOOL([NM], [nm], [nm])
AC_CHECK_TOOL([STRIP], [strip], [strip])

dnl GNU make finds these. They are set here because automake cannot parse its functions.
AC_SUBST([RUNTIME_TEST_FILES],
    ['$(foreach ending,.c .cc .h .f90 .F90 .sh .test,$(wildcard $(srcdir)/tests/runtime/*$(ending) $(srcdir)/tests/programs/*$(ending)))'])
AC_SUBST([RUNTIME_TESTS],
    ['$(sort $(patsubst $(srcdir)/%,%,$(wildcard $(srcdir)/tests/runtime/*.test)))'])
AC_SUBST([SCENARIO_TESTS],
    ['$(sort $(patsubst $(srcdir)/%,%.scenario,$(filter-out %.h %~,$(wildcard $(srcdir)/tests/programs/*))))'])])
