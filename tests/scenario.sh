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
# `emulated` and the matrix's name are such words too, and so is `+FEATURE` where `have` finds it.
#
# `make check TESTS=tests/programs/longjmp.c.scenario` runs one program. doc/testing.md says how much
# of the matrix is run.

test_name=${1##*/}
test_name=${test_name%.scenario}
# shellcheck source=tests/runtime/lib.sh
. "${0%/*}/runtime/lib.sh"

source_file=$srcdir/tests/programs/$test_name
configured=gcc
[[ $($CC --version) != *clang* ]] || configured=clang
traits="${MATRIX-} ${EMULATOR:+emulated}"
declare -A mode_settings=([auto]=MCOUNTX_MODE=auto [exact]=MCOUNTX_MODE=exact
    [light]=MCOUNTX_MODE=light [lines]=MCOUNTX_LINES=1 [system-timer]=MCOUNTX_TIMER=system)
mapfile -t header < <(sed -nE '/^(\/\/|!)/!q; s/^(\/\/|!) ([a-z]+(\[.*\])?:)/\2/p' "$source_file")

# field KEY: sets `values` to the words of each such line that holds in this context.
field() {
    local line word
    local -a more
    values=()
    for line in "${header[@]}"; do
        [[ $line =~ ^$1(\[(.*)\])?:(.*) ]] || continue
        for word in ${BASH_REMATCH[2]}; do
            [[ " $context $traits " == *" $word "* ]] || { [[ $word == +* ]] && have "${word#+}"; } ||
                continue 2
        done
        read -ra more <<<"${BASH_REMATCH[3]}"
        values+=("${more[@]}")
    done
}

# narrow ARRAY CHOICE...: fills it with those that the `only` line names, or all if it names none.
narrow() {
    local -n kept=$1
    local choice
    field only
    kept=()
    for choice in "${@:2}"; do
        [[ " ${values[*]} " != *" $choice "* ]] || kept+=("$choice")
    done
    ((${#kept[@]})) || kept=("${@:2}")
}

# Sets `builds`, each "HOOK COMPILER LEVEL": the commonest, and one in turn for each kind of hook.
# The quick matrix keeps one of those others, half of the time.
choose_builds() {
    local kind compiler second=clang
    local -a kinds compilers levels of_kind
    [[ $source_file != *.cc ]] || second=clang++
    narrow kinds -pg -finstrument-functions
    narrow compilers gcc clang
    narrow levels -O2 -O0 -O1 -O3
    builds=()
    for kind in "${kinds[@]}"; do
        [[ $kind != -pg ]] || have pg || continue
        of_kind=()
        for compiler in "${compilers[@]}"; do
            [[ $compiler == "$configured" ]] || { [[ $compiler == clang ]] && have "$second"; } || continue
            of_kind+=("${levels[@]/#/$kind $compiler }")
        done
        ((${#builds[@]})) || builds=("${of_kind[@]:0:1}") of_kind=("${of_kind[@]:1}")
        if have full-matrix; then
            builds+=("${of_kind[@]}")
        elif ((${#of_kind[@]})); then
            builds+=("${of_kind[(turn + ${#kind}) % ${#of_kind[@]}]}")
        fi
    done
    if have quick-matrix && ((${#builds[@]} > 1)); then
        if one_in 2; then builds[1]=${builds[-1]}; fi
        if one_in 2; then builds=("${builds[@]:0:2}"); else builds=("${builds[0]}"); fi
    fi
}

# On aarch64, every build but the commonest signs its return addresses. The full matrix has both.
add_signing() {
    local -a signed=("${builds[@]/%/ -mbranch-protection=standard}")
    if have full-matrix; then
        builds+=("${signed[@]}")
    else
        builds=("${builds[0]}" "${signed[@]:1}")
    fi
}

# Sets `chosen`: the two main modes for the commonest build, and one mode in turn for each other.
choose_modes() {
    local -a rare=(system-timer lines light)
    # qemu-user goes on running code as it was before a patch.
    have real-kernel || rare=(system-timer lines)
    have sampler || rare=(system-timer)
    narrow chosen auto exact "${rare[@]}"
    if have full-matrix; then
        return
    elif ((build_number == 0)); then
        chosen=("${chosen[@]:0:2}")
    else
        # The builds come round in 7 or 8 turns, so this moves at another pace.
        chosen=("${chosen[(turn + turn / 8 + 2 * build_number) % ${#chosen[@]}]}")
    fi
}

# enter DIRECTORY: each run has one to itself.
enter() {
    mkdir "$scratch/$1"
    cd "$scratch/$1"
}

# run_plain DIRECTORY ARGUMENT...: leaves there what the unprofiled build prints.
run_plain() {
    local status outer=$PWD
    [[ ! -d $scratch/$1 ]] || return 0
    enter "$1"
    compile -o plain "${@:2}"
    run ./plain
    cd "$outer"
}

# check_behaviour NAME ARGUMENT...: of the unprofiled build that matches this one. Most programs
# print the same however they are built, so outside the full matrix the first such build is enough
# for as long as its output agrees.
check_behaviour() {
    field exit
    assert_status "${values[0]:-0}"
    if [[ -n $reference ]] && ! have full-matrix; then
        ! cmp -s "$reference/stdout" stdout || ! cmp -s "$reference/stderr" stderr || return 0
    fi
    run_plain "$@"
    reference=$scratch/$1
    assert_same "$reference/stdout" stdout
    assert_same "$reference/stderr" stderr
}

check_profile() {
    local item range unhooked
    read_profile "$1"
    unhooked=$(patched | c++filt --no-params)
    field calls
    assert_calls "${values[@]}"
    field arcs
    assert_counts arcs.tsv "${values[@]}"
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
    local program=$scratch/profiled$1-$2$3${4:+-signed} mode CC=$CC CXX=$CXX
    [[ $2 == "$configured" ]] || CC=$CLANG CXX=$CLANGXX
    context=$*
    field flags
    local -a arguments=("$3" "$source_file" "${values[@]}")
    build "$program" "$1" "${@:4}" "${arguments[@]}"
    choose_modes
    for mode in "${chosen[@]}"; do
        context="$* $mode"
        echo "$context"
        enter "${program##*/}.$mode"
        field env
        run_timed "${mode_settings[$mode]}" "${values[@]}" "$program"
        check_behaviour "plain-$2$3" "${arguments[@]}"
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

reference=
choose_builds
((${#builds[@]})) || skip "needs a hook or a compiler that this configuration lacks"
! have aarch64 || add_signing
for build_number in "${!builds[@]}"; do
    read -ra cell <<<"${builds[build_number]}"
    try_build "${cell[@]}"
done
