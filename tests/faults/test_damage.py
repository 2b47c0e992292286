#!/usr/bin/env python3
"""Full disks, read-only folders, damaged files of Kiln's, builds at once, and what cleaning may remove."""

import ctypes
import os
import random
import shutil
import subprocess
import sys
import unittest

from model import FULL, KILN, FaultTest, Model, hlsl, products

DAMAGES = {
    "deleted": lambda file, chance: file.unlink(),
    "emptied": lambda file, chance: file.write_bytes(b""),
    "cut": lambda file, chance: file.write_bytes(file.read_bytes()[:chance.randrange(file.stat().st_size + 1)]),
    "replaced": lambda file, chance: file.write_bytes(chance.randbytes(300)),
    "lengthened": lambda file, chance: file.write_bytes(file.read_bytes() + chance.randbytes(30)),
    "flipped": lambda file, chance: file.write_bytes(flipped(file.read_bytes() or b" ", chance)),
}


def flipped(content, chance):
    at = chance.randrange(len(content))
    return content[:at] + bytes([content[at] ^ 1 << chance.randrange(8)]) + content[at + 1:]


class TwoVersions(FaultTest):
    """The second has other contents, and lacks a source, the headers and the bundle of the first."""

    def setUp(self):
        super().setUp()
        model = Model(2, source_count=2)
        self.first = model.files()
        del model.texts["s/more/0_cs.hlsl"]
        model.texts["s/new_cs.hlsl"] = hlsl()
        model.keys.update(define="define = B=2", bundle="bundle = other", headers="")
        self.second = model.files()
        self.expected = [self.clean_build(self.first), self.clean_build(self.second)]

    def build_first(self):
        self.lay_out(self.first)
        self.kiln("build")
        self.check_products(self.expected[0])

    def try_second(self, cause):
        """Returns whether it succeeded."""
        process = self.start(KILN, "build")
        text = process.communicate(timeout=120)[0]
        self.assertIn(process.returncode, (0, 1), text)
        self.assertNotRegex(text, "Sanitizer|runtime error")
        if process.returncode:
            self.assertIn(cause, text.lower())
        else:
            self.check_products(self.expected[1], text)
        self.check_whole(self.expected, text)
        self.check_no_process_is_left()
        return not process.returncode


class Damage(TwoVersions):
    def test_each_file_of_the_state(self):
        chance = random.Random(1)
        self.build_first()
        files = [*sorted((self.root / "build/shaders/.kiln").iterdir()), self.root / "build/shaders/build.ninja"]
        self.assertGreater(len(files), 8)
        for file in files:
            for name in DAMAGES if FULL else chance.sample(list(DAMAGES), 1):
                for files, expected in zip((self.first, self.second), self.expected):
                    self.build_first()
                    file.touch()
                    DAMAGES[name](file, chance)
                    self.lay_out(files)
                    self.kiln("build")
                    self.check_products(expected, f"{file.name} {name}")

    def test_each_file_of_the_cache(self):
        chance = random.Random(1)
        for name, damage in DAMAGES.items():
            self.build_first()
            for file in sorted(self.cache.rglob("*")):
                if file.is_file():
                    damage(file, chance)
            for is_mended in (False, True):
                shutil.rmtree(self.root / "build")
                self.assertEqual(self.count(self.kiln("build"), "compiled") == 0, is_mended, name)
                self.check_products(self.expected[0], name)

    def test_each_cut_of_a_watchers_changes(self):
        self.build_first()
        state = self.root / "build/shaders/.kiln/state"
        watcher, sizes = self.start(KILN, "watch", "--json"), []
        for value, event in enumerate(('"ready"', '"idle"', '"idle"')):
            self.read_until(watcher, event)
            sizes.append(state.stat().st_size)
            if value < 2:
                self.lay_out({**self.laid, "s/first_cs.hlsl": hlsl(str(value))})
        watcher.kill()
        watcher.communicate()
        self.assertEqual(sizes[2] - sizes[1], sizes[1] - sizes[0])
        self.assertLess(sizes[2] - sizes[1], sizes[0] / 3)
        content, expected = state.read_bytes(), self.clean_build(self.laid)
        self.assertIn("nothing to do", self.kiln("build"))
        for size in range(sizes[0], sizes[2], 7 if FULL else 301):
            state.write_bytes(content[:size])
            self.assertIn("7 up to date", self.kiln("build", "-j1"))
            self.check_products(expected, size)

    def test_eight_builds_on_one_cache(self):
        self.lay_out(self.first)
        for turn in range(20 if FULL else 2):
            self.environment["KILN_CACHE_SIZE"] = "2G" if turn % 2 else "16K"  # which evicts under the others' feet
            shutil.rmtree(self.cache, ignore_errors=True)
            folders = [shutil.copytree(self.root, self.scratch / f"{turn}-{index}") for index in range(6)]
            for build in [self.start(KILN, "build", "-C", str(folder)) for folder in folders + folders[:2]]:
                self.assertNotRegex(self.finish(build), "error|warning")
            self.assertEqual([products(folder) for folder in folders], self.expected[:1] * 6)


