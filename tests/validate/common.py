"""What the parts of the validation share: paths, running programs, and the table of results."""
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
GUESTS = HERE.parent / "data/guest"


def run(*command: object, **options: Any) -> str:
    """Returns the command's output, or ends the validation with its errors."""
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, errors="replace",
                          stdin=None if "input" in options else subprocess.DEVNULL, **options)
    if done.returncode:
        errors = done.stderr.partition("--- BEGIN LIBC BACKTRACE")[0]
        raise SystemExit(f"validate: failed: {' '.join(words)}\n{errors[-2000:]}")
    return str(done.stdout)


@dataclass
class Setting:
    """`runs` keeps downloads and simulations. `faults` is how many wrong answers to list."""

    program: Path
    gem5: Path | None
    runs: Path
    faults: int


@dataclass
class Figure:
    """A measured percentage, and the range in which it must lie."""

    name: str
    value: float
    at_least: float = 0
    at_most: float = 100

    def passes(self) -> bool:
        return self.at_least <= self.value <= self.at_most

    def __str__(self) -> str:
        goal = ""
        if self.at_least > 0:
            goal = f"at least {self.at_least:g}%"
        elif self.at_most < 100:
            goal = f"at most {self.at_most:g}%"
        verdict = "" if self.passes() else "MISSED"
        return f"{self.name:64} {self.value:8.3f}%  {goal:15} {verdict}".rstrip()
