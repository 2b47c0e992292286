"""Checkouts with LF and with CRLF share cache entries, wherever they have the same outputs."""

import shutil
import unittest

from harness import ProjectTest, glsl, hlsl

FILES = {"kiln.ini": "[project]\nstage = compute\n[profile lines]\ndebug_info = lines\n[profile source]\ndebug_info = source\n"
                     "[shader h]\nsource = a.hlsl\ntargets = vulkan1.2, dxil\noption.A = 0, 1\n[shader g]\nsource = a.comp\n",
         "value.h": "/* two\nlines */\n#define VALUE \\\n (1 + __LINE__)\n",
         "a.hlsl": hlsl("VALUE + A", '#include "value.h"'),
         "a.comp": glsl("VALUE", '#include "value.h"')}


class LineEnds(ProjectTest):
    def build(self, line_end: str, profile: str, *words: str) -> int:
        """Returns how many jobs were compiled."""
        shutil.rmtree(self.root / "build", ignore_errors=True)
        for path, text in FILES.items():
            self.write(path, text.replace("\n", line_end))
        return self.count(self.kiln("build", "--profile", profile, *words), "compiled")

    def check(self, profile: str, compiled_again: int) -> None:
        self.assertEqual(self.build("\n", profile), 5)
        self.assertEqual(self.build("\r\n", profile), compiled_again)
        from_the_cache = self.outputs()
        self.assertIn("nothing to do", self.kiln("build", "--profile", profile))
        self.build("\r\n", profile, "--no-cache")
        self.assertEqual(self.outputs(), from_the_cache)

    def test_entries_are_shared(self):
        self.check("lines", 0)

    def test_but_not_if_the_source_is_embedded(self):
        self.check("source", 5)

    def test_a_lone_cr_is_a_line_of_its_own(self):
        self.build("\r\n", "lines")
        self.write("value.h", "\r" + FILES["value.h"].replace("\n", "\r\n"))
        self.assertEqual(self.count(self.kiln("build", "--profile", "lines"), "compiled"), 5)


if __name__ == "__main__":
    unittest.main()
