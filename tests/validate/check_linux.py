"""Checks stacks, tasks and the built-in rules on real Linux kernels with two cores."""
import csv
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import debian
import gem5_log
import gem5_run
import qemu_log
import qemu_run
from common import HERE, Figure, Setting, run
from machines import X86, Arm, RiscV
from score_stacks import Scorer
from symbols import Symbols

MACHINES = {"arm64": Arm, "amd64": X86, "riscv64": RiscV}
ADDRESS = re.compile(r" A=0x\w+")
MIXED_JOB = "mixed 4 2"
KERNEL_ALONE = "ExecEnable,ExecKernel,ExecSymbol,ExecThread,ExecMacro,ExecMicro,ExecEffAddr"
SKIPPED_ROUTINES = ("ftrace_init", "trace_event_init", "btf_parse_vmlinux")
ARM_RETURN_ZERO = bytes.fromhex("000080d2 c0035fd6")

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


def share_in_other(setting: Setting, trace: Path, name: str, metric: str) -> Figure:
    costs: Counter[str] = Counter()
    table = run(setting.program, trace, "--rules", "linux", "-c", "--metric", metric,
                "--format", "csv")
    for row in csv.DictReader(table.splitlines()):
        costs[row["category"]] += int(row["value"])
    busy = costs.total() - costs["idle"] - costs["user"]
    return Figure(f"{name}: busy kernel in `other`", 100 * costs["other"] / busy, at_most=10)


def figures(setting: Setting, folder: Path, name: str,
            stamps_starts: bool = True) -> Iterator[Figure]:
    scorer = Scorer(setting, folder, name)
    yield scorer.callers()
    yield scorer.tasks()
    if stamps_starts:
        yield scorer.timeline()


def figures_without_addresses(setting: Setting, folder: Path, name: str) -> Iterator[Figure]:
    """Without ExecEffAddr, tasks that wait in the same code can only be guessed apart."""
    bare = folder / "no-addresses"
    if not (bare / "truth.json").exists():
        bare.mkdir(exist_ok=True)
        with (folder / "trace.out").open() as lines, (bare / "trace.out").open("w") as out:
            out.writelines(ADDRESS.sub("", line) for line in lines)
        shutil.copy(folder / "truth.json", bare)
    scorer = Scorer(setting, bare, f"{name} without addresses")
    yield scorer.callers(at_least=0)
    yield scorer.tasks(at_least=0)


def under_qemu(setting: Setting, architecture: str) -> Iterator[Figure]:
    folder = setting.runs / "qemu-guests" / architecture
    if not (folder / "truth.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        machine = MACHINES[architecture](debian.kernel(setting.runs, architecture))
        qemu_run.log_job(setting.runs, architecture, MIXED_JOB, machine.symbols, folder)
        qemu_log.convert(machine, folder)
    yield from figures(setting, folder, f"QEMU {architecture}")
    # QEMU's ticks mean nothing.
    yield share_in_other(setting, folder / "trace.out", f"QEMU {architecture}", "insts")
    yield from figures_without_addresses(setting, folder, f"QEMU {architecture}")


def write_quick_kernel(kernel: Path, copy: Path) -> None:
    """Leaves out the routines that prepare the kernel's own tracing, which are most of a boot."""
    run("aarch64-linux-gnu-objcopy", "--strip-debug", kernel, copy)
    address_of = Symbols(copy).address_of
    sections = re.findall(r"PROGBITS +(\w+) (\w+) (\w+)", run("readelf", "-SW", copy))
    with copy.open("r+b") as file:
        for name in SKIPPED_ROUTINES:
            for start, offset, size in ([int(field, 16) for field in each] for each in sections):
                if address_of[name] in range(start, start + size):
                    file.seek(offset + address_of[name] - start)
                    file.write(ARM_RETURN_ZERO)


def boot_in_gem5(setting: Setting) -> Path:
    boot = setting.runs / "gem5-linux/boot"
    if not (boot / "booted").exists():
        boot.mkdir(parents=True, exist_ok=True)
        write_quick_kernel(debian.kernel(setting.runs, "arm64"), boot / "vmlinux")
        qemu_run.build_initramfs("aarch64", boot)
        run(gem5_run.COMPILER, "-nostdlib", "-static", "-Wl,-N,-Ttext=0x10,--build-id=none",
            HERE / "gem5/start.S", "-o", boot / "start")
        run("dtc", "-O", "dtb", "-o", boot / "arm.dtb", HERE / "gem5/arm.dts")
        gem5_run.simulate(setting, boot / "out", "linux.py", boot)
    return boot


def user_ticks(setting: Setting, folder: Path) -> int:
    table = run(setting.program, folder, "--split", "mode", "-C", "user", "--format", "csv")
    return sum(int(row["self"]) for row in csv.DictReader(table.splitlines()))


def one_mode_of_o3(setting: Setting, boot: Path, missing: str) -> Figure:
    """The truth is the same run with both modes traced."""
    folder = boot.parent / f"o3-without-{missing}"
    *options, flags = GEM5_RUNS["o3"]
    gem5_run.simulate(setting, folder, "linux.py", boot, *options,
                      flags.replace("Exec,", f"{KERNEL_ALONE},ExecUser,ExecFaulting,")
                      .replace(f",{missing}", ""))
    true = user_ticks(setting, boot.parent / "o3")
    return Figure(f"gem5 o3 without {missing}: error of the user time",
                  100 * abs(user_ticks(setting, folder) - true) / true, at_most=15)


def under_gem5(setting: Setting) -> Iterator[Figure]:
    boot = boot_in_gem5(setting)
    top = boot.parent
    (top / "jobs.yaml").write_text(JOB_FILE)
    for name, arguments in GEM5_RUNS.items():
        gem5_run.simulate(setting, top / name, "linux.py", boot, *arguments)
        if not (top / name / "truth.json").exists():
            gem5_log.convert(Arm(boot / "vmlinux"), top / name)
        yield from figures(setting, top / name, f"gem5 {name}",
                           stamps_starts="--cpu=O3" not in arguments)
        yield share_in_other(setting, top / name / "trace.out", f"gem5 {name}", "ticks")

    # gem5 is deterministic, so the truth of the full trace holds for this one too. It counts the
    # returns to user mode, which this trace lacks.
    alone = top / "kernel-alone"
    gem5_run.simulate(setting, alone, "linux.py", boot, *GEM5_RUNS["mixed"],
                      f"--flags={KERNEL_ALONE}")
    shutil.copy(top / "mixed/truth.json", alone)
    yield from figures(setting, alone, "gem5 kernel-alone")
    for missing in ("ExecUser", "ExecKernel"):
        yield one_mode_of_o3(setting, boot, missing)
