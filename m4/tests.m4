# MCX_TESTS: finds what only `make check` needs.
AC_DEFUN([MCX_TESTS], [
AC_CHECK_LIB([cmocka], [_cmocka_run_group_tests], [CMOCKA_LIBS=-lcmocka])
AC_SUBST([CMOCKA_LIBS])])
