"""The text that `perf script` prints."""
import random
import re
import subprocess
from collections import Counter

from stack_support import PUBLIC, StackTest, parse_folded, samples_under
from support import by, needs_corpus, needs_program

CHAIN = "\t          401136 f+0x16 (/bin/app)\n\t          401190 main+0x20 (/bin/app)\n\n"
HEADER = "app  4152 75695.008865:        250 cycles:u: \n"


def frame(text, address=0x401136):
    return f"\t{address:16x} {text}\n"


def one_line(command, ids, period, location, event="cycles"):
    header = f"{command:>16} {ids:>5} [001]  12.000001: {period:10} {event}:"
    return f"{header}  {0x4011:16x} {location}\n"


class Syntax(StackTest):
    def test_unlike_cores_share_their_events(self):
        for small, big, metric in [("cpu_atom/cycles/", "cpu_core/cycles/", "cycles"),
                                   ("cpu_atom/cycles/u", "cpu_core/cycles:u/", "cycles:u"),
                                   ("armv8_a55/cycles/", "armv8_a76/cycles/", "cycles")]:
            text = (one_line("app", 1, 3, "f (/a)", small) + one_line("app", 1, 9, "g (/a)", big)
                    + one_line("app", 1, 50, "f (/a)", "cpu_atom/instructions/"))
            self.assertEqual(self.stacks_of(text), {"app;f": 3, "app;g": 9})
            self.assertEqual(self.stacks_of(text, "--metric", metric), {"app;f": 3, "app;g": 9})
            self.assertEqual(self.stacks_of(text, "--metric", "instructions"), {"app;f": 50})
        raw = [one_line("app", 1, 3, "f (/a)", f"cpu_{kind}/r3c/") for kind in ("atom", "core")]
        self.assertEqual(self.stacks_of("".join(raw)), {"app;f": 3})

    def test_any_choice_of_header_fields(self):
        for header, command, metric, weight in [
            (HEADER[:-1], "app", "cycles:u", 250),
            ("app   977/978   [000] 7628263.042515: cycles: ", "app", "cycles", 1),
            ("V8 Worker 12  3244 cpu-clock: ", "V8 Worker 12", "cpu-clock", 1),
            ("w 2    2000000 cpu-clock:ppp: ", "w 2", "cpu-clock:ppp", 2000000),
            ("w 2  4152        250   cycles: ", "w 2", "cycles", 250),
            ("dd 1/2 [003] 17 cpu/event=0x3c/: ", "dd", "cpu/event=0x3c/", 17),
            ("sshd: root 12 [001] U      1.5:  9 r01: ", "sshd: root", "r01", 9),
            (":-1    -1 [-01] 2020-08-06 12:00:00.123456 1.5: 3 c: ", ":-1", "c", 3),
            ("kworker/0:1    12 [000] 1.5: sched:sched_switch: prev_pid=12 ==> next=a b",
             "kworker/0:1", "sched:sched_switch", 1),
            ("app\t12/13 [000] 1.5: 1000 cpu-clock:", "app", "cpu-clock", 1000),
            ("w 2 18791 ", "w 2", "samples", 1),
            ("café", "café", "samples", 1),
            ("tmux: server", "tmux: server", "samples", 1),
            ("tmux: server 18791/18791 ", "tmux: server", "samples", 1),
            ("tmux: server cycles: ", "tmux: server", "cycles", 1),
        ]:
            with self.subTest(header):
                self.assertEqual(self.stacks_of(f"{header}\n{CHAIN}" * 2, "--metric", metric),
                                 {f"{command};main;f": 2 * weight})
                self.assertEqual(self.notes, "")

    def test_roi_means_the_function_and_not_a_command_of_that_name(self):
        header = HEADER.replace("app", "main")
        text = header + CHAIN + header + frame("setup (/bin/app)") + "\n"
        self.assertEqual(self.stacks_of(text, "--roi", "main"), {"main;f": 250})
        self.assertEqual(self.stacks_of(HEADER + CHAIN, "--roi", "app"), {"app;main;f": 250})

    def test_an_event_may_be_named_without_its_modifiers(self):
        text = HEADER.replace("cycles", "faults") + CHAIN + HEADER.replace("250", "7") + CHAIN
        self.assertEqual(self.stacks_of(text, "--metric", "cycles"), {"app;main;f": 7})
        text += HEADER.replace(":u", ":k") + CHAIN
        self.assertIn("no metric 'cycles'", self.refusal_of(text, "--metric", "cycles"))

    def test_source_code_between_samples(self):
        text = f"{HEADER}{CHAIN}|10       return x;\n" * 2
        self.assertEqual(self.stacks_of(text, "--strict"), {"app;main;f": 500})

    def test_call_chains_without_headers(self):
        self.assertEqual(self.stacks_of(f"\n{CHAIN}" * 3), {"main;f": 3})

    def test_headers_that_are_only_a_period(self):
        self.assertEqual(self.stacks_of(f"       250 \n{CHAIN}" * 3, "--strict"), {"main;f": 750})

    def test_the_names_of_frames(self):
        for text, name in [
            ("std::function<void (int)>::operator()(int) const+0x1f (/a b/c (deleted))",
             "std::function<void (int)>::operator()(int) const"),
            ("(anonymous namespace)::f(char const (&) [5])",
             "(anonymous namespace)::f(char const (&) [5])"),
            ("P::operator->+0x4 (inlined)", "P::operator->"),
            ("_Z4betav (/bin/app+0x1136)", "beta()"),
            ("JS:*run (/srv/x.js:1) (/tmp/perf-1.map)", "JS:*run (/srv/x.js:1)"),
            ("A::a->B::b->C::c+0x4b (/tmp/perf-1.map)", "A::a;B::b;C::c"),
            ("[unknown] (/usr/lib/libc.so.6)", "[libc.so.6]"),
            ("[unknown] ([unknown])", "[unknown]"),
            ("(/usr/lib/libc.so.6)", "[libc.so.6]"),
            ("", "401136"),
        ]:
            with self.subTest(text):
                self.assertEqual(self.stacks_of(HEADER + frame(text)), {f"app;{name}": 250})

    def test_however_the_file_was_saved(self):
        for header in (HEADER, "app  4152        250 cycles: \n"):
            text = (header + CHAIN) * 2
            for contents in (text.rstrip(), "\ufeff" + text.replace("\n", "\r\n"),
                             text.expandtabs(), re.sub(r"\t *", "", text),
                             text.replace("\n\n", "\n"), "# captured on: x\n#\n" * 9000 + text):
                with self.subTest(contents[:150]):
                    self.assertEqual(self.stacks_of(contents), {"app;main;f": 500})
                    self.assertEqual(self.notes, "")

    def test_samples_without_call_chains(self):
        text = (one_line("cc", 7, 10, "f+0x1 (/bin/cc)") * 2
                + one_line("cc", 7, 20, "f+0x1 (/bin/cc) ilen: 2 insn: 8b 08")
                + one_line("cc", 7, 30, f"data+0x0 (/bin/cc) {0x4022:16x} g+0x2 (/bin/cc)")
                + one_line("cc", 7, 50, f"h+0x2 (/bin/cc) => {0x4033:16x} target+0x0 (/bin/cc)"))
        self.assertEqual(self.stacks_of(text), {"cc;f": 40, "cc;g": 30, "cc;h": 50})
        self.assertIn("perf record -g", self.notes)

    def test_a_data_address_inside_a_function_is_not_where_the_sample_fell(self):
        fault = one_line("cc", 7, 1, f"f+0x8 (/bin/cc) {0x4022:16x} g+0x2 (/bin/cc)", "faults")
        text = (one_line("cc", 7, 10, "f+0x1 (/bin/cc)") + fault) * 3
        self.assertEqual(self.stacks_of(text, "--metric", "faults"), {"cc;g": 3})

    def test_frames_that_look_alike_keep_their_own_names(self):
        frames = {"f+0x1 (m)": "f", "f+0x2 (n)": "f", "f2+0x1 (m)": "f2", "f+g+0x1 (m)": "f+g",
                  "[unknown] (/a+0x1)": "[a]", "[unknown] (/b+0x1)": "[b]",
                  "[unknown]+0x1 (/c)": "[c]", "[unknown]+0x1 (/d)": "[d]",
                  "(/e+0x1 (deleted))": "[e+0x1 (deleted)]", "h (/libc++.so)": "h"}
        text = "".join(HEADER + frame(each) + "\n" for each in frames)
        text += HEADER + frame("", 0xa) + frame("", 0xb) + "\n"
        expected = Counter(f"app;{name}" for name in [*frames.values(), "b;a"] * 2)
        self.assertEqual(self.stacks_of(text * 2, "--metric", "samples"), dict(expected))

    def test_events_are_metrics_and_records_are_not(self):
        text = ("app 1 0.5: PERF_RECORD_MMAP2 1/1: [0x55(0x1000) @ 0 fe:00 1 0]: r-xp /bin/app\n"
                "PERF_RECORD_FINISHED_ROUND\n"
                f"app 1 1.0: 7 instructions:\n{CHAIN}app 1 2.0: 5 cycles:\n{CHAIN}")
        self.assertEqual(self.stacks_of(text), {"app;main;f": 7})
        self.assertEqual(self.stacks_of(text, "--metric", "cycles", "--strict"), {"app;main;f": 5})
        self.assertRegex(self.refusal_of(text, "--metric", "x"), "has: instructions, cycles\n")

    def test_one_event_also_gives_the_number_of_samples(self):
        self.assertEqual(self.stacks_of((HEADER + CHAIN) * 3, "--metric", "samples"),
                         {"app;main;f": 3})

    def test_a_function_named_like_the_command_keeps_its_own_total(self):
        text = HEADER + frame("app (/bin/app)") + "\n" + HEADER + frame("other (/bin/app)")
        rows = by(self.rows("-f", self.write("input", text)), "symbol")
        self.assertEqual((rows["app"]["total"], rows["app (command)"]["total"]), ("250", "500"))

    def test_source_lines_give_costs_per_line(self):
        def sample(line):
            return (HEADER + frame("f+0x1") + f"  a.c:{line} (inlined)\n" + frame("main (/bin/app)")
                    + "  a.c:90\n" + frame("_start (/bin/app)") + "  ??:0\n ilen: 3 insn: 48\n")
        text = sample(5) * 2 + sample(6)
        self.assertEqual(self.stacks_of(text, "--strict"), {"app;_start;main;f": 750})
        rows = self.rows("annotate", "-f", "input")
        self.assertEqual({row["line"]: row["cycles:u"] for row in rows}, {"5": "500", "6": "250"})


