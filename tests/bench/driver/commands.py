"""Running other programs, and saying what is going on."""

import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path
from typing import Optional, Sequence, Union

Word = Union[str, Path]

# Ends a hang; nothing that works comes near it.
TIME_LIMIT = 1200
# These would move the profile away from where it is looked for.
UNSET = ("MCOUNTX_OUTPUT", "GMON_OUT_PREFIX")


class Failure(Exception):
    """A build or a measurement went wrong. The others can go on."""


def progress(text: str) -> None:
    print(f"bench: {text}", file=sys.stderr, flush=True)


def execute(words: Sequence[Word], cwd: Optional[Path] = None, stdin: str = "") -> tuple[str, str]:
    """Returns the standard output and standard error of a command that must succeed."""
    command = [str(word) for word in words]
    environment = {name: value for name, value in os.environ.items() if name not in UNSET}
    try:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env={**environment, "LC_ALL": "C"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            errors="replace",
            start_new_session=True,
        )
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from error
    with process:
        try:
            out, err = process.communicate(stdin, TIME_LIMIT)
        except subprocess.TimeoutExpired as error:
            raise Failure(f"{shlex.join(command)} ran for over {TIME_LIMIT} s") from error
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode != 0:
        brief = " ".join(Path(word).name for word in command[:8])
        raise Failure(f"status {process.returncode} from {brief}: {err[:400]}")
    return out, err


def output(words: Sequence[Word], cwd: Optional[Path] = None, stdin: str = "") -> str:
    return execute(words, cwd, stdin)[0]
