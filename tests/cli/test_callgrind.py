"""Reading and writing the callgrind format, against callgrind_annotate and real Valgrind."""
import re
import subprocess

from peers import annotated_functions, costs_by_name
from support import CORPUS, EXAMPLES, CliTest, by, dat_text, needs_corpus, needs_program

SAMPLES = EXAMPLES / "profilers"
PUBLIC = CORPUS / "public" / "callgrind"

THREADED = """
#include <pthread.h>
int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
int odd(int n);
int even(int n) { return n ? odd(n - 1) : 1; }
int odd(int n) { return n ? even(n - 1) : 0; }
void *work(void *unused) { fib(5); return 0; }
int main(void) {
    pthread_t thread;
    fib(10);
    even(21);
    pthread_create(&thread, 0, work, 0);
    return pthread_join(thread, 0);
}
"""
FIB_CALLS = 177 + 15


class CallgrindTest(CliTest):
    def figures(self, text, *flags):
        """{symbol: (self, total, calls)} of a file with this text, which must draw no warning."""
        path = self.write("callgrind.out", text)
        self.assertEqual(self.call("-f", path, *flags).stderr, "")
        return {row["symbol"]: tuple(int(row[key]) if row[key] else None
                                     for key in ("self", "total", "calls"))
                for row in self.rows("-f", path, *flags)}

    def assert_same_self_costs(self, path, most_events=3):
        _, theirs = annotated_functions(path)
        for event in list(theirs)[:most_events]:
            rows = self.rows("-f", path, "--metric", event, "--no-demangle")
            self.assertEqual(costs_by_name(rows, theirs[event]), theirs[event], event)
            self.assertLessEqual(max(float(row["total_pct"] or 0) for row in rows), 100)

    def assert_read_back(self, path):
        """callgrind_annotate finds in what we write the costs that we found in `path`."""
        self.call("convert", path, "-o", "ours.callgrind")
        totals, theirs = annotated_functions(self.dir / "ours.callgrind")
        event = next(iter(theirs))
        ours = costs_by_name(self.rows("-f", path), theirs[event])
        self.assertEqual(theirs[event], ours)
        self.assertEqual(totals[event], sum(ours.values()))


