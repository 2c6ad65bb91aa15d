"""Which files make a run, and that none of them is lost, counted twice or used when stale."""
import gzip
import os
import shutil

from stats_support import dump
from support import PROGRAM, by, dat_text
from test_reduce import DAT, TRACE, ReduceTest, trace_text

WHOLE = {"main": 2000, "work": 2000}


class Outputs(ReduceTest):
    def setUp(self):
        super().setUp()
        for run in ("run", "base"):
            self.write(f"{run}/stats.txt", dump({"rate": 1}))
            self.write(f"{run}/config.ini", "[system]\nsize=1\n")
            self.write(f"{run}/trace.out", trace_text())

    def assert_kept(self, name, *arguments, **options):
        before = (self.dir / name).read_bytes()
        self.assertIn("name another output", self.refusal(*arguments, **options))
        self.assertEqual((self.dir / name).read_bytes(), before)

    def test_no_command_replaces_a_file_of_its_runs(self):
        for name in ("run/stats.txt", "run/config.ini", TRACE):
            for command in (["stats", "run", "-s", "rate", "-o"], ["jobs", "run", "-o"],
                            ["run", "-o"], ["run", "--flame"], ["report", "run", "-o"],
                            ["compare", "base", "run", "-s", "rate", "-o"],
                            ["compare", "base", "run", "-s", "rate", "--causes"],
                            ["check", "run", "--save"], ["convert", "run", "--to", "folded", "-o"]):
                with self.subTest(name=name, command=command):
                    before = (self.dir / name).read_bytes()
                    self.refusal(*command, name)
                    self.assertEqual((self.dir / name).read_bytes(), before)

    def test_under_another_name(self):
        os.symlink("run/stats.txt", self.dir / "link.svg")
        os.link(self.dir / "run/stats.txt", self.dir / "hard.csv")
        self.assert_kept("run/stats.txt", "stats", "run", "-s", "rate", "--plot", "link.svg")
        self.assert_kept("run/stats.txt", "stats", "run", "-s", "rate", "-o", "hard.csv")
        self.assert_kept("run/stats.txt", "stats", "run", "-s", "rate", "-o", "base/../hard.csv")

    def test_job_files_rules_binaries_and_baselines_are_inputs_too(self):
        self.write("jobs.yaml", "root: run\nrules: rules.yaml\n")
        self.write("rules.yaml", "categories: {all: {symbols: [main]}}\n")
        shutil.copy(PROGRAM, self.dir / "guest")
        self.call("check", "base", "--save", "saved.json")
        self.assert_kept("jobs.yaml", "jobs", "-o", "jobs.yaml")
        self.assert_kept("rules.yaml", "jobs", "-o", "rules.yaml")
        self.assert_kept("guest", "run", "--binary", "guest", "-o", "guest")
        self.assert_kept("saved.json", "compare", "saved.json", "base", "-o", "saved.json")

    def test_an_output_of_an_earlier_command_is_replaced(self):
        for _ in range(2):
            self.call("stats", "run", "-s", "rate", "-o", "run/table.csv")
            self.call("run", "-t")

    def test_two_outputs_never_share_a_file(self):
        self.assertIn("has just written it",
                      self.refusal("stats", "run", "-s", "rate", "-o", "a.svg", "--plot", "a.svg"))


