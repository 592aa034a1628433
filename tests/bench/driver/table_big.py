"""What big programs pay for their first calls, their records and their exit."""

import shutil
from dataclasses import astuple, dataclass
from operator import sub
from statistics import median

from builds import copy_library
from commands import progress
from markdown import Report
from profilers import AUTO, GLIBC, UNPROFILED, Profiler
from programs import ARCS_PER_COPY, ARCS_PER_LIBRARY, big, helper
from readers import recorded_calls
from runs import Runner, in_turn
from settings import Settings

MAX_MILLISECONDS = 30


@dataclass(frozen=True)
class Case:
    name: str
    # Of programs/scale.c.
    copies: int
    libraries: int = 0
    threads: int = 0
    # For each of --repeats.
    turns: int = 1

    @property
    def arcs(self) -> int:
        """An arc counts once for each thread that runs it."""
        return (1 + self.threads) * self.copies * ARCS_PER_COPY + self.libraries * ARCS_PER_LIBRARY


TARGETED = Case("55,000 arcs", 5, turns=3)
CASES = [
    TARGETED,
    Case("1,100,000 arcs", 100),
    Case("200 libraries", 0, libraries=200),
    Case("64 threads", 1, threads=64),
]


@dataclass(frozen=True)
class Cost:
    cpu: float
    exit_cpu: float
    memory: float

    def __sub__(self, other: "Cost") -> "Cost":
        return Cost(*map(sub, astuple(self), astuple(other)))


Turn = dict[Profiler, Cost]


def run_once(runner: Runner, case: Case, profiler: Profiler, calls: dict[Profiler, int]) -> Cost:
    """Counts the calls in each profiler's first profile, and leaves no files."""
    arguments: list[object] = ["threads", case.threads] if case.threads else ["load"]
    if case.libraries:
        arguments += copy_library(runner.binary(helper("library"), profiler), case.libraries)
    run = runner.run(big(case.copies), profiler, arguments)
    if profiler not in calls:
        files = (path for path in run.directory.glob("gmon.out*") if path.suffix != ".mcx")
        calls[profiler] = sum(recorded_calls(run.binary, path) for path in files)
    shutil.rmtree(run.directory)
    return Cost(run.cpu, run.cpu - float(run.stdout), run.resident_bytes)


def added(turns: list[Turn], profiler: Profiler) -> Cost:
    costs = [turn[profiler] - turn[UNPROFILED] for turn in turns]
    return Cost(
        median(cost.cpu for cost in costs),
        median(cost.exit_cpu for cost in costs),
        median(cost.memory for cost in costs),
    )


def against_glibc(turns: list[Turn], profiler: Profiler) -> list[str]:
    """Whole runs, since what glibc adds is too little to divide by."""
    if profiler == GLIBC:
        return ["", ""]
    return [
        f"{median(turn[profiler].cpu / turn[GLIBC].cpu for turn in turns):.1f}",
        f"{median(turn[profiler].memory / turn[GLIBC].memory for turn in turns):.1f}",
    ]


def against_baseline(turns: list[Turn], profiler: Profiler) -> list[str]:
    if not profiler.judged:
        return ["", ""]
    ours, theirs = added(turns, profiler), added(turns, profiler.twin)
    return [f"{ours.cpu / theirs.cpu:.2f}", f"{ours.memory / theirs.memory:.2f}"]


def case_rows(runner: Runner, case: Case) -> list[list[str]]:
    progress(case.name)
    settings, report = runner.settings, runner.report
    profilers = [profiler for profiler in settings.profilers if not profiler.wrapper]
    calls: dict[Profiler, int] = {}
    turns = [
        {each: run_once(runner, case, each, calls) for each in in_turn([UNPROFILED, *profilers], n)}
        for n in range(case.turns * settings.repeats)
    ]
    rows = []
    for profiler in profilers:
        cost = added(turns, profiler)
        row = [case.name, profiler.name, f"{cost.cpu * 1e3:.1f}", f"{cost.exit_cpu * 1e3:.1f}"]
        row += [f"{cost.cpu * 1e6 / case.arcs:.2f}", f"{cost.memory / 1e6:.1f}"]
        row += [f"{cost.memory / case.arcs:.0f}", f"{calls[profiler]:,}"]
        if profiler.judged:
            row[-1] += report.target(calls[profiler] >= case.arcs, "all")
        if (case, profiler) == (TARGETED, AUTO):
            row[2] = report.at_most(cost.cpu * 1e3, MAX_MILLISECONDS, 1)
        if GLIBC in profilers:
            row += against_glibc(turns, profiler)
        if settings.baseline:
            row += against_baseline(turns, profiler)
        rows.append(row)
    return rows


def print_big(settings: Settings, report: Report) -> None:
    rows = []
    for case in CASES:
        if case.arcs <= settings.max_arcs:
            with report.attempt(case.name), Runner(settings, report) as runner:
                rows += case_rows(runner, case)
    header = ["program", "profiler", "CPU ms", "at exit", "µs an arc"]
    header += ["MB", "bytes an arc", "calls"]
    if GLIBC in settings.profilers:
        header += ["CPU / glibc", "MB / glibc"]
    if settings.baseline:
        header += ["CPU / baseline", "MB / baseline"]
    report.table("Added to big programs", header, rows)
