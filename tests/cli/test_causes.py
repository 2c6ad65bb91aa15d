"""Why a run got slower: the account of its time, and the ranking of all its stats."""
import gzip
import re

from stats_support import CACHE_SWEEP, StatsTest, cpu, dump
from support import CORPUS, DATA, needs_corpus, parse_csv

# gem5 v24.0 on tests/data/kernels.c, with the descriptions left out of its statistics.
SLOWDOWNS = DATA / "slowdowns"
RIGHT_CAUSE = {"more-work": "insts", "slow-clock": "clock", "small-l1d": "cpi_memory",
               "small-l1i": "cpi_fetch", "tiny-predictor": "cpi_branch", "narrow": "cpi_base",
               "few-registers": "cpi_core"}
LARGE, SMALL = (CACHE_SWEEP / size / "O3" / "1" for size in ("32kB", "4kB"))


def ticks_of(run):
    text = gzip.decompress((run / "stats.txt.gz").read_bytes()).decode()
    return int(re.search(r"simTicks +(\d+)", text)[1])


def atomic(insts, cycles, name="system.cpu", idle=0):
    return {**cpu(insts, cycles, name), f"{name}.num_busy_cycles": cycles - idle,
            f"{name}.num_idle_cycles": idle}


def machine(cycles, period=500):
    return {"simTicks": cycles * period, "simFreq": 10**12, "system.clk_domain.clock": period}


class CausesTest(StatsTest):
    def causes(self, *arguments, kind="time"):
        self.call("compare", *arguments, "--causes", "causes.csv")
        return [row for row in parse_csv((self.dir / "causes.csv").read_text())
                if row["kind"] == kind]

    def split(self, *arguments):
        """The ticks of each cause that has any."""
        return {row["name"]: float(row["delta"]) for row in self.causes(*arguments)
                if float(row["delta"])}

    def sides(self, base, new):
        self.write("base/stats.txt", dump(base))
        self.write("new/stats.txt", dump(new))
        return "base", "new"


class Account(CausesTest):
    def test_runs_whose_ticks_are_of_unlike_length(self):
        coarse = {**machine(3000, period=1), "simFreq": 10**9}
        self.assertEqual(self.split(*self.sides({**machine(1000, 1000), **atomic(1000, 1000)},
                                                {**coarse, **atomic(3000, 3000)})),
                         {"insts": 2000 * 1000})

    def test_the_first_cause_of_real_slowdowns(self):
        runs = [run for run in sorted(SLOWDOWNS.glob("*/*")) if run.name != "base"]
        self.assertEqual(len(runs), 16)
        for run in runs:
            with self.subTest(run=run):
                rows = self.causes(run.parent / "base", run)
                self.assertEqual(rows[0]["name"], RIGHT_CAUSE[run.name])
                self.assertEqual(sum(int(row["delta"]) for row in rows),
                                 ticks_of(run) - ticks_of(run.parent / "base"))

    def sentence(self, base, new):
        said = self.call("compare", *self.sides(base, new)).stdout
        return " ".join(said.split("\n\n")[0].split())

    def test_the_sentence_holds_no_share_above_the_whole(self):
        base = {**machine(1000), **atomic(1000, 1000)}
        self.assertIn("because its clock is slower (clock, +80% by itself, partly offset by insts):"
                      " it went from 2 to 1 GHz.",
                      self.sentence(base, {**machine(600, 1000), **atomic(600, 600)}))
        self.assertIn("0.2% longer (501 ns against 500 ns), which is too little to name a cause",
                      self.sentence(base, {**machine(501, 1000), **atomic(501, 501)}))

    def test_the_sentence_says_that_the_cores_are_fewer(self):
        both = {**atomic(500, 500, "system.cpu0"), **atomic(500, 500, "system.cpu1")}
        self.assertIn("on 1 core instead of 2, mostly because its busiest core runs more instr",
                      self.sentence({**machine(500), **both},
                                    {**machine(1000), **atomic(1000, 1000)}))

    def test_factors_that_changed_together_share_their_product(self):
        sides = self.sides({**machine(1000), **atomic(1000, 1000)},
                           {**machine(2000, 1000), **atomic(2000, 2000)})
        self.assertEqual(self.split(*sides), {"insts": 750000, "clock": 750000})
        self.assertEqual(self.split(*reversed(sides)), {"insts": -750000, "clock": -750000})

    def test_a_cpu_that_fits_no_model_has_one_cpi(self):
        sides = self.sides({**machine(1000), **cpu(1000, 1000)},
                           {**machine(3000), **cpu(1000, 3000)})
        self.assertEqual(self.split(*sides), {"cpi": 10**6})

    def test_it_follows_the_core_that_set_the_time(self):
        def cores(longest):
            return {**machine(longest), **atomic(900, longest, "system.cpu0", idle=longest - 900),
                    **atomic(longest, longest, "system.cpu1")}
        sides = self.sides(cores(1000), cores(1500))
        self.assertEqual(self.split(*sides), {"insts": 250000})
        self.assertIn("on system.cpu1, the busiest core", self.call("compare", *sides).stdout)

    def test_time_under_kvm_is_not_put_down_to_idling(self):
        kvm = {**cpu(0, 50, "system.kvm"), "system.kvm.numVMExits": 4, **atomic(10, 10)}
        self.assertEqual(self.causes(*self.sides({**machine(99), **kvm}, {**machine(500), **kvm})),
                         [])

    def test_the_evidence_is_the_runs_own_stats(self):
        first = self.causes(LARGE, SMALL, kind="stat")[0]
        self.assertEqual((first["name"], first["new"]),
                         ("system.cpu.dcache.demandMisses::cpu.data", "4652"))
        registers = self.causes(SLOWDOWNS / "O3/base", SLOWDOWNS / "O3/few-registers", kind="stat")
        self.assertEqual(registers[0]["name"], "system.cpu.rename.fullRegistersEvents")

    def test_weights_and_repeats_are_combined_first(self):
        for side, lengths in (("old", (1000, 1000)), ("new", (1000, 2000))):
            for point, length in enumerate(lengths):
                self.write(f"{side}/p{point}/stats.txt",
                           dump({**machine(length), **atomic(length, length)}))
        flags = ("old", "new", "--pattern", "p{point}", "-s", "insts")
        self.write("w.csv", "p0,0.9\np1,0.1\n")
        self.assertAlmostEqual(self.split(*flags, "--weights", "w.csv")["insts"], 50000)
        text = self.call("check", *flags[:4], "--repeat", "point", "--max-rise", "insts=1%",
                         status=1).stdout
        self.assertRegex(text, r"^\S.* takes 50% longer .*, but that may be noise\.\n")

    @needs_corpus
    def test_the_parts_add_up_across_a_published_sweep(self):
        top = CORPUS / "public/gem5/sweeps/stdlib-ofat-2025/pointer_chaser_workload"
        ticks = {row["job"]: int(row["simTicks"])
                 for row in self.rows("stats", top, "-s", "simTicks")}
        sums = dict.fromkeys(ticks, 0)
        for row in self.causes(top, "--baseline", "job=width_2"):
            sums[row["job"]] += int(row["delta"])
        self.assertEqual(sums, {job: own - ticks["width_2"] for job, own in ticks.items()})


