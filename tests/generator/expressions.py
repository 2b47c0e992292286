"""Random expressions with no side effects and exactly one right value.

Integers wrap, divisors are small and positive, and indices are in range. Every float is a whole number small enough
that no operation on it rounds, so neither fusing nor regrouping can change a result.
"""

from dataclasses import dataclass

from shader_types import BOOL, KINDS, UINT, Array, Matrix, Numeric, Struct, contains, leaves, parts

FLOAT_LIMIT = 100
INPUT_COUNT = 64


@dataclass(frozen=True)
class Variable:
    name: str
    type: object
    is_writable: bool = True


class Expressions:
    def __init__(self, random):
        self.random = random
        self.variables = []
        self.counters = []  # of the loops that are open
        self.buffers = ["input", "other_input"]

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
        small = self.random.choice((0, 1, 1, 2, -1, self.random.randint(-9, 40)))
        if type_.kind == "uint":
            return f"{self.random.getrandbits(32) if self.chance(0.15) else small & 0xFFFFFFFF}u"
        return {"int": f"int({small})", "float": f"({small}.0f)", "bool": "true" if small & 1 else "false"}[type_.kind]

    def initializer(self, type_, make):
        return "{" + ", ".join(make(leaf) for _, leaf in leaves(type_)) + "}"

    def of(self, type_, depth):
        """An expression of any type but an array, which can only be a place."""
        if not isinstance(type_, Numeric):
            return self.composite(type_, depth)
        if depth <= 0 or self.chance(0.15):
            return (self.chance(0.8) and self.place(type_, depth)) or self.literal(type_)
        if self.chance(0.3):
            return self.random.choice((self.conversion, self.selection, self.construction))(type_, depth - 1)
        make = {"float": self.real, "bool": self.logical}.get(type_.kind, self.integer)
        return make(type_, depth - 1)

    def composite(self, type_, depth):
        place = self.place(type_, depth)
        if place and (isinstance(type_, Array) or self.chance(0.85)):
            return place
        if not isinstance(type_, Matrix):
            return None if isinstance(type_, Array) else f"({type_})ZERO"
        if depth > 0 and self.chance(0.3):
            return f"transpose({self.composite(Matrix(type_.columns, type_.rows), depth - 1)})"
        return f"{type_}({', '.join(self.of(row, depth - 1) for _, row in parts(type_))})"

    def conversion(self, type_, depth):
        source = Numeric(self.random.choice(KINDS), type_.size)
        value = self.of(source, depth)
        if type_.kind == "float" and source.kind in ("int", "uint"):
            value = f"({value} & {source.kind}(63))"
        elif type_.kind == "uint" and source.kind == "float":
            value = f"abs({value})"
        return f"(({type_}){value})"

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

    def integer(self, type_, depth):
        if type_ == UINT and self.chance(0.2):
            return f"{self.random.choice(self.buffers)}[{self.index(INPUT_COUNT, depth + 1)}]"
        forms = ["(A + B)", "(A - B)", "(A * B)", "(A & B)", "(A | B)", "(A ^ B)", "(~A)", "(A << (B & K(31)))"]
        forms += ["(A >> (B & K(31)))", "(A / ((B & K(7)) + K(1)))", "((A & K(1023)) % ((B & K(7)) + K(1)))"]
        forms += ["min(A, B)", "max(A, B)", "clamp(A, K(3), K(70))"]
        unsigned = ["countbits(A)", "reversebits(A)", "firstbitlow(A)"]
        forms += unsigned if type_.kind == "uint" else ["(-A)", "abs(A >> 1)"]
        return self.fill(self.random.choice(forms), type_, depth)

    def real(self, type_, depth):
        if self.chance(0.25):
            other = Numeric("float", self.random.randint(2, 4))
            right = other if type_.size == 1 else Matrix(other.size, type_.size)
            value = f"{'dot' if type_.size == 1 else 'mul'}({self.of(other, depth)}, {self.of(right, depth)})"
        else:
            forms = ["A + B", "A - B", "A * B", "A * B + A", "mad(A, B, B)", "floor(A * 0.25f)", "A * 2.0f * 3.0f"]
            forms += ["-A", "abs(A)", "min(A, B)", "max(A, B)", "saturate(A)", "step(A, B)", "lerp(A, B, saturate(A))"]
            value = self.fill(self.random.choice(forms), type_, depth)
        return f"clamp({value}, -{FLOAT_LIMIT}.0f, {FLOAT_LIMIT}.0f)"

    def logical(self, type_, depth):
        if self.chance(0.6):
            operator = self.random.choice(("<", "<=", ">", ">=", "==", "!="))
            return self.fill(f"(A {operator} B)", Numeric(self.random.choice(KINDS[:3]), type_.size), depth)
        if type_ == BOOL and self.chance(0.25):
            return f"{self.random.choice(('any', 'all'))}({self.of(Numeric('bool', self.random.randint(2, 4)), depth)})"
        forms = ["(A && B)", "(A || B)"] if type_ == BOOL else ["and(A, B)", "or(A, B)"]
        return self.fill(self.random.choice([*forms, "(!A)", "(A != B)"]), type_, depth)

    def fill(self, form, type_, depth):
        """Replaces A and B with expressions, and K with the scalar type."""
        form = form.replace("K", type_.kind).replace("A", "{0}").replace("B", "{1}")
        return form.format(self.of(type_, depth), self.of(type_, depth) if "{1}" in form else "")
