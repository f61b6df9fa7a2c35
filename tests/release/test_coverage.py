"""How often a sweep's 95% intervals cover the truth, which is taken to be the mean over all the sweeps."""

import os
from pathlib import Path
from statistics import mean

from helpers import SCENARIOS, gapsim, rows, write

SWEEPS = int(os.environ.get("GAPSIM_SEEDS", 400))
REPLICATIONS = 20
METRICS = [
    "gap_count",
    "gap_time_s",
    "longest_gap_s",
    "violated",
    "moves",
    "messages_lost",
    "min_holders",
    "longest_idle_s",
]


def delay(distribution, loss=0.3, **keys):
    return {"loss": loss, "delay": {"distribution": distribution, "mean": "10ms", **keys}}


def bursts(share, length):
    return {**delay("uniform"), "loss": {"mean": share, "burst_length": length}}


def log(name, **keys):
    return {"trace": {"file": str(name), "loop": True, "offset": "random", **keys}}


ORDINARY = {
    **{f"loss {loss}": delay("uniform", loss) for loss in (0.2, 0.3, 0.4, 0.5)},
    **{law: delay(law) for law in ("constant", "exponential", "normal", "lognormal")},
    "lognormal 1": delay("lognormal", 0.1, sigma=1),
    "pareto 4": delay("pareto", shape=4),
    "bursts of 4": bursts(0.1, 4),
    "bursts of 300ms": bursts(0.01, "300ms"),
    "a looped table": log(SCENARIOS / "hallway-link.csv"),
}
HARD = {
    "bursts of 20": bursts(0.01, 20),  # Now and then the token stalls.
    "bursts of 100": bursts(0.002, 100),
    "more bursts of 100": bursts(0.05, 100),
    "bursts of 5s": bursts(0.01, "5s"),
    "lognormal 1.5": delay("lognormal", 0.1, sigma=1.5),
    "lognormal 2": delay("lognormal", 0.1, sigma=2),
    **{f"pareto {shape}": delay("pareto", 0.1, shape=shape) for shape in (1.5, 2.5, 3.5)},
    "a looped ping log": log(SCENARIOS / "yard-ping.txt"),
    "a short looped log": log("short.csv"),
    "a log in lockstep": log("short.csv", offset=0),
}


def covers(cell, metric, truth):
    return float(cell[f"{metric}_low"]) <= truth <= float(cell[f"{metric}_high"])


def test_an_interval_covers_the_truth_or_carries_a_caution():
    cases = {**ORDINARY, **HARD}
    Path("short.csv").write_text("time_s,delay_ms,loss\n0,5,0.02\n9,20,1\n9.4,5,0.02\n10,5,0.02\n")
    write(
        nodes=5,
        duration="60s",
        hold="20ms",
        sweep={"replications": REPLICATIONS, "vary": {"links": list(cases.values())}},
    )
    tables = []
    for number in range(SWEEPS):
        gapsim("sweep", "ring.json", "--out", "s", "--force", "--no-plot", "--set", f"seed={1 + number * REPLICATIONS}")
        tables.append(rows("s/cells.csv"))

    print(f"\n{'':20}{'caution':>8}", *(f"{metric:>15}" for metric in METRICS))
    short = []
    for name, cells in zip(cases, zip(*tables), strict=True):
        cautioned = mean(bool(cell["caution"]) for cell in cells)
        print(f"{name:20}{cautioned:8.0%}", end=" ")
        for metric in METRICS:
            truth = mean(float(cell[f"{metric}_mean"]) for cell in cells)
            print(f"{mean(covers(cell, metric, truth) for cell in cells):15.1%}", end=" ")
            if mean(bool(cell["caution"]) or covers(cell, metric, truth) for cell in cells) < 0.93:
                short.append((name, metric))
        print()
        if name in ORDINARY and cautioned > 0.05:
            short.append((name, "caution"))
    assert short == []
