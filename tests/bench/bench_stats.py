"""Thousands of runs' statistics, and one file of thousands of dumps."""
import csv
import random
import re
from pathlib import Path

from harness import PROGRAM, ROOT, Bench, Timing

SWEEP = ROOT / "configs" / "examples" / "cache-sweep"
STATS = ["simTicks", "system.cpu.ipc", "system.cpu.dcache.overallMisses::total"]
COUNT = re.compile(r"^(\S+ +)([1-9]\d*) ", re.MULTILINE)


def dumps(count: int) -> list[str]:
    """The example's O3 runs, with other digits in each dump so that nearly every count varies."""
    originals = [path.read_text() for path in sorted(SWEEP.glob("*/O3/*/stats.txt"))]
    generator = random.Random(1)

    def vary(match: re.Match[str]) -> str:
        low = 10 ** (len(match[2]) - 1)
        return f"{match[1]}{generator.randrange(low, 10 * low)} "

    distinct = [COUNT.sub(vary, originals[i % len(originals)]) for i in range(min(count, 120))]
    return [distinct[i % len(distinct)] for i in range(count)]


def rows(timing: Timing) -> list[dict[str, str]]:
    with timing.output.open() as table:
        return list(csv.DictReader(table))


def our_values(timing: Timing, names: list[str]) -> list[float]:
    return sorted(float(row[name]) for row in rows(timing) for name in names)


def their_values(timing: Timing) -> list[float]:
    return sorted(float(line.split()[1]) for line in timing.text().splitlines())


def search(names: list[str], path: str) -> list[str]:
    patterns = [word for name in names for word in ("-e", f"{name} ")]
    return ["rg", "-F", "--no-ignore", *patterns, path]


def many_runs(bench: Bench) -> None:
    count = round(2000 * bench.scale)

    def make(top: Path) -> None:
        for number, text in enumerate(dumps(count)):
            (top / f"run{number}").mkdir(parents=True)
            (top / f"run{number}" / "stats.txt").write_text(text)

    sweep = bench.input("stats-runs", make)
    files = [path.relative_to(sweep) for path in sorted(sweep.glob("*/stats.txt"))]
    yardstick = bench.count_lines(files, cwd=sweep)
    command = [str(PROGRAM), "stats", ".", "--format", "csv"]
    chosen = bench.time([*command, *(f"--stat={name}" for name in STATS)], repeats=15, cwd=sweep)
    ready = bench.time(command, cwd=sweep)
    varying = bench.time([*command, "--varying"], cwd=sweep)

    if bench.has("rg"):
        peer = bench.time(search(STATS, "."), repeats=15, cwd=sweep)
        bench.agree("three stats", our_values(chosen, STATS), their_values(peer))
        bench.report(f"3 stats from {count} runs", chosen, "rg -F", peer, 0.4)
    bench.report(f"3 stats from {count} runs", chosen, "wc -l", yardstick)
    bench.agree("ready IPC", our_values(ready, ["ipc"]), our_values(chosen, ["system.cpu.ipc"]))
    bench.report("The same runs, by the default formulas", ready, "wc -l", yardstick)

    ticks = our_values(chosen, ["simTicks"])
    ranges = {row["name"]: (row["min"], row["max"]) for row in rows(varying)}
    bench.agree("range of ticks", ranges["simTicks"], (f"{ticks[0]:.0f}", f"{ticks[-1]:.0f}"))
    bench.report(f"--varying over {count} runs", varying, "wc -l", yardstick, 4)


def many_dumps(bench: Bench) -> None:
    count = round(5000 * bench.scale)

    def make(path: Path) -> None:
        with path.open("w") as file:
            file.writelines(dumps(count))

    path = bench.input("stats-dumps.txt", make)
    ours = bench.time([PROGRAM, "stats", path, "-s", STATS[0], "--dump", "all", "--format", "csv"])
    if bench.has("rg"):
        peer = bench.time(search(STATS[:1], str(path)))
        bench.agree("one stat", our_values(ours, STATS[:1]), their_values(peer))
        bench.report(f"1 stat from a file of {count} dumps", ours, "rg -F", peer, 1)


def run(bench: Bench) -> None:
    many_runs(bench)
    many_dumps(bench)
