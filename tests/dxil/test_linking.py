"""What a library tells the runtime and the linker of its functions and resources. The expected values are DXC's."""

import re
import unittest

from containers import Container, DxilTest, RuntimeData, set_bits, tags_of
from test_bitcode import type_table
from test_libraries import stored_paths

RESOURCES, FUNCTIONS = 3, 4
IN, OUT, INOUT = range(3)
ANY_STAGE, GROUPS, HITS, PIXEL = 0xFFFF, 0xE060, 0x740, 0x1


def needs(container: Container) -> dict[str, tuple[list[int], int, int]]:
    """By function: the numbers of its feature bits, the mask of its stages and its least minor model."""
    data = RuntimeData(container.parts["RDAT"])
    return {data.text(row[1]): (set_bits(row[8] << 32 | row[7]), row[9], row[10] & 15) for row in data.rows(FUNCTIONS)}


def plain_name(decorated: str) -> str:
    return re.search(r"\?(\w+)@", decorated)[1] if "?" in decorated else decorated


def parameters(container: Container) -> dict[str, list]:
    """By function, for its result and each parameter: the direction, the component type and the matrix's shape."""
    items = next(node for node in container.bitcode("STAT").metadata("dx.typeAnnotations") if node[0] == 1)

    def facts(direction: int, field: list, _) -> tuple:
        tags = tags_of(field)
        return direction, tags.get(7, 0), *tags.get(2, [])

    return {plain_name(name): [facts(*slot) for slot in slots] for name, slots in zip(items[1::2], items[2::2])}


def entry_properties(container: Container) -> dict[str, dict]:
    return {plain_name(name): tags_of(tags) for _, name, _, _, tags in container.metadata("dx.entryPoints")[1:]}


