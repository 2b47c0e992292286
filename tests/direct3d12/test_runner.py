"""What run_shaders saves, and what run_direct3d12 makes of it."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

COMPUTE = """\
StructuredBuffer<float2> input : register(t3, space1);  //! buffer input 1.0 4.0
AppendStructuredBuffer<float> output : register(u2);    //! buffer output 0
[numthreads(1, 1, 1)] void main() { output.Append(sqrt(input[0].y)); }
//! expect output 2.0
//! expect output.counter 1
"""

PIXEL = """\
//! fragment
//! target color rg32f 1x2
float2 main(float2 uv : PLACE) : SV_Target { return uv; }
//! expect color 0.5 0.25, 0.5 0.75
"""


class Runner(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.index = self.root / "saved/builds.txt"

    def save(self, source: str) -> str:
        (self.root / "a test.hlsl").write_text(source)
        subprocess.run([os.environ["RUN_SHADERS"], "--target", "dxil", "--save-dxil", "saved", "a test.hlsl"],
                       cwd=self.root, check=True, stdout=subprocess.DEVNULL)
        return self.index.read_text()

    def run_first(self) -> subprocess.CompletedProcess[str]:
        return subprocess.run([os.environ["RUN_DIRECT3D12"], "saved", "1", "1"], cwd=self.root, capture_output=True,
                              text=True)

    def check_execution(self, source: str, right: str, wrong: str) -> None:
        self.save(source)
        result = self.run_first()
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        if "1 a test.hlsl (kiln): skipped: the device lacks shader model 6.0" in result.stdout:
            self.skipTest("this Direct3D 12 takes no DXIL")
        self.assertIn("1 a test.hlsl (kiln): passed", result.stdout)
        (self.root / "saved/0.txt").write_text(source.replace(right, wrong))
        result = self.run_first()
        self.assertEqual(result.returncode, 1)
        self.assertIn("(kiln): FAILED: line 4", result.stdout)

    def test_bindings_are_saved(self) -> None:
        index = self.save(COMPUTE)
        self.assertIn("range 6 0 1 3 1\ndescriptor 12 8 1\n", index)
        self.assertIn("range 6 1 0 2 1\ndescriptor 12 4 2 output.counter\n", index)

    def test_a_pixel_shader_gets_a_vertex_shader(self) -> None:
        self.assertIn("stage 1 1.dxil\nstage 5 2.dxil\n", self.save(PIXEL))

    def test_a_dispatch_is_checked(self) -> None:
        self.check_execution(COMPUTE, "output 2.0", "output 3.0")

    def test_a_draw_is_checked(self) -> None:
        self.check_execution(PIXEL, "0.25", "0.75")

    def test_a_missing_container_is_named(self) -> None:
        self.save(COMPUTE)
        (self.root / "saved/1.dxil").unlink()
        result = self.run_first()
        self.assertEqual(result.returncode, 2)
        self.assertIn("saved/builds.txt:2: saved/1.dxil: no such file", result.stderr)


if __name__ == "__main__":
    unittest.main()
