"""Several targets at once, and the sheet with a sweep's decision."""

import base64
import json
import math
import re

import pytest
from helpers import gapsim, rows, tables, texts, write
from pages import emulated

TARGETS = [{"below": "1h/day", "max_replications": 32}, {"metric": "lowest_charge", "above": "20%"}]
# Two of four nodes are awake, so each uses about 1.1 Wh.
SITE = {
    "name": "Yard",
    "algorithm": "baton",
    "parameters": {"watchers": 2},
    "topology": "complete",
    "nodes": 4,
    "duration": "2h",
    "hold": "5min",
    "timer": {"period": "10s"},
    "links": {"loss": 0.1},
    "device": {"wake_up": "1s", "quiet_waking": True, "power_awake": "1W", "power_asleep": "50mW", "battery": "1Wh"},
    "sweep": {
        "replications": 4,
        "vary": {"device.battery": ["10Wh", "1300mWh", "9000J"]},
        "against": "device.battery",
        "target": TARGETS,
    },
}
PAPERS = {"A4": (8.27, 11.69), "Letter": (8.5, 11)}


def sweep(*settings, flags=(), out="s", status=0, **keys):
    sets = [word for each in settings for word in ("--set", each)]
    return gapsim("sweep", write(SITE, **keys), "--out", out, *sets, *(flags or ["--no-plot"]), status=status)


def outcomes():
    return [(row["target"], row["target_1"], row["target_2"]) for row in rows("s/cells.csv")]


def sheets(page, paper):
    width, height = PAPERS[paper]
    page.js("window.print = () => {}; document.getElementById('print').click()")
    pdf = page.driver.execute_cdp_cmd("Page.printToPDF", {"paperWidth": width, "paperHeight": height})["data"]
    return len(re.findall(rb"/Type\s*/Page\b", base64.b64decode(pdf)))


def test_the_smallest_battery_that_meets_all_targets_is_chosen():
    found = json.loads(sweep(flags=["--json", "--strict"]).stdout)
    assert [(overall, charge) for overall, _, charge in outcomes()] == [(w, w) for w in ("met", "missed", "met")]
    assert found["decision"]["best"] == {"device.battery": "9kJ"}
    assert found["target"] == [{"metric": "blind_fraction", "below": 1 / 24}, {"metric": "lowest_charge", "above": 0.2}]
    charges = [float(row["lowest_charge"]) for row in rows("s/runs.csv") if float(row["device.battery"]) == 9000]
    assert found["cells"][2]["targets"][1] == {"outcome": "met", "worst": min(charges)}
    assert "all targets" in texts("s/target.svg") and "lowest charge of any battery" in texts("s/target-2.svg")
    assert " 0 to do" in sweep().stderr


@pytest.mark.parametrize("battery, choice", [("1.3Wh", "mains power"), ("5Wh", "a battery of 5 Wh")])
def test_mains_meets_a_target_on_the_charge_and_is_the_last_resort(battery, choice):
    assert f"Choose {choice}." in sweep(f'sweep.vary.device.battery=["mains", "{battery}"]').stdout
    assert outcomes()[0] == ("met", "met", "met")


def test_a_cell_is_undecided_until_every_target_is_met():
    printed = sweep("sweep.target.0.below=1s/year", flags=["--no-plot", "--strict"], status=1).stdout
    assert outcomes()[::2] == [("undecided", "undecided", "met")] * 2
    assert [row["runs"] for row in rows("s/cells.csv")] == ["32", "4", "32"]
    assert "No setting that was tried is known to meet both targets." in printed
    assert "The nearest has a battery of 9 kJ" in printed and "is undecided on blind_fraction" in printed


def test_the_sheet_gives_the_cost_of_messages_and_warns_of_a_target_that_leaves_out_waking():
    printed = sweep("sweep.target.0.metric=gap_fraction", "device.message_energy=3mJ").stdout
    assert "Caution: the time without a holder leaves out" in printed and "3mJ to send a message" in printed


