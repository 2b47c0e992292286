#!/usr/bin/env python3
"""Holds Kiln's reflection to the answers that KhronosGroup/SPIRV-Reflect keeps beside its test modules.

Usage: known_answers.py SPIRV-Reflect/tests [BUILD_FOLDER]
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import schema

NONE = 0xFFFFFFFF
KINDS = {
    0: "sampler",
    1: "combined_image_sampler",
    2: "sampled_image",
    3: "storage_image",
    4: "uniform_texel_buffer",
    5: "storage_texel_buffer",
    6: "uniform_buffer",
    7: "storage_buffer",
    10: "input_attachment",
    1000150000: "acceleration_structure",
    1000440000: "sample_weight_image",
    1000440001: "block_match_image",
}
DIMENSIONS = ["1d", "2d", "3d", "cube", "rect", "buffer", "subpass"]
HLSL, ROW_MAJOR, BUILT_IN, NO_PERSPECTIVE, FLAT = 5, 0x4, 0x10, 0x20, 0x40

# Where the stored answer is wrong: the module, the difference that is expected, and the reason.
WRONG_ANSWERS = [
    ("glsl/readonly_writeonly", r"foo writable: found True", "the shader writes to this buffer"),
    ("glsl/weight_texture_qcom", r"kernelTex kind: found 'sample_weight_image'", "Vulkan has a descriptor type for it"),
    (
        "spec_constants/(convert|test_32bit|test_64bit)",
        r".* array: found \[1\]",
        "each length is a constant expression that comes to 1, and the answer is its opcode",
    ),
]


def scalar(text, anchors):
    if text.startswith('"'):
        return text[1 : text.rindex('"')]
    text = text.split(" #")[0].rstrip(", ")
    if text.startswith("*"):
        return anchors.setdefault(text[1:], {})
    if text.startswith("{"):
        return json.loads(re.sub(r"(\w+):", r'"\1":', text).replace(",]", "]"))
    return int(text, 0) if re.fullmatch(r"-?\d+|0x\w+", text) else text


def read_answers(path):
    """Reads the little of YAML that these files use. A mapping's list items are under its key "items"."""
    anchors, root = {}, {}
    open_nodes = [(-1, root)]
    for line in path.read_text().splitlines()[2:]:
        match = re.match(r"( *)(- )?(?:(\w+):(?: |$))?(.*)", line)
        indent, is_item, key, text = len(match[1]), match[2], match[3], match[4].strip()
        if not is_item and not key:
            continue
        while open_nodes[-1][0] >= indent + bool(is_item):
            open_nodes.pop()
        node = open_nodes[-1][1]
        if is_item:
            item = anchors.setdefault(text[1:], {}) if text.startswith("&") else {} if key else scalar(text, anchors)
            node.setdefault("items", []).append(item)
            open_nodes.append((indent + 1, item))
            node, indent = item, indent + 2
        if key:
            node[key] = scalar(text, anchors) if text else {}
            open_nodes.append((indent, node[key]))
    return root["module"]


def items(node):
    return node.get("items", [])


def is_built_in(variable):
    return variable["decoration_flags"] & BUILT_IN or variable["name"] == "gl_in"  # which they leave unmarked


