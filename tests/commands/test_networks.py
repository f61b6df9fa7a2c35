"""Networks: how they are given, and what is refused."""

import gzip
import json
import re
from pathlib import Path

import pytest
from helpers import SCENARIOS, figures, gapsim, inspect_network, place_of, rows, summary, write

TOUR = {"algorithm": "ssrmin-fresh", "duration": "5s", "hold": "5ms"}
GRAPHML = """<?xml version="1.0"?><graphml xmlns="http://graphml.graphdrawing.org/xmlns"><key id="d0" for="node" attr.name="label"/>
<graph edgedefault="undirected"><node id="n0"><data key="d0">hall</data></node><node id="n1"><data key="d0">gate</data></node>
<edge source="n0" target="n1"/><node id="n2"><data key="d0">dock</data></node><node id="n3"><data key="d0">yard</data></node>
<edge source="n1" target="n2"/><edge source="n2" target="n3"/><edge source="n3" target="n1"/></graph></graphml>"""
GML = (
    "graph [\n"
    + "".join(f'node [ id {7 + i} label "{name}" ]\n' for i, name in enumerate(["hall", "gate", "dock", "yard"]))
    + "".join(f"edge [ source {7 + a} target {7 + b} ]\n" for a, b in [(0, 1), (1, 2), (2, 3), (3, 1)])
    + "]\n"
)
SAME = {
    "a.graphml": GRAPHML,
    "a.xml": GRAPHML,
    "a.gml": GML,
    "gml.txt": GML,
    "a.dot": "// a site\ngraph site { hall -- gate -- dock -- yard -- gate }",
    "dot.txt": "strict digraph\n{ hall -> gate; gate -> { dock yard }; dock -> yard; gate -> hall; yard -> yard }",
    "plain.txt": "hall gate\ngate dock\ndock yard\nyard gate\n",
    "headed.csv": "weight,Source,Target\n1,hall,gate\n1,gate,dock\n2,dock,yard\n1,yard,gate\n1,gate,yard\n",
    "own-header.csv": "one;other\r\nhall;gate\r\ngate;dock\r\ndock;yard\r\nyard;gate\r\n",
    "networkx.edgelist": "#made by a program\nhall gate {}\ngate dock {'weight': 2}\ndock yard {}\nyard gate {}\n",
    "dimacs.col": "c a site\np edge 4 4\ne hall gate\ne gate dock\ne dock yard\ne yard gate\n",
}


def refusal(**keys):
    return gapsim("validate", write(TOUR, **keys), status=2).stderr


@pytest.mark.parametrize("name", SAME)
def test_every_format_gives_the_same_network(name):
    for text in (SAME[name], SAME[name].encode("utf-16"), gzip.compress(SAME[name].encode("utf-8-sig"))):
        read = inspect_network(name, text, "--as", "network")
        assert (read["nodes"], read["edges"], read["diameter"], read["names"]) == (
            4,
            4,
            2,
            ["hall", "gate", "dock", "yard"],
        )
    listed = {"edges": [[0, 1], [1, 2], [2, 3], [3, 1]]}
    assert figures({**TOUR, "topology": name}) == figures({**TOUR, "topology": listed})


@pytest.mark.parametrize("name", sorted(SAME.keys() - {"own-header.csv"}))
def test_inspect_knows_a_network(name):
    assert inspect_network(name, SAME[name])["edges"] == 4


def test_what_is_dropped_is_said():
    assert inspect_network("a.dot", SAME["dot.txt"])["assumed"] == [
        "dropped 1 loop from a node to itself",
        "a directed edge is taken both ways",
    ]
    assert (
        "dropped 1 repeated edge"
        in gapsim("validate", write(TOUR, topology={"edges": [[0, 1], [1, 0], [1, 2]]})).stderr
    )


@pytest.mark.parametrize(
    "text",
    [
        "name,x,y\na,0.1,0\nb,0.4,0\nc,0.4,0.3\n",
        "a 0.1 0\nb 0.4 0\nc 0.4 0.3\n",
        "Y (m);Camera;X (m)\n0;a;0,1\n0;b;0,4\n0,3;c;0,4\n",
    ],
)
def test_nodes_at_exactly_the_range_are_neighbours(text):
    read = inspect_network("p.csv", text, "--set", "range=0.3")
    assert (read["names"], read["edges"]) == (["a", "b", "c"], 2)
    assert "a range of 0.3 would join" in inspect_network("p.csv", text, "--set", "range=0.29", status=2)


