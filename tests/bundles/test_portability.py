"""The runtime library's sources, as a game would add them to its own build."""

import os
import shutil
import unittest
from pathlib import Path

from harness import ProjectTest

SOURCES = Path(__file__).resolve().parents[2] / "src"
MINGW = "x86_64-w64-mingw32-gcc"


class Portability(ProjectTest):
    def compile(self, *command: str) -> None:
        # They are copied alone, so that a cross compiler sees no other header.
        for library, name in (("ZSTD", "zstd.h"), ("ZSTD", "zstd_errors.h"), ("XXHASH", "xxhash.h")):
            shutil.copy(Path(os.environ.get(f"{library}_HEADERS") or "/usr/include") / name, self.root)
        self.run_program(*command, "-Wall", "-Wextra", "-Werror", "-isystem", ".", f"-I{SOURCES}/include", "-c",
                         *map(str, SOURCES.glob("runtime/*.c")))

    def test_as_cxx_with_no_globals(self):
        self.compile("c++", "-std=c++11", "-x", "c++")
        sections = self.run_program("size", "-A", *map(str, self.root.glob("*.o")))
        self.assertNotRegex(sections, r"\n\.(bss|data) +[1-9]")

    @unittest.skipUnless(shutil.which(MINGW), "needs mingw-w64")
    def test_for_windows(self):
        self.compile(MINGW, "-std=c99")


if __name__ == "__main__":
    unittest.main()
