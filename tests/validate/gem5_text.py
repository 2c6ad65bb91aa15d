"""Rewrites QEMU's disassembly in the words of gem5 v24.0.

Calls, jumps, returns, system calls and waits are as gem5 prints them, and so are the micro-ops of
Arm's load and store pairs. Other instructions keep QEMU's operands, and x86's get one micro-op for
each access to memory and one more.
"""
import re
from dataclasses import dataclass

from symbols import Symbols
from true_stacks import Kind


@dataclass
class Instruction:
    pc: int
    size: int
    first_bytes: int
    mnemonic: str
    operands: str


@dataclass
class Text:
    """`macroop` is what gem5 puts before each x86 micro-op."""

    text: str
    kind: Kind = Kind.OTHER
    macroop: str = ""


ARM_KINDS = {"bl": Kind.CALL, "blr": Kind.CALL, "ret": Kind.RETURN, "eret": Kind.RESUME}
ARM_TARGET = re.compile(r"#(0x[0-9a-f]+)$")


def arm_text(instruction: Instruction, symbols: Symbols) -> Text:
    mnemonic, operands = instruction.mnemonic, instruction.operands

    def named(target: re.Match[str]) -> str:
        name, offset = symbols.nearest(int(target[1], 16))
        return f"<{name}+{offset}>" if offset else f"<{name}>" if name else target[1]

    if mnemonic in ("stp", "ldp"):
        return Text(mnemonic)
    if mnemonic.partition(".")[0] in ("b", "bl", "cbz", "cbnz", "tbz", "tbnz"):
        operands = ARM_TARGET.sub(named, operands)
    if mnemonic == ".byte":
        mnemonic, operands = "ldtr", ""
    mnemonic = {"b.hs": "b.cs", "b.lo": "b.cc"}.get(mnemonic, mnemonic)
    return Text(f"  {mnemonic}   {operands}", ARM_KINDS.get(mnemonic, Kind.OTHER))


RISCV_REGISTERS = ("zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 "
                   "s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6").split()
RISCV_BRANCHES = {0: "beq", 1: "bne", 4: "blt", 5: "bge", 6: "bltu", 7: "bgeu"}


def riscv_text(instruction: Instruction, _symbols: Symbols) -> Text:
    """gem5 prints no pseudo-instructions, so control flow is decoded from the bytes."""
    word, mnemonic = instruction.first_bytes, instruction.mnemonic
    operands = instruction.operands.partition("#")[0].strip().split(",")
    rd, rs1, rs2 = (RISCV_REGISTERS[word >> shift & 31] for shift in (7, 15, 20))
    if instruction.size == 2:
        if mnemonic == "jalr":
            return Text(f"c_jalr {rd}", Kind.CALL)
        if mnemonic in ("jr", "ret"):
            return Text(f"c_jr {rd}", Kind.RETURN if rd == "ra" else Kind.OTHER)
        if mnemonic in ("sd", "ld", "sw", "lw") and operands[-1].endswith("(sp)"):
            mnemonic += "sp"
        return Text(f"c_{mnemonic.replace('.', '_')} {', '.join(operands)}")
    links = Kind.CALL if rd == "ra" else Kind.OTHER
    if word & 127 == 0x6f:
        return Text(f"jal {rd}, {operands[-1]}", links)
    if word & 127 == 0x67:
        offset = (word >> 20) - (word >> 31 << 12)
        returns = (rd, rs1) == ("zero", "ra")
        return Text(f"jalr {rd}, {offset}({rs1})", Kind.RETURN if returns else links)
    if word & 127 == 0x63:
        return Text(f"{RISCV_BRANCHES[word >> 12 & 7]} {rs1}, {rs2}, {operands[-1]}")
    return Text(f"{mnemonic.replace('.', '_')} {', '.join(operands)}".strip(),
                Kind.RESUME if mnemonic in ("sret", "mret") else Kind.OTHER)


X86_FIXED = {
    "retq": Text("ret\t", Kind.RETURN, "RET_NEAR"),
    "iretq": Text("iret\t", Kind.RESUME, "IRET_PROT"),
    "sysretq": Text("sysret\t", Kind.RESUME, "SYSRET_TO_64"),
    "syscall": Text("syscall\t", Kind.OTHER, "SYSCALL_64"),
    "endbr64": Text("hint\t", Kind.OTHER, "HINT_NOP"),
}
X86_SIZED = re.compile(r"(mov|push|pop|add|sub|and|x?or|cmp|test|lea|nop|stos|movs)[bwlq]$")


def x86_text(instruction: Instruction, _symbols: Symbols) -> Text:
    mnemonic, operands = instruction.mnemonic, instruction.operands
    if mnemonic in ("lock", "rep", "notrack", "bnd"):
        mnemonic, _, operands = operands.partition(" ")
    if mnemonic in X86_FIXED:
        return X86_FIXED[mnemonic]
    if mnemonic == "callq" or mnemonic.startswith("j"):
        mnemonic = mnemonic.removesuffix("q")
        if operands.startswith("*%"):
            form, operands = "R", ""
        elif operands.startswith("*"):
            form, operands = "M", "DS:[rax]"
        else:
            distance = int(operands, 16) - instruction.pc - instruction.size
            form, operands = "I", hex(distance % 2**64)
        if mnemonic == "call":
            return Text(f"call\t{operands}", Kind.CALL, f"CALL_NEAR_{form}")
        return Text(f"{mnemonic}\t{operands}", Kind.OTHER, f"{mnemonic.upper()}_{form}")
    mnemonic = X86_SIZED.sub(r"\1", mnemonic)
    return Text(f"{mnemonic}\t{operands.replace('%', '')}", Kind.OTHER, mnemonic.upper())
