"""Each diagnostic id in the source has a case, and each case gets its message on the marked line.

A .cases file is a list of cases. Each starts with a line `== ID ARGUMENTS`, and has `//!` on the line of the mistake.
The arguments are those of `kiln dxc`, or after the word `kiln` those of any command, among which `case.EXT` names the
source. With the id `only`, each marked line must get exactly one error and no other line any, and the text after each mark
must be in the output. With the id `warnings`, the marks list the names of all the warnings that their lines get, and there
must be no error. A line `-- NAME` starts a further file. With names of .cases files as arguments, only their cases are run.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
KILN = os.environ.get("KILN", "kiln")
ID_IN_SOURCE = re.compile(r'[ "]\[([a-z][a-z0-9]*(?:-[a-z0-9]+)*)\]"|\bwarn(?:_where|_if_reached|_in_lowering)?\(&?\w+,\s*"([a-z0-9+-]+)"')


@dataclass
class Case:
    place: str
    id: str
    arguments: list[str]
    text: str

    def failure(self) -> str | None:
        arguments = self.arguments[1:] if self.arguments[:1] == ["kiln"] else ["dxc", *self.arguments, "case.hlsl"]
        parts = [next(word for word in arguments if word.startswith("case.")),
                 *re.split(r"^-- (\S+)\n", self.text, flags=re.M)]
        files = dict(zip(parts[::2], parts[1::2]))
        places = [f"{name}:{number}:" for name, text in files.items()
                  for number, line in enumerate(text.split("\n"), 1) if "//!" in line]
        with tempfile.TemporaryDirectory() as folder:
            for name, text in files.items():
                Path(folder, name).write_text(text)
            result = subprocess.run([KILN, *arguments], cwd=folder, capture_output=True, text=True, errors="replace")
        if self.id == "only":
            errors = re.findall(r"^(\S+?:\d+:)(?:\d+:)? error: ", result.stderr, re.M)
            unsaid = [text for text in re.findall(r"//! *(.*)", self.text)
                      if text not in re.sub(r"//!.*", "", result.stderr)]
            return f"not just {places}, or no {unsaid}\n{result.stderr}" if sorted(errors) != sorted(places) or unsaid else None
        if self.id == "warnings":
            given = re.findall(r"^(\S+?:\d+:)(?:\d+:)? warning: .*\[-W(\S+)\]$", result.stderr, re.M)
            wanted = [(place, name) for place, mark in zip(places, re.findall(r"//!(.*)", self.text)) for name in mark.split()]
            difference = Counter(given)
            difference.subtract(wanted)
            wrong = {key: count for key, count in difference.items() if count}
            return f"too many or too few: {wrong}\n{result.stderr}" if wrong or result.returncode else None
        said = [line for line in result.stderr.splitlines() if re.search(rf"\[(-W)?{re.escape(self.id)}\]$", line)]
        is_error = any(": error: " in line or line.startswith("error: ") for line in said)
        if not said or not all(any(line.startswith(place) for line in said) for place in places):
            return f"no [{self.id}] at {' '.join(places) or 'all'}\n{result.stderr}"
        if not places and any(re.match(r"[^:]+:\d+:", line) for line in said):
            return f"the message has a line, so mark it\n{result.stderr}"
        if is_error and result.returncode not in (1, 2):
            return f"the status is {result.returncode}\n{result.stderr}"
        return None


def read_cases(path: Path) -> list[Case]:
    text = path.read_text()
    return [Case(f"{path.name}:{text.count(chr(10), 0, match.start()) + 1}", match[1], shlex.split(match[2]), match[3])
            for match in re.finditer(r"^== (\S+)(.*)\n((?:(?!== ).*\n)*)", text, re.M)]


def ids_in_source() -> dict[str, str]:
    return {error or warning: path.name for path in sorted((HERE.parents[1] / "src").rglob("*.[ch]"))
            if path.parent.name != "project"  # its messages end in the sections of a manifest
            for error, warning in ID_IN_SOURCE.findall(path.read_text())}


def main() -> int:
    paths = [Path(name) for name in sys.argv[1:]] or sorted(HERE.glob("*.cases"))
    cases = [case for path in paths for case in read_cases(path)]
    is_old = "\nSPIRV-Tools 2023" in subprocess.run([KILN, "--version"], capture_output=True, text=True).stdout
    tried = [case for case in cases if is_old or not case.place.startswith("old_libraries.cases")]
    failures = [f"{case.place}: {failure}" for case in tried if (failure := case.failure())]
    passed = len(tried) - len(failures)
    if not sys.argv[1:]:
        covered = {case.id for case in cases} | {name for case in cases if case.id == "warnings"
                                                 for mark in re.findall(r"//!(.*)", case.text) for name in mark.split()}
        failures += [f"{file}: [{id}] has no case" for id, file in ids_in_source().items() if id not in covered]
    print(*failures, f"{passed} passed, {len(failures)} failed", sep="\n")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
