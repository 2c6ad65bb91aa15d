"""Which instruction each cycle is charged to, on each of gem5's CPU models."""
import gzip
import re

from exec_support import TraceTest, trace_text
from support import DATA, EXAMPLES, by, parse_csv

CYCLES = DATA / "cycles"
BINARY = ("--binary", CYCLES / "stalls.aarch64")
TRUTH = by(parse_csv((CYCLES / "truth.csv").read_text()), "symbol")
STATES = ("computing", "stalled", "flushed", "drained")
EXACT = {"o3-commit": (), "o3-mixed": (), "o3-pipeview": BINARY}
ADD, LOAD, BRANCH = "  add   x0, x0, #1", "  ldr   x0, [x0]", "  b.eq   <f>"


def text_of(name):
    return gzip.decompress((CYCLES / f"{name}.gz").read_bytes()).decode()


def misplaced(costs, column):
    """The share of the time that functions got beyond their own, in percent."""
    true = {name: int(row[column]) for name, row in TRUTH.items()}
    ours, whole = sum(costs.values()), sum(true.values())
    return 100 * sum(max(0, cost / ours - true.get(name, 0) / whole)
                     for name, cost in costs.items() if name != "unresolved")


def committing(cycles, cpu="system.cpu"):
    """A CommitRate trace from {cycle: [(fetch cycle, number, offset in f, text, thread)]}."""
    lines = []
    for cycle in range(max(cycles) + 1):
        operations = cycles.get(cycle, [])
        for fetched, number, offset, text, *thread in operations:
            lines.append(f"{fetched * 500}: {cpu}: T{thread[0] if thread else 0} : "
                         f"{0x1000 + offset:#x} @f+{offset}    : {text} : IntAlu : "
                         f"  FetchSeq={number}\n")
        lines.append(f"{cycle * 500}: {cpu}.commit: {len(operations)}\n")
    return lines


class CyclesTest(TraceTest):
    def costs(self, trace, *flags, metric="ticks"):
        rows = self.rows("-f", trace, *flags, "--metric", metric)
        return {row["symbol"]: int(row["self"]) for row in rows}