def test_the_targets_share_the_chance_of_error():
    sweep()
    cell = rows("s/cells.csv")[0]
    assert float(cell["gap_count_high"]) * int(cell["runs"]) == pytest.approx(-math.log(0.025 / 4 / 2))  # 4 looks


def test_shards_and_an_earlier_sweep_with_one_target_give_the_same():
    sweep()
    for number in (1, 2):
        sweep(flags=["--shard", f"{number}/2"], out=f"part{number}")
    assert "Choose a battery of 9 kJ." in gapsim("merge", "part1", "part2", "--out", "merged", "--no-plot").stdout
    sweep(f"sweep.target={json.dumps(TARGETS[0])}", out="resumed")
    sweep(out="resumed")
    assert tables("s") == tables("merged") == tables("resumed")


def test_against_may_be_one_of_the_keys_that_vary_together():
    vary = {"device.battery,hold": [["5Wh", "10min"], ["6Wh", "90s"], ["7Wh", "0.1h"]]}
    printed = sweep(f"sweep.vary={json.dumps(vary)}", "sweep.against=hold").stdout
    assert "Choose a battery of 6 Wh and a hold of 90 s." in printed and "this one has the smallest hold" in printed


@pytest.mark.parametrize(
    "settings, words",
    [
        (["sweep.target=[]"], "a list of 1 to 6"),
        (["sweep.target.1=5"], "sweep.target.1 (from --set): found 5"),
        (["sweep.target.1.metric=steps"], "sweep.target.1.above: found"),
        (['sweep.target.1={"metric": "steps", "below": 4}'], "sweep.target.1.metric (from --set): no cell reports"),
        (["sweep.target.1.max_replications=64"], "an earlier target gives another"),
        (["sweep.against=device.batery"], 'did you mean "device.battery"'),
        (["sweep.against=hold"], "a key that the sweep varies"),
        (
            ['sweep.vary.send=["on-update", "on-receipt"]', "sweep.against=send"],
            "on-update is not a number or a quantity",
        ),
    ],
)
def test_bad_targets_are_refused(settings, words):
    assert words in sweep(*settings, status=2).stderr


@emulated
@pytest.mark.parametrize("above, headline", [("20%", "Choose a battery of 9 kJ."), ("95%", "No setting that was")])
def test_the_page_opens_with_the_terminals_decision_on_one_sheet(page, above, headline):
    printed = sweep(f"sweep.target.1.above={above}").stdout
    page.open("s")
    sheet = page["main > :first-child .sheet"].text
    assert page[".sheet .headline"].text.startswith(headline) and not re.search(r"_|[a-z]\.[a-z]|=", sheet)
    assert ("The nearest has a battery of 10 Wh" in sheet) == (above == "95%")
    assert all(text.lower() in printed.lower() for text in page.texts(".sheet p, .sheet dd"))
    assumed = dict(zip(page.texts(".assumed dt"), page.texts(".assumed dd")))
    assert {"Site", "Zones", "Camera", "Weather", "Links", "Failures"} <= set(assumed)
    assert "any one camera counts as watching" in assumed["Zones"] and "10% loss" in assumed["Links"]
    assert [sheets(page, paper) for paper in PAPERS] == [1, 1]


@emulated
def test_a_crowded_decision_still_fits_one_sheet(page):
    zones = [{"name": f"the far side of storage building number {i}", "nodes": [0, 1, 2, 3]} for i in range(30)]
    crash = {"kind": "crash", "mean_interval": "10h", "for": "1s"}
    faults = [{**crash, "nodes": {"zone": zone["name"]}} for zone in zones]
    more = [{"metric": name, "below": 1e9} for name in ("moves", "messages_sent", "handovers", "energy_j")]
    sweep(f"sweep.target={json.dumps(TARGETS + more)}", zones=zones, faults=faults, name="A long title " * 12)
    page.open("s")
    assert "30 zones" in page[".assumed"].text and len(page.texts(".evidence dd")) == 6
    assert [sheets(page, paper) for paper in PAPERS] == [1, 1]
