"""No command writes over an input, a file of the user's or another output, and outputs never become sources."""

import os
import shutil
import unittest

from harness import KILN, ProjectTest, assembly, glsl, hlsl

SHADER = "[shader s]\nsource = a_cs.hlsl\n"
MODULE = "vulkan1.2/s/a_cs.hlsl.spv"


class LossTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("a_cs.hlsl", hlsl("VALUE", '#include "value.h"'))
        self.write("value.h", "#define VALUE 1\n")
        self.write("kiln.ini", SHADER)

    def link(self, path, target):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).symlink_to(target)

    def files(self):
        return {file: file.read_bytes() for file in self.scratch.rglob("*")
                if file.is_file() and self.cache not in file.parents and ".kiln" not in file.parts}

    def modules(self):
        return sorted(os.path.relpath(file, self.root) for file in self.files() if file.suffix == ".spv")

    def check_refused(self, message, *words, status=1):
        before = self.files()
        self.assertIn(message, self.kiln(*words, status=status))
        self.assertEqual(self.files(), before, words)


class SingleFiles(LossTest):
    def test_no_name_of_an_input_can_be_an_output(self):
        self.link("soft", "value.h")
        self.link("here", ".")
        os.link(self.root / "a_cs.hlsl", self.root / "hard")
        for name in ("a_cs.hlsl", "value.h", "soft", "hard", "here/value.h", str(self.root / "a_cs.hlsl")):
            self.check_refused("is an input", "compile", "a_cs.hlsl", "-o", name)
            for flag in ("--reflection", "--depfile"):
                self.check_refused("is an input", "compile", "a_cs.hlsl", "-o", "out.spv", flag, name)

    def test_two_outputs_cannot_be_one_file(self):
        self.link("dangling", "new/out.spv")
        for name in ("new/out.spv", "./new//out.spv", "new/../new/out.spv", "dangling"):
            self.check_refused("another output", "compile", "a_cs.hlsl", "-o", "new/out.spv", "--reflection", name)
        self.kiln("compile", "a_cs.hlsl", "-o", "/dev/null", "--reflection", "/dev/null")

    def test_a_link_out_of_the_folder_replaces_only_an_earlier_output(self):
        notes = self.write("../notes", "the user's")
        self.link("out.spv", notes)
        self.check_refused("another kind of file", "compile", "a_cs.hlsl", "-o", "out.spv")
        notes.unlink()
        for _ in range(2):
            self.kiln("compile", "a_cs.hlsl", "-o", "out.spv")
        self.assertEqual(notes.read_bytes()[:4], b"\x03\x02\x23\x07")

    def test_dxc(self):
        self.write("flags", "-T cs_6_0 -Zi")
        for flag in ("-Fo", "-Fc", "-Fh", "-Fe", "-Fd", "-Fre", "-Fsh", "-MF"):
            for name in ("value.h", "flags"):
                self.check_refused("is an input", "dxc", "@flags", "a_cs.hlsl", "-Fo", "out", flag, name)
        self.check_refused("another output", "dxc", "@flags", "a_cs.hlsl", "-Fo", "out", "-Fc", "./out")
        self.write("a.i", hlsl())
        self.check_refused("is an input", "dxc", "-P", "a.i")
        self.write("bad.hlsl", "oops")
        self.check_refused("is an input", "dxc", "@flags", "bad.hlsl", "-Fe", "bad.hlsl")
        self.write("lib/late.h", '#include "late.h"\n#include "../value.h"\n')
        self.write("bad.hlsl", '#include "missing.h"\n#include <late.h>\n')
        self.check_refused("is an input", "dxc", "@flags", "bad.hlsl", "-Ilib", "-Fe", "value.h")

    def test_glslc(self):
        self.write("x/a.comp", glsl("1"))
        self.write("y/a.comp", glsl("2"))
        self.check_refused("is an input", "glslc", "x/a.comp", "-o", "x/a.comp")
        self.check_refused("is an input", "glslc", "x/a.comp", "-MD", "-MF", "x/a.comp")
        self.check_refused("another output", "glslc", "-c", "x/a.comp", "y/a.comp")
        self.kiln("glslc", "-c", "x/a.comp", "x/a.comp")

    def test_init_follows_no_link_out_of_the_project(self):
        (self.root / "kiln.ini").unlink()
        self.link("kiln.ini", "../elsewhere.ini")
        self.check_refused("out of the project", "init")

    def test_extraction(self):
        self.kiln("pack", "-o", "x.kiln")
        path = "out/vulkan1.2/s/a_cs.hlsl.compute.main.spv"
        self.link(path, self.root / "value.h")
        self.check_refused("a link leads", "inspect", "x.kiln", "--extract", "out")
        (self.root / "x.kiln").replace(self.root / path)
        self.check_refused("is an input", "inspect", path, "--extract", "out")


