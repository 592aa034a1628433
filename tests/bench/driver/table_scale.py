"""How time and memory grow with the number of functions and arcs."""

import struct
from pathlib import Path

from commands import Failure, progress
from footprint import measure_footprints
from markdown import Report
from profilers import UFTRACE
from programs import helper
from runs import Runner
from settings import Settings

# Copies of programs/scale.c, and the calls that one copy makes, each from its own call site.
SMALL, LARGE = 10, 100
CALLS_PER_COPY = 11_000
# Linear is 10, and quadratic 100. The rest allows for caches, sorting and tables that double.
MAX_GROWTH = 15


def recorded_calls(binary: Path, gmon: Path) -> int:
    """Adds up the arcs directly, since gprof would take many seconds."""
    if not gmon.exists():
        return 0
    address = "Q" if binary.read_bytes()[4] == 2 else "I"
    histogram, arc = struct.Struct(f"=x2{address}I20x"), struct.Struct(f"=x2{address}I")
    data, offset, calls = gmon.read_bytes(), 20, 0
    try:
        while offset < len(data):
            if data[offset] == 0:
                offset += histogram.size + 2 * histogram.unpack_from(data, offset)[2]
            else:
                calls += arc.unpack_from(data, offset)[2]
                offset += arc.size
    except struct.error as error:
        raise Failure(f"the gmon.out of {binary.name} is cut short") from error
    return calls


def growth(report: Report, small: float, large: float, is_target: bool) -> list[str]:
    if small <= 0:
        ratio = "too small to tell"
    elif is_target:
        ratio = report.at_most(large / small, MAX_GROWTH, 1)
    else:
        ratio = f"{large / small:.1f}"
    return [f"{small:.1f}", f"{large:.1f}", ratio]


def print_scale(settings: Settings, report: Report) -> None:
    progress("scale")
    rows = []
    with Runner(settings, report) as runner:
        smalls = measure_footprints(runner, helper("scale", SMALL), settings.repeats)
        larges = measure_footprints(runner, helper("scale", LARGE), settings.repeats)
        for profiler, large in larges.items():
            small, ours, run = smalls[profiler], bool(profiler.mode), large.last_run
            recorded = ""
            if profiler != UFTRACE:
                calls = recorded_calls(run.binary, run.directory / "gmon.out")
                recorded = f"{calls:,}"
                if ours:
                    recorded += report.target(calls >= LARGE * CALLS_PER_COPY, "all")
            time = growth(report, small.cpu_ms, large.cpu_ms, ours)
            memory = growth(report, small.megabytes, large.megabytes, ours)
            rows.append([profiler.name, *time, *memory, recorded])
    report.table(
        "Added at scale: 10,000 functions and 110,000 arcs, then ten times as many",
        ["profiler", "CPU ms", "CPU ms, ×10", "growth", "MB", "MB, ×10", "growth", "calls, ×10"],
        rows,
    )
