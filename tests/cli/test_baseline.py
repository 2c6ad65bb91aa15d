"""Saved baselines stand in for their runs."""
import gzip
import json
import random
import shutil

from compare_support import CACHE_SWEEP, RULES, CompareTest, cells, dump_text
from support import DATA, by, parse_csv

KEPT = DATA / "baseline" / "version-1.json"
GROUPING = ("--pattern", "{bench}/{seed}", "--repeat", "seed", "--rules", "rules.yaml")


class Baselines(CompareTest):
    def sweep(self, side, factor):
        for bench, size in ("mcf", 1), ("café", 3):
            for seed in 1, 2:
                stats = {"ticks": (2**60 + seed) * factor,
                         "rate": 0.1 * size * factor + seed / 1000, "undefined": "nan"}
                stacks = {"main;memcpy": 10 * size * factor + seed, "main;memcpy;fault": 5,
                          'main;f<"\\>': 90}
                config = {"width": 8 // factor, "n": size}
                self.run_of(f"{side}/{bench}/{seed}", stats, stacks, config)

    def setUp(self):
        super().setUp()
        self.write("rules.yaml", RULES)
        self.sweep("base", 1)
        self.sweep("new", 2)
        self.call("check", "base", "--save", "saved.json", *GROUPING)
        self.text = (self.dir / "saved.json").read_text()

    def report(self, base, *flags):
        """All that a check of `new` says, but for the place of the base."""
        command = ("check", base, "new", *GROUPING, "--max-rise", "ticks=1%", "--max-change",
                   "twice=2 * rate=1%", "--max-rise", "category:copy=1pt", "--max-rise",
                   "symbol:*=1", *flags)
        return [self.call(*command, "--format", name, status=1).stdout for name in ("text", "csv")]

    def test_it_gives_the_same_report_as_the_runs(self):
        expected = self.report("base")
        self.assertRegex(expected[0], r"system.cpu.width +8 +4")
        shutil.rmtree(self.dir / "base")
        self.assertEqual(self.report("saved.json"), expected)

    def test_version_1_still_opens(self):
        """The file was saved from sweep("base", 1) by the first release. Never write it again."""
        self.assertEqual(json.loads(KEPT.read_text())["version"], 1)
        (text, table), (fresh_text, fresh_table) = self.report(KEPT), self.report("base")
        self.assertEqual(table, fresh_table)
        self.assertEqual(text.split("What changed")[0], fresh_text.split("What changed")[0])
        self.assertRegex(text, r"Functions of the category copy.*\n.*\nmemcpy")
        self.assertRegex(text, r"system.cpu.width +8 +4")
        rows = by(parse_csv(self.report(KEPT, "--where", "bench=mcf")[1]), "measure")
        self.assertEqual(cells(rows["symbol:memcpy"], "base", "new"), ("11.5", "21.5"))

    def test_as_tools_and_editors_rewrite_it(self):
        expected = self.report("base")[1]
        document = json.loads(self.text)
        for name, contents in {
            "crlf": self.text.replace("\n", "\r\n"),
            "bom": "\ufeff" + self.text,
            "one line": json.dumps(document),
            "sorted keys": json.dumps(document, sort_keys=True, indent=4),
            "gzip": gzip.compress(self.text.encode()),
            "a member from a later release": json.dumps({**document, "note": [1]}),
        }.items():
            with self.subTest(name):
                ours = self.report(self.write("kept", contents))[1]
                self.assertEqual(sorted(ours.splitlines()), sorted(expected.splitlines()))

    def test_no_digit_is_lost(self):
        generator = random.Random(1)
        values = [generator.random() * 10 ** generator.randint(-9, 20) for _ in range(300)]
        self.run_of("digits", {f"s{i}": f"{value:.6f}" if i % 2 else -value
                               for i, value in enumerate(values)})
        formulas = [word for i in range(300) for word in ("-s", f"f{i} = s{i} / 7")]
        for measures in [], formulas:
            self.call("check", "digits", "--save", "digits.json", *measures)
            rows = self.rows("compare", "digits.json", "digits", *measures)
            self.assertEqual([row["verdict"] for row in rows], ["same"] * 300)

    def test_saving_twice_gives_the_same_bytes(self):
        self.call("check", "base", "--save", "again.json", "--threads", "1", *GROUPING)
        self.assertEqual((self.dir / "again.json").read_text(), self.text)

    def test_a_damaged_one_is_refused(self):
        document = json.loads(self.text)
        for contents, message in [
            ("", "cut short"),
            (self.text[:len(self.text) // 2], "cut short"),
            (self.text[:-3], "cut short"),
            (self.text + self.text, "more follows the end"),
            (self.text.replace('"runs"', '<<<<<<< HEAD\n"runs"'), r"json:\d+: this is not valid"),
            (json.dumps({**document, "version": 2}), "has version 2"),
            (json.dumps({**document, "runs": []}), "lacks its runs"),
            (self.text.replace('"nan"', '"fast"'), "'undefined' is not a number"),
        ]:
            with self.subTest(message):
                self.write("bad.json", contents)
                self.assertRegex(self.refusal("check", "bad.json", "base", "--max-drop", "rate=1%"),
                                 message)

    def test_a_job_that_either_side_lacks_fails(self):
        shutil.rmtree(self.dir / "base/mcf")
        self.run_of("base/lbm/1", {"rate": 1})
        text = self.call("check", "saved.json", "base", "--max-drop", "rate=1%", status=1).stdout
        self.assertRegex(text, "mcf/1: .*no new run")
        self.assertRegex(text, "lbm/1: .*no base run")

    def test_damaged_runs_are_not_saved(self):
        self.write("base/mcf/1/stats.txt", "")
        for measures in [], ["-s", "rate"], ["-c"]:
            result = self.call("check", "base", "--save", "saved.json", *measures, status=1)
            self.assertIn("no baseline was saved", result.stderr)
        self.assertEqual((self.dir / "saved.json").read_text(), self.text)

    def test_it_is_replaced_only_after_a_pass(self):
        command = ("check", "saved.json", "new", "--save", "saved.json", *GROUPING)
        self.call(*command, "--max-rise", "rate=1%", status=1)
        self.call("check", "new", "--save", "saved.json", "--max", "rate=0", status=1)
        self.assertEqual((self.dir / "saved.json").read_text(), self.text)
        self.call(*command, "--max-drop", "rate=1%")
        self.call(*command, "--max-change", "rate=0")

    def test_named_measures_are_all_that_it_holds(self):
        self.call("check", "base", "--save", "few.json", "-s", "twice = 2 * rate")
        self.assertEqual({row["measure"] for row in self.rows("compare", "few.json", "new")},
                         {"twice"})
        self.call("check", "few.json", "base", "--max-change", "twice=0")
        self.call("check", "few.json", "base", "--max-change", "ticks=0", status=1)
        self.assertIn("twice", self.refusal("check", "few.json", "base",
                                            "--max-change", "twice=rate + rate / 1=0"))
        self.assertIn("rote", self.refusal("check", "base", "--save", "few.json", "-s", "rote"))

    def test_it_remembers_its_dump(self):
        self.write("one/stats.txt", dump_text({"x": 1}) + dump_text({"x": 2}))
        self.write("two/stats.txt", dump_text({"x": 1}) + dump_text({"x": 9}))
        self.call("check", "one", "--save", "first.json", "--dump", "first")
        command = ("check", "first.json", "two", "--max-change", "x=0")
        self.call(*command)
        self.call(*command, "--dump", "1")
        self.assertIn("both sides need the same", self.refusal(*command, "--dump", "last"))
        self.write("two/stats.txt", dump_text({"x": 1}))
        self.assertIn("2 and 1 dumps", self.call(*command, status=1).stdout)

    def test_profiles_must_be_read_as_they_were(self):
        command = ("check", "saved.json", "base", "--max-rise", "category:copy=1%")
        self.assertIn("other rules", self.refusal(*command, "--rules", "libc"))
        self.assertIn("--ignore fault", self.refusal(*command, *GROUPING, "--ignore", "fault"))

    def test_it_refuses_to_save_instructions(self):
        run = CACHE_SWEEP / "32kB/TimingSimple/1"
        for flags in ["--instructions"], ["-s", "instruction:fib+4"]:
            self.assertIn("keeps no instructions",
                          self.refusal("check", run, "--save", "b.json", *flags))
        self.assertFalse((self.dir / "b.json").exists())

    def test_it_can_only_be_the_base(self):
        self.assertIn("name it first", self.refusal("compare", "base", "saved.json"))


class FirstRelease(CompareTest):
    """Release 1.0.0 made these files from the very runs that they are held against here."""
    SAVED = DATA / "baseline" / "release-1.0.0.json.gz"
    REDUCED = DATA / "dat" / "reduced-1.0.0-o3.dat.gz"
    FIB = ("--max-change", "symbol:fib=0")

    def setUp(self):
        super().setUp()
        for model in "O3", "TimingSimple":
            shutil.copytree(CACHE_SWEEP / "32kB" / model / "1", self.dir / "runs" / model)
        shutil.copytree(self.dir / "runs/O3", self.dir / "old",
                        ignore=shutil.ignore_patterns("trace*"))
        shutil.copy(self.REDUCED, self.dir / "old/profile.system.cpu.dat.gz")

    def gate(self, base, names, status, *flags):
        limits = [word for name in names for word in ("--max-change", f"{name}=0")]
        return self.verdicts("check", base, "runs", *limits, *flags, status=status)

    def test_what_means_the_same_still_passes(self):
        self.gate(self.SAVED, ["simInsts", "ipc", "l1d_mpki", "simd", "all_cycles"], 0)

    def test_formulas_that_changed_are_missing_until_they_are_saved_again(self):
        names = ["ops", "twice", "branch_mpki", "branch_miss_rate"]
        verdicts = self.gate(self.SAVED, names, 1, "--include", "O3")
        self.assertEqual(list(verdicts.values()), ["missing"] * 4)
        self.assertEqual(self.rows("stats", self.SAVED, "-s", "ops")[0]["ops"], "114248")
        stored = json.loads(gzip.decompress(self.SAVED.read_bytes()))["measures"]
        self.call("check", "runs", "--rules", "libc", "--save", "again.json",
                  *(word for text in stored for word in ("-s", text)))
        self.gate("again.json", [*names, "symbol:fib"], 0, "--include", "O3")

    def test_traces_are_read_as_that_release_read_them(self):
        names = ["symbol:*", "category:copy"]
        self.gate(self.SAVED, names, 0, "--rules", "libc", "--save", "again.json")
        self.assertIn("unresolved", (self.dir / "again.json").read_text())
        self.gate("again.json", names, 0, "--rules", "libc")

    def test_but_ticks_that_were_reduced_since_are_missing_on_o3_alone(self):
        self.call("reduce", "runs")
        names = ["symbol:fib", "category:copy"]
        self.assertEqual(self.gate(self.SAVED, names, 1, "--rules", "libc"),
                         {(job, name): verdict for name in names for job, verdict in
                          [("O3", "missing"), ("TimingSimple", "pass")]})
        rows = self.rows("compare", self.SAVED, "runs", "--rules", "libc", "-s", "category:copy")
        self.assertEqual(cells(by(rows, "job")["O3"], "base", "verdict"), ("1292000", "lower"))

    def test_a_reduced_profile_is_held_only_against_its_like(self):
        self.call("check", "old", "--save", "of-old.json")
        self.call("check", "of-old.json", "old", *self.FIB)
        self.call("check", "old", "runs/O3", *self.FIB, "--metric", "insts")
        for base in "old", "of-old.json":
            said = self.call("check", base, "runs/O3", *self.FIB, status=1).stdout
            self.assertIn("reduce the trace again", said)
        (self.dir / "old/config.ini").unlink()
        self.call("check", "runs/O3", "old", *self.FIB, status=1)
