"""Real processes on a real network stack, against a sweep of the same scenario. It needs root.

Every link and every rule of nftables is inside a network namespace that the test has made.
"""

import contextlib
import os
import re
import statistics
import subprocess
import time
from pathlib import Path

import pytest
from helpers import GAPSIM, ROOT, SCENARIOS, gapsim, rows, wait_for, write
from real_nodes import events, judge, node, running, stop, write_peers

SECONDS = 180
LOSS = 40

# The delay is about what a frame takes from one process to the next.
COMMON = {"duration": f"{SECONDS}s", "links": {"loss": f"{LOSS}%", "delay": "100us"}}
SITES = {
    # A small ring has so many gaps that a run with none would fail.
    "ssrmin": {"algorithm": "ssrmin", "nodes": 3, "hold": "10ms", "timer": {"period": "20ms"}},
    "rota": {
        "algorithm": "rota",
        "topology": "complete",
        "nodes": 5,
        "hold": "500ms",
        "timer": {"period": "50ms"},
        "timeout": "1s",
    },
}
COMPARED = {
    "ssrmin": {
        "moves": "moves",
        "messages_sent": "messages_sent",
        "gap_count": "gap_count",
        "blind_time_s": "gap_time_s",
    },
    "rota": {"handovers": "handovers", "messages_sent": "messages_sent", "gap_count": "gap_count"},
}


def new_namespace(stack):
    """Gives its process, and the words that run a command inside it."""
    holder = stack.enter_context(running("unshare", "--net", "sleep", 10 * SECONDS))
    wait_for(lambda: os.readlink(f"/proc/{holder.pid}/ns/net") != os.readlink("/proc/self/ns/net"))
    return holder.pid, ["nsenter", f"--net=/proc/{holder.pid}/ns/net"]


def shell(inside, script):
    subprocess.run([*inside, "sh", "-ec", script], check=True)


def lossy_network(stack, count):
    _, hub = new_namespace(stack)
    shell(hub, "ip link add name hub type bridge; ip link set dev hub up")
    for name in range(count):
        pid, inside = new_namespace(stack)
        shell(hub, f"ip link add name to{name} up master hub type veth peer name wire netns {pid}")
        shell(
            inside,
            f"""ip address add 192.0.2.{name + 1}/24 dev wire; ip link set dev wire up
            nft add table inet lossy
            nft add chain inet lossy input '{{ type filter hook input priority 0; }}'
            nft add rule inet lossy input meta l4proto udp numgen random mod 100 '<' {LOSS} drop""",
        )
        yield inside


@pytest.mark.parametrize("name", SITES)
def test_real_nodes_do_what_the_sweep_says(name):
    count = SITES[name]["nodes"]
    site = write({**COMMON, **SITES[name]}, sweep={"replications": 200})
    write_peers([(f"192.0.2.{each + 1}", 4700) for each in range(count)])
    logs = [f"{each}.csv" for each in range(count)]
    with contextlib.ExitStack() as stack:
        hosts = list(lossy_network(stack, count))
        nodes = [stack.enter_context(node(site, each, before=hosts[each])) for each in range(count)]
        wait_for(lambda: all("hears" in events(log) for log in logs))
        begun = time.time() + 2
        time.sleep(SECONDS + 4)
        for process in nodes:
            stop(process)
    real = judge(site, *logs, "--from", f"{begun:.3f}", "--to", f"{begun + SECONDS:.3f}")
    assert real["conforms"] is True
    loss = sum(link["lost"] for link in real["links"]) / sum(link["sent"] for link in real["links"])
    print(f"\n{name}: measured loss {loss:.1%}")
    assert loss == pytest.approx(LOSS / 100, abs=0.02)

    gapsim("sweep", site, "--out", "swept", "--no-plot")
    for key, metric in COMPARED[name].items():
        runs = [float(row[metric]) for row in rows("swept/runs.csv")]
        mean, spread = statistics.mean(runs), statistics.stdev(runs)
        print(f"{name}: {key} {real[key]:g} real; {mean:g} simulated, from {min(runs):g} to {max(runs):g}")
        # A process wakes a little after its alarm, which the model leaves out.
        assert abs(real[key] - mean) <= 4 * spread + 0.02 * mean
        assert real[key] > 0 or mean == 0


def test_the_manuals_five_processes():
    script = re.search(r"```sh\n(.*?)```", (ROOT / "docs/real-nodes.md").read_text(), re.S)[1]
    Path("scenarios").symlink_to(SCENARIOS)
    printed = subprocess.check_output(
        ["unshare", "--net", "bash", "-ec", f"ip link set dev lo up\n{script}"],
        env={**os.environ, "PATH": f"{Path(GAPSIM).parent}:{os.environ['PATH']}"},
        text=True,
        timeout=120,
    )
    print(printed)
    assert "the site was never blind" in printed and "Every log keeps to the rules" in printed
    assert [events(f"{each}.csv")[-1] == "stops" for each in range(5)] == [False, True, True, True, True]
