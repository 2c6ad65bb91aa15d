"""`stats` on other groups' runs from 2006 on, against the figures that they published."""
import csv
import re

from stats_support import StatsTest, reference
from support import CORPUS, by, needs_corpus

SWEEPS = CORPUS / "public" / "gem5" / "sweeps"
SPEC = SWEEPS / "spec-cache-v21"
FACTORIAL = SWEEPS / "o3-factorial-v23"


@needs_corpus
class Published(StatsTest):
    def test_spec_cpis(self):
        rows = self.rows("stats", SPEC / "spec_results", "-s", "cpi")
        self.assertEqual({row["job"]: float(row["cpi"]) for row in rows},
                         {"specbzip": 1.679650, "specmcf": 1.299095, "spechmmer": 1.187917,
                          "specsjeng": 10.270554, "speclibm": 3.493415})

    def test_spec_weighted_equally(self):
        self.write("w.csv", "".join(f"{run.name},0.2\n" for run in SPEC.glob("spec_results/*/")))
        row, = self.rows("stats", SPEC / "spec_results", "-s", "ipc", "--weights", "w.csv")
        self.assertEqual(round(float(row["ipc"]), 3), 0.279)

    def test_cpi_against_a_size_from_the_configuration(self):
        rows = self.rows("stats", SPEC, "--include", "l1d_size", "-s", "system.cpu.cpi",
                         "--config", "l1d=system.cpu.dcache.size")
        self.assertEqual({int(row["l1d"]) // 1024: float(row["system.cpu.cpi"]) for row in rows},
                         {16: 1.672106, 32: 1.638240, 64: 1.603996, 128: 1.576537, 256: 1.547263})

    def test_ipc_of_the_factorial_sweep(self):
        rows = by(self.rows("stats", FACTORIAL / "experiments", "-s", "ipc"), "job")
        with (FACTORIAL / "experiments_summary.csv").open() as file:
            published = {row["experiment"]: float(row["IPC"]) for row in csv.DictReader(file)
                         if row["IPC"] and row["experiment"] in rows}
        self.assertEqual(len(published), 128)
        self.assertEqual({job: float(row["ipc"]) for job, row in rows.items() if row["ipc"]},
                         published)
        self.assertEqual([row["status"] for row in rows.values() if not row["ipc"]], ["empty"] * 4)

    def test_speed_up_of_a_prefetcher(self):
        rows = self.rows("stats", FACTORIAL / "experiments", "--pattern", "{rest}_pf{pf}_rp{rp}",
                         "-s", "ipc", "--normalize", "pf=none", "--group-by", "pf")
        stride = by(rows, "pf")["stride"]
        self.assertEqual((round(float(stride["ipc"]), 4), stride["n"]), (1.1604, "40"))

    def test_identical_pairs(self):
        twins = [row["jobs"].split(" | ") for row in self.rows("jobs", FACTORIAL, "--audit")
                 if row["finding"] == "same_results"]
        self.assertEqual(len(twins), 27)
        for first, second in twins:
            self.assertEqual(first.replace("bpTournamentBP", "bpnone"), second)

    def test_mpki_of_a_region_of_interest(self):
        run = SWEEPS / "parsec-multidump-2016/blackscholes/simsmall/256kB/8way/LRU/4c"
        row, = self.rows("stats", run, "--dump", "3", "-s", "l1d_mpki")
        self.assertEqual(round(float(row["l1d_mpki"]), 4), 1.9558)

    def test_instructions_of_each_interval(self):
        for run, flags in (("reset", []), ("cumulative", ["--delta"])):
            rows = self.rows("stats", CORPUS / "own/gem5/dumps" / run, "--dump", "all", *flags)
            self.assertEqual([int(row["insts"]) for row in rows], [3080, 10880, 15302, 17893, 2143])


@needs_corpus
class Eras(StatsTest):
    def test_every_line_of_every_file_comes_back(self):
        paths = [path for path in sorted(CORPUS.rglob("*stats.txt")) if path.stat().st_size]
        self.assertGreater(len(paths), 250)
        for path in paths:
            self.assert_round_trip(path)

    def test_ipc_is_gem5s_own_where_one_core_printed_it(self):
        eras = SWEEPS.parent / "eras"
        n_printed = 0
        for row in self.rows("stats", eras, "-s", "insts", "-s", "ipc"):
            path, = (eras / row["job"]).glob("*stats.txt")
            last = (reference(path) or [{}])[-1]
            cycles = [value for name, value in last.items() if name.endswith(".numCycles")]
            self.assertEqual(bool(row["insts"]), bool(cycles), row)
            self.assertEqual(bool(row["ipc"]), any(cycles), row)
            printed = [value for name, value in last.items()
                       if re.search(r"(cpu|core)\.(ipc|ipc_total)$", name)]
            if len(cycles) == 1 and printed:
                n_printed += 1
                self.assertEqual(float(row["ipc"]), float(printed[-1]), row)
        self.assertGreater(n_printed, 10)
