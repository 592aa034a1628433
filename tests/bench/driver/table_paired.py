"""Whether any workload is slower than under the baseline build."""

import shutil
from statistics import quantiles

from builds import ready_workloads
from commands import Failure, progress
from markdown import Report
from profilers import Profiler
from programs import Program
from runs import Runner, in_turn
from settings import Settings

# Many short turns: each of --repeats is this many, and they share --seconds.
TURNS = 5


def cpu_ratios(runner: Runner, workload: Program, profiler: Profiler) -> list[float]:
    rounds = runner.rounds_within(workload, profiler.twin, runner.settings.seconds / TURNS)
    ratios = []
    for turn in range(TURNS * runner.settings.repeats):
        runs = runner.side_by_side(workload, in_turn([profiler, profiler.twin], turn), rounds)
        ours, theirs = runs[profiler], runs[profiler.twin]
        if ours.stdout != theirs.stdout:
            raise Failure(f"printed {ours.stdout!r}, not {theirs.stdout!r}")
        ratios.append(ours.cpu / theirs.cpu)
        for run in runs.values():
            shutil.rmtree(run.directory)
    return ratios


def print_paired(settings: Settings, report: Report) -> None:
    rows = []
    for workload in ready_workloads(settings, report):
        for profiler in (each for each in settings.profilers if each.judged):
            what = f"{workload.name} under {profiler.name}"
            progress(what)
            with report.attempt(what), Runner(settings, report) as runner:
                low, middle, high = quantiles(cpu_ratios(runner, workload, profiler))
                figures = [f"{middle:.3f}", report.at_most(low, 1, 3), f"{high:.3f}"]
                rows.append([workload.name, profiler.name, *figures])
    header = ["workload", "profiler", "median", "lower quartile", "upper quartile"]
    report.table("CPU time over the baseline's", header, rows)
