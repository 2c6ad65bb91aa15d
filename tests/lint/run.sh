#!/bin/bash
# Format, static analysis, strict warnings and the direction of includes. Run it as ./dev lint.
# --quick has the analyzer follow fewer paths through each function, in a seventh of the time.
set -euo pipefail
cd "$(dirname "$0")/../.."

path_budget=225000 # clang's own
[ "${1:-}" != --quick ] || path_budget=20000

sources() {
    find util jobs stats tests configs docs -path tests/data -prune -o -name "$1" -print | sort
}

echo "lint: layers"
python3 tests/lint/includes.py

echo "lint: C format"
{ sources '*.[ch]' && sources '*.cpp'; } | xargs clang-format --dry-run --Werror

echo "lint: compiler warnings"
scons -Q -s VARIANT=strict tests database

echo "lint: clang-tidy"
budget=(-Xclang -analyzer-config -Xclang "max-nodes=$path_budget")
{ sources '*.cpp' && sources '*.c'; } | grep -v ^configs/examples |
    xargs -P "$(nproc)" -n 8 clang-tidy -p build/strict --quiet "${budget[@]/#/--extra-arg=}" 2>&1 |
    sed '/warnings\? generated/d'

echo "lint: Python"
flake8 SConstruct tests
mypy --strict --cache-dir build/mypy --ignore-missing-imports SConstruct tests/bench tests/lint
mypy --strict --cache-dir build/mypy --ignore-missing-imports tests/validate # apart, as it too has a run.py

echo "lint: JavaScript"
tsc --noEmit --allowJs --checkJs --strict --target es2020 --lib es2020,dom,dom.iterable \
    stats/view/assets/*.js
NODE_PATH=/usr/share/nodejs eslint --format unix --no-eslintrc -c tests/lint/eslintrc.json \
    stats/view/assets

echo "lint: shell"
sources '*.sh' | xargs shellcheck -x dev .ci/run
