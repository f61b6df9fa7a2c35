"""Real nodes for a test, which are stopped when it ends."""

import contextlib
import json
import socket
import subprocess
from pathlib import Path

from helpers import GAPSIM, gapsim, rows

KEY = b"a key that only these tests use"


def write_peers(endpoints):
    lines = [f"{name},{address},{port}\n" for name, (address, port) in enumerate(endpoints)]
    Path("peers.csv").write_text("name,address,port\n" + "".join(lines))
    Path("site.key").write_bytes(KEY + b"\n")


def bound_socket():
    own = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    own.bind(("127.0.0.1", 0))
    own.settimeout(120)
    return own


def node_arguments(scenario, name):
    return ["node", scenario, "--name", str(name), "--peers", "peers.csv", "--key-file", "site.key"]


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def node(scenario, name, *arguments, before=(), log=None, **options):
    log = log or f"{name}.csv"
    return running(*before, GAPSIM, *node_arguments(scenario, name), "--log", log, *arguments, **options)


def stop(process):
    """Gives what it said."""
    process.terminate()
    said = process.communicate(timeout=120)[1]
    assert process.returncode == 0, said
    return said


def events(log):
    return [row["event"] for row in rows(log)] if Path(log).exists() else []


def judge(scenario, *arguments, status=0):
    return json.loads(gapsim("judge", scenario, *arguments, "--json", status=status).stdout)
