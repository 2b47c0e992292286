"""Source text and absolute paths ship only when they are asked for."""

import array
import re
import unittest

from harness import glsl, hlsl
from leaks import DEBUG_SETS, SECRET, LeakTest, given_module, holds

ALL = "own.comp, own_cs.hlsl, given.spvasm"


class Leaks(LeakTest):
    def assemble(self, text: str, *words: str) -> bytes:
        self.write("whole.spvasm", text)
        self.kiln("compile", "whole.spvasm", "-g", "-o", "whole.spv", *words)
        self.assertTrue(holds(self.read("whole.spv"), SECRET))
        return self.read("whole.spv")

    def test_each_language_on_each_target(self):
        self.project("vulkan1.2, spv1.3, msl", ALL)
        self.check_nothing_ships()
        self.write("given.spv", self.assemble(re.sub("OpModuleProcessed.*", "", self.read("given.spvasm").decode()),
                                              "--target=vulkan1.0"))
        self.project("vulkan1.0, opengl4.5, essl", "own.comp, own_cs.hlsl, given.spv")
        self.check_nothing_ships()

    def test_with_variables_for_debuggers(self):
        self.project("vulkan1.2", ALL, "debug_variables = on")
        self.check_nothing_ships()

    def test_given_binaries(self):
        for i, debug_set in enumerate(DEBUG_SETS):
            self.write(f"in/{i}.spv", self.assemble(given_module(rf"C:\\{self.outside.name}\\a.hlsl", debug_set)))
        words = array.array("I", self.read("in/0.spv"))
        words.byteswap()
        self.write("in/swapped.spv", words.tobytes())
        self.project("vulkan1.2", "in/*.spv")
        self.check_nothing_ships()
        self.assertEqual(len(set(data for name, data in self.outputs().items() if name.endswith(".spv"))), 2)

    def test_debug_instructions_in_code_are_left_out_of_text(self):
        for debug_set in DEBUG_SETS:
            with self.subTest(debug_set):
                text = re.sub("OpModuleProcessed.*", "", given_module(f"{self.outside}/given.hlsl", debug_set))
                self.write("given.spvasm", text.replace("OpLine", "%n = OpExtInst %void %debug DebugNoScope\nOpLine"))
                self.project("msl, essl", "given.spvasm")
                self.check_nothing_ships()

    def test_an_outside_compilers_modules(self):
        self.assemble(self.read("given.spvasm").decode())
        self.project("vulkan1.2", "own_cs.hlsl, own.comp",
                     "hlsl.compiler = cp whole.spv {output}\nglsl.compiler = glslc\nglsl.compiler_flags = -g")
        self.check_nothing_ships()

    def test_sources_that_are_named_by_absolute_paths(self):
        (self.outside / "far.comp").write_text(glsl("uint(b)", "layout(binding = 3) uniform B { float b; };"))
        self.write("far.comp", glsl("uint(b)", "layout(binding = 4) uniform B { vec2 a; float b; };"))
        for sources in (f"{self.outside}/*.comp", f"far.comp, {self.outside}/far.comp",
                        f"{self.outside}/*.comp, /proc/self/cwd/own.comp"):
            with self.subTest(sources):
                self.project("vulkan1.2", sources)
                self.check_nothing_ships()

    def test_absolute_sources_of_a_shadermake_file(self):
        for value, folder in enumerate("ab"):
            (self.outside / folder).mkdir()
            (self.outside / folder / "x.hlsl").write_text(hlsl(str(value)))
        self.write("s.cfg", f'"{self.outside}/{{a,b}}/x.hlsl" -T cs\n')
        self.write("kiln.ini", "[profile mine]\n[shader s]\nimport = s.cfg\n")
        self.check_nothing_ships()
        self.assertRegex(self.kiln("inspect", "game.kiln"), r"(?s) a/x\.hlsl .* b/x\.hlsl ")

    def test_a_path_in_the_form_of_a_url(self):
        self.write("given.spvasm", given_module(f"file://{self.outside}/given.hlsl"))
        self.project("vulkan1.2", "given.spvasm")
        self.check_nothing_ships()

    def test_lines_keep_their_files_names(self):
        for source, name in (("own.comp", "sdk.h"), ("own_cs.hlsl", "sdk.h"), ("given.spvasm", "given.hlsl")):
            self.kiln("compile", source, f"-I{self.outside}", "--debug-info=lines", "-o", "a.spv")
            self.assertRegex(self.disassembly("a.spv"), rf'(?s)(%\w+) = OpString "{name}".*OpLine \1 ')

    def test_a_format_that_looks_like_a_path_stays(self):
        self.write("a.comp", '#version 450\n#extension GL_EXT_debug_printf : require\n'
                             'void main() { debugPrintfEXT("/dev/%d", 1); }\n')
        for level in ("none", "names", "lines"):
            self.kiln("compile", "a.comp", f"--debug-info={level}", "-o", "a.spv")
            self.assertIn(b"/dev/%d\0", self.read("a.spv"))

    def test_one_given_module(self):
        self.kiln("compile", "given.spvasm", "-o", "a.spv")
        self.assertEqual(self.leaks({"a.spv": self.read("a.spv")}), [])
        self.assertIn("OpLine", self.disassembly("a.spv"))
        self.assertEqual(self.disassembly("given.spvasm").count(SECRET), 6)

    def test_split_debug(self):
        self.project("vulkan1.2", ALL, "debug_info = source")
        self.check_split(3)

    def test_release_takes_no_order_for_source_from_the_project_section(self):
        for setting in ("flags = -Zi", "flags = -g", "debug_info = source", "hlsl.debug_info = source",
                        "flags = -fspv-debug=vulkan-with-source", "profile = release\nflags = -O3 -Zi -Qembed_debug"):
            with self.subTest(setting):
                self.project("vulkan1.2", ALL, setting)
                self.assertEqual(self.leaks(self.pack("--profile", "release")), [])
                self.assertNotEqual(self.leaks(self.pack("--profile", "debug")), [])

    def test_release_takes_one_from_its_own_section_or_a_stronger_one(self):
        for section in ("[profile release]", "[target vulkan1.2]", "[shader t]\nsource = own.comp"):
            with self.subTest(section):
                self.project("vulkan1.2", ALL, f"{section}\ndebug_info = source")
                self.assertNotEqual(self.leaks(self.pack("--profile", "release")), [])

    def test_a_stronger_sections_debug_info_overrules_with_source(self):
        ask = "flags = -fspv-debug=vulkan-with-source"
        for rest, ships in (("[profile mine]\ndebug_info = none", False),
                            ("[target vulkan1.2]\nhlsl.debug_info = lines", False),
                            ("[profile mine]\nglsl.debug_info = none", True),
                            (f"[profile mine]\n{ask}\ndebug_info = none", True)):
            with self.subTest(rest):
                self.project("vulkan1.2", "own_cs.hlsl", f"{ask}\n{rest}")
                self.assertEqual(bool(self.leaks(self.pack("--profile", "mine"))), ships)


if __name__ == "__main__":
    unittest.main()
