"""Reading and writing Python's profiles, against Python's own pstats."""
import csv
import io
import marshal
import pstats
import struct
import subprocess
import sys
from collections import Counter
from decimal import Decimal

from peers import NANOSECOND, python_stats, to_nanoseconds
from support import CORPUS, EXAMPLES, ROOT, CliTest, by, caps, dat_text, needs_corpus

SAMPLES = EXAMPLES / "profilers"
OWN = CORPUS / "own" / "pstats"

MAIN, FIB = ("a.py", 9, "main"), ("a.py", 1, "fib")
STATS = {MAIN: (1, 1, 0.5, 2.0, {}),
         FIB: (1, 177, 1.5, 1.5, {MAIN: (1, 1, 0.25, 1.5), FIB: (176, 2, 1.25, 1.25)})}


def length(number):
    return struct.pack("<I", number)


def rounded(figures):
    if isinstance(figures, int):
        return figures
    return (*figures[:2], *map(to_nanoseconds, figures[2:4]))


def key_text(key):
    """`python -m profile` has a code object for a name."""
    file, line, name = key
    return file, line, name if isinstance(name, str) else f"<code {name.co_name}>"


class PstatsTest(CliTest):
    def assert_table(self, path, expected):
        """`expected` is {(file, line, name): (primitive calls, calls, self, total)}."""
        rows = by(self.rows("-f", path), "symbol")
        uses = Counter(name for _, _, name in expected)
        self.assertEqual(len(rows), len(expected))
        text = self.call("-f", path, "-n", "0").stdout.splitlines()
        for (file, line, name), (primitive, calls, own, total) in expected.items():
            place = f"{file}:{line}" if line else file
            label = f"{name} ({place})" if uses[name] > 1 and place else name
            self.assertEqual(int(rows[label]["calls"]), calls, label)
            self.assertLessEqual(abs(Decimal(rows[label]["self"]) - own), NANOSECOND, label)
            self.assertLessEqual(abs(Decimal(rows[label]["total"]) - total), NANOSECOND, label)
            if primitive != calls:
                shown, = (row for row in text if row.endswith(f"  {label}"))
                self.assertIn(f" {calls}/{primitive} ", shown)

    def assert_same_for_python(self, ours, *theirs):
        def figures(stats):
            return {key_text(key): (rounded(value), {key_text(caller): rounded(arc)
                                                     for caller, arc in value[4].items()})
                    for key, value in stats.items()}
        self.assertEqual(figures(python_stats(ours)), figures(python_stats(*theirs)))

    def assert_read_and_written(self, path):
        self.assert_table(path, {key_text(key): rounded(value)
                                 for key, value in python_stats(path).items()})
        self.call("convert", path, "-o", "ours.prof")
        self.assert_same_for_python(self.dir / "ours.prof", path)


