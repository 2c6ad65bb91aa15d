"""Turns the plugin's log into a trace in gem5's Exec layout, and into the truth about its stacks.

QEMU has no time, and its cores take turns. So each instruction, on either core, takes one cycle.
"""
import struct
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import gem5_text
from gem5_text import Instruction, Text
from machines import FIRMWARE, KERNEL_START, X86, Arm, Machine, RiscV
from true_stacks import Kind, Step, write_truth

RECORD = struct.Struct("<IIQQQQ")
EXECUTED, LOADED, STORED, STACK_WORD = range(4)
FIRST_TICK, TICKS_PER_CYCLE = 2_000_000_000_000, 500
FIRST_ROM_MICRO_PC = 32768

Access = tuple[int, int]


def read_code(path: Path) -> list[Instruction]:
    code = []
    for line in path.read_text().splitlines():
        pc, size, first_bytes, mnemonic, *operands = line.split()
        code.append(Instruction(int(pc, 16), int(size, 16), int(first_bytes, 16), mnemonic,
                                " ".join(operands)))
    return code


def ending(access: Access | None) -> str:
    if not access:
        return "IntAlu : "
    return f"{'MemRead' if access[0] == LOADED else 'MemWrite'} :  A={access[1]:#x}"


class Layout:
    """Writes the lines of one instruction. gem5 names its place by the mode *after* each line."""

    rewrite = staticmethod(gem5_text.riscv_text)

    def __init__(self, machine: Machine, code: list[Instruction]) -> None:
        self.machine, self.code = machine, code
        self.texts = [self.rewrite(instruction, machine.symbols) for instruction in code]
        self.places: dict[int, str] = {}

    def place(self, pc: int, in_user: bool) -> str:
        if in_user:
            return hex(pc)
        if pc not in self.places:
            name, offset = self.machine.symbols.nearest(pc)
            symbol = f" @{name}+{offset}" if offset else f" @{name}" if name else ""
            self.places[pc] = hex(pc) + symbol
        return self.places[pc]

    def lines(self, number: int, accesses: list[Access], next_pc: int) -> list[str]:
        pc, text = self.code[number].pc, self.texts[number]
        place = self.place(pc, self.machine.is_user(next_pc if text.kind is Kind.RESUME else pc))
        return [f"{place}    : {text.text:26} : {ending(accesses[0] if accesses else None)}"]

    def entry_lines(self, last_pc: int, pc: int, top_of_stack: int) -> list[str]:
        """Returns what is printed between two instructions, if the second begins a handler."""
        return []


class ArmLayout(Layout):
    rewrite = staticmethod(gem5_text.arm_text)

    def lines(self, number: int, accesses: list[Access], next_pc: int) -> list[str]:
        instruction = self.code[number]
        if instruction.mnemonic not in ("stp", "ldp") or not accesses:
            return super().lines(number, accesses, next_pc)
        first, second, base = instruction.operands.replace("[", "").replace("]", "").split(", ")[:3]
        address = accesses[0][1]
        micro_ops: list[tuple[str, Access | None]] = [(f"addxi_uop   ureg0, {base}, #0", None)]
        if instruction.mnemonic == "stp":
            micro_ops += [(f"strxi_uop   {first}, [ureg0]", (STORED, address)),
                          (f"strxi_uop   {second}, [ureg0, #8]", (STORED, address + 8))]
        else:
            micro_ops += [(f"ldp_uop   {first}, {second}, [ureg0]", (LOADED, address))]
        place = self.place(instruction.pc, self.machine.is_user(instruction.pc))
        return [f"{place}    : {instruction.mnemonic:26}"] + [
            f"{place}.{index:2} :   {text:24} : {ending(access)}"
            for index, (text, access) in enumerate(micro_ops)]


