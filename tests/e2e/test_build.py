"""Sharing of work, the cache, failures, interruptions and cleaning."""

import os
import random
import shutil
import signal
import time
import unittest
from pathlib import Path

from harness import KILN, HeldFile, ProjectTest, assembly, glsl, hlsl

TEN_OPTIONS = "".join(f"option.O{index} = 0, 1\n" for index in range(10))


class Permutations(ProjectTest):
    def test_only_consulted_macros_multiply_the_work(self):
        self.write("kiln.ini", "[shader a]\nsource = a.comp\n" + TEN_OPTIONS)
        self.write("a.comp", glsl("O2 + 2 * O7"))
        self.assertEqual(self.count(self.kiln("build", "-j2"), "compiled"), 4)
        self.assertEqual(len(self.cache_entries()), 4)
        modules = {}
        for job in self.jobs():
            modules.setdefault((job["options"]["O2"], job["options"]["O7"]), set()).add(self.read(job["output"]))
        self.assertEqual([len(same) for same in modules.values()], [1] * 4)
        self.assertEqual(len(set.union(*modules.values())), 4)

    def test_each_output_equals_its_job_compiled_alone(self):
        self.write("kiln.ini", "[shader a]\nsource = *.comp\noption.A = 0, 1\noption.B = 0, 1\n")
        self.write("nested.comp", glsl("V", '#if A\n#include "b.h"\n#else\n#define V 7\n#endif'))
        self.write("b.h", "#define JOIN(x) x##B\n#define V (B + 1)\n")
        # Only glslang knows this macro, so Kiln's scan must not be believed about B.
        self.write("unknown.comp", glsl("V", "#ifdef GL_EXT_scalar_block_layout\n#define V B\n#else\n#define V 0\n#endif"))
        self.assertLess(self.count(self.kiln("build", "-j1"), "compiled"), 8)
        expected = self.compiled_alone()
        self.assertEqual(self.outputs(), expected)
        shutil.rmtree(self.root / "build")
        self.assertEqual(self.count(self.kiln("build"), "compiled"), 0)
        self.assertEqual(self.outputs(), expected)

    def test_each_hlsl_output_equals_its_job_compiled_alone(self):
        self.write("kiln.ini", "[shader a]\nsource = a_cs.hlsl\ntargets = vulkan1.0, vulkan1.2\noption.A = 0, 1, 2\n"
                               "option.B = 0, 1\noption.C = 0, 1\noption.UNUSED = 0, 1\n")
        self.write("a_cs.hlsl", hlsl("V", "#define JOIN(a, b) a##b\n#define PICK_1 C\n#if A == 1\n"
                                          "#define V JOIN(PICK_, 1)\n#elif A == 2 && B\n#define V 5\n#else\n#define V 6\n#endif"))
        self.assertEqual(self.count(self.kiln("build"), "compiled"), 2 * 4)
        self.assertEqual(self.outputs(), self.compiled_alone())

    def test_header_that_only_glslang_reaches(self):
        self.write("kiln.ini", "[shader a]\nsource = a.comp\n")
        self.write("a.comp", glsl("V", '#ifdef GL_EXT_scalar_block_layout\n#include "v.h"\n#endif'))
        self.write("v.h", "#define V 1\n")
        self.kiln("build")
        self.write("v.h", "#define V 2\n")
        self.kiln("build")
        self.assertEqual(self.outputs(), self.compiled_alone())

    def test_an_error_in_many_permutations_is_printed_once(self):
        self.write("kiln.ini", "[shader a]\nsource = a.comp\n" + TEN_OPTIONS)
        self.write("a.comp", glsl("V", "#if O4\n#define V oops\n#else\n#define V 1\n#endif"))
        text = self.kiln("build", status=1)
        self.assertEqual(text.count("'oops' : undeclared identifier"), 1)
        self.assertRegex(text, "in 512 jobs, such as a.comp .*O4=1")
        self.assertEqual(len(self.outputs()), 2 * 512)
        command = text.split("to repeat it: kiln ")[1].splitlines()[0]
        self.assertIn("'oops' : undeclared", self.run_program("sh", "-c", f'"$0" {command}', KILN, status=1))

    def test_same_bytes_in_any_folder_with_any_number_of_workers(self):
        self.write("kiln.ini", "[shader a]\nsource = s/*.comp\ndebug_info = source\noption.A = 0, 1, 2\n")
        self.write("s/a.comp", glsl("A + V", '#include "../v.h"'))
        self.write("v.h", "#define V 1\n")
        shutil.copytree(self.root, self.scratch / "else where/project")
        self.kiln("build", "-j1", "--no-cache")
        here = self.outputs()
        self.kiln("build", "-j3", "--no-cache", "-C", "../else where/project")
        self.root = self.scratch / "else where/project"
        self.assertEqual(self.outputs(), here)
        self.assertFalse(self.cache.exists())

    def test_built_in_profiles_embed_no_source(self):
        self.write("kiln.ini", "[shader a]\nsource = a.comp\n")
        self.write("a.comp", glsl(head="// secret"))
        job = self.jobs()[0]
        for profile, has_lines in (("debug", True), ("release", False)):
            self.kiln("build", "--profile", profile)
            self.assertNotIn(b"secret", self.read(job["output"]))
            self.assertEqual("OpLine" in self.disassembly(job["output"]), has_lines)
            self.assertEqual(b"Results" in self.read(job["output"]), has_lines)
            self.assertIn(b'"result"', self.read(job["reflection"]))


