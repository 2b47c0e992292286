"""build.ninja is the true graph. With another Ninja first on PATH, this and test_staleness.py try that version."""

import os
import re
import shutil
import time
import unittest
from pathlib import Path

from harness import KILN, ProjectTest, assembly, glsl, hlsl

A, B = "vulkan1.2/a/a_cs.hlsl.spv", "vulkan1.2/b/b_cs.hlsl.spv"


class NinjaTest(ProjectTest):
    folder = "build/shaders"

    def ninja(self, *words, status=0):
        return self.run_program("ninja", "-C", self.folder, *words, status=status)

    def edges_run(self, *words):
        """Their descriptions, without the check's."""
        return sorted(set(re.findall(r"(?m)^\[\d+/\d+\] (.*)", self.ninja(*words))) - {"Checking shaders"})

    def save(self, path, text):
        """As an editor does, and in a later tick of the clock than the last build's."""
        time.sleep(0.02)
        self.write("saved.tmp", text).replace(self.root / path)
        time.sleep(0.03)

    def inputs(self, target):
        return re.findall(r"(?m)^    (?:\| )?(.*)", self.ninja("-t", "query", target).split("outputs:")[0])

    def deps(self, target):
        return re.findall(r"(?m)^    (.*)", self.ninja("-t", "deps", target))