class Reading(PstatsTest):
    def figures(self, stats):
        rows = self.rows("-f", self.write("a.prof", marshal.dumps(stats)), "--strict")
        return {row["symbol"]: (row["self"], row["total"], row["calls"]) for row in rows}

    def test_pyinstrument_knows_no_calls(self):
        stats = {MAIN: (-1, -1, 0.5, 2.0, {}), FIB: (-1, -1, 1.5, 1.5, {MAIN: (-1, -1, 1.5, 1.5)})}
        self.assertEqual(self.figures(stats), {"main": ("0.5", "2", ""), "fib": ("1.5", "1.5", "")})

    def test_the_counts_of_python_s_sampler_are_no_calls(self):
        stats = {MAIN: (1, 8, 0.25, 2.0, {}), FIB: (7, 7, 1.75, 1.75, {MAIN: 7, FIB: 90}),
                 ("__sampled__",): True}
        self.assertEqual(self.figures(stats),
                         {"main": ("0.25", "2", ""), "fib": ("1.75", "1.75", "")})
        rows = self.rows("-f", "a.prof", "--callers", "fib")
        self.assertEqual({row["total"] for row in rows}, {"1.75"})

    def test_what_this_python_writes(self):
        for module in ("cProfile", "profile"):
            with self.subTest(module):
                subprocess.run([sys.executable, "-m", module, "-o", self.dir / "a.prof",
                                SAMPLES / "fib.py"], check=True)
                self.assert_read_and_written(self.dir / "a.prof")

    def test_code_objects_of_other_pythons(self):
        paths = list((ROOT / "tests/fuzz/inputs/pstats").glob("python*-profile"))
        self.assertEqual(len(paths), 3)
        for path in paths:
            rows = by(self.rows("-f", path), "symbol")
            calls = [rows[name]["calls"] for name in ("fib", "<genexpr>", "<code <module>>")]
            self.assertEqual(calls, ["177", "501", "1"], path.name)

    def test_every_version_of_marshal(self):
        for version in range(5):
            with self.subTest(version):
                self.assert_read_and_written(self.write("a", marshal.dumps(STATS, version)))

    def test_primitive_calls_and_times_per_call(self):
        self.write("a", marshal.dumps(STATS))
        _, header, fib, _ = (line.split() for line in self.call("-f", "a").stdout.splitlines())
        shown = dict(zip(header, fib))
        self.assertEqual(shown["calls"], "177/1")
        self.assertAlmostEqual(float(shown["self/call"]), 1.5 / 177, places=5)
        self.assertEqual(float(shown["total/call"]), 1.5)

    def test_callers(self):
        rows = self.rows("-f", self.write("a", marshal.dumps(STATS)), "--callers", "fib")
        self.assertEqual({row["symbol"]: (row["total"], row["calls"]) for row in rows
                          if row["relation"] == "caller"},
                         {"main": ("1.5", "1"), "fib": ("1.25", "176")})

    def test_huge_counts_and_negative_times(self):
        stats = {MAIN: (2 ** 40, 2 ** 62, -0.5, 1.0, {}), FIB: (1, 1, 1.5, 1.0, {})}
        self.assert_read_and_written(self.write("a", marshal.dumps(stats)))

    def test_totals_are_pythons_even_where_they_do_not_add_up(self):
        stats = {MAIN: (1, 1, 1.0, 9.0, {}), FIB: (1, 1, 1.0, 1.0, {})}
        self.assert_read_and_written(self.write("a", marshal.dumps(stats)))
        self.assertIn("exceed the sum", self.call("-f", "a").stderr)

    def test_a_total_slightly_above_the_whole_is_ordinary(self):
        self.assert_read_and_written(self.write("a", marshal.dumps({MAIN: (1, 1, 1.0, 1.001, {})})))
        self.assertEqual(self.call("-f", "a").stderr, "")

    @needs_corpus
    def test_four_pythons(self):
        paths = sorted(OWN.glob("*.prof"))
        self.assertEqual(len(paths), 9)
        for path in paths:
            with self.subTest(path.name), path.with_suffix(".expected.tsv").open() as table:
                rows = list(csv.reader(table, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
                expected = {(file, int(line), name): tuple(map(Decimal, figures))
                            for file, line, name, *figures in rows}
                self.assert_table(path, expected)
                self.call("convert", path, "-o", "ours.prof")
                written = python_stats(self.dir / "ours.prof")
                self.assertEqual({key: rounded(written[key]) for key in written}, expected)

    @needs_corpus
    def test_other_peoples_files(self):
        paths = list((CORPUS / "public" / "pstats").rglob("*.pstats"))
        self.assertEqual(len(paths), 4)
        for path in paths:
            with self.subTest(path.name):
                self.assert_read_and_written(path)


class Writing(PstatsTest):
    def test_merging_is_pythons_add(self):
        other = {FIB: (2, 4, 1.0, 1.0, {FIB: (2, 2, 0.5, 0.5)})}
        paths = [self.write("a", marshal.dumps(STATS)), self.write("b", marshal.dumps(other))]
        self.call("convert", *paths, "-o", "sum.prof")
        self.assert_same_for_python(self.dir / "sum.prof", *paths)

    def test_a_tree_follows_pythons_accounting(self):
        """f (1 call) → g (2) → f (4) → g (8), each with a second of its own for each call."""
        text = "profile = "
        for name, calls in zip("fgfg", (1, 2, 4, 8)):
            text += (f"dict(name = '{name}', calls = {calls}, nsecs = {calls * 10 ** 9}, "
                     "children = [\n")
        self.call("convert", self.write("tree.py", text + "])" * 4), "--metric", "Nanoseconds",
                  "-o", "a.prof")
        f, g = ("~", 0, "f"), ("~", 0, "g")
        self.assertEqual(python_stats(self.dir / "a.prof"),
                         {f: (1, 5, 5.0, 15.0, {g: (4, 4, 4.0, 12.0)}),
                          g: (2, 10, 10.0, 14.0, {f: (10, 2, 10.0, 14.0)})})

    def test_python_prints_a_sampled_profile(self):
        self.write("a.dat", dat_text({"main": 1, "main;caf\udce9": 2}))
        self.assertIn("read samples", self.call("convert", "a.dat", "-o", "a.prof").stderr)
        stats = pstats.Stats(str(self.dir / "a.prof"), stream=io.StringIO())
        stats.sort_stats("cumulative").print_stats().print_callers().print_callees()
        self.assertEqual(stats.total_tt, 3)
        self.assertIn("caf\\xe9", stats.stream.getvalue())


class Damage(CliTest):
    def refusal_of(self, data):
        return self.refusal("-f", self.write("a.prof", data), preexec_fn=caps(200, 2))

    def test_cut_short(self):
        data = marshal.dumps(STATS)
        for size in range(1, len(data), 5):
            self.assertRegex(self.refusal_of(data[:size]), r"a\.prof: .*cut short")

    def test_nested_absurdly_deep(self):
        for opening in (b"(" + length(1), b"[" + length(1), b")\x01", b"{"):
            self.assertIn("nested more than 200 deep", self.refusal_of(b"{" + opening * 10 ** 6))

    def test_huge_lengths(self):
        for kind in b"([sutal":
            for size in (2 ** 31 - 1, 2 ** 31):
                self.assertIn("claims", self.refusal_of(b"{" + bytes([kind]) + length(size) + b"x"))

    def test_bad_references(self):
        self.assertIn("no earlier object", self.refusal_of(b"{r" + length(7)))
        self.assertIn("contains itself", self.refusal_of(b"\xfbr" + length(0)))

    def test_marshalled_data_that_is_no_profile(self):
        for value, message in [([1, 2], "no dict"), ({1: 2}, "a key is not"), ({}, "no functions"),
                               ({FIB: (1, 1, float("nan"), 1.0, {})}, "finite times")]:
            self.assertIn(message, self.refusal_of(marshal.dumps(value)))

    def test_two_files_joined(self):
        self.assertIn("convert' merges them", self.refusal_of(marshal.dumps(STATS) * 2))
