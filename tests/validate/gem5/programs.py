"""A configuration for gem5: Arm programs in syscall emulation, one on each core or thread."""
import argparse

import m5
from m5 import objects
from memory_system import add_caches, add_memory

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("commands", nargs="+", help="a program and its arguments, as one word")
parser.add_argument("--cpu", default="O3")
parser.add_argument("--clock", default="2GHz")
parser.add_argument("--l1i", default="32kB")
parser.add_argument("--l1d", default="32kB")
parser.add_argument("--l2")
parser.add_argument("--set", action="append", default=[], help="a CPU parameter, as NAME=VALUE")
parser.add_argument("--tiny-predictor", action="store_true")
parser.add_argument("--smt", action="store_true", help="run all the programs on one core")
parser.add_argument("--switch-at", type=int, help="switch to an O3 CPU at this tick")
parser.add_argument("--trace-period", type=int, help="trace only every other period of ticks")
options = parser.parse_args()

system = objects.System(mem_ranges=[objects.AddrRange("256MB")], multi_thread=options.smt)
system.mem_mode = "atomic" if options.cpu == "AtomicSimple" else "timing"
add_memory(system, options.clock)
processes = [objects.Process(pid=100 + number, cmd=command.split(), cwd="/")
             for number, command in enumerate(options.commands)]
system.workload = objects.SEWorkload.init_compatible(options.commands[0].split()[0])
workloads = [processes] if options.smt else [[process] for process in processes]
system.cpu = [getattr(objects, f"Arm{options.cpu}CPU")(cpu_id=number, numThreads=len(workload),
                                                       workload=workload)
              for number, workload in enumerate(workloads)]
below = add_caches(system, options.l1i, options.l1d, options.l2)
for cpu in system.cpu:
    for setting in options.set:
        setattr(cpu, *setting.split("="))
    if options.tiny_predictor:
        cpu.branchPred = objects.LocalBP(localPredictorSize=2)
    cpu.createInterruptController()
    cpu.createThreads()
if options.switch_at:
    first = system.cpu[0]
    first.mmu.connectWalkerPorts(below.cpu_side_ports, below.cpu_side_ports)
    system.switch_cpus = [objects.ArmO3CPU(cpu_id=0, switched_out=True, workload=first.workload,
                                           isa=first.isa)]
    system.switch_cpus[0].createThreads()

root = objects.Root(full_system=False, system=system)
m5.instantiate()
if options.switch_at:
    m5.simulate(options.switch_at)
    m5.switchCpus(system, [(system.cpu[0], system.switch_cpus[0])])
if options.trace_period:
    while m5.simulate(options.trace_period).getCause() == "simulate() limit reached":
        for name in ("ExecEnable", "CommitRate"):
            m5.debug.flags[name].tracing = not m5.debug.flags[name].tracing
else:
    m5.simulate()
