"""What a debugger reads from NonSemantic.Shader.DebugInfo.100: the source, and the scope, line and values at each step."""

import re
import unittest

from harness import ProjectTest

STEPS = """RWStructuredBuffer<float> data;
float inner(float a) {
    return sin(a);
}
float outer(float b) {
    return inner(b) + inner(2 * b);
}
[numthreads(1, 1, 1)] void main() {
    float2 v = 3;
    {
        v.y = cos(data[0]);
    }
    data[1] = tan(outer(v.y));
}
"""


class Listing:
    def __init__(self, text: str):
        self.strings = dict(re.findall(r'(%\w+) = OpString "((?:[^"\\]|\\.)*)"', text, re.S))
        self.extended = {id: words.replace("%uint_", "").split() for id, words in re.findall(r"(%\w+) = OpExtInst %\w+ %\w+ (.*)", text)}

    def all(self, name: str) -> list[list[str]]:
        return [words[1:] for words in self.extended.values() if words[0] == name]

    def scope(self, id: str) -> str:
        name, *operands = self.extended[id]
        return self.strings[operands[0]] if name == "DebugFunction" else f"{self.scope(operands[3])}/block {operands[1]}"

    def callers(self, call: str | None = None) -> str:
        return f" from {self.scope(self.extended[call][2])}:{self.extended[call][1]}{self.callers(*self.extended[call][3:])}" if call else ""

    def steps(self) -> list[str]:
        found, scope, callers, line = [], "", "", ""
        for name, *operands in self.extended.values():
            if name == "DebugScope":
                scope, callers = self.scope(operands[0]), self.callers(*operands[1:])
            elif name == "DebugLine":
                line = operands[1]
            elif name == "DebugValue":
                found.append(f"{'.'.join([self.strings[self.extended[operands[0]][1]], *operands[3:]])} in {scope}")
            elif not name.startswith("Debug"):
                found.append(f"{name} at {scope}:{line}{callers}")
        return found


class DebugInformation(ProjectTest):
    def listing(self, source: str, level: str = "vulkan") -> Listing:
        self.write("a.hlsl", source)
        return Listing(self.kiln("dxc", "-T", "cs_6_0", "-spirv", f"-fspv-debug={level}", "a.hlsl"))

    def test_each_operation_has_its_line_and_its_callers(self):
        self.assertEqual([step for step in self.listing(STEPS).steps() if " at " in step], [
            "Cos at main/block 10:11", "Sin at inner:3 from outer:6 from main:13", "Sin at inner:3 from outer:6 from main:13",
            "Tan at main:13"])

    def test_each_write_gives_a_value(self):
        self.assertEqual([step for step in self.listing(STEPS).steps() if " in " in step],
                         ["v in main", "v.1 in main/block 10", "b in outer", "a in inner", "a in inner"])

    def test_the_source_is_there_only_if_it_is_asked_for(self):
        self.assertEqual([len(operands) for operands in self.listing(STEPS).all("DebugSource")], [1])
        listing = self.listing(STEPS, "vulkan-with-source")
        self.assertEqual([[listing.strings[id] for id in operands] for operands in listing.all("DebugSource")], [["a.hlsl", STEPS]])

    def test_a_long_source_is_split_between_characters(self):
        for padding in "", " ", "  ":
            source = f"{STEPS}//{padding}{'€' * 200_000}\n"
            listing = self.listing(source, "vulkan-with-source")
            parts = [listing.strings[operands[-1]] for name in ("DebugSource", "DebugSourceContinued") for operands in listing.all(name)]
            self.assertEqual(len(parts), 3)
            self.assertTrue("".join(parts) == source)


if __name__ == "__main__":
    unittest.main()
