"""Checks stacks, tasks and the built-in rules on real Linux kernels with two cores."""
import csv
from collections import Counter
from pathlib import Path

import debian
import qemu_log
import qemu_run
import score_stacks
from common import Figure, Setting, run
from machines import X86, Arm, RiscV

MACHINES = {"arm64": Arm, "amd64": X86, "riscv64": RiscV}
MIXED_JOB = "mixed 4 2"


def share_in_other(setting: Setting, trace: Path, name: str) -> Figure:
    ticks: Counter[str] = Counter()
    table = run(setting.program, trace, "--rules", "linux", "-c", "--metric", "insts",
                "--format", "csv")
    for row in csv.DictReader(table.splitlines()):
        ticks[row["category"]] += int(row["value"])
    busy = ticks.total() - ticks["idle"] - ticks["user"]
    return Figure(f"{name}: busy kernel in `other`", 100 * ticks["other"] / busy, at_most=10)


def under_qemu(setting: Setting, architecture: str) -> list[Figure]:
    folder = setting.runs / "qemu-guests" / architecture
    if not (folder / "truth.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        machine = MACHINES[architecture](debian.kernel(setting.runs, architecture))
        qemu_run.log_job(setting.runs, architecture, MIXED_JOB, machine.symbols, folder)
        qemu_log.convert(machine, folder)
    name = f"QEMU {architecture}"
    return [*score_stacks.score(setting.program, folder, name, setting.faults),
            share_in_other(setting, folder / "trace.out", name)]