class X86Layout(Layout):
    rewrite = staticmethod(gem5_text.x86_text)

    def lines(self, number: int, accesses: list[Access], next_pc: int) -> list[str]:
        pc, text = self.code[number].pc, self.texts[number]
        place = self.place(pc, self.machine.is_user(pc))
        lines = [f"{place}    : {text.text:26}"]

        def add(micro_op: str, access: Access | None = None) -> None:
            lines.append(f"{place}.{len(lines) - 1:2} :   {text.macroop} : {micro_op} : "
                         f"{ending(access)}")

        for access in accesses:
            add(f"{'ld' if access[0] == LOADED else 'st'}   t1, DS:[t0]", access)
        if text.kind is Kind.RESUME or text.macroop == "SYSCALL_64":
            add("limm   t1, 0")
            place = self.place(pc, self.machine.is_user(next_pc))
        if len(lines) == 1 or text.kind is not Kind.OTHER or text.macroop == "SYSCALL_64":
            add(self.last_micro_op(text))
        return lines

    @staticmethod
    def last_micro_op(text: Text) -> str:
        if text.macroop == "HLT":
            return "halt"
        jumps = text.kind is not Kind.OTHER or text.macroop.startswith(("J", "SYSCALL"))
        return "wrip   t1, t2" if jumps else "mov   t1, t1, t2"

    def entry_lines(self, last_pc: int, pc: int, top_of_stack: int) -> list[str]:
        """gem5 enters a handler through its microcode ROM, in which the mode changes."""
        if not self.machine.enters_handler(last_pc, pc):
            return []
        handler = self.machine.name(pc)
        if handler == "entry_SYSCALL_64":
            return []
        stopped_at = last_pc if handler.startswith("asm_exc_") else top_of_stack
        return [f"{self.place(stopped_at, self.machine.is_user(stopped_at))}.{FIRST_ROM_MICRO_PC} :"
                "   Microcode_ROM : slli   t4, t1, 0x4 : IntAlu : ",
                f"{self.place(stopped_at, False)}.{FIRST_ROM_MICRO_PC + 60} :"
                "   Microcode_ROM : eret   0 : No_OpClass : "]


class Log:
    def __init__(self, records: bytes, layout: Layout) -> None:
        self.records = records
        self.layout = layout
        self.memory: defaultdict[int, int] = defaultdict(int)

    def first_tasks(self) -> dict[int, int]:
        tasks: dict[int, int] = {}
        for kind, cpu, _, _, _, task in RECORD.iter_unpack(self.records):
            if kind == EXECUTED and task >= KERNEL_START:
                tasks.setdefault(cpu, task)
                if len(tasks) == 2:
                    break
        return tasks

    def steps(self, trace: TextIO) -> Iterator[Step]:
        """Writes the trace meanwhile. A line waits for the next instruction of its CPU."""
        code, texts = self.layout.code, self.layout.texts
        waiting: dict[int, tuple[int, int, list[Access]]] = {}
        finished: list[str] = []
        for kind, cpu, first, sp, fp, task in RECORD.iter_unpack(self.records):
            if kind == STACK_WORD:
                self.memory[first] = sp
            elif kind != EXECUTED:
                if cpu in waiting:
                    waiting[cpu][2].append((kind, first))
            else:
                pc = code[first].pc
                if cpu in waiting:
                    index, number, accesses = waiting[cpu]
                    # QEMU starts a string instruction again for each element, and gem5 doesn't.
                    if code[number].pc == pc and code[number].mnemonic == "rep":
                        continue
                    start = f"{FIRST_TICK + index * TICKS_PER_CYCLE}: system.cpu{cpu}: T0 : "
                    lines = self.layout.lines(number, accesses, pc)
                    lines += self.layout.entry_lines(code[number].pc, pc, self.memory[sp])
                    finished[index] = start + f"\n{start}".join(lines) + "\n"
                waiting[cpu] = (len(finished), first, [])
                yield Step(cpu, FIRST_TICK + len(finished) * TICKS_PER_CYCLE, pc,
                           texts[first].kind, sp, fp, task)
                finished.append("")
        trace.writelines(finished)


def name_as_riscv_does(machine: RiscV, code: list[Instruction], records: bytes) -> None:
    """gem5 keeps only functions there, and says which file each came from.

    Debian's firmware has no symbols, so one is made up for each address that it calls."""
    names = {address: f"kernel.{name}" for address, name in machine.symbols.function_at.items()}
    machine.firmware_handler = next(each.pc for each in code if each.pc in FIRMWARE)
    names[machine.firmware_handler] = "bootloader._trap_handler"
    calls = {number for number, each in enumerate(code)
             if each.pc in FIRMWARE and each.mnemonic in ("jal", "jalr")}
    last: dict[int, int] = {}
    for kind, cpu, number, _, _, _ in RECORD.iter_unpack(records):
        if kind == EXECUTED:
            if last.get(cpu) in calls:
                names[code[number].pc] = f"bootloader.sbi_{code[number].pc:x}"
            last[cpu] = number
    machine.symbols.use(names)


def convert(machine: Machine, folder: Path) -> None:
    """Writes trace.out and truth.json."""
    code = read_code(folder / "code")
    records = (folder / "log").read_bytes()
    if isinstance(machine, RiscV):
        name_as_riscv_does(machine, code, records)
    layout = {Arm: ArmLayout, X86: X86Layout, RiscV: Layout}[type(machine)](machine, code)
    log = Log(records, layout)
    with (folder / "trace.out").open("w") as trace:
        write_truth(machine, log.memory, log.steps(trace), log.first_tasks(), folder / "truth.json")
