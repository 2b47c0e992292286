"""What a DXIL container says, in sentences that do not depend on its offsets or the numbers of its values."""

from __future__ import annotations

import re
import struct
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

from bitstream import types_of

sys.path.append(str(Path(__file__).resolve().parents[1] / "dxil"))
from containers import Bitcode, Container, RuntimeData, set_bits, words_of  # noqa: E402

VALUE = r'%(?:"[^"]*"|[\w.]+)'
AUTO_BINDING_SPACE = 5
HANDLES = ("createHandle", "annotateHandle")


def text_at(data: bytes, offset: int) -> str:
    return data[offset:data.index(0, offset)].decode()


def brief(node) -> str:
    return f"({' '.join(brief(item) for item in node)})" if isinstance(node, list) else "_" if node is None else ascii(node).strip("'")


def trimmed(words: list[int]) -> str:
    return re.sub(r"( 0)+$", "", " ".join(f"{word:x}" for word in words))


class Listing(Bitcode):
    def __init__(self, text: str):
        self.text = text

    @cached_property
    def functions(self) -> list[list[tuple[str, str]]]:
        """Of each instruction, the name of its result and the rest."""
        return [re.findall(rf"^  (?:({VALUE}) = )?([a-z].*)", body, re.M) for body in re.findall(r"^define .*?^}", self.text, re.M | re.S)]


def spell(text: str, values: dict[str, str], depth: int) -> str:
    """A computed operand is spelled out to the given depth, and is `_` below it."""
    def operand(match: re.Match) -> str:
        definition = values.get(match[0], "phi")
        return "_" if not depth or definition.startswith("phi") else f"<{spell(definition, values, depth - 1)}>"

    text = re.sub(r",? ![\w.]+ !\d+| #\d+|, align \d+| nuw| nsw| inbounds| exact| nonnull|(?<=payload)\.\d+|^tail ", "", text)
    call = re.match(r"call (?:fast )?[^@]*@dx\.op\.(.*)", text)
    if call:
        text = re.sub(r"(?<=[( ])(?:i\d+|half|float|double|ptr|%dx\.types\.[\w.]+) ", "", call[1]).replace("undef", "?")
    text = re.sub(r'@(?:"[^"]*"|[\w.]+)', "global", re.sub(r"%(?:dx\.types|struct|class)\.", "", text))
    return re.sub(VALUE, operand, text).replace(".000000e+00", ".0")


