bin_PROGRAMS += tools/check/mcountx-check
dist_man_MANS += doc/mcountx-check.1
tools_check_mcountx_check_SOURCES = \
	tools/check/build.c \
	tools/check/checks.c tools/check/checks.h \
	tools/check/clones.c \
	tools/check/corrections.c \
	tools/check/counter.c \
	tools/check/counts.c \
	tools/check/coverage.c \
	tools/check/ending.c \
	tools/check/findings.c tools/check/findings.h \
	tools/check/gprof_rows.c tools/check/gprof_rows.h \
	tools/check/linkage.c tools/check/linkage.h \
	tools/check/losses.c \
	tools/check/main.c \
	tools/check/names.c \
	tools/check/precision.c \
	tools/check/print.c \
	tools/check/probe.c tools/check/probe.h \
	tools/check/processes.c \
	tools/check/program.c \
	tools/check/records.c \
	tools/check/self_test.c \
	tools/check/total.c \
	tools/check/verdict.c
tools_check_mcountx_check_CPPFLAGS = $(AM_CPPFLAGS) \
	-DBINDIR='"$(bindir)"' -DPROBEDIR='"$(pkglibexecdir)"'
tools_check_mcountx_check_LDADD = $(tools_libraries) -lm

# The self-test's programs. They hold the static runtime, so they work wherever they are moved.
pkglibexec_PROGRAMS = \
	tools/check/mcountx-probe-counter \
	tools/check/mcountx-probe-fast-math \
	tools/check/mcountx-probe-strict
tools_check_mcountx_probe_counter_SOURCES = tools/check/probe/counter.c
tools_check_mcountx_probe_counter_CPPFLAGS = $(AM_CPPFLAGS) $(port_cppflags)

probe_hooks = $$(test $(ARCH) = generic && echo -finstrument-functions || echo -pg)
probe_runtime = libmcount/mcountx_anchor.o libmcount/libmcountx_runtime.a

tools_check_mcountx_probe_strict_SOURCES = tools/check/probe/work.c
tools_check_mcountx_probe_strict_CFLAGS = $(AM_CFLAGS) $(probe_hooks)
tools_check_mcountx_probe_strict_LDADD = $(probe_runtime) -lm
tools_check_mcountx_probe_strict_DEPENDENCIES = $(probe_runtime)

tools_check_mcountx_probe_fast_math_SOURCES = tools/check/probe/work.c
tools_check_mcountx_probe_fast_math_CFLAGS = $(AM_CFLAGS) $(probe_hooks) -ffast-math
tools_check_mcountx_probe_fast_math_LDADD = $(probe_runtime) -lm
tools_check_mcountx_probe_fast_math_DEPENDENCIES = $(probe_runtime)
