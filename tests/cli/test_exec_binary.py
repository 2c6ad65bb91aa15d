"""--binary, on a small program that is linked here and never run."""
import re
import subprocess

from exec_support import TraceTest
from support import needs_program

SOURCE = """\
static int __attribute__((noinline)) helper(int x) { return x + 1; }
int work(int x) { return helper(x); }
int __work_alias(int x) __attribute__((alias("work")));
int main(void) { return work(1); }
"""
BASE = 0x555555554000


@needs_program("nm")
class Binary(TraceTest):
    def build(self, name, *flags, source=SOURCE):
        subprocess.run(["cc", "-g", *flags, self.write("guest.c", source), "-o", name],
                       cwd=self.dir, check=True)
        listing = subprocess.check_output(["nm", name], cwd=self.dir, text=True)
        return {symbol: int(address, 16)
                for address, symbol in re.findall(r"(?m)^(\w+) [Tt] (\S+)", listing)}

    def trace(self, addresses, base=0, names=False):
        steps = [("main", 0, "call"), ("work", 0, "call"), ("helper", 0, "mov"),
                 ("helper", 1, "ret"), ("work", 4, "ret"), ("main", 4, "mov")]
        return self.write("trace.out", "".join(
            f"system.cpu: T0 : {base + addresses[name] + offset:#x}"
            + f" @{name}+{offset}".removesuffix("+0") * names + f"    : {text}\teax : \n"
            for name, offset, text in steps))

    def check_named(self, *arguments):
        self.assertEqual(self.column("self", *arguments),
                         {"main": 2, "main;work": 2, "main;work;helper": 2})

    def test_names_bare_addresses_with_the_plainest_alias(self):
        trace = self.trace(self.build("guest", "-no-pie"))
        self.assertEqual(self.column("self", trace), {"unknown": 6})
        self.check_named(trace, "--binary", "guest")

    def test_a_load_address_and_several_files(self):
        self.build("other", "-no-pie")
        trace = self.trace(self.build("guest", "-pie", "-fPIE"), BASE)
        self.check_named(trace, "--binary", "other", "--binary", f"guest@{BASE:#x}")
        self.assertIn("ELF@0xBASE", self.call(trace, "--binary", "guest").stderr)

    def test_costs_by_source_line(self):
        trace = self.trace(self.build("guest", "-no-pie"))
        rows = self.rows("annotate", "-f", trace, "--binary", "guest")
        self.assertEqual({(row["file"], row["line"], row["insts"]) for row in rows if row["insts"]},
                         {(str(self.dir / "guest.c"), line, "2") for line in "124"})

    def lines_of(self, trace):
        rows = self.rows("annotate", "-f", trace, "--binary", "guest")
        return {row["line"]: row["insts"] for row in rows if row["insts"]}

    def test_debug_sections_may_be_compressed(self):
        for method in ("zlib", "zstd"):
            trace = self.trace(self.build("guest", f"-Wl,--compress-debug-sections={method}"))
            self.assertEqual(self.lines_of(trace), {line: "2" for line in "124"}, method)

    def test_the_lines_of_a_dropped_function_are_not_those_of_the_code_that_stayed(self):
        unused = "void unused(void) {\n" + 'asm("nop");\n' * 9000 + "}\n"
        addresses = self.build("guest", "-pie", "-fPIE", "-ffunction-sections", "-Wl,--gc-sections",
                               source=SOURCE + unused)
        self.assertNotIn("unused", addresses)
        self.assertEqual(self.lines_of(self.trace(addresses)), {line: "2" for line in "124"})

    def test_another_build_is_noticed_and_renames_nothing(self):
        addresses = self.build("guest", "-no-pie")
        trace = self.trace(addresses, base=-4, names=True)
        self.assertIn("give the very file", self.call(trace, "--binary", "guest").stderr)
        self.check_named(trace, "--binary", "guest")

    def test_another_program_is_noticed_though_the_trace_has_no_names(self):
        addresses = self.build("guest", "-no-pie", "-fpatchable-function-entry=100")
        arguments = [self.trace(addresses, base=60), "--binary", "guest", "--strict"]
        self.assertIn("most calls land in the middle", self.refusal(*arguments))
        self.call(self.trace(addresses), *arguments[1:])

    def test_bad_files(self):
        trace = self.trace(self.build("guest", "-no-pie"))
        self.assertIn("nowhere: No such file", self.refusal(trace, "--binary", "nowhere"))
        self.assertIn("not an ELF file", self.refusal(trace, "--binary", "guest.c"))
        self.assertIn("not a load address", self.refusal(trace, "--binary", "guest@0xZ"))
        self.write("cut", (self.dir / "guest").read_bytes()[:2000])
        self.assertIn("no address is in a function", self.call(trace, "--binary", "cut").stderr)