class ReadOnly(TwoVersions):
    def test_each_folder(self):
        self.build_first()
        folders = [self.cache, *sorted(path for path in self.root.glob("build/shaders/**"))]
        failed_count = 0
        for folder in folders:
            for paths in ([folder], [folder, *folder.rglob("*")])[not FULL:]:
                self.build_first()
                self.lay_out(self.second)
                modes = {path: path.stat().st_mode for path in paths if path.exists()}
                for path, mode in modes.items():
                    path.chmod(mode & 0o555)
                failed_count += not self.try_second("permission denied")
                for path, mode in modes.items():
                    if path.exists():
                        path.chmod(mode)
                self.assertTrue(self.try_second(""), folder)
        self.assertGreater(failed_count, 4)

    def test_a_read_only_cache_still_serves(self):
        self.build_first()
        subprocess.run(["chmod", "-R", "a-w", self.cache], check=True)
        self.kiln("clean")
        self.assertEqual(self.count(self.kiln("build"), "compiled"), 0)


class FullDisk(TwoVersions):
    def setUp(self):
        super().setUp()
        self.disk = disk = self.scratch / "disk"
        disk.mkdir()
        if not os.environ.get("HAS_OWN_MOUNTS") or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "none", disk]).returncode:
            self.skipTest("this user may not mount a file system")
        self.addCleanup(subprocess.run, ["umount", "--lazy", disk])
        self.root, self.environment["KILN_CACHE_DIR"] = disk / "project", str(disk / "cache")
        self.root.mkdir()

    def fill(self, pages_left):
        (self.disk / "filler").write_bytes(bytes(shutil.disk_usage(self.disk).free - 4096 * pages_left))

    def test_a_pack_keeps_the_old_bundle(self):
        self.build_first()
        self.kiln("pack", "-o", "out.kiln", "pair")
        before = (self.read("out.kiln"), sorted(self.root.iterdir()))
        self.fill(0)
        self.assertIn("out.kiln: error: cannot write it: no space left", self.kiln("pack", "-o", "out.kiln", status=1))
        self.assertEqual((self.read("out.kiln"), sorted(self.root.iterdir())), before)

    def test_a_watcher_goes_on(self):
        self.build_first()
        watcher = self.start(KILN, "watch")
        self.read_until(watcher, "watching")
        self.fill(0)
        self.lay_out({**self.first, "s/first_cs.hlsl": hlsl("5")})
        self.read_until(watcher, "no space left on device")
        self.read_until(watcher, "failing")
        self.check_whole(self.expected)
        (self.disk / "filler").unlink()
        self.lay_out(self.second)
        self.read_until(watcher, "kiln: built")
        watcher.terminate()
        self.finish(watcher)
        self.assertTrue(self.try_second(""))

    def test_each_amount_of_room(self):
        for is_cold in (False, True):
            for pages in range(0, 256, 1 if FULL else 9):
                self.start_over()
                shutil.rmtree(self.disk / "cache", ignore_errors=True)
                if not is_cold:
                    self.build_first()
                self.lay_out(self.second)
                self.fill(pages)
                has_succeeded = self.try_second("no space left on device")
                (self.disk / "filler").unlink()
                self.build_first() if pages % 2 else self.assertTrue(self.try_second(""))
                if has_succeeded:
                    break
            self.assertTrue(has_succeeded and (pages or not is_cold))


