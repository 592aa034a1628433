# Turns the output of `gprof -b` into flat.tsv and arcs.tsv: see tests/gprof.sh.

# The name in a row, without the figures before it, or its cycle, index and parameters.
function name_in(row) {
    sub(/^(\[[0-9]+\])? *([0-9][0-9.+\/]* +)*/, "", row)
    sub(/ [[(][0-9]+[])]$/, "", row)
    sub(/ <cycle [0-9]+>$/, "", row)
    if (row !~ / @ [0-9a-f]+\)$/)
        sub(/\([^()]*\)( const)?$/, "", row)
    return row
}

BEGIN { OFS = "\t" }
/^Flat profile/ { part = "flat" }
/Call graph/ { part = "graph" }
/Index by function name/ { part = "" }

part == "flat" && $1 ~ /^[0-9.]+$/ {
    print name_in($0), $1, $3, ($4 ~ /^[0-9]+$/ ? $4 : 0) >"flat.tsv"
}

part == "graph" && /^-+$/ { caller = "" }
part == "graph" && /^\[/ && !/as a whole/ { caller = name_in($0) }
part == "graph" && /^ / && caller != "" {
    count = $1 ~ /\./ ? $3 : $1
    sub(/\/.*/, "", count)
    print caller, name_in($0), count >"arcs.tsv"
}
