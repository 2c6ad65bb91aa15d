"""reduce, and how the other commands treat the files that it writes."""
import gzip
import os
import resource
import shutil
import signal
import subprocess
import threading

from support import (CORPUS, DATA, EXAMPLES, PROGRAM, SANITIZED, CliTest, by, dat_text,
                     needs_corpus)

METRICS = ("ticks", "insts", "uops", "loads", "stores")
DAT = "run/profile.system.cpu.dat"
TRACE = "run/trace.out"


def trace_text(cpus=("system.cpu",), callee="work", step=1000):
    """main runs three instructions, and its callee two. Each but the last takes `step` ticks."""
    code = [(0x100, "main", "nop"), (0x104, "main+4", "bl 0x200"), (0x200, callee, "nop"),
            (0x204, f"{callee}+4", "ret"), (0x108, "main+8", "nop")]
    return "".join(f"{step * (n + 1):7}: {cpu}: T0 : {pc:#x} @{place}    :   {text}   : IntAlu : \n"
                   for n, (pc, place, text) in enumerate(code) for cpu in cpus)


class ReduceTest(CliTest):
    def reduce(self, *arguments, text=None):
        self.write(TRACE, text or trace_text())
        return self.call("reduce", "run", *arguments)

    def costs(self, *arguments, says=None):
        """Self ticks by symbol. Standard error must match `says`, or else be empty."""
        result = self.call(*arguments, "--format", "tsv")
        self.assertRegex(result.stderr, says or r"\A\Z")
        header, *rows = (line.split("\t") for line in result.stdout.splitlines())
        return {row[header.index("symbol")]: int(row[header.index("self")]) for row in rows}

    def age(self, name, seconds):
        then = (self.dir / name).stat().st_mtime - seconds
        os.utime(self.dir / name, (then, then))

    def profiles(self, directory="run"):
        return sorted(path.name for path in (self.dir / directory).glob("profile.*"))