class Splitting(StackTest):
    TEXT = "".join(f"{command} {ids} 1.0: {period} cycles:\n{CHAIN}" for command, ids, period in [
        ("sh", "10/10", 1), ("app", "10/10", 2), ("app", "10/10", 2), ("pool 1", "10/11", 8),
        ("app", "9/9", 16)])

    def test_by_process_and_by_thread(self):
        self.assertEqual(self.parts(self.TEXT, "process"),
                         {("app.9", "f"): 16, ("app.10", "f"): 13})
        self.assertEqual(self.parts(self.TEXT, "thread"),
                         {("app.9", "f"): 16, ("app.10", "f"): 5, ("pool 1.11", "f"): 8})

    def test_one_thread_can_be_chosen_by_id(self):
        self.assertEqual(self.stacks_of(self.TEXT, "--split", "thread", "-C", "11"),
                         {"pool 1;main;f": 8})

    def test_missing_ids_are_explained(self):
        self.assertIn("-F +pid", self.refusal_of(f"app\n{CHAIN}", "--split", "thread"))
        self.stacks_of(HEADER + CHAIN, "--split", "process")
        self.assertIn("-F +pid", self.notes)


class Faults(StackTest):
    def test_perf_data_gets_the_command_that_converts_it(self):
        path = self.write("my run.data", b"PERFILE2h" + bytes(99))
        self.assertIn("perf script -i 'my run.data' >", self.refusal("-f", path.name))

    def test_a_header_without_samples_is_empty(self):
        self.assertIn("no samples", self.refusal_of("# ========\n# captured on    : Fri\n#\n"))

    def test_stray_lines_are_named_and_are_no_samples(self):
        text = f"# note\n{HEADER}{CHAIN}Warning: out of order\n{frame('lost (m)')}\n{HEADER}{CHAIN}"
        self.assertEqual(self.stacks_of(text), {"app;main;f": 500})
        self.assertEqual(re.findall(r"input:(\d+): skipped", self.notes), ["6", "7"])
        self.refusal("-f", "input", "--strict")

    def test_a_sample_cut_in_mid_line_is_left_out(self):
        self.assertEqual(self.stacks_of(HEADER + CHAIN + HEADER + CHAIN[:-20]), {"app;main;f": 250})
        self.assertIn("input:7: skipped the last sample", self.notes)

    def test_so_is_one_cut_in_its_header_or_first_frame(self):
        for last in ("app  41", HEADER[:32], HEADER[:-1], HEADER + CHAIN[:24]):
            with self.subTest(last):
                self.assertEqual(self.stacks_of((HEADER + CHAIN) * 2 + last), {"app;main;f": 500})
                self.assertIn("skipped the last sample", self.notes)

    def test_so_is_a_cut_sample_of_one_line(self):
        for command in ("app", "a-long-command"):
            line = one_line(command, 7, 10, "func+0x1 (/bin/app)")
            self.assertEqual(self.stacks_of(line * 2 + line[:-18]), {f"{command};func": 20})
            self.assertIn("input:3: skipped the last sample", self.notes)

    def test_lost_samples_are_reported(self):
        self.stacks_of(f"{HEADER}{CHAIN}app 1 2.0: PERF_RECORD_LOST lost 31\n")
        self.assertIn("input:5: perf lost samples", self.notes)

    def test_periods_that_overflow_are_refused(self):
        for period in (2**62, 2**63, 2**64):
            self.assertIn("overflow", self.refusal_of(f"a 1 1.0: {period} c:\n{CHAIN}" * 2))


