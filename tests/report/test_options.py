"""Which options the report says change nothing, and that each line it offers does what it says when pasted."""

from __future__ import annotations

import itertools
import os
import random
import re
import unittest

from reports import ReportTest, glsl, hlsl, two_stages

STAGES = "source = a.hlsl\nvertex = vs\nfragment = ps\n"


class OptionsTest(ReportTest):
    def project(self, source: str, lines: str, head: str = "", shader: str = STAGES) -> dict[str, dict]:
        self.write("a.hlsl", source)
        self.write("kiln.ini", f"[project]\n{head}\n[shader a]\n{shader}{lines}\n")
        return self.options()

    def options(self) -> dict[str, dict]:
        self.data = self.report()
        return {option["name"]: option for option in self.data["options"]}

    @staticmethod
    def verdicts(option: dict) -> dict[str, str]:
        return {stage["stage"]: stage["verdict"] for stage in option["stages"]}

    @staticmethod
    def lines(option: dict) -> list[str]:
        return [offer["line"] for offer in option["offers"]]

    def built(self) -> list[tuple]:
        return [((job["target"], job["source"], job["stage"]), job["options"], self.read(job["output"]) + self.read(job["reflection"]))
                for job in self.jobs()]

    def paste(self, *offers: dict) -> None:
        """Rebuilds with the lines. Every output must still be there, and each job must be one that was there before."""
        before, lines = self.built(), self.read("kiln.ini").decode().split("\n")
        for offer in offers:
            if offer["replacedLine"]:
                lines[offer["replacedLine"] - 1] = ""
            lines.append(offer["line"])
        self.write("kiln.ini", "\n".join(lines))
        messages, after = self.kiln("build"), self.built()
        self.assertLessEqual(set(re.findall("warning: .*", messages)), set(re.findall("warning: .*", self.messages)))
        self.assertEqual({(program, output) for program, _, output in after}, {(program, output) for program, _, output in before})
        for program, values, output in after:
            self.assertEqual({old for other, old_values, old in before if other == program and values.items() <= old_values.items()}, {output})
        self.assertEqual(len(self.outputs()), 2 * len(after) + 1)
        if len(offers) == 1:
            self.assertEqual(len(before) - len(after), offers[0]["jobs"])

    def check(self, option: dict, *lines: str) -> None:
        self.assertEqual(self.lines(option), list(lines))
        self.paste(*option["offers"])

    def test_an_option_that_one_stage_ignores(self) -> None:
        fog = self.project(two_stages("1", "FOG"), "option.FOG = 0, 1, 2", "targets = vulkan1.2, dxil")["FOG"]
        self.assertEqual(self.verdicts(fog), {"vertex": "idle", "fragment": "changes"})
        self.assertEqual([[value["modules"] for value in stage["values"]] for stage in fog["stages"]], [[2, 0, 0], [2, 2, 2]])
        self.assertEqual((fog["offers"][0]["jobs"], sum(job.is_needless for job in self.data["jobs"])), (4, 4))
        self.assertIn("Look-ups stay as they are", fog["offers"][0]["lookUps"])
        self.check(fog, "fragment.option.FOG = 0, 1, 2")
        self.assertEqual(self.options()["FOG"]["offers"], [])

    def test_an_option_of_the_project_gets_a_line_in_the_shader(self) -> None:
        fog = self.project(two_stages("1", "FOG"), "", "option.FOG = 0, 1")["FOG"]
        self.assertEqual(fog["offers"][0]["replacedLine"], 0)
        self.check(fog, "fragment.option.FOG = 0, 1")

    def test_an_option_that_is_read_and_optimised_away(self) -> None:
        options = self.project(two_stages("1", "Q >= 0 ? R : 9"), "option.Q = 1, 0, 2\nfragment.option.R = 0, 1")
        self.assertEqual(self.verdicts(options["Q"]), {"vertex": "idle", "fragment": "idle"})
        self.assertIn("must ask for Q=1 in place of 0, Q=1 in place of 2", options["Q"]["offers"][0]["lookUps"])
        self.check(options["Q"], "exclude = Q != 1")

    def test_values_that_equal_others(self) -> None:
        quality = self.project(two_stages("Q > 0", "min(Q, 2)"), "option.Q = 0, 1, 2, 3, 4")["Q"]
        self.assertEqual(self.verdicts(quality), {"vertex": "changes", "fragment": "changes"})
        self.assertIn("Q=2 in place of 3, Q=2 in place of 4", quality["offers"][0]["lookUps"])
        self.check(quality, "exclude = Q == 3 || Q == 4")

    def test_an_option_that_needs_another(self) -> None:
        options = self.project(hlsl("UV ? 1 + MAP : 0"), "option.UV = 0, 1\noption.MAP = 0, 1", shader="source = a.hlsl\nstage = compute\n")
        self.assertEqual(self.lines(options["UV"]), [])
        self.check(options["MAP"], "exclude = MAP != 0 && UV == 0")

    def test_one_target_is_enough_to_make_it_count(self) -> None:
        source = "#ifdef __spirv__\n#define V (FOG * 0)\n#else\n#define V FOG\n#endif\n" + two_stages("V", "V")
        fog = self.project(source, "option.FOG = 0, 1", "targets = vulkan1.2, dxil")["FOG"]
        self.assertEqual((self.verdicts(fog), fog["offers"]), ({"vertex": "changes", "fragment": "changes"}, []))

    def test_one_source_is_enough_too(self) -> None:
        self.write("b.comp", glsl("X"))
        self.write("c.comp", glsl("1"))
        option = self.project("", "option.X = 0, 1", shader="source = *.comp\n")["X"]
        self.assertEqual((self.verdicts(option), option["offers"]), ({"compute": "changes"}, []))
        self.assertEqual([option["idleSources"][key] for key in ("names", "of", "jobs")], [["c.comp"], 2, 1])
        self.assertEqual([job.is_needless for job in self.data["jobs"]], [0, 0, 0, 1])

    def test_a_stage_rule_for_glsl_files(self) -> None:
        self.write("b.vert", "#version 450\nvoid main() { gl_Position = vec4(1); }")
        self.write("b.frag", "#version 450\nlayout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(X); }")
        option = self.project("", "option.X = 0, 1", shader="source = b.*\n")["X"]
        self.assertNotIn("idleSources", option)
        self.check(option, "fragment.option.X = 0, 1")

    def test_a_hole_proves_nothing(self) -> None:
        """X matters only with A, and there its default is not built."""
        option = self.project(two_stages("A * (1 + X)", "A + 2 * X"), "option.A = 0, 1\noption.X = 0, 1\nexclude = A && !X")["X"]
        self.assertEqual((self.verdicts(option), option["offers"]), ({"vertex": "unproven", "fragment": "changes"}, []))

    def test_a_list_without_twins(self) -> None:
        self.write("used.txt", "A=0 X=0\nA=1 X=1\n")
        option = self.project(two_stages("1", "A + X"), "option.A = 0, 1\noption.X = 0, 1\npermutations = used.txt")["X"]
        self.assertEqual((self.verdicts(option), option["offers"]), ({"vertex": "uncompared", "fragment": "uncompared"}, []))

    def test_no_exclude_takes_another_stages_job_with_it(self) -> None:
        """The vertex job with SKIN=1 is built only because X=1 is."""
        option = self.project(two_stages("SKIN", "X * 0"), "vertex.option.SKIN = 0, 1\nfragment.option.X = 0, 1\nexclude = SKIN && !X")["X"]
        self.assertEqual((self.verdicts(option), option["offers"]), ({"fragment": "idle"}, []))
        self.assertIn("no line", option["obstacle"])

    def test_unset_is_what_the_other_stages_get(self) -> None:
        source = "#ifdef FOG\n#define V 2\n#else\n#define V 1\n#endif\n" + two_stages("1", "V")
        self.assertEqual(self.lines(self.project(source, "option.FOG = 1, unset", "define = FOG")["FOG"]), [])
        fog = self.project(source, "option.FOG = 1, unset")["FOG"]
        self.assertEqual([job.is_needless for job in self.data["jobs"]], [0, 1, 0, 0])
        self.check(fog, "fragment.option.FOG = 1, unset")

    def test_an_option_that_names_outputs_stays_with_all_stages(self) -> None:
        fog = self.project(two_stages("1", "FOG"), "option.FOG = 0, 1\noutput_name = {stage}/{FOG}.spv")["FOG"]
        self.assertEqual((self.verdicts(fog)["vertex"], fog["offers"]), ("idle", []))

    def test_values_that_an_exclude_cannot_spell(self) -> None:
        option = self.project(two_stages("T", "T"), 'option.T = 1, 1.0, "max(2, 0)", (2), 3')["T"]
        self.check(option, 'option.T = 1, "max(2, 0)", 3')

    def test_an_option_of_one_profile_gets_no_line(self) -> None:
        option = self.project(two_stages("1", "X * 0"), "[profile debug]\noption.X = 0, 1")["X"]
        self.assertEqual((self.verdicts(option), option["offers"]), ({"vertex": "idle", "fragment": "idle"}, []))
        self.assertIn("A profile or a target declares", option["obstacle"])

    def test_a_shadermake_file(self) -> None:
        self.write("a.cfg", "a.hlsl -T ps -E ps -D A={0,1} -D B={0,1} -D C=1\na.hlsl -T vs -E vs\na.hlsl -T vs -E vs -D D=1\n")
        options = self.project(two_stages("1", "1\n#if A && B < 2\n+ 1\n#endif\n"),
                               "", shader="import = a.cfg\n")
        self.assertEqual({name: (option["default"], self.verdicts(option)) for name, option in options.items()},
                         {"A": ("0", {"fragment": "changes"}), "B": ("0", {"fragment": "idle"}), "D": ("", {"vertex": "idle"})})
        self.assertIn("ShaderMake", options["B"]["obstacle"])

    def test_random_projects_with_holes(self) -> None:
        """Each stage returns a number that Python can work out too."""
        terms = ["0", "A", "B", "C", "A * B", "B * (C > 0)", "min(C, 1)", "A * C", "(1 - A) * B"]
        combinations = [dict(zip("ABC", values)) for values in itertools.product(range(2), range(2), range(3))]
        offer_count = 0
        for seed in range(200 if os.environ.get("FULL") else 12):
            chance = random.Random(seed)
            code = {stage: "0 * (A + B + C) + {} + 10 * {}".format(*chance.sample(terms, 2)) for stage in ("vertex", "fragment")}
            listed = chance.sample(combinations, chance.choice([12, 12, 11, 10, 6]))
            self.write("used.txt", "".join("A={A} B={B} C={C}\n".format(**values) for values in listed))
            options = self.project(two_stages(*code.values()), "option.A = 0, 1\noption.B = 0, 1\noption.C = 0, 1, 2\npermutations = used.txt")
            for name, stage in itertools.product("ABC", code):
                is_idle = any(values[name] for values in listed) and all(
                    {**values, name: 0} in listed and eval(code[stage], dict(values)) == eval(code[stage], {**values, name: 0}) for values in listed)
                self.assertEqual(self.verdicts(options[name])[stage] == "idle", is_idle, (seed, name, stage))
            offers, manifest = [offer for option in options.values() for offer in option["offers"]], self.read("kiln.ini")
            offer_count += len(offers)
            for chosen in [[offer] for offer in offers] + [offers]:
                self.paste(*chosen)
                self.write("kiln.ini", manifest)
                self.kiln("build")
        self.assertGreater(offer_count, 8)


if __name__ == "__main__":
    unittest.main()
