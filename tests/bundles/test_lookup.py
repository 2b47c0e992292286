"""A look-up by a generated header's enums gives what one by texts gives, even if the header is older than the bundle."""

import os
import unittest
from pathlib import Path

from harness import KILN, ProjectTest, hlsl

ROOT = Path(__file__).resolve().parents[2]
SOURCE = """float4 vs() : SV_Position { return SKIN + SIZE; }
float4 ps() : SV_Target { return FOG + SIZE; }
"""
SHADER = "[shader s]\nsource = s.hlsl\nvertex = vs\nfragment = ps\nheaders = on\nbundle = b\n"
OPTIONS = "option.SIZE = 4, 2, -1\nvertex.option.SKIN = 0, 1\nfragment.option.FOG = 0, 1\nexclude = SIZE == 2 && FOG\n"
PROGRAM = """#define FOG 7
#include "s.h"
#include <stdio.h>
#include <string.h>
static KilnError error;
static KilnQuery query;
static void show(const KilnBundle *bundle, KilnJobId job) {
    for (uint32_t i = 0; i < kiln_bundle_job(bundle, job).option_count; i++)
        printf("%s=%s ", kiln_bundle_job(bundle, job).options[i].name, kiln_bundle_job_value(bundle, job, i));
    puts(job == KILN_NO_JOB ? error.message : kiln_bundle_was_found(bundle, job) ? "found" : "not marked");
}
int main(void) {
    KilnBundle *bundle = kiln_bundle_open_file("build/shaders/b.kiln", NULL, &error);
    s_Permutation wanted;
    memset(&wanted, 0, sizeof wanted);
    query.stage = STAGE;
    const KilnLookup *lookup = s_lookup(bundle, query, &error);
#define FIND(change) (change, show(bundle, s_find(lookup, wanted, &error)))
    BODY
    kiln_bundle_free(bundle, lookup);
    kiln_bundle_close(bundle);
}
"""


class Lookup(ProjectTest):
    def build(self, manifest: str) -> None:
        self.write("kiln.ini", manifest)
        self.kiln("build")

    def link(self, body: str, stage: str = "FRAGMENT") -> None:
        self.write("game.c", PROGRAM.replace("BODY", body).replace("= STAGE", f"= KILN_STAGE_{stage}"))
        flags = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Ibuild/shaders/include", f"-I{ROOT}/src/include"]
        self.run_program("c++", "-std=c++11", "-x", "c++", *flags, "-fsyntax-only", "game.c")
        sanitizers = [f"-fsanitize={os.environ['KILN_SANITIZE']}"] if os.environ.get("KILN_SANITIZE") else []
        self.run_program("cc", "-std=c99", *flags, *sanitizers, "game.c", "-o", "game",
                         str(Path(KILN).parents[1] / "lib/libkiln_runtime.a"), os.environ.get("ZSTD_LIBRARY", "-lzstd"))

    def play(self) -> list[str]:
        return self.run_program("./game").splitlines()

    def test_values_of_another_stage_excluded_and_in_another_order(self):
        self.write("s.hlsl", SOURCE)
        self.build(SHADER + OPTIONS)
        self.link("FIND((void)0); FIND(wanted.size = s_SIZE_minus_1); FIND(wanted.skin = s_SKIN_1);"
                  "FIND(wanted.fog = s_FOG_1); FIND(wanted.size = s_SIZE_2); FIND(wanted.size = (s_SIZE)3);")
        found = self.play()
        self.assertEqual(found[:4], ["SIZE=4 FOG=0 found", "SIZE=-1 FOG=0 found", "SIZE=-1 FOG=0 found", "SIZE=-1 FOG=1 found"])
        self.assertIn("was not built with SIZE=2 FOG=1;", found[4])
        self.assertIn("option SIZE has no value with the number 3", found[5])

        self.build(SHADER + "option.FOG = 1, 0\noption.SIZE = 8, 2, 4\nvertex.option.SKIN = 1, 0\n")
        found = self.play()
        self.assertEqual([found[0], found[4]], ["FOG=0 SIZE=4 found", "FOG=1 SIZE=2 found"])
        self.assertIn("option SIZE of shader 's' has no value '-1'", found[1])

        self.build(SHADER + "define = SKIN=0, FOG=0\noption.SIZE = 4, -1\n")
        found = self.play()
        self.assertEqual(found[:2], ["SIZE=4 found", "SIZE=-1 found"])
        self.assertIn("has no option 'SKIN'", found[2])

    def test_a_query_that_cannot_serve(self):
        self.write("s.hlsl", SOURCE)
        self.build(SHADER + OPTIONS)
        self.link("""FIND((void)0);
            static const char *const values[] = {"0", "1"};
            static const KilnOption twice[] = {{"FOG", values, 2}, {"FOG", values, 2}};
            query.shader = "s";
            query.stage = KILN_STAGE_FRAGMENT;
            puts(kiln_bundle_lookup(bundle, &query, twice, 2, &error) ? "made" : error.message);
            query.option_count = 1;
            puts(s_lookup(bundle, query, &error) ? "made" : error.message);""", stage="UNKNOWN")
        self.assertRegex("\n".join(self.play()), "^give a stage.*\n.*option FOG twice\n.*not in its query$")

    def test_an_ambiguous_query_is_told_what_it_lacks(self):
        for name in "s.hlsl", "t.hlsl":
            self.write(name, "float4 a() : SV_Target { return FOG; }\nfloat4 b() : SV_Target { return 1; }")
        for keys, lacking in (("targets = vulkan1.2, dxil", "a target"), ("fragment = b", "an entry"),
                              ("source = t.hlsl", "a source")):
            self.build(f"[shader s]\nsource = s.hlsl\nfragment = a\nheaders = on\nbundle = b\noption.FOG = 0, 1\n{keys}\n")
            self.link("FIND((void)0);")
            self.assertRegex(self.play()[0], f"^give {lacking}: in shader 's' this fits")

    def test_a_shadermake_source_with_80_macros(self):
        self.write("s.hlsl", hlsl())
        self.write("s.cfg", "".join(f"s.hlsl -T cs -D M{i}=1\n" for i in range(80)))
        self.build("[shader s]\nimport = s.cfg\nheaders = on\nbundle = b\n")
        self.link("wanted.m0 = s_M0_none; FIND(wanted.m79 = s_M79_1); FIND(wanted.m3 = s_M3_1);", stage="COMPUTE")
        found = self.play()
        self.assertEqual([word for word in found[0].split() if word.endswith("=1")], ["M79=1"])
        self.assertIn("was not built with M0= M3=1 M79=1;", found[1])


if __name__ == "__main__":
    unittest.main()
