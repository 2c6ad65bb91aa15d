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
"""
import csv
import functools
import itertools
import json
from collections import Counter, defaultdict
from pathlib import Path

from common import Figure, run

Stack = tuple[str, ...]
MAX_SHOWN_FRAMES = 14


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

    def without_jumpers(self, stack: Stack) -> Stack:
        kept = [stack[-1]]
        for function in reversed(stack[:-1]):
            if kept[-1] not in self.reached_from(function):
                kept.append(function)
        return tuple(reversed(kept))


def program_stacks(program: Path, trace: Path) -> dict[str, Counter[Stack]]:
    """Returns each task's stacks that end in the kernel."""
    tasks: dict[str, Counter[Stack]] = defaultdict(Counter)
    tree = run(program, trace, "--split", "task", "--metric", "insts", "--tree", "-T", "0",
               "--format", "csv")
    path: list[str] = []
    for row in csv.DictReader(tree.splitlines()):
        path[int(row["depth"]):] = [row["symbol"]]
        stack = tuple(itertools.dropwhile("user".__eq__, path))
        if stack and int(row["self"]):
            tasks[row["cpu"]][stack] += int(row["self"])
    return tasks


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


def score(program: Path, folder: Path, name: str, faults: int) -> list[Figure]:
    truth = json.loads((folder / "truth.json").read_text())
    jumps = Jumps(truth["jumps"])
    true: dict[int, Counter[tuple[int, int]]] = defaultdict(Counter)
    true_functions: dict[int, Counter[str]] = defaultdict(Counter)
    for _, count, task, stack, hidden in truth["rows"]:
        true[task][stack, hidden] += count
        true_functions[task][truth["stacks"][stack][-1]] += count
    total = sum(counts.total() for counts in true_functions.values())

    ours = program_stacks(program, folder / "trace.out")
    pairs = pair_tasks(true_functions, {task: by_function(ours[task]) for task in ours})
    spare: dict[str, Counter[Stack]] = defaultdict(Counter)
    for our_task, stacks in ours.items():
        for stack, count in stacks.items():
            spare[our_task][jumps.without_jumpers(stack)] += count

    missed: Counter[tuple[str, Stack]] = Counter()
    for task, counts in true.items():
        our_task = pairs.get(task, ("", 0))[0]
        for (number, hidden), count in sorted(counts.items(), key=lambda item: item[0][1]):
            stack = tuple(truth["stacks"][number])
            for left_out in range(hidden, -1, -1):
                allowed = jumps.without_jumpers(stack[left_out:])
                found = min(count, spare[our_task][allowed])
                spare[our_task][allowed] -= found
                count -= found
                if count == 0:
                    break
            else:
                missed[our_task, jumps.without_jumpers(stack[hidden:])] += count

    if faults:
        print(f"{name}: {total} kernel instructions, and {truth['switching']} in switches; "
              f"{len(true)} tasks (ours {len(ours)}); deepest stack "
              f"{max(map(len, truth['stacks']))} "
              f"(ours {max(len(stack) for stacks in ours.values() for stack in stacks)})")
        print_faults(missed, spare, faults)
    right_task = sum(count for _, count in pairs.values())
    return [Figure(f"{name}: true callers", 100 * (1 - missed.total() / total), at_least=99),
            Figure(f"{name}: true task", 100 * right_task / total, at_least=99.9)]
