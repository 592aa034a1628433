"""The truth: what programs/sampler.c saw of the unprofiled build."""

import shutil
from collections import defaultdict
from pathlib import Path
from typing import Iterable, Sequence

from commands import output
from symbols import demangle, symbols_of

OUTSIDE = "mcountx_outside"

# Seconds for each stack of addresses, innermost first.
Samples = dict[tuple[int, ...], float]
# Seconds, or any other weight, for each function.
Times = dict[str, float]


def read_samples(files: Iterable[Path]) -> Samples:
    samples: Samples = defaultdict(float)
    for file in files:
        for line in file.read_text().splitlines():
            nanoseconds, *frames = line.split()
            samples[tuple(int(frame, 16) for frame in frames)] += int(nanoseconds) / 1e9
    return samples


def inlined_at(binary: Path, addresses: Sequence[int]) -> dict[int, list[str]]:
    """The functions inlined at each address, innermost first."""
    # GNU's misnames some inlined templates.
    addr2line = shutil.which("llvm-addr2line") or "addr2line"
    text = output(
        [addr2line, "-a", "-f", "-i", "-e", binary],
        stdin="".join(f"{address:#x}\n" for address in addresses),
    )
    # Each address is followed by a name and a place per frame. The last frame is not inlined.
    chains = [block.splitlines()[1:-2:2] for block in ("\n" + text).split("\n0x")[1:]]
    readable = demangle(symbol for chain in chains for symbol in chain)
    return {at: [readable[symbol] for symbol in chain] for at, chain in zip(addresses, chains)}


def reference_times(samples: Samples, binary: Path, visible: set[str], inlined: bool) -> Times:
    """Gives each sample to its innermost frame that is one of the visible functions."""
    symbols = symbols_of(binary)
    addresses = sorted({address for stack in samples for address in stack})
    inner = inlined_at(binary, addresses) if inlined else {}
    # Debug information names a private Fortran procedure without its module.
    full_names = {name.partition("_MOD_")[2]: name for name in sorted(visible) if "_MOD_" in name}
    for chain in inner.values():
        chain[:] = [name if name in visible else full_names.get(name, name) for name in chain]
    times: Times = defaultdict(float)
    for stack, seconds in samples.items():
        frames = (name for at in stack for name in [*inner.get(at, []), symbols.name_at(at)])
        times[next((name for name in frames if name and name in visible), OUTSIDE)] += seconds
    return times
