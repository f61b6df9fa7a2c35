"""These tests use gapsim as its users do: through the command line and the files."""

import contextlib
import csv
import json
import os
import sqlite3
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SCENARIOS = ROOT / "scenarios"
GAPSIM = str(Path(os.environ.get("GAPSIM", ROOT / "build" / "gapsim")).resolve())
SMALL = {"algorithm": "ssrmin", "nodes": 3, "duration": "2s", "links": {"loss": 0.3}}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def gapsim(*arguments, status=0, **options):
    done = subprocess.run([GAPSIM, *map(str, arguments)], capture_output=True, encoding="utf-8", timeout=600, **options)
    assert done.returncode == status, done.stderr
    return done


def write(scenario=SMALL, path="ring.json", **keys):
    Path(path).write_text(json.dumps({**scenario, **keys}))
    return path


def summary(scenario, *arguments):
    """Of a scenario given as a dict, or of a shipped one by its name."""
    path = write(scenario) if isinstance(scenario, dict) else SCENARIOS / f"{scenario}.json"
    return json.loads(gapsim("run", path, "--json", "--summary-only", *arguments).stdout)


def figures(scenario, *arguments):
    """The summary without its warnings, which speak of how a scenario was written."""
    return {key: value for key, value in summary(scenario, *arguments).items() if key != "warnings"}


def rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def nanoseconds(seconds):
    return round(float(seconds) * 1e9)


def contents(path):
    """A store's pages depend on the order in which runs ended, so it is compared by what it holds."""
    if path.name != "sweep.db":
        return path.read_bytes()
    with contextlib.closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as store:
        return [store.execute("PRAGMA user_version").fetchone(), *store.iterdump()]


def snapshot(folder):
    return {path.name: contents(path) for path in Path(folder).iterdir() if path.is_file()}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
