"""`kiln pack`, the manifest's bundles, `kiln inspect` and permutation lists."""

import json
import shutil
import time
import unittest
from pathlib import Path

from harness import KILN, ProjectTest, assembly, hlsl

PLAY = str(Path(KILN).parents[1] / "tests/bundles/play")
COMPUTE = "6"
MANIFEST = "[project]\nstage = compute\n{project}\n[shader a]\nsource = a.hlsl\n{a}\n[shader b]\nsource = b.hlsl\n{b}\n"


def let_saves_settle() -> None:
    """A file that was read within a clock tick of its save is looked at again by the next build."""
    time.sleep(0.05)


class Bundles(ProjectTest):
    def project(self, project: str = "", a: str = "option.A = 1, 2, 3\noption.B = 10, 20", b: str = "") -> None:
        self.write("kiln.ini", MANIFEST.format(project=project, a=a, b=b))
        for name, value in (("a.hlsl", "A + B"), ("b.hlsl", "7")):
            if not (self.root / name).exists():
                self.write(name, hlsl(value))

    def listed(self, bundle: str) -> list[dict]:
        return [json.loads(line) for line in self.kiln("inspect", bundle, "--json").splitlines()]

    def extracted(self, bundle: str) -> list[tuple]:
        self.kiln("inspect", bundle, "--verify", "--extract", "extracted")
        return sorted((job["shader"], job["target"], sorted(job["options"].items()),
                       self.read("extracted/" + job["file"])) for job in self.listed(bundle))

    def built(self, *words: str) -> list[tuple]:
        return sorted((job["shader"], job["target"], sorted(job["options"].items()), self.read(job["output"]))
                      for job in self.jobs(*words))

    def test_holds_every_output(self):
        self.project("targets = vulkan1.0, vulkan1.3\ndebug_info = source")
        self.write("kiln.ini", self.read("kiln.ini") + b"[shader c]\nsource = c.spvasm\n")
        self.write("c.spvasm", assembly())
        self.kiln("pack", "-o", "out/all.kiln")
        self.assertEqual(self.extracted("out/all.kiln"), self.built())
        self.kiln("pack", "-o", "some.kiln", "--target", "vulkan1.3", "b")
        self.assertEqual([(job["shader"], job["target"]) for job in self.listed("some.kiln")], [("b", "vulkan1.3")])

    def test_equal_modules_are_stored_once(self):
        self.project(a="\n".join(f"option.{name} = 0, 2" for name in "CDEFA") + "\noption.B = 0, 1")
        self.kiln("pack", "-o", "x.kiln", "a")
        self.assertRegex(self.kiln("inspect", "x.kiln", "--sizes"), r"for 64 jobs[\s\S]* 4  modules")

    def test_repacking_gives_the_bytes_of_a_first_pack_and_a_small_patch(self):
        self.project()
        self.kiln("pack", "-o", "x.kiln")
        old = self.write("old.kiln", self.read("x.kiln")).read_bytes()
        self.write("b.hlsl", hlsl("results[1] * 9"))
        self.kiln("pack", "-o", "x.kiln")
        self.assertRegex(self.kiln("inspect", "x.kiln", "--compare", "old.kiln"), r"^code +b: b.hlsl.*\nkiln: 1 job")
        first_blob = 48 + 24 * int.from_bytes(old[12:16], "little")
        self.assertIn(old[first_blob:first_blob + 500], self.read("x.kiln"))
        self.write("a.hlsl", hlsl("A + B + (A == 1 && B == 10 ? results[2] : 0)"))
        self.kiln("pack", "-o", "x.kiln")
        shutil.copytree(self.root, self.scratch / "moved", ignore=shutil.ignore_patterns("build", "*.kiln"))
        self.kiln("pack", "-C", "../moved", "-j1", "--no-cache", "-o", "fresh.kiln")
        self.assertEqual(self.read("x.kiln"), self.read("fresh.kiln"))

    def test_failure_leaves_the_files_alone(self):
        self.project("bundle = game")
        self.kiln("pack", "-o", "x.kiln")
        before = self.read("x.kiln")
        self.assertIn("is an input", self.kiln("pack", "-o", "b.hlsl", status=1))
        self.assertEqual(self.read("b.hlsl").decode(), hlsl("7"))
        self.write("b.hlsl", hlsl("missing"))
        self.kiln("pack", "-o", "x.kiln", status=1)
        self.assertEqual((self.read("x.kiln"), self.read("build/shaders/game.kiln")), (before, before))

    def test_the_manifests_bundles_follow_the_project(self):
        self.project("bundle = base", b="bundle = extra")
        let_saves_settle()
        self.kiln("build")
        self.assertEqual(self.extracted("build/shaders/base.kiln"), self.built("a"))
        self.assertIn("nothing to do", self.kiln("build"))
        self.assertIn("no work to do", self.run_program("ninja", "-C", "build/shaders"))
        self.write("b.hlsl", hlsl("8"))
        self.write("build/shaders/base.kiln", "overwritten")
        let_saves_settle()
        self.run_program("ninja", "-C", "build/shaders")
        self.assertEqual(self.extracted("build/shaders/extra.kiln"), self.built("b"))
        self.assertEqual(self.extracted("build/shaders/base.kiln"), self.built("a"))
        self.assertIn("no work to do", self.run_program("ninja", "-C", "build/shaders"))
        self.project("bundle = base", a="option.A = 2, 1, 3\noption.B = 10, 20")
        self.kiln("build")
        self.assertEqual(self.listed("build/shaders/base.kiln")[0]["options"]["A"], "2")
        self.assertFalse((self.root / "build/shaders/extra.kiln").exists())
        self.kiln("clean")
        self.assertFalse((self.root / "build/shaders").exists())

    def test_old_look_ups_get_a_new_options_default(self):
        self.project(a="option.A = 1, 2\ndefine = B=20")
        self.kiln("pack", "-o", "old.kiln")
        self.project(a="option.B = 20, 10\noption.A = 1, 2")
        self.kiln("pack", "-o", "new.kiln")
        old, new = (self.run_program(PLAY, name, "a", COMPUTE, "A=2").split()[1] for name in ("old.kiln", "new.kiln"))
        self.assertEqual(old, new)

    def test_a_playthrough_becomes_a_list(self):
        options = 'option.A = 1, 2, 3\noption.B = 10, (4 + 4)'
        self.project(a=options)
        self.kiln("pack", "-o", "x.kiln")
        self.write("used.txt", self.run_program(PLAY, "x.kiln", "a", COMPUTE, "A=3", ",", "a", COMPUTE, "B=(4 + 4)"))
        self.project("permutations = used.txt", a=options)
        self.kiln("pack", "-o", "x.kiln")
        self.assertEqual([job["options"] for job in self.listed("x.kiln")],
                         [{"A": "1", "B": "(4 + 4)"}, {"A": "3", "B": "10"}, {}])
        self.assertIn("not built with A=2 B=10", self.run_program(PLAY, "x.kiln", "a", COMPUTE, "A=2", status=1))
        self.write("used.txt", "\ufeff[a]\r\nA=2\r\nA=2 B=10\r\n")
        self.kiln("build")
        self.assertEqual(len(self.outputs()), 4)
        self.write("used.txt", "[typo]\nA=2\n")
        self.assertRegex(self.kiln("build"), "used.txt:2.*warning.*'typo'")
        self.write("used.txt", "[a]\nA=2\nA=9\n")
        self.assertRegex(self.kiln("build", status=1), "used.txt:3.*no value '9'; it has 1, 2, 3")

    def test_a_list_picks_from_more_combinations_than_could_be_built(self):
        self.project(a="permutations = l\nexclude = O3 == 1\ndefine = A=1, B=1\n" + "".join(f"option.O{i} = 0, 1\n" for i in range(30)))
        self.write("l", "O0=1 O29=1\nO3=1 O29=1\nO7=1\n")
        self.assertEqual(len(self.jobs("a")), 2)

    def test_imported_lines_become_options(self):
        self.write("kiln.ini", "[shader s]\nimport = s.cfg\n")
        self.write("s.cfg", "a.hlsl -T cs -D A={1,2}\na.hlsl -T cs -D A=5 -D EXTRA=1\n")
        self.write("a.hlsl", hlsl("A"))
        self.kiln("pack", "-o", "x.kiln")
        self.assertEqual([tuple(job["options"].values()) for job in self.listed("x.kiln")],
                         [("1", ""), ("2", ""), ("5", "1")])
        self.assertEqual([job[3] for job in self.extracted("x.kiln")], [job[3] for job in self.built()])

    def import_macros(self, count: int) -> None:
        """The first line has the macro M0. Each other has one of the rest, and the last has three."""
        lines = [f"-D M{index}={index + 1}" for index in range(count)] + ["-D M0=7 -D M5=6 -D M9={1,2}"]
        self.write("kiln.ini", "[shader s]\nimport = s.cfg\n")
        self.write("s.cfg", "".join(f"s.hlsl -T cs {line}\n" for line in lines))
        self.write("s.hlsl", hlsl("sum", "static uint sum = 0\n" + "".join(
            f"#ifdef M{index}\n+ M{index} * {index + 1}\n#endif\n" for index in range(count)) + ";"))
        self.kiln("pack", "-o", "s.kiln")

    def test_a_source_with_80_imported_macros(self):
        self.import_macros(80)
        defined = [(shader, target, [option for option in options if option[1]], module)
                   for shader, target, options, module in self.extracted("s.kiln")]
        self.assertEqual(sorted(defined), self.built())
        jobs = self.listed("s.kiln")
        queries = [word for job in jobs for word in ("s", COMPUTE, *(
            f"{name}={value}" for name, value in job["options"].items() if value or name == "M0"), ",")]
        found = self.run_program(PLAY, "s.kiln", *queries).splitlines()
        self.assertEqual(found[:82], [f"; {job['hash']}" for job in jobs])
        self.assertIn("was not built with M78=79 M79=80; it has 82 permutation(s)",
                      self.run_program(PLAY, "s.kiln", "s", COMPUTE, "M79=80", "M78=79", status=1))

    def test_format_2_is_written_only_where_it_is_needed(self):
        for count, version in (62, 1), (63, 2):  # with "", M0 has three values, M9 four and the others two
            self.import_macros(count)
            self.assertEqual(self.read("s.kiln")[8], version)
            self.kiln("inspect", "s.kiln", "--verify")

    def test_debug_information_is_split_off(self):
        for flags in ("debug_info = source", "flags = -fspv-debug=vulkan-with-source"):
            self.project(flags)
            self.kiln("pack", "-o", "x.kiln", "--split-debug", "debug.kiln")
            whole = {job[0]: job[3] for job in self.extracted("debug.kiln")}
            for job, stripped, built in zip(self.listed("x.kiln"), self.extracted("x.kiln"), self.built()):
                self.assertEqual(whole[job["hash"]], built[3])
                self.assertIn(b"numthreads", built[3])
                self.assertNotIn(b"results", stripped[3])
            self.disassembly("extracted/" + job["file"])

    def test_c_source(self):
        self.project()
        self.kiln("pack", "-o", "x.kiln")
        self.kiln("pack", "-o", "my-shaders.c")
        self.write("main.c", '#include <stdio.h>\n#include "my-shaders.c"\n'
                             'int main(void) { return !fwrite(my_shaders, my_shaders_size, 1, fopen("y", "wb")); }')
        self.run_program("cc", "-Wall", "-Werror", "main.c", "-o", "main")
        self.run_program("./main")
        self.assertEqual(self.read("y"), self.read("x.kiln"))

    def test_inspect_names_damage(self):
        self.project()
        self.kiln("pack", "-o", "x.kiln")
        good = self.read("x.kiln")
        for content, message in ((good[:-9], "should have"), (b"text", "not a Kiln bundle"),
                                 (good[:8] + b"\3" + good[9:], "format 3"), (good[:8] + b"\2" + good[9:], "damaged"),
                                 (good[:400] + b"xx" + good[402:], "damaged")):
            self.write("bad.kiln", content)
            self.assertIn(message, self.kiln("inspect", "bad.kiln", "--verify", status=1))
        self.write("bad.kiln", good[:400] + b"xx" + good[402:])
        self.kiln("pack", "-o", "bad.kiln")
        self.assertEqual(self.read("bad.kiln"), good)


if __name__ == "__main__":
    unittest.main()
