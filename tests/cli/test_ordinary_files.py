"""Files as transfers, editors and people leave them, and patterns as people type them."""
import gzip
import lzma
import subprocess

from stack_support import StackTest
from stats_support import dump
from support import EXAMPLES, by, needs_program

TEXT = b"main;f 1\nmain;g 2\n"
STACKS = {"main;f": 1, "main;g": 2}


class Bytes(StackTest):
    def test_stray_bytes_after_a_whole_gzip_stream_lose_nothing(self):
        for stray in (b"\n", b"\r\n", b"\x1a", b"\0" * 999 + b"\n"):
            self.assertEqual(self.stacks_of(gzip.compress(TEXT) + stray, "--strict"), STACKS)

    @needs_program("zstd")
    def test_nor_do_those_after_zstd(self):
        packed = subprocess.run(["zstd"], input=TEXT, capture_output=True, check=True).stdout
        self.assertEqual(self.stacks_of(packed + b"\n", "--strict"), STACKS)

    def test_a_second_member_with_a_damaged_start_is_not_stray(self):
        packed = gzip.compress(TEXT)
        self.assertIn("corrupt", self.refusal_of(packed + b"?" + packed[1:]))

    def test_other_compression_is_named(self):
        self.assertIn("compressed with xz", self.refusal_of(lzma.compress(TEXT)))

    def test_line_ends_may_be_mixed(self):
        text = "main;f 1\rmain;g 2\r\nmain;f 1\n" * 20_000 + "main;h 1\r"
        self.assertEqual(self.stacks_of(text, "--strict"),
                         {"main;f": 40_000, "main;g": 40_000, "main;h": 1})

    def test_long_files_that_are_read_in_blocks_may_end_their_lines_with_cr(self):
        """With an odd length, some CRLF falls across the end of a block."""
        sample = "app 1 1.0: 3 cycles:\r\n\t4011 f (/abcde)\r\r\n"
        self.assertEqual(len(sample), 41)
        self.assertEqual(self.stacks_of(sample * 300_000, "--strict"), {"app;f": 900_000})
        self.assertEqual(self.stacks_of("# x\r" + sample.replace("\n", "") * 9), {"app;f": 27})
        self.write("a/stats.txt", dump({f"s{i}": i for i in range(999)}).replace("\n", "\r") * 900)
        self.assertGreater((self.dir / "a/stats.txt").stat().st_size, 8 << 20)
        rows = self.rows("stats", "a", "-s", "s7", "--dump", "all", "--threads", 2, "--strict")
        self.assertEqual([row["s7"] for row in rows], ["7"] * 900)

    def test_a_nul_in_a_folded_name_is_damage(self):
        self.assertEqual(self.stacks_of(TEXT + b"main;f\0x 4\n"), STACKS)
        self.assertIn("input:3: skipped a line that holds a NUL", self.notes)


class Patterns(StackTest):
    def test_a_regular_expression_that_gives_up_is_an_error(self):
        name, regex = "a" * 40 + "!b", "^(a+)+$|b"
        self.write(f"runs/{name}/p.folded", f"main;{name} 1\n")
        self.write("rules.yaml", f"categories: [{{name: x, regex: '{regex}'}}]")
        for flags in (["--focus", regex], ["--ignore", regex], ["--hide", regex],
                      ["--include", regex], ["--exclude", regex], ["--rules", "rules.yaml", "-c"],
                      ["--pattern", "{x:(a+)+}b"]):
            self.assertIn("backtracks too much",
                          self.refusal("runs", "--profile-files", "p.folded", *flags), flags)
        self.write("ops.csv", "device,node,op,file,line,op_start_us,op_end_us,all_end_us\n"
                              f"d,{name},o,a.py,1,0,1,1\n")
        self.assertIn("backtracks", self.refusal("annotate", "-f", "ops.csv", "--node", regex))

    def categories(self, rules, stacks):
        rows = self.rows("-f", self.write("p", stacks), "-c", "--rules", rules)
        return {name: row["value"] for name, row in by(rows, "category").items()
                if row["value"] != "0"}

    def test_several_symbols_need_brackets_but_a_comma_inside_a_name_does_not(self):
        for key in ("symbols", "globs"):
            self.write("r.yaml", f"categories:\n- name: x\n  {key}: memcpy, memset\n")
            self.assertIn(f"r.yaml:3: several {key} need the brackets of a list: write "
                          f"'{key}: [memcpy, memset]'",
                          self.refusal("-f", self.write("p", TEXT), "-c", "--rules", "r.yaml"))
        self.write("r.yaml", "categories:\n- name: x\n  symbols: f<a, b>(int, char)\n")
        self.assertEqual(self.categories("r.yaml", "main;f<a, b>(int, char) 3\n"), {"x": "3"})


class Pasted(StackTest):
    def test_no_break_spaces_in_statistics(self):
        self.write("run/stats.txt", dump({"a": 1, "b": 2}).replace("b   ", "b" + "\xa0" * 3))
        self.assertEqual(self.rows("stats", "run", "-s", "b")[0]["b"], "2")

    def test_a_table_in_a_markdown_fence(self):
        text = (EXAMPLES / "profilers" / "records.csv").read_text()
        self.assertEqual(self.stacks_of(f"```csv\n{text}```\n"), self.stacks_of(text))

    def test_a_baseline_under_a_comment_is_still_known_for_one(self):
        self.write("run/stats.txt", dump({"a": 1}))
        self.call("check", "run", "--save", "b.json")
        self.write("b.json", "// nightly\n" + (self.dir / "b.json").read_text())
        self.assertRegex(self.refusal("compare", "b.json", "run"), "b.json:1: .*no comments")


class Gates(StackTest):
    def test_a_profile_that_lost_costs_passes_no_gate(self):
        perf = "app 1 1.0: 5 cycles:\n\t4011 f (/a)\n\n"
        callgrind = "events: A B\nfn=f\n1 5 5\n"
        pairs = "a;f 1 5\na;g 1 5\na;h 1 5\na;i 1 5\n"
        for whole, loss in [("f: 5ms\n", "f: 1m 30s\n"),
                            (perf, "app 1 1.1: PERF_RECORD_LOST lost 900\n"),
                            (callgrind, "events: B\nfn=f\n1 90\n"),
                            (pairs, "a;f 90\n")]:
            self.write("base", whole)
            for text, status in ((whole, 0), (whole + loss, 1)):
                self.write("new", text)
                self.call("check", "base", "new", "--max-rise", "symbol:f=1%", status=status)
