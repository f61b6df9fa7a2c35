"""Opens reports in a real browser: Chromium, or Firefox with GAPSIM_BROWSER=firefox.

A test that uses `page` fails on an error in the console, and in Chromium on a request to the network.
"""

import json
import os
import re
from pathlib import Path

import pytest
from browser import start_chromium, start_firefox
from helpers import SCENARIOS, gapsim, wait_for
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.support.ui import Select

IN_FIREFOX = os.environ.get("GAPSIM_BROWSER") == "firefox"
emulated = pytest.mark.skipif(IN_FIREFOX, reason="only Chromium's driver can play a phone or a theme")

PAINTED = """
const [y, colour] = arguments;
const canvas = document.querySelector("canvas");
const copy = new OffscreenCanvas(canvas.width + 1, 1).getContext("2d"); // Chromium warns of reading one canvas often.
copy.drawImage(canvas, 0, -y);
copy.fillStyle = getComputedStyle(canvas).getPropertyValue(`--${colour}`);
copy.fillRect(canvas.width, 0, 1, 1);
const { data } = copy.getImageData(0, 0, canvas.width + 1, 1);
return [...Array(canvas.width).keys()].filter((x) => data.slice(4 * x, 4 * x + 4).join() === data.slice(-4).join());
"""


class Page:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def open(self, *folders, view="", width=1280, height=1400):
        path = Path(gapsim("report", *folders).stdout.strip()).resolve()
        if IN_FIREFOX:
            wider, higher = self.js("return [outerWidth - innerWidth, outerHeight - innerHeight]")
            self.driver.set_window_size(width + wider, height + higher)
        else:
            self.driver.execute_cdp_cmd(
                "Emulation.setDeviceMetricsOverride",
                {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600},
            )
        self.visit(f"{path.as_uri()}#{view}")

    def visit(self, address):
        self.driver.get("about:blank")
        self.driver.get(address)
        # On a busy machine Chromium's driver can return while the page is still loading.
        wait_for(lambda: self.js("return location.protocol === 'file:' && document.readyState === 'complete'"))

    def js(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def __getitem__(self, selector):
        return self.driver.find_element("css selector", selector)

    def each(self, selector, expression):
        return self.js(f"return [...document.querySelectorAll(arguments[0])].map((e) => {expression})", selector)

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def boxes(self, selector):
        return self.each(selector, "e.getBoundingClientRect().toJSON()")

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def choose(self, menu, value):
        Select(self[f"#{menu}"]).select_by_value(value)

    def point_at(self, selector, right=0, down=0):
        self.js("arguments[0].scrollIntoView({ block: 'center' })", self[selector])
        return ActionChains(self.driver).move_to_element_with_offset(self[selector], right, down)

    def tap(self, selector):
        box = self.js("return arguments[0].getClientRects()[0].toJSON()", self[selector])
        touch = [{"x": box["left"] + 4, "y": box["top"] + 4}]
        self.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": touch})
        self.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def wheel(self, by, control=False):
        actions = ActionChains(self.driver)
        if control:
            actions.key_down(Keys.CONTROL).perform()
        actions.scroll_from_origin(ScrollOrigin.from_element(self["canvas"]), 0, by).perform()
        actions.key_up(Keys.CONTROL).perform()

    def view(self):
        return {key: int(value) for key, value in re.findall(r"(\w+)=(\d+)", self.js("return location.hash"))}

    def view_after(self, action):
        """After many changes the address follows by a timer, which fires before this longer one."""
        action()
        self.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0], 300))")
        return self.view()

    def save(self, name, kind):
        """Presses a button that saves, and returns the file's bytes."""
        self.point_at(f"#save-{name}-{kind}").click().perform()
        path = self.downloads / f"gapsim-{name}.{kind}"
        wait_for(lambda: list(self.downloads.iterdir()) == [path] and path.stat().st_size > 0)
        saved = path.read_bytes()
        path.unlink()
        return saved

    def x_of(self, across):
        return 78 + across * (self["canvas"].size["width"] - 88)

    def hover(self, across, down):
        canvas, x = self["canvas"], self.x_of(across)
        ActionChains(self.driver, duration=0).move_to_element_with_offset(
            canvas, round(x - canvas.size["width"] / 2), round(down - canvas.size["height"] / 2)
        ).perform()
        return self["#tip"].text

    def picture(self):
        return self.js("return document.querySelector('canvas').toDataURL()")

    def columns_painted(self, y, colour):
        """The pixels of one row of the timeline that have exactly this colour of the style sheet."""
        return self.js(PAINTED, y, colour)

    def clock(self):
        return self["#clock"].get_attribute("value")

    def holders(self):
        return int(self.texts(".ring .middle")[0].replace("no", "0").split()[0])


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    downloads, log = tmp_path_factory.mktemp("downloads"), tmp_path_factory.mktemp("browser") / "log"
    with start_firefox(downloads, log) if IN_FIREFOX else start_chromium(downloads) as driver:
        yield driver, downloads, log


@pytest.fixture
def page(browser):
    driver, downloads, log = browser
    driver.get("about:blank")
    if IN_FIREFOX:
        before = log.stat().st_size
        yield Page(driver, downloads)
        assert not re.findall(rb"JavaScript error: file:.*", log.read_bytes()[before:])
        return
    driver.get_log("performance")
    yield Page(driver, downloads)
    assert driver.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in driver.get_log("performance")]
    asked = {
        event["params"]["request"]["url"].split(":")[0]
        for event in events
        if event["method"] == "Network.requestWillBeSent"
    }
    assert asked - {"data"} == {"file"}


def overlap(a, b):
    return (
        min(a["right"], b["right"]) - max(a["left"], b["left"]) > 1
        and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 1
    )


def run(name="stale-acknowledgement", *arguments, out="o"):
    return gapsim("run", SCENARIOS / f"{name}.json", "--out", out, "--no-plot", "--engine", "native", *arguments).stdout
