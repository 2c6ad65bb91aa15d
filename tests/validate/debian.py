"""Unpacks Debian's guest kernels and QEMU into a folder. The system's own apt is left as it is."""
import re
import shutil
from pathlib import Path

from common import run

RELEASE = "trixie"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
KERNEL_FLAVOURS = {"arm64": "cloud-arm64", "amd64": "cloud-amd64", "riscv64": "riscv64"}


def apt(folder: Path, program: str, *arguments: str) -> str:
    state = folder / "apt"
    settings = [f"Dir::State::Lists={state}/lists", f"Dir::State::Status={state}/status",
                f"Dir::Cache={state}/cache", f"Dir::Etc::SourceList={state}/sources.list",
                "Dir::Etc::SourceParts=/dev/null", "Acquire::Languages=none"]
    settings += [f"APT::Architectures::={name}" for name in KERNEL_FLAVOURS]
    options = [f"-o{setting}" for setting in settings]
    if not (state / "status").exists():
        for name in ("lists/partial", "cache/archives/partial"):
            (state / name).mkdir(parents=True, exist_ok=True)
        (state / "sources.list").write_text(
            f"deb [signed-by={KEYRING}] http://deb.debian.org/debian {RELEASE} main\n")
        run("apt-get", *options, "-oDir::State::Status=/dev/null", "update", "--error-on=any")
        (state / "status").touch()
    return run(program, *options, *arguments, cwd=state)


def download(folder: Path, package: str, architecture: str) -> Path:
    print(f"validate: downloading {package}", flush=True)
    apt(folder, "apt-get", "download", f"{package}:{architecture}")
    return next((folder / "apt").glob(f"{package}_*_{architecture}.deb"))


def unpack(folder: Path, package: str, architecture: str) -> Path:
    root = folder / "packages" / f"{package}-{architecture}"
    if not root.exists():
        root.parent.mkdir(parents=True, exist_ok=True)
        run("dpkg-deb", "-x", download(folder, package, architecture), root)
    return root


def kernel(folder: Path, architecture: str) -> Path:
    """Returns the kernel as an ELF file with symbols."""
    vmlinux = folder / "kernels" / architecture / "vmlinux"
    if not vmlinux.exists():
        newest = f"linux-image-{KERNEL_FLAVOURS[architecture]}-dbg:{architecture}"
        package = re.findall(r"Depends: <?([^\s:>]+)",
                             apt(folder, "apt-cache", "depends", newest))[0]
        archive = download(folder, package, architecture)
        vmlinux.parent.mkdir(parents=True, exist_ok=True)
        partial = vmlinux.with_suffix(".partial")
        run("sh", "-c", 'dpkg-deb --fsys-tarfile "$1" | '
            'tar xO --occurrence=1 --wildcards "./usr/lib/debug/boot/vmlinux-*" > "$2"',
            "sh", archive, partial)
        partial.rename(vmlinux)
        archive.unlink()
    return vmlinux


def qemu(folder: Path, isa: str) -> list[object]:
    """Returns the command that starts a QEMU new enough to show registers to a plugin."""
    root = folder / "qemu"
    if not root.exists():
        print("validate: downloading QEMU", flush=True)
        apt(folder, "apt-get", "install", "-y", "--download-only", "--no-install-recommends",
            "qemu-system-arm", "qemu-system-x86", "qemu-system-riscv")
        partial = root.with_suffix(".partial")
        for archive in (folder / "apt/cache/archives").glob("*.deb"):
            run("dpkg-deb", "-x", archive, partial)
        partial.rename(root)
        shutil.rmtree(folder / "apt/cache/archives")
    loader = next(root.glob("usr/lib/*/ld-linux-*"))
    return [loader, "--library-path", loader.parent, root / f"usr/bin/qemu-system-{isa}",
            "-L", root / "usr/share/qemu", "-L", root / "usr/share/seabios"]
