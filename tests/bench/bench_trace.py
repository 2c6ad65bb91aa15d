"""gem5's traces to a whole call tree: varied, gzipped, of two cores' tasks, and with commit times.

x86-whole.gz is the Exec trace of the program of configs/examples/cache-sweep, on an atomic CPU.
"""
import csv
import gzip
import re
import shlex
import shutil
from pathlib import Path
from typing import Callable

from harness import PROGRAM, ROOT, Bench, Timing

SIZE = 10**9
STREAM_COPIES = 10
PLACES = 40  # of about 5,000 addresses each
WHOLE = Path(__file__).with_name("x86-whole.gz")
CYCLES = ROOT / "tests" / "data" / "cycles"
CALLS = {"fib": 177, "miss_cache": 40}  # in one copy of a trace that has the function

LINES_PER_SWITCH = 10000
SWITCH = b"".join(b"%s: system.cpu: T0 : 0xffffffff8100%s    : %s : %s\n" % step for step in [
    (b"TICK", b"0004 @schedule+4", b"call\t0x100", b"IntAlu : "),
    (b"TICK", b"0100 @__switch_to_asm", b"mov\tDS:[rdi], rsp", b"MemWrite :  A=0xffff00TASK00"),
    (b"TICK", b"0104 @__switch_to_asm+4", b"mov\trsp, DS:[rsi]", b"MemRead :  A=0xffff00TASK00"),
    (b"TICK", b"0108 @__switch_to_asm+8", b"ret\t", b"IntAlu : "),
    (b"TICK", b"0009 @schedule+9", b"iret\t", b"IntAlu : ")])

FUNCTIONS = ["--metric", "insts", "--merge-cpus", "--format", "csv"]
COUNT_BY_SYMBOL = ('{ split($6, name, "[+]"); if ($7 == ":") count[name[1]]++ } '
                   'END { for (each in count) if (each ~ /[@_]fib$/) sum += count[each]; '
                   'print sum }')

Change = Callable[[bytes, int], bytes]


def template(sample: Path) -> bytes:
    """Each tick and sequence number starts with a mark, which a copy replaces by its number."""
    text = gzip.decompress(sample.read_bytes())
    text = re.sub(rb"(?m)^ *(\d+):", lambda tick: b"\1%08d:" % int(tick[1]), text)
    text = re.sub(rb"(?m)^(O3PipeView:\w+:)([1-9]\d*)",
                  lambda stage: b"%s\1%08d" % (stage[1], int(stage[2])), text)
    return re.sub(rb"(FetchSeq=|:0x\w+:\d+:)(\d+)",
                  lambda number: b"%s\1%05d" % (number[1], int(number[2])), text)


def repeat(bench: Bench, name: str, text: bytes, change: Change, size: int) -> tuple[Path, int]:
    copies = max(round(size * bench.scale / len(text)), 1)

    def make(path: Path) -> None:
        with path.open("wb") as out:
            for copy in range(1, copies + 1):
                out.write(change(text, copy).replace(b"\1", b"%d" % copy))

    return bench.input(name, make), copies


def unchanged(text: bytes, _: int) -> bytes:
    return text


def moved(text: bytes, copy: int) -> bytes:
    """At other addresses and under other names, as a large program's code would be."""
    place = copy % PLACES + 1
    return text.replace(b"T0 : 0x", b"T0 : 0x%x" % place).replace(b" @", b" @p%d_" % place)


def as_machine(text: bytes, copy: int) -> bytes:
    """Two cores take turns, line by line, and each often goes through the switch routine."""
    lines = moved(text, copy).splitlines(keepends=True)
    for at in reversed(range(LINES_PER_SWITCH, len(lines), LINES_PER_SWITCH)):
        while b"    : " not in lines[at]:
            at += 1
        lines[at:at] = SWITCH.replace(b"TICK", lines[at].partition(b":")[0]).splitlines(True)
    return b"".join(line.replace(b"cpu:", b"cpu0:").replace(b"TASK", b"10")
                    + line.replace(b"cpu:", b"cpu1:").replace(b"TASK", b"20") for line in lines)


