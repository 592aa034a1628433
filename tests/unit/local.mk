EXTRA_DIST += tests/unit/records.h tests/unit/support.h

if HAVE_CMOCKA
unit_tests = \
	tests/unit/companion tests/unit/elf tests/unit/gmon tests/unit/kin \
	tests/unit/losses tests/unit/text
check_PROGRAMS += $(unit_tests)
TESTS += $(unit_tests)
unit_libraries = $(tools_libraries) $(CMOCKA_LIBS)
tests_unit_companion_LDADD = $(unit_libraries)
tests_unit_elf_LDADD = $(unit_libraries)
tests_unit_gmon_LDADD = $(unit_libraries)
tests_unit_kin_LDADD = $(unit_libraries)
tests_unit_losses_SOURCES = tests/unit/losses.c tools/check/findings.c tools/check/losses.c
tests_unit_losses_CPPFLAGS = $(AM_CPPFLAGS)
tests_unit_losses_LDADD = $(unit_libraries)
tests_unit_text_LDADD = $(unit_libraries)

check_PROGRAMS += tests/unit/subtract
TESTS += tests/unit/subtract
tests_unit_subtract_LDADD = $(unit_libraries)

# The runtime's. Nothing that they use starts it, so they have its layers to themselves.
runtime_unit_tests = tests/unit/base tests/unit/keys tests/unit/paths tests/unit/split \
	tests/unit/unwinder
check_PROGRAMS += $(runtime_unit_tests)
TESTS += $(runtime_unit_tests)
runtime_unit_cppflags = $(AM_CPPFLAGS) $(port_cppflags)
runtime_unit_libraries = libmcount/libcore.a $(CMOCKA_LIBS)
tests_unit_base_CPPFLAGS = $(runtime_unit_cppflags)
tests_unit_base_LDADD = $(runtime_unit_libraries)
tests_unit_keys_CPPFLAGS = $(runtime_unit_cppflags)
tests_unit_keys_LDADD = $(runtime_unit_libraries)
tests_unit_paths_CPPFLAGS = $(runtime_unit_cppflags)
tests_unit_paths_LDADD = $(runtime_unit_libraries)
tests_unit_split_CPPFLAGS = $(runtime_unit_cppflags)
tests_unit_split_LDADD = $(runtime_unit_libraries)
tests_unit_unwinder_CPPFLAGS = $(runtime_unit_cppflags)
tests_unit_unwinder_LDADD = $(runtime_unit_libraries)

check_PROGRAMS += tests/unit/noise
TESTS += tests/unit/noise
tests_unit_noise_SOURCES = tests/unit/noise.c tools/report/sum/noise.c
tests_unit_noise_CPPFLAGS = $(AM_CPPFLAGS)
tests_unit_noise_LDADD = $(unit_libraries) -lm
endif
