"""No flag is ignored: in each use of each command, it changes the outcome or is refused."""
import re
import shlex
import subprocess

from exec_support import trace_text
from stats_support import cpu, dump
from support import EXAMPLES, PROGRAM, CliTest

RULES = """categories:
  - {name: copy, symbols: [memcpy, k_entry]}
  - {name: math, symbols: ["fib(int)"]}
  - {name: idle, symbols: [nap]}
"""

# Values that matter to the sweep below, if they are looked at.
PROBES = {
    "absolute": "", "alpha": "0.999",
    "also": "more.csv", "asm": "main", "audit": "", "base": "old", "base-metric": "insts",
    "baseline": "size=1", "binary": "a.out", "breakdown": "", "callers": "memcpy",
    "categorize": "", "causes": "causes.csv", "checks": "checks.yaml", "colors": "red,blue",
    "config": "width=system.cpu0.width", "context": "0", "cpus": "1", "delta": "", "dot": "",
    "dot-file": "graph.dot", "dot-style": "tree", "dry-run": "", "dump": "first",
    "each-file": "", "each-repeat": "", "effects": "", "entries": "", "exclude": "a_",
    "explain": "", "extract": "'extra=log:took (\\d+)'", "figures": "figures",
    "file": "old/a_1_1/trace.out", "flame": "flame.svg", "focus": "fib", "font-size": "20",
    "force": "", "format": "json", "from": "pprof", "from-tick": "1500", "graph": "charts",
    "graph-format": "png", "group-by": "bench", "hide": "memcpy", "ignore": "memcpy",
    "include": "b_", "instructions": "", "interval": "2000", "jobfile": "jobs.yaml",
    "join": "joined.csv", "kind": "heatmap", "legend": "none", "limit": "1", "lines": "1:2",
    "list": "", "log": "", "log-dir": "logs", "match": "bench", "max": "cycles=1",
    "max-change": "insts=1%", "max-drop": "cpi=1%", "max-nodes": "1", "max-rise": "insts=1%",
    "max-tasks": "1", "merge-cpus": "", "metric": "insts", "min": "insts=999", "min-ticks": "9000",
    "no-demangle": "", "no-explain": "", "no-idle": "", "node": "x", "normalize": "size=1",
    "one-run": "", "op": "x", "out-dir": "out", "output": "out.csv", "overall": "mean",
    "pareto": "max:ipc,min:insts", "pattern": "'b_{rest}'", "pc": "", "percent": "",
    "pivot": "size", "plot": "plot.svg", "profile-files": "'none*'", "quantile": "0.1",
    "rename": "a=A", "repeat": "size", "roi": "nap", "rules": "libc", "save": "new.json",
    "sbatch": "--quiet", "series": "bench", "share": "", "size": "900x700",
    "sort": "name", "sort-by": "ipc", "source-dir": ".", "split": "mode", "stat": "cycles",
    "stats-files": "'none*'", "sum-dumps": "", "summary": "max", "symbols": "",
    "system": "other", "text": "", "threshold": "30", "title": "Other", "to": "speedscope",
    "to-tick": "2500", "tolerance": "9000%", "top-only": "", "tree": "", "value-labels": "",
    "varying": "", "wait": "", "weights": "weights.csv", "where": "bench=a", "x": "seed",
    "xlabel": "Other", "xlim": "0:1", "ylabel": "Other", "ylim": "0:900",
}

# Whether these matter depends on the machine, or on damage and noise that this sweep doesn't have.
NOT_PROBED = {"threads", "slurm", "strict", "allow-unequal-dumps", "allow-inconclusive",
              "skip-nan"}

# Where the command looks at them, these only say what there is, so that other flags can use it.
DEFINITIONS = {"stats-files", "profile-files", "config", "join", "also", "extract"}

SWEEP = "--pattern {bench}_{size}_{seed}"
REPEATS = f"{SWEEP} --repeat seed"
RULED = "--rules rules.yaml"

# Each use, with the flags that it implies, or that apply but have nothing to work on in this sweep.
USES = {
    f"profile new {SWEEP}": "no-idle",
    f"profile new {SWEEP} --format csv": "no-idle",
    f"profile new {SWEEP} --format plain": "no-idle pc",
    f"profile new {SWEEP} {RULED} -c": "pc",
    f"profile new {SWEEP} {RULED} -b": "categorize pc",
    f"profile new {SWEEP} {RULED} -b --format csv": "categorize pc",
    f"profile new {SWEEP} {RULED} --explain": "categorize pc",
    f"profile new {SWEEP} --tree": "no-idle",
    f"profile new {SWEEP} --callers main": "no-demangle no-idle",
    f"profile new {SWEEP} -t": "no-idle pc",
    f"profile new {SWEEP} -d": "",
    f"profile new {REPEATS} {RULED} -g charts": "breakdown categorize pc",
    "profile new/a_1_1 --merge-cpus --flame flame.svg": "breakdown categorize",
    f"jobs new {SWEEP}": "",
    f"jobs new {SWEEP} --audit": "dump",
    f"stats new {SWEEP}": "",
    f"stats new {REPEATS} -s ipc": "",
    f"stats new {SWEEP} -s simInsts": "",
    f"stats new {SWEEP} {RULED} -s category:copy": "no-idle pc split",
    f"stats new {SWEEP} -s symbol:memcpy": "no-demangle no-idle pc split",
    f"stats new {SWEEP} --list": "",
    f"stats new {SWEEP} --varying": "",
    f"stats new {SWEEP} --explain": "delta dump",
    f"stats new {SWEEP} -s ipc --effects": "",
    f"stats new {REPEATS} -s ipc --plot plot.svg": "",
    "stats saved.json -s ipc": "",
    f"compare old new {SWEEP}": "no-demangle no-idle pc rules split",
    f"compare old new {REPEATS} -s ipc": "",
    f"compare old new {SWEEP} --format csv -s ipc": "",
    f"compare old new {SWEEP} {RULED} -c": "pc split",
    f"compare old new {REPEATS} -s ipc --plot plot.svg": "legend",
    f"compare saved.json new {SWEEP} -s ipc": "",
    f"check old new {REPEATS} --max-drop ipc=1%": "no-demangle no-idle save split",
    f"check old new {SWEEP} --max-drop ipc=1% --format csv": "no-explain save",
    f"check old new {SWEEP} {RULED} --max-rise category:copy=1%":
        "categorize no-idle pc save split",
    f"check new {SWEEP} --min ipc=0.6": "no-explain save",
    f"check new {SWEEP} --save new.json": "repeat",
    f"report new {SWEEP}": "categorize",
    f"report new {REPEATS} --base old": "",
    f"reduce new {SWEEP}": "force",
    f"convert new {SWEEP} --to folded -i {RULED}": "split",
    "convert new/a_1_1 --to chrome": "",
    "annotate new/a_1_1 --asm main": "no-demangle split",
    f"annotate -f {EXAMPLES}/profilers/primes.callgrind":
        "context each-file exclude no-demangle source-dir system",
    f"timings {EXAMPLES}/profilers/compile.log": "",
    f"timings {EXAMPLES}/profilers/compile.log -o page.html": "",
    "init new": "",
}


