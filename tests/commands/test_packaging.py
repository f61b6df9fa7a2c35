"""The man page and bash's completion, which both follow the program's help."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import GAPSIM, ROOT, gapsim

PACKAGING = ROOT / "tools" / "packaging"


def complete(*words):
    script = (
        'source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _gapsim "$1" "${!#}"; echo "${COMPREPLY[@]}"'
    )
    command = ["bash", "-c", script, "bash", PACKAGING / "completion.bash", GAPSIM, *words]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()


@pytest.mark.parametrize(
    "words, expected",
    [
        (["r"], ["run", "report"]),
        (["--v"], ["--version"]),
        (["run", "ring.json", "--s"], ["--set", "--seed", "--summary-only", "--strict"]),
        (["init", "camera-r"], ["camera-ring"]),
        (["run", "ri"], []),  # Bash then offers files.
    ],
)
def test_completion(words, expected):
    assert complete(*words) == expected


def test_the_man_page_has_every_flag_of_every_command():
    subprocess.run([sys.executable, "-B", PACKAGING / "man_page.py", GAPSIM, "gapsim.1"], check=True)
    sections = Path("gapsim.1").read_text().replace("\\-", "-").replace("\\&", "").split(".SS gapsim ")[1:]
    assert [section.split()[0] for section in sections] == [word for word in complete("") if word.isalpha()]
    for section in sections:
        flags = re.findall(r"^  (--[a-z-]+)", gapsim(section.split()[0], "--help").stdout, re.M)
        assert re.findall(r"^\.B (--[a-z-]+)", section, re.M) == flags
