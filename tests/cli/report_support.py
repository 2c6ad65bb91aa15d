"""Makes reports, and reads them back without a browser."""
from html.parser import HTMLParser

from support import EXAMPLES, dat_text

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
