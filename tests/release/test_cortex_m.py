"""The exported firmware on a Cortex-M with no heap and no C library, under QEMU."""

import re
import subprocess
from pathlib import Path

import pytest
from helpers import ROOT, gapsim, write

BOARD = ROOT / "tests/firmware"
SITE = {"topology": "complete", "nodes": 17, "duration": "1h", "timer": {"period": "1s", "jitter": "100ms"}}
ZONES = [{"name": f"zone {first}", "nodes": [0, *range(first, first + 4)]} for first in (1, 5, 9, 13)]
SCENARIOS = {
    "rota": {**SITE, "algorithm": "rota", "zones": ZONES},
    "baton": {**SITE, "algorithm": "baton", "parameters": {"watchers": 2}},
    "ssrmin-fresh": {**SITE, "algorithm": "ssrmin-fresh"},
}


def build(cpu):
    """Links the example as example.elf, and the vectors as vectors.elf."""
    target = [f"-mcpu={cpu}", "-mthumb"]
    tools = ["CC=arm-none-eabi-gcc", "CXX=arm-none-eabi-g++", "AR=arm-none-eabi-ar", f"TARGET_ARCH={' '.join(target)}"]
    flags = ["CFLAGS=-Os -Wall -Wextra -Werror -ffreestanding", "CXXFLAGS=-Os -Wall -Wextra -Werror"]
    subprocess.run(["make", "-s", "-C", "out", *tools, *flags, "all", "run_vectors.o", "vectors.o"], check=True)
    link = ["arm-none-eabi-gcc", *target, "-Os", "-ffreestanding", "-nostdlib", "-Iout", "-Wl,--gc-sections"]
    link += ["-T", BOARD / "cortex_m.ld", BOARD / "startup.c"]
    for image, parts in (
        ("example.elf", [BOARD / "empty_board.c", "out/example.o"]),
        ("vectors.elf", [BOARD / "qemu_board.c", "out/run_vectors.o", "out/vectors.o"]),
    ):
        subprocess.run([*link, *parts, "out/libgapsim_node.a", "-lgcc", "-o", image], check=True)


def emulate():
    machine = ["qemu-system-arm", "-machine", "mps2-an386", "-nodefaults", "-display", "none", "-semihosting"]
    return subprocess.run([*machine, "-kernel", "vectors.elf"], capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("cpu", ["cortex-m0plus", "cortex-m4"])
@pytest.mark.parametrize("algorithm", SCENARIOS)
def test_it_passes_the_vectors_in_8_kb_of_flash_and_2_kb_of_ram(algorithm, cpu):
    said = gapsim("firmware", write(SCENARIOS[algorithm]), "--out", "out").stdout
    neighbours = 2 if algorithm == "ssrmin-fresh" else 16
    assert f"GAPSIM_MOST_NEIGHBOURS {neighbours}\n" in Path("out/gapsim_site.h").read_text()
    build(cpu)
    done = emulate()
    assert done.returncode == 0, done.stderr
    passed, stack = map(int, re.search(r"passed (\d+) stack (\d+)", done.stderr).groups())
    assert f"of {passed:,} steps" in said
    text, data, bss = map(int, subprocess.check_output(["arm-none-eabi-size", "example.elf"]).split()[6:9])
    print(f"\n{algorithm} on {cpu}: {text + data} bytes of flash, {data + bss} of static RAM and {stack} of stack")
    assert text + data <= 8 * 1024
    assert data + bss + stack <= 2 * 1024


def test_a_planted_bug_fails_there():
    gapsim("firmware", write(SCENARIOS["rota"]), "--out", "out")
    rules = Path("out/include/gapsim/node/rules/rota.hpp")
    rules.write_text(rules.read_text().replace("self.turn = seen.highest_turn + 1", "self.turn += 1"))
    build("cortex-m4")
    done = emulate()
    assert done.returncode == 1 and "passed" in done.stderr
