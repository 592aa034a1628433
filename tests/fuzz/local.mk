EXTRA_DIST += tests/fuzz/companion.c tests/fuzz/elf.c tests/fuzz/fuzz.h tests/fuzz/gmon.c \
	tests/fuzz/run.sh

# For each reader. Needs clang, or FUZZ_CC in the environment, with libFuzzer.
FUZZ_SECONDS = 10

.PHONY: fuzz clean-fuzz
fuzz:
	bash $(srcdir)/tests/fuzz/run.sh $(srcdir) $(FUZZ_SECONDS)

clean-local: clean-fuzz
clean-fuzz:
	rm -rf tests/fuzz/work
