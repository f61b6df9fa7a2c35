"""The report of a run: what it says, and that it agrees with the run's tables."""

import json
import os
import re
import shlex
from pathlib import Path

import pytest
from helpers import ROOT, SCENARIOS, gapsim, nanoseconds, rows, script, sweep, write
from pages import emulated, overlap, run
from selenium.webdriver import ActionChains


def test_the_page_says_what_the_terminal_and_the_tables_do(page):
    terminal = run()
    page.open("o")
    for line in page.texts(".summary .words, .summary dd:not(.more)"):
        assert line in terminal
    assert json.loads(page.texts(".reproduce pre")[0]) == json.loads(Path("o/scenario.json").read_text())
    again = gapsim(*shlex.split(page[".command"].text)[1:], "--json", "--summary-only").stdout
    assert json.loads(again)["fingerprint"] == json.loads(Path("o/summary.json").read_text())["fingerprint"]

    gaps = [
        [gap[key] for key in ("from_s", "duration_s", "last_holder", "next_holder", "cause")]
        for gap in rows("o/gaps.csv")
    ]
    assert page.texts("#gaps td") == sum(sorted(gaps, key=lambda gap: -float(gap[1])), [])
    page["#sort-from"].click()
    assert page.texts("#gaps td") == sum(gaps, [])
    assert sum(map(int, page.texts("#lengths .value"))) == len(gaps) == 6

    held = sum(
        float(row["holders"]) * (float(after["time_s"]) - float(row["time_s"]))
        for row, after in zip(rows("o/timeline.csv"), rows("o/timeline.csv")[1:] + [{"time_s": 30}])
    )
    assert sum(float(share[:-1]) for share in page.texts("#shares .value")) == pytest.approx(100 * held / 30, abs=0.2)


def test_a_gap_is_explained_and_stepping_follows_the_timeline(page):
    run()
    page.open("o")
    worst = max(rows("o/gaps.csv"), key=lambda gap: float(gap["duration_s"]))
    page["#gap-1"].click()
    assert page.clock() != worst["from_s"]
    page["#gap-0"].click()
    assert (page.clock(), page.holders()) == (worst["from_s"], 0)
    assert f"Node {worst['last_holder']} runs rule 2" in page.texts(".events li")[-1]
    assert f"Node {worst['last_holder']} believes that node {worst['next_holder']} is" in page[".why"].text
    assert page.texts(f".card[data-node='{worst['last_holder']}'] .stale")[0].startswith(worst["next_holder"] + ":")

    timeline = rows("o/timeline.csv")
    shown = []
    for _ in range(25):
        page.press(".")
        shown.append((page.clock(), page.holders(), len(page.texts(".stale"))))
    for (time, *counts), (later, *_) in zip(shown, shown[1:]):
        row = [row for row in timeline if nanoseconds(row["time_s"]) <= nanoseconds(time)][-1]
        assert time == later or counts == [int(row["holders"]), int(row["stale_caches"])]
    assert worst["to_s"] in [time for time, *_ in shown]
    for expected in reversed(shown[:-1]):
        page["#back"].click()
        assert (page.clock(), page.holders(), len(page.texts(".stale"))) == expected


def test_runs_share_one_axis_and_cursor(page):
    run(out="published"), run("same-weather-fresh", out="fresh")
    page.open("published", "fresh")
    assert page.texts(".badge") == ["violated", "held"]
    blind, covered = page.texts(".ring .middle")
    assert blind == "no holder" and covered in ("1 holder", "2 holders")


def test_runs_of_one_name_can_be_told_apart(page):
    run(out="a/o"), run("stale-acknowledgement", "--seed", 7, out="b/o")
    page.open("a/o", "b/o")
    assert len(set(page.texts(".which b"))) == len(set(page.texts("#player h3"))) == 2
    assert page.texts(".which .hint")[1] == "seed = 7"


def test_faults_are_listed_and_lead_to_their_moment(page):
    run("faults")
    faults = rows("o/faults.csv")
    page.open("o")
    for column, key in ((1, "at_s"), (5, "recovery_time_s"), (6, "blind_time_s")):
        assert page.texts(f"#faults td:nth-child({column})") == [fault[key] for fault in faults]
    assert not page.texts(".cut, .broken")
    page["#fault-2"].click()
    assert page.clock() == faults[2]["at_s"]
    assert sorted(page.texts(".cut title")) == [f"the link from node {a} to node {b} is cut" for a, b in ("01", "10")]
    assert len(page.texts(".arc.broken")) == 1
    page.open("o", view="at=4400000000")
    assert not page.texts(".cut, .broken")


