"""A project's commands never wait for a pipe. A compile with no project reads one, as DXC and glslc do."""

import os
import unittest

from harness import KILN, ProjectTest, glsl, hlsl


class Pipes(ProjectTest):
    def make_pipe(self, path):
        (self.root / path).unlink(missing_ok=True)
        os.mkfifo(self.root / path)

    def test_a_source_or_an_include(self):
        for source, text in ("a_cs.hlsl", hlsl), ("a.comp", glsl), ("a_cs.glsl", glsl):
            for pipe in source, "a.h":
                with self.subTest(source=source, pipe=pipe):
                    self.write("kiln.ini", f"[shader a]\nsource = {source}\noption.N = 1, 2\n")
                    self.write(source, text("N", '#include "a.h"'))
                    self.write("a.h", "")
                    self.kiln("build")
                    self.make_pipe(pipe)
                    for _ in range(2):
                        self.assertIn(f"cannot read '{pipe}': it is a pipe", self.kiln("build", status=1))
                    self.assertIn("it is a pipe", self.run_program("ninja", "-C", "build/shaders", status=1))
                    self.start(KILN, "graph").communicate(timeout=60)
                    (self.root / pipe).unlink()

    def test_the_files_of_a_plan(self):
        self.write("a_cs.hlsl", hlsl())
        for pipe, line in ("a.cfg", "import = a.cfg"), ("a.txt", "permutations = a.txt"), ("kiln.ini", ""):
            self.write("kiln.ini", f"[shader a]\nsource = a_cs.hlsl\n{line}\n")
            self.make_pipe(pipe)
            self.assertIn(f"cannot read '{pipe}': it is a pipe", self.kiln("list", status=1))

    def test_the_output_of_a_command(self):
        self.write("a_cs.hlsl", hlsl())
        self.write("kiln.ini", '[shader a]\nsource = a_cs.hlsl\n'
                               'compiler = sh -c "cat {source} >/dev/null; mkfifo {output} {depfile}"\n')
        self.assertIn("succeeded, but wrote no module", self.kiln("build", status=1))

    def test_an_input_of_a_command(self):
        self.make_pipe("a_cs.hlsl")
        self.write("kiln.ini", "[shader a]\nsource = a_cs.hlsl\ncompiler = cp {source} {output}\n")
        self.assertIn("it is a pipe", self.kiln("build", status=1))

    def test_an_output_is_replaced(self):
        self.write("a_cs.hlsl", hlsl())
        self.write("kiln.ini", "[shader a]\nsource = a_cs.hlsl\n")
        self.kiln("build")
        built = self.outputs()
        for path in built:
            self.make_pipe(path)
        self.kiln("build")
        self.assertEqual(self.outputs(), built)

    def test_a_compile_alone_reads_one(self):
        self.write("a.hlsl", hlsl())
        self.write("a.glsl", glsl())
        for command in ("compile --language=hlsl --stage=compute -o out <(cat a.hlsl)",
                        "compile --language=glsl --stage=compute -o out /dev/stdin < <(sleep 0.1; cat a.glsl)",
                        "dxc -spirv @<(echo -T cs_6_0) -Fo out <(cat a.hlsl)",
                        "glslc -fshader-stage=compute -o out <(cat a.glsl)"):
            with self.subTest(command):
                self.run_program("bash", "-c", f'"$0" {command}', KILN)
                self.assertEqual(self.read("out")[:4], b"\x03\x02\x23\x07")
                (self.root / "out").unlink()


if __name__ == "__main__":
    unittest.main()
