"""Scores the account of causes, on pairs of gem5 runs that differ in one known factor."""
import csv
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from common import Figure, Setting, run

RIGHT_CAUSE = {
    "more-work": "insts",
    "slow-clock": "clock",
    "small-l1d": "cpi_memory",
    "small-l1i": "cpi_fetch",
    "tiny-predictor": "cpi_branch",
    "narrow": "cpi_base",
    "few-registers": "cpi_core",
}
MODELS = ("O3", "Minor", "TimingSimple")
LEAST_COST = 0.03


def ticks_of(directory: Path) -> int:
    lines = (directory / "stats.txt").read_text().splitlines()
    counts = [int(line.split()[1]) for line in lines if line.startswith("simTicks ")]
    return counts[-1] if counts else 0


def causes_of(program: Path, base: Path, slower: Path) -> dict[str, int]:
    """The ticks that each cause is charged, from the two stats.txt files alone."""
    with tempfile.TemporaryDirectory() as scratch:
        sides = [Path(scratch, side) for side in ("base", "new")]
        for side, directory in zip(sides, (base, slower)):
            side.mkdir()
            shutil.copy(directory / "stats.txt", side)
        table = Path(scratch, "causes.csv")
        run(program, "compare", *sides, "--causes", table)
        with table.open() as file:
            return {row["name"]: int(row["delta"]) for row in csv.DictReader(file)
                    if row["kind"] == "time"}


def costly_pairs(top: Path, model: str) -> Iterable[tuple[Path, Path]]:
    for base in sorted(top.glob(f"*/{model}/base")):
        for slower in (base.parent / factor for factor in RIGHT_CAUSE):
            if ((slower / "stats.txt").exists()
                    and 0 < ticks_of(base) * (1 + LEAST_COST) <= ticks_of(slower)):
                yield base, slower


def score(setting: Setting, top: Path) -> Iterable[Figure]:
    """`top` holds PROGRAM/MODEL/FACTOR, with the factor `base` beside the others."""
    exact = []
    for model in MODELS:
        pairs = list(costly_pairs(top, model))
        misses = []
        for base, slower in pairs:
            causes = causes_of(setting.program, base, slower)
            exact.append(sum(causes.values()) == ticks_of(slower) - ticks_of(base))
            if max(causes, key=causes.__getitem__, default=None) != RIGHT_CAUSE[slower.name]:
                misses.append(f"  {slower.relative_to(top)}: {causes}")
        for miss in misses[:setting.faults]:
            print(miss)
        yield Figure(f"{model}: right first causes, of {len(pairs)} pairs",
                     100 * (len(pairs) - len(misses)) / max(len(pairs), 1), at_least=90)
    yield Figure("Causes that add up to the difference in ticks",
                 100 * sum(exact) / max(len(exact), 1), at_least=100)
