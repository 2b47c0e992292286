"""Makes SPIR-V with every shape of control flow that Vulkan allows, and checks what Kiln's DXIL of it computes.

No compiler writes most of these shapes, so the code is made in SSA form here, and interpreted for the expected values.
"""

import argparse
import dataclasses
import operator
import pathlib
import random
import subprocess
import sys
import tempfile

INVOCATIONS = 16
REGISTERS = ("a", "b", "c")
OPERATIONS = {"IAdd": operator.add, "ISub": operator.sub, "IMul": operator.mul, "BitwiseXor": operator.xor,
              "BitwiseAnd": operator.and_, "ShiftRightLogical": operator.rshift, "ULessThan": operator.lt}

HEAD = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %index %results
OpExecutionMode %main LocalSize {invocations} 1 1
OpName %results "results"
OpName %Results "results"
OpDecorate %index BuiltIn LocalInvocationIndex
OpDecorate %results DescriptorSet 0
OpDecorate %results Binding 0
OpDecorate %Results Block
OpMemberDecorate %Results 0 Offset 0
OpDecorate %uints ArrayStride 4
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
{constants}
%uints = OpTypeRuntimeArray %uint
%Results = OpTypeStruct %uints
%table = OpTypeArray %uint %c4
%zeros = OpConstantNull %table
%to_Results = OpTypePointer StorageBuffer %Results
%to_result = OpTypePointer StorageBuffer %uint
%to_index = OpTypePointer Input %uint
%to_table = OpTypePointer Function %table
%to_uint = OpTypePointer Function %uint
%results = OpVariable %to_Results StorageBuffer
%index = OpVariable %to_index Input
%procedure = OpTypeFunction %void
%function = OpTypeFunction %uint %uint %to_table
%main = OpFunction %void None %procedure
%start = OpLabel
%locals = OpVariable %to_table Function %zeros
%own_index = OpLoad %uint %index
%result = OpFunctionCall %uint {root} %own_index %locals
%own_result = OpAccessChain %to_result %results %c0 %own_index
OpStore %own_result %result
OpReturn
OpFunctionEnd
"""


@dataclasses.dataclass(eq=False)
class Block:
    label: str
    edges: list = dataclasses.field(default_factory=list)  # each predecessor, and its values
    phis: dict = dataclasses.field(default_factory=dict)  # from a result to the name of its value
    code: list = dataclasses.field(default_factory=list)  # (result, opcode, type, operands)


@dataclasses.dataclass
class Exits:
    """Where a branch may go from here."""
    selection: Block = None  # or the next case
    switch: Block = None
    loop: Block = None
    next_turn: Block = None
    may_return: bool = True
    depth: int = 0

    def inside(self, **changes):
        return dataclasses.replace(self, depth=self.depth + 1, **changes)

    def blocks(self):
        return [block for block in (self.selection, self.switch, self.loop, self.next_turn) if block]


class Function:
    """`block` is None where nothing reaches. `values` has the registers, the loops' counters and a pointer."""

    def __init__(self, chance, name, callees):
        self.chance, self.name, self.callees = chance, name, callees
        self.count = 0
        self.blocks = [Block(self.new_id())]
        self.block = self.blocks[0]
        self.values = {"a": f"{name}_argument", "b": "%c1"}
        self.values["c"] = self.compute("IMul", self.values["a"], "%c29")
        self.statements(Exits(), 5)
        if self.block:
            self.leave_function()

    def new_id(self):
        self.count += 1
        return f"{self.name}_{self.count}"

    def new_blocks(self, count):
        return [Block(self.new_id()) for _ in range(count)]

    def put(self, opcode, *operands, result_type=None):
        result = self.new_id() if result_type else None
        self.block.code.append((result, opcode, result_type, operands))
        return result

    def compute(self, opcode, left, right):
        return self.put(opcode, left, right, result_type="%bool" if opcode == "ULessThan" else "%uint")

    def register(self):
        return self.values[self.chance.choice(REGISTERS)]

    def constant(self, bound=32):
        return f"%c{self.chance.randrange(bound)}"

    def low_bits(self):
        return self.compute("BitwiseAnd", self.compute("ShiftRightLogical", self.register(), self.constant(3)), "%c3")

    def condition(self):
        return self.compute("ULessThan", self.low_bits(), f"%c{self.chance.randint(1, 3)}")

    def end(self, opcode, *operands):
        self.put(opcode, *operands)
        for target in dict.fromkeys(operand for operand in operands if isinstance(operand, Block)):
            target.edges.append((self.block, dict(self.values)))
        self.block = None

    def go_to(self, target):
        if self.block:
            self.end("Branch", target)

    def choose(self, condition, *targets):
        self.end("BranchConditional", condition, *self.chance.sample(targets, 2))

    def begin(self, block, is_loop_header=False):
        """A value that is the same on all edges gets no phi, so it is used outside the construct that made it."""
        self.blocks.append(block)
        if not block.edges:
            return
        self.block, self.values = block, {}
        for name, value in block.edges[0][1].items():
            incoming = {values.get(name) for _, values in block.edges}
            if len(incoming) == 1 and not (is_loop_header and name != "pointer"):
                self.values[name] = value
            elif name != "pointer" and None not in incoming:
                self.values[name] = self.new_id()
                block.phis[self.values[name]] = name

    def statements(self, exits, most=3):
        for _ in range(self.chance.randint(0, most)):
            kinds = [self.assign] * 3 + [self.use_memory] * 2 + [self.call, self.exit_test, self.leave]
            if exits.depth < 3:
                kinds += [self.selection, self.selection, self.tangle, self.switch, self.loop, self.loop]
            if self.block:
                self.chance.choice(kinds)(exits)

    def assign(self, _):
        value = self.compute(self.chance.choice(["IAdd", "ISub", "BitwiseXor"]), self.register(), self.constant())
        value = self.compute("IAdd", self.compute("IMul", value, "%c7"), self.register())
        self.values[self.chance.choice(REGISTERS)] = value

    def use_memory(self, _):
        if "pointer" not in self.values or self.chance.random() < 0.3:
            index = self.chance.choice([self.low_bits(), self.constant(4)])
            self.values["pointer"] = self.put("AccessChain", f"{self.name}_table", index, result_type="%to_uint")
        old = self.put("Load", self.values["pointer"], result_type="%uint")
        self.put("Store", self.values["pointer"], self.register())
        self.values["c"] = self.compute("IAdd", self.values["c"], old)

    def call(self, _):
        if self.callees:
            self.values["b"] = self.put("FunctionCall", self.chance.choice(self.callees), self.register(),
                                        f"{self.name}_table", result_type="%uint")

    def leave_function(self):
        total = self.compute("IAdd", self.compute("IMul", self.values["a"], "%c31"), self.values["b"])
        self.end("ReturnValue", self.compute("BitwiseXor", total, self.values["c"]))

    def leave(self, exits):
        if exits.depth and exits.may_return and self.chance.random() < 0.4:
            self.leave_function()
        elif exits.blocks():
            self.go_to(self.chance.choice(exits.blocks()))

    def exit_test(self, exits):
        if exits.blocks():
            rest, = self.new_blocks(1)
            self.choose(self.condition(), self.chance.choice(exits.blocks()), rest)
            self.begin(rest)

    def arm(self, block, exits, target):
        self.begin(block)
        self.statements(exits)
        self.go_to(target)

    def selection(self, exits):
        first, second, merge = self.new_blocks(3)
        second = self.chance.choice([second, merge])
        condition = self.condition()
        self.put("SelectionMerge", merge, "None")
        self.choose(condition, first, second)
        for block in dict.fromkeys([first, second]):
            if block is not merge:
                self.arm(block, exits.inside(selection=merge), merge)
        self.begin(merge)

    def tangle(self, exits):
        """The arms meet before the merge block, or one goes on in the other."""
        first, second, join, merge = self.new_blocks(4)
        inside, condition = exits.inside(selection=merge), self.condition()
        self.put("SelectionMerge", merge, "None")
        if self.chance.random() < 0.5:
            self.choose(condition, first, second)
            self.arm(second, inside, join)
        else:
            self.choose(condition, first, join)
        self.arm(first, inside, join)
        if join.edges:
            self.arm(join, inside, merge)
        self.begin(merge)

    def switch(self, exits):
        merge, *cases = self.new_blocks(self.chance.randint(2, 4))
        default = self.chance.choice([merge, cases[0], cases[-1]])
        pairs = [word for pair in enumerate(case for case in cases if case is not default) for word in pair]
        selector = self.low_bits()
        self.put("SelectionMerge", merge, "None")
        self.end("Switch", selector, default, *pairs)
        outer, bodies = self.blocks, []
        for case, following in zip(cases, cases[1:] + [merge]):
            target = self.chance.choice([merge, following])
            self.blocks = []
            self.arm(case, exits.inside(selection=target, switch=merge), target)
            bodies.append(self.blocks)
        if self.chance.random() < 0.3:
            self.chance.shuffle(bodies)
        self.blocks = outer + [block for body in bodies for block in body]
        self.begin(merge)

    def loop(self, exits):
        header, body, tail, merge = self.new_blocks(4)
        counter, shape = f"counter{exits.depth}", self.chance.choice(["while", "while", "do", "block"])
        hint, bound = self.chance.choice(["None", "Unroll"]), self.chance.choice([self.low_bits(), self.constant(4)])
        self.values[counter] = "%c0"
        self.go_to(header)
        self.begin(header, is_loop_header=True)
        self.assign(exits)
        self.values[counter] = self.compute("IAdd", self.values[counter], "%c1")
        goes_on = self.compute("ULessThan", self.values[counter], self.compute("IAdd", bound, "%c1"))
        self.put("LoopMerge", merge, header if shape == "block" else tail, hint)
        if shape != "block":
            self.end("BranchConditional", goes_on, body, merge) if shape == "while" else self.go_to(body)
            self.arm(body, exits.inside(selection=None, switch=None, loop=merge, next_turn=tail), tail)
            self.begin(tail)
            self.statements(Exits(may_return=False, depth=exits.depth + 2), 2)
        if not self.block:
            self.block, self.values = tail, header.edges[0][1]
            self.values = {name: "%c0" for name in self.values}
            self.go_to(header)
        elif shape == "while":
            self.go_to(header)
        else:
            self.end("BranchConditional", goes_on, header, merge)
        self.begin(merge)

    def lines(self):
        yield f"{self.name} = OpFunction %uint None %function"
        yield f"{self.name}_argument = OpFunctionParameter %uint"
        yield f"{self.name}_table = OpFunctionParameter %to_table"
        for block in self.blocks:
            yield f"{block.label} = OpLabel"
            for result, name in block.phis.items():
                yield f"{result} = OpPhi %uint " + " ".join(f"{values[name]} {way.label}" for way, values in block.edges)
            for result, opcode, result_type, operands in block.code or [(None, "Unreachable", None, ())]:
                words = [result, "=", f"Op{opcode}", result_type] if result else [f"Op{opcode}"]
                yield " ".join(words + [str(getattr(operand, "label", operand)) for operand in operands])
        yield "OpFunctionEnd"


