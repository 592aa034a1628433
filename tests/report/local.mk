check_PROGRAMS += tests/report/forge
tests_report_forge_SOURCES = tests/report/forge.c
tests_report_forge_LDADD = $(tools_libraries)

report_tests = \
	tests/report/accuracy.test \
	tests/report/advice.test \
	tests/report/checkpoints.test \
	tests/report/diff.test \
	tests/report/elapsed.test \
	tests/report/errors.test \
	tests/report/export-callgrind.test \
	tests/report/export-chrome.test \
	tests/report/export-folded.test \
	tests/report/export-gprof2dot.test \
	tests/report/export-pprof.test \
	tests/report/filters.test \
	tests/report/gate.test \
	tests/report/glibc.test \
	tests/report/html.test \
	tests/report/imports.test \
	tests/report/inlined.test \
	tests/report/large.test \
	tests/report/libraries.test \
	tests/report/light.test \
	tests/report/live-run.test \
	tests/report/merge.test \
	tests/report/made-up-names.test \
	tests/report/marks.test \
	tests/report/names.test \
	tests/report/openmp.test \
	tests/report/processes.test \
	tests/report/ranks.test \
	tests/report/recipes.test \
	tests/report/run.test \
	tests/report/samples.test \
	tests/report/slow.test \
	tests/report/views.test \
	tests/report/waits.test \
	tests/report/watch.test \
	tests/report/window.test
TESTS += $(report_tests)
EXTRA_DIST += $(report_tests) tests/report/lib.sh tests/report/live.sh tests/report/data \
	tests/report/elapsed.c tests/report/page
