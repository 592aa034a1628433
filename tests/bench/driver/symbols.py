"""A binary's functions, under names that are the same in every build of one source."""

import re
from bisect import bisect_right
from functools import cache
from pathlib import Path
from typing import Iterable, Optional

from commands import output
from settings import tool


def original(symbol: str) -> str:
    """The function that a clone or part came from: `f` for `f.isra.0.cold`."""
    return symbol.partition(".")[0]


def demangle(symbols: Iterable[str]) -> dict[str, str]:
    """Also gives one name to the variants of a constructor or destructor."""
    listed = list(set(symbols))
    lines = "".join(original(symbol) + "\n" for symbol in listed)
    return dict(zip(listed, output(["c++filt"], stdin=lines).splitlines()))


class Symbols:
    def __init__(self, binary: Path) -> None:
        listing = output([*tool("NM", "nm"), "--defined-only", "--print-size", binary])
        found = re.findall(r"^(\w+) (\w+) ([tTW]) (\S+)$", listing, re.MULTILINE)
        readable = demangle(symbol for *_, symbol in found)
        # Functions that share an address all take the first name.
        first: dict[int, tuple[int, str]] = {}
        self.names: dict[str, str] = {}
        self.functions: set[str] = set()
        self.private_to_cxx: set[str] = set()
        for start, size, kind, symbol in sorted(found, key=lambda entry: readable[entry[3]]):
            _, name = first.setdefault(int(start, 16), (int(size, 16), readable[symbol]))
            self.names[symbol] = name
            if symbol == original(symbol):
                self.functions.add(name)
            if kind == "t" and symbol.startswith("_Z"):
                self.private_to_cxx.add(name)
        self.starts = sorted(first)
        self.extents = [first[start] for start in self.starts]

    def name_at(self, address: int) -> Optional[str]:
        """None outside every function, as in the PLT."""
        index = bisect_right(self.starts, address) - 1
        if index < 0:
            return None
        size, name = self.extents[index]
        return name if address < self.starts[index] + size else None

    def name_of(self, symbol: str) -> str:
        return self.names.get(symbol, symbol)


@cache
def symbols_of(binary: Path) -> Symbols:
    return Symbols(binary)
