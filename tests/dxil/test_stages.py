"""Signatures, stage inputs and outputs, and entry points' properties. The rows expected of HLSL are DXC's."""

from __future__ import annotations

import re
import struct
import unittest

from containers import Container, DxilTest, run_llvm

PATCH = """
struct V { float4 p : SV_Position; float2 u : U; };
struct P { float e[3] : SV_TessFactor; float i : SV_InsideTessFactor; float2 k : K; };
P patch(InputPatch<V, 4> inputs, OutputPatch<V, 3> outputs) { P p = (P)1; p.k = outputs[1].u; return p; }
[domain("tri")] [partitioning("pow2")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("patch")] [maxtessfactor(9)]
V hull(InputPatch<V, 4> inputs, uint i : SV_OutputControlPointID) { return inputs[i]; }
"""

MESH = """
struct Payload { float4 a; bool b; float2x2 m; };
struct V { float4 p : SV_Position; };
groupshared Payload given;
[numthreads(2, 1, 1)] void task() { given.m[0][1] = 7; DispatchMesh(1, 2, 3, given); }
[numthreads(4, 1, 1)] [outputtopology("triangle")]
void mesh(uint i : SV_GroupIndex, in payload Payload taken, out vertices V v[3], out indices uint3 t[1]) {
    SetMeshOutputCounts(3, 1);
    v[i].p = 0;
    v[i].p[i] = taken.m[0][1];
    t[0] = uint3(0, 1, 2);
}
"""

EVALUATION = """#version 450
layout(quads, fractional_odd_spacing, ccw) in;
layout(location = 0) in float v[];
layout(location = 1) patch in float sum;
void main() { gl_Position = vec4(v[2], sum, gl_TessCoord.xy); }
"""


def rows(container: Container, part: str) -> list[str]:
    """Each as "NAME0 register.columns", and then the columns that are read or written."""
    data, found = container.parts[part], []
    for _, name, index, _, _, row, mask, usage in struct.iter_unpack("<5IiBB6x", data[8:8 + 32 * data[0]]):
        used = usage if part == "ISG1" else ~usage
        columns = ["".join(c for i, c in enumerate("xyzw") if bits >> i & 1) for bits in (mask, used)]
        found.append(f"{data[name:data.index(0, name)].decode()}{index} {row}.{columns[0]} {columns[1]}".strip())
    return found


def properties(container: Container) -> dict:
    tags = container.metadata("dx.entryPoints")[0][4]
    return dict(zip(tags[::2], tags[1::2]))


def folded_stores(container: Container, family: str) -> list[tuple[int, int, float]]:
    """The element, the row and the value of each store, once LLVM has run the shader's loops."""
    text = run_llvm("opt", container.data, "-S", "-data-layout=e-p:32:32", "-mtriple=unknown", "-O3",
                    "-unroll-threshold=100000")
    found = re.findall(rf"call void @dx.op.{family}.f32\(i32 \d+, i32 (\d+), i32 (\d+), i8 0, float ([\d.e+]+)\)", text)
    return [(int(element), int(row), float(value)) for element, row, value in found]


