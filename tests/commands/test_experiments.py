"""Algorithms as they are printed, and a paper's experiments."""

import json
from pathlib import Path

import pytest
from helpers import SCENARIOS, check, gapsim, rows, summary, texts, write

SETTLING = {
    "start": "random",
    "stop": "stabilized",
    "duration": "10min",
    "links": {"delay": {"distribution": "uniform"}},
}
KINDS = """return { name = "kinds", reads = "neighbours", silent = true,
  variables = { { name = "status", values = { "clean", "on_hold" } }, { name = "path", size = 3, longest = 2 },
                { name = "fork", size = 2, per_port = true }%s },
  rules = { { name = "rest", guard = function(me) return me.status == "on_hold" end, action = function(me) %s end } } }"""


def shipped(name):
    return str(SCENARIOS / f"{name}.lua")


def run(scenario=SETTLING, *arguments, **keys):
    return json.loads(gapsim("run", write(scenario, **keys), "--json", "--force", "--out", "o", *arguments).stdout)


@pytest.mark.parametrize("more, value", [("", ""), (', { name = "level", size = 2, grows = true }', ".70")])
def test_words_lists_and_ports_are_read_written_and_shown(more, value, page):
    Path("kinds.lua").write_text(KINDS % (more, 'return { status = "clean", path = { #me.fork, me.fork[1] } }'))
    start = " ".join(state + value for state in ("on_hold.[].[1]", "on_hold.[2].[0;1]", "clean.[0;0].[0]"))
    arguments = ("trace", "kinds.lua", "--topology", "line", "--nodes", 3, "--start", start)
    text = gapsim(*arguments).stdout
    assert "clean.[1;1].[1]" in text and "clean.[2;0].[0;1]" in text and "the values of status.path.fork" in text
    assert "on\\_hold" in gapsim(*arguments, "--format", "latex").stdout
    assert run(algorithm="kinds.lua", topology="line", nodes=3, start={"states": start})["verdict"] == "held"
    assert rows("o/final.csv")[1] == {
        "node": "1",
        "status": "clean",
        "path": "[2;0]",
        "fork": "[0;1]",
        **({"level": "70"} if value else {}),
    }
    page.open("o")
    assert "on_hold" in page["#player"].text


@pytest.mark.parametrize(
    "action, words",
    [
        ('return { status = "Clean" }', 'sets status to "Clean"; expected one of "clean", "on_hold"'),
        ("return { path = { 0, 0, 0 } }", "sets path to a list of 3; expected a list of up to 2"),
        ("return { path = { 3 } }", "sets an item of path to 3; expected a whole number from 0 to 2"),
        ("return { path = { [0] = 1 } }", "a table that is no list"),
        ("return { fork = { 0 } }", "expected a list of 2, one for each port"),
        ("me.fork[1] = 0", "writes to a list of an argument"),
    ],
)
def test_a_mistake_with_them_is_named(action, words):
    Path("kinds.lua").write_text(KINDS % ("", action))
    assert words in gapsim("check", "kinds.lua", "--nodes", 3, "--model", "state-reading", status=2).stderr


WEIGHTED = {
    "w.csv": "source,target,weight\na,b,2\nb,c,3\na,c,9\n",
    "cost.csv": "from;to;note;cost\na;b;x;2,0\nb;c;y;3\na;c;z;9\n",
    "w.txt": "a b 2\nb c 3\na c 9\n",
    "matrix.csv": ",a,b,c\na,0,2,9\nb,2,0,3\nc,9,3,0\n",
    "w.edgelist": "a b {'weight': 2}\nb c {'weight': 3.0}\na c {'weight': 9}\n",
    "w.dot": "graph { edge [weight=9]; a -- b [weight=2]; { edge [weight=3]; b -- c } a -- c }",
    "w.gml": 'graph [ node [ id 1 label "a" ] node [ id 2 label "b" ] node [ id 3 label "c" ] edge [ source 1 target 2 weight 2 ] edge [ source 2 target 3 value 3 ] edge [ source 1 target 3 weight 9 ] ]',
    "w.graphml": '<graphml><key id="d" for="edge" attr.name="weight"><default>9</default></key><graph><node id="a"/><node id="b"/><node id="c"/><edge source="a" target="b"><data key="d">2</data></edge><edge source="b" target="c"><data key="d">3</data></edge><edge source="a" target="c"/></graph></graphml>',
    "w.json": json.dumps(
        {
            "nodes": [{"id": name} for name in "abc"],
            "links": [
                {"source": a, "target": b, "weight": w} for a, b, w in (("a", "b", 2), ("b", "c", 3), ("a", "c", 9))
            ],
        }
    ),
    "w.net": '*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Edges\n1 2 2\n2 3 3\n1 3 9\n',
    "mixed.net": '*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Edgeslist\n1 2\n*Edges\n2 3 3\n1 3 9\n1 2 2\n',
    "drawn.net": '*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Edges\n1 2 2 c Blue\n2 3 3.0 l "x"\n1 3 9\n',
}


