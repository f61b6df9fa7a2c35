import json
import os
from pathlib import Path

import pytest
from helpers import SCENARIOS, SMALL, gapsim, summary, write


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"nodes": 2}, "nodes: found 2; expected a whole number from 3"),
        ({"nodes": 3.5}, "nodes: found 3.5"),
        ({"nodes": "five"}, 'nodes: found "five"'),
        ({"duration": 60}, 'write "60s" for seconds'),
        ({"duration": "1,5s"}, "duration: found"),
        ({"duration": "3653d"}, "to 10y"),
        ({"duration": None}, "duration: is missing"),
        ({"algorithm": "ssrmim"}, 'did you mean "ssrmin"?'),
        ({"duratoin": "1s"}, 'duratoin: unknown key (did you mean "duration"?)'),
        ({"links": {"loss": 30}}, 'links.loss: found 30; expected a fraction from 0 to 1: for 30%, write "30%" or 0.3'),
        ({"links": {"delay": {"distribution": "uniform", "min": "9ms", "max": "2ms"}}}, "links.delay.max"),
        ({"links": {"delay": {"distribution": "uniform", "min": "1ms", "max": "2ms", "mean": "1ms"}}}, "not both"),
        ({"links": {"delay": {"distribution": "pareto", "shape": 1}}}, "links.delay.shape"),
        ({"links": 5}, "links: found 5; expected an object"),
        ({"timer": {"period": 0}}, "timer.period: found 0; expected a duration from 1ns"),
        ({"timer": {"jitter": "50ms"}}, "below the period of 50ms"),
        ({"start": {"states": ["0.0.1", "0.0.0"]}}, "found 2 states; expected one for each of the 3 nodes"),
        (
            {"start": {"states": "0.0.1 9.0.0 0.0.0"}},
            'start.states.1: found "9.0.0"; expected "random" or a state of node 1',
        ),
        (
            {"algorithm": "dijkstra-k", "start": {"messages": [{"from": 1, "to": 0, "state": 0}]}},
            "no link from node 1 to node 0",
        ),
        ({"format_version": 4, "novelty": 1}, "format 4 is from a newer gapsim"),
    ],
)
@pytest.mark.parametrize("command", ["run", "validate"])
def test_a_bad_value_is_named_and_nothing_is_written(command, keys, words):
    done = gapsim(command, write(**keys), status=2)
    assert done.stderr.startswith("gapsim: ring.json: ") and words in done.stderr
    assert done.stderr.count("\n") == 1 and done.stdout == ""
    assert os.listdir() == ["ring.json"]


def test_every_problem_comes_at_once():
    Path("ring.json").write_text(
        '{"algorithm": "x", "nodes": 2, "nodes": 1, "duration": 5, "links": {"los": 0, "delay": 3}}'
    )
    lines = gapsim("run", "ring.json", status=2).stderr.splitlines()
    assert sorted(line.split(": ")[2] for line in lines) == [
        "algorithm",
        "duration",
        "links.delay",
        "links.los",
        "nodes",
        "nodes",
    ]


@pytest.mark.parametrize(
    "text, words",
    [
        (b'{\n  "nodes": 3,\n  "x" 1\n}', "line 3, column 7"),
        (b"", "line 1, column 1"),
        (b"[1]", "expected a scenario"),
        (b'{"nodes": 1e999}', "number overflow"),
        (b"[" * 100000, "nested more than 32 deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_broken_text_is_located(text, words):
    Path("ring.json").write_bytes(text)
    assert words in gapsim("run", "ring.json", status=2).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_scenario_may_be_in_any_usual_encoding(encoding):
    Path("ring.json").write_text('{"name": "café", "algorithm": "ssrmin", "nodes": 3, "duration": "1s"}', encoding)
    assert json.loads(gapsim("validate", "ring.json", "--json").stdout)["name"] == "café"


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["run", "absent.json"], "absent.json: cannot be read: No such file"),
        (["run", "."], "Is a directory"),
        (["run", "/dev/zero"], "larger than the limit"),
        (["run", "ring.json", "--set", "nodes"], "expected KEY=VALUE"),
        (["run", "ring.json", "--set", "link.loss=0"], 'did you mean "links"?'),
        (["run", "ring.json", "--set", "nodes.x=0"], "nodes.x (from --set)"),
        (["run", "ring.json", "--seed", "-1"], "seed (from --seed)"),
        (["run", "ring.json", "--frobnicate"], "gapsim run --help"),
        (["run", "ring.json", "--out", "ring.json"], "is a file"),
        (["run", "ring.json", "--cfg", "no/such:1"], "no/such"),
        (["run", "ring.json", "--cfg", "network/model:Nothing"], "Nothing"),
        (["run", "ring.json", "--cfg", "network/latency-factor:2"], "was due at"),
        (["rnu"], "expected a command"),
        (["init", "camera"], "--list"),
        (["plot", "."], "no summary.json"),
    ],
)
def test_bad_usage_is_explained(arguments, words):
    write()
    message = gapsim(*arguments, status=2).stderr
    assert words in message and "acktrace" not in message and len(message) < 900
    assert not list(Path().glob("results/*"))


