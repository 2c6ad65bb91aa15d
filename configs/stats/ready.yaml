# The ready formulas, and where their operands are found in any version of gem5.

# @name is a quantity of stats/measure/quantities.c, or else the sum of the stats with that role.
# A role whose name starts with printed_ is a ratio, which --weights passes over.
# The unit says whether a formula is a count or a ratio, unless it has `kind: constant`.
formulas:
  insts: {formula: "@insts", unit: Count}
  cycles: {formula: "@cycles", unit: Cycle}
  seconds: {formula: "@ticks / @frequency", unit: Second}
  ipc: {formula: "default(@printed_ipc, @timed_insts / cycles)", unit: Count/Cycle}
  cpi: {formula: "default(@printed_cpi, cycles / insts)", unit: Cycle/Count}
  l1d_mpki: {formula: "1000 * @l1d_misses / @cached_insts", unit: Ratio}
  l1i_mpki: {formula: "1000 * @l1i_misses / @cached_insts", unit: Ratio}
  l2_mpki: {formula: "1000 * @l2_misses / @cached_insts", unit: Ratio}
  llc_mpki: {formula: "1000 * @llc_misses / @cached_insts", unit: Ratio}
  branch_mpki: {formula: "1000 * @branch_misses / @predicted_insts", unit: Ratio}
  l1d_miss_rate: {formula: "@l1d_misses / @l1d_accesses", unit: Ratio}
  l1i_miss_rate: {formula: "@l1i_misses / @l1i_accesses", unit: Ratio}
  l2_miss_rate: {formula: "@l2_misses / @l2_accesses", unit: Ratio}
  llc_miss_rate: {formula: "@llc_misses / @llc_accesses", unit: Ratio}
  branch_miss_rate: {formula: "@branch_misses / @branches", unit: Ratio}
  dram_bandwidth: {formula: "@memory_bytes / seconds", unit: Byte/Second}
  network_latency:
    formula: "default((@packet_travel + @packet_queueing) / @packets, @printed_packet_latency)"
    unit: Ratio
  gpu_seconds: {formula: "@gpu_ticks / @frequency", unit: Second}

  # From McPAT, or from a stat named area or power. Under --weights, `per` makes a mean over time.
  area: {formula: "@area", unit: mm^2, kind: constant, needs: "McPAT's report: name it with --also"}
  power:
    formula: "default(@power, @dynamic_power + @leakage_power)"
    unit: Watt
    per: seconds
    needs: "McPAT's report: name it with --also"
  energy:
    formula: "default(@energy, power * seconds)"
    unit: Joule
    needs: "gem5's statistics, and McPAT's report: name it with --also"
  edp:
    formula: "energy * seconds"
    unit: Joule*Second
    needs: "gem5's statistics, and McPAT's report: name it with --also"

  # The CPI stack of cpi.yaml. As shares of cpi, the parts add up to gem5's rounded figure too.
  cpi_base: {formula: "cpi * @cpi_base / cycles", unit: Cycle/Count}
  cpi_branch: {formula: "cpi * @cpi_branch / cycles", unit: Cycle/Count}
  cpi_fetch: {formula: "cpi * @cpi_fetch / cycles", unit: Cycle/Count}
  cpi_memory: {formula: "cpi * @cpi_memory / cycles", unit: Cycle/Count}
  cpi_core: {formula: "cpi * @cpi_core / cycles", unit: Cycle/Count}
  cpi_idle: {formula: "cpi * @cpi_idle / cycles", unit: Cycle/Count}

# The columns when none is asked for.
default: [insts, seconds, ipc, l1d_miss_rate, l1i_miss_rate, l2_miss_rate, area, power, energy]

# Each role lists the endings of the names that can have it; letter case and "_" don't matter. What
# precedes the ending is the stat's owner. The first ending that an owner has counts, and the
# matches of a glob add up.

# These are always read, as they show resets and which CPUs ran.
basic_roles:
  global:
    ticks: [simTicks]
    final_tick: [finalTick]
    frequency: [simFreq]
    all_insts: [simInsts]
    all_ops: [simOps]
  owned:
    insts:
      - commitStats*.numInsts           # since v23
      - committedInsts_total            # O3, until 2013
      - committedInsts::total           # O3 with several threads
      - committedInsts
      - exec_context.thread_*.numInsts  # simple CPUs, v21 and v22
      - numInsts                        # Minor in v21 and v22, and simple CPUs until 2011
    cycles: [numCycles]
    vm_exits: [numVMExits]              # only a KVM CPU has them
  core:                                 # ChampSim's
    insts: [instructions]
    cycles: [cycles]

