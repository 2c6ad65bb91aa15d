# What stats-profile knows about the names of gem5's statistics.

# A name that a dump lacks is looked for under its spellings in other versions. Two names are
# the same stat if they are equal after these steps:
#   1. `whole_endings`, `prefixes`, `middles` and `endings` are replaced. The last three apply to
#      what precedes a "::";
#   2. in the last part, snake_case becomes camelCase, as it did in v21 (sim_insts, simInsts); the
#      first letter becomes small, and Ruby's "m_" goes;
#   3. the dot after a part in `commands` is dropped (ReadReq_misses, ReadReq.misses).
whole_endings:
  # The bytes of whole DRAM bursts, unlike bytesRead::total.
  bytesReadDRAM: dramBytesRead
  dram.bytesRead: dram.dramBytesRead
  dram.bytesWritten: dram.dramBytesWritten

  # Newer releases count the cycles of an O3 stage in one vector.
  fetch.status::running: fetch.cycles
  fetch.status::squashing: fetch.squashCycles
  fetch.status::idle: fetch.idleCycles
  fetch.status::blocked: fetch.blockedCycles
  fetch.status::itlbWait: fetch.tlbCycles
  fetch.status::icacheWaitRetry: fetch.icacheWaitRetryStallCycles
  fetch.status::trapPending: fetch.pendingTrapStallCycles
  fetch.status::quiescePending: fetch.pendingQuiesceStallCycles
  decode.status::Running: decode.runCycles
  decode.status::Idle: decode.idleCycles
  decode.status::Blocked: decode.blockedCycles
  decode.status::Unblocking: decode.unblockCycles
  decode.status::Squashing: decode.squashCycles
  rename.status::Running: rename.runCycles
  rename.status::Idle: rename.idleCycles
  rename.status::Blocked: rename.blockCycles
  rename.status::Unblocking: rename.unblockCycles
  rename.status::Squashing: rename.squashCycles
  rename.status::SerializeStall: rename.serializeStallCycles
  iew.dispatchStatus::blocked: iew.blockCycles
  iew.dispatchStatus::unblocking: iew.unblockCycles
  iew.dispatchStatus::squashing: iew.squashCycles

  # These became vectors by thread and by kind of branch in v23.1.
  branchPred.lookups_0::total: branchPred.lookups

prefixes:  # a number after the first of each pair carries over to the second
  - [board.processor.cores, .core., system.cpu, .]

middles:
  .dram.: .                      # since v20.1, a memory controller has an interface
  .mmu.: .                       # since v21, the TLBs have a parent
  .power_state.: .
  .iew.lsq.thread: .lsq
  .lsq.thread0.: .lsq0.
  .memDep0.: .MemDepUnit__0.
  .memDep1.: .MemDepUnit__1.
  .memDep2.: .MemDepUnit__2.
  .memDep3.: .MemDepUnit__3.
  .RequestType.: .