class Signatures(DxilTest):
    PACKED = """
        struct O { float2 a : A; float4 p : SV_Position; float3x2 m : M; uint i : I; float b : B;
                   float c : SV_ClipDistance; uint l : SV_RenderTargetArrayIndex; };
        O main(float2 x : X, float y : Y) { O o = (O)x.y; return o; }"""

    def test_packing(self):
        container = self.compile(self.PACKED, "vs_6_0")
        self.assertEqual(rows(container, "ISG1"), ["X0 0.xy y", "Y0 1.x"])
        self.assertEqual(rows(container, "OSG1"), [
            "A0 0.xy xy", "B0 0.z z", "SV_Position0 1.xyzw xyzw", "M0 2.xyz xyz", "M1 3.xyz xyz", "I0 4.x x",
            "SV_RenderTargetArrayIndex0 4.y y", "SV_ClipDistance0 5.x x"])

    def test_optimized_packing(self):
        self.assertEqual([row.split()[:2] for row in rows(self.compile(self.PACKED, "vs_6_0", "-pack-optimized"), "OSG1")], [
            ["SV_Position0", "0.xyzw"], ["I0", "1.x"], ["SV_RenderTargetArrayIndex0", "1.y"], ["M0", "2.xyz"],
            ["B0", "2.w"], ["M1", "3.xyz"], ["SV_ClipDistance0", "3.w"], ["A0", "4.xy"]])

    def test_rows_that_tie_fall_as_the_validator_sorts_them(self):
        source = f"void main({', '.join(f'float2 v{i} : T{i}' for i in range(20))}) {{}}"
        self.assertEqual([int(row.split()[0][1:]) for row in rows(self.compile(source, "ps_6_0"), "ISG1")],
                         [1, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19])
        source = f"void main({', '.join(f'float v{i} : T{i}' for i in range(60))}) {{}}"
        self.assertEqual([int(row.split()[0][1:]) for row in rows(self.compile(source, "ps_6_0"), "ISG1")][-20:],
                         [40, 41, 42, 43, 45, 47, 46, 44, *range(48, 60)])

    def test_array_of_structs_is_a_struct_of_arrays(self):
        container = self.compile("struct S { float2 a; float b; }; float main(S s[2] : F) : SV_Target { return s[1].b; }",
                                 "ps_6_0")
        self.assertEqual(rows(container, "ISG1"), ["F0 0.xy", "F1 0.z z", "F2 1.xy", "F3 1.z z"])
        self.assertEqual(container.calls("loadInput"), [["4", "1", "1", "0", "undef"]])

    def test_unwritten_columns_are_not_stored(self):
        container = self.compile("void main(out float4 o : SV_Target1) { o.y = 1; }", "ps_6_0")
        self.assertEqual(rows(container, "OSG1"), ["SV_Target1 1.xyzw y"])

    def test_inputs_are_indexed_in_place(self):
        container = self.compile("float main(float a[4] : A, uint i : I) : SV_Target { return a[i]; }", "ps_6_0")
        self.assertNotIn("alloca", container.text)
        self.assertEqual(container.metadata("dx.entryPoints")[0][2][0][0][10], [2, 1, 3, 1])

    def test_evaluation(self):
        container = self.compile("""float main(float2 a : A, nointerpolation float b : B) : SV_Target {
            return EvaluateAttributeSnapped(a, int2(-3, 5)).y + GetAttributeAtVertex(b, 2); }""", "ps_6_1")
        self.assertEqual(container.calls("evalSnapped"), [["87", "0", "0", "1", "-3", "5"]])
        self.assertEqual(container.calls("attributeAtVertex"), [["137", "1", "0", "0", "2"]])

    def test_dependencies_follow_control_flow(self):
        container = self.compile("""float3 main(float3 a : A, uint view : SV_ViewID) : SV_Target {
            float x = 0;
            [branch] if (a.x > 0) x = 2;
            return float3(x, a.z, view); }""", "ps_6_1")
        self.assertEqual(container.words("PSV0")[-5:], [0b100, 0b001, 0, 0b010, 0])

    def test_refusals(self):
        for profile, source, message in [
            ("vs_6_0", "void main(\nout float4 p : SV_Position) { p.x = 1; }", "not all of SV_Position is written"),
            ("vs_6_0", "void main(\nint i : SV_VertexID) {}", "SV_VertexID must be a uint"),
            ("ps_6_0", "void main(\ndouble d : D) {}", "only 16-bit and 32-bit numbers"),
            ("ps_6_0", "void main(float a[2] : A,\nfloat b : A1) {}", "'A1' is used twice"),
            ("ps_6_0", "void main(float4 a[32] : A,\nfloat b : B) {}", "does not fit in the 32 rows"),
            ("ps_6_0", "void main(\nuint v : SV_ViewID) {}", "needs shader model 6.1"),
            ("ps_6_0", "void main(\nout float o : SV_Target8) { o = 1; }", "at most 7"),
            ("cs_6_0", "[numthreads(32, 32, 2)]\nvoid main() {}", "at most 1024 threads"),
            ("cs_6_6", "RWBuffer<float> b; [numthreads(3, 1, 1)]\nvoid main() { b[0] = ddx(b[1]); }", "multiple of 4"),
            ("as_6_5", "[numthreads(1, 1, 1)]\nvoid main() {}", "DispatchMesh must be called"),
        ]:
            with self.subTest(message):
                self.assertRegex(self.refusal(source, profile), rf"a\.hlsl:2:\d+: error: .*{message}")


