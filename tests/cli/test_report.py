"""The HTML report, as a file and in a browser."""
import re
from html.parser import HTMLParser

from browser import BrowserTest, in_each_browser
from support import (CORPUS, DATA, EXAMPLES, NETSWEEP, CliTest, by, caps, dat_text, needs_corpus,
                     parse_csv)

CACHE_SWEEP = EXAMPLES / "cache-sweep"
NASTY = "</script><img src=x onerror=console.error(1)>"
BEGIN = "\n---------- Begin Simulation Statistics ----------\n"
END = "\n---------- End Simulation Statistics   ----------\n"


def stats_text(**values):
    return BEGIN + "".join(f"{name} {value} # \n" for name, value in values.items()) + END


class Page(HTMLParser):
    """The text and tables of a report, without its script. A number is its exact value."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.sections, self.tables, self.text = [], [], [], ""
        self.section = self.panel = self.row = None
        self.is_exact = self.in_cell = False
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.append(tag)
        self.panel = attributes.get("data-panel", self.panel)
        if tag == "section":
            self.section, self.panel = attributes["id"], None
            self.sections.append(self.section)
        elif tag == "table":
            self.tables.append((self.section, self.panel, []))
        elif tag == "tr":
            self.row = []
            self.tables[-1][2].append(self.row)
        elif tag in ("th", "td"):
            self.row.append(attributes.get("title", ""))
            self.in_cell, self.is_exact = True, "title" in attributes

    def handle_endtag(self, tag):
        self.in_cell = False

    def handle_data(self, data):
        if self.in_cell and not self.is_exact:
            self.row[-1] += data
        if self.tags[-1:] not in (["script"], ["style"]):
            self.text += data

    def table(self, section, column, panel=None):
        """The rows of a section's first table that has this column."""
        for its_section, its_panel, (head, *rows) in self.tables:
            if its_section == section and column in head and panel in (None, its_panel):
                return [dict(zip(head, row)) for row in rows]
        raise AssertionError(f"no table in {section} has the column {column}")


class Reporting:
    def add_run(self, name, stacks=None, **stats):
        if stats:
            self.write(f"{name}/stats.txt", stats_text(**stats))
        if stacks:
            self.write(f"{name}/profile.system.cpu.dat", dat_text(stacks))

    def add_two_sides(self):
        for side, memcpy, speed in ("old", 20, 4), ("new", 70, 3):
            self.add_run(f"{side}/copy", {"main;memcpy": memcpy, "main;fib": 30}, speed=speed)
            self.add_run(f"{side}/idle", {"main;fib": 30}, speed=8)
            self.write(f"{side}/copy/config.ini", f"[system.cache]\nsize={speed}kB\n")

    def report(self, *arguments, **options):
        self.said = self.call("report", *arguments, "-o", "out.html", **options).stderr
        return Page(self.dir / "out.html")


