"""What Kiln says of the libraries that it was built with, and what newer ones add."""

import json
import re
import unittest
from pathlib import Path

from harness import ProjectTest, assembly, glsl

MATRIX = """#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_maximal_reconvergence : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer B { float data[]; };
void main() [[maximally_reconverges]] {
    coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> m;
    coopMatLoad(m, data, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(m * 2.0, data, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
}
"""
MESH = """struct Vertex { float4 place : SV_Position; };
struct Face { uint rate : SV_ShadingRate; bool is_culled : SV_CullPrimitive; };
[outputtopology("triangle")] [numthreads(4, 4, 1)]
void main(uint i : SV_GroupIndex, out vertices Vertex v[3], out indices uint3 corners[1], out primitives Face f[1]) {
    SetMeshOutputCounts(3, 1);
    v[i].place = ddx((float)i);
    corners[0] = uint3(0, 1, 2);
    f[0].rate = 1;
    f[0].is_culled = i == 2;
}
"""
ADVICE = "./build.sh package"


class Libraries(ProjectTest):
    def major(self, library: str) -> int:
        return int(re.search(rf"(?m)^{library} (\d+)\.\d", self.kiln("--version"))[1])

    def test_version_names_them(self):
        self.assertRegex(self.kiln("--version"),
                         r"^kiln \S+\nshaderc 20\S+\nglslang \S+\nSPIRV-Tools 20\S+\nSPIRV-Cross \S+\nzstd 1\S+\n$")

    def test_the_editors_extension_has_kilns_version(self):
        package = json.loads((Path(__file__).resolve().parents[2] / "editors/vscode/package.json").read_text())
        self.assertEqual(self.kiln("--version").split()[1], package["version"])

    def test_what_is_new_compiles_or_the_error_names_the_mend(self):
        self.write("m.comp", MATRIX)
        if self.major("glslang") >= 15:
            text = self.kiln("compile", "m.comp", "--target", "vulkan1.4", "--emit", "spirv-text", "-o", "-")
            self.assertRegex(text, "(?s)MaximallyReconvergesKHR.*OpCooperativeMatrixLoadKHR")
            return
        self.assertRegex(self.kiln("compile", "m.comp", "-o", "m.spv", status=1),
                         f"note: GL_KHR_cooperative_matrix needs a newer glslang .*{ADVICE}")
        self.assertIn(ADVICE, self.kiln("compile", "m.comp", "--target", "vulkan1.4", "-o", "m.spv", status=1))
        self.write("m.spvasm", "OpCapability CooperativeMatrixKHR\n" + assembly())
        self.assertRegex(self.kiln("compile", "m.spvasm", "-o", "m.spv", status=1), f"note: if that is newer .*{ADVICE}")

    def test_the_validator_takes_a_mesh_shader_with_derivatives_shading_rates_and_culling(self):
        self.write("m.hlsl", MESH)
        self.kiln("dxc", "-spirv", "-T", "ms_6_6", "-fspv-target-env=vulkan1.3", "m.hlsl", "-Fo", "m.spv")
        self.kiln("compile", "m.spv", "--target", "vulkan1.3", "-o", "again.spv")

    def test_a_misspelt_extension_gets_no_such_advice(self):
        self.write("a.comp", glsl(head="#extension GL_KHR_cooperative : require"))
        self.assertNotIn(ADVICE, self.kiln("compile", "a.comp", "-o", "a.spv", status=1))


if __name__ == "__main__":
    unittest.main()