def test_degrees_and_heights():
    degrees = "name,lat,lon\na,60,10\nb,60,10.001\n"  # 55.6 m apart.
    assert "range=55.6" in inspect_network("p.csv", degrees, status=2)
    assert "range=5" in inspect_network("p.csv", "name,x,y,z\na,0,0,0\nb,3,0,4\n", status=2)


@pytest.mark.parametrize(
    "name, text, words",
    [
        ("a.txt", "a b\nb c\nc a\nfar away\n", "2 nodes are cut off from the other 3: far, away"),
        ("a.txt", "0 1 1\n1 0 1\n1 1 0\n", "adjacency matrix"),
        ("a.txt", "0 0\n", "the network has 1 node"),
        ("a.dot", "graph { a -- ", "syntax error"),
        ("a.gml", "graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", "Unknown target node"),
        ("a.graphml", GRAPHML.replace('target="n3"', 'target="n9"'), '"n9", which is not a node'),
        ("a.graphml", GRAPHML[:-30], "line 4"),
        ("a.csv", "name,x,y\na,0,0\na,1,1\n", 'line 3: there is a node "a" already'),
        ("a.csv", "name,x,y\na,0,0\nb,,1\n", 'line 3: found "" for x'),
        ("a.csv", "", "is empty"),
    ],
)
def test_a_bad_file_names_its_cause(name, text, words):
    Path(name).write_text(text)
    assert words in refusal(topology=name)


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"topology": "stat", "nodes": 4}, 'did you mean "star"'),
        ({"topology": {"kind": "grid", "rows": 2, "columns": 3}, "nodes": 5}, "expected 6"),
        ({"topology": {"kind": "grid", "rows": 2}, "nodes": 5}, "a multiple of 2"),
        ({"topology": "star", "nodes": 10_002}, "the limit is 10,000"),
        ({"topology": "complete", "nodes": 5000}, "10,000,000 edges"),
        ({"topology": {"kind": "random", "degree": 1}, "nodes": 10}, "from 1.8 to 9"),
        ({"topology": {"kind": "line", "tour": [0, 1, 2]}, "nodes": 3}, "no edge from node 2 at stop 2 to node 0"),
        ({"topology": {"kind": "line", "tour": [0, 1, 2, 1, 0]}, "nodes": 3}, "leave out the closing return"),
        ({"topology": {"kind": "line", "tour": [0, 1, 0, 1]}, "nodes": 3}, "never visits node 2"),
        ({"topology": "line", "nodes": 3, "start": {"states": "0.0.1 0.0.0 0.0.0"}}, "4 stops of the tour"),
        ({"nodes": 3, "parameters": {"bias": 1}}, "has no parameters"),
    ],
)
def test_a_bad_topology_names_its_cause(keys, words):
    assert words in refusal(**keys)


@pytest.mark.parametrize(
    "topology, edges",
    [("line", 11), ("star", 11), ("tree", 11), ("complete", 66), ("grid", 17), ({"kind": "random", "degree": 3}, 18)],
)
def test_the_generated_kinds_and_their_tours(topology, edges):
    gapsim("run", write(TOUR, topology=topology, nodes=12), "--out", "o", "--no-plot")
    neighbours = [row["neighbours"].split() for row in rows("o/network.csv")]
    tour = [row["node"] for row in rows("o/tour.csv")]
    assert sum(map(len, neighbours)) == 2 * edges and len(set(tour)) == 12
    assert len(tour) == {11: 22, 66: 12, 17: 12}.get(edges, min(len(tour), 22))
    assert all(after in neighbours[int(before)] for before, after in zip(tour, tour[1:] + tour[:1]))
    assert {row["node"] for row in rows("o/holdings.csv")} == set(tour)


def test_a_random_network_follows_the_seed_of_the_run_unless_it_has_one():
    def network(topology, seed):
        gapsim("run", write(TOUR, topology=topology, nodes=12, seed=seed), "--out", "o", "--no-plot", "--force")
        return rows("o/network.csv"), rows("o/tour.csv")

    assert network("random", 1) != network("random", 2) == network({"kind": "random", "seed": 2}, 1)


