"""Moving about in the report of a run, with the pointer and with keys."""

import pytest
from helpers import nanoseconds, rows, wait_for
from pages import emulated, run
from selenium.webdriver import ActionChains, Keys


def test_hovering_gives_exact_values(page):
    run()
    gap = max(rows("o/gaps.csv"), key=lambda gap: float(gap["duration_s"]))
    holding = rows("o/holdings.csv")[40]
    for row, words in ((gap, "(stale acknowledgement)"), (holding, f"node {holding['node']} holds {holding['token']}")):
        page.open("o", view=f"from={nanoseconds(row['from_s']) - 10**7}&to={nanoseconds(row['to_s']) + 10**7}")
        assert f"{words}: {row['from_s']} s to {row['to_s']} s" in page.hover(0.5, 33 + 34 * int(row.get("node", 0)))


def test_zooming_never_hides_a_gap_and_the_address_shares_the_view(page):
    run("camera-ring", "--set", "duration=1h", "--set", "links.loss=0.25")
    gaps = rows("o/gaps.csv")
    shortest = min(gaps, key=lambda gap: float(gap["duration_s"]))
    page.open("o", view=f"at={nanoseconds(shortest['from_s'])}")
    assert "too large to embed in full" in page["#timeline .omission"].text
    marks, places = page.columns_painted(12, "gap"), [page.x_of(float(gap["from_s"]) / 3600) for gap in gaps]
    assert len(places) > 1 and all(int(place) in marks for place in places)
    assert all(min(abs(mark - place) for place in places) < 3 for mark in marks)
    for _ in range(18):
        page["#zoom-in"].click()
        assert page.columns_painted(12, "gap")
    close = page.view_after(lambda: page["canvas"].send_keys("-"))
    assert close["to"] - close["from"] < 10**6
    assert page.view_after(lambda: page.press(Keys.ARROW_RIGHT))["from"] > close["from"]
    picture = page.picture()
    page.visit(page.driver.current_url)
    assert page.picture() == picture

    whole = page.view_after(page["#whole"].click)
    assert (whole["from"], whole["to"]) == (0, 3600 * 10**9)
    wheeled = page.view_after(lambda: page.wheel(-600, control=True))
    assert 0 < wheeled["from"] < wheeled["to"] < whole["to"]
    assert (
        page.view_after(ActionChains(page.driver).drag_and_drop_by_offset(page["canvas"], 200, 0).perform)["from"]
        < wheeled["from"]
    )


def test_playing_moves_messages_until_it_is_paused(page):
    run()
    page.open("o", view="at=0&speed=100000000")
    page.press(" ")
    wait_for(lambda: float(page.clock()) > 0.1 and page.texts(".message"))
    page["#play"].click()
    paused = page.clock()
    page["#zoom-in"].click()
    assert page["#play"].text == "Play" and page.clock() == paused


@pytest.mark.parametrize(
    "arguments",
    [["faults"], ["camera-ring", "--set", "duration=1h"], ["campus", "--set", "duration=5s"]],
    ids=lambda it: it[0],
)
def test_the_timeline_and_the_ring_fit_a_laptop_together(page, arguments):
    run(*arguments)
    page.open("o", width=1280, height=800)
    assert page.boxes("svg.ring")[0]["bottom"] - page.boxes("canvas")[0]["top"] <= 800
    assert page.js("return document.documentElement.scrollWidth - document.documentElement.clientWidth") == 0


def test_the_wheel_alone_scrolls_the_page(page):
    run()
    page.open("o", height=800)
    assert "from" not in page.view_after(lambda: page.wheel(300))
    wait_for(lambda: page.js("return scrollY") > 0)


@pytest.mark.parametrize("clicked", ["h1", "#zoom-in", "#gap-1", "#sort-from", "canvas"])
def test_keys_work_whatever_was_clicked(page, clicked):
    run()
    page.open("o")
    page[clicked].click()
    page.press(Keys.HOME, "+")
    assert page.view()["to"] - page.view()["from"] < 30 * 10**9
    start = page.clock()
    page.press("....")
    assert float(page.clock()) > float(start)
    page.press(" ")
    assert page["#play"].text == "Pause"


def test_the_address_is_up_to_date_at_once_and_during_play(page):
    run()
    page.open("o", view="at=0")
    address, clock = page.js("forward.click(); return [location.hash, clock.value]")
    assert f"at={nanoseconds(clock)}&" in address and float(clock) > 0
    page["#play"].click()
    wait_for(lambda: page.view()["at"] > nanoseconds(clock) + 5 * 10**6)
    assert page["#play"].text == "Pause"


@pytest.mark.parametrize(
    "typed, shown", [("500ms", "0.500000000"), ("2.5", "2.500000000"), ("0.25 min", "15.000000000")]
)
def test_a_time_may_have_a_unit(page, typed, shown):
    run()
    page.open("o")
    page["#clock"].send_keys(Keys.CONTROL, "a")
    page.press(typed, Keys.ENTER)
    assert (page.clock(), page.view()["at"]) == (shown, nanoseconds(shown))
    page["#clock"].send_keys("x", Keys.ENTER)
    assert "such as 500ms" in page["#clock"].get_property("validationMessage")


@pytest.mark.parametrize("nodes", [3, 5, 7, 10, 40])
def test_a_jump_shows_the_whole_ring_in_legible_type_on_a_small_laptop(page, nodes):
    run("camera-ring", "--set", "algorithm=dijkstra-k", "--set", f"nodes={nodes}", "--set", "duration=5s")
    page.open("o", height=720)
    page.point_at("#gap-1").click().perform()
    [ring] = page.boxes("svg.ring")
    assert -1 <= ring["top"] and ring["bottom"] <= 721
    assert min(page.each(".card text", "parseFloat(getComputedStyle(e).fontSize) * e.getScreenCTM().a")) >= 9.4


def test_a_click_near_a_gaps_mark_goes_to_the_gap(page):
    run("camera-ring")
    gap = rows("o/gaps.csv")[-1]
    page.open("o", view="at=0")
    page.hover(float(gap["from_s"]) / 600 + 0.004, 12)
    ActionChains(page.driver).click().perform()
    assert (page.clock(), page.holders()) == (gap["from_s"], 0)


@emulated
def test_a_tap_explains_a_term(page):
    run()
    page.open("o", width=360)
    page.tap(".summary dfn")
    wait_for(lambda: page["#tip"].is_displayed())
    assert page.view_after(lambda: None) == {} and page["#tip"].text.endswith(".")
    page.tap("h1")
    wait_for(lambda: not page["#tip"].is_displayed())
