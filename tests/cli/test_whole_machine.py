"""Full-system traces, written out step by step: tasks, modes, holes, and time as an axis."""
import collections
import json
import re

from exec_support import TICKS_PER_STEP, TraceTest, trace_text
from support import DATA, by, caps

X86 = DATA / "exec" / "x86-atomic.gz"
A, B, C = (0xffff000000001000 + 0x1000 * number for number in range(3))

# For each instruction set: the switch routine's name, and how it saves, loads and sets the task.
SWITCHES = {
    "arm": ("cpu_switch_to", "  str   x19, [x8]", "  ldr   x19, [x8]", "  msr   sp_el0, x1"),
    "x86": ("__switch_to_asm", "mov\tDS:[rdi + 0x18], rsp", "mov\trsp, DS:[rsi + 0x18]",
            "mov\tGS:[0x1fb80], rbx"),
    "riscv": ("__switch_to", "sd ra, 0(a3)", "ld ra, 0(a4)", "c_mv tp, a1"),
}


def switch(old, new, isa="arm", cpu="system.cpu"):
    """From the call of the switch routine, in k_schedule, through its return."""
    name, save, load, set_task = SWITCHES[isa]
    steps = ["k_schedule call", f"{name} {save} @{old:#x}", f"{name}+4 {load} @{new:#x}",
             f"{name}+8 {set_task}", f"{name}+12 ret"]
    return "".join(f"{cpu}: {step};" for step in steps)


def blocks(task, cpu="system.cpu"):
    """A task calls `wait`, whose system call comes to the scheduler."""
    return f"{cpu}: {task} call; {cpu}: wait syscall; {cpu}: k_sys call;"


def wakes(task, cpu="system.cpu"):
    steps = ["k_schedule+4 ret", "k_sys+4 iret", "wait+4 ret", f"{task}+4 call", f"{task}_work ret",
             f"{task}+8 jump"]
    return "".join(f"{cpu}: {step};" for step in steps)


def starts(task, cpu="system.cpu"):
    return f"{cpu}: ret_from_fork; {cpu}: ret_from_fork+4 iret; {cpu}: {task}+40 jump;"


class MachineTest(TraceTest):
    def trace(self, script, isa="arm", addresses=True):
        text = trace_text(script.rstrip("; "), isa)
        return self.write("trace.out", text if addresses else re.sub(r" A=\w+", "", text))

    def stacks(self, *arguments, metric="insts"):
        return {cpu: {stack: int(row["self"]) for stack, row in rows.items() if int(row["self"])}
                for cpu, rows in self.tree(*arguments, "--metric", metric).items()}

    def work_by_task(self, trace):
        """The stacks that end in a function named *_work."""
        return {task: {stack: count for stack, count in stacks.items() if stack.endswith("_work")}
                for task, stacks in self.stacks(trace, "--split", "task").items()}


