"""`kiln glslang`, against the real glslangValidator."""

import os
import re
import subprocess
import unittest

from harness import KILN, ProjectTest, glsl, hlsl

FRAGMENT = """#version 450
#extension GL_GOOGLE_include_directive : require
#include "lib/outer.h"
#ifndef SCALE
#define SCALE 1.0
#endif
layout(binding = 1) uniform Block { float a; vec3 b; };
layout(binding = 2) uniform texture2D picture;
layout(binding = 3) uniform sampler how;
layout(binding = 4, r32f) uniform image2D store;
layout(binding = 5) buffer Values { float values[]; };
layout(location = 0) out vec4 colour;
void main() {
    colour = texture(sampler2D(picture, how), b.xy) * max(a, SCALE) + imageLoad(store, ivec2(INNER)) * values[0];
#ifdef VULKAN
    colour.x += gl_MaxDrawBuffers;
#endif
}
"""
UNPLACED = ("#version 450\nuniform Block { vec4 a; };\nuniform sampler2D picture;\nin vec2 uv;\nout vec4 colour;\n"
            "void main() { colour = a * texture(picture, uv); }\n")
REGISTERS = """cbuffer Constants : register(b1) { float4 k; };
Texture2D picture : register(t2); StructuredBuffer<float4> table : register(t3); SamplerState how : register(s4);
RWTexture2D<float4> store : register(u5); RWStructuredBuffer<float4> results : register(u6);
[numthreads(1, 1, 1)] void work() { store[int2(0, 0)] = results[0] = picture.SampleLevel(how, k.xy, 0) + table[0]; }
"""


class GlslangTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("s/a.frag", FRAGMENT)
        self.write("s/lib/outer.h", '#include "inner.h"\n')
        self.write("s/inner.h", "#define INNER 2\n")  # which glslc would not find

    def written_by(self, *command: str, status: int = 0) -> dict[str, bytes]:
        before = set(self.root.iterdir())
        self.run_program(*command, status=status)
        written = {file.name: file.read_bytes() for file in set(self.root.iterdir()) - before}
        for name in written:
            (self.root / name).unlink()
        return written

    def both(self, line: str) -> list[dict[str, bytes]]:
        return [self.written_by(*program, *line.split()) for program in (["glslangValidator"], [KILN, "glslang"])]

    def listing(self, module: bytes) -> list[str]:
        """Without the generator's number, and its notes on how it was called. Versions differ in their order of decorations."""
        (self.scratch / "module.spv").write_bytes(module)
        lines = self.disassembly(str(self.scratch / "module.spv")).splitlines()
        kept = [line.strip() for line in lines if not re.search("; Generator|OpSourceExtension|OpModuleProcessed", line)]
        return sorted(kept, key=lambda line: line if re.match("Op(Member)?Decorate ", line) else "")

    def assert_same_modules(self, line: str) -> None:
        real, own = [{name: self.listing(module) for name, module in files.items()} for files in self.both(line)]
        self.assertTrue(real, line)
        self.assertEqual(own, real, line)

    def test_same_modules(self):
        self.write("small.conf", self.run_program("glslc", "--show-limits") + "whileLoops 1 MaxDrawBuffers 3")
        for flags in ("-V", "-V100 --quiet -o out -l -C -t -r -w --spirv-val --enhanced-msgs", "-H -g0 -Os -Od",
                      "--target-env vulkan1.2 -V", "--client vulkan100 --target-env spirv1.3 -DSCALE=2.0",
                      "-V --D SCALE=3.0 -USCALE --NAN-CLAMP small.conf", "-V --hlsl-offsets -e other",
                      "-V --glsl-version 460 --auto-sampled-textures",
                      "-V --sib 10 --ssb 20 --stb frag 30 --shift-UBO-binding 40 --sbb 50 --sub vert 60"):
            self.assert_same_modules("s/a.frag " + flags)

    def test_automatic_bindings_and_several_stages(self):
        self.write("b.frag.glsl", UNPLACED)
        self.write("b.txt", UNPLACED)
        self.write("b.vert", "#version 450\nout vec2 uv;\nvoid main() { uv = vec2(1); gl_Position = vec4(0); }\n")
        for line in "-V --amb --aml b.frag.glsl b.vert", "-G --auto-map-bindings --auto-map-locations -S frag b.txt":
            self.assert_same_modules(line)

    def test_optimizing(self):
        self.write("a.comp", glsl("twice(2)", "uint twice(uint x) { return 2 * x; }"))
        for flags, calls in ("", True), ("-O", False), ("-Os", False), ("-Od -Os", True):
            self.assertEqual("OpFunctionCall" in self.kiln("glslang", "-H", "a.comp", *flags.split()), calls, flags)

    def test_a_manifest_can_have_its_order_of_includes(self):
        self.write("kiln.ini", "[shader a]\nsource = s/a.frag\nglslang_include_search = on\n")
        self.kiln("build")
        before = self.outputs()
        self.write("s/lib/inner.h", "#define INNER 3\n")
        self.kiln("build")
        self.assertNotEqual(self.outputs(), before)
        self.assertEqual(self.outputs(), self.compiled_alone())

    def test_text_outputs_and_rules(self):
        self.write("c d.comp", glsl())
        for flags in "--vn shader", "-x":
            real, own = [re.sub(rb"0x\w{8}|\d+\.\d+\.\d+", b"NUMBER", files["out.h"]).splitlines()
                         for files in self.both(f"-V s/a.frag -o out.h {flags}")]
            self.assertEqual((own[:4], own[-1] == b"};"), (real[:4], real[-1] == b"};"))
        self.kiln("glslang", "-V", "c d.comp", "--variable-name", "code", "-o", "code.h", "--depfile", "code.d")
        self.kiln("glslang", "-V", "c d.comp")
        words = re.findall(rb"0x(\w{8})", self.read("code.h"))
        self.assertEqual(b"".join(int(word, 16).to_bytes(4, "little") for word in words), self.read("comp.spv"))
        self.assertEqual(self.read("code.d"), b"code.h: c\\ d.comp\n")
        real, own = [sorted(files["out.d"].split()) for files in self.both("-V s/a.frag -o out --depfile out.d")]
        self.assertEqual(own, real)

    def test_entry_points_are_renamed(self):
        self.write("a.comp.hlsl", REGISTERS)
        for line in "s/a.frag -e longer_name --sep main", "a.comp.hlsl --entry-point longer_name --source-entrypoint work":
            for files in self.both("-V -o out " + line):
                self.assertRegex("\n".join(self.listing(files["out"])), r'OpEntryPoint \w+ \S+ "longer_name"')

    def test_hlsl_has_the_same_bindings(self):
        self.write("a.txt", REGISTERS)
        for flags in "", "--hlsl-iomap --stb 10 --ssb comp 20 --scb 30 --suavb 40 --sib 50 --stb frag 60":
            real, own = [sorted(re.findall(r"Binding \d+", "\n".join(self.listing(files["comp.spv"]))))
                         for files in self.both(f"-V -D -S comp -e work a.txt {flags}")]
            self.assertEqual(own, real)
        self.assertIn("--hlsl-iomap", self.kiln("glslang", *"-V -D -S comp -e work a.txt --stb 1".split(), status=2))

    def test_flags_for_hlsl(self):
        self.write("a.vert.hlsl", "float4 main(float4 p : P) : SV_Position { return p * half(p.x); }")
        self.write("a.frag.hlsl", "RWTexture2D<float4> s[2]; void main(float4 p : SV_Position) { s[1][int2(0, 0)] = p; }")
        for stage, flag, sign in (("vert", "--invert-y", "OpFNegate"), ("vert", "--hlsl-enable-16bit-types", "OpTypeFloat 16"),
                                  ("vert", "-fhlsl_functionality1", "UserSemantic"), ("vert", "-gVS", "OpLine"),
                                  ("frag", "--hlsl-dx-position-w", "OpFDiv"), ("frag", "--nsf", "2 Unknown"),
                                  ("frag", "--fua", "Binding 1")):
            self.assertNotIn(sign, self.kiln("glslang", "-H", f"a.{stage}.hlsl"))
            self.assertIn(sign, self.kiln("glslang", "-V", "--spirv-dis", flag, f"a.{stage}.hlsl"))

    def test_standard_input_and_preprocessing(self):
        self.write("include/v.h", "#define V 77\n")
        source = glsl("V", '#include "v.h"')
        subprocess.run([KILN, "glslang", "-V", "--stdin", "-S", "comp", "-Iinclude",
                        "-P#extension GL_GOOGLE_include_directive : require"], input=source, text=True, cwd=self.root, check=True)
        self.assertIn("OpConstant %uint 77", self.disassembly("comp.spv"))
        self.write("a.comp", source)
        self.assertIn("result = 77", self.kiln("glslang", "-E", "-Iinclude", "a.comp"))

    def test_links_and_versions(self):
        real = self.run_program("glslangValidator", "--version")
        for name in "glslangValidator", "glslang":
            os.symlink(KILN, self.scratch / name)
            self.assertRegex(self.run_program(str(self.scratch / name), "--quiet", "--version"),
                             r"^Glslang Version: 11:\d+\.\d+\.\d+\nESSL Version:")
        self.assertTrue(real.startswith("Glslang Version: 11:"))
        self.assertRegex(self.kiln("glslang", "-dumpversion"), r"^11:\d+\.\d+\.\d+\n$")

    def test_a_failure_writes_nothing(self):
        self.write("b.vert", "#version 450\nvoid main() { oops; }\n")
        self.assertEqual(self.written_by(KILN, "glslang", "-V", "s/a.frag", "b.vert", "--depfile", "d", status=1), {})
        self.assertIn("s/inner.h", self.kiln("glslang", "-V", "s/a.frag", "-o", "s/inner.h", status=1))
        self.assertEqual(self.read("s/inner.h"), b"#define INNER 2\n")

    def test_refusals_give_their_reason(self):
        self.write("a.hlsl", hlsl())
        for line, reason in (("", "add -V or -G"), ("-V -R", "shaderc"), ("-V -ua:1", "shaderc"), ("-V -q", "kiln inspect"),
                             ("-V s/a.frag", "linking"), ("-V --stb 1 0", "single sets"), ("-V -UVULKAN", "compiler's own"),
                             ("-V --p #define", "no preamble"), ("-V a.hlsl", "stage of 'a.hlsl'"), ("-G -D", "only for Vulkan"),
                             ("-V --sep other", "is 'main'"), ("-V --dx", "unknown flag"), ("-V -S pixel", "stage"),
                             ("--target-env vulkan9", "vulkan1.0"), ("-V missing.conf", "missing.conf")):
            self.assertIn(reason, self.kiln("glslang", "s/a.frag", *line.split(), status=2), line)


if __name__ == "__main__":
    unittest.main()
