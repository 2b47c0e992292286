"""`kiln watch`, its sockets and the reload client. Tests wait on events; a sleep only plays a slow editor."""

import json
import os
import random
import re
import shutil
import signal
import socket
import subprocess
import time
import unittest
from pathlib import Path

from watching import PATIENCE, PROBE, SOCKET, Speaker, WatchTest, save_by_renaming
from harness import KILN, glsl, hlsl

MANIFEST = "[project]\ninclude = early, late\n[shader all]\nsource = shaders/**/*.hlsl\nstage = compute\n"
ONE = "[shader one]\nsource = one.hlsl\nstage = compute\n"
TOKEN = "a secret of some length"


class Files(WatchTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("kiln.ini", MANIFEST)
        self.header = self.write("late/value.h", "#define VALUE 1\n")
        self.a = self.write("shaders/a.hlsl", hlsl("VALUE", '#include "value.h"'))
        self.b = self.write("shaders/b.hlsl", hlsl("2"))

    def rebuilt(self, watcher: Speaker, name: str) -> dict:
        return watcher.until("rebuilt", source=f"shaders/{name}.hlsl")

    def expect_clean_outputs(self, watcher: Speaker) -> None:
        """Waits until the outputs are those of a build from nothing."""
        copy = self.scratch / "clean"
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(self.root, copy, ignore=shutil.ignore_patterns("build", "noise"))
        self.kiln("build", "--no-cache", "-C", str(copy))
        expected = {path[len("clean/"):]: content for path, content in self.outputs_of(copy).items()}
        while self.outputs_or_none() != expected:
            watcher.until("idle")

    def outputs_of(self, copy: Path) -> dict:
        root, self.root = self.root, self.scratch
        outputs = self.outputs(f"{copy.name}/build/shaders")
        self.root = root
        return outputs

    def outputs_or_none(self) -> dict | None:
        try:
            return self.outputs()
        except FileNotFoundError:
            return None

    def test_a_change_rebuilds_what_it_reaches_and_no_more(self):
        self.write("kiln.ini", MANIFEST + "[shader g]\nsource = g.comp\n")
        self.write("g.comp", glsl("VALUE", '#extension GL_GOOGLE_include_directive : require\n#include "value.h"'))
        watcher = self.watch()
        watcher.heard.clear()
        self.header.write_text("#define VALUE 5\n")
        while len([event for event in watcher.heard if event["event"] == "rebuilt"]) < 2:
            watcher.until("idle")
        self.assertEqual(sorted((event["source"], event["module_changed"], event["interface_changed"])
                                for event in watcher.heard if event["event"] == "rebuilt"),
                         [("g.comp", True, False), ("shaders/a.hlsl", True, False)])
        save_by_renaming(self.b, hlsl("more", "cbuffer C : register(b1) { uint more; };"))
        self.assertTrue(self.rebuilt(watcher, "b")["interface_changed"])
        self.assertEqual(watcher.end(), 0)
        self.assertFalse((self.root / SOCKET).exists())
        self.assertEqual(self.kiln("build"), "kiln: nothing to do\n")
        self.assertEqual(self.outputs(), self.compiled_alone())

    def test_editors_ways_of_saving(self):
        watcher = self.watch()
        save_by_renaming(self.b, hlsl("3"))
        save_by_renaming(self.b, hlsl("4"))
        self.expect_clean_outputs(watcher)
        with self.b.open("w") as file:  # the first part alone does not compile
            file.write(hlsl("5")[:40])
            file.flush()
            time.sleep(0.02)
            file.write(hlsl("5")[40:])
        self.header.write_text("")
        time.sleep(0.02)
        self.header.write_text("#define VALUE 6\n")
        self.a.rename(self.a.with_suffix(".hlsl~"))
        time.sleep(0.02)
        self.a.write_text(hlsl("VALUE + 1", '#include "value.h"'))
        self.expect_clean_outputs(watcher)
        with (self.root / "shaders/new.hlsl").open("w") as file:
            file.write(hlsl("7")[:40])
            file.flush()
            time.sleep(0.15)
            file.write(hlsl("7")[40:])
        self.rebuilt(watcher, "new")
        self.assertEqual([event for event in watcher.heard if event["event"] in ("failed", "removed")], [])

    def test_a_new_plan_during_a_slow_save(self):
        watcher = self.watch()
        with self.b.open("w") as file:
            file.write(hlsl("5")[:-20])
            self.write("one.hlsl", hlsl())
            self.write("kiln.ini", MANIFEST + ONE)
            deadline = time.monotonic() + PATIENCE
            while not any(self.root.glob("build/**/one.hlsl.comp.spv")):  # the plan waits for a save only so long
                self.assertLess(time.monotonic(), deadline)
                file.write(" ")
                file.flush()
                time.sleep(0.3)
            file.write(hlsl("5")[-20:])
        self.rebuilt(watcher, "b")
        self.assertEqual([event for event in watcher.heard if event["event"] == "failed"], [])

    def test_errors_keep_the_last_good_output(self):
        watcher = self.watch()
        good = self.outputs()
        self.b.write_text(hlsl("nonsense"))
        error = watcher.until("failed", source="shaders/b.hlsl")["diagnostics"][0]
        self.assertEqual((error["severity"], error["file"], error["line"]), ("error", "shaders/b.hlsl", 4))
        self.write("kiln.ini", MANIFEST + "sorce = x\n")
        while "source" in (event := watcher.until("failed")):
            pass
        self.assertEqual(event["diagnostics"][0]["file"], "kiln.ini")
        self.assertEqual(self.outputs(), good)
        self.b.write_text(hlsl("7", '#include "new/later.h"'))
        self.write("kiln.ini", MANIFEST)
        watcher.until("failed", source="shaders/b.hlsl")
        self.write("late/new/later.h", "// here\n")
        self.rebuilt(watcher, "b")

    def test_folders_links_and_shadows(self):
        watcher = self.watch()
        outside = self.scratch / "outside.h"
        outside.write_text("#define VALUE 8\n")
        (self.root / "early").mkdir()
        (self.root / "early/value.h").symlink_to(outside)
        self.rebuilt(watcher, "a")
        outside.write_text("#define VALUE 9\n")
        self.expect_clean_outputs(watcher)
        shutil.rmtree(self.root / "shaders")
        self.write("shaders/deep/c.hlsl", hlsl("10"))
        watcher.until("removed", source="shaders/a.hlsl")
        self.rebuilt(watcher, "deep/c")
        self.write("shaders/deep/c.hlsl", hlsl("11"))
        self.expect_clean_outputs(watcher)

    def test_a_dangling_link_comes_alive(self):
        (self.root / "shaders/fx").symlink_to("../vendor/fx")
        watcher = self.watch()
        self.write("vendor/fx/c.hlsl", hlsl("3"))
        self.rebuilt(watcher, "fx/c")

    def test_the_missing_source_of_an_import_appears(self):
        self.write("kiln.ini", "[shader all]\nimport = shaders.cfg\n")
        self.write("shaders.cfg", "shaders/c.hlsl -T cs\n")
        watcher = self.watch()
        time.sleep(0.3)  # past the plans that are made again because their inputs were new
        self.write("shaders/c.hlsl", hlsl("3"))
        self.rebuilt(watcher, "c")

    def test_a_file_becomes_a_folder_between_two_looks(self):
        file = self.write("shaders/fx", "")
        watcher = self.watch("--poll")
        watcher.process.send_signal(signal.SIGSTOP)
        file.unlink()
        self.write("shaders/fx/c.hlsl", hlsl("3"))
        watcher.process.send_signal(signal.SIGCONT)
        self.rebuilt(watcher, "fx/c")

    def test_a_save_through_a_hard_link_elsewhere(self):
        watcher = self.watch()
        time.sleep(0.8)  # past the first sweep, which looks again at files that were new
        os.link(self.header, self.scratch / "other.h")
        (self.scratch / "other.h").write_text("#define VALUE 7\n")
        self.rebuilt(watcher, "a")
        self.expect_clean_outputs(watcher)

    def test_a_checkout_is_swapped_by_a_rename_and_by_a_link(self):
        current, project = self.scratch / "current", self.root
        current.symlink_to("project")
        watcher = self.watch("-C", str(current))
        for name in "renamed", "linked":
            self.root = Path(shutil.copytree(project, self.scratch / name, ignore=shutil.ignore_patterns("build")))
            self.write(f"shaders/{name}.hlsl", hlsl("3"))
            if name == "renamed":
                project.rename(self.scratch / "old")
                self.root = self.root.rename(project)
            else:
                current.unlink()
                current.symlink_to(name)
            self.rebuilt(watcher, name)
            self.write("late/value.h", f"#define VALUE {len(name)}\n")
            self.expect_clean_outputs(watcher)
            self.assertTrue((self.root / SOCKET).is_socket())
        self.assertFalse((project / SOCKET).exists())
        self.assertEqual(watcher.end(), 0)

    def test_a_save_among_more_events_than_the_kernel_keeps(self):
        watcher = self.watch()
        watcher.process.send_signal(signal.SIGSTOP)
        names = [str(self.write(f"late/noise{i}", "")) for i in range(2)]
        for i in range(50_000):
            os.utime(names[i % 2])
        self.b.write_text(hlsl("12"))
        watcher.process.send_signal(signal.SIGCONT)
        self.rebuilt(watcher, "b")

    def test_other_builds_beside_it(self):
        watcher = self.watch()
        self.assertIn("another 'kiln watch'", self.kiln("watch", status=1))
        watcher.process.send_signal(signal.SIGSTOP)
        self.b.write_text(hlsl("13"))
        self.kiln("build")
        watcher.process.send_signal(signal.SIGCONT)
        self.assertTrue(self.rebuilt(watcher, "b")["module_changed"])
        self.kiln("clean")
        self.b.write_text(hlsl("14"))
        self.expect_clean_outputs(watcher)

    def test_polling(self):
        watcher = self.watch("--poll")
        self.header.write_text("#define VALUE 15\n")
        self.write("shaders/c.hlsl", hlsl("16"))
        self.b.unlink()
        self.expect_clean_outputs(watcher)

    def test_headers_and_bundles_follow(self):
        self.write("kiln.ini", MANIFEST + "headers = on\nbundle = game\n")
        watcher = self.watch()
        self.b.write_text(hlsl("more", "cbuffer C : register(b1) { uint more; };"))
        self.expect_clean_outputs(watcher)
        self.assertIn(b"more", self.read("build/shaders/include/all.h"))
        self.assertIn("build/shaders/game.kiln", self.outputs())

    def test_a_bundle_that_needs_a_deleted_output(self):
        self.write("kiln.ini", MANIFEST + "bundle = game\n")
        watcher = self.watch()
        for path in (self.root / "build/shaders").rglob("*.spv"):
            path.unlink()
        self.b.write_text(hlsl("77"))
        self.expect_clean_outputs(watcher)

    def test_random_edits_end_as_a_clean_build(self):
        chance = random.Random(int(os.environ.get("SEED", 1)))
        watcher = self.watch()
        for step in range(150):
            sources = sorted((self.root / "shaders").rglob("*.hlsl"))
            fresh = f"shaders/{chance.choice(['', 'x/', 'x/y/'])}s{chance.randrange(12)}.hlsl"
            text = hlsl(f"VALUE + {step}", '#include "value.h"')
            action = chance.randrange(7 if len(sources) > 2 else 5)
            if action == 0:
                self.write(fresh, text)
            elif action == 1:
                chance.choice(sources).write_text(text)
            elif action == 2:
                save_by_renaming(chance.choice(sources), text)
            elif action == 3:
                self.write(chance.choice(["early/value.h", "late/value.h"]), f"#define VALUE {step}\n")
            elif action == 4:
                shutil.rmtree(self.root / "early", ignore_errors=True)
            elif action == 5:
                chance.choice(sources).unlink()
            else:
                (self.root / fresh).parent.mkdir(parents=True, exist_ok=True)
                chance.choice(sources).rename(self.root / fresh)
            time.sleep(chance.choice([0] * 12 + [0.002] * 7 + [0.07]))
            if step % 50 == 49:
                self.expect_clean_outputs(watcher)

    def test_the_problem_matcher_reads_what_people_see(self):
        tasks = json.loads((Path(__file__).resolve().parents[2] / "config/vscode-tasks.json").read_text())
        matcher = tasks["tasks"][0]["problemMatcher"]
        watcher = self.speaker(KILN, "watch")
        watcher.until("text", "kiln: watching")
        watcher.heard.clear()
        self.b.write_text(hlsl("nonsense"))
        watcher.until("text", "kiln: built 0 jobs")
        lines = [event["text"] for event in watcher.heard]
        self.assertRegex(lines[0], matcher["background"]["beginsPattern"])
        self.assertRegex(lines[-1], matcher["background"]["endsPattern"])
        pattern = matcher["pattern"]
        found = next(filter(None, (re.match(pattern["regexp"], line) for line in lines)))
        self.assertEqual([found[pattern[part]] for part in ("file", "line", "severity")], ["shaders/b.hlsl", "4", "error"])


class Clients(WatchTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("kiln.ini", ONE)
        self.source = self.write("one.hlsl", hlsl("1"))

    def connect(self, address: str | tuple) -> socket.socket:
        client = socket.socket(socket.AF_UNIX if isinstance(address, str) else socket.AF_INET)
        self.addCleanup(client.close)
        client.settimeout(PATIENCE)
        client.connect(address)
        return client

    def module(self) -> str:
        return self.read(self.jobs()[0]["output"]).hex()

    def test_the_socket_carries_the_same_events_whatever_other_clients_do(self):
        watcher = self.watch()
        path = str(self.root / SOCKET)
        self.assertEqual(os.stat(path).st_mode & 0o777, 0o600)
        self.connect(path).close()
        self.connect(path).sendall(b'{"want": 3}\n{"unfinished')
        babbler = self.connect(path)
        babbler.sendall(b"\xff nonsense\n")
        with babbler.makefile("rb") as rest:
            self.assertEqual(rest.read(), b'{"event":"ready"}\n')
        with self.connect(path).makefile() as events:
            self.assertEqual(json.loads(events.readline()), {"event": "ready"})
            self.source.write_text(hlsl("2"))
            self.assertEqual(json.loads(events.readline()), watcher.until("rebuilt"))

    def test_a_game_follows_the_job_whose_option_is_unset(self):
        self.write("kiln.ini", ONE + "compute.option.FOG = unset, 1\n")
        switched = "#ifdef FOG\n#define N 7\n#else\n#define N %d\n#endif"
        self.source.write_text(hlsl("N", switched % 1))
        self.kiln("pack", "-o", "game.kiln")
        self.watch()
        game = self.speaker(PROBE, "game.kiln", "one", SOCKET)
        self.source.write_text(hlsl("N", switched % 2))
        self.assertEqual(game.until("reloaded")["code"], self.module())

    def test_tcp_needs_the_token(self):
        self.environment.pop("KILN_WATCH_TOKEN", None)
        self.assertIn("KILN_WATCH_TOKEN", self.kiln("watch", "--tcp", "0", status=2))
        self.kiln("pack", "-o", "game.kiln")
        self.environment["KILN_WATCH_TOKEN"] = TOKEN
        watcher = self.watch("--tcp", "0")
        host, port = watcher.heard[0]["text"].split()[-1].split(":")
        self.assertEqual(host, "127.0.0.1")
        stranger = self.connect((host, int(port)))
        game = self.speaker(PROBE, "game.kiln", "one", host, port, TOKEN)
        self.source.write_text(hlsl("2"))
        self.assertEqual(game.until("reloaded")["code"], self.module())
        stranger.sendall(b'{"token": "a guess"}\n')
        self.assertEqual(stranger.recv(100), b"")

    def test_a_game_outlives_its_watchers(self):
        self.kiln("pack", "-o", "game.kiln")
        game = self.speaker(PROBE, "game.kiln", "one", SOCKET)
        self.assertEqual(game.until("started")["code"], self.module())
        watcher = self.watch()
        self.source.write_text(hlsl("2"))
        change = game.until("reloaded")
        self.assertEqual((change["code"], change["interface_changed"]), (self.module(), False))
        watcher.end(signal.SIGKILL)
        self.source.write_text(hlsl("more + FOG", "cbuffer C : register(b1) { uint more; };"))
        self.write("kiln.ini", ONE + "option.FOG = 3, 4\n")
        self.watch()
        change = game.until("reloaded")
        self.assertEqual((change["code"], change["interface_changed"], change["resources"]), (self.module(), True, 2))
        game.process.stdin.close()
        self.assertEqual(game.process.wait(PATIENCE), 0)

    def test_what_a_game_wants_goes_first(self):
        self.write("kiln.ini", ONE + f"option.N = {', '.join(map(str, range(40)))}\n")
        self.source.write_text(hlsl("N"))
        self.kiln("pack", "-o", "game.kiln")
        watcher = self.watch("-j", "1")
        game = self.speaker(PROBE, "game.kiln", "one,N,33", SOCKET)
        self.source.write_text(hlsl("N + 100"))
        game.until("reloaded")
        watcher.until("idle")
        self.source.write_text(hlsl("N + 200"))
        self.assertEqual(watcher.until("rebuilt")["options"], {"N": "33"})

    def test_a_newer_save_cancels_an_endless_compile(self):
        self.write("kiln.ini", ONE + "compiler = ./dxc\n")
        self.write("dxc", f'#!/bin/sh\nif grep -q endless one.hlsl; then echo >started; exec cat <gate; fi\nexec "{KILN}" dxc "$@"\n').chmod(0o755)
        for name in ("started", "gate"):
            os.mkfifo(self.root / name)
        gate = os.open(self.root / "gate", os.O_RDWR)
        self.addCleanup(os.close, gate)
        watcher = self.watch("-j", "1")
        self.source.write_text(hlsl("2", "// endless"))
        subprocess.run(["cat", "started"], cwd=self.root, timeout=PATIENCE, check=True, stdout=subprocess.DEVNULL)
        watcher.heard.clear()
        self.source.write_text(hlsl("3"))
        watcher.until("rebuilt")
        self.assertNotIn("failed", [event["event"] for event in watcher.heard])


if __name__ == "__main__":
    unittest.main()
