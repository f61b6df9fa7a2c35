"""What a release saved opens in every later one, and its scenarios keep their results.

Never regenerate what is in data/format-* or data/fingerprints.json. A new format gets a folder beside it.
"""

import json
import shutil
import sqlite3
from pathlib import Path

import pytest
from helpers import ROOT, SCENARIOS, gapsim, rows, snapshot, summary, write

DATA = ROOT / "tests" / "data"
PINNED = json.loads((DATA / "fingerprints.json").read_text())


@pytest.fixture
def saved():
    shutil.copytree(DATA / "format-1", ".", dirs_exist_ok=True)


def keeps(later, earlier, but=()):
    """A later release may add keys and columns."""
    return all(later[key] == value for key, value in earlier.items() if key not in ("version", "format_version", *but))


@pytest.mark.parametrize("case", PINNED)
def test_a_fingerprint_stays(case):
    name, *settings = case.split()
    arguments = [word for setting in settings for word in ("--set", setting)]
    if "platform" not in json.loads((SCENARIOS / f"{name}.json").read_text()):
        arguments += ["--engine", "native"]
    assert summary(name, *arguments)["fingerprint"] == PINNED[case]


def test_every_shipped_scenario_is_pinned():
    assert {path.stem for path in SCENARIOS.glob("*.json")} <= PINNED.keys()


def test_a_scenario_and_its_run_folder(saved):
    earlier = json.loads(Path("run/summary.json").read_text())
    for command in ("plot", "report"):
        gapsim(command, "run")
    for scenario in ("ring.json", "run/scenario.json"):
        later = json.loads(gapsim("run", scenario, "--out", "run", "--json", "--no-plot").stdout)
        assert keeps(later, earlier, but=["verdict"]) and later["verdict"] == "violated"  # It was blind from waking.
    for table in (DATA / "format-1/run").glob("*.csv"):
        changed = {"faults.csv": ["blind_time_s"], "nodes.csv": ["messages_sent"]}.get(table.name, [])
        assert all(keeps(*pair, but=changed) for pair in zip(rows(f"run/{table.name}"), rows(table), strict=True))
    # Its nodes.csv left out the copies that its summary counted.
    assert sum(int(row["messages_sent"]) for row in rows("run/nodes.csv")) == earlier["messages_sent"]
    # Format 1 left the 10 ms of waking out of a fault's blind time.
    assert [row["blind_time_s"] for row in rows("run/faults.csv")] == ["0.010000000"] * 2 + ["0.000000000"] * 3 + [
        "0.076724721"
    ]


def test_a_sweep_store(saved):
    for command in ("plot", "report"):
        gapsim(command, "sweep")
    gapsim("merge", "sweep", "--out", "merged", "--no-plot")
    earlier = rows("sweep/runs.csv")
    assert all(keeps(*pair, but=["verdict"]) for pair in zip(rows("merged/runs.csv"), earlier, strict=True))
    # Their figures do not say whether they were blind from waking while stabilized, so they have no verdict until run again.
    assert {row["verdict"] for row in rows("merged/runs.csv")} == {""} and "from an earlier release" in rows(
        "merged/cells.csv"
    )[0]["caution"]
    for folder in ("sweep", "merged"):
        assert " 8 to do" in gapsim("sweep", "ring.json", "--out", folder, "--no-plot").stderr
        assert all(
            keeps(*pair, but=["verdict"]) and pair[0]["verdict"]
            for pair in zip(rows(f"{folder}/runs.csv"), earlier, strict=True)
        )
    assert " 0 to do" in gapsim("sweep", "ring.json", "--out", "sweep", "--no-plot").stderr
    assert (
        " 4 to do"
        in gapsim("sweep", "sweep/scenario.json", "--out", "sweep", "--no-plot", "--set", "sweep.replications=3").stderr
    )


