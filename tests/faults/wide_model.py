"""The project of model.py, with links, GLSL permutations, another compiler, and outputs that move."""

from __future__ import annotations

import os
import random
import shutil
from dataclasses import dataclass
from pathlib import Path

from model import KILN, FaultTest, Model, hlsl

SECRET = "what only the source says"
READ_TWICE = b"\x17\xa1\x5e\x0b"  # a constant that no other module has
ONCE = f"#pragma once\n#ifdef SEEN\n#define TWICE {int.from_bytes(READ_TWICE, 'little')}\n#endif\n#define SEEN\n"


@dataclass(frozen=True)
class Link:
    target: str
    is_hard: bool = False


class WideModel(Model):
    """Each part is a few files, which are replaced together."""

    CHOICES = {
        **Model.CHOICES,
        "outside": [f"[shader outside]\nsource = o/outside.hlsl\nstage = compute\ncompiler = {KILN} compile {{source}} "
                    f"{{defines}} --stage compute --target {{target}} -DTHEIRS -Io/{first} -Io/{second} -o {{output}}"
                    for first, second in ("ab", "ba")],
        "glsl": ["option.P = 0, 1\noption.Q = 0, 1", "option.P = 1, 0, 2, 3\noption.Q = 1"],
        "output": ["", "output = build/shaders", "output = build/moved", "output = build/shaders/below"],
        "source": ["debug_info = source", "flags = -Zi", ""],
    }

    def __init__(self, seed: int, has_glsl: bool):
        super().__init__(seed, source_count=1)
        self.makers = [self.vendor_links, self.vendor, self.spot, self.way_back, self.twin, self.linked_header, self.outside]
        self.makers += [self.permutations] * has_glsl
        self.keys["source"] = self.chance.choice(self.CHOICES["source"])
        self.parts = {maker.__name__: maker() for maker in self.makers}

    def vendor_links(self) -> dict:
        """A chain of links to a folder, to nothing, or in a circle."""
        return {"s/fx": Link("../vendor/now"), "vendor/now": Link(self.chance.choice(["one", "one", "two", "../s"]))}

    def vendor(self) -> dict:
        return {f"vendor/{name}/{self.chance.randrange(2)}_cs.hlsl": self.compute()
                for name in self.chance.sample(["one", "two"], self.chance.randrange(3))}

    def spot(self) -> dict:
        return self.chance.choice([{"s/spot": "a file"}, {"s/spot/in_cs.hlsl": self.compute()}])

    def way_back(self) -> dict:
        return {"s/back_cs.hlsl": hlsl("BACK", '#include "in/../back.h"'), "s/back.h": "#define BACK 1\n",
                "far/back.h": "#define BACK 2\n", "far/in/keep": "",
                **self.chance.choice([{"s/in/keep": ""}, {"s/in": Link("../far/in")}])}

    def twin(self) -> dict:
        head = '#include "once.h"\n#include "twin/once.h"\n#ifndef TWICE\n#define TWICE 0\n#endif'
        return {"s/twin_cs.hlsl": hlsl("TWICE", head), "s/once.h": ONCE,
                "s/twin/once.h": self.chance.choice([ONCE, Link("../once.h"), Link("../once.h", is_hard=True)])}

    def linked_header(self) -> dict:
        shadow = self.chance.choice([{}, {"early/linked.h/keep": ""}, {"early/linked.h": Link("../far/linked.h")}])
        target = self.chance.choice([{}, {"far/linked.h": f"#define LINKED {self.number()}\n"}])
        return {"s/linked_cs.hlsl": hlsl("LINKED", f"#include <linked.h>\n// {SECRET}"),
                "late/linked.h": "#define LINKED 1\n", **shadow, **target}

    def outside(self) -> dict:
        """Kiln's own macros and include folders lead to none of these headers."""
        places = self.chance.sample(["o", "o/a", "o/b"], self.chance.randint(1, 2))
        return {"o/outside.hlsl": hlsl("THEIR_VALUE", '#ifdef THEIRS\n#include "theirs.h"\n#endif'),
                **{f"{place}/theirs.h": f"#define THEIR_VALUE {self.number()}\n" for place in places}}

    def permutations(self) -> dict:
        """Uses of an option that a reader other than glslang could miss."""
        uses = ["void main() [[subgroup_uniform_control_flow]] { result = P; }\nuint after(uint x) { return x; }",
                "#define V P\n#if 0\ndon't /*\n#else\n#undef V\n#define V 1\n// */\n#endif\nvoid main() { result = V; }",
                "#if (1 >> (31 + P)) & 1\nvoid main() { result = 1; }\n#else\nvoid main() { result = 2; }\n#endif",
                "#ifdef GL_EXT_mesh_shader\n#define V P\n#else\n#define V 1\n#endif\nvoid main() { result = V; }",
                "#define JOIN(a, b) a##b\n#define VP P\nvoid main() { result = JOIN(V, P); }",
                "void main() { result = helper(P); } // \\\nP"]
        helpers = "".join(f"uint unused{index}(uint x) {{ return x * {index}; }}\n" for index in range(150))
        head = ("#version 450\n#extension GL_EXT_subgroup_uniform_control_flow : require\n"
                '#include "helpers.h"\nlayout(binding = 0) buffer Results { uint result; };\n')
        return {"g/helpers.h": helpers + "uint helper(uint x) { return x + Q; }\n",
                **{f"g/{index}.comp": f"{head}{use}\n" for index, use in enumerate(self.chance.sample(uses, 2))}}

    def output(self) -> str:
        return self.keys["output"].removeprefix("output = ") or "build/shaders"

    def files(self) -> dict:
        keys = self.keys
        manifest = ["[project]", keys["output"], keys["source"],
                    *(keys[name] for name in Model.CHOICES if name not in ("name", "option", "pair", "modules")),
                    "[profile unbundled]", "bundle = none",
                    keys["name"], "source = s/**/*_cs.hlsl", *(keys[name] for name in ("option", "pair", "modules", "outside")),
                    *["[shader permutations]", "source = g/*.comp", keys["glsl"]] * ("permutations" in self.parts)]
        files = {path: content for part in self.parts.values() for path, content in part.items()}
        return {**self.texts, **files, "kiln.ini": "\n".join(manifest) + "\n"}

    def change_a_part(self) -> None:
        maker = self.chance.choice(self.makers)
        self.parts[maker.__name__] = maker()

    def change(self, may_break: bool = False) -> None:
        super().change(may_break)
        self.change_a_part()
        if self.chance.random() < 0.15:
            self.keys["output"] = self.chance.choice(self.CHOICES["output"])


