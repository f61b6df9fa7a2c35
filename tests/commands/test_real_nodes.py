"""Real processes on loopback. Nothing here depends on how soon they run."""

import contextlib
import hmac
import json
import os
import re
import resource
import signal
import struct
import zlib
from pathlib import Path

import pytest
from helpers import GAPSIM, SCENARIOS, gapsim, rows, wait_for, write
from real_nodes import KEY, bound_socket, events, judge, node, node_arguments, running, stop, write_peers

ROTA = {
    "algorithm": "rota",
    "topology": "complete",
    "nodes": 4,
    "duration": "1.5s",
    "hold": "100ms",
    "timer": {"period": "20ms"},
    "timeout": "200ms",
    "links": {"loss": "10%", "delay": "2ms"},
    "device": {"wake_up": "20ms", "power_awake": "1W", "power_asleep": "1mW", "battery": "1Wh"},
}
CRASH = {"at": "400ms", "kind": "crash", "nodes": [3], "for": "400ms"}
UDP = ("--engine", "udp")


def over_udp(scenario, *arguments, **keys):
    return json.loads(gapsim("run", write(scenario, **keys), *UDP, "--out", "u", "--json", *arguments).stdout)


def judge_run(scenario="ring.json", log="u/device-logs.csv", *arguments, status=0):
    return judge(scenario, log, "--from", "0s", "--to", "1h", "--clock-error", "0", *arguments, status=status)


def steps(log, event):
    return [dict(word.split("=") for word in row["detail"].split()) for row in rows(log) if row["event"] == event]


@pytest.mark.parametrize("restart", ["kept", "blank"])
def test_rota_is_never_blind_through_one_crash(restart):
    result = over_udp(ROTA, faults=[{**CRASH, "restart": restart}])
    assert (result["engine"], result["repeatable"], result["blind_time_s"], result["fault_count"]) == (
        "udp",
        False,
        0,
        1,
    )
    judged = judge("ring.json", "u/device-logs.csv", "--strict")
    assert (judged["conforms"], judged["blind_time_s"]) == (True, 0)
    own = [row["event"] for row in rows("u/device-logs.csv") if row["node"] == "3"]
    assert (own.count("boot"), own.count("stops")) == (2, 1)
    assert [(row["node"], row["from_s"], row["to_s"]) for row in rows("u/spells.csv") if row["kind"] == "down"] == [
        ("3", "0.400000000", "0.800000000")
    ]
    gapsim("plot", "u", "--out", "again.svg")
    gapsim("report", "u")
    assert "not repeatable" in Path("u/report.html").read_text()
    assert "different result" in gapsim("run", "ring.json", *UDP, "--out", "u", status=2).stderr


def test_the_monitor_and_the_judge_agree_on_a_run_with_gaps():
    ring = {"algorithm": "dijkstra-k", "nodes": 3, "duration": "1s", "hold": "10ms", "links": {"loss": "30%"}}
    result = over_udp(ring, "--no-plot")
    judged = judge("ring.json", "u/device-logs.csv", "--from", "0s", "--to", "1s")
    assert judged["conforms"] and judged["moves"] == result["moves"]
    assert (judged["gap_count"], judged["blind_time_s"]) == (result["gap_count"], pytest.approx(result["gap_time_s"]))


@pytest.mark.parametrize(
    "keys",
    [
        {"algorithm": "herman", "nodes": 5, "start": "random"},
        {
            "algorithm": str(SCENARIOS / "depth-first.lua"),
            "topology": "complete",
            "nodes": 6,
            "start": "random",
        },
        {"algorithm": "baton", "topology": "line", "nodes": 4, "faults": [{**CRASH, "at": 0, "restart": "blank"}]},
        {"algorithm": "ssrmin-fresh", "nodes": 3, "links": {"capacity": 4, "order": "newest", "delay": "30ms"}},
    ],
    ids=["coins", "script", "join", "queues"],
)
def test_every_log_conforms(keys):
    over_udp({"duration": "600ms", "timer": {"period": "10ms"}, **keys}, "--no-plot")
    assert judge_run()["departures"] == []


