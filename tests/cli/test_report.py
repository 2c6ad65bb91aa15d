"""The HTML report, as a file."""
import re

from report_support import BEGIN, CACHE_SWEEP, Reporting, stats_text
from support import CORPUS, DATA, NETSWEEP, CliTest, by, caps, dat_text, needs_corpus, parse_csv


class Contents(Reporting, CliTest):
    def test_categories_are_those_of_gem5s_own_script(self):
        page = self.report("-j", NETSWEEP / "jobs.yaml")
        self.assertEqual(page.sections, ["categories", "profiles", "jobs"])
        self.assertEqual(self.said, "")
        shown = by(page.table("categories", "total"), "job")
        expected = parse_csv((DATA / "netsweep" / "categories.csv").read_text())
        expected = [row for row in expected if row["cpu"].startswith("client")]
        self.assertEqual(len(shown), 30)
        for row in expected:
            job = shown[row["job"]]
            share = float(job.get(row["category"], "0").rstrip("%"))
            self.assertAlmostEqual(share * int(job["total"]) / 100, int(row["value"]))

    def test_a_real_sweep_has_every_section_and_the_verdicts_first(self):
        page = self.report("-j", CACHE_SWEEP / "jobs.yaml", "--baseline", "size=32kB")
        self.assertEqual(page.sections,
                         ["verdicts", "causes", "statistics", "categories", "profiles", "jobs"])
        runs = by(page.table("statistics", "ipc", "each run"), "job")
        self.assertEqual(runs["32kB:O3:1"]["ipc"], "0.618969")
        self.assertEqual(runs["4kB:O3:1"]["ipc"], "0.135625")
        verdicts = {(row["job"], row["measure"]): row["verdict"]
                    for row in page.table("verdicts", "verdict")}
        self.assertEqual(verdicts["4kB:O3", "ipc"], "lower")
        self.assertEqual(verdicts["4kB:O3", "insts"], "same")
        self.assertEqual(page.table("causes", "function", "4kB:O3")[0]["function"], "chase_phase")
        self.assertIn({"parameter": "system.cpu.dcache.size", "base": "32768", "new": "4096"},
                      page.table("causes", "parameter", "4kB:O3"))
        functions = by(page.table("profiles", "symbol", "4kB:O3:1"), "symbol")
        self.assertEqual((functions["fib"]["calls"], functions["fib"]["insts"]), ("177", "2209"))

    def test_repeats_are_averaged_and_a_lost_one_shows(self):
        for name, speed in {"a_1": 1, "a_2": 2, "a_3": 6, "b_1": 5}.items():
            self.add_run(f"runs/{name}", speed=speed)
        self.write("runs/b_2/stats.txt", "")
        page = self.report("runs", "--pattern", "{x}_{seed}", "--repeat", "seed", "-s", "speed")
        self.assertEqual(page.sections, ["statistics", "jobs"])
        means = by(page.table("statistics", "speed_sd"), "job")
        self.assertEqual([(float(row["speed"]), row["n"], row["status"]) for row in means.values()],
                         [(3, "3", "ok"), (5, "1", "partial")])
        self.assertAlmostEqual(float(means["a"]["speed_sd"]), 7 ** 0.5)

    def test_failed_runs_are_named_and_have_no_numbers(self):
        self.add_run("good", {"main": 1}, speed=2**63 + 1)
        self.add_run("untraced", speed=2)
        self.write("crashed/stats.txt", "")
        self.write("cut/stats.txt", BEGIN + "speed 3\n")
        self.write("jobs.yaml",
                   "groups: [{name: run, options: [good, untraced, crashed, cut, lost]}]\n")
        page = self.report("-s", "speed")
        self.assertEqual(
            [(row["status"], row["speed"]) for row in page.table("statistics", "speed")],
            [("ok", str(2**63 + 1)), ("ok", "2"), ("empty", ""), ("truncated", ""),
             ("missing", "")])
        self.assertEqual([row["status"] for row in page.table("jobs", "status")],
                         ["ok", "ok", "empty", "truncated", "missing"])
        self.assertIn("2 of 5 jobs ok", page.text)
        self.assertIn("no End line", by(page.table("jobs", "message"), "job")["cut"]["message"])
        self.assertNotIn("untraced", self.said)
        self.assertIn("3 of 5 runs", self.refusal("report", "-s", "speed", "--strict"))
        self.assertFalse((self.dir / "report.html").exists())

    def test_cpus_are_added_and_also_shown_apart(self):
        self.write("run/profile.system.cpu0.dat", dat_text({"main;memcpy": 3, "main": 1}))
        self.write("run/profile.system.cpu1.dat", dat_text({"main;memcpy": 1, "main": 3}))
        page = self.report("run", "--rules", "libc")
        self.assertEqual(by(page.table("profiles", "symbol"), "symbol")["memcpy"]["self"], "4")
        self.assertEqual(page.table("categories", "copy")[0]["copy"], "50")
        self.assertEqual([(row["cpu"], row["copy"]) for row in page.table("profiles", "cpu")],
                         [("system.cpu0", "75"), ("system.cpu1", "25")])

    def test_costs_in_different_units_are_never_added(self):
        self.add_run("run", speed=1)
        self.write("run/a.prof", "main 5\n")
        self.write("run/b.prof", "events: Ir\nfn=main\n1 7\n")
        page = self.report("run", "-s", "speed", "--profile-files", "*.prof")
        self.assertEqual(page.sections, ["statistics", "jobs"])
        self.assertIn("0 of 1 jobs ok", page.text)
        self.assertIn("choose with --profile-files", self.said)

    def test_a_run_may_be_one_file_of_either_kind(self):
        self.add_run("run", {"main": 1}, speed=2)
        page = self.report("run/stats.txt", "-s", "speed")
        self.assertEqual(page.sections, ["statistics", "jobs"])
        self.assertEqual(self.said, "")
        page = self.report("-f", "-", stdin="main;fib 7\n")
        self.assertEqual(page.table("profiles", "symbol")[0]["self"], "7")

    def test_flat_data_has_functions_but_no_flame_graph(self):
        self.write("run/profile.cpu.dat", dat_text({"main": 1}, {"fib": 9}))
        page = self.report("run", "-p")
        self.assertEqual(page.table("profiles", "symbol"),
                         [{"symbol": "fib", "self%": "100", "self": "9"}])
        self.assertIn("no flame graph", page.text)
        self.assertIn("profiles read with --pc", page.text)

    def test_every_dump_is_a_row(self):
        self.write("run/stats.txt", stats_text(speed=4) + stats_text(speed=5))
        rows = self.report("run", "-s", "speed", "--dump", "all").table("statistics", "dump")
        self.assertEqual([(row["dump"], row["speed"]) for row in rows], [("1", "4"), ("2", "5")])

    def test_the_page_never_depends_on_threads(self):
        command = ["report", "-j", NETSWEEP / "jobs.yaml", "--baseline", "size=64", "-o", "-"]
        self.assertTrue(self.call(*command, "--threads", 1).stdout
                        == self.call(*command, "--threads", 7).stdout)

    def test_the_default_file_and_the_title(self):
        self.add_run("run", {"main": 1})
        self.assertIn("wrote report.html", self.call("report", "run", "--title", "a < b").stderr)
        self.assertIn("<h1>a &lt; b</h1>", (self.dir / "report.html").read_text())

    def test_mistakes_are_explained(self):
        self.add_two_sides()
        self.add_run("traced", {"main": 1})
        self.write("crashed/stats.txt", "")
        for arguments, advice in {
            "new -o new/copy/stats.txt": "must end in .html",
            "new --baseline old": "use --base",
            "new -s sped": "speed",
            "new --base old -s sped": "speed",
            "new --base old --symbols -c --max-drop sped=1%": "speed",
            "new --tolerance 1%": "nothing to compare with",
            "traced -s speed": "no run has statistics",
            "crashed": "no run could be read",
        }.items():
            self.assertIn(advice, self.refusal("report", *arguments.split()), arguments)

    @needs_corpus
    def test_a_published_sweep_with_crashes(self):
        sweep = CORPUS / "public/gem5/sweeps/o3-factorial-v23"
        page = self.report(sweep / "experiments")
        self.assertIn("128 of 132 jobs ok", page.text)
        published = by(parse_csv((sweep / "experiments_summary.csv").read_text()), "experiment")
        shown = {row["job"]: float(row["ipc"])
                 for row in page.table("statistics", "ipc") if row["ipc"]}
        self.assertEqual(len(shown), 128)
        self.assertEqual(shown, {job: float(published[job]["IPC"]) for job in shown})


