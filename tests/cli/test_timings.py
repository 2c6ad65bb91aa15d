"""Logs of `name: 12.3ms` lines: the tables, the quantile and the page."""
import gzip
import re
import statistics
from collections import defaultdict
from decimal import Decimal

from browser import BrowserTest, in_each_browser
from support import CORPUS, EXAMPLES, CliTest, by, needs_corpus

LOG = EXAMPLES / "profilers" / "compile.log"


def times_by_name(path):
    times = defaultdict(list)
    for name, time in re.findall(r"(?m)^(.+): (\d+(?:\.\d+)?(?:e-\d+)?)ms$", path.read_text()):
        times[name].append(float(time))
    return times


class Tables(CliTest):
    def totals(self, text):
        rows = self.rows("timings", "-", stdin=text)
        return {row["name"]: Decimal(row["total_ms"]) for row in rows}

    def assert_table(self, path):
        times = times_by_name(path)
        rows = by(self.rows("timings", path), "name")
        self.assertEqual(list(rows), sorted(times, key=lambda name: -sum(times[name])))
        whole = sum(map(sum, times.values()))
        for name, each in times.items():
            expected = {"count": len(each), "total_ms": sum(each), "mean_ms": statistics.mean(each),
                        "max_ms": max(each), "percent": 100 * sum(each) / whole}
            self.assertEqual(list(rows[name]), ["name", *expected])
            for column, value in expected.items():
                self.assertAlmostEqual(float(rows[name][column]), value, places=7)

    def test_a_time_in_parts_is_named_and_not_misread(self):
        result = self.call("timings", "-", "--format", "csv",
                           stdin="a: 3s 200ms\nb: 1 min 30 s\nc: 5ms 7 calls\n")
        self.assertEqual(re.findall(r"'(.*?)' is not a time", result.stderr),
                         ["3s 200ms", "1 min 30 s"])
        self.assertEqual([line[0] for line in result.stdout.splitlines()[1:]], ["c"])

    def test_a_log_with_semicolons_is_not_taken_for_folded_stacks(self):
        self.write("log", "step 1; parse: 10ms; nodes 100\nstep 2; parse: 2ms; nodes 90\n")
        self.assertEqual(sum(Decimal(row["self"]) for row in self.rows("-f", "log")), 12)

    def test_the_table(self):
        self.assert_table(LOG)

    @needs_corpus
    def test_a_log_of_migraphx(self):
        self.assert_table(CORPUS / "public/timing-log/migraphx-issue4164-excerpt.log")

    def test_the_known_figures(self):
        result = self.call("timings", LOG)
        self.assertIn("All 200 entries: 12513.29482 ms", result.stdout)
        self.assertIn("The 0.95 quantile is 430.49475 ms; 10 entries reach it", result.stdout)
        self.assertRegex(result.stderr, r"\A.*compile\.log:222: '1\.2\.3ms' is not a time.*\n\Z")
        self.refusal("timings", LOG, "--strict")

    def test_quantiles_are_interpolated_linearly(self):
        times = sum(times_by_name(LOG).values(), [])
        cuts = [min(times), *statistics.quantiles(times, n=4, method="inclusive"), max(times)]
        for quantile, cut in zip((0, 0.25, 0.5, 0.75, 1), cuts):
            slow = sorted((time for time in times if time >= cut), reverse=True)
            flags = ["timings", LOG, "--quantile", quantile]
            self.assertIn(f" is {cut:.5f} ms", self.call(*flags).stdout)
            listed = [float(row["ms"]) for row in self.rows(*flags, "--entries")]
            self.assertEqual(listed, [round(time, 9) for time in slow])
            for more, count in [([], len(times)), (["--top-only"], len(slow))]:
                self.assertEqual(sum(int(row["count"]) for row in self.rows(*flags, *more)), count)

    def test_an_entry_exactly_at_the_quantile_reaches_it(self):
        text = "".join(f"a: {time}ms\n" for time in range(101))
        rows = self.rows("timings", "-", "--quantile", "0.07", "--entries", stdin=text)
        self.assertEqual(rows[-1]["ms"], "7")

    def test_units(self):
        for value, time in [("2s", "2000"), ("3 ms", "3"), ("4us", "0.004"), ("5\u00b5s", "0.005"),
                            ("6\u03bcs", "0.006"), ("7ns", "7e-6"), ("9.1e-05ms", "0.000091")]:
            self.assertEqual(self.totals(f"a: {value}"), {"a": Decimal(time)})

    def test_entries_among_other_text(self):
        for line in ["gpu::fuse ops: 2ms", "2025-07-24 12:38:32.459 [W:runtime] gpu::fuse ops: 2ms",
                     "[info] pass: gpu::fuse ops: 2ms (cached)", "12:38:32 INFO gpu::fuse ops: 2ms",
                     "\x1b[1mgpu::fuse ops\x1b[0m: 2ms\r\n", "gpu::fuse ops: 2ms\nfound: 3 slots"]:
            self.assertEqual(self.totals(line), {"gpu::fuse ops": 2}, line)
        self.assertEqual(self.totals("read: 1ms, write: 2ms"), {"read": 1, "write": 2})

    def test_a_bad_number_is_a_warning(self):
        for value in ("1.2.3ms", "-4ms", "nanms", "1e999s", "1m30s", "1,234ms"):
            result = self.call("timings", "-", stdin=f"a: 1ms\nb: {value}\n")
            self.assertIn(f":2: '{value}' is not a time", result.stderr)
            self.assertIn("1 entry: 1.00000 ms", result.stdout)

    def test_several_logs(self):
        self.write("a.log", "x: 1ms\n")
        self.write("b.log.gz", gzip.compress(b"\nx: 2ms\n"))
        self.assertEqual(self.rows("timings", "a.log", "b.log.gz", "--entries"),
                         [{"name": "x", "ms": "2", "line": "2", "file": "b.log.gz"}])

    def test_mistakes(self):
        self.write("a.log", "nothing here\n")
        for arguments, message in [([], "name a log"), (["a.log"], "no line has an entry"),
                                   ([LOG, LOG], "given twice"),
                                   ([LOG, "--quantile", "95"], "from 0 to 1"),
                                   ([LOG, "--quantile", "-1"], "--quantile")]:
            self.assertIn(message, self.refusal("timings", *arguments))


