"""What one call costs."""

import os
import shutil
from collections import defaultdict
from statistics import median

from commands import progress
from markdown import Report
from profilers import AUTO, GLIBC, UFTRACE, UNPROFILED, Profiler
from programs import helper
from runs import Runner
from settings import Settings

THREADS = min(8, max(2, len(os.sched_getaffinity(0))))
# The kind of call, and how many threads make it.
Case = tuple[str, int]
CASES = [("leaf", 1), ("recursive", 1), ("leaf", THREADS), ("recursive", THREADS)]
COUNTER = ("counter", 1)

MAX_TIMED_OVER_COUNTER = 1.5
MAX_TIMED_OVER_UFTRACE = 0.25
MAX_COUNTED_OVER_GLIBC = 0.5

Costs = dict[tuple[Profiler, Case], float]


def measure(settings: Settings, report: Report) -> Costs:
    """Many short turns, so that a slow spell of the machine falls on every profiler."""
    jobs = [(profiler, case) for case in CASES for profiler in [UNPROFILED, *settings.profilers]]
    taken: dict[tuple[Profiler, Case], list[float]] = defaultdict(list)
    with Runner(settings, report) as runner:
        for _ in range(3 * settings.repeats):
            for profiler, case in [(UNPROFILED, COUNTER), *jobs]:
                run = runner.run(helper("calls"), profiler, [*case, settings.seconds / 20])
                taken[profiler, case].append(float(run.stdout))
                shutil.rmtree(run.directory)
    return {job: median(nanoseconds) for job, nanoseconds in taken.items()}


def ratio_rows(settings: Settings, report: Report, costs: Costs) -> list[list[str]]:
    def added(profiler: Profiler, case: Case) -> float:
        return costs[profiler, case] - costs[UNPROFILED, case]

    def add_row(profiler: Profiler, name: str, units: list[float], limit: float) -> None:
        ratios = [added(profiler, case) / unit for case, unit in zip(CASES, units)]
        rows.append([f"{profiler.name} / {name}", *(report.at_most(r, limit) for r in ratios)])

    rows: list[list[str]] = []
    if AUTO in settings.profilers and GLIBC in settings.profilers:
        # With one thread: glibc drops the calls that find another thread in its hook.
        alone = [added(GLIBC, (kind, 1)) for kind, _ in CASES]
        add_row(AUTO, "glibc on one thread", alone, MAX_COUNTED_OVER_GLIBC)
    for profiler in (each for each in settings.profilers if each.judged):
        if settings.baseline:
            ratios = [added(profiler, case) / added(profiler.twin, case) for case in CASES]
            rows.append([f"{profiler.name} / baseline", *(f"{ratio:.2f}" for ratio in ratios)])
        if profiler.mode == "exact":
            counter = [costs[UNPROFILED, COUNTER]] * len(CASES)
            add_row(profiler, "two counter reads", counter, MAX_TIMED_OVER_COUNTER)
            if UFTRACE in settings.profilers:
                traced = [added(UFTRACE, case) for case in CASES]
                add_row(profiler, "uftrace", traced, MAX_TIMED_OVER_UFTRACE)
    return rows


def print_calls(settings: Settings, report: Report) -> None:
    progress("calls")
    costs = measure(settings, report)
    columns = [kind if threads == 1 else f"{kind}, {threads} threads" for kind, threads in CASES]
    rows = [
        [profiler.name, *(f"{costs[profiler, case]:.1f}" for case in CASES)]
        for profiler in [UNPROFILED, *settings.profilers]
    ]
    rows.append(["two bare counter reads", f"{costs[UNPROFILED, COUNTER]:.1f}", "", "", ""])
    report.table("Nanoseconds per call", ["profiler", *columns], rows)
    report.table("Time added to a call", ["ratio", *columns], ratio_rows(settings, report, costs))
