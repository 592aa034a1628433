// about: a JavaScript interpreter: thousands of small C functions, recursion, longjmp
// flags: -O2 -I/usr/share/duktape -lm
// needs: duktape-dev
#include <duktape.c> // NOLINT(bugprone-suspicious-include): the interpreter is what is profiled
#include <stdio.h>
#include <stdlib.h>

static const char script[] =
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\n"
    "function round(seed) {\n"
    "  var rows = [], seen = {}, caught = 0, i;\n"
    "  for (i = 0; i < 4000; i++) {\n"
    "    seed = (seed * 16807) % 2147483647;\n"
    "    rows.push({ id: seed, name: 'row-' + seed.toString(36), tags: [i, i % 7] });\n"
    "  }\n"
    "  rows.sort(function (a, b) { return a.id - b.id; });\n"
    "  JSON.parse(JSON.stringify(rows)).forEach(function (row) {\n"
    "    seen[row.name.replace(/[0-9]+/g, '#')] = row.tags[1];\n"
    "    try { if (row.id % 16 == 0) throw new Error('skip'); } catch (e) { caught++; }\n"
    "  });\n"
    "  return Object.keys(seen).length + caught + fib(23);\n"
    "}\n"
    "var total = 0;\n"
    "for (var r = 1; r <= rounds; r++) total += round(r);\n"
    "total;\n";

int main(int argc, char **argv)
{
    duk_context *js = duk_create_heap_default();
    duk_push_int(js, argc > 1 ? atoi(argv[1]) : 1);
    duk_put_global_string(js, "rounds");
    int failed = duk_peval_string(js, script);
    puts(duk_safe_to_string(js, -1));
    duk_destroy_heap(js);
    return failed;
}
