"""Headless browsers with no network of their own, for the report's tests and benchmark."""

import os
import shutil
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service as ChromiumService
from selenium.webdriver.firefox.service import Service as FirefoxService

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--window-size=1280,1400",
]


def on_path(name: str, source: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise SystemExit(f"{name} was not found; it is in {source}")
    return path


def start_chromium(downloads: Path = Path()) -> webdriver.Chrome:
    options: Any = webdriver.ChromeOptions()
    options.binary_location = on_path("chromium", "Debian's chromium")
    # Chromium's sandbox refuses to start as root.
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    driver = webdriver.Chrome(
        options=options, service=ChromiumService(on_path("chromedriver", "Debian's chromium-driver"))
    )
    driver.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads.resolve())}
    )
    return driver


def start_firefox(downloads: Path, log: Path) -> webdriver.Firefox:
    """Firefox hands no console to its driver, so a page's errors go to the log."""
    options: Any = webdriver.FirefoxOptions()
    options.binary_location = on_path("firefox-esr", "Debian's firefox-esr")
    options.add_argument("-headless")
    for name, value in {
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads.resolve()),
        "browser.download.alwaysOpenPanel": False,
        "browser.download.viewableInternally.enabledTypes": "",
        "general.smoothScroll": False,
        "network.dns.disabled": True,
    }.items():
        options.set_preference(name, value)
    return webdriver.Firefox(
        options=options, service=FirefoxService(on_path("geckodriver", "conda-forge's geckodriver"), log_path=str(log))
    )
