"""`gapsim judge` on logs that any firmware could write."""

import json
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from helpers import gapsim, rows, texts, write
from real_nodes import judge

# The grace is 5 s.
SITE = {
    "algorithm": "rota",
    "topology": "complete",
    "nodes": 3,
    "duration": "1d",
    "timer": {"period": "1s"},
    "timeout": "4s",
    "device": {"wake_up": "1s", "power_awake": "1W", "power_asleep": "1mW", "battery": "mains"},
}

# Nobody sees from 20 to 22, and from 0's last row before its reboot at 44 until 47.
STORY = [
    (0, 0, "boot"),
    (0, 1, "boot"),
    (1, 0, "sees"),
    *[(second, 0, "alive") for second in (5, 10, 15)],
    (20, 0, "sleeps"),
    (22, 1, "sees"),
    *[(second, 1, "alive") for second in (26, 30, 34)],
    (37, 0, "sees"),
    (38, 1, "sleeps"),
    (41, 0, "alive"),
    (44, 0, "boot"),
    (47, 1, "sees"),
    *[(second, 1, "alive") for second in (51, 55, 60)],
]
NOON = datetime(2026, 3, 14, 23, 59, 30)


def iso(second):
    return (NOON + timedelta(seconds=second)).isoformat(timespec="milliseconds")


def log(story=STORY, path="all.csv", time=str, header="time_s,node,event", old="", new=""):
    text = header + "\n" + "".join(f"{time(second)},{name},{event}\n" for second, name, event in story)
    assert old in text
    Path(path).write_text(text.replace(old, new) if old else text)
    return path


def figures(result):
    return [result[key] for key in ("duration_s", "blind_time_s", "blind_time_at_most_s", "gap_count")]


EXPECTED = pytest.approx([54, 8, 8.2, 2])


def test_blind_time_by_default():
    result = judge(write(SITE), log())
    assert (result["from_s"], result["to_s"], result["conforms"]) == (1, 55, None)
    assert figures(result) == EXPECTED
    assert result["nodes_without_log"] == ["2"] and result["warnings"] == []
    assert "nothing is known beyond" in gapsim("judge", "ring.json", "all.csv").stdout


def test_a_clock_error_can_undo_an_overlap_but_not_the_beginning():
    # Both gaps grow by 1.5 s, and the overlap of 1 s becomes a gap of 0.5 s.
    assert judge(write(SITE), log(), "--clock-error", "750ms")["blind_time_at_most_s"] == 11.5
    assert judge("ring.json", "all.csv", "--clock-error", "0")["blind_time_at_most_s"] == 8


def test_judging_begins_one_grace_after_the_first_row_at_the_latest():
    result = judge(write(SITE), log([row for row in STORY if row != (1, 0, "sees")]))
    assert (result["from_s"], result["blind_time_s"]) == (5, 17 + 6)


def test_time_that_no_log_covers_is_blind():
    assert judge(write(SITE), log(), "--from", "0", "--to", "100s")["blind_time_s"] == 1 + 8 + 40
    assert judge("ring.json", "all.csv", "--from", "23", "--to", "40", "--strict")["blind_time_s"] == 0
    judge("ring.json", "all.csv", "--strict", status=1)


def test_a_missing_file_of_a_node_is_not_watched():
    early = log([(0, 0, "sees"), (4, 0, "alive")], "early.csv")
    late = log([(50, 0, "alive"), (54, 0, "sleeps")], "late.csv")
    assert judge(write(SITE), late, early, "--to", "54")["blind_time_s"] == 50


@pytest.mark.parametrize(
    "times",
    [
        (iso, iso),
        (lambda second: iso(second) + "Z", lambda second: iso(second + 7200) + "+02:00"),
        (lambda second: iso(second)[11:], lambda second: iso(second)[11:]),
        (lambda second: f"{1773532770 + second}", lambda second: iso(second) + "Z"),
    ],
    ids=["dates", "zones", "clock", "epoch"],
)
def test_a_file_for_each_node_in_any_form_of_time(times):
    header = "Timestamp,Node,Event,Detail"
    logs = [log([row for row in STORY if row[1] == name], f"{name}.csv", times[name], header) for name in (0, 1)]
    assert figures(judge(write(SITE), *logs)) == EXPECTED
    for begin, end in ((times[0](10), times[0](45)), ("23:59:40", "00:00:15"), ("10s", "45s")):
        assert figures(judge("ring.json", *logs, "--from", begin, "--to", end))[:2] == [35, 6]