class Reducing(ReduceTest):
    def assert_same_reports(self, traces, *options, metrics=METRICS):
        shutil.copytree(traces, self.dir / "all", copy_function=shutil.copyfile)
        views = [("--metric", metric, *view) for metric in metrics for view in ((), ("--tree",))]
        views += [("-p",), ("--merge-cpus",), ("-c", "--rules", "libc"),
                  ("--callers", "compare_ints")]

        def reports():
            return [self.call("all", *options, *view, "--format", "csv").stdout for view in views]

        expected = reports()
        self.call("reduce", "all", *options)
        for trace in (self.dir / "all").rglob("trace.out*"):
            trace.unlink()
        self.assertEqual(reports(), expected)
        shutil.rmtree(self.dir / "all")

    def test_reports_equal_those_from_the_trace(self):
        self.assert_same_reports(EXAMPLES / "cache-sweep" / "4kB" / "O3" / "1",
                                 metrics=("ticks", "insts", "uops"))

    @needs_corpus
    def test_reports_equal_those_from_every_sample(self):
        samples = CORPUS / "own" / "gem5" / "traces"
        self.assert_same_reports(samples / "riscv-two-cores" if SANITIZED else samples)
        self.assert_same_reports(samples / "arm-cpu-switch", "--roi", "sort_phase")

    @needs_corpus
    def test_source_lines_and_graphs_equal_those_from_the_trace(self):
        trace = CORPUS / "own/gem5/traces/x86-no-symbols/trace.out.gz"
        self.write(TRACE + ".gz", trace.read_bytes())
        binary = ("--binary", CORPUS / "own/guest/kernels.x86_64")

        def reports():
            converted = [self.call("convert", "run", *binary, "--to", name, binary=True).stdout
                         for name in ("callgrind", "dot", "folded", "pprof", "dat")]
            return converted, self.rows("annotate", "-f", "run", *binary)

        expected = reports()
        self.assertGreater(len(expected[1]), 20)
        self.call("reduce", "run", *binary)
        (self.dir / (TRACE + ".gz")).unlink()
        self.assertEqual(reports(), expected)

    def test_a_file_of_format_version_1_still_opens(self):
        """It holds a run of tests/data/kernels.c. Never write it again: users have such files."""
        kept = DATA / "dat" / "reduced-version-1.dat"
        rows = by(self.rows("-f", kept, "--metric", "insts"), "symbol")
        self.assertEqual(sum(int(row["self"]) for row in rows.values()), 57046)
        self.assertEqual([rows[name]["self"] for name in ("fib", "chase_phase")], ["2475", "16020"])
        self.assertEqual([rows[name]["calls"] for name in ("fib", "compare_ints")], ["177", "548"])
        self.assertEqual(sum(int(row["self"]) for row in self.rows("-f", kept)), 63976000)

    def test_writes_a_file_for_each_cpu_and_names_them(self):
        result = self.reduce(text=trace_text(["a.cpu0", "a.cpu1"]))
        self.assertEqual(result.stdout, "run/profile.a.cpu0.dat\nrun/profile.a.cpu1.dat\n")
        self.assertEqual(self.costs("run", "--merge-cpus"), {"main": 4000, "work": 4000})

    def test_gem5s_own_sections_hold_the_main_metric(self):
        self.reduce()
        self.assertIn(">>>PC data\nmain 2000\nwork 2000\n>>>function data\n"
                      "0x0 top 0 0x1 \n0x1 main 2000 0x2 \n0x2 work 2000 \n>>>",
                      (self.dir / DAT).read_text())

    def test_names_are_stored_mangled(self):
        self.reduce(text=trace_text(callee="_Z1fi"))
        self.assertIn("f(int)", self.costs(DAT))
        self.assertIn("_Z1fi", self.costs(DAT, "--no-demangle"))

    def test_the_file_does_not_depend_on_place_time_or_threads(self):
        self.reduce("--threads", 1, text=trace_text()[:-9])
        self.write("far away/trace.out", trace_text()[:-9])
        self.age("far away/trace.out", 500)
        self.call("reduce", self.dir / "far away", "--threads", 4)
        self.assertEqual((self.dir / "far away/profile.system.cpu.dat").read_bytes(),
                         (self.dir / DAT).read_bytes())

    def test_skips_what_is_up_to_date_unless_forced(self):
        self.reduce()
        self.write("new/trace.out", trace_text())
        self.assertEqual(self.call("reduce", ".", "--dry-run").stdout, "new/trace.out\n")
        result = self.call("reduce", ".")
        self.assertEqual(result.stdout, "new/profile.system.cpu.dat\n")
        self.assertIn("2 runs: 1 reduced, 1 up to date", result.stderr)
        self.assertIn("2 reduced", self.call("reduce", ".", "--force").stderr)
        self.assertIn("2 reduced", self.call("reduce", ".", "--roi", "work").stderr)

    def test_a_trace_dated_in_the_future_is_reduced_once(self):
        self.write(TRACE, trace_text())
        self.age(TRACE, -5000)
        self.call("reduce", "run")
        self.assertIn("1 up to date", self.call("reduce", "run").stderr)

    def test_removes_the_files_of_cpus_that_are_gone(self):
        self.reduce(text=trace_text(["a.cpu0", "a.cpu1"]))
        self.reduce()
        self.assertEqual(self.profiles(), ["profile.system.cpu.dat"])

    def test_never_replaces_a_file_that_it_did_not_write(self):
        self.reduce()
        ours = (self.dir / DAT).read_text()
        for text in (dat_text({"f": 1}), "notes\n", ours.replace("reduced 1", "reduced 2"),
                     ours.replace("reduced 1", "extended 1")):
            self.write(DAT, text)
            for arguments in (["run"], ["run", "--force"], ["-", "--out-dir", "run"]):
                self.assertIn("left alone", self.refusal("reduce", *arguments, stdin=trace_text()))
                self.assertEqual((self.dir / DAT).read_text(), text)

    def test_out_dir(self):
        self.reduce("--out-dir", "out")
        self.assertIn("1 up to date", self.call("reduce", "run", "--out-dir", "out").stderr)
        self.call("reduce", TRACE, "--out-dir", "one")
        self.assertEqual(self.profiles("out/run") + self.profiles("one") + self.profiles(),
                         ["profile.system.cpu.dat"] * 2)

    def test_two_traces_in_one_directory(self):
        self.write("run/a.log", trace_text(["x.cpu"]))
        self.write("run/b.log", trace_text(["y.cpu"]))
        self.assertIn("same directory", self.refusal("reduce", "run/a.log", "run/b.log"))
        self.call("reduce", "run/a.log")
        self.call("reduce", "run/b.log")
        self.assertEqual(self.profiles(), ["profile.x.cpu.dat", "profile.y.cpu.dat"])
        self.write("run/b.log", trace_text(["x.cpu"]))
        self.assertIn("holds x.cpu too",
                      self.refusal("reduce", "--one-run", "run/a.log", "run/b.log"))

    def test_a_bad_run_does_not_stop_the_others(self):
        self.write("bad/trace.out", "nothing of use\n")
        self.write(TRACE, trace_text())
        self.assertIn("bad/trace.out", self.call("reduce", ".").stderr)
        self.assertEqual(self.profiles("bad") + self.profiles(), ["profile.system.cpu.dat"])
        self.assertIn("--strict: 1 of 2", self.refusal("reduce", ".", "--strict"))
        self.assertIn("no run could be reduced", self.refusal("reduce", "bad"))

    def test_bad_usage(self):
        self.reduce()
        self.call("convert", "run", "--to", "callgrind", "-o", "arcs")
        for arguments, message in [
            (["run", "--wait"], "needs --slurm"),
            (["run", "--binary", "absent"], "absent: No such file"),
            (["run", "--from-tick", 5, "--to-tick", 5], "less than"),
            (["run", "--dump", "1"], "--from-tick"),
            ([DAT], "a profile already"),
            (["arcs"], "a profile already"),
            (["--one-run"], "needs the paths"),
        ]:
            self.assertIn(message, self.refusal("reduce", *arguments))


