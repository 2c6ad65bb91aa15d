"""Fails if a file includes one from a layer that it may not depend on (see docs/design.md)."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

BASE = {"util", "jobs", "stats/profile", "stats/measure"}
READING = {"stats/format", "stats/trace"}
MAY_INCLUDE: dict[str, set[str]] = {
    "util": set(),
    "jobs": {"util"},
    "stats/record": set(),
    "stats/profile": {"util"},
    "stats/measure": {"util", "jobs", "stats/profile"},
    "stats/format": {"util", "stats/profile", "stats/measure"},
    "stats/trace": {"util", "jobs", "stats/profile", "stats/format"},
    "stats/launch": {"util", "stats/profile", "stats/format"},
    "stats/compare": BASE,
    "stats/sweep": BASE | READING,
    "stats/study": BASE | {"stats/compare", "stats/sweep"},
    "stats/view": BASE | {"stats/format", "stats/compare", "stats/sweep", "stats/study"},
    "stats/reduce": BASE | READING | {"stats/sweep"},
    "stats/cli": BASE | READING | {"stats/compare", "stats/sweep", "stats/study", "stats/reduce",
                                   "stats/launch", "stats/view"},
}

# Headers that only describe a file format, which its reader and its writer must agree on.
FORMAT_HEADERS = re.compile(r".*\.pb-c\.h|stats/record/layout\.h")


def layer_of(path: str) -> str:
    return next((layer for layer in MAY_INCLUDE if path.startswith(f"{layer}/")), path)


def violations(path: Path) -> list[str]:
    name = str(path.relative_to(ROOT))
    layer = layer_of(name)
    allowed = MAY_INCLUDE.get(layer, set()) | {layer}
    found = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        match = re.match(r'#\s*include "(.*)"', line)
        if not match:
            continue
        if layer_of(match[1]) not in allowed and not FORMAT_HEADERS.fullmatch(match[1]):
            found.append(f"{name}:{number}: {layer} may not include {match[1]}")
    return found


def main() -> int:
    paths = [path for top in ("util", "jobs", "stats") for path in (ROOT / top).rglob("*.[ch]")]
    found = [message for path in sorted(paths) for message in violations(path)]
    print("".join(f"{message}\n" for message in found), end="")
    return 1 if found or not paths else 0


if __name__ == "__main__":
    sys.exit(main())
