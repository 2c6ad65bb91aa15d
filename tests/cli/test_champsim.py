"""ChampSim's text and JSON, laid out here as each version's source prints them."""
import gzip
import json

from support import CliTest, by

BANNER = "\n*** ChampSim Multicore Out-of-Order Simulator ***\n"
HEARTBEAT = "Heartbeat CPU 0 instructions: 10 cycles: 7 heartbeat IPC: 1.4 cumulative IPC: 1.4\n"
CORES = [(3000, 7000), (3001, 2000)]  # instructions, cycles
# Of core 0; core 1 has twice as many. Each is (hits, misses).
CACHES = {
    "L1D": {"load": (900, 60), "store": (300, 30), "prefetch": (5, 50)},
    "L2C": {"load": (40, 20), "store": (18, 12), "prefetch": (1, 9), "writeback": (7, 3)},
    "LLC": {"load": (11, 9), "store": (6, 6), "prefetch": (2, 4), "writeback": (1, 1)},
}


def counts(cache, cpu, era):
    """By the names of that era. Since 2023, a store is a WRITE at the first level."""
    names = {"load": "LOAD", "store": "WRITE" if era > 2022 and cache == "L1D" else "RFO",
             "prefetch": "PREFETCH", "writeback": "WRITE" if era > 2022 else "WRITEBACK"}
    rows = dict.fromkeys(["LOAD", "RFO", "PREFETCH", names["writeback"]], (0, 0))
    rows.update({names[kind]: (hits * (cpu + 1), misses * (cpu + 1))
                 for kind, (hits, misses) in CACHES[cache].items()})
    return rows


def cache_block(name, rows, era):
    total = tuple(map(sum, zip(*rows.values())))
    merges = f" MSHR_MERGE: {1:10}" * (era > 2023)
    return "".join(
        f"{name} {kind:12} ACCESS: {hits + misses:10}  HIT: {hits:10}  MISS: {misses:10}{merges}\n"
        for kind, (hits, misses) in {"TOTAL": total, **rows}.items()) + (
        f"{name} PREFETCH  REQUESTED: {8:10}  ISSUED: {7:10}  USEFUL: {5:10}  USELESS: {2:10}\n"
        f"{name} AVERAGE MISS LATENCY: {'-nan' if name.endswith('LLC') else 12.5} cycles\n")


def results(n_cpus, era, scale=1):
    cpus = range(n_cpus)
    totals = [f"\nCPU {cpu} cumulative IPC: {insts / cycles:.4g} instructions: {insts * scale} "
              f"cycles: {cycles}\n" for cpu, (insts, cycles) in zip(cpus, CORES)]
    branches = [f"CPU {cpu} Branch Prediction Accuracy: 95% MPKI: 10 Average ROB Occupancy at "
                "Mispredict: 33.5\nBranch type MPKI\nBRANCH_CONDITIONAL: 10\n" for cpu in cpus]

    def block(cache, cpu, owner):
        name = cache if cache == "LLC" or era < 2022 else f"cpu{owner}_{cache}"
        rows = counts(cache, cpu, era)
        if cache != "LLC" and cpu != owner:
            rows = dict.fromkeys(rows, (0, 0))
        return cache_block(f"cpu{cpu}->{name}" if era > 2023 else name, rows, era)

    if era <= 2022:
        text = "".join(totals[cpu] + "".join(block(cache, cpu, cpu) for cache in CACHES)
                       for cpu in cpus)
        return text, ("\nDRAM Statistics\n CHANNEL 0\n RQ ROW_BUFFER_HIT: 4  ROW_BUFFER_MISS: 5\n"
                      " DBUS_CONGESTED: 9\n WQ ROW_BUFFER_HIT: 6  ROW_BUFFER_MISS: 7  FULL: 0\n\n"
                      " AVG_CONGESTED_CYCLE: 3\n\n" + "".join(branches))
    text = "".join(totals[cpu] + branches[cpu] for cpu in cpus)
    text += "".join(block("LLC", cpu, 0) for cpu in cpus)
    text += "".join(block(cache, cpu, owner) for owner in cpus for cache in ("L2C", "L1D")
                    for cpu in (cpus if era == 2023 else [owner]))
    return text, ("\nDRAM Statistics\n\nChannel 0 RQ ROW_BUFFER_HIT: 4\n  ROW_BUFFER_MISS: 5\n"
                  "  AVG DBUS CONGESTED CYCLE: 3\n" + "Channel 0 " * (era > 2023) +
                  "WQ ROW_BUFFER_HIT: 6\n  ROW_BUFFER_MISS: 7\n  FULL: 0\n")


