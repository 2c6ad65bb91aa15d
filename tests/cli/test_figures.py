"""Figures for papers: ranges, labels, order, names, colours, the newer kinds, and `figures:`."""
from charts import SVG, Chart
from report_support import stats_text
from support import EXAMPLES, CliTest, by, parse_csv

PATTERN = ("runs", "--pattern", "{bench}_{cpu}")

# speed, cost, and the two parts of a stack
SWEEP = {"a_old": (1, 1, 1, 3), "a_new": (9, 4, 0, 2), "b_old": (2, 2, 6, 2),
         "b_new": (3, 5, 3, 1), "c_old": (0.25, 3, 0, 5), "c_new": (1.5, 6, 5, 5)}


class Figures(CliTest):
    def setUp(self):
        super().setUp()
        for name, values in SWEEP.items():
            self.write(f"runs/{name}/stats.txt",
                       stats_text(**dict(zip(("speed", "cost", "busy", "wait"), values))))

    def plot(self, *arguments, source=PATTERN):
        result = self.call("stats", *source, *arguments, "--plot", "out.svg", "--format", "csv")
        self.table, self.said = parse_csv(result.stdout), result.stderr
        return Chart(self.dir / "out.svg")

    def count(self, chart, role):
        return len(chart.root.findall(f"*[@class='{role}']"))


class Looks(Figures):
    def test_a_range_is_exact_and_what_it_cuts_is_marked_and_labelled(self):
        chart = self.plot("-s", "speed", "--ylim", "0.5:2.5")
        self.assertEqual(chart.texts("tick")[::len(chart.texts("tick")) - 1], ["0.5", "2.5"])
        self.assertCountEqual(chart.texts("value"), ["9", "3", "0.250"])
        self.assertEqual(self.count(chart, "clipped"), 3)
        heights = {name: float(bar.get("height")) for name, bar in chart.marks("bar").items()}
        self.assertAlmostEqual(heights["c, new: 1.5"] / heights["a, new: 9"], 0.5, places=2)
        self.assertEqual(self.plot("-s", "speed", "--ylim", ":10").texts("value"), [])

    def test_a_line_that_leaves_the_range_is_cut_and_not_bent(self):
        chart = self.plot("-s", "speed", "--kind", "line", "--x", "bench", "--ylim", ":4")
        self.assertEqual(chart.texts("value"), ["9"])
        first_y = float(chart.root.find(f".//{SVG}g/{SVG}path[@class='curve']").get("d")
                        .split()[1].split("L")[0])
        self.assertLess(first_y, 0)

    def test_value_labels(self):
        chart = self.plot("-s", "speed", "--value-labels")
        self.assertEqual(chart.texts("value"), ["9", "1", "3", "2", "1.50", "0.250"])

    def test_sorting_orders_rows_and_bars_alike(self):
        chart = self.plot("-s", "speed", "--x", "job", "--sort-by", "-speed")
        order = ["a_new", "b_new", "b_old", "c_new", "a_old", "c_old"]
        self.assertEqual(chart.texts("category"), order)
        self.assertEqual([row["job"] for row in self.table], order)
        chart = self.plot("-s", "speed", "--sort-by", "speed")
        self.assertEqual(chart.texts("category"), ["c", "a", "b"])

    def test_speed_ups_are_sorted_without_their_baselines(self):
        for sign in 1, -1:
            rows = self.rows("stats", *PATTERN, "-s", "speed", "--normalize", "cpu=old", "--pivot",
                             "cpu", "--sort-by", "speed" if sign > 0 else "-speed")
            gains = [sign * float(row["new"]) for row in rows]
            self.assertEqual((gains, len(set(gains))), (sorted(gains), 3))

    def test_a_stat_that_only_sorts_is_not_shown(self):
        rows = self.rows("stats", *PATTERN, "-s", "speed", "--sort-by", "cost")
        self.assertEqual([row["speed"] for row in rows], ["1", "2", "0.25", "9", "3", "1.5"])
        self.assertNotIn("cost", rows[0])

    def test_names_can_be_swapped_and_reach_every_label(self):
        chart = self.plot("-s", "speed", "--normalize", "cpu=old", "--rename", "old=<Base>",
                          "--rename", "a=b", "--rename", "b=a", "--rename", "speed=Speed-up")
        self.assertEqual(chart.texts("category"), ["b", "a", "c", "geomean"])
        self.assertEqual(chart.texts("key"), ["cpu", "new", "<Base>"])
        self.assertEqual(chart.texts("value-title"), ["Speed-up relative to cpu = <Base>"])

    def test_colours_legend_and_font(self):
        chart = self.plot("-s", "speed", "--colors", "#102030, Red", "--legend", "none",
                          "--font-size", "9", "--size", "4x3in")
        self.assertEqual([bar.get("fill") for bar in chart.marks("bar").values()][:2],
                         ["#102030", "#ff0000"])
        self.assertEqual(chart.texts("key"), [])
        scale = 4 * 72 / float(chart.root.get("viewBox").split()[2])
        tick = chart.root.find(f"{SVG}text[@class='tick']")
        self.assertAlmostEqual(float(tick.get("font-size")) * scale, 9, places=2)
        chart = self.plot("-s", "speed", "--legend", "right")
        self.assertGreater(float(chart.root.find(f".//{SVG}text[@class='key']").get("x")),
                           max(float(bar.get("x")) for bar in chart.marks("bar").values()))

    def test_mistakes_are_explained(self):
        for arguments, advice in {
            "--ylim 2": "MIN:MAX", "--ylim 2:1": "lower end", "--ylim nan:": "MIN:MAX",
            "--ylim 0:1 --log": "logarithmic", "--xlim 0:1": "numbers along the bottom",
            "--colors blurple": "no colour", "--font-size 40 --size 3x2in": "no room",
            "--rename nwe=x": "'new'", "--rename new": "OLD=NEW", "--sort-by sped": "speed",
            "--percent": "several", "--percent --kind bar": "stacked", "--kind scatter": "--x STAT",
            "--kind cdf --x bench": "leave out --x",
            "--kind heatmap -s cost --x bench --series cpu": "one stat",
        }.items():
            self.assertIn(advice, self.refusal("stats", *PATTERN, "-s", "speed", "--plot", "x.svg",
                                               *arguments.split()), arguments)
        self.assertIn("add --plot", self.refusal("stats", *PATTERN, "--value-labels"))
        self.assertFalse((self.dir / "x.svg").exists())


