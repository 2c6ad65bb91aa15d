"""Flame graphs as files, and in a browser."""
from xml.etree import ElementTree

from browser import BrowserTest, in_each_browser
from support import NETSWEEP, CliTest, caps, dat_text, needs_program

SVG = "{http://www.w3.org/2000/svg}"
NASTY = "</script><img src=x onerror=console.error(1)>]]>&amp;\"'"
STACKS = {"main;parse;lex": 20, "main;parse": 10, "main;solve;fib;fib": 30, "main;solve;fib": 10,
          "main;solve;memcpy": 25, "main": 5}


def folded(stacks):
    return "".join(f"{stack} {cost}\n" for stack, cost in stacks.items())


class Drawing:
    def draw(self, stacks, name="flame.svg"):
        self.call("-f", self.write("in.folded", folded(stacks)), "--rules", "libc", "--flame", name)
        return self.dir / name


class Files(Drawing, CliTest):
    def frames(self, path):
        """The box of each frame, by its tooltip."""
        groups = ElementTree.parse(path).findall(f".//{SVG}g[@class='frame']")
        return {group.find(SVG + "title").text: group.find(SVG + "rect") for group in groups}

    def test_the_picture_is_complete_without_script(self):
        frames = self.frames(self.draw(STACKS))
        self.assertEqual(list(frames), [
            "all: 100 samples (100.00%)", "main: 100 samples (100.00%)",
            "parse: 30 samples (30.00%)", "lex: 20 samples (20.00%)", "solve: 65 samples (65.00%)",
            "fib: 40 samples (40.00%)", "fib: 30 samples (30.00%)", "memcpy: 25 samples (25.00%)"])
        whole, copy = frames["all: 100 samples (100.00%)"], frames["memcpy: 25 samples (25.00%)"]
        width = float(whole.get("width"))
        self.assertAlmostEqual(float(copy.get("width")) / width, 0.25, places=2)
        start = float(copy.get("x")) - float(whole.get("x"))
        self.assertAlmostEqual(start / width, 0.7, places=2)
        self.assertNotEqual(copy.get("fill"), frames["fib: 40 samples (40.00%)"].get("fill"))

    def test_markup_and_stray_bytes_in_names_stay_text(self):
        name = "<b>&]]>\x01\udcff"
        self.assertIn(r"<b>&]]>\x01\xff: 1 samples (100.00%)", self.frames(self.draw({name: 1})))

    def test_a_profile_with_no_cost_is_an_empty_graph(self):
        self.call("-f", self.write("profile.cpu.dat", dat_text({"f": 0})), "--flame", "flame.svg")
        self.assertEqual(list(self.frames(self.dir / "flame.svg")), ["all: 0 samples"])

    def test_a_huge_tree_gives_a_small_file(self):
        stacks = {f"a{i % 97};b{i % 1009};c{i}": 1 + i % 7 for i in range(200_000)}
        stacks[";".join(["deep"] * 100_000)] = 100_000
        self.call("-f", self.write("in.folded", folded(stacks)), "--flame", "flame.svg",
                  preexec_fn=caps(600, 20))
        text = (self.dir / "flame.svg").read_text()
        self.assertLess(len(text), 3_000_000)
        self.assertIn("90000 beyond a depth of 10000", text)
        self.assertIn(f"all: {sum(stacks.values())} samples", text)

    def test_a_graph_of_a_part_says_so(self):
        self.write("in.folded", folded(STACKS))
        for flag, name in ("--flame", "flame.svg"), ("-D", "graph.dot"):
            self.call("-f", "in.folded", "--focus", "solve", flag, name)
            self.assertRegex((self.dir / name).read_text(), "[Rr]ead with --focus solve")
        self.assertNotIn("Read with", self.draw(STACKS).read_text())

    @needs_program("rsvg-convert")
    def test_pictures_for_papers(self):
        self.assertEqual(self.draw(STACKS, "flame.png").read_bytes()[:4], b"\x89PNG")
        self.assertEqual(self.draw(STACKS, "flame.pdf").read_bytes()[:4], b"%PDF")

    def test_an_unknown_extension_is_refused(self):
        self.assertIn(".svg, .html, .png or .pdf",
                      self.refusal("-f", self.write("in", "a 1\n"), "--flame", "flame.gif"))


