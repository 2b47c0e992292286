#!/usr/bin/env python3
"""Times `kiln lsp` on a project, from an editor's side, and types real shaders into it.

    language_server.py FOLDER [--manifest FILE] [--also NAME] [--edits N] [--prefixes N]

It edits the largest source and the most included header. The project is copied, so FOLDER stays as it is.
--prefixes N tries every prefix of N shaders in place of the timings.
"""

import argparse
import collections
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lsp"))
from client import Client, position  # noqa: E402

TYPED = "{ float3 typed = normalize(float3(1, 2, 3)).xyz; } "


def most_included(root: Path, sources: list[str]) -> str:
    names = (os.path.normpath(Path(source).parent / name) for source in sources
             for name in re.findall(r'#\s*include\s*"(.*)"', (root / source).read_text(errors="replace")))
    return collections.Counter(name for name in names if (root / name).exists()).most_common(1)[0][0]


def megabytes(client: Client, field: str) -> float:
    """Of the server and its worker together."""
    own = client.process.pid
    processes = [own, *Path(f"/proc/{own}/task/{own}/children").read_text().split()]
    return sum(int(size) for each in processes for size in re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{each}/status").read_text())) / 1024


class Timings:
    def __init__(self, client: Client) -> None:
        self.client, self.samples = client, collections.defaultdict(list)

    def processor_time(self) -> int:
        return int(Path(f"/proc/{self.client.process.pid}/schedstat").read_text().split()[0])

    def add(self, what: str, work) -> object:
        used, start = self.processor_time(), time.perf_counter()
        result = work()
        self.samples[what].append((1000 * (time.perf_counter() - start), (self.processor_time() - used) / 1e6))
        return result

    def print(self, name: str) -> None:
        for what, samples in self.samples.items():
            wall, used = (sorted(column) for column in zip(*samples))
            high = min(len(wall) * 95 // 100, len(wall) - 1)
            print(f"{name:32}{what:13}{len(wall):6}{wall[len(wall) // 2]:9.1f}{wall[high]:9.1f}{used[high]:14.1f}", flush=True)


def place(client: Client, name: str, offset: int) -> dict:
    return {"textDocument": {"uri": client.uri(name)}, "position": position(client.texts[name], offset)}


def statement_starts(client: Client, name: str) -> list[int]:
    """In functions, and in branches that the job takes."""
    client.request("textDocument/hover", place(client, name, 0))
    inactive = client.contexts[client.uri(name)]["inactive"]
    text = client.texts[name]
    return [found.start(1) for found in re.finditer(r"[;{]\r?\n[ \t]+((?:return|const|if|for)\b)", text)
            if not any(span["start"]["line"] <= text.count("\n", 0, found.start(1)) <= span["end"]["line"] for span in inactive)]


def type_statement(client: Client, name: str, start: int, timings: Timings, pause: float) -> None:
    for i, character in enumerate(TYPED):
        edit = client.edit_message(name, start + i, start + i, character)
        timings.add("diagnostics", lambda: (client.send(edit), client.first_diagnostics(name)))
        if pause and (character == "." or character.isalpha()):
            cursor = place(client, name, start + i + 1)
            timings.add("completion", lambda: client.request("textDocument/completion", cursor))
        time.sleep(pause * (8 if character == " " else 1))  # the longer pauses start the other jobs
    client.send(client.edit_message(name, start, start + len(TYPED), ""))


def time_file(client: Client, name: str, chance: random.Random) -> None:
    timings = Timings(client)
    client.open(name)
    timings.add("opening", lambda: client.first_diagnostics(name))
    starts = statement_starts(client, name)
    for start in chance.sample(starts, min(6, len(starts))):
        type_statement(client, name, start, timings, 0.02)
    client.first_diagnostics(name)
    words = [place(client, name, found.start()) for found in re.finditer(r"\b[A-Za-z_]\w+", client.texts[name])]
    declared = [word for word in chance.sample(words, min(500, len(words)))
                if timings.add("definition", lambda: client.request("textDocument/definition", word))]
    for word in declared[:30]:
        timings.add("references", lambda: client.request("textDocument/references", {**word, "context": {"includeDeclaration": True}}))
    timings.print(name)
    client.close(name)


def watch_memory(client: Client, names: list[str], edits: int, chance: random.Random) -> None:
    sizes = []
    for name in names:
        client.open(name)
    starts = {name: statement_starts(client, name) for name in names}
    for round_number in range(edits // len(TYPED) + 1):
        name = names[round_number % len(names)]
        type_statement(client, name, chance.choice(starts[name]), Timings(client), 0)
        time.sleep(0.15 * (round_number % 5 == 0))
        sizes.append(megabytes(client, "VmRSS"))
    fifths = [max(sizes[len(sizes) * i // 5:len(sizes) * (i + 1) // 5 + 1]) for i in range(5)]
    print(f"most MB in each fifth of {edits} edits:", *(f"{size:.0f}" for size in fifths), f"; the two processes' peaks add up to {megabytes(client, 'VmHWM'):.0f}")


def type_prefixes(client: Client, names: list[str]) -> None:
    slowest, count = 0.0, 0
    for name in names:
        text = (client.root / name).read_text(errors="replace")
        client.open(name, "")
        for i, character in enumerate(text):
            start = time.perf_counter()
            client.send(client.edit_message(name, i, i, character))
            client.request(f"textDocument/{('completion', 'signatureHelp', 'definition', 'documentSymbol')[i % 4]}", place(client, name, i + 1))
            slowest, count = max(slowest, time.perf_counter() - start), count + 1
        client.close(name)
    print(f"{count} prefixes of {len(names)} shaders were answered, the slowest in {1000 * slowest:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--manifest", type=Path, help="in place of the folder's kiln.ini")
    parser.add_argument("--kiln", default=str(Path(__file__).resolve().parents[2] / "build/bin/kiln"))
    parser.add_argument("--also", action="append", default=[], metavar="NAME", help="times this file too")
    parser.add_argument("--edits", type=int, default=10000)
    parser.add_argument("--prefixes", type=int, default=0)
    arguments = parser.parse_args()
    kiln, chance = os.path.abspath(arguments.kiln), random.Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(arguments.folder, Path(scratch).resolve() / "project"))
        if arguments.manifest:
            shutil.copy(arguments.manifest, root / "kiln.ini")
        listed = subprocess.run([kiln, "list", "--json"], cwd=root, check=True, capture_output=True, text=True).stdout
        sources = sorted({json.loads(line)["source"] for line in listed.splitlines()})
        client = Client(kiln, root)
        if arguments.prefixes:
            type_prefixes(client, chance.sample(sources, min(arguments.prefixes, len(sources))))
        else:
            names = [max(sources, key=lambda name: (root / name).stat().st_size), most_included(root, sources)]
            print(f"{'':45}{'count':>6}{'median':>9}{'95%':>9}{'95% of server':>14}  (ms)")
            for name in names + arguments.also:
                time_file(client, name, chance)
            watch_memory(client, names, arguments.edits, chance)
        sys.exit(client.end())


if __name__ == "__main__":
    main()
