# shellcheck shell=bash
# What every shell test shares: a scratch directory, compilers, running programs, and assertions.
# tests/gprof.sh adds the reading of profiles. A test starts with
#
#     # shellcheck source=tests/lib.sh
#     . "$(dirname "$0")/../lib.sh"
#
# and is then in an empty directory, which is kept under tests/scratch only if the test fails.
# Run one from the build directory with `make check TESTS=tests/runtime/options.test`.

set -euo pipefail

# From configure. Compilers and EMULATOR may be several words. EMULATOR is empty in a native build.
# shellcheck disable=SC2034 # for the tests
declare srcdir builddir ARCH CC CXX FC CLANG EMULATOR GPROF NM STRIP
# shellcheck source=/dev/null
. ./tests/config.sh
# shellcheck disable=SC2034 # for the tests
CLANGXX=${CLANG/clang/clang++}

# The flags that link the build tree's runtime.
mcountx_libs=("-L$builddir/libmcount" "-Wl,-rpath,$builddir/libmcount" -lmcountx)

# The flags that add hooks, of the kinds that this back end has. "$hook" is the usual one.
hooks=(-pg -finstrument-functions)
[[ $ARCH != generic ]] || hooks=(-finstrument-functions)
# shellcheck disable=SC2034 # for the tests
hook=${hooks[0]}

# Ending a test

# Set `context` to say which round of a loop a failure belongs to.
context=

# A miss in a measurement gets a second look: see tests/look-twice. Ranges are measurements, and
# `measured=1` says that a test's other assertions rest on them. Counts and exit statuses never do.
measured=

fail() {
    printf 'FAIL: %s%s\n' "${context:+[$context] }" "$*" >&2
    [[ -z $measured ]] || exit 75
    exit 1
}

skip() {
    printf 'SKIP: %s\n' "$*" >&2
    exit 77
}

# What this configuration has

# have FEATURE: FEATURE is one of the words below, or else the name of a command.
have() {
    case $1 in
    native) [[ -z $EMULATOR ]] ;;
    pg | sampler) [[ $ARCH != generic ]] ;;
    x86_64 | i386 | aarch64) words "$CC" -dM -E - </dev/null | grep "define __$1__ " >/dev/null ;;
    x86) have x86_64 || have i386 ;;
    avx) ! have aarch64 && grep -qw avx /proc/cpuinfo ;;
    c++) can_link "$CXX" cc $'#include <string>\nint main() { return std::string().size(); }' ;;
    clang) can_link "$CLANG" c 'int main(void) { return 0; }' ;;
    clang++) can_link "$CLANGXX" cc $'#include <string>\nint main() { return std::string().size(); }' ;;
    fortran) can_link "$FC" f90 'end' ;;
    -*) can_link "$CC $1" c 'int main(void) { return 0; }' ;;
    *) command -v "$1" >/dev/null ;;
    esac
}

# require FEATURE...: skips the test unless it has them all.
require() {
    local feature
    for feature; do
        have "$feature" || skip "needs $feature"
    done
}

# can_link COMPILER SUFFIX SOURCE: the answer is kept until the build is configured again.
can_link() {
    local answer="$builddir/tests/scratch/probes/${1//[^[:alnum:]+]/_}.$2"
    if [[ ! $answer -nt $builddir/tests/config.sh ]]; then
        local probe=$answer.$BASHPID
        mkdir -p "$probe"
        printf '%s\n' "$3" >"$probe/probe.$2"
        if words "$1" -Werror "$probe/probe.$2" -o "$probe/probe" 2>/dev/null; then
            echo yes
        fi >"$probe/answer"
        mv "$probe/answer" "$answer"
        rm -rf "$probe"
    fi
    [[ -s $answer ]]
}

# Building and running

# words 'COMMAND WORD...' ARGUMENT...: runs a command that a variable holds.
words() {
    local -a command
    read -ra command <<<"$1"
    "${command[@]}" "${@:2}"
}

# compile ARGUMENT...: runs $CC, or $CXX or $FC if a source file calls for it. For another C
# compiler, say `CC=$CLANG compile ...`.
compile() {
    local compiler=$CC argument
    for argument; do
        case $argument in
        *.cc) compiler=$CXX ;;
        *.[fF]90) compiler=$FC ;;
        esac
    done
    words "$compiler" "-I$srcdir/libmcount" "$@" || fail "cannot build: $compiler $*"
}

