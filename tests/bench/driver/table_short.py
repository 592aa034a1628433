"""What a run of a few milliseconds costs, where nearly every call is the first of its kind."""

import shutil
from statistics import median

from builds import ready_workloads
from commands import progress
from markdown import Report
from profilers import AUTO, GLIBC, UNPROFILED, Profiler
from programs import Program
from runs import Runner, in_turn
from settings import Settings

# These have a start-up of their own, which is all that they do with no rounds.
INTERPRETERS = ("duktape", "lua", "sqlite")
MAX_OVER_GLIBC = 1.5
TURNS = 10


def milliseconds(runner: Runner, workload: Program, rounds: int) -> dict[Profiler, float]:
    profilers = [UNPROFILED, *runner.settings.profilers]
    taken: dict[Profiler, list[float]] = {profiler: [] for profiler in profilers}
    for turn in range(TURNS * runner.settings.repeats):
        for profiler in in_turn(profilers, turn):
            run = runner.run(workload, profiler, [rounds])
            taken[profiler].append(1e3 * run.cpu)
            shutil.rmtree(run.directory)
    return {profiler: median(times) for profiler, times in taken.items()}


def print_short(settings: Settings, report: Report) -> None:
    compared = AUTO in settings.profilers and GLIBC in settings.profilers
    rows = []
    for workload in ready_workloads(settings, report):
        if workload.known_split():
            continue
        progress(f"short runs of {workload.name}")
        with report.attempt(workload.name), Runner(settings, report) as runner:
            for rounds in [0, 1] if workload.name in INTERPRETERS else [1]:
                costs = milliseconds(runner, workload, rounds)
                row = [workload.name, str(rounds), *(f"{cost:.1f}" for cost in costs.values())]
                if compared:
                    row.append(report.at_most(costs[AUTO] / costs[GLIBC], MAX_OVER_GLIBC))
                rows.append(row)
    header = ["workload", "rounds", *(each.name for each in [UNPROFILED, *settings.profilers])]
    report.table("CPU milliseconds of a short run", header + ["auto / glibc"] * compared, rows)
