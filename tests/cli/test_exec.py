"""Exec traces as a user meets them: layouts, metrics, parts of a trace, damage and size."""
import collections
import gzip
import re
import subprocess

from exec_support import TraceTest, trace_text
from support import DATA, EXAMPLES, PROGRAM, SANITIZED, by, caps, parse_csv

SAMPLES = sorted((DATA / "exec").glob("*.gz"))
X86 = DATA / "exec" / "x86-atomic.gz"
RUN = EXAMPLES / "cache-sweep" / "32kB" / "O3" / "1"
LINE = re.compile(r"(?m)^ *(\d+): .* @([^\s+]+?)(?:\+\d+)?(   |\.[ \d]\d) : (.*)")
CALLS = "main; main+4 call; f; f+4 call; g ret; f+8 ret; main+8 call; g ret; main+12"


def text_of(sample):
    return gzip.decompress(sample.read_bytes()).decode()


def self_costs(text, stamped_at_commit=False):
    """Each metric by symbol, counted with no regard to stacks."""
    costs = collections.defaultdict(collections.Counter)
    has_macro_ops = "PUSH_R" not in text or "push\t" in text
    last = None
    for tick, symbol, part, rest in LINE.findall(text):
        symbol = "plt" if symbol == "_init" else symbol
        if part == "   " or (part == ". 0" and not has_macro_ops):
            costs["insts"][symbol] += 1
            if last:
                costs["ticks"][symbol if stamped_at_commit else last[1]] += int(tick) - last[0]
            last = int(tick), symbol
        costs["uops"][symbol] += " : " in rest
        costs["loads"][symbol] += "MemRead :" in rest
        costs["stores"][symbol] += "MemWrite :" in rest
    return costs


class RealTraces(TraceTest):
    def test_calls(self):
        for sample in SAMPLES:
            with self.subTest(sample.name):
                self.check_control_phase("-f", sample)

    def test_every_metric_of_every_function(self):
        for sample in SAMPLES:
            for metric, expected in self_costs(text_of(sample), "minor" in sample.name).items():
                if "no-micro" in sample.name and metric != "insts":
                    continue
                if "o3" in sample.name and metric == "ticks":
                    continue
                with self.subTest(sample.name, metric=metric):
                    rows = self.rows("-f", sample, "--metric", metric)
                    self.assertEqual({row["symbol"]: int(row["self"]) for row in rows
                                      if row["self"] != "0"}, +expected)

    def test_a_metric_that_the_flags_hide_is_absent(self):
        for metric in "uops", "loads":
            self.assertIn("ticks, insts", self.refusal(
                "-f", DATA / "exec" / "x86-no-micro.gz", "--metric", metric))

    def test_every_layout_gives_the_same_stacks(self):
        layouts = {
            "before v21": (r"system\.cpu: T0 : 0x\w+ ", "system.cpu A0 T0 : "),
            "M5": (r"system\.cpu: T0 : 0x\w+ ", "system.cpu + T0 : "),
            "FmtFlag": (r"system\.cpu: ", "ExecEnable: system.cpu: "),
            "FmtTicksOff": (r"(?m)^ *\d+: ", ""),
            "no ExecThread": (r"T0 : ", ""),
            "no ExecResult": (r" D=\w+", ""),
            "no ExecOpClass": (r" : (IntAlu|MemRead|MemWrite) : ", " : "),
            "CRLF": (r"\n", "\r\n"),
            "CR": (r"\n", "\r"),
            "trimmed lines": (r"[ \t]+\n", "\n"),
            "other output": (r"\n(?=\d+000:)", "\n7: system.cpu.icache: access for [40:7f] hit\n"),
        }
        expected = self.column("self", "-f", X86, "--metric", "insts")
        text = text_of(X86)
        for name, (pattern, replacement) in layouts.items():
            with self.subTest(name):
                changed, count = re.subn(pattern, replacement, text)
                self.assertGreater(count, 0)
                trace = self.write("input", changed)
                self.assertEqual(self.column("self", "-f", trace, "--metric", "insts"), expected)

    def test_a_start_on_any_line_loses_only_the_outer_frames(self):
        lines = text_of(X86).splitlines(keepends=True)
        for start in range(1001, len(lines) - 500, 1733):
            calls = self.column("calls", "-f", "-", stdin="".join(lines[start:]))
            self.assertEqual(calls["main;sort_phase"], 1)

    def test_the_text_table_has_instructions_and_their_cost(self):
        costs = self_costs(text_of(X86))
        ticks, instructions = costs["ticks"]["fib"], costs["insts"]["fib"]
        text = self.call("-f", X86).stdout
        self.assertRegex(text, r"calls +insts +ticks/inst +symbol")
        self.assertRegex(text, rf" {ticks} +177/1 +{instructions} +{ticks / instructions:.2f} +fib")

    def test_a_run_with_only_a_trace_is_found(self):
        self.call("-j", EXAMPLES / "cache-sweep" / "jobs.yaml", "--include", "4kB:O3:1", "--dot",
                  "--out-dir", "out")
        [graph] = self.dir.glob("out/*/profile.system.cpu.dot")
        self.assertIn("chase_phase", graph.read_text())
        self.assertEqual(sum(int(row["value"]) for row in self.rows(RUN, "-b", "--rules", "libc")),
                         self.total(RUN))


