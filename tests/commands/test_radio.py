"""One frame for all neighbours, loss by distance, and clocks that drift."""

import json
import re
from pathlib import Path

import pytest
from helpers import SCENARIOS, gapsim, rows, summary, texts, write

# Nothing moves, so each node sends once a period.
AT_REST = {"algorithm": "colouring", "duration": "1000s", "timer": {"period": "100ms", "jitter": "50ms"}}
ALOHA = {"airtime": "2ms", "access": "aloha", "backoff": 0}
LINE = {"topology": "line", "nodes": 3}
CAMPUS = {"file": str(SCENARIOS / "campus.csv"), "range": 30}


def run(scenario=AT_REST, **keys):
    return summary({**scenario, **keys}, "--engine", "native")


def collided(result):
    return result["messages_collided"] / (result["messages_collided"] + result["messages_received"])


@pytest.mark.parametrize("nodes", [2, 5, 10])
def test_aloha_delivers_as_the_closed_form_says(nodes):
    result = run(topology="complete", nodes=nodes, radio=ALOHA)
    assert 1 - collided(result) == pytest.approx((1 - 2 * 2 / 100) ** (nodes - 1), abs=0.008)
    assert result["messages_sent"] == pytest.approx(10_000 * nodes, rel=0.01)
    assert result["airtime_fraction"] == pytest.approx(0.02, rel=0.02) and result["messages_lost"] == 0


def test_csma_spares_all_but_hidden_nodes_and_those_that_sense_within_a_turnaround():
    assert collided(run(topology="complete", nodes=5, radio={"airtime": "2ms", "turnaround": 0})) < 1e-4
    # Any of four others may find the channel clear up to 200 us before or after.
    assert collided(run(topology="complete", nodes=5, radio={"airtime": "2ms"})) == pytest.approx(0.016, abs=0.003)
    # Of four receipts a period, two are at the middle.
    assert 2 * collided(run(radio={"airtime": "2ms", "turnaround": 0}, **LINE)) == pytest.approx(2 * 2 / 100, abs=0.006)


@pytest.mark.parametrize(
    "lines, columns, reach, period_ms, delivered",
    [(1, 3, 1, 100, 0.974), (3, 3, 3, 100, 0.962), (4, 4, 1.5, 100, 0.887)]
    + [(4, 5, 10, 1000, 0.992), (4, 5, 10, 100, 0.872), (4, 5, 10, 50, 0.625)],
)
def test_carrier_sense_delivers_as_a_separate_implementation_does(lines, columns, reach, period_ms, delivered):
    places = [(at % columns, at // columns) for at in range(lines * columns)]
    Path("grid.csv").write_text("name,x,y\n" + "".join(f"{at},{x},{y}\n" for at, (x, y) in enumerate(places)))
    result = run(
        topology={"file": "grid.csv", "range": reach},
        duration=f"{4 * period_ms}s",
        timer={"period": f"{period_ms}ms", "jitter": f"{period_ms // 2}ms"},
        radio={"airtime": "2144us", "backoff": "2240us", "turnaround": "192us"},
    )
    assert result["messages_received"] / (4000 * 2 * result["edges"]) == pytest.approx(delivered, abs=0.01)


CROWDED = {"topology": "complete", "nodes": 20, "duration": "20s", "timer": {"period": "50ms", "jitter": "25ms"}}
FRAMES = {"airtime": "2144us", "backoff": "2240us"}


def test_a_frame_that_never_finds_the_channel_clear_is_dropped_at_no_cost_and_counts_as_not_received():
    device = {"power_awake": 0, "power_asleep": 0, "message_energy": "1mJ", "battery": "1Wh"}
    result = run(**CROWDED, radio=FRAMES, device=device)
    sent, dropped = result["messages_sent"], result["messages_dropped"]
    assert sent + dropped == pytest.approx(20 * 400, rel=0.01) and dropped > 0.05 * sent
    assert 20 * result["energy_j"] == pytest.approx(sent / 1000)
    printed = gapsim("run", "ring.json", "--summary-only").stdout
    assert f"{100 * result['messages_received'] / 19 / (sent + dropped):.1f}% received" in printed
    assert run(**CROWDED, radio={**FRAMES, "attempts": 1})["messages_dropped"] > 3 * dropped
    assert run(**CROWDED, radio={**FRAMES, "attempts": "unlimited"})["messages_dropped"] == 0


@pytest.mark.parametrize(
    "radio, resolved",
    [
        ({"airtime": "1ms"}, ["192us", "40ms", 5]),
        ({"airtime": "4ms", "backoff": "1ms"}, ["400us", "4ms", 5]),
        ({"airtime": "4ms", "max_backoff": 0, "attempts": "Unlimited"}, ["400us", "40ms", "unlimited"]),
    ],
)
def test_the_defaults_of_carrier_sense(radio, resolved):
    found = json.loads(gapsim("validate", write({**AT_REST, **LINE}, radio=radio), "--json").stdout)["radio"]
    assert [found[key] for key in ("turnaround", "max_backoff", "attempts")] == resolved


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"max_backoff": "1ms"}, "at least the back-off of 2.24ms"),
        ({"attempts": 0}, "radio.attempts: found 0"),
        ({"attempts": "many"}, '"unlimited"'),
    ],
)
def test_bad_settings_of_carrier_sense_are_refused(keys, words):
    assert words in gapsim("validate", write({**AT_REST, **LINE}, radio={**FRAMES, **keys}), status=2).stderr