endings:  # the first that matches counts
  # Committed instructions. Before v23, O3 left NOPs out of this count.
  commit.committedInsts: commit.instsCommitted
  commit.committedOps: commit.opsCommitted
  num_insts: commitStats0.numInsts
  committedInsts: commitStats0.numInsts
  exec_context.thread_0.numInsts: commitStats0.numInsts
  committedOps: commitStats0.numOps
  exec_context.thread_0.numOps: commitStats0.numOps
  ipc_total: totalIpc
  cpi_total: totalCpi
  discardedOps: executeStats0.numDiscardedOps

  # The simple CPUs.
  exec_context.thread_0.numIdleCycles: numIdleCycles
  exec_context.thread_0.numBusyCycles: numBusyCycles
  exec_context.thread_0.idleFraction: idleFraction
  exec_context.thread_0.notIdleFraction: notIdleFraction
  num_load_insts: commitStats0.numLoadInsts
  exec_context.thread_0.numLoadInsts: commitStats0.numLoadInsts
  num_store_insts: commitStats0.numStoreInsts
  exec_context.thread_0.numStoreInsts: commitStats0.numStoreInsts
  num_int_insts: commitStats0.numIntInsts
  exec_context.thread_0.numIntInsts: commitStats0.numIntInsts
  num_fp_insts: commitStats0.numFpInsts
  exec_context.thread_0.numFpInsts: commitStats0.numFpInsts
  num_mem_refs: executeStats0.numMemRefs
  exec_context.thread_0.numMemRefs: executeStats0.numMemRefs
  exec_context.thread_0.statExecutedInstType: commitStats0.committedInstType
  num_vec_insts: commitStats0.numVecInsts
  exec_context.thread_0.numVecInsts: commitStats0.numVecInsts

  # The instruction mix.
  commit.op_class_0: commitStats0.committedInstType
  commit.committedInstType_0: commitStats0.committedInstType
  op_class: commitStats0.committedInstType
  op_class_0: commitStats0.committedInstType
  committedInstType_0: commitStats0.committedInstType
  commit.loads: commitStats0.numLoadInsts
  commit.refs: commitStats0.numMemRefs
  commit.memRefs: commitStats0.numMemRefs
  commit.fp_insts: commitStats0.numFpInsts
  commit.floating: commitStats0.numFpInsts
  commit.int_insts: commitStats0.numIntInsts
  commit.integer: commitStats0.numIntInsts
  commit.vec_insts: commitStats0.numVecInsts
  commit.vectorInstructions: commitStats0.numVecInsts

  # The O3 pipeline.
  commit.committed_per_cycle: commit.numCommittedDist
  fetch.rateDist: fetch.nisnDist
  fetch.Cycles: fetch.cycles
  fetch.Insts: fetchStats0.numInsts
  fetch.insts: fetchStats0.numInsts
  fetch.Branches: fetchStats0.numBranches
  fetch.branches: fetchStats0.numBranches
  fetch.icacheStallCycles: fetchStats0.icacheStallCycles
  fetch.rate: fetchStats0.fetchRate
  fetch.branchRate: fetchStats0.branchRate
  iq.iqInstsAdded: instsAdded
  iq.iqInstsIssued: instsIssued
  iq.issued_per_cycle: numIssuedDist
  iq.FU_type_0: statIssuedInstType_0
  iq.fu_full: statFuBusy
  iq.fu_busy_cnt: fuBusy
  iq.fu_busy_rate: fuBusyRate
  iq.rate: issueRate
  iq.iqNonSpecInstsAdded: nonSpecInstsAdded
  iq.iqSquashedInstsIssued: squashedInstsIssued
  iq.iqSquashedInstsExamined: squashedInstsExamined
  iq.iqSquashedOperandsExamined: squashedOperandsExamined
  iq.iqSquashedNonSpecRemoved: squashedNonSpecRemoved
  iq.vec_alu_accesses: vecAluAccesses
  iq.vec_inst_queue_reads: vecInstQueueReads
  iq.vec_inst_queue_writes: vecInstQueueWrites
  iq.vec_inst_queue_wakeup_accesses: vecInstQueueWakeupAccesses
  iq.int_alu_accesses: intAluAccesses
  iq.fp_alu_accesses: fpAluAccesses
  iq.int_inst_queue_reads: intInstQueueReads
  iq.int_inst_queue_writes: intInstQueueWrites
  iq.int_inst_queue_wakeup_accesses: intInstQueueWakeupAccesses
  iq.fp_inst_queue_reads: fpInstQueueReads
  iq.fp_inst_queue_writes: fpInstQueueWrites
  iq.fp_inst_queue_wakeup_accesses: fpInstQueueWakeupAccesses
  int_regfile_reads: executeStats0.numIntRegReads
  intRegfileReads: executeStats0.numIntRegReads
  int_regfile_writes: executeStats0.numIntRegWrites
  intRegfileWrites: executeStats0.numIntRegWrites
  fp_regfile_reads: executeStats0.numFpRegReads
  fpRegfileReads: executeStats0.numFpRegReads
  fp_regfile_writes: executeStats0.numFpRegWrites
  fpRegfileWrites: executeStats0.numFpRegWrites
  cc_regfile_reads: executeStats0.numCCRegReads
  ccRegfileReads: executeStats0.numCCRegReads
  cc_regfile_writes: executeStats0.numCCRegWrites
  ccRegfileWrites: executeStats0.numCCRegWrites
  misc_regfile_reads: executeStats0.numMiscRegReads
  miscRegfileReads: executeStats0.numMiscRegReads
  misc_regfile_writes: executeStats0.numMiscRegWrites
  miscRegfileWrites: executeStats0.numMiscRegWrites
  vec_regfile_reads: executeStats0.numVecRegReads
  vecRegfileReads: executeStats0.numVecRegReads
  vec_regfile_writes: executeStats0.numVecRegWrites
  vecRegfileWrites: executeStats0.numVecRegWrites
  pred_regfile_reads: executeStats0.numVecPredRegReads
  vecPredRegfileReads: executeStats0.numVecPredRegReads
  pred_regfile_writes: executeStats0.numVecPredRegWrites
  vecPredRegfileWrites: executeStats0.numVecPredRegWrites
  rename.FullRegisterEvents: rename.fullRegistersEvents
  rename.RenameLookups: rename.lookups
  rename.int_rename_lookups: rename.intLookups
  rename.fp_rename_lookups: rename.fpLookups
  rename.vec_rename_lookups: rename.vecLookups
  rename.vec_pred_rename_lookups: rename.vecPredLookups
  rename.tempSerializingInsts: rename.tempSerializing
  rename.serializingInsts: rename.serializing
  iew.iewBlockCycles: iew.blockCycles
  iew.iewUnblockCycles: iew.unblockCycles
  iew.iewSquashCycles: iew.squashCycles
  iew.iewIdleCycles: iew.idleCycles
  iew.iewDispatchedInsts: iew.dispatchedInsts
  iew.iewIQFullEvents: iew.iqFullEvents
  iew.iewLSQFullEvents: iew.lsqFullEvents
  iew.iewExecutedInsts: executeStats0.numInsts
  iew.exec_branches: executeStats0.numBranches
  iew.iewDispLoadInsts: iew.dispLoadInsts
  iew.iewDispStoreInsts: iew.dispStoreInsts
  iew.iewDispSquashedInsts: iew.dispSquashedInsts
  iew.iewDispNonSpecInsts: iew.dispNonSpecInsts
  iew.iewExecLoadInsts: executeStats0.numLoadInsts
  iew.iewExecSquashedInsts: numSquashedInsts
  iew.exec_swp: numSwp
  iew.exec_nop: executeStats0.numNop
  iew.exec_refs: executeStats0.numMemRefs
  iew.exec_stores: executeStats0.numStoreInsts
  iew.exec_rate: executeStats0.instRate
  executeStats0.numNop: executeStats0.numNop  # or else the next would match it
  numNop: executeStats0.numNop
  numRefs: executeStats0.numMemRefs
  numRate: executeStats0.instRate
  iew.wb_sent: iew.instsToCommit
  iew.wb_count: iew.writebackCount
  iew.wb_producers: iew.producerInst
  iew.wb_consumers: iew.consumerInst
  commit.function_calls: commit.functionCalls
  commit.bw_lim_events: commit.commitEligibleSamples
  lsq0.cacheBlocked: lsq0.blockedByCache
  rob.rob_reads: rob.reads
  rob.rob_writes: rob.writes

  # Branch prediction.
  BPredUnit.lookups: branchPred.lookups
  BPredUnit.condPredicted: branchPred.condPredicted
  BPredUnit.condIncorrect: branchPred.condIncorrect
  BPredUnit.BTBLookups: branchPred.BTBLookups
  BPredUnit.BTBHits: branchPred.BTBHits
  branchPredindirectMispredicted: branchPred.indirectMispredicted  # the dot was missing
  branchPred.usedRAS: branchPred.ras.used
  branchPred.RASUsed: branchPred.ras.used
  branchPred.RASInCorrect: branchPred.ras.incorrect
  branchPred.RASIncorrect: branchPred.ras.incorrect

  # Caches and memory.
  tags.tagsinuse: tags.tagsInUse
  tags.occ_percent: tags.avgOccs
  tags.occ_blocks: tags.occupancies
  tags.occ_task_id_blocks: tags.occupanciesTaskId
  tags.occ_task_id_percent: tags.ratioOccsTaskId
  tags.age_task_id_blocks_1022: tags.ageTaskId_1022
  tags.age_task_id_blocks_1024: tags.ageTaskId_1024
  tags.replacements: replacements
  tags.warmup_cycle: tags.warmupTick
  blocked: blockedCauses
  avg_blocked_cycles: avgBlocked
  memoryStateTime: pwrStateTime
  masterReadBytes: requestorReadBytes
  masterWriteBytes: requestorWriteBytes
  masterReadAccesses: requestorReadAccesses
  masterWriteAccesses: requestorWriteAccesses
  masterReadTotalLat: requestorReadTotalLat
  masterReadAvgLat: requestorReadAvgLat
  delayHist: delayHistogram
  host_mem_usage: hostMemory

