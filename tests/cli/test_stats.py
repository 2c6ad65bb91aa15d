"""`stats`: reading every kind of stats.txt, and choosing stats and dumps."""
import gzip
import json
import subprocess

from stats_support import BEGIN, CACHE_SWEEP, END, StatsTest, cpu, dump, number, reference
from support import by, caps, needs_program

REAL = CACHE_SWEEP / "4kB" / "O3" / "1" / "stats.txt"


class Reading(StatsTest):
    def listed(self, lines):
        self.write("runs/a/stats.txt", BEGIN + lines + END)
        return {row["name"]: row["value"] for row in self.stats("--list")}

    def test_every_line_of_a_real_run_comes_back(self):
        self.assert_round_trip(REAL)

    def test_values_keep_their_kind(self):
        self.assertEqual(self.listed(
            "ticks 18446744073709551615 # past 2^53\nsmall 0.000001\nbelow -3.5\nlarge 1.5e+30\n"
            "a nan\nb -inf\nc no_value # old\nd <err: div-0> # older\nshare::x 7 70.00% 70.00%\n"),
            {"ticks": "18446744073709551615", "small": "0.000001", "below": "-3.5",
             "large": "1.5e+30", "a": "nan", "b": "-inf", "c": "nan", "d": "nan", "share::x": "7"})

    def test_rubys_one_line_vectors_become_elements(self):
        self.assertEqual(self.listed("delay | 12 40.00% 40.00% | 18 60.00% 100.00% # a | b\n"
                                     "delay::total 30\n"),
                         {"delay::0": "12", "delay::1": "18", "delay::total": "30"})

    def test_buckets_of_2006_belong_to_their_histogram(self):
        self.assertEqual(self.listed("rate.start_dist # doc\nrate.samples 9\n"
                                     "     0     4   4444.44%\n     1     5   5555.55%\n"
                                     "rate.end_dist\n"),
                         {"rate.samples": "9", "rate::0": "4", "rate::1": "5"})

    def test_a_name_that_occurs_twice_is_numbered_and_warned_of(self):
        self.write("runs/a/stats.txt", BEGIN + "x 1\nx 2\n" + END)
        row, = self.stats("-s", "x", "-s", "x#2")
        self.assertEqual((row["x"], row["x#2"]), ("1", "2"))
        for name in ("x", "x#2"):
            self.assertIn("x occurs twice", self.warnings("-s", name))

    def test_list_gives_units_and_descriptions(self):
        row, = self.rows("stats", REAL, "--list", "system.cpu.ipc*")
        self.assertEqual((row["unit"], row["description"]),
                         ("Count/Cycle", "IPC: instructions per cycle (core level)"))

    def test_list_finds_by_word_or_by_glob(self):
        self.run_with("a", {"l2.Misses": 1, "l2.hits": 2, "cpu.l1.misses": 3})
        self.assertEqual(self.column("name", "--list", "miss"), ["l2.Misses", "cpu.l1.misses"])
        self.assertEqual(self.column("name", "--list=*.*s"), ["l2.Misses", "l2.hits"])
        self.assertEqual(self.column("name", "--list", "*hit*"), ["l2.hits"])
        self.assertEqual(len(self.rows("stats", "--list", "runs")), 3)
        self.assertIn("'zz'", self.refusal("stats", "runs", "--list", "zz"))

    def test_the_form_of_a_file_changes_no_number(self):
        text = REAL.read_bytes()
        self.write("runs/plain/stats.txt", text)
        self.write("runs/crlf/stats.txt", text.replace(b"\n", b"\r\n"))
        self.write("runs/mark/stats.txt", b"\xef\xbb\xbf" + text.lstrip())
        self.write("runs/é é/m5stats.txt.gz", gzip.compress(text))
        self.write("runs/open/stats.txt", text.rstrip())
        self.write("runs/chatter/stats.txt", text + b"Exiting @ tick 5\n")
        expected = reference(REAL)[0]
        rows = self.stats("-s", "**")
        self.assertIn("é é", by(rows, "job"))
        for row in rows:
            self.assertEqual({name: number(row[name]) for name in list(row)[2:]}, expected)

    @needs_program("zstd")
    def test_zstd_through_a_pipe(self):
        packed = subprocess.run(["zstd", "-c", REAL], capture_output=True, check=True).stdout
        row, = self.rows("stats", "-", "-s", "ipc", stdin=packed)
        self.assertEqual(row["ipc"], "0.135625")

    def test_a_large_file_is_read_in_little_memory_by_any_number_of_threads(self):
        filler = dump({f"system.unit{i}.count": f"{i} # {'words ' * 12}" for i in range(150)})
        self.write("runs/a/stats.txt", "".join(
            filler.replace(END, f"index {i}\n{END}") for i in range(1500)))
        for threads in (1, 3):
            rows = self.stats("-s", "index", "--dump", "all", "--threads", threads,
                              preexec_fn=caps(100, 20))
            self.assertEqual([(row["dump"], row["index"]) for row in rows],
                             [(str(i + 1), str(i)) for i in range(1500)])
            row, = self.stats("--varying", "--dump", "all", "--threads", threads)
            self.assertEqual(list(row.values())[:3], ["index", "0", "1499"])


