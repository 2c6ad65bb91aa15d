"""Values that take several runs: at(), and SimPoints' weights in each form."""
import json
import shutil

from stats_support import cpu, dump
from support import CliTest, by, dat_text, parse_csv


class RunsTest(CliTest):
    def run_of(self, name, insts=1000, cycles=1000):
        self.write(f"runs/{name}/stats.txt", dump(cpu(insts, cycles)))

    def column(self, name, *arguments, key="job"):
        rows = by(self.rows("stats", *arguments), key)
        return {job: round(float(row[name]), 9) if row[name] else None for job, row in rows.items()}


class At(RunsTest):
    SPEED_UP = ("runs", "--pattern", "{config}/{bench}", "-s", "s = ipc / at(ipc, config=base)")
    MIXES = """root: runs
dir: "{l2}/{mix}"
groups:
- {name: l2, options: [small, big]}
- {name: mix, options: [mcf, lbm, {name: both, app0: mcf, app1: lbm}]}
stats:
- ws = system.cpu0.ipc / at(ipc, mix=$app0) + system.cpu1.ipc / at(ipc, mix=$app1)
"""

    def setUp(self):
        super().setUp()
        for name, cycles in {"base/a": 4000, "base/b": 3000, "new/a": 2000, "new/b": 1000}.items():
            self.run_of(name, cycles=cycles)

    def make_mixes(self, together=0.1):
        self.write("jobs.yaml", self.MIXES)
        for l2, slowness in (("small", 2), ("big", 1)):
            self.run_of(f"{l2}/mcf", cycles=2000 * slowness)
            self.run_of(f"{l2}/lbm", cycles=1000 * slowness)
            self.write(f"runs/{l2}/both/stats.txt",
                       dump({"system.cpu0.ipc": together, "system.cpu1.ipc": 0.4}))

    def test_the_job_that_otherwise_agrees(self):
        self.assertEqual(self.column("s", *self.SPEED_UP),
                         {"base/a": 1, "base/b": 1, "new/a": 2, "new/b": 3})

    def test_it_sees_the_jobs_that_where_leaves_out(self):
        self.assertEqual(self.column("s", *self.SPEED_UP, "--where", "config=new"),
                         {"new/a": 2, "new/b": 3})

    def test_weighted_speed_up(self):
        self.make_mixes()
        self.assertEqual(self.column("ws", "--where", "mix=both"),
                         {"small:both": 1.2, "big:both": 0.6})
        self.assertEqual(self.call("stats").stderr, "")

    def test_in_a_gate_against_a_baseline(self):
        self.make_mixes()
        self.call("check", "-j", "jobs.yaml", "--save", "saved.json")
        gate = ("check", "saved.json", "jobs.yaml", "--where", "mix=both", "--max-drop", "ws=1%")
        self.call(*gate)
        self.make_mixes(together=0.05)
        self.assertIn("-16.67%", self.call(*gate, status=1).stdout)

    def test_one_inside_another_and_a_job_by_name(self):
        flags = (*self.SPEED_UP, "-s", "t = at(s, bench=b)", "-s", "u = at(cycles, job='base/b')")
        self.assertEqual(self.column("t", *flags)["new/a"], 3)
        self.assertEqual(set(self.column("u", *flags).values()), {3000})

    def test_a_profiles_costs_with_or_without_statistics(self):
        for top in ("runs", "bare"):
            for name, cost in {"base/a": 8, "base/b": 9, "new/a": 2, "new/b": 3}.items():
                self.write(f"{top}/{name}/profile.cpu.dat", dat_text({"f": cost}))
            values = self.column("s", top, *self.SPEED_UP[1:4],
                                 "s = at({symbol:f}, config=base) / {symbol:f}")
            self.assertEqual((values["new/a"], values["new/b"]), (4, 3))

    def test_each_dump_meets_its_like(self):
        self.write("runs/base/a/stats.txt", dump(cpu(1, 10)) + dump(cpu(1, 40)))
        self.write("runs/new/a/stats.txt", dump(cpu(1, 5)) + dump(cpu(1, 10)))
        rows = self.rows("stats", *self.SPEED_UP, "--dump", "all", "--where", "config=new",
                         "--where", "bench=a")
        self.assertEqual([float(row["s"]) for row in rows], [2, 4])

    def test_weights_apply_to_the_other_jobs_counts(self):
        self.write("weights.csv", "base/a,0.5\nbase/b,0.5\nnew/a,0.5\nnew/b,0.5\n")
        values = self.column("s", *self.SPEED_UP, "--weights", "weights.csv",
                             "--group-by", "config", key="config")
        self.assertAlmostEqual(values["new"], 3500 / 1500)

    def test_a_job_that_is_absent_or_crashed_gives_no_value(self):
        self.run_of("new/c")
        self.write("runs/base/a/stats.txt", "")
        values = self.column("s", *self.SPEED_UP)
        self.assertEqual([values[f"new/{bench}"] for bench in "abc"], [None, 3, None])
        self.assertIn("no job has config=base and otherwise agrees with 'new/c'",
                      self.call("stats", *self.SPEED_UP).stderr)

    def test_a_gate_takes_no_teardown_from_a_job_that_it_leaves_out(self):
        self.write("runs/base/a/stats.txt", "".join(
            dump({"simTicks": 9, "finalTick": end, **cpu(insts, 100)})
            for end, insts in ((9, 9000), (18, 1))))
        gate = ("check", *self.SPEED_UP, "--where", "config=new", "--min", "s=0.5")
        self.assertIn("'base/a', whose statistics were reset", self.call(*gate, status=1).stderr)
        self.call(*gate, "--dump", "last")

    def test_a_damaged_profile_of_the_other_job_is_named(self):
        self.write("p/a/profile.cpu.dat", ">>>function data\n0x0 top 0 0x1 \n")
        self.write("p/b/profile.cpu.dat", dat_text({"f": 3}))
        for job in "ab":
            self.write(f"p/{job}/stats.txt", dump(cpu(1, 1)))
        said = self.call("stats", "p", "--pattern", "{x}", "--where", "x=b", "-s",
                         "r = {symbol:f} / at({symbol:f}, x=a)").stderr
        self.assertIn("needs the run 'a', which is missing or damaged", said)

    def test_mistakes(self):
        for formula, message in (("at(ipc)", "at takes a value and a job"),
                                 ("at(ipc, base)", "expected AXIS=VALUE"),
                                 ("at(ipc, confg=base)", "did you mean 'config'"),
                                 ("at(ipc, config=bsae)", "no job has config=bsae"),
                                 ("at(ipc, config=$absent)", "$absent"),
                                 ("at(absent, config=base)", "no run has a stat named")):
            self.assertIn(message,
                          self.refusal("stats", *self.SPEED_UP[:3], "-s", f"x = {formula}"))
        self.assertIn("both 'base/a' and 'base/b' fit",
                      self.refusal("stats", "runs", "--pattern", "{config}/{_}",
                                   *self.SPEED_UP[3:]))


