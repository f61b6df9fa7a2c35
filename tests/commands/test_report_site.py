"""The report of a site: who watches at any moment, legible names, and a summary to sign."""

import base64
import json
import re
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import SCENARIOS, gapsim, nanoseconds, rows, sweep, write
from pages import emulated, overlap, run
from selenium.webdriver import Keys

SVG = "{http://www.w3.org/2000/svg}"

# The corners of each name, which may be slanted.
NAME_CORNERS = """
return [...document.querySelectorAll(".node .name")].map((name) => {
  const { x, y, width, height } = name.getBBox();
  return [[x, y + 2], [x + width, y + 2], [x + width, y + height - 2], [x, y + height - 2]]
    .map(([x, y]) => new DOMPoint(x, y).matrixTransform(name.getScreenCTM())).map(({ x, y }) => [x, y]);
});
"""


def meet(one, other):
    """Two rectangles are apart if one of their sides parts them."""
    for shape in (one, other):
        for (x0, y0), (x1, y1) in zip(shape, shape[1:3]):
            mine, theirs = ([(x1 - x0) * x + (y1 - y0) * y for x, y in corners] for corners in (one, other))
            if max(mine) <= min(theirs) or max(theirs) <= min(mine):
                return False
    return True


def holders_at(time):
    names = [row["name"] for row in rows("o/network.csv")]
    held = [row for row in rows("o/holdings.csv") if nanoseconds(row["from_s"]) <= time < nanoseconds(row["to_s"])]
    return [names[node] for node in sorted({int(row["node"]) for row in held})]


def site(places, reach, **keys):
    Path("site.csv").write_text("name,x,y\n" + "".join(f"{name},{x},{y}\n" for name, x, y in places))
    keys = {"algorithm": "ssrmin-fresh", "duration": "20s", "hold": "100ms", **keys}
    Path("site.json").write_text(json.dumps({"topology": {"file": "site.csv", "range": reach}, **keys}))
    gapsim("run", "site.json", "--out", "o", "--no-plot", "--engine", "native")


def lane_labels(page):
    return [text.text for text in ElementTree.fromstring(page.save("timeline", "svg")).iter(f"{SVG}text")]


@pytest.mark.slow
def test_the_site_and_its_holders_are_drawn_where_no_message_was_kept(page):
    run("campus")
    page.open("o")
    page["#clock"].send_keys(Keys.CONTROL, "a")
    page.press("30min", Keys.ENTER)
    assert page.texts(".node.holding .name") == holders_at(1800 * 10**9) == ["reception", "library"]
    assert len(page.texts(".node")) == 5 and not page.texts(".card, .flight:not(.legend *)")
    texts = [text.text for text in ElementTree.fromstring(page.save("moment", "svg")).iter(f"{SVG}text")]
    assert texts[0] == "Five cameras on a campus, at 50% loss, after 30 min"
    assert {"2 holders: reception and library", "holds token P", "link", "tour", "bike-shed"} <= set(texts)
    assert len(page.save("moment", "png")) > 30_000
    for time in range(7 * 10**11, 36 * 10**11, 412_345_678_901):
        page.js(f"location.hash = 'at={time}'")
        page.view_after(lambda: None)
        assert page.texts(".node.holding .name") == holders_at(time)


@pytest.mark.slow
def test_from_and_to_keep_the_messages_of_that_time(page):
    run("campus")
    page.open("o", view=f"at={1800 * 10**9}")
    advice = re.search(r"--from \S+ --to \S+s", page[".captions .omission"].text)[0]
    page.open("o", *advice.split(), view=f"at={1800 * 10**9}")
    assert page.texts(".card") and page.texts(".events li")
    assert page.texts(".node.holding .name") == holders_at(1800 * 10**9)
    page.open("o", "--from", "40min", "--to", "41min")
    assert page.clock() == "2400.000000000" and "kept for 60 s, from 40 min on" in page["#timeline .omission"].text
    page.open("o", "--from", "1min")
    assert "no room for all" in page["#timeline .omission"].text
    assert "before the end" in gapsim("report", "o", "--from", "2h", status=2).stderr


