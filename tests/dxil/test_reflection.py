"""What Direct3D learns of a shader without reading its code: counts, resources, members and flags, as in DXC."""

import re
import unittest

from containers import Container, DxilTest, set_bits, tags_of
from test_resources import COMPUTE, members

TAG_MATRIX, TAG_OFFSET, TAG_NAME, TAG_ELEMENT, TAG_USED = 2, 3, 6, 7, 9
TAG_BIT_FIELDS, TAG_WIDTH, TAG_LANES = 11, 12, 13


def flags_of(container: Container) -> list[int]:
    """The numbers of the bits that are set in the entry point's flags."""
    return set_bits(tags_of(container.metadata("dx.entryPoints")[0][4] or []).get(0, 0))


class Counters(DxilTest):
    def counters(self, source: str, profile: str) -> dict[str, int]:
        """Those that D3D12_SHADER_DESC has. That of all instructions is checked against the code instead."""
        container = self.compile(source, profile)
        [items] = container.bitcode("STAT").metadata("dx.counters")
        counts = tags_of(items)
        self.assertEqual(counts.pop("insts"), len(re.findall(r"^  [%a-z]", container.text, re.M)))
        self.assertNotIn("define ", container.bitcode("STAT").text)
        return {name: count for name, count in counts.items() if not name.startswith("sig_")}

    def test_arithmetic(self):
        for scalar, results, expected in [
                ("float", "abs(a), trunc(a), max(a, b), min(a, b), dot(v.xy, v.zw), dot(v.xyz, v.yzw), dot(v, v), "
                          "a + b, a - b, a * b, a / b, (int)a, mad(a, b, a)", {"floats": 13}),
                ("int", "max(a, b), min(a, b), a + b, a - b, a * b, a / b, v.z % b, a >> 3", {"ints": 8}),
                ("uint", "reversebits(a), countbits(a), firstbitlow(a), max(a, b), min(a, b), a / b, "
                         "v.z % b, a << 3, a >> 3, a & b, a | b, a ^ b, firstbithigh((int)b)",
                 {"ints": 2, "uints": 13})]:
            source = f"""void main({scalar}4 v : V, out {scalar} o[16] : O) {{
                {scalar} a = v.x, b = v.y; {scalar} all[] = {{{results}}};
                [unroll] for (uint k = 0; k < 16; k++) o[k] = all[min(k, sizeof(all) / 4 - 1)]; }}"""
            self.assertEqual(self.counters(source, "vs_6_0"), expected, scalar)

    def test_resources_barriers_and_branches(self):
        self.assertEqual(self.counters("""
            Texture2D t; SamplerState s; SamplerComparisonState c; RWTexture2D<float4> o; RWStructuredBuffer<uint> b;
            RWBuffer<uint> u; groupshared uint g;
            [numthreads(4, 1, 1)] void main(uint2 i : SV_GroupID) {
                float2 p = o[i].xy;
                p = t.SampleGrad(s, t.SampleBias(s, t.SampleBias(s, p, 1).xy, 2).xy, p, p).xy;
                p = t.Gather(s, t.SampleLevel(s, t.Sample(s, p).xy, 1).xy).xy;
                o[i] = t.GatherCmp(c, t.SampleCmpLevel(c, t.SampleCmpLevelZero(c, t.SampleCmp(c, p, 1), 1), 1, 1), 1);
                uint old; InterlockedAdd(g, 1, old); InterlockedAdd(u[0], old); InterlockedCompareStore(u[1], 1, 2);
                GroupMemoryBarrierWithGroupSync(); Barrier(o, DEVICE_SCOPE);
                if (i.x) b[b.IncrementCounter()] = u[b[0]];
                u[2] = 1;
            }""", "cs_6_8"), {
            "atomic": 4, "barrier": 2, "branches": 1, "ints": 1, "tex_bias": 2, "tex_cmp": 4, "tex_grad": 1,
            "tex_load": 3, "tex_norm": 3, "tex_store": 3})

    def test_streams(self):
        self.assertEqual(self.counters("""struct V { float a : A; };
            [maxvertexcount(2)] void main(point V v[1], inout LineStream<V> s) {
                s.Append(v[0]); s.Append(v[0]); s.RestartStrip(); }""", "gs_6_0"), {"gs_cut": 1, "gs_emit": 2})


