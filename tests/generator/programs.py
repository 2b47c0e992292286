"""Random HLSL programs: types, globals and functions, and the test file around them."""

import pathlib
from random import Random

from expressions import INPUT_COUNT, Variable, number
from shader_types import BOOL, INT, INTEGER_BITS, UINT, Array, Matrix, Numeric, Struct, declaration, leaves, parts
from statements import SCRATCH_WORDS, THREADS, Function, Statements

PRELUDE = pathlib.Path(__file__).with_name("prelude.hlsli").read_text()
BLOCK_WORDS = 80  # more than any layout gives to a struct in a buffer

# An argument's kind, the parameter that it prefers, and the one that it prefers it to.
OVERLOAD_RANKS = (("int16_t", "int", "float"), ("uint16_t", "uint", "half"), ("half", "float", "int"),
                  ("float", "double", "int"), ("uint", "uint64_t", "float"), ("int", "int64_t", "double"),
                  ("int", "int", "uint"), ("uint", "uint", "int"), ("float", "float", "half"), ("bool", "bool", "int"))


class Program(Statements):
    def __init__(self, seed):
        super().__init__(Random(seed))
        self.prefix = f"p{seed}_"
        self.unset = []  # the globals that the main function must give a value first
        self.arrays = []  # in which each thread has an element
        self.add_globals()
        for _ in range(self.random.randint(0, 3)):
            self.add_function()
        self.add_main()

    def add_struct(self, name, members, order="column_major "):
        """The first member's type may be the argument of a template."""
        orders = [order if isinstance(member, Matrix) and self.chance(0.7) else "" for member in members]
        fields = [f"{order}{declaration(member, f'm{i}')};" for i, (order, member) in enumerate(zip(orders, members))]
        if isinstance(members[0], Numeric) and self.chance(0.3):
            self.write(f"template <typename T> struct {name}Of {{ T m0; {' '.join(fields[1:])} }};")
            self.write(f"typedef {name}Of<{members[0]}> {name};")
        else:
            self.write(f"struct {name} {{ {' '.join(fields)} }};")
        return Struct(name, members)

    def add_overloads(self):
        name, size = f"{self.prefix}overloaded", self.random.randint(1, 3)
        argument, *kinds = self.random.choice(OVERLOAD_RANKS)
        parameters = [Numeric(kind, size) for kind in kinds] + [Numeric(kinds[0], 4)]
        for index, type_ in enumerate(self.random.sample(parameters, len(parameters))):
            self.write(f"uint {name}({type_} a) {{ return {index}u + 4u * (uint)(int)a.x; }}")
        self.overloads += [(name, [Numeric(argument, size), *parameters])] * 2
        self.overloads.append(("rank_of", [self.numeric_type() for _ in range(3)]))

    def add_enumeration(self):
        name, scope = f"{self.prefix}Choice", self.random.choice(("", "class "))
        kind = self.random.choice([kind for kind in self.kinds if INTEGER_BITS.get(kind, 64) < 64])
        first = self.random.choice((0, 5, -3, 1 << INTEGER_BITS[kind] - 2))
        constants = [f"{name}::{self.prefix}{letter}" for letter in "ABC"]
        self.write(f"enum {scope}{name} : {kind} {{ {self.prefix}A = {number(kind, first)}, {self.prefix}B, "
                   f"{self.prefix}C = {number(kind, 2)} }};")

        def use():
            variable, choices = self.name("e"), self.random.sample(constants, 3)
            self.write(f"{name} {variable} = {self.of(BOOL, 1)} ? {choices[0]} : {choices[1]};")
            if self.chance(0.3):
                self.write(f"if ({self.of(BOOL, 1)}) {variable} = ({name}){self.of(Numeric(kind), 1)};")
            wider = self.random.choice([kind for kind in self.kinds if kind in INTEGER_BITS])
            self.variables.append(Variable(f"(({wider})UNDERLYING({kind}, {variable}))", Numeric(wider), False))
            self.note_value(self.variables[-1].name, Numeric(wider))
            self.write(f"if ({variable} == {choices[2]}) note(1u);")
            if not scope:  # DXC cannot order the values of a scoped one
                self.write(f"if (UNDERLYING({kind}, {variable}) < UNDERLYING({kind}, {choices[1]})) note(2u);")

        self.simple_statements.append(use)

    def add_bit_fields(self):
        name = f"{self.prefix}Fields"
        types = [self.random.choice((UINT, INT)) for _ in range(self.random.randint(2, 4))]
        widths = [self.random.choice((1, 3, 7, 12, 20, 31, 32)) for _ in types]
        members = " ".join(f"{type_} b{i} : {width};" for i, (type_, width) in enumerate(zip(types, widths)))
        self.write(f"struct {name} {{ {members} }};")

        def use():
            variable = self.name("b")
            values = "{" + ", ".join(self.of(type_, 1) for type_ in types) + "}"
            if not self.is_portable and self.chance(0.4):  # DXIL fills the words, and SPIR-V the fields
                values = f"({name}){self.of(UINT, 1)}"
            self.write(f"{name} {variable} = {values};")
            fields = [Variable(f"{variable}.b{i}", type_, is_bit_field=True) for i, type_ in enumerate(types)]
            self.variables += fields
            changed = self.random.choice(fields)
            self.write(f"{changed.name} {self.random.choice(('=', '+=', '^='))} {self.of(changed.type, 1)};")
            for field in self.random.sample(fields, 2):
                self.note_value(field.name, field.type)

        self.simple_statements.append(use)

    def add_accumulator(self):
        """A struct whose member functions change it."""
        name, type_ = f"{self.prefix}Accumulator", Numeric(self.random.choice(("int", "uint")), self.random.randint(1, 3))
        self.write(f"struct {name}Base {{ {type_} total; {type_} add({type_} a) {{ total += a; return total; }} }};")
        self.write(f"struct {name} : {name}Base {{ uint calls; void swap(inout {type_} a) {{ "
                   f"{type_} old = add(a); total = a; a = old; calls++; }} }};")

        def use():
            variable = self.name("s")
            self.write(f"{name} {variable} = {{{self.of(type_, 1)}, 0u}};")
            other = self.declare(type_, f"{variable}.add({self.of(type_, 1)})")
            self.write(f"if ({self.of(BOOL, 1)}) {variable}.swap({other.name});")
            self.variables += [Variable(f"{variable}.total", type_), Variable(f"{variable}.calls", UINT)]
            self.note_value(f"({other.name} + {variable}.total * ({type_}){variable}.calls)", type_)

        self.simple_statements.append(use)

    def buffer_member(self, kinds):
        if "float" in kinds and self.chance(0.6):
            type_ = Matrix(self.random.randint(2, 4), self.random.randint(2, 4))
        else:
            type_ = Numeric(self.random.choice(kinds), self.random.randint(1, 4))
        return Array(type_, 2) if self.chance(0.25) else type_

    def give_buffer(self, name, kinds, count):
        values = [f"{self.random.randint(-9, 9)}.0" if "float" in kinds else hex(self.random.getrandbits(32))
                  for _ in range(count)]
        self.write(f"//! buffer {name} {' '.join(values)}")

    def add_thread_element(self, name, type_, needs_value, path=""):
        self.arrays.append((name, path, type_))
        self.variables.append(Variable(f"{name}[thread]{path}", type_))
        self.unset += self.variables[-1:] if needs_value else []

    def add_constant(self, name, type_):
        """DXC's DXIL copies an array of matrices out of a constant buffer with the wrong stride."""
        if isinstance(type_, Struct) or (isinstance(type_, Array) and isinstance(type_.element, Matrix)):
            for suffix, part in parts(type_):
                self.add_constant(name + suffix, part)
        else:
            self.variables.append(Variable(name, type_, False))

    def add_byte_buffer(self, block, kinds):
        name = f"{self.prefix}bytes"
        self.write(f"RWByteAddressBuffer {name};")
        self.give_buffer(name, kinds, BLOCK_WORDS * THREADS)

        def use():
            type_ = self.random.choice([block, *(type_ for type_ in block.members if not isinstance(type_, Array))])
            address = f"thread * {4 * BLOCK_WORDS}u + {self.index(4, 1)} * 8u"
            if self.chance(0.5):
                self.write(f"{name}.Store<{type_}>({address}, {self.of(type_, 1)});")
            self.note_value(self.declare(type_, f"{name}.Load<{type_}>({address} + 8u)").name, type_)

        self.simple_statements.append(use)

    def add_buffers(self):
        """Each target has its own layout, so a portable program reads only what it has written.

        DXC's DXIL can transpose a row-major matrix when its array or struct is copied, so those copies are avoided.
        """
        kinds = self.random.choice((["float"], [kind for kind in self.kinds if kind in INTEGER_BITS]))
        members = tuple(self.buffer_member(kinds) for _ in range(2 if "float" in kinds else 4))
        is_row_major = "float" in kinds and self.chance(0.5)
        block = self.add_struct(f"{self.prefix}Block", members, "row_major " if is_row_major else "")
        self.structs += [] if is_row_major else [block]
        buffer, constants = f"{self.prefix}blocks", f"{self.prefix}constants"
        self.write(f"RWStructuredBuffer<{block}> {buffer};")
        self.give_buffer(buffer, kinds, BLOCK_WORDS * THREADS)
        for path, type_ in parts(block) if is_row_major else [("", block)]:
            self.add_thread_element(buffer, type_, self.is_portable, path)
        if self.is_portable:
            return
        self.write(f"cbuffer {constants} {{ {block} {constants}_block; }}")
        self.give_buffer(constants, kinds, BLOCK_WORDS)
        self.add_constant(f"{constants}_block", block)
        if not is_row_major:
            self.add_byte_buffer(block, kinds)

    def add_shared_memory(self):
        name, type_ = f"{self.prefix}shared", self.any_type(may_be_array=False)
        self.write(f"groupshared {type_} {name}[{THREADS}];")
        self.add_thread_element(name, type_, needs_value=True)

    def add_globals(self):
        self.add_overloads()
        members = tuple(self.any_type() for _ in range(self.random.randint(1, 3)))
        self.structs.append(self.add_struct(f"{self.prefix}Struct", members))
        table = Array(self.numeric_type(), self.random.randint(2, 6))
        for type_, is_writable in ((table, False), (self.any_type(), True)):
            variable = Variable(self.name(f"{self.prefix}g"), type_, is_writable)
            qualifiers = "static" if is_writable else "static const"
            self.write(f"{qualifiers} {declaration(type_, variable.name)} = {self.initializer(type_, self.literal)};")
            self.variables.append(variable)
        self.static_count = len(self.variables)
        for add in (self.add_accumulator, self.add_enumeration, self.add_bit_fields, self.add_buffers, self.add_shared_memory):
            if self.chance(0.35):
                add()
        self.global_count = len(self.variables)

    def note_some_variables(self):
        for variable in self.random.sample(self.variables, 2):
            self.note_value(variable.name, variable.type)

    def add_forwarding_template(self, name, result, parameters):
        """DXC refuses much arithmetic on dependent types, so the template only passes its arguments on."""
        names = [f"T{i}" for i in range(len(parameters))]
        spelled = "".join(f", {way} T{i} a{i}" for i, (way, _) in enumerate(parameters))
        arguments = "".join(f", a{i}" for i in range(len(parameters)))
        self.write(f"template <typename {', typename '.join(names)}> {result} {name}_of(StructuredBuffer<uint> source"
                   f"{spelled}) {{ return {name}(source{arguments}); }}")
        return f"{name}_of<{', '.join(str(type_) for _, type_ in parameters)}>"

    def add_function(self):
        self.result, self.cost = BOOL if self.chance(0.3) else self.any_type(may_be_array=False), 1
        ways = self.random.choices(("in", "in", "inout", "inout", "out"), k=self.random.randint(0, 3))
        common_type = self.any_type()  # so that arguments can alias
        parameters = tuple((way, common_type if self.chance(0.5) else self.any_type()) for way in ways)
        variables = [Variable(self.name("a"), type_) for _, type_ in parameters]
        name = self.name(f"{self.prefix}f")
        spelled = "".join(f", {way} {declaration(v.type, v.name)}" for way, v in zip(ways, variables))
        with self.block(f"{self.result} {name}(StructuredBuffer<uint> source{spelled})"):
            self.buffers.append("source")
            for (direction, _), variable in zip(parameters, variables):
                if direction == "out":
                    self.write(f"{variable.name} = {self.declare(variable.type).name};")
                self.variables.append(variable)
            self.declare(UINT, f"source[thread + {self.random.randrange(INPUT_COUNT - THREADS)}u]")
            self.statements(self.random.randint(2, 5))
            self.note_some_variables()
            self.write(f"return {self.of(self.result, 2)};")
        if parameters and not any(isinstance(v.type, Array) for v in variables) and self.chance(0.3):
            name = self.add_forwarding_template(name, self.result, parameters)
        self.functions.append(Function(name, self.result, parameters, self.cost))

    def wave_value(self):
        operation = self.random.choice(("ActiveSum", "ActiveMax", "ActiveBitXor", "PrefixSum", "ReadLaneFirst"))
        return f"Wave{operation}({self.of(UINT, 1)})" if self.chance(0.8) else f"WaveActiveBallot({self.of(BOOL, 1)}).x"

    def use_wave(self):
        key = self.declare(UINT, f"({self.of(UINT, 1)} + thread) % {self.random.randint(2, 4)}u").name
        form = self.random.choice(("all", "some", "turns", "waterfall"))
        if form == "waterfall":
            with self.block("for (bool done = false; !done;)"), self.block(f"if (WaveReadLaneFirst({key}) == {key})"):
                self.write(f"note({self.wave_value()});")
                self.write("LEAVE(done);")
            return
        heads = {"all": "", "some": f"if ({key} != 0u)", "turns": f"for (uint turn = 0u; turn < {key}; turn++)"}
        with self.block(heads[form]):
            self.write(f"note({self.wave_value()});")

    def read_other_element(self):
        name, path, type_ = self.random.choice(self.arrays)
        barrier = f"{'Group' if name.endswith('shared') else 'Device'}MemoryBarrierWithGroupSync();"
        self.write(barrier)
        copy = self.declare(type_, f"{name}[{self.of(UINT, 1)} % {THREADS}u]{path}")
        self.write(barrier)
        for path, leaf in self.random.choices(leaves(copy.type), k=2):
            self.note_value(copy.name + path, leaf)

    def add_main(self):
        """All threads stay together between its statements, so waves and barriers can go there."""
        self.result, self.cost = None, 1
        with self.block(f"void {self.prefix}main()"):
            for variable in self.unset:
                first = self.declare(variable.type, self.initializer(variable.type, self.literal))
                self.write(f"{variable.name} = {first.name};")
            self.declare(UINT, f"input[thread + {self.random.randrange(INPUT_COUNT - THREADS)}u]")
            for function in self.functions[-1:]:
                self.declare(function.result, self.call_text(function))
            for _ in range(self.random.randint(2, 5)):
                self.statements(1)
                if self.chance(0.15):
                    self.use_wave()
                if self.arrays and self.chance(0.4):
                    self.read_other_element()
            self.note_some_variables()


