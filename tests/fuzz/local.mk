EXTRA_DIST += tests/fuzz/companion.c tests/fuzz/elf.c tests/fuzz/fuzz.h tests/fuzz/gmon.c \
	tests/fuzz/run.sh

# For the unwinder and each reader. The readers need clang, or FUZZ_CC, with libFuzzer.
FUZZ_SECONDS = 10

# `make check` runs a fixed number of its rounds. Large pages leave holes between its segments.
if HAVE_CMOCKA
check_PROGRAMS += tests/fuzz/unwinder
TESTS += tests/fuzz/unwinder
tests_fuzz_unwinder_CPPFLAGS = $(runtime_unit_cppflags)
tests_fuzz_unwinder_LDFLAGS = -pthread -Wl,-z,max-page-size=0x100000
tests_fuzz_unwinder_LDADD = $(runtime_unit_libraries)
endif

.PHONY: fuzz clean-fuzz
fuzz: tests/fuzz/unwinder
	$(EMULATOR) tests/fuzz/unwinder $(FUZZ_SECONDS) $$$$
	bash $(srcdir)/tests/fuzz/run.sh $(srcdir) $(FUZZ_SECONDS)

clean-local: clean-fuzz
clean-fuzz:
	rm -rf tests/fuzz/work
