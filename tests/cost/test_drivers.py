"""Other drivers than RADV, and drivers that fail, through fake_vulkan.c."""

import unittest

from costing import FIGURES, STATISTICS, CostTest, busy
from harness import assembly

NAMES = {
    "VGPRs=1;SGPRs=2;Spilled VGPRs=1;Spilled SGPRs=2;Scratch size=4;LDS size=5;Subgroups per SIMD=6;Instructions=7;"
    "Code size=8": [1, 2, 3, 4, 5, 6, 7, 8],
    "numUsedVgprs=1;numUsedSgprs=2;ldsSizePerLocalWorkGroup=9;ldsUsageSizeInBytes=5;scratchMemUsageInBytes=4":
        [1, 2, None, 4, 5, None, None, None],
    f"Register Count=1;Binary Size=8;Stack Size=9;Local Memory Size={2**36 + 4};Shared Memory Size=5":
        [1, None, None, 4, 5, None, None, 8],
    "Instruction count=7;Code Size=8;Number of GPRs=1;SLM Size=4;Shared size=5": [1, None, None, 4, 5, None, 7, 8],
    "Instruction Count=7;Spill Count=3;Fill Count=9;Scratch Memory Size=4;Workgroup Memory Size=5":
        [None, None, 3, 4, 5, None, 7, None],
    "VGPRs=9;Subgroups per SIMD=8;Instructions=1|VGPRs=3;Subgroups per SIMD=4;Instructions=2":
        [9, None, None, None, None, 4, 2, None],
}
EXTENSIONS = {
    "VK_KHR_ray_query": "", "VK_EXT_mesh_shader": "", "VK_KHR_fragment_shading_rate": "",
    "VK_KHR_fragment_shader_barycentric": "", "VK_EXT_fragment_shader_interlock": "", "VK_KHR_shader_clock": "",
    "VK_EXT_shader_atomic_float": "SPV_EXT_shader_atomic_float_add",
    "VK_EXT_shader_atomic_float2": "SPV_EXT_shader_atomic_float_min_max",
    "VK_EXT_shader_image_atomic_int64": "SPV_EXT_shader_image_int64", "VK_KHR_workgroup_memory_explicit_layout": "",
    "VK_NV_compute_shader_derivatives": "", "VK_EXT_shader_stencil_export": "",
    "VK_EXT_post_depth_coverage": "SPV_KHR_post_depth_coverage",
    "VK_EXT_conservative_rasterization": "SPV_EXT_fragment_fully_covered", "VK_EXT_shader_viewport_index_layer": "",
    "VK_EXT_shader_subgroup_ballot": "SPV_KHR_shader_ballot", "VK_EXT_shader_subgroup_vote": "SPV_KHR_subgroup_vote",
}
CAPABILITIES = "Float64 Int64 Int16 SparseResidency StorageInputOutput16 Float16 Int8 Int64Atomics".split()