class FailedRuns(StatsTest):
    def setUp(self):
        super().setUp()
        self.write("jobs.yaml", "root: runs\ngroups: [{name: k, options: [a, cut, empty, gone]}]")
        self.run_with("a", {"x": 1})
        self.write("runs/cut/stats.txt", dump({"x": 2}) + BEGIN + "x 12")
        self.write("runs/empty/stats.txt", "")

    def test_each_keeps_its_row_with_empty_cells(self):
        self.assertEqual([list(row.values()) for row in self.rows("stats", "-s", "x")],
                         [["a", "a", "ok", "1"], ["cut", "cut", "truncated", ""],
                          ["empty", "empty", "empty", ""], ["gone", "gone", "missing", ""]])
        table = json.loads(self.call("stats", "-s", "x", "--format", "json").stdout)
        self.assertEqual([row["x"] for row in table], [1, None, None, None])

    def test_strict_refuses_them_and_so_does_having_nothing_else(self):
        self.assertIn("3 of 4 runs", self.refusal("stats", "-s", "x", "--strict"))
        self.assertIn("no run could be read", self.refusal("stats", "runs/empty"))

    def test_whole_dumps_before_a_cut_can_still_be_chosen(self):
        rows = self.rows("stats", "runs/cut", "-s", "x", "--dump", "all")
        self.assertEqual([(row["dump"], row["status"], row["x"]) for row in rows],
                         [("1", "ok", "2"), ("2", "truncated", "")])

    def test_lost_bytes_and_lost_begin_lines_spoil_the_dumps_from_there_on(self):
        whole = dump({"simTicks": 5, **{f"counter{i}": i for i in range(20)}, "x": 1})
        for second, cause in ((whole[:300] + "\0" * 400 + whole[700:], "NUL bytes"),
                              ("\0" * len(whole), "NUL bytes"),
                              (whole.replace("Begin Sim", "Beg#n Sim"), "lost its Begin line"),
                              (whole[200:], "lost its Begin line")):
            for rest in ("", whole):
                self.write("runs/cut/stats.txt", whole + second + rest)
                self.assertIn(cause, self.refusal("stats", "runs/cut", "-s", "x"))
                row, = self.rows("stats", "runs/cut", "-s", "x", "--dump", "1")
                self.assertEqual((row["status"], row["x"]), ("ok", "1"))

    def test_small_files_that_unpack_past_a_limit_are_refused(self):
        for text, cause in ((BEGIN + "x 1\n" * 10**6, "1000 lines with one name"),
                            (BEGIN + "x " + "|" * 10**6 + "\n", "65536 values on one line"),
                            (BEGIN * (10**6 + 1), "1000000 dumps")):
            self.write("big/stats.txt.gz", gzip.compress((text + END).encode(), 1))
            self.assertIn(cause, self.refusal("stats", "big", "--list", preexec_fn=caps(300, 10)))

    def test_a_value_that_is_no_number_is_named_with_its_line(self):
        self.write("runs/a/stats.txt", BEGIN + "y 1\nx 1z\n" + END)
        result = self.call("stats", "runs/a", "-s", "x", "--format", "csv")
        self.assertIn("stats.txt:3: the value of x is no number", result.stderr)
        self.assertEqual(result.stdout.split()[1], "a,ok,")


