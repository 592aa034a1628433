"""One measured run of a program, in a directory of its own."""

import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from builds import build
from commands import execute
from markdown import Report
from profilers import Profiler
from programs import Program, helper
from settings import Settings


@dataclass(frozen=True)
class Run:
    binary: Path
    directory: Path
    stdout: str
    wall: float
    # With the wrapper's, if it counts: uftrace's recorder is part of what uftrace costs.
    cpu: float
    resident_bytes: float


def in_turn(profilers: list[Profiler], turn: int) -> list[Profiler]:
    """Every other turn goes backwards, so that no profiler gains from its place."""
    return profilers[::-1] if turn % 2 else profilers


class Runner:
    """Keeps the files of its runs until the end of its `with` block."""

    def __init__(self, settings: Settings, report: Report) -> None:
        self.settings = settings
        self.report = report
        self.measure = build(settings, helper("measure"))
        self.binaries: dict[tuple[Program, Profiler], Path] = {}
        self.scratch = tempfile.TemporaryDirectory(prefix="runs.", dir=settings.cache)

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *exception: object) -> None:
        self.scratch.cleanup()

    def binary(self, program: Program, profiler: Profiler) -> Path:
        if (program, profiler) not in self.binaries:
            self.binaries[program, profiler] = build(self.settings, program, profiler)
        return self.binaries[program, profiler]

    def run(
        self,
        program: Program,
        profiler: Profiler,
        arguments: Sequence[object] = (),
        variables: Sequence[str] = (),
        meeting: Sequence[str] = (),
    ) -> Run:
        binary = self.binary(program, profiler)
        directory = Path(tempfile.mkdtemp(dir=self.scratch.name))
        variables = [*variables, *profiler.variables]
        if profiler.mode:
            variables = [*variables, f"MCOUNTX_MODE={profiler.mode}"]
        measure, wrapper = [self.measure, *meeting, "usage", *variables], list(profiler.wrapper)
        start = measure + wrapper if profiler.wrapper_counts else wrapper + measure
        stdout, stderr = execute([*start, binary, *map(str, arguments)], cwd=directory)
        if stderr:
            self.report.note(f"{program.name} under {profiler.name} said: {stderr[:400]}")
        wall, cpu, resident_bytes = map(float, (directory / "usage").read_text().split())
        return Run(binary, directory, stdout, wall, cpu, resident_bytes)

    def side_by_side(
        self, workload: Program, pair: list[Profiler], rounds: int
    ) -> dict[Profiler, Run]:
        """Both at once on one CPU, so that they meet the same changes in the machine's speed."""
        for profiler in pair:
            self.binary(workload, profiler)
        one_cpu = {max(os.sched_getaffinity(0))}
        fifo = os.path.join(tempfile.mkdtemp(dir=self.scratch.name), "start")
        os.mkfifo(fifo)

        def run(profiler: Profiler, end: str) -> Run:
            return self.run(workload, profiler, [rounds], meeting=[end, fifo])

        with ThreadPoolExecutor(len(pair), "", os.sched_setaffinity, (0, one_cpu)) as pool:
            return dict(zip(pair, pool.map(run, pair, ["-r", "-w"])))

    def rounds_within(
        self, workload: Program, profiler: Profiler, seconds: float, most: int = 1 << 20
    ) -> int:
        rounds = 1
        while True:
            cpu = self.run(workload, profiler, [rounds]).cpu
            if cpu >= seconds / 8 or rounds >= most:
                return max(1, min(most, round(rounds * seconds / cpu)))
            rounds *= 3