class WithCommitTimes(CyclesTest):
    def test_each_form_gives_the_true_time_in_each_state(self):
        for form, flags in EXACT.items():
            costs = {metric: self.costs(CYCLES / f"{form}.gz", *flags, metric=metric)
                     for metric in ("ticks", *STATES)}
            with self.subTest(form):
                self.assertLess(misplaced(costs["ticks"], "ticks"), 0.2)
                for name, ticks in costs["ticks"].items():
                    self.assertEqual(sum(costs[state][name] for state in STATES), ticks)
                for state in STATES:
                    for name in "divide", "link_ring", "miss_branch", "miss_cache":
                        self.assertAlmostEqual(costs[state][name], int(TRUTH[name][state]),
                                               delta=int(TRUTH[name]["ticks"]) / 20)

    def test_the_forms_agree_on_mispredicts(self):
        numbers = [(name, int(number)) for name, number in re.findall(
            r"@(\w+).*FetchSeq=(\d+)", text_of("o3-commit"))]
        expected = sum(name == "miss_branch" and after > number + 1
                       for (name, number), (_, after) in zip(numbers, numbers[1:]))
        self.assertGreater(expected, 5)
        for form, flags in EXACT.items():
            costs = self.costs(CYCLES / f"{form}.gz", *flags, metric="mispredicts")
            self.assertEqual(costs["miss_branch"], expected)

    def test_each_rule_by_instruction(self):
        trace = self.write("trace.out", "".join(committing({
            7: [(0, 1, 4, ADD), (0, 2, 8, ADD)],
            20: [(1, 3, 12, LOAD), (1, 4, 16, BRANCH)],
            37: [(30, 9, 20, ADD)],
            57: [(50, 10, 24, ADD)]})))
        rows = self.rows("annotate", trace, "--asm", "f")
        self.assertEqual(
            [[row["instruction"].split()[0], *(int(row[state]) / 500 for state in STATES),
              int(row["mispredicts"])] for row in rows],
            [["add", 0.5, 0, 0, 0, 0], ["add", 0.5, 0, 0, 0, 0], ["ldr", 0.5, 12, 0, 0, 0],
             ["b.eq", 0.5, 0, 13, 0, 1], ["add", 1, 3, 0, 0, 0], ["add", 1, 3, 0, 16, 0]])

    def test_a_long_stall_is_no_hole_if_no_number_is_missing(self):
        lines = committing({5: [(0, 1, 0, ADD)], 30005: [(0, 2, 4, LOAD)]})
        trace = self.write("trace.out", "".join(lines))
        self.assertEqual(self.costs(trace, metric="stalled"), {"f": 29999 * 500})

    def test_operations_in_flight_are_printed_into_a_hole(self):
        self.assertAlmostEqual(self.costs(CYCLES / "o3-hole.gz")["untraced"], 20e6, delta=3e5)

    def test_a_sleep_comes_before_the_commit_of_its_instruction(self):
        lines = committing({5: [(0, 1, 0, ADD)], 30005: [(0, 2, 4, "  wfi   ")]})
        trace = self.write("trace.out", re.sub(r"FetchSeq=\d+", "", "".join(lines)))
        self.assertEqual(self.costs(trace, metric="drained"), {"f": 0, "idle": 29999 * 500})

    def test_a_trace_of_user_code_alone_keeps_its_states(self):
        cycles = {5: [(0, 1, 0, ADD)], 105: [(100, 90, 8, ADD)]}
        cycles |= {cycle: [(0, 2, 4096, ADD)] for cycle in range(10, 40)}
        trace = self.write("trace.out",
                           "".join(line for line in committing(cycles) if "+4096" not in line))
        self.assertNotIn("kernel", self.costs(trace))
        self.write("config.ini", "[root]\nfull_system=true\n")
        self.assertEqual([self.costs(trace, metric=state)["kernel"] for state in STATES],
                         [30 * 500, 69 * 500, 0, 0])

    def test_a_hole_may_end_in_the_middle_of_an_instruction(self):
        lines = committing({5: [(0, 1, 0, ADD)]})
        lines += [f"{10**9}: system.cpu: T0 : 0x2004 @g+4. 1 : {ADD} : IntAlu :   FetchSeq=900\n",
                  f"{10**9 + 2500}: system.cpu.commit: 1\n"]
        trace = self.write("trace.out", "".join(lines))
        self.assertEqual(self.costs(trace), {"f": 500, "g": 500, "untraced": 10**9 - 500})

    def test_another_threads_numbers_are_no_squash(self):
        cycles = {7 + step: [(step, 2 * step + 1, 4 + 8 * (step % 2), ADD, 0),
                             (step, 2 * step + 2, 104 + 8 * (step % 2), BRANCH, 1)]
                  for step in range(10)}
        trace = self.write("trace.out", "".join(committing(cycles)))
        self.assertEqual(self.costs(trace, metric="computing"), {"f": 2 * 10 * 500})
        self.assertEqual(self.costs(trace, metric="mispredicts"), {"f": 0})

    def test_each_core_has_its_own_commits(self):
        for form in "o3-commit", "o3-mixed":
            parts = re.split(r"(?<=\n)(?=O3PipeView:fetch| *\d+: (?!.*\. 0 :))", text_of(form))
            both = "".join(part + part.replace("system.cpu", "system.cpu1") for part in parts)
            trace = self.write("trace.out", both)
            alone = self.costs(CYCLES / f"{form}.gz")
            for number in 0, 1:
                self.assertEqual(self.costs(trace, "-C", number), alone)

    def test_pipeline_records_of_two_cores_are_refused_alone(self):
        records = re.findall(r"(?s)O3PipeView:fetch.*?store:\d+\n", text_of("o3-pipeview"))
        later = [re.sub(r"retire:([1-9]\d+)", lambda tick: f"retire:{int(tick[1]) + 500}", record)
                 for record in records]
        trace = self.write("trace.out", "".join(a + b for a, b in zip(records, later)))
        self.assertIn("several cores", self.refusal(trace, *BINARY))

    def test_a_cpu_without_states_is_left_out_of_them(self):
        before = "".join(f"{step * 500}: system.cpu: T0 : {0xf00 + 4 * step:#x} @g+{4 * step}    : "
                         f"{ADD} : IntAlu : \n" for step in range(1, 5))
        after = committing({17: [(10, 1, 4, ADD)], 18: [(11, 2, 8, ADD)]}, "system.switch_cpus")
        trace = self.write("trace.out", before + "".join(after[10:]))
        rows = self.rows(trace, "--metric", "computing", "--strict")
        self.assertEqual({(row["cpu"], row["self"]) for row in rows if row["self"] != "0"},
                         {("system.switch_cpus", "1000")})

    def test_ranges_add_up_and_reduce_keeps_every_metric(self):
        self.write("run/trace.out", text_of("o3-commit"))
        views = [("run", "--metric", metric) for metric in (*STATES, "mispredicts")]
        views.append(("annotate", "run", "--asm", "divide"))
        expected = [self.rows(*view) for view in views]
        for metric in STATES:
            parts = [self.total("run", "--metric", metric, end, 9000250)
                     for end in ("--from-tick", "--to-tick")]
            self.assertEqual(sum(parts), self.total("run", "--metric", metric))
        self.call("reduce", "run")
        (self.dir / "run/trace.out").unlink()
        self.assertEqual([self.rows(*view) for view in views], expected)

    def test_the_text_table_says_why(self):
        text = self.call(EXAMPLES / "stalls").stdout
        self.assertRegex(text, r"computing +stalled +flushed +drained +symbol")
        self.assertRegex(text, r"9\d\.\d\d% +0.00% +0.00% +miss_cache")


