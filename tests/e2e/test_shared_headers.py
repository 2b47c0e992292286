"""A worker checks a large header once and goes on from there in later jobs. Each must still equal the job alone."""

import re
import shlex
import unittest
from pathlib import Path

from harness import ProjectTest, hlsl

# Enough tokens for a checkpoint to pay.
FILLER = "".join(f"float filler{i}(float x) {{ return x * {i} + 1; }}\n" for i in range(120))
HEADER = FILLER + """
struct Light { float3x4 transform; half strength; };
StructuredBuffer<Light> lights : register(t1);
RWStructuredBuffer<uint> counted : register(u2);
float loose;
static uint counter = 7;
template <typename T> T twice(T x) { return x + x; }
template <typename T> T later(T x);
uint defined_later();
uint calls_later() { return defined_later() + later(1u); }
#define NARROW float2 narrow = v
float truncates(float3 v) { NARROW; return narrow.x; }
uint first_light() { return lights[0].transform[1][2] + lights[1].strength + counter; }
""" + FILLER.replace("filler", "more")
# Each changes what the header declared, or what the checker knows of it.
USES = [
    ("first_light()", ""),
    ("counter++ + first_light()", ""),
    ("twice(3u) + twice(loose)", "float another_loose;"),
    ("counted.IncrementCounter()", ""),
    ("counted[0] + loose", ""),
    ("calls_later()", "uint defined_later() { return 1; } template <typename T> T later(T x) { return x; }"),
    ("calls_later()", "uint defined_later() { return 2; } template <typename T> T later(T x) { return 3 * x; }"),
    ("twice(3u)", "template <> uint twice<uint>(uint x) { return 99; }"),
    ("twice(3u) + truncates(loose)", ""),
    ("first_light()", ""),
]


class SharedHeaders(ProjectTest):
    def write_shaders(self, manifest: str = "", before=lambda index: "") -> None:
        self.write("common.hlsli", HEADER)
        self.write("kiln.ini", f"[project]\ntargets = vulkan1.2, dxil\n[shader all]\nsource = *_cs.hlsl\n{manifest}")
        for index, (value, head) in enumerate(USES):
            include = "\n" * index + f'{before(index)}\n#include "common.hlsli"\n{head}'
            self.write(f"s{index}_cs.hlsl", hlsl(f"{value} + {index}", include))

    def assert_as_alone(self) -> str:
        text = self.kiln("build", "-j1")
        self.assertEqual(self.outputs(), self.compiled_alone())
        return text

    def test_a_job_leaves_nothing_for_the_next(self):
        self.write_shaders()
        self.assert_as_alone()

    def test_other_options_check_the_header_again(self):
        for index, flags in enumerate(["-Zpr", "-enable-16bit-types", "-Wno-conversion"]):
            self.write(f"own{index}.hlsl", hlsl("first_light()", '#include "common.hlsli"'))
            self.write_shaders(f"[shader own]\nsource = own{index}.hlsl\nstage = compute\nflags = {flags}\n")
            self.start_afresh()
            self.assert_as_alone()

    def test_a_pragma_before_the_header_counts(self):
        self.write_shaders(before=lambda index: "#pragma pack_matrix(row_major)" * (index == len(USES) - 1))
        self.assert_as_alone()

    def test_equal_tokens_keep_their_own_files_and_lines(self):
        self.write_shaders()
        self.write("copy.hlsli", "\n\n" + HEADER.replace(" ", "  "))
        self.write("s9_cs.hlsl", hlsl("first_light()", '#include "copy.hlsli"'))
        built = self.assert_as_alone()
        job = next(job for job in self.jobs() if job["source"] == "s9_cs.hlsl")
        alone = self.kiln(*shlex.split(job["command"])[1:-1], str(self.scratch / "alone"))
        self.assertRegex(alone, r"(?s)copy.hlsli:134:.*-Wconversion.*macro 'NARROW'.*s9_cs.hlsl:2:")
        for line in alone.splitlines():
            self.assertIn(line, built)

    def test_equal_tokens_get_the_warnings_of_their_own_macros_and_lines(self):
        self.write_shaders()
        doubtful = "bool f(bool a, bool b) { if (a); return a && b || a; }\n"
        harmless = "#define SAME(x) x\nbool f(bool a, bool b) { if (a)\n; return SAME(a && b || a); }\n"
        for most, last in (doubtful, harmless), (harmless, doubtful):
            self.write("common.hlsli", most + HEADER)
            self.write("copy.hlsli", last + HEADER)
            self.write("s9_cs.hlsl", hlsl("first_light()", '#include "copy.hlsli"'))
            self.start_afresh()
            found = re.findall(r"(\w+).hlsli:.*\[-W(empty-body|logical-op-parentheses)\]", self.assert_as_alone())
            file = "common" if most == doubtful else "copy"
            self.assertEqual(set(found), {(file, "empty-body"), (file, "logical-op-parentheses")})

    def test_an_error_points_into_the_header(self):
        self.write_shaders()
        self.write("s9_cs.hlsl", hlsl(head='#include "common.hlsli"\nfloat loose;'))
        self.assertRegex(self.kiln("build", "-j1", status=1), r"(?s)s9_cs.hlsl:3:7: error: redef.*common.hlsli:125:7")

    def test_the_whole_language_comes_through_a_checkpoint(self):
        self.write("filler.hlsli", FILLER)
        self.write("kiln.ini", "[project]\ntargets = dxil\n[shader all]\nsource = *_cs.hlsl\nchecked_bindings = off\n")
        for path in sorted((Path(__file__).parents[1] / "shaders/language").glob("*.hlsl")):
            text = path.read_text()
            if re.search(r"//! *(?!buffer|uniform|expect)\w|#include", text) or path.stem == "long_chains":
                continue
            for copy in range(3):
                tail = FILLER.replace("filler", "more")[:2000].rpartition("\n")[0]
                self.write(f"{path.stem}{copy}_cs.hlsl", f'#include "filler.hlsli"\n{text}\n{tail}\nstruct Copy{copy};\n')
        self.assertGreater(len(self.jobs()), 60)
        self.assert_as_alone()


if __name__ == "__main__":
    unittest.main()
