"""Compares the call trees of `--split task --metric insts` with the truth from the guest.

An instruction is right if the program counted one in the same task under the same callers. What
the truth can't see is allowed for, and nothing else:

- A function that left by a jump has no frame. So, on both sides, a frame is dropped if its
  function was seen to reach the next frame's by jumps.
- The truth's hidden frames, from before the trace began, may be left out, outermost first.
- The truth ends at the entry to the kernel, so the user's frames above it are dropped.
- Instructions inside the routine that switches tasks are not scored.

Tasks are paired one to one, by the instructions that they share. For the figure on tasks, an
instruction is right if the program counted one in the same task and function.

Counts can't show that two tasks which do the same work were swapped. The program's timeline can:
there, an instruction is right only if its task's track has its stack at that very tick.
"""
import csv
import functools
import itertools
import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from common import Figure, Setting, run

Stack = tuple[str, ...]
MAX_SHOWN_FRAMES = 14
TICKS_PER_MICROSECOND = 1_000_000


class Jumps:
    def __init__(self, jumps: list[tuple[str, str]]) -> None:
        self.targets = defaultdict(set)
        for source, target in jumps:
            self.targets[source].add(target)

    @functools.cache
    def reached_from(self, function: str) -> set[str]:
        reached: set[str] = set()
        todo = [function]
        while todo:
            new = self.targets[todo.pop()] - reached
            reached |= new
            todo += new
        return reached

    @functools.cache
    def without_jumpers(self, stack: Stack) -> Stack:
        kept = [stack[-1]]
        for function in reversed(stack[:-1]):
            if kept[-1] not in self.reached_from(function):
                kept.append(function)
        return tuple(reversed(kept))


def kernel_part(frames: Iterable[str]) -> Stack:
    return tuple(itertools.dropwhile(lambda name: name == "user", frames))


def program_stacks(program: Path, trace: Path) -> dict[str, Counter[Stack]]:
    """Returns each task's stacks that end in the kernel."""
    tasks: dict[str, Counter[Stack]] = defaultdict(Counter)
    tree = run(program, trace, "--split", "task", "--metric", "insts", "--tree", "-T", "0",
               "--format", "csv")
    path: list[str] = []
    for row in csv.DictReader(tree.splitlines()):
        path[int(row["depth"]):] = [row["symbol"]]
        stack = kernel_part(path)
        if stack and int(row["self"]):
            tasks[row["cpu"]][stack] += int(row["self"])
    return tasks


class Track:
    """One task's calls in the timeline. Ask for its stacks in the order of time."""

    def __init__(self) -> None:
        self.coming: list[tuple[int, int, int, str]] = []
        self.open: list[tuple[int, str]] = []

    def stack_at(self, tick: int) -> Stack:
        while self.open and self.open[-1][0] <= tick:
            self.open.pop()
        while self.coming and self.coming[-1][0] <= tick:
            _, minus_end, _, name = self.coming.pop()
            if -minus_end > tick:
                self.open.append((-minus_end, name))
        return kernel_part(name for _, name in self.open)


def program_tracks(program: Path, trace: Path) -> dict[str, Track]:
    timeline = json.loads(run(program, "convert", trace, "--to", "chrome", "--split", "task"))
    tracks: dict[int, Track] = defaultdict(Track)
    named: dict[str, Track] = defaultdict(Track)
    for place, event in enumerate(timeline["traceEvents"]):
        if event["ph"] == "X":
            start = round(event["ts"] * TICKS_PER_MICROSECOND)
            end = start + round(event["dur"] * TICKS_PER_MICROSECOND)
            # Of two calls with one span, the caller is written first.
            tracks[event["tid"]].coming.append((start, -end, place, event["name"]))
        elif event["name"] == "thread_name":
            named[event["args"]["name"]] = tracks[event["tid"]]
    for track in tracks.values():
        track.coming.sort(reverse=True)
    return named


