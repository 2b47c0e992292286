"""Ray tracing libraries and ray queries. The names, sizes and masks that are expected here are DXC's."""

import re
import unittest

from containers import DxilTest, RuntimeData, words_of

LIBRARY, GENERATION, INTERSECTION, ANY_HIT, CLOSEST_HIT, MISS, CALLABLE = range(6, 13)
TRACE = "RaytracingAccelerationStructure scene : register(t1); RWBuffer<float> output : register(u2, space3);\n"


def stored_paths(text: str) -> list[tuple[str, list[int]]]:
    """The value of each store, and the indices of its address."""
    paths = {name: [int(index) for index in re.findall(r"i32 (\d+)", indices)][1:]
             for name, indices in re.findall(r"(%\d+) = getelementptr [^,]*, ptr %\d+(.*)", text)}
    return [(value, paths[address]) for value, address in re.findall(r"store \S+ (\S+), ptr (%\d+)", text)]


class LibraryTest(DxilTest):
    def functions(self, source: str, profile: str = "lib_6_3", *flags: str) -> dict[str, dict]:
        return RuntimeData(self.compile(source, profile, *flags).parts["RDAT"]).functions


class Stages(LibraryTest):
    def test_each_stage_has_its_name_sizes_and_resources(self):
        functions = self.functions(TRACE + """
            struct P { float3 color; bool hit; double far; min16float2 small; };
            struct A { float3 normal; };
            [shader("raygeneration")] void start() {
                P p = (P)0;
                RayDesc ray = {1, 2, 3, 4, 5, 6, 7, 8};
                TraceRay(scene, 0, 255, 0, 1, 0, ray, p);
                output[DispatchRaysIndex().y] = p.color.z;
            }
            [shader("intersection")] void meet() { A a = {WorldRayOrigin()}; ReportHit(1, 2, a); }
            [shader("anyhit")] void sift(inout P p, A a) { if (a.normal.x > 0) IgnoreHit(); }
            [shader("closesthit")] void shade(inout P p, BuiltInTriangleIntersectionAttributes a) { p.hit = true; }
            [shader("miss")] void sky(inout P p) { output[0] = RayTCurrent(); }
            [shader("callable")] void help(inout A a) {}""")
        self.assertEqual({name: (f["link"], f["kind"], f["sizes"], f["resources"]) for name, f in functions.items()}, {
            "start": ("\1?start@@YAXXZ", GENERATION, [0, 0], ["scene", "output"]),
            "meet": ("\1?meet@@YAXXZ", INTERSECTION, [0, 0], []),
            "sift": ("\1?sift@@YAXUP@@UA@@@Z", ANY_HIT, [32, 12], []),
            "shade": ("\1?shade@@YAXUP@@UBuiltInTriangleIntersectionAttributes@@@Z", CLOSEST_HIT, [32, 8], []),
            "sky": ("\1?sky@@YAXUP@@@Z", MISS, [32, 0], ["output"]),
            "help": ("\1?help@@YAXUA@@@Z", CALLABLE, [12, 0], [])})

    def test_only_what_changes_in_a_payload_is_stored(self):
        container = self.compile("""
            struct P { float2x3 columns; row_major float2x3 rows; bool flags[2]; float4 rest; };
            [shader("miss")] void sky(inout P p) { p.columns[0][2] = 1; p.rows[0][2] = 2; p.flags[1] = true; }""",
                                 "lib_6_3")
        self.assertEqual(stored_paths(container.text),
                         [("1.000000e+00", [0, 0, 1, 1]), ("2.000000e+00", [1, 0, 0, 2]), ("1", [2, 1])])
        self.assertNotIn("load ", container.text)

    def test_a_payload_is_stored_before_the_shader_is_left_early(self):
        container = self.compile("""
            struct P { float a; };
            void stop(inout P p) { p.a = 3; AcceptHitAndEndSearch(); }
            [shader("anyhit")] void sift(inout P p, P hit) { if (hit.a > 0) stop(p); }""", "lib_6_3")
        self.assertRegex(container.text, r"store float 3.*\n *call void @dx.op.acceptHitAndEndSearch.*\n *unreachable")

    def test_a_transform_is_read_by_row_and_column(self):
        container = self.compile("""
            struct P { float a, b; };
            [shader("closesthit")] void shade(inout P p, P hit) {
                p.a = ObjectToWorld3x4()[1][3];
                p.b = WorldToObject4x3()[3][2];
            }""", "lib_6_3")
        self.assertEqual(container.calls("objectToWorld") + container.calls("worldToObject"),
                         [["151", "1", "3"], ["152", "2", "3"]])

    def test_payload_qualifiers_follow_the_model_and_the_flags(self):
        source = """struct [raypayload] P { float a : read(caller, miss) : write(anyhit);
                                            int b : read(miss) : write(caller); };
                    [shader("miss")] void sky(inout P p) {}"""
        for words in (["lib_6_7"], ["lib_6_6", "-enable-payload-qualifiers"]):
            self.assertEqual(self.compile(source, *words).metadata("dx.dxrPayloadAnnotations")[0][2],
                             [[0, 0x2101], [0, 0x102]])
        for words in (["lib_6_6"], ["lib_6_7", "-disable-payload-qualifiers"]):
            self.assertNotIn("dxrPayloadAnnotations", self.compile(source, *words).text)

    def test_a_payload_inside_a_payload_has_its_own_qualifiers(self):
        source = """struct [raypayload] Inner { float a : read(miss) : write(caller); };
                    struct [raypayload] Outer { Inner inner QUALIFIERS; };
                    [shader("miss")] void sky(inout Outer p) {}"""
        annotations = self.compile(source, "lib_6_7", "-DQUALIFIERS=").metadata("dx.dxrPayloadAnnotations")[0]
        self.assertIn([[0, 0x102]], annotations)
        self.assertIn("qualifiers of its own", self.refusal(source, "lib_6_7", "-DQUALIFIERS=: read(miss) : write(caller)"))

    def test_other_stages_share_a_library(self):
        container = self.compile("""
            RWBuffer<uint> output;
            groupshared uint sums[64];
            [shader("compute")] [numthreads(64, 1, 1)] [WaveSize(32)] [RootSignature("DescriptorTable(UAV(u0))")]
            void add(uint i : SV_GroupIndex) { sums[i] = i; GroupMemoryBarrierWithGroupSync(); output[i] = sums[63 - i]; }
            [shader("pixel")] float4 paint(float4 color : COLOR) : SV_Target { return color; }
            [shader("raygeneration")] void start() { output[0] = 1; }""", "lib_6_6")
        self.assertEqual({name: (f["kind"], f["model"], f["waves"])
                          for name, f in RuntimeData(container.parts["RDAT"]).functions.items()},
                         {"add": (5, 0x66, 0x2020), "paint": (0, 0x60, 0), "start": (GENERATION, 0x63, 0)})
        paint = next(entry for entry in container.metadata("dx.entryPoints") if entry[1] == "paint")
        self.assertEqual([signature[0][1] for signature in paint[2][:2]], ["COLOR", "SV_Target"])

    def test_glsl_payloads_become_parameters(self):
        container = self.compile_file("a.rchit", """#version 460
            #extension GL_EXT_ray_tracing : require
            layout(binding = 0) uniform accelerationStructureEXT scene;
            layout(location = 0) rayPayloadInEXT vec3 color;
            layout(location = 1) rayPayloadEXT bool shadowed;
            void main() {
                shadowed = true;
                traceRayEXT(scene, 0, 255, 0, 0, 1, gl_WorldRayOriginEXT, 0.5, vec3(0, 1, 0), 9, 1);
                if (shadowed)
                    color.y = gl_ObjectToWorldEXT[3][1];
            }""")
        self.assertEqual(RuntimeData(container.parts["RDAT"]).functions["main"]["sizes"], [12, 8])
        self.assertEqual([path for _, path in stored_paths(container.text)], [[0], [0, 1]])
        self.assertEqual(container.calls("objectToWorld"), [["151", "1", "3"]])


