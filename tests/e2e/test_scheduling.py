"""Where and when jobs run: launchers, the cores of a build above, the limit of time, and the trace."""

import json
import signal
import unittest

from harness import KILN, ProjectTest, assembly, glsl, hlsl, processes_in, wait_until

# As a remote execution service does: the command sees the declared files alone, and only its output comes back.
SANDBOX = """set -e
inputs=$1 output=$2 && shift 2
echo "$*" >> launched
box=$(mktemp -d ../box.XXXXXX)
tar -cf - --verbatim-files-from -T "$inputs" | tar -xf - -C "$box"
(cd "$box" && sh -c "${SABOTAGE:-}" && env -i PATH="$PATH" "$@")
cp "$box/$output" "$output"
"""


class Launchers(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("sandbox.sh", SANDBOX)
        self.write("common dir/v.h", "#define V 1\n")
        for index in range(4):
            self.write(f"s/{index}_cs.hlsl", hlsl(f"{index} + A + V", '#include "v.h"\n#if UNUSED\n#endif'))
        self.write("s/module.spvasm", assembly())
        self.use_launcher("sh sandbox.sh {inputs} {output}")

    def use_launcher(self, launcher, more=""):
        self.write("kiln.ini", f"[project]\nlauncher = {launcher}\nlauncher_jobs = 2\n{more}\ninclude = common dir\n"
                               "[shader a]\nsource = s/*.hlsl\noption.A = 0, 1\noption.UNUSED = 0, 1\n"
                               "[shader b]\nsource = s/*.spvasm\n")

    def check_build(self, warning, farmed, *words):
        text = self.kiln("build", *words)
        self.assertEqual(text.count("warning"), bool(warning), text)
        self.assertIn(warning, text)
        self.assertEqual((self.count(text, "from the farm"), self.count(text, "compiled")), (farmed, 9 - farmed), text)
        self.assertEqual(self.outputs(), self.compiled_alone())
        self.assertFalse((self.root / "build/shaders/.kiln/farm").exists())

    def test_batches_need_only_what_they_declare(self):
        self.check_build("", 9)
        launched = self.read("launched").decode()
        self.assertEqual(len(launched.splitlines()), 3)
        self.assertNotIn(str(self.root), launched)
        self.assertIn("nothing to do", self.kiln("build"))
        self.kiln("clean")
        self.kiln("build")
        self.assertEqual(self.read("launched").decode(), launched)  # the cache had it all

    def test_without_a_cache_and_without_the_launcher(self):
        self.check_build("", 9, "--no-cache", "-j1")
        self.start_afresh()
        self.check_build("", 0, "--launcher", "none")

    def test_glsl_and_errors_are_as_in_a_local_build(self):
        self.write("kiln.ini", "[project]\nlauncher = env\n[shader a]\nsource = *.comp\n")
        self.write("good.comp", glsl())
        self.write("bad.comp", glsl("oops"))
        text = self.kiln("build", status=1)
        self.assertRegex(text, "bad.comp:4.*'oops'")
        self.assertIn("1 from the farm, 1 failed", text)
        self.assertNotIn("warning", text)

    def test_a_node_that_dies(self):
        self.environment["SABOTAGE"] = "! mkdir ../died || kill -9 $PPID"
        self.check_build("failed on 1 of 3 batches", 9)

    def test_a_node_with_other_files(self):
        self.environment["SABOTAGE"] = "echo '#define V 7' > 'common dir/v.h' || true"
        self.check_build("saw other files", 1)

    def test_launchers_that_never_work(self):
        for launcher, cause in (("no-such-program", "cannot run it"), ("true", "without bringing back"),
                                ("sh -c \"echo junk > {output}\"", "without bringing back"),
                                ("sh -c \"sleep 100; :\"", "within the 'launcher_timeout' of 1 s")):
            self.start_afresh()
            self.use_launcher(launcher, "launcher_timeout = 1" * ("sleep" in launcher))
            self.check_build(cause, 0)
            self.assertEqual(processes_in(self.root), {})

    def test_launchers_end_with_the_build(self):
        self.use_launcher("sh -c \"sleep 100; :\"")
        for ending in (signal.SIGINT, signal.SIGKILL):
            build = self.start(KILN, "build")
            self.assertTrue(wait_until(lambda: "sleep 100 " in processes_in(self.root).values()))
            build.send_signal(ending)
            self.finish(build, status=-ending)
            self.assertTrue(wait_until(lambda: not processes_in(self.root)))
        self.kiln("clean")
        self.assertFalse((self.root / "build/shaders").exists())


class SlowCompiler(ProjectTest):
    """Its compiler notes when it starts and ends."""

    def setUp(self):
        super().setUp()
        self.write("module.spvasm", assembly())
        self.kiln("compile", "module.spvasm", "-o", "module.spv")
        self.write("compiler.sh", 'echo + >> ../log; sleep "${PAUSE:-0.05}"; echo - >> ../log; cp module.spv "$2"')
        self.write("kiln.ini", "[shader all]\nsource = *.comp\ncompiler = sh compiler.sh {source} {output}\n")
        self.edit(0)

    def edit(self, value):
        for index in range(8):
            self.write(f"{index}.comp", glsl(f"{index} + {value}"))

    def most_at_once(self):
        marks = (self.scratch / "log").read_text().split()
        (self.scratch / "log").unlink()
        return max(marks[:end].count("+") - marks[:end].count("-") for end in range(len(marks)))

    def test_a_bare_ninjas_j_holds(self):
        self.kiln("build", "-j4")
        self.assertGreater(self.most_at_once(), 1)
        self.edit(1)
        self.run_program("ninja", "-C", "build/shaders", "-j", "1")
        self.assertEqual(self.most_at_once(), 1)

    def test_makes_jobserver_is_shared(self):
        self.environment["PAUSE"] = "0.2"
        self.write("Makefile", f"all: shaders other\nshaders:\n\t+{KILN} build --spare-cores -j8; touch ../done\n"
                               "other:\n\techo + >> ../log; until test -e ../done; do sleep 0.02; done; echo - >> ../log\n")
        self.assertNotIn("jobserver", self.run_program("make", "-j4"))  # Make complains of tokens that are lost
        self.assertEqual(self.most_at_once(), 4)

    def test_a_job_past_the_limit_of_time_fails_alone(self):
        self.write("compiler.sh", 'test "$1" != 3.comp || sleep 100; cp module.spv "$2"')
        self.environment["KILN_TIME_LIMIT"] = "1"
        text = self.kiln("build", status=1)
        self.assertIn("3.comp: error: compiling it took longer than the limit of 1 second", text)
        self.assertIn("7 compiled, 1 failed", text)
        self.assertTrue(wait_until(lambda: not processes_in(self.root)))

    def test_a_compiler_ends_with_a_killed_build(self):
        self.environment["PAUSE"] = "100"
        build = self.start(KILN, "build")
        self.assertTrue(wait_until(lambda: "sleep 100 " in processes_in(self.root).values()))
        build.kill()
        self.finish(build, status=-signal.SIGKILL)
        self.assertTrue(wait_until(lambda: not processes_in(self.root)))


class Traces(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("kiln.ini", "[shader a]\nsource = *_cs.hlsl\noption.A = 0, 1\noption.UNUSED = 0, 1\n")
        self.write("a_cs.hlsl", hlsl("A"))

    def spans(self, path):
        return [event for event in json.loads(self.read(path))["traceEvents"] if event["ph"] == "X"]

    def test_each_job_has_a_span_and_spans_nest(self):
        self.write("bad_cs.hlsl", hlsl("oops"))
        self.kiln("build", "--trace", "a", "-j1", status=1)
        spans = self.spans("build/shaders/kiln-trace.json")
        self.assertEqual(sorted(span["cat"] for span in spans if "_cs.hlsl" in span["name"]),
                         ["compiled"] * 2 + ["equal"] * 2 + ["failed"] * 4)
        self.assertLess({"plan", "preprocess", "compile"}, {span["name"] for span in spans})
        for a in spans:
            for b in spans:
                self.assertFalse(a["tid"] == b["tid"] and a["ts"] < b["ts"] < a["ts"] + a["dur"] < b["ts"] + b["dur"])
        self.kiln("clean")
        self.assertFalse((self.root / "build/shaders").exists())

    def test_a_named_file(self):
        self.kiln("build", "--trace", "time.json", "--launcher", "env")
        self.assertIn("batch", [span["cat"] for span in self.spans("time.json")])
        self.kiln("build", "--trace=time.json")
        self.assertEqual({span["cat"] for span in self.spans("time.json")}, {"phase"})
        self.assertIn("is an input", self.kiln("build", "--trace=a_cs.hlsl", status=1))
        self.assertEqual(self.read("a_cs.hlsl").decode(), hlsl("A"))


if __name__ == "__main__":
    unittest.main()