class Shader(Container):
    def __init__(self, whole: bytes, lister: Callable[[bytes, str], str]):
        super().__init__(whole)
        self.lister = lister

    @cached_property
    def code(self) -> Listing:
        return Listing(self.lister(self.whole, "DXIL"))

    @cached_property
    def reflected(self) -> Listing:
        return Listing(self.lister(self.whole, "STAT"))

    def requirements(self) -> Iterator[str]:
        yield f"features {set_bits(int.from_bytes(self.parts['SFI0'], 'little'))}"

    def signatures(self) -> Iterator[str]:
        for part in "ISG1", "OSG1", "PSG1":
            data = self.parts.get(part, bytes(8))
            for stream, name, index, *numbers in struct.iter_unpack("<5IiBB2xI", data[8:8 + 32 * words_of(data)[0]]):
                form = "system value {} type {} row {} mask {:x} usage {:x} precision {}"
                yield f"{part} {text_at(data, name)}{index} stream {stream} {form.format(*numbers)}"

    def pipeline(self) -> Iterator[str]:
        words = self.words("PSV0") if "PSV0" in self.parts else []

        def take(count: int) -> list[int]:
            return [words.pop(0) for _ in range(count)]

        if not words:
            return
        info = take(words.pop(0) // 4)
        count = words.pop(0)
        size = words.pop(0) // 4 if count else 0
        yield from (f"PSV0 resource {trimmed(take(size))}" for _ in range(count))
        names = struct.pack(f"<{words[0] // 4}I", *take(words.pop(0) // 4))
        indices = take(words.pop(0))
        entry = text_at(names, info.pop(12)) if info[12:] else ""
        yield f"PSV0 {entry} {trimmed(info)}"
        count = sum(info[7].to_bytes(4, "little")[:3])
        size = words.pop(0) // 4 if count else 0
        for i in range(count):
            name, first, *rest = take(size)
            yield f"PSV0 element {i} {text_at(names, name)}{indices[first:first + (rest[0] & 255)]} {trimmed(rest)}"
        if words:
            yield f"PSV0 {len(words)} dependencies {trimmed(words)}"

    def runtime(self) -> Iterator[str]:
        if "RDAT" not in self.parts:
            return
        data = RuntimeData(self.parts["RDAT"])
        resources = data.rows(3) if 3 in data.parts else []
        yield from (f"RDAT resource {data.text(row[6])} {trimmed(row[:6] + row[7:])}" for row in resources)
        for row in data.rows(4) if 4 in data.parts else []:
            used = sorted(data.text(resources[i][6]) for i in data.items(row[2]))
            imports = sorted(data.text(name) for name in data.items(row[3]))
            yield f"RDAT function {brief([data.text(row[0]), data.text(row[1]), used, imports])} {trimmed(row[4:12])}"
        yield from (f"RDAT subobject {data.text(row[1])} {row[0]}" for row in (data.rows(6) if 6 in data.parts else []))

    def resource_nodes(self, listing: Listing) -> Iterator[str]:
        for kind, rows in zip("tubs", (listing.metadata("dx.resources") or [[]])[0]):
            yield from (f"resource {kind} {brief([row[0], *row[2:]])}" for row in rows or [])

    def metadata_nodes(self) -> Iterator[str]:
        yield f"versions {brief([self.code.metadata(f'dx.{name}')[0] for name in ('shaderModel', 'version', 'valver')])}"
        yield from self.resource_nodes(self.code)
        for _, name, signatures, _, properties in self.code.metadata("dx.entryPoints"):
            if properties and properties[-2:] == [AUTO_BINDING_SPACE, [0]]:  # the default, which DXC states
                del properties[-2:]
            yield f"entry {brief(name)} " + re.sub(r"@\S+", "function", brief(properties))
            for kind, rows in zip(("input", "output", "patch"), signatures or []):
                yield from (f"{kind} of {name} {brief(row)}" for row in rows or [])
        for node in self.code.metadata("dx.viewIdState"):
            yield f"view state {trimmed([int(word) for word in re.findall(r'i32 (-?[0-9]+)', str(node[0]))])}"
        yield from (f"payloads {brief(node)}" for node in self.code.metadata("dx.dxrPayloadAnnotations"))

    def interface(self) -> Iterator[str]:
        for topic in self.requirements, self.signatures, self.pipeline, self.runtime, self.metadata_nodes:
            yield from topic()

    def modes(self) -> Iterator[str]:
        yield from (fact for fact in self.metadata_nodes() if fact.startswith("entry "))

    def variables(self) -> Iterator[str]:
        yield from self.resource_nodes(self.reflected)

    def annotations(self) -> Iterator[str]:
        for kind, *nodes in self.reflected.metadata("dx.typeAnnotations"):
            for fields in nodes[1::2] if kind == 0 else []:
                yield f"struct {brief(fields)}"

    def statistics(self) -> Iterator[str]:
        for node in self.reflected.metadata("dx.counters"):
            yield from (f"{count} {name}" for name, count in zip(node[::2], node[1::2]))

    def declarations(self) -> Iterator[str]:
        groups = dict(re.findall(r"^attributes (#\d+) = (.*)", self.code.text, re.M))
        for line in re.findall(r"^(?:declare|define|@|%).*?(?= \{$|$)", self.code.text, re.M):
            yield re.sub(r"#\d+", lambda match: groups[match[0]], re.sub(r' %(?:\d+|\w+)(?=[,)])', "", line))

    def prototypes(self) -> Iterator[str]:
        return (re.sub(r"(?<=payload)\.\d+", "", fact) for fact in self.declarations()
                if re.match(r"declare .*@dx\.op\.|%dx\.types\.", fact))

    def pointers(self) -> Iterator[str]:
        """Without the pointers to functions, which every module has. The validator refuses most casts of pointers."""
        yield from (text for text in types_of(self.parts["DXIL"]) if "*" in text and not re.search(r" \(.*\)\*$", text))
        yield from sorted(set(re.findall(r"\b(?:bitcast|addrspacecast) \(?ptr", self.code.text)))

    def spelled(self, depth: int, is_wanted: Callable[[str, str], bool]) -> Iterator[str]:
        for function in self.code.functions:
            values = dict(function)
            yield from (spell(text, values, depth) for name, text in function if is_wanted(name, text))

    def operations(self) -> Iterator[str]:
        plumbing = ("loadInput", "storeOutput", *HANDLES)
        return self.spelled(0, lambda _, text: bool(re.match(r"(tail )?call|atomicrmw|cmpxchg", text))
                            and not any(f"@dx.op.{name}" in text for name in plumbing))

    def handles(self) -> Iterator[str]:
        return self.spelled(1, lambda _, text: any(f"@dx.op.{name}" in text for name in HANDLES))

    def results(self) -> Iterator[str]:
        for fact in self.spelled(8, lambda name, text: not name and not text.startswith(("br ", "ret void", "switch"))):
            yield re.sub(r"<loadInput\.\w+\(4, (\d+), (\d+), (\d+), \?\)>", r"input\1.\2.\3", fact)

    def hints(self) -> Iterator[str]:
        for name, number in re.findall(r"!(dx\.\w+(?:\.\w+)*|llvm\.loop) !(\d+)", self.code.text):
            node = re.search(rf"^!{number} = (?:distinct )?!\{{(.*)\}}", self.code.text, re.M)[1]
            inner = [re.search(rf"^{item} = (.*)", self.code.text, re.M)[1] if re.fullmatch(r"!\d+", item) else item
                     for item in node.split(", ") if item != f"!{number}"]
            yield f"{name} {' '.join(inner)}"

    def counts(self) -> Iterator[str]:
        """Of the instructions that cost a driver something."""
        names = [re.match(r".*@dx\.op\.(\w+)|(\w+)", text) for function in self.code.functions for _, text in function]
        counted = Counter(name[1] or name[2] for name in names if name[2] not in ("br", "ret", "phi", "extractvalue"))
        yield from (f"{count} {name}" for name, count in sorted(counted.items()))

    def size(self) -> Iterator[str]:
        yield f"{sum(map(len, self.code.functions))} instructions"

    def lines(self) -> Iterator[str]:
        text = self.lister(self.whole, "ILDB")
        lines = dict(re.findall(r"^(!\d+) = (?:distinct )?!DILocation\(line: (\d+)", text, re.M))
        for name, rest in re.findall(r"^  .*call .*@dx\.op\.(\w+)(.*)", text, re.M):
            place = re.search(r"!dbg (!\d+)", rest)
            if not name.startswith(("loadInput", "storeOutput", *HANDLES)):
                yield f"line {lines[place[1]] if place else 0}: {name}"
