"""The HLSL types that generated programs use."""

from dataclasses import dataclass

KINDS = ("int", "uint", "float", "bool")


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
    members: tuple

    def __str__(self):
        return self.name


UINT, BOOL = Numeric("uint"), Numeric("bool")


def declaration(type_, name):
    if isinstance(type_, Array):
        return declaration(type_.element, f"{name}[{type_.length}]")
    return f"{type_} {name}"


def parts(type_):
    """The suffix and the type of each member, element or row."""
    if isinstance(type_, Struct):
        return [(f".m{index}", member) for index, member in enumerate(type_.members)]
    if isinstance(type_, Array):
        return [(f"[{index}]", type_.element) for index in range(type_.length)]
    if isinstance(type_, Matrix):
        return [(f"[{index}]", Numeric("float", type_.columns)) for index in range(type_.rows)]
    return []


def leaves(type_, path=""):
    """The path and the type of each scalar or vector in a value."""
    if isinstance(type_, Numeric):
        return [(path, type_)]
    return [leaf for suffix, part in parts(type_) for leaf in leaves(part, path + suffix)]


def contains(type_, wanted):
    """Whether members, indices and swizzles can lead from one type to the other."""
    if isinstance(type_, Numeric):
        return isinstance(wanted, Numeric) and type_.kind == wanted.kind and type_.size >= wanted.size
    return type_ == wanted or any(contains(part, wanted) for _, part in parts(type_))