class Threads(StackTest):
    def check(self, text, expected):
        path = self.write("input", text).name
        self.assertEqual(self.stacks(path, "--threads", "3"), dict(expected))
        for flags in (["--to", "pprof"], ["--to", "dat", "--split", "thread", "-C", "2"]):
            results = [self.call("convert", path, *flags, "--threads", threads, binary=True)
                       for threads in (1, 2, 7)]
            self.assertEqual(len({(each.stdout, each.stderr) for each in results}), 1)

    def test_call_chains_and_line_numbers_across_many_chunks(self):
        chance = random.Random(1)
        lines, expected, bad_lines = [], Counter(), []
        for sample in range(12_000):
            names = [f"f{chance.randrange(9)}" for _ in range(chance.randrange(1, 12))]
            period = chance.randrange(1, 10**6)
            lines.append(f"app {chance.randrange(4)} {sample}.5: {period} cycles:\n")
            lines += [frame(f"{name} (m)", chance.getrandbits(40)) for name in reversed(names)]
            lines.append("\n")
            expected[";".join(["app", *names])] += period
            if sample % 1000 == 999:
                lines.append("stray\n")
                bad_lines.append(str(len(lines)))
        self.check("".join(lines), expected)
        self.assertEqual(re.findall(r"input:(\d+): skipped", self.notes), bad_lines[:10])
        self.assertIn("2 more lines", self.notes)

    def test_one_line_samples_that_differ_only_in_digits(self):
        chance = random.Random(2)
        lines, expected = [], Counter()
        for _ in range(20_000):
            command = chance.choice(["w 1", "w 2", "w12", "pool"])
            name = f"f{chance.randrange(50)}"
            period = chance.randrange(1, 10**chance.randint(1, 11))
            lines.append(one_line(command, chance.choice([2, 3, 1234567]), period, f"{name} (m)"))
            expected[f"{command};{name}"] += period
        self.check("".join(lines), expected)


