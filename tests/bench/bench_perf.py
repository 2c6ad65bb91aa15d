"""`perf script` text to a table, and a Chrome trace likewise."""
import csv
import json
import random
from collections import Counter
from pathlib import Path
from typing import Callable

from harness import PROGRAM, Bench, Timing

MEGABYTES = 200
CHROME_LIMIT_MB = 64
MODULES = ["[kernel.kallsyms]", "/usr/lib/x86_64-linux-gnu/libc.so.6", "/opt/server/bin/server"]
WORDS = "read write tcp queue lock page alloc free poll parse send hash flush update event".split()

# Some text, and the self cost of each function in it.
Part = tuple[str, Counter[str]]


class Program:
    """3,000 functions on 5,000 call paths that are about 20 deep. A few paths are hot."""

    def __init__(self) -> None:
        self.chance = random.Random(1)
        names = ["_".join(self.chance.choices(WORDS, k=3)) + str(n) for n in range(3000)]
        self.numbers = {name: number for number, name in enumerate(names)}
        self.paths = [names[:8]]
        while len(self.paths) < 5000:
            path = self.chance.choice(self.paths)
            shared = path[:len(path) - self.chance.randrange(3)]
            self.paths.append(shared + self.chance.choices(names, k=self.chance.randint(1, 4)))

    def path(self) -> list[str]:
        return self.paths[int(len(self.paths) * self.chance.random() ** 3)]

    def frame(self, name: str, offset: int) -> str:
        number = self.numbers[name]
        address = 0x7f3a12400000 + number * 0x400 + offset
        return f"{address:16x} {name}+{offset:#x} ({MODULES[number % len(MODULES)]})"

    def perf_samples(self, count: int, has_chains: bool) -> Part:
        lines = []
        costs: Counter[str] = Counter()
        for sample in range(count):
            *callers, leaf = self.path()
            period = self.chance.randrange(200_000, 3_000_000)
            costs[leaf] += period
            header = (f"server {self.chance.randrange(4100, 4116):5} "
                      f"[{self.chance.randrange(16):03}] {7000 + sample / 4000:12.6f}: "
                      f"{period:10} cycles: ")
            innermost = self.frame(leaf, 4 * self.chance.randrange(8))
            if has_chains:
                outer = [f"\t{self.frame(name, 0x45)}" for name in reversed(callers)]
                lines += [header, f"\t{innermost}", *outer, ""]
            else:
                lines.append(f"{' ' * 10}{header} {innermost}")
        return "\n".join(lines) + "\n", costs

    def chrome_events(self, count: int) -> Part:
        """Each path is a nest of events, 2 us longer at each level. TID stands for the thread."""
        lines = []
        costs: Counter[str] = Counter()
        for sample in range(count):
            path = self.path()
            for depth, name in enumerate(path):
                costs[name] += 2
                lines.append(json.dumps({"ph": "X", "name": name, "pid": 1, "tid": "TID",
                                         "ts": sample * 1000 + depth,
                                         "dur": 2 * (len(path) - depth)}, separators=(",", ":")))
        return ",\n".join(lines) + ",\n", costs


def self_costs(table: Timing) -> dict[str, int]:
    with table.output.open() as rows:
        return {row["symbol"]: int(row["self"]) for row in csv.DictReader(rows)
                if row["self"] != "0"}


def repeated(bench: Bench, name: str, part: Part,
             copy_of: Callable[[str, int], str] = lambda text, _: text) -> tuple[Path, Timing]:
    """Times a file made of copies of `part`, and checks its table."""
    text, costs = part
    copies = max(1, round(MEGABYTES * 1e6 * bench.scale / len(text)))

    def make(path: Path) -> None:
        with path.open("w") as file:
            file.writelines(copy_of(text, copy) for copy in range(copies))

    path = bench.input(name, make)
    ours = bench.time([PROGRAM, "-f", path, "--format", "csv"], repeats=9)
    bench.agree(name, self_costs(ours), {symbol: copies * cost for symbol, cost in costs.items()})
    return path, ours


def size_of(path: Path) -> str:
    return f"{path.stat().st_size / 1e6:.0f} MB"


def run(bench: Bench) -> None:
    program = Program()
    path, ours = repeated(bench, "perf-chains.txt", program.perf_samples(10_000, True))
    bench.report(f"perf script to a table, {size_of(path)}", ours, "wc -l",
                 bench.count_lines([path]), 5)
    for threads in ("1", "5"):
        other = bench.time([PROGRAM, "-f", path, "--format", "csv", "--threads", threads], 0)
        bench.agree(f"perf script on {threads} threads", other.text(), ours.text())

    path, ours = repeated(bench, "perf-flat.txt", program.perf_samples(80_000, False))
    bench.report("The same, without call chains", ours, "wc -l", bench.count_lines([path]), 5)

    def on_its_own_thread(text: str, copy: int) -> str:
        return ("" if copy else "[") + text.replace('"TID"', str(10_000 + copy))

    path, ours = repeated(bench, "chrome.json", program.chrome_events(5000), on_its_own_thread)
    bench.report(f"Chrome trace to a table, {size_of(path)}", ours, "wc -l",
                 bench.count_lines([path]), 25)
    bench.agree(f"the Chrome trace takes under {CHROME_LIMIT_MB} MB",
                ours.peak_mb < CHROME_LIMIT_MB, True)