# build OUTPUT ARGUMENT...: compiles, and links with the runtime. The caller gives the hook flag.
build() {
    if [[ " $* " == *" -static-pie "* ]]; then
        # glibc cannot start such a program if it has a run path.
        compile -o "$@" "-L$builddir/libmcount" -lmcountx
    else
        compile -o "$@" "${mcountx_libs[@]}"
    fi
}

# capture COMMAND...: leaves the output in the files `stdout` and `stderr`, and sets `status`.
# The time limit only ends a hang: no busy machine comes near it.
capture() {
    status=0
    timeout -k 5 "${TEST_TIMEOUT:-300}" "$@" >stdout 2>stderr || status=$?
}

# run [NAME=VALUE...] PROGRAM ARGUMENT...: captures a program that was built for the target.
run() {
    local -a settings=()
    while [[ $1 == *=* ]]; do
        settings+=("$1")
        shift
    done
    capture env "${settings[@]}" "${emulator[@]}" "$@"
}

# run_ok ...: the same, for a program that must succeed and leave stderr empty.
run_ok() {
    run "$@"
    assert_status 0
    assert_empty stderr
}

# Assertions

# assert_status EXPECTED: of the last `run` or `capture`.
assert_status() {
    local measured=
    [[ $status == "$1" ]] || fail "exit status $status, not $1; stderr: $(head -c 2000 stderr)"
}

# assert_equal ACTUAL EXPECTED WHAT
assert_equal() {
    [[ $1 == "$2" ]] || fail "$3 is '$1', not '$2'"
}

# assert_between ACTUAL LOW HIGH WHAT: LOW and HIGH may be awk expressions.
assert_between() {
    [[ $1 =~ ^-?[0-9.]+(e[-+]?[0-9]+)?$ ]] || fail "$4 is '$1', not a number"
    local measured=1
    awk "BEGIN { exit !($1 >= ($2) && $1 <= ($3)) }" ||
        fail "$4 is $1, not between $(calc "$2") and $(calc "$3")"
}

# assert_near ACTUAL EXPECTED PERCENT SLACK WHAT: within PERCENT of EXPECTED, plus SLACK.
assert_near() {
    assert_between "$1" "($2) * (1 - $3 / 100) - $4" "($2) * (1 + $3 / 100) + $4" "$5"
}

# assert_match FILE REGEX, assert_no_match FILE REGEX: extended regular expressions.
assert_match() {
    grep -aEq -e "$2" "$1" || fail "$1 has no line that matches '$2':"$'\n'"$(head -n 60 "$1")"
}

assert_no_match() {
    assert_file "$1"
    ! grep -aE -e "$2" "$1" >&2 || fail "$1 has a line that matches '$2'"
}

assert_same() {
    diff -u "$1" "$2" >&2 || fail "$1 and $2 differ"
}

assert_empty() {
    [[ -f $1 && ! -s $1 ]] || fail "$1 is not empty: $(head -c 2000 "$1")"
}

assert_file() {
    [[ -f $1 ]] || fail "there is no $1, only: $(echo *)"
}

assert_no_file() {
    [[ ! -e $1 ]] || fail "$1 exists"
}

# assert_message REGEX: stderr is one line from the runtime, and it matches.
assert_message() {
    assert_match stderr "^mcountx: .*$1"
    [[ $(wc -l <stderr) == 1 ]] || fail "more than one line on stderr: $(cat stderr)"
}

# calc EXPRESSION: prints its value, in floating point.
calc() {
    awk "BEGIN { printf \"%.9g\\n\", ($1) }"
}

# Setting up

leave_scratch() {
    local result=$?
    cd "$builddir"
    if [[ $result == 0 || $result == 77 ]]; then
        rm -rf "$scratch"
    else
        echo "The test's files are in $scratch" >&2
    fi
}

read -ra emulator <<<"$EMULATOR"
unset "${!MCOUNTX_@}" GMON_OUT_PREFIX
export LC_ALL=C
ulimit -S -c 0

# shellcheck source=tests/gprof.sh
. "$srcdir/tests/gprof.sh"

mkdir -p "$builddir/tests/scratch"
scratch=$(mktemp -d "$builddir/tests/scratch/${test_name:-$(basename "$0" .test)}.XXXXXX")
trap leave_scratch EXIT
trap 'echo "FAIL: ${context:+[$context] }status $? from: $BASH_COMMAND" >&2' ERR
cd "$scratch"
