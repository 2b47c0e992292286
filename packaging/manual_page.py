"""Writes kiln(1) from the program's own help. Usage: manual_page.py KILN OUTPUT"""

import re
import subprocess
import sys
from pathlib import Path

HEAD = r""".TH KILN 1 "" "{version}"
.SH NAME
kiln \- build a game's shaders
.SH SYNOPSIS
.B kiln
.I command
.RI [ options ]
.SH DESCRIPTION
Kiln builds the shaders that a manifest, \fIkiln.ini\fR, names, with all their permutations, and rebuilds only what is
stale. In a folder of shaders, start with \fBkiln init && kiln build\fR.
.SH COMMANDS
"""

TAIL = r""".SH ENVIRONMENT
.TP
.BR KILN_CACHE_DIR ", " KILN_CACHE_SIZE
The cache's folder (\fI~/.cache/kiln\fR) and size (2G).
.TP
.BR NO_COLOR ", " CLICOLOR_FORCE
Turn colour off, or on where there is no terminal.
.TP
.B KILN_DIAGNOSTICS_FORMAT
The default of \fB\-\-diagnostics\-format\fR.
.SH EXIT STATUS
0 when it is done, 1 if the input has errors, and 2 for wrong usage.
.SH SEE ALSO
The manual, in \fIshare/doc/kiln\fR below the folder that Kiln is installed in.
"""


def escaped(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-")


def section(help_text: str) -> str:
    usage, *lines = help_text.splitlines()
    parts = [".SS " + escaped(usage.removeprefix("usage: "))]
    for line in filter(None, lines):
        if line.startswith("  -"):
            parts += [".TP", f"\\fB{escaped(line.strip())}\\fR"]
        else:
            parts.append(escaped(line.strip()))
    return "\n".join(parts) + "\n"


def main(kiln: str, output: str) -> None:
    def ask(*words: str) -> str:
        return subprocess.run([kiln, *words], check=True, capture_output=True, text=True).stdout

    commands = re.findall(r"^  (\w+) ", ask("--help"), re.MULTILINE)
    sections = "".join(section(ask(command, "--help")) for command in commands)
    Path(output).write_text(HEAD.format(version=ask("--version").split("\n")[0]) + sections + TAIL)


if __name__ == "__main__":
    main(*sys.argv[1:])