class Dumps(StatsTest):
    def test_choosing(self):
        self.write("runs/a/stats.txt", dump({"x": 1}) + dump({"x": 2}, "roi") + dump({"x": 3}))
        for choice, values in {"last": "3", "first": "1", "2": "2", "-3": "1", "roi": "2",
                               "all": "123"}.items():
            self.assertEqual(self.column("x", "-s", "x", "--dump", choice), list(values))
        self.assertEqual(self.column("dump_label", "-s", "x", "--dump", "all"), ["", "roi", ""])
        self.assertIn("no dump '0'", self.refusal("stats", "runs", "--dump", "0"))
        self.assertIn("labels include roi", self.refusal("stats", "runs", "--dump", "rio"))

    def test_the_default_is_said_once_and_unequal_counts_are_warned_of(self):
        self.run_with("a", {"x": 1}, {"x": 2})
        self.run_with("b", {"x": 1}, {"x": 2}, {"x": 3})
        said = self.warnings("-s", "x")
        self.assertEqual(said.count("the last is used"), 1)
        self.assertIn("unequal numbers of dumps, from 2 (a) to 3 (b)", said)
        self.assertEqual(self.column("status", "-s", "x", "--dump", "3"), ["truncated", "ok"])

    def test_delta_differences_the_operands(self):
        self.run_with("a", {**cpu(100, 100), "system.cpu.ipc": 1},
                      {**cpu(400, 200), "system.cpu.ipc": 2, "late": 5})
        rows = self.stats("--delta", "--dump", "all", "-s", "insts", "-s", "ipc",
                          "-s", "rise=default(late, 0)")
        self.assertEqual([(row["insts"], row["ipc"], row["rise"]) for row in rows],
                         [("100", "1", "0"), ("300", "3", "5")])
        self.assertIn("system.cpu.ipc is a ratio",
                      self.refusal("stats", "runs", "--delta", "-s", "system.cpu.ipc"))


