"""Compiles each source file and header of src/ alone, with the flags of its folder's target."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "src"
FMT, JSON = "fmt/format.h", "nlohmann/json.hpp"

# Most of the time goes to reading the same headers, so these sets are precompiled. A file is given the first that
# it includes in any case, so none can stand in for an include that it lacks.
COMMON = [
    ["scenario/read_scenario.hpp", FMT, JSON],
    ["scenario/read_scenario.hpp", FMT],
    ["scenario/read_scenario.hpp"],
    ["laws/trace.hpp", FMT, JSON],
    ["laws/trace.hpp", FMT],
    ["laws/scenario.hpp"],
    ["laws/trace.hpp"],
    ["text/wording.hpp", FMT],
    ["states/algorithm.hpp"],
    ["text/strings.hpp"],
]


def name_of(file: Path) -> str:
    """A file is included without its group."""
    parts = file.relative_to(SOURCE).parts
    return "/".join(parts if parts[0] in ("cli", "api", "field") else parts[1:])


FILES = {name_of(file): file for file in SOURCE.rglob("*.?pp")}


@cache
def includes(name: str) -> list[str]:
    return re.findall(r'^#include ["<](.*)[">]', FILES[name].read_text(), re.M) if name in FILES else []


@cache
def all_includes(name: str) -> set[str]:
    return set(includes(name)).union(*map(all_includes, includes(name)))


def succeeds(command: str) -> bool:
    return subprocess.run(command, shell=True).returncode == 0


class Build:
    """A build folder that was configured for clang, without unity builds."""

    def __init__(self, folder: Path):
        self.folder = folder
        entries = json.loads((folder / "compile_commands.json").read_text())
        self.commands = {Path(entry["file"]): re.sub(r" -o .*", "", entry["command"]) for entry in entries}
        self.by_folder = {file.parent: command for file, command in self.commands.items()}

    def command(self, name: str) -> str:
        own = self.commands.get(FILES[name]) or self.by_folder[FILES[name].parent]
        # Precompiled headers need -fPIC to be alike. Other builds give the warnings, and check the format strings.
        return f"{own} -fPIC -w -DFMT_CONSTEVAL="

    def precompile(self, number: int) -> bool:
        header = self.folder / f"common-{number}.hpp"
        header.write_text("".join(f"#include <{name}>\n" for name in COMMON[number]))
        return succeeds(f"{self.command(COMMON[number][0])} -fpch-instantiate-templates {header} -o {header}.pch")

    def compile(self, name: str) -> bool:
        fitting = [number for number, common in enumerate(COMMON) if all_includes(name).issuperset(common)]
        option = f"-include-pch {self.folder}/common-{fitting[0]}.hpp.pch" if fitting else ""
        return succeeds(f"{self.command(name)} {option} -fsyntax-only {FILES[name]}")


if __name__ == "__main__":
    build = Build(Path(sys.argv[1]).resolve())
    files = sorted(FILES)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(build.precompile, range(len(COMMON))))
        results += pool.map(build.compile, files)
    print(f"{results[len(COMMON) :].count(True)} of {len(files)} files compile alone")
    sys.exit(not all(results))