class Interruptions(ReduceTest):
    def contents(self):
        return {path.name: path.read_bytes() for path in (self.dir / "run").iterdir()}

    def test_a_full_disk_leaves_the_run_as_it_was(self):
        def small_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        self.reduce(text=trace_text(["a.cpu0", "a.cpu1"]))
        self.write(TRACE, trace_text(["a.cpu0"], step=7) + trace_text(["a.cpu1"], "f" * 500))
        before = self.contents()
        self.assertIn("run/profile.a.cpu1.dat: can't write",
                      self.refusal("reduce", "run", preexec_fn=small_files))
        self.assertEqual(self.contents(), before)

    def test_so_does_ctrl_c(self):
        self.reduce()
        before = self.contents()
        with subprocess.Popen(
                [PROGRAM, "reduce", "-", "--out-dir", "run"], cwd=self.dir, stdin=subprocess.PIPE,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
            process.stdin.write(trace_text().encode() * 10000)  # more than a pipe holds
            process.stdin.flush()
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), -signal.SIGINT)
        self.assertEqual(self.contents(), before)


class Pipes(ReduceTest):
    def test_standard_input(self):
        self.call("reduce", "-", "--out-dir", "run", stdin=gzip.compress(trace_text().encode()))
        self.assertEqual(self.costs("run"), {"main": 2000, "work": 2000})
        self.call("reduce", "-", "--out-dir", "run", stdin=trace_text(["other"]))
        self.assertEqual(self.profiles(), ["profile.other.dat"])

    def test_a_fifo_is_read_to_its_end_and_never_again(self):
        fifo = self.dir / TRACE
        fifo.parent.mkdir()
        os.mkfifo(fifo)
        text = trace_text() + trace_text(step=10 ** 6).splitlines(True)[0] * 200000
        sent = []
        writer = threading.Thread(target=lambda: sent.append(fifo.write_text(text)), daemon=True)
        writer.start()
        result = self.call("reduce", "run", "--to-tick", 3000)
        self.assertIn("waiting for its writer", result.stderr)
        writer.join()
        self.assertEqual(sent, [len(text)])
        self.assertEqual(self.costs("run", "--to-tick", 3000)["main"], 2000)
        self.assertIn("takes the trace itself", self.refusal("run", "--to-tick", 4000))
        self.age(DAT, 10)
        self.costs("run", "--to-tick", 3000, says="is a pipe and can't be read again")


