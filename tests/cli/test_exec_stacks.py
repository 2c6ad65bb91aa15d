"""How the stack follows control, on traces that are written out step by step."""
from exec_support import DISASSEMBLY, TraceTest, trace_text
from support import caps


class Stacks(TraceTest):
    def check(self, script, instructions, calls=None, isas=DISASSEMBLY):
        for isa in isas:
            with self.subTest(isa):
                run = ("-f", self.write("trace.out", trace_text(script, isa)), "--metric", "insts")
                self.assertEqual(self.column("self", *run), instructions)
                if calls is not None:
                    self.assertEqual(self.column("calls", *run), calls)

    def test_calls_and_recursion(self):
        self.check("main call; f; f+4 call; f; f+4 jump; f+40 ret; f+8 ret; main+4",
                   {"main": 2, "main;f": 3, "main;f;f": 3},
                   {"main": 1, "main;f": 1, "main;f;f": 1})

    def test_a_loop_to_the_first_instruction_is_no_call(self):
        self.check("main call; f; f+4 jump; f; f+4 jump; f+8 ret; main+4",
                   {"main": 2, "main;f": 5}, {"main": 1, "main;f": 1})

    def test_a_tail_call_ends_with_its_caller(self):
        self.check("main call; f jump; g jump; h ret; main+4",
                   {"main": 2, "main;f": 1, "main;f;g": 1, "main;f;g;h": 1})

    def test_tail_calls_in_a_cycle_keep_their_callers_at_a_bounded_depth(self):
        counts = {"main": 1, "main;f": 1, "main;f;g": 50, "main;f;g;f": 50}
        self.check("main call;" + "f jump; g jump;" * 50 + "f ret; main+4",
                   {**counts, "main": 2}, counts)

    def test_stubs_are_not_init(self):
        self.check("main call; _init+64 jump; memmove ret; main+4 call; _init; _init+4 ret; main+8",
                   {"main": 3, "main;plt": 1, "main;plt;memmove": 1, "main;_init": 2})

    def test_a_library_without_symbols_calls_back(self):
        self.check("main call; _init+64 jump; 0x7f0000 call; 0x7f0100 call; compare ret;"
                   "0x7f0104 ret; 0x7f0004 ret; main+4",
                   {"main": 2, "main;plt": 1, "main;plt;unknown": 4,
                    "main;plt;unknown;compare": 1})

    def test_the_end_of_the_program_is_no_function(self):
        self.check("main call; _end+8000 ret; main+4", {"main": 2, "main;unknown": 1})

    def test_longjmp_unwinds_and_is_no_call(self):
        for leave in "jump", "ret":
            self.check(f"main call; f call; g call; longjmp {leave}; main+40 call; h",
                       {"main": 2, "main;f": 1, "main;f;g": 1, "main;f;g;longjmp": 1, "main;h": 1},
                       {"main": 1, "main;f": 1, "main;f;g": 1, "main;f;g;longjmp": 1, "main;h": 1})

    def test_a_coroutine_keeps_its_stack(self):
        for leave in "jump", "ret":
            self.check(f"main call; swap ret; co call; wait call; swap2 {leave}; main+4 call;"
                       f"swap {leave}; wait+4 ret; co+4 call; f",
                       {"main": 2, "main;swap": 2, "main;swap;co": 2, "main;swap;co;wait": 2,
                        "main;swap;co;wait;swap2": 1, "main;swap;co;f": 1})

    def test_cold_code_is_a_symbol_of_its_own(self):
        self.check("main call; f jump; f.cold+8 jump; f+20 ret; main+4",
                   {"main": 2, "main;f": 2, "main;f;f.cold": 1})

    def test_a_trace_that_starts_in_mid_call(self):
        self.check("g+8; g+12 ret; f+20 call; g ret; f+24 ret; main+40 call; f",
                   {"g": 2, "f": 2, "f;g": 1, "main": 1, "main;f": 1}, {"f;g": 1, "main;f": 1})

    def test_a_retried_instruction_is_no_second_call(self):
        self.check("main call; main call; f; f; f+4 ret; f+4 ret; main+4",
                   {"main": 3, "main;f": 4}, {"main": 1, "main;f": 1})

    def test_a_page_fault_on_the_first_instruction(self):
        self.check("main call; f; k_fault call; k_map ret; k_fault+4 iret; f; f+4 ret; main+4",
                   {"main": 2, "main;f": 3, "main;f;k_fault": 2, "main;f;k_fault;k_map": 1},
                   {"main": 1, "main;f": 1, "main;f;k_fault": 1, "main;f;k_fault;k_map": 1})

    def test_an_interrupt_between_a_call_and_its_target(self):
        self.check("main call; k_irq iret; f ret; main+4",
                   {"main": 2, "main;k_irq": 1, "main;f": 1},
                   {"main": 1, "main;k_irq": 1, "main;f": 1})

    def test_an_interrupt_between_a_return_and_its_target(self):
        self.check("main call; f ret; k_irq iret; main+4 call; g",
                   {"main": 2, "main;f": 1, "main;f;k_irq": 1, "main;g": 1})

    def test_an_interrupt_that_runs_the_interrupted_function(self):
        self.check("main call; f; f+4; irq call; f; f+4; f+8 ret; irq+4 iret; f+8 ret; main+4",
                   {"main": 2, "main;f": 3, "main;f;irq": 2, "main;f;irq;f": 3})

    def test_x86_microcode_announces_an_interrupt(self):
        """The handler follows a jump here, so nothing else tells it from a tail call."""
        lines = trace_text("main call; f jump; irq iret; g ret; main+4", "x86").splitlines(True)
        lines.insert(2, "    700: system.cpu: T0 : 0x20000 @f.32768 :   Microcode_ROM : "
                        "slli   t4, t1, 0x4 : IntAlu : \n")
        self.assertEqual(self.column("calls", "-f", "-", stdin="".join(lines)),
                         {"main": 1, "main;f": 1, "main;f;irq": 1, "main;f;g": 1})

    def test_tasks_keep_their_stacks_across_context_switches(self):
        self.check("a call; read syscall; k_sys call; k_switch ret; k_fork+8 iret;"
                   "b+8 call; write syscall; k_sys call; k_switch ret; k_sys+4 iret;"
                   "read+4 ret; a+4 call; done",
                   {"a": 2, "a;read": 2, "a;read;k_sys": 1, "a;read;k_sys;k_switch": 1,
                    "k_fork": 1, "b": 1, "b;write": 1, "b;write;k_sys": 2,
                    "b;write;k_sys;k_switch": 1, "a;done": 1})

    def test_each_hardware_thread_has_its_own_stack(self):
        self.check("a call; system.cpu/T1: b call; f ret; system.cpu/T1: g ret; a+4;"
                   "system.cpu/T1: b+4", {"a": 2, "a;f": 1, "b": 2, "b;g": 1})

    def test_32_bit_arm_returns(self):
        for text in ("  bx   lr", "  bx   ", "  bxeq   lr", "  mov   pc, lr", "ldmstm",
                     "  ldr   pc, [sp] #4", "  ldr.w   pc, [sp] #4"):
            with self.subTest(text):
                self.check(f"f+40 call; f; f+4 jump; f+80 {text}; f+44", {"f": 2, "f;f": 3},
                           isas=["arm"])

    def test_32_bit_arm_calls_and_branches_that_look_like_them(self):
        for text in "  bl.w   <f>", "  blx   r3", "  blne   <f>", "  blle.w   <f>", "  blx.w   <f>":
            self.check(f"f+40 {text}; f", {"f": 1, "f;f": 1}, isas=["arm"])
        for text in "  ble   <f>", "  bls.w   <f>", "  b.le   <f>", "  b.w   <f>", "  bx   r3":
            self.check(f"f+40 {text}; f", {"f": 2}, isas=["arm"])

    def test_conditional_calls_and_returns_that_fall_through(self):
        self.check("main call; f   bleq   <g>; f+4   bxeq   lr; f+8 ldmstm; f+12 ret; main+4",
                   {"main": 2, "main;f": 4}, {"main": 1, "main;f": 1}, isas=["arm"])

    def test_a_thumb_function_starts_before_its_symbol(self):
        steps = [(0x100, "abort+63", "  mov.w   fp, #0"), (0x104, "main+3", "  bl.w   <f>"),
                 (0x200, "main+255", "  adds   r0, #1"), (0x202, "f+1", "  bx   lr"),
                 (0x108, "main+7", "  bl.w   <tiny>"), (0x208, "f+7", "  bx   lr"),
                 (0x10c, "main+11", "  adds   r0, #1")]
        for layout in "system.cpu: T0 : {0:#x} @{1}", "system.cpu T0 : @{1}":
            text = "".join(f"{layout.format(*step)}    : {step[2]} : \n" for step in steps)
            self.assertEqual(self.column("self", "-f", self.write("trace.out", text)),
                             {"main": 4, "main;f": 2, "main;unknown": 1})

    def test_arm_recursion_without_the_instructions_that_have_micro_ops(self):
        self.check("main call; f+4; f+8 call; f+4 jump; f+40 ret; f+12",
                   {"main": 1, "main;f": 3, "main;f;f": 2}, isas=["arm"])

    def test_riscv_links_through_ra_or_t0(self):
        for call, back in ("c_jalr s6", "c_jr ra"), ("jal t0, 8", "c_jr t0"), \
                ("jalr ra, 0(a5)", "jalr zero, ra, 0"):
            self.check(f"f+40 {call}; f jal zero, 80; f+80 {back}; f+44", {"f": 2, "f;f": 2},
                       isas=["riscv"])

    def test_missed_returns_do_not_deepen_the_stack(self):
        self.check(";".join(["main+4 call; f call; g"] * 500),
                   {"main": 500, "main;f": 500, "main;f;g": 500})

    def test_nor_do_they_in_code_without_names(self):
        for leave in "op", "jump":
            self.check("main call;" + f"0x7000 call; f {leave}; 0x7004 jump;" * 500 + "0x7008",
                       {"main": 1, "main;unknown": 1001, "main;unknown;f": 500})

    def test_endless_recursion_stops_at_the_limit(self):
        trace = self.write("trace.out", trace_text("f; f+4 call;" * 201000 + "f"))
        result = self.call("-f", trace, "--format", "plain", preexec_fn=caps(200, 30))
        self.assertIn("deeper than the limit of 200000", result.stderr)
        self.assertRegex(result.stdout, r"f +100.00%")


