"""The command line."""

import argparse
import os
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Optional

from profilers import PROFILERS, Profiler
from programs import ROOT, WORKLOADS, Program

TABLES = ["calls", "startup", "workloads", "short", "inclusive", "big", "fork", "checkpoints"]
TABLES += ["openmp", "noise", "gate", "page", "paired"]
PAGE = ROOT.parent.parent / "doc" / "benchmarks.md"


@dataclass(frozen=True)
class Settings:
    tables: list[str]
    workloads: list[Program]
    profilers: list[Profiler]
    seconds: float
    repeats: int
    differences: int
    max_arcs: int
    runtime: Path
    baseline: Optional[Path]
    cache: Path
    page: Optional[Path]
    compile_only: bool


def tool(variable: str, default: str) -> list[str]:
    """The words of a command that the environment may name, as CC does."""
    return shlex.split(os.environ.get(variable) or default)


def some_of(known: list[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = text.split(",")
        for name in names:
            if name not in known:
                raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(known)}")
        return [name for name in known if name in names]

    return parse


def seconds(text: str) -> float:
    if not 0 < float(text) <= 300:
        raise argparse.ArgumentTypeError(f"{text} is not above 0 and at most 300")
    return float(text)


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not 1 or more")
    return int(text)


def runtime_directory(text: str) -> Path:
    for directory in (Path(text), Path(text, "lib"), Path(text, "libmcount")):
        if (directory / "libmcountx.so").exists():
            return directory.resolve()
    raise argparse.ArgumentTypeError(f"there is no libmcountx.so in {text}, its lib or libmcount")


def existing_file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {text}")
    return Path(text)


def parse_settings() -> Settings:
    parser = argparse.ArgumentParser(
        prog="bench", description="Measure mcountx beside other profilers; print Markdown."
    )
    for option, known in (
        ("--tables", TABLES),
        ("--workloads", list(WORKLOADS)),
        ("--profilers", list(PROFILERS)),
    ):
        parser.add_argument(
            option, type=some_of(known), default=known, metavar="A,B", help=", ".join(known)
        )
    add = parser.add_argument
    add("--seconds", type=seconds, default=1.0, help="CPU time of an unprofiled run (default 1)")
    add("--repeats", type=count, default=3, help="runs of each workload and profiler (default 3)")
    add("--differences", type=count, default=0, metavar="N", help="list the N worst functions")
    add("--runtime", type=Path, default="libmcount", metavar="DIR", help="where libmcountx.so is")
    add("--cache", type=Path, default="tests/bench/cache", metavar="DIR", help="where builds stay")
    add("--max-arcs", type=count, default=sys.maxsize, metavar="N", help="for big and fork")
    add("--baseline", type=runtime_directory, metavar="DIR", help="another build, to compare with")
    add("--update", type=existing_file, nargs="?", const=PAGE, metavar="PAGE", help="to rewrite")
    add("--compile-only", action="store_true", help="fill the cache with the workloads, and stop")
    given = parser.parse_args()
    if given.tables is TABLES and not given.baseline:
        given.tables = [table for table in TABLES if table != "paired"]
    if "paired" in given.tables and not given.baseline:
        parser.error("the table 'paired' needs --baseline")
    profilers = []
    for profiler in (PROFILERS[name] for name in given.profilers):
        has_twin = given.baseline and profiler.mode and not profiler.workloads_only
        profilers += [profiler, profiler.twin] if has_twin else [profiler]
    return Settings(
        tables=given.tables,
        workloads=[WORKLOADS[name] for name in given.workloads],
        profilers=profilers,
        seconds=given.seconds,
        repeats=given.repeats,
        differences=given.differences,
        max_arcs=given.max_arcs,
        runtime=given.runtime.resolve(),
        baseline=given.baseline,
        cache=given.cache.resolve(),
        page=given.update,
        compile_only=given.compile_only,
    )