@needs_program("perf")
@needs_program("cc")
class RealPerf(StackTest):
    PROGRAM = """volatile long sum;
        __attribute__((noinline)) void spin(void) { for (long i = 0; i < 40000000; i++) sum += i; }
        int main(void) { spin(); for (long i = 0; i < 20000000; i++) sum += i; }"""

    def tool(self, *command):
        return subprocess.run(command, cwd=self.dir, check=True, capture_output=True,
                              stdin=subprocess.DEVNULL).stdout

    def check(self, *record_flags):
        self.tool("cc", "-g", self.write("app.c", self.PROGRAM), "-o", "my app 2")
        try:
            self.tool("perf", "record", "-N", "-o", "perf.data", "-e", "cpu-clock:u",
                      *record_flags, "./my app 2")
        except subprocess.CalledProcessError:
            self.skipTest("perf may not record here")
        report = self.tool("perf", "report", "--stdio", "--no-children", "-g", "none",
                           "-F", "period,sample,sym").decode()
        period, count = re.search(r"(\d+) +(\d+) +\[\.\] spin", report).groups()
        for fields, expected in [
            ("+pid,+misc", period), ("+srcline", period), ("comm,period,event,ip,sym", period),
            ("comm,tid,event,ip,sym,dso", count), ("comm,ip,sym", count), ("ip,sym,dso", count),
        ]:
            with self.subTest(fields):
                text = self.tool("perf", "script", "--header", "-F", fields)
                rows = by(self.rows("-f", "-", "--strict", stdin=text), "symbol")
                self.assertEqual(rows["spin"]["self"], expected)
                self.assertEqual("my app 2" in rows, not fields.startswith("ip"))

    def test_with_call_chains_we_agree_with_perf_report(self):
        self.check("-g")

    def test_without_call_chains_we_agree_with_perf_report(self):
        self.check()


