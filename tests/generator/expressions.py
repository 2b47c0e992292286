"""Random expressions with no side effects and exactly one right value.

Integers wrap, a divisor that may be zero is guarded, and indices are in range. Every float is a whole number small
enough that no operation on it rounds, so neither fusing nor regrouping can change a result.
"""

import re
from dataclasses import dataclass

from shader_types import (BOOL, COMMON_KINDS, FLOAT_LIMITS, INTEGER_BITS, OTHER_KINDS, UINT, Array, Matrix, Numeric,
                          Struct, contains, converts_exactly, is_unsigned, leaves, parts, scalar_kinds)

INPUT_COUNT = 64
UNTYPED = ("3", "(-7)", "200", "0x7fff", "1", "(-1)", "70000", "0x80000000", "4000000000")
SUFFIXES = {"uint": "u", "int64_t": "ll", "uint64_t": "ull", "float": ".0f", "half": ".0h", "double": ".0l"}


@dataclass(frozen=True)
class Variable:
    name: str
    type: object
    is_writable: bool = True
    is_bit_field: bool = False

    @property
    def root(self):
        return re.match(r"\W*(\w+)", self.name)[1]


def number(kind, value):
    if kind == "bool":
        return "true" if value & 1 else "false"
    if is_unsigned(kind):
        value %= 1 << INTEGER_BITS[kind]
    text = f"{value}{SUFFIXES[kind]}" if kind in SUFFIXES else f"{kind}({value})"
    return f"({text})" if text.startswith("-") else text


def within_limit(kind, value):
    return f"clamp({value}, {number(kind, -FLOAT_LIMITS[kind])}, {number(kind, FLOAT_LIMITS[kind])})"


def wrapped(kind, value):
    return f"WRAPPED({kind}, {value})" if kind in INTEGER_BITS and not is_unsigned(kind) else value