class Cleaning(FaultTest):
    def everything(self):
        return {str(path): path.read_bytes() if path.is_file() else None for path in self.scratch.rglob("*")
                if self.cache not in (path, *path.parents)}

    def test_wherever_the_output_points(self):
        (self.scratch / "linked").mkdir()
        (self.root / "link").symlink_to("../linked")
        (self.root / "empty/too").mkdir(parents=True)
        for output in (".", "..", "s", "link", "empty/too", self.scratch / "linked"):
            for section in ("[project]", "[shader effects]"):
                files = Model(3, source_count=1).files()
                files["kiln.ini"] = files["kiln.ini"].replace(section, f"{section}\noutput = {output}")
                self.lay_out(files)
                (self.root / "build").mkdir(exist_ok=True)
                if "empty" not in str(output):
                    for name in ("include/mine.h", "vulkan1.2/effects/first_cs.hlsl.spv.tmp", "vulkan1.2/mine.spv", "mine.kiln"):
                        self.write(f"{output}/{name}", "the user's")
                before = self.everything()
                self.kiln("build", "--trace")
                self.kiln("clean")
                self.assertEqual(self.everything(), before, (output, section))

    def test_what_took_an_outputs_place_stays(self):
        model = Model(3, source_count=2)
        for command in ("clean", "build"):
            self.start_over()
            self.lay_out({**model.files(), "s/bad_cs.hlsl": hlsl("oops")})
            self.kiln("build", status=1)
            self.lay_out(model.files())
            mine = [self.write(f"build/shaders/{name}", "the user's") for name in (
                "vulkan1.2/effects/bad_cs.hlsl.spv", "vulkan1.2/effects/first_cs.hlsl.spv", "include/pair.h", "game.kiln")]
            if command == "build":
                self.write("kiln.ini", "[shader other]\nsource = m/*.spvasm\n")
            self.kiln(command)
            self.assertEqual([file.read_text() for file in mine], ["the user's"] * 4)
            self.assertEqual(len(list(self.root.glob("build/shaders/vulkan1.2/effects/**/*.*"))), 2)

    def test_folders_go_though_the_deepest_is_missing(self):
        self.write("kiln.ini", "[shader deep]\nsource = **/*_cs.hlsl\n")
        self.write("a/b/first_cs.hlsl", hlsl("1"))
        self.kiln("build")
        shutil.rmtree(self.root / "build/shaders/vulkan1.2/deep/a/b")
        self.kiln("clean")
        self.assertFalse((self.root / "build/shaders").exists())

    def test_a_copied_folder_leaves_the_original_alone(self):
        self.lay_out(Model(3).files())
        self.kiln("build", "-B", str(self.root / "build/shaders"))
        before, copy = products(self.root), shutil.copytree(self.root, self.scratch / "copy")
        self.kiln("build", "-C", str(copy), "-B", str(copy / "build/shaders"))
        self.kiln("clean", "-C", str(copy), "-B", str(copy / "build/shaders"))
        self.check_products(before)


if __name__ == "__main__":
    OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]
    if not os.environ.get("HAS_OWN_MOUNTS") and subprocess.run([*OWN_MOUNTS, "true"]).returncode == 0:
        os.execvpe("unshare", [*OWN_MOUNTS, sys.executable, "-B", *sys.argv], {**os.environ, "HAS_OWN_MOUNTS": "1"})
    PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1
    ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0)  # so that permissions bind root's children too
    unittest.main()
