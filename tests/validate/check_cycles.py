"""Checks where cycles are charged, on runs of gem5 in syscall emulation.

The error is half the sum, over functions, of the difference between our share of self time and
the true one. Where some time is `unresolved`, it is the share given to functions beyond their own.
"""
import csv
import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import gem5_run
import true_cycles
from common import Figure, Setting, run
from symbols import Symbols
from true_cycles import STATES, Operation

Costs = dict[str, float]

ARGUMENTS = {"stalls": "300", "kernels": "100", "lua": "5", "zip": "500"}
CACHES = {"small": ["--l1d=1kB", "--l1i=1kB"], "large": ["--l2=256kB"]}
ALL_FLAGS = "Exec,ExecFetchSeq,CommitRate,O3PipeView"
NO_MICRO_OPS = "ExecEnable,ExecUser,ExecKernel,ExecSymbol,ExecMacro,ExecFaulting"
# O3PipeView names no CPU or thread, so a second program is told apart by its addresses.
SECOND_ADDRESS = 0x1000_0000
SMT = ["--smt", "--set=numPhysVecPredRegs=64", "--set=numPhysMatRegs=4"]
TRACE_PERIOD = 20_000_000

FETCH_NUMBER = re.compile(r"  FetchSeq=\d+")
EXEC_LINE = re.compile(r" *(\d+): \S+ T0 : (0x\w+)")
# Each gives what gem5 would have printed for a line, had it been run with fewer flags.
FORMS: dict[str, Callable[[str], str]] = {
    "commit": lambda line: "" if line.startswith("O3PipeView") else line,
    "pipeview": lambda line: line if line.startswith("O3PipeView") else "",
    "mixed": lambda line: "" if ".commit: " in line else FETCH_NUMBER.sub("", line),
    "plain": lambda line: FETCH_NUMBER.sub("", line) if " : 0x" in line else "",
}


def write_form(folder: Path, form: str) -> Path:
    trace = folder / form / "trace.out"
    if not trace.exists():
        trace.parent.mkdir(exist_ok=True)
        shutil.copy(folder / "config.ini", trace.parent)
        with (folder / "trace.out").open() as lines:
            trace.write_text("".join(map(FORMS[form], lines)))
    return trace


def true_costs(threads: list[tuple[Symbols, list[Operation]]]) -> dict[str, Costs]:
    """Returns each function's ticks, and its ticks in each state."""
    costs: dict[str, Costs] = defaultdict(lambda: defaultdict(float))
    for symbols, operations in threads:
        for (pc, state), ticks in true_cycles.charge(operations).items():
            costs["ticks"][symbols.name(pc)] += ticks
            costs[state][symbols.name(pc)] += ticks
    return costs


def our_costs(setting: Setting, symbols: list[Symbols], *arguments: object, cpu: str = "") -> Costs:
    """Of several names for one address, it keeps the one that the truth uses."""
    costs: Costs = defaultdict(float)
    for row in csv.DictReader(run(setting.program, *arguments, "--format", "csv").splitlines()):
        # The stubs have no symbols, and follow _init.
        name = "_init" if row["symbol"] == "plt" else row["symbol"].partition(" (")[0]
        for table in symbols:
            if name in table.address_of:
                name = table.name(table.address_of[name])
        if cpu in row["cpu"] and name != "untraced":
            costs[name] += float(row["self"])
    return costs


def error(setting: Setting, name: str, ours: Costs, true: Costs, at_most: float) -> Figure:
    our_total, true_total = sum(ours.values()), sum(true.values())
    shares = {function: (100 * ours.get(function, 0) / our_total,
                         100 * true.get(function, 0) / true_total)
              for function in ours.keys() | true.keys() if function != "unresolved"}
    excess = {function: our - true for function, (our, true) in shares.items()}
    figure = Figure(name, sum(max(0, each) for each in excess.values()), at_most=at_most)
    if not figure.passes():
        for function in sorted(excess, key=lambda each: -abs(excess[each]))[:setting.faults]:
            print("  ours {:6.2f}%  true {:6.2f}% ".format(*shares[function]), function)
    return figure


def exact_figures(setting: Setting, name: str, symbols: list[Symbols], true: dict[str, Costs],
                  *arguments: object, cpu: str = "") -> Iterator[Figure]:
    ours = {metric: our_costs(setting, symbols, *arguments, "--metric", metric, cpu=cpu)
            for metric in ("ticks", *STATES)}
    yield error(setting, f"{name}: error", ours["ticks"], true["ticks"], at_most=1)

    def by_state(costs: dict[str, Costs]) -> Costs:
        return {f"{function} {state}": ticks
                for state in STATES for function, ticks in costs[state].items()}

    yield error(setting, f"{name}: error by function and state", by_state(ours), by_state(true),
                at_most=100)
    unequal = sum(abs(ticks - sum(ours[state][function] for state in STATES))
                  for function, ticks in ours["ticks"].items())
    if unequal:
        yield Figure(f"{name}: ticks that are not the sum of the states",
                     100 * unequal / sum(ours["ticks"].values()), at_most=0)


def inexact_figures(setting: Setting, name: str, symbols: Symbols, true: Costs,
                    trace: Path) -> Iterator[Figure]:
    ours = our_costs(setting, [symbols], trace)
    yield error(setting, f"{name}: misplaced", ours, true, at_most=10)
    yield Figure(f"{name}: unresolved", 100 * ours["unresolved"] / sum(ours.values()))


