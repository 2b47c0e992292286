"""The HLSL types that generated programs use."""

from dataclasses import dataclass, field
from functools import cache

INTEGER_BITS = {"int": 32, "uint": 32, "int16_t": 16, "uint16_t": 16, "int64_t": 64, "uint64_t": 64}
# Up to these, sums of a few products of whole numbers are exact.
FLOAT_LIMITS = {"float": 100, "half": 15, "double": 100}
COMMON_KINDS = ("int", "uint", "float", "bool")
OTHER_KINDS = ("int16_t", "uint16_t", "int64_t", "uint64_t", "half", "double")


@dataclass(frozen=True)
class Numeric:
    """A scalar, or a vector if `size` is above 1."""

    kind: str
    size: int = 1

    def __str__(self):
        return self.kind + (str(self.size) if self.size > 1 else "")


@dataclass(frozen=True)
class Matrix:
    rows: int
    columns: int

    def __str__(self):
        return f"float{self.rows}x{self.columns}"


@dataclass(frozen=True)
class Array:
    element: object
    length: int


@dataclass(frozen=True)
class Struct:
    name: str
    members: tuple = field(compare=False)

    def __str__(self):
        return self.name


UINT, INT, BOOL = Numeric("uint"), Numeric("int"), Numeric("bool")


def is_unsigned(kind):
    return kind.startswith("uint")


def converts_exactly(source, target):
    """Whether every value that a program gives to one kind has a defined value of the other, within its limit."""
    if target in FLOAT_LIMITS:
        return source == "bool" or FLOAT_LIMITS.get(source, float("inf")) <= FLOAT_LIMITS[target]
    return not (source in FLOAT_LIMITS and is_unsigned(target))


def declaration(type_, name):
    if isinstance(type_, Array):
        return declaration(type_.element, f"{name}[{type_.length}]")
    return f"{type_} {name}"


@cache
def parts(type_):
    """The suffix and the type of each member, element or row."""
    if isinstance(type_, Struct):
        return [(f".m{index}", member) for index, member in enumerate(type_.members)]
    if isinstance(type_, Array):
        return [(f"[{index}]", type_.element) for index in range(type_.length)]
    if isinstance(type_, Matrix):
        return [(f"[{index}]", Numeric("float", type_.columns)) for index in range(type_.rows)]
    return []


@cache
def leaves(type_):
    """The path and the type of each scalar or vector in a value."""
    if isinstance(type_, Numeric):
        return [("", type_)]
    return [(suffix + path, leaf) for suffix, part in parts(type_) for path, leaf in leaves(part)]


def scalar_kinds(type_):
    return [leaf.kind for _, leaf in leaves(type_) for _ in range(leaf.size)]


@cache
def contains(type_, wanted):
    """Whether members, indices and swizzles can lead from one type to the other."""
    if isinstance(type_, Numeric):
        return isinstance(wanted, Numeric) and type_.kind == wanted.kind and type_.size >= wanted.size
    return type_ == wanted or any(contains(part, wanted) for _, part in parts(type_))