class WithoutThem(CyclesTest):
    def test_what_a_plain_trace_cannot_place_is_unresolved(self):
        for form in "o3-plain", "o3-ftrace":
            with self.subTest(form):
                trace = CYCLES / f"{form}.gz"
                self.assertLess(misplaced(self.costs(trace), "ticks"), 10)
                self.assertEqual(self.call("-f", trace).stderr.count("CommitRate"), 1)
        stacks = self.column("self", "-f", CYCLES / "o3-plain.gz")
        self.assertRegex(max(stacks, key=stacks.get), "main;run;unresolved$")
        self.assertIn("no metric", self.refusal(CYCLES / "o3-plain.gz", "--metric", "stalled"))

    def test_it_passes_no_gate_against_a_trace_with_commit_times(self):
        for side, form in ("exact", "o3-commit"), ("plain", "o3-plain"):
            self.write(f"{side}/trace.out", text_of(form))
        self.call("check", "exact", "--save", "saved.json")
        for base in "exact", "saved.json":
            result = self.call("check", base, "plain", "--max-rise", "symbol:miss_cache=1%",
                               status=1)
            self.assertIn("commit times", result.stdout)

    def test_an_old_reduced_file_of_o3_says_that_its_times_are_off(self):
        old = (DATA / "dat" / "reduced-version-1.dat").read_text()
        cpu = re.search(r"system\.cpu\w*", old)[0]
        self.write(f"run/profile.{cpu}.dat", old)
        for model, is_off in ("BaseO3CPU", True), ("BaseAtomicSimpleCPU", False):
            self.write("run/config.ini", f"[{cpu}]\ntype={model}\n")
            self.assertEqual("release 1.0" in self.call("run").stderr, is_off)

    def test_a_region_of_interest_takes_none_of_its_callers_unresolved_time(self):
        trace = CYCLES / "o3-plain.gz"
        whole = by(self.rows("-f", trace), "symbol")["miss_cache"]["total"]
        self.assertEqual(sum(self.costs(trace, "--roi", "miss_cache").values()), int(whole))

    def test_a_long_loop_keeps_its_stalls(self):
        sweep = EXAMPLES / "cache-sweep"
        small, large = (self.costs(sweep / size / "O3/1/trace.out.gz") for size in ("4kB", "32kB"))
        growth = sum(small.values()) - sum(large.values())
        self.assertGreater(small["chase_phase"] - large["chase_phase"], 0.9 * growth)

    def test_minor_and_a_simple_cpu_without_micro_ops(self):
        self.assertLess(misplaced(self.costs(CYCLES / "minor.gz"), "minor"), 0.01)
        self.assertLess(misplaced(self.costs(CYCLES / "timing-no-micro.gz"), "timing"), 1)

    def test_config_ini_says_which_model_it_is(self):
        trace = self.write("trace.out", "".join(
            f"{tick}: system.cpu: T0 : {0x1000 + 4 * step:#x} @{name}+4    : {ADD} : IntAlu : \n"
            for step, (tick, name) in enumerate([(0, "f"), (9000, "g"), (9500, "g")])))
        for model, expected in [("BaseMinorCPU", {"f": 0, "g": 9500}),
                                ("TimingSimpleCPU", {"f": 9000, "g": 500})]:
            self.write("config.ini", f"[system.cpu]\ntype={model}\n")
            self.assertEqual(self.costs(trace), expected)

    def test_x86_without_micro_ops_charges_a_slow_return_to_its_function(self):
        steps = [(0, "main", "nop\t"), (500, "main+1", "call\t0x40"), (1000, "f", "nop\t"),
                 (9000, "f+1", "ret\t"), (9500, "main+6", "nop\t")]
        trace = self.write("trace.out", "".join(
            f"{tick}: system.cpu: @{place}    : {text}\n" for tick, place, text in steps))
        rows = by(self.rows("annotate", trace, "--asm", "f"), "instruction")
        self.assertEqual((rows["nop"]["ticks"], rows["ret"]["ticks"]), ("500", "8000"))


