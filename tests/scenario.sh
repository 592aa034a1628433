#!/usr/bin/env bash
# Runs one program from tests/programs over a matrix of hooks, compilers, levels and modes.
#
# Every profiled run must print what the unprofiled build prints and exit as it does, and gprof's
# total must be the run's CPU time. So must each function's time, where the program states it: see
# scenario.h. The comment that opens the program says what else is expected:
#
#     flags: -pthread         added when building
#     needs: x86_64 native    features, as `have` in lib.sh knows them; else the test skips
#     only: -pg gcc -O2 auto  narrows the matrix, in each dimension that it names
#     env: NAME=VALUE         added when running
#     exit: 3                 the exit status, if not 0
#     calls: leaf=100         counts in the flat profile
#     arcs: main>leaf=100     counts in the call graph
#     shares: leaf=40-60      percentages of the total
#     counted: leaf           functions that were counted and no longer timed
#
# `arcs[-pg exact]: ...` holds only in the runs that all the words in brackets describe.
#
# By default a few builds stand for the matrix, and the choice rotates with each commit.
# `make check ROTATION=N` repeats a choice, and `make check MATRIX=full` runs everything.
# `make check TESTS=tests/programs/longjmp.c.scenario` runs one program.

test_name=$(basename "$1" .scenario)
# shellcheck source=tests/runtime/lib.sh
. "$(dirname "$0")/runtime/lib.sh"

source_file=$srcdir/tests/programs/$test_name
declare -A mode_settings=([auto]=MCOUNTX_MODE=auto [exact]=MCOUNTX_MODE=exact
    [lines]=MCOUNTX_LINES=1 [system-timer]=MCOUNTX_TIMER=system)
mapfile -t header < <(sed -nE '/^(\/\/|!)/!q; s/^(\/\/|!) ([a-z]+(\[.*\])?:)/\2/p' "$source_file")

# field KEY: sets `values` to the words of each such line that holds in this context.
field() {
    local line word
    local -a more
    values=()
    for line in "${header[@]}"; do
        [[ $line =~ ^$1(\[(.*)\])?:(.*) ]] || continue
        for word in ${BASH_REMATCH[2]}; do
            [[ " $context " == *" $word "* ]] || continue 2
        done
        read -ra more <<<"${BASH_REMATCH[3]}"
        values+=("${more[@]}")
    done
}

# narrow CHOICE...: prints those that the `only` line names, or all if it names none of them.
narrow() {
    field only
    printf '%s\n' "$@" | grep -Fx -f <(printf '%s\n' "${values[@]}") || printf '%s\n' "$@"
}

# Prints "HOOK COMPILER LEVEL" for every build that the program and this configuration allow.
all_builds() {
    local kind compiler level second=clang
    [[ $source_file != *.cc ]] || second=clang++
    for kind in $(narrow -pg -finstrument-functions); do
        [[ $kind != -pg ]] || have pg || continue
        for compiler in $(narrow gcc clang); do
            [[ $compiler == gcc ]] || have "$second" || continue
            for level in $(narrow -O2 -O0 -O1 -O3); do
                echo "$kind $compiler $level"
            done
        done
    done
}

# The commonest build, which comes first, and one in turn for each kind of hook.
chosen_builds() {
    if [[ ${MATRIX-} == full ]]; then
        all_builds
    else
        all_builds | awk -v turn="$turn" 'NR == 1 { print } NR > 1 { of[$1, count[$1]++] = $0 }
            END { for (kind in count) print of[kind, (turn + length(kind)) % count[kind]] }'
    fi
}

# On aarch64, every build but the commonest signs its return addresses. The full matrix has both.
with_signing() {
    if ! have aarch64; then
        cat
    elif [[ ${MATRIX-} == full ]]; then
        sed 'p; s/$/ -mbranch-protection=standard/'
    else
        sed '1!s/$/ -mbranch-protection=standard/'
    fi
}

chosen_modes() {
    local -a rare=(system-timer lines)
    have sampler || rare=(system-timer)
    [[ ${MATRIX-} == full ]] || rare=("${rare[turn % ${#rare[@]}]}")
    narrow auto exact "${rare[@]}"
}

# MATRIX=quick gives the commonest build the two main modes, and each other build one in turn.
thin_modes() {
    if [[ ${MATRIX-} != quick ]]; then
        cat
    elif ((build_number == 0)); then
        sed -n '1,2p'
    else
        awk -v turn="$((turn + build_number))" '{ of[NR - 1] = $0 } END { print of[turn % NR] }'
    fi
}

# enter DIRECTORY: each run has one to itself.
enter() {
    mkdir "$scratch/$1"
    cd "$scratch/$1"
}

check_behaviour() {
    field exit
    assert_status "${values[0]:-0}"
    assert_same "$1/stdout" stdout
    assert_same "$1/stderr" stderr
}

check_profile() {
    local item range
    read_profile "$1"
    field calls
    assert_calls "${values[@]}"
    field arcs
    for item in "${values[@]}"; do
        [[ $item =~ (.*)\>(.*)=(.*) ]]
        assert_arc "${BASH_REMATCH[@]:1}"
    done
    field shares
    for item in "${values[@]}"; do
        range=${item#*=}
        assert_share "${item%=*}" "${range%-*}" "${range#*-} + 1e11 * $translation / $(run_field total)"
    done
    field counted
    ! have sampler || assert_counted "${values[@]}"
    assert_true_times
}

# try_build HOOK COMPILER LEVEL [FLAG]
try_build() {
    local plain=$scratch/plain-$2$3 program=$scratch/profiled$1-$2$3${4:+-signed} mode CC=$CC CXX=$CXX
    [[ $2 == gcc ]] || CC=$CLANG CXX=$CLANGXX
    context=$*
    field flags
    local -a arguments=("$3" "$source_file" "${values[@]}")
    if [[ ! -e $plain ]]; then
        enter "${plain##*/}.run"
        compile -o "$plain" "${arguments[@]}"
        run "$plain"
    fi
    build "$program" "$1" "${@:4}" "${arguments[@]}"
    for mode in $(chosen_modes | thin_modes); do
        context="$* $mode"
        echo "$context"
        enter "${program##*/}.$mode"
        field env
        run_timed "${mode_settings[$mode]}" "${values[@]}" "$program"
        check_behaviour "$plain.run"
        check_profile "$program"
    done
}

keys='(flags|needs|only|env|exit|calls|arcs|shares|counted)'
for line in "${header[@]}"; do
    [[ $line =~ ^${keys}[:[] ]] || fail "unknown expectation: $line"
done
# An expectation that has been reflowed into another line would go unchecked.
sed -nE '/^(\/\/|!)/!q; p' "$source_file" >opening
assert_no_match opening "[^/!] $keys(\[.*\])?:"
field needs
require "${values[@]}"
[[ $source_file != *.cc ]] || require c++

rotation=${ROTATION:-$(git -C "$srcdir" rev-list --count HEAD 2>/dev/null || echo 0)}
turn=$((rotation + $(cksum <<<"$test_name" | cut -d ' ' -f 1) % 1000))
echo "ROTATION=$rotation"
mapfile -t builds < <(chosen_builds | with_signing)
((${#builds[@]})) || skip "needs a hook or a compiler that this configuration lacks"
for build_number in "${!builds[@]}"; do
    read -ra cell <<<"${builds[build_number]}"
    try_build "${cell[@]}"
done
