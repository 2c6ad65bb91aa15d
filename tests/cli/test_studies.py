"""Published studies, each from its raw output to its answer in one command."""
import shutil

from support import CORPUS, CliTest, by, needs_corpus

PUBLIC = CORPUS / "public"
STUDIES = PUBLIC / "gem5" / "studies"
LOGS = (PUBLIC / "champsim", "--stats-files", "*.log", "--each-file")


@needs_corpus
class Studies(CliTest):
    def assert_column(self, name, expected, *arguments, key="job", scale=1):
        rows = by(self.rows("stats", *arguments), key)
        self.assertEqual({job: round(float(rows[job][name]) * scale, 6) for job in expected},
                         expected)

    def test_champsims_region_of_interest(self):
        expected = {"insts": 200000007, "cycles": 297283014, "ipc": 0.67276, "cpu0.ipc": 0.67276,
                    "LLC.TOTAL.miss": 7356150, "cpu0.L1D.LOAD.miss": 12632884}
        row, = self.rows("stats", PUBLIC / "champsim/baseline/605.mcf_s-1536B.log",
                         *(f"--stat={name}" for name in expected))
        self.assertEqual({name: round(float(row[name]), 6) for name in expected}, expected)

    def test_a_prefetchers_mean_speed_up(self):
        self.assert_column("ipc", {"berti": 1.052321}, *LOGS, "--pattern", "{config}/{trace}", "-s",
                           "ipc", "--normalize", "config=baseline", "--group-by", "config")

    def test_a_run_that_never_started(self):
        row = by(self.rows("stats", *LOGS, "-s", "ipc"), "job")["crashed"]
        self.assertEqual((row["status"], row["ipc"]), ("truncated", ""))

    def test_simpoints_in_gem5s_order(self):
        self.assert_column("ipc", {"all": 1.251637}, STUDIES / "simpoint", "-s", "ipc",
                           "--weights", STUDIES / "simpoint/results.weights")
        self.assert_column("ipc", {"simpoint-whole": 1.247741}, STUDIES / "simpoint-whole", "-s",
                           "ipc")

    def test_an_axis_from_config_json(self):
        self.assert_column("ipc", {"40": 0.603666, "30": 0.462406}, STUDIES / "cores", "-s", "ipc",
                           "--config", "rob=board.processor.cores.core.numROBEntries", key="rob")

    def test_a_gpus_time(self):
        self.assert_column("gpu_seconds", {"mfma-outdyn": 35.701997, "mfma-outsimple": 64.524997},
                           STUDIES / "gpu", "-s", "gpu_seconds", scale=1e6)

    def test_tail_latency(self):
        self.assert_column("p99", {"MESI_Two_Level": 1172.906667, "MOESI_hammer": 877.498182,
                                   "MOESI_CMP_directory": 1483.807347,
                                   "MOESI_CMP_token": 1467.875556}, STUDIES / "ruby", "-s",
                           "p99 = percentile({system.ruby.latency_hist_seqr}, 99)")

    def test_area_and_power(self):
        flags = (PUBLIC / "mcpat", "--also", "mcpat.txt", "-s", "area", "-s", "power")
        self.assert_column("area", {"Xeon": 410.507, "ARM_A9_2GHz": 5.39698, "T2": 262.515}, *flags)
        self.assert_column("power", {"Xeon": 109.7518, "ARM_A9_2GHz": 3.069217, "T2": 57.4299},
                           *flags)

    def test_energy_and_delay(self):
        (self.dir / "run").mkdir()
        shutil.copy(PUBLIC / "mcpat/Xeon/mcpat.txt", self.dir / "run")
        text = shutil.copy(STUDIES / "cores/big-proc/stats.txt", self.dir / "run")
        with open(text) as lines:
            seconds = next(int(line.split()[1]) for line in lines if "simTicks" in line) / 1e12
        row, = self.rows("stats", "run", "--also", "mcpat*.txt", "-s", "energy", "-s", "edp")
        self.assertAlmostEqual(float(row["energy"]) / (109.7518 * seconds), 1)
        self.assertAlmostEqual(float(row["edp"]) / (109.7518 * seconds ** 2), 1)
