import json
import shutil
from pathlib import Path

import pytest
from helpers import SCENARIOS, gapsim, rows, snapshot, summary, write

HEAD = '<?xml version="1.0"?>\n<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">\n<platform version="4.1">\n'
# Nobody lets go, so the only messages are the ticks, and all three are sent at once.
TICKING = {
    "algorithm": "dijkstra-k",
    "nodes": 3,
    "duration": "1s",
    "hold": "1h",
    "timer": {"phase": "aligned"},
    "platform": {"file": "site.xml", "message_bytes": 1000},
}


def site(link='bandwidth="1MBps" latency="2ms"', cables="abc", routes=("a b", "b c", "c a"), routing="Full"):
    text = "".join(f'<host id="{name}" speed="1f"/>\n' for name in "abc")
    text += "".join(f'<link id="{name}" {link}/>\n' for name in sorted(set(cables)))
    for route, cable in zip(routes, cables):
        text += '<route src="{}" dst="{}"><link_ctn id="{}"/></route>\n'.format(*route.split(), cable)
    Path("site.xml").write_text(f'{HEAD}<zone id="z" routing="{routing}">\n{text}</zone></platform>\n')


@pytest.mark.parametrize(
    "settings, seconds",
    [
        ({}, 0.002 + 0.001),
        ({"link": 'bandwidth="500kBps" latency="2ms"'}, 0.002 + 0.002),
        ({"cables": "aaa"}, 0.002 + 0.003),  # Three messages share one cable.
    ],
)
def test_delays_are_latency_plus_size_over_bandwidth(settings, seconds):
    site(**settings)
    assert summary(TICKING)["mean_delay_s"] == pytest.approx(seconds, abs=2e-9)


def test_cfg_reaches_simgrid_and_loss_applies_on_top():
    site()
    assert summary(TICKING, "--cfg", "network/latency-factor:3")["mean_delay_s"] == pytest.approx(0.007, abs=2e-9)
    assert summary({**TICKING, "links": {"loss": 1}})["messages_lost"] == 57


@pytest.mark.parametrize(
    "option, size",
    [
        ("network/latency-factor:3", 1000),
        ("network/model:LV08", 1000),
        *(("network/model:SMPI", size) for size in (257, 258, 1000)),
    ],
)
def test_a_profiles_latency_is_scaled_as_a_fixed_one_is(option, size):
    scenario = {**TICKING, "platform": {"file": "site.xml", "message_bytes": size}}
    site(link='bandwidth="1MBps" latency="2ms"')
    fixed = summary(scenario, "--cfg", option)["mean_delay_s"]
    Path("latency.txt").write_text("0 0.001\n0.001 0.002\n")  # Before the first message.
    site(link='bandwidth="1MBps" latency="1ms" latency_file="latency.txt"')
    assert summary(scenario, "--cfg", option)["mean_delay_s"] == pytest.approx(fixed, abs=2e-9) and fixed > 0.003


def test_a_latency_profile_strands_no_message():
    Path("latency.txt").write_text("0.051 0.004\n")  # While the first messages are under way.
    site(link='bandwidth="1MBps" latency="2ms" latency_file="latency.txt"')
    result = summary(TICKING)
    assert result["messages_sent"] == 57 and 0.0048 < result["mean_delay_s"] < 0.005


@pytest.mark.parametrize("profile, length", [("0 0\n", ""), ("\ufeff0 0 # late\r\n0.5 1\r\n", "0.500000000")])
def test_what_is_off_from_the_start_is_a_fault(profile, length):
    Path("state.txt").write_text(profile)
    site(link='bandwidth="1MBps" latency="2ms" state_file="state.txt"', cables="aaa")
    Path("site.xml").write_text(
        Path("site.xml").read_text().replace('host id="b"', 'host id="b" state_file="state.txt"')
    )
    gapsim("run", write(TICKING), "--out", "o", "--no-plot")
    assert sorted((row["at_s"], row["kind"], row["for_s"]) for row in rows("o/faults.csv")) == [
        ("0.000000000", kind, length) for kind in ("crash", "outage")
    ]


def test_messages_wait_while_a_bandwidth_is_0():
    Path("bandwidth.txt").write_text("0.01 0\n0.06 1e6\n")
    site(link='bandwidth="1MBps" latency="2ms" bandwidth_file="bandwidth.txt"')
    assert summary({**TICKING, "duration": "90ms"})["mean_delay_s"] == pytest.approx(0.011, abs=2e-9)


