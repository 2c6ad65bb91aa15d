"""profile -g, and the flags that every chart has."""
import os
import struct
from collections import defaultdict
from statistics import mean

from browser import BrowserTest, in_each_browser
from charts import Chart
from support import DATA, NETSWEEP, CliTest, dat_text, needs_program, parse_csv

JOBS = ("-j", NETSWEEP / "jobs.yaml")
RULES = "categories:\n  - {name: copy, symbols: [memcpy]}\ndefault: other\n"


class Sweeps:
    def run_of(self, job, copy, other, cpu="system.cpu"):
        return self.write(f"runs/{job}/profile.{cpu}.dat", dat_text({"memcpy": copy, "f": other}))

    def draw(self, *arguments):
        result = self.call(*arguments, "-g", "out")
        self.warnings = result.stderr
        return Chart(self.dir / result.stdout.strip())

    def draw_runs(self, *arguments):
        return self.draw("runs", "--rules", self.write("rules.yaml", RULES), *arguments)

    def draw_seeds(self, *arguments):
        groups = "[{name: size, options: [a, b]}, {name: seed, repeat: true, options: [1, 2]}]"
        self.write("jobs.yaml", f"groups: {groups}\n")
        return self.draw_runs("-j", "jobs.yaml", *arguments)


class Bars(Sweeps, CliTest):
    def test_heights_are_the_mean_shares_that_gem5s_script_gives(self):
        runs = defaultdict(dict)
        for row in parse_csv((DATA / "netsweep" / "categories.csv").read_text()):
            if row["cpu"] == "client.run0":
                runs[row["job"]][row["category"]] = int(row["value"])
        shares = defaultdict(list)
        for job, costs in runs.items():
            for category, cost in costs.items():
                name = ", ".join([*job.split(":")[:2], category])
                shares[name].append(100 * cost / sum(costs.values()))
        expected = {name: mean(values) for name, values in shares.items() if any(values)}

        chart = self.draw(*JOBS)
        self.assertEqual(chart.values().keys(), expected.keys())
        grid = [float(line.get("y1")) for line in chart.root.findall("*[@class='grid']")]
        self.assertEqual(chart.texts("tick")[::len(grid) - 1], ["0", "100"])
        for hover, bar in chart.marks("bar").items():
            name = hover.split(":")[0]
            self.assertAlmostEqual(chart.values()[name], expected[name])
            self.assertAlmostEqual(100 * float(bar.get("height")) / (grid[0] - grid[-1]),
                                   expected[name], delta=0.01)
        self.assertEqual(chart.texts("group"), ["tcp", "udp"])
        self.assertEqual(chart.texts("category"), ["64", "1460", "16384"] * 2)
        self.assertEqual(chart.texts("note"), ["Mean of 5 repeats."])

    def test_each_repeat_weighs_the_same_and_a_missing_one_nothing(self):
        self.run_of("a:1", 1, 1)
        self.run_of("a:2", 100, 900)
        self.run_of("b:2", 3, 1)
        chart = self.draw_seeds()
        self.assertEqual(chart.values(),
                         {"a, copy": 30, "a, other": 70, "b, copy": 75, "b, other": 25})
        self.assertEqual(chart.texts("note"), ["Mean of 1 to 2 repeats."])
        self.assertEqual(self.draw_seeds("--absolute").values(),
                         {"a, copy": 50.5, "a, other": 450.5, "b, copy": 3, "b, other": 1})

    def test_a_missing_job_leaves_a_marked_gap(self):
        self.run_of("b:1", 1, 1)
        chart = self.draw_seeds()
        self.assertEqual(chart.texts("category"), ["a", "b"])
        self.assertEqual(list(chart.marks("missing")), ["a, copy: no data (missing)"])

    def test_a_run_that_was_cut_short_is_never_averaged_with_whole_ones(self):
        self.run_of("a:1", 1, 3)
        for job in ("a:2", "b:1"):
            path = self.run_of(job, 1, 1)
            path.write_text(path.read_text().rstrip("\n"))
        chart = self.draw_seeds()
        self.assertEqual(chart.values(),
                         {"a, copy": 25, "a, other": 75, "b*, copy": 50, "b*, other": 50})
        self.assertIn("* Only a part", chart.texts("note")[0])

    def test_a_total_of_zero_has_no_shares(self):
        self.run_of("a", 0, 0)
        self.run_of("b", 1, 1)
        self.assertEqual(list(self.draw_runs().marks("missing")),
                         ["a, copy: no data (its total is zero)"])

    def test_each_cpu_has_a_stack_unless_they_are_merged(self):
        self.run_of("a", 1, 3, "system.cpu0")
        self.run_of("a", 3, 1, "system.cpu1")
        values = self.draw_runs().values()
        self.assertEqual((values["a, system.cpu0, copy"], values["a, system.cpu1, copy"]), (25, 75))
        self.assertEqual(self.draw_runs("--merge-cpus").values(), {"a, copy": 50, "a, other": 50})

    def test_jobs_that_no_axis_tells_apart_are_not_averaged(self):
        self.run_of("big_x", 1, 3)
        self.run_of("big_y", 3, 1)
        values = self.draw_runs("--pattern", "{size}_{_}").values()
        self.assertEqual((values["big_x, copy"], values["big_y, copy"]), (25, 75))

    def test_groups_come_from_directories_or_from_config_ini(self):
        for job, width, ways in (("p/1", 2, 4), ("p/2", 8, 4), ("q/1", 2, 16), ("q/2", 8, 16)):
            self.run_of(job, 1, 1)
            self.write(f"runs/{job}/config.ini", f"[cpu]\nwidth={width}\nways={ways}\n")
        self.assertEqual(self.draw_runs().texts("group"), ["p", "q"])
        chart = self.draw_runs("--config", "width=cpu.width", "--config", "ways=cpu.ways")
        self.assertEqual(chart.texts("group"), ["2", "8"])
        self.assertEqual(chart.texts("category"), ["4", "16"] * 2)

    def test_without_idle_the_rest_fills_the_bar(self):
        chart = self.draw(*JOBS, "-i", "--include", "^tcp:64:")
        self.assertNotIn("idle", chart.texts("key"))
        self.assertAlmostEqual(sum(chart.values().values()), 100)

    def test_costs_in_different_units_share_no_axis(self):
        self.write("a.folded", "f 1\n")
        self.write("b.out", "# callgrind format\nevents: Ir\nfn=f\n1 5\n")
        self.assertIn("can't share an axis",
                      self.refusal("a.folded", "b.out", "-g", "out", "--absolute"))

    def test_it_combines_with_other_files_and_a_table(self):
        self.run_of("a", 1, 3)
        written = self.call("runs", "-t", "-d", "-g", "new/dir", "-o", "table.csv").stdout.split()
        self.assertEqual(written, ["runs/a/profile.system.cpu.txt", "runs/a/profile.system.cpu.dot",
                                   "new/dir/categories.svg"])
        self.assertIn("memcpy", (self.dir / written[0]).read_text())
        self.assertIn("memcpy", (self.dir / "table.csv").read_text())