class Discovery(ReduceTest):
    def statuses(self, top):
        return {row["job"]: row["status"] for row in self.rows("jobs", top)}

    def test_a_link_to_nothing_is_a_missing_run_unless_it_is_inside_one(self):
        self.write("runs/a/stats.txt", dump({"rate": 1}))
        os.symlink("../purged/b", self.dir / "runs/b")
        os.symlink("../purged/cpt", self.dir / "runs/a/checkpoint")
        self.assertEqual(self.statuses("runs"), {"a": "ok", "b": "missing"})
        self.call("check", "runs", "--min", "rate=0.5", status=1)

    def test_a_gate_refuses_a_choice_that_may_have_lost_a_job(self):
        self.write("runs/a/stats.txt", dump({"rate": 1}))
        self.write("runs/a/config.ini", "[system]\nsize=1\n")
        self.write("runs/crashed/stats.txt", "")
        gate = ("check", "runs", "--min", "rate=0.5", "--config", "size=system.size")
        self.assertIn("'crashed', which has no config.ini",
                      self.refusal(*gate, "--where", "size=1"))
        self.call(*gate, "--where", "size=1", "--exclude", "crashed")
        self.assertIn("matches 'typo'", self.refusal(*gate, "--include", "^a", "--include", "typo"))
        self.write("jobs.yaml", "dir: runs/a\ngroups: [{name: seed, options: [1, 2]}]\n")
        self.assertIn("both read this one run", self.refusal("check", "--min", "rate=0.5"))

    def test_the_directory_that_only_holds_multisims_runs_is_no_job(self):
        self.write("m5out/stats.txt", "")
        self.write("m5out/trace.out", "")
        self.write("m5out/a/stats.txt", dump({"rate": 1}))
        self.write("m5out/crashed/stats.txt", "")
        self.write("m5out/crashed/fs/proc/cpuinfo", "")
        self.assertEqual(self.statuses("m5out"), {"a": "ok", "crashed": "empty"})
        self.write("m5out/config.ini", "[root]\n")
        self.assertEqual(self.statuses("m5out")["m5out"], "empty")


class Strays(ReduceTest):
    def assert_counted_once(self, expected):
        self.assertEqual(self.costs("run", "--merge-cpus", "--strict", says="is passed over"),
                         expected)

    def test_conversions_beside_a_trace(self):
        self.write(TRACE, trace_text())
        self.call("convert", "run", "--to", "callgrind", "-o", TRACE + ".callgrind")
        self.assert_counted_once(WHOLE)
        self.call("convert", "run", "--focus", "work", "-o", "run/profile.merged.dat")
        self.assert_counted_once(WHOLE)
        self.call("reduce", "run", "--strict")
        (self.dir / TRACE).unlink()
        (self.dir / (TRACE + ".callgrind")).unlink()
        self.assert_counted_once(WHOLE)

    def test_the_backup_of_an_earlier_trace(self):
        self.write(TRACE + ".gz", gzip.compress(trace_text().encode()))
        earlier = trace_text(callee="earlier")
        for name in ".bak", ".gz.old", "~":
            self.write(TRACE + name, earlier)
        self.assert_counted_once(WHOLE)
        self.write(TRACE + ".1", earlier)
        self.assertEqual({row["symbol"] for row in self.rows("run")}, set(WHOLE))
        self.assertIn("trace.out.1: skipped", self.refusal("run", "--strict"))

    def test_sums_and_backups_beside_gem5s_own_files(self):
        for cpu, count in (("system.cpu0", 1), ("system.cpu1", 2)):
            self.write(f"run/profile.{cpu}.dat", dat_text({"f": count}))
        self.call("convert", "run", "-o", "run/profile.system.both.dat")
        self.write("run/profile.merged.dat", dat_text({"f": 3}))
        self.write("run/profile.system.cpu0.old.dat", dat_text({"f": 1}))
        self.assert_counted_once({"top": 0, "f": 3})

    def test_a_backup_with_a_word_before_its_name(self):
        for name in "system.cpu", "old.system.cpu":
            self.write(f"run/profile.{name}.dat", dat_text({"f": 3}))
        self.assert_counted_once({"top": 0, "f": 3})

    def test_cpus_with_unlike_names_all_count(self):
        for cpu in ("system.cpu", "system.cpu_big", "system.switch_cpus", "system.cpu1"):
            self.write(f"run/profile.{cpu}.dat", dat_text({"f": 1}))
        self.assertEqual(self.costs("run", "--merge-cpus"), {"top": 0, "f": 4})

    def test_a_backup_of_a_reduced_file_is_neither_counted_nor_removed(self):
        self.reduce()
        shutil.copy(self.dir / DAT, self.dir / "run/profile.system.before.dat")
        self.assert_counted_once(WHOLE)
        self.call("reduce", "run", "--force")
        self.assertIn("profile.system.before.dat", self.profiles())


