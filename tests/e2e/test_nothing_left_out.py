"""What a manifest asks for is built, or Kiln says why it is not."""

import json
import time
import unittest

from harness import ProjectTest, glsl, hlsl

TWO_STAGES = """#version 450
#if VERT
#pragma shader_stage(vertex)
void main() { gl_Position = vec4(Q); }
#else
#pragma shader_stage(fragment)
layout(location = 0) out vec4 color;
void main() { color = vec4(Q); }
#endif
"""


class Warnings(ProjectTest):
    def warnings(self, manifest):
        for name in ("s/a_cs.hlsl", "s/old/b_cs.hlsl", "t/c_cs.hlsl"):
            self.write(name, hlsl())
        self.write("s/sky.fs", glsl())
        self.write("kiln.ini", manifest)
        return [line for line in self.kiln("list").splitlines() if "warning" in line]

    def test_each_is_located(self):
        for line, message in (("source = s/*.frag", "no file matches 's/*.frag'"),
                              ("source = s/{a,z}_cs.hlsl", "no file matches 's/z_cs.hlsl'"),
                              ("source = {s,z}/*.hlsl", "no file matches 'z/*.hlsl'"),
                              ("source = s/*.fs", "'s/*.fs' adds no job"),
                              ("source = s/*.{hlsl,fs}", "'s/*.fs' adds no job"),
                              ("source = !s/new/**", "leaves out none"),
                              ("source = !s/z_cs.hlsl", "leaves out none"),
                              ("source = !s/{a,z}_cs.hlsl", "'!s/z_cs.hlsl' leaves out none"),
                              ("source = !t/*", "leaves out none"),
                              ("source = !s/old", "add '/**'"),
                              ("compiler_flags = -x", "reach no 'compiler'"),
                              ("glsl.compiler_flags = -x\nhlsl.compiler = dxc", "reach no 'compiler'"),
                              ("bundle = game, none", "none of its bundles"),
                              ("exclude = Q == 2", "excludes nothing")):
            found = self.warnings(f"[shader s]\nsource = s/**/*.hlsl\n{line}\noption.Q = 0, 1\nexclude = Q == 1\n")
            self.assertEqual(len(found), 1, line)
            self.assertIn(message, found[0])
            self.assertTrue(found[0].startswith("kiln.ini:3:"), found)

    def test_a_pasted_flag_that_names_a_target(self):
        head = "[project]\ntargets = vulkan1.2, dxil\n[shader s]\nsource = t/*\n"
        flag = "flags = -fspv-target-env=vulkan1.1\n"
        dropped, = self.warnings(head + flag)
        self.assertRegex(dropped, "^kiln.ini:5:.*'vulkan1.1' replaces all the project's targets")
        ignored, = self.warnings(f"{head}[target vulkan1.2]\n{flag}")
        self.assertRegex(ignored, r"^kiln.ini:6:.*'vulkan1.1' has no effect in \[target vulkan1.2]")
        for meant in (f"{head}{flag}targets = vulkan1.1", f"{head}[target vulkan1.1]\n{flag}", head.replace(", dxil", "") + flag):
            self.assertEqual(self.warnings(meant), [], meant)

    def test_an_empty_import_beside_other_sources(self):
        self.write("empty.cfg", "// nothing\n")
        found = self.warnings("[shader s]\nsource = t/*\nimport = empty.cfg\ntargets = vulkan1.1, vulkan1.2\n")
        self.assertEqual(found, ["kiln.ini:3:10: warning: 'empty.cfg' adds no job, since it has no line that is in effect"])

    def test_flags_that_only_another_profile_uses(self):
        manifest = "[target msl]\ndefine = A\n[shader s]\nsource = t/*\n"
        self.assertEqual(self.warnings(manifest + "compiler_flags = -x\n[profile p]\ntargets = msl\ncompiler = dxc\n"), [])

    def test_an_open_block_of_an_import_and_entry_points_beside_it(self):
        self.write("open.cfg", "t/c_cs.hlsl -T cs\n#ifdef F\ns/a_cs.hlsl -T cs\n")
        self.assertEqual(self.warnings("[shader s]\nimport = open.cfg\ntargets = vulkan1.1, vulkan1.2\ncompute = other\n"),
                         ["open.cfg:2:1: warning: this has no #endif, so it holds for the rest of the file",
                          "kiln.ini:4:11: warning: this adds no job, since the lines of an 'import' name their own "
                          "entry points"])

    def test_list_lines_of_a_shader_with_no_options(self):
        manifest = "[shader s]\nsource = t/*\npermutations = used.txt\ntargets = vulkan1.1, vulkan1.2\n"
        self.write("used.txt", "Q=0\n[s]\nQ=1\n")
        self.assertEqual(self.warnings(manifest),
                         ["used.txt:3: warning: this line is for 's', but that shader has no options"])
        self.assertEqual(self.warnings(manifest + "[profile release]\noption.Q = 0, 1\n"), [])

    def test_a_link_that_leads_nowhere(self):
        self.warnings("[shader s]\nsource = t/*\n")
        (self.root / "s/extra").symlink_to("../gone")
        for pattern in ("s/**", "s/**/*.hlsl", "s/*/*.hlsl"):
            found = self.warnings(f"[shader s]\nsource = {pattern}\n")
            self.assertEqual(len(found), 1, pattern)
            self.assertIn("the link 's/extra' leads nowhere", found[0])
            self.assertEqual(self.warnings(f"[shader s]\nsource = {pattern}, !s/extra/**\n"), [])
        self.assertEqual(self.warnings("[shader s]\nsource = s/*.hlsl\n"), [])

    def test_a_shader_with_no_job(self):
        self.write("empty.cfg", "")
        for keys in ("source = s/*.fs", "source = t/*, !t/*", "import = empty.cfg", "source = t/*\nexclude = 1"):
            self.assertIn("kiln.ini:1:1: warning: the shader 's' has no job", self.warnings(f"[shader s]\n{keys}\n"))

    def test_sound_manifests_get_none(self):
        for manifest in ("[shader s]\nsource = s/**, !s/old/**, !s/old/b_cs.hlsl",
                         "[shader s]\nsource = s/*.{hlsl,comp}, s/a*",
                         "[project]\noption.Q = LOW, HIGH\nexclude = Q == HIGH\n[profile debug]\noption.Q = LOW\n"
                         "[shader s]\nsource = t/*"):
            self.assertEqual(self.warnings(manifest), [])

    def test_a_build_with_nothing_to_do_repeats_them(self):
        self.warnings("[shader s]\nsource = t/*, s/*.frag\n")
        for _ in range(3):
            time.sleep(0.03)  # so that the stamps settle, and the last build makes no plan
            self.assertEqual(self.kiln("build").count("no file matches"), 1)
        self.write("kiln.ini", "[shader s]\nsource = t/*\n")
        for _ in range(3):
            time.sleep(0.03)
            self.assertNotIn("warning", self.kiln("build"))

    def test_a_target_that_a_bundle_lacks(self):
        self.warnings("[shader s]\nsource = t/*\n")
        self.assertIn("no job for the target 'dxil'",
                      self.kiln("pack", "-o", "x.kiln", "--target", "vulkan1.2", "--target", "dxil"))


