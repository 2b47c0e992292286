"""A small debugger for ILDB. It runs one thread of a compute shader that reads and writes words, and keeps the last value
that the debug information gives for each scalar of each variable, as PIX does."""

from __future__ import annotations

import itertools
import operator
import re
import struct
from dataclasses import dataclass

from containers import Bitcode

BINARY = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "and": operator.and_, "or": operator.or_,
          "xor": operator.xor, "shl": operator.lshift, "lshr": operator.rshift, "udiv": operator.floordiv,
          "urem": operator.mod, "fadd": operator.add, "fsub": operator.sub, "fmul": operator.mul}
COMPARISONS = {"eq": operator.eq, "ne": operator.ne, "lt": operator.lt, "le": operator.le, "gt": operator.gt,
               "ge": operator.ge}


@dataclass
class Stop:
    """In front of a store to a buffer. `frames` has (function, line, variables), the innermost first."""
    value: int | float
    frames: list[tuple[str, int, dict]]

    @property
    def calls(self) -> list[tuple[str, int]]:
        return [frame[:2] for frame in self.frames]

    @property
    def variables(self) -> dict:
        return self.frames[0][2]


def variable_layouts(code: Bitcode) -> dict[int, list[int]]:
    """Each dx.dbg.varlayout, by its instruction's position. Today's LLVM drops them, so they come from the records."""
    def records_in(block: str) -> list[list[int]]:
        lines = re.search(rf"<{block} .*?\n(.*?)\s*</{block}", code.dump, re.S)[1].splitlines()
        return [[int(number) for number in re.findall(r" op\d+=(\d+)", line)] for line in lines if "<SETTYPE" not in line]

    kinds = [kind for kind, *name in code.records("KIND") if bytes(name) == b"dx.dbg.varlayout"]
    nodes = records_in("METADATA_BLOCK")
    values = re.findall(r"(?m)^  <(?:GLOBALVAR|FUNCTION) ", code.dump) + records_in("CONSTANTS_BLOCK")
    return {position: [sum(values[nodes[item - 1][1]]) >> 1 for item in nodes[node]]
            for position, kind, node, *_ in code.records("ATTACHMENT") if kind in kinds}


