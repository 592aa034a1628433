# A *.test file is a bash script that sources tests/lib.sh. Any other test is a cmocka program.
TEST_EXTENSIONS = .test .scenario
TEST_LOG_COMPILER = bash $(srcdir)/tests/look-twice
LOG_COMPILER = $(EMULATOR)

EXTRA_DIST += tests/lib.sh tests/gprof.sh tests/gprof.awk tests/look-twice tests/check/timing.sh

EXTRA_DIST += tests/machine/boot tests/machine/init tests/machine/run tests/real/run \
	tests/soak/soak.cc tests/soak/soak.test

# Each file in tests/programs, and each script in tests/runtime, is a test without being listed.
# A *.scenario file is empty: its name tells tests/scenario.sh which program to run.
TESTS += $(RUNTIME_TESTS) $(SCENARIO_TESTS)
SCENARIO_LOG_COMPILER = $(TEST_LOG_COMPILER) $(srcdir)/tests/scenario.sh
EXTRA_DIST += tests/run tests/scenario.sh $(RUNTIME_TEST_FILES)
CLEANFILES += $(SCENARIO_TESTS)
$(SCENARIO_TESTS):
	@$(MKDIR_P) tests/programs && touch $@

# What tests/lib.sh knows of this build.
check_DATA = tests/config.sh $(runtime_files)
CLEANFILES += tests/config.sh
tests/config.sh: Makefile
	$(AM_V_GEN)$(MKDIR_P) tests && printf "%s='%s'\n" \
		srcdir '$(abs_top_srcdir)' builddir '$(abs_top_builddir)' ARCH '$(ARCH)' \
		CPU "$$($(CC) -dM -E - </dev/null | \
			sed -nE 's/.*define __(x86_64|i386|aarch64)__ .*/\1/p')" \
		CC '$(CC)' CXX '$(CXX)' FC '$(FC)' CLANG '$(CLANG)' EMULATOR '$(EMULATOR)' \
		GPROF '$(GPROF)' NM '$(NM)' STRIP '$(STRIP)' LIBS '$(LIBS)' RUNTIME_BUILT_WITH '$(CFLAGS)' >$@

# The runtime's tests need no tools, so this builds none.
.PHONY: check-runtime
RUNTIME_CHECKS = $(RUNTIME_TESTS) $(SCENARIO_TESTS)
check-runtime: $(check_DATA)
	@$(MAKE) $(AM_MAKEFLAGS) check-TESTS check_PROGRAMS= TESTS='$(RUNTIME_CHECKS)'

clean-local: clean-scratch
.PHONY: clean-scratch
clean-scratch:
	rm -rf tests/scratch

include tests/bench/local.mk
include tests/unit/local.mk
include tests/check/local.mk
include tests/fuzz/local.mk
include tests/install/local.mk
include tests/promises/local.mk
include tests/report/local.mk
