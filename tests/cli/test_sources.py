"""Statistics from other places than stats.txt: McPAT, JSON, CSV, logs and joined tables."""
import bz2
import gzip
import json
import lzma

from stats_support import cpu, dump
from support import CliTest, by, caps

RULE = "*" * 89 + "\n"


def mcpat(dynamic=3, area=20):
    """As McPAT 1.3 lays its report out, for two unlike cores."""
    def core(size):
        return (f"Core:\n      Area = {size} mm^2\n      Runtime Dynamic = 1.5 W\n\n"
                "      Execution Unit:\n        Area = 2 mm^2\n\n"
                "          Integer ALUs (Count: 6 ):\n            Area = 1.5e-05 mm^2\n\n"
                f"    L2\n    Area = 3 mm^2\n\n{RULE}")

    return ("McPAT (version 1.3 of Feb, 2015) is computing the target processor...\n \n\n"
            f"McPAT (version 1.3 of Feb, 2015) results  (current print level is 5)\n{RULE}"
            f"  Technology 65 nm\n  Core clock Rate(MHz) 3400\n\n{RULE}Processor: \n"
            f"  Area = {area} mm^2\n  Peak Power = 99 W\n  Total Leakage = 0.5 W\n"
            f"  Runtime Dynamic = {dynamic} W\n\n  Total Cores: 2 cores \n"
            f"  Device Type= ITRS high performance device type\n    Area = 15 mm^2\n\n{RULE}"
            f"{core(7)}{core(8)}      L3\n      Area = 4 mm^2\n\n{RULE}")


def run_text(insts=1000, cycles=2000, ticks=2 * 10 ** 12):
    return dump({"simTicks": ticks, "simFreq": 10 ** 12, **cpu(insts, cycles)})


class SourceTest(CliTest):
    def setUp(self):
        super().setUp()
        self.write("runs/a/stats.txt", run_text())

    def values(self, *arguments, names):
        rows = self.rows("stats", *arguments, *(f"--stat={name}" for name in names))
        return [[float(row[name.split("=")[0].strip()] or "-1") for name in names] for row in rows]


class McPat(SourceTest):
    def test_names_follow_the_headings(self):
        self.write("runs/a/power.log", mcpat())
        names = ["Processor.Area", "Processor.Total_Cores.Area", "Core.Runtime_Dynamic",
                 "Core#2.Area", "Core.Execution_Unit.Integer_ALUs.Area", "Core.L2.Area", "L3.Area"]
        self.assertEqual(self.values("runs", "--also", "*.log",
                                     names=[f"mcpat.{n}" for n in names]),
                         [[20, 15, 1.5, 8, 1.5e-05, 3, 4]])

    def test_energy_and_delay(self):
        self.write("runs/a/mcpat.txt.gz", gzip.compress(mcpat().encode()))
        self.write("jobs.yaml", "root: runs\nalso: mcpat*.txt\n")
        self.assertEqual(self.values(names=["area", "power", "energy", "edp", "edap = edp * area"]),
                         [[20, 3.5, 7, 14, 280]])

    def test_under_weights_power_counts_for_as_long_as_it_lasted(self):
        for name, seconds, watts in (("0.25", 6, 9.5), ("0.75", 2, 1.5)):
            self.write(f"points/{name}/stats.txt", run_text(ticks=seconds * 10 ** 12))
            self.write(f"points/{name}/mcpat.txt", mcpat(dynamic=watts))
        self.assertEqual(self.values("points", "--pattern", "{w}", "--weights", "w", "--also",
                                     "mcpat.txt", names=["seconds", "energy", "power", "area"]),
                         [[3, 0.25 * 60 + 0.75 * 4, 6, 20]])

    def test_a_report_may_be_all_that_a_run_has(self):
        self.write("designs/x/mcpat.txt", mcpat())
        for flag in ("--also", "--stats-files"):
            self.assertEqual(self.values("designs", flag, "mcpat.txt", names=["area", "power"]),
                             [[20, 3.5]])

    def test_a_gate_needs_every_report_whole(self):
        gate = ("check", "runs", "--also", "mcpat.txt", "--max", "power=4")
        self.write("runs/a/mcpat.txt", mcpat())
        self.call(*gate)
        self.write("runs/b/stats.txt", run_text())
        self.assertIn("no file of the run 'b' matches", self.call(*gate, status=1).stderr)
        for text, message in ((mcpat()[:70], "gave no results"), (mcpat()[:-90], "cut short"),
                              (mcpat()[:-97], "Area has no number"),
                              (mcpat() * 2, "a second report"), (mcpat("x"), "mcpat.txt:14: ")):
            self.write("runs/b/mcpat.txt", text)
            self.assertIn(message, self.call(*gate, status=1).stderr)

    def test_two_reports_for_one_run_are_an_error(self):
        self.write("runs/a/mcpat1.txt", mcpat())
        self.write("runs/a/mcpat2.txt", mcpat())
        self.assertRegex(self.refusal("stats", "runs", "--also", "mcpat*", "-s", "area"),
                         "mcpat2.txt: gives the stat mcpat.Processor.Area, and so does .*mcpat1")

    def test_its_figures_are_among_the_usual_columns(self):
        self.write("runs/a/mcpat.txt", mcpat())
        self.assertEqual(self.rows("stats", "runs", "--also", "mcpat.txt")[0]["energy"], "7")
        self.assertEqual(self.call("stats", "runs").stderr, "")

    def test_without_one_it_says_what_is_needed(self):
        self.assertIn("--also", self.call("stats", "runs", "-s", "edp").stderr)