class Builds(LossTest):
    def test_a_bundle_replaces_no_file_of_the_build(self):
        self.write("kiln.ini", f"{SHADER}bundle = base\npermutations = used\n[shader other]\nsource = b_cs.hlsl\n")
        self.write("used", "")
        self.write("b_cs.hlsl", hlsl())
        self.write("../notes", "the user's")
        self.link("away.kiln", "../notes")
        self.kiln("build", "s")
        cases = {"is an input": ("kiln.ini", "value.h", "used", "b_cs.hlsl"),
                 "another output": [f"build/shaders/{name}" for name in (MODULE, "base.kiln", "build.ninja")],
                 "Kiln's own": ("build/shaders/.kiln/state",), "Kiln did not write": ("away.kiln",)}
        for message, names in cases.items():
            for name in names:
                self.check_refused(message, "pack", "s", "-o", name)
                self.check_refused(message, "pack", "s", "-o", "x.kiln", "--split-debug", name)
        self.check_refused("of its own", "pack", "-o", "x.kiln", "--split-debug", str(self.root / "x.kiln"), status=2)

    def test_a_trace_replaces_no_input(self):
        self.write("value.h", '#include "empty.json"\n#define VALUE 1\n')
        self.write("empty.json", "")
        self.kiln("build")
        self.check_refused("is an input", "build", "--trace=empty.json")

    def test_a_users_file_in_an_outputs_place_stays(self):
        for name in (MODULE, MODULE + ".json"):
            file = self.write(f"build/shaders/{name}", "the user's")
            self.check_refused("will not replace it", "build")
            file.unlink()
        self.kiln("build")
        shutil.rmtree(self.root / "build/shaders/.kiln")
        self.kiln("build")

    def test_no_link_below_the_output_folder_leads_out_of_the_project(self):
        self.write("kiln.ini", f"{SHADER}headers = on\n")
        (self.scratch / "outside").mkdir()
        for name in ("vulkan1.2", "vulkan1.2/s", "include", ".kiln", ".kiln/.ninja_log"):
            self.link(f"build/shaders/{name}", self.scratch / "outside")
            self.check_refused("out of the project", "build")
            self.assertEqual(os.listdir(self.scratch / "outside"), [])
            shutil.rmtree(self.root / "build")
        self.link("build", self.scratch / "outside")
        self.kiln("build")
        self.assertEqual(self.modules(), [f"../outside/shaders/{MODULE}"])

    def test_nothing_is_removed_through_such_a_link(self):
        for command in ("clean", "build"):
            self.write("kiln.ini", f"{SHADER}headers = on\n")
            self.kiln("build")
            outside = self.scratch / command
            outside.mkdir()
            for name in ("vulkan1.2/s", "include"):
                self.link(f"build/shaders/{name}", (self.root / "build/shaders" / name).rename(outside / name[-1]))
            before = sorted(outside.rglob("*"))
            self.write("kiln.ini", "[shader other]\nsource = a_cs.hlsl\n")
            self.kiln(command)
            self.assertEqual(sorted(outside.rglob("*")), before)
            shutil.rmtree(self.root / "build")

    def test_a_users_file_with_the_name_of_the_folder_list_stays(self):
        self.write(".kiln-outputs", "My notes\n")
        for head in ("", "[project]\noutput = out\n"):
            self.write("kiln.ini", head + SHADER)
            self.assertEqual("Kiln did not write this file" in self.kiln("build"), bool(head))
            self.kiln("clean")
            self.assertEqual(self.read(".kiln-outputs"), b"My notes\n")

    def test_two_shaders_cannot_write_one_file(self):
        self.write("kiln.ini", f"{SHADER}[shader t]\nsource = a_cs.hlsl\n")
        self.link("build/shaders/vulkan1.2/t", "s")
        self.check_refused("are one file", "build")

    def test_a_header_that_a_shader_reads_is_not_written(self):
        self.write("kiln.ini", f"{SHADER}headers = on\n")
        self.kiln("build")
        self.write("build/shaders/include/s.h", "#define VALUE 2\n")
        self.write("value.h", '#include "build/shaders/include/s.h"\n')
        self.assertIn("a shader reads this file", self.kiln("build", status=1))
        self.assertEqual(self.read("build/shaders/include/s.h"), b"#define VALUE 2\n")

    def test_outputs_may_lie_in_an_outside_compilers_include_folder(self):
        self.write("m/unused.h", "")
        self.write("kiln.ini", f"[project]\noutput = m/bin\nheaders = on\nbundle = base\ninclude = m\n{SHADER}"
                   f"compiler = {KILN} compile {{source}} {{includes}} -o {{output}}\n")
        for _ in range(3):
            self.kiln("pack", "-o", "m/x.kiln")

    def test_two_manifests_cannot_claim_one_path(self):
        shutil.copytree(self.root, self.scratch / "other")
        apart, whole = SHADER + "output = ../common\n", "[project]\noutput = ../common\n" + SHADER
        for first, second in ((apart, apart), (apart, whole), (whole, apart)):
            self.write("kiln.ini", first)
            self.write("../other/kiln.ini", second)
            self.kiln("build")
            self.check_refused("is an output of", "build", "-C", "../other")
            self.write("../other/kiln.ini", second.replace("shader s", "shader t"))
            self.kiln("build", "-C", "../other")
            self.kiln("clean")
            self.assertEqual(self.modules(), ["../common/vulkan1.2/t/a_cs.hlsl.spv"])
            self.kiln("clean", "-C", "../other")

    def test_projects_that_share_a_manifest_are_two(self):
        self.write("kiln.ini", "[project]\noutput = ../common\n" + SHADER)
        self.link("../other/kiln.ini", self.root / "kiln.ini")
        self.kiln("build")
        self.check_refused("is the output folder of", "build", "-C", "../other")

    def test_a_profile_leaves_anothers_bundles_and_headers(self):
        self.write("kiln.ini", f"[profile release]\nbundle = ship\nheaders = on\n{SHADER}")
        files = [self.root / "build/shaders" / name for name in ("ship.kiln", "include/s.h")]
        for last in ("clean", "build"):
            self.kiln("build", "--profile", "release")
            shipped = [file.read_bytes() for file in files]
            for value in (2, 3):
                self.write("value.h", f"#define VALUE {value}\n")
                self.kiln("build")
            self.assertEqual([file.read_bytes() for file in files], shipped)
            if last == "build":
                self.write("kiln.ini", SHADER)
            self.kiln(last)
            self.assertEqual([file.exists() for file in files], [False, False])


