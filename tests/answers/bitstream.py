"""The table of types in LLVM 3.7's bitcode. A listing cannot show it, as today's LLVM forgets what pointers point to."""

from __future__ import annotations

import string
from collections.abc import Iterator

END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, UNABBREVIATED = range(4)
LITERAL, FIXED, VARIABLE, ARRAY, CHARACTER = range(5)
MODULE_BLOCK, TYPE_BLOCK = 8, 17
ALPHABET = string.ascii_lowercase + string.ascii_uppercase + string.digits + "._"
SIMPLE_TYPES = {2: "void", 3: "float", 4: "double", 5: "label", 10: "half", 16: "metadata"}
OPAQUE, INTEGER, POINTER, ARRAY_TYPE, VECTOR, STRUCT, NAME, NAMED_STRUCT, FUNCTION = 6, 7, 8, 11, 12, 18, 19, 20, 21


class Bits:
    def __init__(self, data: bytes):
        self.data, self.position = data, 0

    def fixed(self, width: int) -> int:
        start, shift = divmod(self.position, 8)
        self.position += width
        return int.from_bytes(self.data[start:start + 9], "little") >> shift & (1 << width) - 1

    def variable(self, width: int) -> int:
        more, value = divmod(self.fixed(width), 1 << width - 1)
        return value | (self.variable(width) << width - 1 if more else 0)

    def enter(self, wanted: int, width: int) -> int:
        """Skips to a block within the current one, and returns the width of its abbreviations' numbers."""
        for _ in self.records(width):
            pass
        block, inner_width = self.variable(8), self.variable(4)
        self.position += -self.position % 32
        size = self.fixed(32)
        if block == wanted:
            return inner_width
        self.position += 32 * size
        return self.enter(wanted, width)

    def definition(self) -> tuple[int, int]:
        if self.fixed(1):
            return LITERAL, self.variable(8)
        kind = self.fixed(3)
        return kind, self.variable(5) if kind in (FIXED, VARIABLE) else 0

    def scalar(self, kind: int, value: int) -> int:
        if kind == CHARACTER:
            return ord(ALPHABET[self.fixed(6)])
        return value if kind == LITERAL else self.fixed(value) if kind == FIXED else self.variable(value)

    def abbreviated(self, fields: list[tuple[int, int]]) -> Iterator[int]:
        for kind, value in fields:
            if kind == ARRAY:
                yield from (self.scalar(*fields[-1]) for _ in range(self.variable(6)))
                return
            yield self.scalar(kind, value)

    def records(self, width: int) -> Iterator[list[int]]:
        """Up to the next start or end of a block."""
        abbreviations = []
        while (number := self.fixed(width)) not in (END_BLOCK, ENTER_BLOCK):
            if number == DEFINE_ABBREVIATION:
                abbreviations.append([self.definition() for _ in range(self.variable(5))])
            elif number == UNABBREVIATED:
                yield [self.variable(6), *(self.variable(6) for _ in range(self.variable(6)))]
            else:
                yield list(self.abbreviated(abbreviations[number - UNABBREVIATED - 1]))


def types_of(part: bytes) -> Iterator[str]:
    """Each type of a DXIL part, and the body of each named struct."""
    bits = Bits(part[part.index(b"BC\xc0\xde") + 4:])
    types, name = [], ""

    def listed(numbers: list[int]) -> str:
        return ", ".join(types[number] for number in numbers)

    for code, *values in bits.records(bits.enter(TYPE_BLOCK, bits.enter(MODULE_BLOCK, 2))):
        if code == NAME:
            name = "%" + bytes(values).decode(errors="replace")
        elif code in (NAMED_STRUCT, OPAQUE):
            types.append(name)
            yield f"{name} = {{{listed(values[1:])}}}"
        elif code in SIMPLE_TYPES:
            types.append(SIMPLE_TYPES[code])
        elif code == INTEGER:
            types.append(f"i{values[0]}")
        elif code == POINTER:
            types.append(types[values[0]] + (f" addrspace({values[1]})*" if values[1] else "*"))
        elif code in (ARRAY_TYPE, VECTOR):
            types.append(("[{} x {}]" if code == ARRAY_TYPE else "<{} x {}>").format(values[0], types[values[1]]))
        elif code == STRUCT:
            types.append(f"{{{listed(values[1:])}}}")
        elif code == FUNCTION:
            types.append(f"{types[values[1]]} ({listed(values[2:])})")
    yield from types
