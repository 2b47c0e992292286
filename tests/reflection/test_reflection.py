"""Reflection through `kiln compile`. The expected offsets are worked out from the layout rules."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import schema


class Refused(Exception):
    pass


def reflect(name, source, *flags):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text(source if name.endswith((".hlsl", ".spvasm")) else "#version 460\n" + source)
        command = [os.environ["KILN"], "compile", name, "-o", "out", "--reflection", "out.json", *flags]
        result = subprocess.run(command, cwd=folder, stderr=subprocess.PIPE, text=True)
        if result.returncode:
            raise Refused(result.stderr)
        reflection = json.loads(Path(folder, "out.json").read_text())
    schema.check(reflection)
    return reflection


def rows(items, *keys):
    return [tuple(item.get(key) for key in keys) for item in items]


class Glsl(unittest.TestCase):
    def test_descriptors_of_every_kind(self):
        resources = reflect(
            "a.frag",
            """
            #extension GL_EXT_nonuniform_qualifier : require
            #extension GL_EXT_ray_query : require
            layout(set = 1, binding = 0) uniform sampler2DArrayShadow shadows[6];
            layout(binding = 0) uniform sampler plain;
            layout(binding = 1) uniform texture2D all[];
            layout(binding = 2, rgba16f) writeonly uniform image3D volume;
            layout(binding = 3) uniform usamplerBuffer texels;
            layout(binding = 4, r32i) uniform iimageBuffer counts;
            layout(binding = 5) uniform Frame { float time; };
            layout(binding = 6) readonly buffer Lights { vec4 colors[]; } lights;
            layout(binding = 7, input_attachment_index = 2) uniform subpassInputMS previous;
            layout(binding = 8) uniform accelerationStructureEXT scene;
            layout(location = 0) out vec4 color;
            vec4 lit() { return texture(sampler2D(all[int(time)], plain), vec2(0)); }
            void main() { color = lit(); }""",
        )["resources"]
        self.assertEqual(
            rows(resources, "name", "set", "binding", "kind", "count", "access", "used"),
            [
                ("plain", 0, 0, "sampler", 1, "read", True),
                ("all", 0, 1, "sampled_image", 0, "read", True),
                ("volume", 0, 2, "storage_image", 1, "write", False),
                ("texels", 0, 3, "uniform_texel_buffer", 1, "read", False),
                ("counts", 0, 4, "storage_texel_buffer", 1, "read_write", False),
                ("Frame", 0, 5, "uniform_buffer", 1, "read", True),
                ("lights", 0, 6, "storage_buffer", 1, "read", False),
                ("previous", 0, 7, "input_attachment", 1, "read", False),
                ("scene", 0, 8, "acceleration_structure", 1, "read", False),
                ("shadows", 1, 0, "combined_image_sampler", 6, "read", False),
            ],
        )
        self.assertEqual(resources[2]["image"], {"dimension": "3d", "type": "float32", "format": "rgba16f"})
        self.assertEqual(resources[9]["image"], {"dimension": "2d", "type": "float32", "arrayed": True, "depth": True})
        self.assertEqual(resources[7]["input_attachment_index"], 2)

    def test_layouts_and_names_survive_optimisation(self):
        block = reflect(
            "a.comp",
            """
            struct S { float a, b; };
            layout(std140, binding = 0) buffer B { S s1[2][3]; S s2; layout(row_major) mat2x3 m; ivec3 tail[]; };
            void main() { s2.a = 1; }""",
            "--target",
            "vulkan1.0",
            "--optimize=speed",
            "--debug-info=none",
        )["resources"][0]
        self.assertEqual(rows([block], "name", "kind", "size"), [("B", "storage_buffer", 160)])
        self.assertEqual(
            rows(block["members"], "name", "offset", "size", "array", "array_strides"),
            [
                ("s1", 0, 96, [2, 3], [48, 16]),
                ("s2", 96, 8, None, None),
                ("m", 112, 48, None, None),
                ("tail", 160, 0, [0], [16]),
            ],
        )
        self.assertEqual(rows(block["members"][1]["members"], "name", "offset"), [("a", 0), ("b", 4)])
        self.assertEqual(
            rows(block["members"][2:3], "columns", "rows", "row_major", "matrix_stride"), [(2, 3, True, 16)]
        )

    def test_constants_references_and_workgroup(self):
        reflection = reflect(
            "a.comp",
            """
            #extension GL_EXT_buffer_reference : require
            layout(local_size_x = 8, local_size_y_id = 7, local_size_z = 2) in;
            layout(constant_id = 3) const int COUNT = -3;
            layout(constant_id = 1) const float SCALE = 0.25;
            layout(constant_id = 2) const bool FAST = true;
            layout(buffer_reference) buffer Node;
            layout(buffer_reference, std430) buffer Node { float value; Node next; };
            layout(push_constant) uniform Push { layout(offset = 16) Node head; float weights[2 - COUNT]; } push;
            void main() { if (FAST) push.head.next.value = SCALE; }""",
        )
        self.assertEqual((reflection["workgroup_size"], reflection["workgroup_size_ids"]), ([8, 1, 2], [None, 7, None]))
        self.assertEqual(
            rows(reflection["specialization_constants"][:3], "name", "id", "default"),
            [("SCALE", 1, 0.25), ("FAST", 2, True), ("COUNT", 3, -3)],
        )
        self.assertEqual(rows(reflection["push_constants"], "name", "offset", "size"), [("push", 16, 44)])
        self.assertEqual(
            rows(reflection["push_constants"][0]["members"], "type", "size", "referenced_type", "specialized"),
            [("reference", 8, 0, None), ("float32", 20, None, True)],
        )
        self.assertEqual(
            rows(reflection["referenced_types"][0]["members"], "name", "offset", "referenced_type"),
            [("value", 0, None), ("next", 8, 0)],
        )

    def test_lengths_that_are_computed_from_constants(self):
        steps = "".join(f"const int N{i + 1} = N{i} > 0 ? N{i} + 1 : N{i};" for i in range(40))
        block = reflect(
            "a.comp",
            f"""
            layout(constant_id = 0) const int N0 = 3;
            layout(constant_id = 1) const int M = -5;
            const ivec2 V = ivec2(N0, -M) * 2, W = V.yx;
            {steps}
            layout(binding = 0) buffer B {{ float a[V.x], b[W.x], c[N40], d[-(M / 2) + (M >> 1) * M]; }};
            void main() {{ a[0] = 1; }}""",
        )["resources"][0]
        self.assertEqual([member["array"] for member in block["members"]], [[6], [10], [43], [17]])

    def test_a_sampler_compares_in_a_function(self):
        resources = reflect(
            "a.frag",
            """
            layout(binding = 0) uniform sampler2DShadow shadows;
            layout(binding = 1) uniform sampler2D colors;
            layout(location = 0) out vec4 color;
            vec4 inner(sampler2D c, sampler2DShadow s) { return texture(c, vec2(0)) * texture(s, vec3(0)); }
            vec4 outer(sampler2DShadow s, sampler2D c) { return inner(c, s); }
            void main() { color = outer(shadows, colors); }""",
            "--target=dxil",
        )["resources"]
        self.assertEqual(
            [(item["name"], item["hlsl"]["type"]) for item in resources if item["kind"] == "sampler"],
            [("shadows_sampler", "SamplerComparisonState"), ("colors_sampler", "SamplerState")],
        )

    def test_stage_interface(self):
        reflection = reflect(
            "a.vert",
            """
            layout(location = 4, component = 2) in vec2 uv;
            layout(location = 0) in mat4 model;
            layout(location = 0) flat out uint id;
            layout(location = 1) out Varyings { mat3 frame; dvec4 wide; float last; } varyings;
            void main() { gl_Position = model[gl_VertexIndex]; }""",
        )
        self.assertEqual(rows([reflection], "entry", "stage", "workgroup_size"), [("main", "vertex", None)])
        self.assertEqual(
            rows(reflection["inputs"], "name", "location", "component"), [("model", 0, None), ("uv", 4, 2)]
        )
        self.assertEqual(
            rows(reflection["outputs"], "name", "location", "flat"), [("id", 0, True), ("varyings", 1, None)]
        )
        self.assertEqual(rows(reflection["outputs"][1]["members"], "location"), [(1,), (4,), (6,)])
        self.assertEqual(rows(reflection["builtin_inputs"], "builtin"), [("VertexIndex",)])
        self.assertEqual(rows(reflection["builtin_outputs"][:1], "name", "builtin"), [("gl_Position", "Position")])


class Hlsl(unittest.TestCase):
    SOURCE = """
        cbuffer C : register(b3, space2) { float3x3 m; float f; row_major float2x4 wide; };
        RWStructuredBuffer<uint3> list : register(u1);
        struct Input { float4 place : SV_Position; nointerpolation float2 uv : TEXCOORD3; };
        float4 main(Input input) : SV_Target1 { list[list.IncrementCounter()] = m[0]; return wide[1] * f * input.uv.x * input.place; }"""

    def test_names_semantics_registers_and_counters(self):
        reflection = reflect("a_ps.hlsl", self.SOURCE)
        resources = {item["name"]: item for item in reflection["resources"]}
        self.assertEqual(resources["C"]["hlsl"], {"type": "cbuffer", "register_class": "b", "register": 3, "space": 2})
        self.assertEqual(resources["list"]["hlsl"]["type"], "RWStructuredBuffer")
        counter = resources["list"]["counter"]
        self.assertEqual(counter["binding"], resources[counter["name"]]["binding"])
        self.assertEqual(
            rows(reflection["inputs"], "name", "semantic", "semantic_index", "flat"),
            [("input.uv", "TEXCOORD", 3, True)],
        )
        self.assertEqual(rows(reflection["outputs"], "semantic", "location"), [("SV_Target", 1)])
        self.assertEqual(rows(reflection["builtin_inputs"], "builtin", "semantic"), [("FragCoord", "SV_Position")])

    def test_each_layout_in_the_terms_of_hlsl(self):
        for layout, offset, stride in ("default", 48, 16), ("dx", 44, 12):
            resources = {
                item["name"]: item for item in reflect("a_ps.hlsl", self.SOURCE, f"--layout={layout}")["resources"]
            }
            self.assertEqual(
                rows(resources["C"]["members"][:2], "name", "offset", "size"), [("m", 0, offset), ("f", offset, 4)]
            )
            self.assertEqual(
                rows(resources["C"]["members"][::2], "rows", "columns", "row_major"), [(3, 3, False), (2, 4, True)]
            )
            self.assertEqual(resources["list"]["members"][0]["array_strides"], [stride])


class Modules(unittest.TestCase):
    @staticmethod
    def module(head, declarations="", functions=("main",)):
        return (
            f"OpCapability Shader\nOpMemoryModel Logical GLSL450\n{head}\n%void = OpTypeVoid\n%type = OpTypeFunction %void\n"
            f"%uint = OpTypeInt 32 0\n{declarations}\n"
        ) + "".join(f"%{name} = OpFunction %void None %type\n%{name}_ = OpLabel\nOpReturn\nOpFunctionEnd\n" for name in functions)

    def test_the_stage_chooses_among_entry_points_of_one_name(self):
        head = 'OpEntryPoint Vertex %v "go"\nOpEntryPoint Fragment %f "go"\nOpExecutionMode %f OriginUpperLeft'
        source = self.module(head, functions="vf")
        for target in "vulkan1.2", "msl":
            for stage in "vertex", "fragment":
                self.assertEqual(reflect("a.spvasm", source, "--entry=go", "--stage", stage, "--target", target)["stage"], stage)
        with self.assertRaisesRegex(Refused, "a.spvasm: error: the module has no entry point 'stop'"):
            reflect("a.spvasm", source, "--entry=stop", "--target=msl")

    def test_a_workgroup_size_from_a_changed_composite(self):
        source = self.module(
            'OpEntryPoint GLCompute %main "main"\nOpExecutionModeId %main LocalSizeId %x %y %two',
            """%two = OpSpecConstant %uint 2\n%nine = OpConstant %uint 9\n%pair = OpTypeVector %uint 2
            %holder = OpTypeStruct %uint %pair\n%twos = OpSpecConstantComposite %pair %two %two
            %old = OpSpecConstantComposite %holder %two %twos\n%new = OpSpecConstantOp %holder CompositeInsert %nine %old 1 0
            %x = OpSpecConstantOp %uint CompositeExtract %new 1 0\n%y = OpSpecConstantOp %uint CompositeExtract %new 1 1""",
        )
        self.assertEqual(reflect("a.spvasm", source, "--target=vulkan1.3")["workgroup_size"], [9, 2, 2])

    def test_the_reflection_of_msl_is_within_the_limit_on_memory(self):
        depth = 14
        head = 'OpEntryPoint GLCompute %main "main"\nOpExecutionMode %main LocalSize 1 1 1\n'
        head += f'OpName %s1 "{"w" * 250000}"\nOpDecorate %s{depth} Block\nOpDecorate %block DescriptorSet 0\nOpDecorate %block Binding 0\n'
        head += "".join(f"OpMemberDecorate %s{i} 0 Offset 0\nOpMemberDecorate %s{i} 1 Offset {8 << i}\n" for i in range(1, depth + 1))
        types = "%s0 = OpTypeVector %uint 4\n" + "".join(f"%s{i + 1} = OpTypeStruct %s{i} %s{i}\n" for i in range(depth))
        source = self.module(head, types + f"%pointer = OpTypePointer Uniform %s{depth}\n%block = OpVariable %pointer Uniform")
        with self.assertRaisesRegex(Refused, "limit of 1024 MiB"):
            reflect("a.spvasm", source, "--target=msl")


class Headers(unittest.TestCase):
    def test_a_member_may_be_named_like_a_limit_of_stdint(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.comp").write_text("#version 450\nlayout(binding = 0) uniform B { uint SIZE_MAX, INT8_MIN; };\nvoid main() {}")
            Path(folder, "kiln.ini").write_text("[shader a]\nsource = a.comp\nheaders = on")
            Path(folder, "a.c").write_text('#include "build/shaders/include/a.h"\na_B b = {.SIZE_MAX_ = 1, .INT8_MIN_ = 2};\n')
            for command in [os.environ["KILN"], "build", "--no-cache"], ["cc", "-fsyntax-only", "a.c"]:
                self.assertEqual(subprocess.run(command, cwd=folder).returncode, 0)


class Remaps(unittest.TestCase):
    def test_an_array_of_a_computed_length_takes_its_default(self):
        source = """
            layout(constant_id = 0) const int N = 3;
            layout(binding = 0) uniform sampler2D maps[N * 2];
            layout(binding = 1) uniform sampler2D last;
            layout(location = 0) out vec4 color;
            void main() { color = texture(maps[1], vec2(0)) + texture(last, vec2(0)); }"""
        self.assertEqual(rows(reflect("a.frag", source, "--target=essl")["remap"], "name", "index"), [("maps", 0), ("last", 6)])

    def test_resources_that_share_a_binding_keep_their_names(self):
        source = """
            Texture2D zebra : register(t0); SamplerState smooth : register(s0); cbuffer Frame : register(b0) { float4 tint; };
            RWTexture2D<float4> marks : register(u0); [[vk::binding(0)]] Texture3D apple;
            float4 main() : SV_Target { marks[uint2(0, 0)] = apple.Sample(smooth, 0); return zebra.Sample(smooth, 0) * tint; }"""
        for target in "msl", "essl":
            named, stripped = (
                reflect("a_ps.hlsl", source, "--checked-bindings=off", "--target", target, "--debug-info", level)["remap"]
                for level in ("lines", "none")
            )
            self.assertEqual({item["name"] for item in named} - {"smooth"}, {"zebra", "Frame", "marks", "apple"})
            self.assertEqual(stripped, named)

    def test_no_buffer_shares_an_index_with_the_lengths(self):
        def source(count):
            blocks = "".join(f"layout(binding = {i}) buffer B{i} {{ uint a{i}[]; }};" for i in range(count))
            return blocks + "void main() {" + "".join(f"a{i}[0] = a0.length();" for i in range(count)) + "}"

        self.assertEqual([item["index"] for item in reflect("a.comp", source(25), "--target=msl")["remap"]], list(range(26)))
        with self.assertRaisesRegex(Refused, "'B25' has the buffer slot 25"):
            reflect("a.comp", source(26), "--target=msl")


if __name__ == "__main__":
    unittest.main()