@pytest.mark.parametrize("name", WEIGHTED)
def test_weights_come_from_every_format_and_a_parameter_names_a_node(name):
    Path(name).write_text(WEIGHTED[name])
    result = run(
        SETTLING,
        "--no-plot",
        algorithm=shipped("shortest-paths"),
        topology={"file": name, "shuffle": True},
        parameters={"root": "c"},
    )
    names = {row["node"]: row["name"] for row in rows("o/network.csv")}
    assert {names[row["node"]]: row["distance"] for row in rows("o/final.csv")} == {"a": "5", "b": "3", "c": "0"}
    assert (result["correct"], result["measures"], result["nodes"], result["edges"]) == (True, {"farthest": 5}, 3, 3)
    assert json.loads(gapsim("run", "o/scenario.json", "--json", "--summary-only").stdout) == result


def test_a_script_reads_a_files_other_columns():
    Path("site.csv").write_text("name;x;y;load;kind\na;0;0;1,5;mast\nb;1;0;2;dome\n")
    measure = 'measures = { { name = "load", value = function(_, net) return net.attributes[0].load + #net.attributes[1].kind end } },'
    Path("kinds.lua").write_text((KINDS % ("", 'return { status = "clean" }')).replace("silent", f"{measure} silent"))
    assert run(algorithm="kinds.lua", topology={"file": "site.csv", "range": 1})["measures"] == {"load": 5.5}
    assert "5.5" in gapsim("run", "o/scenario.json", "--summary-only").stdout


@pytest.mark.parametrize("name", ["shortest-paths", "depth-first", "leader-election", "bounded-election"])
@pytest.mark.slow
def test_the_shipped_silent_scripts_are_correct_in_checks_and_on_both_engines(name):
    assert check(shipped(name), 3, "state-reading", "--topology", "line")["correct"]
    scenario = {**SETTLING, "algorithm": shipped(name), "topology": "geometric", "nodes": 30, "backoff": "5ms"}
    result = summary(scenario)
    assert result["correct"] and {**result, "engine": "native"} == summary(scenario, "--engine", "native")


def test_the_shipped_mutual_exclusion_is_safe_under_the_transform():
    assert check(shipped("local-mutex"), 4, "state-reading", "--fair")["safe"]
    assert check(shipped("local-mutex"), 3, "message-passing", "--topology", "line", "--with-hold")["starvation_free"]
    result = summary(
        {
            "algorithm": shipped("local-mutex"),
            "topology": "grid",
            "nodes": 9,
            "duration": "30s",
            "hold": "20ms",
            "links": {"loss": 0.4},
        }
    )
    assert (result["verdict"], result["unsafe_time_s"]) == ("held", 0) and result["moves"] > 500


def test_a_wrong_result_is_no_pass():
    Path("wrong.lua").write_text(Path(shipped("bounded-election")).read_text().replace("~= 1 then", "~= 2 then"))
    write(SETTLING, algorithm="wrong.lua", nodes=4)
    assert "NOT correct" in gapsim("run", "ring.json", "--summary-only", "--strict", status=1).stdout
    assert run(algorithm="wrong.lua", nodes=40, duration="1ms")["correct"] is None


def test_a_run_stops_once_it_has_stabilized_and_is_the_start_of_the_whole_run():
    stopped = run(algorithm="bfs-tree", topology="grid", nodes=16)
    assert stopped["duration_s"] == pytest.approx(stopped["stabilized_at_s"] + 1e-9, abs=1e-12)
    assert [row["depth"] for row in rows("o/final.csv")][:5] == ["0", "1", "2", "3", "1"]
    gapsim("report", "o")
    whole = run(algorithm="bfs-tree", topology="grid", nodes=16, stop=None, duration="5s")
    assert (whole["stabilized_at_s"], whole["moves"]) == (stopped["stabilized_at_s"], stopped["moves"])
    assert whole["messages_sent"] > 5 * stopped["messages_sent"]


