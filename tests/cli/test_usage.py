"""Help, the man page, completion, and what a terminal shows."""
import os
import pty
import re
import shlex
import subprocess
import time

from support import NETSWEEP, PROGRAM, CliTest, dat_text, needs_program

COMMANDS = ["profile", "jobs", "stats", "compare", "check", "report", "reduce", "convert",
            "annotate", "timings", "record", "init"]
FLAG_LINE = re.compile(r"(?m)^  (?:-(\w), |    )(--[\w-]+)")


class Usage(CliTest):
    def flags(self, command):
        return [name for _, name in FLAG_LINE.findall(self.call(command, "--help").stdout)]

    def test_version(self):
        self.assertRegex(self.call("--version").stdout, r"^stats-profile \d+\.\d+\.\d+\n$")

    def test_each_command_has_help_and_examples_with_real_flags(self):
        overview = self.call("--help").stdout
        for command in COMMANDS:
            self.assertRegex(overview, rf"\n  {command} ")
            text = self.call(command, "--help").stdout
            examples = re.findall(r"(?m)^  stats-profile (.*)", text)
            self.assertTrue(examples, command)
            for example in examples:
                words = shlex.split(example)
                end = next((i for i, w in enumerate(words) if w in ("--", "<", "|")), len(words))
                self.call(*words[:end], "--help")

    def test_help_leads_with_a_few_flags(self):
        for command in COMMANDS:
            text = self.call(command, "--help").stdout
            lead = text[:text.index("Examples:")]
            self.assertIn(len(FLAG_LINE.findall(lead)), range(2, 10), command)
            self.assertLessEqual(lead.count("\n"), 28, command)

    def test_no_command_has_a_flag_twice(self):
        for command in COMMANDS:
            found = FLAG_LINE.findall(self.call(command, "--help").stdout)
            spellings = [spelling for pair in found for spelling in pair if spelling]
            self.assertEqual(sorted(spellings), sorted(set(spellings)), command)

    def test_mistakes_get_advice(self):
        for arguments, message in (
            ("--fromat csv", "did you mean '--format'?"),
            ("--break", "did you mean '--breakdown'?"),
            ("-Z", "unknown flag '-Z'"),
            ("-n -1", "takes a whole number"),
            ("--format xml", "use one of: text, csv"),
            ("--limit", "needs a value"),
            ("--dot=yes", "takes no value"),
            ("jbos", "did you mean 'jobs'?"),
        ):
            self.assertIn(message, self.refusal(*arguments.split()))

    def test_a_directory_named_like_a_command(self):
        self.write("stats/profile.cpu.dat", dat_text({"f": 1}))
        self.assertEqual(self.rows("./stats")[0]["job"], "stats")

    @needs_program("man")
    def test_the_man_page_has_every_flag_and_no_warning(self):
        page = self.write("page.1", self.call("--man").stdout)
        result = subprocess.run(["man", "--warnings", "-l", page], capture_output=True, text=True,
                                env={**os.environ, "LC_ALL": "C.UTF-8", "MANWIDTH": "120"})
        self.assertEqual(result.stderr, "")
        for command in COMMANDS:
            section = re.search(rf"(?ms)^{command.upper()}\n(.*?)^[A-Z]", result.stdout)[1]
            for flag in self.flags(command):
                self.assertIn(flag, section)

    def test_bash_completion(self):
        script = self.call("--completion", "bash").stdout

        def complete(*words):
            line = (f"COMP_WORDS=(stats-profile {shlex.join(words)}); COMP_CWORD={len(words)};"
                    '_stats_profile; echo "${COMPREPLY[@]}"')
            return subprocess.check_output(["bash", "-c", script + line], text=True).split()

        self.assertEqual(complete("co"), ["compare", "convert"])
        self.assertEqual(complete("--sort", "t"), ["total"])
        for command in COMMANDS:
            self.assertCountEqual(complete(command, "--"), ["--help", *self.flags(command)])

    @needs_program("zsh")
    def test_zsh_completion(self):
        self.write("_stats-profile", self.call("--completion", "zsh").stdout)
        self.write("drive.zsh", f"""
            zmodload zsh/zpty
            zpty shell zsh -f -i
            zpty -w shell 'fpath=({self.dir} $fpath); autoload compinit; compinit -u -D'
            zpty -w shell $'alias stats-profile=echo; setopt complete_aliases'
            zpty -w shell $'stats-profile jobs --jobf\\tx --format mark\\t END$((1+1))'
            zpty -r shell shown '*END2*' && print -r -- $shown""")
        shown = subprocess.check_output(["zsh", "drive.zsh"], cwd=self.dir, timeout=120)
        self.assertIn(b"jobs --jobfile=x --format markdown END2", shown)

    @needs_program("localedef")
    def test_numbers_ignore_a_locale_with_decimal_commas(self):
        if subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", self.dir / "de_DE.UTF-8"],
                          capture_output=True).returncode:
            self.skipTest("the sources of locales are not installed")
        german = {**os.environ, "LOCPATH": str(self.dir), "LC_ALL": "de_DE.UTF-8"}
        self.assertEqual(subprocess.check_output(["locale", "decimal_point"], env=german), b",\n")
        for flags in (["-b"], ["--format", "csv"], ["-D", "-", "-T", "0.5"]):
            arguments = ["-j", NETSWEEP / "jobs.yaml", "--include", "tcp:64:r1", *flags]
            self.assertEqual(self.call(*arguments, env=german).stdout, self.call(*arguments).stdout)


class Terminal(CliTest):
    def shown(self, feed, **environment):
        screen, terminal = pty.openpty()
        process = subprocess.Popen([PROGRAM, "-f", "-"], stdin=subprocess.PIPE, stdout=terminal,
                                   stderr=terminal, env={"TERM": "xterm", **environment})
        feed(process.stdin)
        process.stdin.close()
        self.assertEqual(process.wait(), 0)
        os.write(terminal, b"\0")
        text = b""
        while not text.endswith(b"\0"):
            text += os.read(screen, 65536)
        os.close(screen)
        os.close(terminal)
        return text

    def test_colour_only_without_no_color(self):
        def feed(pipe):
            pipe.write(dat_text({"f": 1}).encode())

        self.assertIn(b"\033[1m", self.shown(feed))
        self.assertNotIn(b"\033[1m", self.shown(feed, NO_COLOR="1"))

    def test_long_work_shows_progress(self):
        def feed(pipe):
            pipe.write(b">>>PC data\n" + b"f 1\n" * 100_000)  # more than a pipe holds
            pipe.flush()
            time.sleep(0.7)
            pipe.write(dat_text({"f": 1}).encode())

        self.assertRegex(self.shown(feed), rb"0 of 1 runs, \d+ MB read")
