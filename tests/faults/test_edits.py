#!/usr/bin/env python3
"""Seeded sequences of edits, renames, links and changes to the manifest, each step held against a clean build."""

import subprocess
import time
import unittest

from model import FIRST_SEED, FULL, KILN, products, wait_until
from test_file_system import UNPRIVILEGED
from wide_model import ONCE, READ_TWICE, SECRET, WideModel, WideTest

STEPS = 5


class Edits(WideTest):
    def steps(self, seed):
        """Yields what a clean build gives, or None for a step that has errors. The last step has none."""
        self.start_over()
        self.model = model = WideModel(seed, has_glsl=seed % 8 == 5)
        self.lay_out(model.files())
        self.kiln("build")
        yield products(self.root)
        for step in range(1, STEPS + 1):
            self.change_model()
            if step == STEPS:
                model.mend()
            expected = None if model.is_broken() else self.clean_build(model.files())
            self.lay_out(model.files(), model.chance)
            yield expected

    def change_model(self):
        """A lone change to a project at rest has no other change to make Kiln look."""
        model = self.model
        if model.chance.random() < 0.5:
            for _ in range(model.chance.randint(1, 3)):
                model.change(may_break=True)
            return
        time.sleep(0.025)  # until the stamps can be trusted
        if not self.is_watched:
            self.kiln("build", status=int(model.is_broken()))
        before = model.files()
        while model.files() == before:
            model.change_a_part()

    def spoil_an_output(self, expected):
        files = sorted(path for path, content in expected.items()
                       if content and (self.root / path).exists() and not path.endswith("ninja"))
        for path in self.model.chance.sample(files, min(len(files), 2)):
            if self.model.chance.random() < 0.5:
                (self.root / path).unlink()
            else:
                self.write(path, self.read(path)[:-1] + b"?")

    def bundles(self):
        return {path: content for path, content in products(self.root).items() if path.endswith(".kiln")}

    def build_by_name(self, expected):
        """A bundle is up to date, or the build names it."""
        printed = self.kiln("build", "modules")
        for path, content in self.bundles().items():
            self.assertTrue(content == expected.get(path) or path.rpartition("/")[2] in printed, (path, printed))

    def build_with_a_folder_forbidden(self, expected):
        folder = self.root / self.model.chance.choice(["s/more", "late"])
        folder.chmod(0)
        self.assertIn("permission denied", self.run_program(*UNPRIVILEGED, KILN, "build", status=1))
        folder.chmod(0o755)

    def pack_for_release(self, expected):
        self.kiln("pack", "--profile", "release", "-o", "../release.kiln")
        for job in self.jobs("--profile", "release"):
            self.assertNotRegex(self.read(job["output"]), f"{SECRET}|{self.scratch}".encode(), job["output"])

    def build_a_profile_with_no_bundles(self, expected):
        self.kiln("build")
        bundles = self.bundles()
        self.kiln("build", "--profile", "unbundled")
        self.assertEqual(self.bundles(), bundles)

    def check_permutations_alone(self):
        if "permutations" in self.model.parts:
            alone = self.compiled_alone("permutations")
            self.assertEqual([path for path in alone if self.read(path) != alone[path]], [])

    def check_twin(self, expected):
        module = next(content for path, content in expected.items() if path.endswith("twin_cs.hlsl.spv"))
        self.assertEqual(READ_TWICE in module, self.model.files()["s/twin/once.h"] == ONCE)

    def check_sources(self):
        texts = {path: text for path, text in self.model.files().items() if isinstance(text, str)}
        self.assertEqual({path: self.read(path).decode() for path in texts}, texts)

    def build_each_step(self, seed):
        self.is_watched = False
        other_profiles = [self.pack_for_release, self.build_a_profile_with_no_bundles]
        detours = [self.spoil_an_output, self.build_by_name, self.build_with_a_folder_forbidden, *other_profiles]
        for step, expected in enumerate(self.steps(seed)):
            chance = self.model.chance
            detour = expected and chance.random() < 0.6 and chance.choice(detours)
            if detour:
                detour(expected)
            commands = [(KILN, "build"), (KILN, "build", "-j1")]
            # A bare Ninja builds the profile that was built last.
            if (self.root / self.model.output() / "build.ninja").exists() and detour not in other_profiles:
                commands.append(("ninja", "-C", self.model.output()))
            self.run_program(*chance.choice(commands), status=0 if expected else 1)
            if expected:
                self.check_products(expected, f"step {step}")
                self.check_permutations_alone()
                self.check_twin(expected)
            self.check_sources()
        self.assertIn("nothing to do", self.kiln("build"))

    def watch_each_step(self, seed):
        self.is_watched = True
        steps = self.steps(seed)
        next(steps)
        watcher = subprocess.Popen([KILN, "watch"], cwd=self.root, env=self.environment, stdout=subprocess.DEVNULL,
                                   stderr=subprocess.DEVNULL)
        self.addCleanup(watcher.kill)
        for step, expected in enumerate(steps):
            if expected and not wait_until(lambda: self.products_if_still() == expected):
                self.check_products(expected, f"step {step}")
        watcher.terminate()
        self.assertEqual(watcher.wait(), 0)
        self.kiln("build")
        self.check_products(expected)

    def products_if_still(self):
        try:
            return products(self.root)
        except OSError:
            return None

    def test_builds(self):
        for seed in range(FIRST_SEED, FIRST_SEED + (1000 if FULL else 6)):
            with self.subTest(seed=seed):
                self.build_each_step(seed)

    def test_watches(self):
        for seed in range(FIRST_SEED, FIRST_SEED + (100 if FULL else 1)):
            with self.subTest(seed=seed):
                self.watch_each_step(seed)


if __name__ == "__main__":
    unittest.main()