class Graph(NinjaTest):
    def setUp(self):
        super().setUp()
        self.write("kiln.ini", "[project]\ninclude = lib\n[shader a]\nsource = s/a*.hlsl\noption.FOG = 0, 1\n"
                               "[shader b]\nsource = s/b_cs.hlsl\n")
        self.write("s/a_cs.hlsl", hlsl("VALUE", '#include "../lib/outer.h"\n#if FOG\n#include "fog.h"\n#endif'))
        self.write("s/b_cs.hlsl", hlsl("2"))
        self.write("lib/outer.h", '#include "inner.h"\n')
        self.write("lib/inner.h", "#define VALUE 1\n")
        self.write("lib/fog.h", "// Fog\n")
        time.sleep(0.03)

    def check_graph(self):
        headers = ["../../lib/outer.h", "../../lib/inner.h", "../../lib/fog.h"]
        for target in (A, A + ".json"):
            self.assertEqual(self.inputs(target), ["../../s/a_cs.hlsl", *headers, "../../kiln.ini"])
        self.assertEqual(self.inputs(B), ["../../s/b_cs.hlsl", "../../kiln.ini"])
        self.assertEqual(self.deps("vulkan1.2/a/a_cs.hlsl.FOG-1.spv"), headers)
        self.assertEqual(self.deps(B), [])
        self.assertIn("inner.h", self.ninja("-t", "deps"))
        self.assertIn("inner.h", self.ninja("-t", "graph", "a"))
        self.assertNotIn("inner.h", self.ninja("-t", "graph", "b"))

    def test_after_a_build(self):
        self.kiln("build")
        self.check_graph()
        self.assertEqual(self.deps(A), ["../../lib/outer.h", "../../lib/inner.h"])
        self.assertEqual((self.edges_run("-n"), self.edges_run()), ([], []))

    def test_from_a_scan_and_then_from_the_edges(self):
        self.kiln("generate")
        self.assertEqual(self.outputs(), {})
        self.check_graph()
        self.ninja()
        self.assertEqual(self.outputs(), self.compiled_alone())
        self.check_graph()
        self.assertIn("nothing to do", self.kiln("build"))

    def test_a_path_or_a_name_builds_only_its_own(self):
        self.kiln("generate")
        self.ninja(B + ".json")
        self.assertEqual(self.outputs(), self.compiled_alone("b"))
        self.kiln("clean")
        self.kiln("generate")
        self.ninja("a")
        self.assertEqual(self.outputs(), self.compiled_alone("a"))

    def test_a_dry_run_names_what_an_edit_reaches(self):
        self.kiln("build")
        before = self.outputs()
        self.save("lib/inner.h", "#define VALUE 2\n")
        self.assertRegex(self.ninja("-n", "-d", "explain"), r"older than most recent input \.\./\.\./lib/inner\.h")
        self.assertEqual(self.edges_run("-n"), ["Compiling s/a_cs.hlsl (vulkan1.2)"])
        self.assertEqual(self.outputs(), before)
        self.assertEqual(self.edges_run(), ["Compiling s/a_cs.hlsl (vulkan1.2)"])
        self.assertEqual(self.edges_run("-n"), [])

    def test_ninja_does_not_repeat_what_kiln_has_built(self):
        self.kiln("generate")
        self.ninja()
        self.save("lib/inner.h", "#define VALUE 3\n")  # which leaves the reflection as it was
        self.kiln("build")
        self.assertEqual((self.edges_run("-n"), self.edges_run()), ([], []))

    def test_a_failed_job_stays_dirty(self):
        self.kiln("build")
        self.save("s/b_cs.hlsl", hlsl("oops"))
        self.kiln("build", status=1)
        self.assertEqual(self.edges_run("-n"), ["Compiling s/b_cs.hlsl (vulkan1.2)"])
        self.assertRegex(self.ninja(status=1), r"(?m)^\.\./\.\./s/b_cs\.hlsl:4:\d+: error")

    def test_the_graph_follows_includes_and_sources(self):
        self.kiln("build")
        self.save("s/b_cs.hlsl", hlsl("2", '#include "fog.h"'))
        self.ninja()
        self.assertIn("../../lib/fog.h", self.inputs(B))
        self.assertEqual(self.deps(B), ["../../lib/fog.h"])
        (self.root / "s/a_cs.hlsl").rename(self.root / "s/a2_cs.hlsl")
        (self.root / "lib/inner.h").unlink()
        self.save("lib/outer.h", "#define VALUE 4\n")
        self.ninja("vulkan1.2/a/a2_cs.hlsl.spv")
        self.assertEqual(self.outputs(), self.compiled_alone())
        self.assertEqual(self.edges_run(), [])

    def test_a_watcher_keeps_it_true(self):
        watcher = self.start(KILN, "watch", "--json")
        self.read_until(watcher, '"ready"')
        self.check_graph()
        self.save("s/b_cs.hlsl", hlsl("2", '#include "fog.h"'))
        self.read_until(watcher, '"idle"')
        self.assertIn("../../lib/fog.h", self.inputs(B))
        watcher.terminate()
        self.finish(watcher)

    def test_a_project_that_is_moved(self):
        self.kiln("build")
        self.root = self.root.rename(self.scratch / "moved")
        self.save("lib/inner.h", "#define VALUE 5\n")
        self.ninja()
        self.assertEqual(self.outputs(), self.compiled_alone())
        self.assertEqual(self.edges_run("-n"), [])

    def test_lists_of_jobs_are_inputs(self):
        self.write("list.cfg", "s/b_cs.hlsl -T cs\n")
        self.write("used.txt", "[a]\nFOG=1\n")
        self.write("kiln.ini", "[project]\ninclude = lib\n[shader a]\nsource = s/a_cs.hlsl\noption.FOG = 0, 1\n"
                               "permutations = ./used.txt\n[shader m]\nimport = list.cfg\n")
        self.kiln("build")
        for job, name in zip(self.jobs(), ("used.txt", "list.cfg")):
            self.assertEqual(self.inputs(job["output"].removeprefix("build/shaders/"))[-1], f"../../{name}")

    def test_includes_that_a_depfile_cannot_name(self):
        names = ("a\fb", "it's", "x\x7fy", "q?")
        for name in names:
            self.write(f"lib/{name}", "\n")
        self.save("s/b_cs.hlsl", hlsl("2", "".join(f'#include "{name}"\n' for name in names)))
        self.kiln("generate")
        self.ninja()
        self.assertEqual((self.deps(B), self.edges_run()), ([], []))

    def test_stages_are_not_checked_again_for_nothing(self):
        self.write("kiln.ini", "[shader b]\nsource = s/b_cs.hlsl\nheaders = on\n")
        self.kiln("build")
        (self.root / "s/b_cs.hlsl").chmod(0o600)
        self.assertEqual(self.edges_run(), [])

    def test_the_logs_of_a_running_ninja_are_left_alone(self):
        self.kiln("generate")
        self.ninja()
        log = self.root / "build/shaders/.kiln/.ninja_deps"
        self.write("build/shaders/.kiln/ninja-process", str(os.getpid()))
        before = log.read_bytes()
        self.save("s/b_cs.hlsl", hlsl("2", '#include "fog.h"'))
        self.kiln("build")
        self.assertEqual(log.read_bytes(), before)
        self.ninja()
        self.assertEqual(self.deps(B), ["../../lib/fog.h"])

    def test_many_sources_share_edges(self):
        self.write("kiln.ini", "[shader many]\nsource = *.spvasm\n")
        for index in range(1100):
            self.write(f"{index:04}.spvasm", assembly(index % 64 + 1))
        self.kiln("generate")
        self.assertEqual(self.edges_run("vulkan1.2/many/0600.spvasm.spv"), ["Compiling 0512.spvasm and 511 more (vulkan1.2)"])
        self.assertEqual(len(self.outputs()), 1024)
        self.assertEqual(len(self.edges_run()), 2)
        self.assertEqual(len(self.outputs()), 2200)

    def test_an_edge_that_has_run_glslang_fills_the_cache_for_the_others(self):
        self.write("kiln.ini", "[shader g]\nsource = *.comp\n")
        for index in range(5):
            self.write(f"{index}.comp", glsl("unknown" if index == 4 else str(index)))
        self.kiln("generate")
        self.assertNotIn("unknown", self.ninja("vulkan1.2/g/1.comp.spv"))
        self.assertEqual(sorted(self.outputs()), [f"build/shaders/vulkan1.2/g/1.comp.spv{end}" for end in ("", ".json")])
        self.write("3.comp", glsl("33"))
        text = self.kiln("build", status=1)
        self.assertEqual([self.count(text, what) for what in ("from the cache", "compiled", "failed")], [2, 1, 1], text)
        self.write("4.comp", glsl("4"))
        self.ninja()
        self.assertEqual(self.outputs(), self.compiled_alone())

    def test_few_sources_with_many_jobs_share_edges(self):
        self.write("kiln.ini", f"[shader few]\nsource = *_cs.hlsl\noption.N = {', '.join(map(str, range(22)))}\n")
        for name in "abcd":
            self.write(f"{name}_cs.hlsl", hlsl("N"))
        self.kiln("generate")
        self.assertEqual(len(self.edges_run()), 1)
        self.assertEqual(len(self.outputs()), 176)
        self.write("kiln.ini", self.read("kiln.ini") + b"compiler = false {defines} {source} {output}\n")
        self.kiln("generate")
        self.assertEqual(len(self.edges_run("-n")), 2)

    def test_shaders_that_are_named_like_files(self):
        self.write("kiln.ini", "[project]\noutput = .\nbundle = x\n" +
                   "".join(f"[shader {name}]\nsource = s/b_cs.hlsl\n" for name in ("kiln.ini", "x.kiln", "build.ninja", "a|b")))
        self.folder = "."
        self.kiln("generate")
        self.ninja("a|b")
        self.assertTrue((self.root / "x.kiln").exists())


