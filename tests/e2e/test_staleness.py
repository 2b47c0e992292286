"""After any change, a build gives the bytes of each job compiled alone, and the build after it does nothing."""

import os
import shutil
import unittest
from pathlib import Path

from harness import KILN, HeldFile, ProjectTest, glsl, hlsl


class Staleness:
    """Mixed into one class for each way to build."""

    language, shader = "glsl", staticmethod(glsl)

    def setUp(self):
        super().setUp()
        self.manifest()
        self.write("shaders/a.comp", self.shader("VALUE", '#include "outer.h"'))
        self.write("second/outer.h", '#include "inner.h"\n')
        self.write("second/inner.h", "#define VALUE 1\n")
        self.kiln("build")

    def manifest(self, extra=""):
        self.write("kiln.ini", f"[project]\ninclude = first, second\nlanguage = {self.language}\n{extra}\n"
                               "[shader all]\nsource = shaders/**/*.comp\n")

    def build(self, status=0):
        return self.kiln("build", status=status)

    def check_touch_compiles_nothing(self):
        self.assertIn("nothing to do", self.build())

    def check(self, changes=True):
        before = self.outputs()
        self.build()
        self.assertEqual(self.outputs(), self.compiled_alone())
        self.assertEqual(self.outputs() != before, changes)
        self.assertRegex(self.build(), "nothing to do|no work to do")

    def test_nested_header(self):
        self.write("second/inner.h", "#define VALUE 2\n")
        self.check()

    def test_define_and_flag(self):
        self.write("second/inner.h", "#ifndef VALUE\n#define VALUE 1\n#endif\n")
        self.manifest("define = VALUE=3")
        self.check()
        self.manifest("define = VALUE=3\nflags = -g")
        self.check()

    def test_older_file_of_the_same_size(self):
        header = self.root / "second/inner.h"
        status = header.stat()
        header.write_text("#define VALUE 7\n")
        os.utime(header, ns=(status.st_atime_ns, status.st_mtime_ns))
        self.check()

    def test_output_overwritten_or_deleted(self):
        job = self.jobs()[0]
        self.write(job["output"], bytes(len(self.read(job["output"]))))
        self.check()
        (self.root / job["reflection"]).unlink()
        self.check()

    def test_source_renamed_into_a_new_folder(self):
        (self.root / "shaders/deep/er").mkdir(parents=True)
        (self.root / "shaders/a.comp").rename(self.root / "shaders/deep/er/b.comp")
        self.check()
        self.assertIn("shaders/deep/er/b.comp", self.read("build/shaders/build.ninja").decode())

    def test_last_source_deleted(self):
        (self.root / "shaders/a.comp").unlink()
        self.assertIn("no file matches", self.build())
        self.assertEqual(self.outputs(), {})

    def test_new_header_shadows_the_one_in_use(self):
        self.write("first/outer.h", "#define VALUE 4\n")
        self.check()

    def test_missing_header_appears(self):
        good = self.outputs()
        (self.root / "second/inner.h").unlink()
        for _ in range(2):
            self.assertIn("inner.h", self.build(status=1))
            self.assertEqual(self.outputs(), good)
        self.write("first/inner.h", "#define VALUE 5\n")
        self.check()

    def test_source_saved_while_it_is_compiled(self):
        shutil.rmtree(self.root / "build/shaders/.kiln")  # or the state would look into the header first
        header = HeldFile(self.root / "second/inner.h")
        self.addCleanup(header.close)
        build = self.start(KILN, "build")
        self.assertTrue(header.wait_for_reader())  # so the worker has read the source
        self.write("shaders/a.comp", self.shader("VALUE + 10", '#include "outer.h"'))
        header.close()
        self.finish(build)
        self.check()

    def test_odd_paths(self):
        self.write("shaders/it's #1: $5 & é`x`/b;|.comp", self.shader("VALUE", '#include "a b#$.h"'))
        self.write("first/a b#$.h", "#define VALUE 8\n")
        self.build()
        self.write("first/a b#$.h", "#define VALUE 9\n")
        self.check()

    def test_touched_file(self):
        output = self.root / self.jobs()[0]["output"]
        written = output.stat().st_mtime_ns
        (self.root / "second/inner.h").touch()
        self.check_touch_compiles_nothing()
        self.write("second/inner.h", "#define VALUE 1 // the same module\n")
        self.check(changes=False)
        self.assertEqual(output.stat().st_mtime_ns, written)


