"""`compiler =`: the real glslc, and stand-ins that record their arguments."""

import json
import sys
import unittest

from harness import KILN, ProjectTest, assembly, glsl, wait_until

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

    def test_the_cache_is_keyed_on_the_programs_content(self):
        self.write("a.slang", "")
        self.write("kiln.ini", "[shader a]\nsource = a.slang\ncompute = main\ncompiler = tools/slangc\n")
        for size, work in ((1, "compiled"), (2, "compiled"), (1, "from the cache")):
            self.stand_in("slangc", size)
            self.assertIn(f"1 {work}", self.kiln("build"))
            self.assertEqual(self.workgroup_size(), size)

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
