"""The runner must fail what is wrong. Usage: test_runner.py RUN_SHADERS"""

import os
import pathlib
import subprocess
import sys
import tempfile
import unittest

SHADER = """#version 450
layout(binding = 0) buffer Data { int whole; float real; } data;
void main() { data.whole = 7; data.real = 0.5; }
"""
GIVEN = "//! buffer data 0 0\n"

WRONG = {
    "integer": (GIVEN + "//! expect data 8 0.5", "value 0 is 7"),
    "float": (GIVEN + "//! expect data _\n//! 0.501", "value 1 is 0.5"),
    "length": (GIVEN + "//! expect data 7 0.5 0", "only 8 bytes"),
    "name": (GIVEN + "//! expect other 7", "no shader uses it"),
    "unbound": ("//! expect data 7", "gives no buffer named 'data'"),
    "unchecked": (GIVEN, "checks nothing"),
    "misspelled": ("//! exepct data 7", "'exepct' is not understood"),
    "code": ("//! code 0 OpStore", "occurs 2 times"),
    "reflection": ('//! reflection "name": "other"', "occurs 0 times"),
    "no_error": ("//! error undeclared", "has no message"),
    "other_line": ("int x = y;\n//! error undeclared", "line 4 is not expected"),
}

DXIL_SHADER = """//! only dxil
RWStructuredBuffer<int> data;      //! buffer data 0 1 0 0
StructuredBuffer<int> inputs[2];   //! buffer inputs 5
groupshared int shared_values[2];
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { %s }
//! expect data 0|7
"""

WRONG_IN_DXIL = {
    "value": ("data[0] = 8;", "value 0 is 8 .*, not 7"),
    "unwritten": ("shared_values[data[0]] = 7; data[0] = shared_values[1];", "a write depends on an undefined value"),
    "branch": ("shared_values[data[0]] = 7; while (shared_values[1] > data[2]) data[2]++;", "a branch depends"),
    "overrun": ("shared_values[i + 1] = 7; data[0] = shared_values[data[1]];", "outside of its variable"),
    "signed_division": ("data[0] = 7 / data[2];", "a write depends on an undefined value"),
    "inactive_lane": ("data[0] = WaveReadLaneAt(i, 5);", "a write depends on an undefined value"),
    "divergent_index": ("data[0] = inputs[i][0];", "not marked as non-uniform"),
    "model": ("data[0] = 7 + (__SHADER_TARGET_MINOR == 6); //! models 6.0 6.6\n", "at shader model 6.6"),
    "code": ("data[0] = 7; //! dxil: code 0 call void @dx.op.\n", "occurs 1 times"),
}
FEEDBACK = """//! only dxil
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> feedback;
Texture2D image;
SamplerState nearest;
RWBuffer<int> data; //! buffer data r32i 0
[numthreads(1, 1, 1)] void main() { feedback.WriteSamplerFeedbackLevel(image, nearest, 0, 0); }
//! expect data 0
"""
needs_dxil = unittest.skipUnless(os.environ.get("RUNS_DXIL", "1") == "1", "built without LLVM")


def run(files, *options):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            pathlib.Path(folder, name).write_text(text)
        return subprocess.run([RUNNER, *options, folder], capture_output=True, text=True)


class RunnerTest(unittest.TestCase):
    def test_each_fault_fails_with_its_reason(self):
        result = run({f"{name}.glsl": SHADER + directives for name, (directives, _) in WRONG.items()})
        self.assertEqual(result.returncode, 1, result.stderr)
        for name, (_, reason) in WRONG.items():
            self.assertRegex(result.stdout, f"/{name}.glsl: spirv: FAILED: .*{reason}")

    @needs_dxil
    def test_each_fault_in_dxil_fails_with_its_reason(self):
        result = run({f"{name}.hlsl": DXIL_SHADER % body for name, (body, _) in WRONG_IN_DXIL.items()})
        self.assertEqual(result.returncode, 1, result.stderr)
        for name, (_, reason) in WRONG_IN_DXIL.items():
            self.assertRegex(result.stdout, f"/{name}.hlsl: dxil: FAILED: .*{reason}")

    @needs_dxil
    def test_a_directive_can_be_for_one_target(self):
        result = run({"one.glsl": SHADER + GIVEN + "//! spirv: expect data 7\n//! 0.5\n//! dxil: expect data 8"})
        self.assertRegex(result.stdout, "dxil: FAILED: line 7: .*\n1 passed, 0 skipped, 1 failed")

    @needs_dxil
    def test_targets_must_agree_unless_the_directive_names_one(self):
        differing = SHADER + "//! buffer data 0 0 1|2\n"
        self.assertIn("dxil: FAILED", run({"both.glsl": differing + "//! agree data"}).stdout)
        self.assertEqual(run({"each.glsl": differing + "//! spirv: agree data\n//! dxil: agree data"}).returncode, 0)

    @needs_dxil
    def test_skipped_cases_are_limited(self):
        for limit, status in (("1", 0), ("0", 1)):
            result = run({"feedback.hlsl": FEEDBACK}, "--most-skipped", limit)
            self.assertIn("0 passed, 1 skipped, 0 failed", result.stdout)
            self.assertEqual(result.returncode, status)


if __name__ == "__main__":
    RUNNER = sys.argv.pop(1)
    unittest.main()
