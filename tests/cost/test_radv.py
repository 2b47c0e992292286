"""The figures of a real driver, and that the stand-ins keep them true."""

import re
import unittest

from costing import FIGURES, CostTest, busy


class RadvTest(CostTest):
    def test_more_live_values_cost_more_and_come_first(self):
        self.use_busy_shader("2, 24, 80")
        most, middle, least = costs = self.costs()
        self.assertEqual([job["options"]["COUNT"] for job in costs], ["80", "24", "2"])
        self.assertLess(least["registers"], 32)
        self.assertGreaterEqual(middle["registers"], 4 * 24)
        self.assertGreater(least["occupancy"], middle["occupancy"])
        self.assertLess(least["instructions"], middle["instructions"])
        self.assertEqual((middle["spills"], middle["scratch"]), (0, 0))
        self.assertGreaterEqual(most["spills"], 4 * 80 - 256)
        self.assertGreater(most["scratch"], 0)
        self.assertRegex(most["driver"], r"radv Mesa \d+\.\d+")
        self.assertIn("VANGOGH", most["device"])
        self.assertEqual(most["executables"][0]["statistics"]["VGPRs"], most["registers"])
        self.assertLessEqual(self.jobs()[0].items(), least.items())
        table = self.cost().splitlines()
        self.assertEqual(table[0], f"{most['device']}, {most['driver']}")
        self.assertEqual([row.split()[:8] for row in table[2:5]], [[str(job[name]) for name in FIGURES] for job in costs])
        self.assertIn("3 distinct modules, 3 from the cache", table[5])
        self.assertEqual(self.costs("--no-cache"), costs)

    def test_shared_memory_and_sorting(self):
        self.use_busy_shader("24", "[shader tile]\nsource = tile.comp")
        self.write("tile.comp", "#version 450\nlayout(local_size_x = 1024) in; shared uint tile[1024];\n"
                                "layout(binding = 0) buffer Data { uint data[]; };\n"
                                "void main() { uint i = gl_LocalInvocationIndex; tile[i] = data[i]; barrier();"
                                "data[i] = tile[1023 - i]; }")
        self.assertEqual([job["shared_memory"] for job in self.costs()], [0, 4096])
        self.assertEqual([job["shared_memory"] for job in self.costs("--sort", "shared_memory")], [4096, 0])
        self.assertEqual([job["shader"] for job in self.costs("tile")], ["tile"])
        self.assertIn("expected one of registers", self.cost("--sort", "speed", status=2))

    def test_every_stage_keeps_its_work(self):
        """Each wide job has 32 sines that only its partners keep alive."""
        self.use_every_stage()
        costs = self.costs()
        self.assertEqual([(job["source"], job["reason"]) for job in costs if job["status"] != "measured"], [])
        for stage in "vertex hull domain geometry fragment task mesh".split():
            with self.subTest(stage):
                self.assertGreaterEqual(self.cost("--disassemble", "hlsl", stage, "WIDE=1").count("v_sin_f32"), 32)
        merged = {job["stage"] for job in costs if len(job["executables"][0]["stages"]) > 1}
        self.assertEqual(merged, {"hull", "geometry"})
        self.assertRegex(self.cost(), r"hull hs, WIDE=1\) \*\n(?s:.*)\* with a stand-in")

    def test_state_keeps_what_a_pixel_shader_reads_and_writes(self):
        self.use_every_stage()
        code = self.cost("--disassemble", "glsl", "types.frag")
        self.assertEqual(set(re.findall(r"exp (mrt\w)", code)), {"mrt0", "mrt1", "mrtz"})

    def test_an_older_family_lacks_mesh_shaders_and_merges_no_stages(self):
        self.use_every_stage()
        self.gpu = ["--gpu", "Polaris10"]
        costs = self.costs("hlsl")
        self.assertEqual({job["stage"] for job in costs if job["status"] != "measured"}, {"task", "mesh"})
        self.assertIn("needs VK_EXT_mesh_shader", costs[-1]["reason"])
        self.assertNotIn("stand-in", self.cost("hlsl"))

    def test_families(self):
        self.use_busy_shader("2")
        self.environment["VK_DRIVER_FILES"] = str(self.scratch / "another_driver.json")
        families = re.findall(r"(?m)^  (\w+)$", self.kiln("cost", "--list-gpus"))
        self.assertLessEqual({"polaris10", "navi21", "vangogh"}, set(families))
        self.assertNotEqual(*(self.costs("--gpu", name)[0]["device"] for name in ("navi21", "vangogh")))
        self.assertIn(f"does not compile for 'navi99'; it has {', '.join(families)}", self.cost("--gpu", "navi99", status=1))
        self.assertIn("--list-gpus", self.cost("--gpu", "voodoo", status=1))

    def test_the_drivers_variables_are_in_the_key(self):
        self.use_busy_shader("2")
        self.assertEqual(self.costs()[0]["executables"][0]["subgroup_size"], 64)
        self.environment["RADV_PERFTEST"] = "cswave32"
        self.assertEqual(self.costs()[0]["executables"][0]["subgroup_size"], 32)

    def test_mesas_settings_are_in_the_key(self):
        option = "radv_enable_mrt_output_nan_fixup"
        self.write("a_ps.hlsl", "float4 main(float4 a : A) : SV_Target { return a; }")
        self.write("kiln.ini", "[shader a]\nsource = a_ps.hlsl")
        self.environment["HOME"] = str(self.root)
        plain = self.costs()[0]["instructions"]
        self.environment[option] = "true"
        self.assertGreater(self.costs()[0]["instructions"], plain)
        del self.environment[option]
        self.write(".drirc", f'<driconf><device><application name="all"><option name="{option}" value="true"/>'
                             "</application></device></driconf>")
        self.assertGreater(self.costs()[0]["instructions"], plain)

    def test_each_double_of_an_attribute_is_fetched(self):
        self.write("a.vert", "#version 450\nlayout(location = 0) in dvec4 a; void main() { gl_Position = vec4(a); }")
        self.write("kiln.ini", "[shader a]\nsource = a.vert")
        self.gpu = ["--gpu", "polaris10"]
        self.assertEqual(self.cost("--disassemble", "a").count("v_cvt_f32_f64"), 4)

    def test_a_module_as_the_source_costs_what_it_did(self):
        self.write("a_cs.hlsl", busy(4, "paint"))
        self.kiln("compile", "a_cs.hlsl", "--entry", "paint", "-o", "b.spv")
        self.write("kiln.ini", "[shader a]\nsource = a_cs.hlsl\nentry = paint\n[shader b]\nsource = b.spv")
        self.assertEqual(*([job[name] for name in FIGURES] for job in self.costs()))

    def test_what_cannot_be_measured_is_said(self):
        self.use_busy_shader("2", "targets = dxil, vulkan1.2\n[shader rays]\nsource = a.rmiss")
        self.write("a.rmiss", "#version 460\n#extension GL_EXT_ray_tracing : require\nvoid main() {}")
        _, dxil, rays = self.costs()
        for job, reason in (dxil, "its target is dxil"), (rays, "ray tracing"):
            self.assertEqual([job["status"], *(job[name] for name in FIGURES)], ["not measurable", *[None] * 8])
            self.assertIn(reason, job["reason"])
        self.assertRegex(self.cost(), r"not measured: its target is dxil.*\n  busy: busy_cs.hlsl(?s:.*)measured 1 of 3 jobs")

    def test_disassembly_needs_one_job(self):
        self.use_busy_shader("2, 3", "targets = dxil, vulkan1.2")
        self.assertRegex(self.cost("--disassemble", "busy", "COUNT=3"), r"\A; .*VANGOGH.*radv(?s:.*)s_endpgm")
        self.assertRegex(self.cost("--disassemble", "busy", status=1), r"2 jobs fit.*\n.*COUNT=2")
        self.assertIn("no job of 'busy' has 'COUNT=4'", self.cost("--disassemble", "busy", "COUNT=4", status=1))
        self.assertIn("its target is dxil", self.cost("--disassemble", "busy", "COUNT=2", "dxil", status=1))
        self.cost("--disassemble", status=2)

    def test_a_failed_build_gives_no_old_figures(self):
        self.use_busy_shader("2")
        self.cost()
        self.write("busy_cs.hlsl", "nonsense COUNT")
        self.assertEqual(self.costs(status=1), [])


if __name__ == "__main__":
    unittest.main()
