#!/usr/bin/env python3
"""Says whether `kiln dxc` accepts and refuses DXC's own tests as DXC does. README.md has the rules."""

import argparse
import hashlib
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

SUITES = ("HLSLFileCheck", "CodeGenSPIRV", "SemaHLSL")
TARGET_PERCENT = 98
TIMEOUT_SECONDS = 120

RUN_LINE = re.compile(r"RUN:(.*)")
DXC_COMMAND = re.compile(r"\s*(?:not\s+)?%?dxc\s(.*)")
COMMENT = re.compile(r"//.*")
WORK_GRAPH = re.compile(r'(?i:shader\s*\(\s*"node"|\[\s*NodeLaunch)|NodeInputRecord|NodeOutput|EmptyNodeInput')
DUMP_FLAGS = {"-ast-dump", "-ast-dump-implicit", "-Odump", "-fspv-print-all"}
# These stop DXC before it has a checked output, or change what its status means.
DROPPED_FLAGS = {"-fcgl", "-Vd", "-verify", "2>&1"}
TEXT_ONLY_FLAGS = {"-P", "-M"}

DXC_OWN_FAILURE = re.compile(r"Internal [cC]ompiler error|cast<X>\(\)|generated SPIR-V is invalid|"
                             r"failed to (legalize|optimize) SPIR-V")
LOCATED_ERROR = re.compile(r":\d+(:\d+)?: (fatal )?error: ")
# Kiln starts a message about its command line with its own name.
COMMAND_LINE_ERROR = re.compile(r"^kiln: error")


@dataclass(frozen=True)
class Test:
    """One run of DXC. `name` is the source's path below the folder of tests."""

    name: str
    flags: tuple[str, ...]

    def __str__(self) -> str:
        return shlex.join([self.name, *self.flags])


@dataclass(frozen=True)
class Run:
    status: int
    messages: str

    @property
    def crashed(self) -> bool:
        return not 0 <= self.status < 128

    @property
    def first_error(self) -> str:
        lines = self.messages.splitlines() or [f"status {self.status}"]
        return next((line for line in lines if re.search(r"error:|failed :", line)), lines[0]).strip()


@dataclass(frozen=True)
class Outcome:
    """`kind` starts with "agree", "differ" or "unjudged"."""

    kind: str
    detail: str = ""


def parse_flags(text: str) -> list[str]:
    words = [word.replace('"', "") for word in text.split()]
    return ["-" + word[1:] if word.startswith("/") else word for word in words]


def exclusion(source: str, flags: list[str], run_line: str) -> str | None:
    if WORK_GRAPH.search(COMMENT.sub("", source)):
        return "work graphs"
    if DUMP_FLAGS & set(flags) or ("-fcgl" in flags and "-spirv" not in flags) or "%opt" in run_line:
        return "dumps of DXC's insides"
    return None


def whole_compile(flags: list[str]) -> tuple[str, ...]:
    """The flags of a test, less its source, its output and whatever keeps DXC from finishing."""
    text = re.sub(r"-Fo \S+|-validator-version 0\.0|%s|(?<!\S)>.*", "", " ".join(flags))
    return tuple(word for word in text.split() if word not in DROPPED_FLAGS)


def tests_of_file(root: Path, path: Path) -> Iterator[tuple[Test, str | None]]:
    source = path.read_text(errors="replace")
    for run_line in RUN_LINE.findall(source):
        for command in filter(None, map(DXC_COMMAND.match, run_line.split("|"))):
            flags = parse_flags(command[1])
            if "%s" in flags:
                yield Test(str(path.relative_to(root)), whole_compile(flags)), exclusion(source, flags, run_line)


def find_tests(root: Path, suites: list[str]) -> tuple[list[Test], Counter[str]]:
    """Each distinct run, and the count of those left out for each reason."""
    paths = sorted(path for suite in suites for path in (root / suite).rglob("*.hlsl"))
    found = dict.fromkeys(pair for path in paths for pair in tests_of_file(root, path))
    return [test for test, reason in found if not reason], Counter(reason for _, reason in found if reason)


