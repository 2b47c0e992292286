"""Definitions, hovers, completions, signatures, outlines and tokens."""

import unittest

from editor_test import EditorTest

HEADER = """#pragma once
#define TWICE(value) ((value) * 2)
struct Light;
// A point light.
struct Light {
    float3 colour;
    float range; // in metres
    float power() { return range * range; }
};
cbuffer Frame : register(b1, space2) {
    float time;
    float3 wind;
    Light sun;
};
namespace noise { float value(float2 at) { return at.x; } }
enum Mode { FLAT, LIT = 4 };
float blend(float a, float b);
float3 blend(float3 a, float3 b, float weight = 0.5) { return lerp(a, b, weight); }
float blend(float a, float b) { return a + b; }
template <typename T> T square(T x) { return x * x; }
"""
SOURCE = """#include "lib/light.hlsli"
Texture2D<float4> albedo : register(t3);
Texture2D unused;
SamplerState smooth : register(s4);
static const uint COUNT = 2 + 3;
float4 main(float2 uv : TEXCOORD) : SV_Target {
    float4 texel = albedo.Sample(smooth, uv);
    for (uint step = 0; step < COUNT; step++) {
        float time = step;
        texel.x += time;
    }
    float later = blend(time, sun.power()) + noise::value(uv) + square(wind.x) + LIT;
#if QUALITY > 1
    texel *= COUNT;
#endif
    return texel * TWICE(later) * blend(sun.colour, wind).xyzz * saturate(sun.range);
}
float afterwards() { return 1; }
"""
FILES = {"kiln.ini": "[shader sky]\nsource = sky_ps.hlsl\ntargets = vulkan1.2, dxil\noption.QUALITY = 1, 2\nshift = t 100 all\ninclude = extra\n",
         "lib/light.hlsli": HEADER, "sky_ps.hlsl": SOURCE, "extra/more.h": "", "lib/notes.txt": ""}
SKY, LIGHT = "sky_ps.hlsl", "lib/light.hlsli"


