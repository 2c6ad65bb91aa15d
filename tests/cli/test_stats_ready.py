"""The ready formulas, on systems of many shapes."""
from stats_support import CACHE_SWEEP, StatsTest, cpu, reference


def cache(name, misses, accesses, requestor="cpu.data"):
    return {f"{name}.demand{what}::{part}": value for part in (requestor, "total")
            for what, value in (("Misses", misses), ("Accesses", accesses))}


def ruby(name, misses, accesses):
    return {f"{name}.m_demand_misses": misses, f"{name}.m_demand_accesses": accesses}


class Ready(StatsTest):
    def check(self, stats, expected, *flags, says=""):
        self.run_with("a", stats)
        flags = [*flags, *(f"--stat={name}" for name in expected)]
        row, = self.stats(*flags)
        self.assertEqual({name: float(row[name]) if row[name] else None for name in expected},
                         expected)
        said = self.warnings(*flags)
        self.assertIn(says, said)
        self.assertEqual(bool(said), bool(says), said)

    def test_the_default_columns_of_a_real_run(self):
        run = CACHE_SWEEP / "32kB" / "O3" / "1"
        row, = self.rows("stats", run)
        real = reference(run / "stats.txt")[0]
        self.assertEqual((row["ipc"], row["insts"]), ("0.618969", "49278"))
        self.assert_close(row["seconds"], real["simTicks"] / 10**12)
        self.assertAlmostEqual(float(row["l1i_miss_rate"]),
                               float(real["system.cpu.icache.demandMissRate::total"]), 6)

    def test_default_columns_that_no_run_has_are_left_out(self):
        self.run_with("a", cpu(1, 2))
        self.assertEqual(self.stats(), [{"job": "a", "status": "ok", "insts": "1", "ipc": "0.5"}])

    def test_each_eras_count_of_instructions(self):
        for name in ("num_insts", "committedInsts", "committedInsts_total", "numInsts",
                     "exec_context.thread_0.numInsts", "commitStats0.numInsts"):
            self.check({"sim_insts": 999, "system.cpu.numCycles": 40, f"system.cpu.{name}": 10,
                        "system.cpu.commit.committedInsts": 11}, {"insts": 10, "cpi": 4})

    def test_executed_instructions_are_not_committed_ones(self):
        self.check({"system.cpu.numCycles": 40, "system.cpu.numInsts": 30,
                    "system.cpu.committedInsts": 10}, {"insts": 10})

    def test_threads_add_up_and_a_checker_does_not(self):
        self.check({**cpu(10, 40), "system.cpu.commitStats1.numInsts": 20,
                    **cpu(30, 1, "system.cpu.checker")}, {"insts": 30, "ipc": 0.75})

    def test_one_core_keeps_gem5s_own_figure(self):
        self.check({**cpu(1, 3), "system.cpu.ipc": "0.333333"}, {"ipc": 0.333333})

    def test_many_cores_of_the_standard_library(self):
        stats = {}
        for core in range(12):
            name = f"board.processor.cores{core}.core"
            stats |= {**cpu(1000, 1989 + core, name), f"{name}.ipc": 9,
                      f"{name}.branchPred.condPredicted": 50, f"{name}.branchPred.condIncorrect": 5}
            stats |= cache(f"board.cache_hierarchy.l1d-cache-{core}", 3, 30)
            stats |= cache(f"board.cache_hierarchy.l2-cache-{core}", 1, 4)
            stats |= cache(f"board.cache_hierarchy.dptw_caches{core}", 99, 99)
        self.check(stats, {"insts": 12000, "cycles": 2000, "ipc": 6, "l1d_mpki": 3, "l2_mpki": 1,
                           "l2_miss_rate": 0.25, "branch_mpki": 5, "branch_miss_rate": 0.1})

    def test_a_cpu_that_was_switched_out_does_not_count(self):
        self.check({**cpu(0, 0), "system.cpu.ipc": "nan", **cpu(10, 20, "system.switch_cpus"),
                    "system.switch_cpus.ipc": 0.5}, {"ipc": 0.5, "cycles": 20})

    def test_cpus_that_took_turns_are_one_core(self):
        for names in (["system.cpu", "system.switch_cpus", "system.switch_cpus_1"],
                      ["system.cpu1", "system.switch_cpus1", "system.switch_cpus_11"],
                      ["board.processor.start.core", "board.processor.switch.core"]):
            stats = {key: value for name in names for key, value in cpu(10, 20, name).items()}
            self.check(stats, {"ipc": 0.5, "cycles": 20 * len(names)})

    def test_config_ini_says_whether_cpus_of_any_names_took_turns(self):
        for first, second in (("system.warm", "system.detailed"),
                              ("board.processor.cores0.core", "board.processor.cores1.core")):
            stats = {**cpu(10, 20, first), **cpu(5, 10, second)}
            for switched_out, cpu_id, ipc in (("true", 0, 0.5), ("false", 1, 0.75)):
                self.write("runs/a/config.ini",
                           f"[{first}]\ncpu_id=0\nswitched_out=false\n"
                           f"[{second}]\ncpu_id={cpu_id}\nswitched_out={switched_out}\n")
                self.check(stats, {"ipc": ipc})

    def test_without_config_ini_unlike_cpus_must_be_seen_to_overlap(self):
        stats = {**cpu(1000, 2000, "system.big.cpus0"), **cpu(500, 1000, "system.little.cpus0"),
                 "system.big.clk_domain.clock": 500, "system.little.clk_domain.clock": 1000}
        self.check({**stats, "simTicks": 10**6}, {"ipc": 0.75})
        self.check({**stats, "simTicks": 2 * 10**6}, {"ipc": None}, says="whether they took turns")

    def test_cores_that_slept_count_the_time_that_passed(self):
        stats = {**cpu(500, 400, "system.cpu0"), **cpu(500, 500, "system.cpu1"),
                 "system.cpu0.quiesceCycles": 600}
        self.check(stats, {"cycles": 1000, "ipc": 1})
        clocks = {"system.clk_domain.clock": 250, "system.cpu_clk_domain.clock": 500}
        self.check({**stats, **clocks, "system.cpu0.quiesceCycles": 9, "simTicks": 10**6},
                   {"cycles": 2000})

    def test_so_does_one_beside_cores_that_never_woke(self):
        stats = {**cpu(1000, 500, "system.cpu0"), "system.cpu0.ipc": 2, **cpu(0, 0, "system.cpu1"),
                 "system.clk_domain.clock": 500}
        self.check({**stats, "simTicks": 500 * 1000}, {"cycles": 1000, "ipc": 1})
        self.check({**stats, "simTicks": 500 * 500}, {"cycles": 500, "ipc": 2})

    def test_a_fast_forward_goes_round_rubys_caches(self):
        stats = {**cpu(1000, 2000, "system.switch_cpus"), **cpu(999000, 10**6),
                 **ruby("system.l1d", 50, 400)}
        for mode, mpki in ("atomic_noncaching", 50), ("atomic", 0.05):
            self.write("runs/a/config.ini",
                       f"[system]\nmem_mode={mode}\n[system.cpu]\ntype=BaseAtomicSimpleCPU\n")
            self.check(stats, {"l1d_mpki": mpki})

    def test_kvm_gives_no_ipc_even_with_the_hosts_cycles(self):
        kvm = {"system.cpu.numVMExits": 7, "system.cpu.ipc": 0}
        self.check({**cpu(0, 900), **kvm}, {"insts": None, "ipc": None}, says="KVM")
        self.check({**cpu(90, 900), **kvm}, {"insts": 90, "cpi": None}, says="KVM")

    def test_only_cpus_that_use_the_caches_count_towards_mpki(self):
        detailed = {**cpu(1000, 2000, "system.switch_cpus"), **cpu(999000, 10**6)}
        self.check({**detailed, "system.cpu.numVMExits": 3, **ruby("system.l1d", 50, 400)},
                   {"l1d_mpki": 50})
        self.check({**detailed, **cache("system.cpu.dcache", 50, 400, "switch_cpus.data")},
                   {"l1d_mpki": 50})

    def test_branches_are_the_committed_ones_or_the_nearest_to_them(self):
        old = {**cpu(10000, 1), "system.cpu.branchPred.condPredicted": 195,
               "system.cpu.branchPred.condIncorrect": 275}
        self.check(old, {"branch_mpki": 27.5, "branch_miss_rate": None}, says="fewer branches")
        old["system.cpu.branchPred.lookups"] = 1100
        self.check(old, {"branch_miss_rate": 0.25})
        old |= {"system.cpu.commit.branchMispredicts": 220, "system.cpu.commit.branches": 880}
        self.check(old, {"branch_mpki": 22, "branch_miss_rate": 0.25})
        self.check({**old, "system.cpu.branchPred.committed_0::total": 1000,
                    "system.cpu.branchPred.mispredicted_0::total": 219},
                   {"branch_mpki": 21.9, "branch_miss_rate": 0.219})

    def test_a_traffic_generator_has_a_miss_rate_but_no_mpki(self):
        self.check({**cache("system.l1d", 30, 120, "tgen"), "simTicks": 9},
                   {"l1d_miss_rate": 0.25, "l1d_mpki": None}, says="l1d_mpki is empty")

    def test_caches_of_gpu_systems_give_no_false_rate(self):
        self.check({**cpu(1000, 1), **ruby("system.ruby.cp_cntrl0.L2cache", 9, 9),
                    **ruby("system.ruby.cp_cntrl0.L1Icache", 0, 0),
                    **ruby("system.ruby.tcc_cntrl0.L2cache", 70, 70),
                    **ruby("system.ruby.dir_cntrl0.L3CacheMemory", 80, 80)},
                   {"l2_miss_rate": None, "l1i_miss_rate": None, "llc_mpki": 9}, says="no hits")

    def test_the_last_level_is_the_deepest_that_there_is(self):
        stats = {**cpu(1000, 1), **cache("system.cpu.dcache", 8, 90),
                 **cache("system.cpu.icache", 1, 90, "cpu.inst")}
        self.check(stats, {"llc_mpki": 9})
        stats |= cache("system.l2", 4, 9)
        self.check(stats, {"llc_mpki": 4})
        self.check({**stats, **cache("system.l3", 2, 4)}, {"llc_mpki": 2, "l2_mpki": 4})
        self.check({**cpu(1000, 1), **ruby("system.ruby.l1_cntrl0.cache", 7, 9),
                    **ruby("system.ruby.l2_cntrl0.L2cache", 3, 7)}, {"llc_mpki": 3})

    def test_a_shared_cache_lies_behind_the_private_ones(self):
        self.check({**cpu(1000, 1), **cache("system.cpu.l2cache", 5, 9),
                    **cache("system.l2c", 2, 5)}, {"llc_mpki": 2})

    def test_a_point_that_never_reached_a_cache_or_the_memory_weighs_in_as_0(self):
        idle = {**cpu(1000, 1), "simTicks": 10, "simFreq": 10, "system.l2.tags.tagsInUse": 4,
                "system.mem.dram.dramBytesRead": 0}
        self.run_with("b", idle)
        self.write("w.csv", "a,0.5\nb,0.5\n")
        self.check({**idle, **cache("system.l2", 4, 16), "system.mem.dram.dramBytesRead": 128,
                    "system.mem.dram.bytesRead::total": 96},
                   {"l2_miss_rate": 0.25, "l2_mpki": 2, "dram_bandwidth": 48}, "--weights", "w.csv")

    def test_memory_network_and_gpu(self):
        self.check({"simTicks": 500, "simFreq": 1000, "system.cpu1.shaderActiveTicks": 250,
                    "system.mem0.dram.bytesRead": 999, "system.mem0.dram.bytesRead::total": 64,
                    "system.mem1.dram.bytesWritten::total": 128, "system.mem0.bytesReadSys": 999,
                    "system.realview.bootmem.bytesRead::total": 999,
                    "system.ruby.network.packets_received::total": 10,
                    "system.ruby.network.packet_network_latency": "| 100 | 20",
                    "system.ruby.network.packet_queueing_latency": "| 5 | 0"},
                   {"dram_bandwidth": 384, "network_latency": 12.5, "gpu_seconds": 0.25})

    def test_chosen_cores_have_their_own_share_of_each_cache(self):
        stats = {**cpu(1000, 1000, "system.cpu0"), **cpu(500, 2000, "system.cpu1"),
                 **ruby("system.ruby.l1_cntrl0.L1Dcache", 4, 8),
                 **ruby("system.ruby.l1_cntrl1.L1Dcache", 9, 10)}
        classic = {**cache("system.l2", 3, 4, "cpu0.data"), **cache("system.l2", 1, 4, "cpu1.data")}
        self.check({**stats, **classic}, {"ipc": 0.25, "l1d_mpki": 18, "l2_mpki": 2}, "-C", "1")
        self.check({**stats, **ruby("system.ruby.l2_cntrl0.L2cache", 4, 8)}, {"l2_mpki": None},
                   "-C", "1", says="doesn't count each CPU's requests")
        self.check(stats, {"ipc": None, "l1d_mpki": None}, "-C", "1,2", says="no CPU 2")

    def test_a_cpu_without_cycles_has_no_ipc(self):
        self.check(cpu(10, 0), {"insts": 10, "ipc": None}, says="KVM")

    def test_two_systems(self):
        stats = {**cpu(10, 20, "client.cpu"), **cpu(30, 40, "server.cpu")}
        self.check(stats, {"insts": 40}, says="choose one with --system")
        self.check(stats, {"insts": 30, "ipc": 0.75}, "--system", "server")
        self.check(stats, {"insts": None}, "--system", "other", says="insts is empty")

    def test_a_prefetchers_misses_are_not_the_cpus(self):
        self.check({**cpu(1000, 1), "system.l2.demandMisses::cpu.inst": 1,
                    "system.l2.demandMisses::cpu.data": 2,
                    "system.l2.demandMisses::cpu.dcache.prefetcher": 40,
                    "system.l2.demandMisses::total": 43}, {"l2_mpki": 3})

    def test_a_cache_that_never_missed(self):
        self.check({**cpu(1000, 1), "system.cpu.icache.demand_accesses::total": 7}, {"l1i_mpki": 0})

    def test_names_that_only_look_like_another_level(self):
        self.check({**cpu(1000, 1), **cache("system.smallCluster.cpus.dcache", 3, 9),
                    **cache("system.l2_dcache", 2, 3)}, {"l1d_mpki": 3, "l2_mpki": 2})

    def test_ruby(self):
        self.check({**cpu(1000, 1), **ruby("system.ruby.l1_cntrl0.L1Dcache", 4, 8),
                    **ruby("system.ruby.l1_cntrl0.L1Icache", 2, 8),
                    **ruby("system.ruby.l2_cntrl0.L2cache", 1, 3),
                    **ruby("system.ruby.l2_cntrl1.L2cache", 2, 3)},
                   {"l1d_mpki": 4, "l1i_miss_rate": 0.25, "l2_miss_rate": 0.5})

    def test_ruby_with_chi(self):
        self.check({**cpu(1000, 1), **ruby("system.cpu.l1d.cache", 4, 8),
                    **ruby("system.cpu.l2.cache", 1, 4),
                    **ruby("system.ruby.hnf.cntrl.cache", 1, 1)},
                   {"l1d_mpki": 4, "l2_miss_rate": 0.25})

    def test_two_candidates_for_the_l2_give_no_number(self):
        for caches in ({**cache("system.cpu.l2cache", 1, 2), **cache("system.l2c", 1, 2)},
                       {**ruby("system.ruby.l1_cntrl0.cache", 1, 2),
                        **ruby("system.ruby.l2_cntrl0.L2cache", 1, 2)}):
            self.check({**cpu(1000, 1), **caches}, {"l2_mpki": None}, says="look like the L2")

    def test_explain_names_the_real_stats(self):
        self.run_with("a", {**cpu(1000, 1), **cache("system.cpu.dcache", 1, 2)})
        row, = self.stats("-s", "l1d_mpki", "--explain")
        self.assertEqual(row["stats"].split(), ["system.cpu.dcache.demandMisses::cpu.data",
                                                "system.cpu.commitStats0.numInsts"])
