"""Operands that no executed test sees, limits, and values that were never written, each as in DXC."""

import re
import unittest

from containers import Container, DxilTest
from test_resources import COMPUTE, PIXEL


def operands(container: Container, family: str, first: int) -> list[str]:
    """Of each call, from `first` on. What is computed is `%`, and what is undefined `_`."""
    def spell(word: str) -> str:
        return "%" if word[0] == "%" else "_" if word == "undef" else f"{float(word):g}" if "e+" in word else word

    return [" ".join(map(spell, call[first:])) for call in container.calls(family)]


class OperandsTest(DxilTest):
    def expect(self, container: Container, first: int, **families: list[str]) -> None:
        self.assertEqual({family: operands(container, family, first) for family in families}, families)


class Operands(OperandsTest):
    def test_feedback(self):
        container = self.compile("""
            FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> f; FeedbackTexture2DArray<SAMPLER_FEEDBACK_MIN_MIP> fs;
            Texture2D t; Texture2DArray ts; SamplerState s;
            uint main() : SV_Target {
                f.WriteSamplerFeedback(t, s, float2(1, 2));
                fs.WriteSamplerFeedback(ts, s, float3(1, 2, 3), 4);
                f.WriteSamplerFeedbackBias(t, s, float2(1, 2), 3);
                f.WriteSamplerFeedbackBias(t, s, float2(1, 2), 3, 4);
                f.WriteSamplerFeedbackLevel(t, s, float2(1, 2), 3);
                fs.WriteSamplerFeedbackGrad(ts, s, float3(1, 2, 3), float2(4, 5), float2(6, 7), 8);
                return 0;
            }""", "ps_6_5")
        self.expect(container, 4, writeSamplerFeedback=["1 2 _ _ _", "1 2 3 _ 4"],
                    writeSamplerFeedbackBias=["1 2 _ _ 3 _", "1 2 _ _ 3 4"], writeSamplerFeedbackLevel=["1 2 _ _ 3"],
                    writeSamplerFeedbackGrad=["1 2 3 _ 4 5 _ 6 7 _ 8"])

    def test_offsets_and_biases_at_their_limits(self):
        container = self.compile(f"""Texture2D t; Texture3D v; SamplerState s; SamplerComparisonState c; {PIXEL} {{
            float4 sum = t.SampleBias(s, float2(1, 2), -99, int2(-8, 7), 3);
            sum += t.SampleBias(s, float2(1, 2), 5);
            sum += t.SampleCmpBias(c, float2(1, 2), 3, -99);
            sum += v.SampleGrad(s, float3(1, 2, 3), float3(4, 5, 6), float3(7, 8, 9), int3(1, 2, 3), 10);
            sum += v.CalculateLevelOfDetail(s, float3(1, 2, 3));
            return sum + t.CalculateLevelOfDetailUnclamped(c, float2(4, 5));
            }}""", "ps_6_8")
        self.expect(container, 3, sampleBias=["1 2 _ _ -8 7 _ -16 3", "1 2 _ _ 0 0 _ 5 _"],
                    sampleCmpBias=["1 2 _ _ 0 0 _ 3 -16 _"], sampleGrad=["1 2 3 _ 1 2 3 4 5 6 7 8 9 10"],
                    calculateLOD=["1 2 3 true", "4 5 _ false"])

    def test_loads_and_sizes_have_a_level_only_where_there_are_levels(self):
        container = self.compile(f"""
            Texture1D<uint> t; Texture2DMS<uint> m; RWTexture2D<uint> u; Buffer<uint> b; RWBuffer<uint> o;
            {COMPUTE} {{
                uint w, h, n;
                t.GetDimensions(w); o[0] = w;
                t.GetDimensions(2, w, n); o[1] = w;
                m.GetDimensions(w, h, n); o[2] = n;
                b.GetDimensions(w); o[3] = w;
                o[4] = t[5];
                o[5] = m.Load(int2(1, 2), 3);
                o[6] = u[uint2(1, 2)];
            }}""", "cs_6_2")
        self.expect(container, 2, getDimensions=["0", "2", "_", "_"],
                    textureLoad=["0 5 _ _ _ _ _", "3 1 2 _ _ _ _", "_ 1 2 _ _ _ _"])

    def test_raw_accesses_have_their_lanes_and_alignment(self):
        container = self.compile(f"""
            struct S {{ half2 a; double b; float c, d; }}; RWStructuredBuffer<S> s; RWByteAddressBuffer raw;
            {COMPUTE} {{
                s[1].a = raw.Load<half2>(2);
                s[2].b = raw.Load<double>(8);
                raw.Store3(16, s[3].d);
            }}""", "cs_6_3", "-enable-16bit-types")
        self.expect(container, 2, rawBufferLoad=["2 _ 3 2", "8 _ 1 4", "3 20 1 4"],
                    rawBufferStore=["1 0 % % _ _ 3 2", "2 8 % _ _ _ 1 8", "16 _ % % % _ 7 4"])

    # DXC loses such queries, so the flags are those of the declarations.
    def test_each_query_in_an_array_or_a_struct_is_allocated(self):
        container = self.compile(f"""
            RaytracingAccelerationStructure scene; RWBuffer<uint> o; struct Held {{ uint n; RayQuery<1> query; }};
            {COMPUTE} {{
                Held held; RayQuery<4> pair[2];
                held.query.TraceRayInline(scene, 0, 1, (RayDesc)0);
                pair[0].TraceRayInline(scene, 0, 2, (RayDesc)0);
                pair[1].TraceRayInline(scene, 0, 3, (RayDesc)0);
                o[0] = pair[0].Proceed();
            }}""", "cs_6_5")
        flags = dict(re.findall(r"(%\d+) = call i32 @dx.op.allocateRayQuery\(i32 178, i32 (\d+)", container.text))
        traced = {call[4]: call[1] for call in container.calls("rayQuery_TraceRayInline")}
        self.assertEqual([flags.pop(traced[mask]) for mask in "123"], ["1", "4", "4"])
        self.assertEqual(container.calls("rayQuery_Proceed")[0][1], traced["2"])


