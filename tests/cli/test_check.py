"""check: limits, the files that hold them, and the reports."""
import json
import re
import shutil
from xml.etree import ElementTree

from compare_support import CACHE_SWEEP, RULES, CompareTest, cells
from support import CORPUS, EXAMPLES, by, needs_corpus, parse_csv


class CacheSweep(CompareTest):
    def assert_small_cache_fails(self, sweep, n_jobs):
        text = self.call("check", sweep / "32kB", sweep / "4kB", "--max-drop", "system.cpu.ipc=2%",
                         "--causes", "why.csv", status=1).stdout
        self.assertRegex(text, r"O3/1 +system.cpu.ipc +0.618969 +0.135625 .* fail\n")
        self.assertEqual(re.findall(r"(?m)^function .*\n(\S+)", text), ["chase_phase"] * n_jobs)
        self.assertRegex(text, r"system.cpu.dcache.size +32768 +4096\n")
        self.assertTrue(text.endswith(f"FAILED: {n_jobs} fail\n"))
        causes = parse_csv((self.dir / "why.csv").read_text())
        for job, growth in ("O3/1", "135379000"), ("TimingSimple/1", "146692500"):
            first = next(row for row in causes if row["job"] == job)
            self.assertEqual(first["name"], "chase_phase")
            # O3's figure is by fetch stamps, which are off at the ends of the loop.
            self.assertAlmostEqual(int(first["delta"]), int(growth),
                                   delta=int(growth) / 100 if "O3" in job else 0)

    def test_the_small_cache_fails_because_of_chase_phase(self):
        self.assert_small_cache_fails(CACHE_SWEEP, 6)

    @needs_corpus
    def test_the_same_with_all_seeds(self):
        self.assert_small_cache_fails(CORPUS / "own/gem5/cache-sweep", 10)

    def test_a_sweep_against_its_copy_passes(self):
        shutil.copytree(CACHE_SWEEP, self.dir / "copy")
        for limits in ["--max-drop", "ipc=2%"], ["--max-change", "**=0", "--skip-nan"]:
            self.assertIn("PASSED", self.call("check", CACHE_SWEEP, "copy", *limits).stdout)

    def test_the_example_workflow(self):
        """Its two commands, as they are written there."""
        workflow = (EXAMPLES / "ci/workflow.yml").read_text()
        save = re.search(r"stats-profile (check .*--save.*)", workflow)[1].split()
        check = re.search(r"run: >\s+stats-profile ([^>]*)", workflow)[1].split()
        self.write("ci/jobs.yaml", (EXAMPLES / "ci/jobs.yaml").read_text())
        (self.dir / "results").symlink_to(CACHE_SWEEP / "32kB")
        self.call(*save)
        self.assertIn("## PASSED", self.call(*check).stdout)
        (self.dir / "results").unlink()
        (self.dir / "results").symlink_to(CACHE_SWEEP / "4kB")
        self.assertIn("chase_phase accounts for", self.call(*check, status=1).stdout)


class Limits(CompareTest):
    def test_each_kind_at_and_past_its_edge(self):
        for flag, limit, base, passing, failing in [
            ("--max-drop", "2%", 1, [0.98, 5], [0.979999]),
            ("--max-rise", "10%", 0.3, [0.33, 0], [0.330001]),
            ("--max-change", "1", 10, [9, 11], [8.9, 11.1]),
            ("--max-change", "0", 2**60, [2**60], [2**60 + 1]),
            ("--max-rise", "50%", 0, [0, -1], [0.000001]),
            ("--max-drop", "10%", -10, [-11, 0], [-11.1]),
            ("--min", "0.5", 0.1, [0.5], [0.499999]),
            ("--max", "-3", 7, [-3], [-2]),
        ]:
            for new in passing + failing:
                with self.subTest(flag=flag, limit=limit, base=base, new=new):
                    self.pair({"x": base}, {"x": new})
                    row, = self.rows("check", "base", "new", flag, f"x={limit}",
                                     status=int(new in failing))
                    self.assertEqual(row["verdict"], "fail" if new in failing else "pass")

    def test_a_profile_in_points_percent_and_its_own_unit(self):
        self.write("rules.yaml", RULES)
        self.run_of("base", stacks={"memcpy": 10, "work": 90})
        self.run_of("new", stacks={"memcpy": 24, "work": 176})
        for flag, passing, failing in [("--max-rise", "2pt", "1.9pt"),
                                       ("--max-rise", "140%", "139%"),
                                       ("--max-rise", "14", "13"),
                                       ("--max", "12%", "11.9%")]:
            for measure in "category:copy", "symbol:memcpy":
                command = ("check", "base", "new", "--rules", "rules.yaml", flag)
                self.call(*command, f"{measure}={passing}")
                self.call(*command, f"{measure}={failing}", status=1)

    def test_bounds_need_no_base(self):
        self.run_of("new", {"x": 3})
        self.call("check", "new", "--min", "x=3", "--max", "x=3")
        self.assertIn("x is 3, past min 4", self.call(
            "check", "new", "--min", "x=4", "--format", "csv", status=1).stderr)

    def test_noise_past_a_limit_is_inconclusive(self):
        flags = self.repeats({"x": [90, 100, 110]}, {"x": [85, 95, 105]})
        command = ("check", "base", "new", "--max-drop", "x=2%", *flags)
        self.assertEqual(self.verdicts(*command, status=1), {("job", "x"): "inconclusive"})
        self.call(*command, "--allow-inconclusive")
        self.call(*command, "--allow-inconclusive", "--min", "x=96", status=1)

    def test_a_limit_that_cannot_bite_is_refused(self):
        self.write("rules.yaml", RULES)
        self.run_of("base", {"x": 1.5}, {"f": 5, "memcpy": 1})
        self.run_of("new", {"x": 1.5}, {"main;g": 5, "memcpy": 1})
        command = ("check", "base", "new", "--rules", "rules.yaml")
        for flag, limit, message in [("--max-drop", "x=2", "written like 2%"),
                                     ("--max-rise", "symbol:f=1%", "renamed or inlined"),
                                     ("--max-rise", "symbol:main=1%", "own cost is 0")]:
            self.assertIn(message, self.refusal(*command, flag, limit))
        self.write("other.yaml", "categories: [{name: lock, symbols: [spin]}]\n")
        self.assertIn("0 in every run", self.refusal(*command[:3], "--rules", "other.yaml",
                                                     "--max-rise", "category:lock=1pt"))
        self.assertEqual(self.call(*command, "--max-drop", "x=2%").stderr, "")


