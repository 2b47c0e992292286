"""Messages while typing: in each permutation, in headers, between stages, in GLSL and in the manifest."""

import unittest

from editor_test import EditorTest, compute

FOG = {"kiln.ini": "[shader fog]\nsource = fog_cs.hlsl\noption.FOG = 0, 1\noption.LEVEL = 1, 2\n",
       "fog_cs.hlsl": compute("results[0] = LEVEL;\n#if FOG\n    results[1] = 2;\n#else\n    results[1] = 3;\n#endif")}
SHARED = {"kiln.ini": "[shader all]\nsource = *_cs.hlsl\ninclude = common\n",
          "common/scale.hlsli": "float scale() { return FACTOR; }\n",
          "a_cs.hlsl": compute("results[0] = scale();", '#define FACTOR 2\n#include "scale.hlsli"'),
          "b_cs.hlsl": compute("results[0] = scale();", '#define FACTOR 3\n#define B\n#include "scale.hlsli"')}
STAGES = {"kiln.ini": "[shader sky]\nsource = sky_vs.hlsl, sky_ps.hlsl\n",
          "sky_vs.hlsl": "void main(out float2 uv : TEXCOORD, out float4 at : SV_Position) { uv = 0; at = 1; }\n",
          "sky_ps.hlsl": "float4 main(float2 uv : TEXCOORD) : SV_Target { return uv.x; }\n"}
GLSL = {"kiln.ini": "[shader sky]\nsource = sky.frag\noption.FOG = unset, 1\n",
        "colours.glsl": "#define SKY vec4(1)\n",
        "sky.frag": '#version 450\n#include "colours.glsl"\nlayout(location = 0) out vec4 colour;\n'
                    "void main() {\n    colour = SKY;\n#ifdef FOG\n    colour *= 0.5;\n#endif\n}\n"}