class Also(SourceTest):
    def test_any_json_and_it_is_no_cpu(self):
        self.write("runs/a/mem/dramsim3.json", json.dumps(
            {"0": {"num_cycles": 9000, "read latency": {"20": 5}, "name": "x", "ranks": [1.5, 2]},
             "core": {"numCycles": 7777, "numInsts": 1}}))
        names = ["dramsim3.0.num_cycles", "dramsim3.0.read_latency.20", "dramsim3.0.ranks.1", "ipc"]
        self.assertEqual(self.values("runs", "--also", "mem/*.json", names=names),
                         [[9000, 5, 2, 0.5]])

    def test_csv_as_people_save_it(self):
        for text in ("peak,70.5\nlow,3\n", "name,value\r\npeak,70.5\r\n\r\nbench,mcf\r\nlow,3",
                     "\ufeffHeat;\nStat;Value\npeak;70,5\n;\nlow;3\n", "peak\t70.5\rlow\t3\r",
                     'name,value,unit\n"peak", 70.5 ,C\nlow,3,C\nday,2024-01-02\n',
                     "Value,Name\n70.5,peak\n3,low\n", "peak,low\n70.5,3\n",
                     "bench,peak,low\nmcf,70.5,3\n", "bench,peak,low\n-,C,C\nmcf,70.5,3\n"):
            self.write("runs/a/heat.csv", text)
            self.assertEqual(self.values("runs", "--strict", "--also", "*.csv",
                                         names=["heat.peak", "heat.low"]), [[70.5, 3]], text)

    def test_thousands_are_read_where_they_can_be_nothing_else(self):
        numbers = {"1,234,567": 1234567, "-12,345.5": -12345.5, "12.345,5": 12345.5,
                   "1.234.567": 1234567, "12\u00a0345": 12345, "1 234,25": 1234.25, "1'234": 1234,
                   "0,125": 0.125, "1.234": 1.234, "1234,567": 1234.567}
        self.write("runs/a/n.csv", "".join(f"n{i}\t{text}\n" for i, text in enumerate(numbers)))
        self.assertEqual(self.values("runs", "--strict", "--also", "n.csv",
                                     names=[f"n.n{i}" for i in range(len(numbers))]),
                         [list(numbers.values())])
        for text in "1,23,456", "1.2.3", "12 34", "1,234,56":
            self.write("runs/a/n.csv", f"n\t{text}\nm\t1\n")
            self.assertIn("not a plain number",
                          self.refusal("stats", "runs", "--strict", "--also", "n.csv", "-s", "n.n"))

    def test_json_with_quoted_numbers_or_a_comment(self):
        self.write("runs/a/x.json", '{"k": "2.5"}')
        self.assertEqual(self.values("runs", "--also", "x.json", names=["x.k"]), [[2.5]])
        self.write("runs/a/x.json", '// made today\n{"a": {"k": 2.5}}')
        for flags in ("--also", "x.json"), ("--join", "runs/a/x.json"):
            self.assertIn("JSON has no comments", self.refusal("stats", "runs", "--strict", *flags))

    def test_bad_csv_is_named_with_its_line(self):
        for text, message in (("low,1\npeak,7x\n", "heat.csv:2: '7x' is not"),
                              ('peak,"1,234"\n', "heat.csv:1: '1,234' may have decimals"),
                              ("peak,1\npeak,2\n", "heat.csv:2: heat.peak is given twice"),
                              ("peak,b,c\n1,2,3\n4,5,6\n", "heat.csv:3: .*--join")):
            self.write("runs/a/heat.csv", text)
            self.assertRegex(self.refusal("stats", "runs", "--strict", "--also", "*.csv", "-s",
                                          "heat.peak"), message)

    def test_every_dump_has_the_same_extras(self):
        self.write("runs/a/stats.txt", run_text(10) + run_text(30))
        self.write("runs/a/x.csv", "k,5\n")
        self.assertEqual(self.values("runs", "--also", "x.csv", "--dump", "all", "--delta",
                                     names=["insts", "x.k"]), [[10, 5], [20, 5]])

    def test_a_baseline_keeps_them(self):
        self.write("runs/a/x.csv", "k,5\n")
        self.call("check", "runs", "--also", "x.csv", "--save", "saved.json")
        gate = ("check", "saved.json", "runs", "--also", "x.csv", "--max-rise", "x.k=1%")
        self.call(*gate)
        self.write("runs/a/x.csv", "k,6\n")
        self.call(*gate, status=1)