class Comparison:
    def __init__(self, answers, found):
        self.answers, self.found = answers, found
        self.transposed = answers["source_language"] == HLSL
        self.faults, self.facts = [], 0

    def same(self, what, found, wanted):
        self.facts += 1
        if found != wanted:
            self.faults.append(f"{what}: found {found!r}, wanted {wanted!r}")

    def numeric(self, what, found, wanted):
        numeric, array = wanted["numeric"], wanted["array"]
        if numeric["scalar"]["width"] and found["type"] != "reference":
            self.same(f"{what} bits", re.sub(r"\D", "", found["type"]), str(numeric["scalar"]["width"]))
            self.same(f"{what} sign", found["type"].startswith("int"), bool(numeric["scalar"]["signedness"]))
        shape = (found.get("columns", 0), found.get("rows", 0))[:: -1 if self.transposed else 1]
        self.same(f"{what} matrix", shape, (numeric["matrix"]["column_count"], numeric["matrix"]["row_count"]))
        if "rows" not in found:
            self.same(f"{what} components", found.get("components", 0), numeric["vector"]["component_count"])
        if array["dims"]:
            self.same(f"{what} array", found.get("array"), array["dims"])

    def member(self, what, found, wanted, seen):
        self.same(f"{what} name", found["name"], wanted["name"] or "")
        self.same(f"{what} offset", found.get("offset", 0), wanted["offset"])
        if found["type"] == "reference":
            referent = self.found["referenced_types"][found["referenced_type"]]
            if found["referenced_type"] not in seen and "members" in referent and items(wanted["members"]):
                self.block(what, referent, wanted, seen | {found["referenced_type"]})
            return
        self.numeric(what, found, wanted)
        if "rows" in found:
            self.same(f"{what} matrix stride", found["matrix_stride"], wanted["numeric"]["matrix"]["stride"])
            self.same(f"{what} order", found["row_major"] != self.transposed, bool(wanted["decorations"] & ROW_MAJOR))
        if wanted["array"]["stride"]:
            self.same(f"{what} stride", found["array_strides"][-1], wanted["array"]["stride"])
        # Their structs' sizes include padding, and their unbounded arrays have an element's size.
        if found.get("size") and ("members" not in found or "array" in found):
            self.same(f"{what} size", found["size"], min(wanted["size"], wanted["padded_size"] or NONE))
        self.block(what, found, wanted, seen)

    def block(self, what, found, wanted, seen=frozenset()):
        self.same(f"{what} members", len(found.get("members", [])), len(items(wanted["members"])))
        for member, answer in zip(found.get("members", []), items(wanted["members"])):
            if answer != "[recursive]":
                self.member(f"{what}.{member['name']}", member, answer, seen)

    def resource(self, found, wanted):
        what = found["name"]
        self.same(f"{what} name", what, wanted["name"] or found.get("struct", ""))
        self.same(f"{what} slot", (found["set"], found["binding"]), (wanted["set"], wanted["binding"]))
        self.same(f"{what} kind", found["kind"], KINDS[wanted["descriptor_type"]])
        self.same(f"{what} array", found.get("array", []), wanted["array"]["dims"])
        self.same(f"{what} used", found["used"], bool(wanted["accessed"]))
        self.same(f"{what} attachment", found.get("input_attachment_index", 0), wanted["input_attachment_index"])
        self.same(
            f"{what} counter", found.get("counter", {}).get("binding"), wanted["uav_counter_binding"].get("binding")
        )
        if found["kind"] == "storage_buffer":
            self.same(f"{what} writable", found["access"] != "read", wanted["resource_type"] == 8)
        if "image" in found:
            image, answer = found["image"], wanted["image"]
            self.same(
                f"{what} image",
                (image["dimension"], "arrayed" in image, "multisampled" in image, "depth" in image, "format" in image),
                (
                    DIMENSIONS[answer["dim"]],
                    answer["arrayed"],
                    answer["ms"],
                    answer["depth"] == 1,
                    answer["image_format"] > 0,
                ),
            )
        if "members" in found:
            self.block(what, found, wanted["block"])

    def variable(self, found, wanted):
        what, flags = found["name"], wanted["decoration_flags"]
        self.same(f"{what} name", what, wanted["name"] or found.get("struct", ""))
        if wanted["location"] != NONE:
            self.same(f"{what} location", found["location"], wanted["location"])
        self.same(
            f"{what} interpolation",
            ("flat" in found, "no_perspective" in found),
            (bool(flags & FLAT), bool(flags & NO_PERSPECTIVE)),
        )
        semantic = re.fullmatch(r"(.*?)(\d*)", wanted["semantic"] or "")
        self.same(
            f"{what} semantic",
            (found.get("semantic", ""), found.get("semantic_index", 0)),
            (semantic[1], int(semantic[2] or 0)),
        )
        self.same(f"{what} members", len(found.get("members", [])), len(items(wanted["members"])))
        for member, answer in zip(found.get("members", []), items(wanted["members"])):
            if answer["location"] not in (0, NONE):
                self.same(f"{what}.{member['name']} location", member["location"], answer["location"])
        self.numeric(what, found, wanted)

    def pairs(self, key, answers, *order):
        self.same(f"number of {key}", len(self.found[key]), len(answers))
        mine = sorted(self.found[key], key=lambda item: [item[field] for field in order if field in item])
        return zip(
            mine,
            sorted(answers, key=lambda item: [item[field] or type(mine[0][field])() for field in order])
            if mine
            else [],
        )

    def interface(self, direction):
        answers = items(self.answers[f"{direction}_variables"])
        builtins = [answer for answer in answers if is_built_in(answer)]
        self.same(
            f"built-in {direction}s",
            len(self.found[f"builtin_{direction}s"]),
            sum(len(items(answer["members"])) or 1 for answer in builtins),
        )
        located = [answer for answer in answers if not is_built_in(answer)]
        for found, wanted in self.pairs(f"{direction}s", located, "location", "name"):
            self.variable(found, wanted)

    def run(self):
        self.same("entry", self.found["entry"], self.answers["entry_point_name"])
        for found, wanted in self.pairs(
            "resources", items(self.answers["descriptor_bindings"]), "set", "binding", "name"
        ):
            self.resource(found, wanted)
        for found, wanted in self.pairs("push_constants", items(self.answers["push_constants"])):
            self.same("push constants' name", found["name"], wanted["name"] or found["struct"])
            self.same("push constants' offset", found["offset"], wanted["offset"])
            self.block(found["name"], found, wanted)
        self.same(
            "constants",
            [(item["id"], item["name"]) for item in self.found["specialization_constants"]],
            sorted(
                (item["constant_id"], item["name"] or "") for item in items(self.answers["specialization_constants"])
            ),
        )
        self.interface("input")
        self.interface("output")


def main(folder, build="build"):
    modules = sorted(Path(folder).rglob("*.spv"))
    failed = facts = excused = 0
    for module in modules:
        found = json.loads(subprocess.check_output([Path(build) / "tests/reflection/reflect_file", module]))
        schema.check(found)
        comparison = Comparison(read_answers(module.with_suffix(".spv.yaml")), found)
        comparison.run()
        facts += comparison.facts
        faults = [f"{module.relative_to(folder)}: {fault}" for fault in comparison.faults]
        for name, difference, reason in WRONG_ANSWERS:
            rest = [fault for fault in faults if not re.match(rf"{name}\.spv: {difference}", fault)]
            if rest != faults:
                print(f"{module.relative_to(folder)}: the stored answer is wrong: {reason}")
                excused += 1
            faults = rest
        failed += bool(faults)
        print(*faults, sep="\n", end="\n" if faults else "")
    print(f"{len(modules)} modules, {facts} comparisons: {failed} failed, {excused} have a wrong stored answer")
    return 1 if failed or not modules else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if 2 <= len(sys.argv) <= 3 else __doc__)