class Syntax(CallgrindTest):
    def test_xdebug_s_appended_runs_add_up_and_number_their_names_afresh(self):
        start = ("\n==== NEW PROFILING FILE ==============================================\n"
                 "version: 1\ncreator: xdebug 3.2.0 (PHP 8.2.0)\ncmd: a.php\npart: 1\n"
                 "positions: line\n\nevents: Time_(10ns) Memory_(bytes)\n\n")
        first = start + "fl=(1) a.php\nfn=(1) f\n1 5 0\nfl=(1)\nfn=(2) g\n2 7 0\nsummary: 12 0\n"
        figures = self.figures(first + start + "fl=(1) a.php\nfn=(1) g\n2 1 0\n")
        self.assertEqual({name: each[0] for name, each in figures.items()}, {"f": 5, "g": 8})
        self.write("stale", first + start + "fl=(1) a.php\nfn=(2)\n2 1 0\n")
        self.assertIn("(2) is used before it is given a name", self.refusal("-f", "stale"))

    def test_the_line_after_a_call_is_inclusive(self):
        text = ("events: Ir\nfl=a.c\nfn=main\n1 20\ncfn=f\ncalls=3 5\n2 700\n3 1\nfn=f\n5 700\n")
        self.assertEqual(self.figures(text), {"main": (21, 721, 0), "f": (700, 700, 3)})

    def test_compressed_names_and_relative_positions(self):
        text = ("positions: instr line\nevents: Ir Dr\nfl=(1) a.c\nfn=(1) main\n0x10 10 1 2\n"
                "+3 +1 4\ncfi=(2) b.c\ncfn=(2) f\ncalls=1 0x80 +50\n* * 32\n-0x2 -2 8 1\n"
                "fl=(2)\nfn=(2)\n0x80 61 0x20\n")
        self.assertEqual(self.figures(text), {"main": (13, 45, 0), "f": (32, 32, 1)})
        lines = {tuple(row.values()) for row in self.rows("annotate", "-f", "callgrind.out")}
        self.assertEqual(lines, {("a.c", "9", "8", "1"), ("a.c", "10", "1", "2"),
                                 ("a.c", "11", "4", "0"), ("b.c", "61", "32", "0")})

    def test_inlined_code_stays_with_its_function(self):
        text = "events: Ir\nfl=a.c\nfn=f\n1 1\nfi=a.h\n7 2\nfe=a.c\n2 4\nfi=a.h\n7 8\nfn=g\n9 16\n"
        self.assertEqual(self.figures(text), {"f": (15, None, None), "g": (16, None, None)})
        lines = {(row["file"], row["line"]): row["Ir"]
                 for row in self.rows("annotate", "-f", "callgrind.out")}
        self.assertEqual(lines, {("a.c", "1"): "1", ("a.c", "2"): "4", ("a.c", "9"): "16",
                                 ("a.h", "7"): "10"})

    def test_a_callee_without_a_file_is_in_the_callers(self):
        text = ("events: Ir\nfl=a.c\nfn=main\ncfl=b.c\ncfn=f\ncalls=1 1\n1 5\ncfn=f\ncalls=2 1\n"
                "1 7\nfn=f\n1 7\nfl=b.c\nfn=f\n1 5\n")
        self.assertEqual(self.figures(text),
                         {"main": (0, 12, 0), "f (a.c)": (7, 7, 2), "f (b.c)": (5, 5, 1)})

    def test_jumps_cost_nothing(self):
        text = "events: Ir\nfn=f\n1 3\njump=9 5\n1\njcnd=4/9 +2\n*\njfn=(1) g\nfn=(1)\n2 2\n"
        self.assertEqual(self.figures(text), {"f": (3, None, None), "g": (2, None, None)})

    def test_parts_add_up_by_event_name(self):
        text = ("part: 1\nevents: Ir Dr\nfn=(1) f\n1 10 1\ntotals: 10 1\n"
                "part: 2\nevents: Dr Ir\nfn=(1)\n1 2 20\ntotals: 2 20\n")
        self.assertEqual(self.figures(text)["f"][0], 30)
        self.assertEqual(self.figures(text, "--metric", "Dr")["f"][0], 3)

    def test_recursion_levels_merge_and_count_once(self):
        text = ("events: Ir\nfn=main\n1 1\ncfn=even\ncalls=1 1\n1 30\n"
                "fn=even\n1 2\ncfn=odd\ncalls=1 1\n1 28\nfn=odd\n1 4\ncfn=even'2\ncalls=1 1\n1 24\n"
                "fn=even'2\n1 8\ncfn=odd'2\ncalls=1 1\n1 16\nfn=odd'2\n1 16\n")
        self.assertEqual(self.figures(text),
                         {"main": (1, 31, 0), "even": (10, 30, 2), "odd": (20, 28, 2)})

    def test_other_apostrophes_are_part_of_a_name(self):
        names = ["foldl'", "<Parser<'a>>::next", "f()::'lambda'(int)", "(below main)"]
        text = "events: Ir\n" + "".join(f"fn={name}\n1 1\n" for name in names)
        self.assertEqual(set(self.figures(text)), set(names))

    def test_a_cycle_without_levels_is_bounded_and_says_so(self):
        self.write("cycle", "events: Ir\nfn=other\n1 1000\nfn=a\n1 10\ncfn=b\ncalls=5 1\n1 70\n"
                            "fn=b\n1 10\ncfn=a\ncalls=4 1\n1 50\n")
        self.assertIn("upper bounds", self.call("-f", "cycle").stderr)
        self.assertEqual(by(self.rows("-f", "cycle"), "symbol")["a"]["total"], "20")

    def test_windows_line_ends_and_64_bit_costs(self):
        self.assertEqual(self.figures("events: Ir\r\nfn=f\r\n1\t9223372036854775807\r\n"),
                         {"f": (2 ** 63 - 1, None, None)})

    def test_errors_name_the_line(self):
        for body, message in [
            ("fn=(7)\n1 1\n", ":2: (7) is used before it is given a name"),
            ("fn=f\n1 12x\n", ":3: '12x' is not a cost"),
            ("fn=f\n1 9223372036854775808\n", ":3: '9223372036854775808' is not a cost"),
            ("fn=f\n1 2 3\n", ":3: more costs than the 1 events"),
            ("fn=f\ncalls=1 1\n1 1\n", ":3: a call needs fn= and cfn="),
            ("fn=f\ncfn=g\ncalls=1 1\nfn=g\n", ":5: expected the cost of the call"),
            ("fn=f\n1 1\nwhat is this\n", ":4: 'what is this' is not a line"),
            ("fn=f\n1 9223372036854775807\n2 1\n", "overflow"),
        ]:
            with self.subTest(body):
                self.assertIn(message, self.refusal("-f", self.write("bad", "events: Ir\n" + body)))

    def test_a_cut_file_is_used_with_a_warning(self):
        whole = (SAMPLES / "primes.callgrind").read_text()
        for cut in (whole.index("fn=(541)\n12"), whole.index("+1 12672") + 5):
            self.write("cut", whole[:cut])
            self.assertIn("cut short", self.call("-f", "cut").stderr)
            self.refusal("-f", "cut", "--strict")

    def test_half_a_number_is_not_counted(self):
        self.write("cut", "creator: callgrind-3.19.0\nevents: Ir\nfn=f\n1 500\n2 12")
        self.assertEqual(self.rows("-f", "cut")[0]["self"], "500")

    def test_a_cut_in_a_later_part_is_noticed(self):
        part = "events: Ir\nfn=f\n1 5\n"
        self.write("cut", f"creator: callgrind-3.19.0\n{part}totals: 5\npart: 2\n{part}")
        self.assertIn("cut short", self.refusal("-f", "cut", "--strict"))

    def test_a_cut_cachegrind_file_is_noticed(self):
        head = "desc: I1 cache: 32768 B\ncmd: ./a\nevents: Ir\nfl=a.c\nfn=f\n1 5\n"
        self.assertEqual(self.figures(head + "summary: 5\n"), {"f": (5, None, None)})
        self.assertIn("cut short", self.refusal("-f", self.write("cut", head), "--strict"))

    def test_a_dump_without_costs_merges_but_passes_no_gate(self):
        self.write("none", "creator: callgrind-3.19.0\nevents: Ir\nsummary: 0\ntotals: 0\n")
        self.write("some", "events: Ir\nfn=f\n1 5\n")
        self.assertIn("holds no costs", self.call("-f", "none").stderr)
        self.assertEqual(self.call("convert", "none", "some", "--to", "folded").stdout, "f 5\n")
        self.call("check", "some", "none", "--max-rise", "symbol:f=1%", status=1)

    def test_a_dump_without_costs_leaves_the_others_their_calls(self):
        self.write("none", "events: Ir\ntotals: 0\n")
        self.call("convert", "none", SAMPLES / "primes.callgrind", "-o", "primes.callgrind")
        self.assertEqual(self.rows("-f", "primes.callgrind"),
                         self.rows("-f", SAMPLES / "primes.callgrind"))

    def test_a_wrong_total_is_damage(self):
        self.write("edited", "events: Ir\nfn=f\n1 5\ntotals: 6\n")
        self.assertIn("given as 6, but its lines add up to 5",
                      self.refusal("-f", "edited", "--strict"))


