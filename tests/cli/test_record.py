"""record, on programs whose calls are known."""
import os
import pstats
import resource
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from support import BUILD, DATA, PROGRAM, CliTest, by, needs_program, parse_csv

LIBRARY = "libstats-profile-record.so"
KERNELS = DATA / "kernels.c"
KERNEL_CALLS = dict(fib=177, is_even=11, is_odd=11, tail_caller=7, tail_target=7, dive=6,
                    next_random=299, compare_ints=548, main=1, control_phase=1, sort_phase=1,
                    chase_phase=1, copy_phase=1)
THROWER = """
__attribute__((noinline)) void thrower(int n) { if (n) thrower(n - 1); else throw 1; }
inline void inlined() { thrower(2); }
__attribute__((noinline)) void outer() { inlined(); }
__attribute__((noinline)) void roomy() { volatile char room[8192]; room[0] = 0; }
extern "C" __attribute__((noinline)) void plugin() {
    for (int i = 0; i < 50; i++) try { outer(); } catch (int) { roomy(); }
}
int main() { plugin(); }
"""


def build(source, output, *flags, compiler="cc"):
    subprocess.run([compiler, "-O2", "-g", "-w", "-finstrument-functions", source, *flags,
                    "-o", output], check=True)
    return output


@needs_program("cc")
class Record(CliTest):
    @classmethod
    def setUpClass(cls):
        home = Path(tempfile.mkdtemp(prefix="stats-profile test "))
        cls.addClassCleanup(shutil.rmtree, home)
        cls.cases = build(DATA / "record" / "cases.c", home / "cases", "-pthread")

    def record(self, *command, flags=(), **options):
        return self.call("record", "-o", "out.dat", *flags, "--", *command, **options)

    def column(self, name):
        return {row["symbol"]: int(row[name]) for row in self.rows("-f", "out.dat")}

    def stacks(self):
        """Calls by stack, straight from the file."""
        sections = dict(part.split("\n", 1)
                        for part in (self.dir / "out.dat").read_text().split(">>>")[1:])
        names = [line.split()[1] for line in sections["symbols"].splitlines()]
        paths, calls = [""], {}
        for line in sections["nodes"].splitlines():
            _, parent, symbol, count, _ = map(int, line.split())
            paths.append(f"{paths[parent]} {names[symbol]}".strip())
            calls[paths[-1]] = count
        return calls

    def test_a_program_built_with_asan(self):
        self.record(build(KERNELS, self.dir / "kernels", "-fsanitize=address"))
        self.assertEqual(self.column("calls")["fib"], 177)

    def test_an_output_that_would_replace_the_program_or_is_compressed_is_refused(self):
        self.assertIn("would replace", self.refusal("record", "-o", self.cases, "--", self.cases))
        self.assertIn("compress", self.refusal("record", "-o", "x.gz", "--", self.cases))

    def test_known_call_counts_however_it_is_built(self):
        for flags in (["-fPIE", "-pie"], ["-O0", "-fno-PIE", "-no-pie"], ["-D_FORTIFY_SOURCE=2"]):
            self.record(build(KERNELS, self.dir / "kernels", *flags), flags=["--bias", "auto"])
            calls = self.column("calls")
            self.assertEqual({name: calls[name] for name in KERNEL_CALLS}, KERNEL_CALLS)
            self.assertEqual(self.stacks()["main sort_phase"], 1)

    def test_prints_the_table_after_the_programs_output(self):
        kernels = build(KERNELS, self.dir / "kernels")
        alone = subprocess.run([kernels], capture_output=True, text=True).stdout
        table = self.call("record", "-n", 0, "--", kernels).stdout
        self.assertTrue(table.startswith(alone))
        self.assertRegex(table, r" 177/1 .* fib\n")
        rows = by(self.rows_of("forks"), "symbol")
        self.assertEqual(rows["leaf"]["calls"], "310")

    def rows_of(self, case):
        return parse_csv(self.call("record", "--format", "csv", "--", self.cases, case).stdout)

    def test_threads(self):
        self.record(self.cases, "threads")
        self.assertEqual(self.stacks(), {"main": 1, "main threads": 1, "worker": 200,
                                         "worker repeat": 200, "worker repeat leaf": 200000})

    def test_a_fork_counts_nothing_twice(self):
        self.record(self.cases, "forks", flags=["--timer", "cpu", "--bias", "auto"])
        self.assertEqual(self.stacks(), {"main": 1, "main forks": 1, "main forks repeat": 4,
                                         "main forks repeat leaf": 310})

    def test_a_child_that_makes_no_call_has_its_time_counted(self):
        self.record(self.cases, "idle-child")
        self.assertGreaterEqual(self.column("self")["idle_child"], 200_000_000)
        self.assertEqual(self.stacks(), {"main": 1, "main idle_child": 1})

    def test_programs_started_by_a_script(self):
        self.record("sh", "-c", '"$0" forks; "$0" forks', self.cases)
        self.assertEqual(self.stacks()["main forks repeat leaf"], 620)

    def test_longjmp_ends_the_calls_that_it_leaves(self):
        self.record(self.cases, "jumps")
        self.assertEqual(self.stacks()["main jumps roomy"], 100)
        self.assertEqual(self.stacks()["main jumps descend"], 100)

    def test_exit_and_death_deep_in_a_stack(self):
        self.record(self.cases, "exit", status=7)
        self.assertEqual(self.stacks()["main" + " descend" * 6 + " quit"], 1)
        self.assertIn("Killed", self.record(self.cases, "kill", status=128 + 9).stderr)
        self.assertEqual(self.stacks()["main" + " descend" * 6 + " die"], 1)

    def test_a_signal_sent_to_record_reaches_the_program(self):
        with subprocess.Popen([PROGRAM, "record", "-o", "out.dat", self.cases, "pause"],
                              cwd=self.dir, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
            run.stdout.readline()
            run.terminate()
            self.assertEqual(run.wait(), 128 + 15)
        self.assertEqual(self.stacks(), {"main": 1})

    def test_deep_recursion(self):
        self.record(self.cases, "deep", flags=["--bias", "auto"])
        self.assertEqual(self.column("calls")["descend"], 30001)

    def test_calls_in_signal_handlers_are_all_counted(self):
        for case in ("signals", "signal-jumps"):
            count = int(self.record(self.cases, case).stdout)
            self.assertEqual(self.column("calls")["on_alarm"], count)
            self.assertEqual(self.stacks()["main signals roomy"], 1)

    def test_libraries_that_are_loaded_at_the_same_address(self):
        for name in ("first", "other"):
            source = self.write(f"{name}.c", f"void {name}(void) {{}}")
            build(source, self.dir / f"{name}.so", "-shared", "-fPIC")
        self.record(self.cases, "plugins")
        self.assertEqual(self.stacks(), {"main": 1, "main load": 2, "main load first": 1,
                                         "main load other": 1})

    def test_exceptions(self):
        compilers = list(filter(shutil.which, ("g++", "clang++")))
        if not compilers:
            self.skipTest("no C++ compiler")
        source = self.write("a.cc", THROWER)
        for compiler in compilers:
            self.record(build(source, self.dir / "a", compiler=compiler))
            self.assertEqual(self.column("calls")["thrower(int)"], 150)
            self.assertEqual(list(self.stacks().values()), [1, 1, 50, 50, 50, 50, 50, 50])
            self.assertEqual(self.stacks()["main plugin _Z5roomyv"], 50)

            build(source, self.dir / "plugin.so", "-shared", "-fPIC", compiler=compiler)
            self.record(self.cases, "plugin")
            self.assertEqual(self.stacks()["main load plugin _Z5roomyv"], 50)

            # The recorder can't see these catches, but stacks must not pile up.
            self.record(build(source, self.dir / "a", "-static-libstdc++", compiler=compiler))
            self.assertEqual(self.stacks()["main plugin _Z5outerv"], 50)

    def test_an_inlined_function_keeps_its_callees(self):
        self.record(self.cases, "late-pop")
        self.assertEqual(self.stacks()["main late_pop inlined leaf"], 10)

    def test_coroutines_keep_exact_counts_and_a_small_tree(self):
        self.record(self.cases, "fibers")
        calls = self.column("calls")
        self.assertEqual([calls[name] for name in ("resume", "yield", "descend")],
                         [1000, 1000, 3000])
        self.assertLess(len(self.stacks()), 20)

    def test_library_functions_are_named_in_a_program_at_a_fixed_address(self):
        library = build(self.write("l.c", "void shared(void) {}"), self.dir / "l.so", "-shared",
                        "-fPIC")
        source = self.write("a.c", "void shared(void), (*volatile pointer)(void);"
                                   "int main() { pointer = shared; pointer(); shared(); }")
        self.record(build(source, self.dir / "a", "-fno-PIE", "-no-pie", library))
        self.assertEqual(self.stacks(), {"main": 1, "main shared": 2})

    def test_streams_and_errno_are_left_alone(self):
        result = self.record(self.cases, "echo", stdin="some input")
        self.assertEqual((result.stdout, result.stderr), ("some input", "errno kept\n"))

    def test_flags_after_the_program_are_its_own(self):
        result = self.call("record", "-o", "out.dat", "sh", "-c", '"$0"; echo "$@"', self.cases,
                           "-o", "other", "--help")
        self.assertEqual(result.stdout, "-o other --help\n")
        self.assertEqual(os.listdir(self.dir), ["out.dat"])

    def test_only_the_wall_clock_counts_sleep(self):
        self.record(self.cases, "nap")
        self.assertGreaterEqual(self.column("self")["nap"], 200_000_000)
        self.record(self.cases, "nap", flags=["--timer", "cpu"])
        self.assertLess(self.column("self")["nap"], 100_000_000)

    def test_no_bias_makes_time_negative(self):
        self.record(self.cases, "forks", flags=["--bias", "1e12"])
        self.assertEqual(set(self.column("self").values()), {0})

    def test_the_extension_implies_a_format(self):
        self.call("record", "-o", "out.folded", self.cases, "nap")
        self.assertRegex((self.dir / "out.folded").read_text(), r"main;nap \d{9}")

    def test_a_stripped_program_gets_offsets(self):
        result = self.record(build(KERNELS, self.dir / "bare", "-s"))
        self.assertIn("don't strip it", result.stderr)
        self.assertRegex(str(self.column("calls")), r"'bare\+0x[0-9a-f]+': 177")

    def test_a_program_that_cannot_be_recorded(self):
        for flag in ("-fno-instrument-functions", "-static"):
            program = build(KERNELS, self.dir / "kernels", flag)
            self.assertRegex(self.record(program, status=2).stderr,
                             "-finstrument-functions.*without -static")
        self.assertIn("lost calls", self.record(self.cases, "starve", status=2).stderr)
        self.assertIn("put ./ before", self.record("kernels", status=2).stderr)
        self.assertEqual(os.listdir(self.dir), ["kernels"])

    def test_bad_usage_runs_nothing(self):
        for flags, message in [(["--bias", "-1"], "nanoseconds"), (["--timer", "x"], "wall, cpu"),
                               (["-o", "absent/out.dat"], "can't write"),
                               (["-o", "out.dat", "-n", 3], "for the table")]:
            self.assertIn(message, self.refusal("record", *flags, "--", "touch", "ran"))
        self.assertIn("name the program", self.refusal("record"))
        self.assertEqual(os.listdir(self.dir), [])

    def test_an_installed_copy_under_an_awkward_path(self):
        prefix = self.dir / "my tools:1"
        for directory in ("bin", "lib/stats-profile", "tmp"):
            (prefix / directory).mkdir(parents=True)
        command = [shutil.copy(PROGRAM, prefix / "bin"), "record", "-o", "out.dat", self.cases]
        options = dict(cwd=self.dir, env={**os.environ, "TMPDIR": str(prefix / "tmp")})
        self.assertIn(b"install", subprocess.run(command, capture_output=True, **options).stderr)
        shutil.copy(BUILD / LIBRARY, prefix / "lib/stats-profile")
        subprocess.run(command, check=True, **options)
        self.assertEqual(self.stacks(), {"main": 1})

    def test_leaves_no_temporary_files(self):
        self.record(self.cases, "threads", env={**os.environ, "TMPDIR": str(self.dir)})
        self.assertEqual(os.listdir(self.dir), ["out.dat"])

    def test_a_closed_pipe_leaves_none_either(self):
        reader, writer = os.pipe()
        os.close(reader)
        result = self.call("record", self.cases, stdout=writer, status=-signal.SIGPIPE,
                           env={**os.environ, "TMPDIR": str(self.dir)})
        os.close(writer)
        self.assertEqual((result.stderr, os.listdir(self.dir)), ("", []))

    def test_a_full_disk(self):
        self.assertIn("No space left", self.refusal("record", "-o", "/dev/full", self.cases))

        def small_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

        self.write("out.dat", "old")
        message = self.record(self.cases, "deep", status=2, preexec_fn=small_files).stderr
        self.assertIn("room in TMPDIR", message)
        self.assertEqual([path.read_text() for path in self.dir.iterdir()], ["old"])

    def test_ctrl_c_gives_a_whole_profile_of_the_run_so_far(self):
        with subprocess.Popen(
                [PROGRAM, "record", "-o", "out.dat", self.cases, "pause"], cwd=self.dir,
                env={**os.environ, "TMPDIR": str(self.dir)}, start_new_session=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
            run.stdout.readline()
            os.killpg(run.pid, signal.SIGINT)
            self.assertEqual(run.wait(), 128 + signal.SIGINT)
        self.assertEqual(os.listdir(self.dir), ["out.dat"])
        self.assertEqual(self.column("calls"), {"main": 1})

    def test_the_result_is_an_ordinary_profile(self):
        self.record(build(KERNELS, self.dir / "kernels"))
        self.call("convert", "out.dat", "--to", "pstats", "-o", "out.prof")
        functions = pstats.Stats(str(self.dir / "out.prof")).stats
        self.assertEqual([row[:2] for key, row in functions.items() if key[2] == "fib"], [(1, 177)])

        self.call("record", "-o", "nap.dat", self.cases, "nap")
        rows = by(self.rows("compare", "out.dat", "nap.dat", "--symbols"), "measure")
        self.assertEqual(rows["symbol:nap"]["verdict"], "higher")
        self.call("check", "out.dat", "nap.dat", "--max-rise", "symbol:nap=1000", status=1)

    @needs_program("readelf")
    def test_the_library_needs_only_libc(self):
        text = subprocess.run(["readelf", "-d", BUILD / LIBRARY], capture_output=True, text=True)
        needed = [line for line in text.stdout.splitlines() if "(NEEDED)" in line]
        self.assertTrue(needed)
        for line in needed:
            self.assertRegex(line, r"\[(libc|libdl|libpthread|ld-linux[-\w]*)\.so")
