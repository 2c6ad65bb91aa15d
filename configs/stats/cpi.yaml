# How the cycles of each CPU model are split into the CPI stack. See docs/causes.md.
#
# The first model whose `when` is positive is used. Its `claims` are met in order, out of the cycles
# that are `left`. Claims on one line shrink alike if too few are left, and `rest` takes the others.
#
# A name in a formula is one of these, and is 0 where the stat is absent:
#   NAME            an entry of `let`, or the CPU's stat with that role, here or in ready.yaml
#   l1d.NAME        the CPU's share of a cache's stat; also l1i, l2, l3 and llc
#   all.NAME        the sum over the whole system
#   period          the ticks of one cycle
#   width           the narrowest of the CPU's `widths` and of the model's parameters

roles:
  owned:
    ops: [commitStats*.numOps, committedOps::total, committedOps, exec_context.thread_*.numOps, numOps]
    memory_ops: [executeStats*.numMemRefs, exec_context.thread_*.numMemRefs, numMemRefs]
    busy: [exec_context.thread_0.numBusyCycles, numBusyCycles]
    ticked: [tickCycles]
    discarded_ops: [executeStats*.numDiscardedOps, numDiscardedOps, discardedOps]

    # O3's cycles are those in which it was descheduled, and those of the six states of rename.
    descheduled: [idleCycles]
    rename_run: [rename.runCycles, rename.status::Running]
    rename_idle: [rename.idleCycles, rename.status::Idle]
    rename_block: [rename.blockCycles, rename.status::Blocked]
    rename_unblock: [rename.unblockCycles, rename.status::Unblocking]
    rename_squash: [rename.squashCycles, rename.status::Squashing]
    rename_serialize: [rename.serializeStallCycles, rename.status::SerializeStall]
    renamed_ops: [rename.renamedInsts]
    rob_full: [rename.ROBFullEvents]
    iq_full: [rename.IQFullEvents]
    lq_full: [rename.LQFullEvents]
    sq_full: [rename.SQFullEvents]
    registers_full: [rename.fullRegistersEvents, rename.FullRegisterEvents]
    units_busy: [fuBusy, iq.fu_busy_cnt]
    order_violations: [iew.memOrderViolationEvents]
    squashed_ops: [commit.commitSquashedInsts]
    icache_stall:
      - fetchStats*.icacheStallCycles
      - fetch.icacheStallCycles
      - fetch.status::icacheWaitResponse
    icache_retry: [fetch.icacheWaitRetryStallCycles, fetch.status::icacheWaitRetry]
    itlb_stall: [fetch.tlbCycles, fetch.status::itlbWait]

    # Only causes.yaml uses these.
    dtlb_misses: [mmu.dtb.misses, mmu.dtb.rdMisses, dtb.misses, dtb.rdMisses, dtb.data_misses]
    dram_queue_ticks: [dram.totQLat, totQLat]
    dram_reads: [dram.readBursts, readBursts]

    # Ruby has latencies for the whole system only, in its own cycles. --delta needs the samples.
    ruby_period: [ruby.clk_domain.clock]
    ruby_load_latency:
      - LD.miss_latency_hist_seqr::mean
      - m_missLatencyHistSeqr::mean
      - ruby.miss_latency_hist_seqr::mean
    ruby_fetch_latency: [IFETCH.miss_latency_hist_seqr::mean]
    ruby_samples: [miss_latency_hist_seqr::samples, m_missLatencyHistSeqr::samples]

  cache:
    miss_ticks: [demandMissLatency]      # of every access that missed
    fill_ticks: [demandMshrMissLatency]  # of only the first miss to each line
    flight_ticks: [overallMshrMissLatency]  # the same, with prefetches

  # These histograms have a bucket for each number of operations that a stage can handle at once.
  widths:
    widths: ["fetch.nisnDist::*", "fetch.rateDist::*", "numIssuedDist::*", "iq.issued_per_cycle::*",
             "commit.numCommittedDist::*", "commit.committed_per_cycle::*"]

