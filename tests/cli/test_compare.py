"""compare: what is paired, what is measured, and what people are shown."""
import json
import re
import shutil

from compare_support import CACHE_SWEEP, RULES, CompareTest, cells
from support import CORPUS, DATA, NETSWEEP, by, dat_text, needs_corpus, parse_csv


class Examples(CompareTest):
    def test_copy_is_higher_for_large_messages(self):
        rows = self.rows("compare", "-j", NETSWEEP / "jobs.yaml", "-c", "--share",
                         "--baseline", "size=64")
        self.assertEqual(list(rows[0]), [
            "job", "protocol", "size", "measure", "unit", "base", "new", "delta", "delta_pct",
            "ci_low_pct", "ci_high_pct", "p", "p_adj", "n_base", "n_new", "verdict"])
        changed = [row for row in rows if row["job"] == "tcp:16384"
                   and row["verdict"] in ("higher", "lower")]
        self.assertEqual([cells(row, "measure", "verdict", "n_base", "n_new") for row in changed],
                         [("category:copy", "higher", "5", "5")])

        # From what gem5's own script made of these profiles.
        expected = parse_csv((DATA / "netsweep" / "categories.csv").read_text())
        for column, size in ("base", 64), ("new", 16384):
            shares = []
            for repeat in range(1, 6):
                costs = {row["category"]: int(row["value"]) for row in expected
                         if row["job"] == f"tcp:{size}:r{repeat}" and "client" in row["cpu"]}
                shares.append(100 * costs["copy"] / sum(costs.values()))
            self.assertAlmostEqual(float(changed[0][column]), sum(shares) / 5, places=9)

    @needs_corpus
    def test_geomean_of_a_published_sweep_with_crashed_runs(self):
        text = self.call("compare", CORPUS / "public/gem5/sweeps/o3-factorial-v23/experiments",
                         "--pattern", "{rest}_pf{pf}_rp{rp}", "--baseline", "pf=none",
                         "--where", "pf=stride", "-s", "ipc").stdout
        self.assertRegex(text, r"\nipc +\+16.04% +40 of 44 +40 higher, 4 missing")

    def test_output_does_not_depend_on_threads(self):
        command = ("compare", CACHE_SWEEP / "32kB", CACHE_SWEEP / "4kB", "--format", "json")
        one = self.call(*command, "--threads", 1).stdout
        self.assertEqual(one, self.call(*command, "--threads", 4).stdout)
        self.assertGreater(len(json.loads(one)), 4096)  # so it was written in parts
        self.assertEqual(len(json.loads(one)), len(self.rows(*command[:3])))


