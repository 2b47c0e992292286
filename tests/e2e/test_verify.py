"""`kiln verify`. The stand-in for DXC is `kiln dxc` with a macro, by which a shader can be another one there."""

import json
import re
import unittest

from harness import KILN, ProjectTest, glsl, hlsl

SHADER = """
cbuffer Frame : register(REGISTER) { float4 tint; PADDING float gain; };
[RootSignature("CBV(b0), CBV(b1)" MORE)]
float4 main(INPUT float2 uv : UV) : SV_Target { return tint * gain * uv.x * (FACTOR); }
"""
USUAL = {"REGISTER": "b0", "PADDING": "", "MORE": "", "INPUT": "", "FACTOR": "1"}


class Verify(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("tools/dxc", f'#!/bin/sh\nexec "{KILN}" dxc -DOTHER "$@"\n').chmod(0o755)

    def verify(self, target, status=1, **other):
        head = "".join(f"#ifdef OTHER\n#define {name} {other.get(name, value)}\n#else\n#define {name} {value}\n#endif\n"
                       for name, value in USUAL.items())
        self.write("a_ps.hlsl", head + SHADER)
        self.write("kiln.ini", f"[shader a]\nsource = a_ps.hlsl\ntargets = {target}\nshader_model = 6.6\n")
        return self.kiln("verify", "--against", "tools/dxc", status=status)

    def test_other_code_is_no_disagreement_and_nothing_is_written(self):
        self.assertIn("agree on 4 jobs, and disagree on 0", self.verify("dxil, vulkan1.2, msl, essl", 0, FACTOR="2"))
        self.assertFalse((self.root / "build").exists())

    def test_each_kind_of_disagreement(self):
        for target, change, message in [
            ("dxil", {"FACTOR": "oops"}, "only dxc refuses it: .*a_ps.hlsl:.*oops"),
            ("dxil", {"REGISTER": "b1"}, "the resource 'Frame': Kiln has set 0, binding 0.*dxc has set 0, binding 1"),
            ("vulkan1.2", {"REGISTER": "b1"}, "the resource 'Frame': Kiln has set 0, binding 0.*dxc has set 0, binding 1"),
            ("dxil", {"PADDING": "float pad;"}, "the member 'Frame.gain': Kiln has offset 16.*dxc has offset 20"),
            ("msl", {"PADDING": "float pad;"}, "only dxc has the member 'Frame.pad'"),
            ("dxil", {"INPUT": "float4 first : FIRST,"}, "the input uv0: Kiln has register 0.*dxc has register 1"),
            ("vulkan1.2", {"INPUT": "nointerpolation"}, "the input at location 0: .*dxc has flat"),
            ("dxil", {"MORE": '", CBV(b2)"'}, "the root signature: Kiln has .*dxc has .*b2"),
            ("dxil", {"FACTOR": "WaveGetLaneIndex()"}, "only dxc has the feature 'waves'"),
            ("vulkan1.2", {"FACTOR": "WaveGetLaneIndex()"}, "only dxc has the capability GroupNonUniform"),
        ]:
            with self.subTest(message):
                self.assertRegex(self.verify(target, **change), f"(?s)a_ps.hlsl \\({target}, fragment\\):\n.*{message}")

    def test_what_a_pipeline_must_fit(self):
        pixel, one = "float4 main() : SV_Target", "[numthreads(1, 1, 1)] void main"
        written = f"RWBuffer<float> o : register(u0); {one}() {{ o[0] = t[0]; }}"
        miss = '[shader("miss")] void m(inout P p) { p.x[0] = 1; }'
        mesh = ("struct V { float4 p : SV_Position; }; [outputtopology(%s)] " + one +
                "(out vertices V v[%s], out indices %s t[%s]) { SetMeshOutputCounts(3, 1); v[0].p = 0; t[0] = 0; }")
        spaces = ("namespace A { Texture2D t : register(t0); } namespace B { Texture2D t : register(D(t1, t2)); } "
                  f"{pixel} {{ return A::t[uint2(0, 0)] + B::t[uint2(0, 0)]; }}")
        access = "D(StructuredBuffer, RWStructuredBuffer)<float> t : register(D(t1, u1));" + written
        wave = "[WaveSize(%s)] " + one + "() {}"
        cases = [
            ("ps", "vulkan1.2", spaces, "the resource 't#2': Kiln has set 0, binding 1"),
            ("ps", "dxil", spaces, "the resource 't#2': Kiln has set 0, binding 1"),
            ("cs", "vulkan1.2", access, "Kiln has [^;]*read-only; dxc has"),
            ("cs", "dxil", access, "the view of 't': Kiln has a 't' register, structured; dxc has a 'u' register"),
            ("cs", "dxil", "D(StructuredBuffer<uint>, ByteAddressBuffer) t;" + written.replace("t[0]", "t.Load(0)"), "dxc has .*raw"),
            ("cs", "dxil", "Buffer<D(float, float2)> t;" + written.replace("t[0]", "t[0].x"),
             "dxc has .*texels of 2"),
            ("ps", "dxil", "Texture2D<float> t; D(SamplerState, SamplerComparisonState) s;"
                           f"{pixel} {{ return D(t.Sample(s, 0), t.SampleCmp(s, 0, 0)); }}", "dxc has .*comparing"),
            ("ps", "dxil", f"D(, [earlydepthstencil]) {pixel} {{ return 1; }}", "only dxc has the early depth test"),
            ("cs", "dxil -T cs_6_6", wave % "D(32, 64)", "the wave size: Kiln has 32; dxc has 64"),
            ("cs", "dxil -T cs_6_8", wave % "D(8, 16), 64", "the least wave size: Kiln has 8; dxc has 16"),
            ("cs", "dxil -T cs_6_8", wave % "8, D(32, 64)", "the greatest wave size: Kiln has 32; dxc has 64"),
            ("cs", "dxil -T cs_6_8", wave % "8, 64, D(16, 32)", "the preferred wave size: Kiln has 16; dxc has 32"),
            ("ms", "dxil", mesh % ('"line"', "D(3, 4)", "uint2", 1), "the most vertices: Kiln has 3; dxc has 4"),
            ("ms", "dxil", mesh % ('"line"', 3, "uint2", "D(1, 2)"), "the most primitives: Kiln has 1; dxc has 2"),
            ("ms", "dxil", mesh % ('D("line", "triangle")', 3, "D(uint2, uint3)", 1), "the mesh's topology"),
            ("ms", "dxil", "struct P { uint x[D(1, 2)]; };" + (mesh % ('"line"', 3, "uint2", 1)).replace(
                "main(", "main(in payload P p, ").replace(".p = 0", ".p = p.x[0]"), "the payload's size: Kiln has 4; dxc has 8"),
            ("as", "dxil", f"struct P {{ uint x[D(1, 2)]; }}; groupshared P p; {one}() {{ DispatchMesh(1, 1, 1, p); }}",
             "the payload's size: Kiln has 4; dxc has 8"),
            ("lib", "dxil", "struct P { float x[D(1, 2)]; };" + miss, "the payload's size of 'm': Kiln has 4; dxc has 8"),
            ("lib", "dxil", 'struct P { float x; }; struct A { D(float, float2) b; }; '
                            '[shader("closesthit")] void h(inout P p, A a) { p.x = a.b.x; }', "the attributes' size of 'h'"),
            ("lib", "dxil", '[shader("vertex")] float4 v(D(float4, float) p : P) : SV_Position { return p; }',
             "the input p0 of 'v'"),
            ("lib", "dxil", '[shader("compute")] [numthreads(1, 1, 1)] void a() {} '
                            '[shader("compute")] [numthreads(D(1, 2), 1, 1)] void b() {}', "the workgroup size of 'b'"),
            ("lib", "dxil", 'GlobalRootSignature g = { D("UAV(u0)", "UAV(u1)") }; RaytracingShaderConfig c = { D(16, 32), 8 };'
                            'SubobjectToExportsAssociation s = { "c", D("m", "m;n") }; struct P { float x[1]; };' + miss,
             r"'g': Kiln has .*UAV\(u0\); dxc has .*UAV\(u1\).*'c': .*32, 8.*'s': .*'c', 'm', 'n'"),
        ]
        manifest = "[project]\ncheck_stages = off\n"
        for i, (stage, target, text, _) in enumerate(cases):
            self.write(f"s{i}.hlsl", f"#ifdef OTHER\n#define D(a, b) b\n#else\n#define D(a, b) a\n#endif\n{text}\n")
            target, _, flags = target.partition(" ")
            manifest += f"[shader s{i}]\nsource = s{i}.hlsl\ntargets = {target}\nflags = {flags or f'-T {stage}_6_6'}\n"
        self.write("kiln.ini", manifest)
        lines = map(json.loads, self.kiln("verify", "--against", "tools/dxc", "--json", status=1).splitlines())
        found = {line["shader"]: " ".join(line["differences"]) for line in lines}
        for i, case in enumerate(cases):
            with self.subTest(case[-1]):
                self.assertRegex(found.get(f"s{i}", ""), case[-1])
        self.write("tools/dxc", f'#!/bin/sh\nexec "{KILN}" dxc "$@"\n')
        self.assertIn(f"agree on {len(cases)} jobs", self.kiln("verify", "--against", "tools/dxc"))

    def test_blocks_references_and_constants_of_glsl(self):
        self.write("tools/glslc", f'#!/bin/sh\nexec "{KILN}" glslc -DOTHER "$@"\n').chmod(0o755)
        for name, text, message in [
            ("a.vert", "layout(location = 0) out V { vec4 a; D(vec2, vec3) b; } o; void main() { o.b.x = 1; }",
             "the member 1 of the output at location 0: .*components 2; glslc has .*components 3"),
            ("a.vert", "out V { layout(location = 0) vec4 a; layout(location = D(1, 2)) vec2 b; } o; void main() { o.b.x = 1; }",
             "Kiln has location 1.*glslc has location 2"),
            ("a.comp", "#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer R { D(float, vec4) a; float b; };"
                       "layout(push_constant) uniform P { R r; }; void main() { r.b = 1; }", "R.b': Kiln has offset 4.*glslc has offset 16"),
            ("a.comp", "layout(local_size_x_id = D(0, 1)) in; layout(constant_id = D(1, 0)) const uint k = 1;"
                       "layout(binding = 0) buffer B { uint x; }; void main() { x = k; }", "workgroup_size_ids"),
        ]:
            with self.subTest(message):
                self.write(name, f"#version 450\n#ifdef OTHER\n#define D(a, b) b\n#else\n#define D(a, b) a\n#endif\n{text}\n")
                self.write("kiln.ini", f"[shader a]\nsource = {name}\n")
                self.assertRegex(self.kiln("verify", "--against", "tools/glslc", status=1), message)

    def test_a_resource_that_the_optimiser_removes_is_no_disagreement(self):
        self.write("a.comp", glsl(head="layout(binding = 1) uniform sampler2D spare;"))
        self.write("kiln.ini", "[shader a]\nsource = a.comp\n")
        self.assertIn("agree on 1 job", self.kiln("verify", "--against", "glslc", "--profile", "release"))

    def test_a_base_class_with_no_name_as_in_dxcs_spirv(self):
        self.write("a_ps.hlsl", "struct Base { float a; }; struct Light : Base { float b; }; ConstantBuffer<Light> light : register(b0);\n"
                                "float4 main() : SV_Target { return light.a + light.b; }\n")
        text = self.kiln("compile", "a_ps.hlsl", "--emit", "spirv-text", "-o", "-")
        unnamed, count = re.subn(r'OpMemberName \S+ 0 "Base"', "", text)
        self.assertGreater(count, 0)
        self.write("other.spvasm", unnamed)
        self.write("tools/other", f'#!/bin/sh\nexec "{KILN}" compile other.spvasm -o "$1"\n').chmod(0o755)
        self.write("kiln.ini", "[shader a]\nsource = a_ps.hlsl\n")
        self.assertIn("agree on 1 job", self.kiln("verify", "--against", "tools/other {output}"))

    def test_it_reports_by_job_with_the_compiler_that_ships(self):
        self.write("a_cs.hlsl", hlsl("A", "#if (A == 1 && !defined(OTHER)) || A == 2\n#error no\n#endif"))
        self.write("b.comp", glsl())
        self.write("kiln.ini", "[profile ship]\nhlsl.compiler = tools/dxc\n[shader a]\nsource = a_cs.hlsl\noption.A = 0, 1, 2\n"
                               "[shader b]\nsource = b.comp\n")
        words = "verify", "--against", "dxc", "--profile", "ship"
        self.assertIn("agree on 1 job, and disagree on 1; both refuse 1, and 1 not compared", self.kiln(*words, status=1))
        line = json.loads(self.kiln(*words, "--json", status=1))
        self.assertEqual(line["options"], {"A": "1"})
        self.assertIn("only Kiln refuses it", line["differences"][0])
        self.assertIn("no job", self.kiln(*words, "b", status=2))
        self.assertIn("agree on 1 job, and disagree on 0", self.kiln("verify", "--against", "glslc"))
        for wrong in ([], ["--against", "cp"], ["--against", "kiln"], ["--against", "no/dxc"]):
            self.kiln("verify", *wrong, status=2)
        self.write("a_cs.hlsl", hlsl("oops"))
        for form in [], ["--json"]:
            self.assertIn("both refuse every job", self.kiln(*words, *form, status=2))


if __name__ == "__main__":
    unittest.main()