class WideTest(FaultTest):
    def lay_out(self, files: dict, chance: random.Random | None = None) -> None:
        """Links, and what stands in another's way, come and go around the edits to plain files."""
        before = self.laid
        texts = {path: content for path, content in files.items() if isinstance(content, str)}
        for path, content in before.items():
            is_in_the_way = any(path.startswith(f"{new}/") or new.startswith(f"{path}/") for new in files)
            is_link = Link in (type(content), type(files.get(path)))
            if content != files.get(path) and (is_link or is_in_the_way or path.startswith("vendor/")):
                self.remove(path)
        self.laid = {path: content for path, content in before.items()
                     if isinstance(content, str) and (self.root / path).is_file()}
        for path in sorted(self.laid.keys() & texts.keys()):
            if chance and self.laid[path] != texts[path] and chance.random() < 0.1:
                self.save_through_a_hard_link(path, texts[path])
        super().lay_out(texts, chance)
        for path, link in files.items():
            if path not in texts and before.get(path) != link:
                self.make_link(self.root / path, link)
        self.laid = files

    def remove(self, path: str) -> None:
        (self.root / path).unlink()
        for folder in Path(path).parents[:-2]:
            if not any((self.root / folder).iterdir()):
                (self.root / folder).rmdir()

    def save_through_a_hard_link(self, path: str, text: str) -> None:
        other = self.scratch / "other name"
        os.link(self.root / path, other)
        other.write_text(text)
        other.unlink()
        self.laid[path] = text

    @staticmethod
    def make_link(file: Path, link: Link) -> None:
        if file.is_dir():
            shutil.rmtree(file)
        file.parent.mkdir(parents=True, exist_ok=True)
        if link.is_hard:
            os.link(file.parent / link.target, file)
        else:
            file.symlink_to(link.target)
