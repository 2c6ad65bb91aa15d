"""Runs the unit tests and the command-line tests: run.py [FLAG...] [unit | NAME...] for only some.

NAME is a file in tests/cli, without "test_" and ".py". SP_BUILD names the build directory, or
several with ":" between. --times lists the tests that took the most processor time, and --update
writes the files of tests/data/golden again.
"""
import inspect
import io
import multiprocessing
import os
import re
import subprocess
import sys
import unittest
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

CLI_TESTS = Path(__file__).resolve().parent / "cli"
sys.path.insert(0, str(CLI_TESTS))

# These spend their time in a browser, Slurm, QEMU or the compiler, which no sanitizer sees, or they
# cap memory below what a sanitizer needs, or start the program thousands of times.
UNSANITIZED_CLASSES = {"BrowserTest", "Cluster", "RealPrograms", "Installed", "Limits",
                       "EveryFlag"}

# These only repeat at scale what smaller tests do, and take minutes under a sanitizer.
UNSANITIZED_TESTS = {"test_a_large_sweep_keeps_functions_and_trees_only_for_its_causes"}

# ThreadSanitizer runs these files whole, and of the others the tests that mention threads.
# The manual's examples take each command through a sweep of several runs.
THREADED_FILES = {"manual", "failures"}

# They mostly wait, so they start first.
WAITING_FILES = {"slurm", "report"}

# A sanitizer's report must never pass for an exit status that a test expects.
for variable in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"):
    os.environ.setdefault(variable, "exitcode=99")
os.environ["TSAN_OPTIONS"] += f" suppressions='{CLI_TESTS.parent / 'tsan.supp'}'"
os.environ["G_SLICE"] = "always-malloc"


@dataclass
class Outcome:
    passed: int
    failed: int
    skipped: int = 0
    details: str = ""
    seconds: float = 0
    seconds_by_test: dict = field(default_factory=dict)


def processor_seconds():
    return sum(os.times()[:4])


class TimedResult(unittest.TextTestResult):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.seconds = {}

    def startTest(self, test):
        super().startTest(test)
        self.seconds[test.id()] = -processor_seconds()

    def stopTest(self, test):
        self.seconds[test.id()] += processor_seconds()
        super().stopTest(test)


def run_unit_tests():
    from support import BUILD, ROOT

    result = subprocess.run([BUILD / "unit-tests"], cwd=ROOT, text=True, errors="replace",
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    counts = re.search(r"unit: (\d+) passed, (\d+) failed", result.stdout)
    passed, failed = map(int, counts.groups()) if counts else (0, 1)
    failed = max(failed, int(result.returncode != 0))
    return Outcome(passed, failed, details=result.stdout if failed else "")


def tests_in(suite):
    for each in suite:
        yield from tests_in(each) if isinstance(each, unittest.TestSuite) else [each]


def is_wanted(test, name, variant):
    if variant not in ("asan", "tsan") or type(test).__module__ == "unittest.loader":
        return True
    if (UNSANITIZED_CLASSES & {base.__name__ for base in type(test).__mro__}
            or test._testMethodName in UNSANITIZED_TESTS):
        return False
    if variant == "asan" or name in THREADED_FILES:
        return True
    source = inspect.getsource(getattr(test, test._testMethodName))
    return "thread" in (test.id() + source).lower()


def run_file(name, variant):
    details = io.StringIO()
    tests = tests_in(unittest.defaultTestLoader.loadTestsFromName(f"test_{name}"))
    suite = unittest.TestSuite(test for test in tests if is_wanted(test, name, variant))
    result = unittest.TextTestRunner(details, verbosity=0, resultclass=TimedResult).run(suite)
    failed = len({getattr(test, "test_case", test) for test, _ in result.failures + result.errors})
    passed = max(result.testsRun - failed - len(result.skipped), 0)
    return Outcome(passed, failed, len(result.skipped), details.getvalue() if failed else "",
                   seconds_by_test=result.seconds)


def run_part(part):
    """Needs a fresh process, as the tests read SP_BUILD when they are imported."""
    build, name = part
    os.environ["SP_BUILD"] = str(build)
    outcome = run_unit_tests() if name == "unit" else run_file(name, build.name)
    outcome.seconds = processor_seconds()
    return outcome


def main():
    names = [argument for argument in sys.argv[1:] if argument not in ("--times", "--update")]
    os.environ["SP_UPDATE_GOLDEN"] = "1" if "--update" in sys.argv else ""
    every = ["unit"] + sorted(path.stem[len("test_"):] for path in CLI_TESTS.glob("test_*.py"))
    names = sorted(names or every, key=lambda name: name not in WAITING_FILES)
    builds = os.environ.get("SP_BUILD", str(CLI_TESTS.parents[1] / "build")).split(":")
    parts = [(Path(build).resolve(), name) for build in builds for name in names]

    totals, seconds = Counter(), Counter()
    with multiprocessing.Pool(len(os.sched_getaffinity(0)) + 1, maxtasksperchild=1) as pool:
        for (build, name), outcome in zip(parts, pool.imap(run_part, parts)):
            if outcome.passed or outcome.failed or outcome.skipped:
                print(f"{outcome.details}{build.name:7} {name:24} {outcome.passed:4} ok "
                      f"{outcome.seconds:5.0f} s{'  FAILED' * bool(outcome.failed)}", flush=True)
            totals.update(passed=outcome.passed, failed=outcome.failed, skipped=outcome.skipped)
            seconds.update(outcome.seconds_by_test)
    for test, spent in seconds.most_common(25 if "--times" in sys.argv else 0):
        print(f"{spent:6.1f} s  {test}")
    skipped = f", {totals['skipped']} skipped" if totals["skipped"] else ""
    print(f"{totals['passed']} passed, {totals['failed']} failed{skipped}")
    return 1 if totals["failed"] or not totals["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