class Bundles(ProjectTest):
    def setUp(self):
        super().setUp()
        for name in "abc":
            self.write(f"{name}_cs.hlsl", hlsl("VALUE", '#include "value.h"'))
        self.write("value.h", "#define VALUE 1\n")
        self.write("kiln.ini", "[project]\nbundle = base\n[shader a]\nsource = a_cs.hlsl\n[shader b]\n"
                   "source = b_cs.hlsl\n[shader c]\nsource = c_cs.hlsl\nbundle = own\n")
        self.kiln("build")
        self.write("value.h", "#define VALUE 2\n")

    def test_one_that_stays_old_is_named(self):
        for words in (("build", "a"), ("build", "a"), ("pack", "a", "-o", "x.kiln"), ("build", "--shard", "1/3")):
            self.assertRegex(self.kiln(*words), "base.kiln: warning: this is not up to date.*shader 'b'")
        self.assertNotIn("base.kiln", self.kiln("build", "b"))
        self.assertNotIn("warning", self.kiln("build", "c"))

    def test_one_that_a_shader_has_left_is_named(self):
        self.write("kiln.ini", "[shader a]\nsource = a_cs.hlsl\nbundle = base\n[shader b]\nsource = b_cs.hlsl\n")
        self.assertRegex(self.kiln("build", "b"), "base.kiln: warning: this is not up to date.*shader 'a'")

    def test_a_shaders_ninja_target_includes_its_bundle(self):
        old = self.read("build/shaders/base.kiln")
        self.run_program("ninja", "-C", "build/shaders", "a")
        self.assertNotEqual(self.read("build/shaders/base.kiln"), old)


