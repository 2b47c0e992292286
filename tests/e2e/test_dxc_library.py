"""`compiler = dxc` with a library beside the program. Kiln's own libdxcompiler stands in for DXC's, or with DXC=PATH
the real one is taken. The program logs its runs."""

import json
import os
import shlex
import shutil
import unittest
from pathlib import Path

from harness import KILN, ProjectTest, hlsl, wait_until

REAL = os.environ.get("DXC")
LIBRARY = Path(REAL or KILN).parents[1] / ("lib" if REAL else "lib/kiln-dxc") / "libdxcompiler.so"
COMMAND = [REAL] if REAL else [KILN, "dxc"]
STAGES = """
struct Light { float3 place; row_major float2x3 turn; bool is_on; float2 steps[2][3]; uint low : 3; };
cbuffer Frame : register(b1, space2) { float3 eye; float3x3 view; float gain; Light lights[2]; float1x3 row; double d; }
ConstantBuffer<Light> sun : register(b0);
StructuredBuffer<Light> many : register(t0);
AppendStructuredBuffer<float4x3> log : register(u1);
ByteAddressBuffer raw : register(t1);
Texture2DArray<int2> layers[] : register(t0, space5);
RWBuffer<float> texels : register(u2);
SamplerComparisonState compare : register(s0);
TextureCube shadow : register(t2);
float4 vs(float3 place : PLACE, out float2 uv : UV) : SV_Position { uv = eye.xy; return place.xyzz; }
float4 ps(INPUTS) : SV_Target {
    log.Append(many[0].place.x + raw.Load(0));
    texels[0] = layers[sun.low].Load(0).x;
    return shadow.SampleCmp(compare, eye, uv.x);
}
"""


