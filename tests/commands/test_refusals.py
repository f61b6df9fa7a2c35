"""Files that could mean two things, or that disagree with themselves, are refused by their cause."""

import json
from pathlib import Path

import pytest
from helpers import gapsim, inspect_log, inspect_network, linux

RANGE = ["--set", "range=30"]


@pytest.mark.parametrize(
    "text, keys, words",
    [
        ('{"a": [1, 2],\n"b": [2, 3]}', [], "neither GeoJSON nor"),
        ('{"nodes": [1, 2', [], "JSON with a mistake"),
        ('{"type": "LineString", "coordinates": [[1, 2], [2, 3]]}', RANGE, "no points"),
        ('{"type": "Point", "coordinates": [1, 2], "crs": {"properties": {"name": "EPSG:3857"}}}', RANGE, "EPSG:3857"),
        ("<simconf>\n<a b/>\n</simconf>", [], "line 2 of its XML"),
        ("<simconf/>", [], "Cooja"),
        ('<gpx><trk><trkpt lat="1" lon="2"/></trk></gpx>', RANGE, "no waypoints"),
        ("PK\3\4\0\0", [], "KMZ"),
        ("0 1 2 3\n1 0 2 3\n2 0 1 3\n3 0 1 2\n", [], "each node's neighbours"),
        ("0 1 3\n1 0 2\n2 1 3\n3 2 0\n", [], "each node's neighbours"),
        ("far away\na b\nb c\n", [], "could be a header"),
        ("cam1 cam2\ncam3 cam4\ncam4 cam5\n", [], "could be a header"),
        ("year,kind,left,right\n1,a,b,c\n", [], "which columns are nodes"),
        ("5 3\n1 2\n2 3\n3 4\n", [], "declare 5 nodes and 3 edges where 4 and 3 follow"),
        ("7\n1 2\n2 3\n", [], "nor a count"),
        ("# Nodes: 3 Edges: 3\n1 2\n2 3\n", [], "declares 3 edges, and lists 2"),
        ("p edge 3 3\ne 1 2\ne 2 3\n", [], "declares 3 edges"),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n3 3 3\n2 1\n3 2\n", [], "declares 3 entries"),
        ("gate drive\ndrive Gate\n", [], "letter case"),
        ("caf\u00e9 a\na cafe\u0301\n", [], "Unicode form"),
        ("north gate drive {}\n", [], "names have blanks"),
        ("graph { a -- b }\ngraph { c -- d }", [], "second graph"),
        ("graph { a -- b; b -- ; c }", [], "syntax error"),
        ("graph { cam-1 -- cam-2 }", [], "needs quotes"),
        ("name,lat,lon\na,139.7,35.6\nb,139.7,35.7\n", RANGE, "latitude of 139.7"),
        ("name,x,y\na,10.001,60\nb,10.002,60\n", RANGE, "look like degrees"),
        ("name,x (px),y (px)\na,0,0\nb,1,1\n", RANGE, '"x (px)" is not known'),
        ("name,x_ft,y_ft,z\na,0,0,0\nb,1,1,1\n", RANGE, "give each its unit"),
        ("a 0\nb 1 1\nc 2 2\n", RANGE, "line 1"),
    ],
)
def test_a_network(text, keys, words):
    assert words in inspect_network("a", text, "--as", "network", *keys, status=2)


@pytest.mark.parametrize(
    "text, words",
    [
        (linux().replace("6 received", "7 received"), "ping counts 7 replies"),
        (linux().replace("time=12 ms", "time=1?"), "cannot be read"),
        ("Odpowiedź z 192.0.2.1: bajtów=32 czas=4ms TTL=64\nUpłynął limit czasu.\n", "lost=WORDS"),
        ("time,rtt_ms\n01/02/2026,4\n02/02/2026,4\n", "ambiguous"),
        ("time,rtt_ms\n46095.25,4\n46095.5,4\n", "units.time=d"),
        ("time_s,rtt_ms\n0,4\n#1,5\n2,4\n", "shape of a row"),
        ("time_s,loss_pct\n" + "".join(f"{i},{100 * (i > 2) / (i + 1):.2f}\n" for i in range(10)), "running total"),
        ("HOST: a   Loss%   Snt   Last\n 1.|-- b  0.0%  10  1.0\n", "mtr"),
        ("[ ID] Interval  Transfer  Bitrate\n", "iperf"),
        ('[{"msm_id": 1, "prb_id": 2}]', "RIPE Atlas"),
    ],
)
def test_a_log(text, words):
    refusal = inspect_log(text, status=2)
    assert words in refusal and "--as network" not in refusal


