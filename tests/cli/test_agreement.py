"""For any sweep and any selection, every command gives the values that a plain model does."""
import itertools
import os
import random
import statistics
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction

from compare_support import RULES, CompareTest
from report_support import Page
from stats_support import cpu, dump
from support import dat_text

ROUNDS = int(os.environ.get("SP_ROUNDS", 30))
AXES = {"bench": ["a", "b", "c"], "cache": ["8kB", "1MB"], "seed": ["1", "2"]}
WEIGHTS = {"1": Fraction(1, 4), "2": Fraction(3, 4)}  # where the seeds stand for SimPoints
CORES = (0, 1)
SUMMARIES = {"mean": statistics.mean, "geomean": statistics.geometric_mean, "sum": sum,
             "min": min, "max": max, "median": statistics.median}

# Each is a function of a run's counts.
MEASURES = {
    "huge": lambda counts: counts["huge"],
    "insts": lambda counts: counts["insts"],
    "category:copy": lambda counts: counts["memcpy"],
    "symbol:fib": lambda counts: counts["fib"],
    "copying = {category:copy} / insts": lambda counts: counts["memcpy"] / counts["insts"],
    "per = huge / {symbol:fib}": lambda counts: counts["huge"] / counts["fib"],
}


def label(measure):
    return measure.partition(" =")[0]


@dataclass
class Selection:
    measures: list
    cores: tuple
    benches: list
    seeds_are: str  # "runs", "repeats" or "points"
    group_by: str
    summary: str

    @classmethod
    def choose(cls, dice):
        return cls(dice.sample(list(MEASURES), 2), dice.choice([CORES, (0,), (1,)]),
                   dice.sample(AXES["bench"], dice.randint(2, 3)),
                   dice.choice(["runs", "repeats", "points"]),
                   dice.choice([None, "bench", "cache"]), dice.choice(list(SUMMARIES)))

    def keeps_integers(self):
        return self.seeds_are != "points" and not (self.group_by and self.summary == "geomean")

    def flags_to_read(self):
        flags = ["--pattern", "{bench}_{cache}_{seed}"]
        flags += ["--where", "bench=" + ",".join(self.benches)]
        flags += {"runs": [], "repeats": ["--repeat", "seed"],
                  "points": ["--weights", "weights.csv"]}[self.seeds_are]
        flags += ["-C", self.cores[0]] if self.cores != CORES else []
        flags += ["--rules", "rules.yaml"] if "category" in str(self.measures) else []
        return flags + [word for measure in self.measures for word in ("-s", measure)]

    def flags(self):
        groups = ["--group-by", self.group_by, "--summary", self.summary] if self.group_by else []
        return self.flags_to_read() + groups

    def axes(self):
        if self.group_by:
            return [self.group_by]
        return list(AXES) if self.seeds_are == "runs" else ["bench", "cache"]

    def counts(self, run):
        counts = {name: Fraction(sum(run[name][core] for core in self.cores))
                  for name in ("insts", "memcpy", "fib")}
        return counts | {"huge": Fraction(run["huge"])}

    def values_of_one(self, runs, formula):
        """What the runs of one benchmark and cache give: a value for each, or one for all."""
        counts = {seed: self.counts(run) for seed, run in runs.items()}
        if self.seeds_are == "points":
            return {None: formula({name: sum(WEIGHTS[seed] * counts[seed][name] for seed in counts)
                                   for name in counts["1"]})}
        values = {seed: formula(each) for seed, each in counts.items()}
        return values if self.seeds_are == "runs" else {None: statistics.mean(values.values())}

    def model(self, sweep):
        """{(the row's axes, measure): value}"""
        members = defaultdict(list)
        for bench, cache, measure in itertools.product(self.benches, AXES["cache"], self.measures):
            runs = {seed: sweep[bench, cache, seed] for seed in AXES["seed"]}
            for seed, value in self.values_of_one(runs, MEASURES[measure]).items():
                axes = {"bench": bench, "cache": cache, "seed": seed}
                members[tuple(axes[axis] for axis in self.axes()), label(measure)].append(value)
        summarise = SUMMARIES[self.summary] if self.group_by else sum
        return {key: summarise(values) for key, values in members.items()}


class Agreement(CompareTest):
    def write_sweep(self, side, dice):
        sweep = {}
        for key in itertools.product(*AXES.values()):
            run = sweep[key] = {name: [dice.randrange(1, 9000) for _ in CORES]
                                for name in ("insts", "memcpy", "fib")}
            run["huge"] = 2**58 + 48 * dice.randrange(10**6)  # every mean is a whole number
            folder = f"{side}/{'_'.join(key)}"
            stats = {"huge": f"{run['huge']} # (Count)"}
            for core in CORES:
                stats |= cpu(run["insts"][core], 10000, f"system.cpu{core}")
                self.write(f"{folder}/profile.system.cpu{core}.dat", dat_text(
                    {"main;memcpy": run["memcpy"][core], "main;fib": run["fib"][core]}))
            self.write(f"{folder}/stats.txt", dump(stats))
        return sweep

    def assert_values(self, found, expected, selection):
        self.assertEqual(found.keys(), expected.keys())
        for key, value in expected.items():
            if key[1] == "huge" and selection.keeps_integers():
                self.assertEqual(Fraction(found[key]), value, key)
            else:
                self.assertAlmostEqual(float(found[key]) / float(value), 1, 12, key)

    def assert_wide(self, rows, expected, selection):
        self.assert_values({(tuple(row[axis] for axis in selection.axes()), name): row[name]
                            for row in rows for name in map(label, selection.measures)},
                           expected, selection)

    def assert_long(self, rows, sides, selection):
        for column, expected in sides.items():
            self.assert_values({(tuple(row[axis] for axis in selection.axes()), row["measure"]):
                                row[column] for row in rows}, expected, selection)

    def try_selection(self, selection, old, new):
        flags = selection.flags()
        sides = {"base": selection.model(old), "new": selection.model(new)}
        limits = [word for measure in selection.measures
                  for word in ("--max-rise", f"{label(measure)}=1000000000%")]
        self.assert_wide(self.rows("stats", "new", *flags), sides["new"], selection)
        self.assert_long(self.rows("compare", "old", "new", *flags), sides, selection)
        self.assert_long(self.rows("check", "old", "new", *flags, *limits), sides, selection)

        self.call("report", "new", *flags, "-o", "page.html")
        first = label(selection.measures[0])
        self.assert_wide(Page(self.dir / "page.html").table("statistics", first), sides["new"],
                         selection)

        (self.dir / "saved.json").unlink(missing_ok=True)
        self.call("check", "old", *selection.flags_to_read(), "--save", "saved.json")
        self.assert_long(self.rows("check", "saved.json", "new", *flags, *limits), sides, selection)

    def test_every_command_and_a_saved_baseline(self):
        dice = random.Random(1)
        old, new = self.write_sweep("old", dice), self.write_sweep("new", dice)
        self.write("rules.yaml", RULES)
        self.write("weights.csv", "".join(f"{'_'.join(key)},{float(WEIGHTS[key[2]])}\n"
                                          for key in new))
        for _ in range(ROUNDS):
            selection = Selection.choose(dice)
            with self.subTest(" ".join(map(str, selection.flags()))):
                self.try_selection(selection, old, new)
