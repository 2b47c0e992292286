"""What a manifest plans, and what is said about a wrong one. Nothing here compiles."""

import json
import unittest

from harness import ProjectTest, glsl


class Plans(ProjectTest):
    def plan(self, manifest, *words):
        self.write("kiln.ini", manifest)
        return self.jobs(*words)

    def test_entry_points_options_exclusions_and_targets(self):
        self.write("lighting.hlsl", "")
        jobs = self.plan("[project]\ntargets = vulkan1.1, vulkan1.3\n[shader lighting]\nsource = lighting.hlsl\n"
                         "vertex = vs_main\nfragment = ps_main, ps_shadow\noption.SHADOWS = 0, 1, 2\n"
                         "option.FOG = 0, 1\nexclude = SHADOWS == 2 && FOG == 0\n")
        self.assertEqual(len({job["output"] for job in jobs}), 2 * 3 * 5)
        self.assertNotIn({"SHADOWS": "2", "FOG": "0"}, [job["options"] for job in jobs])
        self.assertEqual({key: jobs[1][key] for key in jobs[1] if key != "command"}, {
            "shader": "lighting", "source": "lighting.hlsl", "stage": "vertex", "entry": "vs_main",
            "target": "vulkan1.1", "options": {"SHADOWS": "0", "FOG": "1"},
            "output": "build/shaders/vulkan1.1/lighting/lighting.hlsl.vert.vs_main.FOG-1.spv",
            "reflection": "build/shaders/vulkan1.1/lighting/lighting.hlsl.vert.vs_main.FOG-1.spv.json"})

    def test_exclude_rules(self):
        self.write("a.comp", "")
        for rule, left in {"A2 && !A": 9, "A + A2 > 1 || MODE == HIGH": 6, "!(MODE != LOW) && A * 2 >= 2": 10,
                           "A2 - 1": 6, "A == 0\nexclude = MODE == MID": 4}.items():
            jobs = self.plan("[shader a]\nsource = a.comp\noption.A = 0, 1\noption.A2 = 0, 1\n"
                             f"option.MODE = LOW, MID, HIGH\nexclude = {rule}\n")
            self.assertEqual(len(jobs), left, rule)

    def test_a_new_option_keeps_the_old_outputs_names(self):
        self.write("a.comp", "")
        old = {job["output"]: job["options"] for job in self.plan("[shader a]\nsource = a.comp\noption.A = 0, 1\n")}
        new = {job["output"]: job["options"]
               for job in self.plan("[shader a]\nsource = a.comp\noption.B = 5, 6\noption.A = 0, 1\n")}
        for output, options in old.items():
            self.assertEqual(new[output], {**options, "B": "5"})

    def test_globs(self):
        for path in ("s/a.vert", "s/x/a.vert", "s/x/y/b.frag", "s/x/old/c.frag", "s/.hidden/d.vert", "s/notes.txt",
                     "t/a.vert", "s/[1].comp"):
            self.write(path, "")
        (self.root / "s/x/loop").symlink_to("..")
        for patterns, sources in {
            "s/**/*.vert": ["s/a.vert", "s/x/a.vert"],
            "s/**, !s/**/old/*": ["s/[1].comp", "s/a.vert", "s/x/a.vert", "s/x/y/b.frag"],
            "?/a.vert, s/a.vert": ["s/a.vert", "t/a.vert"],
            "s\\x\\y\\*.{vert,frag}": ["s/x/y/b.frag"],
            "s/[1].comp, ../project/t/a.vert": ["../project/t/a.vert", "s/[1].comp"],
        }.items():
            jobs = self.plan(f"[shader all]\nsource = {patterns}\n")
            self.assertEqual(sorted(job["source"] for job in jobs), sources)
            self.assertEqual(len({job["output"] for job in jobs}), len(jobs))
            self.assertFalse(any(".." in job["output"] for job in jobs))

    def test_stages_follow_names(self):
        stages = {"a.tesc": "hull", "b.frag.glsl": "fragment", "c_vs.hlsl": "vertex", "BlurCS.hlsl": "compute",
                  "d.rchit": "closest_hit", "ui_pixel.hlsl": "fragment", "cull_mesh.glsl": "geometry"}
        for name in stages:
            self.write(name, "#pragma shader_stage(geometry)\n" * (name == "cull_mesh.glsl"))
        self.assertEqual({job["source"]: job["stage"] for job in self.plan("[shader all]\nsource = *\n")}, stages)

    def test_later_sections_override(self):
        self.write("a.comp", "")
        manifest = ("[shader a]\nsource = a.comp\ndefine = A=shader\n[target vulkan1.0]\ndefine = OLD\n"
                    "[profile shipping]\noptimize = size\noutput = ship\ntargets = vulkan1.0\nhlsl.flags = -Zpr\n"
                    "[project]\noptimize = speed\ndefine = A=project, V=vec2(1, 2)\n")
        self.assertEqual(self.plan(manifest)[0]["command"],
                         "kiln compile a.comp --target=vulkan1.2 --debug-info=lines -O -D A=project -D 'V=vec2(1, 2)' "
                         "-D A=shader -o /dev/null")
        self.assertEqual(self.plan(manifest, "--profile", "shipping")[0]["command"],
                         "kiln compile a.comp --target=vulkan1.0 -O -D A=project -D 'V=vec2(1, 2)' -Os -D OLD "
                         "-D A=shader -o /dev/null")

    def test_text_as_people_save_it(self):
        self.write("a.comp", "")
        long_value, name = "x=" * 1000 + "end", "n" * 59
        manifest = (f"# comment\n[Shader {name}1] ; comment\n  SOURCE = a.comp ; comment\n\tDefine = L={long_value}\n"
                    f'  define = Q="a ; b"\n  [shader {name}2]\n  source:\xa0a.comp # comment\n  option.Mixed = 1')
        clean = self.plan(manifest)
        self.assertEqual([job["shader"] for job in clean], [name + "1", name + "2"])
        self.assertIn(f"""-D L={long_value} -D 'Q="a ; b"' -o""", clean[0]["command"])
        self.assertEqual(clean[1]["options"], {"Mixed": "1"})
        for encoding in ("utf-8-sig", "utf-16"):
            self.assertEqual(self.plan(manifest.replace("\n", "\r\n").encode(encoding)), clean)

    def test_shadermake_config(self):
        for name in ("blit_ps.hlsl", "passes/depth.hlsl"):
            self.write(f"shaders/{name}", "")
        self.write("shaders/all.cfg", "// comment\r\nblit_ps.hlsl -T ps -D ARRAY={0,1} -D FAST\r\n#ifdef EDITOR\r\n"
                   "missing.hlsl -T cs\r\n#else\r\npasses\\depth.hlsl -T vs -E {plain,skinned} -m 6_0 -O0 -s _x\r\n#endif\r\n")
        jobs = self.plan("[shader legacy]\nimport = shaders/all.cfg\n")
        self.assertEqual([(job["stage"], job["entry"], job["options"]) for job in jobs], [
            ("fragment", "main", {"ARRAY": "0", "FAST": "1"}), ("fragment", "main", {"ARRAY": "1", "FAST": "1"}),
            ("vertex", "plain", {}), ("vertex", "skinned", {})])
        self.assertRegex(jobs[0]["command"], "--shader-model=6.5 --16bit-types=on .*--shift=t 200 7")
        self.assertRegex(jobs[2]["command"], "-O0 --shader-model=6_0 --16bit-types=off ")
        self.assertIn("passes/depth_x.hlsl", jobs[2]["output"])
        self.write("kiln.ini", "[shader legacy]\nimport = shaders/all.cfg\ndefine = EDITOR\n")
        self.assertIn("shaders/all.cfg:4:1: error: there is no file 'shaders/missing.hlsl'", self.kiln("list", status=1))


