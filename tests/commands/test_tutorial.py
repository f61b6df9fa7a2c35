import re

import pytest
from helpers import ROOT, SCENARIOS
from manual import follow

DOCS = ROOT / "docs"


def test_the_tutorials_commands_print_what_it_says():
    assert follow(DOCS / "tutorial.md") >= 8


def test_the_flaw_is_found_and_repaired_as_its_page_says():
    assert follow(DOCS / "finding-a-flaw.md") >= 8


@pytest.mark.parametrize(
    "page, language, sources",
    [
        ("tutorial.md", "lua", [SCENARIOS / "k-state.lua", SCENARIOS / "linger.lua", SCENARIOS / "network.lua"]),
        ("finding-a-flaw.md", "lua", [SCENARIOS / "standby.lua"]),
        ("library.md", "cpp", [ROOT / "tests/outside/main.cpp"]),
    ],
)
def test_listings_are_of_code_that_runs(page, language, sources):
    listings = re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.S)
    code = "".join(" ".join(source.read_text().split()) for source in sources)
    assert listings and all(" ".join(listing.split()) in code for listing in listings)