class NamesTest(EditorTest):
    def setUp(self) -> None:
        super().setUp()
        self.start(FILES, SKY)

    def test_definitions(self) -> None:
        for marked, expected in {
            "+= ti|me": f"{SKY}:9 time", "blend(|time": f"{LIGHT}:11 time", "sun.pow|er": f"{LIGHT}:8 power", "sun.colour|": f"{LIGHT}:6 colour",
            "= bl|end": f"{LIGHT}:19 blend", "* bl|end": f"{LIGHT}:18 blend", "no|ise::": f"{LIGHT}:15 noise", "::val|ue": f"{LIGHT}:15 value",
            "squ|are": f"{LIGHT}:20 square", "L|IT": f"{LIGHT}:16 LIT", "TW|ICE": f"{LIGHT}:2 TWICE", "TWICE(la|ter": f"{SKY}:12 later",
            "smooth, u|v": f"{SKY}:6 uv", '"lib/|light': f"{LIGHT}:1", "*= CO|UNT": f"{SKY}:5 COUNT",
        }.items():
            with self.subTest(marked):
                self.assertEqual(self.place(self.client.ask("definition", SKY, marked)), expected)
        for marked in ("satu|rate", "flo|at4 main", "QUA|LITY", ".xy|zz", "{|\n"):
            self.assertIsNone(self.client.ask("definition", SKY, marked))
        self.client.open(LIGHT)
        self.assertEqual(self.place(self.client.ask("definition", LIGHT, "Li|ght sun")), f"{LIGHT}:5 Light")

    def test_hovers(self) -> None:
        for marked, expected in {
            "float4 te|xel": ["float4 texel"], "< CO|UNT": ["static const uint COUNT = 5"], "L|IT": ["Mode LIT = 4"],
            "TW|ICE": ["#define TWICE(value) ((value) * 2)"], "QUA|LITY": ["#define QUALITY 1", "job's settings"],
            "* bl|end": ["float3 blend(float3 a, float3 b, float weight)"], "satu|rate": ["T saturate(T)"], ".xy|zz": ["float4 xyzz"],
            ".Sam|ple": ["float4 Sample(SamplerState, float2"], "smooth, u|v": ["float2 uv : TEXCOORD"],
            "= alb|edo": ["Texture2D<float4> albedo", "vulkan1.2: set 0, binding 103", "dxil: register t3, space 0"],
            "unu|sed": ["vulkan1.2: not used by `main`"],
            "(wi|nd": ["float3 wind", "vulkan1.2: offset 4, size 12 in `Frame`", "dxil: offset 4, size 12"],
            "sun.ra|nge": ["vulkan1.2: offset 12, size 4", "in metres"],
        }.items():
            for part in expected:
                with self.subTest(marked):
                    self.assertIn(part, self.client.ask("hover", SKY, marked)["contents"]["value"])

    def test_offsets_differ_between_targets(self) -> None:
        self.client.open(LIGHT)
        self.client.replace(LIGHT, "float time;", "float before[2]; float time;")
        self.assertRegex(self.client.ask("hover", SKY, "blend(ti|me")["contents"]["value"], r"vulkan1.2: offset 32,.*\n- dxil: offset 20,")
        self.assertIn("vulkan1.2: set 2, binding 1", self.client.ask("hover", LIGHT, "Fra|me")["contents"]["value"])

    def complete(self, typed: str, before: str = "texel.x += time;", name: str = SKY) -> list[str]:
        self.client.replace(name, before, f"{typed}\n{before}")
        answer = self.client.ask("completion", name, f"{typed}|\n{before}")
        self.client.replace(name, f"{typed}\n{before}", before)
        return [item["label"] for item in answer["items"]] if answer else []

    def test_members_are_completed(self) -> None:
        self.assertEqual(self.complete("sun."), ["colour", "range", "power"])
        self.assertEqual(self.complete("float x = max(1, (sun.ra"), ["range"])
        self.assertCountEqual(self.complete("uv."), ["x", "y", "xy", "r", "g", "rg"])
        self.assertCountEqual(self.complete("blend(wind, wind).z"), ["z", "zx", "zy", "zz", "xyz"])
        self.assertIn("_m21", self.complete("((float3x2)0)."))
        self.assertLessEqual({"Sample", "Load", "GetDimensions"}, set(self.complete("albedo.")))
        self.assertNotIn("Store", self.complete("albedo."))
        self.assertEqual(self.complete("noise::"), ["value"])
        self.assertIn("RawBufferLoad", self.complete("vk::"))

    def test_what_is_in_scope_is_completed(self) -> None:
        names = set(self.complete(" "))
        self.assertLessEqual({"step", "texel", "uv", "albedo", "Light", "wind", "blend", "lerp", "float3", "TWICE", "QUALITY", "RAY_FLAG_NONE"}, names)
        self.assertEqual({"later", "afterwards", "weight", "colour"} & names, set())
        self.assertNotIn("step", [item["label"] for item in self.client.ask("completion", SKY, "return |texel")["items"] if item["kind"] == 6])
        self.assertIn("WaveActiveSum", self.complete("texel.y = wavesum"))
        self.assertEqual(self.complete("// sun.") + self.complete("texel = 1."), [])
        self.client.open(LIGHT)
        names = set(self.complete(" ", "return range", LIGHT))
        self.assertEqual(names & {"colour", "power", "albedo", "main"}, {"colour", "power"})

    def test_semantics_directives_and_includes_are_completed(self) -> None:
        self.assertIn("SV_Position", self.complete("struct V { float4 p : SV_P", "static const"))
        self.assertNotIn("SV_Position", self.complete("texel = uv.x ? 1 : "))
        self.assertEqual(self.complete("#inc"), ["include"])
        self.assertIn("QUALITY", self.complete("#if QU"))
        self.assertCountEqual(self.complete('#include "'), ["lib/", "extra/", "more.h", SKY])
        self.assertEqual(self.complete('#include "lib/'), ["light.hlsli"])
        self.assertEqual(self.complete("#include <"), ["more.h"])

    def test_the_manifest_is_completed(self) -> None:
        self.client.open("kiln.ini", language="ini")
        self.assertLessEqual({"source", "fragment", "shader_model", "option.", "budget.registers"}, set(self.complete(" ", "shift", "kiln.ini")))
        self.assertIn("row_major", self.complete("hlsl.row", "shift", "kiln.ini"))
        self.assertEqual(self.complete("targets = msl, dx", "shift", "kiln.ini"), ["dxil"])
        self.assertEqual(self.complete("headers = ", "shift", "kiln.ini"), ["on", "off"])
        self.assertEqual(self.complete("[sh", "shift", "kiln.ini"), ["shader"])

    def signature(self, typed: str) -> tuple[int, str]:
        """How many there are, and the active parameter of the active one."""
        self.client.replace(SKY, "texel.x +=", f"{typed}\ntexel.x +=")
        answer = self.client.ask("signatureHelp", SKY, f"{typed}|\ntexel.x +=")
        self.client.replace(SKY, f"{typed}\ntexel.x +=", "texel.x +=")
        active = answer["signatures"][answer["activeSignature"]]
        return len(answer["signatures"]), active["label"][slice(*active["parameters"][answer["activeParameter"]]["label"])]

    def test_signatures(self) -> None:
        self.assertEqual(self.signature("blend("), (2, "float a"))
        self.assertEqual(self.signature("blend(float3(1, 2, 3), (1), "), (2, "float weight"))
        self.assertEqual(self.signature("albedo.Sample(smooth, uv, "), (1, "int2"))
        self.assertEqual(self.signature("blend(1, lerp(1, "), (1, "T"))
        self.assertEqual(self.signature("square<float>("), (1, "T x"))
        self.assertEqual(self.signature("TWICE("), (1, "value"))
        self.assertEqual(self.client.ask("signatureHelp", SKY, "blend(sun.colour, |wind")["activeSignature"], 1)
        self.assertIsNone(self.client.ask("signatureHelp", SKY, "return |texel"))

    def test_the_outline(self) -> None:
        def outline(symbols: list[dict]) -> str:
            return " ".join(each["name"] + (f"({outline(each['children'])})" if each["children"] else "") for each in symbols)

        self.client.open(LIGHT)
        self.assertEqual(outline(self.client.ask("documentSymbol", LIGHT)),
                         "TWICE Light Light(colour range power) Frame(time wind sun) noise(value) Mode(FLAT LIT) blend blend blend square")
        self.assertEqual(outline(self.client.ask("documentSymbol", SKY)), "albedo unused smooth COUNT main afterwards")

    def test_symbols_of_the_project(self) -> None:
        for query, expected in {"BLE": [f"{LIGHT}:{line} blend" for line in (17, 18, 19)], "wice": [f"{LIGHT}:2 TWICE"], "texel": []}.items():
            self.assertCountEqual([self.place(each["location"]) for each in self.client.request("workspace/symbol", {"query": query})], expected)

    def test_semantic_tokens(self) -> None:
        client = self.start({}, SKY, context=False)
        data, tokens, line, start = client.ask("semanticTokens/full", SKY)["data"], set(), 0, 0
        for i in range(0, len(data), 5):
            line, start = line + data[i], data[i + 1] + (0 if data[i] else start)
            tokens.add((SOURCE.split("\n")[line][start:start + data[i + 2]].strip(), client.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"][data[i + 3]]))
        self.assertLessEqual({("uv", "parameter"), ("texel", "variable"), ("Sample", "method"), ("power", "method"), ("range", "property"), ("noise", "namespace"),
                              ("LIT", "enumMember"), ("TWICE", "macro"), ("saturate", "function"), ("texel *= COUNT;", "comment")}, tokens)


if __name__ == "__main__":
    unittest.main()