def of_function(timing: Timing, function: str, column: str) -> int:
    with timing.output.open() as table:
        return sum(int(row[column]) for row in csv.DictReader(table)
                   if re.fullmatch(rf"(p\d+_)?{function}", row["symbol"]))


def time_profile(bench: Bench, trace: Path, copies: int, function: str = "fib") -> Timing:
    binary = ["--binary", CYCLES / "stalls.aarch64"] if "pipeview" in trace.name else []
    ours = bench.time([PROGRAM, "-f", trace, *FUNCTIONS, *map(str, binary)])
    bench.agree(f"calls of {function} in {trace.name}", of_function(ours, function, "calls"),
                copies * CALLS[function])
    return ours


def run_gzipped(bench: Bench, trace: Path, copies: int) -> None:
    def make(path: Path) -> None:
        with trace.open("rb") as source, gzip.open(path, "wb", compresslevel=6) as out:  # as gem5
            shutil.copyfileobj(source, out)

    packed = bench.input("varied.out.gz", make)
    bench.report("The same, gzipped", time_profile(bench, packed, copies), "igzip -dc",
                 bench.time(["igzip", "-dc", packed], discard=True), 1.1)


def run_stream(bench: Bench, trace: Path, copies: int) -> None:
    def piped(count: int) -> Timing:
        cat = shlex.join(["cat", *[str(trace)] * count])
        program = shlex.join([str(PROGRAM), "-f", "-", *FUNCTIONS])
        return bench.time(["sh", "-c", f"{cat} | {program} 2>/dev/null"], repeats=1)

    ours = piped(STREAM_COPIES)
    bench.agree("calls of fib in the stream", of_function(ours, "fib", "calls"),
                STREAM_COPIES * copies * CALLS["fib"])
    bench.report(f"The same, {STREAM_COPIES} times over through a pipe", ours, "once", piped(1), 11)


def run_commit_times(bench: Bench) -> None:
    """The inputs are of one size, so the ratios are of the cost per byte."""
    def time_form(form: str) -> Timing:
        text = template(CYCLES / f"{form}.gz")
        return time_profile(bench, *repeat(bench, form, text, unchanged, SIZE // 4), "miss_cache")

    plain = time_form("o3-plain")
    for work, form in [("O3 trace with CommitRate", "o3-commit"), ("O3PipeView", "o3-pipeview"),
                       ("O3PipeView among Exec lines", "o3-mixed")]:
        bench.report(work, time_form(form), "a plain O3 trace", plain, 2)


def run(bench: Bench) -> None:
    text = template(WHOLE)
    trace, copies = repeat(bench, "varied.out", text, moved, SIZE)
    varied = time_profile(bench, trace, copies)
    work = f"{trace.stat().st_size / 1e9:.2g} GB Exec trace of 200,000 addresses"
    bench.report(work, varied, "wc -l", bench.count_lines([trace]), 2)
    if bench.has("mawk"):
        mawk = bench.time(["mawk", COUNT_BY_SYMBOL, trace], repeats=0)
        bench.agree("instructions of fib", of_function(varied, "fib", "self"), int(mawk.text()))
        bench.report("The same", varied, "mawk, flat counts", mawk)
    if bench.has("igzip"):
        run_gzipped(bench, trace, copies)
    run_stream(bench, trace, copies)

    trace, copies = repeat(bench, "machine.out", text, as_machine, SIZE // 2)
    bench.report("As much from two cores, with switches", time_profile(bench, trace, 2 * copies),
                 "one process", varied, 1.1)
    trace, copies = repeat(bench, "small.out", text, unchanged, SIZE)
    bench.report("As much of 5,000 addresses", time_profile(bench, trace, copies), "wc -l",
                 bench.count_lines([trace]), 2)
    run_commit_times(bench)
