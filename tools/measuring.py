"""For the benchmarks: what a command costs, and tables to say so."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Sequence

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 3

Command = Sequence[object]


@dataclass
class Cost:
    cpu: float  # Seconds, child processes included.
    wall: float
    megabytes: float  # The peak of the largest process.
    output: str

    def json(self) -> Any:
        return json.loads(self.output)


def prepare(packages: str = "", targets: str = "") -> None:
    script = f'source tools/setup.sh; install_packages "${{build_packages[@]}}" time {packages}; build_targets gapsim {targets}'
    subprocess.run(["bash", "-ec", script], cwd=ROOT, check=True)


def measure(command: Command, status: int = 0) -> Cost:
    # A process inherits its parent's peak memory, so a small one, GNU time, stands between.
    began = time.monotonic()
    with subprocess.Popen(
        ["/usr/bin/time", "-q", "-f", "%M", "-o", "peak", *map(str, command)], stdout=subprocess.PIPE, text=True
    ) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, ending, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(ending) != status:
        sys.exit(f"failed: {command}")
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - began, int(Path("peak").read_text()) / 1024, output)


def race(*commands: Command, rounds: int = ROUNDS) -> list[Cost]:
    """Each command's fastest run. They take turns, so that a busy period slows them alike."""
    costs = [[measure(command) for command in commands] for _ in range(rounds)]
    return [min((turn[place] for turn in costs), key=lambda cost: cost.cpu) for place in range(len(commands))]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))
