#!/usr/bin/env python3
"""SIGKILL for Kiln, Ninja, a worker or all of them, at seeded moments of builds, packs and watches."""

import collections
import os
import random
import shutil
import signal
import time
import unittest

from model import FIRST_SEED, FULL, KILN, FaultTest, Model, processes_in, wait_until

PACK = ("pack", "-o", "build/packed.kiln", "--level", "3")
COMMANDS = {"build": (KILN, "build"), "pack": (KILN, *PACK), "watch": (KILN, "watch"), "ninja": ("ninja", "-C", "build/shaders")}
VICTIMS = {"kiln": (KILN, ), "ninja": ("ninja ", ), "worker": ("kiln worker", ), "all": ("", )}


class Kills(FaultTest):
    def setUp(self):
        super().setUp()
        # LeakSanitizer's helper process looks like Kiln, and Kiln waits for ever once that is killed.
        self.environment["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
        model, self.versions = Model(1, source_count=12), []
        for version in range(4):
            model.texts["late/deep.h"] = f"#define DEEP {version}\n"
            self.versions.append(model.files())
            for _ in range(8):
                model.change()
        self.expected = [self.clean_build(files, *PACK) for files in self.versions]

    def prepare(self, command, chance):
        """Returns the command, running, with work ahead of it."""
        first, second = chance.sample(self.versions, 2)
        self.start_over()
        self.lay_out(first)
        if command == "ninja" or chance.random() < 0.7:
            self.kiln(*PACK)
        if chance.random() < 0.7:
            shutil.rmtree(self.cache, ignore_errors=True)
        if command == "watch" and chance.random() < 0.5:
            process = self.start(*COMMANDS[command])
            self.read_until(process, "watching")
            self.lay_out(second)
            return process
        self.lay_out(second)
        return self.start(*COMMANDS[command])

    def find(self, victim):
        return sorted(pid for pid, line in processes_in(self.root).items() if line and line.startswith(VICTIMS[victim]))

    def strike(self, victim, chance):
        """Returns whether there was such a process."""
        found = self.find(victim)
        is_hit = False
        for pid in found if victim == "all" else chance.sample(found, min(len(found), 1)):
            try:
                os.kill(pid, signal.SIGKILL)
                is_hit = True
            except ProcessLookupError:
                continue
        return is_hit

    def time_of_a_pack(self):
        self.start_over()
        self.lay_out(self.versions[0])
        start = time.monotonic()
        self.kiln(*PACK, "--no-cache")
        return time.monotonic() - start

    def try_once(self, seed, command, victim, span):
        chance = random.Random(seed)
        context = f"seed {seed}: {victim} in {command}"
        process = self.prepare(command, chance)
        # Where processes are slow to start, a worker below Ninja is not there until a whole pack would be over.
        wait_until(lambda: self.find(victim) or process.poll() is not None)
        time.sleep(chance.random() * (span + 0.25 * (command == "watch" and chance.random() < 0.5)))
        is_hit = self.strike(victim, chance)
        if command == "watch":
            time.sleep(chance.random() * span)
            process.terminate()
        text = process.communicate(timeout=120)[0]
        self.assertNotRegex(text, "Sanitizer|runtime error")
        if process.returncode > 0:
            self.assertRegex(text, "signal 9|exited with status|FAILED: ", context)
        self.check_no_process_is_left(context)
        if command != "watch":  # which may have built a mixture of two versions
            self.check_whole(self.expected, context)
        folder = self.root / "build/shaders"
        # The folder counts as the user's if the kill came between Kiln's making it and noting so.
        was_bare = folder.exists() and {path.name for path in folder.rglob("*")} <= {".kiln", "lock"}
        last = chance.choice([self.versions.index(self.laid), chance.randrange(len(self.versions))])
        self.lay_out(self.versions[last])
        self.kiln(*PACK)
        self.check_products(self.expected[last], context)
        self.kiln("clean")
        if was_bare:
            folder.rmdir()  # fails unless it is empty
        self.assertFalse(folder.exists(), context)
        return is_hit

    def test_the_next_build_is_clean(self):
        cases = [(command, victim) for command in COMMANDS for victim in VICTIMS if victim != "ninja" or command == "ninja"]
        hits, wanted, seed = collections.Counter(), 500 if FULL else len(cases), FIRST_SEED
        span, misses = 0, 0
        while hits.total() < wanted:
            span = self.time_of_a_pack() if seed % 25 == 0 or not span else span
            case = cases[hits.total() % len(cases)]
            is_hit = self.try_once(seed, *case, span / 2 ** misses)
            hits[case] += is_hit
            misses = 0 if is_hit else misses + 1  # a kill that comes too late does not count, and the next comes sooner
            seed += 1
            self.assertLess(seed - FIRST_SEED, 20 * wanted)
        print(f"{hits.total()} kills in {seed - FIRST_SEED} tries")


if __name__ == "__main__":
    unittest.main()
