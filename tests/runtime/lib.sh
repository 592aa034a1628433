# shellcheck shell=bash
# What the runtime's tests add to tests/lib.sh: true times, and what only the companion file shows.
# The companion is read here with od, so that these tests do not lean on the tools.

# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# shellcheck disable=SC2034 # for the tests
here=$srcdir/tests/runtime modes=(auto exact)

# gdb passes glibc's signals on in silence only if it may load that glibc's libthread_db.
# shellcheck disable=SC2034 # for the tests
gdb_settings=(-iex 'set debuginfod enabled off' -iex 'set auto-load safe-path /')

# The seconds that an emulator may spend translating code, in the first function to reach it.
translation=0
have native || translation=0.025

# A checkpoint would then take much of a short function's time.
have native || export MCOUNTX_INTERVAL=0

# each_way COMMAND...: runs the command for each kind of hook, in a directory of its own. The quick
# matrix always has the usual kind, and the other in turn.
each_way() {
    local hook
    for hook in "${hooks[@]}"; do
        ! have quick-matrix || [[ $hook == "${hooks[0]}" ]] || one_in 3 || continue
        context="$hook $*"
        mkdir -p "${scratch}/${context//[^[:alnum:]-]/_}"
        cd "$scratch/${context//[^[:alnum:]-]/_}"
        "$@"
    done
}

# each_mode COMMAND...: runs the command in each mode, with no profile left from before. The quick
# matrix has one mode in turn.
each_mode() {
    if have quick-matrix; then
        one_mode "$@"
    else
        in_mode auto "$@"
        in_mode exact "$@"
    fi
}

# one_mode COMMAND...: for a wide or a slow loop, where only the full matrix has both modes.
one_mode() {
    local due=exact
    ! one_in 2 || due=auto
    in_mode "$due" "$@"
    ! have full-matrix || in_mode exact "$@"
}

# in_mode MODE COMMAND...
in_mode() {
    local mode=$1 outer=$context
    context="$outer $mode"
    forget_profiles
    MCOUNTX_MODE=$mode "${@:2}"
    context=$outer
}

forget_profiles() {
    rm -f gmon.out* truth
}

# assert_profiles NAME...: these are all the files whose names start with gmon.out.
assert_profiles() {
    assert_equal "$(compgen -G 'gmon.out*' | sort | xargs)" "$(printf '%s\n' "$@" | sort | xargs)" \
        "the list of profiles"
}

assert_no_profile() {
    assert_equal "$(compgen -G 'gmon.out*')" '' "the list of profiles"
}

# check_sample PROGRAM [NAME=VALUE...]: runs a build of sample.c, and checks all that it should do.
check_sample() {
    run_timed "${@:2}" "$1"
    assert_status 0
    assert_empty stderr
    assert_equal "$(<stdout)" 20000 "the output"
    read_profile "$1"
    assert_calls work=1 tiny=20000 slow=2
    assert_arc work tiny 20000
    assert_arc work slow 2
    assert_true_times
}

# assert_work N [GMON]: the profile of ./steps holds its step `work` this many times.
assert_work() {
    read_profile steps "${2:-gmon.out}"
    assert_calls "work=$1" "tiny=$(($1 * 20000))" "slow=$1"
    companion=${2:-gmon.out}.mcx assert_self_time slow "$1 * 0.02"
}

# True times

# run_timed ...: like run, and sets `cpu_time` to what the kernel charged, children included.
run_timed() {
    local TIMEFORMAT='%3U %3S' user system time_lines
    [[ ! -e truth ]] || rm truth
    local -x GUEST_TIME=$PWD/guest-time
    { time run "$@" 2>&3 3>&-; } 3>&2 2>cpu-time
    # The shell may first have said there how the program ended.
    mapfile -t time_lines <cpu-time
    read -r user system <<<"${time_lines[-1]//[.,]/}"
    printf -v cpu_time %.3f "$((10#$user + 10#$system))e-3"
    ! have machine || cpu_time=$(<"$GUEST_TIME")
}

# truth NAME: the seconds that the program measured under that name. See scenario.h.
truth() {
    awk -v name="$1" '$1 == name { sum = (name == "total" ? 0 : sum) + $2 }
        END { printf "%.6f\n", sum / 1e9 }' truth
}