class Stages(ProjectTest):
    def check(self, manifest, expected):
        self.write("kiln.ini", manifest)
        self.kiln("pack", "-o", "x.kiln")
        packed = [json.loads(line) for line in self.kiln("inspect", "x.kiln", "--json").splitlines()]
        for jobs in (self.jobs(), packed):
            self.assertCountEqual([(job["shader"], job["options"].get("VERT"), job["stage"]) for job in jobs], expected)

    def test_a_macro_chooses_the_stage(self):
        self.write("sky.glsl", TWO_STAGES)
        self.check("[project]\ndefine = Q=1\n[shader v]\nsource = sky.glsl\ndefine = VERT=1\n"
                   "[shader f]\nsource = sky.glsl\n", [("v", None, "vertex"), ("f", None, "fragment")])

    def test_an_option_chooses_the_stage(self):
        self.write("sky.glsl", TWO_STAGES)
        self.check("[shader s]\nsource = sky.glsl\noption.Q = 0, 1\noption.VERT = 0, 1\n",
                   [("s", "0", "fragment"), ("s", "1", "vertex")] * 2)

    def test_one_of_glslangs_macros_chooses_the_stage(self):
        self.write("sky.glsl", TWO_STAGES.replace("#if VERT", "#if VERT || defined(GL_EXT_that_nobody_has)"))
        self.check("[shader s]\nsource = sky.glsl\ndefine = Q=1\noption.VERT = 0, 1\n",
                   [("s", "0", "fragment"), ("s", "1", "vertex")])

    def test_a_pragma_beats_the_name(self):
        for name in ("sky.frag", "sky.comp.glsl", "sky.composite_cs.glsl"):
            with self.subTest(name):
                self.write(name, TWO_STAGES)
                self.check(f"[shader s]\nsource = {name}\ndefine = Q=1\noption.VERT = 0, 1\n",
                           [("s", "0", "fragment"), ("s", "1", "vertex")])

    def test_a_header_chooses_the_stage(self):
        self.write("sky.glsl", TWO_STAGES.replace("\n", '\n// See shader_stage(compute).\n#include "stage.h"\n', 1))
        for value, stage in ((0, "fragment"), (1, "vertex")):
            self.write("stage.h", f"#define VERT {value}\n")
            self.check("[shader s]\nsource = sky.glsl\ndefine = Q=1\n", [("s", None, stage)])


