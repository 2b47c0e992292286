"""`kiln verify`. The stand-in for DXC is `kiln dxc` with a macro, by which a shader can be another one there."""

import json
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


if __name__ == "__main__":
    unittest.main()
