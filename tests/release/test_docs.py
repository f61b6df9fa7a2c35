"""Every command in the manual runs as written."""

import pytest
from helpers import ROOT
from manual import STEP, follow

PAGES = [page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))] if STEP.search(page.read_text())]


@pytest.mark.usefixtures("slurm")  # For the page on sweeps.
@pytest.mark.parametrize("manual_page", PAGES, ids=lambda page: page.name)
def test_its_commands_run(manual_page):
    assert follow(manual_page) > 0
