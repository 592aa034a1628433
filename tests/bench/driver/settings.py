"""The command line."""

import argparse
import os
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from profilers import PROFILERS, Profiler
from programs import WORKLOADS, Program

TABLES = ["calls", "startup", "workloads", "scale"]


@dataclass(frozen=True)
class Settings:
    tables: list[str]
    workloads: list[Program]
    profilers: list[Profiler]
    seconds: float
    repeats: int
    differences: int
    runtime: Path
    cache: Path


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
    given = parser.parse_args()
    return Settings(
        tables=given.tables,
        workloads=[WORKLOADS[name] for name in given.workloads],
        profilers=[PROFILERS[name] for name in given.profilers],
        seconds=given.seconds,
        repeats=given.repeats,
        differences=given.differences,
        runtime=given.runtime.resolve(),
        cache=given.cache.resolve(),
    )
