"""The manual's links lead somewhere, and its commands, manifests and snippets work as they are printed."""

import json
import os
import re
import shlex
import shutil
import signal
import socket
import unittest
from pathlib import Path
from unittest import mock

import servers
from harness import KILN, ProjectTest, glsl, hlsl

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(KILN).parents[1]
PAGES = [SOURCE / "README.md", SOURCE / "CHANGELOG.md", *sorted(SOURCE.glob("docs/*.md"))]
FENCE = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")

ANY_HLSL = """
float4 vs_main() : SV_Position { return 0; }
float4 ps_main() : SV_Target { return 1; }
#if __SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE
[numthreads(1, 1, 1)]
#endif
void main() {}
"""
# What stands for a source that a command names.
SAMPLES = {".hlsl": ANY_HLSL, ".comp": glsl(), ".frag": "#version 450\nvoid main() {}",
           ".ll": (SOURCE / "tests/llvm/modules/particles.ll").read_text()}

# What the C snippets leave to the reader.
C_HEAD = """#include <kiln/kiln.h>
#include <kiln/reload.h>
#include <stdio.h>
#include <stdlib.h>
#include "build/shaders/include/lighting.h"
typedef int VkDescriptorType, VkFormat;
#define fail(message) (puts(message), 1)
#define create_shader_module(code, size) printf("module %x\\n", *(const unsigned *)(code))
#define add_binding(set, binding, kind, count) printf("binding %u\\n", binding)
#define add_attribute(location, format) printf("attribute %u\\n", location)
#define remake_pipelines(job, changed) printf("%u %d\\n", job, changed)
int main(void) {
    KilnError error = {0};
    KilnBundle *bundle = kiln_bundle_open_file("shaders.kiln", NULL, &error);
    KilnJobId job = kiln_bundle_find(bundle, &(KilnQuery){"lighting", KILN_STAGE_FRAGMENT}, &error);
    {
"""


def blocks(language: str, page: str = "") -> list[str]:
    return [text for path in PAGES if page in path.name for kind, text in FENCE.findall(path.read_text()) if kind == language]


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"(?m)^#+ (.*)", FENCE.sub("", page.read_text()))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