class Tasks(MachineTest):
    def three_tasks(self, isa):
        return (blocks("a") + switch(A, B, isa) + starts("b") + blocks("b") + switch(B, C, isa)
                + starts("c") + blocks("c") + switch(C, A, isa) + wakes("a") + blocks("a")
                + switch(A, C, isa) + wakes("c") + blocks("c") + switch(C, B, isa) + wakes("b"))

    def test_tasks_that_wait_in_the_same_code_keep_their_own_stacks(self):
        for isa in SWITCHES:
            for addresses in True, False:
                with self.subTest(isa, addresses=addresses):
                    self.assertEqual(
                        self.work_by_task(self.trace(self.three_tasks(isa), isa, addresses)),
                        {f"task.{number}": {f"{name};{name}_work": 1}
                         for number, name in enumerate("abc", 1)})

    def test_addresses_tell_apart_tasks_whose_stacks_are_the_same(self):
        script = blocks("a") + switch(A, B) + starts("a") + blocks("a")
        script += (switch(B, B) + wakes("a") + blocks("a")) * 2 + switch(B, A) + wakes("a")
        self.assertEqual(self.work_by_task(self.trace(script)),
                         {"task.1": {"a;a_work": 1}, "task.2": {"a;a_work": 2}})

    def test_the_task_changes_where_the_kernel_sets_it(self):
        trace = self.trace(blocks("a") + switch(A, B) + starts("b"))
        stacks = self.stacks(trace, "--split", "task")
        self.assertEqual(stacks["task.1"]["a;wait;k_sys;k_schedule;cpu_switch_to"], 3)
        self.assertEqual(stacks["task.2"], {"cpu_switch_to": 1, "ret_from_fork": 2, "b": 1})

    def test_a_task_takes_its_stack_to_another_core(self):
        one, two = "system.cpu0", "system.cpu1"
        trace = self.trace(blocks("a", one) + blocks("b", two) + switch(A, C, cpu=one)
                           + starts("c", one) + switch(B, A, cpu=two) + wakes("a", two))
        self.assertEqual(self.stacks(trace)[two]["a;a_work"], 1)
        self.assertEqual(self.work_by_task(trace)["task.1"], {"a;a_work": 1})

    def test_a_dead_tasks_memory_is_a_new_tasks(self):
        for last in "do_task_dead call;", "":
            trace = self.trace(blocks("a") + switch(A, B) + starts("b") + blocks("b") + last
                               + switch(B, A) + wakes("a") + blocks("a") + switch(A, B)
                               + starts("c") + "c call; c_work")
            self.assertEqual(self.work_by_task(trace),
                             {"task.1": {"a;a_work": 1}, "task.2": {}, "task.3": {"c;c_work": 1}})

    def test_a_forked_child_has_its_parents_callers_and_exec_drops_them(self):
        trace = self.trace(
            "main call; fork syscall; k_sys call; copy_page_range ret; k_sys+4 call;" + switch(A, B)
            + "ret_from_fork iret; fork+4 ret; main+4 call; child_work syscall; k_sys call;"
            "setup_new_exec ret; k_sys+4 iret; loader call; new_work")
        self.assertEqual(self.work_by_task(trace)["task.2"],
                         {"main;child_work": 1, "loader;new_work": 1})

    def test_a_signal_handler_nests_and_ends(self):
        signal = ("f+4; k_irq iret; handler ret; 0x7000; 0x7004 syscall; k_sys iret; f+8 jump;")
        self.assertEqual(self.stacks(self.trace("main call; f;" + signal * 3 + "f+12 ret; main+4")),
                         {"system.cpu": {"main": 2, "main;f": 8, "main;f;k_irq": 3,
                                         "main;f;handler": 3, "main;f;handler;user": 6,
                                         "main;f;handler;user;k_sys": 3}})

    def test_many_tasks_take_linear_time_and_memory(self):
        count = 5000
        script = "".join(blocks("a") + switch(A + 64 * task, A + 64 * task + 64) + starts("a")
                         for task in range(count))
        trace = self.trace(script)
        limits = {"preexec_fn": caps(300, 20)}
        rows = self.rows(trace, "--split", "task", "-n", "1", **limits)
        self.assertEqual(len(rows), count + 1)
        self.assertEqual(self.total(trace, "--split", "task", "--merge-cpus", **limits),
                         self.total(trace))

    def test_reduced_files_serve_the_split_that_they_were_made_with(self):
        self.write("run/trace.out", trace_text(self.three_tasks("arm").rstrip(";")))
        expected = self.rows("run", "--split", "task")
        self.assertIn("not tasks, modes", self.call("reduce", "run").stderr)
        self.assertEqual(self.rows("run", "--split", "task"), expected)
        (self.dir / "run/trace.out").rename(self.dir / "kept")
        self.assertIn("takes the trace itself", self.refusal("run", "--split", "task"))
        (self.dir / "kept").rename(self.dir / "run/trace.out")
        self.call("reduce", "run", "--split", "task")
        (self.dir / "run/trace.out").unlink()
        self.assertEqual(self.rows("run", "--split", "task"), expected)


