"""LLVM IR as a source, and as an output."""

import json
import os
import re
import shutil
import unittest
from pathlib import Path

from harness import KILN, ProjectTest, glsl

PARTICLES = (Path(__file__).parent / "modules/particles.ll").read_text()
BUFFER = 'target("spirv.VulkanBuffer", [0 x i32], 12, 1)'


def module(body: str, head: str = "", stage: str = "compute") -> str:
    return f'{head}\ndefine void @main() "hlsl.shader"="{stage}" "hlsl.numthreads"="1,1,1" {{\n{body}\nret void\n}}\n'


# The back end ends the process on this.
FATAL = module(
    "%x = call i32 @llvm.get.rounding()\nstore i32 %x, ptr addrspace(3) @g", "@g = addrspace(3) global i32 undef"
)


def storing(*handles: tuple) -> str:
    """Stores to each buffer, given as its name, the intrinsic's ending, and that intrinsic's four numbers."""
    head = "".join(
        f'@{name} = private constant [2 x i8] c"{name}\\00"\n' for name in sorted({handle[0] for handle in handles})
    )
    body = "".join(
        f"%h{i} = call {BUFFER} @llvm.spv.resource.handlefrom{kind}({', '.join(f'i32 {n}' for n in numbers)}, ptr @{name})\n"
        f"%p{i} = call ptr addrspace(11) @llvm.spv.resource.getpointer({BUFFER} %h{i}, i32 0)\n"
        f"store i32 {i}, ptr addrspace(11) %p{i}\n"
        for i, (name, kind, *numbers) in enumerate(handles)
    )
    return module(body, head)


class Base(ProjectTest):
    def compile(self, name: str, source: str | bytes, *flags: str) -> tuple[str, dict]:
        self.write(name, source)
        self.kiln("compile", name, "-o", "out.spv", "--reflection", "out.json", *flags)
        return self.disassembly("out.spv"), json.loads(self.read("out.json"))

    def lift(self, name: str, source: str, *flags: str) -> str:
        self.write(name, source)
        return self.kiln("compile", name, "--emit", "llvm", "-o", "-", *flags)

    def refusal(self, name: str, source: str | bytes, *flags: str) -> str:
        self.write(name, source)
        message = self.kiln("compile", name, "-o", "refused", *flags, status=1)
        self.assertTrue(message.startswith(name + ":") and not (self.root / "refused").exists(), message)
        return message


