"""The tables of the profile command."""
import gzip
import json
import re
import subprocess

from support import DATA, NETSWEEP, CliTest, by, caps, dat_text, needs_program, parse_csv

JOBS = NETSWEEP / "jobs.yaml"

# main calls f, which recurs; g runs under both, and the scheduler idles.
STACKS = {"main": 10, "main;f": 20, "main;f;f": 30, "main;f;f;g": 15, "main;g": 5, "cpu_idle": 20}
SAMPLES = {"memcpy": 3, "f": 1, "0x0": 50, "cpu_idle": 4}


class KnownAnswers(CliTest):
    """gem5's util/stats/profile.py computed the files in tests/data/netsweep."""

    def test_breakdown_equals_gem5s(self):
        expected = parse_csv((DATA / "netsweep" / "categories.csv").read_text())
        rows = self.rows("-j", JOBS, "-b", "--system", "all")
        self.assertEqual([{key: row[key] for key in expected[0]} for row in rows], expected)
        self.assertEqual(list(rows[0]), ["job", "protocol", "size", "repeat", "cpu", "category",
                                         "value", "percent"])

    def test_plain_layout_equals_gem5s(self):
        def lines(text):
            return [line for line in text.splitlines() if not line.endswith(" 0.00%")]

        printed = self.call("-j", JOBS, "-c", "--format", "plain").stdout
        expected = (DATA / "netsweep" / "categories-client.txt").read_text()
        self.assertEqual(lines(printed), lines(expected))

    def test_output_is_the_same_for_any_thread_count(self):
        outputs = {self.call("-j", JOBS, "--format", "csv", "--threads", n).stdout
                   for n in (1, 2, 7)}
        self.assertEqual(len(outputs), 1)

    def test_breakdown_for_people_is_one_row_a_job(self):
        for name, frame in (("text", 1), ("markdown", 2), ("latex", 6)):
            lines = self.call("-j", JOBS, "-b", "--format", name).stdout.splitlines()
            self.assertEqual(len(lines), 30 + frame, name)