# After run_timed and read_profile. The profile ends after the program's last reading of its CPU
# time and before the kernel's, so the total lies between the two.
assert_true_times() {
    local name amount low=$cpu_time
    local -a true_calls=() true_arcs=()
    local -A stated=()
    if [[ -f truth ]]; then
        while read -r name amount; do
            case $name in
            total) low="$amount / 1e9" ;;
            calls:*\>*) true_arcs+=("${name#calls:}=$amount") ;;
            *) stated[$name]=$((${stated[$name]:-0} + amount)) ;;
            esac
        done <truth
        # A program that was killed states no total.
        [[ $low == */* ]] || low=0
    fi
    [[ ${MCOUNTX_CLOCK-} == wall ]] ||
        assert_between "$(total_time)" "$low * 0.97 - 0.011 - $(launch_time)" "$cpu_time * 1.03 + 0.006" \
            "the total"
    for name in "${!stated[@]}"; do
        case $name in
        calls:*) true_calls+=("${name#calls:}=${stated[$name]}") ;;
        *) assert_self_time "$name" "${stated[$name]} / 1e9" ;;
        esac
    done
    assert_calls "${true_calls[@]}"
    assert_counts arcs.tsv "${true_arcs[@]}"
}

# assert_self_time FUNCTION SECONDS: from its share, which gprof prints with more digits.
assert_self_time() {
    assert_between "$(sum_column flat.tsv "2 * $(run_field total) / 1e11" "$1")" \
        "($2) * 0.9 - 0.008" "($2) * 1.1 + 0.008 + $translation" "the self time of $1"
}

# The companion file: gmon.out.mcx, unless `companion` names another. See gmon/profile.h.

# section_bounds NAME: prints the offset, record size and record count.
section_bounds() {
    local name offset=16 size count file=${companion:-gmon.out.mcx}
    assert_file "$file"
    for name in run strings modules functions arcs threads contexts samples regions losses \
        waits spreads slow_calls; do
        read -r _ size count _ < <(od -An -t u4 -j "$offset" -N 16 "$file")
        [[ $name != "$1" ]] || break
        offset=$((offset + 16 + size * count))
    done
    echo "$((offset + 16)) $size $count"
}

# rows SECTION: one line for each record. MCX_NONE is -1.
rows() {
    local offset size count
    read -r offset size count < <(section_bounds "$1")
    od -An -v -t d8 "-w$size" -j "$offset" -N "$((size * count))" "${companion:-gmon.out.mcx}"
}

# named_rows SECTION COLUMN: the same, with that column's string added as the last field.
named_rows() {
    local offset count
    read -r offset _ count < <(section_bounds strings)
    dd "if=${companion:-gmon.out.mcx}" iflag=skip_bytes,count_bytes "skip=$offset" \
        "count=$count" status=none | tr '\0\n' '\n?' |
        awk -v column="$2" 'NR == FNR { text[at + 0] = $0; at += length($0) + 1; next }
            { print $0, text[$column] }' - <(rows "$1")
}

# run_field NAME
run_field() {
    local -A column=([pid]=2 [metric]=3 [flags]=4 [cpu_ns]=5 [wall_ns]=6 [total]=7 [overhead]=8
        [outside]=9 [samples]=13 [signal]=15 [timer_hz]=10 [stretched_ns]=16 [padded_ns]=17
        [startup_ns]=18 [id]=1 [checkpoints]=22 [checkpoint_ns]=23 [longest_pause_ns]=24
        [process]=31 [parent]=32)
    local file=${companion:-gmon.out.mcx} value
    assert_file "$file"
    # It is the first section, after the file's header and its own.
    value=$(od -An -t d8 -j "$((32 + 8 * (${column[$1]} - 1)))" -N 8 "$file")
    echo "${value// /}"
}

# run_flag NAME: prints 1 or 0.
run_flag() {
    local -A bit=([dumped]=32 [unredirected]=64 [checkpoint]=128 [exec]=256 [followed]=8192
        [write_failed]=16384)
    echo $(($(run_field flags) & ${bit[$1]} ? 1 : 0))
}

# await COMMAND...: until it succeeds, for as long as a test may take.
await() {
    local deadline=$((SECONDS + ${TEST_TIMEOUT:-300}))
    until "$@"; do
        ((SECONDS < deadline)) || fail "it never came true that: $*"
        sleep 0.01
    done
}

# start [NAME=VALUE...] PROGRAM ARGUMENT...: runs it in the background, and sets `pid`. It dies with
# the test.
start() {
    local -a settings=()
    while [[ $1 == *=* ]]; do
        settings+=("$1")
        shift
    done
    setpriv --pdeathsig KILL env "${settings[@]}" "${emulator[@]}" "$@" >>stdout 2>>stderr &
    # shellcheck disable=SC2034 # for the tests
    pid=$!
}

# stop PID
stop() {
    kill -KILL "$1"
    wait "$1" 2>/dev/null || true
}

# loss KIND: how much was lost.
loss() {
    local -A kind=([calls]=0 [memory]=1 [stubs]=2 [redirection]=3 [contexts]=4 [sampler]=5
        [region_ends]=6 [region_opens]=7 [jumps]=9 [samples]=10 [user_samples]=11 [patching]=12
        [signal_stack]=15 [events]=17)
    rows losses | awk -v kind="${kind[$1]}" '$1 == kind { sum += $2 } END { print sum + 0 }'
}

# function_flag FUNCTION split|counted|untimed: prints 1 or 0.
function_flag() {
    local -A bit=([split]=1 [counted]=2 [untimed]=4)
    named_rows functions 3 | awk -v name="$1" -v bit="${bit[$2]}" \
        '$NF == name && int($4 / bit) % 2 { found = 1 } END { print found + 0 }'
}

# Prints the functions that have lost their hooks.
patched() {
    named_rows functions 3 | awk 'int($4 / 16) % 2 { print $NF }' | sort | xargs
}

# assert_counted FUNCTION...: an emulator is too slow for any function to be tiny.
assert_counted() {
    local name
    have native || return 0
    for name; do
        assert_equal "$(function_flag "$name" counted)" 1 "the mark that $name was only counted"
    done
}

# Prints "PATH CALLS SELF_SECONDS" for each context, where PATH is like main/parse/read.
context_paths() {
    awk 'NR == FNR { name[NR - 1] = $NF; next }
        { path[FNR - 1] = ($1 < 0 ? "" : path[$1] "/") name[$2]; print path[FNR - 1], $5, $6 / 1e9 }
        ' <(named_rows functions 3) <(rows contexts)
}
