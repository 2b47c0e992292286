"""The manual's worked examples print what the manual shows.

On a page, a block whose first line is a comment with a file's name, such as `// tint.hlsl`, is that file. In a
`console` block, each `$ command` is run, and must print the lines below it. An ellipsis stands for any text.
"""

import os
import re
import shutil
import unittest

from harness import ProjectTest
from test_manual import BUILD, FENCE, SOURCE

PAGES = ["architecture", "debug-information", "dxil", "dxil-containers", "hlsl", "libkiln", "llvm", "messages", "passes"]
# These pages work in a copy of one of the examples.
EXAMPLES = {"ninja": "ninja", **dict.fromkeys(
    ["README", "bundle-format", "bundles", "command-line", "cost", "getting-started", "manifest", "moving", "outputs"], "project")}
# What depends on the machine: a build's time and which of its workers shared results, and the libraries' exact bytes.
# A GPU's figures depend on its driver's version.
VARYING = re.compile(r"(?m)\d+ compiled.*|\(\d+\.\d+ s\)|^[0-9a-f]{16} +\d+|(?<=jobs in )\d+"
                     r"|^(?: +\d+){8}|(?<=radv Mesa ).*|(?<=the driver took ).*")


def pattern(shown: str) -> str:
    """Indentation does not count, and an ellipsis on a line of its own may stand for no lines."""
    lines = [line.strip() for line in VARYING.sub("…", shown).splitlines()]
    return "".join(r"(?:.*\n)*?" if line == "…" else " *" + ".*".join(map(re.escape, line.split("…"))) + r"\n"
                   for line in lines)


class Transcripts(ProjectTest):
    def check_command(self, command: str, shown: str) -> None:
        process = self.start("sh", "-c", command)
        printed = process.communicate(timeout=120)[0]
        self.assertRegex(printed, rf"\A{pattern(shown)}\Z", command)
        self.assertEqual(process.returncode != 0, bool(re.search(r'error:|"error"', shown)), command)

    def test_pages(self):
        self.environment.update(PATH=f"{BUILD}/bin:{os.defpath}", CPATH=f"{SOURCE}/src/include",
                                LIBRARY_PATH=f"{BUILD}/lib", LD_LIBRARY_PATH=f"{BUILD}/lib")
        for page in [*PAGES, *EXAMPLES]:
            with self.subTest(page):
                self.root = self.scratch / page
                if page in EXAMPLES:
                    shutil.copytree(SOURCE / "examples" / EXAMPLES[page], self.root, ignore=shutil.ignore_patterns("build"))
                else:
                    self.root.mkdir()
                    (self.root / "tests").symlink_to(SOURCE / "tests")
                commands = 0
                for language, text in FENCE.findall((SOURCE / ("README.md" if page == "README" else f"docs/{page}.md")).read_text()):
                    if name := re.match(r"(?://|#) (\w+\.\w+)\n", text):
                        self.write(name[1], text)
                    elif language == "console":
                        for step in re.split(r"(?m)^\$ ", text)[1:]:
                            self.check_command(*step.split("\n", 1))
                            commands += 1
                self.assertGreater(commands, 0)


if __name__ == "__main__":
    unittest.main()
