"""Builds stats-profile.

    scons                 the program and the recorder, in build/
    scons tests           the unit tests too
    scons install         under PREFIX (/usr/local), staged in DESTDIR if that is given
    scons VARIANT=asan    one of VARIANTS, in build/asan/

CC, CXX, CPPFLAGS, CFLAGS, LDFLAGS and PKG_CONFIG_PATH come from the environment. CFLAGS also
apply to the one C++ file.
"""
import os
import shlex
import subprocess
from pathlib import Path
from typing import Any

from SCons.Script import ARGUMENTS, COMMAND_LINE_TARGETS, Environment, Exit, SetOption

VERSION = "2.0.0"
LIBRARIES = "glib-2.0 yaml-0.1 libisal libzstd simdjson libdw libprotobuf-c"
WARNINGS = "-Wall -Wextra -Wconversion -Wshadow -Wvla"
CHECKED = "-O1 -g1 -fno-omit-frame-pointer -fno-sanitize-recover=all"
VARIANTS = {  # name: (compiler flags, sanitizers)
    "release": ("-O2", ""),
    "strict": ("-O2 -Werror", ""),
    "asan": (CHECKED, "address,undefined"),
    "tsan": (CHECKED, "thread"),
    "fuzz": (CHECKED, "address,undefined,fuzzer-no-link"),
}

variant = ARGUMENTS.get("VARIANT", "release")
if variant not in VARIANTS:
    Exit(f"unknown VARIANT '{variant}'; use one of: {', '.join(VARIANTS)}")
out = "build" if variant == "release" else f"build/{variant}"


def files(*patterns: str) -> list[str]:
    return sorted(str(path) for pattern in patterns for path in Path().glob(pattern))


def from_environment(*names: str) -> list[str]:
    return [word for name in names for word in shlex.split(os.environ.get(name, ""))]


def add_libraries(env: Any, names: str) -> None:
    """Their headers count as system headers, so that our warnings are about our code."""
    try:
        env.ParseConfig(f"pkg-config --libs {names}")
        flags = env.backtick(f"pkg-config --cflags {names}")
    except OSError:
        Exit("A library is missing; './dev setup' installs what the build needs.")
    env.Append(CCFLAGS=shlex.split(f" {flags}".replace(" -I", " -isystem")))


def objects(env: Any, sources: list[str]) -> list[Any]:
    return [env.Object(f"{out}/obj/{Path(source).with_suffix('.o')}", source) for source in sources]


def write_embedded(target: list[Any], source: list[Any], env: Any) -> None:
    """The table that util/embedded.h declares."""
    lines = ['#include "util/embedded.h"', "const SpEmbeddedFile sp_embedded_files[] = {"]
    for node in source:
        text = "".join(f"\\{byte:03o}" for byte in node.get_contents())
        lines.append(f'    {{"{node}", "{text}"}},')
    lines.append("    {NULL, NULL},\n};\n")
    Path(str(target[0])).write_text("\n".join(lines))


def write_suites(target: list[Any], source: list[Any], env: Any) -> None:
    """tests/unit/test_NAME.c defines sp_NAME_suite(); this lists them for the runner."""
    names = [Path(path).stem.removeprefix("test_") for path in source[0].read()]
    Path(str(target[0])).write_text("".join(f"SUITE({name})\n" for name in names))


def write_printed(target: list[Any], source: list[Any], env: Any) -> None:
    """What the program prints when given env["ARGUMENTS"]."""
    command = [source[0].abspath, *env["ARGUMENTS"]]
    Path(str(target[0])).write_bytes(subprocess.check_output(command))


def add_install(env: Any, program: Any, recorder: Any) -> None:
    def setting(name: str, default: str) -> str:
        return str(ARGUMENTS.get(name, os.environ.get(name, default)))

    def printed(name: str, *arguments: str) -> Any:
        action = env.Action(write_printed, "generate $TARGET")
        return env.Command(f"{out}/generated/{name}", program, action, ARGUMENTS=arguments)

    prefix = os.path.abspath(os.path.expanduser(setting("PREFIX", "/usr/local")))
    top = os.path.expanduser(setting("DESTDIR", "")) + prefix
    layout = {
        "bin/stats-profile": program,
        "lib/stats-profile/libstats-profile-record.so": recorder,
        "share/man/man1/stats-profile.1": printed("stats-profile.1", "--man"),
        "share/bash-completion/completions/stats-profile": printed("bash", "--completion", "bash"),
        "share/zsh/site-functions/_stats-profile": printed("zsh", "--completion", "zsh"),
    }
    manual = files("README.md", "CHANGELOG.md", "LICENSE", "docs/*.md",
                   "docs/images/*.png", "docs/images/*.svg")
    for path in manual + files("configs/rules/*.yaml", "configs/stats/*.yaml"):
        layout[f"share/doc/stats-profile/{path}"] = path
    for place, source in layout.items():
        env.Alias("install", env.InstallAs(env.fs.File(f"{top}/{place}"), source))