@pytest.mark.parametrize(
    "cut",
    [
        f"{iso(42)},0,sle\n",
        f"{iso(42)},0\n",
        "2026-03-15T00:\n",
        f"{iso(42)},0,al",
        f"{iso(42)},",
        "2026-03",
        "\0" * 99,
    ],
)
def test_a_line_that_a_reboot_cut_off(cut):
    """Some run into the row of the boot. If that were missed, node 0 would see until its next row."""
    boot = f"{iso(44)},0,boot"
    story = [*STORY, (50, 0, "alive")]
    result = judge(write(SITE), log(story, time=iso, header="time,node,event", old=boot, new=cut + boot))
    assert figures(result) == EXPECTED
    assert result["cut_lines"] == [{"file": "all.csv", "line": 16}]


def test_each_zone_is_judged_on_its_own():
    zones = [{"name": "gate", "nodes": [0, 2]}, {"name": "=yard", "nodes": [0, 1]}]
    result = judge(write(SITE, zones=zones), log(), "--out", "judged")
    assert (result["worst_zone"], result["blind_time_s"]) == ("gate", 17 + 14)
    assert [
        (row["zone"], float(row["blind_time_s"]), float(row["longest_blind_s"])) for row in rows("judged/zones.csv")
    ] == [
        ("gate", 31, 17),
        ("'=yard", 8, 6),
    ]
    assert [(float(row["from_s"]), row["cause"]) for row in rows("judged/gaps.csv")] == [(19, "asleep"), (40, "no log")]
    assert any("gate" in text for text in texts("judged/timeline.svg"))
    assert "Some zone was blind for 31 s" in Path("judged/report.html").read_text()
    assert json.loads(Path("judged/summary.json").read_text()) == result
    gapsim("plot", "judged", "--from", "10s", "--out", "part.svg")
    assert ">seeing<" in Path("part.svg").read_text() and "token on" not in Path("part.svg").read_text()
    assert (
        "different result" in gapsim("judge", "ring.json", "all.csv", "--to", "9", "--out", "judged", status=2).stderr
    )


def test_its_page_opens(page):
    gapsim("judge", write(SITE), log(), "--out", "judged")
    page.open("judged")
    assert any("no log: 6" in text for text in page.texts("dd"))
    assert "failures" not in page.texts("dt")


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("22,1,", "22,7,", 'line 9: the scenario has no node "7"'),
        ("20,0,sleeps", "20,0,asleep", 'line 8: found the event "asleep"'),
        ("30,1,", "3,1,", "line 11: this node's time runs backwards"),
        ("time_s,", "time,", "--set logs.units.time=s"),
        ("node,event", "who,what", "expected a table with the columns time, node and event"),
    ],
)
def test_what_is_refused(old, new, cause):
    assert cause in gapsim("judge", write(SITE), log(old=old, new=new), status=2).stderr


def test_a_log_that_is_too_short_or_given_twice():
    assert "no time to judge" in gapsim("judge", write(SITE), log(STORY[:4]), status=2).stderr
    assert "overlap in time" in gapsim("judge", "ring.json", log(), "all.csv", status=2).stderr


def test_the_headline_says_what_rests_on_a_silent_log():
    story = [(0, 0, "boot"), (1, 0, "sees"), (4, 0, "alive"), (84, 0, "alive"), (88, 0, "alive"), (92, 0, "alive")]
    result = judge(write(SITE), log(story))
    assert (result["blind_time_s"], result["blind_time_if_silent_s"]) == (0, 80)
    assert "If they did not, the blind time is 80 s" in gapsim("judge", "ring.json", "all.csv").stdout
    assert judge("ring.json", log())["blind_time_if_silent_s"] == 8


@pytest.mark.parametrize("row", [b"7,0,sl\xff\xff\xff\xff\xff", b"7,0,sl\0\0\0\0\0", b"5,0,stops"])
def test_a_node_does_not_see_beyond_erased_flash_or_its_own_stop(row):
    later = "".join(f"{second},0,alive\n" for second in range(9, 26, 4)).encode()
    Path("all.csv").write_bytes(b"time_s,node,event\n0,0,boot\n1,0,sees\n5,0,alive\n" + row + b"\n" + later)
    assert judge(write(SITE), "all.csv")["blind_time_s"] == 15


def test_failed_hooks_and_wrong_keys_are_told():
    log(header="time_s,node,event,detail", old="41,0,alive", new="40,0,hook,on-wake failed\n41,0,alive,wrong_tag=3")
    said = gapsim("judge", write(SITE), "all.csv").stdout
    assert "A hook failed at node 0." in said and "under another key were refused by node 0." in said


def test_blind_time_that_only_lacks_rows_is_told_apart():
    assert "Of that, 6 s follows a node's last row" in gapsim("judge", write(SITE), log()).stdout
