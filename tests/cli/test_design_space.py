"""stats --effects and --pareto."""
import itertools
import math
import random

from stats_support import CACHE_SWEEP, StatsTest
from support import CORPUS, by, needs_corpus


class Effects(StatsTest):
    def sweep(self, values):
        for name, value in values.items():
            self.run_with(name, {"v": value})

    def effects(self, pattern, *flags):
        return by(self.stats("--pattern", pattern, "-s", "v", "--effects", *flags), "term")

    def assert_figures(self, rows, expected):
        for term, figures in expected.items():
            for column, figure in zip(("df", "sum_sq", "f", "p"), figures):
                self.assertTrue(math.isclose(float(rows[term][column]), figure, rel_tol=1e-7),
                                (term, column, rows[term][column]))

    def test_an_unbalanced_sweep_with_repeats_and_a_crash(self):
        """The figures are those of statsmodels' anova_lm(typ=2)."""
        self.sweep({"a_x_1": 3, "a_x_2": 4, "a_y_1": 7, "a_z_1": 2, "a_z_2": 5, "b_x_1": 9,
                    "b_y_1": 1, "b_y_2": 2, "b_y_3": 6, "b_z_1": 12})
        self.run_with("b_z_2")
        rows = self.effects("{p}_{q}_{seed}", "--repeat", "seed")
        self.assertEqual(list(rows), ["p:q", "q", "p", "residual"])
        self.assert_figures(rows, {"p": (1, 19.2533333, 4.05333333, 0.114369163),
                                   "q": (2, 20.72, 2.18105263, 0.228817229),
                                   "p:q": (2, 61.08, 6.42947368, 0.0562936065),
                                   "residual": (4, 19)})
        self.assert_close(rows["residual"]["share_pct"], 100 * 19 / 108.9)

    def test_without_noise_there_is_no_f_and_large_counts_keep_their_digits(self):
        self.sweep({f"{a}_{b}_{c}": 2**60 + 3 * a + 4 * b
                    for a, b, c in itertools.product((0, 1), repeat=3)})
        rows = self.effects("{a}_{b}_{c}")
        self.assert_figures(rows, {"a": (1, 18), "b": (1, 32), "c": (1, 0), "residual": (1, 0)})
        self.assert_close(rows["b"]["share_pct"], 64)
        self.assertEqual({row["f"] + row["p"] for row in rows.values()}, {""})

    def test_axes_that_move_together_are_one_term(self):
        self.sweep({"16_256_k": 1, "32_512_k": 3})
        rows = self.effects("{l1}_{l2}_{same}")
        self.assertEqual(list(rows), ["l1+l2", "residual"])
        self.assert_figures(rows, {"l1+l2": (1, 2)})

    def test_each_stat_uses_the_runs_that_have_it(self):
        for name, stats in {"1": {"v": 1, "w": 1}, "2": {"v": 2, "w": "nan"},
                            "3": {"v": 3, "w": 5}}.items():
            self.run_with(name, stats)
        rows = self.stats("--pattern", "{x}", "-s", "v", "-s", "w", "--effects")
        self.assertEqual([(row["stat"], row["df"], round(float(row["sum_sq"]), 9))
                          for row in rows if row["term"] == "x"], [("v", "2", 2), ("w", "1", 8)])

    def test_groups_come_first(self):
        self.sweep({"a_1": 1, "a_2": 3, "b_1": 5, "b_2": 7})
        self.assert_figures(self.effects("{p}_{q}", "--group-by", "p"), {"p": (1, 8)})

    def test_mistakes(self):
        self.sweep({"a_k": 1, "b_k": 2})
        for flags, message in [(["--pattern", "{_}_{k}"], "needs an axis"),
                               (["--pivot", "job"], "no --pivot"),
                               (["--plot", "a.svg"], "can't draw"),
                               (["--pareto", "max:v"], "choose one")]:
            self.assertIn(message, self.refusal("stats", "runs", "-s", "v", "--effects", *flags))

    @needs_corpus
    def test_a_published_sweep_with_crashes_and_empty_cells(self):
        """The figures are from statsmodels' fits of the models with and without each term."""
        rows = by(self.rows(
            "stats", CORPUS / "public/gem5/sweeps/o3-factorial-v23/experiments", "-s", "ipc",
            "--effects", "--pattern",
            "{bench}_rob{rob}_bp{bp}_l1{l1}_l2{l2}_iw{iw}_cw{cw}_assoc{assoc}_pf{pf}_rp{rp}"),
            "term")
        self.assert_figures(rows, {"bench": (2, 18.7381092, 1127731.56, 1.16927301e-168),
                                   "l1+l2+iw+cw": (1, 0.142917481, 17202.6486, 2.36050738e-90),
                                   "pf": (2, 0.369373878, 22230.3423, 9.73290358e-105),
                                   "bench:pf": (4, 0.152161496, 4578.83236, 9.47159117e-89),
                                   "residual": (75, 0.00062309074)})
        self.assertEqual((rows["bench:rp"]["df"], rows["bench:rp"]["sum_sq"]), ("0", ""))