RUST = {"LT": "<", "GT": ">", "LP": "(", "RP": ")", "C": ",", "RF": "&", "BP": "*"}


def comparable(stacks):
    """Without the other tools' naming options: they tidy Java and Rust, drop arguments and add
    marks."""
    def plain(name):
        name = re.sub(r"::h[0-9a-f]{16}\b", "", name).replace("..", "::")
        name = re.sub(r"^_(?=\$)", "", name)
        name = re.sub(r"\$u(\w\w)\$", lambda code: chr(int(code[1], 16)), name)
        name = re.sub(r"\$([A-Z]{1,2})\$", lambda code: RUST.get(code[1], code[0]), name)
        name = re.sub(r"_\[[kji]\]$", "", name.replace(" ", "_").replace('"', "").replace("'", ""))
        name = re.sub(r"^L(?=.*/)", "", name)
        return re.sub(r"(?<!\.)\((?!anonymous).*", "", name)

    merged = Counter()
    for stack, count in stacks.items():
        stack = re.sub(r"(write0\(\S*);\[libc-2.15.so]", r"\1", stack)  # nameless in theirs
        merged[";".join(filter(None, map(plain, stack.split(";"))))] += count
    return merged


@needs_corpus
class Corpus(StackTest):
    LAST_SAMPLE_LOST = ("dd-stacks", "iperf", "java-stacks", "vertx")

    def test_every_file_loads(self):
        for path in samples_under("perf-script"):
            if "expected" not in path.parts:
                with self.subTest(path.name):
                    self.assertTrue(self.stacks(path))
                    self.assertEqual("skipped" in self.notes,
                                     path.stem in ("empty-line", "weird-stack-line"))

    def test_stacks_match_those_of_flamegraph_and_inferno(self):
        inputs = {path.name.split(".")[0]: path for path in samples_under("perf-script")}
        for path in sorted((PUBLIC / "perf-script").glob("*/expected/*")):
            name, option = path.stem.split("-collapsed")
            if name not in inputs or option in ("-addrs", "-pid", "-tid"):
                continue
            with self.subTest(path.name):
                theirs = comparable(parse_folded(path.read_text()))
                ours = comparable(self.stacks(inputs[name], "--no-demangle"))
                if name == "single-line-stacks":
                    ours += comparable(self.stacks(inputs[name], "--metric", "cycles"))
                if name != "example-perf-stacks" and any(n in name for n in self.LAST_SAMPLE_LOST):
                    self.assertEqual((len(ours - theirs), theirs - ours), (1, {}))
                else:
                    self.assertEqual(ours, theirs)