def by_function(stacks: Counter[Stack]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for stack, count in stacks.items():
        counts[stack[-1]] += count
    return counts


def pair_tasks(true: dict[int, Counter[str]], ours: dict[str, Counter[str]]
               ) -> dict[int, tuple[str, int]]:
    """Returns, for a true task, ours and the number of instructions that they share."""
    shared = [((counts & our_counts).total(), task, our_task)
              for task, counts in true.items() for our_task, our_counts in ours.items()]
    pairs: dict[int, tuple[str, int]] = {}
    taken = set()
    for count, task, our_task in sorted(shared, reverse=True):
        if task not in pairs and our_task not in taken:
            pairs[task] = our_task, count
            taken.add(our_task)
    return pairs


def shown(stack: Stack) -> str:
    if len(stack) > MAX_SHOWN_FRAMES:
        half = MAX_SHOWN_FRAMES // 2
        stack = (*stack[:half], f"({len(stack) - 2 * half} more)", *stack[-half:])
    return ";".join(stack)


def common_length(first: Stack, second: Stack) -> int:
    return next((index for index, pair in enumerate(zip(first, second)) if pair[0] != pair[1]),
                min(len(first), len(second)))


def print_faults(missed: Counter[tuple[str, Stack]], spare: dict[str, Counter[Stack]],
                 limit: int) -> None:
    """Pairs each missed stack with the spare one that ends most like it, and cuts that end off."""
    candidates = defaultdict(list)
    for task, stacks in spare.items():
        for stack in +stacks:
            candidates[task, stack[-1]].append(stack[::-1])
    faults: Counter[tuple[Stack, Stack]] = Counter()
    for (task, stack), count in missed.most_common(3000):
        true = stack[::-1]
        ours = max(candidates[task, true[0]], key=functools.partial(common_length, true),
                   default=(true[0], "(not in this task)"))
        cut = common_length(true, ours) - 1
        faults[true[cut:][::-1], ours[cut:][::-1]] += count
    for (true, ours), count in faults.most_common(limit):
        print(f"  {count:8} true {shown(true)}\n           ours {shown(ours)}")


class Scorer:
    def __init__(self, setting: Setting, folder: Path, name: str) -> None:
        self.setting, self.trace, self.name = setting, folder / "trace.out", name
        truth = json.loads((folder / "truth.json").read_text())
        self.jumps = Jumps(truth["jumps"])
        self.stacks: list[Stack] = [tuple(stack) for stack in truth["stacks"]]
        self.rows: list[tuple[int, int, int, int, int]] = truth["rows"]
        self.switching: int = truth["switching"]
        functions: dict[int, Counter[str]] = defaultdict(Counter)
        for _, count, task, number, _ in self.rows:
            functions[task][self.stacks[number][-1]] += count
        self.total = sum(counts.total() for counts in functions.values())
        self.ours = program_stacks(setting.program, self.trace)
        self.pairs = pair_tasks(functions, {task: by_function(stacks)
                                            for task, stacks in self.ours.items()})

    @functools.cache
    def allowed(self, number: int, hidden: int) -> list[Stack]:
        return [self.jumps.without_jumpers(self.stacks[number][left_out:])
                for left_out in range(hidden, -1, -1)]

    def our_task(self, task: int) -> str:
        return self.pairs[task][0] if task in self.pairs else ""

    def tasks(self, at_least: float = 99.9) -> Figure:
        right = sum(count for _, count in self.pairs.values())
        return Figure(f"{self.name}: true task", 100 * right / self.total, at_least)

    def callers(self, at_least: float = 99) -> Figure:
        spare: dict[str, Counter[Stack]] = defaultdict(Counter)
        for our_task, stacks in self.ours.items():
            for stack, count in stacks.items():
                spare[our_task][self.jumps.without_jumpers(stack)] += count
        true: Counter[tuple[int, int, int]] = Counter()
        for _, count, task, number, hidden in self.rows:
            true[hidden, task, number] += count

        missed: Counter[tuple[str, Stack]] = Counter()
        for (hidden, task, number), count in sorted(true.items()):
            our_task = self.our_task(task)
            for stack in self.allowed(number, hidden):
                found = min(count, spare[our_task][stack])
                spare[our_task][stack] -= found
                count -= found
            if count:
                missed[our_task, self.allowed(number, hidden)[0]] += count
        if self.setting.faults:
            print(f"{self.name}: {self.total} kernel instructions, and {self.switching} in "
                  f"switches; we found {len(self.ours)} tasks of {len({key[1] for key in true})}")
            print_faults(missed, spare, self.setting.faults)
        return Figure(f"{self.name}: true callers", 100 * (1 - missed.total() / self.total),
                      at_least)

    def timeline(self) -> Figure:
        """The trace's ticks must be those at which instructions began."""
        tracks = program_tracks(self.setting.program, self.trace)
        right = 0
        for tick, count, task, number, hidden in sorted(self.rows):
            stack = tracks[self.our_task(task)].stack_at(tick)
            if stack and self.jumps.without_jumpers(stack) in self.allowed(number, hidden):
                right += count
        return Figure(f"{self.name}: true task and callers in the timeline",
                      100 * right / self.total, at_least=99)