class OutputsAndSources(LossTest):
    def test_wildcards_pass_over_outputs(self):
        self.write("m/a.spvasm", assembly())
        self.write("m/llvm/mine/b.spvasm", assembly())
        for project, shader in (("", "output = m/bin"), ("", "output = m/moved"), ("output = m", ""),
                                ("output = m\ntargets = vulkan1.1", "language = spirv-text\nbundle = b\nheaders = on"),
                                ("", "output = m"), ("", "")):
            self.write("kiln.ini", f"[project]\n{project}\n[shader s]\nsource = m/**\n{shader}\n")
            for _ in range(2):
                self.kiln("build")
                self.assertEqual([job["source"] for job in self.jobs()], ["m/a.spvasm", "m/llvm/mine/b.spvasm"])
                self.assertEqual(len(self.modules()), 2)

    def test_sources_in_an_output_folder_are_found(self):
        self.write("m/a.spvasm", assembly())
        for output in ("m", "m", "out"):
            self.write("kiln.ini", f"[project]\noutput = {output}\n[shader s]\nsource = **/*.spv*\n")
            self.kiln("build")
            self.assertEqual(self.modules(), [f"{output}/vulkan1.2/s/m/a.spvasm.spv"])

    def test_an_output_cannot_be_named_as_a_source(self):
        self.kiln("build")
        self.link("alias.spv", f"build/shaders/{MODULE}")
        for name in (f"build/shaders/{MODULE}", "alias.spv"):
            self.write("kiln.ini", f"[shader t]\nsource = {name}\n")
            self.check_refused("kiln.ini:2:10: error: ", "build")

    def test_another_projects_outputs_can_be_sources(self):
        self.kiln("build")
        self.write("../next/kiln.ini", "[shader s]\nsource = ../project/build/shaders/**/*.spv\n")
        self.assertEqual(len(self.jobs("-C", "../next")), 1)

    def test_a_changed_output_leaves_nothing_behind(self):
        before = self.files()
        for output in ("build/shaders", "out", "out/deeper", "../away", ".", "build/shaders", "last"):
            self.write("kiln.ini", f"[project]\noutput = {output}\nbundle = base\n{SHADER}")
            self.kiln("build", "--no-cache")
            self.assertEqual(self.modules(), [os.path.normpath(f"{output}/{MODULE}")])
            self.assertEqual(len(list(self.scratch.rglob("base.kiln"))), 1)
        self.write("kiln.ini", SHADER)
        self.assertIn("removed 2 outputs", self.kiln("clean"))
        self.assertEqual(self.files(), before)

    def test_a_shaders_own_output_outlasts_a_change_of_the_projects(self):
        self.write("kiln.ini", f"[profile release]\noutput = rel\n{SHADER}output = apart\n")
        self.kiln("build", "--profile", "release")
        self.kiln("build")
        self.write("kiln.ini", f"[project]\noutput = rel\n{SHADER}output = apart\n")
        self.kiln("build")
        self.assertEqual(self.modules(), [f"apart/{MODULE}"])

    def test_the_folders_of_other_profiles_and_of_the_command_line_stay(self):
        self.write("kiln.ini", f"[project]\noutput = out\n[profile release]\noutput = rel\n{SHADER}")
        for words in (("-B", "build/shaders"), ("--profile", "release"), ()):
            self.kiln("build", *words)
        self.assertEqual(self.modules(), [f"{folder}/{MODULE}" for folder in ("build/shaders", "out", "rel")])

    def test_a_copy_of_the_project_leaves_the_originals_folder_alone(self):
        self.write("kiln.ini", f"[project]\noutput = ../out\n{SHADER}")
        self.kiln("build")
        shutil.copytree(self.root, self.scratch / "copy")
        self.write("../copy/kiln.ini", SHADER)
        self.kiln("build", "-C", "../copy")
        self.assertIn(f"../out/{MODULE}", self.modules())

    def test_a_copy_of_the_project_leaves_the_outputs_of_the_originals_shader_alone(self):
        self.write("kiln.ini", f"{SHADER}output = ../out\n")
        self.kiln("build")
        for command in ("build", "clean"):
            shutil.copytree(self.root, self.scratch / command)
            self.write(f"../{command}/kiln.ini", SHADER)
            self.kiln(command, "-C", f"../{command}")
            self.assertIn(f"../out/{MODULE}", self.modules())
        self.kiln("clean")
        self.assertNotIn(f"../out/{MODULE}", self.modules())


