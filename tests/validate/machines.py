"""How Linux keeps its stacks on each instruction set: where handlers begin, and how to unwind."""
import bisect
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from common import run
from symbols import Symbols

KERNEL_START = 1 << 63
FIRMWARE = range(0x8000_0000, 0x8020_0000)


class Memory(Protocol):
    def __getitem__(self, address: int, /) -> int:
        """Returns a 64-bit word, or 0 if nothing is known there."""


class Machine:
    """The kernel's routines that switch tasks, and the one in which a new task begins."""

    switch_routines: set[str]
    first_routine = "ret_from_fork"

    def __init__(self, vmlinux: Path) -> None:
        self.symbols = Symbols(vmlinux)

    def is_user(self, pc: int) -> bool:
        return pc < KERNEL_START

    def name(self, pc: int) -> str:
        return self.symbols.name(pc)

    def enters_handler(self, last_pc: int, pc: int) -> bool:
        raise NotImplementedError

    def unwind(self, memory: Memory, pc: int, sp: int, fp: int, outer_fp: int) -> Iterator[int]:
        """Yields return addresses, innermost first, as far as the newest exception.

        `pc` is a call or what follows one, so the function's own frame is complete. `outer_fp` is
        the frame pointer of the code that the exception interrupted."""
        raise NotImplementedError


class Arm(Machine):
    switch_routines = {"cpu_switch_to"}

    def enters_handler(self, last_pc: int, pc: int) -> bool:
        return pc - self.symbols.address_of["vectors"] in range(0, 0x800, 0x80)

    def unwind(self, memory: Memory, pc: int, sp: int, fp: int, outer_fp: int) -> Iterator[int]:
        # The entry code makes a frame record of its own, which points to the interrupted one.
        while fp >= KERNEL_START and memory[fp] != outer_fp and memory[fp + 8] >= KERNEL_START:
            yield memory[fp + 8]
            fp = memory[fp]


class RiscV(Machine):
    switch_routines = {"__switch_to"}
    firmware_handler = FIRMWARE.start

    def is_user(self, pc: int) -> bool:
        return pc < KERNEL_START and pc not in FIRMWARE

    def name(self, pc: int) -> str:
        return self.symbols.name(pc).removeprefix("kernel.")

    def enters_handler(self, last_pc: int, pc: int) -> bool:
        return pc in (self.firmware_handler, self.symbols.address_of["handle_exception"])

    def unwind(self, memory: Memory, pc: int, sp: int, fp: int, outer_fp: int) -> Iterator[int]:
        # The entry code has no frame, and uses the frame pointer's register for other things.
        handlers = (self.symbols.address_of["handle_exception"], self.firmware_handler)
        entry_code = {self.name(handler) for handler in handlers}
        boot_code = range(self.symbols.address_of["_start"], self.symbols.address_of["_stext"])
        while self.name(pc) not in entry_code and pc not in boot_code:
            if self.is_user(memory[fp - 8]):
                return
            yield memory[fp - 8]
            pc, fp = memory[fp - 8] - 1, memory[fp - 16]


def read_section(binary: Path, name: str) -> tuple[int, bytes]:
    headers = run("readelf", "-SW", binary)
    fields = re.findall(rf" {re.escape(name)} +PROGBITS +(\w+) (\w+) (\w+)", headers)[0]
    address, offset, size = (int(field, 16) for field in fields)
    with binary.open("rb") as file:
        file.seek(offset)
        return address, file.read(size)


class X86(Machine):
    """The kernel has no frame pointers, so this follows its own ORC unwind tables."""

    switch_routines = {"__switch_to_asm", "__switch_to"}
    first_routine = "ret_from_fork_asm"

    ORC_ENTRY = struct.Struct("<hhH")
    PREVIOUS_SP, BP, SP, BP_INDIRECT, SP_INDIRECT = 1, 4, 5, 8, 9
    CALL_FRAME = 2
    HANDLER = re.compile(r"asm_exc_|asm_sysvec_|entry_SYSCALL_64$")

    def __init__(self, vmlinux: Path) -> None:
        super().__init__(vmlinux)
        start, offsets = read_section(vmlinux, ".orc_unwind_ip")
        self.orc_starts = [start + 4 * index + offset
                           for index, (offset,) in enumerate(struct.iter_unpack("<i", offsets))]
        self.orc = read_section(vmlinux, ".orc_unwind")[1]
        self.handlers = {address for name, address in self.symbols.address_of.items()
                         if self.HANDLER.match(name)}
        stubs = self.symbols.address_of["irq_entries_start"]
        self.interrupt_stubs = range(stubs, self.symbols.address_of["spurious_entries_start"])

    def enters_handler(self, last_pc: int, pc: int) -> bool:
        enters_stub = pc in self.interrupt_stubs and last_pc not in self.interrupt_stubs
        return enters_stub or pc in self.handlers

    def unwind(self, memory: Memory, pc: int, sp: int, fp: int, outer_fp: int) -> Iterator[int]:
        while pc >= KERNEL_START:
            index = bisect.bisect(self.orc_starts, pc) - 1
            sp_offset, fp_offset, bits = self.ORC_ENTRY.unpack_from(self.orc,
                                                                    index * self.ORC_ENTRY.size)
            if bits >> 8 & 7 != self.CALL_FRAME:
                return
            sp = {self.SP: sp + sp_offset, self.SP_INDIRECT: memory[sp] + sp_offset,
                  self.BP: fp + sp_offset, self.BP_INDIRECT: memory[fp + sp_offset]}[bits & 15]
            if bits >> 4 & 15 == self.PREVIOUS_SP:
                fp = memory[sp + fp_offset]
            elif bits >> 4 & 15 == self.BP:
                fp = memory[fp + fp_offset]
            if memory[sp - 8] >= KERNEL_START:
                yield memory[sp - 8]
            pc = memory[sp - 8] - 1