class DriversTest(CostTest):
    def setUp(self):
        super().setUp()
        self.use_fake_driver()
        self.use_busy_shader("2")

    def compiled(self) -> list[str]:
        return (self.fake / "log").read_text().split()

    def test_each_drivers_names(self):
        for statistics, figures in NAMES.items():
            with self.subTest(statistics):
                self.use_fake_driver(statistics=statistics)
                job, = self.costs("--no-cache")
                self.assertEqual([job[name] for name in FIGURES], figures)

    def test_raw_statistics_are_kept(self):
        self.use_fake_driver(statistics=f'A "b"=true;VGPRs=-3;Instructions=0.5;Hash={2**64 - 1}')
        job, = self.costs("--save", "saved")
        self.assertEqual(job["executables"][0]["statistics"], {'A "b"': True, "VGPRs": -3, "Instructions": 0.5, "Hash": 2**64 - 1})
        self.assertEqual({job[name] for name in FIGURES}, {None})
        self.assertEqual(self.cost().splitlines()[2].split()[:8], ["-"] * 8)
        self.cost("--baseline", "saved")
        self.assertIn("fake 1.0 gives no disassembly", self.cost("--disassemble", "busy", status=1))

    def test_the_choice_of_a_gpu(self):
        self.use_fake_driver(gpus="SID")
        self.assertEqual(self.costs()[0]["device"], "Fake Discrete")
        self.assertEqual(self.costs("--gpu", "integ")[0]["device"], "Fake Integrated")
        self.assertEqual(self.cost("--list-gpus"), "This machine's GPUs:\n  Fake Integrated\n  Fake Discrete\n")

    def test_with_no_driver_it_says_what_to_install(self):
        self.assertRegex(self.cost("--gpu", "vangogh", status=1), "no driver here compiles for 'vangogh'.*mesa-vulkan-drivers")
        for gpus, cause in ("S", "Fake Software gives no statistics"), ("", "finds no GPU"):
            self.use_fake_driver(gpus=gpus)
            self.assertRegex(self.cost(status=1), f"{cause}.*mesa-vulkan-drivers")
        self.environment["LD_LIBRARY_PATH"] = str(self.write("broken/libvulkan.so.1", "").parent)
        for words in ["cost"], ["cost", "--list-gpus"], ["watch", "--cost"]:
            self.assertRegex(self.kiln(*words, status=1), "cannot load libvulkan.so.1.*mesa-vulkan-drivers")
        self.assertIn("nothing to do", self.kiln("build"))

    def test_each_module_is_compiled_once_for_each_driver(self):
        self.write("kiln.ini", "[project]\noption.COUNT = 2, 3\n" + "".join(f"[shader {name}]\nsource = *.hlsl\n" for name in "ab"))
        self.assertIn("4 of 4 jobs: 2 distinct modules, 0 from the cache", self.cost())
        self.kiln("clean")
        self.assertIn("2 from the cache", self.cost())
        self.assertEqual(len(self.compiled()), 2)
        self.use_fake_driver(build="next", statistics="VGPRs=16")
        self.assertEqual({job["registers"] for job in self.costs()}, {16})
        for entry in self.cache_entries():
            entry.write_bytes(entry.read_bytes()[:-1])
        self.assertEqual({job["registers"] for job in self.costs()}, {16})
        self.assertEqual(len(self.compiled()), 6)

    def test_a_failure_costs_one_job(self):
        entries = ["first", "crash", "second", "hang", "refuse", "third"]
        self.write("busy_cs.hlsl", "".join(f"[numthreads(1, 1, 1)] void {entry}() {{}}\n" for entry in entries))
        self.write("kiln.ini", f"[shader busy]\nsource = busy_cs.hlsl\ncompute = {', '.join(entries)}")
        self.kiln("build")
        self.environment["KILN_TIME_LIMIT"] = "3"
        said = self.cost("-j", "1", "--save", "saved", status=1)
        self.assertIn("measured 3 of 6 jobs", said)
        for entry, cause in ("crash", "driver was ended by signal"), ("hang", "longer than the limit"), ("refuse", "refuses"):
            self.assertRegex(said, rf"error: cannot measure busy: busy_cs.hlsl \(.*compute {entry}\): .*{cause}")
        self.assertEqual(self.read("saved").count(b'"status":"failed"'), 3)
        self.cost(status=1)
        self.assertCountEqual(self.compiled(), [*entries, "crash", "hang", "refuse"])

    def test_what_the_gpu_lacks_is_named(self):
        heads = {name: f'OpExtension "{spirv or name.replace("VK", "SPV")}"' for name, spirv in EXTENSIONS.items()}
        heads.update({name: f"OpCapability {name}" for name in CAPABILITIES})
        for name, head in heads.items():
            self.write(f"{name}.spvasm", assembly().replace("OpMemoryModel", f"{head}\nOpMemoryModel"))
        self.write("kiln.ini", "[shader all]\nsource = *.spvasm\nvalidate = off")
        self.assertEqual({job["source"]: job["reason"].split(",")[0].split()[-1] for job in self.costs()},
                         {f"{name}.spvasm": name for name in heads})
        offered = [STATISTICS, "VK_EXT_transform_feedback", "VK_KHR_deferred_host_operations", "VK_KHR_acceleration_structure", *EXTENSIONS]
        self.use_fake_driver(build="next", features="all", extensions=" ".join([*offered, "VK_KHR_swapchain"]))
        self.assertEqual({job["status"] for job in self.costs()}, {"measured"})
        self.assertEqual(set((self.fake / "extensions").read_text().split()), set(offered))

    def test_what_is_beyond_the_gpus_limits(self):
        buffers = "".join(f"RWBuffer<uint> b{i} : register(u0, space{i});" for i in range(5))
        self.write("sets_cs.hlsl", buffers + "[numthreads(1, 1, 1)] void main() { b0[0] = b1[0] = b2[0] = b3[0] = b4[0]; }")
        self.write("push_cs.hlsl", "struct P { float4 v[9]; }; [[vk::push_constant]] P p;" + busy("1").replace("+ 1;", "+ p.v[8];"))
        self.write("kiln.ini", "[shader a]\nsource = push_cs.hlsl, sets_cs.hlsl\n"
                               "[shader b]\nsource = busy_cs.hlsl\ndefine = COUNT=1\ntargets = vulkan1.3")
        self.assertEqual([job["reason"] for job in self.costs()],
                         ["it needs 144 bytes of push constants, and this GPU has 128", "it needs 5 descriptor sets, and this GPU has 4",
                          "it needs Vulkan 1.3, which the driver lacks for this GPU"])

    def test_sizes_at_and_beyond_the_gpus_limits(self):
        cases = [("comp", "layout(local_size_x = N) in; void main() {}", 128, "129 threads in a workgroup"),
                 ("comp", "shared struct { vec2 a; mat2 b; int c[2]; } s[N]; void main() { s[0].c[1] = 1; }", 512,
                  "16416 bytes of shared memory"),
                 ("vert", "layout(location = N) in dvec4 a; void main() { gl_Position = vec4(a); }", 14, "17 vertex attributes"),
                 ("vert", "layout(location = 0) out vec4 a[N]; void main() { a[0] = vec4(1); }", 32, "33 output locations"),
                 ("frag", "layout(location = N) in float a; void main() { gl_FragDepth = a; }", 31, "33 input locations"),
                 ("frag", "layout(location = N) out float a; void main() { a = 1; }", 3, "5 colour attachments")]
        for number, (stage, text, _, _) in enumerate(cases):
            self.write(f"{number}.{stage}", f"#version 450\n{text}")
        self.write("kiln.ini", "".join(f"[shader s{number}]\nsource = {number}.{stage}\noption.N = {most}, {most + 1}\n"
                                       for number, (stage, _, most, _) in enumerate(cases)))
        self.use_fake_driver(features="all")
        self.assertEqual([job["reason"] and job["reason"].split(",")[0] for job in self.costs()],
                         [None] * len(cases) + [f"it needs {case[3]}" for case in cases])

    def test_other_extensions_go_by_their_names(self):
        needs = {"SPV_NV_shader_sm_builtins": "VK_NV_shader_sm_builtins", "SPV_KHR_subgroup_rotate": "VK_KHR_shader_subgroup_rotate",
                 "SPV_KHR_compute_shader_derivatives": "VK_NV_compute_shader_derivatives",
                 "SPV_NV_compute_shader_derivatives": "VK_KHR_compute_shader_derivatives",
                 "SPV_KHR_ray_cull_mask": "VK_KHR_ray_tracing_maintenance1", "SPV_NV_shading_rate": "VK_NV_shading_rate_image",
                 "SPV_EXT_fragment_invocation_density": "VK_EXT_fragment_density_map",
                 "SPV_EXT_shader_atomic_float16_add": "VK_EXT_shader_atomic_float2",
                 "SPV_NV_shader_atomic_fp16_vector": "VK_NV_shader_atomic_float16_vector"}
        for name in *needs, "SPV_KHR_multiview":
            self.write(f"{name}.spvasm", assembly().replace("OpMemoryModel", f'OpExtension "{name}"\nOpMemoryModel'))
        self.write("kiln.ini", "[shader all]\nsource = *.spvasm\nvalidate = off")
        for name, need in needs.items():
            self.use_fake_driver(extensions=f"{STATISTICS} {need}")
            measured = {job["source"].removesuffix(".spvasm") for job in self.costs("--no-cache") if job["status"] == "measured"}
            self.assertEqual(measured, {name, "SPV_KHR_multiview"} | (needs.keys() & {need.replace("VK", "SPV")}))

    def test_every_module_that_a_driver_gets_is_valid(self):
        self.use_every_stage()
        self.use_fake_driver(features="all", extensions=" ".join([STATISTICS, *EXTENSIONS]))
        costs = self.costs()
        self.assertEqual({job["status"] for job in costs}, {"measured"})
        self.assertGreater(len(list(self.fake.glob("*.spv"))), 2 * len(costs))
        self.root = self.fake
        self.write("kiln.ini", "[shader all]\nsource = *.spv\ncheck_stages = off")
        self.kiln("build")


if __name__ == "__main__":
    unittest.main()
