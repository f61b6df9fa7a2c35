"""What a release saved opens in every later one, and its scenarios keep their results.

Never regenerate what is in data/format-1 or data/fingerprints.json. A new format gets a folder beside it.
"""

import json
import shutil
import sqlite3
from pathlib import Path

import pytest
from conftest import ROOT, SCENARIOS, gapsim, rows, snapshot, summary, write

DATA = ROOT / "tests" / "data"
PINNED = json.loads((DATA / "fingerprints.json").read_text())


@pytest.fixture
def saved():
    shutil.copytree(DATA / "format-1", ".", dirs_exist_ok=True)


def keeps(later, earlier):
    """A later release may add keys and columns."""
    return all(later[key] == value for key, value in earlier.items() if key != "version")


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
        assert keeps(json.loads(gapsim("run", scenario, "--out", "run", "--json", "--no-plot").stdout), earlier)
    for table in (DATA / "format-1/run").glob("*.csv"):
        assert all(keeps(*pair) for pair in zip(rows(f"run/{table.name}"), rows(table), strict=True))


def test_a_sweep_store(saved):
    for command in ("plot", "report"):
        gapsim(command, "sweep")
    gapsim("merge", "sweep", "--out", "merged", "--no-plot")
    assert all(keeps(*pair) for pair in zip(rows("merged/runs.csv"), rows("sweep/runs.csv"), strict=True))
    assert " 0 to do" in gapsim("sweep", "ring.json", "--out", "sweep", "--no-plot").stderr
    assert " 4 to do" in gapsim("sweep", "sweep/scenario.json", "--out", "sweep", "--no-plot", "--set", "sweep.replications=3").stderr


def test_results_from_a_log_that_was_misread(saved):
    for command, folder in (("plot", "run"), ("report", "run"), ("report", "sweep")):
        gapsim(command, f"misread/{folder}")
    assert "MISREAD when this was run" in Path("misread/run/report.html").read_text()
    assert {row["messages_lost"] for row in rows("misread/sweep/runs.csv")} == {"0"}
    assert " 2 to do" in gapsim("sweep", "misread/sweep/scenario.json", "--out", "misread/sweep", "--no-plot").stderr
    assert all(int(row["messages_lost"]) > 0 for row in rows("misread/sweep/runs.csv"))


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


@pytest.mark.parametrize("name, words", [("coins", "3.2 steps"), ("fault", "1 fault"), ("loop", "Node 0 receives 1 from node 2"),
                                         ("network", "independent-set"), ("queue", "gap after 8 events")])
def test_a_check_of_coins_faults_queues_or_every_start(saved, name, words):
    gapsim("report", f"checks/{name}")
    assert words in Path(f"checks/{name}/report.html").read_text()


@pytest.mark.parametrize("name, verdict", [("loop", "not-stabilized"), ("network", "not-stabilized"), ("queue", "violated")])
def test_their_counterexamples(saved, name, verdict):
    gapsim("plot", f"checks/{name}")
    assert json.loads(gapsim("run", f"checks/{name}/counterexample.json", "--json", "--summary-only").stdout)["verdict"] == verdict


def test_a_newer_format_is_refused_by_name_and_left_alone(saved):
    for path in ("run/summary.json", "check/check.json"):
        write(json.loads(Path(path).read_text()), path, format_version=99)
    with sqlite3.connect("sweep/sweep.db") as store:
        store.execute("PRAGMA user_version = 99")
    writers = {"run": ["run", "ring.json"], "sweep": ["sweep", "ring.json"],
               "check": ["check", "ssrmin", "--nodes", 3, "--model", "message-passing"]}
    for folder, writer in writers.items():
        before = snapshot(folder)
        for command in (["plot", folder], ["report", folder], [*writer, "--out", folder, "--force"]):
            assert "format 99 is from a newer gapsim" in gapsim(*command, status=2).stderr
        assert snapshot(folder) == before
