"""Random HLSL programs: functions, statements and the test file around them.

Only a whole statement or the last term of a condition has side effects, so the order of evaluation never matters.
Every variable is initialized, no argument aliases another, and every loop counts to a small bound.
"""

from contextlib import contextmanager
from dataclasses import dataclass
from random import Random

from expressions import INPUT_COUNT, Expressions, Variable
from shader_types import BOOL, KINDS, UINT, Array, Matrix, Numeric, Struct, declaration, leaves

THREADS = 8
STATEMENT_BUDGET = 150  # of a function, counting each turn of its loops and all that it calls
SCRATCH_WORDS = 4

PRELUDE = """// DXC gives some unrolled loops' counters, and some uses of a null struct, the wrong value.
#ifdef REFERENCE_COMPILER
#define UNROLL
#define ZERO (thread >> 8)
#else
#define UNROLL [unroll]
#define ZERO 0
#endif
struct Record {{ uint4 m0; int m1[4]; }};
StructuredBuffer<uint> input;        //! buffer input {input}
StructuredBuffer<uint> other_input;  //! buffer other_input {other_input}
StructuredBuffer<Record> records;    //! buffer records {records}
RWStructuredBuffer<uint> scratch;    //! buffer scratch 0*{scratch}
RWStructuredBuffer<uint> output;     //! buffer output 0*{output}
//! agree output
static uint thread, trace;
void note(uint value) {{ trace = (trace ^ value ^ (trace >> 13)) * 16777619u + 1u; }}
"""
RECORD = Struct("Record", (Numeric("uint", 4), Array(Numeric("int"), 4)))


@dataclass(frozen=True)
class Function:
    name: str
    result: object
    parameters: tuple  # of a direction and a type
    cost: int


class Program(Expressions):
    def __init__(self, seed):
        super().__init__(Random(seed))
        self.prefix = f"p{seed}_"
        self.lines, self.functions, self.structs = [], [], [RECORD]
        self.serial = self.cost = self.nesting = self.global_count = 0
        self.turns = 1
        self.result = None
        self.exits = ()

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
        return Numeric(self.random.choice((*KINDS, "uint")), self.random.choice((1, 1, 1, 2, 3, 4)))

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
        is_integer = isinstance(type_, Numeric) and type_.kind in ("int", "uint")
        operator = self.random.choice(("=", "+=", "^=", "*=", "-=")) if is_integer else "="
        self.write(f"{self.place(type_, 1, writable)} {operator} {self.of(type_, 3)};")

    def note_value(self, text, type_):
        for path, leaf in leaves(type_):
            lanes = [f"(uint)(int)({text}{path}).{lane}" for lane in "xyzw"[: leaf.size]]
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
            self.write(f"InterlockedAdd({first}, {self.of(UINT, 1)});")
        else:
            self.write(f"{first} += {self.of(UINT, 1)};")
        self.declare(UINT, second)

    def call_text(self, function):
        """Declares what the arguments need. Each variable is written through one argument at most."""
        self.cost += function.cost * self.turns
        free = [variable for variable in self.variables[self.global_count :] if variable.is_writable]
        arguments = []
        for direction, type_ in function.parameters:
            if direction == "in":
                arguments.append(self.of(type_, 1) or self.declare(type_).name)
                continue
            variable = self.random.choice(free) if free else None
            place = variable and self.place(type_, 0, [variable])
            arguments.append(place or self.declare(type_).name)
            free = [other for other in free if other != variable]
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
        self.write(self.random.choice((*self.exits, *self.exits, f"return {self.of(self.result, 1)};")))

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
        simple = [self.declare, *[self.assign] * 3, self.observe, self.use_memory, self.call, self.call]
        nested = [self.branch, self.branch, self.branch, self.loop, self.loop, self.switch]
        for _ in range(count):
            self.cost += self.turns
            may_nest = self.nesting < 5 and self.cost + 8 * self.turns < STATEMENT_BUDGET
            self.random.choice(simple + nested if may_nest else simple)()

    def function(self, name, result, parameters):
        self.result, self.cost = result, 1
        variables = [Variable(self.name("a"), type_) for _, type_ in parameters]
        spelled = [f"{way} {declaration(v.type, v.name)}" for (way, _), v in zip(parameters, variables)]
        with self.block(f"{result} {name}({', '.join(['StructuredBuffer<uint> source', *spelled])})"):
            self.buffers.append("source")
            for (direction, _), variable in zip(parameters, variables):
                if direction == "out":
                    self.write(f"{variable.name} = {self.declare(variable.type).name};")
                self.variables.append(variable)
            self.declare(UINT, f"source[thread + {self.random.randrange(INPUT_COUNT - THREADS)}u]")
            self.statements(self.random.randint(2, 7))
            for variable in self.random.sample(self.variables, 2):
                self.note_value(variable.name, variable.type)
            self.write(f"return {self.of(result, 2)};")
        self.functions.append(Function(name, result, parameters, self.cost))

    def add_globals(self):
        members = tuple(self.any_type() for _ in range(self.random.randint(1, 3)))
        self.structs.append(Struct(f"{self.prefix}Struct", members))
        fields = " ".join(f"{declaration(member, f'm{index}')};" for index, member in enumerate(members))
        self.write(f"struct {self.prefix}Struct {{ {fields} }};")
        table = Array(self.numeric_type(), self.random.randint(2, 6))
        for type_, is_writable in ((table, False), (self.any_type(), True), (self.any_type(), True)):
            variable = Variable(self.name(f"{self.prefix}g"), type_, is_writable)
            qualifiers = "static" if is_writable else "static const"
            self.write(f"{qualifiers} {declaration(type_, variable.name)} = {self.initializer(type_, self.literal)};")
            self.variables.append(variable)
        self.global_count = len(self.variables)

    def text(self):
        self.add_globals()
        for _ in range(self.random.randint(0, 3)):
            ways = self.random.choices(("in", "in", "inout", "out"), k=self.random.randint(0, 3))
            result = BOOL if self.chance(0.3) else self.any_type(may_be_array=False)
            self.function(self.name(f"{self.prefix}f"), result, tuple((way, self.any_type()) for way in ways))
        self.function(f"{self.prefix}main", UINT, ())
        return "\n".join(self.lines)


def test_file(seeds):
    """A shader test in which each thread runs each seed's program, and writes one word for it."""
    data = Random(0)

    def words(count):
        return " ".join(str(data.getrandbits(data.choice((2, 5, 32)))) for _ in range(count))

    sizes = {"scratch": THREADS * SCRATCH_WORDS, "output": THREADS * len(seeds)}
    text = PRELUDE.format(input=words(INPUT_COUNT), other_input=words(INPUT_COUNT), records=words(8 * THREADS), **sizes)
    text += "".join(f"\n{Program(seed).text()}\n" for seed in seeds)
    text += f"\n[numthreads({THREADS}, 1, 1)]\nvoid main(uint index : SV_GroupIndex) {{\n    thread = index;\n"
    for position, seed in enumerate(seeds):
        text += f"    trace = 0u;\n    note(p{seed}_main(input));\n    output[{position * THREADS}u + index] = trace;\n"
    return text + "}\n"