class Staleness(ReduceTest):
    def test_a_newer_trace_is_read_instead(self):
        self.reduce()
        self.age(DAT, 10)
        self.costs("run", says="is older than run/trace.out, so the trace is read")
        self.costs("-f", DAT, says="is older than run/trace.out")
        self.assertIn("1 reduced", self.call("reduce", "run").stderr)

    def test_so_is_another_trace_of_the_same_size_and_an_earlier_date(self):
        self.reduce()
        self.write(TRACE, trace_text(step=1500))
        self.age(TRACE, 1000)
        self.assertEqual(self.costs("run", says="other contents")["work"], 3000)

    def test_compressing_the_trace_afterwards_changes_nothing(self):
        self.reduce()
        self.write(TRACE + ".gz", gzip.compress(trace_text().encode()))
        (self.dir / TRACE).unlink()
        self.age(TRACE + ".gz", 10)
        self.costs("run")

    def test_other_options_read_the_trace(self):
        self.reduce("--roi", "work")
        self.assertEqual(self.costs("run", "--roi", "work"), {"work": 2000})
        self.assertIn("main", self.costs("run", says="with --roi work, not with no options"))
        self.costs("run", "--roi", "work", "--to-tick", 4500, says="the trace is read")

    def test_a_binary_is_known_by_its_contents(self):
        shutil.copy(PROGRAM, self.dir / "guest")
        shutil.copy(PROGRAM, self.dir / "renamed")
        self.reduce("--binary", "guest")
        self.assertIn("1 up to date", self.call("reduce", "run", "--binary", "renamed").stderr)
        self.assertIn("1 to reduce",
                      self.call("reduce", "run", "--binary", "guest@0x1000", "--dry-run").stderr)
        with (self.dir / "guest").open("ab") as guest:
            guest.write(b"rebuilt")
        (self.dir / TRACE).unlink()
        self.assertIn("takes the trace itself", self.refusal("run", "--binary", "guest"))

    def test_without_its_trace_it_says_what_it_holds(self):
        self.reduce("--from-tick", 3000)
        (self.dir / TRACE).unlink()
        self.write("run/ftrace.system.cpu", " (0)\n0: other (5)\n5: main")
        self.assertEqual(self.costs("run", says="only a part.*--from-tick 3000")["work"], 2000)
        self.costs("run", "--from-tick", 3000)
        self.assertIn("can't be read with --from-tick 1", self.refusal("run", "--from-tick", 1))
        self.assertIn("1 up to date", self.call("reduce", "run", "--from-tick", 3000).stderr)
        self.assertIn("no trace to reduce again", self.refusal("reduce", "run"))

    def test_a_whole_file_can_be_narrowed_to_a_function(self):
        self.reduce()
        self.assertEqual(self.costs("-f", DAT, "--roi", "work"), {"work": 2000})

    def test_narrowing_leaves_out_the_cpus_that_never_ran_the_function(self):
        self.reduce(text=trace_text(["a.cpu0"]) + trace_text(["a.cpu1"], callee="other"))
        (self.dir / TRACE).unlink()
        self.assertEqual(self.costs("run", "--roi", "other", "--merge-cpus"), {"other": 2000})
        self.assertIn("no function 'absent'", self.refusal("run", "--roi", "absent"))

    def test_a_missing_cpu(self):
        self.reduce(text=trace_text(["a.cpu0", "a.cpu1"]))
        (self.dir / "run/profile.a.cpu1.dat").unlink()
        self.assertEqual(self.costs("run", "--merge-cpus", says="a.cpu1.*missing")["work"], 4000)
        (self.dir / TRACE).unlink()
        self.assertIn("a.cpu1 is missing", self.refusal("run", "--merge-cpus"))
        self.assertIn("a.cpu1 is missing", self.refusal("run", "--strict"))
        self.costs("run", "-C", 0)
        self.costs("-f", "run/profile.a.cpu0.dat")

    def test_files_from_two_reductions_are_not_mixed(self):
        self.reduce(text=trace_text(["a.cpu0", "a.cpu1"]))
        earlier = (self.dir / "run/profile.a.cpu1.dat").read_bytes()
        self.reduce(text=trace_text(["a.cpu0", "a.cpu1"], step=5))
        self.write("run/profile.a.cpu1.dat", earlier)
        (self.dir / TRACE).unlink()
        self.assertIn("not reduced together", self.refusal("run", "--strict"))

    def test_a_deleted_trace_is_not_left_out_of_a_second_reduction(self):
        self.write(TRACE + ".1", trace_text(["other"]))
        self.reduce()
        (self.dir / (TRACE + ".1")).unlink()
        self.age(DAT, 10)
        self.assertIn("trace.out.1 is gone", self.refusal("reduce", "run"))
        self.assertEqual(set(by(self.rows("run", "-n", 1), "cpu")), {"system.cpu", "other"})

    def test_a_cut_file_is_replaced(self):
        self.reduce()
        whole = (self.dir / DAT).read_bytes()
        for size in (0, 10, 60, len(whole) - 2):
            self.write(DAT, whole[:size])
            self.refusal("-f", DAT)
            self.assertEqual(self.costs("run", says="cut short")["work"], 2000)
            self.call("reduce", "run")
            self.assertEqual((self.dir / DAT).read_bytes(), whole)

    def test_damage_to_the_trace_is_remembered(self):
        self.assertIn("trace.out", self.reduce(text=trace_text()[:-30]).stderr)
        self.refusal("reduce", "run", "--strict")
        (self.dir / TRACE).unlink()
        self.costs("run", says="when it was reduced: trace.out")
        self.refusal("run", "--strict")

    def test_a_file_from_gem5_is_used_with_a_warning_if_older(self):
        self.write(DAT, dat_text({"f": 1}))
        self.write(TRACE, trace_text())
        self.age(DAT, 10)
        self.assertEqual(self.costs("run", says="is older than run/trace.out")["f"], 1)

    def test_function_traces(self):
        self.write("run/ftrace.cpu0", " (0)\n0: f (5)\n5: g (7)\n12: f")
        self.call("reduce", "run")
        self.assertEqual(self.costs("run"), {"f": 5, "g": 7})
        self.write("run/ftrace.cpu0", " (0)\n0: f (50)\n50: g (7)\n57: f")
        self.assertEqual(self.costs("run", says="the trace is read")["f"], 50)