@pytest.mark.parametrize(
    "name, view, title",
    [
        ("noisy-radio", "at=43124447270", "A garbled message."),
        ("stale-acknowledgement", "", "A stale cache."),
        ("reordering", "", "An overtaken message."),
    ],
)
def test_a_wrong_move_is_put_down_to_its_real_cause(page, name, view, title):
    run(name)
    page.open("o", view=view)
    assert page[".why b"].text == title and " 0 ns" not in page[".why"].text


def test_a_message_appears_with_the_move_that_sends_it(page):
    run("paper-figure-13")
    page.open("o", view="at=90000000&step=1")
    assert " hears " in page.texts(".events li")[-1]
    before = page.texts(".message")
    while " runs rule " not in page.texts(".events li")[-1]:
        page.press(".")
    state = re.search(r"becomes (\d\.\d\.\d)", page.texts(".events li")[-1])[1]
    assert page.clock() == "0.090000000" and state not in before and page.texts(".message").count(state) == 2


@pytest.mark.slow
def test_every_listed_gap_of_a_long_run_can_be_watched(page):
    run("camera-ring", "--set", "duration=10h")
    page.open("o")
    count = len(rows("o/gaps.csv"))
    assert count > 100 and page["#gaps .hint"].text.startswith(f"{count} gaps. ")
    page["#earlier-page"].click()
    page["#gap-0"].click()
    start = float(page.clock())
    assert page.holders() == 0 and page.texts(".why")
    page.press(",,,,,")
    assert 0 < start - float(page.clock()) < 1
    page.open("o", view=f"at={5 * 3600 * 10**9}")
    page.press(",")
    assert 17_900 < float(page.clock()) < 18_000 and not page.texts(".events li")
    page["#skip-back"].click()
    assert float(page.clock()) < 18000 and page.texts(".card")


@pytest.mark.slow
def test_gaps_that_are_not_listed_are_counted(page):
    run("camera-ring", "--set", "algorithm=dijkstra-k", "--set", "duration=1h")
    count = json.loads(Path("o/summary.json").read_text())["gap_count"]
    page.open("o")
    assert count > 40_000 and page["#gaps .hint"].text.startswith(f"{count:,} gaps, of which ")
    assert sum(int(text.replace(",", "")) for text in page.texts("#lengths .value")) == count


def test_terms_are_explained_where_they_appear(page):
    run()
    page.open("o")
    term = page.driver.find_element("xpath", "//*[@class='summary']//dfn[.='model gap']")
    ActionChains(page.driver).move_to_element(term).perform()
    assert "caches and their real states disagree" in page["#tip"].text
    glossary = (ROOT / "docs" / "glossary.md").read_text()
    assert len(page.texts("#terms dt")) > 5 and all(f"| {term} |" in glossary for term in page.texts("#terms dt"))


def test_a_network_is_drawn_with_its_names_holder_and_cuts(page):
    run(
        "campus",
        "--set",
        "duration=5s",
        "--set",
        'faults=[{"at": "1s", "kind": "outage", "between": ["gate", "drive"], "for": "1s"}]',
    )
    page.open("o", view="at=0")
    assert page.texts(".node .name") == [row["name"] for row in rows("o/network.csv")]
    assert page.texts(".node.holding .name") == ["gate"] and not page.texts(".broken")
    page["#fault-0"].click()
    assert page.texts(".edge.broken") and len(set(page.each(".ring .cut", "e.getAttribute('transform')"))) == 2
    run("grid-in-step", out="grid")
    page.open("grid", view="at=0")
    assert page.texts(".ring .middle") == [f"{rows('grid/timeline.csv')[0]['unsafe']} nodes unsafe"]
    assert page.texts("#gaps h2") == ["Unsafe intervals"]


@pytest.mark.slow
def test_a_large_ring_shows_its_holder_at_any_time(page):
    run("camera-ring", "--set", "nodes=500", "--set", "duration=20s")
    for holding in rows("o/holdings.csv")[20:200:45]:
        page.open("o", view=f"at={(nanoseconds(holding['from_s']) + nanoseconds(holding['to_s'])) // 2}")
        assert page.texts(f".card.holding[data-node='{holding['node']}']")


def test_many_tokens_leave_the_label_clear(page):
    tokens = ", ".join(f'{{ name = "T{index}", held = function() return true end }}' for index in range(5))
    gapsim("run", write(algorithm=script("rules =", f"tokens = {{ {tokens} }}, rules =")), "--out", "o", "--no-plot")
    page.open("o")
    badges = page.boxes(".card .token")
    assert len(badges) == 15 and not any(
        overlap(badge, label) for badge in badges for label in page.boxes(".card .name")
    )


