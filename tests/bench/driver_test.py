"""The driver's arithmetic, and its reading of real builds. driver.test runs this."""

import unittest
from pathlib import Path

from accuracy import error, fold_into_callers
from commands import output
from readers import read_gprof
from reference import reference_times
from settings import tool
from symbols import symbols_of

SOURCE = """
volatile int sink;
static inline __attribute__((always_inline)) void inlined(void) { sink = 1; }
__attribute__((noinline)) void kept(void) { inlined(); }
__attribute__((noinline)) void part(void) __asm__("kept.part.0");
__attribute__((noinline)) void orphan(void) __asm__("gone.isra.0");
void part(void) { sink = 2; }
void orphan(void) { sink = 3; }
__attribute__((noinline)) void pong(int n);
__attribute__((noinline)) void ping(int n) { kept(); if (n) pong(n - 1); sink = 4; }
void pong(int n) { ping(n); sink = 5; }
int main(void) { ping(3); kept(); return 0; }
"""


def build(name, *flags):
    output([*tool("CC", "gcc"), "-g", "-O1", *flags, "-xc", "-", "-o", name], stdin=SOURCE)
    return Path(name).resolve()


class DriverTest(unittest.TestCase):
    def test_error_is_half_the_sum_of_differences_in_share(self):
        self.assertAlmostEqual(error({"a": 3, "b": 1}, {"a": 20, "b": 10, "c": 10}), 0.25)
        self.assertAlmostEqual(error({"a": 1, "b": 2}, {"a": 10, "b": 20}), 0)
        self.assertEqual(error({}, {"a": 1}), 1)

    def test_hidden_functions_fold_through_chains_and_cycles(self):
        calls = {("a", "x"): 3, ("b", "x"): 1, ("x", "y"): 1, ("y", "x"): 1, ("y", "y"): 9}
        folded = fold_into_callers({"a": 1, "y": 8}, calls, {"a", "b"})
        self.assertAlmostEqual(folded["a"], 7)
        self.assertAlmostEqual(folded["b"], 2)

    def test_reference_folds_clones_and_names_inlined_functions_on_request(self):
        binary = build("plain")
        rows = (line.split() for line in output([*tool("NM", "nm"), binary]).splitlines())
        at = {row[2]: int(row[0], 16) for row in rows if len(row) == 3}
        samples = {
            (at["kept"], at["main"]): 1,
            (at["kept.part.0"], at["main"]): 2,
            (at["gone.isra.0"], at["ping"], at["main"]): 4,
            (): 8,
        }
        visible = symbols_of(binary).functions | {"inlined"}
        rest = {"ping": 4, "mcountx_outside": 8}
        self.assertEqual(reference_times(samples, binary, visible, False), {"kept": 3, **rest})
        self.assertEqual(
            reference_times(samples, binary, visible, True), {"inlined": 1, "kept": 2, **rest}
        )
        as_in_fortran = reference_times(samples, binary, {"__words_MOD_inlined"}, True)
        self.assertEqual(as_in_fortran["__words_MOD_inlined"], 1)

    def test_gprof_arcs_are_read_through_cycles_and_summed(self):
        binary = build("profiled", "-pg", "-falign-functions=32")
        output([binary])
        self.assertEqual(
            read_gprof(binary, [Path("gmon.out")] * 2).calls,
            {
                ("main", "ping"): 2,
                ("main", "kept"): 2,
                ("ping", "kept"): 8,
                ("ping", "pong"): 6,
                ("pong", "ping"): 6,
            },
        )


unittest.main()
