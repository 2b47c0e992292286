"""The runner must fail what is wrong. Usage: test_runner.py RUN_SHADERS"""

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


class RunnerTest(unittest.TestCase):
    def test_each_fault_fails_with_its_reason(self):
        with tempfile.TemporaryDirectory() as folder:
            for name, (directives, _) in WRONG.items():
                pathlib.Path(folder, f"{name}.glsl").write_text(SHADER + directives)
            result = subprocess.run([RUNNER, folder], capture_output=True, text=True)
        self.assertEqual(result.returncode, 1, result.stderr)
        for name, (_, reason) in WRONG.items():
            self.assertRegex(result.stdout, f"/{name}.glsl: spirv: FAILED: .*{reason}")


if __name__ == "__main__":
    RUNNER = sys.argv.pop(1)
    unittest.main()
