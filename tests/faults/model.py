"""A project that changes by chance, and the clean build that it is held against."""

from __future__ import annotations

import os
import random
import re
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import KILN, ProjectTest, assembly, glsl, hlsl, processes_in, wait_until  # noqa: E402, F401

FULL = bool(os.environ.get("FULL"))
FIRST_SEED = int(os.environ.get("SEED", 0))


class Model:
    """`files()` is what the project's folder should hold."""

    def __init__(self, seed: int, source_count: int = 4, has_glsl: bool = False):
        self.chance = random.Random(seed)
        self.texts = {"late/value.h": '#include "deep.h"\n#define VALUE (DEEP + 1)\n', "late/deep.h": "#define DEEP 1\n",
                      "s/first_cs.hlsl": self.compute(), "pair.hlsl": self.pair(), "m/module.spvasm": assembly()}
        self.texts.update({f"s/more/{index}_cs.hlsl": self.compute() for index in range(source_count)})
        if has_glsl:
            self.texts["s/other.comp"] = glsl("VALUE + A", '#include "value.h"')
        self.keys = {name: choices[0] for name, choices in self.CHOICES.items()}

    CHOICES = {
        "include": ["include = early, late", "include = late, early"],
        "define": ["define = B=1", "define = B=2"],
        "targets": ["targets = vulkan1.2", "targets = vulkan1.1, vulkan1.2", "targets = vulkan1.0"],
        "profile": ["profile = debug", "profile = release"],
        "bundle": ["bundle = game", "", "bundle = game, extra"],
        "headers": ["headers = on", ""],
        "forms": ["", "", "output_name = {shader}/{folder}/{stem}.{entry}{options}.{target}\nc_array = c/{output}.c",
                  "reflection_name = facts/{output}.json\nc_array = all.h\nc_symbol = {output}",
                  "shadermake_blob = blobs/{target}/{shader}/{shadermake}.bin\nshadermake_header = {target}_{shader}/{shadermake}.h"],
        "name": ["[shader effects]", "[shader renamed]"],
        "option": ["option.A = 0, 1", "option.A = 1, 0", "option.A = 0, 1, 2\nexclude = A == 1", "option.A = 2\noption.C = 0, 1"],
        "pair": ["[shader pair]\nsource = pair.hlsl\nvertex = vs\nfragment = ps", "",
                 "[shader pair]\nsource = pair.hlsl\nvertex = vs",
                 "[shader pair]\nsource = pair.hlsl\nvertex = vs\ntargets = dxil\npdb = pdb/{output}.pdb"],
        "modules": ["[shader modules]\nsource = m/*.spvasm", "[shader modules]\nsource = m/*.spvasm\noutput = build/apart"],
    }

    def number(self) -> int:
        return self.chance.randrange(10, 14)  # few, and of one length, so that contents come back and sizes stay

    def compute(self) -> str:
        include = self.chance.choice(['#include "value.h"', "#include <Value.h>", "#define VALUE 0",
                                      '#if A\n#include "value.h"\n#else\n#define VALUE 3\n#endif'])
        return hlsl(f"VALUE + A * B + {self.number()}", include)

    def pair(self) -> str:
        return (f"cbuffer C {{ float scale{self.number()}; float shift; }};\n"
                "float4 vs(out float2 uv : UV) : SV_Position { uv = shift; return B; }\n"
                "float4 ps(float2 uv : UV) : SV_Target { return uv.xyxy; }\n")

    def files(self) -> dict[str, str]:
        keys = list(self.keys.values())
        manifest = ["[project]", *keys[:8], "source = s/**/*_cs.hlsl, s/*.comp"
                    if "s/other.comp" in self.texts else "source = s/**/*_cs.hlsl", *keys[8:]]
        return {**self.texts, "kiln.ini": "\n".join(manifest) + "\n"}

    def change(self, may_break: bool = False) -> None:
        chance, texts = self.chance, self.texts
        sources = sorted(path for path in texts if path.endswith("_cs.hlsl") and path != "s/first_cs.hlsl")
        new = f"s/{chance.choice(['', 'more/', 'a b/c/'])}{chance.randrange(6)}_cs.hlsl"
        header = chance.choice(["early/value.h", "early/deep.h", "s/value.h", "s/more/value.h"])
        kind = chance.choice(["edit", "header", "shadow", "add", "delete", "rename", "swap", "key", "key", "pair"]
                             + ["break"] * may_break)
        if kind == "header":
            texts["late/deep.h"] = f"#define DEEP {self.number()}\n"
        elif kind == "shadow" and texts.pop(header, None) is None:
            texts[header] = f"#define {Path(header).stem.upper()} {self.number()}\n"
        elif kind == "key":
            name = chance.choice(list(self.CHOICES))
            self.keys[name] = chance.choice(self.CHOICES[name])
        elif kind == "pair":
            texts["pair.hlsl"], texts["m/module.spvasm"] = self.pair(), assembly(self.number())
        elif kind == "add" or not sources:
            texts[new] = self.compute()
        elif kind in ("edit", "break"):
            texts[chance.choice(sources)] = self.compute() if kind == "edit" else hlsl("oops")
        elif kind == "delete":
            del texts[chance.choice(sources)]
        elif kind == "rename":
            texts[new] = texts.pop(chance.choice(sources))
        elif kind == "swap":
            other = chance.choice(sources)
            texts[other], texts["s/first_cs.hlsl"] = texts["s/first_cs.hlsl"], texts[other]

    def is_broken(self) -> bool:
        return any("oops" in text for text in self.texts.values())

    def mend(self) -> None:
        self.texts.update({path: self.compute() for path, text in sorted(self.texts.items()) if "oops" in text})


