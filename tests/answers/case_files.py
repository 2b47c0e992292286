"""Reads and writes .cases files, whose form README.md gives."""

from __future__ import annotations

import itertools
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

BOTH, KILN_ONLY, DXC_ONLY, MESSAGE = ">", "+", "-", "!"
ANSWER = re.compile(r"  ([-+>!]) (?:\[([\d,-]+)\] )?(.*)")
Answer = tuple[str, str]  # a mark and a fact


@dataclass
class Program:
    flags: list[str]
    source: str


@dataclass
class Case:
    line: int
    flags: str
    topics: list[str]
    frame: str
    text: str
    answer_lines: list[str] = field(default_factory=list)

    def programs(self) -> list[Program]:
        source = self.frame.replace("$", f"\n{self.text}\n") if "$" in self.frame else f"{self.frame}{self.text}\n"
        pieces = f"{self.flags}\n{source}".split("`")
        choices = [[choice.strip() for choice in piece.split("@")] if i % 2 else [piece] for i, piece in enumerate(pieces)]
        texts = ["".join(chosen).split("\n", 1) for chosen in itertools.product(*choices)]
        return [Program(shlex.split(flags), source) for flags, source in texts]

    def answers(self, count: int) -> dict[int, set[Answer]]:
        """By the programs' numbers."""
        found = {number: set() for number in range(1, count + 1)}
        for line in self.answer_lines:
            mark, numbers, fact = ANSWER.fullmatch(line).groups()
            for span in (numbers or f"1-{count}").split(","):
                ends = [int(end) for end in span.split("-")]
                for number in range(ends[0], ends[-1] + 1):
                    found.setdefault(number, set()).add((mark, fact))
        return found

    def set_answers(self, answers: list[list[Answer]]) -> None:
        holders: dict[Answer, list[int]] = {}
        for number, own in enumerate(answers, 1):
            for answer in dict.fromkeys(own):
                holders.setdefault(answer, []).append(number)
        self.answer_lines = [f"  {mark} {'' if len(numbers) == len(answers) else spans_of(numbers)}{fact}"
                             for (mark, fact), numbers in holders.items()]


def spans_of(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return f"[{','.join(f'{run[0]}-{run[-1]}' if run[1:] else str(run[0]) for run in runs)}] "


class CaseFile:
    def __init__(self, path: Path):
        self.path = path
        self.items: list[str | Case] = []
        flags = topics = frame = ""
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if ANSWER.fullmatch(line):
                self.items[-1].answer_lines.append(line)
            elif line.startswith("    "):
                self.items[-1].text += "\n" + line
            elif line and not line.startswith(("== ", "< ", "//")):
                self.items.append(Case(number, flags, topics.split(), frame, line))
            else:
                self.items.append(line)
                if line.startswith("== "):
                    (flags, _, topics), frame = line[3:].partition(" : "), ""
                elif line.startswith("< "):
                    frame += line[2:] + "\n"
        self.cases = [item for item in self.items if isinstance(item, Case)]

    def save(self) -> None:
        lines = [item if isinstance(item, str) else "\n".join([item.text, *item.answer_lines]) for item in self.items]
        self.path.write_text("\n".join(lines) + "\n")
