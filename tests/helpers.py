"""What the tests share. They use gapsim as its users do: through the command line and the files."""


import contextlib
import csv
import json
import os
import re
import sqlite3
import subprocess
import time
from datetime import datetime, timedelta
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[1]
SCENARIOS = ROOT / "scenarios"
GAPSIM = str(Path(os.environ.get("GAPSIM", ROOT / "build" / "gapsim")).resolve())
SMALL = {"algorithm": "ssrmin", "nodes": 3, "duration": "2s", "links": {"loss": 0.3}}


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


def place_of(label, path):
    """In pixels from the top left."""
    found = re.search(
        rf"translate\(([-\d.]+),([-\d.]+)\)[^>]*>\s*<text>(<tspan[^>]*>)?{re.escape(label)}<", Path(path).read_text()
    )
    return float(found[1]), float(found[2])


def block(data, name):
    """The rows of one of a figure's data blocks."""
    body = re.search(rf"\${name} << END\n#.*?\n(.*?)END", Path(data).read_text(), re.S)[1]
    return [[float(cell) for cell in line.split()] for line in body.splitlines()]


def texts(svg):
    return [text for element in ElementTree.parse(svg).iter() if (text := (element.text or "").strip())]


def check(algorithm, nodes, model, *arguments, status=0):
    return json.loads(
        gapsim("check", algorithm, "--nodes", nodes, "--model", model, "--json", *arguments, status=status).stdout
    )


def replays(folder):
    """The summary of the saved counterexample, which both engines must agree on."""
    found = [
        json.loads(
            gapsim("run", f"{folder}/counterexample.json", "--json", "--summary-only", "--engine", engine).stdout
        )
        for engine in ("simgrid", "native")
    ]
    assert found[0]["fingerprint"] == found[1]["fingerprint"]
    assert "<svg" in Path(folder, "sequence.svg").read_text()
    gapsim("report", folder)
    return found[0]


VARY = {"algorithm": ["ssrmin", "ssrmin-fresh"], "links.loss": [0, "40%"], "links.delay.mean": ["1ms", "10ms"]}


def sweep(*arguments, vary=VARY, replications=3, out="s", status=0, **keys):
    write(sweep={"replications": replications, "vary": vary}, **{"duration": "20s", **keys})
    return gapsim("sweep", "ring.json", "--out", out, "--no-plot", *arguments, status=status)


def tables(folder):
    return Path(folder, "runs.csv").read_text(), Path(folder, "cells.csv").read_text()


def stored(folder):
    try:
        with sqlite3.connect(f"file:{folder}/sweep.db?mode=ro", uri=True) as store:
            return store.execute("SELECT count(*) FROM runs").fetchone()[0]
    except sqlite3.Error:
        return 0


K_STATE = (SCENARIOS / "k-state.lua").read_text()


def script(old="", new="", before=""):
    """K-state with one change. `before` goes on its first line, so that the others keep their numbers."""
    assert old in K_STATE
    Path("mine.lua").write_text(f"{before} {K_STATE.replace(old, new)}")
    return "mine.lua"


RTT = [10, 12, None, 14, 16, 18, 20, None]


START = datetime(2026, 2, 27, 23, 59, 56)


def inspect_log(text, *settings, status=0, name="link.log"):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    done = gapsim("inspect", name, "--json", *[word for each in settings for word in ("--set", each)], status=status)
    return {**json.loads(done.stdout), "said": done.stderr} if status == 0 else done.stderr


def log_figures(result):
    return result["samples"], result["loss"], result["mean_delay_s"], result["span_s"]


def ping_table(header, row):
    return (
        "\n".join([header, *filter(None, (row(i, rtt, START + timedelta(seconds=i)) for i, rtt in enumerate(RTT)))])
        + "\n"
    )


def linux(first=1, host="192.0.2.1", stamp=lambda i: "", lost=lambda seq: None):
    def line(i, rtt, _):
        seq = (first + i) % 65536
        return f"{stamp(i)}64 bytes from {host}: icmp_seq={seq} ttl=64 time={rtt} ms" if rtt else lost(seq)

    return ping_table(f"PING {host} ({host}) 56(84) bytes of data.", line) + (
        f"\n--- {host} ping statistics ---\n8 packets transmitted, 6 received, 25% packet loss, time 7009ms\n"
    )


def inspect_network(name, text, *arguments, status=0):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    done = gapsim("inspect", name, "--json", *arguments, status=status)
    return json.loads(done.stdout) if status == 0 else done.stderr
