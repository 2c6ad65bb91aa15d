"""A small compressed file that stands for a huge one is refused, well within 1 GB."""
import gzip
import marshal
import resource

from stats_support import dump
from support import CliTest, by
from test_pprof import message, profile, sample


def one_gigabyte():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def numbered(pattern, count):
    return b"".join(map(pattern.__mod__, range(count)))


class Limits(CliTest):
    def assert_refused(self, cause, head, piece, copies, tail=b"", *flags):
        """Gzip members may follow each other, so `piece` is compressed only once."""
        self.write("input", gzip.compress(head, 1) + gzip.compress(piece, 1) * copies
                   + gzip.compress(tail, 1))
        said = self.refusal("-f", "input", "--threads", 1, *flags, preexec_fn=one_gigabyte)
        self.assertRegex(said, f"input.*limit of {cause}")

    def test_a_long_line(self):
        self.assert_refused("64 MiB", b"main;f 1\n", b"a" * 2**20, 2000)

    def test_a_deep_folded_stack(self):
        self.assert_refused("4000000 distinct stacks", b"main;f 1\n", b"a;b;" * 10**6, 10, b"c 1\n")

    def test_long_names(self):
        names = b"".join(b"%d%s 1\n" % (number, b"x" * 2**20) for number in range(130))
        self.assert_refused("128 MiB of names", b"main;f 1\n" * 10**4, names, 1)

    def test_a_long_timing_log(self):
        self.assert_refused("8000000 entries", b"", b"a: 1ms\n" * 10**5, 1000)

    def test_json(self):
        event = b'[{"ph":"X","ts":0,"dur":1,"args":['
        self.assert_refused("64 MiB", event, b"0," * 10**6, 1000, b"0]}]")
        self.assert_refused("4000000", event, b"0," * 10**6, 30, b"0]}]")

    def test_speedscope_samples(self):
        self.assert_refused("8000000 samples", b'{"profiles":[{"startValue":0,"samples":[',
                            b"[]," * 10**6, 1000)

    def test_chrome_events_that_never_end(self):
        self.assert_refused("1000000 events open", b"[", b'{"ph":"B","ts":1},' * 10**5, 11)

    def test_threads_kept_apart(self):
        sample = b"app 1/%d 1.0: 3 cycles:\n\t4011 f (/a)\n\n"
        flags = ("--split", "thread", "--merge-cpus")
        self.assert_refused("150000 processes", b"", numbered(sample, 160_000), 1, b"", *flags)
        self.write("input", numbered(sample, 50_000))
        rows = self.rows("-f", "input", *flags, "--threads", 1, preexec_fn=one_gigabyte)
        self.assertEqual(by(rows, "symbol")["f"]["self"], "150000")
        events = numbered(b"app 1/1 1.0: 3 e%d:\n\t4011 f (/a)\n\n", 249)
        self.assert_refused("4000 processes", events, numbered(sample, 5000), 1, b"", *flags)

    def assert_stats_refused(self, cause, dumps, copies, *command):
        self.write("a/stats.txt.gz", gzip.compress(dumps.encode(), 1) * copies)
        self.assertIn(f"limit of {cause}",
                      self.refusal(*command, "--threads", 1, preexec_fn=one_gigabyte))

    def test_stats_side_by_side(self):
        self.write("b/stats.txt", dump({"x": 1}))
        wide = dump({f"a{line}": "| 1 " * 60_000 for line in range(11)})
        self.assert_stats_refused("600000 stats", wide, 1, "compare", "a", "b")
        self.assertEqual(self.rows("stats", "a", "-s", "a10::7")[0]["a10::7"], "1")

    def test_a_row_for_each_dump(self):
        every = ("a", "--dump", "all", "-s", "a*")
        self.assert_stats_refused("200000 dumps", dump({"a": 1}) * 1000, 990, "stats", *every)
        self.assert_stats_refused("6000000 values", dump({"a": "| 1 " * 10_000}), 2000,
                                  "stats", *every)
        sparse = "".join(dump({f"a{number}": 1}) for number in range(30_000))
        self.assert_stats_refused("6000000 values", sparse, 1, "stats", *every)

    def test_a_long_perf_sample(self):
        self.assert_refused("16 MiB", b"app 1 1.0: 1 cycles:\n", b"\t4011 f (/a)\n" * 10**5, 1000)

    def test_callgrind_costs(self):
        events = b"events:" + numbered(b" e%d", 250) + b"\nfl=a\n"
        functions = numbered(b"fn=f%d\n1 1\n", 200_000)
        self.assert_refused("40000000 separate costs", events, functions, 1)

    def test_formats_that_are_read_whole(self):
        self.assert_refused("200 MiB", b"profile = dict(", b" " * 2**20, 2000)
        self.assert_refused("4000000 distinct stacks", b"profile = dict(name='a',children=[",
                            b"dict(children=[" * 10**5, 50)
        key = marshal.dumps({("a", 1, "f"): None})[:-2]
        self.assert_refused("8000000 marshalled", key + b"[\0\0\0\4", b"N" * 2**20, 64)
        self.assert_refused("512 MiB", profile(sample([10], [1, 1])), message((2, b"")) * 10**6, 50)

    def test_a_wide_table(self):
        header = b"device,node,op,file,line,op_start_us,op_end_us,all_end_us\n"
        self.assert_refused("1000000 fields", header, b"," * 2**20, 60)

    def test_a_configuration(self):
        self.write("a/stats.txt", dump({"x": 1}))
        self.write("a/config.ini.gz", gzip.compress(b"a=1\n" * 10**6) * 200)
        said = self.call("check", "a", "--save", "b.json", preexec_fn=one_gigabyte).stderr
        self.assertIn("limit of 5000000 lines", said)

    def test_a_baseline(self):
        head = b'{"format": "stats-profile-baseline", "version": 1, "runs": ['
        self.write("b.json", gzip.compress(head)
                   + gzip.compress(b'{"job": "a", "axes": []},' * 10**5) * 100)
        self.assertIn("limit of 200000 runs",
                      self.refusal("stats", "b.json", preexec_fn=one_gigabyte))
