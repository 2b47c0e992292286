#!/usr/bin/env python3
"""Makes one-token typos in the HLSL sources of projects, and compares Kiln's messages with DXC's.

Each folder needs a kiln.ini. A typo counts if both compilers refuse it. Its line is that of the token or, for a token
that was dropped, any from its left neighbour's to its right neighbour's. The first error must be there, or a warning
before it. Every error after the first counts as false.
"""

import argparse
import json
import random
import re
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "benchmark"))
from benchmark import peer_flags  # noqa: E402

TOKEN = re.compile(r'^[ \t]*#(?:\\\r?\n|.)*|//.*|/\*[\s\S]*?\*/|("[^"\n]*"|[A-Za-z_]\w*|\.?\d[\w.]*|[-+*/&|^<>=!]=|'
                   r"&&|\|\||\+\+|--|::|<<|>>|\S)", re.M)
MESSAGE = re.compile(r"^(.*?):(\d+):(?:\d+:)? (?:fatal )?(error|note|warning): (.*)", re.M)


def misspelled(word: str, chance: random.Random) -> str:
    if not re.match(r"[A-Za-z_]", word):
        return chance.choice([mark for mark in ";,.:()[]{}=" if mark != word])
    at = chance.randrange(len(word))
    return chance.choice([word[:at] + word[at + 1:] or "q", word[:at] + word[at] + word[at:],
                          word[:at] + word[at + 1:at + 2] + word[at] + word[at + 2:]])


def make_typo(text: str, chance: random.Random) -> tuple[str, str, range] | None:
    tokens = [match for match in TOKEN.finditer(text) if match[1]]
    if len(tokens) < 3:
        return None
    index = chance.randrange(1, len(tokens) - 1)
    token, kind = tokens[index], chance.choice(["dropped", "doubled", "mistyped"])
    new = {"dropped": " ", "doubled": f"{token[0]} {token[0]}", "mistyped": misspelled(token[0], chance)}[kind]
    first, last = (tokens[index - 1], tokens[index + 1]) if kind == "dropped" else (token, token)
    lines = range(text.count("\n", 0, first.start()) + 1, text.count("\n", 0, last.start()) + 2)
    return text[:token.start()] + new + text[token.end():], f"{kind} '{token[0]}' as '{new}'", lines


def judge(command: list[str], folder: Path, name: str, lines: range) -> tuple[str, int, str]:
    """Where the first error is, how many errors there are, and all that was said."""
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=60)
    if result.returncode < 0 and "dxc" not in Path(command[0]).name:
        sys.exit(f"{shlex.join(command)} crashed in {folder}")
    messages = MESSAGE.findall(result.stderr)
    errors = [index for index, message in enumerate(messages) if message[2] == "error"]
    if not errors:
        return "none", 0, result.stderr
    end = next((index for index in range(errors[0] + 1, len(messages)) if messages[index][2] != "note"), len(messages))
    hits = [Path(file).name == name and int(line) in lines for file, line, _, _ in messages[errors[0]:end]]
    is_warned = any(Path(file).name == name and int(line) in lines for file, line, _, _ in messages[:errors[0]])
    return "on the line" if hits[0] or is_warned else "by a note" if any(hits) else "elsewhere", len(errors), result.stderr


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--kiln", default="kiln")
    parser.add_argument("--dxc", default="dxc", help="or 'none'")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="the typos that Kiln does not report once, on their line")
    args = parser.parse_args()
    chance = random.Random(args.seed)
    projects = [(folder, [json.loads(line) for line in subprocess.check_output(
        [args.kiln, "list", "--json"], cwd=folder, text=True).splitlines()]) for folder in args.folders]
    compilers = {"kiln": [args.kiln, "dxc"]} | ({} if args.dxc == "none" else {"dxc": [args.dxc]})
    tallies = {name: Counter[str]() for name in compilers}
    while tallies["kiln"]["typos"] < args.count:
        folder, jobs = chance.choice(projects)
        job = chance.choice(jobs)
        source = folder / job["source"]
        typo = make_typo(source.read_text("latin-1"), chance)
        if not typo:
            continue
        copy = source.with_name("typo-" + source.name)
        copy.write_text(typo[0], "latin-1")
        words, verdicts = [*peer_flags("dxc", job), str(copy.relative_to(folder)), "-Fo", "/dev/null"], {}
        for name, command in compilers.items():
            if all(count for _, count, _ in verdicts.values()):
                verdicts[name] = judge([*command, *words], folder, copy.name, typo[2])
        copy.unlink()
        if not all(count for _, count, _ in verdicts.values()):
            continue
        for name, (place, count, _) in verdicts.items():
            tallies[name].update({"typos": 1, place: 1, "further errors": count - 1})
        place, count, said = verdicts["kiln"]
        if args.show and (place == "elsewhere" or count > 1):
            print(f"== {source}:{typo[2].start}: {typo[1]}", *typo[0].split("\n")[typo[2].start - 1:typo[2].stop - 1],
                  *[line for line in said.splitlines() if ": error: " in line][:4], sep="\n")
    for name, tally in tallies.items():
        print(name, dict(sorted(tally.items())))


if __name__ == "__main__":
    main()
