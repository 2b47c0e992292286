"""What a SPIR-V module says, in sentences that do not depend on its ids or its order."""

from __future__ import annotations

import json
import struct
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# Compilers are free in these, unless they carry a decoration or a hint.
PLUMBING = {"Load", "Store", "AccessChain", "CompositeExtract", "CompositeInsert", "CompositeConstruct", "VectorShuffle",
            "Phi", "Label", "Branch", "BranchConditional", "Switch", "SelectionMerge", "LoopMerge", "Variable", "Bitcast",
            "CopyObject", "Function", "FunctionEnd", "FunctionParameter", "Return", "ReturnValue", "Undef", "Unreachable"}
DEBUG_SET = "NonSemantic.Shader.DebugInfo.100"


class Id(int):
    pass


@dataclass
class Instruction:
    name: str
    type: Id | None
    result: Id | None
    operands: list
    line: int = 0


class Grammar:
    def __init__(self, headers: Path):
        def read(name: str) -> dict:
            return json.loads((headers / f"spirv/unified1/{name}.grammar.json").read_text())

        core = read("spirv.core")
        self.instructions = {row["opcode"]: row for row in reversed(core["instructions"])}
        self.kinds = {row["kind"]: row for row in core["operand_kinds"]}
        self.enumerants = {kind: {int(str(item["value"]), 0): item for item in reversed(row.get("enumerants", []))}
                           for kind, row in self.kinds.items()}
        self.sets = {name: {row["opcode"]: row["opname"] for row in read(f"extinst.{name.lower()}")["instructions"]}
                     for name in ("GLSL.std.450", DEBUG_SET)}

    def operands(self, kind: str, words: list[int]) -> Iterator:
        """Takes one operand, with its parameters, from the front of the words."""
        category = self.kinds[kind]["category"]
        if kind == "LiteralString":
            text = struct.pack(f"<{len(words)}I", *words).split(b"\0")[0]
            del words[:len(text) // 4 + 1]
            yield text.decode(errors="replace")
        elif category == "Composite":
            for base in self.kinds[kind]["bases"]:
                yield from self.operands(base, words) if words else ()
        elif category in ("Id", "Literal"):
            yield Id(words.pop(0)) if category == "Id" else words.pop(0)
        else:
            word = words.pop(0)
            for value in [word] if category == "ValueEnum" else [1 << bit for bit in range(32) if word >> bit & 1]:
                # The headers may be newer than those that the answers were recorded with.
                item = self.enumerants[kind].get(value, {"enumerant": f"{kind}{value}"})
                yield item["enumerant"]
                for parameter in item.get("parameters", []):
                    yield from self.operands(parameter["kind"], words) if words else ()

    def instruction(self, opcode: int, words: list[int]) -> Instruction:
        row = self.instructions.get(opcode, {"opname": f"Op{opcode}"})
        instruction = Instruction(row["opname"][2:], None, None, [])
        for operand in row.get("operands", []):
            if operand["kind"] == "IdResultType":
                instruction.type = Id(words.pop(0))
            elif operand["kind"] == "IdResult":
                instruction.result = Id(words.pop(0))
            else:
                while words:
                    instruction.operands += self.operands(operand["kind"], words)
                    if operand.get("quantifier") != "*":
                        break
        instruction.operands += [Id(word) for word in words] if instruction.name == "SpecConstantOp" else words
        return instruction


class Module:
    def __init__(self, grammar: Grammar, code: bytes):
        self.grammar = grammar
        self.words = struct.unpack(f"<{len(code) // 4}I", code)
        self.globals: list[Instruction] = []
        self.code: list[Instruction] = []
        self.definitions: dict[int, Instruction] = {}
        self.names: dict[tuple, str] = {}
        self.decorations: dict[tuple, list[list]] = defaultdict(list)
        position, line = 5, 0
        while position < len(self.words):
            count, opcode = divmod(self.words[position], 1 << 16)
            instruction = grammar.instruction(opcode, list(self.words[position + 1:position + count]))
            position += count
            if instruction.name in ("Line", "NoLine"):
                line = instruction.operands[1] if instruction.operands else 0
            else:
                instruction.line = line = 0 if instruction.name == "Label" else line
                self.add(instruction)

    def add(self, instruction: Instruction) -> None:
        name, operands = instruction.name, instruction.operands
        place = tuple(operands[:2 if name.startswith("Member") else 1])
        self.definitions[instruction.result] = instruction
        if name in ("Name", "MemberName"):
            self.names[place] = operands[-1]
        elif "Decorate" in name:
            self.decorations[place].append(operands[len(place):])
        else:
            if name == "ExtInst":
                family = self.definitions[operands[0]].operands[0]
                instruction.name = self.grammar.sets.get(family, {}).get(operands[1], f"{family}.{operands[1]}")
                del operands[:2]
            (self.code if self.code or name == "Function" else self.globals).append(instruction)

    def marks(self, *place: int) -> str:
        return "".join(sorted(f" [{self.spell_all(words)}]" for words in self.decorations[place]))

    def name_of(self, variable: int) -> str:
        """Only the variables that a host or another stage looks for have names that matter."""
        decorations = {words[0]: words[1:] for words in self.decorations[variable,]}
        storage = self.definitions[variable].operands[0]
        if "BuiltIn" in decorations:
            return decorations["BuiltIn"][0]
        return storage if "Payload" in storage or storage.endswith(("NV", "KHR")) else self.names.get((variable,), storage)

    def type(self, id: int, outer: tuple = ()) -> str:
        definition, inside = self.definitions[id], (*outer, id)
        name, operands = definition.name.removeprefix("Type"), definition.operands
        if id in outer:
            return "itself"
        if name in ("Int", "Float"):
            return f"{'f' if name == 'Float' else 'i' if operands[1] else 'u'}{operands[0]}"
        if name in ("Vector", "Matrix"):
            return f"{self.type(operands[0])}x{operands[1]}"
        if name == "Struct":
            members = [self.type(member, inside) + self.marks(id, i) for i, member in enumerate(operands)]
            return f"{{{', '.join(members)}}}{self.marks(id)}"
        words = [self.type(word, inside) if self.is_type(word) else self.spell(word) for word in operands]
        return (f"{name}({' '.join(words)})" if words else name) + self.marks(id)

    def is_type(self, operand) -> bool:
        return isinstance(operand, Id) and operand in self.definitions and self.definitions[operand].name.startswith("Type")

    def number(self, constant: Instruction) -> str:
        kind = self.type(constant.type)
        form = {"f16": "e", "f32": "f", "f64": "d", "i8": "b", "i16": "h", "i32": "i", "i64": "q", "u64": "Q"}.get(kind, "I")
        value, = struct.unpack_from(f"<{form}", struct.pack(f"<{len(constant.operands)}I", *constant.operands))
        return f"{value:.{15 if form == 'd' else 6}g}" if kind[0] == "f" else str(value)

    def zero(self, id: int) -> str:
        definition = self.definitions[id]
        if definition.name in ("TypeVector", "TypeMatrix"):
            return f"({' '.join([self.zero(definition.operands[0])] * definition.operands[1])})"
        return {"TypeInt": "0", "TypeFloat": "0", "TypeBool": "False"}.get(definition.name, "Null")

    def spell(self, operand, depth: int = 0) -> str:
        """A computed value is spelled out to the given depth, and is `_` below it."""
        if not isinstance(operand, Id) or operand not in self.definitions:
            return "_" if isinstance(operand, Id) else str(operand)
        definition = self.definitions[operand]
        name, operands = definition.name, definition.operands
        if name.startswith("Type"):
            return self.type(operand)
        if name in ("Constant", "SpecConstant"):
            return self.number(definition) + self.marks(operand)
        if name == "ConstantNull":
            return self.zero(definition.type)
        if name.startswith(("Constant", "SpecConstant")):
            return name.split("Constant")[1].removeprefix("Composite") + (f"({self.spell_all(operands)})" if operands else "") + self.marks(operand)
        if name == "String":
            return repr(operands[0])
        if name == "Variable" and operands[0] not in ("Function", "Private"):
            return self.name_of(operand)
        if not depth or name in ("Label", "Phi", "Function", "Variable", "Undef"):
            return name if depth else "_"
        if name in ("Load", "Bitcast") and len(operands) == 1:
            return self.spell(operands[0], depth)
        if name in ("AccessChain", "CompositeExtract"):
            return ".".join(self.spell(word, depth) for word in operands)
        return f"{name}({self.spell_all(operands, depth - 1)})"

    def spell_all(self, operands: list, depth: int = 0) -> str:
        return " ".join(self.spell(operand, depth) for operand in operands)

    def requirements(self) -> Iterator[str]:
        yield f"version {self.words[1] >> 16}.{self.words[1] >> 8 & 255}"
        for item in self.globals:
            if item.name in ("Capability", "Extension", "MemoryModel") and item.operands != ["Shader"]:  # others imply it
                yield f"{item.name} {self.spell_all(item.operands)}"

    def modes(self) -> Iterator[str]:
        entries = {item.operands[1]: item.operands for item in self.globals if item.name == "EntryPoint"}
        yield from (f"entry {operands[2]}: {operands[0]}" for operands in entries.values())
        for item in self.globals:
            if item.name.startswith("ExecutionMode"):
                yield f"entry {entries[item.operands[0]][2]}: {self.spell_all(item.operands[1:])}"

    def variables(self) -> Iterator[str]:
        for item in self.globals:
            if item.name == "Variable" and item.operands[0] != "Private":
                pointee = self.definitions[item.type].operands[1]
                yield f"{item.operands[0]} {self.name_of(item.result)}{self.marks(item.result)}: {self.type(pointee)}"
            elif item.name.startswith("SpecConstant") and self.decorations[item.result,]:
                yield f"constant {self.spell(item.result)}: {self.type(item.type)}"

    def is_plumbing(self, item: Instruction) -> bool:
        has_hint = item.name not in ("Variable", "Function") and any(isinstance(word, str) for word in item.operands)
        return item.name in PLUMBING and not has_hint and "NonUniform" not in self.marks(item.result)

    def operations(self) -> Iterator[str]:
        for item in self.code:
            if not self.is_plumbing(item):
                kind = f": {self.type(item.type).split('(')[0]}" if item.type else ""
                yield f"{item.name}({self.spell_all(item.operands)}){self.marks(item.result)}{kind}"

    def results(self) -> Iterator[str]:
        for item in self.code:
            if item.name == "Store" or item.name.startswith("Atomic") or not (item.result or item.name in PLUMBING):
                yield f"{item.name}({self.spell_all(item.operands, 8)})"

    def counts(self) -> Iterator[str]:
        """Of the instructions that cost a driver something."""
        counted = Counter(item.name for item in self.code
                          if item.name not in PLUMBING or item.name in ("Load", "Store", "Variable", "LoopMerge", "SelectionMerge"))
        yield from (f"{count} {name}" for name, count in sorted(counted.items()))

    def moves(self) -> Iterator[str]:
        """The counts of the instructions that only hand values on."""
        counted = Counter(item.name for item in self.code if item.name.startswith(("Composite", "VectorShuffle", "Phi", "Copy")))
        yield from (f"{count} {name}" for name, count in sorted(counted.items()))

    def size(self) -> Iterator[str]:
        yield f"{len(self.code)} instructions"

    def lines(self) -> Iterator[str]:
        yield from (f"line {item.line}: {item.name}" for item in self.code if not self.is_plumbing(item))

    def debug(self) -> Iterator[str]:
        """The names, lines and sizes that a debugger shows."""
        def name_of(id: int) -> str:
            item = self.definitions[id]
            if item.name in ("DebugTypeVector", "DebugTypeArray", "DebugTypeMatrix"):
                return f"{name_of(item.operands[0])}[{self.spell_all(item.operands[1:])}]"
            return self.spell(item.operands[0]) if item.operands else item.name

        # Of each instruction, the operand that is a type, and those that are numbers.
        shown = {"DebugTypeBasic": (None, [1, 2]), "DebugTypeMember": (1, [3, 5, 6]), "DebugTypeComposite": (None, [1, 3]),
                 "DebugLocalVariable": (1, [3, 7]), "DebugGlobalVariable": (1, [3]), "DebugFunction": (None, [3])}
        for item in self.globals:
            if item.name in shown:
                kind, numbers = shown[item.name]
                words = self.spell_all([word for i, word in enumerate(item.operands) if i in (0, *numbers)])
                yield f"{item.name} {words}" + (f": {name_of(item.operands[kind])}" if kind else "")

    def interface(self) -> Iterator[str]:
        for topic in self.requirements, self.modes, self.variables:
            yield from topic()
