#!/usr/bin/env python3
"""Runs each command on made-up projects of two sizes, and prints its processor time and how that grows.

A figure that grows faster than the project is marked. Time in the kernel is left out, since it follows the file system's state.
"""

from __future__ import annotations

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

sys.path[:0] = [str(Path(__file__).resolve().parents[1] / folder) for folder in ("lsp", "watch", "e2e")]
from client import Client  # noqa: E402
from watching import KILN, Speaker  # noqa: E402

FACTOR = 4
COMMON = "cbuffer Frame : register(b0) { float4 tint; };\n"
Files = dict[str, str]


def source(value: object, head: str = "") -> str:
    return (f'#include "common.h"\n{head}float4 vs() : SV_Position {{ return tint + {value}; }}\n'
            f"float4 ps() : SV_Target {{ return tint * {value}; }}\n")


def sections(count: int) -> Files:
    """A [shader] for each pipeline, with a header and a bundle of its own."""
    manifest = "".join(f"[shader s{i}]\nsource = s{i}.hlsl\nvertex = vs\nfragment = ps\nheaders = on\nbundle = b{i}\n"
                       for i in range(count // 2))
    return {"kiln.ini": manifest} | {f"s{i}.hlsl": source(i) for i in range(count // 2)}


def pattern(count: int) -> Files:
    """One [shader] for a folder, whose outputs have other names and forms."""
    return {"kiln.ini": "[shader all]\nsource = *.hlsl\nvertex = vs\nfragment = ps\nheaders = on\nbundle = all\n"
                        "output_name = {file}.{entry}.spv\nc_array = all.c\n"} | {
        f"s{i}.hlsl": source(i, f"cbuffer Own{i} : register(b1) {{ float own; }};\n").replace("tint *", "own * tint *")
        for i in range(count // 2)}


def shadermake(count: int) -> Files:
    lines = "".join(f"s{i // 100}.hlsl -T ps -E ps -D N={i} -D M{i % 50}=1\n" for i in range(count))
    return {"kiln.ini": "[shader all]\nimport = all.cfg\nheaders = on\nbundle = all\nshadermake_blob = {shadermake}.bin\n",
            "all.cfg": lines} | {f"s{i}.hlsl": source("N") for i in range(count // 100 + 1)}


def listed(count: int) -> Files:
    """A list of some of a million permutations."""
    names = [f"O{bit}" for bit in range(20)]
    lines = [" ".join(f"{name}={i * 97 >> bit & 1}" for bit, name in enumerate(names)) for i in range(count // 2)]
    return {"kiln.ini": "[shader all]\nsource = s0.hlsl\nvertex = vs\nfragment = ps\nheaders = on\nbundle = all\n"
                        f"permutations = used.txt\noption.{{{','.join(names)}}} = 0, 1\nexclude = O0 && O1 && O19\n",
            "used.txt": "\n".join(lines), "s0.hlsl": source(" + ".join(f"{name} * {1 << bit}" for bit, name in enumerate(names)))}


def includes(count: int) -> Files:
    """One source with a header for each function."""
    head = "".join(f'#include "h/{i}.h"\n' for i in range(count))
    return {"kiln.ini": "[shader all]\nsource = s0.hlsl\nvertex = vs\nfragment = ps\n", "s0.hlsl": source("f0()", head)} | {
        f"h/{i}.h": f'#pragma once\n#include "../common.h"\nfloat f{i}() {{ return tint.x + {i}; }}\n' for i in range(count)}


SHAPES: dict[str, Callable[[int], Files]] = {make.__name__: make for make in (sections, pattern, shadermake, listed, includes)}


def steps(folder: Path) -> Iterator[str]:
    """Yields the name of each step when it is done."""
    def run(*command: str) -> None:
        result = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        if result.returncode:
            sys.exit(f"{' '.join(command)} failed: {result.stderr[:2000]}")

    def edit() -> None:
        (folder / "s0.hlsl").write_text((folder / "s0.hlsl").read_text().replace("tint + ", "tint + 1 + "))

    for words in "list", "graph", "generate":
        run(KILN, words)
        yield words
    run("ninja", "-C", "build/shaders")
    yield "ninja"
    run(KILN, "clean")
    yield "clean"
    run(KILN, "build")
    yield "warm"
    edit()
    run(KILN, "build")
    yield "edit"
    for words in "pack -o all.kiln", "inspect all.kiln", "report --gpu none":
        run(KILN, *words.split())
        yield words.split()[0]
    watcher = Speaker([KILN, "watch", "--json"], folder, dict(os.environ))
    watcher.until("ready")
    edit()
    watcher.until("rebuilt")
    watcher.process.terminate()
    watcher.process.wait()
    yield "watch"
    client = Client(KILN, folder, seconds=300)
    client.open("s0.hlsl")
    client.settle()
    client.ask("references", "s0.hlsl", "|tint", context={"includeDeclaration": True})
    client.end()
    yield "lsp"
    (folder / "kiln.ini").unlink()
    run(KILN, "init")
    yield "init"


def measure(files: Files) -> dict[str, float]:
    with tempfile.TemporaryDirectory(prefix="kiln-benchmark-") as scratch:
        folder, times = Path(scratch, "project"), {}
        os.environ["KILN_CACHE_DIR"] = f"{scratch}/cache"
        for name, text in (files | {"common.h": "#pragma once\n" + COMMON}).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        start = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        for step in steps(folder):
            times[step] = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - start
            start += times[step]
        return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, help=f"of jobs or files; the larger project has {FACTOR} times as many")
    parser.add_argument("shapes", nargs="*", help=f"of {', '.join(SHAPES)}")
    args = parser.parse_args()
    for shape in args.shapes or SHAPES:
        small, large = (measure(SHAPES[shape](count)) for count in (args.count, FACTOR * args.count))
        for step in small:
            is_steep = large[step] > 1.5 * FACTOR * small[step] + 0.03
            print(f"{shape:12}{step:10}{small[step] * 1e3:8.0f} ms{large[step] * 1e3:8.0f} ms{'  steep' * is_steep}", flush=True)


if __name__ == "__main__":
    main()
