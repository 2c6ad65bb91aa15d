"""Operations that must respect what a stat is: a count, a level, a ratio, a bucket or a summary."""
from stats_support import CACHE_SWEEP, StatsTest, cpu, reference


def timed(start, end, stats):
    """A dump that counts from the tick `start`."""
    return {"simTicks": end - start, "finalTick": end, **stats}


def ruby_histogram(name, size, counts, mean=1):
    return {f"{name}::bucket_size": size, f"{name}::max_bucket": size * len(counts) - 1,
            f"{name}::samples": sum(counts), f"{name}::mean": mean,
            name: "".join(f"| {count} " for count in counts), f"{name}::total": sum(counts)}


def histogram(name, size, counts, mean=1):
    buckets = {f"{name}::{i * size}-{(i + 1) * size - 1}": count for i, count in enumerate(counts)}
    return {f"{name}::samples": sum(counts), f"{name}::mean": mean, **buckets,
            f"{name}::total": sum(counts)}


class FormulaTest(StatsTest):
    def value(self, formula, *flags):
        text, = self.column("f", "-s", f"f={formula}", *flags)
        return float(text) if text else None


class Globs(FormulaTest):
    def test_summaries_are_never_parts(self):
        self.run_with("a", {**histogram("h", 10, [3, 5], mean=99), "h::max_value": 77,
                            "t_0::a": 1, "t_1::a": 2, "t::total": 3, "lone::total": 6})
        for formula, expected in {"sum({h::*})": 8, "mean({h::*})": 4, "max({h::*})": 5,
                                  "sum({t*::*})": 3, "sum({lone::*})": 6,
                                  "sum({*::total})": 17, "max({*::mean})": 99}.items():
            self.assertEqual(self.value(formula), expected, formula)

    def test_the_sum_of_a_real_vector_is_its_total(self):
        run = CACHE_SWEEP / "4kB" / "O3" / "1"
        real = reference(run / "stats.txt")[0]
        for name in ("system.memory.bytesRead", "system.cpu.numIssuedDist"):
            row, = self.rows("stats", run, "-s", f"f=sum({{{name}::*}})")
            self.assertEqual(int(row["f"]), real[f"{name}::total"])

    def test_columns_come_in_natural_order(self):
        self.run_with("a", {"s.cpu1.z": 1, "s.cpu1.a": 1, "s.cpu10.z": 1, "s.bus": 1})
        self.run_with("b", {"s.cpu2.z": 1})
        self.assertEqual(list(self.stats("-s", "s.**")[0])[2:],
                         ["s.cpu1.z", "s.cpu1.a", "s.cpu2.z", "s.cpu10.z", "s.bus"])

    def test_zeros_that_gem5_left_out_count(self):
        stats = {"system.cpu_clk_domain.clock": 500}
        for core in range(4):
            stats |= {f"system.cpu{core}.numCycles": 9,
                      f"system.cpu{core}.dcache.accesses::cpu{core}.data": 9}
        for core, misses in ((0, 40), (1, 80)):
            stats |= {f"system.cpu{core}.dcache.misses": misses,
                      f"system.cpu{core}.dcache.missRate": 0.5,
                      f"system.l2.misses::cpu{core}.data": misses}
        self.run_with("a", stats)
        for formula, expected in {
            "mean({system.cpu*.dcache.misses})": 30, "min({system.cpu*.dcache.misses})": 0,
            "mean({**.dcache.misses})": 30, "mean({system.l2.misses::cpu*.data})": 30,
            "geomean({system.cpu?.dcache.misses})": 0, "mean({system.cpu*.numCycles})": 9,
            "mean({system.cpu*.dcache.missRate})": None, "max({system.cpu*.dcache.missRate})": 0.5,
        }.items():
            self.assertEqual(self.value(formula), expected, formula)


