"""GLSL jobs share a compile only where glslang confirms that they are equal."""

import shutil
import unittest

from harness import ProjectTest, glsl

# Kiln's preprocessor takes the apostrophe for a quote. glslang sees a comment open, and so never the #else.
HIDDEN_FROM_GLSLANG = "#if 0\nit's /*\n#else\n{}\n// */\n#endif"


class GlslSharing(ProjectTest):
    def project(self, source: str, values: str = "0, 1, 2") -> None:
        self.write("a.comp", source)
        self.write("kiln.ini", f"[shader a]\nsource = a.comp\noption.N = {values}\noption.IDLE = 0, 1")

    def check_equals_alone(self, distinct: int) -> str:
        """In a cold build, and in one from the cache. Returns the first one's summary."""
        expected = self.compiled_alone()
        self.assertEqual(len({data for path, data in expected.items() if not path.endswith(".json")}), distinct)
        summaries = []
        for _ in range(2):
            shutil.rmtree(self.root / "build", ignore_errors=True)
            summaries.append(self.kiln("build", "-j1"))
            self.assertEqual(self.outputs(), expected)
        return summaries[0]

    def test_values_that_nothing_uses_are_compiled_once(self):
        self.project(glsl("7", "#define UNUSED N\n#if 0\nN\n#endif"), "0, low, -1, 0.5f, 0x1F, 2u, (1 + 2)")
        self.assertEqual(self.count(self.check_equals_alone(1), "compiled"), 1)

    def test_each_way_to_use_a_value_that_only_glslang_sees(self):
        hide = "#define V N\n" + HIDDEN_FROM_GLSLANG.format("#undef V\n#define V 1") + "\n"
        for head, value in (("", "V"),
                            ("#if V == 1\n#define R 5\n#elif V\n#define R 6\n#else\n#define R 7\n#endif", "R"),
                            ("#define SAME(x) x", "SAME(V)"),
                            ("#define JOIN(a, b) a##b\n#define NAME(n) JOIN(v, n)\nconst int v0 = 5, v1 = 6, v2 = 7;",
                             "NAME(V)"),
                            ("#line V\n", "__LINE__")):
            with self.subTest(head):
                self.project(glsl(value, hide + head))
                self.check_equals_alone(3)

    def test_a_second_definition_that_only_glslang_sees_fails_only_other_values(self):
        hidden = HIDDEN_FROM_GLSLANG.format("#undef SEEN")
        self.project(glsl("1", f"#define SEEN\n{hidden}\n#ifdef SEEN\n#define N 1\n#endif"))
        self.assertEqual(self.count(self.kiln("build", "-j1", status=1), "failed"), 4)

    def test_expressions_and_macros_of_glslangs_own(self):
        for condition in ("N == 2 || (N == 1 && (1 >> 32))", "defined(GL_KHR_shader_subgroup_basic) && N == 1",
                          "__VERSION__ + N == 451", "__LINE__ + N == 3", "VULKAN + N == 101", "2147483647 + N > 0"):
            with self.subTest(condition):
                self.project(glsl("R", f"#if {condition}\n#define R 5\n#else\n#define R 6\n#endif"))
                self.check_equals_alone(2)

    def test_an_unused_value_that_glslang_refuses_fails_its_own_jobs(self):
        for value in ("09", "0x", "99999999999", "1e"):
            with self.subTest(value):
                self.project(glsl(), f"1, {value}, 2")
                self.assertEqual(self.count(self.kiln("build", "-j1", status=1), "failed"), 2)

    def test_an_error_is_found_once_for_the_jobs_that_have_it(self):
        self.project(glsl("1", "#if N == 2\nfloat unused() { return missing; }\n#endif"))
        summary = self.kiln("build", "-j1", status=1)
        self.assertRegex(summary, r"a.comp:3:\d+: error: 'missing'")
        self.assertNotIn("withheld", summary)
        self.assertEqual(self.count(summary, "failed"), 2)

    def test_unused_functions_leave_their_traces(self):
        idle = "".join(f"float idle{i}(float x) {{ return x * {i}.0 + sin(x); }}\n" for i in range(200))
        self.project("#version 450\n#extension GL_EXT_subgroup_uniform_control_flow : require\n"
                     f"layout(binding = 0) buffer B {{ float sizes[2]; }};\n{idle}float table[];\n"
                     "float last() { return table[7]; }\n"
                     "void main() [[subgroup_uniform_control_flow]] { sizes[0] = table[0] + N; }\nvoid after() {}\n")
        self.check_equals_alone(3)

    def test_a_conditional_left_open_is_no_missing_version(self):
        self.write("a.comp", glsl("1", "#if 1"))
        self.assertIn("missing #endif", self.kiln("compile", "a.comp", "-o", "a.spv", status=1))


if __name__ == "__main__":
    unittest.main()
