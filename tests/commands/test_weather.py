"""A harvest from a file. The files here are made up, in the forms that PVGIS and spreadsheets write."""

import json
import shutil
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from helpers import SCENARIOS, figures, gapsim, inspect_log, rows, summary, tables, write

DAYS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
NOON = [100, 200, 300, 400, 500, 600, 700, 550, 450, 350, 250, 50]  # In W/m2, from 10:00 to 14:00.
YEARS = [2018, 2008, 2009, 2013, 2008, 2006, 2011, 2010, 2020, 2006, 2007, 2016]
PLACE = "Latitude (decimal degrees):\t50.000\nLongitude (decimal degrees):\t9.000\nElevation (m):\t120\n"
LEGEND = "\n" + "".join(f"Note {n}: what a column means, in (W/m2)\n" for n in range(12)) + "\n\nPVGIS (c), 2001-2025"
SITE = {"algorithm": "baton", "nodes": 3, "hold": "1h", "timer": {"period": "1h"}, "duration": "1d"}


def hours(days, start=datetime(2019, 1, 1)):
    return [start + timedelta(hours=hour) for hour in range(24 * days)]


def sun(time):
    return NOON[time.month - 1] if 10 <= time.hour < 14 else 0


def typical_year():
    months = "".join(f"{month},{year}\n" for month, year in enumerate(YEARS, 1))
    lines = "".join(f"{YEARS[t.month - 1]}{t:%m%d:%H%M},3.5,{sun(t)}.0,-0.0,9.0\n" for t in hours(365))
    return f"{PLACE}month,year\n{months}time(UTC),T2m,G(h),Gb(n),Gd(h)\n{lines}{LEGEND}"


def hourly(header, cells, days=2):
    lines = "".join(f"{t:%Y%m%d:%H}10,{cells(sun(t))},4.5\n" for t in hours(days))
    return f"{PLACE}\n\nSlope: 30 deg. \nAzimuth: 0 deg. \ntime,{header},T2m\n{lines}{LEGEND}"


def table(header, line, days=2):
    return "\n".join([header, *(line(t, sun(t)) for t in hours(days))]) + "\n"


PLAIN = table("time,irradiance", lambda t, g: f"{t},{g}")


def inspect(text, *settings, status=0):
    return inspect_log(text, *settings, status=status, name="sun.csv")


def site(text, duration="1d", device={}, **harvest):
    Path("sun.csv").write_text(text)
    own = {"power_awake": "1W", "power_asleep": "1W", "battery": "100Wh", "harvest": {"file": "sun.csv", **harvest}}
    return {**SITE, "duration": duration, "device": {**own, **device}}


def last_charges(scenario):
    gapsim("run", write(scenario), "--out", "o", "--force", "--no-plot", "--engine", "native")
    return list({row["node"]: float(row["charge"]) for row in rows("o/charge.csv")}.values())


def test_a_typical_year_goes_by_month_day_and_hour():
    text = typical_year()
    bare = text[text.index("time(UTC)") : text.index(LEGEND)]
    for found in map(inspect, (text, text.replace("\n", "\r\n"), bare)):
        energies = [month["energy_kwh_m2"] for month in found["months"]]
        assert energies == pytest.approx([4 * noon * days / 1000 for noon, days in zip(NOON, DAYS)])
        assert (found["span_s"], found["best_month_from"]) == (365 * 86_400, "07-01")
    printed = gapsim("inspect", "sun.csv").stdout
    assert ["July", "31", "86.8", "2.8"] in [line.split() for line in printed.splitlines()]


@pytest.mark.parametrize(
    "text",
    [
        hourly("P,G(i),H_sun", lambda g: f"{3 * g},{g},20"),
        hourly("Gb(i),Gd(i),Gr(i)", lambda g: f"{g * 0.7},{g * 0.2},{g * 0.1}"),
        PLAIN,
        table("Date;Time;GHI (kW/m²);DNI (W/m²)", lambda t, g: f"{t:%Y-%m-%d;%H:%M};0,{g:03};7"),
        table("timestamp,solar_w_m2", lambda t, g: f"{(t - datetime(1970, 1, 1)).total_seconds():.0f},{g}"),
        table("time,poa", lambda t, g: f"{t.isoformat()}+09:00,{g or -1.5}"),
        table("hour,irradiance", lambda t, g: f"{24 * (t.day - 1) + t.hour},{g}"),
    ],
    ids=["G(i)", "three parts", "plain", "spreadsheet", "since 1970", "zone", "hours"],
)
def test_each_form_gives_the_same_sun_at_the_same_hours(text):
    assert inspect(text)["energy_kwh_m2"] == pytest.approx(0.8)
    # By 12:10 the panel has given 3 W for 2 hours. The rows of PVGIS are 10 minutes past the hour.
    sunny_h = 2 if "PVGIS" in text else 13 / 6
    scenario = site(text, "730min", panel="40W", **{"from": "01-02"})
    assert last_charges(scenario) == pytest.approx([(100 - 73 / 6 + 3 * sunny_h) / 100] * 3, abs=1e-6)


