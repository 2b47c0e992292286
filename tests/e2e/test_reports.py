"""What a build tells programs: JSON events, MSVC's form of errors, and the command that repeats a job."""

import json
import re
import subprocess
import unittest
from pathlib import Path

from harness import KILN, ProjectTest, glsl, hlsl

BROKEN = "[numthreads(1, 1, 1)] void main() {\n    int error = 1 ? oops : 0;\n}\n"


class EventsTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("kiln.ini", "[shader a]\nsource = a_cs.hlsl\noption.A = 1, 2\n")
        self.write("a_cs.hlsl", hlsl("A"))

    def events(self, *words: str, status: int = 0) -> list[dict]:
        """Both streams are read, so any text would fail to parse."""
        events = [json.loads(line) for line in self.kiln(*words, "--json", status=status).splitlines()]
        self.assertEqual((events[-1]["event"], events[-1]["succeeded"]), ("finished", status == 0))
        return events

    def test_each_job_that_runs_has_a_line(self):
        *jobs, last = self.events("build", "--stats")
        self.assertCountEqual([(job["event"], job["from"], job["options"]["A"], job["output"]) for job in jobs],
                              [("rebuilt", "compiler", job["options"]["A"], job["output"]) for job in self.jobs()])
        self.assertEqual((last["rebuilt"], last["failed"], last["not_run"]), (2, 0, 0))
        self.assertEqual([event["rebuilt"] for event in self.events("build")], [0])
        (self.root / jobs[0]["output"]).unlink()
        stale, rebuilt, _ = self.events("build", "--explain")
        self.assertEqual((stale["event"], rebuilt["from"]), ("stale", "cache"))
        self.assertIn("was deleted", stale["reason"])

    def test_a_failed_job_has_its_own_diagnostics(self):
        self.write("a_cs.hlsl", hlsl("A", '#if A == 2\n#include "é.hlsli"\n#else\n#warning "one"\n#endif'))
        self.write("é.hlsli", "\n  oops x;\n")
        events = {event["event"]: event for event in self.events("build", status=1)}
        error = events["failed"]["diagnostics"][0]
        self.assertEqual([error[key] for key in ("severity", "file", "line", "column")], ["error", "é.hlsli", 2, 3])
        self.assertEqual(events["rebuilt"]["diagnostics"][0]["severity"], "warning")
        self.assertEqual((events["finished"]["rebuilt"], events["finished"]["failed"]), (1, 1))

    def test_errors_of_the_project_have_no_job(self):
        self.write("kiln.ini", "[shader a]\nsource = a_cs.hlsl\nnonsense = 1\n")
        failed, _ = self.events("build", status=1)
        self.assertNotIn("shader", failed)
        self.assertEqual((failed["diagnostics"][0]["file"], failed["diagnostics"][0]["line"]), ("kiln.ini", 3))

    def test_bundles_and_traces_are_events(self):
        events = self.events("pack", "-o", "all.kiln", "--trace=t.json")
        self.assertEqual([event["size"] for event in events if event["event"] == "written"],
                         [len(self.read("all.kiln")), len(self.read("t.json"))])

    def test_repeating_a_job_leaves_its_outputs(self):
        self.kiln("build")
        built = self.outputs()
        self.write("a_cs.hlsl", BROKEN)
        printed = re.search("to repeat it: kiln (.*)", self.kiln("build", status=1))[1]
        failed = next(event for event in self.events("build", status=1) if event["event"] == "failed")
        commands = [printed, failed["command"][5:], self.jobs()[0]["command"][5:]]
        self.write("a_cs.hlsl", hlsl("A + 5"))
        for command in commands:
            self.run_program("sh", "-c", f'"$0" {command}', KILN)
        self.assertEqual(self.outputs(), built)


class FormatsTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("kiln.ini", "[shader a]\nsource = a_cs.hlsl\n")
        self.write("a_cs.hlsl", BROKEN)

    def test_every_command_has_msvcs_format(self):
        self.environment["CLICOLOR_FORCE"] = "1"
        self.write("flags.rsp", "/fdiagnostics-format=msvc-fallback")
        for command in ("build --diagnostics-format msvc", "pack -o a.kiln --diagnostics-format=msvc",
                        "compile a_cs.hlsl -o a.spv -fdiagnostics-format=msvc", "inspect --diagnostics-format=msvc a_cs.hlsl",
                        "dxc -T cs_6_0 a_cs.hlsl @flags.rsp",
                        "glslc -fdiagnostics-format=msvc -fshader-stage=comp a_cs.hlsl"):
            text = self.kiln(*command.split(), status=1)
            self.assertRegex(text, r"(?m)^a_cs\.hlsl\(2,21\): error: .*'oops'", command)
            self.assertNotIn("int error", text)

    def test_the_variable_reaches_ninja(self):
        self.kiln("generate")
        self.environment["KILN_DIAGNOSTICS_FORMAT"] = "msvc"
        self.assertIn("a_cs.hlsl(2,21): error: ", self.run_program("ninja", "-C", "build/shaders", status=1))
        self.assertIn("a_cs.hlsl:2:21: error: ", self.kiln("build", "--diagnostics-format=clang", status=1))

    def test_cmake_chooses_it_under_msvc(self):
        rules = Path(__file__).resolve().parents[2] / "rules/KilnShaders.cmake"
        self.write("game.c", "")
        self.write("CMakeLists.txt", f'cmake_minimum_required(VERSION 3.20)\nproject(game C)\ninclude("{rules}")\n'
                                     "add_library(game game.c)\nset(MSVC TRUE)\nkiln_add_shaders(game)\nunset(MSVC)\n")
        self.run_program("cmake", "-GNinja", "-Bout", f"-DKILN_EXECUTABLE={KILN}")
        self.assertIn(f"{self.root}/a_cs.hlsl(2,21): error: ", self.run_program("ninja", "-Cout", "game_shaders", status=1))

    def test_manifests_and_glsl(self):
        self.write("a.comp", glsl("oops"))
        self.assertRegex(self.kiln("glslc", "a.comp", "-fdiagnostics-format=msvc", status=1), r"^a\.comp\(4,24\): error: ")
        self.write("kiln.ini", "[shader a]\nnonsense = 1\n")
        self.assertRegex(self.kiln("list", "--diagnostics-format=msvc", status=1), r"^kiln\.ini\(2(,\d+)?\): error: ")

    def test_other_formats(self):
        result = subprocess.run([KILN, "build", "--diagnostics-format=vi"], cwd=self.root, env=self.environment,
                                capture_output=True, text=True)
        self.assertRegex(result.stderr, r"^a_cs\.hlsl \+2:21: error: ")
        for flag in "--diagnostics-format=gcc", "--diagnostics-format":
            self.assertIn("expected clang|msvc|vi", self.kiln("build", flag, status=2))


if __name__ == "__main__":
    unittest.main()
