"""reduce --slurm: its script, and then a real cluster where one can be started."""
import os
import re
import subprocess
import sys
import time
import unittest
from pathlib import Path

from support import HANG_SECONDS, PROGRAM, ROOT, CliTest
from test_reduce import trace_text

NAMES = ["plain", "two words", "it's", 'say "hi"', "$HOME `touch hit` $(touch hit)", "-n",
         "a\r\n#SBATCH -x\\", "plain/nested"]
CLUSTER = ROOT / "tests" / "slurm-cluster"
PRIVATE = "slurm-cluster-" in os.environ.get("SLURM_CONF", "")


def can_start_cluster():
    return subprocess.run([CLUSTER, "--check"], capture_output=True).returncode == 0


class SweepTest(CliTest):
    def make_sweep(self, names):
        """The runs in runs/, and the same reduced locally in local/."""
        for number, name in enumerate(names):
            for top in ("runs", "local"):
                self.write(f"{top}/{name}/trace.out", trace_text(["a.cpu0", "a.cpu1"],
                                                                 step=number + 1))
        self.call("reduce", "local")

    def reduced(self, top):
        top = self.dir / top
        return {path.relative_to(top): path.read_bytes() for path in top.rglob("profile.*")}


class Script(SweepTest):
    """With no Slurm on the PATH, so that no cluster is asked anything."""

    def script(self, *arguments, **options):
        return self.call("reduce", "runs", "--slurm", *arguments,
                         env={**os.environ, "PATH": str(self.dir)}, **options)

    def test_names_reach_the_tasks_as_text(self):
        self.make_sweep(NAMES)
        script = self.write("script", self.script("--dry-run", "--max-tasks", 3).stdout)
        self.assertEqual(self.reduced("runs"), {})
        for task in "012":
            subprocess.run(["sh", script], cwd="/", check=True, capture_output=True,
                           env={**os.environ, "SLURM_ARRAY_TASK_ID": task})
        self.assertEqual(self.reduced("runs"), self.reduced("local"))
        self.assertFalse((self.dir / "hit").exists())
        self.assertIn("8 up to date", self.script().stderr)

    def test_out_dir(self):
        self.make_sweep(["a", "b/c"])
        script = self.write("script", self.script("--dry-run", "--max-tasks", 1,
                                                  "--out-dir", "out").stdout)
        subprocess.run(["sh", script], check=True, capture_output=True,
                       env={**os.environ, "SLURM_ARRAY_TASK_ID": "0"})
        self.assertEqual((self.reduced("out"), self.reduced("runs")), (self.reduced("local"), {}))

    def test_tasks_are_balanced_by_size(self):
        for name, size in dict(a=30, b=100, c=40, d=30).items():
            self.write(f"runs/{name}/trace.out", "x" * size)
        tasks = self.script("--dry-run", "--max-tasks", 2).stdout.split(";;")[:-1]
        self.assertEqual([re.findall(r"run '(.)'", task) for task in tasks], [["b"], list("cad")])

    def test_options_are_passed_on(self):
        self.make_sweep(["a"])
        script = self.script("--dry-run", "--roi", "work", "--to-tick", 9, "--threads", 4,
                             "--sbatch", "-p long --comment='a b'").stdout
        for part in ("'--roi=work'", "'--to-tick=9'", "#SBATCH --cpus-per-task=4\n",
                     '#SBATCH -p long "--comment=a b"\n', "#SBATCH --array=0-0\n"):
            self.assertIn(part, script)

    def test_refusals(self):
        self.make_sweep(["a"])
        for arguments, message in [
            ([], "not on the PATH"),
            (["--sbatch", "--array=1-2"], "use --max-tasks"),
            (["--sbatch", "-o log"], "use --log-dir"),
            (["--sbatch", "--out=log"], "use --log-dir"),
            (["--sbatch", "-Helog"], "use --log-dir"),
            (["--sbatch", "long"], "takes flags"),
            (["--sbatch", "-p 'long"], "--sbatch: "),
            (["--max-tasks", 0], "at least 1"),
            (["--wait", "--dry-run"], "give one of them"),
            (["-", "--out-dir", "out"], "is a pipe"),
        ]:
            self.assertIn(message, self.script(*arguments, status=2).stderr)


class Cluster(unittest.TestCase):
    def test_on_a_private_cluster(self):
        if not os.environ.get("SP_REQUIRE_CLUSTER") and not can_start_cluster():
            self.skipTest("a private cluster needs root, namespaces and Slurm")
        result = subprocess.run(
            [CLUSTER, sys.executable, "-B", "-m", "unittest", "test_slurm.OnCluster"],
            cwd=Path(__file__).parent, env={**os.environ, "SP_BUILD": str(PROGRAM.parent)},
            capture_output=True, text=True, timeout=HANG_SECONDS)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stderr, r"Ran [1-9]\d* tests.*\n\nOK\n")


