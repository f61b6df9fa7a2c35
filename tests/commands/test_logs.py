"""Link logs as people really write them. Every log here is made up."""

import gzip
import json
from datetime import timedelta
from pathlib import Path

import pytest
from helpers import SCENARIOS, START, gapsim, inspect_log, linux, log_figures, ping_table, rows, summary, texts, write

# Eight probes a second apart. Two are lost, one of them at the end.


WINDOWS = ping_table(
    "Pinging 192.0.2.1 with 32 bytes of data:",
    lambda i, rtt, _: (
        f"Reply from 192.0.2.1: bytes=32 time={rtt}ms TTL=64"
        if rtt
        else "Request timed out."
        if i == 2
        else "Reply from 192.0.2.9: Destination host unreachable."
    ),
) + ("\nPing statistics for 192.0.2.1:\n    Packets: Sent = 8, Received = 7, Lost = 1 (12% loss),\n")

ROUND_TRIPS = {
    "linux": linux(),
    "stamped": linux(stamp=lambda i: f"[{1772236796 + i}.250000] "),
    "dated": linux(stamp=lambda i: f"{START + timedelta(seconds=i)} "),
    "errors": linux(lost=lambda seq: f"From 192.0.2.9 icmp_seq={seq} Destination Host Unreachable"),
    "no answer yet": linux(lost=lambda seq: f"no answer yet for icmp_seq={seq}"),
    "duplicate": linux().replace(
        "time=12 ms\n", "time=12 ms\n64 bytes from 192.0.2.1: icmp_seq=2 ttl=64 time=90 ms (DUP!)\n"
    ),
    "macos": linux(0, lost=lambda seq: f"Request timeout for icmp_seq {seq}").replace(
        " (192.0.2.1) 56(84) bytes of data.", " (192.0.2.1): 56 data bytes"
    ),
    "windows": WINDOWS.replace("\n", "\r\n"),
    "powershell": WINDOWS.replace("\n", "\r\n").encode("utf-16"),
    "gzip": gzip.compress(linux().encode()),
    "iso": ping_table("timestamp,rtt_ms,success", lambda i, rtt, at: f"{at.isoformat()}Z,{rtt or ''},{bool(rtt)}"),
    "zones": ping_table(
        "timestamp,rtt_ms", lambda i, rtt, at: f"{(at + timedelta(hours=i % 2)).isoformat()}+0{i % 2}:00,{rtt or 'NaN'}"
    ),
    "midnight": ping_table(
        "Time;Avg RTT (ms);loss_pct", lambda i, rtt, at: f"{at:%H:%M:%S};{rtt or 0};{0 if rtt else 100}"
    ),
    "epoch": ping_table(
        "ts,PingTime (ms),status",
        lambda i, rtt, _: f"{1772236796000 + 1000 * i},{rtt or 5000},{'OK' if rtt else 'Timeout'}",
    ),
}


@pytest.mark.parametrize("kind", ROUND_TRIPS)
def test_one_log_in_every_form(kind):
    result = inspect_log(ROUND_TRIPS[kind])
    span = 10 if kind in ("windows", "powershell") else 7  # There a time-out lasts 4 s.
    assert log_figures(result) == pytest.approx((8, 0.25, 0.0075, span)) and result["said"] == ""


@pytest.mark.parametrize("mark", ["-1", "NaN", "", "timeout"])
def test_a_mark_in_place_of_the_delay_is_a_loss(mark):
    text = ping_table("time_sec,latency_ms", lambda i, rtt, _: f"{i},{rtt or mark}")
    assert log_figures(inspect_log(text)) == pytest.approx((8, 0.25, 0.015, 7))
    assert inspect_log(text, "round_trip=true")["mean_delay_s"] == pytest.approx(0.0075)


def test_sequence_numbers_wrap_and_restart():
    wrapped = "".join(f"64 bytes from 192.0.2.1: icmp_seq={seq} ttl=64 time=2 ms\n" for seq in (65533, 65534, 1, 2))
    assert log_figures(inspect_log(wrapped))[:2] == pytest.approx((6, 1 / 3))
    assert log_figures(inspect_log(linux() + linux()))[:2] == (16, 0.25)
    only_numbers = ping_table("time,seq,rssi", lambda i, rtt, at: rtt and f"{at},{(253 + i) % 256},-70")
    assert log_figures(inspect_log(only_numbers)) == pytest.approx((7, 1 / 7, None, 6))


