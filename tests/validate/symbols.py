"""Names addresses as gem5 does: by the nearest symbol at or below them."""
import bisect
from pathlib import Path

from common import run


class Symbols:
    def __init__(self, binary: Path) -> None:
        self.address_of: dict[str, int] = {}
        self.name_at: dict[int, str] = {}
        self.function_at: dict[int, str] = {}
        for line in run("readelf", "-sW", binary).splitlines():
            fields = line.split()
            if len(fields) == 8 and fields[0][0].isdigit() and fields[3] != "SECTION":
                if not fields[7].startswith("$"):
                    self.add(int(fields[1], 16), fields[7], fields[3] == "FUNC")
        self.use(self.name_at)

    def add(self, address: int, name: str, is_function: bool) -> None:
        """gem5 keeps only the first symbol of a name, so other static functions go unnamed."""
        if name in self.address_of:
            return
        self.address_of[name] = address
        self.name_at[address] = name
        if is_function:
            self.function_at[address] = name

    def use(self, names: dict[int, str]) -> None:
        """Makes those the only symbols that name addresses."""
        self.name_at = names
        self.starts = sorted(names)
        self.known: dict[int, str] = {}

    def nearest(self, address: int) -> tuple[str, int]:
        """Returns a name and an offset. The name is empty below the first symbol."""
        index = bisect.bisect(self.starts, address)
        if index == 0:
            return "", 0
        start = self.starts[index - 1]
        return self.name_at[start], address - start

    def name(self, address: int) -> str:
        if address not in self.known:
            self.known[address] = self.nearest(address)[0]
        return self.known[address]