def test_a_file_as_people_save_it_gives_the_clean_result():
    untidy = (
        '\ufeff// Caméras 📷\r\n{"$schema": "x", "description": "näive", /* five */ "algorithm": "SSRmin",\r\n'
        '"nodes": 3.0, "duration": "2000 ms", "send": "On-Update", "links": {"loss": "30 %"}}\r\n'
    )
    Path("my ring.json").write_bytes(untidy.encode())
    for arguments, options in ((["my ring.json"], {}), (["-"], {"input": untidy})):
        assert json.loads(gapsim("run", *arguments, "--json", "--summary-only", **options).stdout) == summary(SMALL)


def test_set_spells_out_shorthands_before_defaults_are_derived():
    write(links={"delay": "10ms"})
    resolved = json.loads(
        gapsim(
            "validate", "ring.json", "--json", "--set", "links.delay.distribution=uniform", "--set", "nodes=9"
        ).stdout
    )
    assert resolved["links"]["delay"] == {"distribution": "uniform", "mean": "10ms", "spread": 0.5}
    assert (resolved["nodes"], resolved["k"]) == (9, "auto")
    assert summary(SMALL, "--set", "nodes=9") == summary({**SMALL, "nodes": 9, "k": 10})


def test_a_small_k_is_accepted_with_a_warning():
    assert "k >= 4" in gapsim("validate", write(k=3)).stderr
    assert gapsim("validate", write(k=4)).stderr == ""


def test_a_name_that_is_not_utf8_is_shown_as_it_is_saved():
    shown = gapsim("run", write(), "--set", os.fsdecode(b"name=caf\xe9"), "--out", "run", "--no-plot").stdout
    assert shown.splitlines()[0] == json.loads(Path("run/scenario.json").read_text())["name"] == "caf\ufffd"


@pytest.mark.parametrize(
    "example, key, meant",
    [
        ("zones", "watchers", "parameters.watchers"),
        ("camera-ring", "loss", "links.loss"),
        ("camera-ring", "period", "timer.period"),
        ("camera-ring", "links.mean", "links.delay.mean"),
    ],
)
def test_a_key_at_the_wrong_depth_is_pointed_to_its_place(example, key, meant):
    assert (
        f'(did you mean "{meant}"?)'
        in gapsim("validate", SCENARIOS / f"{example}.json", "--set", f"{key}=0", status=2).stderr
    )


@pytest.mark.parametrize(
    "words, advice",
    [
        ("check ssrmin --nodes 3-5", "a range such as 3..5"),
        ("check rota --nodes 3 --timeout any", 'did you mean "--timeouts"?'),
        ("check rota --nodes 3 --crash=1", 'did you mean "--crashes"?'),
        ("check --random mine.lua --nodes 3", '"mine.lua" was taken as the value of --random'),
    ],
)
def test_a_slip_on_the_command_line_gets_advice(words, advice):
    assert advice in gapsim(*words.split(), status=2).stderr


def test_a_result_folder_in_place_of_a_scenario_is_pointed_to_its_scenario():
    gapsim("run", write(), "--out", "o", "--no-plot")
    assert "its scenario is o/scenario.json" in gapsim("run", "o", status=2).stderr
