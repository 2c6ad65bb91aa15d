"""Whole traces from gem5, against the answers that the corpus lists."""
from exec_support import TraceTest
from support import CORPUS, by, needs_corpus

TRACES = CORPUS / "own" / "gem5" / "traces"
GUEST = CORPUS / "own" / "guest"

# Instructions and ticks, then the own instructions of fib and of chase_phase.
ANSWERS = {
    "x86-atomic": (57046, 63976000, 2475, 16020),
    "x86-o3": (57046, 70810500, 2475, 16020),
    "x86-no-symbols": (57046, 122718500, 2475, 16020),
    "x86-no-macro": (57046, 63976000, 2475, 16020),
    "x86-no-micro": (57025, 122717500, 2475, 16018),
    "x86-dynamic": (139139, 158050500, 2475, 16020),
    "arm-atomic": (49298, 28572000, 2209, 15026),
    "arm-minor": (49298, 81972500, 2209, 15026),
    "arm-o3-all-flags": (49298, 39734500, 2209, 15026),
    "arm-cpu-switch": (16592 + 32706, 10000000 + 21271000, 2209, 15026),
    "riscv-atomic": (59695, 36205000, 2386, 15426),
    "riscv-minor-mixed": (59695, 77565000, 2386, 15426),
    "riscv-no-ticks": (59695, None, 2386, 15426),
    "riscv-two-cores": (59695, 102205500, 2386, 15426),
}
BINARIES = {"x86": "kernels.x86_64", "arm": "kernels.aarch64", "riscv": "kernels.riscv64"}


def binary_of(name):
    return GUEST / (BINARIES[name.split("-")[0]] + "-dynamic" * name.endswith("dynamic"))


@needs_corpus
class Corpus(TraceTest):
    def check(self, name, *flags):
        instructions, ticks, fib, chase = ANSWERS[name]
        run = (TRACES / name, "-C", "0", "--merge-cpus", "--strict", *flags)
        self.check_control_phase(*run)
        rows = by(self.rows(*run, "--metric", "insts"), "symbol")
        self.assertEqual(sum(int(row["self"]) for row in rows.values()), instructions)
        self.assertEqual([int(rows[each]["self"]) for each in ("fib", "chase_phase")], [fib, chase])
        called = ("next_random", "compare_ints", "chase_phase", "copy_phase", "main")
        self.assertEqual([int(rows[each]["calls"]) for each in called], [299, 548, 1, 1, 1])
        self.assertEqual(self.total(*run), ticks or instructions)

    def test_every_sample_has_an_answer(self):
        self.assertEqual({path.name for path in TRACES.iterdir()}, set(ANSWERS))

    def test_by_their_own_symbols(self):
        for name in ANSWERS.keys() - {"x86-no-symbols"}:
            with self.subTest(name):
                self.check(name)

    def test_with_their_binaries(self):
        for name in ANSWERS:
            with self.subTest(name):
                self.check(name, "--binary", binary_of(name))
                said = self.call(TRACES / name, "--binary", binary_of(name)).stderr
                self.assertRegex(said, r"^(note: this O3 trace .*\n)?$")

    def test_the_second_core_has_its_own_profile(self):
        run = (TRACES / "riscv-two-cores", "-C", "1")
        rows = by(self.rows(*run, "--metric", "insts"), "symbol")
        self.assertEqual((rows["next_random"]["calls"], rows["compare_ints"]["calls"],
                          rows["chase_phase"]["self"]), ("149", "230", "7724"))
        self.assertEqual(self.total(*run, "--metric", "insts"), 34990)
        self.assertEqual(self.total(*run), 72859000)

    def test_the_stack_carries_over_a_cpu_switch(self):
        for metric, totals in ("insts", [16592, 32706]), ("ticks", [10000000, 21271000]):
            cpus = self.tree(TRACES / "arm-cpu-switch", "--metric", metric).values()
            sums = [sum(int(row["self"]) for row in cpu.values()) for cpu in cpus]
            self.assertEqual(sums, totals)
        for cpu in cpus:
            compares = [stack for stack in cpu if stack.endswith("compare_ints")]
            self.assertTrue(compares)
            for stack in compares:
                self.assertIn(";main;sort_phase;", stack)

    def test_a_binary_names_bare_addresses_as_gem5_would(self):
        named = self.column("calls", TRACES / "x86-atomic", "--roi", "control_phase", "--binary",
                            binary_of("x86"))
        bare = self.column("calls", TRACES / "x86-no-symbols", "--roi", "control_phase", "--binary",
                           binary_of("x86"))
        self.assertEqual(bare, named)
        self.assertIn("--binary", self.call(TRACES / "x86-no-symbols").stderr)

    def test_a_smaller_cache_slows_the_pointer_chase(self):
        for model, growth in ("O3", 135379000), ("TimingSimple", 146692500):
            small, large = (
                by(self.rows(CORPUS / "own/gem5/cache-sweep" / size / model / "1"), "symbol")
                for size in ("4kB", "32kB"))
            # O3's figure is by fetch stamps, which are off at the ends of the loop.
            self.assertAlmostEqual(
                int(small["chase_phase"]["self"]) - int(large["chase_phase"]["self"]), growth,
                delta=growth / 100 if model == "O3" else 0)

    def test_an_old_32_bit_trace_among_other_output(self):
        run = CORPUS / "public/gem5/traces/exec-arm-minor/m5out"
        self.assertEqual(self.column("self", run, "--metric", "insts"), {"_start": 100})
        self.assertEqual(self.column("self", run), {"_start": 395500 - 81500})

    def test_function_traces(self):
        rows = by(self.rows("-f", TRACES / "x86-o3/ftrace.system.cpu", "--strict"), "symbol")
        self.assertEqual(rows["fib"]["self"], "1007500")
        self.assertEqual(sum(int(row["self"]) for row in rows.values()), 70884500 - 60000)
        self.assertIn("--debug-flags=Exec",
                      self.refusal("-f", TRACES / "x86-atomic/ftrace.system.cpu"))
