"""Config files of ShaderMake. The expected values are what ShaderMake tells DXC."""

import re
import unittest

from harness import ProjectTest, hlsl


class ShaderMake(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("a.hlsl", hlsl("Q"))

    def plan(self, config, keys=""):
        self.write("a.cfg", config)
        self.write("kiln.ini", f"[shader a]\nimport = a.cfg\n{keys}\n")
        return self.jobs()

    def modules(self, config, keys=""):
        jobs = self.plan(config, keys)
        self.kiln("build")
        return [self.disassembly(job["output"]) for job in jobs]

    def options(self, config, keys=""):
        return [job["options"] for job in self.plan(config, keys)]

    def test_only_the_first_eight_spaces_are_shifted(self):
        self.write("a.hlsl", "Buffer<uint> low : register(t1, space7), high : register(t1, space8);\n" +
                   hlsl("low[0] + high[0]"))
        self.assertRegex(self.modules("a.hlsl -T cs")[0], r"(?s)%low Binding 201\n.*%high Binding 1\n")

    def test_the_last_define_on_dxcs_command_line_wins(self):
        for line, keys, values in (("-D Q={3,4}", "define = Q=5", ["5", "5"]), ("-D Q=3 -D Q=4", "", ["4"]),
                                   ("-D Q=3", "option.Q = 5, 6", ["5", "6"]),
                                   ('-D Q=3 --compilerOptionsSPIRV "-D Q=7"', "define = Q=5", ["7"])):
            modules = self.modules("a.hlsl -T cs " + line, keys)
            self.assertEqual([re.search(r"OpStore \S+ %uint_(\d+)", text)[1] for text in modules], values, line)
        self.assertEqual(self.options("a.hlsl -T cs -D Q={3,4}", "define = Q=5"), [{"Q": "3"}, {"Q": "4"}])

    def test_a_permutation_that_two_lines_make_is_one_job(self):
        self.assertEqual(self.options("a.hlsl -T cs -D Q={1,2} -D R\n./a.hlsl -T cs -D R -D Q={2,3,3}"),
                         [{"Q": value, "R": "1"} for value in "123"])
        self.write("a.cfg", "a.hlsl -T cs\na.hlsl -T cs -O0")
        self.assertIn("both write", self.kiln("list", status=1))

    def test_ifdef_compares_whole_defines(self):
        config = "".join(f"#ifdef {name}\na.hlsl -T cs -D Q={index}\n#endif// {name}\n"
                         for index, name in enumerate(("F", "G", "F=0", "H", "__spirv__")))
        self.assertEqual(self.options(config, "define = F=0, G, H=1"), [{"Q": "1"}, {"Q": "2"}])
        self.assertEqual(self.options("#if 0\n# any text\n#else\na.hlsl -T cs"), [{}])

    def test_lists_keep_the_spaces_between_words(self):
        self.assertEqual(self.options("a.hlsl -T cs{, -D A} {-D B ,}-D C={0, -1}")[::3],
                         [{"B": "1", "C": "0"}, {"C": "-1"}, {"A": "1", "C": "0"}])
        self.write("a.cfg", "a.hlsl -T cs -D A={0,1")
        self.assertIn("a.cfg:1:1: error: a list is not closed", self.kiln("list", status=1))

    def test_16_bit_types_follow_the_model(self):
        self.write("a.hlsl", hlsl("sizeof(half)"))
        for line, keys, size in (("-m 6_10", "", 2), ("-m 6_1", "", 4), ("", "shader_model = 6.0", 4),
                                 ("-m 6_2", "shader_model = 6.0", 2), ("-m 6_2", "16bit_types = off", 4)):
            self.assertRegex(self.modules("a.hlsl -T cs " + line, keys)[0], rf"OpStore \S+ %uint_{size}")

    def test_what_a_line_adds_to_the_command(self):
        job, = self.plan('a.hlsl -T cs -O4 --compilerOptionsSPIRV "-E other -fspv-extension=SPV_EXT_mesh_shader"',
                         "optimize = none")
        self.assertEqual(job["entry"], "other")
        self.assertRegex(job["command"], "--optimize=default.*--extension=KHR.*--extension=SPV_EXT_mesh_shader")


if __name__ == "__main__":
    unittest.main()