let:
  work: max(ops, insts)
  uncached: 1 - min(1, l1d.accesses + l1i.accesses)
  # Where Ruby has no clock of its own, it shares the CPU's.
  ruby_cycle: all.ruby_period / period + 1 - min(1, all.ruby_period)
  ruby_data_wait: l1d.misses * all.ruby_load_latency * ruby_cycle
  ruby_fetch_wait: >-
    l1i.misses * ruby_cycle *
    (all.ruby_fetch_latency + all.ruby_load_latency * (1 - min(1, all.ruby_fetch_latency)))
  # An access may also wait for a line that a prefetch has asked for.
  data_wait: max(l1d.fill_ticks, min(l1d.miss_ticks, l1d.flight_ticks)) / period + ruby_data_wait
  fetch_wait: max(l1i.fill_ticks, min(l1i.miss_ticks, l1i.flight_ticks)) / period + ruby_fetch_wait

models:
  - name: O3
    when: rename_run + rename_unblock
    width: {parameters: [fetchWidth, decodeWidth, renameWidth, dispatchWidth, issueWidth, wbWidth,
                         commitWidth], default: 8}
    let:
      squashes: branch_misses + order_violations
      # The CPU is descheduled only while fetch waits, since a blocked fetch stage stays active.
      stopped_for_fetch: min(descheduled, fetch_wait + uncached * cycles)
      starved: rename_idle + rename_squash + stopped_for_fetch
      fetch_stalls: icache_stall + icache_retry + itlb_stall + stopped_for_fetch
      # With gem5's default delays, rename gets the right path 7 cycles after a squash. A deeper
      # front end shows as starved cycles that fetch doesn't account for.
      refill: min(starved, 20 * squashes, max(7 * squashes, starved - fetch_stalls))
      # A branch takes about 10 cycles from rename to the squash. If it takes longer, it waited for
      # an operand, and that wait is the cause.
      wrong_path: >-
        min(10 * squashes, (rename_run + rename_unblock) * (1 - work / max(work, renamed_ops)))
      # Registers run out both because loads hold them and because there are few. Less than half
      # of those stalls is put down to their number, so that misses still lead where they changed.
      register_share: >-
        0.4 * registers_full / max(1, registers_full + rob_full + iq_full + lq_full + sq_full)
    claims:
      - {cpi_base: work / width}
      - {cpi_branch: refill, cpi_fetch: starved - refill}
      - {cpi_branch: wrong_path}
      - {cpi_core: rename_serialize}
      # Misses overlap, so their latencies are only an upper bound.
      - {cpi_memory: "min(left, data_wait + uncached * cycles) * (1 - register_share)"}
    rest: cpi_core
    estimates: [cpi_branch, cpi_fetch, cpi_memory, cpi_core]

  - name: Minor
    when: ticked * (1 - uncached)
    width: {parameters: [decodeInputWidth, executeInputWidth, executeIssueLimit, executeCommitLimit],
            default: 2}
    claims:
      - {cpi_base: work / width}
      # A redirected fetch passes Fetch1, the cache, Fetch2, Decode and a unit of 3 cycles.
      - {cpi_branch: 7 * branch_misses, cpi_fetch: fetch_wait, cpi_memory: data_wait}
    rest: cpi_core
    estimates: [cpi_branch, cpi_fetch, cpi_memory, cpi_core]

  # An atomic access takes no time, unless the CPU is told to simulate stalls.
  - name: atomic
    when: min(busy, 1 - data_wait - fetch_wait, 2 * work - busy)
    claims:
      - {cpi_idle: idle}
    rest: cpi_base

  # It does nothing but wait for one access after another.
  - name: TimingSimple
    when: busy
    let:
      fetch_hits: max(insts, l1i.accesses) - l1i.misses
      data_hits: max(memory_ops, l1d.accesses) - l1d.misses
    claims:
      - {cpi_idle: idle}
      - {cpi_base: insts}
      - {cpi_fetch: l1i.miss_ticks / period + ruby_fetch_wait,
         cpi_memory: l1d.miss_ticks / period + ruby_data_wait}
      # Hits take what is left, and are taken to be equally slow. The base holds a cycle of each fetch.
      - {cpi_fetch: "(left + insts) * fetch_hits / max(1, fetch_hits + data_hits) - insts"}
    rest: cpi_memory
    estimates: [cpi_fetch, cpi_memory]
