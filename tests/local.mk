# A *.test file is a bash script that sources tests/lib.sh. Any other test is a cmocka program.
TEST_EXTENSIONS = .test
TEST_LOG_COMPILER = bash
LOG_COMPILER = $(EMULATOR)

EXTRA_DIST += tests/lib.sh tests/gprof.sh tests/gprof.awk

# What tests/lib.sh knows of this build.
check_DATA = tests/config.sh $(runtime_files)
CLEANFILES += tests/config.sh
tests/config.sh: Makefile
	$(AM_V_GEN)$(MKDIR_P) tests && printf "%s='%s'\n" \
		srcdir '$(abs_top_srcdir)' builddir '$(abs_top_builddir)' ARCH '$(ARCH)' \
		CC '$(CC)' CXX '$(CXX)' FC '$(FC)' CLANG '$(CLANG)' EMULATOR '$(EMULATOR)' \
		GPROF '$(GPROF)' NM '$(NM)' STRIP '$(STRIP)' >$@

clean-local: clean-scratch
.PHONY: clean-scratch
clean-scratch:
	rm -rf tests/scratch

include tests/bench/local.mk
