# shellcheck shell=bash
# What the tests of an install share, on top of tests/lib.sh.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# shellcheck disable=SC2034 # for the tests
project=$srcdir/tests/install/project
unset MAKEFLAGS MFLAGS CPATH LIBRARY_PATH LD_LIBRARY_PATH

# succeed COMMAND...: captures a command that must succeed.
succeed() {
    capture "$@"
    assert_status 0
}

# staged_make TARGET: with `stage` as DESTDIR.
staged_make() {
    succeed make -s -C "$builddir" "$1" "DESTDIR=$PWD/stage"
}

# installed ROOT NAME: the directory under ROOT that has the file, wherever configure put it.
installed() {
    find "$PWD/$1" -type f -name "$2" -printf '%h\n' | grep . || fail "$2 was not installed"
}

# check_app [NAME=VALUE...] PROGRAM: runs a build of project/app.c, and reads its profile.
check_app() {
    rm -f gmon.out*
    run_ok "$@"
    assert_equal "$(cat stdout)" 7 'the output'
    assert_match gmon.out.mcx 'all steps'
    read_profile "${@: -1}"
    assert_arc main step 7
    assert_near "$(self_time step)" 0.07 50 0 "step's time"
}
