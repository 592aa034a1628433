# shellcheck shell=bash
# What the tests of mcountx-check share, on top of tests/lib.sh.

# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

tool=$builddir/tools/check/mcountx-check
# shellcheck disable=SC2034 # for the tests
steps=$srcdir/tests/check/steps.c

# check STATUS [NAME=VALUE...] ARGUMENT...: runs the tool, and leaves a line in `findings` for each
# finding: its check, severity and reason. Every alarm must give a cause and a fix.
check() {
    local expected=$1
    local -a settings=()
    shift
    while [[ ${1-} == *=* && $1 != -* ]]; do
        settings+=("$1")
        shift
    done
    run "${settings[@]}" "$tool" --json --launcher "$EMULATOR" "$@"
    [[ $status == [01] ]] || assert_status "$expected"
    [[ $status =~ ^($expected)$ ]] ||
        fail "status $status, not $expected, from $*:"$'\n'"$(grep -h -A2 -E 'error"|^mcountx' stdout stderr)"
    awk -F '"' '$2 == "check" { check = $4 } $2 == "severity" { severity = $4 }
        $2 == "reason" { print check, severity, $4 }
        $2 ~ /^(cause|fix)$/ && $4 == "" && severity ~ /warning|error/ { exit 1 }' \
        stdout >findings || fail "an alarm lacks its cause or fix: $(tail -n 1 findings)"
}

# assert_finding CHECK SEVERITY [REASON]: each may be an extended regular expression.
assert_finding() {
    assert_match findings "^$1 ($2) (${3-})\$"
}

assert_no_alarm() {
    assert_no_match findings ' (warning|error) '
}

# figure NAME: the first of that name.
figure() {
    awk -v key="\"$1\": " 'at = index($0, key) { printf "%.12g\n", substr($0, at + length(key)); exit }' \
        stdout
}

# refused REGEX ARGUMENT...: status 2, one line that matches, and no other output.
refused() {
    run "$tool" "${@:2}"
    assert_status 2
    assert_empty stdout
    assert_match stderr "^mcountx-check: .*$1"
    assert_equal "$(wc -l <stderr)" 1 'the number of lines on stderr'
}

# join_profiles FIRST SECOND: prints their sum.
join_profiles() {
    cat "$1"
    tail -c +21 "$2"
}