def successor(opcode, arguments):
    if opcode == "Switch":
        return dict(zip(arguments[2::2], arguments[3::2])).get(arguments[0], arguments[1])
    return arguments[0] if opcode == "Branch" else arguments[1 if arguments[0] else 2]


def interpret(functions, name, argument, table):
    known = {f"%c{number}": number for number in range(32)} | {f"{name}_argument": argument}
    block = functions[name].blocks[0]
    while True:
        for result, opcode, _, operands in block.code:
            arguments = [known.get(operand, operand) for operand in operands]
            if opcode in OPERATIONS:
                known[result] = OPERATIONS[opcode](*arguments) % 2**32
            elif opcode == "AccessChain":
                known[result] = arguments[1]
            elif opcode == "Load":
                known[result] = table[arguments[0]]
            elif opcode == "Store":
                table[arguments[0]] = arguments[1]
            elif opcode == "FunctionCall":
                known[result] = interpret(functions, arguments[0], arguments[1], table)
            elif opcode == "ReturnValue":
                return arguments[0]
        target = successor(opcode, arguments)
        values = dict(target.edges)[block]
        known |= {result: known[values[register]] for result, register in target.phis.items()}
        block = target


def make_test(seed):
    chance, functions = random.Random(seed), {}
    for name in ("%inner", "%middle", "%outer"):
        functions[name] = Function(chance, name, list(functions))
    results = " ".join(hex(interpret(functions, "%outer", index, [0] * 4)) for index in range(INVOCATIONS))
    constants = "\n".join(f"%c{number} = OpConstant %uint {number}" for number in range(32))
    lines = ["; //! only dxil",
             f"; //! buffer results 0*{INVOCATIONS}", f"; //! expect results {results}",
             HEAD.format(invocations=INVOCATIONS, constants=constants, root="%outer")]
    return "\n".join(lines + [line for function in functions.values() for line in function.lines()]) + "\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runner", help="the program run_shaders")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--keep", type=pathlib.Path, help="a folder to write the programs to")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or pathlib.Path(temporary)
        folder.mkdir(exist_ok=True)
        paths = {seed: folder / f"seed_{seed}.spvasm" for seed in range(options.first, options.first + options.count)}
        for seed, path in paths.items():
            path.write_text(make_test(seed))
        return subprocess.call([options.runner, "--target", "dxil", "--most-skipped", "0", *paths.values()])


if __name__ == "__main__":
    sys.exit(main())
