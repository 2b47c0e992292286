"""Builds, the cache, bundles and watch mode serve DXIL as they do SPIR-V."""

import json
import shutil
import sys
import unittest
from pathlib import Path

from containers import DxilTest

sys.path.append(str(Path(__file__).resolve().parents[1] / "watch"))
from watching import PROBE, SOCKET, WatchTest  # noqa: E402

MANIFEST = """[project]
targets = dxil
flags = -rootsig-define ROOT
[shader fill]
source = fill.hlsl
stage = compute
option.VALUE = 1, 2
"""
SHADER = """#include "root.h"
RWStructuredBuffer<uint> results : register(u0);
[numthreads(1, 1, 1)] void main() { results[0] = VALUE; }
"""


class Projects(DxilTest, WatchTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("kiln.ini", MANIFEST)
        self.write("fill.hlsl", SHADER)
        self.write("root.h", '#define ROOT "UAV(u0)"\n')

    def built(self, *words: str) -> list:
        return [self.container(job["output"]) for job in self.jobs(*words)]

    def test_a_build_and_the_cache_give_what_a_compile_does(self):
        self.write("kiln.ini", MANIFEST.replace("dxil", "dxil, vulkan1.2"))
        self.assertEqual(self.count(self.kiln("build"), "compiled"), 4)
        first = self.outputs()
        self.assertLessEqual(self.compiled_alone().items(), first.items())
        shutil.rmtree(self.root / "build")
        self.assertEqual(self.count(self.kiln("build"), "compiled"), 0)
        self.assertEqual(self.outputs(), first)

    def test_the_debug_profile_has_lines_and_release_has_none(self):
        self.kiln("build")
        debug = self.built()[0]
        self.assertNotIn("dx.source", debug.bitcode("ILDB").text)
        self.kiln("build", "--profile", "release")
        self.assertEqual(set(debug.parts) - set(self.built("--profile", "release")[0].parts), {"ILDB", "ILDN"})

    def test_a_macro_that_only_the_root_signature_reads_is_an_input(self):
        self.write("kiln.ini", MANIFEST + "option.EXTRA = b1, b2\n")
        self.write("root.h", '#define ROOT "UAV(u0), CBV(" EXTRA ")"\n')
        self.kiln("build")
        self.assertEqual(len({container.parts["RTS0"] for container in self.built()}), 2)
        self.write("root.h", '#define ROOT "UAV(u0)"\n')
        self.kiln("build")
        self.assertEqual({container.words("RTS0")[1] for container in self.built()}, {1})
        self.write("root.h", '#define ROOT "UAV(u1)"\n')
        self.assertIn("root.h:1:9: error: the root signature does not bind 'results'", self.kiln("build", status=1))

    def test_a_bundle_gives_the_containers_back(self):
        self.kiln("pack", "-o", "game.kiln")
        self.kiln("inspect", "game.kiln", "--verify", "--extract", "out")
        listed = [json.loads(line) for line in self.kiln("inspect", "game.kiln", "--json").splitlines()]
        self.assertEqual([self.read("out/" + job["file"]) for job in listed], [each.whole for each in self.built()])

    def test_a_game_reloads_after_a_save(self):
        self.kiln("pack", "-o", "game.kiln")
        game = self.speaker(PROBE, "game.kiln", "fill", SOCKET)
        self.assertEqual(game.until("started")["code"], self.built()[0].whole.hex())
        watcher = self.watch()
        self.write("fill.hlsl", SHADER.replace("VALUE", "VALUE + 40"))
        change = game.until("reloaded")
        watcher.until("idle")
        container = self.built()[0]
        self.assertEqual((change["code"], change["interface_changed"], change["resources"]), (container.whole.hex(), False, 1))
        self.assertIn("i32 41,", container.text)


if __name__ == "__main__":
    unittest.main()
