"""What a user of release 0.1.0 had works with this one. See README.md."""

import json
import shutil
import unittest
from pathlib import Path

from harness import KILN, ProjectTest

SOURCE = Path(__file__).resolve().parents[2]
OLD = SOURCE / "tests/old_users/0.1.0"
PROGRAMS = Path(KILN).parents[1] / "tests/old_users"
OLD_BUNDLE = str(OLD / "written/game.kiln")


def written(name: str) -> str:
    return (OLD / "written" / name).read_text()


class OldUsers(ProjectTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(OLD / "project", self.root, dirs_exist_ok=True)

    def assert_has_old_members(self, text: str, name: str) -> list[dict]:
        old, new = ([json.loads(line) for line in lines.splitlines()] for lines in (written(name), text))
        self.assertEqual([{key: job.get(key) for key in old[0]} for job in new], old)
        return old

    def test_the_project_has_the_same_jobs_and_outputs(self):
        for profile, name in ("debug", "jobs.jsonl"), ("shipping", "shipping-jobs.jsonl"):
            self.assertNotIn("warning", self.kiln("build", "--profile", profile))
            jobs = self.assert_has_old_members(self.kiln("list", "--json", "--profile", profile), name)
            others = {f"build/shaders/{path}" for path in ("game.kiln", "include/lighting.h", "include/post.h", "include/legacy.h")}
            self.assertEqual(set(self.outputs()), {job[key] for job in jobs for key in ("output", "reflection")} | others)

    def test_the_headers_keep_their_declarations(self):
        self.kiln("build")
        for name in "lighting.h", "post.h", "legacy.h":
            new = self.read(f"build/shaders/include/{name}").decode()
            # CHANGELOG.md: a macro that a ShaderMake line leaves out has a value in its enum.
            old = written(name).replace("    legacy_WIDE_1", "    legacy_WIDE_none,\n    legacy_WIDE_1").replace('{"1"}', '{"", "1"}')
            for declaration in old.split("\n\n"):
                self.assertIn(declaration, new)
        self.run_program("cc", "-std=c99", "-Wall", "-Werror", "-fsyntax-only", f"-I{SOURCE}/src/include",
                         "-Ibuild/shaders/include", str(OLD / "game.c"))

    def test_the_game_finds_the_same_in_the_old_bundle_and_in_a_new_one(self):
        self.kiln("build")
        self.assertEqual(self.run_program(str(PROGRAMS / "old_game"), OLD_BUNDLE), written("game.txt"))
        # CHANGELOG.md: DXIL's system values are no longer inputs, and Metal's push constants come last.
        push, pixels = "  push: slot buffer\n", "  pixels: slot buffer\n"
        upgraded = written("game.txt").replace("  input 4294967295: format 109\n", "").replace(push + pixels, pixels + push)
        self.assertEqual(self.run_program(str(PROGRAMS / "old_game"), "build/shaders/game.kiln"), upgraded)
        self.assertEqual(self.read("build/shaders/game.kiln")[:12], b"KILNPACK\1\0\0\0")  # which a shipped game reads

    def test_the_old_bundle_is_inspected_and_replaced(self):
        jobs = self.assert_has_old_members(self.kiln("inspect", OLD_BUNDLE, "--json"), "contents.jsonl")
        self.kiln("inspect", OLD_BUNDLE, "--verify", "--extract", "modules")
        self.assertEqual([len(self.read(f"modules/{job['file']}")) for job in jobs], [job["size"] for job in jobs])
        shutil.copy(OLD_BUNDLE, self.root / "old.kiln")
        self.kiln("pack", "-o", "old.kiln")
        self.assertEqual(self.read("old.kiln"), self.read("build/shaders/game.kiln"))

    def test_the_program_on_libkiln(self):
        self.assertEqual(self.run_program(str(PROGRAMS / "old_editor")), written("editor.txt"))


if __name__ == "__main__":
    unittest.main()
