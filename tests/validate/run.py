"""Measures the program's errors against truths that come from outside it.

The checks named qemu-* download Debian's kernels and QEMU, about 2 GB. The others need a gem5
that simulates Arm. Runs are kept and used again; delete a run's folder to repeat it.
"""
import argparse
import functools
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import check_cycles
import check_linux
import check_slowdowns
from common import HERE, Figure, Setting

Check = Callable[[Setting], Iterable[Figure]]

WITH_QEMU: dict[str, Check] = {
    f"qemu-{architecture}": functools.partial(check_linux.under_qemu, architecture=architecture)
    for architecture in check_linux.MACHINES}
WITH_GEM5: dict[str, Check] = {"cycles": check_cycles.check, "slowdowns": check_slowdowns.check,
                               "gem5-linux": check_linux.under_gem5}


def absolute(path: str) -> Path:
    return Path(path).resolve()


def main() -> int:
    checks = WITH_QEMU | WITH_GEM5
    build = HERE.parent.parent / "build"
    parser = argparse.ArgumentParser(prog="./dev validate", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="CHECK",
                        help=f"{', '.join(checks)} (default: all that can run)")
    parser.add_argument("--gem5", type=absolute, help="the gem5.opt to run")
    parser.add_argument("--program", type=absolute, default=build / "stats-profile",
                        help="the stats-profile to check")
    parser.add_argument("--runs", type=absolute, default=build / "validate",
                        help="where to keep the runs (default: build/validate)")
    parser.add_argument("--faults", type=int, default=0, metavar="N",
                        help="list the N largest faults of each run")
    options = parser.parse_args()
    for name in options.names:
        if name not in checks:
            parser.error(f"no check is named '{name}'")
        if name in WITH_GEM5 and not options.gem5:
            parser.error(f"'{name}' needs --gem5")

    setting = Setting(options.program, options.gem5, options.runs, options.faults)
    passed = True
    for name in options.names or (checks if options.gem5 else WITH_QEMU):
        for figure in checks[name](setting):
            print(figure, flush=True)
            passed &= figure.passes()
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
