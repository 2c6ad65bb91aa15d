"""stats --plot."""
import re
from statistics import geometric_mean, mean, stdev

from charts import Chart
from support import CORPUS, EXAMPLES, CliTest, needs_corpus, needs_program

CACHE_SWEEP = EXAMPLES / "cache-sweep"
BEGIN = "\n---------- Begin Simulation Statistics ----------\n"
END = "\n---------- End Simulation Statistics   ----------\n"
UNITS = {"t": "Second", "bw": "(Byte/Second)"}


class Plots(CliTest):
    def run_of(self, job, *dumps, **stats):
        text = ""
        for dump in dumps or [stats]:
            lines = (f"{name} {value} # A stat ({UNITS.get(name, 'Count')})\n"
                     for name, value in dump.items())
            text += BEGIN + "".join(lines) + END
        self.write(f"runs/{job}/stats.txt", text)

    def sweep(self, **values):
        """A run for each BENCH_SIZE, whose stat `a` has that value; None crashed."""
        for job, value in values.items():
            if value is None:
                self.write(f"runs/{job}/stats.txt", "")
            else:
                self.run_of(job, a=value, b=value + 1, t=value / 8, bw=value * 1000)
        return "runs", "--pattern", "{bench}_{size}"

    def plot(self, *arguments):
        self.result = self.call("stats", *arguments, "--plot", "chart.svg")
        return Chart(self.dir / "chart.svg")

    def refuse(self, *arguments):
        message = self.refusal("stats", *arguments, "--plot", "chart.svg")
        self.assertFalse((self.dir / "chart.svg").exists())
        return message

    def assert_close(self, values, expected):
        self.assertEqual(values.keys(), expected.keys())
        for name, value in expected.items():
            self.assertAlmostEqual(values[name], value, msg=name)


class Bars(Plots):
    def test_bars_are_the_means_of_repeats_with_their_spread(self):
        chart = self.plot("-j", CACHE_SWEEP / "jobs.yaml", "-s", "ipc")
        self.assertEqual(len(chart.marks("bar")), 4)
        for hover in chart.marks("bar"):
            size, model, *shown = re.match(r"(\w+), (\w+): (\S+) \[(\S+), (\S+)\]", hover).groups()
            ipcs = [float(re.search(r"system.cpu.ipc +(\S+)", path.read_text())[1])
                    for path in (CACHE_SWEEP / size / model).glob("*/stats.txt")]
            for text, sds in zip(shown, (0, -1, 1)):
                self.assertAlmostEqual(float(text), mean(ipcs) + sds * stdev(ipcs))
        self.assertEqual(chart.texts("category"), ["4kB", "32kB"])
        self.assertEqual(chart.texts("category-title") + chart.texts("value-title"),
                         ["L1 data cache", "IPC"])
        self.assertEqual(chart.texts("note"), ["Mean of n = 3. Error bars: ±1 s.d."])
        self.assertIn("TimingSimple", self.result.stdout)

    def test_one_flag_settles_the_other(self):
        runs = self.sweep(p_16=1, p_128=2, q_8=3, q_16=4)
        for flags in (["--x", "size"], ["--series", "bench"], ["--pivot", "bench"]):
            chart = self.plot(*runs, "-s", "a", *flags)
            self.assertEqual(chart.values(), {"16, p": 1, "128, p": 2, "8, q": 3, "16, q": 4})
            self.assertEqual(chart.texts("category"), ["8", "16", "128"])
            self.assertEqual(set(chart.marks("missing")), {"8, p: no data", "128, q: no data"})

    def test_two_axes_along_the_bottom_make_groups(self):
        chart = self.plot(*self.sweep(p_1=1, p_2=2, q_1=3, q_2=4), "-s", "a", "--x", "size,bench")
        self.assertEqual(chart.texts("group") + chart.texts("category"), list("12pqpq"))
        self.assertEqual(list(chart.values().values()), [1, 3, 2, 4])

    def test_jobs_never_share_a_point(self):
        for job in ("p_1_x", "p_1_y"):
            self.run_of(job, a=len(job))
        cases = [(["{bench}_{size}_{more}", "--x", "bench", "--series", "size"], "add 'more'"),
                 (["{bench}_{size}_{_}", "--x", "bench"], "add 'job'")]
        for flags, advice in cases:
            self.assertIn("such as p_1_x and p_1_y; " + advice,
                          self.refuse("runs", "-s", "a", "--pattern", *flags))
        chart = self.plot("runs", "-s", "a", "--pattern", "{bench}_{size}_{_}")
        self.assertEqual(chart.texts("category"), ["p_1_x", "p_1_y"])

    def test_an_axis_of_repeats_is_kept_if_it_is_named(self):
        runs = self.sweep(p_1=1, p_2=3)
        self.assertEqual(self.plot(*runs, "--repeat", "size", "-s", "a").values(), {"p": 2})
        chart = self.plot(*runs, "--repeat", "size", "-s", "a", "--x", "size")
        self.assertEqual(chart.values(), {"1": 1, "2": 3})

    def test_a_sum_has_no_error_bar(self):
        chart = self.plot(*self.sweep(p_1=1, p_2=3), "-s", "a", "--group-by", "bench",
                          "--summary", "sum")
        self.assertEqual(list(chart.marks("bar")), ["p: 4 (n = 2)"])

    def test_one_job_with_a_negative_value(self):
        chart = self.plot(*self.sweep(p_1=5), "-s", "loss=1 - a")
        self.assertEqual(chart.values(), {"p_1": -4})
        self.assertEqual(chart.texts("tick")[-1], "0")

    def test_with_no_value_at_all_it_says_so(self):
        chart = self.plot(*self.sweep(p_1=0, q_1=0), "-s", "odd=a / a")
        self.assertEqual((len(chart.marks("missing")), chart.texts("tick")), (2, []))
        self.assertIn("no value to draw", self.result.stderr)