class Modes(MachineTest):
    VISIT = ("0x400000 syscall; vectors+1024 jump; k_sync call; k_read ret; k_sync+4 jump;"
             "ret_to_user; ret_to_user+4 iret; 0x400004; 0x400008 jump;")

    def as_gem5_prints(self, script, user=True, kernel=True):
        """gem5 takes the return to user mode for user code."""
        lines = re.sub(r" @ret_to_user\+4", "", trace_text(script.rstrip(";"))).splitlines(True)
        return self.write("trace.out", "".join(
            line for line in lines if (kernel if "@" in line else user)))

    def test_user_code_without_symbols_is_user_and_eret_is_its_functions(self):
        entry = "user;vectors;k_sync"
        self.assertEqual(self.stacks(self.as_gem5_prints(self.VISIT * 2))["system.cpu"], {
            "user": 6, "user;vectors": 2, entry: 4, f"{entry};k_read": 2,
            f"{entry};ret_to_user": 4})

    def test_each_mode_gets_a_profile(self):
        stacks = self.stacks(self.as_gem5_prints(self.VISIT * 2), "--split", "mode")
        self.assertEqual({name: sum(counts.values()) for name, counts in stacks.items()},
                         {"system.cpu.user": 6, "system.cpu.kernel": 12})

    def test_a_trace_of_the_kernel_alone_starts_afresh_at_each_entry(self):
        trace = self.as_gem5_prints(self.VISIT * 300, user=False)
        ticks = self.stacks(trace, metric="ticks")["system.cpu"]
        self.assertEqual(max(stack.count(";") for stack in ticks), 3)
        self.assertEqual(ticks["user"], 299 * 5 * TICKS_PER_STEP)

    def test_a_trace_of_user_code_alone_gives_the_rest_to_the_kernel(self):
        trace = self.as_gem5_prints(self.VISIT * 3, kernel=False)
        self.assertEqual(self.stacks(trace, metric="ticks")["system.cpu"],
                         {"user": 5 * TICKS_PER_STEP, "user;kernel": 3 * 7 * TICKS_PER_STEP})
        self.assertIn("ExecKernel", self.refusal(trace, "--split", "task"))

    def test_a_faulting_instruction_is_not_named_by_the_kernels_constants(self):
        text = self.as_gem5_prints(self.VISIT * 2).read_text()
        faulting = text.replace("0x400000 ", "0x400000 @PECOFF_FILE_ALIGNMENT+4193792 ")
        self.assertEqual(self.stacks(self.write("o3.out", faulting)), self.stacks("trace.out"))

        # It is all that O3 prints of user code, in a trace of the kernel alone.
        alone = "".join(line for line in faulting.splitlines(True) if "@" in line)
        ticks = self.stacks(self.write("o3.out", alone.replace("svc ", "ldr ")), metric="ticks")
        self.assertEqual(ticks["system.cpu"]["user"], 6 * TICKS_PER_STEP)

    def test_x86_leaves_the_kernel_by_a_printed_return_whatever_the_entrys_name(self):
        script = "k_call; k_call+4 sysret\t; 0x1000;" + "k_fault; k_fault+4 iret; 0x1004;" * 9
        lines = trace_text(script.rstrip(";"), "x86").splitlines(True)
        trace = self.write("trace.out", "".join(line for line in lines if "@" in line))
        ticks = self.stacks(trace, metric="ticks")["system.cpu"]
        self.assertEqual(ticks, {"k_call": 500, "user": 9 * 1000, "user;k_fault": 9 * 500})

    def test_an_interrupt_without_a_known_name_just_after_a_call(self):
        script = "k_main call; k_f call; k_irq; k_irq+4 iret; k_g ret; k_f+4 ret; k_main+4"
        self.assertEqual(self.stacks(self.trace(script))["system.cpu"],
                         {"k_main": 2, "k_main;k_f": 2, "k_main;k_f;k_irq": 2, "k_main;k_f;k_g": 1})

    def test_one_mode_can_be_chosen(self):
        trace = self.as_gem5_prints(self.VISIT * 2)
        for choice in "kernel", "0.kernel":
            self.assertEqual(list(self.stacks(trace, "--split", "mode", "-C", choice)),
                             ["system.cpu.kernel"])
        self.assertIn("--split mode", self.refusal(trace, "-C", "user"))

    def test_a_pending_interrupt_follows_the_last_and_does_not_nest_in_it(self):
        trace = self.trace("k_f;" + "vectors+640 jump; k_irq iret;" * 50 + "k_f+4")
        self.assertEqual(self.stacks(trace)["system.cpu"],
                         {"k_f": 2, "k_f;vectors": 50, "k_f;vectors;k_irq": 50})

    def test_a_machine_mode_interrupt_just_after_a_call(self):
        for caller, callee in ("k_main", "k_f"), ("main", "f"):
            script = f"{caller} call; m_trap; m_trap+4 mret; {callee} ret; {caller}+4"
            self.assertEqual(self.stacks(self.trace(script, "riscv"))["system.cpu"],
                             {caller: 2, f"{caller};m_trap": 2, f"{caller};{callee}": 1})

    def test_unnamed_firmware_is_not_user_code(self):
        trace = self.trace("k_main iret; 0x10000; 0x80000400; 0x80000404 mret; 0x10004", "riscv")
        self.assertEqual(self.stacks(trace, "--split", "mode"), {
            "system.cpu.user": {"user": 2}, "system.cpu.kernel": {"k_main": 1, "user;kernel": 2}})

    def test_a_programs_named_functions_are_user_time_and_not_the_kernels(self):
        text = trace_text("main call; memcpy; memcpy+4; k_irq call; k_copy ret; k_irq+4 iret;"
                          "memcpy+8").replace("@k_copy", "@memcpy")
        trace = self.write("trace.out", text)
        rows = self.rows(trace, "--metric", "insts")
        self.assertEqual({row["symbol"]: row["self"] for row in rows},
                         {"main": "1", "memcpy (user)": "3", "k_irq": "2", "memcpy": "1"})
        rows = by(self.rows(trace, "-c", "--metric", "insts"), "category")
        self.assertEqual([rows[name]["value"] for name in ("copy", "other")], ["1", "0"])

    def test_a_program_may_have_a_function_named_kernel(self):
        self.assertEqual(self.stacks(self.trace("main call; kernel; kernel+4 call; kernel ret;"
                                                "kernel+8")),
                         {"system.cpu": {"main": 1, "main;kernel": 3, "main;kernel;kernel": 1}})

    def test_arm_calls_and_jumps_with_pointer_authentication(self):
        for key in "aa   x1, x2", "ab   x1, x2", "aaz   x1", "abz   x1":
            script = f"main   Blr{key}; f   Br{key}; g   retaa   ; main+4"
            self.assertEqual(self.stacks(self.trace(script))["system.cpu"],
                             {"main": 2, "main;f": 1, "main;f;g": 1})


