"""A configuration for gem5: Linux on two Arm cores.

With no job, it boots and takes the checkpoint `booted`. With one, it goes on from there, and
traces what lies between the guest's marks. The checkpoint `begun` holds the state at the first.
"""
import argparse
from pathlib import Path

import m5
from m5 import objects
from memory_system import add_caches, add_memory

# arm.dts has the same addresses.
MEMORY_START, DEVICE_TREE, RELEASE_WORD = 0x8000_0000, 0x8400_0000, 0x83ff_fff8
INITRAMFS = DEVICE_TREE + 0x20_0000
# These take long, and the jobs need none of them.
SKIPPED_INITCALLS = (
    "jent_mod_init,init_kprobe_trace,load_system_certificate_list,trace_eval_init,"
    "ftrace_check_for_weak_functions,tracer_init_tracefs,slab_late_init,param_sysfs_builtin_init,"
    "bpf_dummy_struct_ops_init,bpf_tcp_ca_kfunc_init,blake2s_mod_init")
KERNEL_OPTIONS = ("earlycon=pl011,0x1c090000 keep_bootcon nokaslr lsm=capability rodata=off "
                  f"arm64.nopauth cryptomgr.notests initcall_blacklist={SKIPPED_INITCALLS}")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("boot", type=Path,
                    help="the folder of vmlinux, start, arm.dtb, initramfs and booted")
parser.add_argument("--job", help="what the guest's program is to do")
parser.add_argument("--cpu", default="AtomicSimple")
parser.add_argument("--l1d", default="32kB")
parser.add_argument("--flags", default="Exec", help="the debug flags of the trace")
options = parser.parse_args()
out = Path(m5.options.outdir)

# Without FEAT_PAuth, gem5's O3 loses the link register at each of the kernel's `autiasp`.
system = objects.ArmSystem(mem_ranges=[objects.AddrRange(MEMORY_START, size="128MB")],
                           release=objects.ArmRelease(extensions=["LPAE", "FEAT_PAuth"]),
                           exit_on_work_items=True)
add_memory(system, "2GHz")
system.terminal = objects.Terminal()
system.vncserver = objects.VncServer()
system.realview = objects.VExpress_GEM5_V1()
system.gic_cpu_addr = system.realview.gic.cpu_addr
system.realview.attachOnChipIO(system.membus)
system.realview.attachIO(system.membus)
system.workload = objects.ArmFsLinux(
    object_file=str(options.boot / "vmlinux"), command_line=KERNEL_OPTIONS,
    load_addr_offset=MEMORY_START,
    boot_loader=[str(options.boot / "start")], cpu_release_addr=RELEASE_WORD,
    dtb_filename=str(options.boot / "arm.dtb"), dtb_addr=DEVICE_TREE,
    initrd_filename=str(options.boot / "initramfs"), initrd_addr=INITRAMFS)

if options.job:
    system.mem_mode = "atomic"
    system.cpu = [objects.ArmAtomicSimpleCPU(cpu_id=number) for number in range(2)]
    below = add_caches(system, "32kB", options.l1d, "1MB")
    (out / "job").write_text(options.job)
    system.readfile = str(out / "job")
else:
    system.mem_mode = "atomic_noncaching"
    system.cpu = [objects.ArmNonCachingSimpleCPU(cpu_id=number) for number in range(2)]
    below = system.membus
    for cpu in system.cpu:
        cpu.icache_port = below.cpu_side_ports
        cpu.dcache_port = below.cpu_side_ports
for cpu in system.cpu:
    cpu.mmu.connectWalkerPorts(below.cpu_side_ports, below.cpu_side_ports)
    cpu.createInterruptController()
    cpu.createThreads()
switches = options.cpu != "AtomicSimple"
if switches:
    model = getattr(objects, f"Arm{options.cpu}CPU")
    system.switch_cpus = [model(cpu_id=cpu.cpu_id, switched_out=True, isa=cpu.isa)
                          for cpu in system.cpu]
    for cpu in system.switch_cpus:
        cpu.createThreads()


def run_until(cause: str) -> None:
    # Ten simulated seconds are far more than any step takes, so a stuck guest ends the run.
    found = m5.simulate(10**13).getCause()
    if found != cause:
        m5.util.fatal(f"expected {cause}, but the simulation stopped because of {found}")


root = objects.Root(full_system=True, system=system)
m5.disableAllListeners()
if options.job:
    m5.instantiate(str(options.boot / "booted"))
    run_until("workbegin")
    m5.checkpoint(str(out / "begun"))
    if switches:
        m5.switchCpus(system, list(zip(system.cpu, system.switch_cpus)))
    m5.stats.reset()
    for name in options.flags.split(","):
        m5.debug.flags[name].enable()
    run_until("workend")
else:
    m5.instantiate()
    run_until("checkpoint")
    m5.checkpoint(str(options.boot / "booted"))
