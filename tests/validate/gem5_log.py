"""Recovers an Arm guest's registers and memory from gem5, for the truth about its stacks.

Memory and the frame pointers begin as a checkpoint has them. From there, the trace shows each value
that is stored or written to a register.
"""
import configparser
import gzip
import re
import struct
from collections.abc import Iterator
from pathlib import Path

from gem5_text import ARM_KINDS
from machines import KERNEL_START, Arm
from true_stacks import Kind, Step, write_truth

MEMORY_START, MEMORY_BYTES = 0x8000_0000, 128 << 20
# gem5 keeps x29 where 32-bit Arm has the stack pointer of its FIQ mode.
X29_INDEX = 32
TABLE_ADDRESS = (1 << 48) - (1 << 12)

LINE = re.compile(r" *(\d+): system\.\D+(\d): T0 : (0x\w+)\S*(?: @\S+?)?(\. ?\d+|   ) : +(\S+) *"
                  r"([^:]*)(?:: (\w+) : (?: D=(\w+))?(?: A=(\w+))?)?")
ONLY_READ = ("cb", "tb", "cmp", "cmn", "ccm", "tst")


class GuestMemory:
    """The kernel's virtual memory."""

    def __init__(self, image: bytes, page_table: int) -> None:
        self.image, self.page_table = image, page_table
        self.words: dict[int, int] = {}

    def physical(self, address: int) -> int:
        if address - MEMORY_START not in range(len(self.image)):
            return 0
        return int(struct.unpack_from("<Q", self.image, address - MEMORY_START)[0])

    def at_checkpoint(self, address: int) -> int:
        entry = self.page_table
        for shift in (39, 30, 21, 12):
            entry = self.physical((entry & TABLE_ADDRESS) + 8 * (address >> shift & 511))
            if not entry & 1:
                return 0
            if not entry & 2:
                break
        return self.physical((entry & TABLE_ADDRESS) + address % (1 << shift))

    def __getitem__(self, address: int) -> int:
        if address not in self.words:
            self.words[address] = self.at_checkpoint(address)
        return self.words[address]


def read_checkpoint(folder: Path, machine: Arm) -> tuple[GuestMemory, dict[int, int]]:
    """Returns memory, and each core's frame pointer."""
    state = configparser.ConfigParser(interpolation=None, strict=False)
    state.read(folder / "m5.cpt")
    store = next(section for section in state.values()
                 if section.get("range_size") == str(MEMORY_BYTES))
    address_of = machine.symbols.address_of
    memory = GuestMemory(gzip.decompress((folder / store["filename"]).read_bytes()),
                         address_of["swapper_pg_dir"] - address_of["_text"] + MEMORY_START)
    frame_pointers = {}
    for cpu in range(2):
        registers = bytes(map(int, state[f"system.cpu{cpu}.xc.0"]["regs.integer"].split()))
        frame_pointers[cpu] = struct.unpack_from("<Q", registers, 8 * X29_INDEX)[0]
    return memory, frame_pointers


def first_tasks(trace: Path) -> dict[int, int]:
    """The kernel keeps `current` in sp_el0, and reads it long before it switches tasks."""
    tasks: dict[int, int] = {}
    with trace.open() as lines:
        for line in lines:
            if "sp_el0" in line and (match := LINE.match(line)):
                if int(match[8], 16) >= KERNEL_START:
                    tasks.setdefault(int(match[2]), int(match[8], 16))
            if len(tasks) == 2:
                break
    return tasks


def steps(trace: Path, memory: GuestMemory, frame_pointers: dict[int, int]) -> Iterator[Step]:
    tasks = {cpu: 0 for cpu in frame_pointers}
    with trace.open() as lines:
        for match in filter(None, map(LINE.match, lines)):
            tick, number, pc, micro_pc, mnemonic, operands, unit, value, address = match.groups()
            cpu = int(number)
            if micro_pc.isspace():
                yield Step(cpu, int(tick), int(pc, 16), ARM_KINDS.get(mnemonic, Kind.OTHER), 0,
                           frame_pointers[cpu], tasks[cpu])
            if value is None:
                continue
            if unit == "MemWrite":
                if address and operands.startswith("x"):
                    memory.words[int(address, 16)] = int(value, 16)
            elif mnemonic == "ldp_uop" and "x29, " in operands:
                place = operands.split(", ").index("x29")
                frame_pointers[cpu] = memory[int(address, 16) + 8 * place]
            elif operands.startswith("x29,") and not mnemonic.startswith(ONLY_READ):
                frame_pointers[cpu] = int(value, 16)
            elif "sp_el0" in operands:
                tasks[cpu] = int(value, 16)


def convert(machine: Arm, folder: Path) -> None:
    """Writes truth.json."""
    memory, frame_pointers = read_checkpoint(folder / "begun", machine)
    trace = folder / "trace.out"
    write_truth(machine, memory, steps(trace, memory, frame_pointers), first_tasks(trace),
                folder / "truth.json")