class Stacks(Figures):
    PARTS = ("-s", "busy", "-s", "wait")

    def parts(self):
        return {row["job"]: (float(row["busy"]), float(row["wait"])) for row in self.table}

    def test_shares(self):
        chart = self.plot(*self.PARTS, "--percent")
        self.assertEqual((self.parts()["a_old"], self.parts()["c_new"]), ((25, 75), (50, 50)))
        self.assertEqual(chart.values()["b, old, busy"], 75)

    def test_shares_along_an_axis(self):
        chart = self.plot("-s", "speed", "--percent", "--x", "bench", "--series", "cpu")
        self.assertEqual((chart.values()["a, new"], chart.values()["b, old"]), (90, 40))

    def test_parts_are_divided_by_the_baselines_total_even_where_its_own_is_zero(self):
        chart = self.plot(*self.PARTS, "--kind", "stacked", "--normalize", "cpu=old")
        self.assertEqual([self.parts()[job] for job in ("a_old", "a_new", "c_new")],
                         [(0.25, 0.75), (0, 0.5), (1, 1)])
        self.assertEqual((chart.values()["c, new, busy"], self.said), (1, ""))

    def test_groups_of_such_stacks_still_add_up(self):
        self.plot(*self.PARTS, "--percent", "--normalize", "cpu=old", "--group-by", "cpu")
        self.assertAlmostEqual(sum(self.parts()["old"]), 100)
        self.assertAlmostEqual(sum(self.parts()["new"]), (50 + 50 + 200) / 3)


class Kinds(Figures):
    def test_a_scatter_plot_reads_its_x_too(self):
        chart = self.plot("-s", "speed", "--kind", "scatter", "--x", "cost", "--series", "cpu",
                          "--xlim", ":5")
        self.assertIn("b_new, new: 3 at 5", chart.marks("point"))
        self.assertEqual(list(chart.marks("clipped")), ["c_new, new: 1.5 at 6"])
        self.assertEqual((chart.texts("value"), chart.texts("category-title")), (["6"], ["cost"]))

    def test_a_name_keeps_off_the_line_of_the_front(self):
        chart = self.plot("-s", "speed", "--kind", "scatter", "--x", "cost",
                          "--pareto", "max:speed,min:cost")
        self.assertCountEqual(chart.texts("value"), ["a_old", "b_old", "a_new"])
        names = {text.text: text for text in chart.root.findall(f"{SVG}text[@class='value']")}
        steep = chart.root.findall("*[@class='front']")[1]  # it rises from b_old to a_new
        self.assertGreater(float(names["b_old"].get("y")), float(steep.get("y1")))

    def test_a_heat_map_is_darker_where_values_are_higher(self):
        chart = self.plot("-s", "speed", "--kind", "heatmap", "--x", "cpu", "--series", "bench",
                          "--colors", "white,black", "--ylim", "0:10")
        self.assertEqual((chart.texts("row"), chart.texts("category")),
                         (["a", "b", "c"], ["new", "old"]))
        self.assertEqual(chart.marks("cell")["old, b: 2"].get("fill"), "#cccccc")

    def test_a_histogram_and_a_cdf_of_jobs(self):
        self.write("runs/d_old/stats.txt", "")
        chart = self.plot("-s", "speed", "--kind", "histogram")
        self.assertEqual(chart.values(), {"0 to under 2": 3, "2 to under 4": 2, "8 to under 10": 1})
        self.assertIn("lack of a value: 1", chart.texts("note")[0])
        shares = self.plot("-s", "speed", "--kind", "cdf", "--series", "cpu").values("point")
        self.assertEqual([round(shares[f"{x}, old"]) for x in (1, 1.5, 2, 9)], [67, 67, 100, 100])

    def test_a_ruby_histogram_without_its_buckets_is_refused(self):
        self.write("lat/stats.txt", stats_text(**{
            "lat::bucket_size": 4, "lat::max_bucket": 7, "lat::samples": 4,
            "lat": "| 1 25.00% 25.00% | 3 75.00% 100.00%", "lat::total": 4}))
        for kind in "histogram", "cdf":
            self.assertIn("-s 'lat::*'", self.refusal("stats", "lat", "-s", "lat", "--kind", kind,
                                                      "--plot", "x.svg"))
        self.assertFalse((self.dir / "x.svg").exists())

    def test_distributions_with_unlike_buckets_share_the_wider_ones(self):
        self.write("lat/a/stats.txt", stats_text(**{
            "lat::samples": 10, "lat::mean": 9, "lat::0-9": 6, "lat::10-19": 2, "lat::20-29": 1,
            "lat::overflows": 1, "lat::total": 10}))
        self.write("lat/b/stats.txt", stats_text(**{
            "lat::samples": 4, "lat::0-19": 1, "lat::20-39": 3, "lat::total": 4}))
        chart = self.plot("-s", "lat::*", "--kind", "histogram", "--percent", source=["lat"])
        self.assertEqual(chart.values(), {"0 to under 20, a": 80, "0 to under 20, b": 25,
                                          "20 to under 40, a": 10, "20 to under 40, b": 75})
        shares = self.plot("-s", "lat::*", "--kind", "cdf", source=["lat"]).values("point")
        self.assertEqual((shares["40, a"], shares["20, b"]), (90, 25))
        self.assertIn("hold", self.refusal("stats", "lat", "-s", "lat::*", "--summary", "mean",
                                           "--kind", "cdf", "--plot", "x.svg"))