class Baselines(Reporting, CliTest):
    def setUp(self):
        super().setUp()
        self.add_two_sides()

    def verdicts(self, page):
        return [(row["job"], row["measure"], float(row["change"].rstrip("%") or "nan"),
                 row["verdict"]) for row in page.table("verdicts", "verdict")]

    def test_two_directories(self):
        page = self.report("new", "--base", "old", "-s", "speed")
        self.assertEqual(self.verdicts(page),
                         [("copy", "speed", -25, "lower"), ("idle", "speed", 0, "same")])
        cause, = page.table("causes", "function", "copy")
        self.assertEqual((cause["function"], cause["delta"]), ("memcpy", "50"))
        self.assertEqual([row["speed"] for row in page.table("statistics", "speed")], ["3", "8"])
        self.assertEqual(page.table("profiles", "symbol", "copy")[0]["self"], "70")

    def test_a_saved_baseline_gives_causes_too(self):
        self.call("check", "old", "--save", "base.json")
        for arguments in ["base.json", "new"], ["new", "--base", "base.json"]:
            page = self.report(*arguments, "-s", "speed")
            self.assertEqual(self.verdicts(page)[0], ("copy", "speed", -25, "lower"))
            self.assertEqual(page.table("causes", "function")[0]["function"], "memcpy")

    def test_a_failed_limit_is_shown_but_is_no_failure_of_the_command(self):
        page = self.report("new", "--base", "old", "--max-drop", "speed=10%")
        self.assertIn("FAILED: 1 fail, 1 pass", page.text)
        self.assertIn("PASSED", self.report("new", "--min", "speed=3").text)

    def test_the_default_stats_are_shown_beside_a_limit_but_not_judged(self):
        page = self.report(CACHE_SWEEP / "4kB/O3/1", "--base", CACHE_SWEEP / "32kB/O3/1",
                           "--max-rise", "simTicks=1%")
        self.assertEqual([verdict[1] for verdict in self.verdicts(page)], ["simTicks"])
        self.assertEqual(page.table("statistics", "simTicks")[0]["ipc"], "0.135625")

    def test_profiles_are_compared_beside_the_stats_that_are_shown(self):
        self.write("jobs.yaml", "pattern: '{kernel}'\nstats: [speed]\nrules: libc\n")
        page = self.report("-j", "jobs.yaml", "new", "--base", "old", "-c")
        self.assertEqual(self.verdicts(page)[0], ("copy", "category:copy", 250, "higher"))
        self.assertEqual([row["speed"] for row in page.table("statistics", "speed")], ["3", "8"])

    def test_many_gains_do_not_hide_a_loss_from_the_chart(self):
        for job in range(40):
            self.add_run(f"before/job{job}", speed=100)
            self.add_run(f"after/job{job}", speed=99 if job == 20 else 200 + job)
        self.report("after", "--base", "before", "-s", "speed")
        chart = re.search(r"(?s)<figure>.*?</figure>", (self.dir / "out.html").read_text())[0]
        self.assertEqual([f">job{job}<" in chart for job in (39, 20, 19)], [True, True, False])

    def test_a_lost_base_run_is_missing_with_its_reason(self):
        self.write("old/idle/stats.txt", "")
        page = self.report("new", "--base", "old", "-s", "speed")
        self.assertEqual(by(page.table("verdicts", "verdict"), "job")["idle"]["verdict"], "missing")
        self.assertIn("empty", page.table("verdicts", "reason")[0]["reason"])