class Parts(TraceTest):
    def setUp(self):
        super().setUp()
        self.trace = self.write("trace.out", trace_text(CALLS))

    def test_a_range_keeps_the_stack_from_before_it(self):
        part = (self.trace, "--from-tick", 1700, "--to-tick", 2600)
        self.assertEqual(self.column("self", *part), {"main;f": 400, "main;f;g": 500})
        self.assertEqual(self.column("self", *part, "--metric", "insts"),
                         {"main;f": 1, "main;f;g": 1})
        self.assertEqual(self.column("calls", *part), {"main;f;g": 1})

    def test_adjacent_ranges_add_up(self):
        for metric in "ticks", "insts", "uops", "loads":
            run = ("-f", X86, "--metric", metric)
            before = collections.Counter(self.column("self", *run, "--to-tick", 11000250))
            after = collections.Counter(self.column("self", *run, "--from-tick", 11000250))
            self.assertTrue(before and after)
            self.assertEqual(before + after, self.column("self", *run))

    def test_a_region_becomes_the_root(self):
        self.assertEqual(self.column("self", self.trace, "--roi", "f"), {"f": 1500, "f;g": 500})
        self.assertEqual(self.column("calls", self.trace, "--roi", "g"), {"g": 2})

    def test_cpp_names(self):
        trace = self.write("trace.out", trace_text("main call; _ZN2ns4workEi ret; main+4"))
        self.assertIn("main;ns::work(int)", self.column("self", trace))
        self.assertIn("main;_ZN2ns4workEi", self.column("self", trace, "--no-demangle"))
        for name in "ns::work(int)", "ns::work", "_ZN2ns4workEi":
            self.assertEqual(self.column("self", trace, "--roi", name), {"ns::work(int)": 500})

    def test_a_part_that_holds_nothing_is_explained(self):
        self.assertIn("no function 'h'", self.refusal(self.trace, "--roi", "h"))
        self.assertIn("from 0 to 4000", self.refusal(self.trace, "--from-tick", 9000))
        no_ticks = self.write("bare", re.sub(r"(?m)^ *\d+: ", "", trace_text(CALLS)))
        self.assertIn("FmtTicksOff", self.refusal(no_ticks, "--to-tick", 9000))

    def test_ticks_past_53_bits_are_exact(self):
        for start in 10 ** 15 - 1000, 10 ** 16 - 1000, 2 ** 64 - 5000:
            text = re.sub(r"(?m)^ *\d+", lambda tick: str(start + int(tick[0])), trace_text(CALLS))
            self.assertEqual(self.total(self.write("trace.out", text)), 4000)

    def test_joined_runs_are_added_up_with_a_warning(self):
        twice = self.write("trace.out", trace_text(CALLS) * 2)
        self.assertIn("ticks start again", self.call(twice).stderr)
        self.assertEqual(self.column("self", twice, "--roi", "f"), {"f": 3000, "f;g": 1000})


class Damage(TraceTest):
    def test_a_cut_line_gives_the_profile_so_far(self):
        trace = self.write("trace.out", trace_text(CALLS)[:-20])
        self.assertIn("trace.out:9: the trace is cut short", self.call(trace).stderr)
        self.assertEqual(self.total(trace, "--metric", "insts"), 8)
        self.assertIn("cut short", self.refusal(trace, "--strict"))

    def test_a_cut_gzip_stream_gives_the_profile_so_far(self):
        whole = X86.read_bytes()
        for size in len(whole) * 3 // 4, len(whole) - 4:
            trace = self.write("trace.out.gz", whole[:size])
            self.assertIn("cut short", self.call(trace).stderr)
            self.assertEqual(by(self.rows(trace), "symbol")["fib"]["calls"], "177")
            self.assertIn("cut short", self.refusal(trace, "--strict"))

    def test_corrupt_gzip_data_is_an_error(self):
        data = bytearray(X86.read_bytes())
        data[-6] ^= 1
        self.assertIn("corrupt", self.refusal(self.write("trace.out.gz", data)))

    def test_a_file_without_exec_lines_says_which_flags_to_use(self):
        other = "   1000: system.cpu.icache: access for ReadReq [40:7f] IF miss\n"
        for name, text in [("trace.out", ""), ("trace.out.gz", gzip.compress(b"")),
                           ("trace.out", other), ("debug.log", other),
                           ("simout", "gem5 Simulator System.  https://www.gem5.org\n")]:
            self.assertIn("--debug-flags=Exec", self.refusal("-f", self.write(name, text)))

    def test_exec_lines_may_come_after_much_other_output(self):
        other = "      0: system.mem_ctrl: Setting up controller\n" * 10000
        self.assertEqual(self.total("-f", "-", stdin=other + trace_text(CALLS)), 4000)


class Size(TraceTest):
    def test_threads_and_compression_change_nothing(self):
        packed = RUN / "trace.out.gz"
        plain = self.write("plain/trace.out", gzip.decompress(packed.read_bytes()))
        outputs = {self.call("convert", trace, "--to", "callgrind", "--threads", threads)
                   .stdout.partition("events:")[2]
                   for trace in (packed, plain) for threads in (1, 2, 7)}
        self.assertEqual(len(outputs), 1)
        self.assertIn("chase_phase", outputs.pop())

    def test_memory_does_not_follow_the_length_or_the_number_of_addresses(self):
        """As when a guest compiles code for ever: no line comes twice."""
        count = 1 << (16 if SANITIZED else 20)
        with subprocess.Popen(
                [PROGRAM, "-f", "-", "--threads", "2", "--metric", "insts", "--format", "csv"],
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                preexec_fn=caps(100, 60)) as process:
            for step in range(count):
                process.stdin.write(b"%d: system.cpu: T0 : %#x    : mov\teax : IntAlu : \n"
                                    % (step, 4096 + 4 * step))
            rows = parse_csv(process.communicate()[0].decode())
        self.assertEqual([row["self"] for row in rows], [str(count)])