class Views(CliTest):
    def setUp(self):
        super().setUp()
        self.write("run/profile.sys.cpu.dat", dat_text(STACKS, SAMPLES))

    def costs(self, *flags):
        return {row["symbol"]: (int(row["self"]), int(row["total"]))
                for row in self.rows("run", *flags)}

    def categories(self, *flags):
        rows = self.rows("run", "-c", *flags)
        return {row["category"]: int(row["value"]) for row in rows if row["value"] != "0"}

    def test_recursion_counts_each_sample_once(self):
        self.assertEqual(self.costs(), {"top": (0, 100), "main": (10, 80), "f": (50, 65),
                                        "g": (20, 20), "cpu_idle": (20, 20)})
        rows = by(self.rows("run"), "symbol")
        self.assertEqual((rows["top"]["total_pct"], rows["f"]["total_pct"]), ("100", "65"))
        self.assertEqual(rows["f"]["calls"], "")

    def test_pc_samples_are_flat(self):
        rows = self.rows("run", "-p")
        self.assertEqual([(row["symbol"], row["self_pct"], row["total"]) for row in rows],
                         [("cpu_idle", "50", ""), ("memcpy", "37.5", ""), ("f", "12.5", "")])
        self.assertEqual(self.categories("-p"), {"copy": 3, "other": 1, "idle": 4})

    def test_no_idle_leaves_it_out_of_the_total(self):
        rows = by(self.rows("run", "-c", "-i"), "category")
        self.assertNotIn("idle", rows)
        self.assertEqual(rows["other"]["percent"], "100")
        self.assertEqual(self.costs("-i")["top"], (0, 80))
        self.assertEqual(self.rows("run", "-p", "-i")[0]["self_pct"], "75")

    def test_focus_ignore_hide_and_roi(self):
        self.assertEqual(self.costs("--focus", "^g$"),
                         {"top": (0, 20), "main": (0, 20), "f": (0, 15), "g": (20, 20)})
        self.assertEqual(self.costs("--ignore", "^f$|idle"),
                         {"top": (0, 15), "main": (10, 15), "g": (5, 5)})
        self.assertEqual(self.costs("--hide", "^f$")["main"], (60, 80))
        self.assertEqual(self.costs("--roi", "f"), {"f": (50, 65), "g": (15, 15)})
        self.assertIn("needs call stacks", self.refusal("run", "-p", "--hide", "f"))

    def test_sort_and_limit(self):
        def order(*flags):
            return [row["symbol"] for row in self.rows("run", *flags)]

        self.assertEqual(order("--sort", "total", "-n2"), ["top", "main"])
        self.assertEqual(order("--sort", "name"), ["cpu_idle", "f", "g", "main", "top"])
        self.assertEqual(order("-n", 1), ["f"])

    def test_only_text_has_a_default_limit(self):
        self.write("wide/profile.cpu.dat", dat_text({f"fn{i}": i + 1 for i in range(30)}))
        self.assertEqual(self.call("wide").stdout.count(" fn"), 10)
        self.assertEqual(self.call("wide", "-n", 0).stdout.count(" fn"), 30)
        self.assertEqual(len(self.rows("wide")), 31)

    def test_tree(self):
        rows = [(int(row["depth"]), row["symbol"], int(row["total"]))
                for row in self.rows("run", "--tree")]
        self.assertEqual(rows, [(0, "top", 100), (1, "main", 80), (2, "f", 65), (3, "f", 45),
                                (4, "g", 15), (2, "g", 5), (1, "cpu_idle", 20)])

    def test_callers(self):
        rows = [(row["relation"], row["symbol"], int(row["total"]))
                for row in self.rows("run", "--callers", "g")]
        self.assertEqual(rows, [("caller", "f", 15), ("caller", "main", 5), ("function", "g", 20)])
        self.assertIn("no profile has a function 'h'", self.refusal("run", "--callers", "h"))

    def test_text_file_has_every_row_in_the_plain_layout(self):
        self.assertEqual(self.call("run", "-t").stdout, "run/profile.sys.cpu.txt\n")
        self.assertEqual((self.dir / "run/profile.sys.cpu.txt").read_text(),
                         "run\nf         50.00%\ncpu_idle  20.00%\ng         20.00%\n"
                         "main      10.00%\ntop       0.00%\n\n")

    def test_extension_implies_the_format(self):
        self.call("run", "-o", "out.json")
        first = json.loads((self.dir / "out.json").read_text())[0]
        self.assertEqual(first, {"job": "run", "cpu": "sys.cpu", "symbol": "f", "self": 50,
                                 "total": 65, "self_pct": 50, "total_pct": 65, "calls": None})
        self.call("run", "-o", "out.tex")
        self.assertIn("cpu\\_idle", (self.dir / "out.tex").read_text())

    @needs_program("zstd")
    def test_compressed_piped_and_windows_files_read_the_same(self):
        text = dat_text(STACKS, SAMPLES).encode()
        zstd = subprocess.run(["zstd", "-c"], input=text, capture_output=True, check=True).stdout
        forms = [gzip.compress(text[:50]) + gzip.compress(text[50:]), zstd,
                 b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n") + b"\r\n\r\n"]
        for form in forms:
            rows = self.rows("-f", "-", "--strict", stdin=form)
            self.assertEqual(by(rows, "symbol")["f"]["total"], "65")

    def test_a_compressed_twin_is_not_counted_twice(self):
        plain = (self.dir / "run/profile.sys.cpu.dat").read_bytes()
        self.write("run/profile.sys.cpu.dat.gz", gzip.compress(plain))
        self.assertEqual(self.costs("--merge-cpus", "--strict")["top"], (0, 100))

    def test_jobs_that_read_one_directory_get_a_warning(self):
        self.write("same.yaml", "dir: run\ngroups: [{name: seed, options: [1, 2]}]")
        self.assertIn("'1' and '2' both read this one run", self.call("-j", "same.yaml").stderr)

    def test_counts_are_exact_to_64_bits(self):
        self.write("big/profile.cpu.dat", dat_text({"f": 2**63 - 2, "g": 1}))
        self.assertEqual(by(self.rows("big"), "symbol")["top"]["total"], str(2**63 - 1))

    def test_cpp_names_are_demangled(self):
        self.write("cpp/profile.cpu.dat", dat_text({"_ZN1a1bEi": 2, "i": 1}))
        self.assertEqual(set(by(self.rows("cpp"), "symbol")), {"a::b(int)", "i", "top"})
        self.assertIn("_ZN1a1bEi", self.call("cpp", "--no-demangle").stdout)


class Cpus(CliTest):
    def setUp(self):
        super().setUp()
        names = ["a.cpu01", "a.cpu10", "a.switch_cpus1", "a.p.cores2.core", "a.cpu", "a2.cpu"]
        for count, name in enumerate(names, 1):
            self.write(f"run/profile.{name}.dat", dat_text({"f": count}))

    def cpus(self, *flags):
        return [row["cpu"] for row in self.rows("run", "-n", 1, *flags)]

    def test_a_cpus_number_is_the_last_in_its_name(self):
        self.assertEqual(self.cpus("-C", "1"), ["a.cpu01", "a.switch_cpus1"])
        self.assertEqual(self.cpus("-C", "0,2"), ["a.cpu", "a.p.cores2.core", "a2.cpu"])

    def test_a_system_owns_names_up_to_a_dot(self):
        self.assertEqual(self.cpus("--system", "a2"), ["a2.cpu"])
        self.assertEqual(self.rows("run", "--system", "a", "--merge-cpus")[0]["self"], "15")
        self.assertIn("it has: a.cpu,", self.refusal("run", "--system", "b"))

    def test_a_cpu_that_was_asked_for_is_missed(self):
        self.assertIn("no profile of CPU 7", self.call("run", "-C", "1,7").stderr)

    def test_a_sum_that_lost_a_cpu_is_not_shown(self):
        self.write("run/profile.a.cpu.dat", ">>>PC data\n")
        self.refusal("run", "--merge-cpus")


class OddSymbols(CliTest):
    NAMES = ['a"b', "c\\", "<d>&", "{e|f}", "g,h", "=1+1", "-x", "@y", "+z",
             "caf\udce9", "esc\x1b["]

    def setUp(self):
        super().setUp()
        self.write("=job/profile.cpu.dat", dat_text(dict.fromkeys(self.NAMES, 1)))

    def test_csv_keeps_text_and_no_formula(self):
        rows = self.rows("=job")
        self.assertEqual(set(by(rows, "symbol")), {
            'a"b', "c\\", "<d>&", "{e|f}", "g,h", "'=1+1", "'-x", "'@y", "'+z", "caf\\xe9",
            "esc\\x1b[", "top"})
        self.assertEqual(rows[0]["job"], "'=job")
        self.assertNotRegex(self.call("=job", "--format", "tsv").stdout, r"(?m)(^|\t)[-=+@]")

    def test_json_is_valid(self):
        rows = json.loads(self.call("=job", "--format", "json").stdout)
        self.assertLessEqual(set(self.NAMES[:-2]), set(by(rows, "symbol")))

    def test_markdown_keeps_its_columns(self):
        for line in self.call("=job", "--format", "markdown").stdout.splitlines():
            self.assertEqual(len(re.findall(r"(?<!\\)\|", line)), 9, line)
            self.assertNotIn("<", line)

    def test_text_has_no_control_characters(self):
        self.assertNotIn("\x1b", self.call("=job", "-n", 0).stdout)


class Scale(CliTest):
    def check(self, children_of, count):
        lines = [">>>PC data\n>>>function data\n"]
        for node in range(count):
            children = "".join(f"{child:x} " for child in children_of(node) if child < count)
            lines.append(f"{node:x} fn{node % 50021} 1 {children}\n")
        self.write("run/profile.cpu.dat", "".join(lines))
        limits = {"preexec_fn": caps(megabytes=1000, cpu_seconds=60)}
        first = self.rows("run", "--sort", "total", "-n", 1, **limits)[0]
        self.assertEqual((first["symbol"], int(first["total"])), ("fn0", count))
        for flags in (["-d", "-c"], ["-d", "--dot-style", "tree"], ["--tree"]):
            self.call("run", *flags, **limits)

    def test_a_chain_100000_deep(self):
        self.check(lambda node: [node + 1], 100_000)

    def test_two_million_nodes(self):
        self.check(lambda node: range(4 * node + 1, 4 * node + 5), 2_000_000)
