"""Registers, handles, buffers and textures in DXIL. The expected numbers for HLSL are those that DXC gives."""

import json
import re
import unittest

from containers import Container, DxilTest, tags_of

SRV, UAV, CBV, SAMPLER = range(4)
COMPUTE = "[numthreads(1, 1, 1)] void main(uint i : SV_DispatchThreadID)"
PIXEL = "float4 main(float4 p : P, nointerpolation int4 i : I) : SV_Target"


def registers(container: Container) -> dict[str, str]:
    """By name, as "t3 space1 x4"."""
    lists = container.bitcode("STAT").metadata("dx.resources")[0]
    return {name: f"{letter}{first} space{space} x{count}"
            for letter, nodes in zip("tubs", lists) for _, _, name, space, first, count, *_ in nodes or []}


def declared(container: Container, resource_class: int) -> list[list]:
    """What follows the range in each of the class's nodes."""
    return [node[6:] for node in container.metadata("dx.resources")[0][resource_class]]


def members(container: Container) -> dict[str, dict]:
    """Each annotated member's tags, by its name."""
    structs = container.bitcode("STAT").metadata("dx.typeAnnotations")[0][2::2]
    tags = [tags_of(member) for struct in structs for member in struct[1:]]
    return {member[6]: member for member in tags if 6 in member}


def offsets(container: Container) -> dict[str, int]:
    return {name: tags[3] for name, tags in members(container).items()}


def features(container: Container) -> int:
    return container.words("SFI0")[0]


def reflected(test: DxilTest, shader: str) -> list[dict]:
    """The resources of a project's one job."""
    test.write("kiln.ini", f"[project]\ntargets = dxil\n[shader a]\n{shader}\n")
    test.kiln("build")
    return json.loads(test.read(json.loads(test.kiln("list", "--json"))["reflection"]))["resources"]