def test_a_back_off_breaks_the_step_of_neighbours():
    assert summary("grid-in-step")["stabilized_at_s"] is None
    assert summary("grid-in-step", "--set", "backoff=20ms")["verdict"] == "held"


@pytest.mark.parametrize("nodes, degree", [(10, 4), (50, 5), (2000, 10)])
def test_a_geometric_graph_has_its_degree_and_follows_the_seed(nodes, degree):
    scenario = {
        "model": "state-reading",
        "algorithm": "bfs-tree",
        "nodes": nodes,
        "start": "random",
        "daemon": "synchronous",
    }
    results = [
        summary({**scenario, "topology": {"kind": "geometric", "degree": degree}, "seed": seed}) for seed in (1, 2)
    ]
    assert [result["edges"] for result in results] == [nodes * degree // 2] * 2
    assert results[0]["fingerprint"] != results[1]["fingerprint"]


def test_shuffling_numbers_the_same_graph_anew():
    lines = set()
    for seed in range(3):
        run(
            {"model": "state-reading", "algorithm": "bfs-tree"},
            "--no-plot",
            topology={"kind": "line", "shuffle": True},
            nodes=8,
            seed=seed,
        )
        assert sorted(len(row["neighbours"].split()) for row in rows("o/network.csv")) == [1, 1] + [2] * 6
        assert len(rows("o/final.csv")) == 8
        lines.add(Path("o/network.csv").read_text())
    assert len(lines) == 3


def test_the_experiment_gives_intervals_a_figure_and_a_table():
    sets = ("--set", "sweep.replications=3", "--set", "sweep.vary.nodes=[10,20]")
    said = gapsim("sweep", SCENARIOS / "election-sweep.json", "--out", "s", *sets).stdout
    assert all(words in said for words in ("time to stabilize", "moves", "messages sent", "height"))
    cells = rows("s/cells.csv")
    assert [cell["edges_mean"] for cell in cells] == ["40", "80"] * 2 and all(
        cell["correct_mean"] == "1" for cell in cells
    )
    assert all(float(cell["measures.height_low"]) <= float(cell["measures.height_mean"]) for cell in cells)
    assert Path("s/runs.csv").read_text().splitlines()[0].split(",").count("nodes") == 1
    assert Path("s/cells.tex").read_text().count("\\\\") == 5
    gapsim("plot", "s", "--metric", "measures.height", "--x", "edges", "--out", "by-edges.svg")
    assert {"edges", "height", "40", "80"} <= set(texts("by-edges.svg"))


def test_keys_vary_together_and_each_algorithm_takes_its_own_parameters():
    vary = {
        "algorithm": ["bfs-tree", shipped("shortest-paths")],
        "nodes, duration": [[4, "1s"], [6, "2s"]],
        "parameters.root": [0, 1],
    }
    write(SETTLING, algorithm="bfs-tree", topology="line", sweep={"metric": "measures.farthest", "vary": vary})
    said = gapsim("sweep", "ring.json", "--out", "s").stdout
    found = [(row["nodes"], row["duration"], row["measures.farthest"]) for row in rows("s/runs.csv")]
    assert (
        found[4:] == [("4", "1", "3"), ("4", "1", "2"), ("6", "2", "5"), ("6", "2", "4")]
        and "--set nodes=6 --set duration=2s" in said
    )
    gapsim("run", "s/scenario.json", "--set", "nodes=4", "--set", "parameters.root=1", "--summary-only")
    assert (
        "none of the algorithms has"
        in gapsim("sweep", "ring.json", "--out", "t", "--set", "parameters.rot=1", status=2).stderr
    )
    vary["nodes, duration"] = [[4, "1s"], [6]]
    assert (
        "one for each key"
        in gapsim("sweep", write(SETTLING, algorithm="bfs-tree", sweep={"vary": vary}), status=2).stderr
    )


def test_a_sweep_of_unison_goes_by_when_it_became_safe():
    write(algorithm="unison", start="random", sweep={"replications": 3, "vary": {"nodes": [5, 9]}})
    assert (
        json.loads(gapsim("sweep", "ring.json", "--out", "s", "--json", "--no-plot").stdout)["metric"] == "safe_since_s"
    )