class DxcLibrary(ProjectTest):
    def setUp(self):
        super().setUp()
        self.log = self.scratch / "runs"
        # As DXC's program does, it has the name of the library's function in it.
        self.program = f'#!/bin/sh\necho >> "{self.log}"\nexec {shlex.join(COMMAND)} "$@"\n#'
        self.write("dxc/bin/dxc", self.program + "DxcCreateInstance").chmod(0o755)
        (self.root / "dxc/lib").mkdir()
        (self.root / "dxc/lib/libdxcompiler.so").symlink_to(LIBRARY)

    def manifest(self, keys, source="a_cs.hlsl", target="dxil"):
        self.write("kiln.ini", f"[project]\ncompiler = dxc/bin/dxc\ntargets = {target}\nshader_model = 6.6\n"
                               f"[profile own]\ncompiler = kiln\noutput = own\n[shader a]\nsource = {source}\n{keys}\n")

    def build(self, compiled, runs_program=False):
        """`kiln compile` always runs the program."""
        self.log.unlink(missing_ok=True)
        summary = self.kiln("build", "-j1")
        self.assertEqual((self.count(summary, "compiled"), self.log.exists()), (compiled, runs_program), summary)
        modules = {path: content for path, content in self.outputs().items() if not path.endswith(".h")}
        self.assertEqual(modules, self.compiled_alone())
        return summary

    def test_the_bytes_are_the_programs(self):
        self.write("a_cs.hlsl", hlsl())
        self.manifest("", target="dxil, vulkan1.2, msl, essl")
        self.build(4)
        self.run_program(*COMMAND, "-T", "cs_6_6", "a_cs.hlsl", "-Fo", "a.dxil")
        self.assertEqual(self.read("a.dxil"), self.read("build/shaders/dxil/a/a_cs.hlsl.dxil"))

    def test_inputs_are_what_the_library_asked_for(self):
        self.write("a_cs.hlsl", "\ufeff" + hlsl("V", '#include "sub\\v.h"\n#if __has_include("x.h")\n#error x\n#endif\n'
                                                     '#if 0\n#include "unread.h"\n#endif\n#include "empty.h"'))
        for name, text in [("far/sub/v.h", "#define V 1 // é".encode("utf-8-sig")), ("unread.h", ""), ("empty.h", "")]:
            self.write(name, text)
        self.manifest("include = near, far")
        self.build(1)
        self.write("unread.h", "changed")
        self.build(0)
        for name in ("far/sub/v.h", "near/sub/v.h", "sub/v.h"):
            self.write(name, f"#define V {len(name)}")
            self.build(1)
        self.write("x.h", "")
        self.assertRegex(self.kiln("build", status=1), r"a_cs.hlsl:4:\d+: error")

    def test_equal_permutations_are_compiled_once(self):
        self.write("a_cs.hlsl", hlsl("V", "#if Q >= 2\n#define V B\n#else\n#define V 9\n#endif"))
        self.manifest("option.Q = 0, 1, 2, 3\noption.B = 0, 1")
        self.build(3)
        shutil.rmtree(self.root / "build")
        self.build(0)
        self.manifest("option.Q = 0, 1\noption.B = 0, 1\ndebug_info = source")
        self.assertIn("4 compiled", self.kiln("build"))

    def test_dxc_decides_what_is_equal(self):
        """Kiln's preprocessor does not see `compiler_flags`, so it takes each of these for one job."""
        matrix = "cbuffer C { float2x3 m; };"
        for head, keys in [
            ("#ifdef HIDDEN\n#define V A\n#else\n#define V 0\n#endif", "option.A = 0, 1"),
            ("#if A\n#endif\n#ifdef HIDDEN\n#define V A\n#else\n#define V 0\n#endif", "option.A = 0, 1"),
            (f"#ifdef HIDDEN\n#pragma pack_matrix(A)\n#endif\n#if A\n#endif\n{matrix}\n#define V m[1][0]",
             "option.A = row_major, column_major"),
            ('#if A\n#define ROOT "UAV(u0)"\n#else\n#define ROOT "UAV(u0), UAV(u1)"\n#endif\n#define V 0',
             "option.A = 0, 1\ncompiler_flags = -rootsig-define ROOT"),
        ]:
            with self.subTest(head):
                self.write("a_cs.hlsl", hlsl("V", head))
                self.manifest(f"compiler_flags = -DHIDDEN\n{keys}")
                self.build(2)
                self.assertEqual(len({content for path, content in self.outputs().items() if path.endswith(".dxil")}), 2)

    def test_the_program_does_what_the_library_cannot(self):
        self.write("a_cs.hlsl", hlsl("A"))
        self.write("flags.txt", "-Zpr")
        self.manifest("option.A = 0, 1\ncompiler_flags = @flags.txt")
        self.build(2, runs_program=True)
        self.manifest("option.A = 0, 1")
        self.write("dxc/bin/dxc", self.program)  # now it is any wrapper
        self.build(2, runs_program=True)

    def test_a_library_with_the_old_layout_is_not_used(self):
        self.write("old.c", "static void destroy(void *self) {}\nstatic void *methods[8] = {[3] = destroy}, *object = methods;\n"
                            "int DxcCreateInstance(void *kind, void *id, void **made) { *made = &object; return 0; }")
        (self.root / "dxc/lib/libdxcompiler.so").unlink()
        self.run_program("cc", "-shared", "-fPIC", "old.c", "-o", "dxc/lib/libdxcompiler.so")
        self.write("a_cs.hlsl", hlsl("A"))
        self.manifest("option.A = 0, 1\ndefine = UNUSED=1")
        self.build(2, runs_program=True)

    def test_reflection_and_headers_are_as_kilns_own(self):
        self.write("a.hlsl", STAGES.replace("INPUTS", "float4 at : SV_Position, float2 uv : UV"))
        for more in ("", "strip_reflection = on"):
            self.manifest(f"vertex = vs\nfragment = ps\nheaders = on\n{more}", "a.hlsl")
            self.build(2)
            self.kiln("build", "--profile", "own")
            self.assertEqual(self.read("build/shaders/include/a.h").decode(), self.read("own/include/a.h").decode())
            mine, own = (json.loads(self.read(self.jobs(*words)[1]["reflection"])) for words in ([], ["--profile", "own"]))
            for resource in mine["resources"] + own["resources"]:
                resource.pop("struct", None)
            self.assertEqual(mine["resources"], own["resources"])
            self.assertEqual(len(mine["resources"]), 9)
            self.assertEqual([(each["semantic"], each["components"]) for each in mine["inputs"]], [("UV", 2)])

    def test_stages_are_checked(self):
        self.write("a.hlsl", STAGES.replace("INPUTS", "float4 at : SV_Position, float2 uv : OTHER"))
        self.manifest("vertex = vs\nfragment = ps", "a.hlsl")
        self.assertRegex(self.kiln("build", status=1), r"a.hlsl:\d+:\d+: error: the fragment stage reads")

    def test_source_stays_in_the_pdb(self):
        self.write("a_cs.hlsl", hlsl("1 /* secret */"))
        for keys in ("compiler_flags = -Zi -Qembed_debug", "pdb = {output}.pdb"):
            self.manifest(keys)
            self.kiln("build")
            parts = json.loads(self.kiln("inspect", self.jobs()[0]["output"]))
            self.assertTrue(parts["signed"])
            self.assertNotIn("ILDB", [part["name"] for part in parts["parts"]])
        self.assertEqual(len([path for path in self.outputs() if path.endswith(".pdb")]), 1)

    def test_a_watcher_leaves_a_library_that_was_replaced(self):
        self.write("a_cs.hlsl", hlsl())
        self.manifest("")
        watcher = self.start(KILN, "watch", "-j1")
        self.assertTrue(wait_until((self.root / "build/shaders/dxil/a/a_cs.hlsl.dxil").exists))
        self.assertFalse(self.log.exists())
        self.write("new", "another library").rename(self.root / "dxc/lib/libdxcompiler.so")
        self.assertTrue(wait_until(self.log.exists))
        watcher.terminate()
        watcher.communicate()


if __name__ == "__main__":
    unittest.main()