def test_without_drift_or_jitter_hidden_nodes_collide_in_every_period_and_the_user_is_told():
    in_step = {**LINE, "radio": {"airtime": "2ms", "backoff": "1ms"}, "timer": {"period": "100ms", "phase": "aligned"}}
    result = run(**in_step)
    assert result["messages_collided"] >= 2 * 9_999 * 2 / 3 and "can collide in every period" in result["warnings"][0]
    assert run(**{**in_step, "radio": ALOHA})["messages_received"] == 0
    drifting = run(**in_step, clock_drift="5000ppm")
    assert collided(drifting) < 0.05 and drifting["warnings"] == []


def test_a_frame_costs_once_and_each_receiver_pays():
    device = {"power_awake": 0, "power_asleep": 0, "message_energy": "1mJ", "receive_energy": "1uJ", "battery": "1Wh"}
    write(
        AT_REST, topology="star", nodes=7, duration="10s", radio={"airtime": "1ms"}, device=device, links={"loss": 0.3}
    )
    result = json.loads(gapsim("run", "ring.json", "--json", "--no-plot", "--out", "o").stdout)
    assert 7 * result["energy_j"] == pytest.approx(1e-3 * result["messages_sent"] + 1e-6 * result["messages_received"])
    assert float(rows("o/nodes.csv")[0]["energy_j"]) == pytest.approx(0.1, rel=0.15)


def test_on_a_tour_a_node_has_one_timer_and_every_neighbour_hears():
    result = run(algorithm="ssrmin", topology="star", nodes=5, hold="1d", duration="100s", radio={"airtime": "1us"})
    assert result["messages_sent"] == pytest.approx(5_000, rel=0.02)
    assert result["messages_received"] == pytest.approx(8_000, rel=0.02)


@pytest.mark.parametrize("algorithm", ["baton", "ssrmin-fresh", str(SCENARIOS / "ssrmin-fresh.lua")])
def test_both_engines_agree_with_faults_a_log_and_a_device(algorithm):
    device = {
        "wake_up": "50ms",
        "quiet_waking": True,
        "power_awake": "1W",
        "power_asleep": 0,
        "message_energy": "3mJ",
        "battery": "1Wh",
    }
    scenario = {
        **AT_REST,
        "algorithm": algorithm,
        "topology": CAMPUS,
        "duration": "60s",
        "hold": "1s",
        "radio": {"airtime": "4ms"},
        "clock_drift": "40ppm",
        "links": {"trace": str(SCENARIOS / "yard-ping.txt")},
        "device": device,
        "faults": [{"mean_interval": "10s", "kind": "crash", "nodes": "random", "for": "2s"}],
    }
    result = summary(scenario)
    assert {**result, "engine": "native"} == run(scenario)
    assert "only the log's losses are used" in result["warnings"][0] and result["mean_delay_s"] == 0.004
    assert (
        min(result[f"messages_{kind}"] for kind in ("lost", "collided", "lost_to_crashes")) > 0 and result["moves"] > 50
    )


def test_a_collision_is_a_cause_of_its_own_and_the_page_draws_one_frame(page):
    write(AT_REST, algorithm="dijkstra-k", topology="complete", nodes=5, hold="50ms", duration="10s", radio=ALOHA)
    result = json.loads(gapsim("run", "ring.json", "--json", "--no-plot", "--out", "o").stdout)
    gaps = [gap for gap in rows("o/gaps.csv") if gap["cause"] == "collision"]
    assert result["gaps_by_cause"].keys() == {"token in flight", "collision"}
    assert len(gaps) == result["gaps_by_cause"]["collision"] and min(float(gap["duration_s"]) for gap in gaps) > 0.002
    page.open("o", view=f"at={round(float(gaps[0]['from_s']) * 1e9) + 1_999_999}")
    assert "collision" in page["#gaps"].text and "collides here" in " ".join(page.texts(".failure title"))
    assert page.texts(".frame title").count(f"node {gaps[0]['last_holder']} is on the air") == 1


