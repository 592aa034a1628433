# shellcheck shell=bash
# What every shell test shares: a scratch directory, compilers, running programs, and assertions.
# tests/gprof.sh adds the reading of profiles. A test starts with
#
#     # shellcheck source=tests/lib.sh
#     . "$(dirname "$0")/../lib.sh"
#
# and is then in an empty directory, which is kept under tests/scratch only if the test fails.
# Run one from the build directory with `make check TESTS=tests/runtime/options.test`.
# doc/testing.md has the rules for matrices and measurements.

set -euo pipefail

# From configure. Compilers and EMULATOR may be several words. EMULATOR is empty in a native build.
# shellcheck disable=SC2034 # for the tests
declare srcdir builddir ARCH CPU CC CXX FC CLANG EMULATOR GPROF NM STRIP LIBS
# shellcheck source=/dev/null
. ./tests/config.sh
# shellcheck disable=SC2034 # for the tests
CLANGXX=${CLANG/clang/clang++}

# The flags that link the build tree's runtime.
mcountx_libs=("-L$builddir/libmcount" "-Wl,-rpath,$builddir/libmcount" -lmcountx)

# Before glibc 2.34, threads and dlopen are in libraries of their own.
read -ra libc_parts <<<"$LIBS"

# The flags that add hooks, of the kinds that this back end has. "$hook" is the usual one.
hooks=(-pg -finstrument-functions)
[[ $ARCH != generic ]] || hooks=(-finstrument-functions)
# shellcheck disable=SC2034 # for the tests
hook=${hooks[0]}

# Ending a test

# Set `context` to say which round of a loop a failure belongs to.
context=

fail() {
    printf 'FAIL: %s%s\n' "${context:+[$context] }" "$*" >&2
    exit 1
}

# miss MESSAGE: a measurement is out of range. The test goes on: see tests/look-twice.
miss() {
    # An emulated core's clock runs on while the host has no core for it.
    [[ ${MACHINE_OPTIONS-} != *-smp* ]] || return 0
    [[ -n ${MISSES-} ]] || fail "$@"
    printf 'MISS: %s%s\n' "${context:+[$context] }" "$*" | tee -a "$MISSES" >&2
}

# measured ASSERTION...: for one assert_equal, assert_match or assert_no_match whose outcome rests on
# times or samples. It has no effect on any other check.
measured() {
    local on_mismatch=miss
    "$@"
}
on_mismatch=fail

skip() {
    printf 'SKIP: %s\n' "$*" >&2
    exit 77
}

# What this configuration has

# have FEATURE: FEATURE is one of the words below, compiler flags, or the name of a command.
have() {
    case $1 in
    full-matrix | quick-matrix) [[ ${MATRIX-} == "${1%-matrix}" ]] ;;
    native) [[ -z $EMULATOR ]] ;;
    machine) [[ $EMULATOR == */machine/run ]] ;;
    real-kernel) have native || have machine ;;
    pg | sampler) [[ $ARCH != generic ]] ;;
    x86_64 | i386 | aarch64) [[ $CPU == "$1" ]] ;;
    x86) have x86_64 || have i386 ;;
    avx) ! have aarch64 && grep -qw avx /proc/cpuinfo ;;
    namespaces) unshare -Urpf --mount-proc true 2>/dev/null || note_skip "$1" ;;
    static-pie) starts_static_pie || note_skip "$1" ;;
    -m* | *' -m'* | -fcf-*) has_tool "$1" ;; # most suit one CPU alone
    *) has_tool "$1" || note_lack "$1" ;;
    esac
}

# tests/run counts both kinds of line as skipped checks. No package can supply what the first names.
note_skip() {
    echo "DENIED: $1" >&2
    return 1
}

note_lack() {
    echo "LACKS: $1" >&2
    return 1
}

# Some toolchains add a run path, with which no such program starts.
starts_static_pie() {
    words "$CC" -fPIE -static-pie -x c - -o "$scratch/static-pie" <<<'int main(void) { return 0; }' &&
        "${emulator[@]}" "$scratch/static-pie"
} 2>/dev/null