class OwnFile(SourceTest):
    def test_json_and_csv_need_no_prefix(self):
        for text in ('{"ipc": 1.5, "l2": {"misses": 4}}', "ipc,1.5\nl2.misses,4\n"):
            self.write("own", text)
            self.assertEqual(self.values("own", names=["l2.misses"]), [[4]])

    def test_what_cannot_be_read_is_named(self):
        text = run_text().encode()
        for contents, message in ((lzma.compress(text), "with xz"), (bz2.compress(text), "bzip2"),
                                  (b"\x89HDF\r\n\x1a\n\0\0", "HDF5"), (b"PK\3\4\0", "spreadsheet"),
                                  ("[root]\ntype=Root\n", "configuration"),
                                  ('{"traceEvents": [{"ts": 1}]}', "a profile (chrome)"),
                                  ("main;f 3\nmain;g 4\n", "a profile (folded)"),
                                  ('{"a": 1,\n"b": }', "own:2: ")):
            self.write("own", contents)
            self.assertIn(message, self.refusal("stats", "own"))
        self.write("packed/a/stats.txt.xz", lzma.compress(text))
        self.assertIn("with xz", self.refusal("stats", "packed"))

    def test_other_programs_json_makes_no_job(self):
        self.write("runs/config.json", '{"cores": 2}')
        for _ in range(2):
            self.assertEqual(self.call("stats", "runs", "-o", "runs/stats.json").stderr, "")

    def test_a_small_file_cannot_fill_the_memory(self):
        deep = ('{"' + "k" * 500 + '":') * 50 + "1" + "}" * 50
        for text, message in ((deep, "longer than the limit"),
                              ("[" + "1," * 5000000 + "1]", "limit")):
            self.write("own.gz", gzip.compress(text.encode(), 1))
            self.assertIn(message, self.refusal("stats", "own.gz", preexec_fn=caps(1000, 20)))


class Extract(SourceTest):
    def test_the_first_group_of_the_last_match(self):
        self.write("runs/a/simout", "Score: 1\nScore: 2 (x) Score: 1,234,567.5 (y)\r\ndone\n")
        self.write("jobs.yaml", "root: runs\nextract: {score: 'sim*:Score: (\\S+) \\((.)'}\n")
        self.assertEqual(self.values(names=["score", "r = score / insts"]),
                         [[1234567.5, 1234.5675]])

    def test_mistakes(self):
        self.write("runs/a/simout", "start\nScore: high\n")
        for text, message in (("x", "NAME=GLOB:REGEX"), ("x=simout:Score", "put ( )"),
                              ("x=simout:(", "("), (r"x=simout:Score: (\w+)", "simout:2: "),
                              (r"x=simout:Time (\d+)", "no line matches"),
                              (r"x=absent:(\d)", "no file of the run 'a'"),
                              (r"x=s*:(\d)", "both ")):
            self.assertIn(message,
                          self.refusal("stats", "runs", "--strict", "--extract", text, "-s", "x"))

    def test_a_name_has_one_source(self):
        self.write("runs/a/simout", "5\n")
        for name in ("simTicks", "ipc"):
            self.assertRegex(self.refusal("stats", "runs", "--extract", rf"{name}=simout:(\d)",
                                          "-s", name), "and so does|gives it too")


