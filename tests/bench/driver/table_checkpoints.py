"""What checkpoints cost a large program, and how much of its run a kill would lose."""

import platform
import struct
from statistics import median

from commands import progress
from markdown import Report
from profilers import Profiler
from programs import helper
from runs import Runner
from settings import Settings

THREADS = [0, 30]
# For each of --seconds.
SECONDS = 20
MAX_PAUSE_MS = 2
MAX_CPU_PERCENT = 1
MAX_AGE_SECONDS = 5
MAX_MEGABYTES = 100
# See doc/file-format.md: the run is the first section, and this is its 23rd field.
CHECKPOINT_NS_OFFSET = 32 + 8 * 22


def measure(runner: Runner, profiler: Profiler, threads: int) -> list[float]:
    run = runner.run(helper("pauses"), profiler, [threads, SECONDS * runner.settings.seconds])
    held_cpu, held, age = map(float, run.stdout.split())
    companion = run.directory / "gmon.out.mcx"
    (cost,) = struct.unpack_from("<Q", companion.read_bytes(), CHECKPOINT_NS_OFFSET)
    return [1e3 * held_cpu, 1e3 * held, 100 * cost / 1e9 / run.cpu, age, run.resident_bytes / 1e6]


def print_checkpoints(settings: Settings, report: Report) -> None:
    if platform.machine() != "x86_64":
        report.note("skipped checkpoints: the program is for x86-64")
        return
    rows = []
    with Runner(settings, report) as runner:
        for profiler in (each for each in settings.profilers if each.judged and each.mode == "auto"):
            for threads in THREADS:
                progress(f"checkpoints after {threads} threads")
                turns = [measure(runner, profiler, threads) for _ in range(min(3, settings.repeats))]
                held_cpu, held, percent, age, megabytes = map(median, zip(*turns))
                rows.append(
                    [
                        str(threads),
                        f"{held_cpu:.2f}",
                        report.at_most(held, MAX_PAUSE_MS),
                        report.at_most(percent, MAX_CPU_PERCENT),
                        report.at_most(age, MAX_AGE_SECONDS),
                        report.at_most(megabytes, MAX_MEGABYTES),
                    ]
                )
    header = ["ended threads", "longest pause, CPU ms", "elapsed ms", "% of CPU time"]
    header += ["oldest profile, s", "resident MB"]
    report.table("Checkpoints of 50,000 functions", header, rows)
