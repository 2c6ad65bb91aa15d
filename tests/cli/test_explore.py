"""The report's explorer: its choices, its address, its files, and its agreement with `stats`."""
import json
import math
import os
import random
import shlex
from urllib.parse import urlencode
from xml.etree import ElementTree

from browser import BrowserTest, in_each_browser
from charts import SVG
from report_support import CACHE_SWEEP, Reporting, stats_text
from support import NETSWEEP, parse_csv

ROUNDS = int(os.environ.get("SP_ROUNDS", 18))

# The cells of a section's table, with every digit; and what the page says if it has no table.
ANSWER = """
    const section = document.getElementById(%s);
    const rows = [...section.querySelectorAll('.table.live tr')]
        .map((row) => [...row.cells].map((cell) => cell.title || cell.textContent));
    ({command: section.querySelector('code').textContent,
      rows: section.querySelector('.table.live').closest('[hidden]') ? null : rows})"""

# Picks an option of each list in turn, as the earlier ones decide what the later ones offer.
CHOOSE = """
    const [section, picks] = %s;
    for (const [name, pick] of picks) {
        const list = document.querySelector(`#${section} select[name=${name}]`);
        if (list.length < 2) continue;
        list.selectedIndex = Math.floor(pick * list.length);
        list.dispatchEvent(new Event('change'));
    }"""


class Exploring(Reporting):
    def show(self, *arguments, **options):
        self.call("report", *arguments, "-o", "out.html")
        self.browser.open(self.dir / "out.html", **options)

    def answer(self, section="statistics"):
        """The words of the command, and the rows that the page gives for it."""
        answer = self.browser.value(ANSWER % json.dumps(section))
        head, *rows = answer["rows"] or [None]
        return shlex.split(answer["command"])[1:], head and [dict(zip(head, row)) for row in rows]

    def assert_agrees(self, section="statistics"):
        words, rows = self.answer(section)
        if rows is None:
            self.refusal(*words)
            return False
        printed = self.rows(*words)
        self.assertEqual([row["job"] for row in rows], [row["job"] for row in printed], words)
        for shown, expected in zip(rows, printed):
            for name, text in shown.items():
                wanted = expected[name if name in expected else f"category:{name}"]
                self.assertTrue(same(text, wanted), f"{words}: {name} in {shown} is not {wanted}")
        return True


def same(text, wanted):
    if text == wanted or (text.isdigit() and wanted.isdigit() and len(text) > 15):
        return text == wanted
    try:
        return math.isclose(float(text), float(wanted), rel_tol=1e-9, abs_tol=1e-12)
    except ValueError:
        return False


