"""What a new user meets: `kiln init`, suggestions and colour."""

import os
import pty
import subprocess
import unittest

from harness import KILN, ProjectTest, glsl, hlsl

PIXEL = "float4 %s() : SV_Target { return %s; }\n"


class Init(ProjectTest):
    def init(self, *words: str) -> list[tuple]:
        self.said = self.kiln("init", *words)
        self.manifest = self.read("kiln.ini").decode()
        self.kiln("build")
        return sorted((job["source"], job["stage"], job["entry"]) for job in self.jobs())

    def test_finds_entry_points_and_passes_over_the_rest(self):
        self.write("s/a.comp", glsl())
        self.write("s/post, old/b.comp", glsl())
        self.write("s/common.glsl", "float twice(float x) { return 2 * x; }")
        self.write("s/what.hlsl", hlsl().replace("\n", "\r\n").encode("utf-16"))
        for index, scrap in enumerate(("", "(){}", "void f(", "[shader(", "/*", '"', "#else", "void _(){}")):
            self.write(f"s/scrap{index}.hlsl", scrap)
        self.write("s/sky.fx", "// float4 OldPS() : SV_Target {}\n#if 0\n" + PIXEL % ("DeadPS", 0) + "#endif\n"
                   "float4 HelpVS() { return 1; }\nfloat4 VSBasic() : SV_Position { return HelpVS(); }\n" +
                   PIXEL % ("shade", 1) + 'struct P { float x; };\n[shader("miss")] void lost(inout P p) {}')
        self.assertEqual(self.init(), [
            ("s/a.comp", "compute", "main"), ("s/post, old/b.comp", "compute", "main"),
            ("s/sky.fx", "fragment", "shade"), ("s/sky.fx", "miss", "lost"), ("s/sky.fx", "vertex", "VSBasic"),
            ("s/what.hlsl", "compute", "main")])
        self.assertIn("s/**/*.comp", self.manifest)
        self.assertIn("already", self.kiln("init", status=1))

    def test_finds_include_folders_and_shadermake_files(self):
        self.write("engine/include/lib/seven.hlsli", "#define SEVEN 7")
        self.write("s/a.hlsl", hlsl("SEVEN + N", "#include <lib/seven.hlsli>"))
        self.write("s/shaders.cfg", "a.hlsl -T cs -D N={1,2}")
        self.write("s/window.cfg", "width = 3")
        self.assertEqual(self.init(), [("s/a.hlsl", "compute", "main")] * 2)
        self.assertIn("include = engine/include\n", self.manifest)

    def test_finds_entry_points_that_macros_make(self):
        self.write("lib/kernel.hlsli", "#define KERNEL(n) [numthreads(1, 1, 1)] void n##CS()\n"
                   "#define NAMED(n) void n()\nKERNEL(shared) {}")
        self.write("other/unused.hlsli", "#define VALUE(n) static const int n = 1;")
        self.write("s/values.hlsl", '#include "unused.hlsli"\nVALUE(one)')
        self.write("s/kernels.hlsl", '#include "kernel.hlsli"\nKERNEL(blur) {}\nKERNEL(copy) {}\n' + PIXEL % ("ps", 1))
        self.write("s/named.hlsl", '#include "kernel.hlsli"\n[numthreads(1, 1, 1)] NAMED(clear) {}')
        self.write("s/pasted.hlsl", "#define PS(n) n##_ps\n" + PIXEL % ("PS(sky)", 1))
        self.assertEqual(self.init(), [
            ("s/kernels.hlsl", "compute", "blurCS"), ("s/kernels.hlsl", "compute", "copyCS"),
            ("s/kernels.hlsl", "fragment", "ps"), ("s/named.hlsl", "compute", "clear"),
            ("s/pasted.hlsl", "fragment", "sky_ps")])
        self.assertNotIn("did not", self.said)
        self.assertNotIn("other", self.manifest)

    def test_passes_over_pipes_and_tells_of_names_that_it_cannot_write(self):
        for name in ("a.comp", "b.comp", "!c.comp", 's/"d.comp'):
            self.write(name, glsl())
        os.mkfifo(self.root / "pipe.comp")
        os.mkfifo(self.root / "pipe.cfg")
        self.assertEqual([source for source, _, _ in self.init()], ["a.comp", "b.comp"])
        self.assertIn("passed over '!c.comp'", self.said)
        self.assertIn("passed over 's/\"d.comp'", self.said)

    def test_keeps_macros_whole(self):
        self.write("a_cs.hlsl", hlsl())
        self.init("-D", 'TEXT="a, b"', "-D", "PAIR=1, 2")
        self.assertRegex(self.jobs()[0]["command"], 'TEXT="a, b".*PAIR=1, 2')

    def test_finds_the_settings_that_shaders_need(self):
        self.write("sized.hlsl", "[[vk::constant_id(0)]] const uint N = 1;\n[numthreads(N, 1, 1)] void main() {}")
        self.write("new.hlsl", hlsl("same(1)", "template<typename T> T same(T x) { return x; }"))
        self.write("old.hlsl", hlsl("(results[1].xx > 0 ? 1 : 2).x"))
        self.write("both.hlsl", "cbuffer C : register(b0) { uint c; }\nBuffer<uint> t : register(t0);\n" +
                   PIXEL % ("main", "t[c]"))
        self.write("hidden.hlsl", "#ifdef BLIT\n" + PIXEL % ("BlitPS", 1) + "#endif")
        self.assertEqual(len(self.init()), 5)
        self.assertIn("targets = vulkan1.3", self.manifest)
        self.assertIn("define = BLIT", self.manifest)

    def test_reads_sources_as_the_compiler_does(self):
        self.write("common.hlsli", "struct Out { float4 at : SV_Position; };\ntypedef Out Vertex;\n")
        self.write("a.hlsl", '#include "common.hlsli"\nVertex place() { return (Vertex)0; }\n'
                   "float2 readUVs() : TEXCOORD { return 0; }\nvoid clearUVs() {}\nfloat scaleVS(float x) { return x; }\n"
                   "namespace N { " + PIXEL % ("hidden", 1) + "}\n")
        self.write("b.hlsl", "#if PASS == 2\n#ifndef DEPTH\n#else\n" + PIXEL % ("deep", 1) + "#endif\n#endif\n")
        self.write("body.hlsli", hlsl("SIZE"))
        self.write("large.hlsl", '#define SIZE 9\n#include "body.hlsli"\n')
        self.assertEqual(self.init(), [
            ("a.hlsl", "vertex", "place"), ("b.hlsl", "fragment", "deep"), ("large.hlsl", "compute", "main")])
        self.assertIn("define = PASS=2, DEPTH", self.manifest)

    def test_picks_dxil_where_there_is_only_direct3d(self):
        def target(*words: str) -> str:
            self.init(*words)
            chosen = self.jobs()[0]["target"]
            (self.root / "kiln.ini").unlink()
            return chosen

        self.write("a.hlsl", PIXEL % ("main", 1))
        self.assertEqual(target(), "vulkan1.2")
        self.write("game.cpp", "#include <d3d12.h>")
        self.assertEqual((target(), target("--target=vulkan1.1")), ("dxil", "vulkan1.1"))
        self.write("game.cpp", "")
        self.write("a.hlsl", "cbuffer C : register(b0) { uint c; }\nBuffer<uint> t : register(t0);\n" +
                   PIXEL % ("main", "t[c]"))
        self.assertEqual(target(), "dxil")
        self.assertNotIn("shift", self.manifest)
        self.write("game.cpp", "#include <d3d12.h>\nvkCreateShaderModule(device);")
        self.assertEqual(target(), "vulkan1.2")

    def test_says_what_it_could_not_guess(self):
        self.write("good.comp", glsl())
        self.write("bins.hlsl", hlsl("BIN_COUNT"))
        self.write("mystery.glsl", "#version 450\nvoid main() {}")
        self.assertEqual(self.init(), [("good.comp", "compute", "main")])
        self.assertRegex(self.said, r"bins.hlsl:4:\d+: error: 'BIN_COUNT'")
        self.assertIn("mystery.glsl: nothing tells its stage", self.said)
        self.assertIn("; source = bins.hlsl\n; compute = main", self.manifest)
        (self.root / "kiln.ini").unlink()
        self.assertEqual(len(self.init("-DBIN_COUNT=max(1, 2)", "--target=vulkan1.1")), 2)


