"""Root signatures. Where DXC is in PATH, it must give the same bytes."""

import json
import shutil
import struct
import unittest

from containers import Container, DxilTest, words_of

EVERY_CLAUSE = [
    "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | SAMPLER_HEAP_DIRECTLY_INDEXED)",
    "RootConstants(b1, space=2, num32BitConstants=3)",
    "UAV(u4, visibility=SHADER_VISIBILITY_PIXEL, flags=DATA_VOLATILE)",
    "DescriptorTable(SRV(t5, numDescriptors=unbounded), CBV(b6, space=7, flags=DESCRIPTORS_VOLATILE, offset=8))",
    "StaticSampler(s9, filter=FILTER_COMPARISON_MIN_MAG_MIP_LINEAR, addressV=TEXTURE_ADDRESS_CLAMP, mipLODBias=-1.5)",
]
ALL = 0xFFFFFFFF

SHADER = """cbuffer Frame : register(b1) { float4 tint; };
Texture2D maps[3] : register(t2, space1);
[RootSignature(RS)] float4 main(float4 at : SV_Position) : SV_Target { return maps[at.z][at.xy] * tint; }
"""
FITTING = "CBV(b1), DescriptorTable(SRV(t0, numDescriptors=5, space=1))"


def float_bits(number: float) -> int:
    return words_of(struct.pack("<f", number))[0]


