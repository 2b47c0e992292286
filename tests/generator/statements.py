"""Random statements.

Only a whole statement or the last term of a condition has side effects, every variable is initialized, and every loop
counts to a small bound. In a portable program no argument aliases another or has a side effect, since DXC's two back
ends treat those differently.
"""

from contextlib import contextmanager
from dataclasses import dataclass

from expressions import Expressions, Variable
from shader_types import BOOL, INTEGER_BITS, UINT, Array, Matrix, Numeric, Struct, contains, declaration, leaves

THREADS = 8
STATEMENT_BUDGET = 150  # of a function, counting each turn of its loops and all that it calls
SCRATCH_WORDS = 4
RECORD = Struct("Record", (Numeric("uint", 4), Array(Numeric("int"), 4)))


@dataclass(frozen=True)
class Function:
    name: str
    result: object
    parameters: tuple  # of a direction and a type
    cost: int


class Statements(Expressions):
    def __init__(self, random):
        super().__init__(random)
        self.is_portable = self.chance(0.65)
        self.lines, self.functions, self.structs = [], [], [RECORD]
        self.serial = self.cost = self.nesting = self.static_count = self.global_count = 0
        self.turns = 1
        self.exits = ()  # break and continue, where they are allowed
        self.result = None  # of the function, unless it may not return early
        self.simple_statements = [self.declare, *[self.assign] * 3, self.observe, self.use_memory, self.call, self.call]
        self.nested_statements = [*[self.branch] * 3, self.loop, self.loop, self.switch]

    def name(self, stem):
        self.serial += 1
        return f"{stem}{self.serial}"

    def write(self, text):
        self.lines.append("    " * self.nesting + text)

    @contextmanager
    def block(self, head, tail="}", exits=None):
        saved = len(self.variables), len(self.buffers), self.exits
        self.exits = self.exits if exits is None else exits
        self.write(f"{head} {{")
        self.nesting += 1
        yield
        self.nesting -= 1
        self.write(tail)
        del self.variables[saved[0] :], self.buffers[saved[1] :]
        self.exits = saved[2]

    def numeric_type(self):
        return Numeric(self.random.choice(self.kinds), self.random.choice((1, 1, 1, 2, 3, 4)))

    def any_type(self, may_be_array=True):
        roll = self.random.random()
        if roll < 0.2 and may_be_array:
            array = Array(self.any_type(self.chance(0.3)), self.random.randint(1, 4))
            return array if len(leaves(array)) <= 12 else self.numeric_type()
        if roll < 0.35:
            return self.random.choice(self.structs)
        return Matrix(self.random.randint(2, 3), self.random.randint(2, 4)) if roll < 0.42 else self.numeric_type()

    def value(self, type_, depth=2):
        if not isinstance(type_, Numeric) and (self.chance(0.5) or not self.place(type_, 0)):
            return self.initializer(type_, lambda leaf: self.of(leaf, 1))
        return self.of(type_, depth)

    def declare(self, type_=None, value=None):
        variable = Variable(self.name("v"), type_ or self.any_type())
        if variable.type == RECORD and not value and self.chance(0.7):
            value = f"records[{self.index(THREADS, 1)}]"
        self.write(f"{declaration(variable.type, variable.name)} = {value or self.value(variable.type)};")
        self.variables.append(variable)
        return variable

    def assign(self):
        writable = [variable for variable in self.variables if variable.is_writable]
        type_ = self.random.choice(writable).type
        if self.chance(0.8):
            type_ = self.random.choice(leaves(type_))[1]
            type_ = Numeric(type_.kind, self.random.randint(1, type_.size))
        is_integer = isinstance(type_, Numeric) and type_.kind in INTEGER_BITS
        operator = self.random.choice(("=", "=", "+=", "^=", "*=", "-=", "<<=", ">>=")) if is_integer else "="
        converts = isinstance(type_, Numeric) and operator == "=" and self.chance(0.3)
        value = self.convertible(type_, 2) if converts else self.of(type_, 3)
        self.write(f"{self.place(type_, 1, writable)} {operator} {value};")

    def note_value(self, text, type_):
        for path, leaf in leaves(type_):
            lanes = [f"{text}{path}.{lane}" for lane in "xyzw"[: leaf.size]] if leaf.size > 1 else [text + path]
            is_wide = INTEGER_BITS.get(leaf.kind) == 64
            lanes = [f"(uint)({lane} + ({lane} >> 32))" if is_wide else f"(uint)(int){lane}" for lane in lanes]
            self.write(f"note({' + '.join(f'{lane} * {2 * i + 1}u' for i, lane in enumerate(lanes))});")

    def observe(self):
        type_ = self.numeric_type()
        self.note_value(self.declare(type_).name, type_)

    def use_memory(self):
        first, second = (f"scratch[thread * {SCRATCH_WORDS}u + {self.index(SCRATCH_WORDS, 1)}]" for _ in range(2))
        if self.chance(0.2):
            name = self.name("buffer")
            self.write(f"StructuredBuffer<uint> {name} = {self.random.choice(self.buffers)};")
            self.buffers.append(name)
        elif self.chance(0.2):
            operation = self.random.choice(("Add", "Xor", "Max", "Exchange"))
            self.write(f"Interlocked{operation}({first}, {self.of(UINT, 1)}, {self.declare(UINT).name});")
        else:
            self.write(f"{first} += {self.of(UINT, 1)};")
        self.declare(UINT, second)

    def input_argument(self, type_):
        is_counter = isinstance(type_, Numeric) and type_.kind in INTEGER_BITS and not self.is_portable
        place = is_counter and self.chance(0.5) and self.place(type_, 0, self.writable_variables())
        if place:
            steps = (f"{place}++", f"--{place}") if type_.size == 1 else ()  # DXC's SPIR-V cannot step a swizzle
            return self.random.choice((*steps, f"({place} += {self.literal(type_)})"))
        if isinstance(type_, (Struct, Array)):  # DXC's DXIL reinterprets the bits of a struct that is cast in a call
            return self.place(type_, 1) or self.declare(type_).name
        return self.of(type_, 1)

    def writable_variables(self):
        """Those that a call may change through its arguments."""
        first = self.global_count if self.is_portable else 0
        return [variable for variable in self.variables[first:] if variable.is_writable and not variable.is_bit_field]

    def output_argument(self, type_, taken):
        """`taken` has the roots of the variables that the call's other arguments may change."""
        statics = {variable.root for variable in self.variables[: self.static_count]}
        fitting = [v for v in self.writable_variables() if contains(v.type, type_)]
        fitting = [v for v in fitting if v.root not in taken] if self.is_portable else fitting
        variable = self.random.choice(fitting[-3:]) if fitting else self.declare(type_)
        place, aliases = self.place(type_, 0, [variable]), variable.root in taken | statics
        taken.add(variable.root)
        if not aliases:
            return place
        spare = self.declare(type_)
        taken.add(spare.root)
        return f"ALIAS({place}, {spare.name})"

    def call_text(self, function):
        """Declares what the arguments need."""
        self.cost += function.cost * self.turns
        taken = set()
        arguments = [self.input_argument(type_) if direction == "in" else self.output_argument(type_, taken)
                     for direction, type_ in function.parameters]
        return f"{function.name}({', '.join([self.random.choice(self.buffers), *arguments])})"

    def affordable(self):
        return [f for f in self.functions if self.cost + f.cost * self.turns < STATEMENT_BUDGET]

    def call(self):
        if self.affordable():
            function = self.random.choice(self.affordable())
            self.declare(function.result, self.call_text(function))

    def condition(self):
        functions = [function for function in self.affordable() if function.result == BOOL]
        if functions and self.chance(0.4):
            first, operator = self.of(BOOL, 1), self.random.choice(("&&", "||"))
            return f"{first} {operator} {self.call_text(self.random.choice(functions))}"
        return self.of(BOOL, 2) if self.chance(0.7) else f"({self.of(UINT, 1)} + thread) % 3u == 0u"

    def leave(self):
        ways = [*self.exits, *self.exits] + ([f"return {self.of(self.result, 1)};"] if self.result else [])
        if ways:
            self.write(self.random.choice(ways))

    def arm(self, most):
        self.statements(self.random.randint(0, most))
        if self.chance(0.3):
            self.leave()

    def branch(self):
        with self.block(f"{self.random.choice(('', '', '[branch] ', '[flatten] '))}if ({self.condition()})"):
            self.arm(3)
        if self.chance(0.4):
            with self.block("else"):
                self.arm(3)

    def switch(self):
        labels = [f"case {number}u:" for number in self.random.sample(range(5), self.random.randint(1, 4))]
        if self.chance(0.7):
            labels.insert(self.random.randint(0, len(labels)), "default:")
        with self.block(f"switch ({self.of(UINT, 1)} % 5u)", exits=(*self.exits, "break;")):
            for label in labels:
                with self.block(label):
                    self.arm(2)
                if self.chance(0.7) or label == labels[-1]:
                    self.write("break;")

    def loop(self):
        counter, turns = self.name("i"), self.random.randint(1, 4)
        bound = f"{turns}u" if self.chance(0.7) else f"{self.of(UINT, 1)} % {turns + 1}u"
        bound = self.declare(UINT, bound).name if "%" in bound else bound
        self.variables = [Variable(v.name, v.type, False) if v.name == bound else v for v in self.variables]
        self.turns *= turns
        hint = self.random.choice(("", "[loop] ", "UNROLL ", "UNROLL "))
        more = f" && ({self.condition()})" if self.chance(0.15) else ""
        head, tail = self.random.choice(
            [(f"for (; {counter} < {bound}{more}; {counter}++)", "}")] * 3
            + [(f"while ({counter}++ < {bound}{more})", "}"), ("do", f"}} while (++{counter} < {bound}{more});")]
        )
        self.write(f"uint {counter} = 0u;")
        self.variables.append(Variable(counter, UINT, False))
        self.counters.append(counter)
        with self.block(hint + head, tail, exits=("break;", "continue;")):
            self.statements(self.random.randint(1, 4))
            if self.chance(0.05):
                self.leave()
        self.counters.pop()
        self.turns //= turns

    def statements(self, count):
        for _ in range(count):
            self.cost += self.turns
            may_nest = self.nesting < 5 and self.cost + 8 * self.turns < STATEMENT_BUDGET
            self.random.choice(self.simple_statements + (self.nested_statements if may_nest else []))()
