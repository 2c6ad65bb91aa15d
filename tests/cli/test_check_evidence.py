"""A gate passes only on evidence: each way in which it could pass without any."""
import itertools
import json
import os

from compare_support import CACHE_SWEEP, RULES, CompareTest, cells, dump_text
from exec_support import trace_text
from support import NETSWEEP

IPC = ("--max-drop", "ipc=2%")


def core(insts, cycles, name="system.cpu"):
    return {f"{name}.numCycles": cycles, f"{name}.committedInsts": insts,
            f"{name}.ipc": insts / cycles if cycles else 0}


def timed(insts, cycles, end):
    return {"simTicks": cycles * 500, "finalTick": end * 500, **core(insts, cycles)}


class Gate(CompareTest):
    def dumps(self, directory, *dumps):
        self.write(f"{directory}/stats.txt", "".join(map(dump_text, dumps)))

    def failure(self, *arguments):
        result = self.call("check", *arguments, status=1)
        return result.stdout + result.stderr


class Usage(Gate):
    def test_a_lost_base_does_not_overwrite_the_baseline(self):
        self.pair(core(200, 100), core(100, 100))
        self.write("limits.yaml", "checks: [{stat: ipc, max_drop: 2%}]\n")
        self.call("check", "-j", "limits.yaml", "base", "--save", "b.json")
        before = (self.dir / "b.json").read_bytes()
        for flags in (IPC, ("--checks", "limits.yaml"), ("--max-change", "ipc=1%")):
            self.assertIn("nothing to compare with",
                          self.refusal("check", "new", *flags, "--save", "b.json"))
        self.assertEqual((self.dir / "b.json").read_bytes(), before)

    def test_limits_that_can_never_bite(self):
        for side in "base", "new":
            self.run_of(side, {**core(120, 100), "x_miss_rate": 0.1,
                               "l2.demandMissRate::total": 0.1}, {"memcpy": 5, "f": 5})
        self.write("rules.yaml", RULES)
        for flag, limit in (("--max-drop", "ipc=2"), ("--max-drop", "ipc=100%"),
                            ("--max-rise", "x_miss_rate=2"), ("--max", "x_miss_rate=5"),
                            ("--min", "ipc=0"), ("--max-change", "ipc=2"),
                            ("--max-rise", "l2.demandMissRate::total=2"),
                            ("--max-rise", "category:copy=100pt"), ("--max", "symbol:f=100%")):
            self.assertIn(limit, self.refusal("check", "base", "new", "--rules", "rules.yaml",
                                              flag, limit))
        self.call("check", "base", "new", "--rules", "rules.yaml", "--max", "category:lock=0")

    def test_a_job_that_a_pattern_or_a_typo_leaves_out(self):
        for side in "base", "new":
            for job in "mcf_s1", "lbm-s1":
                self.run_of(f"{side}/{job}", core(1, 1))
        pattern = ("--pattern", "{bench}_s{seed}")
        for form in (("base", "new", *IPC), ("new", "--min", "ipc=1"), ("new", "--save", "b.json")):
            self.assertIn("lbm-s1", self.refusal("check", *form, *pattern))
            self.call("check", *form, *pattern, "--exclude", "lbm")
        self.assertIn("mfc", self.refusal("check", "base", "new", *IPC, "--pattern", "{job_name}",
                                          "--where", "job_name=lbm-s1,mfc"))

    def test_sides_that_are_the_same_files(self):
        for job in "a", "b":
            self.run_of(f"base/{job}", core(1, 1))
        self.run_of("new/a", core(1, 1))
        (self.dir / "new/b").mkdir()
        os.link(self.dir / "base/b/stats.txt", self.dir / "new/b/stats.txt")
        os.symlink("base", self.dir / "latest")
        for new in "base", "latest", "new":
            self.assertIn("with itself", self.refusal("check", "base", new, *IPC))

    def test_unlike_names_pair_only_as_the_runs_themselves(self):
        self.run_of("base/mcf", core(1, 2))
        self.run_of("new/bzip", core(2, 1))
        self.call("check", "base", "--save", "b.json")
        for base in "base", "b.json":
            self.assertIn("no new run", self.failure(base, "new", *IPC))
        self.call("check", "base/mcf", "new/bzip", *IPC)
        self.call("check", "base/mcf/stats.txt", "new/bzip", *IPC)