class Holes(MachineTest):
    LONG = 10 ** 9

    def with_pauses(self, script):
        """A step "pause" is LONG ticks without a line."""
        text, shift = "", 0
        for line in trace_text(script).splitlines(True):
            tick, rest = line.split(":", 1)
            if "@pause" in line:
                shift += self.LONG - TICKS_PER_STEP
            else:
                text += f"{int(tick) + shift}:{rest}"
        return self.write("trace.out", text)

    def test_time_when_tracing_was_off_is_no_functions(self):
        region = "m5_work_begin+4 ret; main+4 call;" + "work; work+4 jump;" * 50 \
            + "work+8 ret; main+8 call; m5_work_end"
        trace = self.with_pauses(";pause;".join([region] * 3))
        rows = by(self.rows(trace), "symbol")
        self.assertEqual(int(rows["untraced"]["self"]), 2 * (self.LONG + TICKS_PER_STEP))
        self.assertEqual(rows["untraced"]["self_pct"], "")
        self.assertEqual((rows["work"]["self"], rows["m5_work_end"]["self"]), ("151500", "0"))
        self.assertAlmostEqual(float(rows["work"]["self_pct"]), 100 * 101 / 104)
        self.assertIn("156000 ticks, and 2000001000 untraced", self.call(trace).stdout)

    def test_a_hole_may_lead_from_the_kernel_into_user_code(self):
        for last in "k_f+4", "k_f+4 sleep":
            trace = self.with_pauses(f"0x400000 syscall; vectors+1024 call; k_f; {last}; pause;"
                                     "0x500000; 0x500004; 0x500008")
            rows = by(self.rows(trace), "symbol")
            self.assertEqual({name: int(row["self"]) for name, row in rows.items()},
                             {"user": 1500, "vectors": 500, "k_f": 500,
                              "untraced": self.LONG + TICKS_PER_STEP})

    def test_a_short_hole_that_ends_at_a_functions_start(self):
        self.LONG = 10 ** 6
        rows = by(self.rows(self.with_pauses("f; f+4; pause; g; g+4")), "symbol")
        self.assertEqual(int(rows["untraced"]["self"]), self.LONG + TICKS_PER_STEP)

    def test_o3_prints_nothing_at_all_of_the_kernel_without_its_flag(self):
        trace = self.with_pauses("0x400000; 0x400004; pause; 0x40000c; pause; 0x500000; 0x500004")
        self.assertIn("untraced", by(self.rows(trace), "symbol"))
        self.write("config.ini", "[root]\nfull_system=true\n")
        self.assertEqual(self.stacks(trace, metric="ticks")["system.cpu"],
                         {"user": 1000, "user;kernel": 2 * (self.LONG + TICKS_PER_STEP)})

    def test_every_view_says_it_beside_the_total(self):
        self.with_pauses("f; f+4; pause; g+8; g+12")
        ticks = self.LONG + TICKS_PER_STEP
        self.assertIn(f"untraced, and in no total: {ticks} in", self.call(".", "-b").stdout)
        self.assertNotIn("untraced", self.call(".", "-b", "--format", "csv").stdout)
        self.assertNotIn("untraced", self.call(".", "-b", "--metric", "insts").stdout)
        self.call(".", "-D", "x.dot", "--flame", "x.svg")
        self.call("report", ".", "-o", "x.html")
        for name in "x.dot", "x.svg", "x.html":
            self.assertIn(f"ticks, and {ticks} untraced", (self.dir / name).read_text(), name)
        self.write("new/trace.out", trace_text("f; f+4; f+8"))
        self.call("compare", "trace.out", "new/trace.out", "-D", "x.dot", "--flame", "x.svg")
        for name in "x.dot", "x.svg":
            self.assertIn(f"from {ticks} to 0 untraced", (self.dir / name).read_text(), name)

    def test_it_stays_through_reduce(self):
        self.with_pauses("f; f+4; pause; g+8; g+12")
        expected = self.rows(".")
        self.call("reduce", ".")
        (self.dir / "trace.out").unlink()
        self.assertEqual(self.rows("."), expected)

    def test_a_loop_may_seem_to_go_on_where_it_stopped(self):
        rows = by(self.rows(self.with_pauses("f; f+4 jump; pause; f; f+4")), "symbol")
        self.assertEqual(rows["f"]["self"], "1000")

    def test_a_sleep_or_a_blocked_system_call_is_no_hole(self):
        for wait, symbol in ("sleep", "idle"), ("syscall", "f"):
            rows = by(self.rows(self.with_pauses(f"f {wait}; pause; f+4")), "symbol")
            self.assertEqual(int(rows[symbol]["self"]), self.LONG + TICKS_PER_STEP)
            self.assertNotIn("untraced", rows)

    def test_nor_is_a_stall_while_another_core_prints(self):
        other = "system.cpu1: g; system.cpu1: g+4 jump;" * 15000
        rows = by(self.rows(self.trace(f"f; f+4; {other} f+8"), "-C", "0"), "symbol")
        self.assertEqual({name: row["self"] for name, row in rows.items()}, {"f": "15001000"})

    def test_a_core_that_sleeps_through_a_hole_was_not_idle_then(self):
        trace = self.with_pauses("system.cpu1: k_idle sleep; f; f+4; pause; g+8; g+12;"
                                 "system.cpu1: k_idle+4")
        rows = by(self.rows(trace, "-C", "1"), "symbol")
        self.assertEqual(int(rows["idle"]["self"]), 4 * TICKS_PER_STEP)


