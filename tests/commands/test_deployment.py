"""Links, faults and devices as they are in the field."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import SCENARIOS, SMALL, gapsim, rows, summary, texts, write

# With ticks at 50, 100, ... ms and 10 ms links, node 0 holds until 80 ms; then each holds for 20 ms after 10 in flight.
CLOCKWORK = {"algorithm": "dijkstra-k", "nodes": 3, "duration": "1s", "hold": "20ms", "timer": {"phase": "aligned"}}


def run(scenario, *arguments):
    path = write(scenario) if isinstance(scenario, dict) else SCENARIOS / f"{scenario}.json"
    return json.loads(gapsim("run", path, "--out", "o", "--force", "--json", *arguments).stdout)


def cells(name, *arguments):
    gapsim("sweep", SCENARIOS / f"{name}.json", "--out", "s", *arguments)
    return rows("s/cells.csv")


def test_bursts_blind_ssrmin_far_more_than_the_same_loss_spread_out():
    gaps = {
        (row["links.loss.model"], row["algorithm"]): float(row["gap_count_mean"])
        for row in cells("bursts-sweep", "--set", "sweep.replications=4", "--set", "sweep.vary.links.loss.mean=[0.2]")
    }
    assert gaps["burst", "ssrmin"] > 20 * gaps["independent", "ssrmin"] > 0
    assert gaps["burst", "ssrmin-fresh"] == gaps["independent", "ssrmin-fresh"] == 0


def test_one_bad_direction_is_where_every_gap_begins():
    result = run("bad-hop")
    assert {row["last_holder"] for row in rows("o/gaps.csv")} == {"2"}
    assert result["messages_duplicated"] > 0 and result["messages_lost"] < result["messages_sent"] * 0.05


def test_duplication_sends_each_message_twice():
    idle = {**CLOCKWORK, "hold": "1h"}
    assert summary(idle)["messages_sent"] == 57
    doubled = summary({**idle, "links": {"duplication": 1}})
    assert (doubled["messages_sent"], doubled["messages_duplicated"]) == (114, 57)


def test_each_corrupted_message_is_a_fault_that_heals():
    result = run("noisy-radio")
    assert result["fault_count"] == result["messages_corrupted"] == len(rows("o/faults.csv")) > 3
    assert (result["verdict"], result["faults_unrecovered"]) == ("recovered", 0)


def test_the_shipped_faults_are_tabled_marked_and_blamed():
    result = run("faults")
    corrupt, crash, outage = rows("o/faults.csv")
    assert float(crash["blind_time_s"]) >= 0.5 > float(corrupt["blind_time_s"]) + float(outage["blind_time_s"])
    assert result["recovery_time_s"] == pytest.approx(
        sum(float(row["recovery_time_s"]) for row in (corrupt, crash, outage)) / 3
    )
    assert list(result["gaps_by_cause"]) == ["fault"] and result["verdict"] == "recovered"
    assert min(result["messages_lost"], result["messages_lost_to_outages"], result["messages_lost_to_crashes"]) > 0
    assert {"corrupt", "crash", "outage"} <= set(texts("o/timeline.svg"))


def test_a_crash_by_hand():
    # Node 1 would get the token at 90 ms. Down from 85 to 185, it misses that and the ticks of 100 and 150 ms,
    # and hears at 210. The gap began at 80.
    result = run(
        {**CLOCKWORK, "duration": "220ms", "faults": [{"at": "85ms", "kind": "crash", "nodes": [1], "for": "100ms"}]}
    )
    assert (result["messages_lost_to_crashes"], result["messages_lost"], result["recovery_time_s"]) == (3, 0, 0.125)
    assert [list(row.values()) for row in rows("o/faults.csv")] == [
        ["0.085000000", "crash", "", "1", "0.100000000", "0.125000000", "0.125000000"]
    ]
    assert [(row["from_s"], row["to_s"], row["cause"]) for row in rows("o/gaps.csv")] == [
        ("0.080000000", "0.210000000", "fault")
    ]


def test_an_outage_by_hand():
    # It begins while the token's message is under way, and takes that and two ticks.
    result = run(
        {
            **CLOCKWORK,
            "duration": "220ms",
            "faults": [{"at": "85ms", "kind": "outage", "from": 0, "to": 1, "for": "100ms"}],
        }
    )
    assert (result["messages_lost_to_outages"], result["messages_lost"], result["stabilized_time_s"]) == (3, 0, 0.22)
    assert result["gaps_by_cause"] == {"fault": 1} and result["gap_time_s"] == 0.13
    [row] = rows("o/faults.csv")  # The ring is blind until the tick of 200 ms arrives.
    assert result["recovery_time_s"] == float(row["recovery_time_s"]) == float(row["blind_time_s"]) == 0.125


@pytest.mark.parametrize("engine", ["simgrid", "native"])
def test_an_outdated_message_that_an_outage_will_lose_does_not_delay_stabilization(engine):
    ring = {**CLOCKWORK, "duration": "100ms", "start": {"messages": [{"from": 0, "to": 1, "state": "2"}]}}
    cut, spared = (
        summary(
            {**ring, "faults": [{"at": at, "kind": "outage", "from": 0, "to": 1, "for": "1ms"}]}, "--engine", engine
        )
        for at in ("9ms", "10ms")
    )
    assert cut["stabilized_at_s"] == 0 != spared["stabilized_at_s"]


def test_restarts_and_a_crash_for_good():
    def after(**keys):
        return summary({**SMALL, "nodes": 5, "faults": [{"at": "1s", "kind": "crash", "nodes": [1], **keys}]})

    assert len({after(**{"for": "0.2s"}, restart=how)["fingerprint"] for how in ("kept", "initial", "random")}) == 3
    lasting = after()
    assert (lasting["faults_unrecovered"], lasting["recovery_time_s"], lasting["stabilized_time_s"]) == (1, None, 1)


def test_poisson_faults_come_at_their_rate_and_recovery_is_a_metric():
    write(
        algorithm="ssrmin-fresh",
        duration="1000s",
        sweep={"replications": 10, "metric": "recovery_time_s", "vary": {"faults.0.what": ["states", "all"]}},
        faults=[{"mean_interval": "10s", "kind": "corrupt", "nodes": "random"}],
    )
    gapsim("sweep", "ring.json", "--out", "s")
    for cell in rows("s/cells.csv"):
        assert 88 < float(cell["fault_count_mean"]) < 112
        assert 0 < float(cell["recovery_time_s_low"]) < float(cell["recovery_time_s_high"]) < 5


def test_the_device_arithmetic_by_hand():
    # Awake: node 0 for 80 ms, node 1 from 90 to 110. Blind: 80 to 95 and 110 to 120. Nodes 0 and 1 send 3 messages, node 2 two.
    device = {"wake_up": "5ms", "power_awake": "1W", "power_asleep": "100mW", "message_energy": "2mJ", "battery": "1Wh"}
    result = run({**CLOCKWORK, "duration": "120ms", "device": device})
    energies = [0.080 + 0.004 + 0.006, 0.020 + 0.010 + 0.006, 0.012 + 0.004]
    assert [float(row["energy_j"]) for row in rows("o/nodes.csv")] == pytest.approx(energies)
    assert [float(row["duty_cycle"]) for row in rows("o/nodes.csv")] == pytest.approx([2 / 3, 1 / 6, 0])
    assert (result["blind_time_s"], result["gap_time_s"], result["first_empty_node"]) == (0.025, 0.02, 0)
    assert result["battery_life_s"] == pytest.approx(3600 / 0.09 * 0.12)
    assert (
        summary({**CLOCKWORK, "device": {**device, "wake_up": "25ms"}})["blind_time_s"] == 0.92
    )  # Nobody holds long enough.


@pytest.mark.parametrize("engine", ["simgrid", "native"])
def test_receiving_costs_energy_and_a_charge_needs_its_voltage(engine):
    # By 120 ms, node 1 has had the ticks of 50 and 100 ms and the token; nodes 0 and 2 the ticks alone.
    device = {"power_awake": 0, "power_asleep": 0, "receive_energy": "1mJ", "battery": "2000mAh", "voltage": "3.6V"}
    result = run({**CLOCKWORK, "duration": "120ms", "device": device}, "--engine", engine)
    assert [float(row["energy_j"]) for row in rows("o/nodes.csv")] == pytest.approx([0.002, 0.003, 0.002])
    assert result["battery_life_s"] == pytest.approx(2 * 3600 * 3.6 / 0.003 * 0.12)
    assert (
        run({**CLOCKWORK, "duration": "120ms", "links": {"loss": 1}, "device": device}, "--engine", engine)["energy_j"]
        == 0
    )


def test_a_burst_given_as_a_duration_lasts_as_long_whatever_the_timer():
    def longest_wait(period, length):
        result = summary(
            {
                **CLOCKWORK,
                "duration": "2000s",
                "timer": {"period": period},
                "links": {"delay": "1ms", "loss": {"mean": 0.1, "burst_length": length}},
            },
            "--engine",
            "native",
        )
        return result["longest_gap_s"]

    ticks = summary(
        {**CLOCKWORK, "duration": "2000s", "hold": "1h", "links": {"loss": {"mean": 0.1, "burst_length": "500ms"}}}
    )
    assert 0.09 < ticks["messages_lost"] / ticks["messages_sent"] < 0.11
    assert 0.5 < longest_wait("5ms", "500ms") / longest_wait("50ms", "500ms") < 2
    assert longest_wait("5ms", 10) / longest_wait("50ms", 10) < 0.3


def test_a_stalled_token_is_no_success():
    write(duration="10h", links={"loss": 0, "overrides": [{"from": 1, "to": 0, "loss": 1}]}, nodes=5, hold="20ms")
    assert "stalled" in gapsim("run", "ring.json", "--summary-only", "--engine", "native").stdout
    stalled = json.loads(gapsim("run", "ring.json", "--summary-only", "--engine", "native", "--json").stdout)
    assert stalled["stalled"] and stalled["gap_count"] == 0 and stalled["longest_idle_s"] > 35999
    moving = summary(CLOCKWORK)
    assert (moving["stalled"], moving["longest_idle_s"]) == (False, 0.08)


def test_the_battery_sweep_marks_exactly_the_unbeaten_settings():
    table = [
        (float(row["blind_fraction_mean"]), float(row["battery_life_s_mean"]))
        for row in cells("battery-sweep", "--set", "sweep.replications=2")
    ]
    unbeaten = [a for a in table if not any(b != a and b[0] <= a[0] and b[1] >= a[1] for b in table)]
    marked = Path("s/trade-off.dat").read_text().split("$best")[1].splitlines()[2:-1]
    assert sorted(float(line.split()[1]) for line in marked) == pytest.approx(
        sorted(blind for blind, _ in unbeaten), rel=1e-4
    )
    assert 2 < len(unbeaten) < len(table) / 2


@pytest.mark.slow
def test_measured_links_call_for_a_short_timer_and_the_folder_stands_alone():
    table = cells("measured-links", "--set", "sweep.replications=4")
    assert float(table[0]["gap_time_s_mean"]) == 0 < float(table[-1]["gap_time_s_mean"])
    assert float(table[0]["battery_life_s_mean"]) < float(table[-1]["battery_life_s_mean"])
    lockstep, shifted = (sum(float(row["gap_time_s_mean"]) for row in half) for half in (table[:6], table[6:]))
    assert shifted > 2 * lockstep
    shutil.move("s", "moved")
    assert "0 to do" in gapsim("sweep", "moved/scenario.json", "--out", "moved").stderr


CLEAN = "time_s,delay_ms,loss\n0,2.5,0\n0.5,20,0.5\n1.25,7,1\n1.5,7,0.1\n"


def traced(text, loop=True, status=0, **keys):
    Path("link.csv").write_bytes(text.encode())
    done = gapsim(
        "run",
        write(duration="5s", links={"trace": {"file": "link.csv", "loop": loop, "offset": 0}}, **keys),
        "--json",
        "--summary-only",
        status=status,
    )
    return json.loads(done.stdout) if status == 0 else done.stderr


def test_a_trace_is_replayed_or_looped():
    two_periods = "time_s,delay_ms,loss\n0,4,0\n1,4,1\n"
    once, looped = (traced(two_periods, loop, hold="1h") for loop in (False, True))  # Only ticks send.
    assert once["mean_delay_s"] == 0.004
    assert once["messages_lost"] == 6 * 80 and looped["messages_lost"] == 6 * 40


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        f"# {CLEAN}# the end\n",
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        'Hallway, 2nd floor,\n,,\n"Loss (%)","RSSI","Time (s)","Delay (ms)"\n0,-60,100,"2,5"\n50,-80,"100,5",20\n,,,\n100,,"101,25",7\n10,-70,"101,5",7',
        'time_s,delay_ms,loss,note\n0,2.5,0,"door\n""open"", then\n\nshut"\n0.5,20,0.5,\n1.25,7,1,"a"\n1.5,7,0.1,\n',
        "time_s;delay_ms;loss\n0;2.500;0\n0.500;20.000;0.5\n1.250;7;1\n1.5;7;0.1\n",
        "time_ms,Delay (µs),loss\n0,2500,0\n500,20000,0.5\n1250,7000,1\n1500,7000,0.1\n",
        "time,delay,loss\n0,2500us,0%\n500ms,20 ms,50%\n1.25s,7ms,100%\n1.5s,7.0E+00ms,10%\n\n",
    ],
)
def test_a_trace_as_a_spreadsheet_saves_it(text):
    assert traced(text) == traced(CLEAN)


@pytest.mark.parametrize(
    "text, words",
    [
        (CLEAN + "1,7,0\n", "line 6: time runs backwards"),
        (CLEAN + "2,7,30\n", 'line 6: found the loss "30"'),
        (CLEAN + "#N/A,7,0\n", 'line 6: found the time "#N/A"'),
        (CLEAN + "2,7\n", "line 6: has fewer cells"),
        (CLEAN + '2,"1,200",0\n', 'line 6: "1,200" is ambiguous'),
        ("time,delay,loss\n0,5,0\n", "line 2: found the delay"),
        ("time_ms;delay_ms;loss\n0;6;2%\n15.000;21;45%\n16.000;21;45%\n", 'line 3: "15.000" is ambiguous'),
        (
            'time_s,delay_ms,loss,note\n0,5,0,5" cable\n1,5,0,\n2,5,0,6" cable\n',
            "line 2: has a quote that is not closed",
        ),
        (
            "time_s,speed_ms,rssi\n0,5,0\n",
            'line 1: no column is known to be the delay or the loss; the columns are "time_s", "speed_ms", "rssi"',
        ),
        ("0,5,0\n", "has no header"),
    ],
)
def test_a_bad_trace_names_its_line(text, words):
    assert f"links.trace.file: link.csv: {words}" in traced(text, status=2)


def test_an_edited_trace_is_another_result():
    traced(CLEAN)
    gapsim("run", "ring.json", "--out", "o", "--no-plot")
    traced(CLEAN + "2,9,0\n")
    assert "different result" in gapsim("run", "ring.json", "--out", "o", status=2).stderr
    assert json.loads(gapsim("run", "o/scenario.json", "--json", "--summary-only").stdout) == traced(CLEAN)


@pytest.mark.parametrize(
    "keys, words",
    [
        (
            {"faults": [{"at": "1s", "kind": "crash", "nodes": [3]}]},
            "faults.0.nodes.0: found 3; expected a whole number from 0 to 2",
        ),
        ({"faults": [{"kind": "corrupt", "nodes": "all"}]}, "faults.0: a fault takes either"),
        ({"faults": [{"mean_interval": "1ns", "kind": "corrupt", "nodes": "all"}]}, "the limit is"),
        (
            {"nodes": 5, "links": {"overrides": [{"from": 0, "to": 2, "loss": 1}]}},
            "links.overrides.0: there is no link from node 0 to node 2",
        ),
        ({"nodes": 5, "links": {"overrides": [{"between": [0, 2]}]}}, "two neighbours"),
        (
            {"links": {"loss": {"model": "burst", "mean": 0.8, "burst_length": 2}}},
            "links.loss.burst_length: bursts of 2 cannot lose 0.8",
        ),
        ({"links": {"trace": "absent.csv"}}, "links.trace: absent.csv: cannot be read"),
        ({"device": {"power_awake": "1W", "power_asleep": 0, "battery": "2000mAh"}}, 'device.battery: found "2000mAh"'),
    ],
)
def test_what_does_not_fit_the_ring_is_refused(keys, words):
    assert words in gapsim("run", write(**keys), status=2).stderr


def test_a_number_cannot_be_set_over_bursts():
    write(links={"loss": {"model": "burst", "mean": 0.2, "burst_length": 8}})
    assert "links.loss.mean" in gapsim("run", "ring.json", "--set", "links.loss=0.1", status=2).stderr
