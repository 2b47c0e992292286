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
        self.assertIn("'option.NAME = unset, 1' for #ifdef", self.said)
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
            ("s/kernels.hlsl", "compute", "sharedCS"),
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

    def entries(self) -> list[str]:
        return sorted(entry for _, _, entry in self.init())

    def test_opens_branches_of_every_kind(self):
        heads = ["#if defined(A) && defined B", "#if defined(C) || D", "#if E > 1", "#if F >= 3", "#if G != 0",
                 "#if H\n#elif (I == 2) && !J", "#if !defined(K)\n#else", "#if !(L && M)\n#else", "#if N == 0\n#else",
                 "#ifndef O\n#ifdef P\n#endif\n#else", "#ifndef Q\n#define Q 1\n#endif\n#if Q\n#else", "#if R < 2\n#else",
                 "#if S <= 2\n#else", "#if T != 5\n#else"] + [f"#ifdef MANY{index}" for index in range(70)]
        self.write("a.hlsl", "".join(f"{head}\n{PIXEL % (f'f{index}', 1)}#endif\n" for index, head in enumerate(heads)))
        self.assertEqual(self.entries(), sorted(f"f{index}" for index in range(len(heads))))

    def test_finds_one_name_in_two_stages(self):
        self.write("a.hlsl", "#ifdef VERTEX\nfloat4 main() : SV_Position { return 1; }\n#else\n" +
                   PIXEL % ("main", 1) + "#endif")
        self.assertEqual(self.init(), [("a.hlsl", "fragment", "main"), ("a.hlsl", "vertex", "main")])

    def test_takes_no_helper_for_a_shader(self):
        self.write("common_ps.hlsl", '#include "types.hlsli"\nTargets pack(V v) { return (Targets)0; }\n'
                   "V unused() { return (V)0; }\nvoid InitPS() {}\nvoid ResetAS() {}\n")
        self.write("types.hlsli", "struct V { float4 at : SV_Position; };\nstruct Targets { float4 a : SV_Target; };")
        self.write("z.hlsl", '#include "common_ps.hlsl"\nTargets main(V v) { InitPS(); return pack(v); }\n'
                   "V of_method() { return (V)0; }\nstruct S { V get() { return of_method(); } };\n"
                   "V of_template() { return (V)0; }\ntemplate<int N> V get() { return of_template(); }\n"
                   "V of_branch() { return (V)0; }\n#ifdef B\nV branch() { return of_branch(); }\n#endif\n"
                   "V instance() { return get<1>(); }\n")
        self.assertEqual(self.entries(), ["branch", "instance", "main"])
        self.assertNotIn("did not", self.said)

    def test_finds_entry_points_that_are_called_included_or_renumbered(self):
        self.write("a.hlsl", '#line 1 "one.hlsl"\n' + PIXEL % ("base", 1) + '#line 1 "two.hlsl"\n' + PIXEL % ("fog", "base()"))
        self.write("body.hlsl", "[numthreads(N, 1, 1)] void blur() {}")
        self.write("inc/size.h", "#define N 16")
        self.write("blur8.hlsl", '#define N 8\n#include "body.hlsl"')
        self.write("blur16.hlsl", '#define SIZE "size.h"\n#include SIZE\n#include "body.hlsl"')
        self.assertEqual([(source, entry) for source, _, entry in self.init()], [
            ("a.hlsl", "base"), ("a.hlsl", "fog"), ("blur16.hlsl", "blur"), ("blur8.hlsl", "blur")])
        self.assertNotIn("did not", self.said)

    def test_tells_stages_by_what_the_code_does(self):
        self.write("shadow_mesh.hlsl", "float4 main() : SV_Position { return 1; }")
        self.write("a.hlsl", "struct P { uint x; };\ngroupshared P p;\nvoid go() { DispatchMesh(1, 1, 1, p); }\n"
                   "[numthreads(1, 1, 1)] void cull() { go(); }\nvoid cut(float4 at : SV_Position) { clip(at.x); }\n"
                   "uint mask() : SV_Coverage { return 1; }\n[earlydepthstencil] void voxels() {}")
        self.write("linked.hlsl", "export float twice(float x) { return 2 * x; }")
        self.assertEqual([job[1:] for job in self.init("--target=dxil")], [
            ("fragment", "cut"), ("fragment", "mask"), ("fragment", "voxels"), ("task", "cull"), ("library", "main"),
            ("vertex", "main")])

    def test_reads_the_extensions_of_engines(self):
        for name in "a.usf", "b.psh", "c.ps":
            self.write(name, PIXEL % ("main", 1))
        self.write("d.frag", "// layout (see above)\n" + PIXEL % ("main", 1))
        for name in "e.vs", "f.fs", "g.fsh", "h.vsh":
            self.write(name, "#version 450\nvoid main() {}")
        self.write("i.csh", glsl())
        self.write("j.compute", hlsl())
        for name in "k.gs", "l.gsh":
            self.write(name, "#version 450\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\nvoid main() {}")
        self.write("tool.fs", "let main argv = 0")
        self.assertEqual([stage[0] for _, stage, _ in self.init()], list("ffffvffvccgg"))
        self.assertNotIn("did not", self.said)

    def test_leaves_out_no_entry_point_in_silence(self):
        sources = {"include": '#include "gone.h"\nOut VSMain(In i) { return i; }',
                   "branch": PIXEL % ("good", 1) + "#ifdef B\nUnknown other() : SV_Target { return 1; }\n#endif",
                   "unnamed": "struct V { float4 at : SV_Position; };\nV place() { return (V)SCALE; }",
                   "parameter": "float4 shade(uniform bool lit) : SV_Target { return lit; }",
                   "old": "float4 shade() : COLOR { return 1; }",
                   "nested": "namespace N { [numthreads(1, 1, 1)] void run() {} }"}
        for name, text in sources.items():
            self.write(f"{name}.hlsl", text)
        self.assertEqual(self.entries(), ["good"])
        for name in sources:
            self.assertIn(f"  {name}.hlsl:", self.said)
            self.assertIn(f"; source = {name}.hlsl", self.manifest)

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
        self.write("game.cpp", "// ported from D3D11\n#include <vulkan/vulkan.h>")
        self.assertEqual(target(), "vulkan1.2")

    def test_says_what_it_could_not_guess(self):
        self.write("good.comp", glsl())
        self.write("bins.hlsl", hlsl("BIN_COUNT"))
        self.write("mystery.glsl", "#version 450\nvoid main() {}")
        self.assertEqual(self.init(), [("good.comp", "compute", "main")])
        self.assertRegex(self.said, r"bins.hlsl:4:\d+: error: 'BIN_COUNT'")
        self.assertIn("mystery.glsl: nothing tells the stage of 'main'", self.said)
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
