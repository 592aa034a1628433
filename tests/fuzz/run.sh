#!/bin/bash
# Fuzzes each reader under ASan and UBSan. From the build directory: run.sh SRCDIR SECONDS
# The corpus and any failing input stay in tests/fuzz/work.
set -euo pipefail

srcdir=$(realpath "$1")
seconds=$2
clang=${FUZZ_CC:-clang}
flags=(-g -O1 -std=gnu11 -D_GNU_SOURCE "-I$srcdir" '-fsanitize=address,undefined'
    -fno-sanitize-recover=all)

mkdir -p tests/fuzz/work/{gmon,companion,elf}
cd tests/fuzz/work

"$clang" "${flags[@]}" -fsanitize=fuzzer-no-link -c "$srcdir"/gmon/*.c "$srcdir"/tools/common/*.c \
    "$srcdir"/tools/check/{build,checks,clones,corrections,counts,coverage,ending,findings}.c \
    "$srcdir"/tools/check/{gprof_rows,linkage,losses,names,precision,program,records,total}.c

cp -f "$srcdir/tests/check/version-1.gmon" gmon/ours
cp -f "$srcdir/tests/check/version-1.gmon.mcx" companion/ours
"$clang" -pg -O1 "$srcdir/tests/check/steps.c" -o elf/program
(cd gmon && ../elf/program >/dev/null)

for reader in gmon companion elf; do
    "$clang" "${flags[@]}" -fsanitize=fuzzer "$srcdir/tests/fuzz/$reader.c" ./*.o -lm \
        -o "fuzz-$reader"
    "./fuzz-$reader" "-max_total_time=$seconds" -timeout=20 -malloc_limit_mb=64 "$reader" \
        2>"$reader.log" || {
        tail -n 60 "$reader.log" >&2
        exit 1
    }
    echo "$reader: $(tail -n 1 "$reader.log")"
done
