"""The container's parts, the files that `kiln dxc` writes beside it, lines, and `kiln inspect`."""

import hashlib
import json
import re
import struct
import unittest

from containers import Container, DxilTest, words_of

HEADER = "float4 wave(float4 x) {\n    return sin(x);\n}\n"
SHADER = """#include "wave.h"
Texture2D maps[] : register(t3, space1);
SamplerState smooth : register(s2);
[RootSignature("DescriptorTable(SRV(t3, space=1, numDescriptors=unbounded)), StaticSampler(s2)")]
float4 main(float2 uv : TEXCOORD1, nointerpolation uint map : MAP) : SV_Target {
    float4 color = maps[map].Sample(smooth, uv);
    return wave(color);
}
"""
STAGE_PARTS = ["SFI0", "ISG1", "OSG1", "PSV0", "RTS0"]


def streams_of(database: bytes) -> list[bytes]:
    """Of a PDB."""
    size, _, count, directory_size, _, list_block = struct.unpack_from("<6I", database, 32)
    assert database.startswith(b"Microsoft C/C++ MSF 7.00\r\n\x1aDS") and len(database) == size * count

    def take(blocks, length: int) -> bytes:
        return b"".join(database[next(blocks) * size:][:size] for _ in range(-(-length // size)))[:length]

    directory = iter(words_of(take(iter(words_of(database[list_block * size:])), directory_size)))
    return [take(directory, length) for length in [next(directory) for _ in range(next(directory))]]


def place_of(text: str, callee: str) -> tuple[str, int]:
    """The file and the line of the first call."""
    def node(number: str) -> str:
        return re.search(rf"^!{number} = (.*)", text, re.M)[1]

    line, scope = re.search(r"line: (\d+).*scope: !(\d+)", node(re.search(rf"@{callee}.*!dbg !(\d+)", text)[1])).groups()
    return re.search(r'filename: "(.*?)"', node(re.search(r"file: !(\d+)", node(scope))[1]))[1], int(line)


class Containers(DxilTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("wave.h", HEADER)

    def test_parts_and_hash(self):
        container = self.compile(SHADER, "ps_6_2")
        self.assertEqual(list(container.parts), STAGE_PARTS + ["STAT", "HASH", "DXIL"])
        self.assertEqual(container.parts["HASH"], bytes(4) + hashlib.md5(container.data).digest())
        self.assertEqual(container.words("DXIL")[:6], [0x62, len(container.parts["DXIL"]) // 4, words_of(b"DXIL")[0], 0x102,
                                                       16, len(container.data)])
        self.kiln("compile", "a.hlsl", "--shader-profile", "ps_6_2", "--emit", "dxil-bitcode", "-o", "a.bc")
        self.assertEqual(self.read("a.bc"), container.data)

    def test_debug_information_leaves_the_code_alone(self):
        plain, debug = self.compile(SHADER, "ps_6_0"), self.compile(SHADER, "ps_6_0", "-Zi")
        self.assertEqual(list(debug.parts), STAGE_PARTS + ["ILDB", "STAT", "ILDN", "HASH", "DXIL"])
        self.assertEqual({name: debug.parts[name] for name in plain.parts}, plain.parts)
        self.assertEqual(debug.parts["ILDN"], struct.pack("<HH40s", 0, 36, debug.parts["HASH"][4:].hex().encode() + b".pdb"))
        self.assertEqual(debug.bitcode("ILDB").metadata("dx.source.contents"), [["a.hlsl", SHADER], ["wave.h", HEADER]])
        of_source = self.compile(SHADER, "ps_6_0", "-Zi", "-Zss")
        self.assertEqual(of_source.parts["HASH"], b"\1\0\0\0" + hashlib.md5(of_source.bitcode("ILDB").data).digest())

    def test_lines_name_their_files_and_need_no_source(self):
        container = self.compile_file("a_ps.hlsl", SHADER, "--debug-info", "lines")
        text = container.bitcode("ILDB").text
        self.assertEqual((place_of(text, "dx.op.sample"), place_of(text, "dx.op.unary")), (("a_ps.hlsl", 6), ("wave.h", 2)))
        self.assertNotIn("dx.source", text)

    def test_each_function_of_a_library_has_its_own_debug_scope(self):
        source = '#include "wave.h"\nexport float4 a(float4 x) { return wave(x); }\n'
        source += 'export float b(float x) {\n  return x / 8; }'
        debug = self.compile(source, "lib_6_3", "-Zi").bitcode("ILDB")
        self.assertEqual(re.findall(r'DISubprogram\(name: "(\w+)", linkageName: "[^"]*\?\1@', debug.text), ["a", "b"])
        product = re.search(r"fmul .*!dbg (!\d+)", debug.text)[1]
        self.assertRegex(debug.text, rf"{product} = !DILocation\(line: 4, column: \d")
        self.assertEqual(debug.metadata("llvm.module.flags"), [[2, "Dwarf Version", 4], [2, "Debug Info Version", 3]])
        self.assertEqual(debug.metadata("dx.source.mainFileName"), [["a.hlsl"]])

    def test_stripping(self):
        for flag, part in ("-Qstrip_debug", "ILDB"), ("-Qstrip_reflect", "STAT"), ("-Qstrip_rootsignature", "RTS0"):
            kept = self.compile(SHADER, "ps_6_0", "-Zi").parts
            del kept[part]
            self.assertEqual(self.compile(SHADER, "ps_6_0", "-Zi", flag).parts, kept)

    def test_files_beside_the_container(self):
        whole = self.compile(SHADER, "ps_6_0", "-Zi").parts
        left = self.compile(SHADER, "ps_6_0", "-Zi", "-Fd", "a.pdb", "-Fre", "a.re", "-Fsh", "a.sh", "-Qstrip_reflect",
                            "-Fc", "a.txt")
        self.assertEqual(list(left.parts), STAGE_PARTS + ["ILDN", "HASH", "DXIL"])
        self.assertEqual(left.parts["ILDN"], b"\0\0\5\0a.pdb\0\0\0")
        self.assertEqual(self.read("a.re"), b"STAT" + struct.pack("<I", len(whole["STAT"])) + whole["STAT"])
        self.assertEqual(self.read("a.sh"), whole["HASH"])
        self.assertIn(b"@dx.op.sample.f32(i32 60,", self.read("a.txt"))
        streams = streams_of(self.read("a.pdb"))
        self.assertEqual(streams[1][12:28], whole["HASH"][4:])
        self.assertEqual(Container(streams[5]).parts["ILDB"], whole["ILDB"])

    def test_a_folder_takes_a_large_pdb_by_its_hash(self):
        (self.root / "symbols").mkdir()
        parts = self.compile(SHADER + "// padding\n" * 20000, "ps_6_0", "-Zi", "-Qembed_debug", "-Fd", "symbols/").parts
        streams = streams_of(self.read(f"symbols/{parts['HASH'][4:].hex()}.pdb"))
        self.assertEqual(Container(streams[5]).parts["ILDB"], parts["ILDB"])

    def test_flags_that_cannot_be_served(self):
        self.assertIn("add -Zi", self.refusal(SHADER, "ps_6_0", "-Fd", "a.pdb"))
        self.assertIn("-Fre is for DXIL", self.kiln("dxc", "-spirv", "-T", "ps_6_0", "a.hlsl", "-Fre", "x", status=2))
        self.assertIn("no DXIL container", self.kiln("dxc", "-dumpbin", "a.hlsl", status=1))

    def test_promises_to_the_driver(self):
        source = "RWBuffer<float> b; [numthreads(1, 1, 1)] void main() { b[0] = 1; }"
        for flags, expected in ([], 1 << 33), (["-res-may-alias", "-Od"], 1), (["-all-resources-bound"], 1 << 33 | 256):
            properties = self.compile(source, "cs_6_7", *flags).metadata("dx.entryPoints")[0][4]
            self.assertEqual(properties[:2], [0, expected])

    def test_private_data(self):
        plain = self.compile(SHADER, "ps_6_0")
        self.write("note", "seven!!")
        self.assertEqual(list(self.compile(SHADER, "ps_6_0", "-setprivate", "note").parts.items())[-1], ("PRIV", b"seven!!"))
        self.kiln("dxc", "-dumpbin", "a.dxil", "-getprivate", "back")
        self.kiln("dxc", "-dumpbin", "a.dxil", "-Qstrip_priv", "-Fo", "b.dxil")
        self.assertEqual((self.read("back"), self.read("b.dxil")), (b"seven!!", plain.whole))

    def test_inspect(self):
        container = self.compile(SHADER, "ps_6_1")
        told = json.loads(self.kiln("inspect", "a.dxil"))
        self.assertEqual([told[key] for key in ("signed", "hash", "stage", "shader_model", "entry_points")],
                         [True, container.parts["HASH"][4:].hex(), "fragment", "6.1", ["main"]])
        self.assertEqual(told["parts"], [{"name": name, "size": len(part)} for name, part in container.parts.items()])
        self.assertEqual([tuple(resource.values()) for resource in told["resources"]],
                         [("maps", "t", 1, 3, "sampled_image", 0), ("smooth", "s", 0, 2, "sampler", 1)])
        self.assertEqual([tuple(element.values()) for element in told["inputs"] + told["outputs"]],
                         [("TEXCOORD", 1, "float", 0, "xy"), ("MAP", 0, "uint", 1, "x"), ("SV_Target", 0, "float", 0, "xyzw")])
        self.compile("[numthreads(8, 4, 2)] void main() {}", "cs_6_0", "-Qstrip_reflect")
        self.assertEqual(json.loads(self.kiln("inspect", "a.dxil"))["workgroup_size"], [8, 4, 2])
        self.compile('[shader("raygeneration")] void cast() {}', "lib_6_3", "-Zi")
        self.assertEqual(json.loads(self.kiln("inspect", "a.dxil"))["entry_points"], ["cast"])

    def test_inspect_gives_no_register_where_the_linker_will(self):
        self.compile('RWBuffer<float> one, four[4]; [shader("raygeneration")] void cast() { one[0] = four[1][0]; }', "lib_6_3")
        resources = json.loads(self.kiln("inspect", "a.dxil"))["resources"]
        self.assertEqual([(item["set"], item["binding"], item["count"]) for item in resources], [(None, None, 1), (None, None, 4)])

    def test_a_short_hash_is_damage(self):
        whole = self.compile(SHADER, "ps_6_0", "-Zi").whole
        self.write("damaged", whole.replace(b"HASH\x14\0\0\0", b"HASH\4\0\0\0"))
        self.assertIn("the container is damaged", self.kiln("dxc", "-dumpbin", "damaged", "-Fd", "a.pdb", status=1))

    def test_inspect_tells_of_damage(self):
        container = self.compile(SHADER, "ps_6_0")
        whole = container.whole
        self.write("changed", whole[:-1] + b"\1")
        self.assertFalse(json.loads(self.kiln("inspect", "changed"))["signed"])
        no_bitcode = whole.replace(container.bitcode("STAT").data[:16], bytes(16), 1)
        for damaged in whole[:4], whole[:40], whole[:-1], whole[:32] + b"\xff" * 4 + whole[36:], no_bitcode:
            self.write("damaged", damaged)
            self.assertIn("damaged: the container is damaged", self.kiln("inspect", "damaged", status=1))


if __name__ == "__main__":
    unittest.main()
