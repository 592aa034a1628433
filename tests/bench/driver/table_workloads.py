"""Slowdown, totals and accuracy on whole programs."""

from typing import Callable

from accuracy import Comparison, error
from builds import ready_workloads
from markdown import Report, code
from profilers import AUTO, AUTO_INSTRUMENT, EMPTY_INSTRUMENT, GLIBC, LIGHT, PG, Profiler
from programs import Program
from runs import Runner
from settings import Settings
from trials import Measured, Results, Trial

MAX_SLOWDOWN = 1.35
MAX_SLOWDOWNS = {"duktape": 1.4, "lua": 1.4}
MAX_LIGHT_SLOWDOWN = 1.15
MAX_OVER_EMPTY_HOOKS = 1.5
TOTAL_TOLERANCE = 0.03
FUNCTIONS_TOLERANCE = 0.1
MAX_ERROR_ABOVE_FLOOR = 0.05
NAME_WIDTH = 110

# A heading, the profiler that the column needs, and what makes a cell.
Cell = Callable[[Report, Program, Profiler, Results], str]
Column = tuple[str, Profiler, Cell]


def slowdown(report: Report, workload: Program, profiler: Profiler, results: Results) -> str:
    figure = results[profiler].slowdown
    if profiler == LIGHT:
        return report.at_most(figure, MAX_LIGHT_SLOWDOWN)
    if profiler != AUTO:
        return f"{figure:.2f}"
    text = report.at_most(figure, MAX_SLOWDOWNS.get(workload.name, MAX_SLOWDOWN))
    if GLIBC in results:
        text += report.target(figure <= results[GLIBC].slowdown, "≤ glibc")
    return text


def over_empty(report: Report, _: Program, profiler: Profiler, results: Results) -> str:
    if EMPTY_INSTRUMENT not in results:
        return ""
    ratio = results[profiler].slowdown / results[EMPTY_INSTRUMENT].slowdown
    return report.at_most(ratio, MAX_OVER_EMPTY_HOOKS)


def total(report: Report, _: Program, profiler: Profiler, results: Results) -> str:
    ratio = results[profiler].known_quality().total_over_cpu
    return report.near_one(ratio, TOTAL_TOLERANCE) if profiler.judged else f"{ratio:.2f}"


def functions(report: Report, _: Program, profiler: Profiler, results: Results) -> str:
    ratio = results[profiler].known_quality().functions_over_unprofiled
    return report.near_one(ratio, FUNCTIONS_TOLERANCE) if profiler == AUTO else f"{ratio:.2f}"


def overhead(_: Report, __: Program, profiler: Profiler, results: Results) -> str:
    return f"{results[profiler].known_quality().overhead_share:.0%}"


def wrong(report: Report, _: Program, profiler: Profiler, results: Results) -> str:
    comparison = results[profiler].known_quality().comparison
    if profiler != AUTO:
        return f"{comparison.error:.3f}"
    return report.at_most(comparison.error, comparison.noise_floor + MAX_ERROR_ABOVE_FLOOR, 3)


def floor(_: Report, __: Program, profiler: Profiler, results: Results) -> str:
    return f"{results[profiler].known_quality().comparison.noise_floor:.3f}"


def print_columns(report: Report, title: str, measured: Measured, columns: list[Column]) -> None:
    def text(workload: Program, profiler: Profiler, cell: Cell) -> str:
        if profiler in measured[workload]:
            return cell(report, workload, profiler, measured[workload])
        return "failed" if profiler.suits(workload.source) else ""

    rows = [[each.name, *(text(each, *column[1:]) for column in columns)] for each in measured]
    if columns:
        report.table(title, ["workload", *(column[0] for column in columns)], rows)


def print_figures(settings: Settings, report: Report, measured: Measured) -> None:
    plain = [each for each in settings.profilers if each.hook in ("", PG)]
    read = [each for each in plain if not each.cost_only]
    print_columns(report, "Slowdown", measured, [(each.name, each, slowdown) for each in plain])

    totals: list[Column] = [(f"{each.name}: total", each, total) for each in read]
    totals += [(f"{each.name}: functions", each, functions) for each in read]
    totals += [(f"{each.name}: overhead", each, overhead) for each in read if each == AUTO]
    print_columns(report, "Totals", measured, totals)

    errors: list[Column] = [(each.name, each, wrong) for each in read]
    errors += [("noise floor", each, floor) for each in read[:1]]
    print_columns(report, "Error", measured, errors)

    others: list[Column] = []
    for each in (each for each in settings.profilers if each not in plain):
        others.append((each.name, each, slowdown))
        if each == AUTO_INSTRUMENT:
            others.append(("over empty", each, over_empty))
        if not each.cost_only:
            others.append(("its error", each, wrong))
    print_columns(report, "Slowdown and error with -finstrument-functions", measured, others)


def comparisons(results: Results) -> dict[Profiler, Comparison]:
    return {each: result.quality.comparison for each, result in results.items() if result.quality}


def print_known_splits(settings: Settings, report: Report, measured: Measured) -> None:
    profilers = [each for each in settings.profilers if not each.cost_only and not each.suffix]
    rows = []
    for workload, results in measured.items():
        if (compared := comparisons(results)) and (split := workload.known_split()):
            reference = next(iter(compared.values())).references[0]
            row = [workload.name, f"{error(reference, split):.3f}"]
            for profiler in profilers:
                comparison = compared.get(profiler)
                row.append(f"{error(comparison.times, split):.3f}" if comparison else "failed")
            rows.append(row)
    header = ["workload", "reference", *(profiler.name for profiler in profilers)]
    report.table("Error against a split known by construction", header, rows)


def print_differences(report: Report, workload: Program, results: Results, count: int) -> None:
    for profiler, comparison in comparisons(results).items():
        report.table(
            f"Largest differences: {workload.name} under {profiler.name}",
            ["reference", "profile", "difference", "function"],
            [
                [f"{true:.1%}", f"{ours:.1%}", f"{ours - true:+.1%}", code(shorten(name))]
                for name, true, ours in comparison.largest_differences(count)
            ],
        )


def shorten(name: str) -> str:
    """Drops template arguments, which would hide the function's own name."""
    depth, kept = 0, ""
    for character in name:
        depth -= character == ">" and depth > 0
        if depth == 0:
            kept += character
        depth += character == "<" and not kept.rstrip("<").endswith("operator")
    return kept[:NAME_WIDTH]


def measure(settings: Settings, report: Report, workload: Program) -> Results:
    results: Results = {}
    with report.attempt(workload.name), Runner(settings, report) as runner:
        trial = Trial(runner, workload)
        trial.run_all()
        for profiler in trial.series:
            with report.attempt(f"{workload.name} under {profiler.name}"):
                results[profiler] = trial.result(profiler)
    return results


def print_workloads(settings: Settings, report: Report) -> None:
    workloads = ready_workloads(settings, report)
    measured = {workload: measure(settings, report, workload) for workload in workloads}
    print_figures(settings, report, measured)
    print_known_splits(settings, report, measured)
    for workload, results in measured.items():
        print_differences(report, workload, results, settings.differences)
