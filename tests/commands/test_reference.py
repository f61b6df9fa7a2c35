"""Figures from a separate implementation of the same model."""

import contextlib
import json
import math
import os
import sqlite3
import statistics

import pytest
from helpers import gapsim, summary, write

# Ten seconds, a 50 ms aligned timer and no loss: algorithm, nodes, hold, send, delay, when_busy;
# then gaps, their seconds, seconds with two holders, most holders, moves, messages.
EXACT = [
    (("ssrmin", 5, "0ms", "on-update", "10ms", "defer"), (0, 0.0, 3.31, 2, 994, 3978)),
    (("ssrmin", 5, "20ms", "on-receipt", "10ms", "defer"), (0, 0.0, 1.99, 2, 596, 9950)),
    (("ssrmin-fresh", 3, "15ms", "on-update", "10ms", "drop"), (0, 0.0, 2.65, 2, 399, 1728)),
    (("dijkstra-k", 5, "20ms", "on-update", "10ms", "defer"), (331, 3.31, 0.0, 1, 331, 1326)),
    (("dijkstra-k-twin", 6, "20ms", "on-update", "10ms", "defer"), (331, 3.31, 6.69, 2, 662, 1856)),
    (("dijkstra-3", 4, "30ms", "on-update", "10ms", "defer"), (248, 2.48, 0.0, 1, 248, 2088)),
    (("dijkstra-4", 5, "25ms", "on-update", "7ms", "defer"), (298, 2.471, 0.0, 1, 298, 2586)),
]

# 100 seconds, a 50 ms timer and a mean delay of 10 ms: algorithm, nodes, hold, loss, delay law;
# then (mean, standard error) over 2,000 seeds of gaps, their seconds, seconds with two holders, moves, messages.
STATISTICAL = [
    (
        ("ssrmin", 5, "0ms", 0, "uniform"),
        [(0.0, 0.0), (0.0, 0.0), (32.644, 0.0074423), (8831.3, 1.5748), (37635.0, 3.1665)],
    ),
    (
        ("ssrmin", 5, "0ms", 0.3, "uniform"),
        [(0.994, 0.022477), (0.014143, 0.00058623), (33.377, 0.021604), (4024.9, 2.0572), (28043.0, 4.1007)],
    ),
    (
        ("ssrmin", 3, "0ms", 0.3, "uniform"),
        [(14.976, 0.098498), (0.2306, 0.0026256), (33.162, 0.021197), (4061.0, 2.165), (20110.0, 4.3233)],
    ),
    (
        ("ssrmin", 3, "0ms", 0, "exponential"),
        [(37.789, 0.14487), (0.53794, 0.0026801), (31.468, 0.011519), (7890.6, 1.9162), (26898.0, 3.6018)],
    ),
    (
        ("ssrmin-fresh", 3, "0ms", 0.3, "uniform"),
        [(0.0, 0.0), (0.0, 0.0), (33.563, 0.02211), (4023.5, 2.1057), (20041.0, 4.1949)],
    ),
    (
        ("dijkstra-k", 5, "20ms", 0.3, "uniform"),
        [(2217.5, 0.92374), (55.589, 0.018462), (0.0, 0.0), (2217.5, 0.92374), (12217.0, 0.9238)],
    ),
    (
        ("dijkstra-k-twin", 6, "20ms", 0.1, "uniform"),
        [(2308.9, 0.75868), (16.301, 0.0087406), (34.743, 0.011315), (5735.9, 0.8799), (17736.0, 0.88007)],
    ),
]
SEEDS = int(os.environ.get("GAPSIM_SEEDS", 150))


@pytest.mark.parametrize("setting, expected", EXACT)
def test_runs_without_chance_match_exactly(setting, expected):
    algorithm, nodes, hold, send, delay, when_busy = setting
    got = summary(
        {
            "algorithm": algorithm,
            "nodes": nodes,
            "duration": "10s",
            "hold": hold,
            "send": send,
            "timer": {"phase": "aligned"},
            "links": {"delay": delay, "when_busy": when_busy},
        }
    )
    assert expected == (
        got["gap_count"],
        got["gap_time_s"],
        got["holder_time_s"][2],
        got["max_holders"],
        got["moves"],
        got["messages_sent"],
    )


@pytest.mark.parametrize("setting, expected", STATISTICAL)
def test_means_match_within_sampling_error(setting, expected):
    algorithm, nodes, hold, loss, law = setting
    scenario = {
        "algorithm": algorithm,
        "nodes": nodes,
        "duration": "100s",
        "hold": hold,
        "links": {"loss": loss, "delay": {"distribution": law, "mean": "10ms"}},
    }
    gapsim("sweep", write(scenario, sweep={"replications": SEEDS}), "--out", "s", "--no-plot")
    with contextlib.closing(sqlite3.connect("s/sweep.db")) as store:
        runs = [json.loads(result) for (result,) in store.execute("SELECT result FROM runs ORDER BY seed")]
    assert [run["seed"] for run in runs] == list(range(1, SEEDS + 1))
    columns = zip(
        *[
            (run["gap_count"], run["gap_time_s"], run["holder_time_s"][2], run["moves"], run["messages_sent"])
            for run in runs
        ]
    )
    for values, (mean, error) in zip(columns, expected):
        rounding = mean * 5e-5  # The figures have five digits.
        assert abs(statistics.mean(values) - mean) <= 4 * error * math.sqrt(1 + 2000 / SEEDS) + rounding