class TimeAsAnAxis(MachineTest):
    def timeline(self, *arguments):
        text = self.call("convert", *arguments, "--to", "chrome").stdout
        events = json.loads(text)["traceEvents"]
        names = {event["tid"]: event["args"]["name"] for event in events
                 if event["name"] == "thread_name"}
        tracks = collections.defaultdict(list)
        for event in events:
            if event["ph"] == "X":
                tracks[names[event["tid"]]].append(
                    (round(event["ts"] * 1e6), round(event["dur"] * 1e6), event["name"]))
        return dict(tracks)

    def test_calls_become_slices_with_callers_first(self):
        trace = self.trace("main call; f call; g ret; f+4 ret; main+4 call; g ret; main+8")
        self.assertEqual(sorted(self.timeline(trace)["system.cpu"]),
                         [(0, 3000, "main"), (500, 1500, "f"), (1000, 500, "g"), (2500, 500, "g")])
        self.assertEqual(self.timeline(trace, "--from-tick", 1000, "--to-tick", 2000)["system.cpu"],
                         [(1000, 1000, "main"), (1000, 1000, "f"), (1000, 500, "g")])
        self.assertEqual(sorted(self.timeline(trace, "--min-ticks", 501)["system.cpu"]),
                         [(0, 3000, "main"), (500, 1500, "f")])

    def test_slices_add_up_to_the_profile(self):
        machine = self.trace(Tasks.three_tasks(self, "arm"))
        for trace, split in (X86, []), (machine, []), (machine, ["--split", "task"]):
            own = collections.Counter()
            for slices in self.timeline(trace, *split).values():
                callers = []
                for start, ticks, name in sorted(slices, key=lambda call: call[0]):
                    callers = [call for call in callers if call[0] > start]
                    own[name] += ticks
                    if callers:
                        self.assertLessEqual(start + ticks, callers[-1][0])
                        own[callers[-1][1]] -= ticks
                    callers.append((start + ticks, name))
            expected = {row["symbol"]: int(row["self"]) for row in self.rows(trace)}
            self.assertEqual(+own, +collections.Counter(expected))
        self.assertEqual(list(self.timeline(machine, "--split", "task", "-C", "2")), ["task.2"])

    def test_what_has_no_time_has_no_timeline(self):
        self.assertIn("needs a gem5 Exec trace",
                      self.refusal("convert", self.write("a.folded", "f 1\n"), "--to", "chrome"))
        self.assertIn("--to chrome", self.refusal("convert", X86, "--to", "dot", "--min-ticks", 5))

    def test_intervals_add_up_and_equal_ranges(self):
        run = (X86, "-b", "--rules", "libc")
        rows = self.rows(*run, "--interval", 10 ** 6)
        sums = collections.Counter()
        for row in rows:
            sums[row["category"]] += int(row["value"])
        self.assertEqual(sums, {row["category"]: int(row["value"]) for row in self.rows(*run)})
        part = self.rows(*run, "--from-tick", 11 * 10 ** 6, "--to-tick", 12 * 10 ** 6)
        self.assertEqual([row["value"] for row in rows if row["tick"] == "11000000"],
                         [row["value"] for row in part])

    def test_too_many_intervals_are_refused(self):
        self.assertIn("limit of 200000", self.refusal(X86, "-b", "--interval", 1))
