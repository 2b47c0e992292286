#!/usr/bin/env python3
"""Holds Kiln's libdxcompiler.so against DXC's, in one client, on a project's jobs. See docs/dxc-library.md."""

from __future__ import annotations

import argparse
import collections
import math
import re
from collections.abc import Iterator
from pathlib import Path

from benchmark import Project, option_parsers, peer_flags, run_in_scratch, set_up

# What describes the code and not the interface.
OF_THE_CODE = ("counts", "creator")


class Client:
    def __init__(self, project: Project):
        self.project = project
        build = Path(project.args.kiln).parents[1]
        self.program = str(build / "tests/dxcapi/dxc_client")
        self.libraries = {"kiln": str(build / "lib/kiln-dxc/libdxcompiler.so"), "dxc": str(project.args.dxc)}

    def run(self, library: str, *words: object) -> str:
        return self.project.run([self.program, self.libraries[library], *map(str, words)])

    def write_jobs(self, jobs: list[list[str]]) -> str:
        (self.project.folder / ".jobs").write_text("".join("\t".join(job) + "\n" for job in jobs))
        return ".jobs"

    def compile(self, library: str, jobs: list[list[str]]) -> dict[int, str]:
        """The file of each job that the library takes."""
        (self.project.folder / f".{library}").mkdir()
        self.run(library, "compile", self.write_jobs(jobs), f".{library}")
        return {index: f".{library}/{index}.bin" for index in range(len(jobs))
                if (self.project.folder / f".{library}/{index}.bin").exists()}

    def time(self, library: str, jobs: list[list[str]], passes: int) -> list[list[float]]:
        """Each pass's seconds, processor seconds and resident megabytes."""
        lines = self.run(library, "time", self.write_jobs(jobs), self.project.args.jobs, passes).splitlines()
        return [[float(word) for word in line.split()] for line in lines]

    def texts(self, library: str, mode: str, files: list[str]) -> list[str]:
        return self.run(library, mode, *files).split("\f")[:-1]


def sampled_jobs(project: Project) -> list[list[str]]:
    return [[job["source"], *peer_flags("dxc", job)] for job in project.jobs()][::project.args.every]


def run_time(client: Client, jobs: list[list[str]]) -> None:
    """A second pass finds its modules validated already, so only the first is set against DXC's."""
    theirs = client.time("dxc", jobs, 1)[0]
    first, second = sorted(client.time("kiln", jobs, 2) for _ in range(client.project.args.runs))[client.project.args.runs // 2]
    print(f"{len(jobs)} jobs  DXC {theirs[0]:.2f} s  Kiln {first[0] * 1e3:.0f} ms  {theirs[0] / first[0]:.1f}x  "
          f"in processor time {theirs[1] / first[1]:.1f}x  Kiln again {second[0] * 1e3:.0f} ms")


def run_memory(client: Client, jobs: list[list[str]]) -> None:
    """Gives a range for each quarter of the run, since what the C library keeps of freed memory varies from pass to pass."""
    quarter = math.ceil(2500 / len(jobs))
    sizes = [megabytes for _, _, megabytes in client.time("kiln", jobs, 4 * quarter)]
    for first in range(0, len(sizes), quarter):
        part = sizes[first:first + quarter]
        print(f"up to {(first + quarter) * len(jobs)} compiles: {min(part):.0f} to {max(part):.0f} MB")


def fields_of(reflection: str) -> Iterator[tuple[tuple[str, str], str]]:
    for line in reflection.splitlines():
        thing, _, rest = line.partition(": ")
        for name, value in re.findall(r"(\w+)=(.*?)(?= \w+=|$)", rest) or [("", rest)]:
            yield (thing, name), value


def compare_reflections(title: str, sources: list[str], ours: list[str], theirs: list[str], skipped: tuple[str, ...] = ()) -> None:
    differences: dict[str, list[str]] = collections.defaultdict(list)
    equal = total = 0
    for source, *pair in zip(sources, ours, theirs):
        mine, other = ({key: value for key, value in fields_of(text) if key[0] not in skipped} for text in pair)
        total += len(other)
        equal += mine == other
        for thing, name in sorted(mine.keys() | other.keys()):
            if mine.get((thing, name)) != other.get((thing, name)):
                kind = f"{thing.split()[0]} {name if (thing, name) in mine and (thing, name) in other else 'in one only'}"
                differences[kind].append(f"{source}: {thing}: {mine.get((thing, name))}, not {other.get((thing, name))}")
    print(f"{title}: {equal} of {len(sources)} shaders are equal; {total} fields")
    for kind, examples in sorted(differences.items()):
        print(f"  {len(examples)} of {kind}, as in {examples[0]}")


def instructions_of(listing: str) -> list[str]:
    """Without comments, the attributes of calls, which DXC lists apart, or the `inbounds` that it adds to constants."""
    return [re.sub(r"(?<=\))( #\d+| (nounwind|read\w+|noinline))+(?=,|$)| inbounds(?= \()", "", line.split("  ;")[0].rstrip())
            for line in listing.splitlines() if re.match(r"  |!|@", line)]


def run_reflection(client: Client, jobs: list[list[str]]) -> None:
    ours, theirs = client.compile("kiln", jobs), client.compile("dxc", jobs)
    both = sorted(ours.keys() & theirs.keys())
    sources = [jobs[index][0] for index in both]
    print(f"of {len(jobs)} jobs, Kiln compiles {len(ours)} and DXC {len(theirs)}")
    texts = {}
    for maker, files in ("kiln", [ours[index] for index in both]), ("dxc", [theirs[index] for index in both]):
        texts[maker] = client.texts(maker, "reflect", files)
        reader = "dxc" if maker == "kiln" else "kiln"
        pair = {maker: texts[maker], reader: client.texts(reader, "reflect", files)}
        compare_reflections(f"both read {maker}'s containers", sources, pair["kiln"], pair["dxc"])
        listings = zip(sources, client.texts("kiln", "disassemble", files), client.texts("dxc", "disassemble", files))
        unequal = [source for source, mine, other in listings if instructions_of(mine) != instructions_of(other)]
        print(f"  and disassemble {len(both) - len(unequal)} alike", *unequal[:1], sep="; not ")
    compare_reflections("each reads its own", sources, texts["kiln"], texts["dxc"], OF_THE_CODE)


def main() -> None:
    modes = {"time": run_time, "memory": run_memory, "reflection": run_reflection}
    choice = argparse.ArgumentParser(add_help=False)
    choice.add_argument("mode", choices=modes)
    parser = argparse.ArgumentParser(description=__doc__, parents=[choice, option_parsers()[1]])
    parser.add_argument("--dxc", type=lambda path: Path(path).resolve(), help="DXC's libdxcompiler.so")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="takes only each Nth job")

    def run(folder: Path, args: argparse.Namespace) -> None:
        project = set_up(folder, args)
        modes[args.mode](Client(project), sampled_jobs(project))

    run_in_scratch(run, parser.parse_args())


if __name__ == "__main__":
    main()