@needs_program("callgrind_annotate")
class Writing(CallgrindTest):
    def test_callgrind_annotate_reads_the_same_totals(self):
        self.assert_read_back(SAMPLES / "primes.callgrind")
        self.assert_read_back(EXAMPLES / "netsweep/runs/tcp:64:r1/profile.client.run0.dat")
        self.assert_read_back(EXAMPLES / "cache-sweep/4kB/O3/1/trace.out.gz")

    def test_samples_get_arcs_but_no_call_counts(self):
        self.write("a.dat", dat_text({"main": 1, "main;f": 2, "main;f;g": 4, "main;g": 8}))
        text = self.call("convert", "a.dat", "--to", "callgrind").stdout
        self.assertTrue(text.startswith("# callgrind format\n"))
        self.assertNotIn("calls=0", text)
        self.assertEqual(self.figures(text), {"top": (0, 15, None), "main": (1, 15, None),
                                              "f": (2, 6, None), "g": (12, 12, None)})
        _, inclusive = annotated_functions(self.dir / "callgrind.out", "--inclusive=yes")
        self.assertEqual(inclusive["samples"], {"top": 15, "main": 15, "f": 6, "g": 12})

    def test_a_round_trip_keeps_every_figure(self):
        self.call("convert", SAMPLES / "primes.callgrind", "-o", "primes.callgrind")
        for command in ("profile", "annotate"):
            self.assertEqual(self.rows(command, "-f", "primes.callgrind"),
                             self.rows(command, "-f", SAMPLES / "primes.callgrind"))
        self.assertIn("177/1", self.call("-f", "primes.callgrind").stdout)

    def test_the_chosen_metric_is_the_first_event(self):
        text = self.call("convert", SAMPLES / "asyprof.py", "--metric", "Nanoseconds",
                         "--to", "callgrind").stdout
        self.assertIn("\nevents: Nanoseconds Instructions\n", text)
        self.assertIn("\ntotals: 15000 46\n", text)

    def test_names_cannot_become_syntax(self):
        self.write("a.folded", "(1) x;(2);fn=y 3\n")
        text = self.call("convert", "a.folded", "--to", "callgrind").stdout
        self.assertEqual(set(self.figures(text)), {"(1) x", "(2)", "fn=y"})


