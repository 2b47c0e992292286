"""Targets of the user's own, whose commands are small scripts."""

import json
import shutil
import sys
import unittest

from harness import KILN, ProjectTest, hlsl, wait_until

# Puts its words, but for the two files, in front of its input.
WRAP = """#!{python} -S
import sys
source, output, *words = sys.argv[1:]
with open("{calls}", "a") as calls:
    print(*words, file=calls)
content = open(source, "rb").read()
if b"fail" in content and words[0] == "console":
    sys.exit(source + "(1): error X1: no luck")
open(output, "wb").write(" ".join(words).encode() + b"|" + content)
"""
TARGETS = """
[target console]
compiler = tools/wrap {source} {output} console {target} {profile_stage}_5_0 {defines}
extension = .bin

[target air]
input = msl
compiler = tools/wrap {source} {output} air
extension = air

[target metallib]
input = air
compiler = tools/wrap {source} {output} lib
compiler_flags = {entry}
extension = .metallib
"""


class OwnTargets(ProjectTest):
    def setUp(self):
        super().setUp()
        self.log = self.scratch / "calls"
        self.write("tools/wrap", WRAP.format(python=sys.executable, calls=self.log)).chmod(0o755)
        self.write("a_cs.hlsl", hlsl("VALUE", '#include "value.h"'))
        self.write("value.h", "#define VALUE (Q / 2)\n")

    def manifest(self, targets, more=""):
        self.write("kiln.ini", f"[project]\ntargets = {targets}\n{more}\n{TARGETS}"
                               "[shader a]\nsource = a_cs.hlsl\noption.Q = 0, 1, 2\n")

    def calls(self):
        """The first word of each, since the last look."""
        lines = self.log.read_text().splitlines() if self.log.exists() else []
        self.log.write_text("")
        return sorted(line.split()[0] for line in lines)

    def test_a_command_makes_the_output_from_the_source(self):
        self.manifest("console", "compiler = dxc\ncompiler_flags = -for-dxc")
        self.kiln("build")
        self.assertEqual(self.read("build/shaders/console/a/a_cs.hlsl.Q-2.bin"),
                         b"console console cs_5_0 -DQ=2|" + self.read("a_cs.hlsl"))
        reflection = json.loads(self.read(self.jobs()[0]["reflection"]))
        self.assertEqual((reflection["entry"], reflection["stage"], reflection["resources"]), ("main", "compute", []))
        self.assertEqual(self.outputs(), self.compiled_alone())
        self.assertIn("nothing to do", self.kiln("build"))
        self.write("value.h", "")
        self.assertIn("3 compiled", self.kiln("build"))
        self.write("a_cs.hlsl", "fail")
        self.assertIn("a_cs.hlsl:1:1: error: no luck [X1]", self.kiln("build", status=1))

    def test_a_target_takes_the_output_of_another(self):
        self.manifest("metallib, air, msl", "[target msl]\nmsl_version = 2.1")
        self.kiln("build")
        self.assertEqual(self.calls(), ["air", "air", "lib", "lib"])  # Q=0 and Q=1 give one text
        stem = "build/shaders/{}/a/a_cs.hlsl.Q-2.{}"
        self.assertEqual(self.read(stem.format("metallib", "metallib")), b"lib main|air|" + self.read(stem.format("msl", "metal")))
        self.assertEqual(self.read(stem.format("metallib", "metallib.json")), self.read(stem.format("msl", "metal.json")))
        self.assertEqual(self.outputs(), self.compiled_alone())
        self.calls()
        self.write("value.h", "#define VALUE (Q / 2) // the same\n")
        self.kiln("build")
        self.assertEqual(self.calls(), [])
        self.write("value.h", "#define VALUE 7\n")
        self.kiln("build")
        self.assertEqual(self.calls(), ["air", "lib"])
        self.write("tools/wrap", self.read("tools/wrap").replace(b'b"|"', b'b"+"'))
        self.kiln("build")
        self.assertTrue(self.read(stem.format("metallib", "metallib")).startswith(b"lib main+air+"))
        self.write("value.h", "#define VALUE oops\n")
        self.assertIn("oops", self.kiln("build", status=1))

    def test_an_input_from_a_command_is_made_once_and_its_depfile_counts(self):
        self.write("key.txt", "1")
        self.write("tools/sign", '#!/bin/sh\ncat "$1" key.txt > "$2"; echo "$2: $1 key.txt" > "$3"\n').chmod(0o755)
        self.manifest("signed, console", "[target signed]\ninput = console\nextension = .pkg\n"
                                         "compiler = tools/sign {source} {output} {depfile}")
        self.kiln("build")
        self.assertIn("nothing to do", self.kiln("build"))
        self.write("key.txt", "2")
        self.kiln("build")
        self.assertEqual(self.calls(), ["console"] * 3)
        self.assertEqual(self.read("build/shaders/signed/a/a_cs.hlsl.pkg"), self.read("build/shaders/console/a/a_cs.hlsl.bin") + b"2")

    def test_ninja_knows_the_input_of_a_target(self):
        for targets, before in ("metallib, air, msl", "air"), ("air, msl, metallib", "air"), ("metallib, msl", "msl"):
            self.manifest(targets)
            self.kiln("clean")
            self.kiln("generate")
            outputs = {job["target"]: job["output"].removeprefix("build/shaders/") for job in self.jobs()}
            query = self.run_program("ninja", "-C", "build/shaders", "-t", "query", outputs["metallib"])
            self.assertIn(f"| {outputs[before]}\n", query)
            self.run_program("ninja", "-C", "build/shaders", outputs["metallib"])
            self.assertEqual(self.count(self.kiln("build"), "compiled"), 0)
            self.assertNotIn("Compiling", self.run_program("ninja", "-C", "build/shaders"))

    def test_targets_that_share_edges_make_no_cycle(self):
        for index in range(25):
            self.write(f"many/{index}_cs.hlsl", hlsl("Q"))
        self.write("kiln.ini", "[project]\ntargets = air, msl, metallib\n[shader a]\nsource = many/*\n"
                               f"option.Q = 1, 2{TARGETS}")
        self.kiln("generate")
        self.assertIn("Compiling", self.run_program("ninja", "-C", "build/shaders", "-n"))

    def test_cache_bundles_ninja_and_clean(self):
        self.manifest("console, metallib", "headers = on")
        self.kiln("generate")
        self.run_program("ninja", "-C", "build/shaders")
        built = self.outputs()
        self.assertIn("a_results_BUFFER", built["build/shaders/include/a.h"].decode())
        self.calls()
        shutil.rmtree(self.root / "build")
        self.kiln("pack", "-o", "game.kiln", "--split-debug", "debug.kiln", "--target", "metallib")
        self.assertEqual((self.outputs(), self.calls()), (built, []))
        self.kiln("inspect", "game.kiln", "--extract", "out")
        self.assertEqual({file.read_bytes() for file in (self.root / "out").rglob("*.bin")},
                         {content for path, content in built.items() if path.endswith(".metallib")})
        self.assertIn("there is no target 'ps9'", self.kiln("pack", "-o", "game.kiln", "--target", "ps9", status=1))
        self.kiln("clean")
        self.assertEqual(self.outputs(), {})

    def test_a_farm_runs_the_commands(self):
        self.manifest("console, metallib", "launcher = env")
        self.assertRegex(self.kiln("build"), "6 jobs: 6 .*farm")
        self.assertEqual(self.outputs(), self.compiled_alone())

    def test_a_watcher_follows_the_source_and_the_command(self):
        self.manifest("metallib")
        output = self.root / "build/shaders/metallib/a/a_cs.hlsl.metallib"
        watcher = self.start(KILN, "watch")
        self.assertTrue(wait_until(output.exists))
        self.write("value.h", "#define VALUE 4711\n")
        self.assertTrue(wait_until(lambda: b"4711" in output.read_bytes()))
        self.write("tools/wrap", self.read("tools/wrap").replace(b'b"|"', b'b"+"'))
        self.assertTrue(wait_until(lambda: output.read_bytes().startswith(b"lib main+air+")))
        watcher.terminate()
        watcher.communicate()

    def test_mistakes_name_their_lines(self):
        command = "compiler = cp {source} {output}"
        for section, line, message in [
            ("[target vulkan12]", 1, "expected one of vulkan1.0.*needs 'compiler' and 'extension'"),
            (f"[target a b]\n{command}\nextension = x", 1, "a target's name"),
            (f"[target x]\n{command}\nextension = ../x", 3, "one extension"),
            ("[target x]\ncompiler = cp\nextension = x", 2, "must be a command"),
            ("[target x]\ncompiler = dxc\nextension = x\ninput = msl", 2, "must be a command"),
            (f"[target x]\n{command} {{defines}}\nextension = x\ninput = msl", 2, "gets no {defines}"),
            (f"[target x]\n{command}\nextension = x\ninput = y", 4, "cannot be 'y'"),
            (f"[target x]\n{command}\nextension = x\ninput = x", 4, "its own output"),
            ("[target dxil]\nextension = .cso", 2, "output_name"),
            ("[project]\ntargets = x", 2, "cannot be 'x'"),
        ]:
            self.write("kiln.ini", f"{section}\n[shader a]\nsource = a_cs.hlsl\n")
            self.assertRegex(self.kiln("build", status=1), f"kiln.ini:{line}:\\d+: error: .*{message}")

    def use_command(self, command, source="a_cs.hlsl"):
        self.write("kiln.ini", f"[project]\ntargets = t\nwarnings = error\n[target t]\ncompiler = {command}\nextension = .o\n"
                               f"[shader a]\nsource = {source}\n")

    def test_a_name_stays_one_word_in_a_shells_script(self):
        names = ["two words", "a;touch b", "$(touch b)", "`touch b`", "it's", 'say "x"', "a*", "a&b#c"]
        for name in names:
            self.write(f"s/{name}_cs.hlsl", f"// {name}")
        for command in ('sh -c "cp {source} {output}"', """bash -ec "cp '{source}' {output}" """,
                        """env A=1 sh -c 'cp "{source}" "{output}"'""", """sh -c 'cp "$1" "$2"' - {source} {output}"""):
            with self.subTest(command):
                self.use_command(command, "s/*.hlsl")
                self.kiln("build")
                for job in self.jobs():
                    self.assertEqual(self.read(job["output"]), self.read(job["source"]))
                self.assertEqual(list(self.root.glob("b*")), [self.root / "build"])

    def test_what_a_command_prints_as_it_succeeds_is_no_warning(self):
        self.write("tools/say", '#!/bin/sh\ncp "$1" "$2" && echo "$3"\n').chmod(0o755)
        self.use_command('tools/say {source} {output} "Console Compiler 9.1"')
        self.assertIn("note: Console Compiler 9.1", self.kiln("build"))
        self.use_command('tools/say {source} {output} "compilation object save succeeded; see {output}"')
        self.assertNotIn("succeeded", self.kiln("build"))
        self.use_command('tools/say {source} {output} "[WARN] slow code"')
        self.assertIn("error: [WARN] slow code", self.kiln("build", status=1))

    def test_folders_that_a_command_makes_beside_its_output_are_removed(self):
        temporary = self.scratch / "temporary"
        temporary.mkdir()
        self.environment["TMPDIR"] = str(temporary)
        self.write("kept/file", "mine")
        self.write("tools/make", '#!/bin/sh\ncp "$1" "$2" && mkdir -p "$2.dSYM/a" && ln -s "$PWD/kept" "$2.dSYM/a/link"\n').chmod(0o755)
        self.use_command("tools/make {source} {output}")
        self.kiln("build")
        self.assertEqual(list(temporary.iterdir()), [])
        self.assertEqual(self.read("kept/file"), b"mine")


if __name__ == "__main__":
    unittest.main()
