"""A table's columns have roles by their whole names, and nothing around the table changes the network."""

import gzip
import json
import random
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from helpers import GAPSIM, figures, gapsim, inspect_network, rows, summary, texts, write

LINE = {"algorithm": "colouring", "duration": "20s", "timer": {"period": "20ms"}, "topology": "site.csv"}


def read(text, *settings, status=0):
    words = [word for setting in settings for word in ("--set", setting)]
    return inspect_network("site.csv", text, "--as", "network", *words, status=status)


def advised(message):
    """The settings that a refusal's first piece of advice prints."""
    return shlex.split(re.search(r"(--set \S+ ?)+", message)[0].rstrip(",. "))[1::2]


def lost_share(scenario):
    result = summary(scenario, "--engine", "native")
    return result["messages_lost"] / result["messages_sent"]


@pytest.mark.parametrize(
    "heading, cells",
    [("loss", (0, 0.5)), ("Packet loss (%)", (0, 50)), ("pdr", (1, 0.5)), ("delivery", ("100%", "50%"))],
)
def test_a_column_gives_each_link_its_loss(heading, cells):
    read(f"source,target,{heading}\na,b,{cells[0]}\nb,c,{cells[1]}\n")
    overrides = [{"between": ["b", "c"], "loss": 0.5}]
    plain = {**LINE, "topology": {"file": "site.csv", "columns": {"loss": False}}}
    by_hand = figures({**plain, "links": {"overrides": overrides}})
    assert figures(LINE) == by_hand and figures(LINE, "--engine", "native")["fingerprint"] == by_hand["fingerprint"]
    assert lost_share(plain) == 0


def test_each_way_may_have_its_own_loss_and_a_dead_pair_is_no_edge():
    assert read("source,target,loss\na,b,0\nb,a,0.4\nb,c,0\na,c,1\n")["edges"] == 2
    assert lost_share(LINE) == pytest.approx(0.1, abs=0.015)


def test_losses_follow_their_links_through_a_shuffle_a_tour_and_a_replay():
    read("source,target,loss\na,b,0\nb,c,0.6\nc,d,0\nd,e,0\n")
    assert lost_share({**LINE, "topology": {"file": "site.csv", "shuffle": True}}) == pytest.approx(0.15, abs=0.015)
    tour = {**LINE, "algorithm": "ssrmin-fresh", "hold": "1h"}
    assert lost_share(tour) == pytest.approx(0.15, abs=0.015)
    first = json.loads(gapsim("run", write(tour), "--out", "o", "--json", "--no-plot").stdout)
    Path("site.csv").unlink()
    again = json.loads(gapsim("run", "o/scenario.json", "--json", "--summary-only").stdout)
    assert again["fingerprint"] == first["fingerprint"] and again["messages_lost"] > 0


def test_an_override_wins_over_the_column_and_a_second_loss_for_all_is_refused():
    read("source,target,loss\na,b,0\nb,c,0.5\n")
    assert lost_share({**LINE, "links": {"overrides": [{"between": ["b", "c"], "loss": 0}]}}) == 0
    slower = {"overrides": [{"between": ["b", "c"], "delay": "2ms"}]}
    assert lost_share({**LINE, "links": slower}) == pytest.approx(0.25, abs=0.02)
    assert "gives each link's loss" in gapsim("validate", write(LINE, links={"loss": 0.1}), status=2).stderr


@pytest.mark.parametrize(
    "text, words",
    [
        ("source,target,loss\na,b,30\n", "expected a fraction from 0 to 1"),
        ("source,target,loss\na,b,\n", "expected a fraction from 0 to 1"),
        ("source,target,loss,pdr\na,b,0,1\n", "--set columns.loss=loss"),
        ("source,target,weight\na,b,heavy\n", 'found "heavy" for a weight'),
        ("from,to\n2026-01-01,2026-01-02\n2026-01-02,2026-01-03\n", "holds times"),
        ("name,x,y,from,to\na,0,0,a,b\nb,9,0,b,a\n", "positions or of edges"),
        ("source,target\na,b\n" + "".join(f"\nNote {i}: see above" for i in range(5)), "shorter than the text around"),
        (",0,1\n0,0,1\n1,1,2\n", "could be an adjacency matrix"),
        (",0,1,2\n0,0,1,5\n1,1,2,3\n2,2,0,4\n", "could be an adjacency matrix"),
        ("1 2 2,5\n2 3 3,5\n", "Write decimal points"),
        ("source,target\nBüro,Straße\n".encode() + "Büro,Café\n".encode("cp1252"), "line 3: is not UTF-8"),
        (gzip.compress(b"a,b\nb,c\n") + b"c,d\n", "after the end"),
    ],
)
def test_what_is_unclear_is_refused(text, words):
    assert words in read(text, status=2)


