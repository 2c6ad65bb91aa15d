"""Boots Debian's kernel on two cores under QEMU, and logs the guest's job with the plugin."""
import shlex
from dataclasses import dataclass
from pathlib import Path

import debian
from common import GUESTS, HERE, run
from symbols import Symbols

KERNEL_OPTIONS = "quiet nokaslr panic=-1 lsm=capability cryptomgr.notests"
# An instruction takes 32 ns, so the timer interrupts every 125,000.
ICOUNT = "shift=5,sleep=off"


@dataclass
class Guest:
    isa: str
    machine: str
    console: str
    registers: str


GUEST_OF = {
    "arm64": Guest("aarch64", "-M virt,gic-version=3 -cpu cortex-a72", "ttyAMA0",
                   "sp=sp,fp=x29,task=SP_EL0"),
    "amd64": Guest("x86_64", "-M pc -cpu qemu64", "ttyS0", "sp=rsp,fp=rbp,task=gs_base"),
    # Without Sstc, as in gem5, the timer interrupts to the firmware first.
    "riscv64": Guest("riscv64", "-M virt -cpu rv64,sstc=off", "ttyS0", "sp=sp,fp=fp,task=tp"),
}


def build_initramfs(isa: str, folder: Path) -> Path:
    """Leaves the guest's program beside it, as `init`."""
    run(f"{isa}-linux-gnu-gcc", "-O2", "-g", "-static", "-pthread", GUESTS / "init.c", "-o",
        folder / "init")
    run("cpio", "-o", "-H", "newc", "-O", "initramfs", input="init\n", cwd=folder)
    return folder / "initramfs"


def build_plugin(folder: Path) -> Path:
    glib = shlex.split(run("pkg-config", "--cflags", "glib-2.0"))
    run("cc", "-O2", "-shared", "-fPIC", *glib, HERE / "qemu_plugin.c", "-o", folder / "plugin.so")
    return folder / "plugin.so"


def log_job(downloads: Path, architecture: str, job: str, kernel: Symbols, folder: Path) -> None:
    """Writes `log` and `code` in the folder."""
    guest = GUEST_OF[architecture]
    image = debian.kernel(downloads, architecture)
    firmware: list[object] = []
    if architecture != "amd64":
        run(f"{guest.isa}-linux-gnu-objcopy", "-O", "binary", image, folder / "Image")
        image = folder / "Image"
    if architecture == "riscv64":
        firmware = ["-bios", next(downloads.glob("qemu/usr/lib/riscv64*/opensbi/*/fw_dynamic.bin"))]
    initramfs = build_initramfs(guest.isa, folder)
    marks = Symbols(folder / "init").address_of
    # On x86, `current` is the first member of this per-CPU structure.
    offset = kernel.address_of["pcpu_hot"] if architecture == "amd64" else 0
    build_plugin(folder)
    plugin = (f"./plugin.so,log=log,code=code,begin={marks['work_begin']},end={marks['work_end']},"
              f"{guest.registers},offset={offset}")
    console = run(*debian.qemu(downloads, guest.isa), *guest.machine.split(), *firmware,
                  "-smp", "2", "-m", "256", "-icount", ICOUNT, "-nodefaults", "-nic", "none",
                  "-display", "none", "-serial", "stdio", "-no-reboot", "-kernel", image,
                  "-initrd", initramfs, "-plugin", plugin,
                  "-append", f"console={guest.console} {KERNEL_OPTIONS} -- {job}",
                  cwd=folder, timeout=1800)
    if "Kernel panic" in console:
        raise SystemExit(f"validate: the {architecture} guest failed:\n{console[-3000:]}")