class Join(SourceTest):
    FLAGS = ("sweep", "--pattern", "{bench}_{size}", "--join", "table")

    def setUp(self):
        super().setUp()
        for name in ("mcf_16kB", "mcf_32kB", "lbm_16kB"):
            self.write(f"sweep/{name}/stats.txt", run_text())

    def test_by_job_or_by_axes_in_any_form(self):
        rows = [{"bench": "mcf", "ref time": 10.5, "suite": "int"},
                {"bench": "lbm", "ref time": 4, "suite": "fp"}]
        for text in ("bench,ref time,suite\nmcf,10.5,int\nlbm,4,fp\ngcc,1,int\n",
                     "\ufeffSPEC;;\r\nBench;ref time;suite\r\nmcf;10,5;int\r\n;;\r\nlbm;4;fp\r\n",
                     ",job,ref_time,suite\n0,mcf_16kB,10.5,int\n1,mcf_32kB,10.5,int\n"
                     "2,lbm_16kB,4,fp\n",
                     "bench\tsize\tref_time\tsuite\nmcf\t16384\t10.5\tint\nmcf\t32KiB\t10.5\tint\n"
                     "lbm\t16kB\t4\tfp\n",
                     json.dumps(rows), json.dumps({row.pop("bench"): row for row in rows})):
            self.write("table", text)
            self.assertEqual(self.values(*self.FLAGS, names=["r = ref_time / seconds"]),
                             [[2], [5.25], [5.25]], text)
            self.assertEqual(self.values(*self.FLAGS, "--where", "suite=fp", names=["ref_time"]),
                             [[4]])

    def test_it_can_supply_area_and_power(self):
        self.write("study/costs.csv", "size,area,power\n16kB,1,2\n32kB,3,4\n")
        self.write("study/jobs.yaml",
                   "root: ../sweep\npattern: '{bench}_{size}'\njoin: costs.csv\n")
        self.assertEqual(self.values("-j", "study/jobs.yaml", names=["area", "energy"]),
                         [[1, 4], [1, 4], [3, 8]])

    def test_a_job_without_a_row_is_named(self):
        self.write("table", "bench,k\nmcf,1\n")
        self.assertIn("no row for 1 of the 3 jobs, such as 'lbm_16kB'",
                      self.call("check", *self.FLAGS, "--min", "k=0.5", status=1).stderr)

    def test_mistakes(self):
        for text, message in (("bench,k\ngcc,1\n", "no row matches any job"),
                              ("bench,k\nmcf,1\nlbm,1\nmcf,2\n", "table:4: a second row for"),
                              ("name,k\nmcf,1\n", "no column is named 'job' or after an axis"),
                              ("bench,k\nmcf,1\nlbm,1O\ngcc,2\n", "table:3: '1O' is no number"),
                              ("bench,k,k\n", "two columns 'k'"),
                              ("bench,k\nmcf,1,2\n", "table:2: the row has 3 fields")):
            self.write("table", text)
            self.assertIn(message, self.refusal("stats", *self.FLAGS, "-s", "k"))
        self.write("table", "bench,k\nmcf,1\n")
        self.assertIn("has a 'k' already", self.refusal("jobs", *self.FLAGS, "--join", "table"))


class Attributes(SourceTest):
    def test_they_are_operands(self):
        self.write("jobs.yaml", "root: runs\ngroups:\n- name: model\n"
                   "  options: [{name: a, width: 4, cache: 2kB, area: 9}]\n")
        self.assertEqual(self.values(names=["use = ipc / width", "cache", "x = area"]),
                         [[0.125, 2048, 9]])
        self.assertEqual(by(self.rows("stats", "-s", "width"), "job")["a"]["width"], "4")
