port_cppflags = -I$(srcdir)/libmcount/arch/$(ARCH)
runtime_cppflags = $(AM_CPPFLAGS) $(port_cppflags) -I$(srcdir)/libmcount/hooks/$(ARCH) \
	-DMCX_PORT_SOURCE='"libmcount/arch/$(ARCH)/machine.c"'

runtime_archives = libmcount/libcore.a libmcount/libshared.a libmcount/libstatic.a \
	libmcount/libanchor.a
noinst_LIBRARIES += $(runtime_archives)

# The runtime's needs come after the user's flags, so that they win.
$(runtime_archives): override CFLAGS += $(RUNTIME_CFLAGS)
$(runtime_archives): override CCASFLAGS += $(RUNTIME_CFLAGS)

libmcount_libcore_a_CPPFLAGS = $(runtime_cppflags)
libmcount_libcore_a_CFLAGS = $(AM_CFLAGS) -include libmcount/base/memory.h
libmcount_libcore_a_SOURCES = \
	$(gmon_writer_sources) \
	libmcount/arch/arch.h \
	libmcount/arch/constants.h \
	libmcount/arch/cpu.S \
	libmcount/arch/function.inc \
	libmcount/arch/port.c \
	libmcount/base/arena.c libmcount/base/arena.h \
	libmcount/base/check.c libmcount/base/check.h \
	libmcount/base/common.h \
	libmcount/base/detour.c libmcount/base/detour.h \
	libmcount/base/factors.h \
	libmcount/base/key.h \
	libmcount/base/lock.c libmcount/base/lock.h \
	libmcount/base/losses.c libmcount/base/losses.h \
	libmcount/base/map.c libmcount/base/map.h \
	libmcount/base/memory.c libmcount/base/memory.h \
	libmcount/base/message.c libmcount/base/message.h \
	libmcount/base/options.c libmcount/base/options.h \
	libmcount/base/pages.c libmcount/base/pages.h \
	libmcount/base/pool.c libmcount/base/pool.h \
	libmcount/base/process.c libmcount/base/process.h \
	libmcount/base/seccomp.c libmcount/base/seccomp.h \
	libmcount/base/sort.c libmcount/base/sort.h \
	libmcount/base/sys.c libmcount/base/sys.h \
	libmcount/base/table.c libmcount/base/table.h \
	libmcount/base/timer.c libmcount/base/timer.h libmcount/base/tuning.h \
	libmcount/code/cfi.c libmcount/code/cfi.h \
	libmcount/code/contents.c libmcount/code/contents.h \
	libmcount/code/dynamic.c libmcount/code/dynamic.h \
	libmcount/code/exclusions.c libmcount/code/exclusions.h \
	libmcount/code/fde.c libmcount/code/fde.h \
	libmcount/code/functions.c libmcount/code/functions.h \
	libmcount/code/imports.c libmcount/code/imports.h \
	libmcount/code/loader.c libmcount/code/loader.h \
	libmcount/code/made_up.h \
	libmcount/code/module.c libmcount/code/module.h \
	libmcount/code/modules.c libmcount/code/modules.h \
	libmcount/code/patches.c libmcount/code/patches.h \
	libmcount/code/rules.c libmcount/code/rules.h \
	libmcount/code/trampoline_layout.h \
	libmcount/code/trampolines.c libmcount/code/trampolines.h \
	libmcount/code/treatment.h \
	libmcount/code/symbol_table.c libmcount/code/symbol_table.h \
	libmcount/records/calls.c libmcount/records/calls.h \
	libmcount/records/counter_layout.h \
	libmcount/records/counter_table.c libmcount/records/counter_table.h \
	libmcount/records/paths.c libmcount/records/paths.h \
	libmcount/records/records.c libmcount/records/records.h \
	libmcount/records/region_tree.c libmcount/records/region_tree.h \
	libmcount/records/samples.c libmcount/records/samples.h \
	libmcount/records/seats.c libmcount/records/seats.h \
	libmcount/records/latency.c libmcount/records/latency.h \
	libmcount/records/waits.c libmcount/records/waits.h \
	libmcount/track/budget.c libmcount/track/budget.h \
	libmcount/track/clock.c libmcount/track/clock.h \
	libmcount/track/costs.c libmcount/track/costs.h \
	libmcount/track/creation.c libmcount/track/creation.h \
	libmcount/track/events.c libmcount/track/events.h \
	libmcount/track/extremes.c libmcount/track/extremes.h \
	libmcount/track/guess.c libmcount/track/guess.h \
	libmcount/track/identity.c libmcount/track/identity.h \
	libmcount/track/jumps.c libmcount/track/jumps.h \
	libmcount/track/local.c libmcount/track/local.h \
	libmcount/track/placing.c libmcount/track/placing.h \
	libmcount/track/pulse.c libmcount/track/pulse.h \
	libmcount/track/recording.c libmcount/track/recording.h \
	libmcount/track/recovery.c libmcount/track/recovery.h \
	libmcount/track/regions.c libmcount/track/regions.h \
	libmcount/track/stack.c libmcount/track/stack.h \
	libmcount/track/team.c libmcount/track/team.h \
	libmcount/track/thread.h \
	libmcount/track/timeline.c libmcount/track/timeline.h \
	libmcount/track/unwind.c libmcount/track/unwind.h \
	libmcount/track/unwind_cache.c libmcount/track/unwind_cache.h \
	libmcount/track/waiting.c libmcount/track/waiting.h \
	libmcount/sampling/alarm.c libmcount/sampling/alarm.h \
	libmcount/sampling/altstack.c libmcount/sampling/altstack.h \
	libmcount/sampling/sampler.c libmcount/sampling/sampler.h \
	libmcount/sampling/signal.c libmcount/sampling/signal.h \
	libmcount/sampling/stalls.c libmcount/sampling/stalls.h \
	libmcount/sampling/take.c libmcount/sampling/take.h \
	libmcount/sampling/uring.c libmcount/sampling/uring.h \
	libmcount/hooks/anchor.h \
	libmcount/hooks/calibration.c libmcount/hooks/calibration.h \
	libmcount/hooks/early.c libmcount/hooks/early.h \
	libmcount/hooks/hooks.S \
	libmcount/hooks/instrument.c libmcount/hooks/instrument.h \
	libmcount/hooks/instrument_slow.c libmcount/hooks/instrument_slow.h \
	libmcount/hooks/layout.c libmcount/hooks/layout.h \
	libmcount/hooks/light.c libmcount/hooks/light.h \
	libmcount/hooks/personality.c \
	libmcount/hooks/pg.c libmcount/hooks/pg.h \
	libmcount/hooks/trampolines.inc \
	libmcount/hooks/timed.c libmcount/hooks/timed.h \
	libmcount/life/api.c \
	libmcount/life/checkpoints.c libmcount/life/checkpoints.h \
	libmcount/life/endings.c libmcount/life/endings.h \
	libmcount/life/fatal_signals.c libmcount/life/fatal_signals.h \
	libmcount/life/fork.c libmcount/life/fork.h \
	libmcount/life/openmp.c libmcount/life/openmp.h \
	libmcount/life/sandbox.c libmcount/life/sandbox.h \
	libmcount/life/sigaltstack.c libmcount/life/sigaltstack.h \
	libmcount/life/standins.c libmcount/life/standins.def libmcount/life/standins.h \
	libmcount/life/polling.c libmcount/life/polling.h \
	libmcount/life/rests.c libmcount/life/rests.h \
	libmcount/life/standins_entry.S libmcount/life/standins_jump.c libmcount/life/standins_wait.c \
	libmcount/life/start.c libmcount/life/start.h \
	libmcount/life/threads.c libmcount/life/threads.h \
	libmcount/life/walkers.c libmcount/life/walkers.h \
	libmcount/life/window.c libmcount/life/window.h

include libmcount/output/local.mk

libmcount_libshared_a_CPPFLAGS = $(runtime_cppflags)
libmcount_libshared_a_CFLAGS = $(libmcount_libcore_a_CFLAGS)
libmcount_libshared_a_SOURCES = libmcount/life/shared_link.c

libmcount_libstatic_a_CPPFLAGS = $(runtime_cppflags)
libmcount_libstatic_a_CFLAGS = $(libmcount_libcore_a_CFLAGS)
libmcount_libstatic_a_SOURCES = libmcount/life/static_link.c

libmcount_libanchor_a_CPPFLAGS = $(runtime_cppflags)
libmcount_libanchor_a_SOURCES = libmcount/anchor/anchor.c libmcount/anchor/counting.S

# Every port goes into the tarball, unlisted.
dist-hook:
	for port in $(srcdir)/libmcount/arch/*/ $(srcdir)/libmcount/hooks/*/; do \
		cp -pR "$${port%/}" "$(distdir)/libmcount/$$(basename "$$(dirname "$$port")")" || exit; \
	done

include libmcount/package/local.mk