class Contents(Reporting, CliTest):
    def test_categories_are_those_of_gem5s_own_script(self):
        page = self.report("-j", NETSWEEP / "jobs.yaml")
        self.assertEqual(page.sections, ["categories", "profiles", "jobs"])
        self.assertEqual(self.said, "")
        shown = by(page.table("categories", "total"), "job")
        expected = parse_csv((DATA / "netsweep" / "categories.csv").read_text())
        expected = [row for row in expected if row["cpu"].startswith("client")]
        self.assertEqual(len(shown), 30)
        for row in expected:
            job = shown[row["job"]]
            share = float(job.get(row["category"], "0").rstrip("%"))
            self.assertAlmostEqual(share * int(job["total"]) / 100, int(row["value"]))

    def test_a_real_sweep_has_every_section_and_the_verdicts_first(self):
        page = self.report("-j", CACHE_SWEEP / "jobs.yaml", "--baseline", "size=32kB")
        self.assertEqual(page.sections,
                         ["verdicts", "causes", "statistics", "categories", "profiles", "jobs"])
        runs = by(page.table("statistics", "ipc", "each run"), "job")
        self.assertEqual(runs["32kB:O3:1"]["ipc"], "0.618969")
        self.assertEqual(runs["4kB:O3:1"]["ipc"], "0.135625")
        verdicts = {(row["job"], row["measure"]): row["verdict"]
                    for row in page.table("verdicts", "verdict")}
        self.assertEqual(verdicts["4kB:O3", "ipc"], "lower")
        self.assertEqual(verdicts["4kB:O3", "insts"], "same")
        self.assertEqual(page.table("causes", "function", "4kB:O3")[0]["function"], "chase_phase")
        self.assertIn({"parameter": "system.cpu.dcache.size", "base": "32768", "new": "4096"},
                      page.table("causes", "parameter", "4kB:O3"))
        functions = by(page.table("profiles", "symbol", "4kB:O3:1"), "symbol")
        self.assertEqual((functions["fib"]["calls"], functions["fib"]["insts"]), ("177", "2209"))

    def test_repeats_are_averaged_and_a_lost_one_shows(self):
        for name, speed in {"a_1": 1, "a_2": 2, "a_3": 6, "b_1": 5}.items():
            self.add_run(f"runs/{name}", speed=speed)
        self.write("runs/b_2/stats.txt", "")
        page = self.report("runs", "--pattern", "{x}_{seed}", "--repeat", "seed", "-s", "speed")
        self.assertEqual(page.sections, ["statistics", "jobs"])
        means = by(page.table("statistics", "speed_sd"), "job")
        self.assertEqual([(float(row["speed"]), row["n"], row["status"]) for row in means.values()],
                         [(3, "3", "ok"), (5, "1", "partial")])
        self.assertAlmostEqual(float(means["a"]["speed_sd"]), 7 ** 0.5)

    def test_failed_runs_are_named_and_have_no_numbers(self):
        self.add_run("good", {"main": 1}, speed=2**63 + 1)
        self.add_run("untraced", speed=2)
        self.write("crashed/stats.txt", "")
        self.write("cut/stats.txt", BEGIN + "speed 3\n")
        self.write("jobs.yaml",
                   "groups: [{name: run, options: [good, untraced, crashed, cut, lost]}]\n")
        page = self.report("-s", "speed")
        self.assertEqual(
            [(row["status"], row["speed"]) for row in page.table("statistics", "speed")],
            [("ok", str(2**63 + 1)), ("ok", "2"), ("empty", ""), ("truncated", ""),
             ("missing", "")])
        self.assertEqual([row["status"] for row in page.table("jobs", "status")],
                         ["ok", "ok", "empty", "truncated", "missing"])
        self.assertIn("2 of 5 jobs ok", page.text)
        self.assertIn("no End line", by(page.table("jobs", "message"), "job")["cut"]["message"])
        self.assertNotIn("untraced", self.said)
        self.assertIn("3 of 5 runs", self.refusal("report", "-s", "speed", "--strict"))
        self.assertFalse((self.dir / "report.html").exists())

    def test_cpus_are_added_and_also_shown_apart(self):
        self.write("run/profile.system.cpu0.dat", dat_text({"main;memcpy": 3, "main": 1}))
        self.write("run/profile.system.cpu1.dat", dat_text({"main;memcpy": 1, "main": 3}))
        page = self.report("run", "--rules", "libc")
        self.assertEqual(by(page.table("profiles", "symbol"), "symbol")["memcpy"]["self"], "4")
        self.assertEqual(page.table("categories", "copy")[0]["copy"], "50")
        self.assertEqual([(row["cpu"], row["copy"]) for row in page.table("profiles", "cpu")],
                         [("system.cpu0", "75"), ("system.cpu1", "25")])

    def test_costs_in_different_units_are_never_added(self):
        self.add_run("run", speed=1)
        self.write("run/a.prof", "main 5\n")
        self.write("run/b.prof", "events: Ir\nfn=main\n1 7\n")
        page = self.report("run", "-s", "speed", "--profile-files", "*.prof")
        self.assertEqual(page.sections, ["statistics", "jobs"])
        self.assertIn("0 of 1 jobs ok", page.text)
        self.assertIn("choose with --profile-files", self.said)

    def test_a_run_may_be_one_file_of_either_kind(self):
        self.add_run("run", {"main": 1}, speed=2)
        page = self.report("run/stats.txt", "-s", "speed")
        self.assertEqual(page.sections, ["statistics", "jobs"])
        self.assertEqual(self.said, "")
        page = self.report("-f", "-", stdin="main;fib 7\n")
        self.assertEqual(page.table("profiles", "symbol")[0]["self"], "7")

    def test_flat_data_has_functions_but_no_flame_graph(self):
        self.write("run/profile.cpu.dat", dat_text({"main": 1}, {"fib": 9}))
        page = self.report("run", "-p")
        self.assertEqual(page.table("profiles", "symbol"),
                         [{"symbol": "fib", "self%": "100", "self": "9"}])
        self.assertIn("no flame graph", page.text)
        self.assertIn("profiles read with --pc", page.text)

    def test_every_dump_is_a_row(self):
        self.write("run/stats.txt", stats_text(speed=4) + stats_text(speed=5))
        rows = self.report("run", "-s", "speed", "--dump", "all").table("statistics", "dump")
        self.assertEqual([(row["dump"], row["speed"]) for row in rows], [("1", "4"), ("2", "5")])

    def test_the_page_never_depends_on_threads(self):
        command = ["report", "-j", NETSWEEP / "jobs.yaml", "--baseline", "size=64", "-o", "-"]
        self.assertTrue(self.call(*command, "--threads", 1).stdout
                        == self.call(*command, "--threads", 7).stdout)

    def test_the_default_file_and_the_title(self):
        self.add_run("run", {"main": 1})
        self.assertIn("wrote report.html", self.call("report", "run", "--title", "a < b").stderr)
        self.assertIn("<h1>a &lt; b</h1>", (self.dir / "report.html").read_text())

    def test_mistakes_are_explained(self):
        self.add_two_sides()
        self.add_run("traced", {"main": 1})
        self.write("crashed/stats.txt", "")
        for arguments, advice in {
            "new -o new/copy/stats.txt": "must end in .html",
            "new --baseline old": "use --base",
            "new -s sped": "speed",
            "new --base old -s sped": "speed",
            "new --base old --symbols -c --max-drop sped=1%": "speed",
            "new --tolerance 1%": "nothing to compare with",
            "traced -s speed": "no run has statistics",
            "crashed": "no run could be read",
        }.items():
            self.assertIn(advice, self.refusal("report", *arguments.split()), arguments)

    @needs_corpus
    def test_a_published_sweep_with_crashes(self):
        sweep = CORPUS / "public/gem5/sweeps/o3-factorial-v23"
        page = self.report(sweep / "experiments")
        self.assertIn("128 of 132 jobs ok", page.text)
        published = by(parse_csv((sweep / "experiments_summary.csv").read_text()), "experiment")
        shown = {row["job"]: float(row["ipc"])
                 for row in page.table("statistics", "ipc") if row["ipc"]}
        self.assertEqual(len(shown), 128)
        self.assertEqual(shown, {job: float(published[job]["IPC"]) for job in shown})