class Files(CompareTest):
    CHECKS = ("checks:\n"
              "  - {stat: 'cpu*.ipc', max_drop: 2%, where: {bench: mcf}}\n"
              "  - stat: per_miss = cpu0.ipc / misses\n"
              "    max_rise: 50 %  # générous\n")
    EXPECTED = {("mcf", "cpu0.ipc"): "pass", ("mcf", "cpu1.ipc"): "fail",
                ("mcf", "per_miss"): "pass", ("lbm", "per_miss"): "pass"}

    def setUp(self):
        super().setUp()
        for job in "mcf", "lbm":
            self.run_of(f"base/{job}", {"cpu0.ipc": 1, "cpu1.ipc": 1, "misses": 4})
            self.run_of(f"new/{job}", {"cpu0.ipc": 1, "cpu1.ipc": 0.5, "misses": 4})
        self.command = ("check", "base", "new", "--pattern", "{bench}")

    def test_as_people_save_them(self):
        text = self.CHECKS
        for name, contents in {
            "plain": text,
            "crlf": text.replace("\n", "\r\n"),
            "bom": "\ufeff" + text,
            "blank lines": "\n---\n" + text + "\n  \n\n",
            "no last newline": text.rstrip(),
            "a bare list": text.split("\n", 1)[1],
            "a whole job file": "stats: [misses]\n" + text,
            "where as a flag has it": text.replace("{bench: mcf}", "bench=mcf"),
            "where by job": text.replace("{bench: mcf}", "{job: ['m*']}"),
        }.items():
            with self.subTest(name):
                path = self.write("mes réglages/checks.yaml", contents)
                self.assertEqual(self.verdicts(*self.command, "--checks", path, status=1),
                                 self.EXPECTED)

    def test_slips_name_their_line(self):
        for entry, message in [
            ("{stat: misses, max-drop: 2%}", "did you mean 'max_drop'"),
            ("{stat: misses, max_drop: 2,5%}", "unknown key '5%'"),
            ("stat: misses\n    max_drop: 2,5%", "'2,5%' is not a limit"),
            ("{stat: misses, max_drop: -2%}", "no sign"),
            ("{stat: misses, max_drop: nan}", "is not a limit"),
            ("{stat: misses, max_drop: inf}", "is not a limit"),
            ("{stat: misses, max_drop: , min: 1}", "no value"),
            ("{stat: misses, max_drop: 1pt}", "is a stat"),
            ("{stat: misses, max_drop: 1, max_drop: 2}", "max_drop"),
            ("{stat: misses}", "no limit"),
            ("{max_drop: 2%}", "needs a stat"),
            ("{stat: misses, symbol: f, min: 1}", "split it"),
            ("{stat: mises, min: 1}", "did you mean 'misses'"),
            ("{stat: misses, min: 1, where: {bench: mfc}}", "checks nothing"),
            ("{stat: misses, min: 1, where: {bench: [mcf, mfc]}}", "checks nothing"),
            ("{stat: misses, min: 1, where: {bench: []}}", "checks nothing"),
            ("{stat: misses, min: 1, where: {bnech: mcf}}", "bench"),
        ]:
            with self.subTest(entry):
                self.write("c.yaml", f"checks:\n  - {entry}\n")
                error = self.refusal(*self.command, "--checks", "c.yaml")
                self.assertRegex(error, r"^c.yaml:[23]: ")
                self.assertIn(message, error)

    def test_utf_16_is_refused_by_name(self):
        self.write("c.yaml", self.CHECKS.encode("utf-16"))
        self.assertIn("UTF-16", self.refusal(*self.command, "--checks", "c.yaml"))

    def test_mislaid_limits_are_refused(self):
        self.write("c.yaml", "name: n\nchecks: [{stat: misses, min: 1}]\ncheck: [{stat: x}]\n")
        self.assertIn("c.yaml:3: unknown key", self.refusal(*self.command, "--checks", "c.yaml"))

    def test_a_setting_beside_the_limits_is_not_ignored(self):
        self.write("c.yaml", "dump: first\n" + self.CHECKS)
        self.assertIn("c.yaml:1: --checks would ignore 'dump'",
                      self.refusal(*self.command, "--checks", "c.yaml"))

    def test_the_limits_of_a_base_that_is_a_job_file(self):
        self.pair({"x": 100, "y": 1}, {"x": 50, "y": 1})
        self.write("base.yaml", "root: base\ninclude: '^base$'\nstats: [z = x / y]\n"
                                "checks: [{stat: z, max_drop: 2%}]\n")
        verdicts = self.verdicts("check", "base.yaml", "new/stats.txt", "--min", "y=1", status=1)
        self.assertEqual(sorted(verdicts.values()), ["fail", "pass"])

    def test_a_bound_is_exact_to_64_bits(self):
        self.run_of("large", {"t": 2**63 + 2})
        self.call("check", "large", "--max", f"t={2**63 + 1}", status=1)
        self.call("check", "large", "--max", f"t={2**63 + 2}")

    def test_every_file_counts(self):
        self.write("strict.yaml", self.CHECKS)
        self.write("lax.yaml", "- {stat: misses, min: 1}\n")
        self.call(*self.command, "--checks", "strict.yaml", "--checks", "lax.yaml", status=1)

    def test_a_flag_replaces_only_that_limit_of_the_job_file(self):
        self.write("jobs.yaml", "checks: [{stat: cpu1.ipc, max_drop: 2%, min: 0.4}]\n")
        command = ("check", "-j", "jobs.yaml", "base", "new")
        self.call(*command, status=1)
        self.call(*command, "--max-drop", "misses=60%", status=1)
        self.call(*command, "--max-drop", "cpu1.ipc=60%")
        self.run_of("new/mcf", {"cpu1.ipc": 0.39})
        self.call(*command, "--max-drop", "cpu1.ipc=70%", status=1)


