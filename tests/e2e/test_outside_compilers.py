"""`compiler =`: the real glslc, and stand-ins that record their arguments."""

import json
import re
import shutil
import sys
import time
import unittest
from pathlib import Path

from harness import KILN, ProjectTest, assembly, glsl, hlsl, wait_until

STAND_IN = """#!{python} -S
import json, shutil, sys
words = sys.argv[1:]
with open("calls", "a") as calls:
    print(json.dumps(words), file=calls)
output = words[words.index("-Fo" if "-Fo" in words else "-o") + 1]
shutil.copy("{module}", output)
{more}
"""


class OutsideCompilers(ProjectTest):
    def stand_in(self, name, size=1, more=""):
        module = self.scratch / f"{size}.spv"
        self.kiln("compile", str(self.write("../module.spvasm", assembly(size))), "-o", str(module))
        self.write(f"tools/{name}", STAND_IN.format(python=sys.executable, module=module, more=more)).chmod(0o755)

    def calls(self):
        return [json.loads(line) for line in self.read("calls").splitlines()]

    def workgroup_size(self):
        return json.loads(self.read(self.jobs()[0]["reflection"]))["workgroup_size"][0]

    def test_glslc_gives_what_the_built_in_compiler_gives(self):
        self.write("my shaders/a.comp", glsl("A + V", '#include "v 1.h"'))
        self.write("my shaders/v 1.h", "#define V 1\n")
        self.write("kiln.ini", "[profile pinned]\ncompiler = glslc\n[profile own]\n"
                               "[shader a]\nsource = my shaders/a.comp\noption.A = 0, 1\n")
        self.kiln("build", "--profile", "own")
        own = self.outputs()
        self.assertIn("2 compiled", self.kiln("build", "--profile", "pinned"))
        if self.has_the_systems_shaderc():
            self.assertEqual(self.outputs(), own)
        self.assertIn("nothing to do", self.kiln("build", "--profile", "pinned"))
        self.write("my shaders/v 1.h", "#define V oops\n")
        self.assertIn("my shaders/a.comp:4:", self.kiln("build", "--profile", "pinned", status=1))

    def test_a_pragma_beats_the_name(self):
        for name in ("a.frag", "a_ps.glsl"):
            self.write(name, "#version 450\n#if A\n#pragma shader_stage(vertex)\n#endif\nvoid main() {}\n")
        for compiler in ("glslc", "glslc -fshader-stage={stage} {defines} {source} -o {output}"):
            self.write("kiln.ini", f"[shader a]\nsource = a.frag, a_ps.glsl\noption.A = 0, 1\ncompiler = {compiler}\n")
            self.kiln("build")
            self.assertCountEqual(
                [(job["options"]["A"], json.loads(self.read(job["reflection"]))["stage"]) for job in self.jobs()],
                [("0", "fragment"), ("1", "vertex")] * 2)

    def test_dxc_gets_its_own_flags_as_arguments(self):
        self.stand_in("dxc")
        self.write("a_cs.hlsl", "")
        self.write("kiln.ini", "[shader a]\nsource = a_cs.hlsl\ncompiler = tools/dxc\nentry = run\ninclude = my headers\n"
                   "define = TEXT=$(touch hacked) `x`\nrow_major = yes\nshift = t 10 all\nshader_model = 6.2\n"
                   "compiler_flags = -fspv-max-id 4FFFFF\n")
        self.kiln("build")
        self.assertEqual(self.calls()[0][:-2], [
            "-spirv", "-fspv-target-env=vulkan1.2", "-T", "cs_6_2", "-E", "run", "-O3", "-Zpr", "-fvk-t-shift", "10", "all",
            "-DTEXT=$(touch hacked) `x`", "-Imy headers", "-fspv-max-id", "4FFFFF", "-Fo"])

    def flags_for(self, compiler, keys, source="a_cs.hlsl", more=""):
        """Those of the one job's first call, with the temporary folder left out."""
        self.stand_in(compiler, more=more)
        self.write(source, "")
        self.write("calls", "")
        self.write("kiln.ini", f"[project]\ncompiler = tools/{compiler}\n{keys}\n[shader a]\nsource = {source}\n")
        self.start(KILN, "build", "--no-cache").communicate()
        return re.sub(r"\S*/kiln-outside-compiler-\w+/", "", " ".join(self.calls()[0]))

    def test_dxc_gets_each_setting_that_its_back_end_takes(self):
        both = "flags = -Qstrip_reflect -fvk-t-shift 1 0 -Gec\n"
        for keys, flags in [
            ("spirv_version = spv1.3", "-spirv -fspv-target-env=vulkan1.1 -T cs_6_6 -E main -O3 -Fo module.spv"),
            ("targets = spv1.5", "-spirv -fspv-target-env=universal1.5 "),
            ("targets = msl\nmsl_version = 2.1", "-spirv -fspv-target-env=vulkan1.2 -T cs_6_6 -E main -O3 -Fo"),
            ("targets = essl", "-spirv -fspv-target-env=vulkan1.0 "),
            ("flags = -O1 -Gfa -opt-disable gvn -Vd -nologo -spirv", "-E main -O3 -O1 -Gfa -opt-disable gvn -Vd -Fo"),
            ("optimizer_passes = --merge-return", "-E main -Oconfig=--merge-return -Fo"),
            (both, "-O3 -HV 2016 -fvk-t-shift 1 0 -Fo"),
            (both + "targets = dxil", "^-T cs_6_6 -E main -O3 -Qstrip_reflect -Gec -Fre reflection -Fo module.dxil"),
            ("targets = dxil\ndebug_info = source\noptimize = none\nhash_source = on", "-Od -Zi -Qembed_debug -Zss -Fo"),
            ("targets = dxil\nflags = -O0 -denorm any -Zsb", "-Od -O0 -denorm any -Zsb -Fo"),
            ("targets = dxil\nmiss = sky", "^-T lib_6_6 -O3 -exports sky -auto-binding-space 0 -Fo"),
            ("targets = dxil\nmiss = sky\ndefault_space = 0", "-exports sky -auto-binding-space 0 -Fo"),
            ("targets = dxil\nmiss = sky\ndefault_space = 2", "-exports sky -auto-binding-space 2 -Fo"),
            ("targets = xb\n[target xb]\ncompiler = tools/dxc -O1\nextension = .xb", "^-O1 -T cs_6_6 -E main -Fo module.xb"),
        ]:
            with self.subTest(keys):
                self.assertRegex(self.flags_for("dxc", keys), flags)

    def test_a_setting_that_dxc_lacks_is_an_error(self):
        self.stand_in("dxc")
        self.write("a_cs.hlsl", "")
        for keys, message in [("targets = spv1.2", "DXC writes no SPIR-V 1.1 or 1.2"),
                              ("glslc_include_search = on", "has no flag for the setting 'glslc_include_search'")]:
            self.write("kiln.ini", f"[shader a]\nsource = a_cs.hlsl\ncompiler = tools/dxc\n{keys}\n")
            self.assertIn(message, self.kiln("build", status=1))

    def test_slangc_gets_its_own_flags(self):
        keys = ("closest_hit = hit\ndefine = A, B=2\nspirv_version = spv1.4\nflags = -Zpr -Gis -denorm ftz -fvk-t-shift 1 all\n"
                "preserve_bindings = on\nunknown_image_format = on")
        self.assertEqual(self.flags_for("slangc", keys, "a.slang"),
                         "a.slang -target spirv -profile spirv_1_4 -fvk-use-entrypoint-name -entry hit -stage closesthit "
                         "-matrix-layout-row-major -preserve-params -fp-mode precise -denorm-mode-fp32 ftz "
                         "-default-image-format-unknown -fvk-t-shift 1 all -DA=1 -DB=2 -depfile inputs.d -o module.spv")

    def test_slangs_modules_are_inputs(self):
        rule = r'"out: a.slang " + os.path.realpath("lib/x/b-c.slang") + " odd\\[1\\].h\n"'
        self.stand_in("slangc", more=f'import os\nopen(words[words.index("-depfile") + 1], "w").write({rule})')
        for name, text in [("a.slang", "__exported import x.b_c;"), ("lib/x/b-c.slang", ""), ("odd[1].h", "")]:
            self.write(name, text)
        self.write("kiln.ini", "[shader a]\nsource = a.slang\ncompute = main\ninclude = lib\ncompiler = tools/slangc\n")
        self.kiln("build")
        for name in ("lib/x/b-c.slang", "odd[1].h", "lib/x/b_c.slang", "lib/x/b_c.slang-module", "x/b_c.slang"):
            self.assertIn("nothing to do", self.kiln("build"))
            self.write(name, "// new")
            self.assertIn("1 compiled", self.kiln("build"), name)

    def test_messages_of_slangc_and_fxc_get_their_places(self):
        self.write("a_cs.hlsl", "one\ntwo\n")
        for printed in ("a_cs.hlsl(2,3-5): error X3004: bad", "error[E30015]: bad\n  --> a_cs.hlsl:2:3"):
            self.stand_in("slangc", more=f"print({printed!r}); sys.exit(1)")
            self.write("kiln.ini", "[shader a]\nsource = a_cs.hlsl\nwarnings = off\ncompiler = tools/slangc\n")
            self.assertRegex(self.kiln("build", status=1), r"a_cs.hlsl:2:3: error: bad \[[XE]30\d+\]\ntwo")

    def test_the_cache_is_keyed_on_the_programs_content(self):
        self.write("a.slang", "")
        self.write("kiln.ini", "[shader a]\nsource = a.slang\ncompute = main\ncompiler = tools/slangc\n")
        for size, work in ((1, "compiled"), (2, "compiled"), (1, "from the cache")):
            self.stand_in("slangc", size)
            self.assertIn(f"1 {work}", self.kiln("build"))
            self.assertEqual(self.workgroup_size(), size)

    def test_the_program_is_not_read_again_for_an_edit(self):
        def bytes_read_by_build():  # a process's count takes in those of the children that it has waited for
            return int(self.run_program("sh", "-c", '"$0" build >/dev/null && head -1 /proc/$$/io', KILN).split()[1])

        size = 16 << 20
        self.write("copy", Path(shutil.which("cp")).read_bytes() + bytes(size)).chmod(0o755)
        self.write("kiln.ini", "[shader a]\nsource = a_cs.hlsl\ntargets = mine\n"
                               "[target mine]\ncompiler = ./copy {source} {output}\nextension = .txt\n")
        time.sleep(0.05)  # a stamp from the clock's last tick is not trusted
        self.write("a_cs.hlsl", hlsl("1"))
        self.assertGreater(bytes_read_by_build(), size)
        self.write("a_cs.hlsl", hlsl("2"))
        self.assertLess(bytes_read_by_build(), size)
        self.assertEqual(self.read("build/shaders/mine/a/a_cs.hlsl.txt").decode(), hlsl("2"))

    def test_template_with_a_depfile(self):
        self.stand_in("cc", more='open(words[-1], "w").write("out: a.comp secret\\\\ file.h\\n")')
        self.write("a.comp", "")
        self.write("secret file.h", "1")
        self.write("kiln.ini", "[shader a]\nsource = a.comp\ndefine = A={source}\n"
                               "compiler = tools/cc {source} --stage={stage} {defines} -o {output} {depfile}\n")
        self.kiln("build")
        self.assertEqual(self.calls()[0][:3], ["a.comp", "--stage=compute", "-DA={source}"])
        self.write("secret file.h", "2")
        self.assertIn("secret file.h changed", self.kiln("build", "--explain"))
        self.assertEqual(len(self.calls()), 2)

    def test_a_source_saved_meanwhile_does_not_poison_the_cache(self):
        self.stand_in("dxc", more='open("a_cs.hlsl", "w").write("new")')
        self.write("a_cs.hlsl", "old")
        self.write("kiln.ini", "[shader a]\nsource = a_cs.hlsl\ncompiler = tools/dxc\n")
        self.kiln("build")
        self.write("a_cs.hlsl", "old")
        self.assertIn("1 compiled", self.kiln("build"))

    def test_a_killed_compilers_folder_is_removed_by_the_next(self):
        temporary = self.scratch / "tmp"
        (temporary / "kiln-master").mkdir(parents=True)
        self.environment["TMPDIR"] = str(temporary)
        self.write("a_cs.hlsl", "")
        self.stand_in("dxc")
        self.stand_in("slow/dxc", more="import os, time\nparent = os.getppid()\nwhile os.getppid() == parent: time.sleep(0.01)")
        words = "compile", "a_cs.hlsl", "-o", "a.spv", "--compiler"
        slow = self.start(KILN, *words, "tools/slow/dxc")
        self.assertTrue(wait_until(lambda: any(temporary.glob("*/module.spv"))))
        self.kiln(*words, "tools/dxc")
        self.assertEqual(len(list(temporary.glob("*/module.spv"))), 1)
        slow.kill()
        slow.communicate()
        self.kiln(*words, "tools/dxc")
        self.assertEqual([path.name for path in temporary.iterdir()], ["kiln-master"])

    def test_failures(self):
        self.write("a_cs.hlsl", "")
        for compiler, more, message in [
            ("tools/dxc", "print('out of luck'); sys.exit(3)", "(?s)out of luck.*exited with status 3"),
            ("tools/dxc", "open(output, 'w').write('junk' * 9)", "not valid SPIR-V"),
            ("tools/dxc-missing", "", "cannot run the compiler"),
            ("cp", "", "a command with {source} and {output}"),
        ]:
            self.stand_in("dxc", more=more)
            self.write("kiln.ini", f"[shader a]\nsource = a_cs.hlsl\ncompiler = {compiler}\n")
            self.assertRegex(self.kiln("build", status=1), message)
            self.assertEqual(self.outputs(), {})


if __name__ == "__main__":
    unittest.main()