class Mistakes(ProjectTest):
    def test_each_gives_its_line_and_the_mend(self):
        self.write("a.comp", "")
        self.write("plain.hlsl", "")
        head = "[shader a]\nsource = a.comp\n"
        for manifest, line, mend in [
            (head + "optimise = speed", 3, "did you mean 'optimize'?"),
            (head + "optimize = fast", 3, "one of default, none, speed, size"),
            (head + "targets = vulkan1.2, vulcan", 3, "one of vulkan1.0"),
            (head + "flags = -fvk-use-dx-layot", 3, "did you mean '-fvk-use-dx-layout'?"),
            (head + "flags = -Zpr -Fo a.spv", 3, "remove '-Fo'; the keys 'output_name'"),
            (head + "flags = -MD -MF a.d", 3, "remove '-MD'"),
            (head + "flags = -fvk-t-shift 100", 3, "lacks an argument"),
            (head + "  b.comp", 3, "repeat its key"),
            (head + "option.A = 0, 0", 3, "twice"),
            (head + "option.A-B = 0", 3, "cannot be its name"),
            (head + "option.FOG = 0, 1\nexclude = FOGG == 1", 4, "did you mean 'FOG'?"),
            (head + "option.A = 0, 1\nexclude = A = 1", 4, "write '=='"),
            (head + "option.A = 0, 1\nexclude = (A", 4, "expected ')'"),
            (head + "option.A = X, Y\nexclude = A < Y", 4, "cannot be ordered"),
            (head + "".join(f"option.O{i} = 0, 1\n" for i in range(40)), 27, "more than the limit"),
            (head + "compute = main, main", 2, "would both write"),
            (head + head, 3, "rename one"),
            ("[shadr a]", 1, "did you mean 'shader'?"),
            ("[shader a", 1, "must end in ']'"),
            ("[shader ../a]", 1, "slash"),
            ("[shader empty]", 1, "add 'source = PATH'"),
            ("source = a.comp", 1, "must follow a section"),
            ("[project]\nsource = a.comp", 2, "put [shader NAME] above"),
            ("[project]\nprofile = fast", 2, "use one of debug, release"),
            ("[shader a]\nsource = A.comp", 2, "did you mean 'a.comp'?"),
            ("[shader a]\nsource = plain.hlsl", 2, "add 'stage = fragment'"),
        ]:
            with self.subTest(manifest):
                self.write("kiln.ini", manifest)
                text = self.kiln("list", status=1)
                self.assertTrue(text.startswith(f"kiln.ini:{line}:"), text)
                self.assertIn(mend, text)

    def test_wrong_usage_is_status_2(self):
        self.assertIn("kiln init", self.kiln("build", status=1))
        for words in (["biuld"], ["build", "--fast"], ["build", "-j", "many"], ["build", "-C", "nowhere"], []):
            self.kiln(*words, status=2)


class Graph(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("kiln.ini", "[shader a]\nsource = a.comp\noption.FOG = 0, 1\noption.UNUSED = 0, 1\n")
        self.write("a.comp", glsl(head='#include "base.h"\n#ifdef __cplusplus\n#include <float.h>\n#endif'))
        self.write("base.h", '#if FOG\n#include "fog.h"\n#endif\n')
        self.write("fog.h", "")

    def test_each_permutation_has_its_own_includes(self):
        jobs = [json.loads(line) for line in self.kiln("graph", "--json").splitlines()]
        self.assertEqual([job["includes"] for job in jobs], [["base.h"]] * 2 + [["base.h", "fog.h"]] * 2)
        self.assertIn("FOG=1 UNUSED=0) and 1 more\n  base.h\n    fog.h\n", self.kiln("graph"))
        self.assertEqual(self.kiln("graph", "--dot").count('"base.h" -> "fog.h";'), 1)
        self.assertFalse((self.root / "build").exists())

    def test_missing_include(self):
        (self.root / "fog.h").unlink()
        self.assertEqual(self.kiln("graph", status=1).count("'fog.h' file not found"), 1)


if __name__ == "__main__":
    unittest.main()