@pytest.mark.parametrize("topology", ["complete", "ring"])
def test_a_collision_names_and_draws_the_other_frame(page, topology):
    write(AT_REST, algorithm="dijkstra-k", topology=topology, nodes=5, hold="50ms", duration="20s", radio=ALOHA)
    gapsim("run", "ring.json", "--no-plot", "--out", "o")
    gaps = [gap for gap in rows("o/gaps.csv") if gap["cause"] == "collision"][:6]
    assert len(gaps) > 2
    page.open("o")
    for gap in gaps:
        page.view_after(lambda: page.js(f"location.hash = 'at={round(float(gap['from_s']) * 1e9)}'"))
        while " collides at " not in (told := page.texts(".events li")[-1]):
            page["#forward"].click()
        sender, rivals = re.search(r"The frame .* from node (\d).* collides at .* with (the frame.*)", told).groups()
        others = set(re.findall(r"\d", rivals))
        assert others and sender not in others
        assert {f"node {node} is on the air" for node in (sender, *others)} <= set(page.texts(".frame title"))


@pytest.mark.parametrize("radio", [None, {"airtime": "1us"}])
@pytest.mark.parametrize("place, loss", [("15,0,0", 0.075), ("0,15,20", 0.35), ("30,0,0", 0.6)])
def test_loss_follows_the_distance(radio, place, loss):
    Path("two.csv").write_text(f"name,x,y,z\na,0,0,0\nb,{place}\n")
    links = {"loss": {"by_distance": [[0, 0], [20, "10%"], [30, "60%"]]}}
    write(AT_REST, topology={"file": "two.csv", "range": 30}, links=links, radio=radio)
    result = json.loads(gapsim("run", "ring.json", "--json", "--no-plot", "--out", "o", "--engine", "native").stdout)
    assert result["messages_lost"] / result["messages_sent"] == pytest.approx(loss, abs=0.012)
    assert result["fingerprint"] in gapsim("run", "o/scenario.json", "--json", "--summary-only").stdout


def test_a_clock_scales_the_timer_and_the_hold():
    steady = {"algorithm": "dijkstra-k", "nodes": 5, "duration": "100s", "hold": "1s", "links": {"delay": "1ns"}}
    gapsim("run", write(steady, clock_drift="10%"), "--no-plot", "--out", "o")
    holds = {row["node"]: float(row["to_s"]) - float(row["from_s"]) for row in rows("o/holdings.csv")[5:10]}
    assert len(set(holds.values())) == 5 and all(1 / 1.1 <= hold <= 1 / 0.9 for hold in holds.values())
    result = run(steady, clock_drift="10%")
    assert result["messages_sent"] - result["moves"] == pytest.approx(
        sum(2000 / hold for hold in holds.values()), abs=5
    )


@pytest.mark.parametrize(
    "keys, cause",
    [
        ({"links": {"delay": "1ms"}}, "a frame takes radio.airtime"),
        ({"links": {"capacity": 2}}, "one frame at a time"),
        ({"links": {"order": "any"}}, "one frame at a time"),
        ({"links": {"overrides": [{"between": [0, 1], "duplication": 0.1}]}}, "one frame at a time"),
        ({"platform": str(SCENARIOS / "wired-ring.xml")}, "a platform has links of its own"),
        ({"radio": {"airtime": "1ms", "backoff": 0}}, "must wait"),
        ({"radio": {}}, "radio.airtime"),
        ({"start": {"messages": "random"}}, "nothing is on the air"),
        ({"clock_drift": 40}, "clock_drift"),
        ({"links": {"loss": {"by_distance": [[0, 0], [9, 1]]}}}, "has no positions"),
        (
            {"topology": CAMPUS, "nodes": None, "links": {"loss": {"by_distance": [[0, 0], [9, 1]]}}},
            "by_distance ends at 9",
        ),
        (
            {"topology": CAMPUS, "nodes": None, "links": {"loss": {"by_distance": [[50, 0], [9, 1]]}}},
            "above the one before",
        ),
    ],
)
def test_what_is_refused(keys, cause):
    assert cause in gapsim("validate", write({**AT_REST, **LINE, "radio": ALOHA}, **keys), status=2).stderr


@pytest.mark.slow
def test_the_shipped_sweep_fails_at_both_ends_and_names_the_best_between():
    done = gapsim("sweep", SCENARIOS / "radio-sweep.json", "--out", "s", "--json")
    outcomes = [cell["target"] for cell in json.loads(done.stdout)["cells"]]
    assert outcomes[0] == outcomes[-1] == "missed" and "met" in outcomes
    assert json.loads(done.stdout)["decision"]["best"] is not None and "timer.period" in " ".join(texts("s/curves.svg"))