def log(n_cpus=1, era=2024, heartbeats=3, scale=1):
    whole = "\nTotal Simulation Statistics (not including warmup)\n" + results(n_cpus, era, 9)[0]
    return (BANNER + HEARTBEAT * heartbeats + "\nChampSim completed all CPUs\n" +
            whole * (n_cpus > 1) + "\nRegion of Interest Statistics\n" +
            "".join(results(n_cpus, era, scale)) + "my prefetcher: FULL: 99\n")


def as_json(n_cpus):
    def cache(name, owner):
        lists = {}
        for cpu in range(n_cpus):
            for kind, pair in counts(name, cpu, 2024).items():
                for key, count in zip(("hit", "miss"), pair):
                    lists.setdefault(kind, {}).setdefault(key, []).append(
                        count * (owner in (cpu, None)))
        return {**lists, "miss latency": None, "prefetch issued": 7}

    roi = {"LLC": cache("LLC", None),
           "DRAM": [{"RQ ROW_BUFFER_HIT": 4, "WQ ROW_BUFFER_MISS": 7}],
           "cores": [{"instructions": insts, "cycles": cycles,
                      "mispredict": {"BRANCH_CONDITIONAL": 20, "BRANCH_RETURN": 10}}
                     for insts, cycles in CORES[:n_cpus]],
           **{f"cpu{cpu}_{name}": cache(name, cpu)
              for cpu in range(n_cpus) for name in ("L1D", "L2C")}}
    return json.dumps([{"name": "Simulation", "roi": roi, "sim": {}, "traces": []}], sort_keys=True)


def outputs(n_cpus):
    return {"json": as_json(n_cpus), **{era: log(n_cpus, era) for era in (2020, 2022, 2023, 2024)}}


class ChampSim(CliTest):
    def assert_values(self, text, expected, *flags):
        self.write("run.out", text)
        row, = self.rows("stats", "run.out", *flags, *(f"--stat={name}" for name in expected))
        for name, value in expected.items():
            self.assertAlmostEqual(float(row[name]), value, 9, name)

    def test_one_core_in_every_version(self):
        for era, text in outputs(1).items():
            with self.subTest(era):
                self.assert_values(text, {
                    "cpu0.instructions": 3000, "cpu0.ipc": 3 / 7, "cpu0.L1D.LOAD.miss": 60,
                    "LLC.TOTAL.access": 40, "cpu0.L2C.prefetch.issued": 7,
                    "DRAM.channel0.RQ.row_buffer_hit": 4, "DRAM.channel0.WQ.row_buffer_miss": 7,
                    "ipc": 3 / 7, "cpi": 7 / 3, "l1d_mpki": 30, "l1d_miss_rate": 90 / 1290,
                    "l2_mpki": 32 / 3, "llc_mpki": 5, "branch_mpki": 10})

    def test_two_cores_in_every_version(self):
        for era, text in outputs(2).items():
            with self.subTest(era):
                self.assert_values(text, {
                    "cpu1.cycles": 2000, "cpu0.L1D.LOAD.miss": 60, "cpu1.L1D.LOAD.miss": 120,
                    "LLC.TOTAL.access": 120, "LLC.demand.miss::cpu1": 30, "insts": 6001,
                    "cpu1.L2C.prefetch.issued": 7, "llc_mpki": 45000 / 6001})
                self.assert_values(text, {"ipc": 3001 / 2000, "l1d_mpki": 180000 / 3001,
                                          "llc_mpki": 30000 / 3001}, "-C", 1)

    def test_the_text_gives_the_branch_miss_rate(self):
        self.assert_values(log(), {"branch_miss_rate": 0.05, "cpu0.BRANCH_CONDITIONAL.mpki": 10})

    def test_however_the_log_was_saved(self):
        long = log(heartbeats=9000)
        for text in (long, gzip.compress(long.encode()), long.replace("\n", "\r\n"),
                     "module load gcc\n" * 500 + long, long + "epilogue\n" * 40000,
                     log(scale=2) + long, long + as_json(1)):
            self.assert_values(text, {"insts": 3000, "DRAM.channel0.WQ.full": 0})

    def test_the_replacement_championships_build_prints_only_the_llc(self):
        self.assert_values(
            BANNER + "Region of Interest Statistics\nCPU 0 cummulative IPC: 1 instructions: 3000 "
            "cycles: 3000\n" + cache_block("LLC", counts("LLC", 0, 2017), 2017), {"llc_mpki": 5})

    def test_a_run_that_did_not_finish_is_truncated(self):
        whole = log(2)
        start = whole.index("Region")
        cuts = [len(BANNER), start, start + 70, whole.index("DRAM S"), whole.index("FULL") + 7]
        texts = [whole[:cut] for cut in cuts] + [
            whole + BANNER + HEARTBEAT, log(scale=0), as_json(1)[:-20],
            "[VMEM] WARNING: physical memory size is smaller than virtual memory size.\n"]
        for number, text in enumerate(texts):
            self.write(f"logs/{number}.log", text)
        self.write("logs/whole.log", whole)
        flags = ("logs", "--stats-files", "*.log", "--each-file")
        rows = by(self.rows("stats", *flags, "-s", "insts"), "job")
        self.assertEqual(rows.pop("whole")["status"], "ok")
        self.assertEqual([(row["status"], row["insts"]) for row in rows.values()],
                         [("truncated", "")] * len(texts))
        self.call("check", *flags, "--min", "insts=1", status=1)

    def test_a_broken_count_is_named_with_its_line(self):
        text = log().replace("cycles: 7000", "cycles: 7x00")
        self.write("run.out", text)
        line = text[:text.index("7x00")].count("\n") + 1
        self.assertIn(f"run.out:{line}: no count follows 'cycles:'",
                      self.refusal("stats", "run.out"))