class Dumps(Gate):
    def test_dumps_with_resets_need_a_choice(self):
        self.dumps("base", timed(4000, 1000, 1000), timed(10, 10, 1010))
        self.dumps("new", timed(4000, 3000, 3000), timed(10, 10, 3010))
        for form in (("base", "new", *IPC), ("new", "--min", "ipc=1"),
                     ("base", "--save", "b.json")):
            self.assertIn("--dump", self.refusal("check", *form))
        self.failure("base", "new", *IPC, "--dump", "1")
        self.call("check", "base", "--save", "b.json", "--dump", "last")
        self.call("check", "b.json", "new", *IPC)
        row, = self.rows("check", "base", "new", *IPC, "--dump", "all", "--sum-dumps", status=1)
        self.assertAlmostEqual(float(row["new"]), 4010 / 3010)

    def test_cumulative_dumps_need_none(self):
        for side in "base", "new":
            self.dumps(side, timed(100, 100, 100), timed(300, 200, 200))
        self.assertEqual(self.rows("check", "base", "new", *IPC)[0]["new"], "1.5")

    def test_a_run_with_fewer_dumps_than_the_others(self):
        self.dumps("runs/a", timed(100, 100, 100), timed(300, 200, 200))
        self.dumps("runs/b", timed(100, 100, 100))
        self.assertEqual(self.verdicts("check", "runs", "--min", "ipc=0.5", status=1),
                         {("a", "ipc"): "pass", ("b", "ipc"): "missing"})
        self.assertIn("fewer dumps", self.failure("runs", "--save", "b.json"))
        self.assertFalse((self.dir / "b.json").exists())
        self.call("check", "runs", "--min", "ipc=0.5", "--allow-unequal-dumps", "--save", "b.json")


