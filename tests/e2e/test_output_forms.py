"""Outputs under the engine's names, and as C arrays, ShaderMake's blobs and PDBs."""

import json
import os
import re
import shutil
import signal
import struct
import unittest

from harness import KILN, ProjectTest, assembly, glsl, hlsl, wait_until

OPTIONAL = "#ifndef FOG\n#define FOG 7\n#endif"
TWO_STAGES = "float4 vs_main() : SV_Position { return 0; }\nfloat4 ps_main() : SV_Target { return 1; }\n"
ALL_FORMS = """[project]
targets = vulkan1.2, dxil
output_name = modules/{stem}{FOG?_fog}.{target_extension}
reflection_name = facts/{output_file}.json
pdb = symbols/{output_stem}.pdb
c_array = c/{output_file}.c
shadermake_blob = blobs/{target}/{shadermake}.bin
shadermake_header = blobs/{shadermake}.{target_extension}.h
[shader all]
source = *_cs.hlsl
option.FOG = unset, 1
"""


def read_blob(blob: bytes) -> dict[str, bytes]:
    assert blob[:4] == b"NVSP"
    entries, at = {}, 4
    while at < len(blob):
        key_size, size = struct.unpack_from("<II", blob, at)
        at += 8 + key_size + size
        entries[blob[at - size - key_size:at - size].decode()] = blob[at - size:at]
    assert at == len(blob)
    return entries


def container_parts(container: bytes) -> dict[bytes, bytes]:
    offsets = struct.unpack_from(f"<{struct.unpack_from('<I', container, 28)[0]}I", container, 32)
    return {container[at:at + 4]: container[at + 8:at + 8 + struct.unpack_from("<I", container, at + 4)[0]] for at in offsets}


class FormTest(ProjectTest):
    def names(self, folder: str = "build/shaders") -> list[str]:
        return sorted(path.removeprefix(f"{folder}/") for path in self.outputs(folder))

    def modules(self) -> list[str]:
        return sorted(job["output"].removeprefix("build/shaders/") for job in self.jobs())

    def refuse(self, manifest: str, message: str) -> None:
        with self.subTest(manifest):
            self.write("kiln.ini", manifest)
            before = self.outputs(".")
            self.assertRegex(self.kiln("build", status=1), message)
            self.assertEqual(self.outputs("."), before)

    def run_c(self, text: str, *words: str, compiler: str = "cc") -> bytes:
        self.write("main.c", f"#include <stdio.h>\n{text}")
        self.run_program(compiler, "-Wall", "-Wextra", "-pedantic", "-Werror", "-Ibuild/shaders", *words, "main.c")
        self.run_program("sh", "-c", "./a.out >printed")
        return self.read("printed")