class Columns(StatsTest):
    def setUp(self):
        super().setUp()
        self.run_with("w2", {"s.c0.n": 2, "s.c1.n": 6, "s.c1.d.n": 50, "a-b::0-9": 3, "rare": 1})
        self.run_with("w4", {"s.c0.n": 1, "s.c1.n": 2, "s.c2.n": 9, "a-b::0-9": 4})

    def values(self, formula):
        return self.column("f", "--pattern", "w{width}", "-s", "two=2", "-s", f"f={formula}")

    def test_a_glob_gives_a_column_for_each_match(self):
        self.assertEqual(list(self.stats("-s", "s.*.n", "-s", "s.c0.n")[0].items())[2:],
                         [("s.c0.n", "2"), ("s.c1.n", "6"), ("s.c2.n", "")])
        self.assertEqual(len(self.stats("-s", "s.**.n")[0]), 2 + 4)

    def test_formulas(self):
        for formula, expected in {
            "1 + s.c0.n * s.c1.n - -1": ["14", "4"],
            "(s.c0.n + s.c1.n) / 4 / two": ["1", "0.375"],
            "{a-b::0-9} * width": ["6", "16"],
            "sum({s.c*.n})": ["8", "12"],
            "mean({s.c*.n})": ["4", "4"],
            "max({s.c*.n}) - min({s.c*.n}, 1.5)": ["4.5", "8"],
            "rare + 1": ["2", ""],
            "default(rare, 0) + 1": ["2", "1"],
            "s.c0.n / 0": ["inf", "inf"],
            "-s.c1.n ^ 2": ["-36", "-4"],
            "2 ^ 3 ^ s.c0.n * 2 ^ -1": ["256", "4"],
            "3 ^ 39 + s.c0.n": [str(3**39 + 2), str(3**39 + 1)],
            "sqrt(8 * s.c1.n - 12) + abs(1 - width) + log(1)": ["7", "5"],
            "geomean(s.c0.n, 8 * width)": [str(32**0.5)] * 2,
            "hmean({s.c*.n})": ["3", str(54 / 29)],
            "hmean(width, 4, 4)": ["3", "4"],
            "9007199254740993 * 2 + s.c0.n": ["18014398509481988", "18014398509481987"],
        }.items():
            self.assertEqual(self.values(formula), expected, formula)

    def test_a_bad_formula_gets_a_caret(self):
        for formula, place in {"f=1 + * 2": 6, "f=(1 + 2": 8, "f=exp(2)": 2, "f=é + {s.*}": 6,
                               "f=rare rare": 7, "f=sqrt(1, 2)": 2, "f=percentile(x, 101)": 16,
                               "f=percentile(1, 50)": 2, "f=geomean({s.*}, 2)": 2}.items():
            lines = self.refusal("stats", "runs", "-s", formula).splitlines()
            self.assertEqual(lines[1:], [f"  {formula}", "  " + " " * place + "^"])
        for deep in ("(" * 9000, "2^" * 9000 + "2"):
            self.assertIn("limit of 100", self.refusal("stats", "runs", "-s", f"f={deep}"))

    def test_an_unknown_name_offers_the_nearest(self):
        self.assertIn("did you mean 'rare'", self.refusal("stats", "runs", "-s", "raer"))
        self.assertIn("did you mean 'rare'", self.warnings("-s", "f=default(raer, 0)"))
        self.write("jobs.yaml", "root: runs\nstats:\n  - rare\n  - raer\n")
        self.assertIn("jobs.yaml:4:", self.refusal("stats"))

    def test_names_of_other_versions_resolve_only_where_the_exact_one_is_absent(self):
        self.run_with("w2", {"sim_insts": 1, "system.cpu.dcache.overall_misses::total": 2})
        self.run_with("w4", {"sim_insts": 3, "simInsts": 4,
                             "board.processor.cores.core.dcache.overallMisses::total": 5})
        misses = "system.cpu.dcache.overallMisses::total"
        self.assertEqual([list(row.values())[2:] for row in self.stats("-s", "simInsts",
                                                                       "-s", misses)],
                         [["1", "2"], ["4", "5"]])
        self.assertEqual(self.column("stats", "-s", "simInsts", "--explain"),
                         ["sim_insts", "simInsts"])

    def test_names_that_changed_between_releases(self):
        for old, new in (("m.bytesReadDRAM", "m.dram.dramBytesRead"),
                         ("m.dram.bytesRead", "m.dram.dramBytesRead"),
                         ("m.totQLat", "m.dram.totQLat"),
                         ("cpu.rename.BlockCycles", "cpu.rename.status::Blocked"),
                         ("cpu.decode.RunCycles", "cpu.decode.runCycles"),
                         ("cpu.iew.lsq.thread0.forwLoads", "cpu.lsq0.forwLoads"),
                         ("cpu.iew.lsq.thread0.cacheBlocked", "cpu.lsq0.blockedByCache"),
                         ("cpu.memDep0.insertedLoads", "cpu.MemDepUnit__0.insertedLoads"),
                         ("cpu.iew.iewDispLoadInsts", "cpu.iew.dispLoadInsts"),
                         ("cpu.iew.wb_sent", "cpu.iew.instsToCommit"),
                         ("cpu.iew.exec_refs", "cpu.executeStats0.numMemRefs"),
                         ("cpu.iew.exec_nop", "cpu.executeStats0.numNop"),
                         ("cpu.numNop", "cpu.executeStats0.numNop"),
                         ("cpu.cc_regfile_reads", "cpu.executeStats0.numCCRegReads"),
                         ("cpu.miscRegfileWrites", "cpu.executeStats0.numMiscRegWrites"),
                         ("cpu.fetch.rate", "cpu.fetchStats0.fetchRate"),
                         ("l2.tags.replacements", "l2.replacements"),
                         ("cpu.dtb.rdMisses", "cpu.mmu.dtb.rdMisses"),
                         ("ruby.latency_hist_seqr::mean", "ruby.m_latencyHistSeqr::mean")):
            self.run_with("w2", {old: 1})
            self.run_with("w4", {new: 2})
            self.assertEqual([list(row.values())[2:] for row in self.stats("-s", old, "-s", new)],
                             [["1", "1"], ["2", "2"]], old)

    def test_varying_ranks_by_variation_and_leaves_out_the_host(self):
        self.run_with("w2", {"hostSeconds": 1, "same": 5, "little": 99, "much": 1, "some": 1,
                             "none": "nan", "huge": 2**60})
        self.run_with("w4", {"hostSeconds": 9, "same": "5.0", "little": 101, "much": 3,
                             "none": "-nan", "huge": 2**60 + 1})
        rows = self.stats("--varying")
        self.assertEqual([(row["name"], row["min"], row["max"], row["runs"]) for row in rows],
                         [("much", "1", "3", "2"), ("little", "99", "101", "2"),
                          ("huge", str(2**60), str(2**60 + 1), "2"), ("some", "1", "1", "1")])
        self.assert_close(rows[0]["cv_pct"], 100 * 2**0.5 / 2)
        self.assertEqual(self.column("name", "--varying", "-n", "1"), ["much"])

    def test_threads_change_nothing(self):
        for view in (["--varying"], ["--list"], ["-s", "**"]):
            outputs = {self.call("stats", CACHE_SWEEP, *view, "--format", "csv", "--threads",
                                 threads).stdout for threads in (1, 4)}
            self.assertEqual(len(outputs), 1)
