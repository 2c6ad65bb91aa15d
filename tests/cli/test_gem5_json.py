"""gem5's stats.json and config.json give the names and values of stats.txt and config.ini."""
import gzip
import json
import math
import shutil

from stats_support import reference
from support import DATA, CliTest, by

# One run of tests/data/kernels.c on a TimingSimple CPU, which gem5 v24.0.0.1 wrote in both forms.
SAMPLE = DATA / "gem5-json"


def scalar(value, unit="Count"):
    return {"value": float(value), "type": "Scalar", "unit": unit, "description": "",
            "datatype": "f64"}


def group(kind="Group", **members):
    return {"type": kind, "time_conversion": None, **members}


def vector(**values):
    return group("Vector", **{name.replace("_", "."): scalar(n) for name, n in values.items()})


def distribution(counts, size, low, high, total, logs=0.0, overflow=0):
    return {"value": counts, "type": "Distribution", "min": low, "max": high, "bin_size": size,
            "num_bins": len(counts), "sum": total, "sum_squared": 9000, "underflow": 0,
            "overflow": overflow, "logs": logs}


class Sample(CliTest):
    def setUp(self):
        super().setUp()
        for form, names in (("json", ("stats.json", "config.json")),
                            ("text", ("stats.txt", "config.ini"))):
            (self.dir / form / "run").mkdir(parents=True)
            for name in names:
                shutil.copy(SAMPLE / f"{name}.gz", self.dir / form / "run")

    def test_every_stat_that_both_have_agrees(self):
        text = self.write("plain", gzip.decompress((SAMPLE / "stats.txt.gz").read_bytes()))
        expected, = reference(text)
        row, = self.rows("stats", "json", "-s", "**")
        shared = [name for name in expected if name in row and not name.startswith("host")]
        self.assertGreater(len(shared), 120)
        for name in shared:
            self.assertTrue(row[name] == expected[name] == "nan" or math.isclose(
                float(row[name]), expected[name], rel_tol=1e-6, abs_tol=1e-6), name)

    def test_the_tables_are_the_same(self):
        flags = ["--config", "l1d=system.cpu.dcache.size", "--config", "mode=system.mem_mode"]
        for name in ("cycles", "seconds", "dram_bandwidth", "rate = simInsts / cycles",
                     "system.cpu.dcache.writebacks::total", "system.membus.transDist::ReadResp"):
            flags += ["-s", name]
        from_json, = self.rows("stats", "json", *flags)
        self.assertEqual([from_json], self.rows("stats", "text", *flags))
        self.assertNotIn("", from_json.values())

    def test_what_v24_leaves_out_is_empty_and_explained(self):
        result = self.call("stats", "json", "-s", "cycles", "-s", "ipc", "--format", "csv")
        self.assertRegex(result.stdout, r"run,ok,\d+,\n")
        self.assertIn("its stats.txt has them", result.stderr)

    def test_no_parameter_differs(self):
        findings = self.rows("jobs", ".", "--audit")
        self.assertEqual([row for row in findings if row["finding"] == "varies"], [])
        only_in_one = {row["parameter"] for row in findings if row["finding"] == "only_in_some"}
        self.assertNotIn("system.cpu.dcache.mem_side", only_in_one)
        self.assertLess(len(only_in_one), 10)

    def test_stats_txt_comes_first_unless_it_is_empty(self):
        shutil.copy(SAMPLE / "stats.json.gz", self.dir / "text/run")
        self.assertNotEqual(self.rows("stats", "text", "-s", "ipc")[0]["ipc"], "")
        self.write("json/run/stats.txt", "")
        self.assertEqual(self.rows("stats", "json", "-s", "cycles")[0]["status"], "ok")


class Layouts(CliTest):
    def values(self, top, *names, **options):
        self.write("run/stats.json", json.dumps(
            {"creation_time": "", "time_conversion": None, "simulated_begin_time": 500,
             "simulated_end_time": 2500, **top}, **options))
        row, = self.rows("stats", "run", *(f"--stat={name}" for name in names))
        return [float(value) for value in list(row.values())[2:]]

    def test_v21_to_v23_have_the_groups_and_none_of_the_formulas(self):
        dcache = group(ReadReq=group(hits=vector(cpu_data=60, other=0),
                                     misses=vector(cpu_data=10, other=0)),
                       WriteReq=group(hits=vector(cpu_data=20, other=0),
                                      misses=vector(cpu_data=10, other=0)),
                       HardPFReq=group(misses=vector(cpu_data=0, other=5)))
        top = {"system": group(cpu=group(numCycles=scalar(400), committedInsts=vector(**{"0": 200}),
                                         dcache=dcache))}
        for options in ({"indent": 4}, {"sort_keys": True}):
            self.assertEqual(self.values(top, "ipc", "simTicks", "seconds", "l1d_miss_rate",
                                         "l1d_mpki", "system.cpu.dcache.overallMisses::total",
                                         **options), [0.5, 2000, 2e-9, 0.2, 100, 25])

    def test_v24_names_the_items_of_a_list(self):
        cpus = [group("SimObject", name=f"cpu{n}", numCycles=scalar(n + 1)) for n in range(2)]
        top = {"system": group("SimObject", cpu=group("SimObjectVector", value=cpus))}
        for options in ({}, {"sort_keys": True}):
            self.assertEqual(self.values(top, "system.cpu0.numCycles", "system.cpu1.numCycles",
                                         **options), [1, 2])

    def test_distributions(self):
        top = {"x": group(histogram=distribution([2, 6, 0, 2], 8, 0, 31, 120, logs=5),
                          seen=distribution([0, 3, 1], 10, 12, 99, 150, overflow=1),
                          shifted=distribution([0, 4], 1, 6, 6, 24))}
        self.assertEqual(self.values(top, "x.histogram::8-15", "x.histogram::mean",
                                     "p = percentile({x.histogram}, 50)", "x.seen::10-19",
                                     "x.seen::samples", "x.shifted::6"), [6, 12, 12, 3, 5, 4])

    def test_a_file_that_was_cut_is_truncated(self):
        whole = gzip.decompress((SAMPLE / "stats.json.gz").read_bytes())
        self.write("runs/a/stats.json", whole[:9000])
        shutil.copytree(SAMPLE, self.dir / "runs/b")
        self.assertEqual(by(self.rows("stats", "runs"), "job")["a"]["status"], "truncated")
