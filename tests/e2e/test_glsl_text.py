"""Text that is not ASCII comes through glslang whole."""

import struct
import unittest

from harness import ProjectTest, glsl

OP_SOURCE_CONTINUED, OP_SOURCE, OP_STRING = 2, 3, 7
PRINTF = "#version 450\n#extension GL_EXT_debug_printf : require\nvoid main() {{ debugPrintfEXT({}); }}\n"


def texts(module: bytes, opcode: int) -> list[bytes]:
    """Of each OpString, or of each OpSource with its continuations."""
    found: list[bytes] = []
    at = 20
    while at < len(module):
        kind, length = struct.unpack_from("<HH", module, at)
        first = {OP_SOURCE_CONTINUED: 1, OP_SOURCE: 4, OP_STRING: 2}.get(kind, length)
        text = module[at + 4 * first:at + 4 * length].split(b"\0")[0]
        if kind == opcode:
            found.append(text)
        elif kind == OP_SOURCE_CONTINUED and opcode == OP_SOURCE:
            text.decode()
            found[-1] += text
        at += 4 * length
    return found


class GlslText(ProjectTest):
    def compile(self, source: str, *words: str) -> bytes:
        self.kiln("compile", source, *words, "-o", "out.spv")
        return self.read("out.spv")

    def test_names_of_files_and_folders(self):
        names = ["é1.h", "é2.h", "日本語.h", "abcé"]
        for folder in ("größe", 'a"b'):
            with self.subTest(folder):
                for i, name in enumerate(names):
                    self.write(f"{folder}/{name}", f"uint f{i}() {{ return {i}; }}\n")
                self.write(f"{folder}/ü.comp", glsl("f0() + f1() + f2() + f3()",
                                                    "".join(f'#include "{name}"\n' for name in names)))
                strings = texts(self.compile(f"{folder}/ü.comp", "--debug-info=lines"), OP_STRING)
                self.assertCountEqual(strings, [f"{folder}/{name}".encode() for name in names + ["ü.comp"]])

    def test_wildcards_stand_for_characters(self):
        names = ["a", "é", "è", "ж", "水"]
        for name in names:
            self.write(f"{name}.comp", glsl())
        for pattern, matches in (("?", names), ("[éa]", "éa"), ("[!é]", "aèж水"), ("[а-я]", "ж"), ("[a-è]", "aè")):
            with self.subTest(pattern):
                self.write("kiln.ini", f"[shader s]\nsource = {pattern}.comp\n")
                self.assertCountEqual([job["source"] for job in self.jobs()], [f"{name}.comp" for name in matches])

    def test_embedded_source_is_the_files_own(self):
        for comment in ("// déjà", "// ü", "/* \x1b[0m \\351 \\\\351 \x13 */", "/*" + "a€" * 100_000 + "*/"):
            with self.subTest(comment[:20]):
                source = glsl() + comment
                self.write("a.comp", source)
                self.assertEqual(texts(self.compile("a.comp", "-g"), OP_SOURCE), [source.encode()])

    def test_strings(self):
        for literal, value in (('"Größe é"', "Größe é"), (r'"\xC3\xA9!"', "é!"), (r'"\303\2511\n"', "é1\n"),
                               (r'"\\303 \x1b\x10z"', "\\303 \x1b\x10z"), ("GIVEN", "señal")):
            with self.subTest(literal):
                self.write("a.comp", PRINTF.format(literal))
                self.assertIn(value.encode(), texts(self.compile("a.comp", '-DGIVEN="señal"'), OP_STRING))

    def test_backslashes_in_the_name_of_a_line_directive(self):
        name = r"größe\01_sky\xa.glsl"
        self.write("a.comp", "#version 450\n#extension GL_GOOGLE_cpp_style_line_directive : require\n"
                             f' # line 1 "{name}"\nvoid main() {{}}\n')
        self.assertIn(name.encode(), texts(self.compile("a.comp", "-g"), OP_STRING))

    def test_messages_and_preprocessed_text(self):
        self.write("é.h", "// ü\nint a = missing;\n")
        self.write("à.comp", glsl("1", '#include "é.h"'))
        self.assertRegex(self.kiln("compile", "à.comp", "-o", "a.spv", status=1), r"é\.h:2:9: error: 'missing'")
        self.write("à.comp", glsl("1", '#include "ñ.h"'))
        self.assertIn("'ñ.h' file not found", self.kiln("compile", "à.comp", "-o", "a.spv", status=1))
        self.write("à.comp", glsl("1", "int größe;"))
        self.assertRegex(self.kiln("compile", "à.comp", "-o", "a.spv", status=1), r"à\.comp:2:7: .*outside ASCII")
        self.write("à.comp", glsl("1", "#error déjà vu"))
        self.assertIn("'#error' : déjà vu", self.kiln("compile", "à.comp", "-o", "a.spv", status=1))
        self.write("à.comp", PRINTF.format('"é"'))
        self.assertIn('"é"', self.kiln("compile", "à.comp", "--emit=preprocessed", "-o", "-"))

    def test_a_stray_character_gets_one_error_at_its_place(self):
        for line, column in ("void\u00a0main() {}", 5), ("/* è */ int é; void main() {}", 14):
            self.write("a.comp", f"#version 450\n{line}\n")
            messages = self.kiln("compile", "a.comp", "-o", "a.spv", status=1)
            self.assertIn(f"a.comp:2:{column}: error: a character outside ASCII", messages)
            self.assertEqual(messages.count("error:"), 1, messages)

    def test_a_manifest_line_longer_than_inihs_buffer_leaves_the_next_alone(self):
        self.write("a.comp", glsl("A + B"))
        for length in (198, 199, 200, 2000):
            with self.subTest(length):
                self.write("kiln.ini", "[shader a]\n" + "define = A=".ljust(length - 1) + "1\n" + ";" * length +
                           "\noption.B = 1, 2\nsource = a.comp\n")
                self.assertEqual(len(self.jobs()), 2)

    def test_a_manifest_key_longer_than_inihs_buffer_is_read_whole(self):
        self.write("a.comp", glsl("1"))
        for length in (196, 197, 198, 199, 300):
            with self.subTest(length):
                name = "A" * (length - len("option."))
                self.write("kiln.ini", f"[shader a]\n{'source'.ljust(length)}= a.comp\noption.{name}= 1, 2\n")
                self.assertEqual([job["options"] for job in self.jobs()], [{name: "1"}, {name: "2"}])
                self.write("kiln.ini", f"[project]\n{'k' * length}= 1\n")
                self.assertIn(f"unknown key '{'k' * length}'", self.kiln("list", status=1))
                self.write("kiln.ini", f"[project]\n{'k' * length}\n")
                self.assertIn("expected 'key = value'", self.kiln("list", status=1))

    def test_a_missing_include_is_explained_as_it_was_written(self):
        self.write("ü/a.comp", glsl("1", '#include "ñ.h"'))
        self.assertIn("'ñ.h' file not found; looked in 'ü'", self.kiln("compile", "ü/a.comp", "-o", "a.spv", status=1))
        self.write("ü/a.comp", glsl("1", "#include <ñ.h>"))
        self.assertIn("a name in <>", self.kiln("compile", "ü/a.comp", "-o", "a.spv", status=1))


if __name__ == "__main__":
    unittest.main()