@in_each_browser
class Choices(Exploring, BrowserTest):
    def show_sweep(self, *arguments, **options):
        """A job's speed is its benchmark's, times its cache's, times its seed."""
        for bench, speed in ("fft", 1), ("lu", 4):
            for cache, gain in ("8kB", 1), ("16kB", 2 if bench == "fft" else 8):
                for seed in 1, 3:
                    self.add_run(f"runs/{bench}_{cache}_{seed}", {"main;memcpy": seed, "main": 1},
                                 speed=speed * gain * seed, size=5)
        self.show("runs", "--pattern", "{bench}_{cache}_{seed}", "--repeat", "seed", "-s", "speed",
                  "-s", "size", "--rules", "libc", *arguments, **options)

    def speeds(self):
        return {row["job"]: round(float(row["speed"]), 9) for row in self.answer()[1]}

    def tick(self, menu, value):
        self.browser.click(f"[data-name={menu}] summary")
        self.browser.click(f"[data-name={menu}] input[value='{value}']")
        self.browser.press("Escape")

    def test_a_baseline_and_a_summary(self):
        self.show_sweep()
        self.assertEqual(self.speeds(), {"fft:8kB": 2, "fft:16kB": 4, "lu:8kB": 8, "lu:16kB": 64})
        self.browser.choose("#statistics [name=baseline]", "cache=8kB")
        self.browser.choose("#statistics [name=x]", "cache")
        self.assertEqual(self.speeds(), {"8kB": 1, "16kB": 4})
        self.browser.choose("#statistics [name=summary]", "max")
        self.tick("Stats", "speed")
        self.assertEqual(self.speeds(), {"8kB": 1, "16kB": 8})
        self.assertNotIn("size", self.answer()[1][0])
        self.assertEqual(self.browser.value("all('#statistics .bar').map((it) => it.ariaLabel)"),
                         ["8kB: 1, n = 2", "16kB: 8, n = 2"])
        self.assert_agrees()

    def test_every_chart_and_table_follows_the_filter(self):
        self.show_sweep("--baseline", "cache=8kB")
        self.tick("bench", "lu")
        self.assertIn("lu", self.browser.texts("#verdicts svg")[0])
        for part in "svg", "td", ".picker":
            self.assertNotIn("fft", " ".join(self.browser.texts(f"section {part}")), part)
        self.browser.fill(".job-filter [type=search]", "16kB_3")
        self.assertEqual(self.speeds(), {"lu:16kB": 96})
        self.assertEqual(self.browser.texts(".job-filter output"), ["1 of 8 jobs"])
        self.assert_agrees()

    def test_a_link_gives_the_same_view_and_back_undoes_a_choice(self):
        self.show_sweep()
        first = self.answer()
        self.tick("bench", "lu")
        self.browser.choose("#statistics [name=x]", "seed")
        self.browser.click("#statistics th", "speed")
        self.browser.click("#profiles .picker button", "lu_8kB_3")
        self.browser.click("nav a", "Statistics")
        last = self.answer()
        self.assertNotEqual(last, first)
        self.browser.go(-5)
        self.assertEqual(self.answer(), first)
        self.browser.go(5)
        self.assertEqual(self.answer(), last)
        self.browser.open(self.dir / "out.html", fragment=self.browser.value("location.hash"))
        self.assertEqual(self.answer(), last)
        self.assertEqual(self.browser.texts("#profiles [aria-pressed=true]"), ["lu_8kB_3"])

    def test_a_stale_or_broken_address_shows_the_usual_view(self):
        self.show_sweep(fragment="#nowhere/%?stats.x=gone&where.bench=gone&include=(&stats.stat=no")
        self.assertEqual(len(self.speeds()), 4)

    def test_a_filter_that_leaves_out_the_baseline_says_so(self):
        self.show_sweep(fragment="#?stats.baseline=cache%3D8kB&where.cache=16kB")
        self.assertEqual(self.browser.texts("#statistics p.warn"),
                         ["The filter leaves out the baseline."])
        self.assertEqual(self.browser.texts("#statistics svg"), [])

    def test_the_reports_own_flags_give_the_first_view(self):
        self.show_sweep("--normalize", "cache=8kB", "--group-by", "cache")
        self.assertEqual(self.speeds(), {"8kB": 1, "16kB": 4})

    def test_all_jobs_together_keeps_the_baselines_apart(self):
        self.show_sweep(fragment="#?stats.x=*&stats.series=&stats.baseline=cache%3D8kB")
        self.assertEqual(self.speeds(), {"8kB": 1, "16kB": 4})
        self.assert_agrees()

    def test_no_filter_splits_a_weighted_group(self):
        for name, speed in ("a_1", 4), ("a_3", 8), ("b_1", 1), ("b_3", 5):
            self.add_run(f"runs/{name}", speed=speed)
        self.show("runs", "--pattern", "{bench}_{weight}", "--weights", "weight", "-s", "speed",
                  "--baseline", "bench=a", fragment="#?where.weight=3&include=3")
        self.assertEqual(self.speeds(), {"a": 7, "b": 4})
        self.assert_agrees()
        self.assertEqual(self.browser.value(
            "all('.job-filter > :is(details, input):not([hidden])').map((it) => it.dataset.name)"),
            ["bench"])
        self.assertIn("b", self.browser.texts("#verdicts td"))
        self.tick("bench", "a")
        self.assertEqual(self.speeds(), {"a": 7})
        self.assertNotIn("b", self.browser.texts("#verdicts td"))

    def test_an_axis_that_changes_with_the_groups_makes_no_member_distinct(self):
        for name, speed in ("a_8_128", 2), ("a_16_256", 3), ("b_16_256", 100):
            self.add_run(f"runs/{name}", speed=speed)
        self.show("runs", "--pattern", "{bench}_{l1}_{l2}", "-s", "speed", "--group-by", "l1")
        self.assertEqual(self.speeds(), {"8": 2, "16": 3})
        self.assert_agrees()

    def test_only_stats_of_one_unit_stack(self):
        kinds = "all('#statistics [name=kind] option').map((it) => it.value)"
        self.show("-j", CACHE_SWEEP / "jobs.yaml", "-s", "ipc", "-s", "insts")
        self.assertEqual(self.browser.value(kinds), ["bar", "line"])
        self.show("-j", CACHE_SWEEP / "jobs.yaml", "-s", "simInsts", "-s", "simOps")
        self.assertIn("stacked", self.browser.value(kinds))

    def test_several_baselines_sort_last(self):
        self.show_sweep(fragment="#?stats.baseline=cache%3D8kB&stats.order=up")
        self.assertEqual(list(self.speeds()), ["fft_16kB", "lu_16kB", "fft_8kB", "lu_8kB"])
        self.assert_agrees()

    def test_a_legend_shows_each_line_as_it_is_drawn(self):
        for bench in range(10):
            for size in 1, 2:
                self.add_run(f"runs/b{bench}_{size}", speed=bench + size)
        self.show("runs", "--pattern", "{bench}_{size}", "-s", "speed",
                  fragment="#?stats.x=size&stats.series=bench&stats.kind=line")
        samples, curves = self.browser.value("""['.sample', '.curve'].map((part) => all(part).map(
            (it) => it.getAttribute('stroke') + it.getAttribute('stroke-dasharray')))""")
        self.assertEqual((len(set(samples)), samples), (10, curves))

    def test_categories_are_averaged_over_repeats(self):
        self.show_sweep()
        self.assertEqual({row["copy"] for row in self.answer("categories")[1]}, {"62.5"})

    def test_a_category_has_one_colour_in_charts_and_flame_graphs(self):
        self.show_sweep()
        in_chart, in_flame = self.browser.value("""[
            all('#categories .bar').find((bar) => bar.ariaLabel.includes('user')),
            named('.flame-frame', 'main'),
        ].map((each) => getComputedStyle(each))
            .map((style, index) => index ? style.backgroundColor : style.fill)""")
        self.assertEqual(in_chart, in_flame)

    def test_files_keep_every_digit_and_text_as_text(self):
        names = ["=cmd()", 'a,"b"', "<b>&'"]
        for number, name in enumerate(names):
            self.add_run(f"runs/{name}", speed=2**63 + number, gain=-1 / 3)
        self.show("runs", "-s", "speed", "-s", "loss = gain * 1")
        _, text = self.browser.download("#statistics button", "Save CSV")
        self.assertEqual(parse_csv(text), self.rows(*self.answer()[0]))
        self.assertIn("'=cmd()", text)
        name, text = self.browser.download("#statistics button", "Save SVG")
        root = ElementTree.fromstring(text)
        self.assertEqual((name, root.tag), ("speed.svg", SVG + "svg"))
        self.assertCountEqual([title.text for title in root.iter(SVG + "title")],
                              [f"{name}: {2**63 + number}" for number, name in enumerate(names)])

    def test_names_that_are_built_alike_give_axes(self):
        for bench in range(5):
            for rob in 64, 128, 192:
                self.add_run(f"runs/b{bench}_o3_rob{rob}", speed=rob + bench)
        self.show("runs", "-s", "speed", fragment="#?stats.x=rob&stats.series=")
        self.assertEqual(self.speeds(), {"rob64": 66, "rob128": 130, "rob192": 194})
        self.assert_agrees()