def test_results_from_a_log_that_was_misread(saved):
    for command, folder in (("plot", "run"), ("report", "run"), ("report", "sweep")):
        gapsim(command, f"misread/{folder}")
    assert "built from its stored tables" in Path("misread/run/report.html").read_text()
    replay = ("run", "misread/run/scenario.json", "--summary-only")
    assert "another result than the one that gapsim 1.0.0 saved" in gapsim(*replay).stderr
    assert "another result" not in gapsim(*replay, "--seed", 9).stderr
    assert "another result" not in gapsim("run", "run/scenario.json", "--summary-only").stderr
    assert {row["messages_lost"] for row in rows("misread/sweep/runs.csv")} == {"0"}
    assert " 2 to do" in gapsim("sweep", "misread/sweep/scenario.json", "--out", "misread/sweep", "--no-plot").stderr
    assert all(int(row["messages_lost"]) > 0 for row in rows("misread/sweep/runs.csv"))


def test_results_on_a_network_that_is_now_refused(saved):
    run, sweep, check = (Path("refused-network", name) for name in ("run", "sweep", "check"))
    [network] = run.glob("input-*")
    assert "differ only in letter case" in gapsim("inspect", network, status=2).stderr
    for folder in (run, sweep, check):
        gapsim("report", folder)
    assert "no longer replays" not in (run / "report.html").read_text()
    gapsim("plot", run, "--network")
    assert all(f">{name}: " in (run / "network.svg").read_text() for name in ("Gate", "hall", "dock", "gate"))
    assert "may have been misread" in gapsim("merge", sweep, "--out", "merged", "--no-plot").stdout
    assert all(keeps(*pair) for pair in zip(rows("merged/runs.csv"), rows(sweep / "runs.csv"), strict=True))
    assert "22. Node hall sends 1 to node Gate." in (check / "report.html").read_text()


def test_a_check_folder(saved):
    for command in ("plot", "report"):
        gapsim(command, "check")
    assert json.loads(gapsim("run", "check/counterexample.json", "--json", "--summary-only").stdout)["gap_count"] == 1


@pytest.mark.parametrize("name", ["site", "no-tokens", "coins"])
def test_a_run_with_a_network_a_queue_or_coins(saved, name):
    folder = f"runs/{name}"
    for command in ("plot", "report"):
        gapsim(command, folder)
    again = gapsim("run", f"{folder}/scenario.json", "--out", "again", "--json", "--no-plot").stdout
    assert keeps(json.loads(again), json.loads(Path(folder, "summary.json").read_text()))
    for table in set(Path(folder).glob("*.csv")) - set(Path(folder).glob("input-*")):
        assert all(keeps(*pair) for pair in zip(rows(f"again/{table.name}"), rows(table), strict=True))


def test_a_sweep_with_a_ping_log_and_a_target(saved):
    earlier = rows("target/runs.csv")
    for command in ("plot", "report"):
        gapsim(command, "target")
    assert " 0 to do" in gapsim("sweep", "target/scenario.json", "--out", "target", "--no-plot").stderr
    gapsim("sweep", "target/scenario.json", "--out", "again", "--no-plot")
    assert all(keeps(*pair) for pair in zip(rows("again/runs.csv"), earlier, strict=True))
    assert [cell["target"] for cell in rows("target/cells.csv")] == ["undecided"] * 2


@pytest.mark.parametrize(
    "name, words",
    [
        ("coins", "3.2 steps"),
        ("fault", "1 fault"),
        ("loop", "Node 0 receives 1 from node 2"),
        ("network", "independent-set"),
        ("queue", "gap after 8 events"),
    ],
)
def test_a_check_of_coins_faults_queues_or_every_start(saved, name, words):
    gapsim("report", f"checks/{name}")
    assert words in Path(f"checks/{name}/report.html").read_text()


@pytest.mark.parametrize(
    "name, verdict", [("loop", "not-stabilized"), ("network", "not-stabilized"), ("queue", "violated")]
)
def test_their_counterexamples(saved, name, verdict):
    gapsim("plot", f"checks/{name}")
    assert (
        json.loads(gapsim("run", f"checks/{name}/counterexample.json", "--json", "--summary-only").stdout)["verdict"]
        == verdict
    )


