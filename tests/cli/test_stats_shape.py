"""`stats`: repeats, weights, baselines, groups and pivots. Python's statistics is the oracle."""
import statistics

from stats_support import CACHE_SWEEP, StatsTest, cpu, reference
from support import by

VALUES = {"a_8kB": (1, 2, 6), "a_16kB": (5, 6, 7), "b_8kB": (2, 2, 2), "b_16kB": (9, 16, 23)}
PATTERN = ("--pattern", "{bench}_{size}_s{seed}", "-s", "x")
REPEATS = (*PATTERN, "--repeat", "seed")


def cells(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


class Sweep(StatsTest):
    def setUp(self):
        super().setUp()
        for name, values in VALUES.items():
            for seed, value in enumerate(values):
                self.run_with(f"{name}_s{seed}", {"x": value, "y": 1})
                size = 1024 * int(name[2:-2])
                self.write(f"runs/{name}_s{seed}/config.ini", f"[l1]\nsize={size}\n")

    def crash(self, *names):
        for name in names:
            self.write(f"runs/{name}/stats.txt", "")


class Groups(Sweep):
    def test_repeats_are_averaged(self):
        rows = self.stats(*REPEATS)
        self.assertEqual(list(rows[0]), ["job", "bench", "size", "status", "n", "x", "x_sd"])
        self.assertEqual(cells(rows, "job", "n"), [(name, "3") for name in VALUES])
        for row in rows:
            self.assert_close(row["x"], statistics.mean(VALUES[row["job"]]))
            self.assert_close(row["x_sd"], statistics.stdev(VALUES[row["job"]]))
        self.assertEqual(len(self.stats(*REPEATS, "--each-repeat")), 12)

    def test_a_job_files_repeats_of_real_runs(self):
        row = by(self.rows("stats", "-j", CACHE_SWEEP / "jobs.yaml", "-s", "ipc"), "job")["4kB:O3"]
        ipcs = [float(reference(path)[0]["system.cpu.ipc"])
                for path in CACHE_SWEEP.glob("4kB/O3/*/stats.txt")]
        self.assert_close(row["ipc"], statistics.mean(ipcs))

    def test_repeats_of_jobs_with_other_names_stay_apart(self):
        rows = self.stats("--pattern", "{bench}_{_}_s{seed}", "--repeat", "seed", "-s", "x")
        self.assertEqual(cells(rows, "job", "n"), [(name, "3") for name in VALUES])

    def test_a_filter_does_not_change_what_a_sum_adds(self):
        rows = self.stats(*REPEATS, "--where", "bench=a", "--group-by", "size", "--summary", "sum")
        self.assertEqual(cells(rows, "size", "x"), [("8kB", "3"), ("16kB", "6")])

    def test_each_summary(self):
        values = VALUES["a_8kB"] + VALUES["a_16kB"]
        for name, summary in {"mean": statistics.mean, "geomean": statistics.geometric_mean,
                              "hmean": statistics.harmonic_mean, "median": statistics.median,
                              "min": min, "max": max, "sum": sum}.items():
            row = self.stats(*PATTERN, "--group-by", "bench", "--summary", name)[0]
            self.assertEqual((row["job"], row["n"]), ("a", "6"))
            self.assert_close(row["x"], summary(values))
            self.assert_close(row["x_sd"], statistics.stdev(values))
        self.assertEqual(cells(self.stats("-s", "x", "--summary", "max"), "job", "x"),
                         [("all", "23")])

    def test_repeats_are_the_members_if_nothing_else_is_collapsed(self):
        row = self.stats(*REPEATS, "--group-by", "bench,size", "--summary", "median")[0]
        self.assertEqual((row["n"], row["x"]), ("3", "2"))
        row = self.stats(*REPEATS, "--group-by", "bench")[0]
        self.assertEqual((row["n"], row["x"]), ("2", "4.5"))

    def test_a_group_that_lost_a_member_says_so(self):
        self.crash("a_8kB_s2", "b_8kB_s0", "b_8kB_s1", "b_8kB_s2")
        self.assertEqual(cells(self.stats(*REPEATS), "status", "n", "x"),
                         [("partial", "2", "1.5"), ("ok", "3", "6"), ("empty", "0", ""),
                          ("ok", "3", "16")])
        self.assertIn("'a_8kB' lost 1 of its 3 members", self.warnings(*REPEATS))
        self.assertEqual(self.column("status", *REPEATS, "--group-by", "bench"), ["partial"] * 2)

    def test_a_stat_that_one_member_lacks_has_no_mean(self):
        self.run_with("a_8kB_s1", {"y": 1})
        self.assertEqual(self.column("x", *REPEATS)[0], "")
        self.assertIn("'a_8kB_s1' has none", self.warnings(*REPEATS))

    def test_negative_values_have_no_geometric_mean(self):
        flags = ("-s", "f=x - 2", "--summary", "geomean")
        self.assertEqual(self.column("f", *flags), [""])
        self.assertIn("negative", self.warnings(*flags))

    def test_ticks_stay_exact(self):
        for seed in range(3):
            self.run_with(f"a_8kB_s{seed}", {"x": 2**60 + seed})
        self.assertEqual(cells(self.stats(*REPEATS), "x", "x_sd")[0], (str(2**60 + 1), "1"))

    def test_each_dump_is_a_group_of_its_own(self):
        self.run_with("a_8kB_s0", {"x": 1}, {"x": 10})
        self.crash("a_8kB_s2")
        rows = self.stats(*REPEATS, "--dump", "all", "--include", "a_8kB")
        self.assertEqual(cells(rows, "dump", "status", "n", "x"),
                         [("1", "partial", "2", "1.5"), ("2", "partial", "1", "10")])

    def test_an_unknown_axis_offers_the_nearest(self):
        self.assertIn("'bench'", self.refusal("stats", "runs", *PATTERN, "--group-by", "bnech"))


class CommonSet(StatsTest):
    def groups(self, runs, pattern, axes):
        for name, x in runs.items():
            self.run_with(name, {"x": x})
        return cells(self.stats("--pattern", pattern, "-s", "x", "--group-by", axes), "status", "x")

    def test_an_axis_that_changes_with_the_groups_makes_no_member_distinct(self):
        runs = {"a_8_128": 2, "a_16_256": 3, "b_16_256": 100}
        self.assertEqual(self.groups(runs, "{bench}_{l1}_{l2}", "l1"),
                         [("partial", "2"), ("partial", "3")])

    def test_suites_are_over_their_own_benchmarks(self):
        runs = {"fp_a_8": 1, "fp_a_16": 3, "int_b_8": 4, "int_b_16": 6,
                "int_c_8": 8, "int_c_16": 10}
        for axes, means in ("suite", "2 7"), ("bench", "2 5 9"), ("suite,l1", "1 3 6 8"):
            self.assertEqual(self.groups(runs, "{suite}_{bench}_{l1}", axes),
                             [("ok", mean) for mean in means.split()])


class Baselines(Sweep):
    def test_repeats_are_averaged_first_and_ratios_then_by_geometric_mean(self):
        flags = (*REPEATS, "--normalize", "size=8kB", "--config", "bytes=l1.size")
        self.assertEqual(self.column("x", *flags), ["1", "2", "1", "8"])
        rows = self.stats(*flags, "--group-by", "size")
        self.assertEqual(cells(rows, "job", "n"), [("8kB", "2"), ("16kB", "2")])
        self.assert_close(rows[1]["x"], 4)

    def test_baselines_do_not_dilute_a_mean_unnoticed(self):
        flags = (*REPEATS, "--normalize", "size=8kB")
        self.assertEqual(self.column("x", *flags, "--summary", "mean"), ["1", "5"])
        self.assertIn("include the baselines", self.warnings(*flags, "--group-by", "bench"))

    def test_a_failed_baseline_leaves_its_partners_missing(self):
        self.crash("a_8kB_s0")
        rows = by(self.stats(*PATTERN, "--normalize", "size=8kB"), "job")
        self.assertEqual(cells([rows["a_16kB_s0"], rows["a_16kB_s1"]], "status", "x"),
                         [("missing", ""), ("ok", "3")])
        self.assertIn("baseline 'a_8kB_s0' is empty",
                      self.warnings(*PATTERN, "--normalize", "size=8kB"))

    def test_match_chooses_the_axes_and_several_baselines_are_an_error(self):
        flags = (*PATTERN, "--config", "bytes=l1.size", "--normalize", "bytes=8kB")
        self.assertEqual(self.column("x", *flags, "--match", "bench,seed")[3:5], ["5", "3"])
        self.assertIn("both 'a_8kB_s0' and 'a_8kB_s1'",
                      self.refusal("stats", "runs", *flags, "--match", "bench"))

    def test_one_job_as_the_baseline_of_all(self):
        self.assertEqual(self.column("x", "-s", "x", "--normalize", "job=a_8kB_s1")[:3],
                         ["0.5", "1", "3"])

    def test_a_value_that_no_job_has(self):
        self.assertIn("no job has size=4kB",
                      self.refusal("stats", "runs", *PATTERN, "--normalize", "size=4kB"))


class Pivots(Sweep):
    def test_a_column_for_each_value_in_natural_order(self):
        rows = self.stats(*PATTERN, "--where", "seed=0", "--config", "bytes=l1.size",
                          "--pivot", "size")
        self.assertEqual(list(rows[0]), ["job", "bench", "seed", "status", "8kB", "16kB"])
        self.assertEqual(cells(rows, "bench", "8kB", "16kB"), [("a", "1", "5"), ("b", "2", "9")])

    def test_several_stats_with_their_spreads(self):
        row = self.stats(*REPEATS, "-s", "y", "--pivot", "size")[1]
        self.assertEqual(cells([row], "n", "x@16kB", "x@16kB_sd", "y@8kB"), [("3", "16", "7", "1")])

    def test_grouping_keeps_the_pivots_axis(self):
        rows = self.stats(*PATTERN, "--group-by", "bench", "--pivot", "size")
        self.assertEqual(cells(rows, "n", "8kB", "16kB"), [("3", "3", "6"), ("3", "2", "16")])

    def test_a_failed_run_leaves_a_hole(self):
        self.crash("a_8kB_s0")
        self.assertEqual(cells(self.stats(*PATTERN, "--pivot", "size"), "status", "8kB", "16kB")[0],
                         ("partial", "", "5"))

    def test_two_jobs_in_one_cell_are_an_error(self):
        self.assertIn("one cell", self.refusal("stats", "runs", "--pattern", "{bench}_{size}_{_}",
                                               "-s", "x", "--pivot", "size"))

    def test_dumps_as_columns(self):
        self.run_with("a_8kB_s0", {"x": 2}, {"x": 10})
        rows = self.stats("-s", "x", "--dump", "all", "--normalize", "dump=1", "--pivot", "dump")
        self.assertEqual(cells(rows, "job", "1", "2")[:2],
                         [("a_8kB_s0", "1", "5"), ("a_8kB_s1", "1", "")])


class Weights(StatsTest):
    """Each program has SimPoints of CPI 1 and 5, weighted 3:1, so its CPI is 2."""

    BY_AXIS = ("--pattern", "{bench}/{model}/sp{_}_w{w}", "--weights", "w")

    def setUp(self):
        super().setUp()
        for bench, gain in (("gcc", 2), ("mcf", 8)):
            for model, speed in (("base", 1), ("fast", gain)):
                for name, cpi in (("sp1_w0.75", 1), ("sp2_w0.25", 5)):
                    self.run_with(f"{bench}/{model}/{name}", {
                        **cpu(800, 800 * cpi // speed), "system.cpu.ipc": speed / cpi})

    def by_file(self, text, *flags):
        self.write("w.csv", text)
        return ("stats", "runs/gcc/base", "--weights", "w.csv", "-s", "cpi", *flags)

    def test_the_operands_are_weighted_and_not_the_ratio(self):
        row = self.stats(*self.BY_AXIS, "-s", "ipc", "-s", "system.cpu.num*")[0]
        self.assertEqual(cells([row], "job", "n", "ipc", "system.cpu.numCycles"),
                         [("gcc:base", "2", "0.5", "1600")])
        self.assertIn("system.cpu.ipc is a ratio",
                      self.refusal("stats", "runs", *self.BY_AXIS, "-s", "system.cpu.ipc"))

    def test_then_come_the_baseline_and_the_groups(self):
        rows = self.stats(*self.BY_AXIS, "-s", "ipc", "--normalize", "model=base",
                          "--group-by", "model")
        self.assertEqual(cells(rows, "job", "n"), [("base", "2"), ("fast", "2")])
        self.assert_close(rows[1]["ipc"], 4)

    def test_group_by_names_the_groups_where_simpoints_have_an_axis(self):
        rows = self.stats("--pattern", "{bench}/{model}/sp{point}_w{w}", "--weights", "w",
                          "--group-by", "bench,model", "-s", "cpi")
        self.assertEqual(cells(rows, "n", "cpi"), [("2", cpi) for cpi in ("2", "1", "2", "0.25")])

    def test_a_group_that_lost_a_member_is_missing(self):
        self.write("runs/gcc/base/sp2_w0.25/stats.txt", "")
        self.assertEqual(cells(self.stats(*self.BY_AXIS, "-s", "cpi"), "status", "cpi")[:2],
                         [("missing", ""), ("ok", "1")])

    def test_files_as_people_save_them(self):
        for text in ("job,weight\nsp1_w0.75,0.75\nsp2_w0.25,.25\n",
                     "sp1_w0.75,7.5e-1\nsp2_w0.25,0.25",
                     "sp1_w0.75\t0.75\nsp2_w0.25\t0.25\n\n",
                     '\ufeffWeight;Job\r\n0,75;"sp1_w0.75"\r\n0,25;sp2_w0.25\r\n'):
            result = self.call(*self.by_file(text, "--format", "csv"))
            self.assertEqual((result.stdout.split()[1], result.stderr), ("all,ok,2,2,", ""))

    def test_weights_are_renormalised_with_a_warning(self):
        flags = self.by_file("sp1_w0.75,3\nsp2_w0.25,1\n")
        self.assertEqual(self.rows(*flags)[0]["cpi"], "2")
        self.assertIn("sum to 4, not 1", self.call(*flags).stderr)

    def test_a_simpoint_that_never_ran_is_lost_too(self):
        flags = self.by_file("sp1_w0.75,0.6\nsp2_w0.25,0.2\nsp3,0.2\n")
        self.assertEqual(cells(self.rows(*flags), "status", "cpi"), [("missing", "")])
        self.assertEqual(cells(self.rows(*flags, "--include", "sp"), "status"), [("missing",)])

    def test_a_simpoint_that_a_filter_leaves_out_makes_the_rest_partial(self):
        flags = self.by_file("sp1_w0.75,0.75\nsp2_w0.25,0.25\n", "--exclude", "sp2")
        self.assertEqual(cells(self.rows(*flags), "status", "n"), [("partial", "1")])

    def test_bad_files(self):
        for text, message in {"sp1_w0.75,1\nsp2_w0.25,-1\n": "w.csv:2: '-1' is no weight",
                              "sp1_w0.75,1\nsp1_w0.75,1\n": "w.csv:2: a second weight",
                              "job,weight\nsp1_w0.75,1\n": "no weight for the job 'sp2_w0.25'",
                              "sp1_w0.75 1\n": "w.csv:1:"}.items():
            self.assertIn(message, self.refusal(*self.by_file(text)))
