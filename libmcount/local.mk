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
	libmcount/hooks/layout.h \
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

runtime_files = \
	libmcount/libmcountx.so libmcount/libmcountx.so.0 \
	libmcount/libmcountx.a libmcount/libmcountx_runtime.a \
	libmcount/mcountx_anchor.o
runtimedir = $(libdir)
runtime_DATA = $(runtime_files)
include_HEADERS = libmcount/mcountx.h
CLEANFILES += $(runtime_files) libmcount/runtime.o
EXTRA_DIST += libmcount/exports.map libmcount/script.ld.in

whole = -Wl,--whole-archive
not_whole = -Wl,--no-whole-archive

# Frames may still return through its stubs after a plugin is closed, so it is never unloaded.
libmcount/libmcountx.so.0: libmcount/libcore.a libmcount/libshims.a libmcount/exports.map
	$(AM_V_CCLD)$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ -Wl,-soname,libmcountx.so.0 \
		-Wl,-z,now,-z,nodelete,-z,defs -Wl,--version-script,$(srcdir)/libmcount/exports.map \
		$(whole) libmcount/libcore.a libmcount/libshims.a $(not_whole) $(LIBS)

# One member, so that a static link gets all of the runtime's stand-ins for libc's functions.
libmcount/libmcountx_runtime.a: libmcount/libcore.a
	$(AM_V_AR)$(CC) -r -nostdlib -o libmcount/runtime.o $(whole) libmcount/libcore.a $(not_whole)
	$(AM_V_at)rm -f $@ && $(AR) cr $@ libmcount/runtime.o && $(RANLIB) $@

libmcount/mcountx_anchor.o: libmcount/libanchor.a
	$(AM_V_GEN)$(CC) -r -nostdlib -o $@ $(whole) libmcount/libanchor.a $(not_whole)

libmcount/libmcountx.so: libmcount/script.ld.in libmcount/$(am__dirstamp)
	$(AM_V_GEN)sed 's/[@]RUNTIME@/libmcountx.so.0/' $(srcdir)/libmcount/script.ld.in >$@

libmcount/libmcountx.a: libmcount/script.ld.in libmcount/$(am__dirstamp)
	$(AM_V_GEN)sed 's/[@]RUNTIME@/libmcountx_runtime.a/' $(srcdir)/libmcount/script.ld.in >$@

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = libmcount/mcountx.pc

# Every port goes into the tarball, unlisted.
dist-hook:
	for port in $(srcdir)/libmcount/arch/*/; do \
		cp -pR "$${port%/}" $(distdir)/libmcount/arch || exit; \
	done

# The loader finds a library in /usr/local/lib only through its cache.
install-data-hook:
	if test -z "$(DESTDIR)" && test "$$(id -u)" = 0; then $(LDCONFIG); fi
