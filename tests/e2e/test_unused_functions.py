"""A worker hides unused GLSL functions from glslang once it has passed them. No result may show it."""

import unittest

from harness import ProjectTest

# Enough tokens for Kiln to bother.
BALLAST = "".join(f"/* {i} */ float idle{i}(float x) {{\n    return x * {i}.0 + sin(x);\n}}\n" for i in range(200))


class UnusedFunctions(ProjectTest):
    def project(self, header: str, body: str = "color = vec4(N);", head: str = "") -> None:
        self.write("common.h", BALLAST + header)
        self.write("a.frag", f'#version 450\nlayout(location = 0) out vec4 color;\n{head}\n#include "common.h"\n'
                             f"void main() {{ {body} }}\n")
        self.write("kiln.ini", "[shader a]\nsource = a.frag\noption.N = 0, 1, 2")

    def check_equals_alone(self, *parts: str) -> None:
        self.project(*parts)
        self.kiln("build", "-j1")
        self.assertEqual(self.outputs(), self.compiled_alone())

    def test_a_function_that_comes_into_use_brings_its_callees_and_overloads(self):
        self.check_equals_alone("float f(int x) { return idle7(x); } float f(float x) { return idle8(x); }\n"
                                "float g() {\n#if N == 2\nreturn f(1.0);\n#endif\nreturn f(1); }",
                                "color = vec4(N);\n#if N\ncolor.x = g();\n#endif\n")

    def test_traces_of_unused_functions_stay(self):
        for parts in (("void depth() { gl_FragDepth = 1.0; }",),
                      ("float last() { return sizes[7]; }", "sizes[0] = N; color = vec4(sizes[0]);", "float sizes[];"),
                      ("void exact() { precise float p = g; }", "g = color.x * color.y + N; color.x = g;", "float g;"),
                      ("void link() { g = h; }", "h = color.x * color.y + N; precise float p = g; color.x = p;",
                       "float g, h;")):
            with self.subTest(parts[0]):
                self.check_equals_alone(*parts)

    def test_functions_from_macros_and_from_a_file_included_twice(self):
        self.write("twice.h", "float NAME(float x) {\n    return idle3(x);\n}\n")
        self.check_equals_alone('#define PAIR(a, b) float a() { return idle1(1); } float b() { return idle2(2); }\n'
                                'PAIR(one, two)\n#define SAME(x) x\nSAME(float three() { return 3; })\n'
                                '#define NAME four\n#include "twice.h"\n#undef NAME\n#define NAME five\n'
                                '#include "twice.h"\n', "color = vec4(two() + five(N));")

    def test_an_unused_function_that_breaks_in_one_permutation_is_an_error(self):
        for head, header in (("#if N < 2\nfloat g;\n#endif", "float f() { return g; }"),
                             ("#if N < 2\nfloat g() { return 1; }\n#endif", "float f() { return g(); }"),
                             ("", "float f() { return 1; }\n#if N == 2\nfloat f() { return 1; }\n#endif")):
            with self.subTest(header):
                self.project(header, head=head)
                self.assertRegex(self.kiln("build", "-j1", status=1), r"(?s)common.h:60\d:.*N=2.* 1 failed")


if __name__ == "__main__":
    unittest.main()
