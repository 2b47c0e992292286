"""The value `unset`, and options that belong to some stages: in plans, lists, bundles, headers and checks."""

import itertools
import json
import random
import unittest
from pathlib import Path

from harness import KILN, ProjectTest, hlsl

PLAY = str(Path(KILN).parents[1] / "tests/bundles/play")
VERTEX, FRAGMENT, COMPUTE = "1", "5", "6"
SWITCH = "#ifdef FOG\n#define RESULT 4242\n#else\n#define RESULT 1717\n#endif"
PIPELINE = """
#if UV
#define EXTRA float2 uv : TEXCOORD;
#else
#define EXTRA
#endif
struct Varyings { float4 position : SV_Position; EXTRA };
cbuffer Light { float4 color[LIGHTS]; };
Varyings vs(float4 position : POSITION) {
    Varyings result = (Varyings)0;
    result.position = position + color[0];
#ifdef SKIN
    result.position *= 2;
#endif
    return result;
}
float4 ps(Varyings given) : SV_Target { return color[0] * LIGHTS; }
"""


class Options(ProjectTest):
    def values(self, stage: str) -> list[str]:
        return [" ".join(job["options"].values()) for job in self.jobs() if job["stage"] == stage]

    def hashes(self) -> dict[str, str]:
        listed = map(json.loads, self.kiln("inspect", "build/shaders/all.kiln", "--json").splitlines())
        return {" ".join((job["stage"], *job["options"].values())): job["hash"] for job in listed}

    def play(self, *words: str, status: int = 0) -> str:
        return self.run_program(PLAY, "build/shaders/all.kiln", "s", *words, status=status)


class Unset(Options):
    def project(self, keys: str) -> None:
        self.write("s_cs.hlsl", hlsl("RESULT", SWITCH))
        self.write("kiln.ini", f"[project]\nbundle = all\n[shader s]\nsource = s_cs.hlsl\n{keys}\n")

    def test_leaves_the_macro_undefined(self):
        for keys in ("", "define = FOG=3"):
            self.project(f"option.FOG = unset, 1\n{keys}")
            self.kiln("build")
            without, given = self.jobs()
            self.assertEqual((without["options"], given["options"]), ({"FOG": "unset"}, {"FOG": "1"}))
            self.assertIn("1717", self.disassembly(without["output"]))
            self.assertIn("4242", self.disassembly(given["output"]))
            self.assertNotIn("FOG", without["command"].split(" -o ")[0])

    def test_need_not_be_the_default(self):
        self.project("option.FOG = 1, unset")
        self.kiln("generate")
        self.run_program("ninja", "-C", "build/shaders")
        self.assertIn("1717", self.disassembly("build/shaders/vulkan1.2/s/s_cs.hlsl.FOG-unset.spv"))

    def test_counts_as_zero_and_equals_only_itself(self):
        for rule, left in (("FOG == unset", ["0", "1"]), ("FOG == 0", ["unset", "1"]), ("!FOG", ["1"]),
                           ("FOG != unset", ["unset"]), ("FOG + 1 > 1", ["unset", "0"])):
            self.project(f"option.FOG = unset, 0, 1\nexclude = {rule}")
            self.assertEqual(self.values("compute"), left, rule)
        for rule, message in (("FOG == unset", "has the value 'unset'"), ("defined(FOG)", "NAME != unset")):
            self.project(f"option.FOG = 0, 1\nexclude = {rule}")
            self.assertRegex(self.kiln("list", status=1), f"kiln.ini:6:.*{message}")

    def test_from_a_look_up_to_a_list(self):
        self.project("option.FOG = 1, unset\nheaders = on")
        self.kiln("build")
        found = self.play(COMPUTE, "FOG=unset")
        self.assertIn(self.hashes()["compute unset"], found)
        self.assertRegex(next((self.root / "build").rglob("s.h")).read_text(), r's_FOG_unset[\s\S]*"1", "unset"')
        self.write("used.txt", found)
        self.project("option.FOG = 1, unset\npermutations = used.txt")
        self.assertEqual(self.values("compute"), ["unset"])

    def test_an_outside_compiler_gets_no_flag(self):
        self.write("compile.sh", f'#!/bin/sh\nexec "{KILN}" compile "$@"\n').chmod(0o755)
        self.project("option.FOG = unset, 1\ncompiler = ./compile.sh {source} {defines} -o {output}")
        self.kiln("build")
        self.assertIn("1717", self.disassembly(self.jobs()[0]["output"]))

    def test_is_a_plain_word_in_a_shadermake_file(self):
        self.write("a.cfg", "a.hlsl -T cs -D NAME=unset\n")
        self.write("a.hlsl", hlsl("NAME", "static const uint unset = 99;"))
        self.write("kiln.ini", "[shader s]\nimport = a.cfg\n")
        self.kiln("build")

    def test_may_choose_the_stage_of_glsl(self):
        self.write("s.glsl", "#version 450\n#ifdef PIXEL\n#pragma shader_stage(fragment)\n#else\n"
                             "#pragma shader_stage(vertex)\n#endif\nvoid main() {}\n")
        self.write("kiln.ini", "[shader s]\nsource = s.glsl\noption.PIXEL = unset, 1\nfragment.option.N = 1, 2\n")
        self.assertEqual((self.values("vertex"), self.values("fragment")), (["unset"], ["1 1", "1 2"]))


