"""The manual's commands work, the outputs that it shows are real, and its links lead somewhere."""
import os
import re
import shutil
import subprocess

from support import BUILD, EXAMPLES, ROOT, CliTest, needs_program

README = ROOT / "README.md"
DOCS = sorted((ROOT / "docs").glob("*.md"))
PAGES = [README, ROOT / "CHANGELOG.md", *DOCS]

# A block of commands, and perhaps right after it the output of the last of them.
EXAMPLE = re.compile(r"(?m)^```sh\n([^`]*)^```\n(?:\n```text\n([^`]*)^```)?")


def examples_of(page):
    """Each command that runs the program, with the output that the page shows for it, or ''."""
    for block, shown in EXAMPLE.findall(page.read_text()):
        commands = re.findall(r"(?m)^stats-profile.*", block.replace("\\\n", " "))
        for command in commands:
            yield command, shown if command is commands[-1] else ""


def pattern_of(shown):
    """A page may wrap lines and narrow columns. A line of ... stands for lines left out."""
    parts = (r"\s+".join(map(re.escape, part.split())) for part in re.split(r"(?m)^\.\.\.$", shown))
    return r"(?ms)\A\s*" + r"$.*^\s*".join(parts).removeprefix("$").removesuffix(r"^\s*") + r"\s*\Z"


def anchors_of(page):
    prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"(?m)^#+ (.*)", prose)}


def links_of(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        yield (page.parent / path).resolve() if path else page, anchor


class Manual(CliTest):
    @needs_program("dot")
    @needs_program("rsvg-convert")
    def test_example_commands_and_their_outputs(self):
        environment = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}
        n_shown = 0
        for page in PAGES:
            scratch = shutil.copytree(EXAMPLES, self.dir / page.stem)
            for command, shown in examples_of(page):
                with self.subTest(page=page.name, command=command):
                    result = subprocess.run(
                        ["bash", "-c", command], cwd=scratch, env=environment, text=True,
                        errors="replace", stdin=subprocess.DEVNULL, capture_output=True)
                    self.assertEqual(result.returncode, int("exits 1" in command), result.stderr)
                    if shown:
                        n_shown += 1
                        self.assertTrue(re.match(pattern_of(shown), result.stdout),
                                        f"the page shows\n{shown}\nbut it prints\n{result.stdout}")
        self.assertGreater(n_shown, 10)

    def test_the_tutorials_job_file_is_the_examples(self):
        shown, = re.findall(r"(?m)^```yaml\n([^`]*)", (ROOT / "docs/tutorial.md").read_text())
        self.assertIn(shown, (EXAMPLES / "cache-sweep/jobs.yaml").read_text())

    def test_links(self):
        for page in PAGES:
            for target, anchor in links_of(page):
                with self.subTest(page=page.name, target=target.name):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))

    def test_the_readme_leads_to_every_page(self):
        self.assertEqual(set(DOCS) - {target for target, _ in links_of(README)}, set())