class RootSignatures(DxilTest):
    def alone(self, text: str, version: str = "1_1") -> Container:
        container = self.compile(f'#define RS "{text}"', f"rootsig_{version}", "-E", "RS")
        if shutil.which("dxc"):
            self.run_program("dxc", "-T", f"rootsig_{version}", "-E", "RS", "a.hlsl", "-Fo", "dxc.bin")
            self.assertEqual(container.whole, self.read("dxc.bin"))
        return container

    def test_the_bytes_of_each_clause(self):
        self.assertEqual(self.alone(", ".join(EVERY_CLAUSE)).words("RTS0"), [
            2, 3, 24, 1, 140, 0x801,
            1, 0, 60, 4, 5, 72, 0, 0, 84,
            1, 2, 3,
            4, 0, 2,
            2, 92, 0, ALL, 5, 0, 0, ALL, 2, 1, 6, 7, 1, 8,
            0x95, 1, 3, 1, float_bits(-1.5), 16, 4, 2, 0, 0x7F7FFFFF, 9, 0, 0])
        self.assertEqual(json.loads(self.kiln("inspect", "a.dxil"))["root_signature"], EVERY_CLAUSE)

    def test_version_1_0_has_no_flags(self):
        self.assertEqual(self.alone("srv(t1),descriptortable(sampler(s2)),", "1_0").words("RTS0"),
                         [1, 2, 24, 0, 84, 0, 3, 0, 48, 0, 0, 56, 1, 0, 1, 64, 3, 1, 2, 0, ALL])
        self.assertIn("only from version 1.1", self.refusal('#define RS "CBV(b0, flags=0)"', "rootsig_1_0", "-E", "RS"))

    def test_the_container_hash_is_that_of_dxc(self):
        # The second is too long for its last block to hold the length.
        for text, digest in [("RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS)", "e81a54caaabc1d791912a6e8c7847a69"),
                             ("CBV(b1), CBV(b2), CBV(b3)", "76980d1479dce63a7f4eaf6e159b2ae2")]:
            self.assertEqual(self.alone(text).whole[4:20].hex(), digest)

    def test_faults_are_located_and_named(self):
        for text, message in [
            ("CBV(b0) SRV(t0)", "expected ',', at 'CBV(b0) SRV'"),
            ("CBV(b0), Descriptortabel(SRV(t0))", "such as DescriptorTable, at 'Descriptortabel'"),
            ("SRV(u0)", "expected an argument of SRV"),
            ("UAV(space=1)", "UAV needs a register"),
            ("CBV(b0, space=1, space=2)", "space is given twice"),
            ("CBV(b0, space=4294967296)", "a decimal number of 32 bits"),
            ("CBV(b0", "expected ',' or ')'"),
            ("RootConstants(b0)", "needs num32BitConstants"),
            ("RootFlags(0), RootFlags(0)", "RootFlags is given twice"),
            ("RootFlags(LOCAL_ROOT_SIGNATURE)", "a global one cannot"),
            ("StaticSampler(s0, minLOD=1e39)", "fits a float"),
            ("StaticSampler(s0, mipLODBias=16)", "from -16 to 15.99"),
            ("StaticSampler(s0, maxAnisotropy=17)", "at most 16"),
            ("StaticSampler(s0, filter=FILTER_COMPARISON_ANISOTROPIC, comparisonFunc=COMPARISON_NONE)", "comparisonFunc"),
            ("CBV(b0, space=4294967280)", "reserved"),
            ("CBV(b0, flags=DATA_STATIC | DATA_VOLATILE)", "only one DATA_ flag"),
            ("DescriptorTable(SRV(t0, flags=DATA_STATIC | DESCRIPTORS_VOLATILE))", "does not go with"),
            ("DescriptorTable(Sampler(s0, flags=DATA_STATIC))", "takes no DATA_ flag"),
            ("DescriptorTable(SRV(t0, numDescriptors=0))", "must not be 0"),
            ("DescriptorTable(SRV(t4294967295, numDescriptors=2))", "past the last register"),
            ("DescriptorTable(SRV(t0, numDescriptors=3, offset=4294967294))", "past the last offset"),
            ("DescriptorTable(SRV(t0, numDescriptors=unbounded), UAV(u0))", "after an unbounded one"),
            ("DescriptorTable(SRV(t0), Sampler(s0))", "cannot share a table"),
            ("DescriptorTable(visibility=SHADER_VISIBILITY_ALL)", "a table needs a range"),
            ("DescriptorTable(SRV(t0, numDescriptors=4)), SRV(t3)", "'SRV(t3)' overlaps 'SRV(t0, numDescriptors=4)'"),
        ]:
            said = self.refusal(f'#define RS "{text}"\n{SHADER}', "ps_6_0")
            self.assertRegex(said, r"a.hlsl:4:\d+: error: in the root signature: ")
            self.assertIn(message, said)

    def test_stages_may_bind_one_register_each(self):
        both = "CBV(b0, visibility=SHADER_VISIBILITY_VERTEX), CBV(b0, visibility=SHADER_VISIBILITY_PIXEL)"
        self.assertEqual(self.alone(both).words("RTS0")[1], 2)

    def test_it_must_serve_the_shader(self):
        table = "DescriptorTable(SRV(t2, numDescriptors=3, space=1))"
        for text, message in [
            (table, "does not bind 'Frame' (b1)"),
            (f"{table}, CBV(b1, visibility=SHADER_VISIBILITY_VERTEX)", "only other stages than the fragment stage"),
            ("CBV(b1), DescriptorTable(SRV(t2, numDescriptors=2, space=1))", "all of 'maps' (t2 to t4, space1)"),
            (f"RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS), {FITTING}", "has DENY_PIXEL_SHADER_ROOT_ACCESS"),
        ]:
            self.assertIn(message, self.refusal(f'#define RS "{text}"\n{SHADER}', "ps_6_0"))
        counted = 'RWStructuredBuffer<uint> b; [RootSignature("UAV(u0)")] [numthreads(1, 1, 1)] void main() { b[%s] = 1; }'
        self.assertIn("RTS0", self.compile(counted % "0", "cs_6_0").parts)
        self.assertIn("needs a descriptor table", self.refusal(counted % "b.IncrementCounter()", "cs_6_0"))

    def test_a_macro_takes_the_place_of_the_attribute(self):
        wider = self.alone(FITTING + ", UAV(u0)").parts["RTS0"]
        source = f'#define RS "{FITTING}"\n{SHADER}\n#define WIDER RS ", " LAST'
        attribute = self.compile(source, "ps_6_0", "-rootsig-define", "UNDEFINED").parts["RTS0"]
        self.assertEqual(attribute, self.alone(FITTING).parts["RTS0"])
        self.assertEqual(self.compile(source, "ps_6_0", "-rootsig-define", "WIDER", '-DLAST="UAV(u0)"').parts["RTS0"], wider)
        self.assertIn("a.hlsl:6:9: error: in the root signature", self.refusal(source, "ps_6_0", "-rootsig-define", "WIDER"))
        self.assertEqual(self.compile(source, "ps_6_0", "-force-rootsig-ver", "rootsig_1_0").words("RTS0")[0], 1)
        self.assertIn("'NONE' is not defined", self.refusal(source, "rootsig_1_1", "-E", "NONE"))

    def test_it_moves_between_containers(self):
        whole = self.compile(f'#define RS "{FITTING}"\n{SHADER}', "ps_6_0")
        self.kiln("dxc", "-dumpbin", "a.dxil", "-Frs", "fits.bin", "-Qstrip_rootsignature", "-Fo", "bare.dxil")
        self.kiln("dxc", "-dumpbin", "a.dxil", "-extractrootsignature", "-Fo", "extracted.bin")
        self.assertNotIn("RTS0", self.container("bare.dxil").parts)
        self.assertEqual({self.read("fits.bin"), self.read("extracted.bin")}, {self.alone(FITTING).whole})
        self.kiln("dxc", "-dumpbin", "bare.dxil", "-setrootsignature", "fits.bin", "-Fo", "again.dxil")
        self.assertEqual(self.read("again.dxil"), whole.whole)
        self.kiln("dxc", "-dumpbin", "bare.dxil", "-verifyrootsignature", "fits.bin")
        self.alone("CBV(b1)")
        for flag in "-verifyrootsignature", "-setrootsignature":
            self.assertIn("does not bind 'maps'", self.kiln("dxc", "-dumpbin", "bare.dxil", flag, "a.dxil", status=1))


if __name__ == "__main__":
    unittest.main()
