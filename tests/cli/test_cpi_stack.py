"""The CPI stack of each CPU model, on runs whose cycles are known by construction."""
from stats_support import CACHE_SWEEP, StatsTest, cpu
from support import CORPUS, needs_corpus

PARTS = ["cpi_base", "cpi_branch", "cpi_fetch", "cpi_memory", "cpi_core", "cpi_idle"]
FLAGS = [f"--stat={name}" for name in ["cpi", *PARTS]]
PERIOD = 500


def core(cycles, stats, name="system.cpu"):
    """A run of 1,000 instructions."""
    return {"simTicks": cycles * PERIOD, "system.clk_domain.clock": PERIOD,
            **cpu(1000, cycles, name), **{f"{name}.{key}": value for key, value in stats.items()}}


def cache(name, accesses, misses, cycles_per_miss):
    ticks = misses * cycles_per_miss * PERIOD
    return {f"{name}.demandAccesses::total": accesses, f"{name}.demandMisses::total": misses,
            f"{name}.demandMissLatency::total": ticks,
            f"{name}.demandMshrMissLatency::total": ticks}


class Stack(StatsTest):
    def cycles_of(self, stats):
        self.run_with("a", stats)
        row, = self.stats(*FLAGS)
        return [round(1000 * float(row[part])) if row[part] else None for part in PARTS]

    def assert_sound(self, rows):
        for row in rows:
            parts = [float(row[part]) for part in PARTS]
            self.assertGreaterEqual(min(parts), 0, row)
            self.assert_close(row["cpi"], sum(parts))

    def test_a_timing_simple_cpu_waits_for_each_access(self):
        caches = {**cache("icache", 1000, 0, 0), **cache("dcache", 50, 50, 100)}
        counts = {"num_busy_cycles": 6000, "num_idle_cycles": 2000, **caches}
        self.assertEqual(self.cycles_of(core(8000, counts)), [1000, 0, 0, 5000, 0, 2000])

    def test_ruby_gives_latencies_in_its_own_cycles(self):
        stats = {**core(7000, {"exec_context.thread_0.numBusyCycles": 7000}),
                 "system.ruby.clk_domain.clock": 2 * PERIOD,
                 "system.ruby.RequestType.LD.miss_latency_hist_seqr::mean": 50,
                 "system.ruby.RequestType.IFETCH.miss_latency_hist_seqr::mean": 25}
        for name, accesses, misses in (("L1Dcache", 50, 50), ("L1Icache", 1000, 20)):
            stats |= {f"system.ruby.l1_cntrl0.{name}.m_demand_accesses": accesses,
                      f"system.ruby.l1_cntrl0.{name}.m_demand_misses": misses}
        self.assertEqual(self.cycles_of(stats), [1000, 0, 1000, 5000, 0, 0])

    def test_an_atomic_cpu_never_waits(self):
        self.assertEqual(self.cycles_of(core(1200, {"num_busy_cycles": 1200})), [1200] + [0] * 5)

    def test_minor_is_charged_for_its_misses(self):
        stats = core(3000, {"tickCycles": 1500, **cache("icache", 600, 3, 100),
                            **cache("dcache", 300, 10, 100)})
        self.assertEqual(self.cycles_of(stats), [500, 0, 300, 1000, 1200, 0])
        self.write("runs/a/config.ini", "[system.cpu]\nexecuteIssueLimit=1\n")
        self.assertEqual(self.cycles_of(stats), [1000, 0, 300, 1000, 700, 0])

    def test_o3_under_each_releases_names(self):
        for run, idle, block, issued in (
                ("rename.RunCycles", "rename.IdleCycles", "rename.BlockCycles",
                 "iq.issued_per_cycle"),
                ("rename.runCycles", "rename.idleCycles", "rename.blockCycles", "numIssuedDist"),
                ("rename.status::Running", "rename.status::Idle", "rename.status::Blocked",
                 "numIssuedDist")):
            stats = core(3000, {run: 250, idle: 150, "idleCycles": 200, block: 2400,
                                **{f"{issued}::{width}": 1 for width in range(5)},
                                **cache("icache", 99, 4, 100), **cache("dcache", 99, 20, 100)})
            self.assertEqual(self.cycles_of(stats), [250, 0, 350, 2000, 400, 0])

    def test_a_wait_for_a_prefetched_line_is_memorys(self):
        misses = {"dcache.demandAccesses::total": 99, "dcache.demandMisses::total": 20,
                  "dcache.demandMissLatency::total": 2000 * PERIOD}
        for requestor, cycles in ("cpu.data", 100), ("cpu.dcache.prefetcher", 2500):
            misses[f"dcache.overallMshrMissLatency::{requestor}"] = cycles * PERIOD
        stats = core(3000, {"rename.runCycles": 125, "rename.blockCycles": 2875, **misses,
                            "dcache.demandMshrMissLatency::cpu.data": 100 * PERIOD})
        self.assertEqual(self.cycles_of(stats), [125, 0, 0, 2000, 875, 0])

    def test_a_baseline_gives_each_run_its_own_width(self):
        for width in 2, 8:
            self.run_with(f"w{width}", core(3000, {
                **{f"numIssuedDist::{bucket}": 1 for bucket in range(width + 1)},
                "rename.runCycles": 3000}))
        self.call("check", "runs", "--save", "b.json")
        self.assertEqual([row["cpi_base"] for row in self.rows("stats", "b.json", *FLAGS)],
                         ["0.5", "0.125"])

    def test_several_cores_give_the_stack_of_the_busiest(self):
        stats = {**core(4000, {"num_busy_cycles": 1000, "num_idle_cycles": 3000}, "system.cpu0"),
                 **core(4000, {"num_busy_cycles": 1600, "num_idle_cycles": 2400}, "system.cpu1")}
        self.assertEqual(self.cycles_of(stats), [800, 0, 0, 0, 0, 1200])

    def test_no_part_is_invented_for_an_unknown_model(self):
        self.assertEqual(self.cycles_of(core(2000, {})), [None] * 6)

    def test_real_runs_add_up_and_say_what_is_estimated(self):
        self.assert_sound(self.rows("stats", CACHE_SWEEP, *FLAGS))
        result = self.call("stats", CACHE_SWEEP / "4kB/O3/1", "-s", "cpi_memory", "--explain")
        self.assertIn("are estimates", result.stderr)
        self.assertIn("system.cpu.dcache.demandMshrMissLatency::cpu.data", result.stdout)

    @needs_corpus
    def test_every_run_of_the_corpus_adds_up(self):
        rows = [row for top in ("own", "public")
                for row in self.rows("stats", CORPUS / top / "gem5", *FLAGS) if row["cpi_base"]]
        self.assertGreater(len(rows), 250)
        self.assert_sound(rows)