def test_links_lose_delay_and_go_out_as_the_scenario_says():
    links = {"delay": "30ms", "overrides": [{"from": 0, "to": 1, "loss": "100%"}]}
    over_udp(ROTA, "--no-plot", duration="600ms", links=links, faults=[{"at": 0, "kind": "outage", "between": [2, 3]}])
    sent = {}
    for row in sorted(rows("u/device-logs.csv"), key=lambda row: row["time"]):
        step = dict(word.split("=") for word in row["detail"].split())
        if "sent" in step:
            sent[row["node"], step["sent"]] = float(step["at"][:-1])
        if row["event"] == "hears":
            assert step["from"] + row["node"] not in ("01", "23", "32")
            assert float(step["at"][:-1]) >= sent[step["from"], step["frame"]] + 0.03


def children_of(pid):
    return Path(f"/proc/{pid}/task/{pid}/children").read_text().split()


def is_alive(pid):
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_run_leaves_no_process_behind(how):
    with running(GAPSIM, "run", write(ROTA, duration="2min"), *UDP, "--summary-only") as run:
        wait_for(lambda: len(children_of(run.pid)) == 4)
        nodes = children_of(run.pid)
        run.send_signal(how)
        assert run.wait(120) == (130 if how == signal.SIGINT else -how)
    wait_for(lambda: not any(map(is_alive, nodes)))


@pytest.mark.parametrize(
    "keys, cause",
    [
        ({"radio": {"airtime": "1ms"}, "links": None}, "radio:"),
        ({"faults": [{"at": "1s", "kind": "corrupt", "nodes": [0]}]}, "cannot corrupt"),
        ({"links": {"duplication": "1%"}}, "links.duplication:"),
        ({"clock_drift": "1%"}, "clock_drift:"),
        ({"duration": "2d"}, "duration:"),
        ({"duration": "10min"}, "device.battery:"),
        ({"nodes": 101}, "100 at most"),
        ({"algorithm": "ssrmin", "topology": "star", "timeout": None}, "a tour"),
    ],
)
def test_what_udp_cannot_do_is_refused(keys, cause):
    scenario = {key: value for key, value in {**ROTA, **keys}.items() if value is not None}
    assert cause in gapsim("run", write(scenario), *UDP, status=2).stderr
    assert not Path("results").exists()


@contextlib.contextmanager
def site(listening=(), count=4, **keys):
    """Gives the test's own sockets, which stand in for the nodes that are `listening`, and every endpoint."""
    write(ROTA, nodes=count, **keys)
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(bound_socket()) for _ in range(count)]
        endpoints = [each.getsockname() for each in sockets]
        write_peers(endpoints)
        for name in set(range(count)) - set(listening):
            sockets[name].close()
        yield sockets, endpoints


def handed_over(log, times=2):
    return Path(log).exists() and Path(log).read_text().count("rule=1") >= times


def test_a_node_that_is_killed_and_started_again_is_heard():
    logs = [f"{name}.csv" for name in range(4)]
    with site(), contextlib.ExitStack() as stack:
        nodes = [stack.enter_context(node("ring.json", name, "--boot-file", f"{name}.boot")) for name in range(4)]
        wait_for(lambda: all(map(handed_over, logs)))
        begun = rows("1.csv")[-2]["time"]
        nodes[0].kill()
        nodes[0].wait()
        with open("0.csv", "a") as file:
            file.write(f"{begun[:13]}")
        nodes[0] = stack.enter_context(node("ring.json", 0, "--boot-file", "0.boot"))
        wait_for(lambda: Path("1.csv").read_text().count("from=0 boot=2 ") > 20)
        ended = rows("1.csv")[-2]["time"]
        for process in nodes:
            stop(process)
    result = judge("ring.json", *logs, "--from", begun, "--to", ended)
    assert (result["conforms"], len(result["cut_lines"]), result["blind_time_s"]) == (True, 1, 0)