class Baselines(Reporting, CliTest):
    def setUp(self):
        super().setUp()
        self.add_two_sides()

    def verdicts(self, page):
        return [(row["job"], row["measure"], float(row["change"].rstrip("%") or "nan"),
                 row["verdict"]) for row in page.table("verdicts", "verdict")]

    def test_two_directories(self):
        page = self.report("new", "--base", "old", "-s", "speed")
        self.assertEqual(self.verdicts(page),
                         [("copy", "speed", -25, "lower"), ("idle", "speed", 0, "same")])
        cause, = page.table("causes", "function", "copy")
        self.assertEqual((cause["function"], cause["delta"]), ("memcpy", "50"))
        self.assertEqual([row["speed"] for row in page.table("statistics", "speed")], ["3", "8"])
        self.assertEqual(page.table("profiles", "symbol", "copy")[0]["self"], "70")

    def test_a_saved_baseline_gives_causes_too(self):
        self.call("check", "old", "--save", "base.json")
        for arguments in ["base.json", "new"], ["new", "--base", "base.json"]:
            page = self.report(*arguments, "-s", "speed")
            self.assertEqual(self.verdicts(page)[0], ("copy", "speed", -25, "lower"))
            self.assertEqual(page.table("causes", "function")[0]["function"], "memcpy")

    def test_a_failed_limit_is_shown_but_is_no_failure_of_the_command(self):
        page = self.report("new", "--base", "old", "--max-drop", "speed=10%")
        self.assertIn("FAILED: 1 fail, 1 pass", page.text)
        self.assertIn("PASSED", self.report("new", "--min", "speed=3").text)

    def test_the_default_stats_are_shown_beside_a_limit_but_not_judged(self):
        page = self.report(CACHE_SWEEP / "4kB/O3/1", "--base", CACHE_SWEEP / "32kB/O3/1",
                           "--max-rise", "simTicks=1%")
        self.assertEqual([verdict[1] for verdict in self.verdicts(page)], ["simTicks"])
        self.assertEqual(page.table("statistics", "simTicks")[0]["ipc"], "0.135625")

    def test_profiles_are_compared_beside_the_stats_that_are_shown(self):
        self.write("jobs.yaml", "pattern: '{kernel}'\nstats: [speed]\nrules: libc\n")
        page = self.report("-j", "jobs.yaml", "new", "--base", "old", "-c")
        self.assertEqual(self.verdicts(page)[0], ("copy", "category:copy", 250, "higher"))
        self.assertEqual([row["speed"] for row in page.table("statistics", "speed")], ["3", "8"])

    def test_many_gains_do_not_hide_a_loss_from_the_chart(self):
        for job in range(40):
            self.add_run(f"before/job{job}", speed=100)
            self.add_run(f"after/job{job}", speed=99 if job == 20 else 200 + job)
        self.report("after", "--base", "before", "-s", "speed")
        chart = re.search(r"(?s)<figure>.*?</figure>", (self.dir / "out.html").read_text())[0]
        self.assertEqual([f">job{job}<" in chart for job in (39, 20, 19)], [True, True, False])

    def test_a_lost_base_run_is_missing_with_its_reason(self):
        self.write("old/idle/stats.txt", "")
        page = self.report("new", "--base", "old", "-s", "speed")
        self.assertEqual(by(page.table("verdicts", "verdict"), "job")["idle"]["verdict"], "missing")
        self.assertIn("empty", page.table("verdicts", "reason")[0]["reason"])