def test_nodes_go_by_name_or_number_everywhere():
    Path("a.dot").write_text(SAME["a.dot"])

    def keys(hall, gate, dock, yard):
        pairs = [(hall, gate), (gate, dock), (dock, yard), (yard, gate)]
        Path("log.csv").write_text(
            "time_s,src,dst,delay_ms\n" + "".join(f"0,{a},{b},{5 + i}\n0,{b},{a},7\n" for i, (a, b) in enumerate(pairs))
        )
        return {
            **TOUR,
            "topology": "a.dot",
            "links": {
                "trace": {"file": "log.csv", "per_link": True},
                "overrides": [{"between": [gate, yard], "loss": 0.4}],
            },
            "faults": [
                {"at": "1s", "kind": "crash", "nodes": [gate], "for": "1s"},
                {"at": "3s", "kind": "outage", "from": hall, "to": gate, "for": "1s"},
            ],
            "device": {"power_awake": "1W", "power_asleep": 0, "battery": "1Wh"},
        }

    assert summary(keys("hall", "gate", "dock", "yard")) == summary(keys(0, 1, 2, 3))
    gapsim("run", "ring.json", "--out", "o", "--no-plot")
    assert [row["target"] for row in rows("o/faults.csv")] == ["1", "0>1"] and len(rows("o/nodes.csv")) == 4
    # The gate stands at two stops, and the crash affects both.
    assert not [
        row
        for row in rows("o/holdings.csv")
        if row["node"] == "1" and float(row["from_s"]) < 2 and float(row["to_s"]) > 1
    ]
    assert 'such as "gate"' in refusal(topology="a.dot", faults=[{"at": "1s", "kind": "crash", "nodes": ["gaet"]}])


def test_a_name_matches_whatever_its_encoding():
    Path("site.txt").write_text("café gate\ngate dock\n", encoding="cp1252")
    scenario = write(TOUR, topology="site.txt", faults=[{"at": "1s", "kind": "crash", "nodes": ["café"]}])
    assert json.loads(gapsim("run", scenario, "--json", "--summary-only").stdout)["dead_nodes"] == [0]


def test_a_folder_keeps_its_network_and_draws_the_names_as_text():
    Path("a.csv").write_text("name,x,y\n`touch ran`,0,0\n<b>it's,1,0\n=1+1,2,0\n")
    gapsim("run", write(TOUR, topology={"file": "a.csv", "range": 1}), "--out", "o")
    Path("a.csv").unlink()
    for command in (["run", "o/scenario.json", "--summary-only"], ["plot", "o", "--network"], ["report", "o"]):
        gapsim(*command)
    assert "`touch ran`" in Path("o/network.svg").read_text() and not list(Path().rglob("ran"))
    assert rows("o/network.csv")[2]["name"] == "'=1+1"


def test_a_platform_has_a_host_for_each_real_node():
    hosts = json.loads((SCENARIOS / "wired-ring.json").read_text())["platform"]["hosts"][:3]
    run = summary(
        {
            **TOUR,
            "topology": "line",
            "nodes": 3,
            "platform": {"file": str(SCENARIOS / "wired-ring.xml"), "hosts": hosts},
        }
    )
    assert run["verdict"] == "held" and run["moves"] > 100


def test_a_sweep_varies_the_kind_the_size_and_the_range():
    vary = {"topology.kind": ["line", "grid", "random"], "nodes": [6, 12]}
    write(
        {"algorithm": "bfs-tree", "duration": "3s", "start": "random", "topology": {"kind": "random", "degree": 3}},
        sweep={"replications": 3, "vary": vary},
    )
    assert "time to stabilize" in gapsim("sweep", "ring.json", "--out", "s").stdout
    last = rows("s/runs.csv")[-1]
    assert (
        last["fingerprint"]
        == json.loads(
            gapsim("run", "s/scenario.json", "--set", "nodes=12", "--seed", 3, "--json", "--summary-only").stdout
        )["fingerprint"]
    )
    assert "gap_fraction_mean" not in rows("s/cells.csv")[0]
    gapsim(
        "sweep",
        SCENARIOS / "campus.json",
        "--set",
        'sweep={"vary": {"topology.range": [30, 200]}}',
        "--out",
        "r",
        "--no-plot",
    )
    assert len({row["fingerprint"] for row in rows("r/runs.csv")}) == 2