has_tool() {
    case $1 in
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

# Thinning a matrix

# one_in N: true for one in N of the times that this line is reached, and always in the full matrix.
# Which ones it is true for moves with the rotation.
one_in() {
    local place=${BASH_SOURCE[1]##*/}:${BASH_LINENO[0]}
    local visit=${visits[$place]:-0}
    visits[$place]=$((visit + 1))
    # Each line has its own offset in each rotation, so that nested loops do not keep in step.
    local offset=$((((turn * 7919 + BASH_LINENO[0] * 104729) % 1000003) ** 3 % 1000003))
    have full-matrix || (((visit + offset) % $1 == 0))
}
declare -A visits=()

# Building and running

# words 'COMMAND WORD...' ARGUMENT...: runs a command that a variable holds.
words() {
    local -a command
    read -ra command <<<"$1"
    "${command[@]}" "${@:2}"
}

# is_current OBJECT COMPILER: it is newer than the compiler, and than each file that it was made from.
is_current() {
    local file
    local -a made_from
    [[ -f $1 && -f $1.d ]] || return 1
    read -rd '' -a made_from <"$1.d" || true
    for file in "$2" "${made_from[@]:1}"; do
        [[ $file == \\ || (-e $file && $1 -nt $file) ]] || return 1
    done
}

# compile_once COMPILER SOURCE FLAG...: sets `object`. Tests share these objects, and so do builds
# that have the same TEST_OBJECTS.
compile_once() {
    local driver=${1%% *} name
    hash "$driver" 2>/dev/null || return
    driver=${BASH_CMDS[$driver]:-$driver}
    name="$1 ${*:3}"
    object=${TEST_OBJECTS:-$builddir/tests/scratch/objects}$driver$2/${name//\//%}.o
    ! is_current "$object" "$driver" || return 0
    local new=${object%/*}/$BASHPID
    mkdir -p "$new" &&
        words "$1" "-I$srcdir/libmcount" -MMD -MT object -c "${@:2}" -MF "$new/${object##*/}.d" \
            -o "$new/${object##*/}" &&
        mv "$new"/* "${object%/*}" && rmdir "$new"
}

# compile ARGUMENT...: runs $CC, or $CXX or $FC if a source file calls for it. For another C
# compiler, say `CC=$CLANG compile ...`. A program from the source tree is compiled once for each
# set of flags, if they are all among those below, and after that is only linked.
compile() {
    local compiler=$CC argument previous='' object shareable=1
    local -a tree_sources=() object_flags=() final_words=("$@")
    for argument; do
        case $argument in
        *.cc) compiler=$CXX ;;
        *.[fF]90) compiler=$FC ;;
        esac
        [[ $previous == -o ]] || case $argument in
        -o | -[lL]* | -Wl,* | -static* | -pie | -no-pie | -rdynamic | -shared | -fuse-ld=*) ;;
        -[OfmDU]* | -pg | -pthread | -std=*) object_flags+=("$argument") ;;
        "$srcdir"/tests/*.c | "$srcdir"/tests/*.cc) tree_sources+=("$argument") ;;
        *) shareable= ;;
        esac
        previous=$argument
    done
    if [[ $shareable && ${#tree_sources[@]} == 1 ]]; then
        compile_once "$compiler" "${tree_sources[0]}" "${object_flags[@]}" ||
            fail "cannot build: $compiler $*"
        final_words=("${final_words[@]/#"${tree_sources[0]}"/"$object"}")
    fi
    [[ " $* " == *" -"[cSE]" "* ]] || final_words+=("${libc_parts[@]}")
    words "$compiler" "-I$srcdir/libmcount" "${final_words[@]}" || fail "cannot build: $compiler $*"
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
    local start=$SECONDS allowed=${TEST_TIMEOUT:-300}
    status=0
    timeout -k 5 "$allowed" "$@" >stdout 2>stderr || status=$?
    [[ $status != 124 && $status != 137 ]] || ((SECONDS - start < allowed)) ||
        fail "no end after $allowed s: $*"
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
    [[ $status == "$1" ]] || fail "exit status $status, not $1; stderr: $(head -c 2000 stderr)"
}

# assert_equal ACTUAL EXPECTED WHAT
assert_equal() {
    [[ $1 == "$2" ]] || "$on_mismatch" "$3 is '$1', not '$2'"
}

# check_range miss|fail ACTUAL LOW HIGH WHAT
check_range() {
    [[ $2 =~ ^-?[0-9.]+(e[-+]?[0-9]+)?$ ]] || fail "$5 is '$2', not a number"
    local complaint
    complaint=$(awk "BEGIN { if (!($2 >= ($3) && $2 <= ($4)))
        printf \"not between %.9g and %.9g\", ($3), ($4) }") || fail "$5 has no range: $3 to $4"
    [[ -z $complaint ]] || "$1" "$5 is $2, $complaint"
}

# assert_within ACTUAL LOW HIGH WHAT: for a count, a size or anything else that no clock decides.
# LOW and HIGH may be awk expressions.
assert_within() {
    check_range fail "$@"
}

# assert_between ACTUAL LOW HIGH WHAT: the same for a time or a sampled share, which may miss once.
assert_between() {
    check_range miss "$@"
}

# assert_near ACTUAL EXPECTED PERCENT SLACK WHAT: a measurement within PERCENT of EXPECTED, plus SLACK.
assert_near() {
    assert_between "$1" "($2) * (1 - $3 / 100) - ($4)" "($2) * (1 + $3 / 100) + ($4)" "$5"
}

# assert_match FILE REGEX, assert_no_match FILE REGEX: extended regular expressions.
assert_match() {
    [[ -e $1 ]] || assert_file "$1"
    grep -aEq -e "$2" "$1" ||
        "$on_mismatch" "$1 has no line that matches '$2':"$'\n'"$(head -n 60 "$1")"
}

assert_no_match() {
    assert_file "$1"
    ! grep -aE -e "$2" "$1" >&2 || "$on_mismatch" "$1 has a line that matches '$2'"
}

assert_same() {
    [[ -f $1 && -f $2 && ! -s $1 && ! -s $2 ]] || diff -u "$1" "$2" >&2 || fail "$1 and $2 differ"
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
    on_mismatch=fail assert_match stderr "^mcountx: .*$1"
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
    if [[ ($result == 0 || $result == 77) && ! (-n ${STRETCH-} && -s ${MISSES-}) ]]; then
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

test_name=${test_name:-${0##*/}}
ROTATION=${ROTATION:-$(git -C "$srcdir" rev-list --count HEAD 2>/dev/null || echo 0)}
echo "MATRIX=${MATRIX-} ROTATION=$ROTATION"
# Tests start at different places in the rotation.
turn=$((ROTATION + 36#0${test_name//[^[:alnum:]]/} % 997 + 997))

[[ -d $builddir/tests/scratch ]] || mkdir -p "$builddir/tests/scratch"
scratch=$(mktemp -d "$builddir/tests/scratch/${test_name%.test}.XXXXXX")
trap leave_scratch EXIT
trap 'echo "FAIL: ${context:+[$context] }status $? from: $BASH_COMMAND" >&2' ERR
cd "$scratch"