class Cpus(TraceTest):
    def ticks(self, script):
        cpus = self.tree("-f", self.write("trace.out", trace_text(script)))
        return {cpu: {stack: int(row["self"]) for stack, row in rows.items()}
                for cpu, rows in cpus.items()}

    def test_a_sleeping_cpu_is_idle(self):
        self.assertEqual(self.ticks("main call; wait sleep; wait+4 ret; main+4"),
                         {"system.cpu": {"main": 500, "main;wait": 500, "main;wait;idle": 500}})

    def test_a_switch_carries_the_stack_and_ends_the_interval(self):
        for old, new in [("system.cpu", "system.switch_cpus"),
                         ("system.cpu1", "system.switch_cpus1"),
                         ("board.processor.start0.core", "board.processor.switch0.core"),
                         ("system.fast", "system.detailed")]:
            script = (f"{old}: main call; {old}: f; {new}: f+4 call; {new}: g; {new}: g+4;"
                      f"{old}: g+8 ret; {old}: f+8")
            self.assertEqual(self.ticks(script), {
                old: {"main": 500, "main;f": 0, "main;f;g": 500},
                new: {"main": 0, "main;f": 500, "main;f;g": 500}})

    def test_cores_that_run_together_stay_apart(self):
        for one, two in ("system.cpu0", "system.cpu1"), ("system.big.cpus", "system.little.cpus"), \
                ("client.cpu", "server.cpu"):
            script = f"{one}: a call; {two}: b call; {one}: f; {two}: f; {one}: f+4; {two}: f+4"
            self.assertEqual(self.ticks(script),
                             {one: {"a": 1000, "a;f": 1000}, two: {"b": 1000, "b;f": 1000}})

    def test_cores_in_step_in_one_loop_keep_all_their_ticks(self):
        for one, two in ("system.big.cpus", "system.little.cpus"), ("system.big", "system.little"):
            script = ";".join(f"{one}: f+{at}; {two}: f+{at + 4}" for at in range(8, 48, 4))
            self.assertEqual(self.ticks(script), {one: {"f": 9000}, two: {"f": 9000}})

    def test_a_switch_at_a_call_or_a_return(self):
        for after, expected in [("f+4 call; system.detailed: g", {"main;f;g": 500}),
                                ("f+4 ret; system.detailed: main+4 call; system.detailed: g",
                                 {"main": 500, "main;g": 500})]:
            ticks = self.ticks(f"main call; f; {after}; system.detailed: g+4")["system.detailed"]
            self.assertEqual({stack: cost for stack, cost in ticks.items() if cost}, expected)