@unittest.skipUnless(PRIVATE, "these must never reach a real cluster")
class OnCluster(SweepTest):
    def slurm(self, *command):
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def start(self, *arguments):
        """A waiting `reduce`, and the number of its job."""
        waiter = subprocess.Popen(
            [PROGRAM, "reduce", "runs", "--slurm", "--wait", *arguments], cwd=self.dir, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(waiter.kill)
        return waiter, waiter.stdout.readline().strip()

    def test_equals_a_local_reduction_within_the_array_limit(self):
        self.make_sweep(NAMES)
        logs = "lo\"gs '100%j #$x"
        result = self.call("reduce", "runs", "--slurm", "--wait", "--log-dir", logs,
                           env={**os.environ, "SQUEUE_PARTITION": "stopped"})
        self.assertIn("3 of 3 tasks have ended", result.stderr)
        self.assertEqual(self.reduced("runs"), self.reduced("local"))
        self.assertEqual(os.listdir(self.dir / logs), [])
        self.assertEqual(self.call("reduce", "runs", "--slurm", "--wait").stdout, "")

    def test_a_bad_trace_is_named_with_its_log(self):
        self.make_sweep("ab")
        self.write("runs/bad run/trace.out", "nothing of use\n" * 1000)
        message = self.refusal("reduce", "runs", "--slurm", "--wait", "--max-tasks", 1)
        log = re.search(r"_0 FAILED; see (.*)\n  not reduced: bad run\nstats-profile: 1 of 1",
                        message)
        self.assertIn("runs/bad run/trace.out", Path(log[1]).read_text())
        self.assertEqual(self.reduced("runs"), self.reduced("local"))

    def test_resumes_after_a_running_task_is_cancelled(self):
        self.make_sweep("abc")
        waiter, job = self.start("--sbatch", "--hold")

        # The tasks are in the order of the runs. The second will wait on a pipe for ever.
        trace = self.dir / "runs/b/trace.out"
        trace.rename(self.dir / "kept")
        os.mkfifo(trace)
        self.slurm("scontrol", "release", job)
        with trace.open("w") as half:
            half.write((self.dir / "kept").read_text()[:300])
            half.flush()
            self.slurm("scancel", f"{job}_1")
            message = waiter.communicate()[1]
        self.assertEqual(waiter.returncode, 2)
        self.assertRegex(message, rf"task {job}_1 CANCELLED; see .*{job}_1.log\n  not reduced: b\n")
        self.assertEqual(os.listdir(trace.parent), ["trace.out"])

        (self.dir / "kept").replace(trace)
        again = self.call("reduce", "runs", "--slurm", "--wait")
        self.assertIn("2 up to date, 1 to reduce", again.stderr)
        self.assertEqual(self.reduced("runs"), self.reduced("local"))

    def test_tasks_that_never_start_are_named(self):
        self.make_sweep("ab")
        waiter, job = self.start("--sbatch", "--partition=stopped")
        self.assertEqual(self.slurm("squeue", "-h", "-j", job, "-o", "%P"), "stopped\n")
        while "is waiting: PartitionDown" not in waiter.stderr.readline():
            self.assertIsNone(waiter.poll())
        self.slurm("scancel", job)
        message = waiter.communicate()[1]
        self.assertEqual(waiter.returncode, 2)
        self.assertEqual(re.findall(r"CANCELLED; it left no log.*\n  not reduced: (.)", message),
                         ["a", "b"])

    def test_without_wait_it_prints_the_job_number(self):
        self.make_sweep("a")
        job = self.call("reduce", "runs", "--slurm").stdout.strip()
        while self.slurm("squeue", "-h", "-j", job):
            time.sleep(0.2)
        self.assertEqual(self.reduced("runs"), self.reduced("local"))

    def test_a_users_habits_lose_neither_the_number_nor_the_tasks_nor_the_logs(self):
        self.make_sweep("ab")
        self.write("runs/bad/trace.out", "nothing of use\n")
        habits = {"SBATCH_OUTPUT": "/dev/null", "SBATCH_ERROR": "/dev/null",
                  "SBATCH_ARRAY_INX": "0", "SBATCH_WAIT": "1"}
        result = self.call("reduce", "runs", "--slurm", "--wait", "--sbatch=--quiet -vQ -Q",
                           status=2, env={**os.environ, **habits})
        self.assertRegex(result.stdout, r"\A\d+\n\Z")
        log = re.search(r"FAILED; see (.*)", result.stderr)[1]
        self.assertIn("runs/bad/trace.out", Path(log).read_text())
        self.assertEqual(self.reduced("runs"), self.reduced("local"))

    def test_a_refusal_by_sbatch_is_passed_on(self):
        self.make_sweep("a")
        self.assertIn("nvalid partition",
                      self.refusal("reduce", "runs", "--slurm", "--sbatch", "-p absent"))


def load_tests(loader, tests, pattern):
    return unittest.TestSuite(map(loader.loadTestsFromTestCase, (Script, Cluster)))
