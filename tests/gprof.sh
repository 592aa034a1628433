# shellcheck shell=bash
# Reads a profile through stock gprof, and makes assertions about it. Part of tests/lib.sh.

# read_profile PROGRAM [GMON...]: leaves gprof's output in `gprof.txt`, and two tab-separated
# tables for the functions below: `flat.tsv` (name, percent, self, calls) and `arcs.tsv` (caller,
# callee, calls). gprof's options may come first. C++ names lose their parameter lists.
read_profile() {
    words "$GPROF" -b "$@" >gprof.txt 2>gprof.err || fail "gprof $*: $(cat gprof.err)"
    assert_empty gprof.err
    : >flat.tsv
    : >arcs.tsv
    awk -f "${srcdir:?}/tests/gprof.awk" gprof.txt
}

# Each of these prints 0 for a function that gprof does not list.

# calls FUNCTION: as the flat profile has them, so without direct recursion.
calls() {
    sum_column flat.tsv 4 "$1"
}

# self_time FUNCTION: in seconds, or in the unit of the profile's event.
self_time() {
    sum_column flat.tsv 3 "$1"
}

# share FUNCTION: its percentage of the total.
share() {
    sum_column flat.tsv 2 "$1"
}

# arc_calls CALLER CALLEE
arc_calls() {
    sum_column arcs.tsv 3 "$1" "$2"
}

# The last figure in the flat profile's cumulative column.
total_time() {
    awk '/Call graph/ { exit } $1 $2 $3 ~ /^[0-9.]+$/ && NF > 3 { total = $2 }
        END { print total + 0 }' gprof.txt
}

# sum_column TABLE COLUMN FIRST [SECOND]: over the rows that start with those fields. A factor may
# follow the column's number, as in `2 * 0.01`.
sum_column() {
    first=$3 second=${4-} awk -F '\t' '
        $1 == ENVIRON["first"] && (ENVIRON["second"] == "" || $2 == ENVIRON["second"]) {
            sum += $'"$2"'
        }
        END { printf "%.15g\n", sum }' "$1"
}

# assert_counts TABLE KEY=COUNT...: a key is a function in flat.tsv, or CALLER>CALLEE in arcs.tsv.
# The functions in `unhooked` have lost their hooks in light mode, and may show fewer calls.
# The calls that they make are only estimates by caller.
assert_counts() {
    (($# > 1)) || return 0
    local wrong IFS=$'\n'
    wrong=$(expected="${*:2}" awk -F '\t' -v unhooked=" ${unhooked-} " '
        FILENAME == "flat.tsv" { found[$1] += $4 }
        FILENAME == "arcs.tsv" { found[$1 ">" $2] += $3 }
        END {
            pairs = split(ENVIRON["expected"], pair, "\n")
            for (i = 1; i <= pairs; i++) {
                match(pair[i], /=[^=]*$/)
                key = substr(pair[i], 1, RSTART - 1)
                count = sprintf("%.0f", found[key])
                wanted = substr(pair[i], RSTART + 1)
                if (match(key, />/) && index(unhooked, " " substr(key, 1, RSTART - 1) " "))
                    continue
                sub(/.*>/, "", key)
                if (index(unhooked, " " key " ") ? count + 0 > wanted + 0 : count != wanted)
                    print "the count of calls is " count ", not as in " pair[i]
            }
        }' "$1") || fail "cannot read $1"
    [[ -z $wrong ]] || fail "$wrong"
}

# assert_calls FUNCTION=COUNT...
assert_calls() {
    assert_counts flat.tsv "$@"
}

# assert_arc CALLER CALLEE COUNT
assert_arc() {
    assert_counts arcs.tsv "$1>$2=$3"
}

# assert_share FUNCTION LOW HIGH: percentages.
assert_share() {
    assert_between "$(share "$1")" "$2" "$3" "the share of $1"
}

# assert_total SECONDS: within 3%, plus what gprof's two decimals and the program's exit can hide.
assert_total() {
    assert_near "$(total_time)" "$1" 3 "0.015 + $(launch_time)" "gprof's total"
}

# The most CPU time that an emulator uses before the program starts, which no profile has.
launch_time() {
    if have native; then echo 0; else echo 0.05; fi
}