CAMERAS = "name,x,y\na,0,0\nb,20,0\nc,41,0\n"
EDGES = "source,target\na,b\nb,c\nc,d\n"


@pytest.mark.parametrize(
    "text",
    [
        CAMERAS + "\nmean,20,0\nstd,20,0\n",
        CAMERAS + "\nMin,0,0\n\nMax,41,0\n",
        CAMERAS.replace(",", ";") + ";;\nErgebnis;61;0\n",
        EDGES + "\nGateway,a\n",
        EDGES + "\nSurveyed by,Ann\n",
    ],
)
def test_a_few_rows_after_a_blank_line_could_be_a_footer(text):
    assert "line 6: follows a blank line" in read(text, status=2)


def test_blank_lines_among_the_rows_change_nothing():
    assert read(EDGES.replace("\n", "\n\n"))["edges"] == 3
    assert read("source,target\n1,2\n2,3\n\n3,4\n")["edges"] == 3


@pytest.mark.parametrize("footer", ["Total,61,0", "\nSum,61,0\nMean,20.33,0", "Average,20,0", "Total,,"])
def test_a_row_of_totals_is_left_out(footer):
    assert read(CAMERAS + footer, "range=30")["names"] == ["a", "b", "c"]


@pytest.mark.parametrize("footer", ["Total,15,10", "Average,20,0\nMedian,20,0", "Max,41,0"])
def test_a_last_row_that_is_no_sum_or_mean_could_be_a_node(footer):
    assert "could be a node" in read(CAMERAS + footer, "range=30", status=2)


def test_a_height_beside_a_width_could_be_a_size():
    text = "name,x,y,width,height\na,0,0,1920,1080\nb,20,0,1920,1080\nc,10,0,1280,1050\n"
    refusal = read(text, "range=32", status=2)
    assert "--set columns.z=height" in refusal and "--set columns.z=false" in refusal
    assert read(text, "range=20", "columns.z=false")["edges"] == 3
    assert 'range, in the column "height"' in str(read(text, "range=32", "columns.z=height")["read"])


@pytest.mark.parametrize(
    "text", ["From,2024-01-01,To,2024-02-01\nname,x,y,z\na,0,0,0\nb,20,0,0\nc,40,0,0\n", "Date,2024-01-02,\n" + CAMERAS]
)
def test_a_title_with_dates_is_neither_the_header_nor_a_row(text):
    assert read(text, "range=30")["names"] == ["a", "b", "c"]


@pytest.mark.parametrize("header", ["tag,model", "spot,model"])
def test_the_first_column_is_suggested_for_the_names(header):
    text = header + ",x,y\nc1,A,0,0\nc2,B,20,0\n"
    assert read(text, "range=30", *advised(read(text, "range=30", status=2)))["names"] == ["c1", "c2"]


def test_a_code_page_is_named_as_a_guess():
    text = "source,target\nSüd,Tür\nTür,Café\n"
    assert "ISO-8859-1" in str(read(text.encode("cp1252"))["assumed"])
    assert read(text.encode("utf-16"))["assumed"] == read(text)["assumed"] == []


def test_an_unknown_column_is_never_a_weight():
    assert read("source,target,rssi\na,b,0\nb,c,-70\n")["edges"] == 2
    assert "weights" not in str(read("source,target,rssi\na,b,3\nb,c,4\n")["read"])
    assert "in the column rssi" in str(read("source,target,rssi\na,b,3\nb,c,4\n", "columns.weight=rssi")["read"])


def test_the_setting_that_a_refusal_prints_settles_it():
    text = "habitat,tag,x,y\nwood,a,0,0\nfield,b,10,0\nmarsh,c,20,0\n"
    assert read(text, "range=15", *advised(read(text, "range=15", status=2)))["names"] == ["a", "b", "c"]


def test_columns_may_be_named_or_numbered_in_a_scenario():
    Path("site.csv").write_text("who,ost,nord\na,0,0\nb,10,0\nc,20,0\n")
    topology = {"file": "site.csv", "range": 15, "columns": {"name": "who", "x": "ost", "y": 3}}
    assert summary({**LINE, "topology": topology})["edges"] == 2
    topology["columns"]["y"] = "north"
    assert 'has no column "north"' in gapsim("validate", write(LINE, topology=topology), status=2).stderr


