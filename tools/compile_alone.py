"""Compiles each source file and header of src/ alone, with the flags of its folder's target."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "src"


def first_include(file: Path) -> Path | None:
    found = re.search(r"^#include (\S+)", file.read_text(), re.M)
    return SOURCE / found[1].strip('"') if found else None


def commands(database: Path) -> list[str]:
    flags = {Path(entry["file"]): re.sub(r" -o .*", "", entry["command"]) for entry in json.loads(database.read_text())}
    by_folder = {file.parent: line for file, line in flags.items()}
    sources = sorted(SOURCE.rglob("*.cpp"))
    # A header that some source file includes first is compiled alone with that.
    headers = sorted(set(SOURCE.rglob("*.hpp")) - set(map(first_include, sources)))
    # It comes in through #include, since g++ warns of `#pragma once` in a main file.
    return [f"{flags[file]} -fsyntax-only {file}" for file in sources] + [
        f"{by_folder[file.parent]} -fsyntax-only -include {file} -x c++ /dev/null" for file in headers
    ]


if __name__ == "__main__":
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        statuses = list(pool.map(lambda line: subprocess.run(line, shell=True).returncode, commands(Path(sys.argv[1]))))
    print(f"{statuses.count(0)} of {len(statuses)} files compile alone")
    sys.exit(any(statuses))