class Size(Reporting, CliTest):
    def test_a_large_sweep_keeps_functions_and_trees_only_for_its_causes(self):
        stacks = {f"main;f{i}": 1 for i in range(300)}
        for job in range(2000):
            self.add_run(f"runs/{job // 2}-{job % 2}", {**stacks, "main;f7": 1 + 40 * (job == 5)},
                         speed=1 + (job == 5))
        page = self.report("runs", "--pattern", "{w}-{side}", "--baseline", "side=0", "-s", "speed",
                           "--threads", "1", preexec_fn=caps(80, 60))
        row, = page.table("causes", "function")
        self.assertEqual((row["function"], row["base"], row["new"]), ("f7", "1", "41"))
        self.assertIn("coloured by change", page.text)

    def test_a_thousand_jobs_stay_under_ten_megabytes(self):
        """With long names that no two jobs share, many stats, and a baseline."""
        categories = ["memcpy", "malloc", "strlen", "printf", "exp", "qsort"]
        for job in range(1000):
            stacks = {f"main;f{i % 9};ns::T<{job},{i}>::{'long_name_' * 30}": job + i
                      for i in range(40)}
            stacks.update({f"main;{name}": job + 7 for name in categories})
            self.add_run(f"runs/{'workload_' * 6}{job // 2}-{job % 2}", stacks,
                         **{f"s{i}": (job + 1) / (i + 7) for i in range(60)})
        self.call("report", "runs", "--pattern", "{w}-{side}", "--baseline", "side=0", "-s", "s*",
                  "--rules", "libc", preexec_fn=caps(1000, 30))
        text = (self.dir / "report.html").read_text()
        self.assertLess(len(text.encode()), 10_000_000)
        self.assertGreaterEqual(len(re.findall("<div data-flame=", text)), 1000)