class Size(Reporting, CliTest):
    def test_a_thousand_jobs_stay_under_ten_megabytes(self):
        """With long names that no two jobs share, many stats, and a baseline."""
        categories = ["memcpy", "malloc", "strlen", "printf", "exp", "qsort"]
        for job in range(1000):
            stacks = {f"main;f{i % 9};ns::T<{job},{i}>::{'long_name_' * 30}": job + i
                      for i in range(40)}
            stacks.update({f"main;{name}": job + 7 for name in categories})
            self.add_run(f"runs/{'workload_' * 6}{job // 2}-{job % 2}", stacks,
                         **{f"s{i}": (job + 1) / (i + 7) for i in range(60)})
        self.call("report", "runs", "--pattern", "{w}-{side}", "--baseline", "side=0", "-s", "s*",
                  "--rules", "libc", preexec_fn=caps(1000, 30))
        text = (self.dir / "report.html").read_text()
        self.assertLess(len(text.encode()), 10_000_000)
        self.assertGreaterEqual(len(re.findall("<div data-flame=", text)), 1000)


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
        self.show("runs", "--pattern", "{size}_{cpu}", "-s", "speed", **options)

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
        self.browser.click("#statistics input")
        self.browser.press("Tab", "Tab", "Enter", "Enter")
        self.assertEqual(self.column(2)[::3], ["1MB", "512kB", "16kB", "8kB"])

    def test_filters(self):
        self.show_sweep()
        for query, jobs in {"512 cpu=a": ["512kB_a"], "EMPTY": ["16kB_b"], "speed=": ["16kB_b"],
                            "size=1": []}.items():
            self.browser.fill("#statistics input", query)
            self.assertEqual(self.column(1), jobs, query)
        self.assertEqual(self.browser.texts("#statistics output"), ["0 of 12 rows"])

    def test_a_long_table_sorts_and_filters_the_rows_that_it_has_not_drawn(self):
        for job in range(230):
            self.add_run(f"runs/job{job}", speed=job)
        self.show("runs", "-s", "speed")
        self.assertEqual(self.browser.texts("#statistics output"),
                         ["230 rows; the first 200 are shown"])
        self.browser.click("#statistics th", "speed")
        self.assertEqual(self.column(1)[0], "job229")
        self.browser.fill("#statistics input", "speed=3")
        self.assertEqual(self.column(1), ["job3"])
        self.browser.fill("#statistics input", "job")
        self.browser.click("#statistics button", "Show all")
        self.assertEqual(len(self.column(1)), 230)

    def test_too_many_jobs_to_label_are_ranked_and_named_on_hover(self):
        for job in range(70):
            self.add_run(f"runs/job{job}", speed=-job)
        self.show("runs", "-s", "speed")
        self.browser.value("all('figure')[0].focus()")
        self.browser.press("ArrowRight")
        self.assertRegex(self.browser.texts(".tooltip")[0], r"(?s)[-−]69.*job69")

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
        self.assertEqual(self.browser.value("location.hash"), "#profiles/1MB_a")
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
