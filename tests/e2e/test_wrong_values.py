"""A wrong value in the manifest fails once, at its line, however many jobs would have it."""

import re
import unittest

from harness import ProjectTest, glsl, hlsl

DXIL = "targets = dxil\n"
OWN = "targets = own\n[target own]\nextension = .o\n"


class WrongValues(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        for name in "ab":
            self.write(f"{name}_cs.hlsl", hlsl("N"))
            self.write(f"{name}.comp", glsl("N"))

    def project(self, keys: str, sources: str = "*.hlsl") -> None:
        self.write("kiln.ini", f"[project]\noption.N = 1, 2\n{keys}\n"
                               f"[shader a]\nsource = {sources}\n[shader b]\nsource = {sources}\n")

    def assert_blames_last_line(self, command: str, keys: str, message: str, sources: str = "*.hlsl") -> None:
        with self.subTest(keys):
            self.project(keys, sources)
            errors = re.findall(r"(?m)^.*error: .*", self.kiln(command, status=1))
            self.assertEqual(len(errors), 1, errors)
            line = 3 + keys.count("\n")
            self.assertRegex(errors[0], rf"^kiln.ini:{line}:\d+: error: .*{message}")

    def test_values_that_are_wrong_in_themselves(self):
        for keys, message in (("optimizer_passes = --none-such", "none-such"), ("flags = -Oconfig=--none-such", "none-such"),
                              ("define = F(a, a)=1", "two parameters"), ("define = A=b##", "each side"),
                              ("option.defined = 0, 1", "name of a macro"), ("headers = on, off", "one value"),
                              ("root_signature_define = a b", "expected a name"), ("precise_output = 1", "expected a name"),
                              ("binding_table_define = a-b", "expected a name"), ("patch_size = 33", "at most 32"),
                              ("extension = spv", "SPIR-V extension"), ("compute = one two", "commas"), ("exclude = M", "neither an option"),
                              ("output = a.comp/out", "is a file")):
            self.assert_blames_last_line("list", keys, message)

    def test_values_that_do_not_fit_together(self):
        for keys, message in ((DXIL + "shader_model = 6.0\n16bit_types = on", "6.2"),
                              (DXIL + "denormals = ftz\nflags = -T cs_6_1", "6.2"),
                              (DXIL + "shader_model = 6.8\nvalidator_version = 1.5\nhlsl_version = 2018\n"
                                      "validator_version = 1.6", "validator 1.6"),
                              (DXIL + "shader_profile = lib_6_0", "6.3"), ("shader_profile = rootsig_1_1", "only for the target"),
                              ("hlsl_version = 2021\ndx9_compatibility = on", "HLSL 2016")):
            self.assert_blames_last_line("list", keys, message)
        self.assert_blames_last_line("list", "entry = other", "is 'main'", "*.comp")
        self.assert_blames_last_line("list", "glsl_version = 300es", "310es", "*.comp")
        self.assert_blames_last_line("list", "stage = library", "only HLSL", "*.comp")

    def test_a_stronger_section_may_mend_a_combination(self):
        self.project(DXIL + "shader_model = 6.0\n16bit_types = on\n[target dxil]\nshader_model = 6.2")
        self.kiln("build")

    def test_commands(self):
        for keys, message in (("compiler = cp", "must be a command"), ("compiler = cp {source} {output}", "no {defines}"),
                              ("compiler = glslc\nlayout = dx", "no flag for"),
                              ("compiler = dxc\ncompiler_flags = -MF rule.d", "remove the flag"),
                              (OWN + "compiler = cp {source} {output}", "no {defines}")):
            self.assert_blames_last_line("list", keys, message)

    def test_files_need_to_be_there_only_for_a_build(self):
        for keys, message in (("compiler = ./tools/dxc", "no such program"), ("force_include = made.h", "not found"),
                              (OWN + "input = dxil\ncompiler = ./pack {source} {output}", "no such program"),
                              (DXIL + "binding_table = made.csv", "no binding table")):
            self.assert_blames_last_line("build", keys, message)
            self.kiln("generate")
        self.write("made.csv", "ResourceName,Binding,Space\n")
        self.kiln("build")

    def test_the_other_shaders_are_still_built(self):
        self.write("kiln.ini", "[project]\ndefine = N\n[shader a]\nsource = a_cs.hlsl\nforce_include = made.h\n"
                               "[shader b]\nsource = b_cs.hlsl\n")
        self.kiln("build", "b")
        self.write("b_cs.hlsl", hlsl("N + 1"))
        self.assertEqual(self.count(self.kiln("build", status=1), "compiled"), 1)
        self.assertIn("kiln.ini:5:", self.run_program("ninja", "-C", "build/shaders", status=1))

    def test_an_option_of_a_stage_that_no_job_has(self):
        self.project("vertex.option.M = 1, 2")
        self.assertRegex(self.kiln("list"), "kiln.ini:3:.*warning: no job is of a stage")


if __name__ == "__main__":
    unittest.main()
