"""A gate over a large sweep, and a search through all of its stats."""
import csv
import random
import re
from pathlib import Path

from harness import PROGRAM, ROOT, Bench, Timing

EXAMPLE = ROOT / "configs" / "examples" / "cache-sweep"
SIDES = {"base": "32kB", "new": "4kB"}
TARGET = 5
MOST_GROWTH = 11
VALUE = re.compile(r"(?m)^(?!simFreq|\S+\.clock )(\S+ +)(\d+)(\.\d+)?(?= )")


class Varier:
    """Copies of a run in which each number has moved by up to a tenth, in gem5's columns."""

    def __init__(self, text: str) -> None:
        parts = VALUE.split(text)
        self.head = parts[0]
        dice = random.Random(1)
        self.choices = [[self.line(parts[i:i + 4], dice.uniform(0.9, 1.1)) for _ in range(64)]
                        for i in range(1, len(parts), 4)]

    @staticmethod
    def line(parts: list[str], factor: float) -> str:
        name, whole, fraction, rest = parts
        old = whole + (fraction or "")
        new = f"{float(old) * factor:.{6 if fraction else 0}f}"
        return f"{name.rstrip()} {new.rjust(len(name) - len(name.rstrip()) + len(old) - 1)}{rest}"

    def copy(self, dice: random.Random) -> str:
        picks = dice.randbytes(len(self.choices))
        return self.head + "".join(lines[pick % 64] for lines, pick in zip(self.choices, picks))


def make_sweep(bench: Bench, pairs: int, differ: bool) -> Path:
    def make(top: Path) -> None:
        dice = random.Random(2)
        for side, size in SIDES.items():
            text = (EXAMPLE / size / "O3" / "1" / "stats.txt").read_text()
            varier = Varier(text)
            for job in range(pairs):
                (top / side / str(job)).mkdir(parents=True)
                (top / side / str(job) / "stats.txt").write_text(
                    varier.copy(dice) if differ else text)

    return bench.input(f"compare-{pairs}-{'varied' if differ else 'alike'}", make)


def count_lines(bench: Bench, sweep: Path) -> Timing:
    files = [path.relative_to(sweep) for path in sorted(sweep.glob("*/*/stats.txt"))]
    return bench.count_lines(files, cwd=sweep)


def search(bench: Bench, sweep: Path, pairs: int, repeats: int) -> Timing:
    timing = bench.time([PROGRAM, "compare", *SIDES], repeats=repeats, cwd=sweep)
    rose = re.search(rf"simTicks .* higher .* {pairs} of {pairs}\n", timing.text())
    bench.agree("the time rose in every job", bool(rose), True)
    return timing


def run(bench: Bench) -> None:
    pairs = max(round(1000 * bench.scale), 2)
    alike = make_sweep(bench, pairs, differ=False)
    yardstick = count_lines(bench, alike)
    gate = bench.time([PROGRAM, "check", *SIDES, "--max-drop", "ipc=80%", "--format", "csv"],
                      cwd=alike)
    with gate.output.open() as table:
        values = [(row["base"], row["new"]) for row in csv.DictReader(table)]
    bench.agree("IPC", values, [("0.618969", "0.135625")] * pairs)
    bench.report(f"check IPC of {2 * pairs} runs", gate, "wc -l", yardstick)
    bench.report("compare all of their stats", search(bench, alike, pairs, 5), "wc -l", yardstick,
                 TARGET)

    varied = make_sweep(bench, pairs, differ=True)
    usual = search(bench, varied, pairs, 5)
    bench.report("The same, where the runs all differ", usual, "wc -l", count_lines(bench, varied),
                 TARGET)
    large = search(bench, make_sweep(bench, 10 * pairs, differ=True), 10 * pairs, 2)
    bench.report(f"The same, in {20 * pairs} runs", large, f"{2 * pairs} runs", usual, MOST_GROWTH)
