"""Running one workload under every profiler, in turns."""

import shutil
from dataclasses import dataclass, field
from statistics import median
from typing import Optional

from accuracy import OVERHEAD, Comparison, compare
from builds import hook_flags
from commands import Failure, progress
from profilers import UFTRACE, UNPROFILED, Profiler
from programs import Program, helper
from readers import Profile, add_uftrace, read_gprof
from reference import Samples, read_samples
from runs import Run, Runner, in_turn

# In a lean build, the nearest function with hooks may be far up the stack.
FRAMES = "SAMPLER_FRAMES=64"


@dataclass(frozen=True)
class Quality:
    total_over_cpu: float
    functions_over_unprofiled: float
    overhead_share: float
    comparison: Comparison


@dataclass(frozen=True)
class Result:
    slowdown: float
    # None where only the cost is measured.
    quality: Optional[Quality]

    def known_quality(self) -> Quality:
        if not self.quality:
            raise Failure("no profile was read")
        return self.quality


Results = dict[Profiler, Result]
Measured = dict[Program, Results]


@dataclass
class Series:
    """The runs of one profiler."""

    rounds: int
    expected_output: str
    runs: list[Run] = field(default_factory=list)
    slowdowns: list[float] = field(default_factory=list)
    traced: Profile = field(default_factory=Profile)


class Trial:
    def __init__(self, runner: Runner, workload: Program) -> None:
        self.runner = runner
        self.workload = workload
        self.profilers = [each for each in runner.settings.profilers if each.suits(workload.source)]
        self.rounds = runner.rounds_within(workload, UNPROFILED, runner.settings.seconds)
        self.plain = runner.run(workload, UNPROFILED, [self.rounds])
        self.sampled: tuple[list[Run], list[Run]] = ([], [])
        self.series: dict[Profiler, Series] = {}

    def start_series(self, profiler: Profiler) -> Series:
        seconds = self.runner.settings.seconds * profiler.allowance
        rounds = self.runner.rounds_within(self.workload, profiler, seconds, self.rounds)
        if rounds == self.rounds:
            return Series(rounds, self.plain.stdout)
        return Series(rounds, self.runner.run(self.workload, UNPROFILED, [rounds]).stdout)

    def run_profiled(self, profiler: Profiler) -> None:
        # A series that fails is dropped.
        series = self.series.pop(profiler, None) or self.start_series(profiler)
        pair = in_turn([profiler, UNPROFILED], len(series.slowdowns))
        runs = self.runner.side_by_side(self.workload, pair, max(1, series.rounds // 2))
        series.slowdowns.append(runs[profiler].cpu / runs[UNPROFILED].cpu)
        shutil.rmtree(runs[profiler].directory)
        if not profiler.cost_only:
            self.keep_profile(profiler, series)
        self.series[profiler] = series

    def keep_profile(self, profiler: Profiler, series: Series) -> None:
        run = self.runner.run(self.workload, profiler, [series.rounds])
        if run.stdout != series.expected_output:
            raise Failure(f"printed {run.stdout!r}, not {series.expected_output!r}")
        if profiler == UFTRACE:
            add_uftrace(series.traced, run.directory)
            shutil.rmtree(run.directory)
        series.runs.append(run)

    def run_reference(self, runs: list[Run]) -> None:
        preload = f"LD_PRELOAD={self.runner.binary(helper('sampler'), UNPROFILED)}"
        runs.append(self.runner.run(self.workload, UNPROFILED, [self.rounds], [preload, FRAMES]))

    def run_all(self) -> None:
        settings = self.runner.settings
        for repeat in range(settings.repeats):
            progress(f"{self.workload.name}: {repeat + 1} of {settings.repeats}")
            self.run_reference(self.sampled[0])
            for profiler in in_turn(self.profilers, repeat):
                if repeat == 0 or profiler in self.series:
                    # That another profiler breaks a program is a result, and no fault here.
                    what = f"{self.workload.name} under {profiler.name}"
                    with self.runner.report.attempt(what, excused=not profiler.mode):
                        self.run_profiled(profiler)
            self.run_reference(self.sampled[1])

    def references(self) -> list[Samples]:
        return [read_samples(run.directory / "samples" for run in runs) for runs in self.sampled]

    def result(self, profiler: Profiler) -> Result:
        slowdown = median(self.series[profiler].slowdowns)
        return Result(slowdown, None if profiler.cost_only else self.quality(profiler, slowdown))

    def quality(self, profiler: Profiler, slowdown: float) -> Quality:
        series = self.series[profiler]
        binary = series.runs[0].binary
        if profiler == UFTRACE:
            profile = series.traced
        else:
            profile = read_gprof(binary, [run.directory / "gmon.out" for run in series.runs])
        flags, plain = hook_flags(self.workload, profiler.hook), self.plain.binary
        total = sum(profile.seconds.values())
        cpu = sum(run.cpu for run in series.runs)
        return Quality(
            total_over_cpu=total / cpu,
            functions_over_unprofiled=(total - profile.seconds.get(OVERHEAD, 0)) / cpu * slowdown,
            overhead_share=profile.seconds.get(OVERHEAD, 0) / total if total else 0,
            comparison=compare(profile, binary, flags, self.references(), plain),
        )