def test_a_planted_bug_is_caught_at_its_first_step():
    text = (SCENARIOS / "k-state.lua").read_text()
    assert "+ 1" in text
    Path("good.lua").write_text(text)
    Path("bad.lua").write_text(text.replace("+ 1", "+ 2"))
    ring = {"nodes": 3, "duration": "1s", "hold": "5ms", "timer": {"period": "10ms"}}
    with site(count=3), contextlib.ExitStack() as stack:
        good, bad = (write(ring, f"{name}.json", algorithm=f"{name}.lua") for name in ("good", "bad"))
        nodes = [stack.enter_context(node(bad if name == 0 else good, name)) for name in range(3)]
        wait_for(lambda: handed_over("0.csv"))
        for process in nodes:
            stop(process)
    result = judge(good, "0.csv", "1.csv", "2.csv", "--to", "1h", "--strict", status=1)
    first = next(line for line, text in enumerate(Path("0.csv").read_text().splitlines(), 1) if "rule=" in text)
    assert result["conforms"] is False
    assert [(each["node"], each["line"], each["how"]) for each in result["departures"]] == [
        ("0", first, "it logged rule 1 and the state 2, where the rules give rule 1 and the state 1")
    ]


def test_a_camera_that_does_not_follow_its_token_departs_and_a_measured_loss_can_be_replayed():
    with site(listening=[3]), contextlib.ExitStack() as stack:
        nodes = [stack.enter_context(node("ring.json", name)) for name in range(3)]
        wait_for(lambda: all(handed_over(f"{name}.csv", 3) for name in range(3)))
        for process in nodes:
            stop(process)
    lines = Path("0.csv").read_text().splitlines(keepends=True)
    for event, how in (("sleeps", "stayed awake"), ("sees", "stayed asleep")):
        Path("edited.csv").write_text("".join(line for line in lines if f",{event}," not in line))
        assert how in judge_run(log="edited.csv")["departures"][0]["how"]

    # With other numbers, none of node 1's frames is in node 0's log.
    Path("0.csv").write_text(re.sub(r"from=1 boot=\d+", "from=1 boot=0", "".join(lines)))
    result = judge("ring.json", "0.csv", "1.csv", "2.csv", "--to", "1h", "--clock-error", "0", "--out", "judged")
    losses = {link["src"] + link["dst"]: link["lost"] / link["sent"] for link in result["links"]}
    assert losses["10"] == 1 and max(loss for link, loss in losses.items() if link != "10") < 1
    assert "03" not in losses
    trace = {"file": "judged/measured-links.csv", "per_link": True}
    gapsim("run", write(ROTA, "again.json", links={"trace": trace, "loss": 0}), "--out", "again", "--no-plot")
    missed = {row["neighbour"] + row["node"] for row in rows("again/spells.csv") if row["neighbour"]}
    assert "10" in missed and "03" not in missed


def seal(frame, key=KEY):
    return frame + hmac.digest(key, frame, "sha256")


def reframed(frame, sender, sequence, site_bits=0):
    version, its_site, algorithm, _, boot, _ = struct.unpack("<B5I", frame[:21])
    body = struct.pack("<B5I", version, its_site ^ site_bits, algorithm, sender, boot, sequence) + frame[21:-4]
    return body + struct.pack("<I", zlib.crc32(body))


def test_only_frames_with_the_sites_tag_are_taken():
    with site(listening=[1, 2, 3]) as (sockets, endpoints), node("ring.json", 0) as process:
        datagram, source = sockets[1].recvfrom(999)
        frame = datagram[:-32]
        assert (datagram, source) == (seal(frame), endpoints[0])
        for each in (
            reframed(frame, 1, 5),
            seal(reframed(frame, 1, 6), b"another key than the site's"),
            b"",
            seal(reframed(frame, 1, 7, site_bits=1)),
            seal(reframed(frame, 1, 8)),
            seal(reframed(frame, 1, 8)),
            seal(reframed(frame, 1, 9)),
        ):
            sockets[1].sendto(each, endpoints[0])
        wait_for(lambda: "frame=9" in Path("0.csv").read_text())
        bound = [line.split()[1] for line in Path("/proc/net/udp").read_text().splitlines()]
        assert [each for each in bound if each.endswith(f":{endpoints[0][1]:04X}")] == [
            f"0100007F:{endpoints[0][1]:04X}"
        ]
        assert "taken=2 other_site=1 stale=1 wrong_tag=3" in stop(process)
    assert [step["frame"] for step in steps("0.csv", "hears")] == ["8", "9"]


