"""Holds the includes in src/ to the order of the folders in docs/architecture.md."""

import graphlib
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ROOT / "src"

STANDARD_HEADERS = set("assert ctype errno fenv float inttypes limits locale math setjmp signal stdalign stdarg stdatomic "
                       "stdbool stddef stdint stdio stdlib stdnoreturn string time".split())
LIBRARY_HEADERS = re.compile(r"(kiln|spirv|spirv-tools|shaderc|glslang|llvm-c|curl|vulkan|sanitizer)/|"
                             r"(uv|zstd|zstd_errors|xxhash|md5|sha2|jansson|ini|spirv_cross_c)\.h")


def documented_folders(parent: str = "src/") -> list[str]:
    table = (ROOT / "docs/architecture.md").read_text().split(f"| In `{parent}` |")[1].split("\n\n")[0]
    return [name for row in table.splitlines()[2:] for name in re.findall(r"`(\w+)", row.split("|")[1])]


class LayersTest(unittest.TestCase):
    def test_each_folder_is_listed(self) -> None:
        self.assertCountEqual(documented_folders(), [path.name for path in SOURCES.iterdir() if path.is_dir()])

    def test_includes_point_up_the_list(self) -> None:
        """A program's main.c may include anything, and the runtime nothing but its own and the public headers."""
        folders, wrong = documented_folders(), []
        for path in SOURCES.glob("*/**/*"):
            if path.suffix not in (".c", ".h", ".cpp") or path.name == "main.c":
                continue
            own = path.relative_to(SOURCES).parts[0]
            allowed = [] if own == "runtime" else folders[:folders.index(own) + 1]
            wrong += [f"{path.relative_to(ROOT)} includes {folder}/{rest}"
                      for folder, rest in re.findall(r'(?m)^#\s*include "([\w.]+)/(.*)"', path.read_text())
                      if folder not in allowed]
        self.assertEqual(wrong, [])

    def test_system_headers_stay_in_the_platform_layer(self) -> None:
        wrong = [f"{path.relative_to(ROOT)} includes <{header}>" for path in SOURCES.rglob("*.[ch]*")
                 if path.parent.name != "platform" and not path.match("runtime/platform_*.c")
                 for header in re.findall(r"(?m)^#\s*include <(.*\.h)>", path.read_text())
                 if header.removesuffix(".h") not in STANDARD_HEADERS and not LIBRARY_HEADERS.match(header)]
        self.assertEqual(wrong, [])

    def test_files_include_each_other_in_no_circle(self) -> None:
        """A header and its source count as one."""
        folders, graph = documented_folders(), graphlib.TopologicalSorter()
        for folder in ["base", "compile", *folders[folders.index("project"):]]:
            for path in (SOURCES / folder).rglob("*.[ch]"):
                own = str(path.relative_to(SOURCES).with_suffix(""))
                graph.add(own, *set(re.findall(r'(?m)^#\s*include "(.*)\.h"', path.read_text())) - {own})
        graph.prepare()  # raises an error that names a circle

    def test_each_name_has_one_type(self) -> None:
        files: dict[str, list[str]] = {}
        for path in SOURCES.rglob("*.[ch]"):
            for name in set(re.findall(r"(?m)^(?:} |typedef [^{\n]*[ *])([A-Z]\w+);", path.read_text())):
                files.setdefault(name, []).append(str(path.relative_to(ROOT)))
        self.assertIn("Arena", files)
        self.assertEqual({name: paths for name, paths in files.items() if len(paths) > 1}, {})

    def check_includes_within(self, name: str, drivers: list[str]) -> None:
        """Only the drivers may include the folders from beside them, and no folder may include a driver."""
        folders, parent, wrong = documented_folders(f"src/{name}/"), SOURCES / name, []
        self.assertCountEqual(folders, [path.name for path in parent.iterdir() if path.is_dir()])
        for path in set(parent.rglob("*.[ch]")) - {parent / driver for driver in drivers}:
            allowed = [] if path.parent == parent else folders[:folders.index(path.parent.name) + 1]
            wrong += [f"{path.relative_to(ROOT)} includes {name}/{part}"
                      for part in re.findall(rf'(?m)^#\s*include "{name}/([\w.]+)', path.read_text())
                      if part in drivers or (part in folders and part not in allowed)]
        self.assertEqual(wrong, [])

    def test_includes_within_hlsl_point_up_its_list(self) -> None:
        self.check_includes_within("hlsl", ["hlsl.c"])

    def test_includes_within_the_pipeline_point_up_its_list(self) -> None:
        self.check_includes_within("pipeline", ["pipeline.c", "pipeline.h", "build.c", "build.h", "verify.c", "verify.h"])


if __name__ == "__main__":
    unittest.main()
