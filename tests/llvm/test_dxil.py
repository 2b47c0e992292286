"""DXIL containers. Where DXC's validator `dxv` is in PATH, it judges them too."""

import hashlib
import json
import os
import shutil
import struct
import unittest

from harness import ProjectTest

SHADER = """
#ifdef __spirv__
#error this is not for Vulkan
#endif
cbuffer Frame : register(b2) { float3x3 turn; float scale; uint count; };
struct Point { float3 position; uint kind; };
StructuredBuffer<Point> points : register(t0, space1);
ByteAddressBuffer extra;
RWStructuredBuffer<float4> results : register(u0);

[numthreads(32, 2, 1)] void main(uint3 id : SV_DispatchThreadID) {
    float3 sum = 0;
    for (uint i = 0; i < count; i++)
        switch (points[i].kind) {
        case 1: sum += mul(turn, points[i].position); break;
        case 4: sum = -sum; break;
        }
    results[id.x] = float4(sum * scale, sqrt(asfloat(extra.Load(id.y * 4))));
}"""


def parts_of(container: bytes) -> dict[str, bytes]:
    magic, version, size, count = struct.unpack_from("<4s16xIII", container)
    assert (magic, version, size) == (b"DXBC", 1, len(container))
    starts = struct.unpack_from(f"<{count}I", container, 32)
    return {
        container[at : at + 4].decode(): container[at + 8 :][: struct.unpack_from("<I", container, at + 4)[0]]
        for at in starts
    }


class Containers(ProjectTest):
    def test_a_compute_shader_with_buffers(self):
        self.write("a_cs.hlsl", SHADER)
        self.kiln("compile", "a_cs.hlsl", "--target", "dxil", "-o", "a.dxil", "--reflection", "a.json")
        self.kiln("compile", "a_cs.hlsl", "--target", "dxil", "--emit", "dxil-bitcode", "-o", "a.bc")
        parts = parts_of(self.read("a.dxil"))
        self.assertEqual(list(parts), ["SFI0", "ISG1", "OSG1", "PSV0", "HASH", "DXIL"])
        self.assertEqual(parts["DXIL"][24:], self.read("a.bc"))
        self.assertEqual(parts["HASH"][4:], hashlib.md5(self.read("a.bc")).digest())
        self.assertEqual(struct.unpack_from("<4I", parts["PSV0"], 40), (32, 2, 1, 4))
        bindings = sorted(struct.unpack_from("<3I", parts["PSV0"], 60 + 24 * index) for index in range(4))
        self.assertEqual(bindings, [(2, 0, 2), (4, 0, 0), (5, 1, 0), (8, 0, 0)])

        dump = self.run_program(os.environ["LLVM_TOOLS"] + "/llvm-bcanalyzer", "--dump", "a.bc")
        for record in "INST_PHI", "INST_CALL", "INST_BINOP", "NAMED_NODE":
            self.assertIn(f"<{record} ", dump)
        resources = {item["name"]: item for item in json.loads(self.read("a.json"))["resources"]}
        self.assertEqual([member["offset"] for member in resources["Frame"]["members"]], [0, 44, 48])
        self.assertEqual(resources["extra"]["hlsl"]["register"], 0)
        if shutil.which("dxv"):
            self.run_program("dxv", "a.dxil", "-o", "signed.dxil")
            self.assertEqual(self.read("signed.dxil"), self.read("a.dxil"))

    def test_the_rest_is_refused(self):
        main = "RWStructuredBuffer<float> o; [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex)"
        for name, source, reason in [
            ("a_ps.hlsl", "float4 main() : SV_Target { return 1; }", "the fragment stage"),
            ("a_cs.hlsl", f"Texture2D<float> t; {main} {{ o[0] = t[int2(0, 0)]; }}", "'t'"),
            ("a_cs.hlsl", f"{main} {{ o[0] = WaveActiveSum(o[1]); }}", "this operation"),
        ]:
            self.write(name, source)
            self.assertIn(
                f"not supported: DXIL for {reason}",
                self.kiln("compile", name, "--target", "dxil", "-o", "a.dxil", status=1),
            )


if __name__ == "__main__":
    unittest.main()
