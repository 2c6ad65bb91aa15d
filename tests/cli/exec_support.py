"""What the tests of gem5's Exec traces share."""
import collections
import re

from support import CliTest

# Calls by stack under main in the sample program's first phase, as its source implies.
CONTROL_PHASE = {
    "control_phase": 1,
    "control_phase;fib": 1,
    "control_phase;fib;fib": 2,
    "control_phase" + ";fib" * 10: 2,
    "control_phase" + ";is_even;is_odd" * 11: 1,
    "control_phase;tail_caller": 7,
    "control_phase;tail_caller;tail_target": 7,
    "control_phase" + ";dive" * 6: 1,
    "sort_phase": 1,
}
CONTROL_CALLS = {"fib": 177, "is_even": 11, "is_odd": 11, "tail_caller": 7, "tail_target": 7,
                 "dive": 6, "control_phase": 1, "sort_phase": 1}

DISASSEMBLY = {
    "x86": {"op": "mov\teax", "call": "call\t0x40", "ret": "ret\t", "jump": "jmp\t0x10",
            "sleep": "hlt\t", "iret": "iret\t", "syscall": "syscall\t"},
    "arm": {"op": "  add   x0, x0, #1", "call": "  bl   <f>", "ret": "  ret   ",
            "jump": "  b   <f>", "sleep": "  wfi   ", "iret": "  eret   ",
            "syscall": "  svc   #0x0"},
    "riscv": {"op": "addiw a0, a0, 1", "call": "jal ra, 96", "ret": "jalr zero, 0(ra)",
              "jump": "jal zero, 8", "sleep": "wfi", "iret": "sret", "syscall": "ecall"},
}
STEP = re.compile(r"(?:(\S+): )?([^\s+]+)(?:\+(\d+))?(?: (.*))?", re.S)
KERNEL = 0xffffffff80000000
LINUX = {"vectors", "ret_to_user", "cpu_switch_to", "__switch_to_asm", "__switch_to",
         "ret_from_fork", "do_task_dead", "copy_page_range", "setup_new_exec"}
TICKS_PER_STEP = 500


def in_kernel(name):
    return name.startswith("k_") or name in LINUX


def trace_text(script, isa="arm"):
    """A trace from steps such as "main+4 call; f; system.cpu1: g+8 ret".

    An operation is a key of DISASSEMBLY, or is printed as it is; " @0x..." after it is the address
    that it loads or stores. A function is in the kernel if its name starts with k_ or is one of
    Linux's. One named 0x... is a bare address.
    """
    starts = {}
    lines = []
    for number, step in enumerate(script.split(";")):
        cpu, name, offset, operation = STEP.fullmatch(step.lstrip().rstrip(" \n")).groups()
        if name.startswith("0x"):
            place = f"{int(name, 16) + int(offset or 0):#x}"
        else:
            start = starts.setdefault(name, (len(starts) + 1 << 16) + KERNEL * in_kernel(name))
            place = f"{start + int(offset or 0):#x} @{name}" + (f"+{offset}" if offset else "")
        operation, _, address = (operation or "op").partition(" @")
        text = DISASSEMBLY[isa].get(operation, operation)
        access = "MemWrite" if re.match(r" *s[td]|mov\tDS", text) else "MemRead"
        results = f"{access} :  A={address}" if address else "IntAlu : "
        cpu, _, thread = (cpu or "system.cpu").partition("/")
        lines.append(f"{number * TICKS_PER_STEP:7}: {cpu}: {thread or 'T0'} : {place}    : "
                     f"{text:26} : {results}\n")
    return "".join(lines)


class TraceTest(CliTest):
    def tree(self, *arguments, **options):
        """The rows of the whole call tree, by CPU and then by stack."""
        cpus = collections.defaultdict(dict)
        stack = []
        for row in self.rows(*arguments, "--tree", "-T", "0", **options):
            stack[int(row["depth"]):] = [row["symbol"]]
            cpus[row["cpu"]][";".join(stack)] = row
        return dict(cpus)

    def column(self, column, *arguments, **options):
        """One CPU's non-zero values by stack."""
        [rows] = self.tree(*arguments, **options).values()
        return {stack: int(row[column]) for stack, row in rows.items() if int(row[column])}

    def total(self, *arguments, **options):
        return sum(int(row["self"]) for row in self.rows(*arguments, **options))

    def check_control_phase(self, *arguments):
        under_main = {f";{stack}".partition(";main;")[2]: calls
                      for stack, calls in self.column("calls", *arguments).items()}
        self.assertEqual({stack: under_main.get(stack) for stack in CONTROL_PHASE}, CONTROL_PHASE)
        calls = {row["symbol"]: int(row["calls"]) for row in self.rows(*arguments)}
        self.assertEqual({name: calls[name] for name in CONTROL_CALLS}, CONTROL_CALLS)