def test_a_node_is_silent_and_does_not_see_until_its_hook_succeeds():
    Path("charge").write_text("57\n")
    os.mkfifo("go")
    hook = "sh -c 'cat go && touch \"$0\"' 'a; b $HOME'"
    with site(listening=[1, 2, 3]) as (sockets, _):
        with node("ring.json", 0, "--on-wake", hook, "--charge-file", "charge") as process:
            wait_for(lambda: events("0.csv").count("alarm") > 10)
            assert "sees" not in events("0.csv") and "sent=" not in Path("0.csv").read_text()
            Path("go").write_text("")
            sockets[1].recv(999)
            assert "sees" in events("0.csv") and Path("a; b $HOME").exists()
            stop(process)
    assert steps("0.csv", "alarm")[-1]["state"] == "0.0.11"
    assert judge_run(log="0.csv")["conforms"]


def test_a_hook_that_hangs_or_fails_does_not_stop_a_node():
    hang = "sh -c 'echo $$ > pid; exec sleep 600'"
    with site(listening=[3]), contextlib.ExitStack() as stack:
        hooks = [("--on-sleep", hang, "--on-wake", "true"), (), ("--on-wake", "false")]
        quick = ("--set", "parameters.watchers=1")
        nodes = [stack.enter_context(node("ring.json", name, *quick, *hooks[name])) for name in range(3)]
        wait_for(lambda: {"hook"} < set(events("0.csv")) and "sees" in events("0.csv")[events("0.csv").index("hook") :])
        wait_for(lambda: "hook" in events("2.csv") and Path("pid").exists())
        said = [stop(process) for process in nodes]
    assert "--on-sleep failed: it was killed" in said[0] and "--on-wake failed: exit status 1" in said[2]
    assert "sees" not in events("2.csv")
    wait_for(lambda: not is_alive(Path("pid").read_text().strip() or "none"))


def test_a_node_goes_on_while_its_log_cannot_be_written():
    def limit(size):
        return lambda pid=0: resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with site(listening=[1, 2, 3]) as (sockets, _), node("ring.json", 0, preexec_fn=limit(900)) as process:
        for _ in range(40):
            sockets[1].recv(999)
        limit(resource.RLIM_INFINITY)(process.pid)
        wait_for(lambda: "alarm" in Path("0.csv").read_text()[900:])
        assert "the log cannot be written" in stop(process)
    result = judge("ring.json", "0.csv", "--to", rows("0.csv")[-1]["time"])
    assert (result["conforms"], result["gap_count"]) == (None, 1)


@pytest.mark.parametrize(
    "file, old, new, cause",
    [
        ("site.key", KEY.decode(), "short", "a key needs 16 bytes"),
        ("peers.csv", "0,127.0.0.1", "0,0.0.0.0", 'line 2: "0.0.0.0" stands for every address'),
        ("peers.csv", "1,127.0.0.1", "1,gate", "line 3: found the address"),
        ("peers.csv", "\n2,", "\n9,", 'the scenario has no node "9"'),
        ("peers.csv", "\n2,", "\n3,", "has a row already"),
    ],
)
def test_what_a_node_refuses(file, old, new, cause):
    # Its port is taken, so it could not start even if it refused nothing.
    with site(listening=range(4)):
        assert "already in use" in gapsim(*node_arguments("ring.json", 0), status=3).stderr
        assert "--key-file" in gapsim(*node_arguments("ring.json", 0)[:-2], status=2).stderr
        Path(file).write_text(Path(file).read_text().replace(old, new))
        assert cause in gapsim(*node_arguments("ring.json", 0), status=2).stderr


def test_a_hook_or_a_charge_file_that_cannot_be_used_says_why():
    Path("hook").write_text("#!/bin/sh\n")
    Path("charge").write_text("full\n")
    with site(listening=range(4)):
        for flag, value, cause in (
            ("--on-wake", "./hook", "not executable"),
            ("--on-wake", "./other", "no program"),
            ("--charge-file", "charge", "a percentage"),
            ("--charge-file", "other", "does not exist"),
        ):
            assert cause in gapsim(*node_arguments("ring.json", 0), flag, value, status=2).stderr