@needs_program("gcc")
@needs_program("valgrind")
class RealValgrind(CallgrindTest):
    def profile(self, *options, tool="callgrind"):
        """The files that Valgrind writes."""
        self.write("threaded.c", THREADED)
        subprocess.run("gcc -g -O0 -pthread threaded.c".split(), cwd=self.dir, check=True)
        subprocess.run(["valgrind", f"--tool={tool}", f"--{tool}-out-file=run/out", *options,
                        "./a.out"], cwd=self.write("run/out", "").parent.parent, check=True,
                       capture_output=True)
        return sorted(path for path in (self.dir / "run").iterdir() if path.stat().st_size)

    def assert_calls(self, *paths):
        self.call("convert", *paths, "-o", "sum.callgrind")
        for source in ["sum.callgrind", *paths[:len(paths) == 1]]:
            rows = by(self.rows("-f", source, "--strict"), "symbol")
            self.assertEqual([rows[name]["calls"] for name in ("fib", "even", "odd")],
                             [str(FIB_CALLS), "11", "11"])
            self.assertEqual(rows["fib"]["total"], rows["fib"]["self"])
            self.assertEqual(int(rows["even"]["total"]),
                             int(rows["even"]["self"]) + int(rows["odd"]["self"]))

    def test_instructions_jumps_and_caches(self):
        path, = self.profile("--dump-instr=yes", "--collect-jumps=yes", "--cache-sim=yes",
                             "--branch-sim=yes")
        self.assert_same_self_costs(path, most_events=13)
        self.assert_calls(path)
        self.assert_read_back(path)

    def test_no_compression_and_no_recursion_levels(self):
        path, = self.profile("--compress-strings=no", "--compress-pos=no", "--separate-recs=1")
        self.assert_same_self_costs(path)
        self.assert_calls(path)

    def test_separate_callers_stay_separate(self):
        path, = self.profile("--separate-callers=1")
        self.assert_same_self_costs(path)
        rows = by(self.rows("-f", path), "symbol")
        self.assertEqual([rows[name]["calls"] for name in ("fib'main", "fib'2'main", "fib'2'work")],
                         ["1", "176", "14"])
        self.assertEqual(int(rows["fib'main"]["total"]),
                         int(rows["fib'main"]["self"]) + int(rows["fib'2'main"]["self"]))

    def test_a_file_for_each_thread(self):
        paths = self.profile("--separate-threads=yes")
        self.assertEqual(len(paths), 2)
        for path in paths:
            self.assert_same_self_costs(path)
        self.assert_calls(*paths)

    def test_parts_in_one_file(self):
        path, = self.profile("--combine-dumps=yes", "--dump-before=even", "--dump-after=odd")
        totals = [int(total) for total in re.findall(r"(?m)^totals: (\d+)", path.read_text())]
        self.assertGreater(len(totals), 2)
        self.assertEqual(sum(costs_by_name(self.rows("-f", path)).values()), sum(totals))
        self.assert_calls(path)

    def test_cachegrind(self):
        path, = self.profile(tool="cachegrind")
        total = re.search(r"(?m)^summary: (\d+)", path.read_text())[1]
        self.assertEqual(sum(costs_by_name(self.rows("-f", path, "--strict")).values()), int(total))


@needs_corpus
@needs_program("callgrind_annotate")
class Corpus(CallgrindTest):
    # callgrind_annotate gets these wrong, so their totals are the sums of their own lines.
    MISREAD = {"pprof.cpu.callgrind": 1120, "pprof.cpu.call_tree.callgrind": 1120,
               "pprof.heap.callgrind": 97, "callgrind.subposition-compression.log": 820}

    def test_self_costs_equal_callgrind_annotates(self):
        others = {*self.MISREAD, "bzr.callgrind", "empty.callgrind"}
        paths = [path for path in PUBLIC.rglob("*.*") if path.name not in others]
        self.assertGreaterEqual(len(paths), 9)
        for path in paths:
            with self.subTest(path.name):
                self.assert_same_self_costs(path)
                self.assert_read_back(path)

    def test_files_that_callgrind_annotate_misreads(self):
        for name, total in self.MISREAD.items():
            with self.subTest(name):
                path, = PUBLIC.rglob(name)
                self.assertEqual(sum(costs_by_name(self.rows("-f", path)).values()), total)
                self.assert_read_back(path)
        self.assert_read_back(PUBLIC / "gprof2dot" / "bzr.callgrind")

    def test_a_dump_without_costs(self):
        self.assertEqual(self.rows("-f", PUBLIC / "gprof2dot/empty.callgrind"), [])