@pytest.mark.parametrize("name", ["log-defaults", "numbered"])
def test_the_old_defaults_and_numbering_hold_for_format_1_alone(saved, name):
    def fingerprint(path):
        return json.loads(gapsim("run", path, "--json", "--summary-only").stdout)["fingerprint"]

    earlier = json.loads(Path(f"runs/{name}/summary.json").read_text())["fingerprint"]
    unmarked = {
        key: value
        for key, value in json.loads(Path(f"runs/{name}/scenario.json").read_text()).items()
        if key != "format_version"
    }
    assert (
        fingerprint(f"runs/{name}/scenario.json") == fingerprint(write(unmarked, f"runs/{name}/beside.json")) == earlier
    )
    gapsim("run", f"runs/{name}/scenario.json", "--out", "again", "--no-plot")
    assert fingerprint("again/scenario.json") == earlier
    assert fingerprint(write(unmarked, "again/unmarked.json")) != earlier


@pytest.mark.parametrize("through_a_merge", [False, True])
def test_a_sweep_with_the_old_defaults_carries_on_with_todays_verdicts(saved, through_a_merge):
    earlier, folder = rows("defaults/runs.csv"), "defaults"
    if through_a_merge:
        gapsim("merge", "defaults", "--out", folder := "merged", "--no-plot")
    for _ in range(2):
        done = gapsim("sweep", f"{folder}/scenario.json", "--out", folder, "--no-plot")
        assert " 0 to do" in done.stderr and "leaves out the time that holders take to wake" in done.stdout
    assert all(keeps(*pair, but=["verdict"]) for pair in zip(rows(f"{folder}/runs.csv"), earlier, strict=True))
    gapsim("sweep", f"{folder}/scenario.json", "--out", "fresh", "--no-plot")
    verdicts = [[row["verdict"] for row in rows(f"{place}/runs.csv")] for place in (folder, "fresh")]
    assert verdicts[0] == verdicts[1] == ["violated"] * 4 and {row["verdict"] for row in earlier} == {"held"}


def test_a_sweep_whose_faults_outlast_its_runs_carries_on_but_meets_nothing(saved):
    done = gapsim("sweep", "short-runs/scenario.json", "--out", "short-runs", "--no-plot", "--strict", status=1)
    assert " 0 to do" in done.stderr and "use a duration of 10h" in done.stdout and " a year" not in done.stdout
    assert (
        "needs a duration of at least 10h"
        in gapsim("sweep", "short-runs/scenario.json", "--out", "new", status=2).stderr
    )


def test_a_run_whose_battery_now_runs_out_is_shown_from_its_tables(saved, page):
    gapsim("plot", "runs/flat-battery")
    page.open("runs/flat-battery")
    assert "no longer replays the same" in page[".headline"].text and "Missing: the messages" in page[".summary"].text
    assert page[".badge"].text == "outdated" and "waking" in page["#gaps"].text and "outage" in page["#faults"].text


def test_a_result_replays_its_log_and_network_as_they_were_read():
    Path("link.csv").write_text("time_s,delay_ms,loss\n0,4,0\n1,4,0\n")
    Path("site.csv").write_text("source,target\na,b\nb,c\n")
    write(nodes=None, topology="site.csv", links={"trace": "link.csv"})
    gapsim("run", "ring.json", "--out", "o", "--no-plot")
    before = snapshot("o")
    gapsim("run", "o/scenario.json", "--out", "again", "--no-plot")
    assert snapshot("again") == before

    # As if an earlier reader had found other delays and edges in the same files.
    [log], [network] = Path("o").glob("read-*link*"), Path("o").glob("read-*site*")
    log.write_text(log.read_text().replace(" 4000000 ", " 7000000 "))
    network.write_text(network.read_text().replace("\n1 2\n", "\n0 2\n"))
    assert (
        json.loads(gapsim("run", "o/scenario.json", "--out", "kept", "--no-plot", "--json").stdout)["mean_delay_s"]
        == 0.007
    )
    assert rows("kept/network.csv")[0]["neighbours"] == "1 2"
    log.write_text(log.read_text()[:-5])
    assert "is not as gapsim wrote it" in gapsim("run", "o/scenario.json", "--summary-only", status=2).stderr