def trace(copies):
    steps = ["main", "main+4 call", *(f"memcpy+{4 * i}" for i in range(copies)), "memcpy+400 call",
             "_Z3fibi", "_Z3fibi+4 ret", "memcpy+404 syscall", "k_entry", "k_entry+4 iret",
             "memcpy+408 ret", "main+8 call", "nap", "nap+4 call", "memcpy", "memcpy+408 ret",
             "nap+8 ret", "main+12"]
    return trace_text(";".join([f"system.cpu0: {step}" for step in steps] +
                               [f"system.cpu1: {step}" for step in steps[:-4]]))


def statistics(number):
    cycles = 400 + number ** 2
    return "".join(
        dump({"simTicks": 500 * cycles * step, "finalTick": 500 * cycles * step,
              "simInsts": 130 * step, **cpu(100 * step ** 2, cycles * step, "system.cpu0"),
              **cpu(30 * step, cycles * step, "system.cpu1")})
        for step in (1, 2))


class EveryFlag(CliTest):
    def setUp(self):
        super().setUp()
        names = [f"{bench}_{size}_{seed}" for bench in "ab" for size in "12" for seed in "12"]
        for side, offset in ("old", 1), ("new", 21):
            for number, name in enumerate(names, offset):
                run = f"sweep/{side}/{name}"
                self.write(f"{run}/stats.txt", statistics(number))
                self.write(f"{run}/trace.out", trace(number))
                self.write(f"{run}/config.ini", f"[system.cpu0]\nwidth={number}\n")
                self.write(f"{run}/more.csv", f"name,value\narea,{number}\n")
                self.write(f"{run}/log", f"took {number}\n")
        self.write("sweep/rules.yaml", RULES)
        self.write("sweep/checks.yaml", "checks:\n  - {stat: cycles, max: 1}\n")
        self.write("sweep/jobs.yaml", "jobs: [a_1_1]\n")
        self.write("sweep/joined.csv", "job,cost\n" + "".join(f"{name},1\n" for name in names))
        self.write("sweep/weights.csv", "".join(f"{name},0.125\n" for name in names))
        self.write("sweep/a.out", "no program")
        self.call("check", "old", *SWEEP.split(), "--save", "saved.json", cwd=self.dir / "sweep")
        self.inputs = set((self.dir / "sweep").rglob("*"))

    def outcome(self, line):
        """All that a command line prints and writes."""
        home = self.dir / "sweep"
        result = subprocess.run([PROGRAM, *shlex.split(line)], cwd=home, capture_output=True,
                                stdin=subprocess.DEVNULL)
        self.assertIn(result.returncode, (0, 1, 2), line)
        files = {}
        for path in sorted(set(home.rglob("*")) - self.inputs, reverse=True):
            files[path] = path.is_file() and path.read_bytes()
            path.rmdir() if path.is_dir() else path.unlink()
        return result.returncode, result.stdout, result.stderr, files

    def flags(self, command):
        lines = re.findall(r"(?m)^  (?:(-\w), |    )--([\w-]+)", self.call(command, "-h").stdout)
        return {name: letter for letter, name in lines if name not in NOT_PROBED | DEFINITIONS}

    def test_each_flag_in_each_use(self):
        for use, idle in USES.items():
            with self.subTest(use=use):
                usual = self.outcome(use)
                self.assertLess(usual[0], 2, usual[2])
                words = use.split()
                ignored = [name for name, letter in self.flags(words[0]).items()
                           if not {letter, f"--{name}"} & set(words) and
                           self.outcome(f"{use} --{name} {PROBES[name]}") == usual]
                self.assertEqual(" ".join(sorted(ignored)), " ".join(sorted(idle.split())))

    def test_definitions_that_nothing_can_use(self):
        for use in "profile new", "convert new --to folded", "reduce new", "stats saved.json":
            for name in "also", "extract", "join":
                status, _, message, _ = self.outcome(f"{use} --{name} {PROBES[name]}")
                self.assertEqual((status, message.split()[1].decode()), (2, f"--{name}"), use)

    def test_a_second_value_does_not_replace_the_first(self):
        self.assertIn("--cpus takes one value, and is given both '0' and '1'",
                      self.refusal("stats", "sweep/new", "-C", 0, "-C", 1))
        self.call("stats", "sweep/new", "-C", 0, "--cpus=0")
