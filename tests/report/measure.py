#!/usr/bin/env python3
"""Times `kiln report` and its page on a project of 100,352 jobs: measure.py FOLDER

The folder is made and built if it is new. Each time but the load's is the best of three. The page's processor time is
that of its main thread.
"""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from browser import Browser
from reports import KILN, PAGE, clean_environment, two_stages


def make_project(folder: Path) -> None:
    """49 shaders of two stages and ten options. Each option gets a rule, which is the most that Kiln has to check."""
    folder.mkdir(parents=True)
    (folder / "common.h").write_text("cbuffer Frame { float4 weights[8]; };\n")
    manifest = "[project]\nbundle = all\ncheck_stages = off\noption.{" + ",".join(f"OPTION_{i}" for i in range(10)) + "} = 0, 1\n"
    for shader in range(49):
        fragment = "".join(f"\n#if OPTION_{i}\n+ sin(weights[{i}] * {shader})\n#endif\n" for i in range(7))
        (folder / f"s{shader}.hlsl").write_text('#include "common.h"\n' + two_stages("weights[0]", "weights[7]" + fragment))
        manifest += f"[shader s{shader}]\nsource = s{shader}.hlsl\nvertex = vs\nfragment = ps\n"
    (folder / "kiln.ini").write_text(manifest)


def print_times(name: str, act: Callable[[], object], processor_time: Callable[[], float], prepare: Callable[[], object] = list) -> None:
    times = []
    for _ in range(3):
        prepare()
        before, start = processor_time(), time.monotonic()
        act()
        times.append((time.monotonic() - start, processor_time() - before))
    print(f"{name:28}{min(clock for clock, _ in times):6.2f} s, processor {min(spent for _, spent in times):5.2f} s", flush=True)


def main(folder: Path) -> None:
    if not folder.exists():
        make_project(folder)

    def kiln(*words: str) -> None:
        subprocess.run([KILN, *words], cwd=folder, env=clean_environment(folder / "cache"), check=True, capture_output=True)

    kiln("build")
    print_times("kiln report --gpu none", lambda: kiln("report", "--gpu", "none"), lambda: sum(os.times()[2:4]))
    print(f"the page has {(folder / PAGE).stat().st_size:,} bytes")
    browser = Browser()
    browser.call("Performance.enable", timeDomain="threadTicks")

    def page_time() -> float:
        return next(metric["value"] for metric in browser.call("Performance.getMetrics")["metrics"] if metric["name"] == "ThreadTime")

    start = time.monotonic()
    browser.open(folder / PAGE)
    browser.run("0")
    print(f"{'load':28}{time.monotonic() - start:6.2f} s, processor {page_time():5.2f} s")
    for column in "Time", "Source":
        print_times(f"sort by {column}", lambda column=column: browser.click("#jobs th button", column), page_time)
    print_times("filter", lambda: browser.enter("#job-search input", "s1 fragment option_3=1"), page_time,
                lambda: browser.enter("#job-search input", ""))
    browser.enter("#job-search input", "")
    print_times("scroll", lambda: browser.run("document.querySelector('.scroller').scrollTop += 900000"), page_time)
    print(browser.texts("#job-count")[0])
    assert not browser.problems(), browser.problems()
    browser.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
