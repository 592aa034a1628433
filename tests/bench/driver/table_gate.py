"""How often `mcountx-report --against` finds a regression, and how often one that is not there."""

import statistics
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from commands import progress
from markdown import Report
from profilers import AUTO
from programs import helper
from runs import Runner
from settings import Settings
from table_noise import SLOWDOWN_PERCENT, STEPS

# For each of --repeats.
SLOWER_TRIALS = 5
SAME_TRIALS = 10
ROUNDS = 300
# The time limit, for each of --seconds.
TIME_LIMIT = 60


def write_build(folder: Path, program: Path, percent: int) -> Path:
    """A script stands for the build in which a tenth of the work has grown by that much."""
    script = folder / f"build-{percent}"
    script.write_text(f'#!/bin/sh\nexec "{program}" "$@" 0 {percent}\n')
    script.chmod(0o755)
    return script


def try_gate(words: list[object], trials: int, seconds: list[float]) -> list[str]:
    """Gives the report of each trial that found a regression."""
    alarms = []
    for _ in range(trials):
        start = time.monotonic()
        result = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)
        seconds.append(time.monotonic() - start)
        if result.returncode == 1:
            alarms.append(result.stdout)
        elif result.returncode:
            raise OSError(result.stderr)
    return alarms


def print_gate(settings: Settings, report: Report) -> None:
    tool = settings.runtime.parent / "tools" / "report" / "mcountx-report"
    if AUTO not in settings.profilers or not tool.exists():
        report.note(f"skipped gate: it needs the profiler auto, and {tool}")
        return
    rows = []
    with Runner(settings, report) as runner, TemporaryDirectory() as folder:
        program = runner.binary(helper("fifth"), AUTO)
        same, slower = (write_build(Path(folder), program, it) for it in (0, SLOWDOWN_PERCENT))
        gate = [tool, f"--time-limit={TIME_LIMIT * settings.seconds}", "--against", same, "--run"]
        tries, repeats = SLOWER_TRIALS * settings.repeats, SAME_TRIALS * settings.repeats
        for kind, steps in STEPS.items():
            progress(f"gating {kind} functions")
            seconds: list[float] = []
            reports = try_gate([*gate, slower, ROUNDS, steps], tries, seconds)
            found = sum("Slower\n  small:" in each for each in reports)
            alarms = len(try_gate([*gate, same, ROUNDS, steps], repeats, seconds))
            rows.append(
                [
                    kind,
                    f"{found} of {tries}" + report.target(found >= 0.9 * tries, "≥ 90%"),
                    f"{alarms} of {repeats}" + report.target(alarms <= repeats / 20, "≤ 5%"),
                    f"{statistics.median(seconds):.0f} s",
                    f"{max(seconds):.0f} s",
                ]
            )
    header = ["functions", "slowdown found", "false alarms", "median time", "longest"]
    report.table("Regressions found by --against", header, rows)
