#!/usr/bin/env python3
"""Seeded sequences of edits, renames and changes to the manifest, each step held against a clean build."""

import subprocess
import unittest

from model import FIRST_SEED, FULL, KILN, FaultTest, Model, products, wait_until

STEPS = 4


class Edits(FaultTest):
    def steps(self, seed):
        """Yields what a clean build gives, or None for a step that has errors. The last step has none."""
        self.start_over()
        self.model = model = Model(seed, source_count=3, has_glsl=seed % 50 == 49)
        self.lay_out(model.files())
        self.kiln("build")
        yield products(self.root)
        for step in range(1, STEPS + 1):
            for _ in range(model.chance.randint(1, 3)):
                model.change(may_break=True)
            if step == STEPS:
                model.mend()
            expected = None if model.is_broken() else self.clean_build(model.files())
            self.lay_out(model.files(), model.chance)
            yield expected

    def spoil_an_output(self, expected):
        files = sorted(path for path, content in expected.items()
                       if content and (self.root / path).exists() and not path.endswith("ninja"))
        for path in self.model.chance.sample(files, min(len(files), 2)):
            if self.model.chance.random() < 0.5:
                (self.root / path).unlink()
            else:
                self.write(path, self.read(path)[:-1] + b"?")

    def build_each_step(self, seed):
        for step, expected in enumerate(self.steps(seed)):
            chance = self.model.chance
            if expected and chance.random() < 0.2:
                self.spoil_an_output(expected)
            if chance.random() < 0.2:
                self.kiln("build", "modules")
            command = chance.choice([(KILN, "build"), (KILN, "build", "-j1"), ("ninja", "-C", "build/shaders")])
            self.run_program(*command, status=0 if expected else 1)
            if expected:
                self.check_products(expected, f"seed {seed}, step {step}")
        self.assertIn("nothing to do", self.kiln("build"))

    def watch_each_step(self, seed):
        steps = self.steps(seed)
        next(steps)
        watcher = subprocess.Popen([KILN, "watch"], cwd=self.root, env=self.environment, stdout=subprocess.DEVNULL,
                                   stderr=subprocess.DEVNULL)
        self.addCleanup(watcher.kill)
        for step, expected in enumerate(steps):
            if expected and not wait_until(lambda: self.products_if_still() == expected):
                self.check_products(expected, f"seed {seed}, step {step}")
        watcher.terminate()
        self.assertEqual(watcher.wait(), 0)
        self.kiln("build")
        self.check_products(expected, f"seed {seed}")

    def products_if_still(self):
        try:
            return products(self.root)
        except OSError:
            return None

    def test_builds(self):
        for seed in range(FIRST_SEED, FIRST_SEED + (1000 if FULL else 8)):
            self.build_each_step(seed)

    def test_watches(self):
        for seed in range(FIRST_SEED, FIRST_SEED + (100 if FULL else 1)):
            self.watch_each_step(seed)


if __name__ == "__main__":
    unittest.main()
