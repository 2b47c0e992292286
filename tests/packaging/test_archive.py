"""The archive, unpacked in a folder with a space in its name, serves projects outside the checkout."""

import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import KILN, ProjectTest, hlsl

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(KILN).parents[1]


class Archive(ProjectTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="kiln-archive-")
        cls.addClassCleanup(folder.cleanup)
        subprocess.run(["cpack", "-G", "TGZ", "-B", folder.name], cwd=BUILD, check=True, capture_output=True)
        cls.prefix = Path(folder.name, "any where")
        cls.prefix.mkdir()
        subprocess.run(["tar", "xf", *Path(folder.name).glob("*.tar.gz"), "--strip-components=1"], cwd=cls.prefix,
                       check=True)

    def setUp(self):
        super().setUp()
        self.environment["PATH"] = os.defpath
        self.environment["PKG_CONFIG_PATH"] = str(next(self.prefix.rglob("pkgconfig")))
        self.root = self.scratch / "my game"
        shutil.copytree(SOURCE / "examples/cmake", self.root, ignore=shutil.ignore_patterns("build"))

    def configure(self, generator: str, *words: str) -> None:
        self.run_program("cmake", "-B", "../b", "-G", generator, f"-DCMAKE_PREFIX_PATH={self.prefix}", *words)

    def build(self, *words: str, status: int = 0) -> str:
        return self.run_program("cmake", "--build", "../b", "-j2", *words, status=status)

    def edit(self, old: str, new: str) -> None:
        path = "shaders/common/constants.hlsli"
        self.write(path, self.read(path).decode().replace(old, new))

    def check_edits_rebuild_what_they_reach(self, generator: str) -> None:
        sources = sorted(self.root.rglob("*"))
        self.configure(generator)
        self.build()
        first = self.run_program("../b/tint")
        self.assertIn("Frame has 32 bytes", first)
        self.assertRegex(self.build(), r"(?s)^(?!.*main\.c).*nothing to do")
        self.edit("1.5", "color.a * color.r")
        self.assertRegex(self.build(), r"(?s)^(?!.*main\.c).*\b1 compiled")
        self.assertNotEqual(self.run_program("../b/tint"), first)
        self.edit("COUNT 2", "COUNT 3")
        self.build()
        self.assertIn("Frame has 48 bytes", self.run_program("../b/tint"))
        self.edit("COUNT 3", "COUNT ?")
        self.assertIn("error", self.build(status=1 if generator == "Ninja" else 2))
        self.assertEqual(sorted(self.root.rglob("*")), sources)

    def test_ninja(self):
        self.check_edits_rebuild_what_they_reach("Ninja")

    def test_make(self):
        self.check_edits_rebuild_what_they_reach("Unix Makefiles")

    def test_the_configuration_picks_the_profile(self):
        self.write("kiln.ini", b"\xef\xbb\xbf[Profile relwithdebinfo] ; [ours\r\ndebug_info = source\r\n" +
                   self.read("kiln.ini"))
        self.configure("Ninja Multi-Config")
        for configuration, has_names, has_source in ("Debug", 1, 0), ("Release", 0, 0), ("RelWithDebInfo", 1, 1):
            self.build("--config", configuration)
            module = self.read(f"../b/kiln/tint_shaders/{configuration}/vulkan1.2/tint/tint_ps.hlsl.spv")
            self.assertEqual((b"tints" in module, b"* EXPOSURE" in module), (has_names, has_source), configuration)

    def link(self, package: str, source: Path, *words: str) -> None:
        flags = shlex.split(self.run_program("pkg-config", "--cflags", "--libs", package))
        self.run_program("cc", str(source), *words, *flags, "-o", "program")

    def test_pkg_config_finds_the_runtime(self):
        self.run_program(str(self.prefix / "bin/kiln"), "build")
        self.link("kiln-runtime", self.root / "main.c", "-Ibuild/shaders/include", '-DBUNDLE="build/shaders/tint.kiln"')
        self.assertIn("Frame has 32 bytes", self.run_program("./program"))

    def test_libkiln_finds_kiln_llvm(self):
        self.write("a_cs.hlsl", hlsl())
        self.link("kiln", SOURCE / "examples/library/main.c", f"-Wl,-rpath,{next(self.prefix.rglob('libkiln.so')).parent}")
        target = "llvm" if (BUILD / "bin/kiln-llvm").exists() else "vulkan1.2"
        self.assertIn("bytes of", self.run_program("./program", "a_cs.hlsl", f"--target={target}"))

    def test_the_dxc_library_works_from_its_own_folder(self):
        self.write("a_cs.hlsl", hlsl())
        self.write("jobs", "a_cs.hlsl\t-Tcs_6_0")
        library, = self.prefix.rglob("libdxcompiler.so")
        self.assertEqual(library.parent.name, "kiln-dxc")
        self.run_program(str(BUILD / "tests/dxcapi/dxc_client"), str(library), "compile", "jobs", ".")
        self.assertEqual(self.read("0.bin")[:4], b"DXBC")

    def test_the_editors_files_are_there(self):
        self.assertIn('"kiln", "lsp"', (self.prefix / "share/kiln/kiln.lua").read_text())
        self.assertIn("kiln watch", (self.prefix / "share/kiln/vscode-tasks.json").read_text())

    def test_the_manual_page_and_completions_know_the_commands(self):
        self.assertIn(r"\-\-explain", (self.prefix / "share/man/man1/kiln.1").read_text())
        script = '. "$0"; COMP_WORDS=("${@:2}"); COMP_CWORD=$(($# - 2)); _kiln "$1"; echo "${COMPREPLY[@]}"'
        for typed, offered in (["bu"], "build"), (["build", "--expl"], "--explain"), (["build", "cl"], "clear"):
            self.assertEqual(self.run_program("bash", "-c", script, str(self.prefix / "share/bash-completion/completions/kiln"),
                                              str(self.prefix / "bin/kiln"), "kiln", *typed).strip(), offered)

    @unittest.skipUnless(shutil.which("zsh"), "zsh is not installed")
    def test_zsh_completes(self):
        script = ('compadd() { print -l -- $@ }; _describe() { print -l ${(P)2} }; _files() {}; '
                  'words=("$@"); CURRENT=$#; PREFIX=$words[-1]; . "$0"')

        def offered(*typed: str) -> list[str]:
            return self.run_program("zsh", "-fc", script, str(self.prefix / "share/zsh/vendor-completions/_kiln"),
                                    str(self.prefix / "bin/kiln"), *typed).splitlines()

        self.assertIn("compile:compile one shader", offered(""))
        self.assertIn("--explain", offered("build", "--"))
        self.assertIn("clear", offered("build", ""))
        self.assertEqual(offered("build", "-C", ""), [])


if __name__ == "__main__":
    unittest.main()