class NamedOutputs(LossTest):
    def test_pack_replaces_only_a_bundle(self):
        self.kiln("build")
        for name in ("unread.h", "main.c"):
            self.write(name, "// the user's\n")
            self.check_refused("Kiln did not write", "pack", "-o", name)
            self.check_refused("Kiln did not write", "pack", "-o", "new.kiln", "--split-debug", name)
        for name in ("game.kiln", "game.c") * 2:
            self.kiln("pack", "-o", name)

    def test_a_trace_of_pack_does_not_replace_its_bundle(self):
        self.kiln("pack", "--trace", "-o", "game.kiln")
        self.assertIn(b"traceEvents", self.read("build/shaders/kiln-trace.json"))
        self.kiln("pack", "--trace", "game.json", "-o", "game.json", status=1)
        self.assertEqual(self.read("game.json"), self.read("game.kiln"))

    def test_an_outside_compiler_is_not_told_to_write_over_an_input(self):
        self.write("tools/dxc", "#!/bin/sh\necho lost >value.h\n").chmod(0o755)
        for name in ("value.h", "./a_cs.hlsl"):
            self.check_refused("is an input", "compile", "a_cs.hlsl", "--compiler=tools/dxc",
                               f"--compiler-flags=-Fh {name}", "-o", "out.spv")

    def test_nor_over_a_file_of_the_project_or_of_another_job(self):
        self.write("tools/dxc", "#!/bin/sh\necho lost >value.h\n").chmod(0o755)
        self.write("b_cs.hlsl", hlsl())
        self.write("flags", "-O1")
        for keys, message in (("-Fckiln.ini", "is an input"), ("-Fc b_cs.hlsl", "is an input"),
                              ("-P -Fi b_cs.hlsl", "is an input"), ("@flags -Fc flags", "is an input"),
                              ("-Fc tools/dxc", "is an input"),
                              ("-Fh gen.h\noption.Q = 0, 1", "is another output")):
            self.write("kiln.ini", f"[shader b]\nsource = b_cs.hlsl\n{SHADER}compiler = tools/dxc\n"
                                   f"compiler_flags = {keys}\n")
            self.check_refused(message, "build")

    def test_nor_a_rule_that_takes_the_place_of_the_module(self):
        self.write("tools/dxc", "#!/bin/sh\necho lost >value.h\n").chmod(0o755)
        before = self.read("value.h")
        self.write("kiln.ini", f"{SHADER}compiler = tools/dxc\ncompiler_flags = -MD -MF value.h\n")
        self.assertIn("remove the flag", self.kiln("build", status=1))
        self.assertEqual(self.read("value.h"), before)

    def test_nor_over_an_include_of_a_job_that_has_not_run_yet(self):
        self.write("tools/dxc", "#!/bin/sh\necho lost >value.h\n").chmod(0o755)
        self.write("b_cs.hlsl", hlsl())
        self.write("kiln.ini",
                   f"{SHADER}[shader b]\nsource = b_cs.hlsl\ncompiler = tools/dxc\ncompiler_flags = -Fh value.h\n")
        self.check_refused("'value.h' is an input", "build")