class Overall(Plots):
    def test_ratios_get_a_geomean(self):
        runs = self.sweep(p_1=1, p_2=2, q_1=3, q_2=24)
        chart = self.plot(*runs, "-s", "t", "--normalize", "size=1")
        self.assert_close(chart.values(), {"p, 1": 1, "p, 2": 2, "q, 1": 1, "q, 2": 8,
                                           "geomean, 1": 1, "geomean, 2": 4})
        self.assertEqual(chart.texts("value-title"), ["t relative to size = 1"])
        self.assertEqual(len(chart.root.findall("*[@class='reference']")), 1)
        for flags in (["--overall", "none"], ["--x", "size"]):
            chart = self.plot(*runs, "-s", "t", "--normalize", "size=1", *flags)
            self.assertNotIn("geomean", chart.texts("category"))

    def test_every_series_is_averaged_over_the_same_groups(self):
        runs = self.sweep(p_1=1, p_2=2, q_1=3, q_2=6, r_1=500, r_2=None)
        chart = self.plot(*runs, "-s", "a", "--overall", "mean")
        self.assertEqual((chart.values()["mean, 1"], chart.values()["mean, 2"]), (2, 4))
        self.assertIn("2 of 3 groups", chart.texts("note")[0])
        self.assertEqual(list(chart.marks("missing")), ["r, 2: no data (empty)"])

    def test_a_negative_value_has_no_geomean(self):
        chart = self.plot(*self.sweep(p_1=-2, q_1=-8), "-s", "a", "--overall", "geomean")
        self.assertEqual(list(chart.marks("missing")), ["geomean: no data"])

    @needs_corpus
    def test_a_published_sweep_with_crashed_runs(self):
        sweep = CORPUS / "public/gem5/sweeps/o3-factorial-v23/experiments"
        chart = self.plot(sweep, "-s", "ipc")
        self.assertEqual((len(chart.marks("bar")), len(chart.marks("missing"))), (128, 4))
        self.assertEqual(len(set(chart.texts("category"))), 132)
        values = self.plot(sweep, "--pattern", "{rest}_pf{pf}_rp{rp}", "--where", "pf=none,stride",
                           "-s", "ipc", "--normalize", "pf=none").values()
        self.assertAlmostEqual(values.pop("geomean, stride"), 1.1604, 4)
        ratios = [value for name, value in values.items() if name.endswith("stride")]
        self.assertAlmostEqual(geometric_mean(ratios), 1.1604, 4)


