"""The rules that choose Metal's slots, argument buffers, and Metal's versions."""

import json
import re
import unittest

from harness import ProjectTest

SOURCE = """#version 450
layout(set = 0, binding = 0) uniform texture2D idle;
layout(set = 0, binding = 1) uniform sampler2D pair[2];
layout(set = 0, binding = 3) buffer Lights { vec4 list[]; } lights;
layout(set = 1, binding = 4, r32ui) uniform uimage2D counts;
layout(set = 1, binding = 5) uniform Frame { vec4 tint; } frame;
layout(push_constant) uniform Push { float gain; } push;
layout(location = 0) out vec4 color;
void main() {
    imageStore(counts, ivec2(0), uvec4(1));
    color = texture(pair[1], vec2(0)) * lights.list[0] * frame.tint * push.gain;
    EXTRA;
}
"""
USUAL = {"pair texture": 0, "pair sampler": 0, "lights buffer": 0, "counts texture": 2, "frame buffer": 1, "push buffer": 2}


class Metal(ProjectTest):
    def compile(self, keys: str, extra: str = "", source: str = SOURCE, status: int = 0) -> str:
        self.write("a.frag", source.replace("EXTRA", extra))
        self.write("kiln.ini", f"[shader a]\nsource = a.frag\ntargets = msl\noutput_name = a.metal\nheaders = on\n{keys}")
        return self.kiln("build", status=status)

    def slots(self, keys: str, extra: str = "") -> dict[str, int]:
        """From the reflection, which the text must agree with."""
        self.compile(keys, extra)
        text, rows = self.read("build/shaders/a.metal").decode(), json.loads(self.read("build/shaders/a.metal.json"))["remap"]
        for row in rows:
            attribute = "id" if row["slot"].endswith("_id") else row["slot"]
            self.assertRegex(text, rf"\b{row['name'].split('.')[-1]}(Smplr|_atomic)? \[\[{attribute}\({row['index']}\)")
        self.assertEqual(len(re.findall(r"\[\[(buffer|texture|sampler|id)\(", text)), len(rows))
        return {f"{row['name']} {row['slot']}": row["index"] for row in rows}

    def test_rules(self):
        for rules, changes in (("all", {}),
                               ("uniform_buffer", {"frame buffer": 0, "lights buffer": 1}),
                               ("push_constants, set 1", {"push buffer": 0, "lights buffer": 2, "counts texture": 0, "pair texture": 1}),
                               ("buffer at 8", {"lights buffer": 8, "frame buffer": 9, "push buffer": 10}),
                               ("push_constants at 30", {"push buffer": 30}),
                               ("storage_image at 1", {"counts texture": 1, "pair texture": 2}),
                               ("sampler at 3, texture set 1 at 9", {"pair sampler": 3, "counts texture": 9}),
                               ("combined_image_sampler at 4", {"pair texture": 4, "pair sampler": 4, "counts texture": 0}),
                               ("set 0 binding 3 at 1", {"lights buffer": 1, "frame buffer": 0}),
                               ("set 1 at binding - 4, storage_buffer at binding+10",
                                {"counts texture": 0, "pair texture": 1, "lights buffer": 13, "push buffer": 0}),
                               ("all at binding", {"pair texture": 1, "pair sampler": 1, "lights buffer": 3, "counts texture": 4,
                                                   "frame buffer": 5, "push buffer": 0})):
            with self.subTest(rules):
                self.assertEqual(self.slots(f"msl_slots = {rules}"), {**USUAL, **changes})

    def test_unused_resources_can_keep_their_slots(self):
        self.assertEqual(self.slots("msl_count_unused = on"), {**USUAL, "pair texture": 1, "counts texture": 3})

    def test_bad_rules(self):
        for keys, message in (("msl_slots = uniform_bufer", "kiln.ini:6.*uniform_buffer"), ("msl_slots = at", "kiln.ini:6.*'at N'"),
                              ("msl_slots = at 1 2", "kiln.ini:6.*'at N'"), ("msl_slots = at binding*2", "kiln.ini:6.*'at N'"),
                              ("msl_slots = set x", "kiln.ini:6.*a number"), ("msl_slots = buffer texture", "kiln.ini:6.*comma"),
                              ("msl_argument_buffers = 8", "kiln.ini:6.*0 to 7"),
                              ("msl_slots = uniform_buffer at 0, storage_buffer at 0", r"a.frag:\d+.*'lights'.*'frame' has"),
                              ("msl_slots = at binding-2", r"a.frag:\d+.*'pair' a slot below 0"),
                              ("msl_slots = sampler at 15", r"a.frag:\d+.*16 sampler slots"),
                              ("msl_slots = buffer at 4294967295", r"a.frag:\d+.*31 buffer slots")):
            with self.subTest(keys):
                self.assertRegex(self.compile(keys, status=1), message)
        self.assertIn("lengths", self.compile("msl_slots = buffer at 24", "color.x = lights.list.length()", status=1))

    def test_argument_buffers(self):
        ids = {"pair texture_id": 0, "pair sampler_id": 2, "lights buffer_id": 4, "spvDescriptorSet0 buffer": 0}
        both = {**ids, "counts texture_id": 0, "frame buffer_id": 1, "spvDescriptorSet1 buffer": 1, "push buffer": 2}
        for platform in "macos", "ios":
            self.assertEqual(self.slots(f"msl_argument_buffers = on\nmsl_platform = {platform}"), both)
        self.assertRegex(self.read("build/shaders/include/a.h").decode(), r"a_lights_BUFFER_ID\W+4")
        self.assertEqual(self.slots("msl_argument_buffers = 0"), {**ids, "counts texture": 0, "frame buffer": 1, "push buffer": 2})
        self.assertEqual(self.slots("msl_argument_buffers = 0, 1\nmsl_slots = argument_buffer at 6, id set 1 at binding"),
                         {**both, "spvDescriptorSet0 buffer": 6, "spvDescriptorSet1 buffer": 7, "push buffer": 0,
                          "counts texture_id": 4, "frame buffer_id": 5})
        slots = self.slots("msl_argument_buffers = on", "color.x = lights.list.length() + imageAtomicAdd(counts, ivec2(0), 1)")
        slots.pop("spvBufferSizeConstants buffer", None)  # which some versions of SPIRV-Cross declare all the same
        self.assertEqual(slots, {**both, "spvDescriptorSet0.spvBufferSizeConstants buffer_id": 5, "counts buffer_id": 1, "frame buffer_id": 2})

    def test_an_argument_buffer_has_no_two_views_of_one_buffer(self):
        source = SOURCE.replace("void main", "layout(binding = 3) buffer Words { uint list[]; } words;\nvoid main")
        self.assertIn("share a binding", self.compile("msl_argument_buffers = on", "words.list[0] = 1", source, status=1))

    def test_later_versions(self):
        """Whether an image's atomics need a buffer depends on SPIRV-Cross too, and the reflection must say so."""
        for version in "3.0", "3.1", "3.2", "4.0":
            self.assertIn("counts texture", self.slots(f"msl_version = {version}", "imageAtomicAdd(counts, ivec2(0), 1)"))


if __name__ == "__main__":
    unittest.main()
