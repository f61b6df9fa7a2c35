"""What a user is told while work is long. Each test waits for a line, and then ends the work."""

import os
import pty
import re
import subprocess

from helpers import GAPSIM, gapsim, write


def test_a_long_run_on_simgrid_says_how_much_sooner_the_native_engine_would_end():
    with subprocess.Popen(
        [GAPSIM, "run", write(duration="100d"), "--summary-only"], stderr=subprocess.PIPE, text=True
    ) as process:
        said = process.stderr.readline()
        process.terminate()
    assert re.match(r"This run will take about .* on SimGrid\. With --engine native it is simulated in about", said)


def test_a_short_run_gets_no_advice():
    assert gapsim("run", write(duration="10ms"), "--summary-only").stderr == ""


def test_a_terminal_is_shown_that_silent_work_goes_on():
    ours, theirs = pty.openpty()
    with subprocess.Popen([GAPSIM, "validate", "-"], stdin=subprocess.PIPE, stderr=theirs) as process:
        os.close(theirs)
        shown = os.read(ours, 100)
        process.terminate()
    os.close(ours)
    assert b"still working" in shown