class SeveralStats(Plots):
    def test_like_stats_share_an_axis(self):
        chart = self.plot(*self.sweep(p_1=1, q_1=3), "-s", "a", "-s", "b")
        self.assertEqual(chart.values(), {"p, a": 1, "p, b": 2, "q, a": 3, "q, b": 4})
        chart = self.plot("runs", "-s", "a", "-s", "b", "--x", "stat")
        self.assertEqual(chart.values(), {"a, p_1": 1, "b, p_1": 2, "a, q_1": 3, "b, q_1": 4})

    def test_unlike_stats_get_a_panel_each(self):
        runs = self.sweep(p_1=1, q_1=3)
        chart = self.plot(*runs, "-s", "t", "-s", "bw")
        self.assertEqual(chart.texts("value-title"), ["t (s)", "bw (bytes/s)"])
        self.assertEqual(chart.values().keys(), {"p", "q"})
        bars = chart.marks("bar")
        for small, large in (("p: 0.125 s", "q: 0.375 s"), ("p: 1000 bytes/s", "q: 3000 bytes/s")):
            heights = [float(bars[name].get("height")) for name in (small, large)]
            self.assertGreater(heights[0], 20)
            self.assertAlmostEqual(heights[1], 3 * heights[0], delta=0.1)
        self.assertEqual(bars["p: 0.125 s"].get("x"), bars["p: 1000 bytes/s"].get("x"))
        chart = self.plot(*runs, "-s", "a", "-s", "huge=a * 1e6")
        self.assertEqual(chart.texts("value-title"), ["a", "huge"])

    def test_a_vector_stacks_without_its_total(self):
        for job, loads in (("p_1", 2), ("p_2", 5)):
            self.run_of(job, {"cpu.ops::Alu": 3, "cpu.ops::Unused": 0, "cpu.ops::Load": loads,
                              "cpu.ops::total": 3 + loads})
        chart = self.plot("runs", "-s", "cpu.ops::*", "--kind", "stacked")
        self.assertEqual(chart.values(),
                         {"p_1, Alu": 3, "p_1, Load": 2, "p_2, Alu": 3, "p_2, Load": 5})
        self.assertEqual(chart.texts("key"), ["Load", "Alu"])
        self.assertEqual(chart.texts("value-title"), ["cpu.ops"])
        self.assertIn("cpu.ops::total is no part", self.result.stderr)

    def test_stacks_of_a_series_stand_side_by_side(self):
        chart = self.plot(*self.sweep(p_1=1, p_2=2, q_1=3, q_2=4), "-s", "a", "-s", "b",
                          "--kind", "stacked", "--x", "bench", "--series", "size")
        self.assertEqual(chart.texts("group") + chart.texts("category"), list("pq1212"))
        self.assertEqual(chart.values()["q, 1, b"], 4)


