"""Runs the commands on a page of the manual, in order, as a reader would type them."""

import os
import re
import subprocess
from pathlib import Path

from helpers import GAPSIM, ROOT

# A command is indented, or stands alone in a table's cell. A `text` block is part of what the last one printed.
STEP = re.compile(r"^ {4,}((?:tools/)?gapsim .*)|\| `((?:gapsim|build/)[^`]*)` \||^```text\n((?s:.*?))^```", re.M)


def follow(page):
    """Returns how many commands there were."""
    for name, target in (
        ("scenarios", ROOT / "scenarios"),
        ("build", Path(GAPSIM).parent),
        ("tools", Path(GAPSIM).parent),
    ):
        Path(name).symlink_to(target)
    environment = {**os.environ, "PATH": f"{Path(GAPSIM).parent}:{os.environ['PATH']}"}
    count, printed = 0, ""
    for indented, in_table, expected in STEP.findall(page.read_text()):
        if expected:
            assert all(line in printed for line in expected.splitlines() if line.strip() != "..."), printed
            continue
        command = indented or in_table
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command], env=environment, capture_output=True, text=True
        )
        assert done.returncode in (
            (0, 1, 3)
            if "--random" in command
            else (0, 1)
            if "gapsim check" in command or "--strict" in command
            else (0,)
        ), (
            command,
            done.stderr,
        )
        count, printed = count + 1, done.stdout + done.stderr
    return count