class Cpus(Gate):
    def test_a_cpu_that_never_ran(self):
        for side, cycles in ("base", 100), ("new", 400):
            self.run_of(side, {**core(0, 0), **core(200, cycles, "system.switch_cpus"),
                               "system.cpu.dcache.writebacks": 0})
        self.call("check", "base", "--save", "b.json")
        for base in "base", "b.json":
            for limit in ("system.cpu.ipc=2%", "system.cpu*.ipc=2%", "system.cpu.numCycles=2%",
                          "f=system.cpu.numCycles / insts=2%"):
                self.assertIn("system.switch_cpus did",
                              self.failure(base, "new", "--max-change", limit))
        self.assertIn("switch_cpus", self.failure("new", "--max", "system.cpu.numCycles=5"))
        self.call("check", "base", "new", "--max-rise", "system.cpu.dcache.writebacks=2%",
                  "--max-change", "system.*.committedInsts=0")

    def test_cpus_that_count_no_instruction(self):
        self.pair({"simTicks": 100, **core(0, 50)}, {"simTicks": 181, **core(0, 90)})
        for name in "ipc", "system.cpu.ipc":
            self.assertEqual(self.verdicts("check", "base", "new", "--max-drop", f"{name}=2%",
                                           status=1), {("new", name): "missing"})

    def test_groups_of_runs_that_need_no_profile(self):
        for side in "base", "new":
            for name, insts in ("a_1", 100), ("b_1", 300):
                self.run_of(f"{side}/{name}", core(insts, 100))
        flags = ("base", "new", "--pattern", "{bench}_{size}", "--group-by", "size", *IPC)
        row, = self.rows("check", *flags)
        self.assertEqual(cells(row, "base", "new", "verdict"), ("2", "2", "pass"))
        self.write("new/b_1/stats.txt", "")
        self.assertIn("b_1", self.failure(*flags))

    def test_a_glob_in_a_formula_that_covers_only_cpus_that_never_ran(self):
        self.pair({**core(0, 0), **core(200, 100, "system.switch_cpus")},
                  {**core(0, 0), **core(100, 100, "system.switch_cpus")})
        for glob, said in ("system.cpu*", "switch_cpus did"), ("system.*cpu*", "-50.00%"):
            self.assertIn(said, self.failure("base", "new", "-s", f"x = sum({{{glob}.ipc}})",
                                             "--max-drop", "x=2%"))

    def test_a_run_that_left_nothing_inside_one_sweep(self):
        for name in "base/a", "base/b", "x/a", "x/b", "y/a":
            self.run_of(f"runs/{name}", core(100 if name.startswith("base") else 150, 100))
        sweep = ("runs", "--pattern", "{design}/{bench}")
        for flags in (("--baseline", "design=base", *IPC),
                      ("--normalize", "design=base", "--min", "ipc=1.2")):
            self.assertIn("'base/b' has no partner with design=y",
                          self.refusal("check", *sweep, *flags))
            self.call("check", *sweep, *flags, "--where", "bench=a")
            self.call("check", *sweep, *flags, "--where", "design=base,x")
            self.refusal("check", *sweep, *flags, "--where", "design=base")
            self.call("check", *sweep, *flags, "--exclude", "y/b")
            self.call("check", *sweep, *flags, "--exclude", "y/b|x/")

    def test_groups_meet_their_namesakes_over_all_that_both_sides_have(self):
        for side, name in itertools.product(("base", "new"), ("x/a", "x/b", "y/a")):
            self.run_of(f"{side}/{name}", core(50 if (side, name) == ("new", "x/b") else 100, 100))
        rows = self.rows("check", "base", "new", "--pattern", "{design}/{bench}", "--group-by",
                         "design", *IPC, status=1)
        self.assertEqual([cells(row, "job", "new", "verdict") for row in rows],
                         [("x", "0.75", "fail"), ("y", "1", "pass")])

    def test_an_axis_that_numbers_the_runs_hides_no_lost_benchmark(self):
        for number, (name, insts) in enumerate({"x/a": 200, "x/b": 50, "y/a": 200}.items()):
            self.run_of(f"runs/{name}/job{number}", core(insts, 100))
        rows = self.rows("stats", "runs", "--pattern", "{design}/{bench}/job{id}", "--group-by",
                         "design", "-s", "ipc")
        self.assertEqual([cells(row, "status", "ipc") for row in rows], [("partial", "2")] * 2)

    def test_a_link_to_a_log_that_is_gone_is_no_run(self):
        for side in "base", "new":
            self.run_of(f"{side}/a", core(100, 100))
        os.symlink("gone", self.dir / "new/latest.log")
        self.call("check", "base", "new", *IPC)

    def test_a_core_can_be_chosen(self):
        self.run_of("runs/a", {**core(70, 100, "system.cpu0"), **core(24, 100, "system.cpu1")})
        self.call("check", "runs", "--min", "ipc=0.3")
        self.assertEqual(self.rows("check", "runs", "-C", "1", "--min", "ipc=0.3",
                                   status=1)[0]["new"], "0.24")
        self.assertEqual(self.rows("stats", "runs", "-C", "1", "-s", "ipc")[0]["ipc"], "0.24")
        self.call("check", "runs", "-s", "ipc", "--save", "b.json")
        self.assertIn("--cpus 1", self.refusal("check", "b.json", "runs", "-C", "1", *IPC))