def test_a_file_of_power_gives_the_result_of_the_same_steps():
    steps = [{"from": "10h", "power": "5W"}, {"from": "14h", "power": 0}]
    text = table("time,power_mW", lambda t, g: f"{t},{50 * g}")
    keys = {"battery": "15Wh", "message_energy": "1J"}
    listed = figures(site(text, "9d", {**keys, "harvest": steps}))
    assert figures(site(text, "9d", keys)) == listed and listed["battery_life_s"] > 0
    assert "covers only 2 days" in summary(site(text, "9d", keys))["warnings"][0]
    assert "file of irradiance" in gapsim("validate", write(site(text, "9d", panel="5W")), status=2).stderr


def test_panel_efficiency_and_share_multiply():
    overrides = [{"nodes": [1], "harvest_share": "40%"}, {"nodes": [2], "harvest": {"panel": "20W"}}]
    scenario = site(PLAIN, "2d", {"overrides": overrides}, panel="50W", efficiency="50%")
    assert last_charges(scenario) == pytest.approx([0.52 + 0.2, 0.52 + 0.08, 0.52 + 0.08])


def test_a_whole_year_starts_in_the_best_month_and_a_shorter_run_must_say_when():
    def starts(duration, status=0, **keys):
        done = gapsim("validate", write(site(typical_year(), duration, panel="10W", **keys)), "--json", status=status)
        return json.loads(done.stdout)["device"]["harvest"]["from"] if status == 0 else done.stderr

    assert starts("1 year") == "07-01"
    assert "device.harvest.from: is missing" in starts("364d", status=2)
    assert "1 January to 31 December" in starts("1d", status=2, **{"from": "02-30"})
    # It loops: the last day of December, and then the first of January.
    scenario = site(typical_year(), "2d", panel="10W", efficiency=1, **{"from": "12-31"})
    assert last_charges(scenario) == pytest.approx([0.52 + 0.02 + 0.04] * 3)


def test_a_date_picks_its_year():
    text = "date,irradiance\n" + "".join(f"{t:%Y-%m-%d},{t.year - 2009}\n" for t in hours(730)[::24])
    for day, level in (("03-01", 10), ("2020-03-01", 11)):
        scenario = site(text, panel="50W", efficiency=1, **{"from": day})
        assert last_charges(scenario) == pytest.approx([0.76 + 0.012 * level] * 3)


def test_an_overrides_file_starts_on_the_same_day():
    Path("other.csv").write_text(table("time,power_w", lambda t, g: f"{t},{t.month}", 365))
    scenario = site(
        typical_year(), "1 year", {"overrides": [{"nodes": [1], "harvest": {"file": "other.csv"}}]}, panel="9W"
    )
    device = json.loads(gapsim("validate", write(scenario), "--json").stdout)["device"]
    assert device["overrides"][0]["harvest"]["from"] == "07-01"


def without_line(text, number):
    lines = text.splitlines(keepends=True)
    return "".join(lines[: number - 1] + lines[number:])


@pytest.mark.parametrize(
    "text, words",
    [
        (without_line(PLAIN, 9), ["line 9:", "hole", "2 h"]),
        (without_line(typical_year(), 5000), ["line 5000:", "hole"]),
        (PLAIN.replace("2019-01-02", "2020-01-02"), ["line 26:", "hole"]),
        (PLAIN.replace("01 07:00", "01 05:00"), ["line 9:", "goes backwards"]),
        (PLAIN.replace("01 07:00", "01 06:00"), ["line 9:", "repeats"]),
        (PLAIN.replace("01 11:00:00,100", "01 11:00:00,"), ["line 13:", "hole"]),
        (PLAIN.replace("01 11:00:00,100", "01 11:00:00,-999"), ["line 13:", "-999"]),
        (PLAIN.replace("01 11:00:00,100", "01 11:00:00,NaN"), ["line 13:", '"NaN"']),
        (PLAIN.replace("irradiance", "irradiation (MJ/m2)"), ["line 1:", "units.irradiance"]),
        (table("time,ghi,power_w", lambda t, g: f"{t},{g},1"), ["several columns", "columns.power"]),
        (PLAIN[: PLAIN.index("2019-01-01 01")], ["one row"]),
    ],
    ids=range(11),
)
def test_a_faulty_file_is_refused_with_its_line(text, words):
    for message in (inspect(text, status=2), gapsim("validate", write(site(text, "2y", panel="1W")), status=2).stderr):
        assert all(word in message for word in words), message