def test_a_time_below_a_millisecond():
    assert inspect_log("Reply from 192.0.2.1: bytes=32 time<1ms TTL=64\n" * 3)["mean_delay_s"] == pytest.approx(0.00025)


def replayed(text, links=(), **trace):
    Path("link.log").write_text(text)
    return summary(
        {
            "algorithm": "ssrmin",
            "nodes": 3,
            "duration": "80s",
            "hold": "1h",
            "links": {"trace": {"file": "link.log", "loop": True, "offset": 0, **trace}, **dict(links)},
        }
    )


def share_lost(result):
    return result["messages_lost"] / result["messages_sent"]


def test_rows_with_one_time_all_count():
    text = "time_s,delay_ms,loss\n" + "".join(f"{i // 4},10,{int(i % 4 == 1)}\n" for i in range(8))
    assert share_lost(replayed(text)) == pytest.approx(0.25, abs=0.01)


def test_a_time_out_is_not_a_delay():
    result = replayed(ping_table("time_s,delay_ms,loss", lambda i, rtt, _: f"{i},{rtt or 5000},{int(not rtt)}"))
    assert share_lost(result) == pytest.approx(0.25, abs=0.01) and 0.01 < result["mean_delay_s"] < 0.02


def test_what_a_log_lacks_comes_from_the_links():
    loss_alone = replayed("time_s,pdr\n0,1\n1,0\n", {"delay": "3ms"})
    assert (share_lost(loss_alone), loss_alone["mean_delay_s"]) == pytest.approx((0.5, 0.003), abs=1e-3)
    delay_alone = replayed("time_s,latency_ms\n0,4\n1,4\n", {"loss": 1})
    assert (share_lost(delay_alone), delay_alone["mean_delay_s"]) == pytest.approx((1, 0.004), abs=1e-3)


MESH = '{"location": "yard", "node_count": 3}\ndatetime,src,dst,channel,mean_rssi,pdr,tx_count\n' + "".join(
    f"2026-02-27 10:0{minute}:00,{src},{dst},11,-70,{0 if (src, dst) == (2, 0) else 1},100\n"
    for minute in range(2)
    for src in range(3)
    for dst in range(3)
    if src != dst
)


def test_several_links_are_listed_and_never_merged():
    message = inspect_log(MESH, status=2)
    assert "has 6 links" in message and "--set where.src=2 --set where.dst=0" in message and "per_link" in message
    assert log_figures(inspect_log(MESH, "where.src=2", "where.dst=0")) == (2, 1, None, 60)
    assert share_lost(replayed(MESH, per_link=True)) == pytest.approx(1 / 6, abs=1e-3)
    two_hosts = linux() + linux(host="192.0.2.2").replace("time=10", "time=70")
    assert "where.host=192.0.2.2" in inspect_log(two_hosts, status=2)
    assert inspect_log(two_hosts, "where.host=192.0.2.2")["mean_delay_s"] == pytest.approx(0.0125)