@in_each_browser
class StandaloneViewer(Drawing, BrowserTest):
    name = "flame.svg"

    def show(self, stacks=STACKS):
        self.browser.open(self.draw(stacks, self.name))

    def share_of_width(self, name):
        return self.browser.value(
            f"named('.flame-frame', '{name}').offsetWidth / all('.flame-frames')[0].offsetWidth")

    def details(self):
        return self.browser.texts(".flame-details > *")

    def test_a_click_zooms_and_the_button_resets(self):
        self.show()
        self.assertAlmostEqual(self.share_of_width("lex"), 0.2, places=2)
        self.browser.click(".flame-frame", "parse")
        self.assertAlmostEqual(self.share_of_width("lex"), 2 / 3, places=2)
        self.assertCountEqual(self.browser.texts(".flame-frame"), ["all", "main", "parse", "lex"])
        self.browser.click("button", "Reset zoom")
        self.assertAlmostEqual(self.share_of_width("lex"), 0.2, places=2)

    def test_hover_gives_every_digit(self):
        self.show({"main;memcpy": 2**60 + 1, "main": 2**60})
        self.browser.hover(".flame-frame", "memcpy")
        cost = "1,152,921,504,606,846,977"
        self.assertEqual(self.details(),
                         ["memcpy", f"{cost} samples · 50.00% of all · self {cost} · copy"])

    def test_search_counts_recursion_once(self):
        self.show()
        for query, found in {"fib": "2 frames, 40.00% of the total", "f(": "No match",
                             "^(LEX|mem)": "1 frame, 25.00% of the total",
                             "(?i)^(LEX|mem)": "2 frames, 45.00% of the total"}.items():
            self.browser.fill("input", query)
            self.assertEqual(self.browser.texts("output"), [found])
        self.assertCountEqual(self.browser.texts(".match"), ["lex", "memcpy"])

    def test_search_finds_what_focus_keeps(self):
        profile = sorted((NETSWEEP / "runs" / "tcp:64:r1").glob("profile.client*"))[0]

        def cost(*flags):
            return sum(int(row["self"]) for row in self.rows("-f", profile, *flags))

        self.call("-f", profile, "--flame", self.name)
        self.browser.open(self.dir / self.name)
        for pattern in "socket", "^tcp_.*msg$", "(?i)SOCKET":
            self.browser.fill("input", pattern)
            share = 100 * cost("--focus", pattern) / cost()
            self.assertIn(f" {share:.2f}% of", self.browser.texts("output")[0], pattern)

    def test_a_long_name_is_whole_and_in_view_on_a_tall_graph(self):
        name = "ns::Template<" + "Argument_" * 90 + ">::end"
        self.show({";".join(["f"] * 80 + [name] + ["g"] * 80): 1})
        self.browser.hover(".flame-frame", name)
        self.assertEqual(self.details()[0], name)
        self.assertTrue(self.browser.in_view(".flame-details span"))
        self.assertTrue(self.browser.value(
            "const b = all('.flame-details b')[0]; b.scrollWidth <= b.clientWidth"))

    def test_zooming_reaches_the_bottom_of_a_deep_stack(self):
        self.show({";".join(f"f{depth}" for depth in range(1000)): 1})
        for name in "f399", "f799":
            self.assertNotIn("f999", self.browser.texts(".flame-frame"))
            self.browser.click(".flame-frame", name)
            self.assertTrue(self.browser.in_view(".current"))
        self.assertIn("f999", self.browser.texts(".flame-frame"))

    def test_a_change_gives_self_costs_too(self):
        self.write("old/profile.cpu.dat", dat_text({"main": 10, "main;f": 30}))
        self.write("new/profile.cpu.dat", dat_text({"main": 5, "main;f": 55}))
        self.call("compare", "old", "new", "--flame", self.name)
        self.browser.open(self.dir / self.name)
        self.browser.hover(".flame-frame", "main")
        self.assertEqual(self.details()[1], "40 → 60 samples · +50.00% · self 10 → 5 · -50.00%")

    def test_the_legend_picks_out_a_category(self):
        self.show()
        self.browser.click(".flame-legend button", "copy")
        self.assertEqual(self.browser.texts(".flame-frame:not(.faded)"), ["memcpy"])

    def test_the_keyboard_moves_and_zooms(self):
        self.show()
        self.browser.click(".flame-legend button:last-child")
        self.browser.press("Tab", "ArrowDown", "ArrowDown")
        self.assertEqual(self.details()[0], "solve")
        self.browser.press("ArrowLeft", "Enter")
        self.assertAlmostEqual(self.share_of_width("parse"), 1, places=2)
        self.browser.press("Escape")
        self.assertAlmostEqual(self.share_of_width("parse"), 0.3, places=2)

    def test_a_name_that_looks_like_markup_stays_text(self):
        name = NASTY.replace(";", "")
        self.show({f"main;{name}": 1})
        self.browser.click(".flame-frame", name)
        self.assertEqual(self.details()[0], name)
        self.assertEqual(self.browser.texts("img"), [])


class PageViewer(StandaloneViewer):
    name = "flame.html"
