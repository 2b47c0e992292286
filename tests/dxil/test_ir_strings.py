"""IR that is written as IR again loses the folders in its strings, and nothing else of them."""

import sys
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import ProjectTest  # noqa: E402

SHADER = 'define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {\n  ret void\n}\n'


class Strings(ProjectTest):
    def written(self, ir: str) -> str:
        """Writes the IR twice, since it must stay valid."""
        self.write("given.ll", SHADER + ir)
        self.kiln("compile", "given.ll", "--target=llvm", "--debug-info=lines", "-o", "once.ll")
        self.kiln("compile", "once.ll", "--target=llvm", "--debug-info=lines", "-o", "twice.ll")
        return self.read("twice.ll").decode()

    def test_escapes_are_no_separators(self):
        for given, wanted in (("/home/café.h", r"caf\C3\A9.h"), ("é/a.h", r"\C3\A9/a.h"), (r"\22a\22", r"\22a\22"),
                              (r"C:\\src\\é.h", r"\C3\A9.h"), (r"lib\\2d.h", r"lib\\2d.h"), (r"a\00b", r"a\00b"),
                              ("", "")):
            with self.subTest(given):
                self.assertIn(f'!{{!"{wanted}"}}', self.written(f'!named = !{{!0}}\n!0 = !{{!"{given}"}}\n'))

    def test_a_producer_with_a_command_line(self):
        ir = self.written('''!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug, producer: "cc -I /private/sdk")
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
''')
        self.assertIn("DICompileUnit", ir)
        self.assertNotIn("/private", ir)

    def test_the_file_of_an_annotation(self):
        ir = self.written(r'''@file = private constant [9 x i8] c"/src/a.c\00", section "llvm.metadata"
@llvm.global.annotations = appending global [1 x { ptr, ptr, ptr, i32, ptr }]
    [{ ptr, ptr, ptr, i32, ptr } { ptr @main, ptr @file, ptr @file, i32 1, ptr null }], section "llvm.metadata"
''')
        self.assertIn(r'[9 x i8] c"a.c\00\00\00\00\00\00"', ir)


if __name__ == "__main__":
    unittest.main()