class ByInstruction(CyclesTest):
    def test_a_listing_adds_up_to_its_function(self):
        for form in "o3-commit", "o3-plain", "minor":
            rows = self.rows("annotate", CYCLES / f"{form}.gz", "--asm", "link_ring")
            self.assertEqual(sum(int(row["ticks"]) for row in rows),
                             self.costs(CYCLES / f"{form}.gz")["link_ring"])

    def test_executions_and_text_are_the_traces(self):
        lines = re.findall(r": (0x\w+) @divide\S*    : (.*?) *: Int", text_of("o3-commit"))
        rows = self.rows("annotate", "-f", CYCLES / "o3-commit.gz", "--asm", "divide")
        self.assertEqual({(row["address"], row["instruction"]): int(row["executions"])
                          for row in rows},
                         {(address, " ".join(text.split())): lines.count((address, text))
                          for address, text in lines})
        self.assertIn("no instruction of a function 'absent'",
                      self.refusal("annotate", "-f", CYCLES / "o3-commit.gz", "--asm", "absent"))

    def test_compare_ranks_instructions(self):
        for name, late in ("base", 0), ("new", 30):
            self.write(f"{name}/trace.out", "".join(committing({
                7: [(0, 1, 4, ADD)], 9 + late: [(1, 2, 8, LOAD)], 10 + late: [(2, 3, 12, ADD)]})))
        rows = self.rows("compare", "base", "new", "--instructions")
        self.assertEqual({row["measure"]: row["delta"] for row in rows},
                         {"instruction:f+4": "0", "instruction:f+8": "15000",
                          "instruction:f+12": "0"})
        self.call("check", "base", "new", "--max-rise", "instruction:f+8=10%", status=1)

    def test_the_instructions_of_init_are_not_taken_for_stubs(self):
        text = trace_text("main call; _init; _init+4; _init+8 ret; main+4")
        trace = self.write("trace.out", text)
        rows = self.rows("annotate", trace, "--asm", "_init")
        self.assertEqual([row["ticks"] for row in rows], ["500"] * 3)
        self.assertNotIn(" -", self.call("convert", trace, "--to", "callgrind").stdout)

    def test_callgrind_output_has_addresses(self):
        trace = CYCLES / "o3-commit.gz"
        text = self.call("convert", trace, "--to", "callgrind").stdout
        self.assertIn("positions: instr line\n", text)
        for row in self.rows("annotate", trace, "--asm", "miss_cache"):
            self.assertIn(f"\n{row['address']} 0 {row['ticks']} {row['executions']} ", text)
        self.assertEqual(self.costs(self.write("out.callgrind", text)), self.costs(trace))
