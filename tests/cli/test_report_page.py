"""The HTML report in a browser: its tables, links and panels, on a phone and on paper."""
import itertools
import re
import subprocess

from browser import BrowserTest, in_each_browser
from report_support import CACHE_SWEEP, NASTY, Page, Reporting
from support import NETSWEEP, needs_program


@in_each_browser
class InBrowser(Reporting, BrowserTest):
    def show(self, *arguments, **options):
        self.report(*arguments)
        self.browser.open(self.dir / "out.html", **options)

    def show_sweep(self, **options):
        """Twelve jobs. A job's speed is its size in kB, but for the one that crashed."""
        for size in 8, 16, 512, 1024:
            for cpu in "a", "b", "c":
                label = "1MB" if size == 1024 else f"{size}kB"
                stacks = {"main;parse;lex": 20, "main;parse": 10, f"main;{cpu}{size}": 70}
                self.add_run(f"runs/{label}_{cpu}", stacks, speed=size + 0.123456789)
        self.write("runs/16kB_b/stats.txt", "")
        self.show("runs", "--pattern", "{size}_{cpu}", "-s", "speed", fragment="#?stats.x=job",
                  **options)

    def column(self, number, section="statistics"):
        return self.browser.texts(f"#{section} td:nth-child({number})")

    def share_of_width(self, name):
        return self.browser.value(
            f"named('.flame-frame', '{name}').offsetWidth / all('.flame-frames')[0].offsetWidth")

    def test_a_click_sorts_by_value_with_missing_ones_last(self):
        self.show_sweep()
        first_order = self.column(1)
        self.browser.click("#statistics th", "speed")
        self.assertEqual(self.column(2), ["1MB"] * 3 + ["512kB"] * 3 + ["16kB"] * 2 + ["8kB"] * 3
                         + ["16kB"])
        self.browser.click("#statistics th", "speed")
        self.assertEqual(self.column(1)[::11], ["8kB_a", "16kB_b"])
        self.browser.click("#statistics th", "speed")
        self.assertEqual(self.column(1), first_order)

    def test_the_keyboard_sorts_and_sizes_go_by_bytes(self):
        self.show_sweep()
        self.browser.value("named('#statistics th button', 'job').focus()")
        self.browser.press("Tab", "Enter", "Enter")
        self.assertEqual(self.column(2)[::3], ["1MB", "512kB", "16kB", "8kB"])

    def test_filters(self):
        self.show_sweep()
        for query, jobs in {"512 cpu=a": ["512kB_a"], "EMPTY": ["16kB_b"], "speed=": ["16kB_b"],
                            "size=1": []}.items():
            self.browser.fill("#statistics [type=search]", query)
            self.assertEqual(self.column(1), jobs, query)
        self.assertEqual(self.browser.texts("#statistics output"), ["0 of 12 rows"])

    def test_a_long_table_sorts_and_filters_the_rows_that_it_has_not_drawn(self):
        for job in range(230):
            self.add_run(f"runs/job{job}", speed=job)
        self.show("runs", "-s", "speed")
        self.assertEqual(self.browser.texts("#statistics output"),
                         ["230 rows; the first 200 are shown"])
        self.browser.click("#statistics th", "speed")
        self.browser.click("#statistics th", "speed")
        self.assertEqual(self.column(1)[0], "job0")
        self.browser.fill("#statistics [type=search]", "speed=3")
        self.assertEqual(self.column(1), ["job3"])
        self.browser.fill("#statistics [type=search]", "job")
        self.browser.click("#statistics .toolbar button", "Show all")
        self.assertEqual(len(self.column(1)), 230)

    def test_many_jobs_are_ranked_and_all_named(self):
        for job in range(132):
            self.add_run(f"runs/job{job}", speed=-job)
        self.show("runs", "-s", "speed")
        self.assertEqual(self.browser.texts("#statistics svg .category"),
                         [f"job{job}" for job in range(132)])

    def test_a_job_leads_to_its_flame_graph_and_a_click_zooms_that(self):
        self.show_sweep()
        self.browser.click("#statistics td a", "512kB_c")
        self.assertIn("c512", self.browser.texts(".flame-frame"))
        self.assertAlmostEqual(self.share_of_width("lex"), 0.2, places=2)
        self.browser.click(".flame-frame", "parse")
        self.assertAlmostEqual(self.share_of_width("lex"), 2 / 3, places=2)
        self.browser.click("#profiles td a", "c512")
        self.assertEqual(self.browser.texts(".match"), ["c512"])

    def test_the_address_names_the_chosen_job(self):
        self.show_sweep()
        self.browser.click("#profiles .picker button", "1MB_a")
        self.assertEqual(self.browser.value("location.hash"), "#profiles/1MB_a?stats.x=job")
        self.browser.value("location.hash = '#profiles/8kB_b'")
        self.browser.settle()
        self.assertIn("b8", self.browser.texts(".flame-frame"))

    def test_a_long_list_of_jobs_steps_and_wraps(self):
        self.show("-j", NETSWEEP / "jobs.yaml")
        self.browser.click("#profiles .picker button", "‹")
        self.assertEqual(self.browser.value("all('[data-panel]').pop().dataset.panel"),
                         "udp:16384:r5")

    def test_a_chart_gives_exact_values_to_the_mouse_and_the_keyboard(self):
        self.show_sweep()
        self.browser.hover("#statistics .mark")
        self.assertIn("8.123456789", self.browser.texts(".tooltip")[0])
        self.browser.value("all('figure')[0].focus()")
        seen = ""
        for _ in range(12):
            self.browser.press("ArrowRight")
            seen += self.browser.texts(".tooltip")[0]
        self.assertIn("1024.123456789", seen)

    def test_a_verdict_leads_to_its_causes(self):
        self.add_two_sides()
        self.show("new", "--base", "old", "-s", "speed")
        self.browser.click("#verdicts td a", "copy")
        self.assertEqual(self.browser.value("location.hash"), "#causes/copy")
        self.browser.hover("#causes .flame-frame", "memcpy")
        self.assertEqual(self.browser.texts("#causes .flame-details span"),
                         ["20 → 70 samples · +250.00% · self 20 → 70 · +250.00%"])

    def test_markup_stays_text_wherever_it_comes_from(self):
        job = NASTY.replace("/", "") + "\"'&amp"
        self.write("rules.yaml", f"categories: [{{name: '{NASTY}', symbols: ['{NASTY}']}}]")
        for side, cost in ("old", 1), ("new", 5):
            for name in job, "plain":
                self.add_run(f"{side}/{name}", speed=cost)
                self.write(f"{side}/{name}/in.folded", f"main;{NASTY} {cost}\n")
                self.write(f"{side}/{name}/config.ini", f"[{job}]\nkey={NASTY}{cost}\n")
        self.show("new", "--base", "old", "-s", "speed", "--profile-files", "*.folded",
                  "--rules", "rules.yaml", "--title", NASTY, "--pattern", "{axis}")
        self.browser.click("#jobs td a", job)
        self.browser.click("#profiles .flame-frame", NASTY)
        for place in "h1", ".flame-details b", "#profiles td", "#causes td", "#categories th":
            self.assertIn(NASTY, self.browser.texts(place), place)
        self.assertEqual(self.browser.value("document.querySelectorAll('img').length"), 0)
        self.assertNotIn("img", Page(self.dir / "out.html").tags)

    def test_a_narrow_dark_screen(self):
        if self.driver is not BrowserTest.driver:
            self.skipTest("only Chromium can be told to be dark")
        self.show("-j", CACHE_SWEEP / "jobs.yaml", "--baseline", "size=32kB",
                  width=360, scheme="dark")
        self.assertEqual(self.browser.value("document.documentElement.scrollWidth"), 360)
        page, ink = (int(re.search(r"\d+", colour)[0]) for colour in self.browser.value(
            "[getComputedStyle(document.body).backgroundColor,"
            " getComputedStyle(all('svg')[0]).color]"))
        self.assertLess(page, 64)
        self.assertGreater(ink, 192)

    def test_an_axis_filters_tables_that_have_no_column_for_it(self):
        self.show("-j", NETSWEEP / "jobs.yaml", "--baseline", "protocol=tcp", "-c",
                  fragment="#?categories.x=job&categories.repeats=each")
        self.browser.fill("#verdicts [type=search]", "size=64")
        self.assertEqual(set(self.browser.texts("#verdicts td a")), {"udp:64"})
        self.browser.fill("#categories [type=search]", "size=64")
        self.assertEqual(self.column(1, "categories"),
                         [f"{name}:64:r{n}" for name in ("tcp", "udp") for n in range(1, 6)])

    def test_a_job_with_an_odd_name_opens(self):
        names = ["a", "a#b", "a%20b", "a b", "a  b", "100%", "a?b=c&d", "é+"]
        for number, name in enumerate(names):
            self.add_run(f"runs/{name}", {f"main;f{number}": 1})
        self.show("runs")
        for number, name in reversed(list(enumerate(names))):
            self.browser.click("#jobs td a", name)
            self.assertEqual(self.browser.texts(".flame-frame")[-1], f"f{number}", name)
        self.browser.click("#jobs td a", "a%20b")
        self.browser.open(self.dir / "out.html", fragment=self.browser.value("location.hash"))
        self.assertEqual(self.browser.texts(".flame-frame")[-1], "f2")

    def test_the_focus_follows_a_link(self):
        self.show_sweep()
        focus = "document.activeElement"
        for link, then in (("named('#statistics td a', '8kB_b')", "8kB_b"),
                           ("named('nav a', 'Jobs')", "Jobs")):
            self.browser.value(f"{link}.focus()")
            self.browser.press("Enter")
            self.assertEqual(self.browser.value(f"[{focus}.textContent, !!{focus}.closest('a')]"),
                             [then, False])
        self.browser.value("named('#profiles td a', 'lex').focus()")
        self.browser.press("Enter")
        self.assertEqual(self.browser.value(f"{focus}.className"), "flame-frames")

    def test_a_phone_shows_the_verdict_first_and_puts_a_tooltip_away(self):
        self.show("-j", CACHE_SWEEP / "jobs.yaml", "--baseline", "size=32kB",
                  "--max-drop", "ipc=1%", width=360, height=640)
        self.assertTrue(self.browser.in_view("p.bad"))
        self.assertIn("FAILED", self.browser.texts("p.bad")[0])
        self.assertEqual(self.browser.value("document.documentElement.scrollWidth"), 360)
        self.assertEqual(self.browser.texts("#verdicts td.bad:first-child"), ["fail", "fail"])
        self.browser.tap("#statistics .bar")
        self.assertEqual(len(self.browser.texts(".tooltip")), 1)
        self.browser.value("scrollBy(0, 300)")
        self.browser.settle()
        self.assertEqual(self.browser.texts(".tooltip"), [])

    def test_regressions_come_first_and_stand_out(self):
        for job in range(30):
            self.add_run(f"old/job{job}", simTicks=100)
            self.add_run(f"new/job{job}", simTicks={7: 101, 20: 103}.get(job, 50))
        self.show("new", "--base", "old", "-s", "simTicks")
        self.assertEqual(self.browser.texts("#verdicts tr:has(.bad) td:nth-child(2)"),
                         ["job20", "job7"])
        self.assertEqual(self.browser.texts("#verdicts tr:has(.good, .bad) td:first-child")[:3],
                         ["higher", "higher", "lower"])
        self.assertIn("job20", self.browser.texts("#verdicts svg .category"))
        self.browser.click("#verdicts figure button", "Show all 31")
        self.assertEqual(len(self.browser.texts("#verdicts svg .category")), 31)

    def test_every_cause_is_listed(self):
        for side, factor in ("old", 1), ("new", 2):
            stacks = {f"main;f{i}": factor for i in range(70)}
            self.add_run(side, {"main;big": 10000 * factor, **stacks}, speed=factor)
        self.show("new", "--base", "old", "-s", "speed")
        self.assertEqual(len(self.browser.texts("#causes td a")), 71)

    def test_a_failed_category_is_explained_by_its_own_functions(self):
        self.show("-j", NETSWEEP / "jobs.yaml", "--baseline", "size=64",
                  "--max-rise", "category:copy=5%", fragment="#causes/tcp%3A16384")
        self.assertEqual(self.browser.texts("#causes td a")[0], "_copy_from_iter")
        self.assertNotIn("finish_task_switch", self.browser.texts("#causes p")[0])

    def add_long_names(self):
        for number, parts in enumerate(itertools.product(
                ("compute", "stream"), ("rob64", "rob128", "rob192"), ("bpLocalBP", "bpBiModeBP"),
                ("l164kB_l2512kB_iw4_cw4",), ("pfnone", "pfstride", "pftagged"), "abc",
                ("assoc4_rpLRU",))):
            self.add_run("runs/experiment_" + "_".join(parts), speed=100 + number)

    def test_a_phone_tells_long_names_apart(self):
        self.add_long_names()
        self.show("runs", "-s", "speed", width=360, height=640, fragment="#?stats.series=")
        self.assertEqual(len(set(self.browser.texts("#statistics svg .category"))), 108)

    @needs_program("pdftotext")
    def test_paper_gets_a_long_chart_in_parts_and_short_values_whole(self):
        self.add_long_names()
        self.show("runs", "-s", "speed", fragment="#?stats.series=")
        self.browser.pdf(self.dir / "out.pdf")
        text = subprocess.check_output(["pdftotext", "-layout", self.dir / "out.pdf", "-"],
                                       text=True)
        sheets = text.split("\f")[:-1]
        self.assertTrue(all(sheet.strip() for sheet in sheets))
        bars = [re.findall(r"…\S* +(\d+)$", sheet, re.MULTILINE) for sheet in sheets]
        self.assertEqual(sum(bars, []), [str(speed) for speed in range(207, 99, -1)])
        self.assertLess(max(map(len, bars)), 60)
        self.assertEqual(len(re.findall(r"\sbpBiModeBP\s", text)), 54)

    @needs_program("pdftotext")
    def test_paper_gets_every_row_and_column_and_all_causes(self):
        for side, step in ("old", 0), ("new", 1):
            for job in range(3):
                stats = {f"long_stat_name_{i}": 7000000 + 1000 * job + 10 * i + step
                         for i in range(12)}
                self.add_run(f"{side}/job{job}", {f"main;only_in_{job}": 1 + step}, **stats)
        self.show("new", "--base", "old", "-s", "long*")
        self.browser.pdf(self.dir / "out.pdf")
        text = subprocess.check_output(["pdftotext", "-layout", self.dir / "out.pdf", "-"],
                                       text=True)
        causes = text[text.index("Causes"):text.index("Statistics")]
        numbers = text[text.index("Statistics"):].replace(" ", "")
        for job in range(3):
            self.assertIn(f"only_in_{job}", causes)
            for i in range(12):
                self.assertIn(str(7000001 + 1000 * job + 10 * i), numbers)
        self.browser.settle()
        self.assertEqual(len(self.browser.texts("#causes [data-panel]")), 1)