def test_columns_and_units_can_be_named():
    text = table("at,a,b", lambda t, g: f"{t},{g},{2 * g}")
    assert inspect(text, "columns.power=b", "units.power=mW")["energy_wh"] == pytest.approx(1.6)
    assert "taken to be in W" in inspect(text, "columns.power=2")["said"]


def test_a_run_says_when_its_panel_lies_flat():
    def said(text):
        return gapsim("run", write(site(text, "2d", panel="10W", **{"from": "01-01"})), "--out", "o", "--force").stdout

    assert "lies flat" not in said(PLAIN)
    assert "a 10W panel that lies flat" in said(typical_year())
    assert "lies flat" in gapsim("run", "o/scenario.json", "--summary-only").stdout


def test_a_result_keeps_the_weather_as_it_was_read():
    last_charges(site(PLAIN, "2d", panel="40W"))
    Path("sun.csv").unlink()

    def replayed(status=0):
        return gapsim("run", "o/scenario.json", "--json", "--summary-only", "--engine", "native", status=status)

    assert json.loads(replayed().stdout) == json.loads(Path("o/summary.json").read_text())
    [kept] = Path("o").glob("read-*-sun.csv.txt")
    kept.write_text(kept.read_text().replace(" 100\n", " 0\n"))
    assert json.loads(replayed().stdout)["lowest_charge"] == pytest.approx(0.52)
    kept.write_text(kept.read_text()[:-20])
    assert "is not as gapsim wrote it" in replayed(status=2).stderr


def test_a_sweep_keeps_it_too():
    write(site(PLAIN, "2d", panel="40W"), sweep={"replications": 2, "vary": {"device.harvest.panel": ["0W", "20W"]}})
    gapsim("sweep", "ring.json", "--out", "s", "--no-plot")
    assert [float(row["lowest_charge_mean"]) for row in rows("s/cells.csv")] == pytest.approx([0.52, 0.64])
    Path("sun.csv").unlink()
    shutil.move("s", "moved")
    gapsim("sweep", "moved/scenario.json", "--out", "again", "--no-plot")
    assert tables("again") == tables("moved")


def test_the_shipped_weather_is_a_year_with_seasons():
    found = json.loads(gapsim("inspect", SCENARIOS / "site-weather.csv", "--json").stdout)
    energies = [month["energy_kwh_m2"] for month in found["months"]]
    assert (found["rows"], len(energies), found["warnings"]) == (8760, 12, [])
    assert 900 < sum(energies) < 1400 and energies[6] > 3 * energies[0]


@pytest.mark.parametrize(
    "duration, fault, is_too_late",
    [
        ("1y", {"at": "260d"}, True),
        ("1y", {"at": "170d"}, True),
        ("1y", {"at": "150d"}, False),  # The run starts on 1 July, so December begins on day 153.
        ("1y", {"at": 0}, False),
        ("2y", {"at": "260d"}, False),
        ("2y", {"at": "620d"}, True),
        ("1y", {"at": "260d", "for": "1d"}, False),
    ],
)
def test_a_year_with_a_death_after_the_winter_meets_no_target(duration, fault, is_too_late):
    scenario = site(typical_year(), duration, panel="9W")
    faults = [{"kind": "crash", "nodes": [1], **fault}]
    assert ("next winter may be worse" in gapsim("validate", write(scenario, faults=faults)).stderr) == is_too_late
    for target in ({"below": "5min/year"}, {"metric": "lowest_charge", "above": "20%"}):
        file = write(scenario, faults=faults, sweep={"replications": 2, "target": {**target, "max_replications": 2}})
        said = gapsim("sweep", file, "--out", "s", "--force", "--no-plot", status=2 if is_too_late else 0).stderr
        assert ("could not repeat" in said) == is_too_late