class Source(Base):
    def test_implicit_bindings_follow_their_order_and_avoid_explicit_ones(self):
        source = storing(
            ("a", "implicitbinding", 7, 0, 1, 0),
            ("b", "implicitbinding", 2, 0, 3, 0),
            ("b", "implicitbinding", 2, 0, 3, 2),
            ("c", "binding", 0, 0, 4, 1),
            ("d", "binding", 0, 2, 1, 0),
            ("e", "implicitbinding", 9, 5, 1, 0),
        )
        resources = self.compile("a.ll", source)[1]["resources"]
        self.assertEqual(
            [(item["name"], item["set"], item["binding"], item["count"]) for item in resources],
            [("c", 0, 0, 4), ("b", 0, 1, 3), ("d", 0, 2, 1), ("a", 0, 3, 1), ("e", 5, 0, 1)],
        )
        text = self.lift("a.ll", source)
        self.assertNotIn("implicit", text)
        self.assertIn("(i32 0, i32 3, i32 1, i32 0, ptr @a)", text)
        self.assertIn(
            "in both set 0 and set 1",
            self.refusal("b.ll", storing(("a", "implicitbinding", 0, 0, 1, 0), ("b", "implicitbinding", 0, 1, 1, 0))),
        )

    def test_padding_names_and_wide_indices_need_no_capability(self):
        for target in "vulkan1.0", "vulkan1.3":
            code, reflection = self.compile("a.ll", PARTICLES, "--target", target)
            self.assertEqual(re.findall(r"OpCapability (\w+)", code), ["Shader"])
            self.assertEqual([member["offset"] for member in reflection["resources"][0]["members"]], [0, 16, 32])
            self.assertEqual(reflection["workgroup_size"], [64, 1, 1])

    def test_push_constants_inputs_and_outputs(self):
        reflection = self.compile(
            "a.ll",
            module(
                """
            %scale = load float, ptr addrspace(13) getelementptr (i8, ptr addrspace(13) @push, i64 8)
            %shade = load float, ptr addrspace(7) @SHADE0
            %product = fmul float %scale, %shade
            store float %product, ptr addrspace(8) @SV_Target1""",
                """
            %Push = type <{ <2 x i32>, float }>
            @push = external hidden addrspace(13) externally_initialized global %Push
            @SHADE0 = external hidden thread_local addrspace(7) externally_initialized constant float, !spirv.Decorations !{!{i32 30, i32 3}}
            @SV_Target1 = external hidden thread_local addrspace(8) global float, !spirv.Decorations !{!{i32 30, i32 1}}""",
                "pixel",
            ),
        )[1]
        push = reflection["push_constants"][0]
        self.assertEqual(
            (reflection["stage"], push["name"], push["size"], push["members"][1]["offset"]), ("fragment", "push", 12, 8)
        )
        self.assertEqual(
            [(item["name"], item["location"]) for item in reflection["inputs"] + reflection["outputs"]],
            [("SHADE0", 3), ("SV_Target1", 1)],
        )

    def test_unoptimised_ir_keeps_its_handles_in_globals(self):
        code, reflection = self.compile(
            "a.ll",
            module(
                "call void @start()\ncall void @work()",
                f"""
            %Buffer = type {{ {BUFFER} }}
            @list = internal global %Buffer poison
            @name = private constant [5 x i8] c"list\\00"
            define internal void @start() noinline optnone {{
              %handle = call {BUFFER} @llvm.spv.resource.handlefrombinding(i32 1, i32 2, i32 1, i32 0, ptr @name)
              store {BUFFER} %handle, ptr @list
              ret void
            }}
            define internal void @put(ptr %this, i32 %index) alwaysinline {{
              %slot = alloca ptr
              store ptr %this, ptr %slot
              %self = load ptr, ptr %slot
              %handle = load {BUFFER}, ptr %self
              %at = call ptr addrspace(11) @llvm.spv.resource.getpointer({BUFFER} %handle, i32 %index)
              store i32 7, ptr addrspace(11) %at
              ret void
            }}
            define internal void @work() {{
              call void @put(ptr @list, i32 0)
              call void @put(ptr @list, i32 1)
              ret void
            }}""",
            ),
        )
        self.assertEqual(
            [(item["name"], item["set"], item["binding"]) for item in reflection["resources"]], [("list", 1, 2)]
        )
        self.assertEqual(code.count("OpStore"), 2)

    def test_bitcode_and_saved_text_give_the_same(self):
        code = self.compile("a.ll", PARTICLES)[0]
        self.run_program(os.environ["LLVM_TOOLS"] + "/llvm-as", "a.ll")
        self.assertEqual(self.compile("a.bc", self.read("a.bc"))[0], code)
        self.assertEqual(self.compile("b.ll", PARTICLES.replace("\n", "\r\n").encode("utf-8-sig"))[0], code)
        self.refusal("cut.bc", self.read("a.bc")[:600])

    def test_entry_points_are_chosen(self):
        source = module("").replace("@main", "@first") + module("", stage="vertex").replace("@main", "@second")
        self.assertEqual(self.compile("a.ll", source, "--entry", "second")[1]["stage"], "vertex")
        self.assertEqual(len(self.compile("a.ll", source)[1]["entry_points"]), 2)
        self.assertIn("there is first (compute), second (vertex)", self.refusal("a.ll", source, "--entry", "third"))

    def test_bad_input_is_an_ordinary_error(self):
        self.assertRegex(self.refusal("a.ll", module("%x = add i32 1")), r"a.ll:4:1: error: expected")
        self.assertIn("does not dominate", self.refusal("a.ll", module("%x = add i32 %y, 1\n%y = add i32 %x, 1")))
        wide = storing(("a", "binding", 0, 0, 1, 0)).replace(
            "store i32 0",
            "%n = load i32, ptr addrspace(11) %p0\n"
            "%w = zext i32 %n to i128\n%s = mul i128 %w, %w\n%t = lshr i128 %s, 40\n%r = trunc i128 %t to i32\nstore i32 %r",
        )
        self.assertIn("not 1, 8, 16, 32 or 64 bits wide, in @main", self.refusal("a.ll", wide))
        self.assertIn("LLVM could not handle this module", self.refusal("a.ll", FATAL))
        self.assertIn("x86_64", self.refusal("a.ll", 'target triple = "x86_64-linux"' + module("")))
        self.assertIn("no entry point", self.refusal("a.ll", ""))