class Registers(DxilTest):
    def test_resources_in_structs_and_blocks_take_their_registers_last(self):
        container = self.compile(f"""
            struct S {{ Buffer<uint> b; }}; cbuffer C {{ Buffer<uint> in_block; S both; }}; S alone; Buffer<uint> plain;
            RWBuffer<uint> o;
            {COMPUTE} {{ o[i] = in_block[0] + both.b[0] + alone.b[0] + plain[0]; }}""", "cs_6_0")
        self.assertEqual([registers(container)[name][:2] for name in ("plain", "alone.b", "both.b", "in_block")],
                         ["t0", "t1", "t2", "t3"])

    def test_an_empty_struct_among_resources(self):
        container = self.compile(f"""struct Empty {{}}; struct Held {{ Empty first; Buffer<uint> b; Empty last; }};
            Held held; RWBuffer<uint> o; {COMPUTE} {{ Held copy = held; o[i] = copy.b[0]; }}""", "cs_6_0")
        self.assertEqual(registers(container)["held.b"][:2], "t0")

    def test_only_used_resources_take_registers(self):
        container = self.compile(f"""
            cbuffer Named {{ uint a; }}; uint loose; tbuffer Rows {{ uint b; }};
            Buffer<uint> unused : register(t0), pair[2], fixed : register(t1), rest[], other : register(space3);
            RWBuffer<uint> o;
            {COMPUTE} {{ o[i] = a + loose + b + pair[i][0] + fixed[0] + other[0]; }}""", "cs_6_0")
        self.assertEqual(registers(container), {
            "$Globals": "b0 space0 x1", "Named": "b1 space0 x1", "pair": "t2 space0 x2", "fixed": "t1 space0 x1",
            "other": "t0 space3 x1", "Rows": "t0 space0 x1", "o": "u0 space0 x1"})

    def test_an_unbounded_array_follows_the_last_register(self):
        container = self.compile(f"""Buffer<uint> rest[], fixed : register(t5); RWBuffer<uint> o;
            {COMPUTE} {{ o[i] = rest[i][0] + fixed[0]; }}""", "cs_6_0")
        self.assertEqual(registers(container)["rest"], "t6 space0 x-1")

    def test_a_struct_of_resources_and_numbers(self):
        container = self.compile(f"""struct Material {{ Texture2D a; float4 tint; SamplerState s; Texture2D b; }};
            float4 first; Material m : register(t4) : register(s2);
            float4 shade(Material of) {{ return of.b.Sample(of.s, 0) * of.tint; }}
            {PIXEL} {{ return shade(m); }}""", "ps_6_0")
        self.assertEqual(registers(container), {"$Globals": "b0 space0 x1", "m.b": "t5 space0 x1", "m.s": "s2 space0 x1"})
        self.assertEqual([call[2] for call in container.calls("cbufferLoadLegacy")], ["1"])

    def test_a_library_leaves_registers_to_the_linker(self):
        source = 'RWBuffer<uint> o; [shader("raygeneration")] void main() { o[0] = 1; }'
        self.assertEqual(registers(self.compile(source, "lib_6_3")), {"o": "u-1 space-1 x1"})
        self.assertEqual(registers(self.compile(source, "lib_6_3", "-auto-binding-space", "2")), {"o": "u0 space2 x1"})

    def test_pipeline_state_lists_the_bindings(self):
        words = self.compile(f"""cbuffer C : register(b2, space1) {{ uint c; }}; AppendStructuredBuffer<uint> a[3];
            {COMPUTE} {{ a[i].Append(c); }}""", "cs_6_0").words("PSV0")
        self.assertEqual(words[1 + words[0] // 4:][:14], [2, 24, 2, 1, 2, 2, 13, 0, 9, 0, 0, 2, 12, 0])

    def test_vulkan_attributes_mean_nothing(self):
        container = self.compile(f"""struct S {{ uint x; }};
            [[vk::push_constant]] ConstantBuffer<S> pushed : register(b3); [[vk::binding(7, 2)]] RWBuffer<uint> o;
            {COMPUTE} {{ o[i] = pushed.x; }}""", "cs_6_0")
        self.assertEqual(registers(container), {"pushed": "b3 space0 x1", "o": "u0 space0 x1"})


class Handles(DxilTest):
    SOURCE = f"""RWBuffer<uint> o : register(u2); Buffer<uint> many[8] : register(t4, space1);
        {COMPUTE} {{ o[0] = many[NonUniformResourceIndex(i)][0]; if (i) o[1] = many[3][0]; }}"""

    def test_before_6_6(self):
        calls = self.compile(self.SOURCE, "cs_6_5").calls("createHandle")
        self.assertEqual(sorted(re.sub(r"%\w+", "%", " ".join(call[1:])) for call in calls),
                         ["0 0 % true", "0 0 7 false", "1 0 2 false"])

    def test_from_6_6(self):
        container = self.compile(self.SOURCE, "cs_6_6")
        self.assertEqual({call[1] for call in container.calls("createHandleFromBinding")},
                         {"{ i32 2, i32 2, i32 0, i8 1 }", "{ i32 4, i32 11, i32 1, i8 0 }"})
        self.assertEqual(sorted(call[2] for call in container.calls("annotateHandle")),
                         ["{ i32 10, i32 261 }"] * 2 + ["{ i32 4106, i32 261 }"])

    def test_heaps(self):
        container = self.compile(f"""{PIXEL} {{
            Texture2D<unorm float4> t = i.y ? ResourceDescriptorHeap[i.x] : ResourceDescriptorHeap[0];
            SamplerState s = SamplerDescriptorHeap[1];
            globallycoherent RWByteAddressBuffer b = ResourceDescriptorHeap[2]; b.Store(0, 1);
            return t.Sample(s, p.xy); }}""", "ps_6_6")
        self.assertEqual({call[2] for call in container.calls("annotateHandle")},
                         {"{ i32 2, i32 1038 }", "{ i32 14, i32 0 }", "{ i32 20491, i32 0 }"})
        self.assertEqual(container.metadata("dx.resources"), [])
        self.assertEqual(features(container), 3 << 25)


class Buffers(DxilTest):
    def test_constant_layout(self):
        container = self.compile(f"""struct S {{ float3 p; min16float q; }};
            cbuffer C {{ float a; min16float h; float b; float3x3 m; float c; S s; float1x2 r; double d; float unread; }};
            RWBuffer<float> o; {COMPUTE} {{ o[i] = c + s.q; }}""", "cs_6_0")
        self.assertEqual(offsets(container),
                         {"p": 0, "q": 12, "a": 0, "h": 16, "b": 32, "m": 48, "c": 92, "s": 96, "r": 112, "d": 136,
                          "unread": 144})
        self.assertEqual([call[2] for call in container.calls("cbufferLoadLegacy")], ["5", "6"])
        self.assertEqual({name for name, tags in members(container).items() if tags.get(9)}, {"c", "s"})
        self.assertEqual(members(container)["m"][2], [3, 3, 2])

    def test_a_struct_of_bit_fields_and_a_matrix_of_one_row(self):
        container = self.compile(f"""struct S {{ uint low : 24; uint high : 8; row_major float1x2 m; }};
            ConstantBuffer<S> c; RWBuffer<float> o; {COMPUTE} {{ o[i] = c.high; }}""", "cs_6_0")
        self.assertEqual([(field[1], field[5]) for field in members(container)[""][11]], [("low", 24), ("high", 8)])
        self.assertEqual(offsets(container)["m"], 16)

    def test_16_bit_constants(self):
        container = self.compile(f"""cbuffer C {{ half a; half3 b; half2x2 m; half c; }}; RWBuffer<float> o;
            {COMPUTE} {{ o[i] = c; }}""", "cs_6_2", "-enable-16bit-types")
        self.assertEqual(offsets(container), {"a": 0, "b": 2, "m": 16, "c": 40})
        self.assertRegex(container.text, r"extractvalue %dx.types.CBufRet.f16.8 %\w+, 4")

    def test_variables_without_packoffset_come_last(self):
        container = self.compile(f"""cbuffer C {{ float a; float2 b : packoffset(c2.y); }}; RWBuffer<float> o;
            {COMPUTE} {{ o[i] = a; }}""", "cs_6_0")
        self.assertEqual(offsets(container), {"a": 44, "b": 36})

    def test_a_matrix_is_moved_a_column_at_a_time(self):
        container = self.compile(f"""struct S {{ uint x; float4x2 m; }}; RWStructuredBuffer<S> b;
            {COMPUTE} {{ b[i].m = b[0].m; }}""", "cs_6_2")
        self.assertEqual([call[2:5] for call in container.calls("rawBufferLoad")], [["0", "4", "15"], ["0", "20", "15"]])
        self.assertEqual([call[3] for call in container.calls("rawBufferStore")], ["4", "20"])
        self.assertEqual(declared(container, UAV), [[12, 0, 0, 0, [1, 36]]])

    def test_matrices_that_are_in_no_struct(self):
        container = self.compile(f"""ByteAddressBuffer raw; StructuredBuffer<row_major float3x2> whole;
            RWByteAddressBuffer o; {COMPUTE} {{
                o.Store(64, raw.Load<float3x2>(0)[1][0] + whole[0][2][1] + whole[0][0][1]);
                o.Store(0, float2x2(0, 1, 0, 0)); }}""", "cs_6_0")
        self.assertEqual(sorted(call[2:] for call in container.calls("bufferLoad")),
                         [["0", "12"], ["0", "20"], ["8", "undef"]])
        self.assertEqual([call[2] for call in container.calls("bufferStore") if call[4].startswith("1.")], ["8"])

    def test_wide_numbers_are_words_before_6_3(self):
        source = f"RWByteAddressBuffer b; {COMPUTE} {{ b.Store(0, b.Load<double3>(i) * 2); }}"
        self.assertEqual([call[4] for call in self.compile(source, "cs_6_2").calls("rawBufferLoad")], ["15", "3"])
        self.assertEqual([call[4] for call in self.compile(source, "cs_6_3").calls("rawBufferLoad")], ["7"])

    def test_counters(self):
        container = self.compile(f"""ConsumeStructuredBuffer<uint> from; RWStructuredBuffer<uint> counted, plain;
            {COMPUTE} {{ plain[counted.IncrementCounter()] = from.Consume(); }}""", "cs_6_0")
        self.assertEqual([call[2] for call in container.calls("bufferUpdateCounter")], ["-1", "1"])
        self.assertEqual([node[2] for node in declared(container, UAV)], [1, 1, 0])

    def test_reflection_gives_registers_and_counters(self):
        self.write("a.hlsl", f"""RWStructuredBuffer<uint> unused, plain, counted : register(space2);
            {COMPUTE} {{ plain[0] = counted.IncrementCounter(); }}""")
        self.assertEqual([(item["name"], item["set"], item["binding"], "counter" in item)
                          for item in reflected(self, "source = a.hlsl\ncompute = main")],
                         [("plain", 0, 0, False), ("counted", 2, 0, True)])

    def test_atomics(self):
        container = self.compile(f"""struct S {{ uint a; int b; }}; RWStructuredBuffer<S> s; RWByteAddressBuffer r;
            RWTexture2D<uint64_t> t;
            {COMPUTE} {{ InterlockedMin(s[1].b, 5); r.InterlockedAdd64(8, 1); InterlockedMax(t[uint2(2, 3)], 4); }}""",
                                 "cs_6_6")
        self.assertEqual([call[2:] for call in container.calls("atomicBinOp")],
                         [["4", "1", "4", "undef", "5"], ["0", "8", "undef", "undef", "1"], ["7", "2", "3", "undef", "4"]])
        self.assertTrue(features(container) & 1 << 22)

    def test_a_method_gives_an_atomic_its_width(self):
        container = self.compile(f"""RWByteAddressBuffer r;
            {COMPUTE} {{ r.InterlockedMin64(0, -1); r.InterlockedMax(8, uint64_t(2)); }}""", "cs_6_6")
        self.assertEqual(re.findall(r"call (\w+) @dx.op.atomicBinOp", container.text), ["i64", "i32"])


class Textures(DxilTest):
    def pixel(self, declarations: str, result: str, profile: str = "ps_6_0") -> Container:
        return self.compile(f"{declarations} SamplerState s; SamplerComparisonState c; {PIXEL} {{ return {result}; }}",
                            profile)

    def test_sampling(self):
        container = self.pixel("Texture2DArray t; TextureCube q;", """t.SampleBias(s, 1, 99, int2(2, -3)) +
            q.SampleCmpLevelZero(c, 1, 2) + t.GatherCmpBlue(c, 1, 2) + t.Load(int4(1, 2, 3, 4))""")
        numbers = lambda call: [word if word == "undef" else round(float(word)) for word in call]  # noqa: E731
        self.assertEqual(numbers(container.calls("sampleBias")[0][3:10]), [1, 1, 1, "undef", 2, -3, "undef"])
        self.assertEqual(numbers(container.calls("sampleCmpLevelZero")[0][7:]), ["undef"] * 3 + [2])
        self.assertEqual(numbers(container.calls("textureGatherCmp")[0][9:]), [2, 2])
        self.assertEqual(numbers(container.calls("textureLoad")[0][2:6]), [4, 1, 2, 3])

    def test_declarations(self):
        container = self.pixel("Texture2DMS<int2, 4> m; RasterizerOrderedTexture3D<unorm float4> r;",
                               "m.Load(i.xy, 1).x + r[i.xyz]")
        self.assertEqual(declared(container, SRV), [[3, 4, [0, 4]]])
        self.assertEqual(declared(container, UAV), [[4, 0, 0, 1, [0, 14]]])
        self.assertEqual(features(container), 1 << 11 | 1 << 12)

    def test_status(self):
        container = self.compile(f"""Texture2D t; SamplerState s; StructuredBuffer<float> b; {PIXEL} {{ uint x, y;
            float4 v = t.Sample(s, p.xy, 0, 0, x) + b.Load(0, y);
            return CheckAccessFullyMapped(x) && CheckAccessFullyMapped(y) ? v : 0; }}""", "ps_6_0")
        self.assertEqual(len(container.calls("checkAccessFullyMapped")), 2)
        self.assertEqual(features(container), 1 << 8)

    def test_later_models(self):
        container = self.pixel("Texture2D t; Texture2D<uint> u;", """t.Sample(s, p.xy, i.xy) + u.GatherRaw(s, p.xy) +
            t.SampleCmpLevel(c, p.xy, 0, 1) + t.SampleCmpBias(c, p.xy, 0, 1)""", "ps_6_8")
        for family in "sample", "textureGatherRaw", "sampleCmpLevel", "sampleCmpBias":
            self.assertEqual(len(container.calls(family)), 1, family)
        self.assertEqual(features(container), 1 << 29 | 1 << 31)

    def test_feedback(self):
        container = self.compile(f"""FeedbackTexture2D<SAMPLER_FEEDBACK_MIP_REGION_USED> f; Texture2D t; SamplerState s;
            {PIXEL} {{ f.WriteSamplerFeedbackLevel(t, s, p.xy, 1); return 0; }}""", "ps_6_5")
        self.assertEqual(declared(container, UAV), [[17, 0, 0, 0, [2, 1]]])
        self.assertEqual(len(container.calls("writeSamplerFeedbackLevel")), 1)


class Refusals(DxilTest):
    def test_each_is_located(self):
        for declarations, statement, cause in [
            ("RWBuffer<uint> a[4] : register(u0), b : register(u3);", "a[i][0] = b[0];", "both take register u3"),
            ("struct S { float4 x[129]; }; RWStructuredBuffer<S> b;", "b[0].x[i] = 1;", "at most 2048"),
            ("float4 big[4097]; RWBuffer<float4> b;", "b[0] = big[i];", "at most 65536"),
            ("RasterizerOrderedBuffer<uint> b;", "b[0] = 1;", "only a pixel shader"),
            ("RWStructuredBuffer<uint> b;", "b.IncrementCounter(); b.DecrementCounter();", "both up and down"),
            ("globallycoherent AppendStructuredBuffer<uint> b;", "b.Append(1);", "cannot be globallycoherent"),
            ("Texture2D t; RWBuffer<float4> b;", "b[0] = t.Load(0, 8);", "from -8 to 7"),
            ("Texture2D<uint> t; SamplerState s; RWBuffer<uint> b;", "b[0] = t.SampleLevel(s, 0, 0);", "6.7"),
            ("cbuffer C { double d : packoffset(c0.y); }; RWBuffer<float> b;", "b[0] = d;", "multiple of 8"),
            ("RWBuffer<double4> b;", "b[0] = 1;", "16 bytes"),
            ("RWByteAddressBuffer b;", "b.InterlockedAdd64(0, 1);", "6.6"),
        ]:
            with self.subTest(cause):
                self.assertRegex(self.refusal(f"{declarations} {COMPUTE} {{ {statement} }}", "cs_6_0"),
                                 rf"a\.hlsl:1:\d+: error: .*{cause}")


class FromGlsl(DxilTest):
    SOURCE = """#version 450
        layout(set = 1, binding = 0) uniform Camera { vec3 eye; float far; } camera;
        layout(set = 1, binding = 1) uniform sampler2DShadow shadows;
        layout(binding = 2) uniform sampler2D maps[3];
        layout(binding = 3) readonly buffer Lights { uint count; vec4 colors[]; } lights;
        layout(binding = 4, rg8) uniform writeonly image2D marks;
        layout(binding = 5, input_attachment_index = 0) uniform subpassInput earlier;
        layout(push_constant) uniform Pushed { int index; float weights[6]; } pushed;
        layout(location = 0) out vec4 color;
        void main() {
            color = lights.colors[2] * camera.far * texture(shadows, camera.eye) + subpassLoad(earlier);
            color += texture(maps[pushed.index], color.xy) * pushed.weights[pushed.index];
            imageStore(marks, ivec2(0), color);
        }"""
    REGISTERS = {"camera": "b0 space1 x1", "shadows": "t1 space1 x1", "shadows_sampler": "s1 space1 x1",
                 "maps": "t0 space1002 x3", "maps_sampler": "s0 space1002 x3", "lights": "t3 space0 x1",
                 "marks": "u4 space0 x1", "earlier": "t5 space0 x1", "pushed": "b0 space999 x1"}

    def test_registers_follow_sets_and_bindings(self):
        container = self.compile_file("a.frag", self.SOURCE)
        self.assertEqual(registers(container), self.REGISTERS)
        self.assertEqual(sorted(node[0] for node in declared(container, SAMPLER)), [0, 1])
        self.assertEqual([call[2] for call in container.calls("bufferLoad")], ["48"])
        self.assertIn(b"SV_Position", container.parts["ISG1"])

    def test_reflection_agrees_with_the_container(self):
        self.write("a.frag", self.SOURCE)
        listed = {item["name"]: "{register_class}{register} space{space} x".format(**item["hlsl"]) + str(item["count"])
                  for item in reflected(self, "source = a.frag")}
        self.assertEqual(listed, self.REGISTERS)

    def test_views_of_one_binding_get_spaces_of_their_own(self):
        container = self.compile_file("a.comp", """#version 450
            layout(binding = 1) buffer A { uint words[]; } a; layout(binding = 1) buffer B { vec4 colors[]; } b;
            void main() { a.words[0] = b.colors.length(); }""")
        self.assertEqual(registers(container), {"a": "u1 space0 x1", "b": "u1 space100000 x1"})

    def test_a_sampler_that_is_used_both_ways(self):
        self.write("a.frag", """#version 450
            layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;
            layout(location = 0) out vec4 color;
            void main() { color = texture(sampler2D(t, s), vec2(0)) * texture(sampler2DShadow(t, s), vec3(0)); }""")
        self.assertRegex(self.kiln("compile", "a.frag", "--target", "dxil", "-o", "a.dxil", status=1),
                         r"a\.frag:4.*'s' is used both ways")


if __name__ == "__main__":
    unittest.main()
