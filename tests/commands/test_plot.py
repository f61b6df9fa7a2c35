import os
import subprocess
from pathlib import Path

import pytest
from helpers import SCENARIOS, block, gapsim, rows, texts, write


@pytest.mark.parametrize("name, magic", [("f.svg", b"<?xml"), ("f.png", b"\x89PNG"), ("f.PDF", b"%PDF")])
def test_each_format_is_drawn_and_its_script_draws_it_again(name, magic):
    gapsim("run", write(), "--out", "o", "--no-plot")
    gapsim("plot", "o", "--out", name, "--from", "0.5s", "--to", "1s")
    assert Path(name).read_bytes().startswith(magic)
    os.remove(name)
    assert subprocess.run(["gnuplot", "f.gp"], capture_output=True, check=True).stderr == b""
    assert Path(name).read_bytes().startswith(magic)


def test_a_long_run_gets_a_close_up_and_runs_stack():
    for name in ("stale-acknowledgement", "same-weather-fresh", "paper-figure-11"):
        gapsim("run", SCENARIOS / f"{name}.json", "--out", name)
    assert any(text.startswith("Close-up of the worst gap") for text in texts("stale-acknowledgement/timeline.svg"))
    assert "Close-up of one lap" in texts("same-weather-fresh/timeline.svg")
    assert not any("Close-up" in text for text in texts("paper-figure-11/timeline.svg"))
    gapsim("plot", "stale-acknowledgement", "same-weather-fresh", "paper-figure-11")
    assert texts("comparison.svg").count("holders") == 6


@pytest.mark.parametrize("loss, duration", [(0.3, "100s"), (0.6, "600s")])
def test_binning_hides_no_gap(loss, duration):
    gapsim("run", write(duration=duration, links={"loss": loss, "delay": "1ms"}), "--out", "o")
    gaps, drawn = rows("o/gaps.csv"), block("o/timeline.dat", "gaps1")
    assert gaps
    for gap in gaps:
        assert any(start <= float(gap["from_s"]) < end for start, end, _ in drawn)
    assert Path("o/timeline.svg").stat().st_size < 1_000_000


def test_a_large_ring_bins_its_lanes():
    gapsim("run", write(nodes=400, start="random", duration="1s"), "--out", "o")
    assert "nodes, 13 a lane" in texts("o/timeline.svg")


def test_users_text_stays_text():
    name = "a_b^c `touch ran` @x $1 'q' \"d\" <b> &amp; {/Bold é} \\"
    gapsim("run", write(name=name + "\n!touch ran &#x0;"), "--out", "it's `touch ran`")
    gapsim("plot", "it's `touch ran`", "--out", "|touch ran'.svg")
    assert any(text.startswith(name) for text in texts("|touch ran'.svg"))
    assert not list(Path().rglob("ran"))


def test_what_cannot_be_drawn_is_refused():
    gapsim("run", write(), "--out", "o", "--no-plot")
    assert ".svg, .png or .pdf" in gapsim("plot", "o", "--out", "f.gif", status=2).stderr
    assert "before the end" in gapsim("plot", "o", "--from", "5s", status=2).stderr
    Path("mine.gp").write_text("plot x\n")
    assert "would be lost" in gapsim("plot", "o", "--out", "mine.svg", status=2).stderr
    with open("o/holdings.csv", "a") as file:
        file.write("7,P,0,1\n")
    assert "holdings.csv: line" in gapsim("plot", "o", status=2).stderr