class Functions(LibraryTest):
    def test_names_are_decorated_as_the_linker_expects(self):
        functions = self.functions("""
            struct S { float a; }; class K { int a; }; enum E { e0 }; typedef struct { int q; } Plain;
            template <typename X, int N> struct G { X x[N]; };
            namespace A { namespace B { struct T { struct U { int y; }; }; export void nested(T::U u, S s) {} } }
            export bool scalars(half a, min16uint b, int64_t c, bool d, bool e, out double f) { f = 1; return d; }
            export S records(const S s, K k, E e, out S o, inout S p, Plain q) { o = s; return s; }
            export float2x3 arrays(float a[2][3], out float b[17], inout float3 v) { b = (float[17])0; return 1; }
            export void instances(G<S, 11> g, G<float3, 2> h) {}""")
        self.assertEqual([f["link"][1:] for f in functions.values()], [
            "?nested@B@A@@YAXUU@T@12@US@@@Z",
            "?scalars@@YA_N$halff@$min16ui@_J_N3AIAN@Z",
            "?records@@YA?AUS@@U1@VK@@W4E@@U1@3UPlain@@@Z",
            "?arrays@@YA?AV?$matrix@M$01$02@@Y112MY0BB@$$CAMAIAV?$vector@M$02@@@Z",
            "?instances@@YAXU?$G@US@@$0L@@@U?$G@V?$vector@M$02@@$01@@@Z"])

    def test_a_function_with_no_body_is_imported(self):
        container = self.compile("""
            float other(float a, inout int b);
            void unreached();
            export float own(float a) { int b = 4; if (false) unreached(); return other(a, b) + b + RayTMin(); }""",
                                 "lib_6_3")
        own = RuntimeData(container.parts["RDAT"]).functions["own"]
        self.assertEqual(own["imports"], ["\1?other@@YAMMAIAH@Z"])
        self.assertEqual(own["kinds"], sum(1 << kind for kind in (LIBRARY, INTERSECTION, ANY_HIT, CLOSEST_HIT, MISS)))
        self.assertRegex(container.text, r"(?s)store i32 4, ptr (%\d+).*other.*ptr \1\).*load i32, ptr \1")

    def test_a_static_may_hold_a_resource(self):
        container = self.compile("""
            static RWBuffer<float> output = ResourceDescriptorHeap[7];
            export void put(float a) { output[0] = a; }""", "lib_6_6")
        self.assertEqual(container.calls("createHandleFromHeap")[0][1], "7")

    def test_flags_choose_what_is_exported(self):
        source = 'export void a() {} void b() {} static void c() {} [shader("raygeneration")] void d() {}'
        for flags, names in (([], "ad"), (["-default-linkage", "external"], "abd"), (["-export-shaders-only"], "d"),
                             (["-exports", "x,y=d;b"], "bxy")):
            self.assertEqual("".join(sorted(self.functions(source, "lib_6_3", *flags))), names)