class GlslUnderKiln(Staleness, ProjectTest):
    def test_ways_to_spell_an_include(self):
        self.write("shaders/a.comp", b"\xef\xbb\xbf" + self.shader(
            "VALUE + MORE", '  #  include "SUB\\More.h"\n#include <outer.h>').replace("\n", "\r\n").encode())
        self.write("first/sub/more.h", "#define MORE 1".encode("utf-16"))
        self.build()
        self.write("first/sub/more.h", "#define MORE 2")
        self.check()
        self.write("first/SUB/more.h", "#define MORE 3")
        self.assertRegex(self.build(status=1), "first/SUB/more.h.*first/sub/more.h")

    def test_a_stage_pragma_comes_and_goes(self):
        self.write("shaders/a.comp", "#version 450\nvoid main() {}")
        self.kiln("build")
        for head, stage in (("#pragma shader_stage(vertex)\n", "vertex"), ("", "compute")):
            self.write("shaders/a.comp", f"#version 450\n{head}void main() {{}}")
            self.assertIn(f"(vulkan1.2, {stage})", self.kiln("build", "--explain"))

    def test_profile(self):
        debug = self.outputs()
        self.kiln("build", "--profile", "release")
        self.assertEqual(self.outputs(), self.compiled_alone("--profile", "release"))
        self.assertIn("1 from the cache", self.kiln("build"))
        self.assertEqual(self.outputs(), debug)


class HlslUnderKiln(Staleness, ProjectTest):
    language, shader = "hlsl", staticmethod(hlsl)

    def test_include_named_by_a_macro(self):
        self.write("second/outer.h", "#include CHOSEN\n")
        self.manifest('option.CHOSEN = <inner.h>, <other.h>')
        self.write("first/other.h", "#define VALUE 2\n")
        self.check()
        self.write("first/other.h", "#define VALUE 3\n")
        self.check()

    def test_kiln_itself_changes(self):
        program = bytearray(Path(KILN).read_bytes())
        program[program.index(b"\x03\0\0\0GNU\0") + 8] ^= 1  # its build id
        # A build with the pinned libraries goes by a digest of its sources too. In others, that is empty.
        digest = (Path(KILN).parents[1] / "generated/release.h").read_bytes().split(b'"')[1]
        other = self.write("../other-kiln", bytes(program.replace(digest, digest[::-1])))
        other.chmod(0o755)
        text = self.run_program(str(other), "build", "--explain")
        self.assertIn("Kiln changed", text)
        self.assertIn("1 compiled", text)

    def test_explain(self):
        self.write("second/inner.h", "#define VALUE 2\n")
        self.assertIn("shaders/a.comp (vulkan1.2, compute): second/inner.h changed", self.kiln("build", "--explain"))
        (self.root / self.jobs()[0]["output"]).unlink()
        self.assertIn("a.comp.spv was deleted", self.kiln("build", "--explain"))


class UnderBareNinja(Staleness, ProjectTest):
    language, shader = "hlsl", staticmethod(hlsl)

    def build(self, status=0):
        return self.run_program("ninja", "-C", "build/shaders", status=status)

    def check_touch_compiles_nothing(self):
        """Ninja runs the edge, and a compile would put an entry into the cache."""
        shutil.rmtree(self.cache)
        self.build()
        self.assertEqual(self.cache_entries(), [])

    def test_mistake_in_the_manifest(self):
        self.manifest("optimise = size")
        self.assertIn("did you mean 'optimize'", self.build(status=1))
        self.manifest("debug_info = none")
        self.check()

    def test_one_shader_by_name(self):
        self.write("second/inner.h", "#define VALUE 2\n")
        self.run_program("ninja", "-C", "build/shaders", "all")
        self.assertIn("nothing to do", self.kiln("build"))


if __name__ == "__main__":
    unittest.main()