@pytest.mark.parametrize(
    "places",
    [
        [(f"north-entrance-{at}", 10 * at, 0) for at in range(20)],
        [(f"reception-{at}", 0, 10 * at) for at in range(20)],
        [(f"camera-{at}", 10 * (at % 9), 10 * (at // 9)) for at in range(54)],
    ],
    ids=["fence", "upright fence", "grid"],
)
def test_names_are_whole_and_clear_of_all_else(page, places):
    site(places, 10)
    page.open("o", view="at=5000000000", height=720)
    assert page.texts(".node .name") == [name for name, _, _ in places]
    circles = page.boxes(".node circle")
    assert not any(overlap(*pair) for pair in combinations(circles, 2))
    names = page.js(NAME_CORNERS)
    assert not any(meet(*pair) for pair in combinations(names, 2))
    assert not overlap(page.boxes(".focus")[0], page.boxes("svg.network")[0])
    assert all(line.split(":")[0] in page.texts(".node .name") for line in page.texts(".cache text:not(.flag)"))
    assert {name for name, _, _ in places} <= set(lane_labels(page))


@pytest.mark.slow
def test_shared_lanes_go_by_name_and_split_when_zoomed(page):
    site([(f"camera-{at}", 10 * (at % 12), 10 * (at // 12)) for at in range(120)], 10)
    page.open("o")
    assert {"camera-0 +3", "camera-4 +3"} <= set(lane_labels(page))
    page.open("o", view=f"from={10**10}&to={11 * 10**9}")
    labels = lane_labels(page)
    assert set(holders_at(10_500_000_000)) <= set(labels) and not any("+" in label for label in labels)


@emulated
@pytest.mark.slow
def test_the_summary_has_what_a_manager_needs_on_one_sheet(page):
    run("yard", "--set", "parameters.watchers=1", "--set", "timeout=6s", "--set", "device.quiet_waking=false")
    result = json.loads(Path("o/summary.json").read_text())
    page.open("o")
    facts = dict(zip(page.texts(".summary dt"), page.texts(".summary dd")))
    assert f"in {result['gaps_by_cause']['fault']} interval" in facts["blind from"] and "waking" in facts["blind from"]
    assert "ran out" in facts["battery"] and "wakes in 300ms" in facts["power"]
    assert "crash of a random node about every" in facts["failures"] and ", for good" in facts["failures"]
    assert len(page.texts(".summary .warning")) == len(result["warnings"]) > 0
    page.js("window.print = () => {}; document.getElementById('print').click()")
    printed = base64.b64decode(page.driver.execute_cdp_cmd("Page.printToPDF", {})["data"])
    assert len(re.findall(rb"/Type\s*/Page\b", printed)) == 1

    run(out="plain")
    page.open("plain")
    assert page.texts(".summary dd")[-1] == "none: no node or link ever fails"


@pytest.mark.slow
def test_the_page_of_a_star_grows_with_its_edges(page):
    sizes = []
    for nodes in (1000, 10_000):
        star = write(algorithm="bfs-tree", topology="star", nodes=nodes, start="random", duration="200ms")
        gapsim("run", star, "--out", f"star{nodes}", "--no-plot", "--engine", "native")
        page.open(f"star{nodes}", view="at=30000000")
        assert page.texts(".events li")
        sizes.append(Path(f"star{nodes}/report.html").stat().st_size)
    assert sizes[1] < min(11 * sizes[0], 8_000_000)


def test_a_long_run_on_a_radio_keeps_the_frames_of_its_worst_gap(page):
    run("radio-sweep", "--set", "duration=20min", "--set", "hold=2min")
    page.open("o")
    assert page.texts(".events li") and page["#gaps .hint"].text.startswith(f"{len(rows('o/gaps.csv'))} gaps. ")


def test_a_wrong_result_is_marked_in_the_page_and_the_latex(page):
    text = (SCENARIOS / "network.lua").read_text()
    Path("wrong.lua").write_text(
        text.replace("silent = true,", "silent = true, correct = function() return false end,")
    )
    gapsim("run", write(algorithm="wrong.lua", topology="line"), "--out", "o", "--no-plot")
    page.open("o")
    assert page.texts(".badge") == ["not correct"] and "gap" not in page.texts("#timeline .legend span")
    sweep(vary={"nodes": [3]}, algorithm="wrong.lua", topology="line")
    assert "\\par ! Row 1: some runs stabilized on a result that is not correct" in Path("s/cells.tex").read_text()