class Lines(Plots):
    def test_sizes_lie_where_their_numbers_say(self):
        runs = self.sweep(p_1MB=3, p_256kB=1, p_512kB=2, p_4MB=4)
        chart = self.plot(*runs, "-s", "a", "--kind", "line")
        self.assertEqual(list(chart.values("point").items()),
                         [("256kB", 1), ("512kB", 2), ("1MB", 3), ("4MB", 4)])
        x = [float(re.search(r"\((\S+)", point.get("transform"))[1])
             for point in chart.marks("point").values()]
        self.assertAlmostEqual(x[3] - x[2], 2 * (x[1] - x[0]), delta=0.1)

    def test_sizes_from_config_ini_are_sorted_and_readable(self):
        for job, size in (("a", 2097152), ("b", 1536), ("c", 16384)):
            self.run_of(job, a=size)
            self.write(f"runs/{job}/config.ini", f"[cache]\nsize={size}\n")
        chart = self.plot("runs", "-s", "a", "--config", "l1=cache.size", "--kind", "line")
        self.assertEqual(list(chart.values("point").items()),
                         [("1536", 1536), ("16kB", 16384), ("2MB", 2097152)])

    def test_dumps_make_a_line_for_each_job(self):
        self.run_of("long", *({"a": number * number} for number in range(1, 12)))
        self.run_of("short", {"a": 7}, {"a": 9})
        self.write("runs/crashed/stats.txt", "")
        chart = self.plot("runs", "-s", "a", "--dump", "all", "--delta")
        expected = {f"{number}, long": 2 * number - 1 for number in range(1, 12)}
        self.assertEqual(chart.values("point"), {**expected, "1, short": 7, "2, short": 2})
        self.assertEqual(chart.texts("key"), ["crashed", "long", "short", "no data"])
        self.assertIn("several dumps", self.refusal(
            "stats", "runs", "-s", "a", "--dump", "all", "--plot", "-", "--x", "job",
            "--series", "stat"))

    def test_a_long_line_that_ends_early_is_marked_once(self):
        self.run_of("long", *[{"a": 1}] * 200)
        self.run_of("short", *[{"a": 2}] * 120)
        chart = self.plot("runs", "-s", "a", "--dump", "all")
        self.assertEqual(list(chart.marks("missing")), ["121, short: no data"])


class Usage(Plots):
    def test_what_would_mislead_is_refused(self):
        runs = self.sweep(p_1=1, p_2=2, q_1=3, q_2=4)
        two = ["-s", "a", "-s", "b"]
        cases = [(["-s", "a", "-s", "t", "--kind", "stacked"], "can't share an axis"),
                 (["-s", "a", "--kind", "stacked", "--series", "size", "--normalize", "size=1"],
                  "don't add up"),
                 ([*two, "--kind", "stacked", "--overall", "geomean"], "use --overall mean"),
                 (["-s", "a", "--kind", "line", "--overall", "mean"], "is for bars"),
                 (["-s", "a", "-s", "t", "--ylabel", "Cost"], "a panel"),
                 ([f"-sc{n}=a * 1e{n}" for n in range(13)], "a chart holds 12"),
                 (["-s", "a", "--x", "size", "--series", "size"], "twice"),
                 (["-s", "a", "--x", "sise"], "did you mean 'size'"),
                 (["-s", "a", "--x", "dump"], "--dump all"),
                 (["-s", "a", "--x", "size", "--group-by", "bench"], "was collapsed"),
                 (["--varying"], "can't draw")]
        for arguments, message in cases:
            self.assertIn(message, self.refuse(*runs, *arguments))
        self.assertIn("add --plot", self.refusal("stats", *runs, "--x", "size"))
        self.assertIn(".svg, .pdf or .png", self.refusal("stats", *runs, "--plot", "chart.jpg"))

    def test_a_chart_on_standard_output_displaces_the_table(self):
        runs = self.sweep(p_1=1)
        svg = self.call("stats", *runs, "-s", "a", "--plot", "-", "--xlabel", "X").stdout
        self.assertEqual(Chart(self.write("piped.svg", svg)).texts("category-title"), ["X"])

    def test_names_stay_text(self):
        name = "<img src=x onerror=alert(1)>&\"'"
        self.run_of(name, a=1)
        self.assertEqual(self.plot("runs", "-s", "a").values(), {name: 1})

    @needs_program("rsvg-convert")
    def test_the_extension_picks_the_format(self):
        for name, start in (("chart.pdf", b"%PDF"), ("chart.png", b"\x89PNG")):
            self.call("stats", *self.sweep(p_1=1), "-s", "a", "--plot", name)
            self.assertEqual((self.dir / name).read_bytes()[:4], start)