class Telling(CausesTest):
    SENTENCE = (r"takes 4\.56 times as long .* waits longer for data .* L1D misses .* "
                r"system\.cpu\.dcache\.size from 32768 to 4096\.")

    def test_it_leads_a_comparison_and_fits_a_screen(self):
        lines = self.call("compare", LARGE, SMALL).stdout.splitlines()
        self.assertRegex(lines[0], self.SENTENCE)
        self.assertRegex(lines[1], "^chase_phase accounts for 95%")
        self.assertLess(len(lines), 45)
        self.assertNotIn("takes", self.call("compare", LARGE, SMALL, "-s", "ipc").stdout)

    def test_it_leads_a_failed_check_against_any_baseline(self):
        self.call("check", LARGE, "--save", "all.json")
        self.call("check", LARGE, "-s", "ipc", "--save", "few.json")
        for base in (LARGE, "all.json", "few.json"):
            text = self.call("check", base, SMALL, "--max-drop", "ipc=2%", status=1).stdout
            self.assertRegex(text.splitlines()[0], self.SENTENCE)

    def test_it_leads_the_report(self):
        self.call("report", SMALL, "--base", LARGE, "-o", "page.html")
        page = (self.dir / "page.html").read_text()
        self.assertLess(re.search(self.SENTENCE, page).start(), page.index("jobs ok"))

    def test_a_parameter_of_many_cores_is_one_line(self):
        self.sides({"x": 1}, {"x": 2})
        for side, size in (("base", 4), ("new", 8)):
            self.write(f"{side}/config.ini", f"[system.l2]\nsize={size}\n[system.l3]\nsize={size}\n"
                       + "".join(f"[system.cpu{core}.dcache]\nsize={size}\n" for core in range(64)))
        self.assertEqual([row["name"] for row in self.causes("base", "new", kind="config")],
                         ["system.l2.size", "system.l3.size", "system.cpu*.dcache.size"])

    def test_an_added_object_is_named_by_its_type(self):
        cache = "[system.cpu.dcache]\ntype=Cache\nchildren=%s\nprefetcher=%s\n"
        prefetcher = "system.cpu.dcache.prefetcher"
        configs = (cache % ("prefetcher tags", prefetcher)
                   + f"[{prefetcher}]\ntype=TaggedPrefetcher\ndegree=2\n"
                   + f"[{prefetcher}.power_state]\ntype=PowerState\n",
                   cache % ("tags", "Null"))
        for side, run, config in zip(("with", "without"), (LARGE, SMALL), configs):
            self.write(f"{side}/stats.txt", (run / "stats.txt").read_text())
            self.write(f"{side}/config.ini", config)
        lost = self.call("compare", "with", "without").stdout
        self.assertIn(f"{prefetcher}.type from TaggedPrefetcher to (absent).", lost)
        self.assertNotRegex(lost, "children|degree|PowerState")
        self.assertIn(f"{prefetcher}.type from (absent) to TaggedPrefetcher.",
                      self.call("compare", "without", "with").stdout)

    def test_tiny_counts_and_copies_do_not_top_the_list(self):
        def stats(misses, rare, mispredicts):
            copies = {f"system.cpu{core}.dcache.misses": misses + core for core in range(10)}
            return {"simInsts": 10**7, "system.pf.pfHitInMSHR": rare, "hostSeconds": rare, **copies,
                    "system.mem.bytesRead": 64 * misses, "system.bp.mispredicts": mispredicts}
        sides = self.sides(stats(10**5, 1, 10**5), stats(10**6, 5000, 2 * 10**5))
        listed = [row["measure"] for row in self.rows("compare", *sides)]
        shown = re.findall(r"(?m)^\S+ +(system\S+) ", self.call("compare", *sides).stdout)
        for names in (listed, shown):
            self.assertRegex(" ".join(names[:3]),
                             r"^\S+(misses|bytesRead) \S+mispredicts \S+pfHitInMSHR$")