class Debugger:
    def __init__(self, code: Bitcode):
        text = code.text
        self.nodes = {name: {"kind": kind, **dict(re.findall(r'(\w+): ("[^"]*"|[^,]+)', fields))}
                      for name, kind, fields in re.findall(r"^(!\d+) = (?:distinct )?!(\w+)\((.*)\)$", text, re.M)}
        self.lists = {name: items.split(", ") for name, items in re.findall(r"^(!\d+) = !\{(.+)\}$", text, re.M)}
        body = re.search(r"^define .*?\n(.*?)^}", text, re.M | re.S)[1]
        parts = re.split(r"^(\d+):.*\n", "0:\n" + re.sub(r"\n    (?=i\d)|\n  (?=\])", " ", body), flags=re.M)
        self.blocks = {f"%{label}": [line.strip() for line in lines.strip().splitlines()]
                       for label, lines in zip(parts[1::2], parts[2::2])}
        instructions = sum(self.blocks.values(), [])
        self.declarations = [line for line in instructions if line.startswith("#dbg_declare")]
        self.layouts = {instructions[position]: layout for position, layout in variable_layouts(code).items()}

    def run(self, words: list[int]) -> list[Stop]:
        """`words` is the buffer that it reads."""
        self.words, self.values, self.held, self.stops = words, {}, {}, []
        block, previous = "%0", None
        while block:
            phis = [re.search(rf"(%\d+) = phi .*?\[ (\S+), {previous} \]", line) for line in self.blocks[block]]
            self.values.update({phi[1]: self.value(phi[2]) for phi in phis if phi})
            for line in itertools.compress(self.blocks[block], [not phi for phi in phis]):
                following = self.step(line)
            block, previous = following, block
        return self.stops

    def value(self, text: str):
        text = text.split()[-1]
        if text.startswith("%"):
            return self.values[text]
        if text.startswith("0x"):
            return struct.unpack(">e" if "H" in text else ">d", bytes.fromhex(text[2:].lstrip("H")))[0]
        words = {"undef": None, "true": 1, "false": 0}
        return words[text] if text in words else float(text) if "." in text else int(text) & 0xFFFFFFFF

    def step(self, line: str) -> str | None:
        """Returns the block that a branch leads to."""
        if line.startswith("#dbg"):
            return self.note(line)
        result, opcode, rest = re.match(r"(?:(%\d+) = )?(\w+) (.*?)(?:, !|, align|$)", line).groups()
        operands = rest.split(", ")
        if opcode == "br":
            return operands[0 if len(operands) == 1 else 2 - self.value(operands[0])].split()[1]
        if opcode == "switch":
            cases = {self.value(case): label for case, label in re.findall(r"(\S+), label (%\d+)", rest.split("[")[1])}
            return cases.get(self.value(operands[0]), operands[1].split()[1])
        self.values[result] = self.call(line) if opcode == "call" else self.compute(opcode, operands)
        for declaration in self.declarations:  # it holds for the whole function, wherever it stands
            if f"(ptr {result}," in declaration:
                self.note(declaration)
        return None

    def compute(self, opcode: str, operands: list[str]):
        if opcode in BINARY:
            result = BINARY[opcode](*map(self.value, operands))
            return result if opcode.startswith("f") else result & (1 if "i1 " in operands[0] else 0xFFFFFFFF)
        if opcode in ("icmp", "fcmp"):
            predicate = re.search(r"\b([osu]?)(eq|ne|[lg][te]) ", operands[0])
            sign = 1 << 31 if predicate[1] == "s" else 0
            return int(COMPARISONS[predicate[2]](*(x ^ sign if sign else x for x in map(self.value, operands))))
        if " to " in operands[0]:
            source, type = operands[0].split(" to ")
            return (int if type.startswith("i") else float)(self.value(source))
        if opcode == "store":
            cells, index = self.value(operands[1])
            cells[index] = self.value(operands[0])
        return {"alloca": lambda: [None] * int(operands[0][1:].split()[0]),
                "getelementptr": lambda: (self.value(operands[1]), self.value(operands[3])),
                "load": lambda: operator.getitem(*self.value(operands[1])),
                "select": lambda: self.value(operands[2 - self.value(operands[0])]),
                "extractvalue": lambda: self.value(operands[0])[int(operands[1])],
                "store": lambda: None, "ret": lambda: None}[opcode]()

    def call(self, line: str):
        family, arguments, place = re.search(r"@dx\.op\.(\w+)[^(]*\((.*)\), !dbg (!\d+)", line).groups()
        values = [self.value(argument) for argument in arguments.split(", ")]
        if family == "bufferStore":
            self.stops.append(Stop(values[4], list(self.frames(place))))
        if family == "cbufferLoadLegacy":
            return self.words[4 * values[2]:]
        return self.words[values[2]:] if family == "bufferLoad" else 0

    def note(self, line: str) -> None:
        kind, operand, variable, expression, place = re.match(r"#dbg_(\w+)\((.*?), (!\d+), !DIExpression\((.*)\), (!\d+)",
                                                              line).groups()
        scalars = self.held.setdefault((variable, self.nodes[place].get("inlinedAt")), {})
        offset, size = map(int, expression.split(", ")[1:]) if expression else (0, None)
        if kind == "value":
            scalars[offset] = ([self.value(operand)], 0)
            return
        cells, strides = self.value(operand), self.layouts.get(line, [])[1:]
        ranges = [range(0, stride * count, stride) for stride, count in zip(strides[::2], strides[1::2])]
        for index, steps in enumerate(itertools.product(*ranges, range(0, size or 32 * len(cells), 32))):
            scalars[offset + sum(steps)] = (cells, index)

    def frames(self, place: str | None):
        while place:
            location, variables = self.nodes[place], {}
            scope, place = location["scope"], location.get("inlinedAt")
            while True:
                for (variable, call), scalars in self.held.items():
                    node = self.nodes[variable]
                    if (node["scope"], call) == (scope, place) and int(node["line"]) <= int(location["line"]):
                        variables.setdefault(node["name"].strip('"'), self.read(node["type"], scalars, 0))
                if self.nodes[scope]["kind"] == "DISubprogram":
                    break
                scope = self.nodes[scope]["scope"]
            yield self.nodes[scope]["name"].strip('"'), int(location["line"]), variables

    def read(self, type: str, scalars: dict, offset: int):
        """A struct is a dictionary; an array, a vector or a matrix is a list. What is not known is None."""
        node = self.nodes[type]
        if node["kind"] == "DIBasicType":
            return operator.getitem(*scalars[offset]) if offset in scalars else None
        if node["tag"] == "DW_TAG_typedef":
            return self.read(node["baseType"], scalars, offset)
        elements = [self.nodes[element] for element in self.lists[node["elements"]]]
        if node["tag"] == "DW_TAG_array_type":
            return self.read_array(node["baseType"], [int(e["count"]) for e in elements], int(node["size"]), scalars, offset)
        members = {member.get("name", "base").strip('"'): self.read_member(member, scalars, offset) for member in elements}
        return members if node["tag"] == "DW_TAG_structure_type" else list(members.values())

    def read_array(self, type: str, counts: list[int], size: int, scalars: dict, offset: int):
        if not counts:
            return self.read(type, scalars, offset)
        stride = size // counts[0]
        return [self.read_array(type, counts[1:], stride, scalars, offset + i * stride) for i in range(counts[0])]

    def read_member(self, member: dict, scalars: dict, offset: int):
        offset += int(member.get("offset", 0))
        base = self.nodes[member["baseType"]]
        if base["kind"] != "DIBasicType" or member["size"] == base["size"]:
            return self.read(member["baseType"], scalars, offset)
        word = self.read(member["baseType"], scalars, offset // 32 * 32)
        return word if word is None else word >> offset % 32 & (1 << int(member["size"])) - 1