class Pareto(StatsTest):
    def test_random_designs_against_the_definition(self):
        chance = random.Random(1)
        designs = {f"d{i}": [chance.randrange(6) for _ in "abc"] for i in range(60)}
        for name, values in designs.items():
            self.run_with(name, dict(zip("abc", values)))
        for signs in [(1,), (1, -1), (-1, -1), (1, -1, 1)]:
            scores = {name: [sign * value for sign, value in zip(signs, values)]
                      for name, values in designs.items()}
            front = {name for name, own in scores.items() if not any(
                other != own and all(map(int.__ge__, other, own)) for other in scores.values())}
            goals = ",".join(("max:" if sign > 0 else "min:") + stat
                             for sign, stat in zip(signs, "abc"))
            self.assertEqual({row["job"]: row["pareto"] for row in self.stats("--pareto", goals)},
                             {name: str(int(name in front)) for name in designs})

    def test_a_row_that_lacks_a_value_is_off_the_front_and_a_goal_may_be_a_label(self):
        self.run_with("a", {"v": 1, "w": 5})
        self.run_with("b", {"v": 9, "w": "nan"})
        self.run_with("c")
        self.assertEqual(self.column("pareto", "-s", "area = 2 * w", "--pareto", "max:v, min:area"),
                         ["1", "0", "0"])

    def test_an_axis_can_be_a_goal(self):
        for size, speed in ("512kB", 1), ("1MB", 3), ("2MB", 3):
            self.run_with(size, {"v": speed})
        rows = self.stats("--pattern", "{l2}", "--pareto", "max:v,min:l2")
        self.assertEqual({row["l2"]: row["pareto"] for row in rows},
                         {"512kB": "1", "1MB": "1", "2MB": "0"})

    def test_groups_compete_and_a_scatter_plot_shows_the_front(self):
        rows = self.rows("stats", "-j", CACHE_SWEEP / "jobs.yaml", "--group-by", "size",
                         "--pareto", "max:ipc,min:l1d_mpki", "--kind", "scatter", "--x", "l1d_mpki",
                         "--plot", "a.svg")
        self.assertEqual({row["size"]: row["pareto"] for row in rows}, {"4kB": "0", "32kB": "1"})
        self.assertIn("Pareto front", (self.dir / "a.svg").read_text())

    def test_mistakes(self):
        self.run_with("a", {"v": 1, "w": "nan"})
        for goals, message in [("v", "max:ipc,min:area"), ("most:v", "not 'most:v'"),
                               ("max:vv", "vv"), ("max:w", "no row has a value for 'w'")]:
            self.assertIn(message, self.refusal("stats", "runs", "--pareto", goals))
