"""`gapsim firmware`, and the folder that it writes, built with this machine's compiler."""

import ctypes
import heapq
import itertools
import json
import random
import re
import struct
import subprocess
import zlib
from pathlib import Path

import pytest
from helpers import ROOT, SCENARIOS, gapsim, snapshot, write

SECOND = 10**9
ROTA = {
    "algorithm": "rota",
    "topology": "complete",
    "nodes": 4,
    "hold": "5s",
    "timer": {"period": "1s"},
    "device": {"wake_up": "300ms", "power_awake": "1W", "power_asleep": "50mW", "battery": "1Wh"},
}
RULES = "include/gapsim/node/rules"


def export(scenario, *arguments, status=0):
    path = write(scenario, duration="1h") if isinstance(scenario, dict) else SCENARIOS / f"{scenario}.json"
    return gapsim("firmware", path, "--out", "out", *arguments, status=status)


def make_check():
    flags = "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -fPIC"
    command = ["make", "-s", "-C", "out", f"CFLAGS={flags}", f"CXXFLAGS={flags}", "all", "check"]
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


def passes_its_vectors():
    done = make_check()
    assert done.returncode == 0, done.stdout + done.stderr
    return int(re.search(r"All (\d+) steps", done.stdout)[1]) > 500


Send = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)
Charge = ctypes.CFUNCTYPE(ctypes.c_uint8, ctypes.c_void_p)


class Board(ctypes.Structure):
    _fields_ = [("send", Send), ("charge", Charge), ("context", ctypes.c_void_p)]


def load():
    sources = ["out/gapsim_node.cpp", "out/gapsim_site.cpp"]
    subprocess.run(["c++", "-std=c++20", "-shared", "-fPIC", "-Iout/include", *sources, "-o", "node.so"], check=True)
    library = ctypes.CDLL(str(Path("node.so").resolve()))
    library.gapsim_next_alarm.restype = ctypes.c_int64
    library.gapsim_holds_token.restype = ctypes.c_bool
    library.gapsim_name.restype = ctypes.c_char_p
    return library


def settings(library, number):
    return ctypes.byref(ctypes.c_char.in_dll(library, f"gapsim_settings_{number}"))


class Node:
    """A board with a full battery."""

    def __init__(self, library, number, boot, now):
        self.library, self.sent, self.memory = library, [], (ctypes.c_int64 * 1000)()
        self.board = Board(Send(lambda _, at, size: self.sent.append(ctypes.string_at(at, size))), Charge(lambda _: 20))
        library.gapsim_boot(self.memory, settings(library, number), ctypes.byref(self.board), boot, ctypes.c_int64(now))

    def receive(self, now, frame):
        return self.library.gapsim_receive(self.memory, ctypes.c_int64(now), frame, ctypes.c_size_t(len(frame)))

    def wake(self, now):
        self.library.gapsim_wake(self.memory, ctypes.c_int64(now))

    def alarm(self):
        return self.library.gapsim_next_alarm(self.memory)

    def holds(self):
        return self.library.gapsim_holds_token(self.memory)


def frame(sender, boot, sequence, *small_values):
    """By the manual's table."""
    ids = [int(text, 16) for text in re.findall(r"_ID (0x\w+)U", Path("out/gapsim_site.h").read_text())]
    body = struct.pack("<B5I", 1, *ids, sender, boot, sequence) + bytes(small_values)
    return body + struct.pack("<I", zlib.crc32(body))


@pytest.mark.parametrize(
    "scenario, bugs",
    [
        (
            "zones",
            [
                (f"{RULES}/rota.hpp", "self.turn = seen.highest_turn + 1", "self.turn += 1"),
                ("gapsim_node.cpp", "caches_expire ? SmallView::absent", "caches_expire ? State{}"),
            ],
        ),
        (
            "site",
            [
                (f"{RULES}/baton.hpp", "seen.best_hops + 1, n_", "seen.best_hops + 2, n_"),
                ("gapsim_node.cpp", "running.node.go_down(Time{});", ""),
            ],
        ),
        (
            "campus",
            [
                (f"{RULES}/ssrmin_fresh.hpp", "rule_if(behind, send_primary)", "rule_if(!behind, send_primary)"),
                ("include/gapsim/node/frame_order.hpp", "(one - other) > 0", "(one - other) != 0"),
            ],
        ),
    ],
    ids=["rota", "baton", "ssrmin-fresh on a tour"],
)
def test_it_builds_alone_and_passes_its_vectors_but_not_with_a_planted_bug(scenario, bugs):
    export(scenario)
    for header in Path("out/include").rglob("*.hpp"):
        assert header.read_bytes() == (ROOT / header.relative_to("out")).read_bytes()
    assert passes_its_vectors()
    called = subprocess.check_output(["nm", "-u", "--format=just-symbols", "out/gapsim_node.o"], text=True).split()
    assert set(called) <= {"memcpy", "memset", "__stack_chk_fail", "_GLOBAL_OFFSET_TABLE_"}
    for name, right, wrong in bugs:
        path = Path("out", name)
        text = path.read_text()
        assert text.count(right) == 1
        path.write_text(text.replace(right, wrong))
        assert "FAILED: at step" in make_check().stdout
        path.write_text(text)


def test_names_stay_text_and_zones_may_be_lonely():
    names = ['*/ "); evil(); //', "back\\", "??/", "Tür \u202e%s", "9"]
    Path("site.json").write_text(
        json.dumps(
            {
                "nodes": [{"id": name} for name in names],
                "links": [{"source": one, "target": other} for one, other in zip(names, names[1:])],
            }
        )
    )
    zones = [{"name": "*/", "nodes": names[:3]}, {"name": "alone", "nodes": names[:1]}]
    export({"algorithm": "rota", "topology": {"file": "site.json"}, "zones": zones, "backoff": "3ms"})
    assert passes_its_vectors()
    library = load()
    assert {library.gapsim_name(settings(library, number)).decode() for number in range(5)} == set(names)