class Names(FormTest):
    def test_the_name_is_the_whole_path_below_the_output(self):
        self.write("shaders/deep/sky.comp", glsl())
        self.write("kiln.ini", "[project]\noutput = out\noutput_name = {file}.spv\n[shader a]\nsource = shaders/**")
        self.kiln("build")
        self.assertEqual(self.names("out"), ["sky.comp.spv", "sky.comp.spv.json"])
        self.assertEqual(self.outputs("out"), self.compiled_alone())

    def test_each_placeholder(self):
        self.write("shaders/deep/sky.day.hlsl", TWO_STAGES)
        expected = {"{file}": "sky.day.hlsl", "{stem}": "sky.day", "{base}": "sky", "{extension}": "hlsl",
                    "{folder}/a": "deep/a", "{shader}": "world", "{target}": "vulkan1.2", "{target_extension}": "spv",
                    "{stage}": "fragment", "{stage_extension}": "frag", "{profile_stage}": "ps", "{entry}": "ps_main",
                    "{shadermake}": "deep/sky.day_ps_main", "a{options}": "a.MODE-HIGH", "{MODE}": "HIGH", "{FOG}": "unset",
                    "{MODE?on:off}": "on", "{FOG?on:off}": "off", "{ZERO?on:off}": "off", "a{OTHER}{OTHER?on}": "a",
                    "{MODE=LOW?low:{MODE=HIGH?hq_{base}:other}}": "hq_sky", "{entry=main?:{entry}}": "ps_main",
                    "a\\b//./c": "a/b/c", '"a, b ;c"': "a, b ;c", "none": "vulkan1.2/world/deep/sky.day.hlsl.frag.ps_main.MODE-HIGH.spv"}
        for template, name in expected.items():
            with self.subTest(template):
                self.write("kiln.ini", "[project]\noutput_name = weaker\n[profile other]\noption.OTHER = 1\n[shader world]\n"
                                       "source = shaders/**\nfragment = ps_main\noption.MODE = LOW, HIGH\nexclude = MODE == LOW\n"
                                       f"option.FOG = unset\noption.ZERO = 0\noutput_name = {template}")
                self.assertEqual(self.modules(), [name])

    def test_one_key_declares_several_options(self):
        self.write("a.comp", glsl())
        self.write("kiln.ini", "[shader a]\nsource = a.comp\noption.{A, B} = unset, 1\noutput_name = x{A?a}{B?b}")
        self.assertEqual(self.modules(), ["x", "xa", "xab", "xb"])

    def test_bad_templates(self):
        self.write("a.comp", glsl())
        for line, message in (("output_name = {flie}", "did you mean 'file'"), ("output_name = {nothing_like_it}", "placeholders file, "),
                              ("output_name = {FOGG?a}", "did you mean 'FOG'"), ("output_name = {file", "is not closed"),
                              ("output_name = file}", "closes nothing"), ("output_name = {FOG=1}", "expected '\\?'"),
                              ("output_name = {}", "no option"), ("output_name = " + "{FOG?" * 99, "limit of 32"),
                              ("output_name = {output}", "cannot be part"), ("output_name = a, b", "one template"),
                              ("output_name = ../a", "not below"), ("c_array = /tmp/a.c", "not below"),
                              ("output_name = {FOG?a}", "no file's name"), ("shadermake_blob = blobs/", "no file's name"),
                              ("reflection_name = .KILN/state", "Kiln's own"), ("c_array_type = float", "one of"),
                              ("c_size_type = long", "one of"), ("output_name =", "needs a value")):
            self.refuse(f"[shader a]\nsource = a.comp\noption.FOG = 0\n{line}", f"kiln.ini:4:.*{message}")

    def test_collisions(self):
        for path in "a/sky.comp", "b/sky.comp", "b/SKY2.comp", "a/sky2.comp":
            self.write(path, glsl())
        self.write("in.spvasm", assembly())
        self.write("old/sky.comp", glsl())
        self.kiln("compile", "old/sky.comp", "-o", "old/sky.comp.spv")
        (self.root / "link").symlink_to("a")
        for keys, message in (("source = */sky.comp\noutput_name = {file}.spv", "a/sky.comp.* and .*b/sky.comp.* both be"),
                              ("source = a/sky2.comp, b/SKY2.comp\noutput_name = {file}.spv", "letter case"),
                              ("source = a/sky2.comp, b/SKY2.comp\nc_array = {file}.h", "letter case"),
                              ("source = a/sky.comp\ntargets = vulkan1.1, vulkan1.2\noutput_name = x", "{target}"),
                              ("source = a/sky.comp\noption.A = 0, 1\noutput_name = x{A?.json}", "reflection of"),
                              ("source = a/sky.comp\noption.A = 0, 1\noutput_name = x{A?/y}", "folder of"),
                              ("source = a/sky.comp\noption.A = 1, 0\noutput_name = x{A?/y}", "folder of"),
                              ("source = a/sky.comp\noutput_name = x\nc_array = x", "C array of"),
                              ("source = a/sky.comp\noutput_name = build.ninja", "Ninja file"),
                              ("source = a/sky.comp\nheaders = on\nc_array = include/s.h", "generated header"),
                              ("source = a/sky.comp\nbundle = game\noutput_name = game.kiln", "a bundle"),
                              ("source = in.spvasm\noutput = .\noutput_name = {file}", "a source"),
                              ("source = a/sky.comp\noutput = link\noutput_name = {file}", "a source"),
                              ("source = old/**\noutput = old\noutput_name = {file}.spv", "if another build has made it"),
                              ("source = a/sky.comp\noutput = .\noutput_name = Kiln.ini", "the manifest"),
                              ("source = a/sky.comp\noutput_name = vulkan1.2/t/sky.comp.spv\n[shader t]\nsource = b/sky.comp", "both be"),
                              ("source = a/*\nc_array = all.h\nc_symbol = x", "both define 'x'"),
                              ("source = a/*\nc_array = {file}.c\nc_symbol = x", "both define 'x'"),
                              ("source = a/*\nshadermake_blob = x", "under the same options")):
            self.refuse(f"[shader s]\n{keys}", f"kiln.ini:[34]:.*{message}")

    def test_a_file_of_the_users_is_not_replaced(self):
        self.write("a_cs.hlsl", hlsl(head='#include "common.h"'))
        self.write("common.h", "// mine")
        head = "[project]\noutput = .\ntargets = dxil\n[shader a]\nsource = a_cs.hlsl\n"
        self.write("game.pdb", b"Microsoft C/C++ MSF 7.00\r\n\x1aDS".ljust(2048, b"\0"))
        self.refuse(f"{head}pdb = game.pdb", "did not write")
        for key in "output_name", "reflection_name":
            self.refuse(f"{head}{key} = common.h", "did not write")
        self.write("kiln.ini", f"{head}reflection_name = a.json")
        self.kiln("build")
        self.refuse(f"{head}reflection_name = a.json\noutput_name = common.h", "did not write")
        for key in "c_array", "shadermake_blob", "shadermake_header":
            self.write("kiln.ini", f"{head}{key} = common.h")
            self.assertIn("a shader reads this file", self.kiln("build", status=1))
            self.write("kiln.ini", f"{head}{key} = game.pdb")
            self.assertIn("did not write", self.kiln("build", status=1))
        self.kiln("clean")
        self.assertEqual(sorted(self.outputs(".")), ["a_cs.hlsl", "common.h", "game.pdb", "kiln.ini"])

    def test_a_lost_state_does_not_make_a_file_of_the_users_kilns(self):
        self.write("a_cs.hlsl", hlsl())
        self.write("a_cs.txt", "mine")
        head = "[project]\noutput = .\ntargets = msl\n[shader a]\nsource = a_cs.hlsl\n"
        for reflection in "a.json", "{output_stem}.json", "{entry=other?{output}:a}.json", "facts/{output}.json":
            self.write("kiln.ini", f"{head}reflection_name = {reflection}\noutput_name = a_cs.metal")
            self.kiln("build")
            shutil.rmtree(self.root / ".kiln")
            self.refuse(f"{head}reflection_name = {reflection}\noutput_name = a_cs.txt", "a_cs.txt.*did not write")
            self.assertEqual(self.read("a_cs.txt"), b"mine")
            (self.root / "a_cs.metal").unlink()
        self.write("a_cs.metal", "an older output")
        self.write("kiln.ini", f"{head}reflection_name = {reflection}\noutput_name = a_cs.metal")
        self.kiln("build")

    def test_wildcards_pass_over_named_outputs(self):
        self.write("shaders/a.comp", glsl())
        for section in "[project]", "[target vulkan1.2]":
            self.write("kiln.ini", f"{section}\noutput = shaders\noutput_name = {{file}}.spv\n[shader a]\nsource = shaders/*")
            self.kiln("build")
            self.write("shaders/b.comp", glsl())
            self.assertEqual(self.count(self.kiln("build"), "jobs?"), 2)
            self.kiln("clean")
            self.assertEqual(sorted(os.listdir(self.root / "shaders")), ["a.comp", "b.comp"])
            (self.root / "shaders/b.comp").unlink()

    def test_an_output_that_the_user_has_taken_over_becomes_a_source(self):
        self.write("shaders/a.comp", glsl())
        self.write("kiln.ini", "[project]\noutput = shaders\noutput_name = {file}.spv\n[shader a]\nsource = shaders/*")
        self.kiln("build")
        self.kiln("compile", str(self.write("mine.comp", glsl("2"))), "-o", "shaders/a.comp.spv")
        (self.root / "shaders/a.comp").unlink()
        self.kiln("build")
        self.kiln("build")
        self.assertIn("a.comp.spv.spv", self.names("shaders"))

    def test_a_file_changes_its_role(self):
        self.write("a_cs.hlsl", hlsl())
        self.environment["PATH"] = os.defpath
        for keys in ("output_name = x", "c_array = x", "reflection_name = x", "shadermake_blob = x", "output_name = x",
                     "pdb = x", "output_name = x/y", "output_name = x", "output_name = x\ntargets = msl", "c_array = x"):
            with self.subTest(keys):
                self.write("kiln.ini", f"[project]\ntargets = dxil\n[shader a]\nsource = a_cs.hlsl\n{keys}")
                self.kiln("build")
                built = self.outputs()
                self.kiln("build", "-B", "fresh")
                self.assertEqual(sorted(built.values()), sorted(self.outputs("fresh").values()))
                self.kiln("clean", "-B", "fresh")

    def test_an_output_may_have_its_shaders_name_under_ninja(self):
        self.write("sky.comp", glsl())
        self.write("kiln.ini", "[shader sky]\nsource = sky.comp\noutput_name = {stem}")
        self.kiln("build")
        (self.root / "build/shaders/sky").unlink()
        self.run_program("ninja", "-C", "build/shaders", "sky")
        self.assertEqual(self.outputs(), self.compiled_alone())

    def test_two_projects_cannot_share_an_array(self):
        manifest = "[shader {}]\nsource = a.comp\noutput = ../common\nc_array = all.c"
        for name in "one", "two":
            self.write(f"{name}/a.comp", glsl())
            self.write(f"{name}/kiln.ini", manifest.format(name))
        self.kiln("build", "-C", "one")
        self.assertIn("all.c' is an output of", self.kiln("build", "-C", "two", status=1))
        shutil.copytree(self.root / "one", self.root / "copy")
        self.kiln("clean", "-C", "copy")
        self.assertIn("all.c", self.names("common"))