class Reports(CompareTest):
    JOB = "a|<b>&\"'"

    def setUp(self):
        super().setUp()
        for job in self.JOB, "second":
            self.run_of(f"base/{job}", {"x": 10, "y": 1, "z": 1}, {"f<T>": 5}, {"width": 8})
            self.run_of(f"new/{job}", {"x": 5, "y": 1}, {"f<T>": 9}, {"width": 4})
        self.command = ("check", "base", "new", "--max-drop", "*=2%")

    def test_junit(self):
        result = self.call(*self.command, "-o", "junit.xml", status=1)
        self.assertIn("x went from 10 to 5 (-50%), past max_drop 2%", result.stderr)
        top = ElementTree.parse(self.dir / "junit.xml").getroot()
        self.assertEqual(cells(top.attrib, "tests", "failures", "errors"), ("6", "2", "2"))
        self.assertEqual(top[0].get("name"), self.JOB)
        cases = {case.get("name"): case for case in top[0]}
        self.assertEqual({name: [child.tag for child in case] for name, case in cases.items()},
                         {"x": ["failure"], "y": [], "z": ["error"]})
        self.assertIn("f<T> accounts for 100%", cases["x"][0].text)

    def test_json(self):
        rows = json.loads(self.call(*self.command, "--format", "json", status=1).stdout)
        rows = by([row for row in rows if row["job"] == self.JOB], "measure")
        self.assertEqual(cells(rows["x"], "base", "new", "delta_pct", "p", "verdict"),
                         (10, 5, -50, None, "fail"))
        self.assertEqual(cells(rows["z"], "new", "verdict"), (None, "missing"))

    def test_markdown_leads_with_the_outcome_and_escapes_names(self):
        text = self.call(*self.command, "--format", "markdown", status=1).stdout
        self.assertTrue(text.startswith("## FAILED: 2 fail, 2 missing, 2 pass\n"))
        self.assertEqual(set(re.findall(r"</?(\w+)>", text)), {"details", "summary"})
        self.assertEqual(text.count("system.cpu.width"), 1)
        table = text.split("\n\n")[1].splitlines()
        self.assertEqual({len(re.findall(r"(?<!\\)\|", line)) for line in table}, {9})

    def test_a_failure_beyond_the_rows_shown_still_fails(self):
        self.assertIn("FAILED: 2 fail", self.call(*self.command, "-n", "1", status=1).stdout)
