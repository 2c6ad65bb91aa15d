"""Timelines as their viewers read them."""
import json
import unittest

from browser import BrowserTest
from support import DATA, ROOT, CliTest

X86 = DATA / "exec" / "x86-atomic.gz"
SPEEDSCOPE = ROOT / "build/npm/node_modules/speedscope/dist/release/index.html"
NANOSECONDS = {"ns": 1, "µs": 1000}

OPEN_FILE = """const until = async (find) => {
        while (!find()) await new Promise(requestAnimationFrame);
        return find();
    };
    (async () => {
        const chooser = await until(() => document.querySelector('input[type=file]'));
        const transfer = new DataTransfer();
        transfer.items.add(new File([%s], 'timeline.json'));
        chooser.files = transfer.files;
        chooser.dispatchEvent(new Event('change', {bubbles: true}));
        const isTab = (each) => each.lastChild?.data === 'Sandwich';
        (await until(() => all('div').find(isTab))).click();
        await until(() => document.querySelector('td'));
    })()"""


class Perfetto(CliTest):
    def test_calls_nest_once_times_are_cut_to_nanoseconds(self):
        """Perfetto converts `ts` and `dur` apart, and rejects a slice that outlasts its caller."""
        events = json.loads(self.call("convert", X86, "--to", "perfetto").stdout)["traceEvents"]
        slices = sorted((int(event["ts"] * 1000), -int(event["dur"] * 1000))
                        for event in events if event["ph"] == "X")
        self.assertGreater(len(slices), 100)
        ends, outermost = [], 0
        for start, minus_length in slices:
            ends = [end for end in ends if end > start]
            self.assertLessEqual(start - minus_length, min(ends, default=float("inf")))
            outermost -= 0 if ends else minus_length
            ends.append(start - minus_length)
        ticks = sum(int(row["self"]) for row in self.rows(X86))
        self.assertAlmostEqual(outermost, ticks / 1000, delta=1)


@unittest.skipUnless(SPEEDSCOPE.exists(), "run tests/fetch_speedscope.sh first")
class Speedscope(BrowserTest):
    def tearDown(self):
        """It greets the console, and warns of calls that don't nest."""
        self.assertNotIn("Tried to end", str(self.browser.problems))

    def test_it_shows_the_profiles_self_times(self):
        timeline = self.call("convert", X86, "--to", "chrome").stdout
        self.browser.open(SPEEDSCOPE)
        self.browser.value(OPEN_FILE % json.dumps(timeline))
        shown = self.browser.value(
            "all('tr:has(td)').map((row) => [...row.cells].map((cell) => cell.textContent))")
        ticks = {row["symbol"]: int(row["self"]) for row in self.rows(X86)}
        self.assertGreater(len(shown), 5)
        for _, own, name in shown:
            number, unit = own.partition(" (")[0][:-2], own.partition(" (")[0][-2:]
            self.assertAlmostEqual(float(number), ticks.get(name, 0) / 1000 / NANOSECONDS[unit],
                                   delta=0.006, msg=name)
