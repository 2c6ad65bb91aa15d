# What is said about each cause of a difference in time. See docs/causes.md.
#
#   label          names its own value, if its name doesn't
#   worse, better  complete "mostly because ..."
#   parameters     globs over the lower-case names of config.ini that bear on it, the nearest first
#   clues          stats that show why, from the most to the least telling. The first few that moved
#                  with the cause, by a tenth and by at least `least`, are shown.
#
# A clue's `stat` is one operand of cpi.yaml, and is shown divided by the formula `per`. With
# `falls`, it is a lower value that makes the cause worse.

insts:
  label: instructions
  worse: it runs more instructions
  better: it runs fewer instructions
  parameters: ["**.workload*.cmd", "**.workload*.executable", "**.workload*.input", "**.max_insts*",
               "**.readfile", "**.object_file", "**.kernel"]
  clues: []

clock:
  label: the ticks in a cycle
  worse: its clock is slower
  better: its clock is faster
  parameters: ["**.clock", "**.clk_divider"]
  clues: []

cpi_base:
  worse: its pipeline's width holds it back more
  better: its pipeline's width holds it back less
  parameters: ["**.cpu*.type", "**.core.type", "**cpu*.*width", "**.core.*width", "**.execute*limit"]
  clues:
    - {label: the narrowest stage's width, stat: width, per: 1, least: 1, falls: true}
    - {label: micro-ops per instruction, stat: ops, per: insts, least: 0.02}

cpi_branch:
  worse: it loses more time to mispredicted branches
  better: it loses less time to mispredicted branches
  parameters: ["**branchpred**", "**.fetch*delay", "**.decodeto*delay", "**.squashwidth"]
  clues:
    - {label: "mispredictions per 1,000 instructions", stat: branch_misses, per: insts / 1000,
       least: 0.2}
    - {label: "memory-order squashes per 1,000 instructions", stat: order_violations,
       per: insts / 1000, least: 0.2}
    - {label: "squashed operations per 1,000 instructions", stat: squashed_ops, per: insts / 1000,
       least: 10}
    - {label: "discarded operations per 1,000 instructions", stat: discarded_ops, per: insts / 1000,
       least: 10}

cpi_fetch:
  worse: it waits longer for instructions
  better: it waits less for instructions
  parameters: ["**icache**", "**l1i**", "**l1_i**", "**.itb.**", "**.fetch*", "**.l2**", "**.l3**",
               "**mem_ctrl**", "**.memory.**", "**.dram.**"]
  clues:
    - {label: "L1I misses per 1,000 instructions", stat: l1i.misses, per: insts / 1000, least: 0.2}
    - {label: cycles per L1I miss, stat: l1i.miss_ticks, per: l1i.misses * period, least: 2}
    - {label: Ruby cycles per L1I miss, stat: all.ruby_fetch_latency, per: 1, least: 2}
    - {label: "ITLB wait cycles per 1,000 instructions", stat: itlb_stall, per: insts / 1000,
       least: 5}
    - {label: "fetch stall cycles per 1,000 instructions", stat: icache_stall, per: insts / 1000,
       least: 5}

cpi_memory:
  worse: it waits longer for data
  better: it waits less for data
  parameters: ["**dcache**", "**l1d**", "**l1_d**", "**.dtb.**", "**.l2**", "**.l3**", "**.llc**",
               "**prefetch**", "**mem_ctrl**", "**.memory.**", "**.dram.**", "**membus.**",
               "**.ruby**", "**.cache_line_size", "**.lqentries", "**.sqentries", "**.numrobentries"]
  clues:
    - {label: "L1D misses per 1,000 instructions", stat: l1d.misses, per: insts / 1000, least: 0.2}
    - {label: cycles per L1D miss, stat: l1d.miss_ticks, per: l1d.misses * period, least: 2}
    - {label: Ruby cycles per load miss, stat: all.ruby_load_latency, per: 1, least: 2}
    - {label: "L2 misses per 1,000 instructions", stat: l2.misses, per: insts / 1000, least: 0.1}
    - {label: "L3 misses per 1,000 instructions", stat: l3.misses, per: insts / 1000, least: 0.1}
    - {label: cycles in DRAM's queue per read, stat: all.dram_queue_ticks,
       per: all.dram_reads * period, least: 4}
    - {label: cycles per L2 miss, stat: l2.miss_ticks, per: l2.misses * period, least: 4}
    - {label: "data TLB misses per 1,000 instructions", stat: dtlb_misses, per: insts / 1000,
       least: 0.2}
    - {label: "full load queues per 1,000 instructions", stat: lq_full, per: insts / 1000, least: 2}
    - {label: "full store queues per 1,000 instructions", stat: sq_full, per: insts / 1000, least: 2}
    - {label: "full reorder buffers per 1,000 instructions", stat: rob_full, per: insts / 1000,
       least: 2}

cpi_core:
  worse: it stalls more inside the core
  better: it stalls less inside the core
  parameters: ["**.cpu*.type", "**.core.type", "**.numphysintregs", "**.numphys*", "**.num*entries",
               "**.?qentries", "**fupool**", "**funcunits**", "**instqueues**", "**cpu*.*width",
               "**.core.*width", "**.execute*", "**.*toiewdelay", "**.issueto*delay"]
  clues:
    - {label: "stalls for free registers per 1,000 instructions", stat: registers_full,
       per: insts / 1000, least: 2}
    - {label: "full reorder buffers per 1,000 instructions", stat: rob_full, per: insts / 1000,
       least: 2}
    - {label: "full issue queues per 1,000 instructions", stat: iq_full, per: insts / 1000, least: 2}
    - {label: "full load queues per 1,000 instructions", stat: lq_full, per: insts / 1000, least: 2}
    - {label: "full store queues per 1,000 instructions", stat: sq_full, per: insts / 1000, least: 2}
    - {label: "waits for a unit per 1,000 instructions", stat: units_busy, per: insts / 1000,
       least: 2}
    - {label: "serialising cycles per 1,000 instructions", stat: rename_serialize,
       per: insts / 1000, least: 5}

cpi_idle:
  worse: its busiest core is idle for longer
  better: its busiest core is idle for less time
  parameters: []
  clues:
    - {label: cycles asleep per instruction, stat: sleep, per: insts, least: 0.01}
    - {label: idle cycles per instruction, stat: idle, per: insts, least: 0.01}

# In place of the stack, for a CPU that fits no model.
cpi:
  worse: its instructions take more cycles
  better: its instructions take fewer cycles
  parameters: []
  clues:
    - {label: "last-level misses per 1,000 instructions", stat: llc.misses, per: insts / 1000,
       least: 0.1}
    - {label: "L1D misses per 1,000 instructions", stat: l1d.misses, per: insts / 1000, least: 0.2}
    - {label: "mispredictions per 1,000 instructions", stat: branch_misses, per: insts / 1000,
       least: 0.2}
    - {label: "L1I misses per 1,000 instructions", stat: l1i.misses, per: insts / 1000, least: 0.2}