def test_a_newer_format_is_refused_by_name_and_left_alone(saved):
    for path in ("run/summary.json", "check/check.json"):
        write(json.loads(Path(path).read_text()), path, format_version=99)
    with sqlite3.connect("sweep/sweep.db") as store:
        store.execute("PRAGMA user_version = 99")
    writers = {
        "run": ["run", "ring.json"],
        "sweep": ["sweep", "ring.json"],
        "check": ["check", "ssrmin", "--nodes", 3, "--model", "message-passing"],
    }
    for folder, writer in writers.items():
        before = snapshot(folder)
        for command in (["plot", folder], ["report", folder], [*writer, "--out", folder, "--force"]):
            assert "format 99 is from a newer gapsim" in gapsim(*command, status=2).stderr
        assert snapshot(folder) == before


@pytest.fixture
def format_2():
    shutil.copytree(DATA / "format-2", ".", dirs_exist_ok=True)


@pytest.mark.parametrize("name", ["site", "radio", "csma", "election", "daemon"])
def test_a_run_of_format_2(format_2, name):
    folder = f"runs/{name}"
    for command in ("plot", "report"):
        gapsim(command, folder)
    assert "no longer replays" not in Path(folder, "report.html").read_text()
    again = gapsim("run", f"{folder}/scenario.json", "--out", "again", "--json", "--no-plot").stdout
    later, earlier = json.loads(again), json.loads(Path(folder, "summary.json").read_text())
    # One of the site's five nodes drew 1 mW for the 10 s before it joined.
    changed = ["energy_j"] if name == "site" else []
    assert all(earlier[key] - later[key] == pytest.approx(0.01 / 5) for key in changed)
    assert keeps(later, earlier, but=["warnings", *changed])
    assert [text for text in later["warnings"] if "power_asleep" not in text] == earlier["warnings"]
    for table in set(Path(folder).glob("*.csv")) - set(Path(folder).glob("input-*")):
        assert all(keeps(*pair, but=changed) for pair in zip(rows(f"again/{table.name}"), rows(table), strict=True))


def test_the_old_radio_and_power_hold_for_earlier_formats_alone(format_2):
    def resolved(path):
        found = json.loads(gapsim("validate", path, "--json").stdout)
        radio = [found["radio"][key] for key in ("turnaround", "max_backoff", "attempts")]
        return found["format_version"], found["device"]["power_asleep"], radio

    bare = {**json.loads(Path("runs/csma/scenario.json").read_text()), "radio": {"airtime": "2ms"}}
    del bare["format_version"], bare["device"]["power_asleep"]
    for path in (
        write(bare, format_version=1),
        write(bare, "2.json", format_version=2),
        write(bare, "runs/csma/a.json"),
    ):
        assert resolved(path) == (3, "0W", ["0s", "20ms", "unlimited"])
    assert "power_asleep: is missing" in gapsim("validate", write(bare), status=2).stderr


def widened(folder, cell):
    """The ends of the intervals of runs that all agree, which format 2 had too close together."""
    own = [
        row
        for row in rows(f"{folder}/runs.csv")
        if all(row[key] == cell[key] for key in list(cell)[: list(cell).index("runs")])
    ]
    values = {name: {row.get(name) for row in own} for name in (key[:-5] for key in cell if key.endswith("_mean"))}
    agreed = [name for name, seen in values.items() if len(seen) == 1 and "gap" not in name and seen != {None}]
    return [f"{name}_{end}" for name in agreed for end in ("low", "high")]


@pytest.mark.parametrize("name", ["election", "target", "csma"])
def test_a_sweep_of_format_2(format_2, name):
    folder = f"sweeps/{name}"
    for command in ("plot", "report"):
        gapsim(command, folder)
    gapsim("merge", folder, "--out", "merged", "--no-plot")
    gapsim("sweep", f"{folder}/scenario.json", "--out", "afresh", "--no-plot")
    for later in ("merged", "afresh"):
        assert all(keeps(*pair) for pair in zip(rows(f"{later}/runs.csv"), rows(f"{folder}/runs.csv"), strict=True))
        for today, then in zip(rows(f"{later}/cells.csv"), rows(f"{folder}/cells.csv"), strict=True):
            assert keeps(today, then, but=widened(folder, then))
    for place in (folder, "merged"):
        assert " 0 to do" in gapsim("sweep", f"{place}/scenario.json", "--out", place, "--no-plot").stderr