class Subninja(NinjaTest):
    folder = "."

    def setUp(self):
        super().setUp()
        shutil.copytree(Path(__file__).resolve().parents[2] / "examples/ninja", self.root, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns("build"))

    def check_game(self, size):
        self.ninja()
        self.assertIn(f"Frame has {size} bytes", self.run_program("build/game"))
        self.assertEqual(self.read("build/data/tint.spv"), self.compiled_alone()[self.jobs()[-1]["output"]])
        self.assertEqual(self.read("build/data/shaders.kiln"), self.read("build/shaders/game.kiln"))
        self.assertEqual((self.edges_run("-n"), self.edges_run()), ([], []))

    def test_one_run_follows_each_change(self):
        self.kiln("generate")
        self.check_game(32)
        header = self.root / "shaders/frame.hlsli"
        before = header.stat()
        self.save("shaders/frame.hlsli", header.read_text().replace("[2]", "[3]"))
        os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.check_game(48)
        self.save("shaders/other_ps.hlsl", self.read("shaders/tint_ps.hlsl"))
        self.check_game(48)
        self.assertIn("other_ps.hlsl", self.kiln("inspect", "build/data/shaders.kiln"))
        self.assertEqual(self.deps("build/shaders/vulkan1.2/tint/other_ps.hlsl.spv"), ["shaders/frame.hlsli"])

    def test_the_game_is_not_compiled_again_while_its_header_stays(self):
        self.kiln("build")
        self.check_game(32)
        self.save("shaders/tint_ps.hlsl", self.read("shaders/tint_ps.hlsl").replace(b"tints[1]", b"tints[0]"))
        edges = " ".join(self.edges_run())
        self.assertIn("build/data/tint.spv", edges)
        self.assertNotIn("main.c", edges)

    def edit_file(self, path, old, new):
        self.write(path, self.read(path).decode().replace(old, new))

    def test_a_save_between_the_edges(self):
        self.kiln("generate")
        self.ninja("build/data/tint.spv")
        self.edit_file("shaders/frame.hlsli", "[2]", "[4]")
        edge = re.search(r"tint\.h.*\n  edge = (\d+)", self.read("build/shaders/build.ninja").decode())[1]
        self.kiln("ninja-edge", "--folder", "build/shaders", "-C", "../..", edge)  # with no check before it
        self.assertIn(b"tints[4]", self.read("build/shaders/include/tint.h"))

    def test_an_include_that_the_game_generates(self):
        (self.root / "shaders/frame.hlsli").rename(self.root / "frame.in")
        self.edit_file("build.ninja", "phony build/shaders/build.ninja", "phony build/shaders/build.ninja | shaders/frame.hlsli")
        self.edit_file("build.ninja", "default ", "build shaders/frame.hlsli: copy frame.in\ndefault ")
        self.kiln("generate")
        self.check_game(32)
        self.save("frame.in", self.read("frame.in").replace(b"[2]", b"[5]"))
        self.check_game(80)

    def test_a_generated_include_above_the_manifest(self):
        self.write("fx/kiln.ini", "[project]\noutput = ../build/fx\ninclude = ../build/gen\n[shader a]\nsource = a_cs.hlsl\n")
        self.write("fx/a_cs.hlsl", hlsl("VALUE", '#include "value.h"'))
        self.write("build.ninja", "kiln_prefix = build/fx/\nsubninja build/fx/build.ninja\n"
                                  "build build.ninja: phony build/fx/build.ninja\n"
                                  "rule copy\n  command = cp $in $out\nbuild build/gen/value.h: copy value.in\n")
        self.write("build/gen/value.h", "#define VALUE 1\n")
        self.kiln("build", "-C", "fx")
        for value in (2, 3):
            before = self.read(f"build/fx/{A}")
            self.save("value.in", f"#define VALUE {value}\n")
            self.ninja()
            self.assertNotEqual(self.read(f"build/fx/{A}"), before)

    def test_a_quote_in_the_prefix_and_no_default(self):
        self.edit_file("kiln.ini", "[shader", "[project]\noutput = bob's\n[shader")
        self.write("build.ninja", "kiln_prefix = bob's/\nsubninja bob's/build.ninja\nbuild build.ninja: phony bob's/build.ninja\n")
        self.kiln("generate")
        self.ninja()
        self.assertTrue((self.root / "bob's/game.kiln").exists())
        self.assertEqual(self.ninja().count("Checking shaders"), 1)

    def test_a_build_folder_that_is_a_link(self):
        (self.scratch / "far/away").mkdir(parents=True)
        (self.root / "build").symlink_to(self.scratch / "far/away")
        self.kiln("generate")
        self.check_game(32)

    def test_two_projects_and_no_default(self):
        self.write("other/kiln.ini", "[shader tint]\nsource = ../shaders/*.hlsl\n")
        self.kiln("generate")
        self.kiln("generate", "-C", "other")
        self.write("build.ninja", "".join(f"kiln_prefix = {folder}/\nsubninja {folder}/build.ninja\n"
                                          for folder in ("build/shaders", "other/build/shaders")) +
                   "rule touch\n  command = touch $out\nbuild own: touch\n")
        self.ninja()
        self.assertEqual(len(list(self.root.rglob("tint_ps.hlsl.spv"))), 2)
        self.assertTrue((self.root / "own").exists())


if __name__ == "__main__":
    unittest.main()
