"""What GLSL and SPIR-V can say and HLSL cannot."""

import re
import unittest

from containers import Container, DxilTest

WORD = "layout(binding = 0) buffer B { uint word; };"
VOID_FUNCTION = "%void = OpTypeVoid\n%function = OpTypeFunction %void\n"


def glsl(extensions: str, text: str) -> str:
    """`text` starts at line 1."""
    lines = "".join(f"#extension GL_{name} : require\n" for name in extensions.split())
    return f"#version 460\n{lines}#line 1\n{text}"


def empty_function(name: str) -> str:
    return f"%{name} = OpFunction %void None %function\n%{name}_start = OpLabel\nOpReturn\nOpFunctionEnd\n"


class Vulkan(DxilTest):
    def refused(self, name: str, source: str) -> str:
        self.write(name, source)
        return self.kiln("compile", name, "--target", "dxil", "-o", "a.dxil", status=1)

    def assemble(self, text: str) -> None:
        self.write("a.spvasm", text)
        self.run_program("spirv-as", "--target-env", "vulkan1.2", "a.spvasm", "-o", "a.spv")

    def lowered(self, *words: str) -> Container:
        self.kiln("compile", "a.spv", "--target", "dxil", *words, "-o", "a.dxil")
        return self.container("a.dxil")

    def test_the_threads_clear_shared_memory_that_has_an_initializer(self):
        container = self.compile_file("a.comp", glsl("EXT_null_initializer", WORD + """
            layout(local_size_x = 4, local_size_y = 2) in;
            shared uint sum = {}, counts[20] = {}, other;
            void main() { word = sum + counts[word] + other; }"""))
        before, after = container.text.split("call void @dx.op.barrier(i32 80, i32 9)")
        self.assertEqual(before.count("store i32 0"), 1 + 3)
        self.assertEqual(re.findall(r"add i32 %\d+, (\d+)", before), ["8", "16"])
        self.assertEqual([call[2] for call in container.calls("binary")], ["19"])
        self.assertEqual((before.count("load i32"), after.count("load i32")), (0, 3))

    def test_an_output_starts_with_its_initializer(self):
        self.assemble("""OpCapability Shader
            OpMemoryModel Logical GLSL450
            OpEntryPoint Vertex %main "main" %out %size
            OpDecorate %out Location 0
            OpDecorate %size BuiltIn PointSize
            %float = OpTypeFloat 32
            %pointer = OpTypePointer Output %float
            %seven = OpConstant %float 7
            %zero = OpConstantNull %float
            %out = OpVariable %pointer Output %seven
            %size = OpVariable %pointer Output %zero
            """ + VOID_FUNCTION + empty_function("main"))
        self.assertEqual([call[4] for call in self.lowered().calls("storeOutput")], ["7.000000e+00"])

    def test_a_block_of_built_ins_starts_with_its_initializer(self):
        self.assemble("""OpCapability Shader
            OpMemoryModel Logical GLSL450
            OpEntryPoint Vertex %main "main" %out
            OpDecorate %block Block
            OpMemberDecorate %block 0 BuiltIn Position
            OpMemberDecorate %block 1 BuiltIn PointSize
            %float = OpTypeFloat 32
            %vector = OpTypeVector %float 4
            %block = OpTypeStruct %vector %float
            %pointer = OpTypePointer Output %block
            %one = OpConstant %float 1
            %seven = OpConstant %float 7
            %position = OpConstantComposite %vector %seven %seven %seven %one
            %start = OpConstantComposite %block %position %one
            %out = OpVariable %pointer Output %start
            """ + VOID_FUNCTION + empty_function("main"))
        self.assertEqual([float(call[4]) for call in self.lowered().calls("storeOutput")], [7, 7, 7, 1])

    def test_the_order_of_entry_points_does_not_matter(self):
        entries = ['OpEntryPoint RayGenerationKHR %rays "rays"', 'OpEntryPoint GLCompute %sum "sum"']
        for first, second in (entries, entries[::-1]):
            self.assemble(f"""OpCapability RayTracingKHR
                OpExtension "SPV_KHR_ray_tracing"
                OpMemoryModel Logical GLSL450
                {first}
                {second}
                OpExecutionMode %sum LocalSize 1 1 1
                """ + VOID_FUNCTION + empty_function("rays") + empty_function("sum"))
            self.assertEqual(self.lowered("--entry", "rays").metadata("dx.shaderModel"), [["lib", 6, 3]])
            self.assertEqual(self.lowered("--entry", "sum").metadata("dx.shaderModel"), [["cs", 6, 0]])
            self.assertIn("no entry point 'other'",
                          self.kiln("compile", "a.spv", "--target", "dxil", "--entry", "other", "-o", "a.dxil", status=1))

    def test_an_exponent_has_its_own_width(self):
        container = self.compile_file("a.comp", glsl("AMD_gpu_shader_int16 AMD_gpu_shader_half_float", """
            layout(binding = 0) buffer B { float16_t number; int16_t exponent; };
            void main() { number = frexp(number, exponent); }"""))
        self.assertEqual(set(re.findall(r"rawBufferStore\.(\w+)", container.text)), {"f16", "i16"})

    def test_an_index_that_turns_out_constant_stays_in_its_array(self):
        text = self.compile_file("a.comp", glsl("", WORD + """
            shared uint common_words[4];
            void main() {
                uint own[4];
                int far = 7;
                own[word] = 1, own[far] = word, common_words[far] = word, common_words[-far] = 2;
                word = common_words[word] + own[word];
            }""")).text
        self.assertNotRegex(text, r"getelementptr.*i32 -?(7|28)\b")

    def test_a_bias_that_turns_out_constant_is_clamped(self):
        container = self.compile_file("a.frag", glsl("", """layout(binding = 0) uniform sampler2D image;
            layout(location = 0) out vec4 color;
            void main() { float bias = -20; color = texture(image, gl_FragCoord.xy, bias); }"""))
        self.assertEqual(container.calls("sampleBias")[0][10], "-1.600000e+01")

    def test_an_index_past_a_resource_counts_only_where_it_is_reached(self):
        source = glsl("", """layout(constant_id = 0) const int N = 4;
            layout(binding = 0) uniform sampler2D images[4];
            layout(binding = 1) uniform U { vec4 rows[4]; };
            layout(location = 0) out vec4 color;
            void main() {
                int last = N;
                color = texture(images[0], rows[0].xy);
                if (REACHED) color += ACCESS;
            }""")
        for access, message in [("texture(images[N], color.xy)", "the index 4 is outside"), ("rows[N]", "past the end"),
                                ("texture(images[last], color.xy)", "the index 4 is outside"), ("rows[last]", "past the end")]:
            with self.subTest(access):
                text = source.replace("ACCESS", access)
                self.assertEqual(len(self.compile_file("a.frag", text.replace("REACHED", "N < 4")).calls("sample")), 1)
                self.assertRegex(self.refused("a.frag", text.replace("REACHED", "N == 4")), rf"a\.frag:8.*{message}")

    def test_refusals_have_their_place(self):
        reference = "layout(buffer_reference) buffer R { uint word; };"
        for extensions, declarations, body, message in [
                ("EXT_shared_memory_block", WORD + "shared A { uint a; }; shared C { float c; };", "c = 1; word = a;",
                 "shared blocks that lie in the same memory"),
                ("EXT_buffer_reference EXT_buffer_reference_uvec2", reference + WORD, "word = R(uvec2(word)).word;",
                 "pointers to buffers"),
                ("EXT_buffer_reference ARB_gpu_shader_int64", reference + "layout(binding = 0) buffer B { uint64_t at; };",
                 "R r = R(at); at = uint64_t(r) + 1;", "pointers to buffers"),
                ("EXT_shader_explicit_arithmetic_types", WORD + "void first() { word *= 2; }", "first(); word = unpack8(word).y;",
                 "8-bit integers"),
                ("", "layout(binding = 0) buffer B { float a[50000000], b[50000000]; };", "a = b;", "the limit of 500000")]:
            with self.subTest(body):
                source = glsl(extensions, f"{declarations}\nvoid main() {{\n{body} }}")
                self.assertRegex(self.refused("a.comp", source), rf"a\.comp:3.*{message}")

    def test_an_input_of_each_vertex_is_an_array(self):
        self.write("a.geom", glsl("", """layout(points) in;
            layout(points, max_vertices = 1) out;
            void main() { gl_Position = vec4(gl_PrimitiveIDIn); EmitVertex(); }"""))
        text = self.kiln("compile", "a.geom", "--emit=spirv-text", "-o", "-").replace("BuiltIn PrimitiveId", "Location 0")
        self.assertIn("'gl_PrimitiveIDIn' must be an array", self.refused("a.spvasm", text))

    def test_a_rectangle_texture_is_refused(self):
        source = glsl("", """layout(binding = 0) uniform sampler2DRect image; layout(location = 0) out vec4 color;
            void main() { color = texture(image, gl_FragCoord.xy); }""")
        self.assertRegex(self.refused("a.frag", source), r"a\.frag:2.*no resource like 'image'")

    def test_ray_queries_count_towards_the_limit_of_copies(self):
        source = glsl("EXT_ray_query", WORD + "void main() { rayQueryEXT all[50000000]; rayQueryProceedEXT(all[word]); }")
        self.assertIn("the limit of 500000", self.refused("a.comp", source))


if __name__ == "__main__":
    unittest.main()