class Arrays(FormTest):
    def setUp(self):
        super().setUp()
        self.write("sky.comp", glsl())

    def build(self, keys: str) -> bytes:
        self.write("kiln.ini", f"[shader a]\nsource = *.comp\n{keys}")
        self.kiln("build")
        return self.read(self.jobs()[0]["output"])

    def test_a_source_file_defines_what_the_engine_declares(self):
        for element, size in (("unsigned char", "int"), ("uint8_t", "unsigned int"), ("uint32_t", "size_t"),
                              ("uint32_t", "uint32_t"), ("unsigned char", "uint64_t")):
            module = self.build(f"c_array = {{file}}.c\nc_array_type = {element}\nc_size_type = {size}")
            text = (f"#include <stdint.h>\nextern const {element} sky_comp_spv[];\nextern const {size} sky_comp_spv_size;\n"
                    "int main(void) { fwrite(sky_comp_spv, 1, sky_comp_spv_size, stdout); return (uintptr_t)sky_comp_spv % 4; }\n")
            self.assertEqual(self.run_c(text, "-std=c99", "-flto", "build/shaders/sky.comp.c"), module)
        self.assertEqual(self.run_c(text, "build/shaders/sky.comp.c", compiler="c++"), module)

    def test_jobs_share_a_header(self):
        self.write("2d-blur.comp", glsl("2"))
        self.write("default.comp", glsl("3"))
        self.build("c_array = shaders.h\nc_symbol = {stem}")
        self.assertEqual([job["c_symbol"] for job in self.jobs()], ["_2d_blur", "default_", "sky"])
        writes = "".join(f"fwrite({job['c_symbol']}, 1, sizeof {job['c_symbol']}, stdout);" for job in self.jobs())
        self.write("other.c", '#include "shaders.h"\n')
        self.assertEqual(self.run_c(f'#include "shaders.h"\n#include "shaders.h"\nint main(void) {{ {writes} }}\n', "other.c"),
                         b"".join(self.read(job["output"]) for job in self.jobs()))

    def test_a_symbol_may_be_any_name_that_the_files_includes_have(self):
        self.write("includes.c", "#include <stddef.h>\n#include <stdint.h>\n")
        text = self.run_program("c++", "-x", "c++", "-E", "-dD", "-P", "includes.c")
        names = {name for name in re.findall(r"\b[A-Za-z_]\w*", text) if not name.endswith("_size")}
        self.assertLessEqual({"intptr_t", "INT_FAST8_MAX", "_STDINT_H", "__int8_t"}, names)
        self.write("a.spvasm", assembly())
        self.write("kiln.ini", "[shader a]\nsource = a.spvasm\nstage = compute\nc_array = all.c\nc_symbol = {NAME}\n"
                               f"option.NAME = std, main, KILN_ALIGNED, _Bool, {', '.join(sorted(names))}")
        self.kiln("build")
        for compiler in "cc", "c++":
            self.run_program(compiler, "-fsyntax-only", "build/shaders/all.c")

    def test_text_ends_in_a_nul_that_the_size_does_not_count(self):
        for element in "unsigned char", "uint32_t":
            text = self.build(f"targets = msl\nc_array = a.h\nc_symbol = a\nc_array_type = {element}")
            self.assertEqual(self.run_c('#include "a.h"\nint main(void) { printf("%s%zu", (const char *)a, a_size); }\n'),
                             text + str(len(text)).encode())

    def test_cmake_compiles_the_arrays_and_follows_an_edit_in_one_run(self):
        prefix = self.scratch / "prefix"
        self.run_program("cmake", "--install", os.path.dirname(os.path.dirname(KILN)), "--prefix", str(prefix))
        self.write("kiln.ini", "[shader a]\nsource = sky.comp\nc_array = {file}.c\nshadermake_header = include/{base}.spirv.h")
        self.write("main.c", '#include <stdio.h>\n#include "sky.spirv.h"\nextern const size_t sky_comp_spv_size;\n'
                             'int main(void) { printf("%zu %zu", sky_comp_spv_size, sizeof g_sky_spirv); }\n')
        for folder, files in ("asked", ""), ("told", "C_FILES sky.comp.c include/sky.spirv.h"):
            self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(game C)\nfind_package(Kiln REQUIRED)\n"
                                         f"add_executable(game main.c)\nkiln_add_shaders(game {files})\n")
            self.run_program("cmake", "-B", folder, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
            for value in "1", "result * 3":
                self.write("sky.comp", glsl(value))
                self.run_program("ninja", "-C", folder)
                size = len(self.read(f"{folder}/kiln/game_shaders/vulkan1.2/a/sky.comp.spv"))
                self.assertEqual(self.run_program(f"{folder}/game"), f"{size} {size}")


class Blobs(FormTest):
    def test_imported_lines_get_shadermakes_names_and_keys(self):
        self.write("src/passes/blur.hlsl", hlsl("A + A1", "#ifndef A1\n#define A 0\n#define A1 0\n#endif"))
        self.write("up.hlsl", TWO_STAGES)
        self.write("src/all.cfg", "passes/blur.hlsl -T cs -D A1={0,1} -D A=2\npasses/blur.hlsl -T cs -o other -s _low\n"
                                  "../up.hlsl -T vs -E vs_main -s _x\n../up.hlsl -T ps -E ps_main -D FAST")
        self.write("kiln.ini", "[shader a]\nimport = src/all.cfg\nshadermake_blob = bin/{shadermake}.bin\n"
                               "shadermake_header = {shadermake}.spirv.h")
        self.kiln("build")
        modules = [self.read(job["output"]) for job in self.jobs()]
        self.assertEqual(self.names("build/shaders/bin"), ["other/blur_low.bin", "passes/blur.bin", "up_ps_main.bin", "up_vs_main_x.bin"])
        blob = self.read("build/shaders/bin/passes/blur.bin")
        self.assertEqual(read_blob(blob), {"A=2 A1=0": modules[0], "A=2 A1=1": modules[1]})
        self.assertEqual(self.read("build/shaders/bin/other/blur_low.bin"), modules[2])
        self.assertEqual(read_blob(self.read("build/shaders/bin/up_ps_main.bin")), {"FAST=1": modules[4]})
        self.assertEqual(self.run_c('#include "passes/blur.spirv.h"\n'
                                    "int main() { fwrite(g_blur_spirv, 1, sizeof g_blur_spirv, stdout); }\n", compiler="c++"), blob)

    def test_an_unset_option_is_left_out_of_the_key(self):
        self.write("a_cs.hlsl", hlsl("FOG", OPTIONAL))
        self.write("kiln.ini", ALL_FORMS)
        self.kiln("build")
        self.assertEqual(read_blob(self.read("build/shaders/blobs/dxil/a_cs.bin")),
                         {"": self.read("build/shaders/modules/a_cs.dxil"), "FOG=1": self.read("build/shaders/modules/a_cs_fog.dxil")})
        self.assertIn(b" g_a_cs_dxil[]", self.read("build/shaders/blobs/a_cs.dxil.h"))


class Pdbs(FormTest):
    def test_the_source_is_in_the_pdb_and_not_in_what_ships(self):
        self.write("a_cs.hlsl", hlsl("1", "// a secret\n#ifdef FOG\n#endif"))
        self.write("kiln.ini", "[project]\ntargets = dxil, vulkan1.2\npdb = pdb/{output_stem}.pdb\nflags = -Qstrip_debug\n"
                               "[shader a]\nsource = a_cs.hlsl\noption.FOG = 1, 2\nbundle = game")
        self.kiln("build", "--profile", "release")
        jobs = self.jobs("--profile", "release")
        self.assertEqual(["pdb" in job for job in jobs], [True, True, False, False])
        for job in jobs[:2]:
            shipped, pdb = container_parts(self.read(job["output"])), self.read(job["pdb"])
            kept = container_parts(pdb[pdb.index(b"DXBC"):])
            self.assertNotIn(b"ILDB", shipped)
            self.assertIn(os.path.basename(job["pdb"]).encode(), shipped[b"ILDN"])
            self.assertEqual([kept[b"HASH"], kept[b"ILDN"]], [shipped[b"HASH"], shipped[b"ILDN"]])
            self.kiln("compile", "a_cs.hlsl", "--target=dxil", f"-DFOG={job['options']['FOG']}", "--debug-info=source", "-o", "whole")
            self.assertEqual(kept[b"ILDB"], container_parts(self.read("whole"))[b"ILDB"])
        self.assertNotIn(b"a secret", self.read(jobs[2]["output"]))

    def test_a_pdb_that_no_job_gets_is_a_warning(self):
        self.write("a_cs.hlsl", hlsl())
        self.write("kiln.ini", "[shader a]\nsource = a_cs.hlsl\npdb = a.pdb\nc_symbol = a")
        self.assertRegex(self.kiln("build"), "(?s)kiln.ini:3:.*only DXIL.*kiln.ini:4:.*'c_array'")


class Staleness(FormTest):
    def setUp(self):
        super().setUp()
        self.write("a_cs.hlsl", hlsl("FOG", OPTIONAL))
        self.write("b_cs.hlsl", hlsl("FOG + 1", OPTIONAL))
        self.write("kiln.ini", ALL_FORMS)
        self.kiln("build")

    def assert_current(self) -> None:
        shutil.rmtree(self.root / "fresh", ignore_errors=True)
        self.kiln("build", "-B", "fresh", "--no-cache")
        self.assertEqual({name: self.read(f"build/shaders/{name}") for name in self.names()},
                         {name: self.read(f"fresh/{name}") for name in self.names("fresh")})

    def test_each_file_comes_back(self):
        built = self.outputs()
        self.assertEqual(len(built), 2 * (4 + 4 + 2 + 4 + 2 + 2))
        for command in [KILN, "build"], ["ninja", "-C", "build/shaders"]:
            for path in (path for path in built if "a_cs." in path):
                for damage in os.remove, lambda file: file.write_bytes(file.read_bytes()[:-1] + b"?"):
                    damage(self.root / path)
                    self.assertNotIn(" compiled", self.run_program(*command))
                    self.assertEqual(self.outputs(), built, path)
        self.assertIn("nothing to do", self.kiln("build"))

    def test_an_edit_rewrites_only_its_own_files(self):
        times = {path: (self.root / path).stat().st_mtime_ns for path in self.outputs() if "b_cs" in path}
        self.write("a_cs.hlsl", hlsl("FOG * 3", OPTIONAL))
        self.kiln("build")
        self.assert_current()
        self.assertEqual({path: (self.root / path).stat().st_mtime_ns for path in times}, times)

    def test_each_file_is_a_target_of_ninja(self):
        for number, name in enumerate(("c/a_cs.spv.c", "blobs/dxil/a_cs.bin", "blobs/a_cs.spv.h", "symbols/a_cs.pdb")):
            before = self.read(f"build/shaders/{name}")
            self.write("a_cs.hlsl", hlsl(f"FOG * {number + 2}", OPTIONAL))
            self.run_program("ninja", "-C", "build/shaders", name)
            self.assertNotEqual(self.read(f"build/shaders/{name}"), before)
        self.run_program("ninja", "-C", "build/shaders")
        self.assert_current()

    def test_files_go_with_their_jobs_and_keys(self):
        (self.root / "b_cs.hlsl").unlink()
        lines = ALL_FORMS.splitlines()
        for gone in "# nothing", "option", "pdb", "reflection", "shadermake_blob", "output_name", "c_array", "shadermake_header":
            lines = [line.replace("{FOG?_fog}", "") if gone == "option" else line for line in lines if not line.startswith(gone)]
            self.write("kiln.ini", "\n".join(lines))
            self.kiln("build")
            self.assert_current()
        self.assertEqual(sorted(os.listdir(self.root / "build/shaders")), [".kiln", "build.ninja", "dxil", "vulkan1.2"])

    def test_clean_leaves_nothing_whatever_is_lost(self):
        for lost in "", "state", "finish-log", "claims":
            self.kiln("build")
            if lost:
                (self.root / "build/shaders/.kiln" / lost).unlink()
            self.kiln("clean")
            self.assertFalse((self.root / "build/shaders").exists(), lost)

    def test_a_targets_own_folder(self):
        self.write("kiln.ini", f"{ALL_FORMS}[target dxil]\noutput = d3d")
        self.kiln("build")
        self.assertEqual([name for name in self.names() if "dxil" in name], [])
        self.assertEqual(len(self.names("d3d")), 2 * (2 + 2 + 2 + 2 + 1 + 1))
        shutil.rmtree(self.root / "build")
        (self.root / "b_cs.hlsl").unlink()
        self.kiln("build")
        self.assertEqual(len(self.names("d3d")), 10)
        self.kiln("clean")
        self.assertEqual(os.listdir(self.root / "d3d"), [])

    def test_a_shard_is_silent_about_the_arrays_of_others(self):
        self.kiln("clean")
        self.assertNotIn("warning", self.kiln("build", "--shard", "1/2"))
        self.kiln("build", "--shard", "2/2")
        self.assert_current()

    def test_a_watcher_follows_edits(self):
        before = self.outputs()
        watcher = self.start(KILN, "watch", "--json")
        self.assertIn({"event": "ready"}, map(json.loads, watcher.stdout))
        self.write("saved", hlsl("FOG * 3", OPTIONAL)).rename(self.root / "a_cs.hlsl")
        changing = [path for path in before if "a_cs" in path and not path.endswith(".json")]
        self.assertTrue(wait_until(lambda: all(self.read(path) != before[path] for path in changing)))
        (self.root / "b_cs.hlsl").unlink()
        self.assertTrue(wait_until(lambda: not any((self.root / path).exists() for path in before if "b_cs" in path)))
        watcher.send_signal(signal.SIGINT)
        self.finish(watcher)
        self.assert_current()
        self.assertNotIn("jobs", self.kiln("build"))


if __name__ == "__main__":
    unittest.main()