@pytest.mark.parametrize(
    "text, words",
    [
        ("p edge 4 2\ne 1 2\ne 2 3\n", "declares 4 nodes, and only 3"),
        ("%%MatrixMarket matrix coordinate pattern general\n4 4 2\n1 2\n2 3\n", "declares 4 nodes"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 3 2\n1 2\n2 3\n", "not square"),
        ("% bip unweighted\n1 1\n1 2\n2 2\n", "bipartite"),
        ("a b c\nb c\nc d\n", "each node's neighbours"),
        ("a b\nb c d\nc d\n", "each node's neighbours"),
    ],
)
def test_what_would_be_another_network_is_refused(text, words):
    assert words in inspect_network("a.txt", text, "--as", "network", status=2)


@pytest.mark.parametrize(
    "text, keys, edges, words",
    [
        ("4 3\n1 2\n2 3\n3 4\n", [], 3, "numbers of nodes and edges"),
        ("0 0 0\n5 0 0\n", ["--set", "range=1"], 1, "taken for names"),
        ("name,x,y\na,0,0\nb,0,0\nc,1,0\n", ["--set", "range=1"], 3, "same position"),
        ('graph { a [pos="0,0"]; a -- b }', [], 1, "only 1 of the nodes"),
        (GRAPHML.replace("dock", "gate"), [], 4, "share a label"),
    ],
)
def test_what_was_assumed_is_said(text, keys, edges, words):
    read = inspect_network("a.txt", text, "--as", "network", *keys)
    assert read["edges"] == edges and words in " ".join(read["assumed"])


def test_heights_count_under_any_of_their_names():
    assert "range=39.99" in inspect_network("p.csv", "name,lat,lon,altitude\na,60,10,0\nb,60,10,39.99\n", status=2)
    assert "add a header" in inspect_network("p.txt", "0.5 0 0\n3.5 0 4\n", "--set", "range=9", status=2)


def test_a_name_stands_on_the_side_of_its_node_that_has_no_edge():
    # `top` and `e` stand at one height. Both have an edge below, and only `e` has one above.
    Path("p.csv").write_text("name,x,y\ntop,0,0\na,0,-9\nb,9,-9\nc,18,-9\ne,18,0\nf,18,9\n")
    gapsim("inspect", "p.csv", "--set", "range=10", "--out", "p.svg")
    assert place_of("top", "p.svg")[1] < place_of("e", "p.svg")[1] - 20


def test_a_triangle_is_toured_in_three_stops_and_each_has_its_share():
    gapsim("run", write(TOUR, topology="complete", nodes=3, hold=0), "--out", "out")
    assert len(rows("out/tour.csv")) == 3
    # With the secondary token a node is awake for longer than the third of the time in which it has the primary.
    shares = [float(share) for share in re.findall(r"\d: ([\d.]+)%", Path("out/network.svg").read_text())]
    awake = json.loads(Path("out/summary.json").read_text())["holder_time_s"]
    assert sum(shares) == pytest.approx(100 * (awake[1] + 2 * awake[2]) / 5, abs=0.2)


@pytest.mark.parametrize("topology", ["star", "line", "complete"])
def test_a_daemon_counts_a_node_once_however_many_of_its_stops_hold_a_token(topology):
    gapsim(
        "run",
        write({"model": "state-reading", "algorithm": "ssrmin", "topology": topology, "nodes": 7, "start": "random"}),
        "--out",
        "out",
    )
    tour = [stop["node"] for stop in rows("out/tour.csv")]
    table = gapsim(
        "trace", "ssrmin", "--topology", topology, "--nodes", "7", "--start", "random", "--format", "csv"
    ).stdout
    holders = [
        len({node for node, state in zip(tour, line.split(",")[1:]) if re.search("[PS]", state)})
        for line in table.splitlines()[1:]
    ]
    counted = {int(row["steps"]): int(row["holders"]) for row in rows("out/convergence.csv")}
    assert len(set(holders)) > 2 and counted == {step: holders[step] for step in counted}


def test_advice_fits_the_command():
    assert "gapsim validate" in inspect_network("s.json", json.dumps(TOUR), status=2)
    assert "--as network" in inspect_network("e.csv", "from,to,kind,year\na,b,c,d\n", status=2)
    assert "nodes:" not in refusal(topology={"kind": "stat"}, nodes=4)
    trace = ["trace", "unison", "--topology", SCENARIOS / "campus.csv"]
    assert "--set topology.range=26.63" in gapsim(*trace, status=2).stderr
    gapsim(*trace, "--set", "topology.range=26.63")