class Subobjects(LibraryTest):
    SOURCE = """
        GlobalRootSignature global = {"UAV(u1)"};
        LocalRootSignature local = {"SRV(t3)"};
        TriangleHitGroup triangles = {"", "shade"};
        ProceduralPrimitiveHitGroup boxes = {"sift", "shade", "meet"};
        SubobjectToExportsAssociation pair = {"local", "boxes;sky"};
        RaytracingShaderConfig sizes = {4 * 4, 8};
        RaytracingPipelineConfig1 depth = {2, RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES};
        StateObjectConfig config = {STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS};"""

    def test_each_kind(self):
        data = RuntimeData(self.compile(self.SOURCE, "lib_6_5").parts["RDAT"])
        rows = {data.text(name): [kind, *fields] for kind, name, *fields in data.rows(6)}
        self.assertEqual([rows[name] for name in ("sizes", "depth", "config")],
                         [[9, 16, 8, 0, 0], [12, 2, 256, 0, 0], [0, 4, 0, 0, 0]])
        self.assertEqual([rows[name][:2] + list(map(data.text, rows[name][2:])) for name in ("triangles", "boxes")],
                         [[11, 0, "", "shade", ""], [11, 1, "sift", "shade", "meet"]])
        self.assertEqual(list(map(data.text, [rows["pair"][1], *data.items(rows["pair"][2])])),
                         ["local", "boxes", "sky"])
        flags = [words_of(data.parts[5][rows[name][1]:])[5] for name in ("global", "local")]
        self.assertEqual(flags, [0, 0x80])

    def test_other_targets_pass_over_them(self):
        self.assertNotIn("RDAT", self.compile(self.SOURCE + "[numthreads(1, 1, 1)] void main() {}", "cs_6_0").parts)


