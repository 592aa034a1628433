bin_PROGRAMS += tools/check/mcountx-check
dist_man_MANS += doc/mcountx-check.1
tools_check_mcountx_check_SOURCES = \
	tools/check/build.c \
	tools/check/checks.c tools/check/checks.h \
	tools/check/clones.c \
	tools/check/counter.c \
	tools/check/findings.c tools/check/findings.h \
	tools/check/launch.c tools/check/launch.h \
	tools/check/linkage.c tools/check/linkage.h \
	tools/check/main.c \
	tools/check/precision.c \
	tools/check/print.c tools/check/print.h \
	tools/check/probe.c tools/check/probe.h \
	tools/check/program.c \
	tools/check/records.c \
	tools/check/self_test.c tools/check/self_test.h \
	tools/check/total.c
tools_check_mcountx_check_CPPFLAGS = $(AM_CPPFLAGS) \
	-DBINDIR='"$(bindir)"' -DPROBEDIR='"$(pkglibexecdir)"'
tools_check_mcountx_check_LDADD = $(tools_libraries) -lm