class Resources(DxilTest):
    def test_each_kind_in_the_metadata_the_pipeline_state_and_its_handle(self):
        container = self.compile("""
            struct S { float3 a; half b; }; cbuffer block { float3 x; }; tbuffer rows { float2 y; };
            SamplerState plain; SamplerComparisonState compares;
            Texture1D<snorm float2> line_; Texture1DArray<half> lines; Texture2DMSArray<uint16_t, 8> samples;
            TextureCubeArray cubes; Buffer<bool> bools; Buffer<double> doubles; Buffer<int16_t3> shorts;
            ByteAddressBuffer bytes; StructuredBuffer<S> records; RaytracingAccelerationStructure scene;
            globallycoherent RWTexture2DArray<int> layers; RWBuffer<int64_t> wide; RWByteAddressBuffer raw;
            RasterizerOrderedStructuredBuffer<double> ordered; AppendStructuredBuffer<uint2> counted;
            FeedbackTexture2DArray<SAMPLER_FEEDBACK_MIN_MIP> feedback; Texture2DArray watched;
            float main() : SV_Target {
                RayQuery<0> q; q.TraceRayInline(scene, 0, 1, (RayDesc)0);
                InterlockedAdd(wide[0], 1); counted.Append(1); feedback.WriteSamplerFeedback(watched, plain, 0);
                return x.x + y.y + line_.Sample(plain, 0).x + lines[uint2(0, 0)] + samples.Load(0, 1) + bools[0] +
                       cubes.SampleCmp(compares, 0, 0) + doubles[0] + shorts[0].x + bytes.Load(0) + records[0].b +
                       layers[uint3(0, 0, 0)] + raw.Load(0) + ordered[0] + q.Proceed();
            }""", "ps_6_6", "-enable-16bit-types")
        lists = container.bitcode("STAT").metadata("dx.resources")[0]
        self.assertEqual({node[2]: node[6:] for nodes in lists for node in nodes}, {
            "line_": [1, 0, [0, 13]], "lines": [6, 0, [0, 8]], "samples": [8, 8, [0, 3]], "cubes": [9, 0, [0, 9]],
            "bools": [10, 0, [0, 5]], "doubles": [10, 0, [0, 5]], "shorts": [10, 0, [0, 2]],
            "bytes": [11, 0, None], "records": [12, 0, [1, 16]], "scene": [16, 0, [0, 4]],
            "watched": [7, 0, [0, 9]], "rows": [15, 0, [0, 5]], "layers": [7, 1, 0, 0, [0, 4]],
            "wide": [10, 0, 0, 0, [0, 5, 3, 1]], "raw": [11, 0, 0, 0, None], "ordered": [12, 0, 0, 1, [1, 8]],
            "counted": [12, 0, 1, 0, [1, 8]], "feedback": [18, 0, 0, 0, [2, 0]], "block": [12, None],
            "plain": [0, None], "compares": [1, None]})
        words = container.words("PSV0")
        count, _, *bindings = words[1 + words[0] // 4:]
        self.assertEqual([(bindings[6 * i], *bindings[6 * i + 4:6 * i + 6]) for i in range(count)], [
            (2, 13, 0), (1, 14, 0), (1, 14, 0), (3, 1, 0), (3, 6, 0), (3, 8, 0), (3, 9, 0), (3, 10, 0), (3, 10, 0),
            (3, 10, 0), (4, 11, 0), (5, 12, 0), (4, 16, 0), (3, 7, 0), (3, 15, 0), (6, 7, 0), (6, 10, 1),
            (7, 11, 0), (8, 12, 0), (9, 12, 0), (6, 18, 0)])
        handles = {tuple(map(int, re.findall(r"i32 (\d+)", call[2]))) for call in container.calls("annotateHandle")}
        self.assertEqual(sorted(handles), [
            (0x1, 0x20d), (0x6, 0x108), (0x7, 0x409), (0x8, 0x80103), (0x9, 0x409), (0xa, 0x105), (0xa, 0x302),
            (0xb, 0x0), (0xd, 0xc), (0xe, 0x0), (0xf, 0x8), (0x10, 0x0), (0x20c, 0x10), (0x100a, 0x105),
            (0x100b, 0x0), (0x1012, 0x0), (0x300c, 0x8), (0x5007, 0x104), (0x800e, 0x0), (0x900c, 0x8)])
        self.assertEqual(flags_of(container), [2, 4, 5, 6, 18, 20, 23, 25, 27])

    def test_flags_at_their_limits(self):
        for source, profile, expected in [
                (f"RWBuffer<uint> u[8]; Buffer<uint> t; {COMPUTE} {{ u[i][0] = t[0]; }}", "cs_6_6", []),
                (f"RWBuffer<uint> u[8], v; {COMPUTE} {{ u[i][0] = v[0]; }}", "cs_6_6", [15]),
                ("RWBuffer<uint> u; void main() { u[0] = 1; }", "vs_6_0", [16]),
                ("RWBuffer<uint> u; struct V { float a : A; }; [maxvertexcount(1)]"
                 "void main(point V v[1], inout PointStream<V> s) { u[0] = 1; }", "gs_6_0", [16]),
                ("ByteAddressBuffer t; uint main() : A { return t.Load(0); }", "vs_6_7", [4])]:
            self.assertEqual(flags_of(self.compile(source, profile)), expected, source)


class Members(DxilTest):
    def test_each_has_its_type_offset_and_shape(self):
        container = self.compile(f"""
            struct Inner {{ int16_t2 shorts; double wide; }};
            struct Element {{ uint64_t last; }};
            cbuffer C {{ bool flag; uint1 one; row_major int2x3 rows; float3x2 columns; float4x1 column;
                         Inner inner[2]; half grid[2][3]; snorm float normal; int64_t2 longs; }};
            StructuredBuffer<Element> elements; RWBuffer<float> o;
            {COMPUTE} {{ o[i] = rows[1][2] + inner[i].wide + elements[i].last; }}""", "cs_6_2", "-enable-16bit-types")
        self.assertEqual({name: [tags.get(tag) for tag in (TAG_OFFSET, TAG_ELEMENT, TAG_LANES, TAG_MATRIX, TAG_USED)]
                          for name, tags in members(container).items()}, {
            "shorts": [0, 2, 2, None, None], "wide": [8, 10, None, None, None], "h": [0, None, None, None, None],
            "last": [0, 7, None, None, None], "flag": [0, 1, None, None, None], "one": [4, 5, 1, None, None],
            "rows": [16, 4, None, [2, 3, 1], 1], "columns": [48, 9, None, [3, 2, 2], None],
            "column": [80, 9, None, [4, 1, 2], None], "inner": [96, None, None, None, 1],
            "grid": [128, 8, None, None, None], "normal": [212, 13, None, None, None],
            "longs": [224, 6, 2, None, None]})
        stat = container.bitcode("STAT")
        self.assertEqual(sorted(struct[0] for struct in stat.metadata("dx.typeAnnotations")[0][2::2]), [8, 8, 16, 240])
        # A matrix is its vectors here, as in the types that DXC calls `hostlayout`.
        self.assertEqual(dict(re.findall(r"^%(C|struct\.\w+) = type \{ (.*) \}", stat.text, re.M)), {
            "struct.Inner": "<2 x i16>, double", "struct.Element": "i64",
            "C": "i32, <1 x i32>, [2 x <3 x i32>], [2 x <3 x float>], <4 x float>, [2 x %struct.Inner], "
                 "[2 x [3 x half]], float, <2 x i64>"})

    # A validator refuses a tag that came after it.
    def test_older_validators_get_fewer_tags(self):
        source = f"""struct S {{ int a : 3; int b : 4; min16float2 v; }}; ConstantBuffer<S> c; RWBuffer<float> o;
            {COMPUTE} {{ o[i] = c.b + c.v.x; }}"""
        fields = [[TAG_NAME, "a", TAG_ELEMENT, 4, TAG_WIDTH, 3], [TAG_NAME, "b", TAG_ELEMENT, 4, TAG_WIDTH, 4]]
        for minor, expected in (6, (None, None)), (7, (fields, None)), (8, (fields, 2)):
            container = self.compile(source, "cs_6_0", "-validator-version", f"1.{minor}", "-Qkeep_reflect_in_dxil")
            _, word, vector = container.metadata("dx.typeAnnotations")[0][2]
            self.assertEqual((tags_of(word).get(TAG_BIT_FIELDS), tags_of(vector).get(TAG_LANES)), expected, minor)


if __name__ == "__main__":
    unittest.main()
