port_cppflags = -I$(srcdir)/libmcount/arch/$(ARCH)
runtime_cppflags = $(AM_CPPFLAGS) $(port_cppflags) \
	-DMCX_PORT_SOURCE='"libmcount/arch/$(ARCH)/cpu.c"'
runtime_cflags = $(AM_CFLAGS) $(RUNTIME_CFLAGS)

noinst_LIBRARIES += libmcount/libcore.a libmcount/libshims.a libmcount/libanchor.a
libmcount_libcore_a_CPPFLAGS = $(runtime_cppflags)
libmcount_libcore_a_CFLAGS = $(runtime_cflags) -include libmcount/base/memory.h
libmcount_libcore_a_SOURCES = \
	$(gmon_writer_sources) \
	libmcount/api.c \
	libmcount/arch/arch.h \
	libmcount/arch/function.inc \
	libmcount/arch/hooks.S \
	libmcount/arch/port.c \
	libmcount/base/arena.c libmcount/base/arena.h \
	libmcount/base/common.c libmcount/base/common.h \
	libmcount/base/dynamic.c libmcount/base/dynamic.h \
	libmcount/base/losses.c libmcount/base/losses.h \
	libmcount/base/memory.c libmcount/base/memory.h \
	libmcount/base/message.c libmcount/base/message.h \
	libmcount/base/pages.c libmcount/base/pages.h \
	libmcount/base/sort.c libmcount/base/sort.h \
	libmcount/base/sys.c libmcount/base/sys.h \
	libmcount/clock.c libmcount/clock.h \
	libmcount/endings.c libmcount/endings.h \
	libmcount/hooks/calibration.c libmcount/hooks/calibration.h \
	libmcount/hooks/cells.c libmcount/hooks/cells.h \
	libmcount/hooks/early.c libmcount/hooks/early.h \
	libmcount/hooks/exclusions.c libmcount/hooks/exclusions.h \
	libmcount/hooks/guess.c libmcount/hooks/guess.h \
	libmcount/hooks/instrument.c libmcount/hooks/instrument.h \
	libmcount/hooks/instrument_slow.c libmcount/hooks/instrument_slow.h \
	libmcount/hooks/layout.h \
	libmcount/hooks/loader_calls.c libmcount/hooks/loader_calls.h \
	libmcount/hooks/paths.c libmcount/hooks/paths.h \
	libmcount/hooks/pg.c libmcount/hooks/pg.h \
	libmcount/hooks/records.c libmcount/hooks/records.h \
	libmcount/hooks/review.c libmcount/hooks/review.h \
	libmcount/hooks/sites.c libmcount/hooks/sites.h \
	libmcount/hooks/stack.c libmcount/hooks/stack.h \
	libmcount/hooks/stubs.c libmcount/hooks/stubs.h \
	libmcount/hooks/table.c libmcount/hooks/table.h \
	libmcount/modules.c libmcount/modules.h \
	libmcount/options.c libmcount/options.h \
	libmcount/output/dump.c libmcount/output/dump.h \
	libmcount/output/files.c libmcount/output/files.h \
	libmcount/output/gprof_view.c libmcount/output/gprof_view.h \
	libmcount/output/merge.c libmcount/output/merge.h \
	libmcount/output/names.c libmcount/output/names.h \
	libmcount/output/rows.c libmcount/output/rows.h \
	libmcount/output/snapshot.c libmcount/output/snapshot.h \
	libmcount/output/split.c libmcount/output/split.h \
	libmcount/output/tally.c libmcount/output/tally.h \
	libmcount/process.c libmcount/process.h \
	libmcount/recording.c libmcount/recording.h \
	libmcount/regions.c libmcount/regions.h \
	libmcount/sampling/altstack.c libmcount/sampling/altstack.h \
	libmcount/sampling/events.c libmcount/sampling/events.h \
	libmcount/sampling/hits.c libmcount/sampling/hits.h \
	libmcount/sampling/sampler.c libmcount/sampling/sampler.h \
	libmcount/thread.c libmcount/thread.h \
	libmcount/timer.c libmcount/timer.h \
	libmcount/unwind/cfi.c libmcount/unwind/cfi.h \
	libmcount/unwind/fde.c libmcount/unwind/fde.h \
	libmcount/unwind/rules.c libmcount/unwind/rules.h \
	libmcount/unwind/trace.c libmcount/unwind/trace.h

# Only the shared library can stand in front of libc's functions and still reach them.
libmcount_libshims_a_CPPFLAGS = $(runtime_cppflags)
libmcount_libshims_a_CFLAGS = $(libmcount_libcore_a_CFLAGS)
libmcount_libshims_a_SOURCES = libmcount/shims.c libmcount/shims.def libmcount/arch/shims.S

libmcount_libanchor_a_CPPFLAGS = $(runtime_cppflags)
libmcount_libanchor_a_CFLAGS = $(runtime_cflags)
libmcount_libanchor_a_SOURCES = libmcount/anchor.c libmcount/anchor.h libmcount/arch/anchor.S

# Every port goes into the tarball, unlisted.
dist-hook:
	for port in $(srcdir)/libmcount/arch/*/; do \
		cp -pR "$${port%/}" $(distdir)/libmcount/arch || exit; \
	done

include libmcount/package/local.mk