class Messages(ProjectTest):
    def test_mistyped_words_get_a_suggestion(self):
        self.assertIn("kiln build", self.kiln("biuld", status=2))
        self.assertIn("--explain", self.kiln("build", "--explian", status=2))
        for text, meant in ("[project]\ninclde = a", "include"), ("[project]\ntargets = vulkan12", "vulkan1.2"):
            self.write("kiln.ini", text)
            self.assertIn(meant, self.kiln("build", status=1))

    def test_glsl_without_a_version_gets_one_line(self):
        self.write("a.comp", "void main() {}")
        self.assertRegex(self.kiln("compile", "a.comp", "-o", "-", status=1), r"\Aa.comp:1: error: .*#version.*\n\Z")

    def test_a_no_break_space_in_glsl_is_named(self):
        self.write("a.comp", "#version 450\nvoid\u00a0main() {}")
        self.assertIn("a.comp:2:5: error: a character outside ASCII", self.kiln("compile", "a.comp", "-o", "-", status=1))

    def on_terminal(self, **variables: str) -> bytes:
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        subprocess.run([KILN, "compile", "a_cs.hlsl", "-o", "a.spv"], cwd=self.root, stderr=theirs, env=variables)
        os.close(theirs)
        return os.read(ours, 4096)

    def test_colour_follows_the_terminal_and_no_color(self):
        self.write("a_cs.hlsl", hlsl("nothing"))
        self.assertIn(b"\033[31merror", self.on_terminal(TERM="xterm"))
        for variables in {"TERM": "xterm", "NO_COLOR": "1"}, {"TERM": "dumb"}:
            self.assertIn(b": error: 'nothing'", self.on_terminal(**variables))
        self.assertIn(": error: 'nothing'", self.kiln("compile", "a_cs.hlsl", "-o", "a.spv", status=1))


if __name__ == "__main__":
    unittest.main()