class Needs(DxilTest):
    SOURCE = """
        Texture2D t; Texture2D<uint> words; SamplerState s; SamplerComparisonState c; RWByteAddressBuffer raw;
        RWBuffer<float2> pairs; RWBuffer<float> singles; RWTexture2D<uint64_t> wide; RWTexture2DMS<float> samples;
        RaytracingAccelerationStructure scene; groupshared uint64_t total; groupshared uint word;
        export float plain(float a) { return a * a + raw.Load(0) + singles[0] + t[uint2(0, 0)].x; }
        export double doubles(double a) { return a * a; }
        export double quotient(double a, double b) { return a / b; }
        export double fused(double a) { return fma(a, a, a); }
        export double from_int(int a) { return a; }
        export uint to_uint(double a) { return (uint)a; }
        export float narrowed(double a) { return (float)a; }
        export int64_t longs(int64_t a) { return a * a; }
        export half halves(half a) { return a * a; }
        export int16_t shorts(int16_t a) { return a * a; }
        export uint sums(uint a) { return msad4(a, a, a).x; }
        export float wave(float a) { return WaveActiveSum(a); }
        export uint match(uint a) { return WaveMatch(a).x; }
        export bool vote(bool a) { return QuadAny(a); }
        export float slope(float a) { return ddx(a); }
        export float lanes() { return pairs[0].x; }
        export void narrow_atomic() { raw.InterlockedAdd(0, 1); InterlockedAdd(word, 1); }
        export void raw_atomic() { raw.InterlockedAdd64(0, 1); }
        export void raw_exchange() { raw.InterlockedCompareStore64(0, 1, 2); }
        export void typed_atomic() { InterlockedAdd(wide[uint2(0, 0)], 1); }
        export void shared_atomic() { InterlockedAdd(total, 1); }
        export void shared_exchange() { InterlockedCompareStore(total, 1, 2); }
        export void heap_atomic() { RWByteAddressBuffer b = ResourceDescriptorHeap[0]; b.InterlockedAdd64(0, 1); }
        export float heap_sampler() { SamplerState h = SamplerDescriptorHeap[0]; return t.SampleLevel(h, 0, 1).x; }
        export float load_offset(int a) { return t.Load(0, int2(a, 0)).x; }
        export float load_second(int a) { return t.Load(0, int2(0, a)).x; }
        export float level_offset(int a) { return t.SampleLevel(s, 0, 0, int2(a, 0)).x; }
        export float least_zero(float a) { return t.SampleGrad(s, a, a, a, 0, 0).x; }
        export float least_one(float a) { return t.SampleGrad(s, a, a, a, 0, 1).x; }
        export float compare_zero(float a) { return t.SampleCmpLevelZero(c, a, a); }
        export float compare_level(float a) { return t.SampleCmpLevel(c, a, a, a); }
        export float compare_gradient(float a) { return t.SampleCmpGrad(c, a, a, a, a); }
        export float compare_then_sample(float a) { return t.SampleGrad(s, t.SampleCmpGrad(c, a, a, a, a), a, a).x; }
        export uint gather_raw(float a) { return words.GatherRaw(s, a).x; }
        export void store_sample() { samples.sample[1][uint2(0, 0)] = 1; }
        export void device_barrier() { DeviceMemoryBarrier(); }
        export void group_barrier() { GroupMemoryBarrier(); }
        export uint geometry() { return GeometryIndex(); }
        export bool query() { RayQuery<0> q; q.TraceRayInline(scene, 0, 1, (RayDesc)0); return q.Proceed(); }"""

    def test_each_function_has_its_own_features_stages_and_model(self):
        self.assertEqual(needs(self.compile(self.SOURCE, "lib_6_8", "-enable-16bit-types")), {
            "plain": ([], ANY_STAGE, 0), "doubles": ([0], ANY_STAGE, 0), "quotient": ([0, 5], ANY_STAGE, 0),
            "fused": ([0, 5], ANY_STAGE, 0), "from_int": ([0, 5], ANY_STAGE, 0), "to_uint": ([0, 5], ANY_STAGE, 0),
            "narrowed": ([0], ANY_STAGE, 0), "longs": ([15], ANY_STAGE, 0), "halves": ([18], ANY_STAGE, 2),
            "shorts": ([18], ANY_STAGE, 2), "sums": ([6], ANY_STAGE, 0), "wave": ([14], ANY_STAGE, 0),
            "match": ([14], ANY_STAGE, 5), "vote": ([14], GROUPS | PIXEL, 0), "slope": ([40], GROUPS | PIXEL, 0),
            "lanes": ([11], ANY_STAGE, 0), "narrow_atomic": ([41], ANY_STAGE, 0),
            "raw_atomic": ([15], ANY_STAGE, 6), "raw_exchange": ([15], ANY_STAGE, 6),
            "typed_atomic": ([15, 22], ANY_STAGE, 6), "shared_atomic": ([15, 23, 41], ANY_STAGE, 6),
            "shared_exchange": ([15, 23, 41], ANY_STAGE, 6), "heap_atomic": ([15, 25, 28], ANY_STAGE, 6),
            "heap_sampler": ([26], ANY_STAGE, 6), "load_offset": ([29], ANY_STAGE, 7),
            "load_second": ([], ANY_STAGE, 0),
            "level_offset": ([29], ANY_STAGE, 7), "least_zero": ([], ANY_STAGE, 0),
            "least_one": ([8], ANY_STAGE, 0), "compare_zero": ([], ANY_STAGE, 0),
            "compare_level": ([29], ANY_STAGE, 7), "compare_gradient": ([31], ANY_STAGE, 8),
            "compare_then_sample": ([], ANY_STAGE, 8), "gather_raw": ([29], ANY_STAGE, 7),
            "store_sample": ([29, 30], ANY_STAGE, 7), "device_barrier": ([], ANY_STAGE, 0),
            "group_barrier": ([41], GROUPS, 0), "geometry": ([20], HITS, 5), "query": ([20], ANY_STAGE, 5)})

    def test_older_validators_know_less(self):
        source = """RWByteAddressBuffer raw; RWBuffer<float2> many[2];
            export float slope(float a) { return ddx(a); }
            export uint load() { return raw.Load(0); }
            export float lanes(uint i) { return many[i][0].x; }
            export min16float small(min16float a) { return a * a; }
            export uint geometry() { return GeometryIndex(); }"""
        for minor, model, lanes in (5, 0, []), (6, 6, [11]), (7, 0, [11]):
            container = self.compile(source, f"lib_6_{minor}", "-validator-version", f"1.{minor}")
            self.assertEqual(needs(container), {
                "slope": ([], 0x41, 0), "load": ([], 0x7FFF, model), "lanes": (lanes, 0x7FFF, model),
                "small": ([4], 0x7FFF, 0), "geometry": ([20], HITS, 5)}, minor)

    def test_a_stage_has_a_least_model_and_properties(self):
        container = self.compile("""
            RWBuffer<float> o; struct P { float a; }; struct V { float4 p : SV_Position; };
            [shader("compute")] [numthreads(4, 2, 1)] void flat(uint i : SV_GroupIndex) { o[0] = i; }
            [shader("compute")] [numthreads(4, 1, 1)] void slope(uint i : SV_GroupIndex) { o[0] = ddx(o[i]); }
            [shader("compute")] [numthreads(4, 1, 1)] [WaveSize(8, 32)] void range() {}
            [shader("amplification")] [numthreads(4, 1, 1)]
            void task() { P p = {ddx(o[0])}; DispatchMesh(1, 1, 1, p); }
            [shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("line")] void mesh() { SetMeshOutputCounts(0, 0); }
            [shader("vertex")] float view(uint v : SV_ViewID) : A { return v; }
            [shader("vertex")] float start(uint v : SV_StartInstanceLocation) : A { return v; }
            [shader("pixel")] float rate(uint r : SV_ShadingRate) : SV_Target { return r; }
            [shader("pixel")] float inner(uint c : SV_InnerCoverage) : SV_Target { return c; }
            [shader("pixel")] [earlydepthstencil] [RootSignature("")] void early() {}
            [shader("closesthit")] void hit(inout P p, V v) {}""", "lib_6_8", "-disable-payload-qualifiers")
        self.assertEqual(needs(container), {
            "flat": ([], 0x20, 0), "slope": ([40], 0x20, 6), "range": ([], 0x20, 8), "task": ([24, 40], 0x4000, 6),
            "mesh": ([], 0x2000, 5), "early": ([], PIXEL, 0), "hit": ([], 0x400, 3), "view": ([16], 0x2, 1),
            "start": ([32], 0x2, 8), "rate": ([19], PIXEL, 4), "inner": ([10], PIXEL, 0)})
        properties = entry_properties(container)
        self.assertEqual([properties[name].get(0) for name in ("early", "inner")], [8, None])
        self.assertEqual([name for name in properties if 12 in properties[name]], ["early"])
        self.assertEqual([properties["hit"][tag] for tag in (8, 6, 7)], [10, 4, 16])