class Profiles(Gate):
    def test_a_side_without_symbols(self):
        self.run_of("base", stacks={"main;memcpy": 50, "main": 50})
        self.run_of("new", stacks={"unknown": 400})
        self.write("rules.yaml", RULES)
        self.assertIn("no symbols", self.failure("base", "new", "--rules", "rules.yaml",
                                                 "--max-rise", "category:copy=5%"))

    def test_a_formula_or_a_ratio_needs_like_profiles_too(self):
        self.run_of("runs/base", core(10, 10), {"main;memcpy": 50, "main": 50})
        self.run_of("runs/new", core(10, 10), {"unknown": 400})
        formula = ("-s", "x = {symbol:memcpy} / insts")
        self.assertIn("no symbols",
                      self.failure("runs/base", "runs/new", *formula, "--max-rise", "x=5%"))
        for limit in (*formula, "--max", "x=1.05"), ("--max", "symbol:memcpy=1.05"):
            self.assertIn("no symbols", self.failure("runs", "--pattern", "{side}",
                                                     "--normalize", "side=base", *limit))

    def test_a_formula_takes_no_whole_profile_over_one_dump(self):
        self.dumps("run", timed(30, 4, 4), timed(10, 4, 8))
        steps = ";".join(f"fib+{4 * step}" for step in range(9))  # 500 ticks apart
        self.write("run/trace.out", trace_text(steps))
        flags = ("stats", "run", "-s", "x = {symbol:fib} / insts")
        self.assertIn("--from-tick 2000 --to-tick 4000", self.refusal(*flags, "--dump", "2"))
        row, = self.rows(*flags, "--dump", "2", "--from-tick", 2000, "--to-tick", 4000)
        self.assertEqual(row["x"], "200")
        self.assertEqual(self.rows(*flags, "--dump", "all", "--sum-dumps")[0]["x"], "100")
        self.dumps("run", timed(10, 4, 8))
        self.assertIn("--from-tick 2000", self.refusal(*flags))
        row, = self.rows("stats", "run", "-s", "insts", "-s", "x = {symbol:fib} / 1000")
        self.assertEqual(row["x"], "4")

    def test_a_profile_with_gaps_is_compared_but_passes_no_gate(self):
        sample = "app 1 1.0: {} cycles:\n\t1 parse (m)\n\n"
        forms = [("parse: {}ms\n", "parse: 1,234ms\n"),
                 (sample, "app 1 2.0: PERF_RECORD_LOST lost 31\n")]
        for entry, gap in forms:
            self.write("a.txt", entry.format(8))
            self.write("b.txt", entry.format(10) + gap)
            row, = self.rows("compare", "a.txt", "b.txt", "-s", "symbol:parse")
            self.assertEqual((row["base"], row["new"], row["verdict"]), ("8", "10", "higher"))
            for limit, verdicts in ("5%", {"fail", "missing"}), ("50%", {"pass", "missing"}):
                rows = self.rows("check", "a.txt", "b.txt", "--max-rise", f"symbol:parse={limit}",
                                 status=1)
                self.assertEqual({row["verdict"] for row in rows}, verdicts)
            self.assertIn("--strict", self.refusal("compare", "a.txt", "b.txt", "--strict"))
            self.call("check", "b.txt", "--save", "b.json", status=1)
            self.assertFalse((self.dir / "b.json").exists())

    def test_a_side_that_was_reduced_to_a_region(self):
        trace, = (CACHE_SWEEP / "32kB/O3/1").glob("trace.out*")
        for side, flags in ("base", ()), ("new", ("--roi", "chase_phase")), ("whole", ()):
            self.call("reduce", "-f", trace, "--out-dir", side, *flags)
        limit = ("--rules", "libc", "--max-rise", "category:allocation=5%")
        self.call("check", "base", "--rules", "libc", "--save", "b.json")
        for base in "base", "b.json":
            self.assertIn("--roi chase_phase", self.failure(base, "new", *limit))
            self.call("check", base, "whole", *limit)

    def test_a_failed_category_names_its_own_functions(self):
        self.run_of("base", stacks={"main;memcpy": 10, "main;memcpy;fault": 10, "main;move": 10,
                                    "main;idle": 10})
        self.run_of("new", stacks={"main;memcpy": 20, "main;memcpy;fault": 30, "main;move": 20,
                                   "main;idle": 900})
        self.write("rules.yaml", "categories: [{name: copy, symbols: [memcpy, move]}]\n")
        self.call("check", "base", "--rules", "rules.yaml", "--save", "b.json")
        for base in "base", "b.json":
            text = self.failure(base, "new", "--rules", "rules.yaml",
                                "--max-rise", "category:copy=5%")
            self.assertIn("memcpy accounts for 75% of the difference in the category copy", text)
            self.assertRegex(text, r"move +10 +20 .* 25.00%")
            self.assertNotIn("idle", text)

    def test_the_report_names_them_too(self):
        page = self.call("report", "-j", NETSWEEP / "jobs.yaml", "--baseline", "size=64",
                         "--max-rise", "category:copy=1%", "-o", "-").stdout
        self.assertIn("Functions of the category copy", page)
        self.assertNotIn("finish_task_switch accounts", page)