@pytest.mark.parametrize(
    "profile, words",
    [
        ("0 1\n1,5 0\n", 'state.txt: line 2: found "1,5 0"'),
        ("1 OFF", "line 1"),
        ("1", "line 1"),
        ("0 1\nLOOPAFTER 0\n", "takes no time"),
        ("STOCHASTIC LOOP\nDET 0 DET 0\nDET 0 DET 1\n", "state.txt: its loop takes no time"),
        ("0 1\nLOOPAFTER 1e-12\n", "so short"),
        ("2 0\n1 1\n", "line 2: time runs backwards"),
        ("STOCHASTIC\nEXP 0 DET 1\n", "line 2"),
    ],
)
def test_a_bad_profile_is_explained(profile, words):
    Path("state.txt").write_text(profile)
    site(link='bandwidth="1MBps" state_file="state.txt"')
    assert words in gapsim("validate", write(TICKING), status=2).stderr


def edit(old, new):
    Path("site.xml").write_text(Path("site.xml").read_text().replace(old, new))


def faults(*arguments):
    gapsim("run", write(TICKING), "--out", "o", "--force", "--no-plot", *arguments)
    return [(float(row["at_s"]), row["kind"], row["target"], row["for_s"]) for row in rows("o/faults.csv")]


@pytest.mark.parametrize(
    "profile, seconds",
    [
        ("0 0.02\nLOOPAFTER 0.003\n", 0.021),  # It only restates the latency.
        ("0.055 0.002\n", (0.021 + 18 * 0.003) / 19),  # The first messages keep theirs.
        ("0.075 0.04\n", (0.021 + 18 * 0.041) / 19),
    ],
)
def test_a_message_keeps_the_latency_with_which_it_entered(profile, seconds):
    Path("latency.txt").write_text(profile)
    site(link='bandwidth="1MBps" latency="20ms" latency_file="latency.txt"')
    assert summary(TICKING)["mean_delay_s"] == pytest.approx(seconds, abs=2e-9)


def test_a_stochastic_profile_follows_the_seed_at_its_rate():
    Path("state.txt").write_text("STOCHASTIC LOOP\nEXP 2 DET 0\nUNIF 0.4 0.6 DET 1\n")
    site()
    edit('host id="b"', 'host id="b" state_file="state.txt"')
    one, again, two = (
        faults("--set", f"seed={seed}", "--set", "duration=400s", "--set", "timer.period=10s") for seed in (1, 1, 2)
    )
    assert one == again != two and 370 < len(one) < 430 and all(0.4 <= float(fault[3] or 0.5) <= 0.6 for fault in one)


def test_a_split_link_goes_out_both_ways():
    Path("state.txt").write_text("0.25 0\n0.5 1\n")
    site(link='bandwidth="1MBps" latency="2ms" sharing_policy="SPLITDUPLEX" state_file="state.txt"', cables="aaa")
    edit('<link_ctn id="a"', '<link_ctn direction="UP" id="a"')
    assert faults("--set", "algorithm=ssrmin") == [(0.25, "outage", "0>2 0>1 1>0 1>2 2>1 2>0", "0.250000000")]


@pytest.mark.parametrize("name", ["b->gate", "b-&gt;gate"])
def test_the_xml_is_read_as_xml(name):
    Path("a&b.txt").write_text("0.25 0\n0.5 1\n")
    site()
    edit('host id="b"', "host id=\"b\"\n state_file = 'a&amp;b.txt'")
    edit('"b"', f'"{name}"')
    edit("</zone>", '<!-- <host id="x" state_file="absent.txt"/> --></zone>')
    assert faults() == [(0.25, "crash", "1", "0.250000000")]


def test_one_trace_for_two_hosts_and_one_that_is_empty():
    site()
    edit(
        "</zone>",
        """<trace id="reboot" periodicity="0.6">0.25 0\n0.5 1</trace> <trace id="none" periodicity="-1"> </trace>
         <trace_connect trace="reboot" element="a"></trace_connect> <trace_connect trace="reboot" element="b"/>
         <trace_connect kind="LINK_AVAIL" trace="none" element="c"/></zone>""",
    )
    assert faults() == [(0.25, "crash", "0 1", "0.250000000"), (0.85, "crash", "0 1", "")]
    edit('element="b"', 'element="x"')
    assert "the host x" in gapsim("validate", "ring.json", status=2).stderr


