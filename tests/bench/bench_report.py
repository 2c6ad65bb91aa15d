"""One HTML page for a thousand jobs, each with statistics and a profile."""
import importlib
import re
import shutil
import sys
from pathlib import Path

from harness import PROGRAM, ROOT, Bench

EXAMPLES = ROOT / "configs" / "examples"
MOST_BYTES = 10_000_000
MOST_SECONDS_A_CHANGE = 0.2

# Each change is timed until its result is laid out. The slowest one's best of three counts.
TIME_CHANGES = """
    const changes = [
        {"stats.x": "job"}, {"stats.baseline": "design=0"}, {"stats.x": "design"},
        {"where.design": "1"}, {"include": "workload1"}, {"categories.x": "job"},
        {"categories.show": "costs"}, {"stats.table.sort": "-ipc"},
        {"panel.profiles": "workload0-design1"}];
    const time = (change) => {
        const start = performance.now();
        address.change(change);
        document.body.offsetHeight;
        const took = performance.now() - start;
        address.change(Object.fromEntries(Object.keys(change).map((key) => [key, null])));
        document.body.offsetHeight;
        return took;
    };
    Math.max(...changes.map((change) => Math.min(time(change), time(change), time(change))))"""


def time_the_page(bench: Bench, page: Path) -> None:
    sys.path.append(str(ROOT / "tests" / "cli"))
    driver = importlib.import_module("browser_chromium").Chromium
    if not driver.is_installed():
        print("(Chromium is not installed, so the page is not timed)", file=sys.stderr)
        return
    browser = driver()
    try:
        browser.open(page, fragment="#statistics")
        loading = browser.value("performance.getEntriesByType('navigation')[0].duration") / 1000
        slowest = browser.value(TIME_CHANGES) / 1000
        bench.agree("errors in the page", browser.problems, [])
    finally:
        browser.close()
    missed = " (missed)" if slowest > MOST_SECONDS_A_CHANGE else ""
    bench.row("Its slowest change of view, in Chromium", f"{slowest:.3f}", "", "opening the page",
              f"{loading:.3f}", f"{slowest / loading:.3g}", f"{MOST_SECONDS_A_CHANGE} s{missed}")


def run(bench: Bench) -> None:
    n_jobs = 2 * max(round(500 * bench.scale), 1)
    stats = sorted((EXAMPLES / "cache-sweep").glob("*/*/*/stats.txt"))
    profiles = sorted((EXAMPLES / "netsweep" / "runs").glob("*/profile.client.*.dat"))

    def make(top: Path) -> None:
        for job in range(n_jobs):
            home = top / f"workload{job // 2}-design{job % 2}"
            home.mkdir(parents=True)
            shutil.copy(stats[job % len(stats)], home)
            shutil.copy(profiles[job % len(profiles)], home)

    sweep = bench.input("report", make)
    files = [path.relative_to(sweep) for path in sorted(sweep.glob("*/*"))]
    yardstick = bench.count_lines(files, cwd=sweep)
    command = [str(PROGRAM), "report", ".", "--pattern", "workload{workload}-design{design}",
               "--rules", str(EXAMPLES / "netsweep" / "rules.yaml"), "-o", "-"]
    commands = {f"A report of {n_jobs} jobs": command,
                "The same, with a baseline": [*command, "--baseline", "design=0"]}
    for work, arguments in commands.items():
        timing = bench.time(arguments, cwd=sweep)
        size = timing.output.stat().st_size
        ok = re.search(r"<b>(\d+) of \d+</b> jobs ok", timing.text())
        bench.agree("jobs read", ok and int(ok[1]), n_jobs)
        bench.agree("under 10 MB", size < MOST_BYTES * max(bench.scale, 1), True)
        bench.report(f"{work} ({size / 1e6:.1f} MB)", timing, "wc -l", yardstick)
    time_the_page(bench, Path(shutil.copy(timing.output, bench.home / "report.html")))
