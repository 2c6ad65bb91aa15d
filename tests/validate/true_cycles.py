"""Charges each cycle of an O3 CPU to an instruction, from gem5's O3PipeView log alone.

The rules are those of TIP (Gottschall, Eeckhout and Jahre, MICRO 2021). A cycle in which operations
commit is shared among them. Any other goes to the next to commit, unless that has yet to enter the
reorder buffer after a squash: then it goes to the last that committed.
"""
import itertools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

STATES = ("computing", "stalled", "flushed", "drained")
CYCLE = 500


class Operation(NamedTuple):
    number: int
    pc: int
    fetch: int
    dispatch: int
    retire: int  # 0 if it was squashed.


def read_operations(log: Path) -> Iterator[Operation]:
    with log.open() as lines:
        for fields in (line.split(":") for line in lines if line.startswith("O3PipeView:")):
            if fields[1] == "fetch":
                fetch, pc, number = int(fields[2]), int(fields[3], 16), int(fields[5])
            elif fields[1] == "dispatch":
                dispatch = int(fields[2])
            elif fields[1] == "retire":
                yield Operation(number, pc, fetch, dispatch, int(fields[2]))


def charge(operations: list[Operation]) -> dict[tuple[int, str], float]:
    """Returns the ticks of each address in each state. The operations are one thread's."""
    ticks: dict[tuple[int, str], float] = defaultdict(float)
    in_order = enumerate(sorted(operations))
    committed = [(place, operation) for place, operation in in_order if operation.retire]
    last_place, last = committed[0]
    for now, together in itertools.groupby(committed, key=lambda each: each[1].retire):
        group = list(together)
        place, oldest = group[0]
        if now > last.retire:
            gap_start = last.retire + CYCLE
            entered = min(now, max(gap_start, oldest.dispatch))
            if place > last_place + 1:
                ticks[last.pc, "flushed"] += entered - gap_start
            else:
                ticks[oldest.pc, "drained"] += entered - gap_start
            ticks[oldest.pc, "stalled"] += now - entered
        for _, operation in group:
            ticks[operation.pc, "computing"] += CYCLE / len(group)
        last_place, last = group[-1]
    return ticks
