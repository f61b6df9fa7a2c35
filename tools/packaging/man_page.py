"""Writes gapsim's man page from the program's own help.

    man_page.py PROGRAM FILE
"""

import re
import subprocess
import sys
from pathlib import Path

EXIT_STATUSES = {
    "0": "The command did its work.",
    "1": "A check found a counterexample, or run, sweep, merge or judge failed under --strict.",
    "2": "The input was bad. The message names the cause.",
    "3": "The work could not be finished, or a check is undecided.",
    "130": "The command was interrupted.",
}


def ask(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def as_text(line: str) -> str:
    """No character of it is then read as markup."""
    return r"\&" + line.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq").replace("`", r"\(ga")


def section(help_text: str, heading: str) -> str:
    found = re.search(rf"^{heading}:\n((?:  .*\n)+)", help_text, re.MULTILINE)
    return found[1] if found else ""


def entries(lines: str) -> dict[str, str]:
    """A long name has its meaning on the next line."""
    return dict(re.findall(r"^  (\S+(?: \S+)*)\s{2,}(\S.*)", lines, re.MULTILINE))


def definitions(meanings: dict[str, str]) -> list[str]:
    return [f".TP\n.B {as_text(name)}\n{as_text(meaning)}" for name, meaning in meanings.items()]


def examples(help_text: str) -> list[str]:
    return [".PP", ".EX", *(as_text(line.strip()) for line in section(help_text, "Examples").splitlines()), ".EE"]


def describe(program: str, command: str) -> list[str]:
    help_text = ask(program, command, "--help")
    summary, usage = help_text.splitlines()[:2]
    arguments = entries(section(help_text, "Positionals") + section(help_text, "Options"))
    del arguments["-h,--help"]
    meanings = {name.replace(" REQUIRED", ""): meaning for name, meaning in arguments.items()}
    heading = f".SS {as_text(usage.removeprefix('Usage: '))}"
    return [heading, as_text(summary + "."), *definitions(meanings), *examples(help_text)]


def man_page(program: str) -> list[str]:
    help_text = ask(program, "--help")
    commands = entries(section(help_text, "Subcommands"))
    return [
        f'.TH GAPSIM 1 "" "{ask(program, "--version").strip()}"',
        ".SH NAME",
        r"gapsim \- discrete-event simulator and model checker for self-stabilizing algorithms",
        ".SH SYNOPSIS",
        ".B gapsim",
        ".I COMMAND",
        "[OPTION]...",
        ".SH DESCRIPTION",
        as_text(help_text.splitlines()[0]),
        *examples(help_text),
        ".SH COMMANDS",
        *(line for command in commands for line in describe(program, command)),
        ".SH EXIT STATUS",
        *definitions(EXIT_STATUSES),
        ".SH SEE ALSO",
        "The manual is installed with the examples, in share/doc/gapsim. Start with its README.md.",
    ]


if __name__ == "__main__":
    Path(sys.argv[2]).write_text("\n".join(man_page(sys.argv[1])) + "\n")
