# shellcheck shell=bash
# What the tests of checkpoints, windows and watching share, on top of lib.sh.

# shellcheck source=tests/report/lib.sh
. "$(dirname "$0")/lib.sh"

check=$builddir/tools/check/mcountx-check
export TZ=UTC

# No process has this id. `written` takes these three, `family` and `machine`, and a test may change them.
pid=2000000000
started=1700000000000000000
resets=0

# As the runtime would know the process that `pid` names, or 0.
process_key() {
    local -a stat
    { read -ra stat <"/proc/$pid/stat"; } 2>/dev/null || stat[21]=0
    echo $((stat[21] ? pid << 32 | (stat[21] + ${restarted:-0}) & 0xffffffff : 0))
}

# written GMON PROCESS WRITE FLAGS: a profile from WRITE seconds into the run. Each second, `main`
# has taken 100 ms and made 2000 calls of `work`, which took 400 ms. The companion lands first.
written() {
    local n=$3 ms=1000000
    mkdir -p drafts
    forge drafts/next <<END
run $(($2 << 24 | n)) $pid 0 $4 $((n * 500 * ms)) $((n * 1000 * ms)) $((n * 500 * ms)) 0 0 0 0 0 0 0 0 0 0 1 $started $((started + n * 1000 * ms)) $resets $n $((n * 2 * ms)) $((3 * ms)) 0 0 0 app ${family:-$2} ${machine:-0} $(process_key)
module /gone/app aa11aa11aa11aa11 1
module /gone/libk.so bb22 1
function 0 0x1000 main 0 0
function 0 0x1100 work 0 900000
arc - 0 0 1
arc 0 1 0 $((n * 2000))
thread $pid app 1
context - 0 0 0 1 $((n * 100 * ms))
context 0 1 0 0 $((n * 2000)) $((n * 400 * ms))
END
    mv drafts/next.mcx "$1.mcx"
    mv drafts/next "$1"
}

# await FILE REGEX: until a line matches. The limit only ends a hang.
await() {
    local tries
    for ((tries = 0; tries < 3000; tries++)); do
        ! grep -aEqs -e "$2" "$1" || return 0
        sleep 0.02
    done
    assert_match "$1" "$2"
}

# checked STATUS ARGUMENT...: leaves a line in `findings` for each of mcountx-check's.
checked() {
    run "$check" --json "${@:2}"
    assert_status "$1"
    jq -r '.findings[] | "\(.check) \(.severity) \(.reason): \(.summary)"' stdout >findings
}

# shellcheck disable=SC2154 # from lib.sh
build_phases() {
    build libphases.so -g -O2 "$hook" -fPIC -shared -DLIBRARY "$data/phases.c"
    build phases -g -O2 "$hook" "$data/phases.c" -L. "-Wl,-rpath,$PWD" -lphases
}
