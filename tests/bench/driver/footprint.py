"""The time and memory that each profiler adds to a whole run."""

from dataclasses import dataclass
from statistics import median

from profilers import UNPROFILED, Profiler
from programs import Program
from runs import Run, Runner


@dataclass(frozen=True)
class Footprint:
    wall_ms: float
    cpu_ms: float
    megabytes: float
    last_run: Run


def measure_footprints(runner: Runner, program: Program, turns: int) -> dict[Profiler, Footprint]:
    profilers = [UNPROFILED, *runner.settings.profilers]
    taken = [{each: runner.run(program, each) for each in profilers} for _ in range(turns)]

    def added(profiler: Profiler) -> Footprint:
        pairs = [(turn[profiler], turn[UNPROFILED]) for turn in taken]
        return Footprint(
            wall_ms=1e3 * median(run.wall - base.wall for run, base in pairs),
            cpu_ms=1e3 * median(run.cpu - base.cpu for run, base in pairs),
            megabytes=median(run.resident_bytes - base.resident_bytes for run, base in pairs) / 1e6,
            last_run=taken[-1][profiler],
        )

    return {profiler: added(profiler) for profiler in runner.settings.profilers}