optimisation, sanitizers = VARIANTS[variant]
plain = Environment(
    ENV=os.environ,
    CC=os.environ.get("CC", "clang" if variant == "fuzz" else "cc"),
    CXX=os.environ.get("CXX", "clang++" if variant == "fuzz" else "c++"),
    CFLAGS=["-std=c11", "-Wstrict-prototypes", "-Wmissing-prototypes"],
    CXXFLAGS=["-std=c++17"],
    CCFLAGS=shlex.split(f"-g -pthread {optimisation} {WARNINGS}")
    + from_environment("CPPFLAGS", "CFLAGS"),
    CPPDEFINES=["_GNU_SOURCE", ("_FILE_OFFSET_BITS", 64)],
    CPPPATH=["#", f"#{out}/generated"],
    LINKFLAGS=["-pthread"] + from_environment("LDFLAGS"),
    tools=["gcc", "g++", "gnulink", "install", "compilation_db"],
)
os.makedirs(out, exist_ok=True)
plain.SConsignFile(f"{out}/signatures")
SetOption("num_jobs", len(os.sched_getaffinity(0)))
if not ARGUMENTS.get("VERBOSE"):
    plain.Replace(CCCOMSTR="cc $SOURCE", SHCCCOMSTR="cc $SOURCE", CXXCOMSTR="c++ $SOURCE")
    plain.Replace(LINKCOMSTR="link $TARGET", SHLINKCOMSTR="link $TARGET")

env = plain.Clone()
env.Append(CPPDEFINES=[("SP_VERSION", f'\\"{VERSION}\\"')])
env.Append(CPPDEFINES=[("GLIB_VERSION_MIN_REQUIRED", "GLIB_VERSION_2_68")])
env.Append(CPPDEFINES=[("GLIB_VERSION_MAX_ALLOWED", "GLIB_VERSION_2_68")])
add_libraries(env, LIBRARIES)
env.Append(LIBS=["m"])
if sanitizers:
    env.Append(CCFLAGS=[f"-fsanitize={sanitizers}"], LINKFLAGS=[f"-fsanitize={sanitizers}"])

embedded = files("configs/rules/*.yaml", "configs/stats/*.yaml", "stats/view/assets/*.*")
generated = env.Command(
    f"{out}/generated/embedded.c", embedded, env.Action(write_embedded, "embed $TARGET")
)
for proto in files("stats/**/*.proto"):
    stem = f"{out}/generated/{Path(proto).with_suffix('')}"
    command = f"protoc-c --c_out={out}/generated $SOURCE"
    generated += env.Command([f"{stem}.pb-c.c", f"{stem}.pb-c.h"], proto, command)[:1]

recorder_sources = files("stats/record/*.c")
main_source = "stats/cli/main.c"
all_sources = files("util/*.c", "util/*.cpp", "jobs/*.c", "stats/**/*.c")
core_sources = sorted(set(all_sources) - {main_source, *recorder_sources})
core = objects(env, core_sources) + env.Object(generated)
program = env.Program(f"{out}/stats-profile", objects(env, [main_source]) + core)

# The recorder is loaded into users' programs, so it has libc only, and never a sanitizer.
recorder_objects = [
    plain.SharedObject(f"{out}/obj/{Path(source).with_suffix('.os')}", source)
    for source in recorder_sources
]
recorder = plain.SharedLibrary(f"{out}/stats-profile-record", recorder_objects, LIBS=["dl"])
programs = program + recorder
env.Default(programs)
if "install" in COMMAND_LINE_TARGETS:
    add_install(env, program, recorder)

if env.backtick("pkg-config --exists check && echo found || true"):
    test_env = env.Clone()
    add_libraries(test_env, "check")
    test_env.Command(
        f"{out}/generated/suites.inc",
        env.Value(files("tests/unit/test_*.c")),
        env.Action(write_suites, "list $TARGET"),
    )
    unit = test_env.Program(f"{out}/unit-tests", objects(test_env, files("tests/unit/*.c")) + core)
    env.Alias("tests", programs + unit)

for source in files("tests/fuzz/fuzz_*.c"):
    fuzzer = env.Program(
        f"{out}/{Path(source).stem}",
        objects(env, [source, "tests/fuzz/fuzz.c"]) + core,
        LINKFLAGS=env["LINKFLAGS"] + ["-fsanitize=fuzzer"],
    )
    env.Alias("fuzzers", fuzzer)

env.Alias("database", env.CompilationDatabase(f"{out}/compile_commands.json"))