class Weights(Gate):
    FLAGS = ("--pattern", "{bench}/{point}", "--weights", "w.csv")

    def setUp(self):
        super().setUp()
        for side, slow in ("base", 500), ("new", 900):
            for bench in "gcc", "mcf":
                self.run_of(f"{side}/{bench}/1", core(100, 100))
                self.run_of(f"{side}/{bench}/2", core(100, slow if bench == "mcf" else 500))
        self.weigh(0.75, 0.25)

    def weigh(self, first, second):
        self.write("w.csv", "".join(f"{bench}/1,{first}\n{bench}/2,{second}\n"
                                    for bench in ("gcc", "mcf")))

    def test_programs_are_compared_by_their_weighted_counts(self):
        self.call("check", "base", *self.FLAGS, "--save", "b.json")
        for base in "base", "b.json":
            rows = self.rows("check", base, "new", *self.FLAGS, "--max-rise", "cpi=2%", status=1)
            self.assertEqual([cells(row, "job", "base", "new", "verdict") for row in rows],
                             [("gcc", "2", "2", "pass"), ("mcf", "2", "3", "fail")])

    def test_a_baseline_keeps_its_own_weights(self):
        self.call("check", "base", *self.FLAGS, "--save", "b.json")
        self.weigh(0.5, 0.5)
        row = self.rows("compare", "b.json", "new", *self.FLAGS, "-s", "cpi")[0]
        self.assertEqual(cells(row, "base", "new"), ("2", "3"))

    def test_points_that_cover_only_a_part_fail(self):
        self.weigh(0.15, 0.10)
        flags = (*self.FLAGS, "--group-by", "bench")
        self.assertIn("cover only 25%", self.failure("new", *flags, "--max", "cpi=99"))
        self.assertIn("cover only 25%", self.failure("new", *flags, "--save", "b.json"))


class Privacy(Gate):
    def test_no_environment_and_no_home_leaves_the_machine(self):
        for side, user, token in ("base", "ann", "secret1"), ("new", "bob", "secret2"):
            self.run_of(side, core(1, 1 + (side == "new")),
                        config={"env": f"A=1 TOKEN={token}", "cwd": f"/nfs/home/{user}/study"})
        self.call("check", "base", "--save", "b.json")
        texts = [(self.dir / "b.json").read_text(),
                 self.failure("b.json", "new", *IPC, "--format", "markdown"),
                 self.call("report", "new", "--base", "base", "-s", "ipc", "-o", "-").stdout]
        for text in texts:
            self.assertNotRegex(text, r"secret\d|/ann\b|/bob\b")
            self.assertIn("system.cpu.env", text)
            self.assertIn("~/study", text)

    def test_nor_does_the_path_of_a_damaged_run(self):
        self.run_of("home/ann/base", core(1, 1))
        self.write("home/ann/new/stats.txt", "")
        home = self.dir / "home/ann"
        for name in "markdown", "junit":
            said = self.call("check", home / "base", home / "new", *IPC, "--format", name, status=1,
                             env={**os.environ, "HOME": str(home)}).stdout
            self.assertIn("~/new/stats.txt", said)

    def test_an_old_baseline_that_holds_them_agrees_with_the_same_run(self):
        config = {"env": "TOKEN=secret", "cwd": "/home/ann/study"}
        self.run_of("base", core(1, 1), config=config)
        self.run_of("new", core(1, 2), config=config)
        self.call("check", "base", "--save", "b.json")
        saved = json.loads((self.dir / "b.json").read_text())
        saved["base_config"] = {f"system.cpu.{key}": value for key, value in config.items()}
        self.write("b.json", json.dumps(saved))
        self.assertNotIn("config.ini", self.failure("b.json", "new", *IPC))
