"""The real Neovim, with the file that the manual gives its users."""

import os
import subprocess
import unittest
from pathlib import Path

from editor_test import KILN, EditorTest, compute

HERE = Path(__file__).resolve().parent


class NeovimTest(EditorTest):
    def test_a_session(self) -> None:
        self.write({"kiln.ini": "[shader fog]\nsource = fog_cs.hlsl\noption.FOG = 0, 1\n", "gain.hlsli": "float gain(float x) { return x; }\n",
                    "fog_cs.hlsl": compute("\n#if FOG\n    results[0] = /* 😀 */ gain(1);\n#else\n    results[0] = 0;\n#endif", '#include "gain.hlsli"')})
        homes = {f"XDG_{kind}_HOME": str(self.root.parent) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
        done = subprocess.run(["nvim", "--headless", "-n", "-u", HERE.parents[1] / "editors/neovim/kiln.lua", "-S", HERE / "neovim_session.lua"],
                              cwd=self.root, env={**os.environ, **homes, "PATH": os.path.dirname(KILN) + os.pathsep + os.environ["PATH"]},
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=200)
        self.assertEqual(done.stdout, "passed", done.stderr)


if __name__ == "__main__":
    unittest.main()