def run(command: list[str], folder: Path) -> Run:
    try:
        result = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                                stderr=subprocess.PIPE, timeout=TIMEOUT_SECONDS, text=True, errors="replace")
    except subprocess.TimeoutExpired:
        return Run(-9, "error: timed out")
    return Run(result.returncode, result.stderr)


class Comparison:
    def __init__(self, options: argparse.Namespace, root: Path, scratch: Path) -> None:
        self.options = options
        self.root = root
        self.scratch = scratch
        self.cache = options.cache or scratch
        self.dxc_version = subprocess.check_output([options.dxc, "--version"])

    def cached(self, key: bytes, compute: Callable[[], Run]) -> Run:
        path = self.cache / f"{hashlib.sha256(self.dxc_version + key).hexdigest()[:32]}.json"
        if not path.exists():
            with tempfile.NamedTemporaryFile("w", dir=self.cache, delete=False) as file:
                json.dump(asdict(compute()), file)
            Path(file.name).replace(path)
        return Run(**json.loads(path.read_text()))

    def compile(self, compiler: list[str], test: Test, output: Path) -> Run:
        source = self.root / test.name
        headers = self.root.parent / "lib/Headers/hlsl"
        flags = [flag.replace("%S", str(source.parent)).replace("%t", "test").replace("%hlsl_headers", str(headers))
                 for flag in test.flags]
        output.unlink(missing_ok=True)
        output_flags = [] if TEXT_ONLY_FLAGS & set(flags) else ["-Fo", str(output)]
        return run([*compiler, *flags, str(source), *output_flags], self.scratch)

    def dxc_output(self, test: Test) -> Path:
        return self.cache / f"{hashlib.sha256(self.dxc_version + self.key(test)).hexdigest()[:32]}.out"

    def key(self, test: Test) -> bytes:
        return str(test).encode() + (self.root / test.name).read_bytes()

    def dxc_run(self, test: Test) -> Run:
        return self.cached(self.key(test), lambda: self.compile([self.options.dxc], test, self.dxc_output(test)))

    def validator(self, test: Test) -> list[str] | None:
        if "-spirv" not in test.flags:
            return self.options.dxv and [self.options.dxv]
        asked = re.search(r"target-env=(\S+)", " ".join(test.flags))
        environment = asked[1].replace("spirv", "spv").replace("universal", "spv") if asked else "vulkan1.0"
        return self.options.spirv_val and [self.options.spirv_val, "--scalar-block-layout", "--target-env", environment]

    def validate(self, test: Test, output: Path) -> Run:
        command = self.validator(test)
        if not command or not output.exists():
            return Run(0, "")
        return self.cached(shlex.join(command).encode() + output.read_bytes(),
                           lambda: run([*command, str(output)], self.scratch))

    def judge(self, test: Test) -> Outcome:
        output = self.scratch / "kiln.out"
        dxc = self.dxc_run(test)
        kiln = self.compile([self.options.kiln, "dxc"], test, output)
        if kiln.crashed:
            return Outcome("differ: Kiln crashes", kiln.first_error)
        if "Kiln has a bug" in kiln.messages:
            return Outcome("differ: Kiln has a bug", kiln.first_error)
        if kiln.status:
            return judge_refusal(dxc, kiln)
        validation = self.validate(test, output)
        if validation.status and (dxc.status or not self.validate(test, self.dxc_output(test)).status):
            return Outcome("differ: Kiln's output is invalid", validation.first_error)
        if dxc_failed_itself(dxc):
            return Outcome("unjudged: DXC fails itself", dxc.first_error)
        return Outcome("differ: only DXC refuses", dxc.first_error) if dxc.status else Outcome("agree: both accept")


def dxc_failed_itself(dxc: Run) -> bool:
    return dxc.crashed or bool(dxc.status and DXC_OWN_FAILURE.search(dxc.messages))


