"""Checks the account of a slowdown, on pairs of gem5 runs that differ in one known factor."""
from collections.abc import Iterable
from pathlib import Path

import gem5_run
import score_slowdowns
from common import Figure, Setting

# Each program's usual argument, and one that gives it more work.
ARGUMENTS = {"stalls": ("1000", "1500"), "kernels": ("100", "150"), "lua": ("5", "15"),
             "zip": ("500", "1000")}
CPUS = ("O3", "Minor", "TimingSimple")
# Each factor's option, and the CPUs that it applies to.
FACTORS = {
    "slow-clock": ("--clock=1.5GHz", CPUS),
    "small-l1d": ("--l1d=1kB", CPUS),
    "small-l1i": ("--l1i=1kB", CPUS),
    "tiny-predictor": ("--tiny-predictor", ("O3", "Minor")),
    "narrow": ("--set=issueWidth=1", ("O3",)),
    "few-registers": ("--set=numPhysIntRegs=52", ("O3",)),
}


def simulate_pairs(setting: Setting) -> Path:
    """Returns a folder that has the runs as PROGRAM/CPU/FACTOR, each beside one named `base`."""
    top = setting.runs / "slowdowns"
    for program, (usual, more) in ARGUMENTS.items():
        binary = gem5_run.program(setting, program)
        for cpu in CPUS:
            runs = {"base": [f"{binary} {usual}"], "more-work": [f"{binary} {more}"]}
            runs |= {factor: [option, f"{binary} {usual}"]
                     for factor, (option, cpus) in FACTORS.items() if cpu in cpus}
            for name, arguments in runs.items():
                gem5_run.simulate(setting, top / program / cpu / name, "programs.py",
                                  f"--cpu={cpu}", "--l2=256kB", *arguments)
    return top


def check(setting: Setting) -> Iterable[Figure]:
    return score_slowdowns.score(setting, simulate_pairs(setting))