class Resources(DxilTest):
    def test_the_table_has_each_range_and_its_flags(self):
        container = self.compile("""
            cbuffer C : register(b2, space1) { uint i, j; }; SamplerState s[2] : register(s3);
            Texture2D maps[] : register(t4, space2); globallycoherent RWByteAddressBuffer coherent : register(u1);
            AppendStructuredBuffer<float> counted : register(u2); RWByteAddressBuffer wide : register(u3);
            RasterizerOrderedBuffer<float> ordered : register(u4); Buffer<float> many[3] : register(t0);
            export void put() { counted.Append(maps[NonUniformResourceIndex(i)].SampleLevel(s[j], 0, 0).x); }
            [shader("pixel")]
            void paint() { coherent.Store(0, 1); wide.InterlockedOr64(0, 1); ordered[0] = many[i][0]; }
            """, "lib_6_6")
        data = RuntimeData(container.parts["RDAT"])
        self.assertEqual({data.text(row[6]): row[:6] + row[7:] for row in data.rows(RESOURCES)}, {
            "C": [2, 13, 0, 1, 2, 2, 0], "s": [3, 14, 0, 0, 3, 4, 0], "many": [0, 10, 1, 0, 0, 2, 0],
            "maps": [0, 2, 0, 2, 4, 0xFFFFFFFF, 0],
            "coherent": [1, 11, 0, 0, 1, 1, 1], "counted": [1, 12, 1, 0, 2, 2, 2], "wide": [1, 11, 2, 0, 3, 3, 16],
            "ordered": [1, 10, 3, 0, 4, 4, 4]})
        self.assertEqual({name: function["resources"] for name, function in data.functions.items()},
                         {"put": ["C", "s", "maps", "counted"], "paint": ["C", "many", "coherent", "wide", "ordered"]})
        self.assertRegex(container.text, r"getelementptr .*ptr @\S*maps.*!dx.nonuniform")
        self.assertNotRegex(container.text, r"ptr @\S*many.*!dx.nonuniform")
        self.assertEqual(len(re.findall(r"^@.* = external constant", container.text, re.M)), 8)


