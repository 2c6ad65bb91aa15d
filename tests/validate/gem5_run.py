"""Builds the guest programs for Arm, and runs gem5 on them."""
import shutil
from pathlib import Path

import debian
from common import GUESTS, HERE, Setting, run

COMPILER = "aarch64-linux-gnu-gcc"
SOURCES = {"stalls": GUESTS / "stalls.c", "kernels": GUESTS.parent / "kernels.c",
           "lua": GUESTS / "lua.c", "zip": GUESTS / "zip.c"}
LIBRARIES = {"lua": ("liblua5.4-dev", "liblua5.4.a"), "zip": ("zlib1g-dev", "libz.a")}


def program(setting: Setting, name: str, address: int = 0x40_0000) -> Path:
    binary = setting.runs / "programs" / f"{name}-{address:x}"
    if not binary.exists():
        binary.parent.mkdir(parents=True, exist_ok=True)
        libraries: list[object] = []
        if name in LIBRARIES:
            package, archive = LIBRARIES[name]
            root = debian.unpack(setting.runs, package, "arm64")
            libraries = [f"-I{root}/usr/include", f"-I{root}/usr/include/lua5.4",
                         f"-I{root}/usr/include/aarch64-linux-gnu",
                         root / "usr/lib/aarch64-linux-gnu" / archive, "-lm"]
        run(COMPILER, "-O2", "-g", "-static", "-fno-inline", f"-Wl,-Ttext-segment={address:#x}",
            SOURCES[name], *libraries, "-o", binary)
    return binary


def simulate(setting: Setting, folder: Path, configuration: str, *arguments: object,
             flags: str = "") -> None:
    """Does nothing if the folder has a finished run."""
    if (folder / "finished").exists():
        return
    shutil.rmtree(folder, ignore_errors=True)
    tracing = [f"--debug-flags={flags}"] if flags else []
    run(setting.gem5, "-q", "-d", folder, "--dot-config=", "--json-config=", *tracing,
        "--debug-file=trace.out", HERE / "gem5" / configuration, *arguments)
    (folder / "finished").touch()