class Stages(DxilTest):
    def test_wave_size(self):
        source = "[numthreads(8, 4, 2)] [WaveSize(SIZES)] void main() {}"
        self.assertEqual(properties(self.compile(source, "cs_6_6", "-DSIZES=32")), {4: [8, 4, 2], 11: [32]})
        self.assertEqual(properties(self.compile(source, "cs_6_8", "-DSIZES=16,64,32"))[23], [16, 64, 32])

    def test_geometry_streams(self):
        container = self.compile("""struct A { float a : A; };
            [maxvertexcount(2)] [instance(3)]
            void main(line A v[2], inout PointStream<A> first, inout PointStream<A> second) { second.Append(v[1]); }""",
                                 "gs_6_0")
        self.assertEqual(properties(container)[1], [2, 2, 0b11, 1, 3])
        self.assertEqual(rows(container, "OSG1"), ["A0 0.x", "A0 0.x x"])
        self.assertEqual(container.calls("emitStream"), [["97", "1"]])

    def test_hull_shader_has_two_functions(self):
        container = self.compile(PATCH, "hs_6_0", "-E", "hull")
        self.assertEqual(properties(container)[3][1:], [4, 3, 2, 2, 3, "9.000000e+00"])
        self.assertEqual(rows(container, "PSG1"), ["SV_TessFactor0 0.w w", "K0 0.xy xy", "SV_TessFactor1 1.w w",
                                                   "SV_TessFactor2 2.w w", "SV_InsideTessFactor0 3.x x"])
        points, patch = re.findall(r"^define .*?^}", container.text, re.M | re.S)
        self.assertEqual((points.count("storeOutput"), points.count("storePatchConstant")), (6, 0))
        self.assertEqual((patch.count("storeOutput"), patch.count("loadOutputControlPoint")), (0, 2))

    def test_processed_factors(self):
        source = PATCH.replace("p.k = outputs[1].u;", """float3 edges;
            ProcessTriTessFactorsMax(float3(3, 0, 99), 0.1, edges, p.i, p.k.x);
            p.e = (float[3])edges;""")
        self.assertEqual([float(call[4]) for call in self.compile(source, "hs_6_0", "-E", "hull").calls("storePatchConstant")[:4]],
                         [4, 1, 64, 16])

    def test_payload_has_matrices_by_columns(self):
        task, mesh = self.compile(MESH, "as_6_5", "-E", "task"), self.compile(MESH, "ms_6_5", "-E", "mesh")
        self.assertEqual(properties(task)[10], [[2, 1, 1], 36])
        self.assertEqual(properties(mesh)[9], [[4, 1, 1], 3, 1, 2, 36])
        self.assertRegex(task.text, r"store float 7.*i32 0, i32 2, i32 2\)")
        self.assertRegex(mesh.text, r"getelementptr .*i32 0, i32 2, i32 2\n")
        nested = MESH.replace("float2x2 m;", "struct { float2x2 m; } inner;").replace(".m[", ".inner.m[")
        self.assertRegex(self.compile(nested, "as_6_5", "-E", "task").text, r"store float 7.*i32 2, i32 0, i32 2\)")

    def test_a_patch_function_is_not_exported_by_default(self):
        source = PATCH.replace("outputs[1]", "inputs[1]") + "float other(float x) { return x; }"
        text = self.compile(source, "lib_6_3", "-default-linkage", "external").text
        self.assertEqual(sorted(re.findall(r"^define [^@]*@\W*(?:01\?)?([\w.]+)", text, re.M)),
                         ["hull", "hull.patch", "other"])