@pytest.mark.slow
def test_a_refusal_is_short_however_long_the_lines_are():
    for text in (
        "x" * 10**6,
        "time,rtt_ms\n" + "y" * 10**6 + ",1\n",
        "graph { " + "z" * 10**6 + "-1 }",
        '["' + "w" * 10**6,
    ):
        for kind in ("log", "network"):
            assert len(inspect_network("a", text, "--as", kind, status=2)) < 1000


def test_a_long_chain_in_dot_is_read_whole():
    assert inspect_network("a", "graph {" + " -- ".join(map(str, range(3000))) + "}")["edges"] == 2999


def test_a_log_with_positions_is_a_log():
    assert inspect_log("time_s,lat,lon,rtt_ms\n0,1,2,4\n1,1,2,\n")["loss"] == 0.5


def test_an_outage_across_the_wrap_of_the_numbers():
    numbers = [*range(65000, 65100), *range(500, 600)]
    read = inspect_log("".join(f"64 bytes from 192.0.2.1: icmp_seq={number} ttl=64 time=4 ms\n" for number in numbers))
    assert (read["samples"], read["loss"]) == pytest.approx((1136, 936 / 1136))


def inspected(text, *arguments, status=0):
    Path("file").write_text(text)
    done = gapsim("inspect", "file", "--json", *arguments, status=status)
    return done.stderr if status else json.loads(done.stdout)


def test_small_systems_pings_lose_what_they_say_was_lost():
    reply = "12 bytes from fe80::1%7: icmp_seq={} ttl=64 {}time=4.000 ms"
    lines = [
        reply.format(0, ""),
        reply.format(1, "corrupted at offset 5 "),
        "--- fe80::1 PING statistics ---",
        "4 packets transmitted, 2 packets received, 50% packet loss",
    ]
    assert inspected("\n".join(lines))["loss"] == 0.75
    assert (
        inspected("".join(f"2026-06-01 23:09:4{second},100 # {line}\n" for second, line in enumerate(lines)))["loss"]
        == 0.75
    )
    assert (
        inspected("\n".join(["PING fe80::1", reply.format(1, ""), reply.format(3, ""), "Ping timeout"]))["loss"] == 0.5
    )


def test_a_column_of_addresses_tells_links_apart_without_a_header():
    keys = ["--set", "columns.time=1", "--set", "columns.delay=3", "--set", "units.delay=ms", "--set", "units.time=s"]
    assert "several addresses" in inspected("1,10.0.0.1,3\n1,10.0.0.2,80\n2,10.0.0.1,4\n", *keys, status=2)


@pytest.mark.parametrize(
    "text",
    [
        'A title\n*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Edges :1 "knows"\n1 2 1 l "x" 7\n*Arcslist :2 "sees"\n2 3\n*Partition kind\n*Vertices 3\n1\n1\n2\n',
        '<g:graphml xmlns:g="urn:g"><g:graph><g:node id="a"/><g:node id="b"/><g:node id="c"/><g:edge source="a" target="b"/>'
        '<g:edge source="c" target="b"/></g:graph></g:graphml>',
        "Source,Target,Type,Id,Weight\na,b,Undirected,0,1\nb,c,Undirected,1,1\n",
    ],
)
def test_what_an_editor_saves_beside_a_network_is_passed_over(text):
    network = inspected(text)
    assert (network["nodes"], network["edges"]) == (3, 2)
