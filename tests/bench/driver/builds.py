"""Compiling and linking, with a cache. A new runtime costs only a link."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Sequence

from commands import Failure, Word, output, progress
from profilers import UNPROFILED, Profiler
from programs import COMPILERS, Program
from settings import Settings, tool


def compiler(program: Program) -> list[str]:
    return tool(*COMPILERS[program.source.suffix]) + ["-g"]


@cache
def compiler_version(command: str) -> str:
    return output([command, "--version"]).partition("\n")[0]


def make(target: Path, command: Sequence[Word], inputs: Sequence[Path]) -> Path:
    """Runs a compiler, unless it already made the target from the same command and inputs."""
    digest = hashlib.sha256(repr([compiler_version(command[0]), *map(str, command)]).encode())
    for path in inputs:
        digest.update(path.read_bytes())
    stamp = target.with_name(target.name + ".stamp")
    if not (target.exists() and stamp.exists() and stamp.read_text() == digest.hexdigest()):
        if target.suffix == ".o":
            progress(f"compiling {target.parent.name}")
        target.parent.mkdir(parents=True, exist_ok=True)
        stamp.unlink(missing_ok=True)
        output([*command, "-o", target], cwd=target.parent)
        stamp.write_text(digest.hexdigest())
    return target


def compile_object(settings: Settings, program: Program, hook: str) -> Path:
    flags = [flag for flag in program.words("flags") if not flag.startswith("-l")]
    return make(
        settings.cache / f"{program.name}{hook}" / "main.o",
        [*compiler(program), *flags, *hook.split(), "-c", program.source],
        [program.source, *sorted(program.source.parent.glob("*.h"))],
    )


def build(settings: Settings, program: Program, profiler: Profiler = UNPROFILED) -> Path:
    main = compile_object(settings, program, profiler.hook)
    command: list[Word] = [*compiler(program), *[main] * program.copies]
    command += program.words("flags") + profiler.hook.split()
    inputs = [main]
    if profiler.mode:
        command += [f"-L{settings.runtime}", f"-Wl,-rpath,{settings.runtime}", "-lmcountx"]
        inputs += sorted(settings.runtime.glob("libmcountx.so*"))
        inputs += settings.runtime.glob("mcountx_anchor.o")
    name = f"{program.name}-{'mcountx' if profiler.mode else 'stock'}-{program.copies}"
    return make(main.with_name(name), command, inputs)


def compile_ahead(settings: Settings, programs: Sequence[Program]) -> None:
    """Uses every core now, so that no compiler runs beside a measurement."""

    def attempt(program: Program, hook: str) -> None:
        with suppress(Failure):  # build() meets it again, and its caller reports it
            compile_object(settings, program, hook)

    hooks = {profiler.hook for profiler in [UNPROFILED, *settings.profilers]}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [pool.submit(attempt, program, hook) for program in programs for hook in hooks]
    for job in jobs:
        job.result()


def is_installed(program: Program) -> bool:
    """Whether the compiler and every header are there."""
    includes = [flag for flag in program.words("flags") if flag.startswith("-I")]
    try:
        output([*compiler(program), *includes, "-E", program.source])
    except Failure:
        return False
    return True