commands: [Req, Resp]

# What a stat is, by the last part of its name in lower case. The first list that matches decides.
# Otherwise its unit does, and what is left is a count.
kinds:
  # Counts and histograms whose names suggest otherwise.
  counts: [bw_lim_events, "*dist", acc_link_utilization, "ext_*_link_utilization",
           int_link_utilization, snoopfanout, snoop_fanout, maxdownstreamreached]

  # --delta leaves these as they are.
  constants: [simfreq, sim_freq, finaltick, final_tick, clock, voltage, peakbw]

  levels: [hostmemory, host_mem_usage, warmuptick, warmup_cycle, occupanciestaskid, agetaskid*,
           occ_task_id_blocks, age_task_id_blocks*, sampledrefs, sampled_refs, priorityminlatency,
           prioritymaxlatency, temp, min_value, "max*", "*max", "peak*", "current*"]

  # gem5 gives some of these a unit that suggests a count.
  ratios: [ipc, "ipc_*", totalipc, cpi, "cpi_*", totalcpi, smt_ipc, smt_cpi, "*avg*", "*average*",
           accuracy, coverage, "coalesced?x*", coalescedswi, coalescedtotal,
           "*utilization", "*percent*", tagsinuse, occupancies, occ_blocks, m_buf_msgs, "*perwf",
           "*perkiloinst", vpc, "vpc_*", tlblatency, locallatency, local_latency]

  # Before v21 there were no units.
  likely_ratios: [mean, gmean, stdev, "*rate", "*rate_*", "*ratio", "*pct*", "*fraction", "*util",
                  "*utilread", "*utilwrite", "*utilization*", "bw_*", "*bandwidth", "*bw", "*fanout*",
                  latency, "ipl_used*", "mode_switch_good*"]