class Twins(ReduceTest):
    def test_twins_must_agree(self):
        for name, command, same, other in (
                (TRACE, ["run"], trace_text(), trace_text(step=7)),
                (TRACE, ["reduce", "run", "--force"], trace_text(), trace_text(step=7)),
                ("run/stats.txt", ["stats", "run", "-s", "rate"], dump({"rate": 1}),
                 dump({"rate": 2}))):
            self.write(name, same)
            self.write(name + ".gz", gzip.compress(same.encode()))
            self.call(*command, "--strict")
            self.write(name + ".gz", gzip.compress(other.encode()))
            self.assertIn("has other contents", self.refusal(*command))


class OwnNames(ReduceTest):
    def test_a_trace_that_was_simulated_again_is_read(self):
        self.write("run/exec.log", trace_text())
        self.call("reduce", "run", "--profile-files", "exec.log")
        self.assertEqual(self.costs("run"), WHOLE)
        self.write("run/exec.log", trace_text(callee="after"))
        self.assertIn("after", self.costs("run", "--strict", says="the trace is read instead"))
        self.assertIn("1 reduced", self.call("reduce", "run").stderr)
        self.assertIn("after", self.costs("run"))

    def test_only_the_stale_one_of_two_traces_is_read(self):
        for name in "ab":
            self.write(f"run/{name}.log", trace_text([f"{name}.cpu"]))
            self.call("reduce", f"run/{name}.log")
        (self.dir / "run/b.log").unlink()
        self.write("run/a.log", trace_text(["a.cpu"], step=10))
        self.assertEqual(self.costs("run", "--merge-cpus", says="a.log")["work"], 2020)
        self.call("reduce", "run")
        self.assertEqual(self.costs("run", "--merge-cpus")["work"], 2020)

    def test_an_older_trace_under_another_compression_is_noticed(self):
        self.reduce()
        (self.dir / TRACE).unlink()
        self.write(TRACE + ".gz", gzip.compress(trace_text(step=1500).encode()))
        self.age(TRACE + ".gz", 1000)
        self.assertEqual(self.costs("run", says="other contents")["work"], 3000)

    def test_a_glob_finds_what_reduce_made_of_its_traces(self):
        for name in ("trace.out", "m5out/exec.log"):
            shutil.rmtree(self.dir / "runs", ignore_errors=True)
            self.write("jobs.yaml", f"root: runs\nfiles: {{profile: {name}}}\n")
            trace = self.write(f"runs/a/{name}", trace_text())
            self.call("reduce")
            trace.unlink()
            self.assertEqual(self.costs("-j", "jobs.yaml"), WHOLE)
            self.assertIn("1 up to date", self.call("reduce").stderr)
            self.call("check", "--save", "saved.json")
            self.assertIn('"work"', (self.dir / "saved.json").read_text())

    def test_but_not_what_it_made_of_others(self):
        self.reduce()
        self.write("run/other.folded", "f 5\n")
        rows = self.rows("run", "--profile-files", "*.folded")
        self.assertEqual(set(by(rows, "symbol")), {"f"})
        self.assertIn("nothing matches", self.refusal("run", "--profile-files", "absent"))


class Narrowing(ReduceTest):
    def test_pc_samples_are_never_swapped_for_the_trees_costs(self):
        self.write(DAT, dat_text({"main;f": 5}, {"f": 9}))
        self.assertIn("--roi can't narrow them", self.refusal("run", "-p", "--roi", "f"))
        self.assertEqual(self.costs("run", "--roi", "f"), {"f": 5})
