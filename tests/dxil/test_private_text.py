"""Source text and absolute paths ship in DXIL and LLVM IR only when they are asked for."""

import sys
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))
from leaks import SECRET, LeakTest, holds  # noqa: E402

ALL = "own.comp, own_cs.hlsl, given.spvasm, given.ll"


class PrivateText(LeakTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("given.ll", f'''source_filename = "{self.outside}/a.hlsl"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" !dbg !3 {{
  ret void, !dbg !5
}}
!llvm.dbg.cu = !{{!0}}
!llvm.module.flags = !{{!2}}
!dx.source.contents = !{{!6}}
!llvm.commandline = !{{!7}}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug, flags: "cc -I{self.outside}",
                             producer: "clang version 19 ({self.outside}/llvm 1a2b)",
                             macros: !{{!DIMacro(type: DW_MACINFO_define, name: "A", value: "{SECRET}")}})
!1 = !DIFile(filename: "{self.outside}/a.hlsl", directory: "{self.outside}", source: "// \\22{SECRET}\\22")
!2 = !{{i32 2, !"Debug Info Version", i32 3}}
!3 = distinct !DISubprogram(name: "main", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{{null, !DIBasicType(name: "f<(lambda at {self.outside}/a b/c.h:3:1)>")}})
!5 = !DILocation(line: 2, scope: !3)
!6 = !{{!"a.hlsl", !"{SECRET}"}}
!7 = !{{!"cc -I{self.outside}"}}
''')

    def test_each_language_on_each_target(self):
        self.project("dxil, llvm, vulkan1.2", ALL)
        self.check_nothing_ships()

    def test_a_module_with_glslangs_debug_instructions_and_a_call(self):
        self.write("a.comp", f"#version 450\n// {SECRET}\nlayout(binding = 0) buffer B {{ float v; }};\n"
                             "float f(float x) { return x * 2; }\nvoid main() { v = f(v); }\n")
        self.run_program("glslangValidator", "-V", "-gVS", "a.comp", "-o", "a.spv")
        self.assertTrue(holds(self.read("a.spv"), SECRET))
        self.project("dxil", "a.spv")
        self.check_nothing_ships()

    def test_given_ir_stays_valid_and_keeps_its_lines(self):
        self.kiln("compile", "given.ll", "--target", "llvm", "--debug-info=lines", "-o", "a.ll")
        self.assertRegex(self.kiln("compile", "a.ll", "--emit", "llvm", "-o", "-"),
                         r'(?s)DIFile\(filename: "a.hlsl".*DILocation\(line: 2')
        self.assertIn(b'"f<(lambda at c.h:3:1)>"', self.read("a.ll"))

    def test_split_debug(self):
        self.project("dxil, llvm", "own.comp, own_cs.hlsl, given.ll", "debug_info = source")
        self.check_split(3)

    def test_a_pdb_with_an_absolute_path(self):
        name = f"debug_name = {self.outside}/own.pdb"
        self.project("dxil", "own_cs.hlsl", name)
        self.check_nothing_ships()
        self.assertIn(b"own.pdb\0", b"".join(self.pack().values()))
        self.project("dxil", "own_cs.hlsl", f"{name}\ndebug_info = source")
        self.check_split(1)

    def test_a_source_with_an_absolute_path(self):
        source = self.outside / "far-away_cs.hlsl"
        source.write_bytes(self.read("own_cs.hlsl"))
        self.kiln("compile", str(source), "--target=dxil", "--debug-info=lines", "-o", "a.dxil")
        self.assertEqual(self.leaks({"a.dxil": self.read("a.dxil")}), [])
        self.assertTrue(holds(self.read("a.dxil"), "far-away_cs.hlsl"))

    def test_messages_have_whole_paths(self):
        (self.outside / "sdk.h").write_text("uint f(uint x) {\n    return x + gl_NumWorkGroups.x;\n}\n")
        self.project("dxil", "own.comp")
        self.assertIn(f"{self.outside}/sdk.h:2", self.kiln("build", status=1))


if __name__ == "__main__":
    unittest.main()