class OtherInstructionSets(TraceTest):
    """Their flags don't tell all calls and returns, so stacks from them would be wrong."""

    CALLS = {
        "sparc": ("\tcall   0x10400", "\tor   %g0, 0x1, %o0", "\tjmpl   %o7, 0x8, %g0"),
        "mips": ("jal        0x400200", "addiu      r29, r29, -32", "jr         r31"),
        "power": ("bl         0x10000400", "ld         r15, 16(r1)", "bclr       0, 20"),
    }

    def test_the_profile_is_flat_and_says_so(self):
        for name, (call, plain, back) in self.CALLS.items():
            steps = [("main", call, "IsControl|IsCall"), ("main+4", plain, "IsInteger"),
                     ("f", plain, "IsInteger"), ("f+4", back, "IsControl|IsReturn"),
                     ("f+8", plain, "IsInteger"), ("main+8", plain, "IsInteger")]
            trace = self.write("trace.out", "".join(
                f"system.cpu T0 : @{place}    : {text} : IntAlu :   flags=({flags})\n"
                for place, text, flags in steps))
            with self.subTest(name):
                self.assertEqual(
                    [(row["symbol"], row["self"], row["total"]) for row in self.rows(trace)],
                    [("f", "3", ""), ("main", "3", "")])
                self.assertIn("flat", self.call(trace).stderr)
                self.assertIn("needs call stacks", self.refusal(trace, "--roi", "f"))