class Distributions(FormulaTest):
    def test_percentiles_are_linear_inside_a_bucket(self):
        self.run_with("a", {**histogram("h", 10, [50, 30, 20], mean=11.5),
                            **ruby_histogram("r", 8, [0, 10, 10, 0])})
        for formula, expected in {"percentile({h}, 25)": 5, "percentile({h}, 90)": 25,
                                  "percentile(r, 75)": 20, "percentile(r, 0)": 8,
                                  "percentile(r, 100)": 24, "mean({h})": 11.5}.items():
            self.assertEqual(self.value(formula), expected, formula)

    def test_cores_are_merged_by_range(self):
        self.run_with("a", {**ruby_histogram("c0.lat", 1, [10, 10, 0, 0], mean=0.5),
                            **ruby_histogram("c1.lat", 4, [0, 60, 0, 0], mean=6)})
        self.assertEqual(self.value("percentile({c*.lat}, 62.5)"), 6)
        self.assertEqual(self.value("mean({c*.lat})"), (20 * 0.5 + 60 * 6) / 80)

    def test_repeats_and_weighted_points_are_merged_by_range(self):
        self.run_with("s1", ruby_histogram("r", 1, [10, 10, 0, 0], mean=0.5))
        self.run_with("s2", ruby_histogram("r", 4, [0, 60, 0, 0], mean=6))
        repeats = ("--pattern", "s{seed}", "--repeat", "seed")
        self.assertEqual(self.value("percentile(r, 62.5)", *repeats), 6)
        self.assertEqual(self.value("mean(r)", *repeats), (20 * 0.5 + 60 * 6) / 80)
        self.write("w.csv", "s1,0.75\ns2,0.25\n")
        self.assertEqual(self.value("percentile(r, 75)", "--weights", "w.csv"), 6)
        self.assertIn("a column of its own", self.refusal(
            "stats", "runs", "-s", "f=2 * percentile(r, 75)", "--weights", "w.csv"))

    def test_numbered_buckets_are_one_range_in_every_run(self):
        self.run_with("a", ruby_histogram("r", 2, [4, 1, 1, 3]))
        self.run_with("b", ruby_histogram("r", 4, [5, 4, 2, 1]))
        rows = self.stats("-s", "r::?", "-s", "r::bucket_size", "-s", "r::max_bucket")
        self.assertEqual([" ".join(list(row.values())[2:]) for row in rows],
                         ["5 4 0 0 4 15", "5 4 2 1 4 15"])
        self.assertEqual(self.column("r::1", "-s", "r::1"), ["4", "4"])
        self.call("check", "runs/a", "--save", "a.json")
        self.call("check", "a.json", "runs/b", "--max-rise", "r::1=0")

    def test_formulas_and_weights_see_those_ranges_too(self):
        self.run_with("a", ruby_histogram("s.m_latHist", 2, [4, 1, 1, 4]))
        self.run_with("b", ruby_histogram("s.m_latHist", 4, [5, 2, 2, 1]))
        share = "f={s.lat_hist::1} / s.lat_hist::samples"
        self.assertEqual(self.column("f", "-s", share), ["0.5", "0.2"])
        self.write("w.csv", "a,0.5\nb,0.5\n")
        self.assertEqual(self.value("s.m_latHist::1", "--weights", "w.csv"), 3.5)
        self.assertEqual({row["name"] for row in self.stats("--varying")},
                         {"s.m_latHist::bucket_size", "s.m_latHist::max_bucket"})

    def test_a_baseline_keeps_whole_histograms_as_the_runs_had_them(self):
        self.run_with("s1", ruby_histogram("r", 1, [10, 2, 0, 0]))
        self.run_with("s2", ruby_histogram("r", 4, [0, 60, 0, 0]))
        tail = ("-s", "p=percentile(r, 50)", "--max-change", "p=0")
        repeats = ("--pattern", "s{seed}", "--repeat", "seed")
        for named in ((), tail[:2]):
            self.call("check", "runs", *named, "--save", "b.json")
            self.call("check", "b.json", "runs", *tail)
            self.call("check", "b.json", "runs", *tail, *repeats)
        self.call("check", "runs/s1", "-s", "r::0", "--save", "one.json")
        row, = self.rows("compare", "one.json", "runs/s2", "-s", "r::0")
        self.assertEqual((row["base"], row["new"]), ("12", "0"))

    def test_a_percentile_beyond_the_buckets_is_not_guessed(self):
        self.run_with("a", {**histogram("h", 10, [90]), "h::overflows": 10, "x::a": 1})
        self.assertEqual(self.value("percentile(h, 45)"), 5)
        self.assertIsNone(self.value("percentile(h, 99)"))
        self.assertIn("x is no distribution", self.warnings("-s", "f=percentile(x, 50)"))