class LostState(LossTest):
    def test_a_moved_output_folder_loses_the_outputs_of_jobs_that_are_gone(self):
        self.write("kiln.ini", f"[project]\noutput = old\n{SHADER}[shader gone]\nsource = a_cs.hlsl\n")
        self.kiln("build")
        (self.root / "deep").mkdir()
        (self.root / "old").rename(self.root / "deep/new")
        shutil.copy(self.root / "deep/new" / MODULE, self.root / "deep/new/vulkan1.2/gone/mine.spv")
        self.write("kiln.ini", f"[project]\noutput = deep/new\n{SHADER}")
        self.kiln("build")
        self.assertEqual(self.modules(), ["deep/new/vulkan1.2/gone/mine.spv", f"deep/new/{MODULE}"])

    def test_so_does_a_shaders_own_folder_after_the_projects_was_deleted(self):
        self.write("kiln.ini", f"{SHADER}output = game\noption.A = 0, 1\n")
        self.kiln("build")
        shutil.rmtree(self.root / "build")
        self.write("kiln.ini", f"{SHADER}output = game\n")
        self.kiln("build")
        self.assertEqual(self.modules(), [f"game/{MODULE}"])

    def test_a_first_build_leaves_what_another_profile_has_in_a_shaders_own_folder(self):
        self.write("kiln.ini", f"[profile release]\noutput = ship\ntargets = vulkan1.3\n{SHADER}output = game\n")
        self.kiln("build", "--profile", "release")
        self.kiln("build")
        self.assertEqual(self.modules(), [f"game/{MODULE}", "game/vulkan1.3/s/a_cs.hlsl.spv"])


if __name__ == "__main__":
    unittest.main()