def test_no_tcp_window_unless_one_is_asked_for():
    site(link='bandwidth="1GBps" latency="20ms"')
    large = {**TICKING, "platform": {"file": "site.xml", "message_bytes": 1_000_000}}
    assert summary(large)["mean_delay_s"] == pytest.approx(0.021, abs=2e-9)
    edit(
        "<zone",
        '<config><prop id="network/TCP-gamma" value="4e6"/><prop id="network/model" value="LV08"/></config><zone',
    )
    assert summary(large)["mean_delay_s"] == pytest.approx(0.03, abs=2e-9)
    assert "sets network/model, which gapsim overrules" in gapsim("validate", "ring.json").stderr


def test_what_simgrid_finds_out_late_is_refused_by_validate():
    assert (
        "platform.wifi_rate 9"
        in gapsim("validate", SCENARIOS / "wifi-ring.json", "--set", "platform.wifi_rate=9", status=2).stderr
    )


@pytest.mark.parametrize(
    "option", ["network/latency-factor:fast", "no/such-key:1", "nonsense", "network/model:Psychic"]
)
def test_a_bad_cfg_names_its_key(option):
    site()
    message = gapsim("run", write(TICKING), "--cfg", "network/crosstraffic:1", "--cfg", option, status=2).stderr
    assert f"--cfg {option}" in message and "crosstraffic" not in message


def test_the_wired_example_turns_profiles_into_faults_and_replays_on_its_own():
    result = json.loads(gapsim("run", SCENARIOS / "wired-ring.json", "--out", "o", "--json").stdout)
    assert result["mean_delay_s"] == pytest.approx(0.003, abs=2e-9)
    assert [(row["at_s"], row["kind"], row["target"], row["for_s"]) for row in rows("o/faults.csv")] == [
        ("1.500000000", "crash", "2", "0.500000000"),
        ("3.500000000", "outage", "0>3 3>0", "0.500000000"),
    ]
    assert (
        result["messages_lost_to_outages"] > 0
        and result["messages_lost_to_crashes"] > 0
        and result["verdict"] == "held"
    )
    shutil.move("o", "moved")
    gapsim("run", "moved/scenario.json", "--out", "again")
    assert snapshot("again") == snapshot("moved")


def test_the_wifi_example_contends_for_its_channel():
    fast, slow = summary("wifi-ring"), summary("wifi-ring", "--set", "platform.wifi_rate=1", "--set", "duration=2s")
    assert 0.002 < fast["mean_delay_s"] < slow["mean_delay_s"] / 5 and fast["verdict"] == "held"


def test_a_sweep_goes_to_simgrid_and_the_native_engine_says_why_not():
    site()
    write(TICKING, sweep={"vary": {"platform.message_bytes": [1000, 2000]}})
    assert "simgrid engine" in gapsim("sweep", "ring.json", "--out", "s", "--no-plot").stderr
    assert [float(row["mean_delay_s"]) for row in rows("s/runs.csv")] == pytest.approx([0.003, 0.004])
    for command in ("run", "sweep"):
        assert "only SimGrid models routes" in gapsim(command, "ring.json", "--engine", "native", status=2).stderr


@pytest.mark.parametrize(
    "settings, arguments, words",
    [
        ({"link": 'bandwidth="1MBps'}, [], "line"),
        ({"link": 'bandwidth="fast"'}, [], "fast"),
        ({"link": 'bandwidth="0Bps" latency="1ms"'}, [], "link a needs a bandwidth above 0"),
        ({"link": 'bandwidth="1MBps" latency="-1ms"'}, [], "latency of 0 or more"),
        ({"routing": "Psychic"}, [], "model"),
        ({"routes": ("a b", "b c")}, [], "no route from c (node 2) to a (node 0)"),
        ({"link": 'bandwidth="1MBps" state_file="absent.txt"'}, [], "absent.txt: cannot be read"),
        ({}, ["--set", 'platform.hosts=["a","b","x"]'], 'no host "x"'),
        ({}, ["--set", "nodes=4"], "3 hosts for 4 nodes"),
        ({}, ["--set", "links.delay=5ms"], "delays come from SimGrid"),
    ],
)
@pytest.mark.parametrize("command", ["run", "validate"])
def test_a_bad_platform_is_explained_and_never_aborts(command, settings, arguments, words):
    site(**settings)
    message = gapsim(command, write(TICKING), *arguments, status=2).stderr
    assert words in message and "acktrace" not in message and "/proc" not in message and len(message) < 900
    assert not Path("results").exists()