@pytest.mark.parametrize(
    "text, setting",
    [
        ("time_s,host,delay_ms\n0,café,4\n0,gate,9\n1,café,4\n1,gate,9\n", "where.host=café"),
        ("time_s,durée_ms\n0,4\n1,4\n", "columns.delay=durée_ms"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_name_matches_whatever_its_encoding(text, setting, encoding):
    assert inspect_log(text.encode(encoding), setting)["mean_delay_s"] == 0.004


def test_a_long_cell_is_cut_between_characters():
    message = inspect_log(f"time_s,delay_ms\n0,4\n1,x{'é' * 40}\n", status=2)
    assert f'"x{"é" * 29}..."' in message and "UTF-8" not in message


@pytest.mark.parametrize(
    "text, words, setting",
    [
        (
            "time_s,rtt_ms,latency_ms\n0,8,4\n1,8,4\n",
            "line 1: rtt_ms and latency_ms could both be the delay",
            "columns.delay=latency_ms",
        ),
        ("time_s,latency\n0,4\n1,4\n", "line 2: found the delay", "units.delay=ms"),
        (
            "timestamp,latency_ms\n01/02/2026 10:00,4\n02/02/2026 10:00,4\n",
            "line 3: the date",
            "time_format=%d/%m/%Y %H:%M",
        ),
        ("n,latency_ms,success\n1,4,1\n2,4,1\n", "line 1: no column is known to be the time", "interval=1s"),
        ("time_s,latency_ms\n0,4\n1,kaputt\n", "line 3: found the delay", "lost=kaputt"),
    ],
)
def test_what_is_ambiguous_names_its_line_its_columns_and_the_key(text, words, setting):
    message = inspect_log(text, status=2)
    assert words in message and "the columns are" in message and setting.split("=")[0] in message
    assert inspect_log(text, setting)["mean_delay_s"] == 0.004


def test_columns_go_by_number_without_a_header():
    text = "0,gate,4\n1,gate,6\n"
    assert "has no header" in inspect_log(text, status=2)
    assert log_figures(
        inspect_log(text, "columns.time=1", "columns.delay=3", 'units={"time": "s", "delay": "ms"}')
    ) == (2, 0, 0.005, 1)


def test_a_delay_that_looks_like_a_time_out_is_refused():
    text = ping_table("time_s,latency_ms", lambda i, rtt, _: f"{i},{rtt or 4000}")
    assert "looks like a time-out" in inspect_log(text, status=2)
    assert log_figures(inspect_log(text, "lost=4000")) == pytest.approx((8, 0.25, 0.015, 7))


def test_a_unit_that_the_times_belie_is_refused():
    text = ping_table("time_s,latency\uff08ms\uff09", lambda i, rtt, _: f"{1772236796000 + 1000 * i},4")
    assert "looks like ms since 1970" in inspect_log(text, status=2)
    assert log_figures(inspect_log(text, "units.time=ms")) == pytest.approx((8, 0, 0.004, 7))


def test_gzip_that_is_cut_short_is_refused():
    assert "damaged or cut short" in inspect_log(gzip.compress(linux().encode())[:-20], status=2)


def test_inspect_and_the_run_say_what_was_read():
    said = gapsim("inspect", SCENARIOS / "yard-ping.txt", "--out", "log.svg").stdout
    assert "24 probes missing from the count taken as lost" in said and "halved" in said
    assert "loss (%)" in texts("log.svg")
    done = gapsim("run", SCENARIOS / "ping-site.json", "--out", "o")
    assert "yard-ping.txt: 900 samples over 15 min, 2.67% loss" in done.stdout and "warning" not in done.stderr
    assert rows("o/gaps.csv") and " a day)" in done.stdout


def test_an_offset_moves_the_start():
    outage = "time_s,delay_ms,loss\n0,4,0\n60,4,1\n200,4,1\n"
    assert share_lost(replayed(outage)) == pytest.approx(0.25, abs=0.01)
    assert share_lost(replayed(outage, offset="40s")) == pytest.approx(0.75, abs=0.01)


def test_lockstep_hides_gaps_and_is_warned_of():
    Path("link.log").write_text("time_s,delay_ms,loss\n0,5,0.05\n9,5,1\n10,5,0.05\n11,5,0.05\n")

    def gaps(**trace):
        write(nodes=5, duration="1h", hold="20ms", links={"trace": {"file": "link.log", **trace}})
        done = gapsim("run", "ring.json", "--json", "--summary-only", "--engine", "native")
        return json.loads(done.stdout)["gap_count"], done.stderr

    (together, warning), (apart, quiet) = gaps(offset=0), gaps()
    assert apart > 10 * (together + 1) and "in lockstep" in warning and quiet == ""
    assert "shorter than the run" in gaps(loop=False)[1]
    write(links={"trace": {"file": "link.log", "offset": 0}}, sweep={"replications": 2})
    assert "would see the same stretch" in gapsim("sweep", "ring.json", "--out", "s").stderr
    assert "same stretch" in rows("s/cells.csv")[0]["caution"]
