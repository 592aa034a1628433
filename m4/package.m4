# MCX_PACKAGE: writes the files through which pkg-config and CMake find an install.
AC_DEFUN([MCX_PACKAGE], [
AC_COMPUTE_INT([POINTER_SIZE], [sizeof(void *)], [],
    [AC_MSG_FAILURE([cannot find the size of a pointer])])
AC_SUBST([POINTER_SIZE])
AC_PATH_PROG([LDCONFIG], [ldconfig], [:], [$PATH:/sbin:/usr/sbin])
AC_CONFIG_FILES([
    libmcount/package/mcountx.pc
    libmcount/package/mcountx-config.cmake
    libmcount/package/mcountx-config-version.cmake])])