def directives(program_count):
    data = Random(0)

    def words(count):
        return " ".join(str(data.getrandbits(data.choice((2, 5, 32)))) for _ in range(count))

    lines = ["flags -enable-16bit-types", f"buffer input {words(INPUT_COUNT)} 0",
             f"buffer other_input {words(INPUT_COUNT)}", f"buffer records {words(8 * THREADS)}",
             f"buffer scratch 0*{THREADS * SCRATCH_WORDS}",
             f"buffer output 0*{THREADS * program_count}", f"buffer target_output 0*{THREADS * program_count}",
             "agree output", "spirv: agree target_output", "dxil: agree target_output"]
    return [f"//! {line}" for line in lines]


def test_file(seeds):
    """A shader test in which each thread runs each seed's program, and writes one word for it."""
    programs = [Program(seed) for seed in seeds]
    lines = [*directives(len(programs)), PRELUDE]
    for program in programs:
        lines += [*program.lines, ""]
    lines += [f"[numthreads({THREADS}, 1, 1)]", "void main(uint index : SV_GroupIndex) {",
              f"    thread = index; opaque_zero = input[{INPUT_COUNT}]; output[index] = target_output[index] = 0u;"]
    for position, program in enumerate(programs):
        lines += [f"    for (uint i{position} = 0u; i{position} < {SCRATCH_WORDS}u; i{position}++)"
                  f" scratch[index * {SCRATCH_WORDS}u + i{position}] = 0u;",
                  f"    trace = 0u; {program.prefix}main();",
                  f"    {'output' if program.is_portable else 'target_output'}[{position * THREADS}u + index] = trace;"]
    return "\n".join([*lines, "}", ""])
