"""Writes the names of SPIR-V's enumerants and extended instructions as C. Usage: GRAMMAR_FOLDER OUTPUT"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path

ENUMERATIONS = {
    "BuiltIn": "builtin_name",
    "ImageFormat": "image_format_name",
    "ExecutionMode": "execution_mode_name",
    "Capability": "capability_name",
}
INSTRUCTION_SETS = {"glsl.std.450": "glsl_instruction_name", "opencl.std.100": "opencl_instruction_name"}


def function(name: str, pairs: Iterable[tuple[int, str]]) -> str:
    names: dict[int, str] = {}
    for value, text in pairs:
        # Of several names for one value, the Khronos one is today's.
        if value not in names or text.endswith("KHR") and names[value].endswith(("NV", "EXT")):
            names[value] = text
    cases = "".join(f'    case {value}: return "{text}";\n' for value, text in names.items())
    return (
        f"const char *{name}(uint32_t value) {{\n    switch (value) {{\n{cases}    default: return NULL;\n    }}\n}}\n"
    )


def main(folder: Path, output: Path) -> None:
    kinds = {
        kind["kind"]: kind for kind in json.loads((folder / "spirv.core.grammar.json").read_text())["operand_kinds"]
    }
    functions = [
        function(name, ((item["value"], item["enumerant"]) for item in kinds[kind]["enumerants"]))
        for kind, name in ENUMERATIONS.items()
    ]
    for instruction_set, name in INSTRUCTION_SETS.items():
        grammar = json.loads((folder / f"extinst.{instruction_set}.grammar.json").read_text())
        functions.append(function(name, ((item["opcode"], item["opname"]) for item in grammar["instructions"])))
    output.write_text('#include "ir/names.h"\n\n#include <stddef.h>\n\n' + "\n".join(functions))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
