"""The cautions, labels and axes of a sweep's tables and figures."""

import shlex
from pathlib import Path

import pytest
from helpers import SCENARIOS, gapsim, rows, sweep, texts

K_STATE = (SCENARIOS / "k-state.lua").read_text()


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"links": {"loss": {"mean": 0.002, "burst_length": 100}}}, "bursts in all"),
        ({"links": {"loss": {"mean": 0.002, "burst_length": "5s"}}}, "bursts in all"),
        ({"links": {"delay": {"distribution": "pareto", "shape": 1.5}}}, "heavy tail"),
        ({"links": {"delay": {"distribution": "lognormal", "sigma": 2}}}, "heavy tail"),
        ({"faults": [{"mean_interval": "1h", "kind": "corrupt", "nodes": "all"}]}, "faults of the rarest kind in all"),
    ],
)
def test_a_caution_is_in_the_table_the_figure_and_the_page(keys, words):
    assert words in sweep(vary={"nodes": [3, 4]}, replications=20, **keys).stdout
    assert all(words in row["caution"] for row in rows("s/cells.csv"))
    gapsim("plot", "s"), gapsim("report", "s")
    assert words in " ".join(texts("s/curves.svg")) and words in Path("s/report.html").read_text()


def test_ordinary_cells_have_no_caution():
    sweep(replications=20)
    assert {row["caution"] for row in rows("s/cells.csv")} == {""}


@pytest.mark.parametrize("name", ["'leading", "two''quotes", "'", "100%s %d", "''`touch ran`'"])
def test_any_label_is_drawn_as_it_is(name):
    sweep(vary={"hold": ["1ms", "2ms"]}, name=name)
    gapsim("plot", "s")
    assert name in texts("s/curves.svg")
    for number, file in enumerate((name, "b")):
        Path(f"{file}.lua").write_text(f"{K_STATE}--{number}")
    Path("é").mkdir()
    Path("é/b.lua").write_text(K_STATE)
    labels = [f"{name}.lua", "b.lua", "é/b.lua"]
    sweep(vary={"algorithm": labels, "nodes": [3]}, out="names")
    gapsim("plot", "names", "--x", "algorithm", "--y", "nodes", "--out", "map.svg")
    gapsim("plot", "names", "--x", "nodes", "--out", "key.svg")
    assert set(labels) <= set(texts("map.svg")) & set(texts("key.svg")) and not list(Path().rglob("ran"))


def test_a_percent_sign_in_a_tick():
    sweep(vary={"links.loss": [{"mean": f"{share}%", "burst_length": 4} for share in (10, 20)]})
    gapsim("plot", "s")
    assert "mean 10%" in texts("s/curves.svg")


@pytest.mark.parametrize(
    "values, logarithmic", [([0, 0.001, 0.01, 0.1], True), ([0.001, 0.1], True), ([0, 0.1, 0.2, 0.3], False)]
)
def test_values_that_span_decades_get_a_log_axis(values, logarithmic):
    sweep(vary={"links.loss": values})
    gapsim("plot", "s")
    assert ("set logscale x" in Path("s/curves.gp").read_text()) == logarithmic
    assert {str(value) for value in values} <= set(texts("s/curves.svg"))


@pytest.mark.parametrize("names", [["v1/ring.lua", "v2/ring.lua"], ["円環.lua", "指輪.lua"], ["a b.lua", "a_b.lua"]])
def test_different_values_have_different_labels(names):
    for number, name in enumerate(names):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(f"{K_STATE}--{number}")
    printed = sweep(vary={"algorithm": names}).stdout
    gapsim("merge", "s", "--out", "m", "--no-plot")
    assert [row["algorithm"] for row in rows("m/cells.csv")] == names
    for line in printed.splitlines():
        if line.startswith("  gapsim run"):
            gapsim(*shlex.split(line)[1:], "--summary-only")