class Weights(RunsTest):
    # (interval, cluster, weight, CPI). The orders of the first two differ.
    POINTS = [(70, 0, 0.5, 1), (5, 4, 0.125, 2), (31, 2, 0.375, 4)]
    CPI = 0.5 * 1 + 0.125 * 2 + 0.375 * 4

    def make_bench(self, bench, numbers, form="{}/simpoint{}-run"):
        self.write(f"sp/{bench}.simpts", "".join(f"{i} {c}\n" for i, c, _, _ in self.POINTS))
        self.write(f"sp/{bench}.weights",
                   "".join(f"{w} {c}\r\n" for _, c, w, _ in reversed(self.POINTS)))
        for number, point in zip(numbers, self.POINTS):
            self.run_of(form.format(bench, number), cycles=1000 * point[3])

    def test_simpoints_files_however_the_runs_are_numbered(self):
        numberings = {"order": ["02", "00", "01"], "from1": [3, 1, 2], "interval": [70, 5, 31],
                      "cluster": [0, 4, 2]}
        for bench, numbers in numberings.items():
            self.make_bench(bench, numbers)
        self.assertEqual(self.column("cpi", "runs", "-s", "cpi", "--pattern", "{bench}/{run}",
                                     "--weights", "sp/{bench}.weights", key="bench"),
                         dict.fromkeys(numberings, self.CPI))

    def test_runs_named_as_gem5_names_its_checkpoints(self):
        self.make_bench("mcf", ["02", "00", "01"],
                        "{}/cpt.simpoint_{}_inst_9000_weight_0.5_interval_100_warmup_7")
        values = self.column("cpi", "runs", "-s", "cpi", "--weights", "sp/mcf.weights").values()
        self.assertEqual(list(values), [self.CPI])

    def test_programs_stay_apart_whatever_their_weights_come_to(self):
        cpis = {"a_1": 1, "a_2": 3, "b_1": 8, "b_2": 8}
        for name, cpi in cpis.items():
            self.run_of(f"x/{name}", cycles=1000 * cpi)
        for weight, status in (50, "ok"), (0.52, "ok"), (0.25, "partial"):
            self.write("w.csv", "".join(f"x/{name},{weight}\n" for name in cpis))
            self.write("w.json", json.dumps(dict.fromkeys("ab", dict.fromkeys("12", weight))))
            for file, axis in ("w.json", "p"), ("w.csv", "point"):
                row, = self.rows("stats", "runs", "--pattern", f"{{c}}/{{b}}_{{{axis}}}", "-s",
                                 "cpi", "--weights", file, "--group-by", "c", "--summary", "min")
                self.assertEqual((row["status"], float(row["cpi"])), (status, 2), (weight, file))
        rows = self.rows("stats", "runs", "--pattern", "x/{b}_{point}", "--weights", "w.csv")
        self.assertEqual([row["status"] for row in rows], ["partial", "partial"])

    def test_repeats_share_their_points_weight(self):
        def status_and_cpi(file):
            result = self.call("stats", "runs", "--pattern", "{b}_{p}/{seed}", "--repeat", "seed",
                               "--weights", file, "-s", "cpi", "--format", "csv")
            self.assertNotIn("renormalised", result.stderr)
            row, = parse_csv(result.stdout)
            return row["status"], float(row["cpi"])

        points = {"mcf_0": (0.75, 1), "mcf_1": (0.25, 3)}
        self.write("w.json", '{"mcf": {"0": 0.75, "1": 0.25}}')
        for seeds, status, cpi in ("12", "ok", 1.5), ("1", "ok", 1.5), ("", "partial", 1):
            shutil.rmtree(self.dir / "runs", ignore_errors=True)
            jobs = [("mcf_0", "1"), ("mcf_0", "2"), *(("mcf_1", seed) for seed in seeds)]
            for point, seed in jobs:
                self.run_of(f"{point}/{seed}", cycles=1000 * points[point][1])
            self.write("w.csv", "".join(f"{p}/{seed},{points[p][0]}\n" for p, seed in jobs))
            self.assertEqual(status_and_cpi("w.csv"), (status, cpi), seeds)
            if seeds:
                self.assertEqual(status_and_cpi("w.json"), (status, cpi), seeds)
        self.call("check", "runs", "--pattern", "{b}_{p}/{seed}", "--repeat", "seed", "--weights",
                  "w.json", "--max", "cpi=2", status=1)

    def test_one_benchmark_needs_no_pattern(self):
        self.make_bench("mcf", [2, 0, 1])
        for name in ("sp/mcf.weights", "sp/mcf.simpts"):
            values = self.column("cpi", "runs", "-s", "cpi", "--weights", name).values()
            self.assertEqual(list(values), [self.CPI])

    def test_weights_with_other_line_ends_or_in_percent(self):
        self.make_bench("mcf", [2, 0, 1])
        path = self.dir / "sp/mcf.weights"
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r"))
        jobs = [row["job"] for row in self.rows("jobs", "runs")]
        in_order = [weight for _, _, weight, _ in sorted(self.POINTS)]
        self.write("w.csv", "".join(f"{job},{100 * w}%\n" for job, w in zip(jobs, in_order)))
        for name in "sp/mcf.weights", "w.csv":
            row, = self.rows("stats", "runs", "-s", "cpi", "--weights", name)
            self.assertEqual((row["status"], float(row["cpi"])), ("ok", self.CPI))

    def test_an_axis_may_say_that_the_numbers_are_clusters(self):
        self.POINTS = [(70, 0, 0.5, 1), (5, 1, 0.125, 2), (31, 2, 0.375, 4)]
        self.make_bench("mcf", [0, 1, 2])
        self.assertEqual(self.column("cpi", "runs", "-s", "cpi", "--weights", "sp/mcf.weights",
                                     "--pattern", "{b}/simpoint{cluster}-run", key="b"),
                         {"mcf": self.CPI})

    def test_json_by_benchmark_with_underscores_in_the_names(self):
        points = {str(i): w for i, _, w, _ in self.POINTS}
        for bench in ("astar_big_lakes", "gcc_166"):
            self.make_bench(bench, points, "{}_{}")
        for entry in (points, {"insts": "9", "points": {k: str(w) for k, w in points.items()}}):
            self.write("w.json",
                       json.dumps(dict.fromkeys(("gcc_166", "astar_big_lakes", "x"), entry)))
            self.assertEqual(self.column("cpi", "runs", "-s", "cpi", "--weights", "w.json",
                                         "--pattern", r"{bench:.+}_{n:\d{1,3}}", key="bench"),
                             {"astar_big_lakes": self.CPI, "gcc_166": self.CPI})

    def test_a_spec_score_as_the_manual_computes_it(self):
        self.write("spec.csv", "bench,ref_seconds,length\ngcc_166,9,2000\nmcf,36,2000\n")
        for bench in ("gcc_166", "mcf"):
            self.make_bench(bench, [])
            for config, tick in (("slow", 2), ("fast", 1)):
                for interval, _, _, cpi in self.POINTS:
                    self.write(f"runs/{config}/{bench}_{interval}/stats.txt",
                               dump({"simTicks": cpi * tick, "simFreq": 1,
                                     **cpu(1000, 1000 * cpi)}))
        flags = ("--pattern", r"{config}/{bench:.+}_{point:\d+}", "--join", "spec.csv", "--weights",
                 "sp/{bench}.weights", "--group-by", "config", "--summary", "geomean", "-s",
                 "score = ref_seconds / (length * seconds / insts)")
        self.assertEqual(self.column("score", "runs", *flags, key="config"), {"fast": 4, "slow": 2})

    def test_a_job_files_weights_hold_in_a_gate_against_a_baseline(self):
        self.make_bench("mcf", [2, 0, 1])
        self.write("study/jobs.yaml", "root: ../runs\npattern: '{bench}/simpoint{point}-run'\n"
                   "weights: ../sp/{bench}.weights\n")
        self.call("check", "-j", "study/jobs.yaml", "--save", "saved.json")
        self.run_of("mcf/simpoint0-run", cycles=4000)
        row, = self.rows("check", "saved.json", "study/jobs.yaml", "--max-rise", "cpi=5%", status=1)
        self.assertEqual((float(row["base"]), float(row["new"])), (self.CPI, self.CPI + 0.25))

    def test_mistakes(self):
        self.make_bench("mcf", [2, 0, 1])
        flags = ("stats", "runs", "-s", "cpi", "--pattern", "{bench}/{run}", "--weights")
        for name, text, message in (
                ("sp/mcf.simpts", "70 0\n5 4\n", "no interval for the cluster 2"),
                ("sp/mcf.simpts", "70 0\nfive 4\n", "mcf.simpts:2: "),
                ("alone.weights", "1 0\n", "come in pairs"),
                ("w.json", '{"mcf": {"0": 0.5,\n"1": "heavy"}}', "w.json:2: "),
                ("w.json", '{"mcf": {"0": 0.5, "1": 0.5}}',
                 "no weight for the job 'mcf/simpoint2")):
            self.write(name, text)
            self.assertIn(message, self.refusal(*flags, name))
        self.assertIn("{typo} is no axis", self.refusal(*flags, "sp/{typo}.weights"))


class Patterns(RunsTest):
    def test_a_field_with_its_own_expression(self):
        self.run_of("x/y/a_b_12")
        row, = self.rows("jobs", "runs", "--pattern", r"{_:.*}/{bench:(a|c)_[^}]+}_{point:\d+}")
        self.assertEqual((row["bench"], row["point"]), ("a_b", "12"))
        for pattern in ("{a:(}", "{a:}", "{:x}", "{a:[}"):
            self.refusal("jobs", "runs", "--pattern", pattern)