class Pairing(CompareTest):
    def setUp(self):
        super().setUp()
        for job, base, new in ("a", 1, 2), ("b", 10, 80):
            self.run_of(f"base/{job}", {"x": base})
            self.run_of(f"new/{job}", {"x": new})

    def test_jobs_pair_by_name_and_have_a_geometric_mean(self):
        rows = self.rows("compare", "base", "new", "-s", "x")
        self.assertEqual([cells(row, "job", "delta_pct") for row in rows],
                         [("a", "100"), ("b", "700")])
        text = self.call("compare", "base", "new", "-s", "x").stdout
        self.assertRegex(text, r"(?s)\nb .*\na .*Geometric mean.*\nx +\+300.00% +2 of 2 +2 higher")

    def test_single_runs_and_files_pair_whatever_their_names(self):
        for base, new in ("base/a", "new/b"), ("base/a/stats.txt", "new/b/stats.txt"):
            row, = self.rows("compare", base, new)
            self.assertEqual(cells(row, "base", "new"), ("1", "80"))

    def test_job_files_describe_the_sides(self):
        groups = "groups: [{name: bench, options: [b]}]\nstats: ['twice = 2 * x']\n"
        self.write("one.yaml", "root: base\n" + groups)
        self.write("two.yaml", "root: new\n" + groups)
        for operands in ("one.yaml", "two.yaml"), ("-j", "one.yaml", "base", "new"):
            row, = self.rows("compare", *operands)
            self.assertEqual(cells(row, "bench", "measure", "base", "new"),
                             ("b", "twice", "20", "160"))

    def test_a_job_on_one_side_is_missing(self):
        self.run_of("new/c", {"x": 1})
        self.assertEqual(self.verdicts("compare", "base", "new", "-s", "x")["c", "x"], "missing")
        result = self.call("compare", "base", "new", "-s", "x")
        self.assertIn("1 of 3 jobs are on one side only", result.stderr)
        self.assertRegex(result.stdout, r"\+300.00% +2 of 3")
        self.assertIn("one side only", self.refusal("compare", "base", "new", "--strict"))

    def test_sides_with_nothing_in_common_are_refused(self):
        self.run_of("other/c", {"x": 1})
        self.assertIn("nothing pairs up", self.refusal("compare", "base", "other"))

    def test_along_an_axis(self):
        flags = ("compare", ".", "--pattern", "{side}/{bench}", "--baseline", "side=base")
        self.assertEqual([cells(row, "job", "base", "new") for row in self.rows(*flags)],
                         [("new/a", "1", "2"), ("new/b", "10", "80")])
        self.assertEqual(len(self.rows(*flags, "--where", "side=new")), 2)
        self.assertIn("no job has side=old", self.refusal(*flags[:-1], "side=old"))

    def test_along_an_axis_of_config(self):
        self.run_of("runs/p", {"x": 2}, config={"size": 16384})
        self.run_of("runs/q", {"x": 3}, config={"size": 32768})
        flags = ("compare", "runs", "--config", "l1d=system.cpu.size", "--baseline", "l1d=16kB")
        self.assertEqual([cells(row, "job", "delta") for row in self.rows(*flags)], [("q", "1")])
        self.run_of("runs/r", {"x": 4}, config={"size": 16384})
        self.assertIn("both 'p' and 'r'", self.refusal(*flags))

    def test_a_damaged_repeat_is_left_out_and_counted(self):
        shutil.rmtree(self.dir)
        flags = self.repeats({"x": [1, 2, 3]}, {"x": [4, 6, 100]})
        self.write("new/job/2/stats.txt", "")
        row, = self.rows("compare", "base", "new", *flags)
        self.assertEqual(cells(row, "job", "new", "n_base", "n_new"), ("job", "5", "3", "2"))

    def test_bad_usage(self):
        for flags, message in [
            (["base"], "nothing to compare with"),
            (["base", "new", "base"], "not 3 paths"),
            (["base", "new", "-s", "y"], "no run has a stat named 'y'"),
            (["base", "new", "--alpha", "5"], "between 0 and 1"),
            (["base", "new", "--dump", "all"], "one dump"),
            (["base", "new", "-s", "x", "--share"], "only stats are compared"),
            (["base", "new", "--tolerance", "much"], "is not a limit"),
            (["base", "--baseline", "old.json"], "AXIS=VALUE"),
        ]:
            with self.subTest(flags):
                self.assertIn(message, self.refusal("compare", *flags))


