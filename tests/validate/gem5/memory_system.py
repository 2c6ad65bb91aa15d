"""The caches and memory that both configurations for gem5 share."""
from typing import Any

from m5 import objects


def cache(size: str, latency: int, ways: int = 2) -> Any:
    return objects.Cache(size=size, assoc=ways, tag_latency=latency, data_latency=latency,
                         response_latency=latency, mshrs=8, tgts_per_mshr=16)


def add_memory(system: Any, clock: str) -> None:
    system.voltage_domain = objects.VoltageDomain()
    system.clk_domain = objects.SrcClockDomain(clock=clock, voltage_domain=system.voltage_domain)
    system.membus = objects.SystemXBar()
    system.system_port = system.membus.cpu_side_ports
    system.memory = objects.SimpleMemory(range=system.mem_ranges[0], latency="50ns",
                                         port=system.membus.mem_side_ports)


def add_caches(system: Any, l1i: str, l1d: str, l2: str | None) -> Any:
    """Returns the bus below the first level."""
    below = system.membus
    if l2:
        below = system.l2bus = objects.L2XBar()
        system.l2 = cache(l2, 10, ways=8)
        system.l2.cpu_side = system.l2bus.mem_side_ports
        system.l2.mem_side = system.membus.cpu_side_ports
    for cpu in system.cpu:
        cpu.icache, cpu.dcache = cache(l1i, 1), cache(l1d, 2)
        cpu.icache_port, cpu.dcache_port = cpu.icache.cpu_side, cpu.dcache.cpu_side
        cpu.icache.mem_side = below.cpu_side_ports
        cpu.dcache.mem_side = below.cpu_side_ports
    return below