class EachFile(CliTest):
    FLAGS = ("--stats-files", "*.log", "--each-file")

    def setUp(self):
        super().setUp()
        self.write("logs/base/605.mcf_s.log", log())
        self.write("logs/base/lbm.log.gz", gzip.compress(log().encode()))
        self.write("logs/new/605.mcf_s.log", log(scale=2))
        self.write("logs/new/lbm.log", log(scale=8))

    def test_a_speed_up_over_traces(self):
        rows = self.rows("stats", "logs", *self.FLAGS, "--pattern", "{config}/{trace}", "-s", "ipc",
                         "--normalize", "config=base", "--group-by", "config")
        self.assertAlmostEqual(float(by(rows, "config")["new"]["ipc"]), 4)

    def test_a_gate_pairs_the_files(self):
        self.call("check", "logs/base", "logs/new", *self.FLAGS, "--max-drop", "ipc=1%")
        self.call("check", "logs/new", "logs/base", *self.FLAGS, "--max-drop", "ipc=1%", status=1)
        self.call("report", "logs", *self.FLAGS, "-o", "page.html")
        self.assertIn("605.mcf_s", (self.dir / "page.html").read_text())

    def test_a_job_file_knows_which_logs_are_missing(self):
        self.write("jobs.yaml", "root: logs\nfiles: {stats: '*.log'}\neach_file: true\n"
                   "dir: '{config}/{trace}'\ngroups:\n- {name: config, options: [new]}\n"
                   "- {name: trace, options: [lbm, gcc]}\n")
        rows = self.rows("stats", "-s", "insts")
        self.assertEqual([(row["insts"], row["status"]) for row in rows],
                         [("24000", "ok"), ("", "missing")])

    def test_each_job_has_its_own_extras(self):
        self.write("logs/new/lbm.heat.csv", "peak,70\n")
        self.write("logs/new/605.mcf_s.heat.csv", "peak,50\n")
        rows = self.rows("stats", "logs/new", *self.FLAGS, "--also", "*.csv", "-s", "heat.peak",
                         "--extract", r"n=*.log:instructions: (\d+)", "-s", "n")
        self.assertEqual([(row["job"], row["heat.peak"], row["n"]) for row in rows],
                         [("605.mcf_s", "50", "6000"), ("lbm", "70", "24000")])

    def test_it_needs_a_glob(self):
        self.assertIn("needs --stats-files", self.refusal("stats", "logs", "--each-file"))
