"""Variables, scopes and inlined calls in ILDB. Each shader is run under a debugger, which stops at every SHOW."""

import re
import unittest

from containers import Bitcode, DxilTest
from debugger import Debugger, Stop

PRELUDE = "StructuredBuffer<uint> given; RWStructuredBuffer<uint> shown;\n#define SHOW(x) shown[given[9]] = (x)\n#line 1\n"
MAIN = "[numthreads(1, 1, 1)] void main()"
LEVELS = ("-O3", "-Od")


class Variables(DxilTest):
    def debug(self, source: str, *flags: str, profile: str = "cs_6_0") -> Bitcode:
        """ILDB, for code that must be the same as without it."""
        plain, self.debugged = (self.compile(PRELUDE + source, profile, *flags, *more) for more in ([], ["-Zi"]))
        self.assertEqual({name: self.debugged.parts[name] for name in plain.parts}, plain.parts)
        return self.debugged.bitcode("ILDB")

    def stops(self, source: str, words: list[int], *flags: str) -> list[Stop]:
        return Debugger(self.debug(source, *flags)).run(words + [0] * 16)

    def check(self, source: str, words: list[int], expected: list[dict], *flags: str) -> None:
        for level in LEVELS:
            with self.subTest(level=level, words=words):
                self.assertEqual([stop.variables for stop in self.stops(source, words, level, *flags)], expected)

    def test_values_follow_branches_and_loops(self):
        source = MAIN + """ {
            uint sum = given[0], steps = 0;
            const uint base = 7;
            for (uint i = 0; i < given[1]; i++) {
                uint twice = 2 * i + base;
                [branch] if (i & 1) {
                    uint odd = twice * twice;
                    sum += odd;
                    SHOW(sum);
                    continue;
                }
                steps++;
                SHOW(twice + steps);
            }
            SHOW(sum + steps);
        }"""
        self.check(source, [5, 3], [{"sum": 5, "steps": 1, "base": 7, "i": 0, "twice": 7},
                                    {"sum": 86, "steps": 1, "base": 7, "i": 1, "twice": 9, "odd": 81},
                                    {"sum": 86, "steps": 2, "base": 7, "i": 2, "twice": 11},
                                    {"sum": 86, "steps": 2, "base": 7}])
        self.check(source, [5, 0], [{"sum": 5, "steps": 0, "base": 7}])

    def test_a_select_or_a_switch_gives_the_value_of_the_way_that_was_taken(self):
        source = MAIN + """ {
            uint a = given[0], b = given[1];
            bool is_less = a < b;
            if (is_less)
                a = a * b + 1;
            else
                b = a * b + 2;
            switch (given[2]) {
            case 0: a += 100;
            case 1: b += 10; break;
            default: { uint a = b + 1; SHOW(a); }
            }
            SHOW(a + b);
        }"""
        self.check(source, [2, 3, 0], [{"a": 107, "b": 13, "is_less": 1}])
        self.check(source, [4, 3, 1], [{"a": 4, "b": 24, "is_less": 0}])
        self.check(source, [4, 3, 2], [{"a": 15, "b": 14, "is_less": 0}, {"a": 4, "b": 14, "is_less": 0}])

    def test_each_call_has_its_own_frame(self):
        source = """static uint calls = 0;
            uint inner(uint x, inout uint total) {
                total += x;
                calls++;
                SHOW(total + calls);
                return x + 1;
            }
            uint outer(uint y) {
                uint kept = y * 3;
                uint next = inner(y, kept);
                return next + kept;
            }
            """ + MAIN + """ {
                uint first = outer(given[0]);
                uint both = outer(first) + inner(50, first);
                SHOW(both + first);
            }"""
        for level in LEVELS:
            stops = self.stops(source, [2], level)
            self.assertEqual([stop.calls for stop in stops],
                             [[("inner", 5), ("outer", 10), ("main", 14)], [("inner", 5), ("outer", 10), ("main", 15)],
                              [("inner", 5), ("main", 15)], [("main", 16)]])
            self.assertEqual([stop.variables for stop in stops], [{"x": 2, "total": 8}, {"x": 11, "total": 44},
                                                                  {"x": 50, "total": 61},
                                                                  {"first": 61, "both": 107, "global.calls": 3}])
            self.assertEqual([stop.frames[1][2]["y"] for stop in stops[:2]], [2, 11])
            self.assertEqual(stops[1].frames[2][2], {"first": 11, "global.calls": 2})

    def test_turns_of_an_unrolled_loop(self):
        for hint in "[unroll]", "":
            source = MAIN + f""" {{
                uint x = given[0];
                {hint} for (uint i = 0; i < 3; i++) {{
                    uint old = x;
                    x = x * x + i;
                    SHOW(x + old);
                }}
            }}"""
            self.check(source, [2], [{"i": 0, "old": 2, "x": 4}, {"i": 1, "old": 4, "x": 17}, {"i": 2, "old": 17, "x": 291}])

    def test_parts_of_composites(self):
        source = """struct Base { uint id; };
            struct Item : Base { uint low : 4; uint high : 12; float2 place; uint list[2]; uint2x3 grid; min16float small; };
            """ + MAIN + """ {
                uint n = given[0];
                Item item;
                item.id = n; item.low = 3; item.high = n * 100; item.small = n;
                item.place.yx = float2(n, 0.5);
                item.list[0] = 8; item.list[1] = n + 1;
                item.grid = uint2x3(1, 2, 3, 4, 5, 6);
                item.grid._21 = n * n;
                int3 mixed = int3(item.grid[1].zx, n);
                SHOW(item.id + item.high + item.place.y + item.place.x + item.list[0] + item.list[1] + mixed.x * mixed.y + item.small);
            }"""
        self.check(source, [9], [{"n": 9, "mixed": [6, 81, 9],
                                  "item": {"base": {"id": 9}, "low": 3, "high": 900, "place": [0.5, 9.0], "list": [8, 10],
                                           "grid": [1, 2, 3, 81, 5, 6], "small": 9.0}}])

    def test_arrays_in_memory_are_declared(self):
        source = """struct Pair { uint keys[2]; uint2 value; };
            """ + MAIN + """ {
                uint plain[3] = {1, 2, 3};
                Pair pairs[2] = {10, 11, 12, 13, 20, 21, 22, 23};
                plain[given[0]] = 7;
                pairs[given[1]].keys[given[2]] = 8;
                pairs[given[2]].value = 9;
                uint2 chosen = pairs[given[3]].value;
                SHOW(plain[given[3]] + pairs[1].keys[given[3]] + chosen.x + chosen.y);
            }"""
        pairs = [{"keys": [10, 11], "value": [9, 9]}, {"keys": [8, 21], "value": [22, 23]}]
        self.check(source, [2, 1, 0, 0], [{"plain": [1, 2, 7], "pairs": pairs, "chosen": [9, 9]}])
        self.assertEqual(self.debugged.bitcode("ILDB").text.count("#dbg_declare"), 4)

    def test_what_is_not_computed_is_unknown_and_never_stale(self):
        source = MAIN + """ {
            uint x = given[0];
            uint2 pair = uint2(x, given[1]) * 3;
            SHOW(pair.x);
            x = x * given[2];
            SHOW(1);
            { uint pair = given[3]; SHOW(2); }
        }"""
        self.check(source, [2, 4, 5], [{"x": 2, "pair": [6, None]}, {"x": None, "pair": [6, None]}, {"x": None, "pair": None}])

    def test_a_copy_of_constants_is_known_as_far_as_it_is_read(self):
        source = """struct Light { uint3 color; uint kind; }; cbuffer Lights { Light lights[2]; };
            void shade(uint index, uint mode) {
                Light light = lights[index];
                switch (mode) {
                case 0: SHOW(light.kind); SHOW(0); break;
                case 1: SHOW(light.color.z + light.color.x); SHOW(1); break;
                }
            }
            """ + MAIN + " { shade(0, 0); shade(1, 1); }"
        for level in LEVELS:
            stops = self.stops(source, list(range(10, 18)), level)
            self.assertEqual([stop.variables["light"] for stop in stops[1::2]],
                             [{"color": [None] * 3, "kind": 13}, {"color": [14, None, 16], "kind": None}])

    def test_types_have_the_form_of_dxc(self):
        text = self.debug(MAIN + " { half2x3 m = given[0]; int64_t wide[2][4]; wide[1][3] = given[1];"
                          " SHOW(m._23 + wide[1][3]); }", "-enable-16bit-types", profile="cs_6_2").text
        for node in ('tag: DW_TAG_class_type, name: "matrix<float16_t, 2, 3>", .*size: 96, align: 16, .*templateParams',
                     'tag: DW_TAG_member, name: "_23", .*size: 16, align: 16, offset: 80',
                     'name: "col_count", .*value: i32 3', 'name: "float16_t", size: 16, align: 16, encoding: DW_ATE_float',
                     "tag: DW_TAG_array_type, .*size: 512, align: 64", r"dbg_value\(i64 %.*fragment, 448, 64"):
            self.assertRegex(text, node)

    def test_each_function_of_a_hull_shader_is_outermost(self):
        code = self.debug("""struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
            Factors factors(uint patch : SV_PrimitiveID) { float level = patch + 1; return (Factors)(level * level); }
            [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
            [patchconstantfunc("factors")]
            float main(uint corner : SV_OutputControlPointID) : A { float start = corner; return start * 3; }""",
                          profile="hs_6_0")
        text, nodes = code.text, Debugger(code).nodes
        self.assertNotIn("inlinedAt", text)
        functions = re.findall(r"^define .*? !dbg (!\d+) (.*?)^}", text, re.M | re.S)
        self.assertEqual(len(functions), 2)
        for (scope, body), function, variable in zip(functions, ("main", "factors"), ("start", "level")):
            node = nodes[re.search(r"(%\d+) = uitofp.*dbg_value\(float \1, (!\d+)", body, re.S)[2]]
            self.assertEqual((nodes[scope]["name"], node["name"], node["scope"]), (f'"{function}"', f'"{variable}"', scope))

    def test_what_is_needed_to_compile_again(self):
        self.write("sub/types.h", "typedef uint Word;\n")
        source = '#include "types.h"\n' + MAIN + " { Word w = WORD; SHOW(w); }"
        code = self.debug(source, "-D", "WORD=3", "-DUNUSED", "-I", "sub", "-HV", "2018", "-Od")
        self.assertEqual(code.metadata("dx.source.contents"),
                         [["a.hlsl", PRELUDE + source], ["sub/types.h", "typedef uint Word;\n"]])
        self.assertEqual(code.metadata("dx.source.defines"), [["WORD=3", "UNUSED=1"]])
        self.kiln("dxc", *code.metadata("dx.source.args")[0], *code.metadata("dx.source.mainFileName")[0], "-Fo", "b.dxil")
        self.assertEqual(self.read("b.dxil"), self.debugged.whole)

    def test_debug_variables_decides_apart_from_the_source(self):
        source = PRELUDE + MAIN + " { uint word = given[0]; SHOW(word); }"
        for words, expected in ((["--debug-info", "lines"], (False, False)), (["-g"], (True, True)),
                                (["--debug-variables", "on"], (True, False)), (["-g", "--debug-variables", "off"], (False, True))):
            text = self.compile_file("a_cs.hlsl", source, *words).bitcode("ILDB").text
            self.assertEqual(('DILocalVariable(name: "word"' in text, "dx.source" in text), expected)


if __name__ == "__main__":
    unittest.main()