class Measures(CompareTest):
    def test_with_none_named_all_but_the_host_are_ranked(self):
        self.pair({"hostSeconds": 1, "host_mem_usage": 1, "a": 100, "b": 100, "c": 5, "d": "nan"},
                  {"hostSeconds": 9, "host_mem_usage": 9, "a": 101, "b": 50, "c": 5, "d": "nan"})
        rows = self.rows("compare", "base", "new")
        self.assertEqual([cells(row, "measure", "verdict") for row in rows],
                         [("b", "lower"), ("a", "higher"), ("c", "same")])

    def test_a_search_shows_each_stat_once_and_the_run_time_in_any_case(self):
        for job in range(30):
            self.run_of(f"base/{job}", {"simTicks": 1000, **{f"s{i}": 1 for i in range(25)}})
            risen = {f"s{i}": 2 + i + job for i in range(25)}
            self.run_of(f"new/{job}", {"simTicks": 1010, **risen})
        text = self.call("compare", "base", "new").stdout
        self.assertEqual(re.findall(r"(?m)^29 +(s\d+) ", text), [f"s{i}" for i in range(24, 5, -1)])
        self.assertRegex(text, r"simTicks +1000 +1010 +\+10 +\+1.00% +higher +\+1.00% +30 of 30")

    def test_real_changes_come_before_larger_noise(self):
        flags = self.repeats({"noisy": [1, 50, 9], "real": [100, 100.1, 99.9]},
                             {"noisy": [2, 190, 30], "real": [102, 102.1, 101.9]})
        text = self.call("compare", "base", "new", *flags).stdout
        self.assertRegex(text, r"(?s)real .* higher\n.*noisy .* inconclusive\n.*more repeats")

    def test_tolerance(self):
        self.pair({"a": 100, "b": 100}, {"a": 101, "b": 98})
        for tolerance in "1%", "1":
            self.assertEqual(self.verdicts("compare", "base", "new", "--tolerance", tolerance),
                             {("new", "a"): "same", ("new", "b"): "lower"})

    def test_symbols_are_self_costs_ranked_by_delta(self):
        self.run_of("base", stacks={"main": 1, "main;big": 1000, "main;gone": 7})
        self.run_of("new", stacks={"main": 5, "main;big": 1100, "main;fresh": 20})
        rows = self.rows("compare", "base", "new", "--symbols")
        self.assertEqual([cells(row, "measure", "base", "new") for row in rows], [
            ("symbol:big", "1000", "1100"), ("symbol:fresh", "0", "20"),
            ("symbol:gone", "7", "0"), ("symbol:main", "1", "5")])

    def test_cpus_are_summed_unless_chosen(self):
        for side, cost in ("base", 1), ("new", 5):
            self.write(f"{side}/profile.system.cpu0.dat", dat_text({"f": cost}))
            self.write(f"{side}/profile.system.cpu1.dat", dat_text({"f": 100}))
        for flags, expected in ([], ("101", "105")), (["-C", "0"], ("1", "5")):
            row, = self.rows("compare", "base", "new", "--symbols", *flags)
            self.assertEqual(cells(row, "base", "new"), expected)

    def test_a_tree_is_categorised_like_the_flat_profile_that_it_meets(self):
        self.write("rules.yaml", RULES)
        self.run_of("tree", stacks={"memcpy": 10, "memcpy;fault": 30})
        self.write("flat", "events: samples\nfn=memcpy\n1 10\nfn=fault\n1 30\n")
        for new, expected in ("tree", "40"), ("flat", "10"):
            rows = by(self.rows("compare", "tree", new, "-c", "--rules", "rules.yaml"), "measure")
            self.assertEqual(cells(rows["category:copy"], "base", "new"), (expected, expected))

    def test_explain_names_functions_and_parameters(self):
        self.run_of("base", {"x": 1}, {"f": 100, "g": 500, "h": 100}, {"width": 8, "same": 1})
        self.run_of("new", {"x": 2}, {"f": 400, "g": 100, "h": 300}, {"width": 4, "same": 1})
        text = self.call("compare", "base", "new", "--explain", "--causes", "why.csv").stdout
        self.assertIn("f accounts for 300% of the difference", text)  # g moved more, but fell
        self.assertRegex(text, r"system.cpu.width +8 +4\n")
        causes = [cells(row, "kind", "name", "base", "new")
                  for row in parse_csv((self.dir / "why.csv").read_text())]
        self.assertEqual(causes, [
            ("symbol", "g", "500", "100"), ("symbol", "f", "100", "400"),
            ("symbol", "h", "100", "300"), ("category", "other", "700", "800"),
            ("config", "system.cpu.width", "8", "4")])
