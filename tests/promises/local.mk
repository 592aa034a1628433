promise_tests = \
	tests/promises/commands.test \
	tests/promises/environment.test \
	tests/promises/files.test \
	tests/promises/names.test
TESTS += $(promise_tests)
# Each release's folder goes into the tarball, unlisted.
EXTRA_DIST += $(promise_tests) $(srcdir)/tests/promises/[0-9]* \
	tests/promises/README tests/promises/freeze tests/promises/lib.sh tests/promises/lost.jq