class RecordedLists(ProjectTest):
    def options(self, lines, *words):
        self.write("used.txt", f"[s]\n{lines}\n")
        return [(job["target"], job["options"]) for job in self.jobs(*words)]

    def setUp(self):
        super().setUp()
        self.write("a_cs.hlsl", hlsl())
        self.write("kiln.ini", "[project]\ntargets = vulkan1.2, msl\npermutations = used.txt\noption.Q = 0, 1, 2\n"
                   "[profile release]\noption.Q = 1\ntargets = vulkan1.2\n[target msl]\noption.Q = 0\noption.M = 0, 1\n"
                   "[shader s]\nsource = a_cs.hlsl\noption.FOG = 0, 1\n")

    def test_a_list_from_any_target_or_profile_builds_on_all(self):
        self.assertEqual(self.options("Q=2 FOG=1"),
                         [("vulkan1.2", {"Q": "2", "FOG": "1"}), ("msl", {"Q": "0", "M": "0", "FOG": "1"})])
        self.assertEqual(self.options("Q=0 M=1 FOG=1"),
                         [("vulkan1.2", {"Q": "0", "FOG": "1"}), ("msl", {"Q": "0", "M": "1", "FOG": "1"})])
        self.assertEqual(self.options("Q=2 M=1", "--profile", "release"), [("vulkan1.2", {"Q": "1", "FOG": "0"})])

    def test_a_target_that_excludes_every_line_gets_the_default(self):
        self.write("kiln.ini", "[project]\ntargets = vulkan1.2, msl\npermutations = used.txt\n[target msl]\n"
                   "exclude = Q == 2\n[shader s]\nsource = a_cs.hlsl\noption.Q = 0, 1, 2\n")
        self.assertEqual(self.options("Q=2"), [("vulkan1.2", {"Q": "2"}), ("msl", {"Q": "0"})])

    def test_what_no_section_has_is_an_error(self):
        for line, message in (("Q=3", "has no value '3'"), ("M=2", "has no value '2'"), ("Z=1", "has no option 'Z'")):
            self.write("used.txt", f"[s]\n{line}\n")
            self.assertIn(message, self.kiln("list", status=1))


class Sources(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("s/a_cs.hlsl", hlsl())
        self.write("s/lib/b_cs.hlsl", hlsl("2"))

    def sources(self):
        return sorted(job["source"] for job in self.jobs())

    def test_those_beside_another_projects_outputs(self):
        self.write("kiln.ini", "[shader s]\nsource = s/**/*.{hlsl,spv}\n")
        self.write("s/lib/kiln.ini", "[project]\noutput = .\n[shader lib]\nsource = b_cs.hlsl\n")
        self.kiln("build", "-C", "s/lib")
        self.kiln("build", "-B", "s/made")
        self.assertEqual(self.sources(), ["s/a_cs.hlsl", "s/lib/b_cs.hlsl"])

    def test_a_trace_and_a_bundle_in_c_are_none(self):
        self.write("kiln.ini", "[shader s]\nsource = s/*\nlanguage = hlsl\n")
        self.kiln("pack", "-o", "s/shaders.c")
        self.kiln("build", "--trace", "s/times.json")
        self.assertEqual(self.sources(), ["s/a_cs.hlsl"])

    def test_the_bundle_and_the_header_go_with_the_last(self):
        self.write("kiln.ini", "[shader s]\nsource = s/*.hlsl\nbundle = game\nheaders = on\n")
        self.kiln("build")
        (self.root / "s/a_cs.hlsl").unlink()
        self.kiln("build")
        self.assertEqual(self.outputs(), {})

    def test_a_repeated_key_goes_on_with_its_list(self):
        self.write("one.txt", "Q=1\n")
        self.write("two.txt", "Q=2\n")
        manifest = "[project]\noption.Q = 7\n[shader s]\nsource = s/*.hlsl\noption.Q = 0, 1\noption.Q = 2\n"
        for more, values in (("", "012"), ("permutations = one.txt\npermutations = two.txt\n", "12"),
                             ("permutations = all\n", "012"), ("permutations = two.txt\n", "2")):
            manifest += more
            self.write("kiln.ini", manifest)
            self.assertEqual([job["options"]["Q"] for job in self.jobs()], list(values))
        self.write("kiln.ini", manifest + "option.Q = 1\n")
        self.assertIn("the value '1' is there twice", self.kiln("list", status=1))

    def test_joined_lists_with_byte_order_marks(self):
        self.write("kiln.ini", "[shader s]\nsource = s/*.hlsl\noption.Q = 0, 1, 2\npermutations = used.txt\n")
        self.write("used.txt", "\ufeff[s]\nQ=1\n\ufeff[s]\nQ=2\n")
        self.assertEqual([job["options"]["Q"] for job in self.jobs()], ["1", "2"])


if __name__ == "__main__":
    unittest.main()