class Limits(OperandsTest):
    def test_what_is_exactly_as_large_as_allowed_compiles(self):
        container = self.compile(f"""
            struct S {{ float4 x[128]; }}; RWStructuredBuffer<S> s; float4 rows[4096]; groupshared float4 all[2048];
            RWBuffer<uint> pair[2] : register(u1), next : register(u3), other : register(u3, space1);
            {COMPUTE} {{
                all[i] = rows[4095];
                GroupMemoryBarrierWithGroupSync();
                s[0].x[127] = all[2047] + pair[1][0] + next[0] + other[0];
            }}""", "cs_6_0")
        self.expect(container, 2, cbufferLoadLegacy=["4095"], bufferStore=["0 2032 % % % % 15"])
        self.assertEqual(sorted(call[3] for call in container.calls("createHandle")), ["0", "0", "2", "3", "3"])
        self.compile('struct P { float4 a[4096]; }; [shader("miss")] void sky(inout P p) {}', "lib_6_3")

    def test_a_mesh_shader_has_less_shared_memory(self):
        source = """groupshared uint all[COUNT]; [numthreads(2, 1, 1)] [outputtopology("line")]
            void main(uint i : SV_GroupIndex) { all[i] = i; SetMeshOutputCounts(all[1 - i], 0); }"""
        self.compile(source, "ms_6_5", "-DCOUNT=7168")
        self.assertIn("28672", self.refusal(source, "ms_6_5", "-DCOUNT=7169"))

    # DXC refuses these, even in code that never runs.
    def test_a_constant_index_past_an_array_takes_the_first_element(self):
        text = self.compile(f"""groupshared uint all[4]; RWBuffer<uint> o; {COMPUTE} {{
            uint last = 3, past = 4, own[4] = {{o[0], o[1], o[2], o[3]}};
            all[past] = 5; all[last] = 6; own[i] = 7; o[0] = own[past] + own[last] + all[i]; }}""", "cs_6_0").text
        self.assertEqual(re.findall(r"store i32 (\d), ptr addrspace\(3\) (?:.*, i32 ([1-9]\d*)\))?", text),
                         [("5", ""), ("6", "3")])
        self.assertNotRegex(text, r"getelementptr .*i32 4\b")


class NeverWritten(DxilTest):
    def test_an_output_is_not_stored(self):
        container = self.compile("float2 main() : A { float x; return float2(x, 3); }", "vs_6_0")
        self.assertEqual(operands(container, "storeOutput", 1), ["0 0 1 3"])

    def test_what_dxc_lets_pass(self):
        container = self.compile(f"""RWBuffer<float> o; RWBuffer<uint> u; {COMPUTE} {{
            uint product, chosen; float maybe;
            if (i) maybe = o[1];
            o[0] = maybe * o[2];
            u[0] = product * i;
            u[1] = i > 2 ? chosen : i;
            }}""", "cs_6_0")
        self.assertEqual([call[2] for call in container.calls("bufferStore")], ["0", "0", "1"])
        self.assertNotRegex(container.text, r"kiln|(mul|select) .*undef")

    def test_what_is_made_of_it_is_refused_too(self):
        for statement in ("u[0] = (uint)x;", "u[0] = asuint(x) ^ i;", "u[0] = i ? n - i : asuint(x);",
                          "o[0] = -x * o[1];"):
            with self.subTest(statement):
                source = f"RWBuffer<uint> u; RWBuffer<float> o; {COMPUTE} {{ float x; uint n;\n{statement} }}"
                self.assertRegex(self.refusal(source, "cs_6_0"), r"a\.hlsl:2:.*never written")


if __name__ == "__main__":
    unittest.main()