class Lifting(Base):
    def assertHas(self, text: str, *fragments: str):
        for fragment in fragments:
            self.assertRegex(text, re.escape(fragment).replace(r"\.\.\.", ".*"))

    def test_a_shader_follows_clang(self):
        self.assertHas(
            self.lift(
                "a_ps.hlsl",
                """
            Texture2D maps[] : register(t3, space1); SamplerState linear_ : register(s0);
            float4 main(float2 uv : TEXCOORD2, uint id : MATERIAL, min16float tint : TINT) : SV_Target {
                precise float exact = uv.x * uv.y;
                for (uint i = 0; i < id; i++) uv += ddx(uv) * WaveActiveSum(uv.x);
                return maps[NonUniformResourceIndex(id)].Sample(linear_, uv) * exact * (tint * tint);
            }""",
            ),
            "@TEXCOORD2 = external hidden thread_local addrspace(7) externally_initialized constant <2 x float>, !spirv.Decorations",
            "@SV_Target0 = external hidden thread_local addrspace(8) global <4 x float>",
            '"hlsl.shader"="pixel"',
            'call target("spirv.Image", float, 1, 2, 0, 0, 1, 0) @llvm.spv.resource.handlefrombinding...(i32 1, i32 3, i32 0, ',
            "@llvm.spv.resource.nonuniformindex",
            "@llvm.experimental.convergence.loop",
            '@llvm.spv.ddx..."convergencectrl"',
            '@llvm.spv.wave.reduce.sum..."convergencectrl"',
            '__spirv_ImageSampleImplicitLod_Rfloat4..."convergencectrl"',
            "= fmul float %...!spirv.Decorations",
            "!{i32 42}",
            "!{i32 0}",
            '!{!"Texture2D", !"t", i32 3, i32 1}',
        )

    def test_what_the_back_end_cannot_take_still_lifts(self):
        text = self.lift(
            "a.rchit",
            """#version 460
            #extension GL_EXT_ray_tracing : require
            #extension GL_EXT_buffer_reference : require
            layout(buffer_reference) buffer Colors { vec3 colors[]; };
            layout(shaderRecordEXT) buffer Record { Colors list; };
            layout(binding = 0) uniform accelerationStructureEXT scene;
            layout(location = 0) rayPayloadInEXT vec3 color;
            void main() { traceRayEXT(scene, 0, 255, 0, 0, 0, list.colors[gl_PrimitiveID], 0, color, 1, 0); }""",
        )
        self.assertHas(text, "__spirv_TraceRayKHR", "load <3 x float>, ptr addrspace(1)", '"closesthit"')
        self.assertIn("not supported: the closest_hit stage", self.refusal("b.ll", text))

    def test_a_length_that_can_be_specialized_is_fixed_with_a_warning(self):
        self.assertHas(
            self.lift(
                "a.comp", glsl("list[result]", "layout(constant_id = 4) const int N = 3; shared uint list[N * 2];")
            ),
            "warning: specialization constant 4 takes its default",
            "global [6 x i32]",
        )

    def test_a_conversion_keeps_its_rounding(self):
        self.write(
            "a.comp",
            """#version 460
            #extension GL_EXT_shader_16bit_storage : require
            layout(binding = 0) buffer Data { float wide; float16_t narrow; };
            void main() { narrow = float16_t(wide); }""",
        )
        text = self.kiln("compile", "a.comp", "--emit=spirv-text", "-o", "-")
        result = re.search(r"(%\w+) = OpFConvert", text)[1]
        self.write("b.ll", self.lift("a.spvasm", text.replace("OpDecorate", f"OpDecorate {result} FPRoundingMode RTZ\nOpDecorate", 1)))
        self.assertHas(self.kiln("compile", "b.ll", "--emit=spirv-text", "-o", "-"), "FPRoundingMode RTZ")

    def test_a_built_in_of_another_type_stays_a_variable(self):
        self.write("a.comp", glsl("gl_LocalInvocationIndex"))
        text = self.kiln("compile", "a.comp", "--emit=spirv-text", "-o", "-")
        self.write("a.spvasm", text.replace("BuiltIn LocalInvocationIndex", "BuiltIn LocalInvocationId"))
        self.assertHas(self.kiln("compile", "a.spvasm", "--target=llvm", "-o", "-"), "load i32, ptr addrspace(7)")

    KERNEL = """OpCapability Addresses\nOpCapability Kernel\nOpCapability Int64\nOpCapability ImageBasic\nOpCapability LiteralSampler\nEXTENSION
        %cl = OpExtInstImport "OpenCL.std"\nOpMemoryModel Physical64 OpenCL\nOpEntryPoint Kernel %blur "blur" %id
        OpExecutionMode %blur LocalSize 8 4 1\nOpDecorate %id BuiltIn GlobalInvocationId
        %void = OpTypeVoid\n%float = OpTypeFloat 32\n%long = OpTypeInt 64 0\n%v2 = OpTypeVector %float 2\n%v4 = OpTypeVector %float 4
        %l3 = OpTypeVector %long 3\n%in = OpTypePointer Input %l3\n%global = OpTypePointer CrossWorkgroup %float
        %image = OpTypeImage %void 2D 0 1 0 0 Unknown ReadOnly\n%sampler = OpTypeSampler\n%both = OpTypeSampledImage %image
        %literal = OpConstantSampler %sampler Repeat 1 Linear\n%zero = OpConstant %float 0\n%origin = OpConstantNull %v4
        %id = OpVariable %in Input\n%type = OpTypeFunction %void %image %global
        %blur = OpFunction %void None %type\n%picture = OpFunctionParameter %image\n%out = OpFunctionParameter %global\n%start = OpLabel
        %ids = OpLoad %l3 %id\n%x = OpCompositeExtract %long %ids 0\n%pair = OpSampledImage %both %picture %literal
        %texel = OpImageSampleExplicitLod %v4 %pair %origin Lod %zero\n%larger = OpExtInst %v4 %cl fmax %texel %origin
        %least = OpExtInst %long %cl u_min %x %x\n%done = OpExtInst %void %cl vstoren %larger %least %out\nOpReturn\nOpFunctionEnd"""

    def test_a_kernel_follows_the_translator(self):
        self.assertHas(
            self.lift("a.spvasm", self.KERNEL.replace("EXTENSION", ""), "--target", "spv1.2"),
            '"spir64-unknown-unknown"',
            'define spir_kernel void @blur(target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0) %0, ptr addrspace(1) %1)',
            "!reqd_work_group_size",
            "@__translate_sampler_initializer(i32 39)",
            "@_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0)",
            "@_Z12SampledImage20ocl_image2d_array_roPU3AS215__spirv_Sampler",
            "@_Z4fmaxDv4_fS_",
            "@_Z3minmm",
            "@_Z7vstore4Dv4_fmPU3AS1f",
        )
        self.assertIn(
            "SPV_INTEL_subgroups",
            self.refusal(
                "b.spvasm",
                self.KERNEL.replace("EXTENSION", 'OpExtension "SPV_INTEL_subgroups"'),
                "--target",
                "spv1.2",
                "--emit",
                "llvm",
            ),
        )


