"""Finds each kernel instruction's task and callers from the guest's own registers and memory.

The task is the one that the kernel calls `current`. The callers come from unwinding the guest's
stack at every call and after every return; nothing is carried from one unwinding to the next.

Frame pointers don't show everything:

- In a prologue, an epilogue or a leaf function they skip the caller. So the stack is unwound at
  the call, where the caller's frame is complete, and that holds until the next call or return.
- They skip the same caller when such code is interrupted. So a handler's stack is unwound as far
  as the exception, and put on top of the one that the interrupted code had.
- A function that left by a jump has no frame. The jumps that were seen are saved for the scorer.
- They do show callers from before the trace began, which no reader of the trace can know until
  they are returned to. Those frames are marked as hidden.

Inside the routine that switches tasks, two tasks have an equal claim. Those instructions are
counted, but have no truth.
"""
from __future__ import annotations

import enum
import itertools
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from machines import KERNEL_START, Machine, Memory

Stack = tuple[str, ...]
MAX_DEPTH = 200


class Kind(enum.Enum):
    OTHER = enum.auto()
    CALL = enum.auto()
    RETURN = enum.auto()
    RESUME = enum.auto()  # The return from an exception.


class Step(NamedTuple):
    """An instruction, and the registers before it ran. `task` may hold a value of the user's."""

    cpu: int
    tick: int
    pc: int
    kind: Kind
    sp: int
    fp: int
    task: int


@dataclass
class Interruption:
    outer: Interruption | None
    last: Step
    fp: int
    callers: Stack
    # Which function was interrupted is sure only when it goes on, so this is corrected then.
    stack: Stack

    def whole_stack(self) -> Stack:
        return (self.outer.whole_stack() if self.outer else ()) + self.stack


@dataclass
class Task:
    number: int
    interruption: Interruption | None = None


@dataclass
class Stretch:
    """Instructions in a row with one stack. It is `uncovered` if its callers are news."""

    tick: int
    task: Task
    interruption: Interruption | None
    stack: Stack
    uncovered: bool
    count: int = 0


@dataclass
class Cpu:
    last: Step
    task_address: int
    callers: Stack = ()
    stretch: Stretch | None = None


@dataclass
class Unwinder:
    machine: Machine
    memory: Memory
    cpus: dict[int, Cpu] = field(default_factory=dict)
    tasks: dict[int, Task] = field(default_factory=dict)
    stretches: list[Stretch] = field(default_factory=list)
    numbers: Iterable[int] = field(default_factory=itertools.count)

    def callers_at(self, step: Step, task: Task) -> Stack:
        outer_fp = task.interruption.fp if task.interruption else -1
        addresses = self.machine.unwind(self.memory, step.pc, step.sp, step.fp, outer_fp)
        names = [self.machine.name(address - 1)
                 for address in itertools.islice(addresses, MAX_DEPTH)]
        return tuple(reversed(names))

    def task_of(self, cpu: Cpu, step: Step) -> Task:
        if step.task >= KERNEL_START:
            cpu.task_address = step.task
        # A new task may be given the memory of one that has exited.
        is_new = step.pc == self.machine.symbols.address_of[self.machine.first_routine]
        if is_new and cpu.last.kind is Kind.RETURN or cpu.task_address not in self.tasks:
            self.tasks[cpu.task_address] = Task(next(iter(self.numbers)))
        return self.tasks[cpu.task_address]

    def interrupt(self, cpu: Cpu, task: Task, step: Step) -> None:
        # One exception may follow another before the interrupted code has run at all.
        if cpu.last.kind is not Kind.RESUME or not task.interruption:
            in_user = self.machine.is_user(cpu.last.pc) or cpu.last.kind is Kind.RESUME
            stack = () if in_user else cpu.callers + (self.machine.name(cpu.last.pc),)
            task.interruption = Interruption(task.interruption, cpu.last, step.fp, cpu.callers,
                                             stack)
        cpu.callers = ()

    def go_on(self, cpu: Cpu, task: Task, step: Step) -> None:
        last = cpu.last
        ended = task.interruption if last.kind is Kind.RESUME else None
        if ended:
            last, cpu.callers, task.interruption = ended.last, ended.callers, ended.outer
        if last.kind is Kind.CALL:
            # x86's retpolines call into their own middle, only to overwrite the return address.
            name, offset = self.machine.symbols.nearest(step.pc)
            if offset == 0 or name != self.machine.symbols.name(last.pc):
                cpu.callers = self.callers_at(last, task) + (self.machine.name(last.pc),)
        elif last.kind is not Kind.OTHER:
            cpu.callers = self.callers_at(step, task)
        if ended:
            ended.stack = cpu.callers + (self.machine.name(step.pc),)

    def follow(self, step: Step, first_task: int) -> None:
        if step.cpu not in self.cpus:
            self.cpus[step.cpu] = Cpu(step._replace(kind=Kind.RETURN), first_task)
        cpu = self.cpus[step.cpu]
        task = self.task_of(cpu, step)
        if self.machine.is_user(step.pc):
            task.interruption, cpu.stretch = None, None
            cpu.last = step
            return

        uncovered = cpu.last.kind is Kind.RESUME and not task.interruption
        if self.machine.enters_handler(cpu.last.pc, step.pc):
            self.interrupt(cpu, task, step)
        elif cpu.last.kind is not Kind.OTHER:
            self.go_on(cpu, task, step)
        stack = cpu.callers + (self.machine.name(step.pc),)
        if not cpu.stretch or cpu.stretch.stack != stack or cpu.stretch.task is not task:
            cpu.stretch = Stretch(step.tick, task, task.interruption, stack, uncovered)
            self.stretches.append(cpu.stretch)
        cpu.stretch.count += 1
        cpu.last = step


def write_truth(machine: Machine, memory: Memory, steps: Iterable[Step],
                first_tasks: dict[int, int], path: Path) -> None:
    """`memory` must keep up with `steps`. `first_tasks` has each CPU's task as the trace begins."""
    unwinder = Unwinder(machine, memory)
    for step in steps:
        unwinder.follow(step, first_tasks[step.cpu])

    stacks: dict[Stack, int] = {}
    jumps: set[tuple[str, str]] = set()
    previous: dict[int, Stack] = {}
    hidden: dict[int, int] = {}
    rows = []
    switching = 0
    for stretch in unwinder.stretches:
        if machine.switch_routines.intersection(stretch.stack):
            switching += stretch.count
            continue
        task, interruption = stretch.task.number, stretch.interruption
        stack = (interruption.whole_stack() if interruption else ()) + stretch.stack
        depth, before = len(stack) - 1, previous.get(task, ())
        if len(before) > depth and before[:depth] == stack[:depth] and before[depth] != stack[-1]:
            jumps.add((before[depth], stack[-1]))
        hidden[task] = depth if stretch.uncovered else min(depth, hidden.get(task, depth))
        previous[task] = stack
        rows.append((stretch.tick, stretch.count, task, stacks.setdefault(stack, len(stacks)),
                     hidden[task]))
    path.write_text(json.dumps({"stacks": list(stacks), "jumps": sorted(jumps), "rows": rows,
                                "switch_routines": sorted(machine.switch_routines),
                                "switching": switching}))
