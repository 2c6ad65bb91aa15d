"""Each command's whole output on the examples, so that no change to it goes unnoticed.

These files only pin what is printed: other tests show that it is right. After a change that is
meant, run `./dev test golden --update`, and read the diff.
"""
import os
import shlex
import shutil

from support import DATA, EXAMPLES, CliTest

GOLDEN = DATA / "golden"
CACHES = "-j cache-sweep/jobs.yaml"
NET = "-j netsweep/jobs.yaml"
PAIR = "cache-sweep/32kB/O3/1 cache-sweep/4kB/O3/1"

COMMANDS = {
    "profile": "stalls -n 8",
    "profile-tree": "cache-sweep/4kB/TimingSimple/1 --roi sort_phase --tree",
    "profile-callers": f"{NET} --include tcp:64:r1 --callers tcp_ack",
    "profile-plain": f"{NET} --include tcp:64:r1 --format plain -n 8",
    "profile-dot": f"{NET} --include tcp:64:r1 -c --max-nodes 8 -D graph.dot",
    "breakdown": f"{NET} -b --group-by protocol,size",
    "breakdown-intervals": "stalls -b --rules libc --interval 40000000 --format csv",
    "jobs": f"jobs {CACHES}",
    "jobs-audit": "jobs cache-sweep/4kB/O3 --audit",
    "init": "init cache-sweep/4kB -o jobs.yaml",
    "stats": "stats cache-sweep",
    "stats-pivot": f"stats {CACHES} -s ipc --normalize size=4kB --pivot size --format latex",
    "stats-costs": f"stats {CACHES} -s 'copying = {{category:copy}} / insts' --format json",
    "stats-varying": "stats cache-sweep/4kB/O3 --varying -n 8",
    "stats-effects": f"stats {CACHES} -s l1d_mpki --effects",
    "compare": f"compare {PAIR}",
    "compare-repeats": f"compare {CACHES} --baseline size=32kB -s ipc",
    "compare-shares": f"compare {NET} --baseline size=64 --where protocol=tcp -c --share",
    "check": "check -j ci/jobs.yaml cache-sweep/32kB cache-sweep/4kB --format markdown",
    "check-junit": f"check {PAIR} --max-drop ipc=2% --format junit",
    "reduce": "reduce cache-sweep/4kB/O3",
    "convert": "convert profilers/primes.callgrind -p --to folded",
    "annotate": "annotate stalls --asm divide",
    "timings": "timings profilers/compile.log -n 4",
}


class Golden(CliTest):
    def output_of(self, name, command):
        """What it prints, and the file that its last word names, if it wrote one."""
        home = shutil.copytree(EXAMPLES, self.dir / name)
        words = shlex.split(command)
        result = self.call(*words, cwd=home, status=int(words[0] == "check"))
        written = home / words[-1]
        is_new = written.is_file() and not (EXAMPLES / words[-1]).exists()
        return result.stderr + result.stdout + (written.read_text() if is_new else "")

    def test_each_command(self):
        for name, command in COMMANDS.items():
            with self.subTest(name):
                text = f"$ stats-profile {command}\n{self.output_of(name, command)}"
                if os.environ.get("SP_UPDATE_GOLDEN"):
                    (GOLDEN / f"{name}.txt").write_text(text)
                self.assertEqual(text, (GOLDEN / f"{name}.txt").read_text())

    def test_no_file_is_left_over(self):
        self.assertEqual({path.stem for path in GOLDEN.iterdir()}, set(COMMANDS))
