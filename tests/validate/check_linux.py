"""Checks stacks, tasks and the built-in rules on real Linux kernels with two cores."""
import csv
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import debian
import gem5_log
import gem5_run
import qemu_log
import qemu_run
import score_stacks
from common import HERE, Figure, Setting, run
from machines import X86, Arm, RiscV

MACHINES = {"arm64": Arm, "amd64": X86, "riscv64": RiscV}
MIXED_JOB = "mixed 4 2"
KERNEL_ALONE = "ExecEnable,ExecKernel,ExecSymbol,ExecThread,ExecMacro,ExecMicro,ExecEffAddr"

# The first three are a sweep. Each other run tries another CPU model or set of flags.
GEM5_RUNS = {
    "sweep/tcp-64": ["--job=tcp 64 10", "--cpu=TimingSimple"],
    "sweep/tcp-16384": ["--job=tcp 16384 10", "--cpu=TimingSimple"],
    "sweep/udp-64": ["--job=udp 64 10", "--cpu=TimingSimple"],
    "mixed": [f"--job={MIXED_JOB}"],
    "o3": ["--job=threads 3 2", "--cpu=O3", "--flags=Exec,ExecFetchSeq,CommitRate"],
}
JOB_FILE = """\
root: sweep
pattern: '{protocol}-{size}'
rules: linux
"""


def share_in_other(setting: Setting, trace: Path, name: str) -> Figure:
    ticks: Counter[str] = Counter()
    table = run(setting.program, trace, "--rules", "linux", "-c", "--metric", "insts",
                "--format", "csv")
    for row in csv.DictReader(table.splitlines()):
        ticks[row["category"]] += int(row["value"])
    busy = ticks.total() - ticks["idle"] - ticks["user"]
    return Figure(f"{name}: busy kernel in `other`", 100 * ticks["other"] / busy, at_most=10)


def figures(setting: Setting, folder: Path, name: str) -> Iterator[Figure]:
    yield from score_stacks.score(setting.program, folder, name, setting.faults)
    yield share_in_other(setting, folder / "trace.out", name)


def under_qemu(setting: Setting, architecture: str) -> Iterator[Figure]:
    folder = setting.runs / "qemu-guests" / architecture
    if not (folder / "truth.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        machine = MACHINES[architecture](debian.kernel(setting.runs, architecture))
        qemu_run.log_job(setting.runs, architecture, MIXED_JOB, machine.symbols, folder)
        qemu_log.convert(machine, folder)
    return figures(setting, folder, f"QEMU {architecture}")


def boot_in_gem5(setting: Setting, kernel: Path) -> Path:
    boot = setting.runs / "gem5-linux/boot"
    if not (boot / "booted").exists():
        boot.mkdir(parents=True, exist_ok=True)
        qemu_run.build_initramfs("aarch64", boot)
        run(gem5_run.COMPILER, "-nostdlib", "-static", "-Wl,-N,-Ttext=0x10,--build-id=none",
            HERE / "gem5/start.S", "-o", boot / "start")
        run("dtc", "-O", "dtb", "-o", boot / "arm.dtb", HERE / "gem5/arm.dts")
        gem5_run.simulate(setting, boot / "out", "linux.py", kernel, boot)
    return boot


def under_gem5(setting: Setting) -> Iterator[Figure]:
    kernel = debian.kernel(setting.runs, "arm64")
    boot = boot_in_gem5(setting, kernel)
    top = boot.parent
    (top / "jobs.yaml").write_text(JOB_FILE)
    for name, arguments in GEM5_RUNS.items():
        gem5_run.simulate(setting, top / name, "linux.py", kernel, boot, *arguments)
        if not (top / name / "truth.json").exists():
            gem5_log.convert(Arm(kernel), top / name)
        yield from figures(setting, top / name, f"gem5 {name}")

    # gem5 is deterministic, so the truth of the full trace holds for this one too. It counts the
    # returns to user mode, which this trace lacks.
    alone = top / "kernel-alone"
    gem5_run.simulate(setting, alone, "linux.py", kernel, boot, *GEM5_RUNS["mixed"],
                      f"--flags={KERNEL_ALONE}")
    shutil.copy(top / "mixed/truth.json", alone)
    yield from score_stacks.score(setting.program, alone, "gem5 kernel-alone", setting.faults)