def content_of(file: Path) -> bytes:
    """build.ninja has a name that follows from where its folder is."""
    content = file.read_bytes()
    return re.sub(rb"kiln-[0-9a-f]{8}", b"kiln", content) if file.name == "build.ninja" else content


def products(root: Path) -> dict[str, bytes | None]:
    """Everything below build/ but Kiln's own folder, hidden files included. A folder's value is None."""
    return {str(path.relative_to(root)): content_of(path) if path.is_file() else None
            for path in root.glob("build/**/*") if ".kiln" not in path.parts and str(path) != f"{root}/build/apart"
            and (path != root / "build/shaders" or any(path.iterdir()))}  # which may have held another output folder


class FaultTest(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.laid = {}

    def lay_out(self, files: dict[str, str], chance: random.Random | None = None) -> None:
        """Makes the sources these, by the ways in which editors and version control do it."""
        gone = {self.laid[path]: path for path in self.laid if path not in files}
        for path, text in files.items():
            if self.laid.get(path) == text:
                continue
            way, file = chance.choice(["in place", "by rename", "older"]) if chance else "in place", self.root / path
            file.parent.mkdir(parents=True, exist_ok=True)
            if text in gone:
                (self.root / gone.pop(text)).rename(file)
            elif way == "by rename":
                self.write(".saving", text).rename(file)
            else:
                file.write_text(text)
            if way == "older":
                os.utime(file, (1, 1))
        for path in self.laid.keys() - files.keys():
            (self.root / path).unlink(missing_ok=True)
        self.laid = files

    def start_over(self) -> None:
        shutil.rmtree(self.root)
        self.root.mkdir()
        self.laid = {}

    def clean_build(self, files: dict[str, str], *words: str) -> dict[str, bytes | None]:
        kept, self.root, self.laid = (self.root, self.laid), Path(tempfile.mkdtemp(dir=self.scratch)), {}
        self.lay_out(files)
        self.kiln(*words or ["build"], "--no-cache", "-j1")
        made = products(self.root)
        shutil.rmtree(self.root)
        self.root, self.laid = kept
        return made

    def check_products(self, expected: dict, context: object = "") -> None:
        found = products(self.root)
        wrong = sorted(path for path in found.keys() | expected.keys() if found.get(path, 0) != expected.get(path, 0))
        self.assertEqual([(path, path in found, path in expected) for path in wrong], [], context)

    def check_whole(self, versions: list[dict], context: object = "") -> None:
        """Each file that is not hidden is that of some version, except that build.ninja may lack the includes of some jobs."""
        for path, content in products(self.root).items():
            if Path(path).name == "build.ninja":
                self.run_program("ninja", "-C", str(Path(path).parent), "-t", "targets")
            elif content is not None and not Path(path).name.startswith("."):
                self.assertTrue(any(version.get(path) == content for version in versions), (path, context))

    def check_no_process_is_left(self, context: object = "") -> None:
        self.assertTrue(wait_until(lambda: not processes_in(self.root)), (processes_in(self.root), context))