class FromGlsl(DxilTest):
    def test_rows_follow_from_locations(self):
        vertex = self.compile_file("a.vert", """#version 450
            layout(location = 3) in vec2 uv;
            layout(location = 0) out mat2 m;
            layout(location = 5, component = 2) out float late;
            void main() { m = mat2(1); late = uv.y; gl_Position.x = late; gl_ClipDistance[0] = 1; }""")
        self.assertEqual(rows(vertex, "ISG1"), ["TEXCOORD3 0.xy y"])
        self.assertEqual(rows(vertex, "OSG1"), ["SV_Position0 0.xyzw xyzw", "TEXCOORD0 1.xy xy", "TEXCOORD1 2.xy xy",
                                                "TEXCOORD_Z5 6.z z", "SV_ClipDistance0 29.x x"])
        fragment = self.compile_file("a.frag", """#version 450
            layout(location = 5, component = 2) in float late;
            layout(location = 0, index = 1) out float second;
            void main() { second = gl_FrontFacing ? late : gl_FragCoord.w; }""")
        self.assertEqual(rows(fragment, "ISG1"), ["SV_Position0 0.xyzw w", "TEXCOORD_Z5 6.z z", "SV_IsFrontFace0 31.w w"])
        self.assertEqual(rows(fragment, "OSG1"), ["SV_Target1 1.x x"])
        self.assertRegex(fragment.text, r"fdiv .*float 1\.0")

    def test_indices_count_from_the_first_vertex(self):
        source = "#version 450\nvoid main() {\n gl_Position = vec4(gl_VertexIndex); }"
        self.assertEqual(self.compile_file("a.vert", source).calls("startVertexLocation"), [["256"]])
        messages = self.kiln("compile", "a.vert", "--target", "dxil", "--shader-model", "6.6", "-o", "a.dxil")
        self.assertRegex(messages, r"a\.vert:3: warning: .*first vertex")

    def test_invariant_output_is_not_rearranged(self):
        source = "#version 450\nlayout(location = 0) in vec4 p;\n%s\nvoid main() { gl_Position = p * p.x + p; }"
        self.assertIn("fmul fast", self.compile_file("a.vert", source % "").text)
        self.assertNotIn("fast", self.compile_file("a.vert", source % "invariant gl_Position;").text)

    def test_refusal_has_a_line(self):
        self.write("a.vert", "#version 450\nvoid main() {\n gl_PointSize = 2; }")
        self.assertRegex(self.kiln("compile", "a.vert", "--target", "dxil", "-o", "a.dxil", status=1),
                         r"a\.vert:3: error: .*points of any size")

    def test_control_shader_sees_other_invocations_after_barriers(self):
        self.write("a.tese", EVALUATION)
        hull = self.compile_file("a.tesc", """#version 450
            layout(vertices = 3) out;
            layout(location = 0) out float v[];
            layout(location = 1) patch out float sum;
            void main() {
                v[gl_InvocationID] = gl_InvocationID + 1;
                barrier();
                float next = v[(gl_InvocationID + 1) % 3];
                barrier();
                v[gl_InvocationID] += 10 * next;
                barrier();
                if (gl_InvocationID == 0)
                    sum = v[0] + 100 * v[1];
                gl_TessLevelOuter[gl_InvocationID] = v[2 - gl_InvocationID];
            }""")
        self.assertEqual(properties(hull)[3][1:6], [3, 3, 3, 3, 4])
        stores = folded_stores(hull, "storePatchConstant")
        self.assertEqual(stores[:3] + stores[-1:], [(0, 0, 13), (0, 1, 32), (0, 2, 21), (2, 0, 3221)])

    def test_partner_is_an_input(self):
        self.write("kiln.ini", "[project]\ntargets = dxil\n[shader a]\nsource = a.tese\n")
        self.write("a.tese", EVALUATION)
        self.assertIn("tessellation_partner", self.kiln("build", status=1))
        for count in 3, 5:
            self.write("a.tesc", f"#version 450\nlayout(vertices = {count}) out;\nvoid main() {{}}")
            self.kiln("build")
            output = re.search(r'"output": ?"([^"]+)"', self.kiln("list", "--json"))[1]
            self.assertEqual(properties(self.container(output))[2], [3, count])

    def test_task_shader_dispatches_once(self):
        task = self.compile_file("a.task", """#version 450
            #extension GL_EXT_mesh_shader : require
            taskPayloadSharedEXT uint counts[3];
            void main() {
                atomicAdd(counts[1], 1);
                if (gl_WorkGroupID.x == 0)
                    EmitMeshTasksEXT(0, 0, 0);
                EmitMeshTasksEXT(4, 1, 1);
            }""")
        self.assertEqual(len(task.calls("dispatchMesh")), 1)
        self.assertEqual(properties(task)[10], [[1, 1, 1], 12])


class Linking(DxilTest):
    def build(self, outputs: str, inputs: str, status: int = 1) -> str:
        self.write("kiln.ini", "[project]\ntargets = dxil\n[shader a]\nsource = a.hlsl\nvertex = vs\nfragment = ps\n")
        self.write("a.hlsl", f"struct O {{ float4 p : SV_Position;\n{outputs} }};\nO vs() {{ return (O)0; }}\n"
                             f"void ps(float4 p : SV_Position,\n{inputs}) {{}}")
        return self.kiln("build", status=status)

    def test_a_prefix_links(self):
        self.assertNotIn("error", self.build("float4 a : A; float4 b : B;", "float2 a : A, bool f : SV_IsFrontFace", 0))

    def test_faults(self):
        for inputs, message in [("float4 read : B", "another register"), ("uint4 read : A", "another type"),
                                ("float4 c : C", "does not write")]:
            with self.subTest(message):
                self.assertRegex(self.build("float4 a : A; float4 b : B;", inputs), rf"a\.hlsl:5.*error: .*{message}")

    def test_control_points_must_agree(self):
        self.write("kiln.ini", "[project]\ntargets = dxil\n[shader a]\nsource = a.hlsl\nvertex = vs\nhull = hull\ndomain = ds\n")
        self.write("a.hlsl", PATCH + """V vs() { return (V)0; }
            [domain("tri")] V ds(P p, OutputPatch<V, 4> points) { return points[0]; }""")
        self.assertIn("takes 4 control points, but the hull stage gives 3", self.kiln("build", status=1))


if __name__ == "__main__":
    unittest.main()