class Flags(Sweeps, CliTest):
    def test_titles_can_be_replaced_or_removed(self):
        chart = self.draw(*JOBS, "--title", "A <b> & c", "--ylabel", "Time")
        self.assertEqual(chart.texts("title") + chart.texts("value-title"), ["A <b> & c", "Time"])
        chart = self.draw(*JOBS, "--title", "", "--ylabel", "")
        self.assertEqual(chart.texts("title") + chart.texts("value-title"), [])

    def test_sizes_take_units(self):
        for size in ("576x384", "576pxx384px", "6x4in", "6inx4in", "15.24x10.16cm",
                     "432ptx101.6mm"):
            root = self.draw(*JOBS, "--size", size).root
            self.assertEqual((root.get("width"), root.get("height")), ("576", "384"), size)

    def test_on_a_log_axis_parts_stand_side_by_side(self):
        self.run_of("a", 1, 99)
        bars = self.draw_runs("--log").marks("bar").values()
        self.assertEqual(len({bar.get("x") for bar in bars}), 2)
        self.assertIn("side by side", self.warnings)

    @needs_program("rsvg-convert")
    def test_a_png_has_the_pixels_asked_for_or_300_to_the_inch(self):
        for size, pixels in (("640x400", (640, 400)), ("4x3in", (1200, 900))):
            self.call(*JOBS, "-g", ".", "--graph-format", "png", "--size", size)
            header = (self.dir / "categories.png").read_bytes()
            self.assertEqual(struct.unpack(">II", header[16:24]), pixels)

    @needs_program("rsvg-convert")
    def test_the_format_can_be_pdf(self):
        self.call(*JOBS, "-g", ".", "--graph-format", "pdf")
        self.assertRegex((self.dir / "categories.pdf").read_bytes(), rb"\A%PDF")

    def test_a_missing_converter_is_named_and_nothing_is_left(self):
        message = self.refusal(*JOBS, "-g", ".", "--graph-format", "pdf",
                               env={**os.environ, "PATH": str(self.dir)})
        self.assertIn("librsvg", message)
        self.assertEqual(list(self.dir.iterdir()), [])

    def test_bad_usage_is_refused_before_anything_is_written(self):
        cases = [(["--log"], "add -g DIR"), (["--absolute"], "add -g DIR"),
                 (["--flame", "f.svg", "--size", "800x600"], "add -g DIR"),
                 (["-g", "out.pdf"], "takes a directory"), (["-g", "out", "--tree"], "add -o FILE"),
                 (["-g", "out", "--size", "6x4"], "6x4in"), (["--flame", "f.svg"], "several"),
                 (["-g", "out", "--size", "big"], "not a size"),
                 (["-g", "out", "--size", "800xnan"], "--size"),
                 (["-g", "out", "--size", "1e9x500"], "over 16000")]
        for arguments, message in cases:
            self.assertIn(message, self.refusal(*JOBS, *arguments))
        self.assertEqual(list(self.dir.iterdir()), [])


