#!/usr/bin/env python3
"""Whatever a file, a define or a shader is called, it stays text in all that Kiln writes, or is refused by name."""

import json
import re
import shlex
import shutil
import subprocess
import unittest

from model import KILN, FaultTest, hlsl

NAMES = ["it's", 'say "so"', "$(touch RAN)", "`touch RAN`", "x;touch RAN", "$in $$ ${x}|y:z", "-o", "{output}{inputs}",
         "%s%n", "??=#if 0", "é\u2028", "end$"]
FILE_NAMES = NAMES + ["two\nbuild RAN: phony", "\r#error", "tab\there", "\x1b[2J", "star*", "back\\"]
SOURCE = "cbuffer C { float4 c; };\n" + hlsl("c.x")
DOT_TEXT = r'"((?:[^"\\\n]|\\.)*)"'


class Names(FaultTest):
    def check_all_that_is_written(self, job_count):
        """Returns the jobs."""
        self.write("launch.sh", 'while read -r file; do test -f "$file" || exit 1; done < "$1"; shift; exec "$@"')
        text = self.kiln("build", "--trace", "--launcher", "sh launch.sh {inputs}")
        self.assertNotRegex(text, "warning: (?!no job consults the macro V,)")
        built, jobs = self.outputs(), self.jobs()
        self.assertEqual(len(jobs), job_count)
        spans = json.loads(built.pop("build/shaders/kiln-trace.json"))["traceEvents"]
        for job in jobs:
            self.assertTrue(any(span["name"].startswith(job["source"] + " (") for span in spans), job)
            json.loads(self.read(job["reflection"]))
            (self.root / job["output"]).unlink()
        commands = [job["command"].removesuffix("/dev/null") + shlex.quote(job["output"]) for job in jobs]
        self.run_program("sh", "-ec", "\n".join([f'kiln() {{ "{KILN}" "$@"; }}', *commands]))
        for job in jobs:  # a source that is named like a flag gets "./" in front, also in the debug information
            self.assertEqual(self.read(job["output"]) == built[job["output"]], job["source"][0] != "-", job)
        self.check_ninja(built)
        self.check_graphs(jobs)
        self.check_headers()
        json.loads(self.kiln("inspect", "--json", "build/shaders/game.kiln").split("\n")[0])
        self.assertEqual(list(self.scratch.rglob("RAN")), [])
        return jobs

    def check_ninja(self, built):
        for path in ["build/shaders/kiln-trace.json", *built]:
            (self.root / path).unlink()
        self.run_program("ninja", "-C", "build/shaders")
        self.assertEqual(self.outputs(), built)
        self.assertNotRegex(self.run_program("ninja", "-C", "build/shaders", "-t", "targets", "all"), "(?m)^RAN")

    def check_graphs(self, jobs):
        graph = [json.loads(line) for line in self.kiln("graph", "--json").split("\n")[:-1]]
        self.assertEqual([job["source"] for job in graph], [job["source"] for job in jobs])
        dot = subprocess.run([KILN, "graph", "--dot"], cwd=self.root, capture_output=True, check=True).stdout.decode()
        nodes = [re.fullmatch(rf"  {DOT_TEXT} \[shape=box\];", line)[1] for line in dot.split("\n")[2:-2]]
        self.assertEqual({re.sub(r"\\(.)", lambda match: match[1].replace("n", "\n"), node) for node in nodes},
                         {job["source"] for job in jobs})

    def check_headers(self):
        headers = sorted(self.root.glob("build/shaders/include/*.h"))
        self.assertTrue(headers)
        self.run_program("cc", "-std=c11", "-Wall", "-Werror", "-fsyntax-only", "-x", "c", *map(str, headers))

    def write_manifest(self, text):
        self.write("kiln.ini", "[project]\nheaders = on\nbundle = game\nstage = compute\n" + text)

    def test_of_files(self):
        self.write_manifest("[shader all]\nsource = *.hlsl, **/in.hlsl\n")
        for name in FILE_NAMES:
            self.write(f"{name}.hlsl", SOURCE)
            self.write(f"{name}/in.hlsl", SOURCE)
        jobs = self.check_all_that_is_written(2 * len(FILE_NAMES))
        self.assertLess({f"{name}.hlsl" for name in FILE_NAMES}, {job["source"] for job in jobs})

    def test_of_shaders(self):
        self.write("a.hlsl", SOURCE)
        self.write_manifest("".join(f"[shader {name} x]\nsource = a.hlsl\n" for name in NAMES))
        jobs = self.check_all_that_is_written(len(NAMES))
        self.assertEqual([job["shader"] for job in jobs], [f"{name} x" for name in NAMES])
        self.run_program("ninja", "-C", "build/shaders", "$(touch RAN) x")
        for name in ("a\rb", "a/b", "a\\"):
            self.write_manifest(f"[shader {name}]\nsource = a.hlsl\n")
            self.assertRegex(self.kiln("build", status=1), r"kiln.ini:5:\d+: error: a (name cannot|section's header)")

    def test_of_defines_and_values(self):
        values = NAMES + ["*/ x /*/ */", "\\n\\\\x", "??/"]
        self.write("a.hlsl", SOURCE)
        self.write_manifest(f"[shader a]\nsource = a.hlsl\noption.V = {', '.join(values)}\n" +
                            "".join(f"define = D{index}={value}\n" for index, value in enumerate(values)))
        jobs = self.check_all_that_is_written(len(values))
        self.assertEqual([job["options"]["V"] for job in jobs], values)
        for define in ("$(touch RAN)=1", "A=1\n#error injected"):
            text = self.kiln("compile", "a.hlsl", "--stage", "compute", "-D", define, "-o", "a.spv", status=2)
            self.assertIn(define.split("\n")[0], text)

    def test_of_the_projects_folder_its_profile_and_kilns(self):
        self.root = self.scratch / " ".join(NAMES)
        self.write("a.hlsl", SOURCE)
        self.write_manifest("output = ../out\n[profile `touch RAN`'$(touch RAN)]\n[shader a]\nsource = a.hlsl\n")
        program = shutil.copy(KILN, self.root / "kiln")
        self.run_program(str(program), "build", "--profile", "`touch RAN`'$(touch RAN)", "--launcher", "env")
        output, = self.scratch.glob("out/*/a/*.spv")
        output.unlink()
        self.run_program("ninja", "-C", "../out")
        self.assertTrue(output.exists())
        self.assertEqual(list(self.scratch.rglob("RAN")), [])
        self.root = self.root.rename(self.scratch / "two\nlines")
        self.assertIn("the path of Kiln or of the project has a line break", self.kiln("build", status=1))

    def test_in_a_watchers_events(self):
        self.write_manifest("[shader all]\nsource = *.hlsl\n")
        for name in FILE_NAMES:
            self.write(f"{name}.hlsl", hlsl("oops"))
        watcher = self.start(KILN, "watch", "--json")
        events = [json.loads(watcher.stdout.readline()) for _ in FILE_NAMES]
        watcher.terminate()
        self.finish(watcher)
        self.assertEqual({event["diagnostics"][0]["file"] for event in events}, {f"{name}.hlsl" for name in FILE_NAMES})


if __name__ == "__main__":
    unittest.main()
