"""The example game, on a real Vulkan device, while its shaders are edited."""

import os
import shutil
import time
import unittest
from pathlib import Path

from watching import PATIENCE, Speaker, WatchTest, save_by_renaming
from harness import KILN

GAME = os.environ.get("GAME", str(Path(KILN).parents[1] / "examples/game/game"))


class Game(WatchTest):
    def next_frame(self, game: Speaker) -> bytes:
        print(file=game.process.stdin, flush=True)
        game.until("text", "wrote")
        return self.read("frame.png")

    def frame_unlike(self, game: Speaker, old: bytes) -> bytes:
        deadline = time.monotonic() + PATIENCE
        while (frame := self.next_frame(game)) == old:
            self.assertLess(time.monotonic(), deadline, "the pixels did not change")
        return frame

    def edit(self, name: str, old: str, new: str) -> None:
        file = self.root / "shaders" / name
        self.assertIn(old, file.read_text())
        save_by_renaming(file, file.read_text().replace(old, new))

    def test_pixels_follow_edits_and_outlast_errors(self):
        shutil.copytree(Path(__file__).resolve().parents[2] / "examples/game", self.root, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns("build"))
        watcher = self.watch()
        self.environment["ASAN_OPTIONS"] = "detect_leaks=0"  # the driver's
        game = self.speaker(GAME, "--png-steps", "frame.png")
        game.until("text", "wrote")
        first = self.read("frame.png")

        self.edit("scene.hlsl", "float4(color,", "float4(color.bgr,")
        edited = self.frame_unlike(game, first)
        self.edit("scene.hlsl", "color.bgr", "colour")
        watcher.until("failed", stage="fragment")
        self.assertTrue(self.next_frame(game) == edited, "an error changed the pixels")
        self.edit("scene.hlsl", "colour", "color")
        self.assertTrue(self.frame_unlike(game, edited) == first, "the first shader gave other pixels")

        self.edit("pattern.comp", "layout(binding = 1) uniform Flow { float time; float ripple; }",
                  "layout(binding = 5) uniform Flow { float ripple; float time; }")
        self.frame_unlike(game, first)
        game.process.stdin.close()
        self.assertEqual(game.process.wait(PATIENCE), 0)


if __name__ == "__main__":
    unittest.main()
