"""The programs that are measured. Each describes itself in `key: value` comment lines."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMPILERS = {".c": ("CC", "gcc"), ".cc": ("CXX", "g++"), ".F90": ("FC", "gfortran")}


@dataclass(frozen=True)
class Program:
    source: Path
    # How many times its object is linked in.
    copies: int = 1

    @property
    def name(self) -> str:
        return self.source.stem

    def words(self, key: str) -> list[str]:
        line = re.search(rf"^(?://|!) {key}: (.*)", self.source.read_text(), re.MULTILINE)
        return line[1].split() if line else []

    def known_split(self) -> dict[str, float]:
        """Each function's weight by construction; empty for a real program."""
        pairs = (word.split("=") for word in self.words("split"))
        return {name: float(weight) for name, weight in pairs}


def helper(name: str, copies: int = 1) -> Program:
    return Program(ROOT / "programs" / f"{name}.c", copies)


def find_workloads() -> dict[str, Program]:
    found = [Program(path) for path in (ROOT / "workloads").iterdir() if path.suffix in COMPILERS]
    found.sort(key=lambda program: (bool(program.known_split()), program.name))
    return {program.name: program for program in found}


WORKLOADS = find_workloads()