def judge_refusal(dxc: Run, kiln: Run) -> Outcome:
    if not dxc.status:
        return Outcome("differ: only Kiln refuses", kiln.first_error)
    needs_line = LOCATED_ERROR.search(dxc.messages) or not COMMAND_LINE_ERROR.search(kiln.first_error)
    if needs_line and not LOCATED_ERROR.search(kiln.messages):
        return Outcome("differ: Kiln's error has no line", kiln.first_error)
    return Outcome("agree: both refuse")


def cause(outcome: Outcome) -> str:
    """An outcome less its place, names and numbers, so that tests with one cause fall together."""
    message = outcome.detail.split("error: ", 1)[-1]
    return f"{outcome.kind}: " + re.sub(r"'[^']*'|\b\d+\b", "_", message)[:100]


def print_differences(outcomes: dict[Test, Outcome], root: Path) -> None:
    groups = defaultdict(list)
    for test, outcome in outcomes.items():
        if outcome.kind.startswith("differ"):
            groups[cause(outcome)].append(test)
    for heading, tests in sorted(groups.items(), key=lambda group: -len(group[1])):
        print(f"{len(tests)} {heading}")
        for test in tests:
            print(f"    {test}\n        {outcomes[test].detail.replace(str(root / test.name), '')[:200]}")


def print_totals(outcomes: dict[Test, Outcome], excluded: Counter[str]) -> float:
    for reason, count in sorted(excluded.items()):
        print(f"{count} left out: {reason}")
    for kind, count in sorted(Counter(outcome.kind for outcome in outcomes.values()).items()):
        print(f"{count} {kind}")
    totals = Counter(outcome.kind.split(":")[0] for outcome in outcomes.values())
    judged = totals["agree"] + totals["differ"]
    percent = 100 * totals["agree"] / max(judged, 1)
    print(f"{totals['agree']} of {judged} agree ({percent:.2f}%)")
    return percent


def program(name: str) -> str:
    path = shutil.which(name)
    if not path:
        raise argparse.ArgumentTypeError(f"cannot find {name}")
    return str(Path(path).absolute())


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="a checkout of DirectXShaderCompiler")
    parser.add_argument("dxc", type=program, help="the dxc program")
    parser.add_argument("--kiln", type=program, default="kiln")
    parser.add_argument("--dxv", type=program, help="validate Kiln's DXIL with this program")
    parser.add_argument("--spirv-val", type=program, help="validate Kiln's SPIR-V with this program")
    parser.add_argument("--cache", type=lambda text: Path(text).resolve(),
                        help="keep the answers of DXC and the validators in this folder")
    parser.add_argument("--suite", action="append", help="a folder of tests, in place of the usual three")
    parser.add_argument("--only", type=re.compile, help="only the runs whose path and flags match this pattern")
    parser.add_argument("--save", type=Path, help="write each run's outcome to this JSON file")
    parser.add_argument("--again", type=Path, help="only the runs that differ in this file from --save")
    return parser.parse_args()


def select_tests(tests: list[Test], options: argparse.Namespace) -> list[Test]:
    if options.again:
        earlier = json.loads(options.again.read_text())
        tests = [test for test in tests if earlier.get(str(test), {}).get("kind", "").startswith("differ")]
    return [test for test in tests if not options.only or options.only.search(str(test))]


def main() -> int:
    options = parse_options()
    root = options.checkout.resolve() / "tools/clang/test"
    tests, excluded = find_tests(root, options.suite or list(SUITES))
    if options.cache:
        options.cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        comparison = Comparison(options, root, Path(scratch))
        outcomes = {test: comparison.judge(test) for test in select_tests(tests, options)}
    if options.save:
        options.save.write_text(json.dumps({str(test): asdict(outcome) for test, outcome in outcomes.items()}))
    print_differences(outcomes, root)
    return 0 if print_totals(outcomes, excluded) >= TARGET_PERCENT else 1


if __name__ == "__main__":
    sys.exit(main())