@in_each_browser
class Page(BrowserTest):
    def open(self, *arguments, **options):
        self.call("timings", *arguments, "-o", "page.html", **options)
        self.browser.open(self.dir / "page.html")
        return self.browser.value("all('section svg').map((each) => each.textContent)")

    def test_five_charts(self):
        slowest, total, mean, count, cumulative = self.open(LOG)
        self.assertEqual(len(set(re.findall(r"compile_ops, line (\d+?)(?=\D)", slowest))), 10)
        self.assertRegex(total, r"compile_ops\s+11795\s+fuse ops\s+326\s")
        self.assertRegex(mean, r"compile_ops\s+590\s+fuse ops\s+16\.3\s")
        self.assertRegex(count, r"dead_code_elimination\s+60\s")
        self.assertRegex(cumulative, r"(?s)12000\s.*Cumulative time.*\s200\s")

    def test_top_only_restricts_the_charts(self):
        for chart in self.open(LOG, "--top-only")[:4]:
            self.assertIn("compile_ops", chart)
            self.assertNotIn("parse", chart)

    def test_names_stay_text(self):
        name = "<i>a</i> & </svg>"
        self.assertIn(name, self.open("-", stdin=f"{name}: 0ms\n")[1])
        self.assertEqual(self.browser.texts("i"), [])

    def test_every_rejected_entry_is_counted_and_listed(self):
        self.open("-", stdin="good: 1ms\n" + "".join(f"bad{i}: 1.2.3ms\n" for i in range(60)))
        self.assertIn("not numbers: 60", self.browser.texts("p.warn")[0])
        self.assertEqual(self.browser.texts("#rejected td:last-child"),
                         [f"bad{i}: 1.2.3ms" for i in range(60)])
