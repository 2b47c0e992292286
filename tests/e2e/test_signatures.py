"""Where DXIL's signatures put a vertex shader's outputs. The places are those that DXC gives."""

import json
import re
import unittest

from harness import ProjectTest


class Signatures(ProjectTest):
    def places(self, outputs: list[str], *flags: str) -> str:
        parts = [re.match(r"(?:centroid )?(\w+) (\w+)(\[\d\])?", output) for output in outputs]
        body = " ".join(f"{part[2]} = ({part[1]}{part[3] or ''})0;" for part in parts)
        self.write("a.hlsl", f"void main(out {', out '.join(outputs)}) {{ {body} }}")
        self.kiln("dxc", "-T", "vs_6_0", *flags, "a.hlsl", "-Fo", "a.dxil")
        return " ".join(f"{row['semantic']}{row['index']}:{row['location']}{row['components']}"
                        for row in json.loads(self.kiln("inspect", "a.dxil"))["outputs"])

    def test_values_share_a_row_only_if_they_are_interpolated_alike(self):
        self.assertEqual(self.places(["float a : A", "uint b : B", "float2 c[2] : C", "min16float d : D",
                                      "centroid float e : E", "float2x3 m : M", "float f : F"]),
                         "A0:0x D0:0y F0:0z B0:1x C0:2xy C1:3xy E0:4x M0:5xy M1:6xy M2:7xy")

    def test_optimized_packing_puts_the_distances_last(self):
        self.assertEqual(
            self.places(["float2 a : SV_ClipDistance0", "float3 b : B", "float c : SV_CullDistance",
                         "float3 d : SV_ClipDistance1", "float4 p : SV_Position", "float e : E",
                         "uint l : SV_RenderTargetArrayIndex"], "-pack-optimized"),
            "SV_Position0:0xyzw B0:1xyz E0:1w SV_RenderTargetArrayIndex0:2x SV_ClipDistance1:3xyz "
            "SV_CullDistance0:3w SV_ClipDistance0:4xy")

    def test_an_array_of_distances_takes_two_rows_together(self):
        self.assertEqual(self.places(["float2 a[2] : SV_ClipDistance", "float3 b : B", "float c : SV_CullDistance",
                                      "float2 e[2] : E"], "-pack-optimized"),
                         "E0:0xy E1:1xy B0:2xyz SV_ClipDistance0:3xy SV_CullDistance0:3z SV_ClipDistance1:4xy")


if __name__ == "__main__":
    unittest.main()