class DiagnosticsTest(EditorTest):
    def test_an_unsaved_mistake_comes_and_goes(self) -> None:
        client = self.start(FOG, "fog_cs.hlsl")
        self.assertEqual(self.problems("fog_cs.hlsl"), [])
        client.replace("fog_cs.hlsl", "results[0]", "reslts[0]")
        first, = client.first_diagnostics("fog_cs.hlsl")
        self.assertEqual((first["code"], first["severity"]), ("undeclared", 1))
        self.assertEqual(self.place(first["relatedInformation"][0]["location"]), "fog_cs.hlsl:2 results")
        self.assert_problem("fog_cs.hlsl", "reslts", r"did you mean 'results'\?$")
        client.replace("fog_cs.hlsl", "reslts", "results")
        self.assertEqual(self.problems("fog_cs.hlsl"), [])

    def test_an_error_of_some_permutations_says_which(self) -> None:
        client = self.start(FOG, "fog_cs.hlsl")
        client.replace("fog_cs.hlsl", "= 2;", "= mist;")
        self.assertEqual(client.first_diagnostics("fog_cs.hlsl"), [])
        self.assert_problem("fog_cs.hlsl", "mist", r"\(only with FOG=1: 2 of 4 jobs\)$")
        client.replace("fog_cs.hlsl", "#if FOG", "#if FOG && LEVEL == 2")
        self.assert_problem("fog_cs.hlsl", "mist", r"\(only with FOG=1 and LEVEL=2: 1 of 4 jobs\)$")
        client.replace("fog_cs.hlsl", "&&", "||")
        self.assert_problem("fog_cs.hlsl", "mist", r"\(only in 3 of 4 jobs, such as .*FOG=0 LEVEL=2")

    def test_the_user_picks_the_permutation(self) -> None:
        client = self.start(FOG, "fog_cs.hlsl")

        def inactive() -> list[str]:
            client.settle()
            return [self.covered("fog_cs.hlsl", span).strip() for span in client.contexts[client.uri("fog_cs.hlsl")]["inactive"]]

        self.assertEqual(inactive(), ["results[1] = 2;"])
        self.assertEqual(client.ask("codeAction", "fog_cs.hlsl", context={"triggerKind": 2}), [])
        actions = client.ask("codeAction", "fog_cs.hlsl", context={"only": ["source"]})
        self.assertEqual(len(actions), 4)
        client.request("workspace/executeCommand", actions[2]["command"])
        self.assertEqual(inactive(), ["results[1] = 3;"])
        client.open("kiln.ini", language="ini")
        client.replace("kiln.ini", "1, 2", "1, 2, 3")
        self.assertEqual(inactive(), ["results[1] = 3;"])
        self.assertEqual(client.contexts[client.uri("fog_cs.hlsl")]["job"], "fog: fog_cs.hlsl (vulkan1.2, compute, FOG=1 LEVEL=1)")

    def test_of_very_many_permutations_the_neighbours_are_offered(self) -> None:
        client = self.start({"kiln.ini": "[shader a]\nsource = a_cs.hlsl\noption.{A,B,C,D,E,F,G,H,I} = 0, 1\n", "a_cs.hlsl": compute()}, "a_cs.hlsl")
        self.assertEqual(len(client.ask("codeAction", "a_cs.hlsl", context={})), 1 + 9)

    def test_an_include_guard_is_not_inactive(self) -> None:
        client = self.start({"a_cs.hlsl": compute("", '#include "g.hlsli"\n#include "g.hlsli"'),
                             "g.hlsli": "#ifndef G\n#define G\n#if 0\nnever\n#endif\n#endif\n"}, "a_cs.hlsl", "g.hlsli")
        client.settle()
        self.assertEqual([self.covered("g.hlsli", span) for span in client.contexts[client.uri("g.hlsli")]["inactive"]], ["never"])

    def test_a_header_is_checked_in_the_sources_that_include_it(self) -> None:
        client = self.start(SHARED, "common/scale.hlsli")
        self.assertEqual(self.problems("common/scale.hlsli"), [])
        client.replace("common/scale.hlsli", "float scale", "#ifdef B\nflot b;\n#endif\nfloat scale")
        self.assert_problem("common/scale.hlsli", "flot", r"\(only in b_cs.hlsl: 1 of 2 jobs\)")
        client.replace("common/scale.hlsli", "scale()", "size()")
        self.assert_problem("a_cs.hlsl", "scale", "not declared")
        client.close("common/scale.hlsli")
        self.assertEqual(self.problems("a_cs.hlsl") + self.problems("common/scale.hlsli"), [])

    def test_an_error_in_a_closed_header_shows_at_the_include(self) -> None:
        client = self.start(SHARED, "a_cs.hlsl")
        client.settle()
        self.write({"common/scale.hlsli": "float scale() { return nothing; }\n"})
        client.wait_until(lambda: client.published[client.uri("a_cs.hlsl")]["diagnostics"])
        self.assert_problem("a_cs.hlsl", '#include "scale.hlsli"', "in common/scale.hlsli: 'nothing' is not declared")
        self.assert_problem("common/scale.hlsli", "nothing", "not declared")

    def test_a_missing_header_is_one_error_until_it_appears(self) -> None:
        client = self.start({"a_cs.hlsl": compute("results[0] = one;", '#include "one.hlsli"')}, "a_cs.hlsl")
        self.assertEqual([each["code"] for each in client.diagnostics("a_cs.hlsl")], ["missing-file"])
        self.write({"one.hlsli": "static float one = 1;\n"})
        client.wait_until(lambda: not client.published[client.uri("a_cs.hlsl")]["diagnostics"])

    def test_errors_after_the_front_end_show(self) -> None:
        client = self.start(FOG, "fog_cs.hlsl")
        client.replace("fog_cs.hlsl", "[numthreads(1, 1, 1)]", "")
        self.assertRegex(self.problems("fog_cs.hlsl")[0][1], "numthreads")

    def test_stages_are_checked_against_each_other(self) -> None:
        for target in ("vulkan1.2", "dxil"):
            with self.subTest(target):
                client = self.start({**STAGES, "kiln.ini": STAGES["kiln.ini"] + f"targets = {target}\n"}, "sky_ps.hlsl")
                self.assertEqual(self.problems("sky_ps.hlsl"), [])
                client.replace("sky_ps.hlsl", "float4 main(float2", "\n\nfloat4 main(float2 other : OTHER, int3")
                client.replace("sky_ps.hlsl", "uv.x", "uv.x + other.x")
                problems = client.diagnostics("sky_ps.hlsl")
                self.assertEqual({each["range"]["start"]["line"] for each in problems}, {2})
                self.assertEqual(self.name_of(problems[0]["relatedInformation"][0]["location"]["uri"]), "sky_vs.hlsl")

    def test_an_open_brace_after_a_long_header_is_one_error(self) -> None:
        header = "".join(f"float f{i}(float x) {{ return x * {i}; }}\n" for i in range(300))
        client = self.start({"long.hlsli": header, "a_cs.hlsl": compute("float2 near = 1;", '#include "long.hlsli"')}, "a_cs.hlsl")
        for old, new in [("= 1;", "= 1;\n    if (f1(1) > 0) {\n        results[0] = near.y;"), ("near.y", "near.x"), ("near.x", "near.y"), ("near.y", "near.x")]:
            client.replace("a_cs.hlsl", old, new)
            self.assertEqual([each["message"] for each in client.first_diagnostics("a_cs.hlsl")], ["expected '}' after ';'"])
            self.assertEqual(self.place(client.ask("definition", "a_cs.hlsl", "= ne|ar")), "a_cs.hlsl:4 near")

    def test_positions_count_utf16(self) -> None:
        for ending in ("\n", "\r\n"):
            client = self.start({"a.hlsl": f"\ufeff/* é😀 */ float a = one;{ending}/* 😀😀 */ float b = 1;{ending}"}, "a.hlsl")
            client.replace("a.hlsl", "= 1", "= two")
            self.assertEqual([text for text, message in self.problems("a.hlsl") if "declared" in message], ["one", "two"])

    def test_line_directives_move_nothing(self) -> None:
        self.start({"a.hlsl": '#line 100 "other.hlsl"\nstatic float a = one;\n'}, "a.hlsl")
        self.assert_problem("a.hlsl", "one", "not declared")

    def test_with_no_manifest(self) -> None:
        client = self.start({"a.hlsl": "#include <b.hlsli>\nfloat4 pixel() : SV_Target { return b() * GIVEN; }\n",
                             "inc/b.hlsli": "float b() { return 1; }\n"}, "a.hlsl", "inc/b.hlsli", flags="-I inc -DGIVEN=2")
        self.assertEqual(self.problems("a.hlsl") + self.problems("inc/b.hlsli"), [])
        client.replace("inc/b.hlsli", "b()", "c()")
        self.assert_problem("a.hlsl", "b", "not declared")
        client.open("never_saved.hlsl", "flot x;\n")
        self.assert_problem("never_saved.hlsl", "flot", "did you mean 'float'")

    def test_the_manifest_is_followed(self) -> None:
        client = self.start({"a_cs.hlsl": compute("results[0] = SIZE;")}, "a_cs.hlsl")
        self.assert_problem("a_cs.hlsl", "SIZE", "not declared")
        self.write({"kiln.ini": "[shader a]\nsource = a_cs.hlsl\ndefine = SIZE=1\n"})
        client.wait_until(lambda: not client.published[client.uri("a_cs.hlsl")]["diagnostics"])
        client.open("kiln.ini", language="ini")
        client.replace("kiln.ini", "define", "defin")
        self.assert_problem("kiln.ini", "defin", "did you mean 'define'")
        self.assertEqual(self.problems("a_cs.hlsl"), [], "the last plan holds meanwhile")
        client.replace("kiln.ini", "defin = SIZE", "define = OTHER")
        self.assertEqual(self.problems("kiln.ini"), [])
        self.assert_problem("a_cs.hlsl", "SIZE", "not declared")
        client.close("kiln.ini")
        self.assertEqual(self.problems("a_cs.hlsl"), [])
        (self.root / "kiln.ini").unlink()
        client.wait_until(lambda: client.published[client.uri("a_cs.hlsl")]["diagnostics"])

    def test_an_option_that_makes_no_difference_shows_in_the_manifest(self) -> None:
        client = self.start({**FOG, "fog_cs.hlsl": FOG["fog_cs.hlsl"].replace("#if", "#ifdef")}, "kiln.ini")
        self.assertRegex(self.problems("kiln.ini")[0][1], "no job of 'fog' reads the value of FOG")
        client.replace("kiln.ini", "0, 1", "unset, 1")
        self.assertEqual(self.problems("kiln.ini"), [])
        self.assertCountEqual([path.name for path in self.root.iterdir()], FOG)

    def test_a_missing_source_leaves_the_other_jobs(self) -> None:
        self.start({**FOG, "kiln.ini": FOG["kiln.ini"] + "[shader b]\nsource = gone.hlsl\n"}, "fog_cs.hlsl")
        self.assertEqual(self.problems("fog_cs.hlsl"), [])
        self.assert_problem("kiln.ini", "gone.hlsl", "gone.hlsl")

    def test_a_file_that_no_shader_has_gets_the_projects_settings(self) -> None:
        self.start({**FOG, "kiln.ini": "[project]\ndefine = SIZE=1\n" + FOG["kiln.ini"], "new.hlsl": "static float a = SIZE;\n"}, "new.hlsl")
        self.assertEqual(self.problems("new.hlsl"), [])

    def test_a_header_that_nothing_includes_is_not_blamed_for_being_one(self) -> None:
        self.start({**FOG, "kiln.ini": "[project]\nwarnings = error\nenable_warning = all\n" + FOG["kiln.ini"],
                    "new.hlsli": "#pragma once\nstatic const float ONE = 1;\nstatic float two() { return 2; }\n"}, "new.hlsli")
        self.assertEqual(self.problems("new.hlsli"), [])

    def test_glsl(self) -> None:
        client = self.start(GLSL, "sky.frag", "colours.glsl")
        self.assertEqual(self.problems("sky.frag") + self.problems("colours.glsl"), [])
        client.replace("sky.frag", "0.5", "mist")
        self.assertRegex(self.problems("sky.frag")[0][1], r"'mist'.*undeclared.*\(only with FOG=1: 1 of 2 jobs\)")
        self.assertEqual(self.place(client.ask("definition", "sky.frag", "= S|KY")), "colours.glsl:1 SKY")
        self.assertEqual(self.place(client.ask("definition", "sky.frag", '"col|ours')), "colours.glsl:1")
        self.assertIn("#define SKY vec4(1)", client.ask("hover", "sky.frag", "= S|KY")["contents"]["value"])
        self.assertEqual([item["label"] for item in client.ask("completion", "sky.frag", "= SK|Y")["items"]], ["SKY"])
        client.replace("colours.glsl", "#define", "vec5 v;\n#define")
        self.assertEqual(self.problems("colours.glsl")[0][0][:4], "vec5")

    def test_an_open_manifest_may_have_a_byte_order_mark(self) -> None:
        self.start({**FOG, "kiln.ini": "\ufeff" + FOG["kiln.ini"]}, "kiln.ini", "fog_cs.hlsl")
        self.assertEqual([each for each in self.client.diagnostics("kiln.ini") if each["severity"] == 1], [])
        self.assertEqual(self.problems("fog_cs.hlsl"), [])

    def test_a_text_that_is_no_file_does_not_stand_for_the_file_of_its_name(self) -> None:
        client = self.start(FOG, "fog_cs.hlsl")
        client.replace("fog_cs.hlsl", "= LEVEL", "= unsaved")
        old = f"git://{self.root}/fog_cs.hlsl"
        client.notify("textDocument/didOpen", {"textDocument": {"uri": old, "languageId": "hlsl", "version": 1, "text": compute("former = 1;")}})
        self.assert_problem("fog_cs.hlsl", "unsaved", "is not declared")
        self.assertEqual([each["message"] for each in client.published[old]["diagnostics"]], ["'former' is not declared"])

    def test_a_uri_may_name_the_local_host(self) -> None:
        client = self.start(FOG)
        uri = client.uri("fog_cs.hlsl").replace("file://", "file://localhost")
        client.notify("textDocument/didOpen", {"textDocument": {"uri": uri, "languageId": "hlsl", "version": 1, "text": FOG["fog_cs.hlsl"]}})
        client.settle()
        self.assertIn("LEVEL=1", client.contexts[uri]["job"])

    def test_nothing_outside_is_run_and_nothing_is_written(self) -> None:
        self.write({"spy": '#!/bin/sh\ntouch "$0.ran"\n'})
        (self.root / "spy").chmod(0o755)
        client = self.start({"a_cs.hlsl": compute("results[0] = 1;"), "kiln.ini": (
            "[project]\nlauncher = ./spy\n[target own]\ncompiler = ./spy {source} {output}\nextension = .own\n"
            "[shader a]\nsource = a_cs.hlsl\ncompiler = ./spy {source} {output}\nheaders = on\nbundle = all\n"
            "[shader b]\nsource = a_cs.hlsl\ntargets = own, llvm, msl\n")}, "a_cs.hlsl", "kiln.ini")
        self.assertEqual(self.problems("kiln.ini") + self.problems("a_cs.hlsl"), [])
        self.assertIn("binding 0", client.ask("hover", "a_cs.hlsl", "res|ults[0]")["contents"]["value"])
        client.replace("a_cs.hlsl", "= 1", "= one")
        self.assert_problem("a_cs.hlsl", "one", "is not declared$")
        self.assertCountEqual([path.name for path in self.root.iterdir()], ["spy", "a_cs.hlsl", "kiln.ini"])


if __name__ == "__main__":
    unittest.main()