def test_a_node_boots_blank_wakes_before_it_sends_and_keeps_frames_in_order():
    export(ROTA, "--set", "parameters.watchers=1")
    library, start = load(), -7 * SECOND
    node = Node(library, 0, 41, start)
    assert node.holds()
    while not node.sent:
        node.wake(now := node.alarm())
    assert now == start + 300_000_000 and node.sent == [frame(0, 41, 0, 0, 0, 20)]

    taken, stale = 0, 7
    assert node.receive(now, frame(1, 5, 9, 0, 0, 20)) == taken and not node.holds()
    assert node.receive(now, frame(1, 4, 99, 0, 1, 20)) == stale and not node.holds()
    # Its camera has been turned off, so it must wake again, although the clock shows the same time.
    assert node.receive(now, frame(1, 6, 0, 0, 1, 20)) == taken and node.holds()
    node.wake(now + 299_000_000)
    assert len(node.sent) == 1
    node.wake(now + 3600 * SECOND)
    assert len(node.sent) == 2

    # Node 1 has lost its boot number.
    verdicts = [node.receive(now + (3600 + second) * SECOND, frame(1, 0, second, 0, 0, 20)) for second in range(14)]
    assert verdicts[:11] == [stale] * 11 and verdicts[12:] == [taken] * 2
    assert library.gapsim_count(node.memory, stale) == 1 + verdicts.count(stale)


@pytest.mark.parametrize("watchers", [1, 2])
def test_exported_nodes_take_turns_and_two_watchers_outlast_reboots(watchers):
    export(ROTA, "--set", f"parameters.watchers={watchers}")
    library, chance, order = load(), random.Random(1), itertools.count()
    nodes = {number: Node(library, number, 1, 0) for number in range(4)}
    sees_from, turns, blind, now = {}, [0] * 4, 0, 0
    events = [(second * SECOND, next(order), None, None) for second in range(30, 600, 30)]
    while now < 600 * SECOND:
        for number, node in nodes.items():
            turns[number] += node.holds() and number not in sees_from
            sees_from = {number: now + 300_000_000, **sees_from}
            if not node.holds():
                del sees_from[number]
            for sent, other in itertools.product(node.sent, nodes):
                if other != number and chance.random() > 0.2:
                    heapq.heappush(events, (now + chance.randrange(1, SECOND // 10), next(order), other, sent))
            node.sent.clear()
        then = min([node.alarm() for node in nodes.values()] + [event[0] for event in events[:1]])
        blind += max(0, min([then, *sees_from.values()]) - max(now, SECOND))
        now = then
        if events and events[0][0] == now:
            _, boot, number, sent = heapq.heappop(events)
            if sent:
                nodes[number].receive(now, sent)
            else:
                number = min(sees_from, key=sees_from.get)
                nodes[number] = Node(library, number, 2 + boot, now)
                del sees_from[number]
        for node in nodes.values():
            node.wake(now)
    assert min(turns) > 10
    assert (blind == 0) == (watchers == 2)


@pytest.mark.parametrize(
    "keys, why",
    [
        ({"algorithm": str(SCENARIOS / "rota.lua")}, "needs a Lua interpreter and a heap"),
        ({"algorithm": "ssrmin"}, "Firmware is for rota, baton and ssrmin-fresh"),
        ({"algorithm": "colouring"}, "keeps no watch"),
        ({"send": "on-receipt"}, "would flood"),
        ({"send": "scripted", "script": {}}, "decides for itself"),
        ({"nodes": 1001}, "up to 1,000 nodes"),
        ({"nodes": 102, "topology": "star"}, "up to 100 neighbours"),
        ({"timer": {"period": "31d"}}, "at most 30d"),
    ],
)
def test_it_says_why_it_refuses(keys, why):
    assert why in export({"algorithm": "ssrmin-fresh", "nodes": 4, **keys}, status=2).stderr
    assert not Path("out").exists()


def test_it_refuses_the_state_reading_model():
    path = write({"algorithm": "ssrmin-fresh", "nodes": 4, "model": "state-reading"})
    assert "no messages or timers" in gapsim("firmware", path, "--out", "out", status=2).stderr


def test_it_replaces_no_changed_file_unless_forced():
    export(ROTA)
    first = snapshot("out")
    export(ROTA)
    assert snapshot("out") == first
    Path("out/example.c").write_text("mine")
    Path("out/board.c").write_text("mine too")
    edited = snapshot("out")
    assert "example.c" in export(ROTA, "--set", "hold=9s", status=2).stderr
    assert snapshot("out") == edited
    export(ROTA, "--force")
    assert snapshot("out") == {**first, "board.c": b"mine too"}


def test_settings_are_by_each_nodes_own_clock_and_device():
    device = {**ROTA["device"], "overrides": [{"nodes": [2], "wake_up": "2s"}]}
    export({**ROTA, "clock_drift": "1%", "device": device})
    source = Path("out/gapsim_site.cpp").read_text()
    assert re.findall(r"wake_up = (\w+)", source) == ["300ms", "300ms", "2000ms", "300ms"]
    assert re.findall(r"period = (\w+)", source) == ["1000ms"] * 4


def test_it_warns_where_the_firmware_departs_from_the_scenario():
    crash = {"at": "1s", "kind": "crash", "nodes": [1], "for": "1s"}
    assert "restarts blank" in export({**ROTA, "faults": [crash]}).stderr
    assert export({**ROTA, "faults": [{**crash, "restart": "blank"}]}).stderr == ""