@in_each_browser
class Agreement(Exploring, BrowserTest):
    """For random choices, the page's table is what its command prints."""

    AXES = {"bench": ["a", "b", "c", "d"], "cache": ["8kB", "16kB", "1MB"], "cpu": ["x", "y"],
            "seed": ["1", "2", "3"]}
    LISTS = ["show", "x", "series", "kind", "baseline", "summary", "repeats", "order"]

    def add_random_sweep(self, dice, n_dumps=1):
        """Some runs are lost or empty, and some lack a stat."""
        names = [""]
        for values in self.AXES.values():
            names = [f"{name}_{value}" for name in names for value in values]
        lost = f"_{dice.choice('abcd')}_{dice.choice(self.AXES['cache'])}_x"
        for name in names:
            if name.startswith(lost) or dice.random() < 0.04:
                continue
            dumps = [{"ticks": 2**60 + 6 * dice.randrange(1000), "rate": dice.uniform(0.1, 4),
                      "gain": dice.uniform(-0.2, 3), "rare": dice.randrange(4)}
                     for _ in range(n_dumps)]
            if dice.random() < 0.05:
                del dumps[0]["rare"]
            text = "".join(stats_text(**dump) for dump in dumps)
            self.write(f"runs/{name[1:]}/stats.txt", text if dice.random() > 0.05 else "")

    def try_choices(self, dice, count, section, key, axes, stats):
        n_answered = 0
        for _ in range(count):
            choices = [(f"where.{axis}", value) for axis, values in axes.items()
                       if dice.random() < 0.3 for value in dice.sample(values, len(values) - 1)]
            choices += [(f"{key}.stat", stat) for stat in stats if dice.random() < 0.4]
            choices += [(f"{key}.table.all", "1")]
            self.browser.value(f"""new Promise((done) => {{
                addEventListener('hashchange', done, {{once: true}});
                location.hash = '?{urlencode(choices + [('step', dice.random())])}';
            }}).then(() => 0)""")
            picks = [(name, dice.random()) for name in self.LISTS
                     if name != "baseline" or dice.random() < 0.6]
            self.browser.value(CHOOSE % json.dumps([section, picks]))
            n_answered += self.assert_agrees(section)
        self.assertGreater(n_answered, count / 2)

    def show_random_sweep(self, dice, *arguments, **options):
        self.add_random_sweep(dice, **options)
        self.show("runs", "--pattern", "{bench}_{cache}_{cpu}_{seed}", "--repeat", "seed",
                  *("-s ticks -s rate -s gain -s rare -s half=rate/2 -s less=half-gain".split()),
                  *arguments)

    def test_stats(self):
        dice = random.Random(self.driver.__name__)
        self.show_random_sweep(dice)
        self.try_choices(dice, ROUNDS, "statistics", "stats", self.AXES,
                         ["ticks", "rate", "gain", "rare", "half"])

    def test_every_dump(self):
        dice = random.Random(self.driver.__name__ + "dumps")
        self.show_random_sweep(dice, "--dump", "all", "--where", "bench=a,b", n_dumps=2)
        self.try_choices(dice, ROUNDS // 3, "statistics", "stats", {"cpu": ["x", "y"]}, ["rate"])

    def test_axes_from_config(self):
        dice = random.Random(self.driver.__name__ + "config")
        self.show("-j", CACHE_SWEEP / "jobs.yaml", "--config", "l1d=system.cpu.dcache.size")
        self.try_choices(dice, ROUNDS // 3, "statistics", "stats", {"seed": ["1", "2", "3"]},
                         ["ipc", "insts"])

    def test_categories(self):
        dice = random.Random(self.driver.__name__ + "categories")
        self.show("-j", NETSWEEP / "jobs.yaml")
        self.try_choices(dice, ROUNDS // 3, "categories", "categories",
                         {"size": ["64", "1460", "16384"]}, ["category:copy", "category:stack"])