class Expressions:
    def __init__(self, random):
        self.random = random
        # A few kinds to a program, so that its expressions find variables of their type.
        self.kinds = (*COMMON_KINDS, "uint", *random.sample(OTHER_KINDS, random.choice((0, 1, 2, 3))))
        self.variables = []
        self.counters = []  # of the loops that are open
        self.buffers = ["input", "other_input"]
        self.overloads = []  # of a function's name and the types that it may be given

    def chance(self, probability):
        return self.random.random() < probability

    def index(self, length, depth):
        if self.counters and self.chance(0.5):
            return f"{self.random.choice(self.counters)} % {length}u"
        if depth > 0 and self.chance(0.35):
            return f"{self.of(UINT, depth - 1)} % {length}u"
        return str(self.random.randrange(length))

    def swizzle(self, source, wanted, depth):
        if source.size == 1 or (source == wanted and self.chance(0.6)):
            return ""
        if wanted.size == 1 and self.chance(0.3):
            return f"[{self.index(source.size, depth)}]"
        return "." + "".join(self.random.sample("xyzw"[: source.size], wanted.size))

    def path(self, source, wanted, depth):
        if isinstance(source, Numeric):
            return self.swizzle(source, wanted, depth)
        if source == wanted:
            return ""
        if isinstance(source, Matrix) and self.chance(0.3):
            cells = [f"_m{row}{column}" for row in range(source.rows) for column in range(source.columns)]
            return "." + "".join(self.random.sample(cells, wanted.size))
        suffix, part = self.random.choice([pair for pair in parts(source) if contains(pair[1], wanted)])
        if not isinstance(source, Struct):
            suffix = f"[{self.index(len(parts(source)), depth)}]"
        return suffix + self.path(part, wanted, depth)

    def place(self, type_, depth, among=None):
        """A part of some variable, or None if none has one of this type."""
        found = [v for v in (self.variables if among is None else among) if contains(v.type, type_)]
        if not found:
            return None
        variable = self.random.choice(found[-6:] if self.chance(0.6) else found)
        return variable.name + self.path(variable.type, type_, depth)

    def literal(self, type_):
        if type_.size > 1:
            lanes = [self.literal(Numeric(type_.kind)) for _ in range(type_.size)]
            return f"({lanes[0]}).{'x' * type_.size}" if self.chance(0.3) else f"{type_}({', '.join(lanes)})"
        if type_.kind in INTEGER_BITS and self.chance(0.15):
            bits = INTEGER_BITS[type_.kind]
            return number(type_.kind, self.random.getrandbits(bits) - (1 << bits - 1) | 1)
        return number(type_.kind, self.random.choice((0, 1, 1, 2, -1, self.random.randint(-9, 15))))

    def initializer(self, type_, make):
        return "{" + ", ".join(make(leaf) for _, leaf in leaves(type_)) + "}"

    def of(self, type_, depth):
        """An expression of any type but an array, which can only be a place."""
        if not isinstance(type_, Numeric):
            return self.composite(type_, depth)
        if depth <= 0 or self.chance(0.15):
            return (self.chance(0.8) and self.place(type_, depth)) or self.literal(type_)
        if self.chance(0.35):
            makers = (self.conversion, self.conversion, self.selection, self.construction, self.flat_cast, self.generic)
            return self.random.choice(makers)(type_, depth - 1) or self.conversion(type_, depth - 1)
        make = self.real if type_.kind in FLOAT_LIMITS else self.logical if type_.kind == "bool" else self.integer
        return make(type_, depth - 1)

    def composite(self, type_, depth):
        place = self.place(type_, depth)
        if isinstance(type_, Array):
            return place
        if depth > 0 and self.chance(0.25):
            place = self.flat_cast(type_, depth - 1) or place
        if place and self.chance(0.85):
            return place
        if isinstance(type_, Struct):
            return f"(({type_}){self.of(BOOL, depth - 1) if self.chance(0.5) else 'ZERO'})"
        if depth > 0 and self.chance(0.3):
            first, inner = self.composite(type_, depth - 1), self.random.randint(2, 3)
            factors = (self.composite(Matrix(*size), 0) for size in ((type_.rows, inner), (inner, type_.columns)))
            second = self.random.choice((self.composite(type_, 0), self.of(Numeric("float"), 0)))
            forms = (f"{first} * {second}", f"{first} - {second}", f"mul({', '.join(factors)})")
            return within_limit("float", self.random.choice(forms))
        if depth > 0 and self.chance(0.3):
            return f"transpose({self.composite(Matrix(type_.columns, type_.rows), depth - 1)})"
        return f"{type_}({', '.join(self.of(row, depth - 1) for _, row in parts(type_))})"

    def convertible(self, type_, depth):
        """An expression of any kind, with a value that the type can hold."""
        source = Numeric(self.random.choice(self.kinds), type_.size)
        value = self.of(source, depth)
        if converts_exactly(source.kind, type_.kind):
            return value
        if source.kind in INTEGER_BITS:
            return f"({value} & {number(source.kind, 15)})"
        return f"min(abs({value}), {number(source.kind, 15)})"

    def conversion(self, type_, depth):
        value = self.convertible(type_, depth)
        return f"(({type_}){value})" if self.chance(0.7) else f"{type_}({value})"

    def flat_cast(self, type_, depth):
        """The leading scalars of an array, struct or matrix, or None if no variable has fitting ones."""
        wanted = scalar_kinds(type_)

        def fits(source):
            if isinstance(source, Matrix) and isinstance(type_, Matrix):
                return source.rows >= type_.rows and source.columns >= type_.columns
            if isinstance(source, Numeric) or (isinstance(source, Matrix) and len(wanted) > 1):
                return False
            kinds = scalar_kinds(source)
            return len(kinds) >= len(wanted) and all(map(converts_exactly, kinds, wanted))

        found = [variable.name for variable in self.variables if fits(variable.type)]
        return f"(({type_}){self.random.choice(found)})" if found else None

    def generic(self, type_, depth):
        """A use of one of the prelude's templates, or of an overloaded function."""
        if type_ == UINT and self.chance(0.6):
            name, types = self.random.choice(self.overloads)
            argument = self.random.choice(types)
            return f"{name}(({argument}){self.of(argument, depth)})"
        if type_.size == 1 and self.chance(0.3):
            return f"last_of({self.of(Numeric(type_.kind, self.random.randint(2, 4)), depth)})"
        first, second = self.of(type_, depth), self.of(type_, depth)
        if type_.kind != "bool" and self.chance(0.3):
            return f"(box<{type_}>({first}) + box<{type_}>({second})).get()"
        return f"choose<{type_}>({self.of(BOOL, depth)}, {first}, {second})"

    def selection(self, type_, depth):
        choices = self.of(type_, depth), self.of(type_, depth)
        if self.chance(0.5):
            return f"({self.of(BOOL, depth)} ? {choices[0]} : {choices[1]})"
        return f"select({self.of(Numeric('bool', type_.size), depth)}, {choices[0]}, {choices[1]})"

    def construction(self, type_, depth):
        if type_.size == 1 or self.chance(0.4):
            source = Numeric(type_.kind, self.random.randint(2, 4))
            return f"({self.of(source, depth)}).{''.join(self.random.choices('xyzw'[: source.size], k=type_.size))}"
        first = self.random.randint(1, type_.size - 1)
        halves = (self.of(Numeric(type_.kind, size), depth) for size in (first, type_.size - first))
        return f"{type_}({', '.join(halves)})"

    def division(self, type_, depth):
        """The divisor is often zero."""
        dividend, divisor = self.of(type_, depth), f"({self.of(type_, depth)} & {number(type_.kind, 3)})"
        if type_ == UINT and self.chance(0.5):
            return f"{self.random.choice(('quotient', 'remainder'))}({dividend}, {divisor})"
        # DXC's validator refuses a divisor that folds to zero.
        divisor = f"({divisor} + ({type_})opaque_zero)"
        operator = self.random.choice("/%") if is_unsigned(type_.kind) else "/"
        return f"({divisor} != {number(type_.kind, 0)} ? {dividend} {operator} {divisor} : {self.literal(type_)})"

    def untyped(self, depth):
        """An expression of literals without a suffix, whose type comes from where it is used."""
        first, second = (self.random.choice(UNTYPED) for _ in range(2))
        if depth > 0 and self.chance(0.4):
            return f"({self.of(BOOL, depth - 1)} ? {first} : {second})"
        return f"({first} {self.random.choice('+-*/&|')} {second})" if self.chance(0.5) else first

    def integer(self, type_, depth):
        if type_ == UINT and self.chance(0.2):
            return f"{self.random.choice(self.buffers)}[{self.index(INPUT_COUNT, depth + 1)}]"
        if type_.size == 1 and self.chance(0.08):
            return self.division(type_, depth)
        if self.chance(0.08):
            operator = self.random.choice(("+", "*", "&", "/", "<", ">="))
            right = self.untyped(depth) if operator != "/" else self.random.choice(UNTYPED[:4])
            return f"(({type_})({wrapped(type_.kind, self.of(type_, depth))} {operator} {right}))"
        if self.chance(0.1):
            others = [Numeric(kind, type_.size) for kind in self.kinds if kind in INTEGER_BITS]
            operator = self.random.choice("+-*&|^<>")
            left, right = (wrapped(each.kind, self.of(each, depth)) for each in (type_, self.random.choice(others)))
            return f"(({type_})({left} {operator} {right}))"
        forms = ["(A + B)", "(A - B)", "(A * B)", "(A & B)", "(A | B)", "(A ^ B)", "(~A)"]
        forms += ["(A << (B & K(255)))", "(A >> (B & K(255)))"]  # DXC folds a negative shift to the opposite one
        forms += ["(A / ((B & K(7)) + K(1)))", "((A & K(1023)) % ((B & K(7)) + K(1)))"]
        forms += ["min(A, B)", "max(A, B)", "clamp(A, K(3), K(70))", "mad(A, B, K(5))", "(A * 3 + 1)", "(A >> 3)"]
        forms += ["(A / K(8))", "(A * K(16) - B)", "((A << K(5)) >> K(5))", "((A + K(9)) + (B - K(4)))"]
        forms += [] if is_unsigned(type_.kind) else ["(-A)", "abs(A >> K(1))"]
        forms += ["sign(A)"] if type_.kind == "int" else []
        forms += ["countbits(A)", "reversebits(A)", "firstbitlow(A)", "firstbithigh(A)"] if type_.kind == "uint" else []
        return self.fill(self.random.choice(forms), type_, depth)

    def real(self, type_, depth):
        if type_.kind == "float" and self.chance(0.25):
            other = Numeric("float", self.random.randint(2, 4))
            right = other if type_.size == 1 else Matrix(other.size, type_.size)
            value = f"{'dot' if type_.size == 1 else 'mul'}({self.of(other, depth)}, {self.of(right, depth)})"
            return within_limit(type_.kind, value)
        forms = ["A + B", "A - B", "A * B", "A * B + A", "A * K(2) * K(3)", "-A", "abs(A)", "min(A, B)", "max(A, B)"]
        if type_.kind != "double":
            forms += ["mad(A, B, B)", "floor(A * K(0.25))", "saturate(A)", "step(A, B)", "lerp(A, B, saturate(A))"]
        return within_limit(type_.kind, self.fill(self.random.choice(forms), type_, depth))

    def logical(self, type_, depth):
        if self.chance(0.6):
            operator = self.random.choice(("<", "<=", ">", ">=", "==", "!="))
            kind = self.random.choice([kind for kind in self.kinds if kind != "bool"])
            operands = (self.of(Numeric(kind, type_.size), depth) for _ in range(2))
            return "(" + f" {operator} ".join(wrapped(kind, operand) for operand in operands) + ")"
        if type_ == BOOL and self.chance(0.25):
            return f"{self.random.choice(('any', 'all'))}({self.of(Numeric('bool', self.random.randint(2, 4)), depth)})"
        forms = ["(A && B)", "(A || B)"] if type_ == BOOL else ["and(A, B)", "or(A, B)"]
        return self.fill(self.random.choice([*forms, "(!A)", "(A != B)"]), type_, depth)

    def fill(self, form, type_, depth):
        """Replaces A and B with expressions, and K with the scalar type."""
        form = form.replace("K", type_.kind).replace("A", "{0}").replace("B", "{1}")
        return form.format(self.of(type_, depth), self.of(type_, depth) if "{1}" in form else "")