class Modules(ProjectTest):
    """A project of SPIR-V assembly, which builds in no time."""

    def setUp(self):
        super().setUp()
        self.write("kiln.ini", "[shader all]\nsource = s/*.spvasm\n")
        for index in range(1, 21):
            self.write(f"s/{index}.spvasm", assembly(index))


class Failures(Modules):
    def test_all_errors_are_shown_and_the_rest_is_built(self):
        self.kiln("build")
        good = self.outputs()
        self.write("s/3.spvasm", assembly().replace("OpReturn", "OpRetrun"))
        self.write("s/4.spvasm", assembly().replace("OpReturn\n", ""))
        self.write("s/5.spvasm", assembly(99))
        text = self.kiln("build", "-C", "../project", status=1)
        self.assertRegex(text, r"\.\./project/s/3.spvasm:9:1: error: .*\nOpRetrun\n\^~{7}\n")
        self.assertIn("s/4.spvasm: error: this is not valid SPIR-V", text)
        self.assertEqual({path for path, content in self.outputs().items() if content != good[path]},
                         {f"build/shaders/vulkan1.2/all/5.spvasm.spv{end}" for end in ("", ".json")})

    def test_output_that_cannot_be_written(self):
        (self.root / "build/shaders/vulkan1.2/all/7.spvasm.spv/in the way").mkdir(parents=True)
        self.assertIn("7.spvasm.spv: error: cannot write it", self.kiln("build", status=1))
        shutil.rmtree(self.root / "build/shaders/vulkan1.2/all/7.spvasm.spv")
        self.kiln("build")
        self.assertEqual(self.outputs(), self.compiled_alone())

    def test_without_ninja(self):
        self.environment["PATH"] = "/nowhere"
        self.assertIn("20 compiled", self.kiln("build"))

    def test_damaged_state(self):
        self.kiln("build")
        expected, state = self.outputs(), self.read("build/shaders/.kiln/state")
        for damaged in (b"", state[:len(state) // 2], state[:99] + bytes([state[99] ^ 1]) + state[100:]):
            self.write("build/shaders/.kiln/state", damaged)
            self.assertIn("20 from the cache", self.kiln("build"))
            self.assertEqual(self.outputs(), expected)

    def test_named_shaders_alone_are_built(self):
        self.write("kiln.ini", "[shader one]\nsource = s/1.spvasm\n[shader two]\nsource = s/2.spvasm\n")
        self.assertIn("1 job: 1 compiled", self.kiln("build", "two"))
        self.assertIn("did you mean 'two'", self.kiln("build", "tow", status=1))
        self.run_program("ninja", "-C", "build/shaders")
        self.assertEqual(self.outputs(), self.compiled_alone())


class Cache(Modules):
    def test_damaged_entries_are_misses(self):
        self.kiln("build")
        expected = self.outputs()
        first, second, third = self.cache_entries()[:3]
        first.write_bytes(first.read_bytes()[:-1])
        second.write_bytes(second.read_bytes().replace(b"main", b"mein"))
        third.write_bytes(b"")
        for compiled in (3, 0):
            shutil.rmtree(self.root / "build")
            self.assertEqual(self.count(self.kiln("build"), "compiled"), compiled)
            self.assertEqual(self.outputs(), expected)

    def test_size_is_bounded(self):
        stranger = self.cache / "jobs/0/notes.txt"
        stranger.parent.mkdir(parents=True)
        stranger.write_text("not Kiln's")
        self.environment["KILN_CACHE_SIZE"] = "40K"
        self.kiln("build")
        self.assertIn(len(self.cache_entries()), range(1, 11))
        self.assertTrue(stranger.exists())

    def test_unusable_cache(self):
        self.cache.write_text("a file")
        self.assertIn("20 compiled", self.kiln("build"))

    def test_builds_at_once_share_it(self):
        folders = [shutil.copytree(self.root, self.scratch / str(index)) for index in range(4)]
        builds = [self.start(KILN, "build", "-C", str(folder)) for folder in folders]
        self.assertEqual(sum(self.count(self.finish(build), "compiled") for build in builds), 20)
        expected = self.compiled_alone()
        for self.root in folders:
            self.assertEqual(self.outputs(), expected)


def descendants(pid):
    children = [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
    return children + [further for child in children for further in descendants(child)]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class Interruptions(Modules):
    def start_stuck_build(self):
        """Returns a build whose one worker waits to read s/9.spvasm, and what holds it up."""
        source = self.root / "s/9.spvasm"
        held = HeldFile(source)
        self.addCleanup(held.close)
        build = self.start(KILN, "build", "-j1")
        self.assertTrue(held.wait_for_reader())
        source.unlink()
        self.write("s/9.spvasm", assembly(9))
        return build, held

    def check_next_build(self):
        self.kiln("build")
        self.assertEqual(self.outputs(), self.compiled_alone())

    def test_two_builds_take_turns(self):
        first, held = self.start_stuck_build()
        second = self.start(KILN, "build")
        self.assertIn("waiting for another build", second.stdout.readline())
        held.close()
        self.assertIn("20 compiled", self.finish(first))
        self.assertIn("nothing to do", self.finish(second))

    def test_a_crash_fails_one_job(self):
        build, _ = self.start_stuck_build()
        worker, = (pid for pid in Path(f"/proc/{build.pid}/task/{build.pid}/children").read_text().split()
                   if b"worker" in Path(f"/proc/{pid}/cmdline").read_bytes())
        os.kill(int(worker), signal.SIGKILL)
        text = self.finish(build, status=1)
        self.assertIn("s/9.spvasm: error: the compiler was ended by signal 9", text)
        self.assertIn("19 compiled, 1 failed", text)
        self.check_next_build()

    def test_nothing_outlives_an_ended_build(self):
        for ending in (signal.SIGINT, signal.SIGKILL):
            shutil.rmtree(self.root / "build", ignore_errors=True)
            build, _ = self.start_stuck_build()
            family = descendants(build.pid)
            build.send_signal(ending)
            self.finish(build, status=-ending)
            deadline = time.monotonic() + 20
            while any(map(is_running, family)) and time.monotonic() < deadline:
                time.sleep(0.01)
            self.assertFalse(any(map(is_running, family)))
            (self.root / f"s/{ending + 10}.spvasm").unlink()  # the build may have written its output
            self.check_next_build()

    def test_random_edits(self):
        chance = random.Random(1)
        sizes = {index: index for index in range(1, 21)}
        for _ in range(15):
            for _ in range(3):
                index = chance.randrange(1, 30)
                if index in sizes and chance.random() < 0.4:
                    (self.root / f"s/{index}.spvasm").unlink()
                    del sizes[index]
                else:
                    sizes[index] = chance.randrange(10, 14)
                    self.write(f"s/{index}.spvasm", assembly(sizes[index]))
            bare = (self.root / "build").exists() and chance.random() < 0.5
            self.run_program(*(("ninja", "-C", "build/shaders") if bare else (KILN, "build")))
            outputs = self.outputs()
            self.assertEqual(len(outputs), 2 * len(sizes))
            for index, size in sizes.items():
                self.assertIn(b"[%d, 1, 1]" % size, outputs[f"build/shaders/vulkan1.2/all/{index}.spvasm.spv.json"])


class Cleaning(Modules):
    def files(self):
        return sorted(str(path.relative_to(self.root)) for path in self.root.rglob("*"))

    def test_only_what_kiln_wrote_goes(self):
        self.write("kiln.ini", "[project]\noutput = .\n[shader all]\nsource = s/*.spvasm\n")
        self.write("vulkan1.2/all/mine.spv", "the user's")
        before = self.files()
        self.kiln("build")
        self.assertIn("removed 20 outputs", self.kiln("clean"))
        self.assertEqual(self.files(), before)

    def test_another_programs_ninja_file_is_safe(self):
        self.write("build/shaders/build.ninja", "# CMake's\n")
        self.assertIn("will not replace it", self.kiln("build", status=1))
        self.kiln("clean")
        self.assertEqual(self.read("build/shaders/build.ninja"), b"# CMake's\n")

    def test_two_projects_cannot_share_an_output_folder(self):
        self.kiln("build")
        self.write("other/kiln.ini", "[project]\noutput = ../build/shaders\n")
        self.assertIn("is the output folder of", self.kiln("build", "-C", "other", status=1))
        self.assertEqual(len(self.outputs()), 40)


if __name__ == "__main__":
    unittest.main()