class Differences(FormulaTest):
    def test_the_dump_after_a_reset_is_its_own_difference(self):
        self.run_with("a", timed(0, 100, {"simInsts": 90, **cpu(90, 100)}),
                      timed(100, 120, {"simInsts": 120, **cpu(30, 20)}),
                      timed(100, 160, {"simInsts": 130, **cpu(40, 60)}))
        rows = self.stats("--delta", "--dump", "all", "-s", "ipc", "-s", "simInsts")
        self.assertEqual([(row["ipc"], row["simInsts"]) for row in rows],
                         [("0.9", "90"), ("1.5", "30"), ("0.25", "10")])

    def test_sim_insts_is_warned_of_only_where_it_was_not_reset(self):
        for total, says in ((100, True), (10, False)):
            self.run_with("a", timed(0, 4, {"simInsts": 4, **cpu(4, 4)}),
                          timed(4, 9, {"simInsts": total, **cpu(10, 5)}))
            said = self.warnings("-s", "per=1 / simInsts", "--dump", "2")
            self.assertEqual("use 'insts'" in said, says)
        self.assertEqual(self.value("simInsts", "--delta"), 10)

    def test_averages_and_levels_are_refused(self):
        for name, unit in (("rank0.averagePower", "(Watt)"), ("pf.accuracy", "(Count)"),
                           ("tags.occupancies::cpu", ""), ("hostMemory", "(Byte)"),
                           ("h::max_value", "(Count)"), ("net.average_hops", "(Unspecified)"),
                           ("tlb.outstandingReqsMax", ""), ("nic.maxVnicDistance", "(Count)")):
            self.run_with("a", timed(0, 1, {name: f"5 # x {unit}"}),
                          timed(0, 2, {name: f"9 # x {unit}"}))
            self.assertRegex(self.refusal("stats", "runs", "--delta", "-s", name),
                             "is a (ratio|level)")

    def test_what_falls_without_a_reset_is_no_count(self):
        self.run_with("a", timed(0, 5, {"x": 9}), timed(0, 8, {"x": 4}))
        self.assertIsNone(self.value("x", "--delta"))

    def test_the_mean_of_a_distribution_is_that_of_the_new_samples(self):
        self.run_with("a", timed(0, 1, histogram("h", 10, [10, 0], mean=5)),
                      timed(0, 2, histogram("h", 10, [10, 10], mean=10)))
        for formula in ("{h::mean}", "mean(h)", "percentile(h, 50)"):
            self.assertEqual(self.value(formula, "--delta"), 15)

    def test_buckets_that_grew_are_subtracted_by_range(self):
        self.run_with("a", timed(0, 1, {**ruby_histogram("r", 2, [4, 1, 1, 0]),
                                        **histogram("h", 2, [4, 1, 1, 0])}),
                      timed(0, 2, {**ruby_histogram("r", 4, [5, 4, 2, 1]),
                                   **histogram("h", 4, [5, 4, 2, 1])}))
        row, = self.stats("--delta", "-s", "r::?", "-s", "h::*-*")
        self.assertEqual(list(row.items())[2:], [
            ("r::0", "0"), ("r::1", "3"), ("r::2", "2"), ("r::3", "1"),
            ("h::0-3", "0"), ("h::4-7", "3"), ("h::8-11", "2"), ("h::12-15", "1")])
        self.assertEqual(self.value("{r::1}", "--delta"), 3)


class Ranges(FormulaTest):
    def test_a_range_gives_a_row_for_each_dump(self):
        self.run_with("a", *({"x": number} for number in range(1, 7)))
        for choice, dumps in {"2..4": "234", "2..-2": "2345", "-3..-1": "456", "1..6/2": "135",
                              "5..": "56", "..2": "12", "2..last/3": "25", "-5..3": "23"}.items():
            self.assertEqual(self.column("x", "-s", "x", "--dump", choice), list(dumps), choice)
        self.assertEqual(self.column("status", "-s", "x", "--dump", "6..7"), ["ok", "truncated"])
        for choice in ("4..2", "1..3/0", "0..2"):
            self.assertIn(f"'{choice}'", self.refusal("stats", "runs", "--dump", choice))

    def test_the_default_says_how_much_of_the_run_it_covers(self):
        self.run_with("a", timed(0, 96, {"x": 1}), timed(96, 100, {"x": 2}))
        self.assertIn("covers 4% of the run's ticks", self.warnings("-s", "x"))
        self.run_with("a", timed(0, 96, {"x": 1}), timed(0, 100, {"x": 2}))
        self.assertEqual(self.warnings("-s", "x"), "")

    def test_dumps_add_up_to_one_region_whether_or_not_they_were_reset(self):
        cycles = [100, 300, 140, 260, 200]
        ends = [sum(cycles[:i + 1]) for i in range(5)]
        self.run_with("reset", *(timed(end - own, end, cpu(100, own))
                                 for own, end in zip(cycles, ends)))
        self.run_with("whole", *(timed(0, end, cpu(100 * (i + 1), end))
                                 for i, end in enumerate(ends)))
        for row in self.stats("-s", "insts", "-s", "cpi", "--dump", "2..5", "--sum-dumps"):
            self.assertEqual((row["insts"], row["cpi"]), ("400", "2.25"))
            # Student's t for 3 degrees of freedom, times the standard error of 3, 1.4, 2.6 and 2.
            self.assertAlmostEqual(float(row["cpi_ci95"]), 3.182446 * 0.7 / 2, 5)