class Parameters(DxilTest):
    def test_each_has_its_direction_and_type(self):
        container = self.compile("""
            struct S { float a; };
            export bool numbers(int16_t a, uint16_t b, int c, uint d, int64_t e, uint64_t f, half g, float h,
                                double i) { return c; }
            export float2x3 matrices(row_major int3x2 a, out float2x2 b, inout half2x2 c) { b = 1; return a[0][0]; }
            export S record(S a, inout bool b, uint2 c[2]) { return a; }
            export float1 vectors(float1 a, bool2 b, out bool3 c) { c = b.x; return a; }""",
                                 "lib_6_3", "-enable-16bit-types")
        self.assertEqual(parameters(container), {
            "numbers": [(OUT, 1), (IN, 2), (IN, 3), (IN, 4), (IN, 5), (IN, 6), (IN, 7), (IN, 8), (IN, 9), (IN, 10)],
            "matrices": [(OUT, 9, 2, 3, 2), (IN, 4, 3, 2, 1), (OUT, 9, 2, 2, 2), (INOUT, 8, 2, 2, 2)],
            "record": [(IN, 0), (OUT, 0), (IN, 0), (INOUT, 1), (IN, 5)],
            "vectors": [(OUT, 9), (IN, 9), (IN, 1), (OUT, 1)]})
        self.assertEqual(sorted(name for name in type_table(container) if name.endswith(")")), [
            "%class.matrix.float.2.3(%class.matrix.int.3.2, %class.matrix.float.2.2*, %class.matrix.half.2.2*)",
            "<1 x float>(<1 x float>, <2 x i1>, <3 x i32>*)",
            "i1(i16, i16, i32, i32, i64, i64, half, float, double)",
            "void(%struct.S*, %struct.S*, i32*, [2 x <2 x i32>]*)"])

    def test_a_matrix_is_passed_by_rows_as_a_value_and_in_its_own_order_in_memory(self):
        container = self.compile("""
            void other(float2x3 value);
            export void give() { other(float2x3(1, 2, 3, 4, 5, 6)); }
            export void fill(inout float2x3 a, inout row_major float2x3 b) { a[0][1] = 7; b[0][1] = 8; }
            export float take(float2x3 value) { return value[1][0]; }""", "lib_6_3")
        _, give, fill, take = container.text.split("define ")
        self.assertEqual({round(float(value)): path for value, path in stored_paths(give) + stored_paths(fill)},
                         {1: [0, 0, 0], 2: [0, 0, 1], 3: [0, 0, 2], 4: [0, 1, 0], 5: [0, 1, 1], 6: [0, 1, 2],
                          7: [0, 0, 2], 8: [0, 0, 1]})
        self.assertRegex(take, r"(?s)(%\d+) = getelementptr [^\n]*i32 1, i32 0\n.*load float, ptr \1,")

    def test_a_call_passes_memory_for_its_result_and_outputs(self):
        container = self.compile("""
            struct S { int a; }; S other(int given, out float written, inout uint both);
            export float own() { float f = 5; uint u = 6; return other(4, f, u).a * f + u; }""", "lib_6_3")
        call = re.search(r"call void .*other.*\(ptr .*(%\d+), i32 4, ptr .*(%\d+), ptr .*(%\d+)\)", container.text)
        result, written, both = call.groups()
        self.assertEqual(re.findall(r"store (\w+ \S+), ptr (%\d+)", container.text), [("i32 6", both)])
        for line in f"{result} = alloca %struct.S", f"load float, ptr {written}", f"load i32, ptr {both}":
            self.assertIn(line, container.text)

    def test_a_payload_is_annotated_once_however_many_shaders_take_it(self):
        container = self.compile("""
            struct [raypayload] P { float a : read(caller) : write(miss); };
            [shader("miss")] void one(inout P p) { p.a = 1; }
            [shader("miss")] void two(inout P p) { p.a = 2; }""", "lib_6_7")
        self.assertEqual(container.metadata("dx.dxrPayloadAnnotations"), [[0, "undef", [[0, 0x201]]]])

    def test_sizes_follow_alignment_and_structs_of_one_name_stay_apart(self):
        container = self.compile("""
            namespace A { struct P { half a; double b; half c; }; }
            namespace B { struct P { half3 a[3]; }; }
            namespace C { struct P { half3 a[3]; bool2x2 b; A::P inner; }; }
            [shader("miss")] void a(inout A::P p) { p.b = 1; }
            [shader("miss")] void b(inout B::P p) { p.a[2].y = 1; }
            [shader("miss")] void c(inout C::P p) { p.inner.c = 1; }""", "lib_6_3", "-enable-16bit-types")
        self.assertEqual({name: tags[6] for name, tags in entry_properties(container).items()},
                         {"a": 24, "b": 18, "c": 64})
        self.assertEqual(sorted(re.findall(r"store (\w+) .*align (\d)", container.text)),
                         [("double", "8"), ("half", "2"), ("half", "2")])


if __name__ == "__main__":
    unittest.main()
