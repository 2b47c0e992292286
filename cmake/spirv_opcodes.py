"""Writes the table of src/ir/opcodes.c from the SPIR-V grammar. Usage: spirv_opcodes.py GRAMMAR OUTPUT"""

import json
import pathlib
import sys
from typing import Any


def operand_layout(operands: list[dict[str, str]]) -> tuple[int, int, str]:
    """The bit mask of the leading operands that are literals, their number, and what follows them."""
    mask = 0
    for index, operand in enumerate(operands):
        kind, repeated = operand["kind"], operand.get("quantifier") == "*"
        is_id = kind.startswith("Id") or kind == "PairIdRefIdRef"
        if kind == "LiteralString":
            return mask, index, "TAIL_STRING_THEN_IDS" if operands[-1]["kind"] == "IdRef" else "TAIL_LITERALS"
        if kind in ("ImageOperands", "LiteralSpecConstantOpInteger"):
            return mask | 1 << index, index + 1, "TAIL_IDS"
        if kind == "MemoryAccess":
            return mask, index, "TAIL_MEMORY_ACCESS"
        if kind == "PairLiteralIntegerIdRef":
            return mask, index, "TAIL_CASES"
        if repeated:
            return mask, index, "TAIL_IDS" if is_id else "TAIL_LITERALS"
        mask |= (not is_id) << index
    return mask, len(operands), "TAIL_LITERALS"


def main() -> None:
    grammar, output = map(pathlib.Path, sys.argv[1:])
    instructions: dict[int, dict[str, Any]] = {}
    for instruction in json.loads(grammar.read_text())["instructions"]:
        instructions.setdefault(instruction["opcode"], instruction)
    rows = []
    for opcode, instruction in sorted(instructions.items()):
        operands = instruction.get("operands", [])
        kinds = [operand["kind"] for operand in operands]
        mask, fixed, tail = operand_layout([o for o in operands if not o["kind"].startswith("IdResult")])
        has_type, has_result = int("IdResultType" in kinds), int("IdResult" in kinds)
        rows.append(f'OPCODE({opcode}, "{instruction["opname"]}", {has_type}, {has_result}, {fixed}, {tail}, {mask})\n')
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("".join(rows))


main()
