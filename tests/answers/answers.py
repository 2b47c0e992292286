#!/usr/bin/env python3
"""Checks Kiln against the answers in .cases files, or records them from DXC. See README.md."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from case_files import BOTH, DXC_ONLY, KILN_ONLY, MESSAGE, Answer, Case, CaseFile, Program
from compilers import Dxc, Kiln, Output
from dxil_facts import Shader
from spirv_facts import Grammar, Module

# DXC gives those two no name.
NAMED_WARNING = r"\[-W(?!ignored-initializer|packoffset-mix)([\w+-]+)\]"


def messages_of(output: Output, program: Program) -> Iterator[str]:
    """Each names the token that it points at, so that an edit of the frame changes none."""
    lines = program.source.split("\n")
    for file, line, column, text in re.findall(r"^(?:([^:\n]*):(?:(\d+):)?(?:(\d+):)? )?((?:error|warning|note|not supported): .*)", output.messages, re.M):
        token = re.match(r"\w+|.?", lines[int(line) - 1][int(column) - 1:])[0] if column and file == "case.hlsl" else ""
        yield (f"at {token} " if token else "" if line else "nowhere ") + text


class Judge:
    def __init__(self, kiln: Kiln, grammar: Grammar):
        self.kiln, self.grammar = kiln, grammar

    def facts(self, case: Case, program: Program, output: Output) -> list[str]:
        if not output.code:
            return ["refused"]
        facts = ["accepted"]
        topics = [topic for topic in case.topics if topic != "warnings"]
        if "warnings" in case.topics:
            facts += [f"warns of {name}" for name in re.findall(NAMED_WARNING, output.messages)]
        if topics:
            reader = Module(self.grammar, output.code) if "-spirv" in program.flags else Shader(output.code, self.kiln.listing)
            facts += [fact.strip() for topic in topics for fact in getattr(reader, topic)()]
        return facts

    def check(self, case: Case) -> Iterator[str]:
        programs = case.programs()
        answers = case.answers(len(programs))
        if len(answers) != len(programs):
            yield "there are answers for more programs than the case has"
        for number, program in enumerate(programs, 1):
            output = self.kiln.compile(program)
            found = {*self.facts(case, program, output), *messages_of(output, program)}
            wanted = {fact for mark, fact in answers[number] if mark != DXC_ONLY}
            if found != wanted:
                yield "\n".join([f"program {number}, with {' '.join(program.flags)}", program.source.strip(),
                                 *(f"  lacks: {fact}" for fact in sorted(wanted - found)),
                                 *(f"  has: {fact}" for fact in sorted(found - wanted))])

    def answers(self, case: Case, program: Program, dxc: Dxc) -> list[Answer]:
        output = self.kiln.compile(program)
        own, reference = self.facts(case, program, output), self.facts(case, program, dxc.compile(program))
        if not output.code:
            del reference[1:]
        return [*((BOTH if fact in own else DXC_ONLY, fact) for fact in reference),
                *((KILN_ONLY, fact) for fact in own if fact not in reference),
                *((MESSAGE, message) for message in messages_of(output, program))]

    def record(self, file: CaseFile, dxc: Dxc) -> None:
        for case in file.cases:
            if not case.answer_lines or any(self.check(case)):
                case.set_answers([self.answers(case, program, dxc) for program in case.programs()])
        file.save()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", type=Path, help="the build's compile_server")
    parser.add_argument("paths", type=Path, nargs="+", help=".cases files, or folders of them")
    parser.add_argument("--headers", type=Path, default=Path("/usr/include"), help="where spirv/unified1 is")
    parser.add_argument("--record", metavar="DXC", help="rewrites the answers of the cases that fail")
    parser.add_argument("--cache", type=Path, help="a folder that keeps DXC's outputs")
    args = parser.parse_args()
    files = [CaseFile(file) for path in args.paths for file in (sorted(path.rglob("*.cases")) if path.is_dir() else [path])]
    judge = Judge(Kiln(args.server), Grammar(args.headers))
    if args.record:
        for file in files:
            judge.record(file, Dxc(args.record, args.cache))
        return judge.kiln.stop()
    failures = [f"{file.path}:{case.line}: {failure}" for file in files for case in file.cases for failure in judge.check(case)]
    count = sum(len(case.programs()) for file in files for case in file.cases)
    print(*failures, f"{count - len(failures)} passed, {len(failures)} failed", sep="\n\n")
    return judge.kiln.stop() or bool(failures) or not count


if __name__ == "__main__":
    sys.exit(main())
