"""Arithmetic, memory, waves and control flow in DXIL."""

import re
import unittest

from containers import DxilTest

FEATURE_DOUBLES, FEATURE_MINIMUM_PRECISION, FEATURE_WAVES, FEATURE_INT64 = 0x1, 0x10, 0x4000, 0x8000
FEATURE_NATIVE_16_BIT = 0x40000


def compute(body: str, before: str = "") -> str:
    return (f"RWStructuredBuffer<float4> data;\n{before}\n"
            f"[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {{\nfloat4 a = data[i];\n{body}\n}}\n")


class Code(DxilTest):
    def code(self, body: str, before: str = "", profile: str = "cs_6_0", *flags: str):
        return self.compile(compute(body, before), profile, *flags)

    def test_a_nan_differs_from_everything(self):
        self.assertIn("fcmp une", self.code("data[i] = a.x != a.y;").text.replace(" fast", ""))
        self.code('_Static_assert(0.0f / 0.0f != 1.0f, "also as a constant");')

    def test_a_test_of_the_divisor_stays(self):
        for body in ["data[i] = n != 0 ? total / n : 77;", "uint q = total % n; data[i] = n == 0 ? 77 : q;"]:
            with self.subTest(body):
                text = self.code("uint total = asuint(a.x), n = asuint(a.y);" + body).text
                self.assertRegex(text, r"icmp (eq|ne) i32 %\d+, 0")
                self.assertRegex(text, r"(udiv|urem) i32")

    def test_shifts_take_the_low_bits_of_the_amount(self):
        self.assertRegex(self.code("data[i] = asuint(a.x) << asuint(a.y);").text, r"and i32 %\d+, 31")

    def test_functions_become_scalar_operations(self):
        container = self.code("data[i] = float4(saturate(a.xy), dot(a.xyz, a.yzw), pow(a.x, 2));")
        self.assertEqual([call[0] for call in container.calls("unary")], ["7", "7"])
        self.assertEqual(len(container.calls("dot3")), 1)
        self.assertNotRegex(container.text[container.text.index("define"):], r"<\d x float>|extractelement")

    def test_a_matrix_product_is_multiply_adds(self):
        container = self.code("data[i] = mul(m, a);", "float4x4 m;")
        self.assertEqual([call[0] for call in container.calls("tertiary")], ["46"] * 12)

    def test_precise_arithmetic_is_not_fast(self):
        text = self.code("precise float p = a.x * a.y; data[i] = float4(p, a.z + a.w, 0, 0);").text
        self.assertRegex(text, r"fmul float")
        self.assertRegex(text, r"fadd fast float")

    def test_features_follow_the_code_that_is_left(self):
        for body, flags, feature in [
                ("double unused = a.x; data[i] = a * a;", (), 0),
                ("data[i] = (float)((double)a.x * a.y);", (), FEATURE_DOUBLES),
                ("data[i] = (uint)((uint64_t)asuint(a.x) * asuint(a.y) >> 32);", (), FEATURE_INT64),
                ("data[i] = WaveActiveSum(a);", (), FEATURE_WAVES),
                ("data[i] = (min16float4)a * 3;", (), FEATURE_MINIMUM_PRECISION),
                ("data[i] = (half4)a * 3;", ("-enable-16bit-types",), FEATURE_NATIVE_16_BIT)]:
            with self.subTest(body):
                self.assertEqual(self.code(body, "", "cs_6_2", *flags).words("SFI0"), [feature, 0])

    def test_variables_are_split_into_arrays_of_scalars(self):
        text = self.code("both[i].v = a.xyz; both[i].b = a.w > 0; GroupMemoryBarrierWithGroupSync();"
                         "data[i] = float4(both[7 - i].v, both[7 - i].b ? table[i & 1].y : 0);",
                         "struct S { float3 v; bool b; }; groupshared S both[8];"
                         "static const float2 table[2] = {{1, 2}, {3, 4}};").text
        self.assertEqual(sorted(re.findall(r"addrspace\(3\) global (\[.*?\])", text)), ["[24 x float]", "[8 x i32]"])
        self.assertIn("constant [4 x float] [float 1.000000e+00, float 2.000000e+00, float 3.000000e+00", text)

    def test_barriers(self):
        container = self.code("GroupMemoryBarrierWithGroupSync(); DeviceMemoryBarrier(); AllMemoryBarrierWithGroupSync();")
        self.assertEqual([call[1] for call in container.calls("barrier")], ["9", "2", "11"])

    def test_a_vote_in_a_quad_is_one_operation_from_6_7_on(self):
        container = self.code("data[i] = QuadAny(a.x > 0) + QuadAll(a.y > 0);", "", "cs_6_7")
        self.assertEqual([(call[0], call[2]) for call in container.calls("quadVote")], [("222", "0"), ("222", "1")])

    def test_a_wave_operation_before_a_break_stays_in_its_loop(self):
        loop = "while (true) if (WaveReadLaneFirst(i) == i) {{ a.x = {}; break; }} data[i] = a;"
        self.assertIn("@dx.break.cond", self.code(loop.format("WaveActiveSum(a.y)")).text)
        self.assertNotIn("@dx.break.cond", self.code(loop.format("a.y")).text)

    def test_before_6_6_a_discard_is_remembered_for_helper_lanes(self):
        text = self.compile("float4 main(float4 c : C) : SV_Target { if (c.x > 1) discard; return IsHelperLane(); }",
                            "ps_6_0").text
        self.assertIn("@dx.op.coverage", text)
        self.assertIn("phi i32", text)
        self.assertNotIn("alloca", text)

    def test_a_loop_has_one_branch_back(self):
        text = self.code("while (true) { if (a.x > 0) { data[0] = WaveActiveSum(a); break; } a = data[a.y]; }").text
        (header,) = re.findall(r"^(\d+): +; preds = %\d+, %0$", text, re.M)
        self.assertEqual(len(re.findall(rf"label %{header}\b", text)), 2)

    def test_a_precise_operation_is_not_merged_with_one_that_is_not(self):
        text = self.code("data[0] = sin(a.xy).xyxy; precise float p = sin(a.x); data[1] = p;").text
        self.assertRegex(text, r"dx.op.unary.*!dx.precise")

    def test_minimum_precision_is_neither_precise_nor_cast_to_its_bits(self):
        text = self.code("precise min16float p = sin((min16float)a.x); data[i] = p + isnormal((min16float)a.y);").text
        self.assertNotRegex(text, r"half %\d+\).*!dx.precise|bitcast half")

    def test_minimum_precision_in_memory_is_as_in_dxc(self):
        text = self.code("const min16int table[2] = {1, -2}; data[i] = table[i] + h;", "min16float h;").text
        self.assertIn("[i32 1, i32 -2]", text)
        self.assertIn("@dx.op.cbufferLoadLegacy.f16", text)

    def test_a_constant_infinity_is_not_given_to_what_the_validator_refuses(self):
        container = self.code("float x = 1.#INF; data[i] = float4(asin(x), acos(-x), log2(x), ddx(x));", "", "cs_6_6")
        self.assertEqual(container.calls("unary"), [])

    def test_a_value_that_was_never_written_is_zero_beyond_dxc(self):
        container = self.compile_file("a_cs.hlsl", compute("float3 unset; data[i] = float4(unset, 0);"), "--beyond-dxc")
        self.assertEqual(container.calls("bufferStore")[0][4:8], ["0.000000e+00"] * 4)

    def test_a_switch_with_no_default_branches_to_its_end(self):
        text = self.code("switch (i) { case 0: a = data[8]; break; case 3: a = data[9]; } data[i] = a;").text
        default = re.search(r"switch i32 %\d+, label %(\d+)", text)[1]
        self.assertEqual(len(re.findall(rf"label %{default}\b", text)), 3)

    def test_a_product_with_zero_goes_unless_it_is_precise(self):
        for qualifier, count in [("", 0), ("precise", 1)]:
            container = self.code(f"{qualifier} float p = mad(a.x, 0, a.y); data[i] = p;")
            self.assertEqual(len(container.calls("tertiary")), count)

    def test_a_library_says_what_each_barrier_needs(self):
        any_stage, groups, ray_generation = 0xffff, 0xe060, 0xc0
        for arguments, stages, model in [("ALL_MEMORY, DEVICE_SCOPE", any_stage, 0), ("UAV_MEMORY, 0", any_stage, 8),
                                         ("GROUP_SHARED_MEMORY, 0", groups, 0), ("0, GROUP_SYNC", groups, 0),
                                         ("view, GROUP_SCOPE", groups, 8), ("view, 8", ray_generation, 9)]:
            with self.subTest(arguments):
                source = f"RWBuffer<int> view; export void f() {{ Barrier({arguments}); }}"
                words = self.compile(source, "lib_6_9").words("RDAT")
                table = next(start // 4 for start in words[2:2 + words[1]] if words[start // 4] == 4)
                self.assertEqual(words[table + 13:table + 15], [stages, 0x60060 + model])

    def test_a_constant_index_outside_an_array_of_resources_takes_the_first(self):
        container = self.code("uint last = 2; data[i] = all[last][0];", "Buffer<float4> all[2] : register(t4);")
        self.assertIn(["57", "0", "0", "4", "false"], container.calls("createHandle"))

    def test_a_view_is_coherent_if_an_access_under_vulkans_memory_model_is(self):
        container = self.compile_file("a.comp", """#version 450
            #extension GL_KHR_memory_scope_semantics : require
            #pragma use_vulkan_memory_model
            layout(binding = 0) buffer Plain { uint word; } plain;
            layout(binding = 1) coherent buffer Read { uint word; } loaded;
            layout(binding = 2) coherent buffer Written { uint word; } stored;
            layout(binding = 3, r32ui) coherent uniform uimageBuffer read_texels;
            layout(binding = 4, r32ui) coherent uniform uimageBuffer written_texels;
            void main() {
                stored.word = plain.word + loaded.word;
                imageStore(written_texels, 0, imageLoad(read_texels, 0));
            }""")
        self.assertEqual([view[7] for view in container.metadata("dx.resources")[0][1]], [0, 1, 1, 1, 1])

    def test_a_switch_that_covers_every_value_has_no_unreachable_default(self):
        text = self.code("switch (i % 3) { case 0: a.x++; break; case 1: data[9] = a; break; case 2: a.z++; break; }"
                         "data[i] = a;").text
        self.assertIn("switch", text)
        self.assertNotIn("unreachable", text)

    def test_a_constant_divisor_becomes_a_factor_unless_it_is_precise(self):
        text = self.code("precise float p = a.x / 3; data[i] = float4(p, a.y / 8, 0, 0);").text
        self.assertRegex(text, r"fdiv float %\d+, 3")
        self.assertRegex(text, r"fmul fast float %\d+, 1.25")

    def test_a_count_to_unroll_also_ends_the_loop(self):
        container = self.code("[unroll(3)] for (uint k = 0; k < i; k++) data[k] = a;")
        self.assertEqual([call[2] for call in container.calls("bufferStore")], ["0", "1", "2"])

    def test_bit_fields_of_one_size_share_a_word(self):
        container = self.code("data[i] = sizeof(S);", "struct S { uint a : 4; int b : 5; uint c : 14; };")
        self.assertEqual(container.calls("bufferStore")[0][4], "4.000000e+00")

    def test_hints_reach_the_driver(self):
        text = self.code("[loop] for (uint k = 0; k < i; k++) { [branch] if (a.x > k) data[k] = a; }").text
        self.assertIn('!"dx.controlflow.hints", i32 1', text)
        self.assertIn("llvm.loop.unroll.disable", text)

    def test_with_no_model_it_is_the_oldest_that_will_do(self):
        for body, minor in [("data[i] = a * a;", 0), ("data[i] = WaveMatch(a.x);", 5)]:
            container = self.compile_file("a_cs.hlsl", compute(body))
            self.assertEqual(container.metadata("dx.shaderModel"), [["cs", 6, minor]])

    def test_glsl_calls_are_inlined_and_constants_take_their_defaults(self):
        container = self.compile_file("a.comp", """#version 450
            layout(constant_id = 0) const uint K = 5;
            layout(binding = 0) buffer B { uint word; };
            uint pick(uint x) { if (x > 2) return findMSB(x); return K * 7; }
            void main() { word = pick(word); }""")
        self.assertEqual(container.text.count("define "), 1)
        self.assertRegex(container.text, r"(phi|select).* 35\b")

    def test_what_direct3d_refuses_is_an_error_with_its_place(self):
        for source, profile, message in [
                (compute("data[i] = WaveMatch(a.x);"), "cs_6_4", r"a.hlsl:5.*WaveMatch needs shader model 6.5"),
                (compute("while (a.x) data[i]++;\nwhile (true) data[i]--;"), "cs_6_0", r"a.hlsl:6.*never ends"),
                (compute("data[i] = ddx(a);"), "cs_6_5", r"a.hlsl:5.*needs shader model 6.6"),
                (compute("big[i] = a; data[i] = big[a.x];", "groupshared float4 big[4096];"), "cs_6_0",
                 r"a.hlsl.*65536 bytes, and the limit is 32768"),
                ("float4 main(float4 p : P) : SV_Position {\nreturn ddx(p); }", "vs_6_0", r"a.hlsl:2.*derivatives")]:
            with self.subTest(message):
                self.assertRegex(self.refusal(source, profile), message)


if __name__ == "__main__":
    unittest.main()
