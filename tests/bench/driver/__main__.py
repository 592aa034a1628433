"""`make bench`. doc/benchmarks.md explains the method."""

import os
import platform
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from builds import compiler_version, ready_workloads
from markdown import Report
from settings import Settings, parse_settings, tool
from table_big import print_big
from table_calls import print_calls
from table_checkpoints import print_checkpoints
from table_fork import print_fork
from table_gate import print_gate
from table_inclusive import print_inclusive
from table_noise import print_noise
from table_page import print_page
from table_openmp import print_openmp
from table_paired import print_paired
from table_short import print_short
from table_startup import print_startup
from table_workloads import print_workloads

PRINTERS = {
    "calls": print_calls,
    "startup": print_startup,
    "workloads": print_workloads,
    "short": print_short,
    "inclusive": print_inclusive,
    "big": print_big,
    "fork": print_fork,
    "checkpoints": print_checkpoints,
    "openmp": print_openmp,
    "noise": print_noise,
    "gate": print_gate,
    "page": print_page,
    "paired": print_paired,
}


def without_missing_profilers(settings: Settings, report: Report) -> Settings:
    present = []
    for profiler in settings.profilers:
        if profiler.mode and not (settings.runtime / "libmcountx.so").exists():
            report.note(f"skipped mcountx: no libmcountx.so in {settings.runtime} (see --runtime)")
        elif profiler.wrapper and not shutil.which(profiler.wrapper[0]):
            report.note(f"skipped {profiler.name}: it is not installed")
        else:
            present.append(profiler)
    return replace(settings, profilers=present)


def conditions(settings: Settings) -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, "
        f"load {os.getloadavg()[0]:.1f} at the start; {compiler_version(tool('CC', 'gcc')[0])}; "
        f"{' '.join(platform.libc_ver())}; "
        f"`--seconds {settings.seconds:g} --repeats {settings.repeats}`."
    )


def for_table(settings: Settings, table: str) -> Settings:
    kept = [each for each in settings.profilers if table == "workloads" or not each.workloads_only]
    return replace(settings, profilers=kept)


def main() -> int:
    settings = parse_settings()
    report = Report(settings.page)
    if settings.compile_only:
        ready_workloads(settings, report)
        report.finish()
        return 0
    settings = without_missing_profilers(settings, report)
    with report.attempt("the compiler"):
        report.conditions = conditions(settings)
        print(f"{report.conditions}\n", flush=True)
    for table in settings.tables:
        with report.attempt(table):
            PRINTERS[table](for_table(settings, table), report)
    report.finish()
    return int(report.failed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"bench: {error}")