roles:
  global:
    area: [area, mcpat.Processor.Area]
    power: [power]
    dynamic_power: [mcpat.Processor.Runtime_Dynamic]
    leakage_power: [mcpat.Processor.Total_Leakage]
    energy: [energy]

  core:
    branch_misses: [branch_mispredicts, branch_mispredicts_estimate]
    branches: [branches_estimate]

  owned:
    sleep: [quiesceCycles]              # O3 and Minor leave these out of their cycles
    idle: [exec_context.thread_0.numIdleCycles, numIdleCycles]  # the simple CPUs don't
    clock: [clock]
    printed_ipc: [ipc_total, totalIpc, ipc]
    printed_cpi: [cpi_total, totalCpi, cpi]

    # Of every kind of branch, whatever the names say. Only the first of each list leaves out the
    # wrong path altogether, but O3's commit stage sees little of it, and the other models none.
    branch_misses:
      - branchPred.mispredicted_*::total  # since v23.1
      - commit.branchMispredicts
      - branchPred.condIncorrect
      - BPredUnit.condIncorrect
    branches:
      - branchPred.committed_*::total
      - commitStats*.committedControl::IsControl
      - commit.branches::total
      - commit.branches
      - "commit.COM:branches"
      - branchPred.lookups
      - BPredUnit.lookups
      - branchPred.condPredicted
      - BPredUnit.condPredicted

    # gem5 leaves the first out where it is 0.
    bytes_read: [bytesRead::total, dramBytesRead, bytesReadDRAM]
    bytes_written: [bytesWritten::total]

    # Garnet's, for each virtual network.
    packets: [packets_received::total]
    packet_travel: ["packet_network_latency::*"]
    packet_queueing: ["packet_queueing_latency::*"]
    printed_packet_latency: [average_packet_latency]

    gpu_ticks: [shaderActiveTicks]

  # A classic cache has these for each requestor too, after "::".
  cache:
    misses: [demandMisses, m_demand_misses, demand.miss]
    accesses: [demandAccesses, m_demand_accesses, demand.access]
    tags: [tags.tagsInUse]

# What an owner is, by its name in lower case.
owners:
  # What has cycles is a CPU, and so is what has instructions and one of these names.
  cpus: ["**.cpu", "**.cpu?", "**.cpu??", "**.core"]

  # These take over from the CPU with the same number, unless config.ini says otherwise.
  switched_cpus: ["**switch_cpus*", "**.switch*.core", "**.switch*"]

  # A checker runs another CPU's instructions again. The others are no CPU's clock, and no DRAM.
  ignored: ["**.checker", "**apic*", "**.interrupts.**", "**.osc_*", "**bootmem*", "**flash*",
            "**sram*", "**rom", "**.vram", "**.nvram", "**.phys_mem", "**.hypervisor_desc",
            "**.partition_desc"]

  # Beyond the L1, a cache without requestors serves one core only if it has such a name.
  private_caches: ["**.cpu*.**", "cpu*.**", "**.cores*.**", "**.l1_c*.**"]

  # Some of the AMD protocols count a CPU cache's misses, but not its hits.
  caches_without_hits: ["**.cp_cntrl*.**", "**corepair*.**"]

# A cache's level. The first list that matches decides.
levels:
  - other: ["**walk**", "**tlb**", "**ptw**", "**.mmu**", "**_mmu**", "**iocache**", "**probefilter",
            "**dir_cntrl**", "**gpu**", "**.tcc**", "**.tcp**", "**.sqc**"]
  - l3: ["**.l3**", "**_l3**", "**.llc**", "**_llc**", "llc", "**.hnf**", "**.slc**"]
  - l2: ["**.l2_?cache*", "**.l2?cache*"]  # the halves of a split L2
  - l1d: ["**.dcache**", "**_dcache**", "**l1d**", "**l1_d**", "**.d_cache**", "**data_cache**",
          "**.dl1**"]
  - l1i: ["**.icache**", "**_icache**", "**l1i**", "**l1_i**", "**.i_cache**", "**inst_cache**",
          "**.il1**"]
  - l2: ["**.l2**", "**_l2**"]
  # In Ruby's MESI_Three_Level, this is the second level, and the third is named L2.
  - middle: ["**.l1_cntrl*.cache", "**.l1_controllers*.cache"]

# A prefetcher's requests are no demand. Any of the others is a CPU's, where the name before it is.
requestors:
  prefetchers: ["**prefetch**"]
  ports: [data, inst, mmu, dtb, itb, "*walker*", "*stage2*"]