class Builds(Base):
    def test_many_modules_equal_those_compiled_alone(self):
        for index in range(40):  # the back end went wrong at its 33rd use in one process
            self.write(f"s/{index}.ll", PARTICLES.replace("64,1,1", f"{index + 1},1,1"))
        self.write("kiln.ini", "[shader s]\nsource = s/*.ll\n")
        self.kiln("build", "-j1")
        self.assertEqual(self.outputs(), self.compiled_alone())

    def test_a_crash_fails_one_job_and_an_edit_rebuilds_one(self):
        self.write("a.ll", FATAL)
        self.write("b.ll", PARTICLES)
        self.write("c.comp", glsl())
        self.write("kiln.ini", "[project]\ntargets = vulkan1.2, llvm\n[shader s]\nsource = *.ll, c.comp\n")
        self.assertIn("a.ll: error: LLVM could not handle", self.kiln("build", "-j1", status=1))
        self.assertEqual(len(self.outputs()), 8)
        self.write("a.ll", module(""))
        self.kiln("build")
        self.assertEqual(self.outputs(), self.compiled_alone())
        self.assertIn(b"define void @main()", self.read("build/shaders/llvm/s/c.comp.ll"))
        self.assertIn("b.ll", self.kiln("graph"))

    def test_llvm_is_not_needed_for_other_jobs(self):
        alone = shutil.copy(KILN, self.scratch)
        self.environment["PATH"] = os.path.dirname(shutil.which("ninja"))
        self.write("a.comp", glsl())
        self.write("kiln.ini", "[shader s]\nsource = a.comp\n")
        self.run_program(alone, "build")
        self.assertIn("kiln-llvm", self.run_program(alone, "compile", "a.comp", "--emit", "llvm", "-o", "-", status=1))
        self.assertNotIn("LLVM", self.run_program(shutil.which("ldd"), alone))


if __name__ == "__main__":
    unittest.main()