def check_o3(setting: Setting, program: str, caches: str) -> Iterator[Figure]:
    binary = gem5_run.program(setting, program)
    name = f"{program}-{caches}"
    folder = setting.runs / "cycles" / name
    gem5_run.simulate(setting, folder, "programs.py", *CACHES[caches], "--set=function_trace=True",
                      f"{binary} {ARGUMENTS[program]}", flags=ALL_FLAGS)
    symbols = Symbols(binary)
    true = true_costs([(symbols, list(true_cycles.read_operations(folder / "trace.out")))])
    for form in ("commit", "pipeview", "mixed"):
        names = ["--binary", binary] if form == "pipeview" else []
        yield from exact_figures(setting, f"O3 {name} {form}", [symbols], true,
                                 write_form(folder, form), *names)
    for form, trace in (("plain", write_form(folder, "plain")),
                        ("ftrace", folder / "ftrace.system.cpu")):
        yield from inexact_figures(setting, f"O3 {name} {form}", symbols, true["ticks"], trace)


def check_two_programs(setting: Setting, name: str, *options: str) -> Iterator[Figure]:
    """gem5 gets them without symbols, because it would name both by those of the first."""
    folder = setting.runs / "cycles" / name
    binaries = {"stalls": gem5_run.program(setting, "stalls"),
                "kernels": gem5_run.program(setting, "kernels", SECOND_ADDRESS)}
    commands = []
    for program, binary in binaries.items():
        run("aarch64-linux-gnu-strip", binary, "-o", f"{binary}.stripped")
        commands.append(f"{binary}.stripped {ARGUMENTS[program]}")
    gem5_run.simulate(setting, folder, "programs.py", "--l1d=4kB", *options, *commands,
                      flags=ALL_FLAGS)
    symbols = [Symbols(binary) for binary in binaries.values()]
    operations = list(true_cycles.read_operations(folder / "trace.out"))
    true = true_costs([(symbols[0], [each for each in operations if each.pc < SECOND_ADDRESS]),
                       (symbols[1], [each for each in operations if each.pc >= SECOND_ADDRESS])])
    names = [f"--binary={binary}" for binary in binaries.values()]
    yield from exact_figures(setting, f"O3 {name} commit", symbols, true,
                             write_form(folder, "commit"), *names)


def check_parts_of_runs(setting: Setting) -> Iterator[Figure]:
    binary = gem5_run.program(setting, "stalls")
    symbols, command = Symbols(binary), f"{binary} {ARGUMENTS['stalls']}"

    folder = setting.runs / "cycles/cpu-switch"
    gem5_run.simulate(setting, folder, "programs.py", "--cpu=AtomicSimple", "--switch-at=8000000",
                      *CACHES["small"], command, flags=ALL_FLAGS)
    true = true_costs([(symbols, list(true_cycles.read_operations(folder / "trace.out")))])
    yield from exact_figures(setting, "O3 cpu-switch commit", [symbols], true,
                             write_form(folder, "commit"), cpu="switch_cpus")

    # An operation is printed if tracing was on when it was fetched.
    folder = setting.runs / "cycles/holes"
    gem5_run.simulate(setting, folder, "programs.py", f"--trace-period={TRACE_PERIOD}",
                      *CACHES["small"], command, flags=ALL_FLAGS)
    periods = defaultdict(list)
    for operation in true_cycles.read_operations(folder / "trace.out"):
        periods[operation.fetch // TRACE_PERIOD].append(operation)
    true = true_costs([(symbols, periods[number]) for number in periods if number % 2 == 0])
    yield from exact_figures(setting, "O3 holes commit", [symbols], true,
                             write_form(folder, "commit"))


def gaps(trace: Path, symbols: Symbols, to_later: bool) -> Costs:
    with trace.open() as lines:
        stamps = [(int(match[1]), int(match[2], 16)) for match in map(EXEC_LINE.match, lines)
                  if match]
    costs: Costs = defaultdict(float)
    for (start, earlier), (end, later) in zip(stamps, stamps[1:]):
        costs[symbols.name(later if to_later else earlier)] += end - start
    return costs


def check_in_order(setting: Setting, program: str) -> Iterator[Figure]:
    """These CPUs log no pipeline. Minor's truth is its own commit stamps. That of a simple CPU
    without micro-ops is the same run with them, where each is stamped as it begins."""
    binary = gem5_run.program(setting, program)
    symbols = Symbols(binary)

    def trace(name: str, cpu: str, flags: str) -> Path:
        folder = setting.runs / "cycles" / f"{program}-{name}"
        gem5_run.simulate(setting, folder, "programs.py", f"--cpu={cpu}", *CACHES["small"],
                          f"{binary} {ARGUMENTS[program]}", flags=flags)
        return folder / "trace.out"

    minor = trace("minor", "Minor", "Exec")
    yield error(setting, f"Minor {program}: error", our_costs(setting, [symbols], minor),
                gaps(minor, symbols, to_later=True), at_most=1)
    ours = our_costs(setting, [symbols], trace("timing-no-micro", "TimingSimple", NO_MICRO_OPS))
    true = gaps(trace("timing", "TimingSimple", "Exec"), symbols, to_later=False)
    # Such a trace can't show where one instruction ends and the next one's first micro-op begins.
    yield error(setting, f"TimingSimple {program} without ExecMicro: error", ours, true, at_most=10)


def check(setting: Setting) -> Iterator[Figure]:
    for program in ARGUMENTS:
        for caches in CACHES:
            yield from check_o3(setting, program, caches)
    yield from check_two_programs(setting, "two-cores")
    yield from check_two_programs(setting, "smt", *SMT)
    yield from check_parts_of_runs(setting)
    for program in ("stalls", "kernels"):
        yield from check_in_order(setting, program)