class Queries(DxilTest):
    def test_a_query_is_allocated_once_with_the_flags_of_every_trace(self):
        container = self.compile(TRACE + """
            [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
                RayQuery<RAY_FLAG_FORCE_OPAQUE> query, unused;
                RayDesc ray = {1, 2, 3, 4, 5, 6, 7, 8};
                if (i)
                    query.TraceRayInline(scene, i, 255, ray);
                else
                    query.TraceRayInline(scene, RAY_FLAG_CULL_BACK_FACING_TRIANGLES, 255, ray);
                query.Proceed();
                output[0] = query.CommittedWorldToObject4x3()[3][1] + query.CandidateTriangleBarycentrics().y;
            }""", "cs_6_5")
        self.assertEqual(container.calls("allocateRayQuery"), [["178", "1"]])
        self.assertEqual([float(number) for number in container.calls("rayQuery_TraceRayInline")[0][5:]],
                         [1, 2, 3, 4, 5, 6, 7, 8])
        self.assertEqual([[call[0], *call[2:]] for call in container.calls("rayQuery_StateMatrix")], [["189", "1", "3"]])
        self.assertEqual([[call[0], *call[2:]] for call in container.calls("rayQuery_StateVector")], [["193", "1"]])


class Refusals(DxilTest):
    def test_each_is_located(self):
        head = "struct P { float a; }; Texture2D t; SamplerState s; RWBuffer<float> o; groupshared float g; static int n;\n"
        for source, message in (
                ('[shader("closesthit")] void f(inout P p) {}', "takes 2 parameters"),
                ('[shader("miss")] void f(inout P p) { p.a = InstanceID(); }', "cannot be used in the miss stage"),
                ('[shader("miss")] void f(inout P p) { p.a = t.Sample(s, p.a).x; }', "needs derivatives"),
                ('[shader("miss")] void f(inout P p) { g = p.a; }', "group shared memory"),
                ('[shader("anyhit")] void f(inout P p, P a) { p.a = GeometryIndex(); }', "needs shader model 6.5"),
                ('[shader("raygeneration")] [RootSignature("")] void f() {}', "from subobjects"),
                ('struct Q { float a[20000]; }; [shader("miss")] void f(inout Q q) {}', "which is the limit"),
                ("export void f() { IgnoreHit(); }", "cannot be used in the library stage"),
                ("export void f(Texture2D texture) {}", "only numbers"),
                ('GlobalRootSignature r = {"UAV(t0)"};', "error"),
                ('TriangleHitGroup h = {"a"};', "has 2 values"),
                ("StateObjectConfig c = {8};", "not the flags"),
                ("struct Q { float a : read(pixel); };", "caller, closesthit, miss or anyhit")):
            with self.subTest(source):
                self.assertRegex(self.refusal(head + source, "lib_6_3"), rf"a\.hlsl:2:.*{message}")


if __name__ == "__main__":
    unittest.main()