@in_each_browser
class RealFonts(Sweeps, BrowserTest):
    FAULTS = """
        const page = document.documentElement.getBoundingClientRect();
        const texts = all('text').map((each) => [each.textContent, each.getBoundingClientRect()]);
        const shared = (a, b, low, high) => Math.min(a[high], b[high]) - Math.max(a[low], b[low]);
        // A text's box includes the space between lines, so boxes may share a little.
        const touch = (a, b) => shared(a, b, 'left', 'right') > 2
            && shared(a, b, 'top', 'bottom') > 2;
        texts.filter(([, a]) => a.left < page.left || a.right > page.right || a.top < page.top
            || a.bottom > page.bottom || texts.some(([, b]) => a !== b && touch(a, b)))
            .map(([text]) => text)"""

    def check_labels(self, *arguments):
        for number in range(24):
            self.run_of(f"Workload_WM{number // 4}_with_a_long_name/memory_bound_{number}", 1, 2)
        self.draw_runs("--title", "Wide words, WWW MMM, " * 9, *arguments)
        self.browser.open(self.dir / "out" / "categories.svg")
        self.assertGreater(len(self.browser.texts("text")), 30)
        for font in ("Liberation Sans", "DejaVu Sans"):  # the first has the widths of Helvetica
            self.browser.value(f"document.documentElement.setAttribute('font-family', '{font}')")
            self.assertEqual(self.browser.value(self.FAULTS), [], font)

    def test_labels_fit_at_the_natural_size(self):
        self.check_labels()

    def test_labels_fit_in_one_column(self):
        self.check_labels("--size", "3.3x2.6in")