def test_faults_a_large_ring_and_a_platform(page):
    run("faults")
    fault = rows("o/faults.csv")[1]
    page.open("o", view=f"at={nanoseconds(fault['at_s'])}")
    assert page.texts(".card.down .name") == [f"node {fault['target']} is down"]
    run("camera-ring", "--set", "nodes=500", "--set", "duration=3s", out="large")
    page.open("large", view="at=1000000000")
    assert "495 more nodes" in page.texts(".ring text") and page.texts(".card.holding")
    gapsim("run", SCENARIOS / "wired-ring.json", "--out", "wired", "--no-plot", "--cfg", "network/model:LV08")
    page.open("wired")
    assert page[".command"].text.endswith("--cfg network/model:LV08")


@emulated
def test_it_fits_a_phone_and_follows_the_theme(page):
    run(), sweep()
    for folder in ("s", "o"):
        page.open(folder, width=360)
        assert page.js("return document.documentElement.scrollWidth") == 360
    shades = []
    for scheme in ("dark", "light"):
        page.driver.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        )
        page.open("o")
        shades.append(int(re.search(r"\d+", page["body"].value_of_css_property("background-color"))[0]))
    assert shades[0] < 40 and shades[1] > 220
    gapsim("plot", "o")
    colour = page.js("return getComputedStyle(document.body).getPropertyValue('--colour-0')")
    assert colour.upper().replace("#", "0x") in Path("o/timeline.gp").read_text()


def test_users_text_stays_text(page):
    name = "</script><img src=x onerror=alert(1)><!-- {script} & \u2028 環"
    script('"pass the token"', "[[</script><b>rule]]")
    gapsim("run", write(name=name, algorithm="mine.lua"), "--out", "<i>o", "--no-plot")
    sweep(name=name, vary={"hold": [0]})
    for folder in ("s", "<i>o"):
        page.open(folder)
        assert page.texts("h1")[0].startswith(name) and not page.texts("img")
    assert page.texts(".primer li") == ["</script><b>rule"]


@pytest.mark.parametrize(
    "spoil, words",
    [
        (lambda: Path("o/summary.json").unlink(), "has no summary.json"),
        (lambda: Path("o/summary.json").write_text("{}"), "was not written by gapsim"),
        (lambda: Path("o/holdings.csv").unlink(), "holdings.csv is missing"),
        (lambda: Path("o/gaps.csv").write_text(Path("o/gaps.csv").read_text().splitlines()[0]), "is incomplete"),
        (
            lambda: write(json.loads(Path("o/scenario.json").read_text()), "o/scenario.json", seed=2),
            "no longer replays",
        ),
        (lambda: Path("page.html").write_text("my own page"), "would be lost"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_folder_is_refused(spoil, words):
    run()
    spoil()
    before = os.listdir()
    assert words in gapsim("report", "o", "--out", "page.html", status=2).stderr
    assert os.listdir() == before


def test_the_status_is_that_of_the_step_on_show(page):
    run("grid-in-step")
    neighbours = [row["neighbours"].split() for row in rows("o/network.csv")]
    page.open("o", view="at=0")
    seen = set()
    for _ in range(90):
        page.press(".")
        members = [title.endswith(": 1") for title in page.texts(".node title")]
        unsafe = sum(
            not members[node] and not any(members[int(other)] for other in others)
            for node, others in enumerate(neighbours)
        )
        seen.add(unsafe)
        assert page.texts(".ring .middle") == [f"{unsafe} node{'s' * (unsafe > 1)} unsafe" if unsafe else "all safe"]
    assert 0 in seen and len(seen) > 2


def test_nothing_arrives_at_a_node_that_is_down(page):
    run("faults")
    page.open("o", view="from=2500000000&to=2700000000")
    tips = "\n".join(page.hover(across / 100, 16 + 32 * 2 + 4) for across in range(2, 98, 2))
    assert "to node 2 is lost at a node that is down" in tips and "to node 2 arrives" not in tips
    assert "node 2 is down" in tips and "down" in page.texts("#timeline .legend span")


def test_every_gap_from_reordering_is_put_down_to_overtaking(page):
    run("reordering")
    gaps = rows("o/gaps.csv")
    page.open("o")
    assert len(gaps) == 54
    for gap in gaps:
        page.driver.execute_async_script(
            "addEventListener('hashchange', () => arguments[1](), { once: true }); location.hash = arguments[0]",
            f"at={nanoseconds(gap['from_s'])}",
        )
        assert "had overtaken it" in " ".join(page.texts(".why")), gap