class SomeStages(Options):
    def project(self, keys: str = "") -> None:
        self.write("s.hlsl", PIPELINE)
        self.write("kiln.ini", "[shader s]\nsource = s.hlsl\nvertex = vs\nfragment = ps\nbundle = all\ncheck_stages = off\n"
                               f"vertex.option.SKIN = unset, 1\noption.UV = 0, 1\nfragment.option.LIGHTS = 1, 4\n{keys}\n")

    def test_does_not_multiply_the_other_stages(self):
        self.project()
        self.assertEqual(self.values("vertex"), ["unset 0", "unset 1", "1 0", "1 1"])
        self.assertEqual(self.values("fragment"), ["0 1", "0 4", "1 1", "1 4"])
        self.assertNotIn("warning", self.kiln("build"))
        self.assertIn("-D LIGHTS=1", self.jobs()[0]["command"])

    def test_a_macro_that_need_not_be_defined_stays_out_of_the_other_stages(self):
        self.project("fragment.option.PIXEL = 1\nfragment.option.USE_{FOG,RAIN} = 1, unset")
        vertex, fragment = (next(job["command"] for job in self.jobs() if job["stage"] == stage) for stage in ("vertex", "fragment"))
        self.assertNotRegex(vertex, "PIXEL|USE_")
        self.assertIn("-D PIXEL=1 -D USE_FOG=1 -D USE_RAIN=1", fragment)

    def test_a_job_stays_while_any_combination_has_it(self):
        self.project("exclude = SKIN && LIGHTS == 1\nexclude = SKIN && UV")
        self.assertEqual(self.values("vertex"), ["unset 0", "unset 1", "1 0"])
        self.assertEqual(len(self.values("fragment")), 4)
        self.assertNotIn("warning", self.kiln("list"))

    def test_rules_leave_what_trying_every_combination_does(self):
        self.write("s.hlsl", "")
        stages = {"vertex": "AB", "geometry": "CD", "fragment": "EF"}
        head = "[shader s]\nsource = s.hlsl\noption.G = 0, 1, 2\n" + "".join(
            f"{stage} = main\n{stage}.option.{{{','.join(names)}}} = 0, 1\n" for stage, names in stages.items())
        chance = random.Random(1)
        for _ in range(30):
            rules = [[(name, chance.randrange(2)) for name in chance.sample("ABCDEFG", chance.randint(2, 3))]
                     for _ in range(chance.randint(1, 9))]
            self.write("kiln.ini", head + "".join(
                "exclude = " + " && ".join(f"{name} == {value}" for name, value in rule) + "\n" for rule in rules))
            combinations = (dict(zip("ABCDEFG", values)) for values in itertools.product(*[range(2)] * 6, range(3)))
            left = [values for values in combinations if not any(values.items() >= set(rule) for rule in rules)]
            self.assertEqual({(job["stage"], *job["options"].values()) for job in self.jobs()},
                             {(stage, *(str(values[name]) for name in "G" + names))
                              for values in left for stage, names in stages.items()}, rules)

    def test_rules_need_not_try_the_product_of_the_stages(self):
        def chain(stage: str, name: str) -> str:
            return "".join(f"{stage}.option.{name}{i} = 0, 1\n" for i in range(16)) + "".join(
                f"exclude = {name}{i + 1} && !{name}{i}\n" for i in range(15))
        self.write("s.hlsl", PIPELINE)
        self.write("kiln.ini", "[shader s]\nsource = s.hlsl\nvertex = vs\nfragment = ps\ndefine = LIGHTS=1\n"
                               f"{chain('vertex', 'V')}{chain('fragment', 'F')}exclude = F0 && !V0\n")
        self.assertNotIn("excludes nothing", self.kiln("build"))
        self.assertEqual((len(self.values("vertex")), len(self.values("fragment"))), (17, 17))

    def test_rules_that_would_take_too_long_are_refused(self):
        names = [f"F{i}" for i in range(40)]
        self.project(f"fragment.option.{{{','.join(names)}}} = 0, 1\nexclude = {' + '.join(names)} < 40")
        self.assertRegex(self.kiln("list", status=1), "kiln.ini:11:.*limit of 16777216 combinations of other stages")

    def test_one_query_serves_every_stage(self):
        self.project("exclude = SKIN && LIGHTS == 1")
        self.kiln("build")
        options = ("SKIN=1", "UV=1", "LIGHTS=4")
        found = self.play(VERTEX, *options, ",", "s", FRAGMENT, *options)
        self.assertRegex(found, f"{self.hashes()['vertex 1 1']}\n; {self.hashes()['fragment 1 4']}")
        self.assertIn("has no value '3'", self.play(VERTEX, "LIGHTS=3", status=1))
        self.assertIn("has no option 'LIGHT'", self.play(VERTEX, "LIGHT=4", status=1))
        self.write("used.txt", found)
        self.project("exclude = SKIN && LIGHTS == 1\npermutations = used.txt")
        self.kiln("build")
        self.assertEqual(self.play(VERTEX, *options, ",", "s", FRAGMENT, *options), found)

    def test_headers_name_the_stage_that_lacks_the_option(self):
        self.project("headers = on")
        self.kiln("build")
        header = next((self.root / "build").rglob("s.h")).read_text()
        for name in ("s_Light_vertex", "s_Light_LIGHTS_4", "s_SKIN_unset"):
            self.assertRegex(header, rf"\b{name}\b")

    def test_checks_each_pair_that_can_meet(self):
        self.write("s.vert", "#version 450\n#ifdef UV\nlayout(location = 0) out vec2 uv;\n#endif\nvoid main() {}\n")
        self.write("s.frag", "#version 450\n#ifdef MAP\nlayout(location = 0) in vec2 uv;\n#endif\nvoid main() {}\n")
        manifest = "[shader s]\nsource = s.vert, s.frag\nvertex.option.UV = unset, 1\nfragment.option.MAP = unset, 1\n"
        self.write("kiln.ini", manifest)
        self.assertRegex(self.kiln("build", status=1), r"(?s)does not write.*UV=unset\) is never used with .*MAP=1.*'exclude'")
        self.write("kiln.ini", manifest + "exclude = MAP && !UV\n")
        self.assertNotIn("warning", self.kiln("build"))
        manifest += "geometry.option.LINK = 0, 1\nexclude = MAP && !LINK\n"
        self.write("kiln.ini", manifest)
        self.assertIn("does not write", self.kiln("build", status=1))
        self.write("kiln.ini", manifest + "exclude = LINK && !UV\n")
        self.kiln("build")

    def test_keys(self):
        self.project("hull.Vertex.option.N = 1, 2")
        self.assertEqual((len(self.values("vertex")), len(self.values("fragment"))), (8, 4))
        self.project("fragment.option.SKIN = unset, 1")
        self.assertRegex(self.kiln("list", status=1), "kiln.ini:10:.*line 7.*vertex.fragment.option.SKIN")
        for key in ("pixels.option.N", "fragment.define"):
            self.project(f"{key} = 1")
            self.assertRegex(self.kiln("list", status=1), "kiln.ini:10:.*STAGE.option.NAME")


if __name__ == "__main__":
    unittest.main()