def test_a_range_column_is_said_to_be_unused():
    Path("site.csv").write_text("name,x,y,range (m)\na,0,0,5\nb,10,0,50\n")
    done = gapsim("validate", write(LINE, topology={"file": "site.csv", "range": 15}))
    assert '"range (m)" is not used' in done.stderr


def test_all_that_is_written_from_a_windows_file_is_utf_8():
    Path("site.csv").write_bytes("name;x;y\r\nSüd;0;0\r\nTür – Café;10,5;0\r\n".encode("cp1252"))
    gapsim("run", write(LINE, topology={"file": "site.csv", "range": 15}), "--out", "o")
    gapsim("report", "o")
    assert [row["name"] for row in rows("o/network.csv")] == ["Süd", "Tür – Café"]
    assert any(text.startswith("Süd") for text in texts("o/network.svg"))
    for path in Path("o").iterdir():
        assert path.name.startswith("input-") or path.read_bytes().decode("utf-8")


NAMES = ["gate", "Tür", "Süd", "yard 2", "café", "dock"]
TABLES = {
    "edges": (
        ["source", "target"],
        [[NAMES[i], NAMES[j]] for i, j in [(0, 1), (1, 2), (2, 3), (3, 1), (3, 4), (4, 5)]],
    ),
    "positions": (["name", "x", "y"], [[name, str(10 * i), str(7 * (i % 2))] for i, name in enumerate(NAMES)]),
}
AROUND = [
    "Site survey",
    "Exported 2026-03-01 12:00",
    "Source: field notes, page 3",
    "from gate to dock",
    "6 6",
    "Total",
    "Printed by,Admin",
    "Average,12.5,3",
    "Page 1 of 1",
    "x y",
    "# checked twice",
    "Rows: 6",
    "",
]
# As wide as the table, so that only a blank line sets them off.
FOOTERS = {
    "edges": [["Gateway,gate"], ["Surveyed by,Ann", "Sink,dock"]],
    "positions": [["mean,25,3.5", "std,18.7,3.8"], ["Min,0,0", "Max,50,7"], ["Ergebnis,60,7"], ["Total,150,21"]],
}
EXTRA = {
    "start": lambda row: f"2026-01-0{row + 1}",
    "end": lambda row: f"2026-02-0{row + 1}",
    "rssi": lambda row: str(-row),
    "owner": lambda row: NAMES[-row],
    "target_temperature": lambda row: str(20 + row),
    "max_x": lambda row: str(1000 * row),
    "loss_adjuster": lambda row: "1",
    "note": lambda row: "",
}


def dressed(kind, draw, has_footer_of_rows):
    header, body = TABLES[kind]
    table = [list(row) for row in [header, *body]]
    for name in draw.sample(sorted(EXTRA), draw.choice([0, 0, 1, 3])):
        place = draw.randint(0, len(table[0]))
        for number, row in enumerate(table):
            row.insert(place, EXTRA[name](number - 1) if number else name)
    separator = draw.choice(",;\t")

    def around():
        return [line.replace(",", separator) for line in draw.sample(AROUND, draw.choice([0, 1, 1, 2, 4]))]

    below = [*draw.choice([[], [""]]), *around()]
    if has_footer_of_rows:
        below = [line.replace(",", separator) for line in [draw.choice(["", ",,"]), *draw.choice(FOOTERS[kind])]]
    lines = [*around(), *(separator.join(row) for row in table), *below]
    text = draw.choice(["\n", "\r\n"]).join(lines) + "\n"
    return text.encode(draw.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


@pytest.mark.parametrize("kind", TABLES)
def test_nothing_around_a_table_makes_it_another_network(kind):
    def network(data):
        Path("site.csv").write_bytes(data)
        command = [GAPSIM, "inspect", "site.csv", "--json", "--as", "network"]
        done = subprocess.run(command + ["--set", "range=21"] * (kind == "positions"), capture_output=True, text=True)
        assert done.returncode in (0, 2), data
        return done.stdout and {
            key: value for key, value in json.loads(done.stdout).items() if key not in ("read", "assumed")
        }

    header, body = TABLES[kind]
    known = network("\n".join(",".join(row) for row in [header, *body]).encode())
    draw = random.Random(1)
    cases = [dressed(kind, draw, number >= 200) for number in range(240)]
    found = [network(data) for data in cases]
    assert known["names"] == NAMES
    assert [data for data, result in zip(cases, found) if result and result != known] == []
    assert found.count(known) > len(cases) / 4
