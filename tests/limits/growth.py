#!/usr/bin/env python3
"""Compiles each shape at its usual size and at ten times that, and prints how time and memory grow."""

from __future__ import annotations

import sys

from running import Run, compile_first
from shapes import GROWING


def best_of_three(text: str, flags: list[str]) -> Run:
    runs = [compile_first({"grown.hlsl": text}, *flags) for _ in range(3)]
    if runs[0].status:
        sys.exit(runs[0].text)
    return min(runs, key=lambda run: run.seconds)


def main() -> None:
    flags = [word for word in sys.argv[1:] if word.startswith("-")]
    print(f"{'shape':26}{'size':>6}{'ms':>8}{'at 10x':>8}{'ratio':>7}{'MiB':>6}{'at 10x':>8}")
    for name in [word for word in sys.argv[1:] if word not in flags] or GROWING:
        size, make = GROWING[name]
        usual, large = best_of_three(make(size), flags), best_of_three(make(10 * size), flags)
        print(f"{name:26}{size:6}{usual.seconds * 1e3:8.0f}{large.seconds * 1e3:8.0f}"
              f"{large.seconds / usual.seconds:7.1f}{usual.mebibytes:6}{large.mebibytes:8}", flush=True)


if __name__ == "__main__":
    main()