class JobFile(Figures):
    HEAD = "root: runs\npattern: '{bench}_{cpu}'\nfigures:\n"

    def test_one_command_draws_what_the_flags_would(self):
        self.write("jobs.yaml", self.HEAD + """
  - &paper {plot: speed.svg, stats: [speed], ylim: [0, 4], rename: {old: Base}, font_size: 8}
  - <<: *paper
    plot: more/cost.svg
    output: cost.csv
    stats: cost
    where: {bench: [a, b]}
    value-labels: yes
""")
        printed = self.call("stats", "--figures", "paper", "--size", "400x300").stdout
        self.assertEqual(printed.split(), ["paper/speed.svg", "paper/more/cost.svg"])
        shared = "--ylim 0:4 --rename old=Base --font-size 8 --size 400x300".split()
        for name, own in {"speed": "-s speed",
                          "more/cost": "-s cost --where bench=a,b --value-labels"}.items():
            self.assertEqual((self.dir / f"paper/{name}.svg").read_text(),
                             self.call("stats", *shared, *own.split(), "--plot", "-").stdout)
        table = by(parse_csv((self.dir / "paper/cost.csv").read_text()), "job")
        self.assertEqual(table["b_new"]["cost"], "5")

    def test_a_bad_figure_is_named_by_its_line_before_any_is_drawn(self):
        for figure, advice in {
            "{plot: b.svg, ylimm: 1}": "did you mean 'ylim'", "{stat: speed}": "needs a 'plot'",
            "{plot: ../b.svg}": "inside the directory", "{plot: a.svg}": "earlier figure",
            "{plot: b.svg, kind: pie}": "scatter", "{plot: b.svg, log: maybe}": "true or false",
            "b.svg": "must be a map",
        }.items():
            self.write("jobs.yaml", f"{self.HEAD}  - {{plot: a.svg, s: speed}}\n  - {figure}\n")
            self.assertRegex(self.refusal("stats", "--figures", "out"), f"jobs.yaml:5: .*{advice}")
        self.assertFalse((self.dir / "out").exists())
        self.assertIn("there is none", self.refusal("stats", "runs", "--figures", "out"))


class OverTime(CliTest):
    def test_each_interval_is_a_stack_of_the_tables_values_at_its_tick(self):
        run = (EXAMPLES / "cache-sweep/4kB/O3/1", "-b", "--rules", "libc", "--interval", 20_000_000)
        expected = {f"{row['tick']}, {row['category']}": float(row["value"])
                    for row in self.rows(*run) if float(row["value"])}
        self.call(*run, "-g", ".", "--absolute")
        chart = Chart(self.dir / "categories-absolute.svg")
        self.assertEqual(chart.values(), expected)
        edges = sorted({(int(name.split(",")[0]), float(bar.get("x")), float(bar.get("width")))
                        for name, bar in chart.marks("bar").items()})
        self.assertGreater(len(edges), 5)
        for (_, left, width), (_, next_left, _) in zip(edges, edges[1:]):
            self.assertAlmostEqual(left + width, next_left, delta=0.02)
