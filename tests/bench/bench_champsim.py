"""One stat from thousands of ChampSim's logs."""
import csv
import random
from pathlib import Path

from harness import PROGRAM, Bench

CACHES = ["cpu0_STLB", "cpu0_L2C", "cpu0_L1I", "cpu0_L1D", "cpu0_ITLB", "cpu0_DTLB", "LLC"]
TYPES = ["LOAD", "RFO", "PREFETCH", "WRITE", "TRANSLATION"]
BRANCHES = ["DIRECT_JUMP", "INDIRECT", "CONDITIONAL", "DIRECT_CALL", "INDIRECT_CALL", "RETURN"]
HEARTBEATS = "".join(
    f"Heartbeat CPU 0 instructions: {n * 500000} cycles: {n * 743210} heartbeat IPC: 0.6728 "
    "cumulative IPC: 0.6728 (Simulation time: 00 hr 10 min 05 sec)\n" for n in range(1, 500))


def cache_lines(name: str, generator: random.Random) -> str:
    rows = {kind: (generator.randrange(10 ** 7), generator.randrange(10 ** 6)) for kind in TYPES}
    total = (sum(row[0] for row in rows.values()), sum(row[1] for row in rows.values()))
    return "".join(f"cpu0->{name} {kind:12} ACCESS: {hits + misses:10} HIT: {hits:10} MISS: "
                   f"{misses:10} MSHR_MERGE: {misses // 9:10}\n"
                   for kind, (hits, misses) in {"TOTAL": total, **rows}.items()) + (
        f"cpu0->{name} PREFETCH REQUESTED: {9:10} ISSUED: {8:10} USEFUL: {7:10} USELESS: {1:10}\n"
        f"cpu0->{name} AVERAGE MISS LATENCY: 33.31 cycles\n")


def log(generator: random.Random) -> str:
    """76 kB, as from 250 million instructions on one core."""
    return ("\n*** ChampSim Multicore Out-of-Order Simulator ***\n" + HEARTBEATS +
            "\nRegion of Interest Statistics\n\nCPU 0 cumulative IPC: 0.6728 instructions: "
            "200000007 cycles: 297283014\nCPU 0 Branch Prediction Accuracy: 99.96% MPKI: 0.05878 "
            "Average ROB Occupancy at Mispredict: 200.4\nBranch type MPKI\n" +
            "".join(f"BRANCH_{kind}: 0.01\n" for kind in BRANCHES) + "\n" +
            "".join(cache_lines(name, generator) for name in CACHES) +
            "\nDRAM Statistics\n\nChannel 0 RQ ROW_BUFFER_HIT: 1\n  ROW_BUFFER_MISS: 2\n"
            "Channel 0 WQ ROW_BUFFER_HIT: 3\n  ROW_BUFFER_MISS: 4\n  FULL: 5\n")


def run(bench: Bench) -> None:
    count = round(5000 * bench.scale)

    def make(top: Path) -> None:
        top.mkdir()
        generator = random.Random(1)
        for number in range(count):
            (top / f"trace{number}.log").write_text(log(generator))

    logs = bench.input("champsim-logs", make)
    ours = bench.time([PROGRAM, "stats", ".", "--stats-files", "*.log", "--each-file", "-s",
                       "LLC.TOTAL.miss", "--format", "csv"], repeats=15, cwd=logs)
    if not bench.has("rg"):
        return
    peer = bench.time(["rg", "-F", "--no-ignore", "LLC TOTAL", "."], repeats=15, cwd=logs)
    with ours.output.open() as table:
        found = sorted(row["LLC.TOTAL.miss"] for row in csv.DictReader(table))
    bench.agree("LLC misses", found, sorted(line.split()[7] for line in peer.text().splitlines()))
    bench.report(f"1 stat from {count} ChampSim logs", ours, "rg -F", peer, 1)