@pytest.mark.parametrize("name, to_do", [("solar", 3), ("cut", 0)])
def test_a_stored_sweep_no_longer_passes_on_a_projected_battery_life(format_2, name, to_do):
    folder = f"sweeps/{name}"
    assert rows(f"{folder}/cells.csv")[0]["target"] == "met"
    gapsim("report", folder)
    merged = gapsim("merge", folder, "--out", "merged", "--no-plot", "--strict", "--json", status=1).stdout
    assert not json.loads(merged)["decision"]["passes"]
    assert {row["battery_life_s"] for row in rows("merged/runs.csv")} == {""}
    done = gapsim("sweep", f"{folder}/scenario.json", "--out", folder, "--no-plot", "--strict", status=1)
    assert f" {to_do} to do" in done.stderr and "battery life is not projected" in done.stdout
    assert "not projected" in gapsim("sweep", f"{folder}/scenario.json", "--out", "new", status=2).stderr


@pytest.mark.parametrize(
    "name, words",
    [("fair", "weakly fair"), ("every-graph", "6 steps"), ("read-write", "never settles"), ("gap", "after 16 events")],
)
def test_a_check_of_format_2(format_2, name, words):
    gapsim("report", f"checks/{name}")
    assert (
        words in Path(f"checks/{name}/check.txt").read_text()
        and words in Path(f"checks/{name}/report.html").read_text()
    )


@pytest.fixture
def format_3():
    shutil.copytree(DATA / "format-3", ".", dirs_exist_ok=True)


def test_a_run_of_format_3(format_3):
    gapsim("report", "runs/zones")
    assert "no longer replays" not in Path("runs/zones/report.html").read_text()
    again = gapsim("run", "runs/zones/scenario.json", "--out", "again", "--json", "--no-plot").stdout
    assert keeps(json.loads(again), json.loads(Path("runs/zones/summary.json").read_text()))
    for table in set(Path("runs/zones").glob("*.csv")) - set(Path("runs/zones").glob("input-*")):
        assert all(keeps(*pair) for pair in zip(rows(f"again/{table.name}"), rows(table), strict=True))


@pytest.mark.parametrize("name, words", [("udp", "never went blind"), ("judged", "the site was never blind")])
def test_a_measured_run_of_format_3(format_3, name, words):
    gapsim("plot", f"runs/{name}")
    gapsim("report", f"runs/{name}")
    assert words in Path(f"runs/{name}/report.html").read_text()


def test_device_logs_of_format_3(format_3):
    judged = gapsim("judge", "runs/udp/scenario.json", "runs/udp/device-logs.csv", "--to", "900ms", "--json").stdout
    assert keeps(json.loads(judged), {"conforms": True, "blind_time_s": 0})


def test_a_sweep_of_format_3(format_3):
    gapsim("report", "sweeps/targets")
    assert "Choose 1 watcher" in Path("sweeps/targets/report.html").read_text()
    gapsim("merge", "sweeps/targets", "--out", "merged", "--no-plot")
    for table in ("runs.csv", "cells.csv"):
        assert all(keeps(*pair) for pair in zip(rows(f"merged/{table}"), rows(f"sweeps/targets/{table}"), strict=True))
    assert " 0 to do" in gapsim("sweep", "sweeps/targets/scenario.json", "--out", "sweeps/targets", "--no-plot").stderr


@pytest.mark.parametrize("name, words", [("crash", "Node 0 crashes"), ("moves", "at most 1 move")])
def test_a_check_of_format_3(format_3, name, words):
    gapsim("report", f"checks/{name}")
    assert words in Path(f"checks/{name}/report.html").read_text()