class Manual(ProjectTest):
    def setUp(self):
        super().setUp()
        self.environment["PATH"] = f"{BUILD}/bin:{os.defpath}"

    def use_example(self, name: str) -> None:
        shutil.rmtree(self.root)
        shutil.copytree(SOURCE / "examples" / name, self.root, ignore=shutil.ignore_patterns("build"))

    def test_links(self):
        for page in PAGES:
            prose = re.sub(r"`[^`]*`", "", FENCE.sub("", page.read_text()))
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(f"{page.name}: {path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertIn(anchor, anchors(target) if anchor else [""])

    def run_command(self, words: list[str]) -> None:
        source = words[2] if words[1] in ("compile", "inspect") else ""
        if source.endswith(".spv") and not (self.root / source).exists():
            self.kiln("compile", str(self.write("sample.comp", glsl())), "-o", source)
        for word in words[2:]:
            if Path(word).suffix in SAMPLES and not (self.root / word).exists():
                self.write(word, SAMPLES[Path(word).suffix])
        if words[1] == "init":
            (self.root / "kiln.ini").unlink()
        self.run_program(*words)

    def test_commands(self):
        """`kiln watch`, the shared cache and the farm need a second party, and follow below."""
        commands = 0
        for block in blocks("sh"):
            self.use_example("project")
            for line in block.replace("\\\n", "").splitlines():
                if re.match(r"kiln (?!watch)", line):
                    commands += 1
                    with self.subTest(line):
                        self.run_command(shlex.split(line, comments=True))
        self.assertGreater(commands, 5)

    def test_the_ninja_page(self):
        self.use_example("ninja")
        self.kiln("generate")
        self.run_program("sh", "-ec", blocks("sh", "ninja")[0])
        example = self.read("build.ninja").decode().splitlines()
        self.assertEqual([line for line in blocks("ninja")[0].splitlines() if line not in example], [])

    def test_the_shared_cache_and_shards(self):
        location = blocks("nginx")[0].replace("/var/cache/shaders", ".").replace("/etc/nginx/kiln-writers", "writers")
        location = location.replace("{", "{{").replace("}", "}}")
        with mock.patch("servers.NGINX_CONFIG", re.sub(r"(?ms)^ {8}location.*^ {8}}}$", location, servers.NGINX_CONFIG)):
            server = servers.Nginx(self.scratch / "server")
        self.addCleanup(server.stop)
        export, at_a_desk, in_ci = blocks("sh", "teams")[0].splitlines()
        export = re.sub(r"https://\S+", server.url, export)

        def on_a_new_machine(line: str) -> str:
            shutil.rmtree(self.cache, ignore_errors=True)
            self.use_example("project")
            said = self.run_program("sh", "-ec", f"{export}\n{line}")
            self.assertNotIn("warning", said)
            return said

        on_a_new_machine(in_ci.replace("…", servers.WRITER["KILN_SHARED_CACHE_PASSWORD"]))
        self.assertIn("from the shared cache", on_a_new_machine(at_a_desk))
        shutil.rmtree(server.store)
        shard, pack = blocks("sh", "teams")[1].splitlines()
        self.environment.update((name, value) for name, value in servers.WRITER.items() if name not in shard)
        shares = [self.count(on_a_new_machine(shard.replace("2/4", f"{number}/4")), "jobs?") for number in range(1, 5)]
        self.assertEqual(sum(shares), len(self.jobs()))
        self.assertIn("from the shared cache", on_a_new_machine(pack))

    def test_the_farm_runs_the_printed_command(self):
        self.use_example("project")
        self.write("kiln.ini", self.read("kiln.ini").decode() + blocks("ini", "teams")[0])
        self.write("tools/srun", '#!/bin/sh\necho srun "$@" >>launched\nshift 3\nexec "$@"').chmod(0o755)
        self.environment["PATH"] = f"{self.root}/tools:{self.environment['PATH']}"
        self.assertNotIn("warning", self.kiln("build", "--profile", "farm"))
        self.assertIn(blocks("sh", "teams")[2], self.read("launched").decode())

    def start_line(self, line: str):
        """As a shell would, but with no shell left above it."""
        return self.start("sh", "-c", f"exec env {line}")

    def test_watching_prints_what_is_shown(self):
        self.use_example("project")
        command, watching, building, built = blocks("", "watch")[0].splitlines()
        watcher = self.start_line(command.removeprefix("$ "))
        self.read_until(watcher, watching)
        self.write("saved", self.read("shaders/sky.frag") + b"\n").rename(self.root / "shaders/sky.frag")
        self.read_until(watcher, building)
        self.assertEqual(watcher.stdout.readline().split(" in ")[0], built.split(" in ")[0])
        watcher.send_signal(signal.SIGINT)
        self.finish(watcher)
        self.assertRegex(self.kiln("build"), "nothing to do")

    def test_watching_over_tcp(self):
        self.use_example("project")
        self.environment["HOME"] = str(self.scratch)
        self.write("../.kiln-token", "sixteen-letters!\n")
        watcher = self.start_line(re.sub(r"--tcp \S+", "--tcp 127.0.0.1:0", blocks("sh", "watch")[0]))
        with socket.create_connection(("127.0.0.1", int(watcher.stdout.readline().split(":")[-1])), 60) as game:
            game.sendall(b'{"token": "sixteen-letters!"}\n')
            self.assertIn({"event": "ready"}, map(json.loads, game.makefile()))
        watcher.send_signal(signal.SIGINT)
        self.finish(watcher)

    def test_the_example_game_starts(self):
        self.root = self.scratch / "checkout"
        shutil.copytree(SOURCE / "examples/game", self.root / "examples/game", ignore=shutil.ignore_patterns("build"))
        (self.root / "build").symlink_to(BUILD)
        script = blocks("sh", "watch")[1].replace("game/game ", "game/game --png frame.png ")
        self.run_program("sh", "-ec", f"trap 'kill $!' EXIT\n{script}")
        self.assertEqual(self.read("examples/game/frame.png")[1:4], b"PNG")

    def test_outputs_and_messages_are_as_printed(self):
        remap, mismatch = blocks("", "reflection")
        self.write("a_ps.hlsl", "Texture2D albedo; SamplerState smooth;\n"
                                "float4 main() : SV_Target { return albedo.Sample(smooth, 0); }")
        self.kiln("compile", "a_ps.hlsl", "--target=essl", "-o", "a.essl", "--reflection", "a.json")
        self.assertEqual(json.loads(self.read("a.json"))["remap"], json.loads(f"{{{remap}}}")["remap"])
        self.write("sky.vert", "#version 450\nlayout(location = 0) out vec3 uv;\nvoid main() {}")
        self.write("sky.frag", "#version 450\n\nlayout(location = 0) in vec2 uv;\nvoid main() {}")
        self.write("kiln.ini", "[shader sky]\nsource = sky.vert, sky.frag")
        self.assertLessEqual(set(mismatch.splitlines()), set(self.kiln("build", status=1).splitlines()))
        call = re.search(r"spir_func .*?(?=…)", blocks("llvm")[0])[0]
        self.write("a.frag", "#version 450\nlayout(binding = 0) uniform sampler2D map;\nlayout(location = 0) out vec4 color;\n"
                             "void main() { color = textureLod(map, vec2(0), 0); }")
        self.assertIn(call, self.kiln("compile", "a.frag", "--emit", "llvm", "-o", "-"))

    def test_manifests(self):
        for block in blocks("ini"):
            self.use_example("project")
            example = "" if "[shader " in block else self.read("kiln.ini").decode()
            if "[lighting]" in block:  # a list of permutations
                self.write("used.txt", block)
                block = '[project]\npermutations = used.txt\noption.TINT = 0, "float3(1, 0, 0)"'
            self.write("kiln.ini", f"{example}\n{block}" + "\n[project]\nshift = t 100 all, s 200 all")
            for path in re.findall(r"source = ([\w/]+\.hlsl)", block.replace("\\", "/")):
                root_signatures = re.findall(r"root_signature_define = (\w+)", block)
                self.write(path, "".join(f'#define {name} "RootFlags(0)"\n' for name in root_signatures) + ANY_HLSL)
            self.write("shaders/shaders.cfg", "lighting.hlsl -T vs -E vs_main -D FOG=0 -D SHADOWS=0 -D MAX_LIGHTS=1")
            self.write("graphs/a.json", "{}")
            self.write("tools/graph.py", "import os, sys\nos.execlp('kiln', 'kiln', 'compile', 'shaders/sky.frag', "
                                         "'-DSUN=1', '-o', sys.argv[sys.argv.index('-o') + 1])")
            for name in ("fxc", "xcrun"):  # each writes a line to its output
                self.write(f"tools/{name}", '#!/bin/sh\nfor word; do case $last in /Fo|-o) echo > "$word"; esac; last=$word; done\n'
                           ).chmod(0o755)
            self.environment["PATH"] += f":{self.root}/tools"
            with self.subTest(block):
                if block in blocks("ini", "limits"):
                    self.assertIn(blocks("", "limits")[0].splitlines()[1].split("error: ")[1], self.kiln("build", status=1))
                else:
                    self.assertRegex(self.kiln("build"), r"\d+ jobs?:")

    def test_c_snippets(self):
        self.use_example("project")
        self.write("kiln.ini", b"[project]\nheaders = on\n" + self.read("kiln.ini"))
        self.kiln("pack", "-o", "shaders.kiln")
        self.write("shaders/sky.hlsl", ANY_HLSL)
        for block in blocks("c"):
            if "KILN_ASSERT_LAYOUT" in block or "int main" in block:  # test_transcripts.py runs whole programs
                continue
            with self.subTest(block):
                self.write("snippet.c", C_HEAD + re.sub(r"#include.*", "", block) + "}\nreturn error.code != 0; }")
                self.run_program("cc", "-Werror", "snippet.c", f"-I{SOURCE}/src/include", f"-L{BUILD}/lib",
                                 f"-Wl,-rpath,{BUILD}/lib", "-lkiln", "-lkiln_runtime", "-lzstd")
                self.assertEqual("module 7230203" in self.run_program("./a.out"), "create_shader_module" in block)

    def test_the_reflection_and_the_header_are_as_printed(self):
        self.write("a.comp", f"#version 450\n{blocks('glsl', 'reflection')[0]}void main() {{}}")
        self.assertEqual(json.loads(self.kiln("inspect", "a.comp")), json.loads(blocks("json", "reflection")[0]))
        self.write("a_cs.hlsl", hlsl("eye.x", blocks("hlsl", "reflection")[0]))
        self.write("kiln.ini", "[shader lighting]\nsource = a_cs.hlsl\nheaders = on")
        self.kiln("build")
        header = self.read("build/shaders/include/lighting.h").decode().splitlines()
        self.assertEqual([line for line in blocks("c", "reflection")[0].splitlines() if line not in header], [])

    def test_build_systems_follow_a_header_edit_in_one_run(self):
        prefix = self.scratch / "prefix"
        self.run_program("cmake", "--install", str(BUILD), "--prefix", str(prefix))
        self.environment.update(CMAKE_PREFIX_PATH=str(prefix), PKG_CONFIG_PATH=str(next(prefix.rglob("pkgconfig"))))
        systems = (("cmake", "CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(game C)\n",
                    "cmake -B b -G Ninja", "ninja -C b", "b/game", "b/kiln/game_shaders"),
                   ("meson", "meson.build", "project('game', 'c')\n", "meson setup b", "ninja -C b", "b/game", "b/shaders"),
                   ("make", "Makefile", "", "true", "make -j2", "./game", "build/shaders"))
        for language, name, head, configure, build, program, output in systems:
            with self.subTest(language):
                self.use_example("cmake")
                self.write("main.c", f'#define BUNDLE "{output}/tint.kiln"\n' + self.read("main.c").decode())
                self.write(name, head + blocks(language, "getting-started")[0])
                self.run_program(*configure.split())
                for count in 2, 3:
                    self.write("shaders/common/constants.hlsli", f"#define TINT_COUNT {count}\n#define EXPOSURE 1\n")
                    self.run_program(*build.split())
                    self.assertIn(f"Frame has {count * 16} bytes", self.run_program(program))
                self.assertNotIn("main.c", self.run_program(*build.split()))


if __name__ == "__main__":
    unittest.main()
