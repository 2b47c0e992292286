"""What is different on Windows: paths, names, files that others hold, processes and the watcher's pipe."""

import json
import os
import re
import shutil
import signal
import time
from pathlib import Path

from harness import KILN, assembly, glsl, hlsl, processes_in, wait_until
from watching import PROBE, SOCKET, WatchTest

BUILD = Path(KILN).parents[2]
DRIVES = BUILD / "wine/prefix/dosdevices"
NEIGHBOUR = str(BUILD / "wine/tests/windows/neighbour")
SHARES_NOTHING, SHARES_READING, SHARES_READING_AND_DELETING = "0", "1", "5"
ONE = "[shader one]\nsource = one.hlsl\nstage = compute\n"


class Desk(WatchTest):
    def module(self) -> bytes:
        return self.read(self.jobs()[0]["output"])

    def mount(self, name: str, folder: Path) -> None:
        """As a drive, or as unc/SERVER/SHARE."""
        link = DRIVES / name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(folder)
        self.addCleanup(link.unlink)


class Paths(Desk):
    def check_headers_at(self, sdk: str, output: str) -> None:
        self.write("../sdk/lib/value.h", '#include "..\\deep.h"\n')
        self.write("../sdk/deep.h", "#define VALUE 1\n")
        self.write("../sdk/lib/far.hlsl", hlsl("VALUE", '#include "value.h"'))
        self.write("sub/one.hlsl", hlsl("VALUE", "#include <value.h>"))
        self.write("kiln.ini", f"[project]\nstage = compute\ninclude = {sdk}\\lib\noutput = {output}\n"
                               f"[shader one]\nsource = sub\\one.hlsl\n[shader far]\nsource = {sdk}\\lib\\*.hlsl\n")
        self.assertIn("2 compiled", self.kiln("build"))
        self.assertIn("nothing to do", self.kiln("build"))
        self.write("../sdk/deep.h", "#define VALUE 2\n")
        self.assertIn("2 compiled", self.kiln("build"))
        self.assertEqual(sorted(file.name for file in self.scratch.glob("sdk/out/*/*/*.spv")), ["far.hlsl.comp.spv", "one.hlsl.comp.spv"])

    def test_another_drive(self):
        self.mount("s:", self.scratch / "sdk")
        self.check_headers_at("s:", "S:\\out")
        self.write("../sdk/deep.h", "#define VALUE 3\n")
        self.run_program("ninja", "-C", "S:\\out")
        self.assertIn("nothing to do", self.kiln("build"))
        self.kiln("clean")
        self.assertFalse((self.scratch / "sdk/out").exists())

    def test_a_share(self):
        self.mount("unc/studio/sdk", self.scratch / "sdk")
        self.check_headers_at("\\\\studio\\sdk", "\\\\studio\\sdk\\out")

    def test_long_paths(self):
        deep = "/".join(["a folder with a long name"] * 12)
        self.write(f"{deep}/one.hlsl", hlsl("VALUE", '#include "value.h"'))
        self.write(f"{deep}/value.h", "#define VALUE 1\n")
        output, bundle = deep[:150] + "x", "b" * 150  # Wine finds no real path for a longer output folder
        self.write("kiln.ini", f"[project]\noutput = out/{output}\nbundle = {bundle}\n" + ONE.replace("one.hlsl", "a*/**/*.hlsl"))
        self.assertIn("1 compiled", self.kiln("build"))
        self.assertIn("nothing to do", self.kiln("build"))
        self.run_program(str(BUILD / "wine/tests/bundles/play"), f"out/{output}/{bundle}.kiln", "one", "6")
        self.kiln("clean")
        self.assertEqual(list(self.root.rglob("*.spv")), [])

    def test_letter_case_does_not_count(self):
        self.write("Shaders/One.HLSL", hlsl("VALUE", '#include "VALUE.h"'))
        header = self.write("Shaders/value.h", "#define VALUE 1\n")
        self.write("Shaders/Old.hlsl", "left out")
        self.write("kiln.ini", ONE.replace("one.hlsl", "shaders/*.hlsl, SHADERS/one.hlsl, !Shaders/old.hlsl"))
        self.assertEqual([job["source"] for job in self.jobs()], ["shaders/One.HLSL"])
        watcher = self.watch()
        header.write_text("#define VALUE 2\n")
        self.assertTrue(watcher.until("rebuilt")["module_changed"])

    def test_names_that_windows_cannot_have(self):
        self.write("one.hlsl", hlsl())
        for name, message in (("Aux", "'Aux' is a name that Windows reserves"), ("com1.x", "reserves"),
                              ("a?", "does not allow"), ("end.", "ends in a dot")):
            self.write("kiln.ini", ONE.replace("shader one", f"shader {name}"))
            self.assertIn(message, self.kiln("build", status=1))
        self.write("kiln.ini", ONE + "reflection_name = {output}.\n")
        self.assertIn("ends in a dot", self.kiln("build", status=1))
        self.write("kiln.ini", ONE.replace("shader one", "shader été") + ONE.replace("shader one", "shader ÉTÉ"))
        self.assertIn("case", self.kiln("build", status=1))
        self.write("one.hlsl", hlsl(head='#include "con.h"'))
        self.assertIn("'con.h' file not found", self.kiln("compile", "one.hlsl", "--stage", "compute", "-o", "NUL", status=1))
        self.write("one.hlsl", hlsl())
        self.kiln("compile", "one.hlsl", "--stage", "compute", "-o", "NUL")

    def test_utf_8_in_arguments_names_and_messages(self):
        self.write("影/é 🔥.comp", glsl("oops"))
        self.assertIn("é 🔥.comp:4", self.kiln("compile", "影\\é 🔥.comp", "-o", "ü.spv", status=1))
        self.write("影/é 🔥.comp", glsl())
        self.write("words", '"影\\é 🔥.comp"\r\n-I "it\'s here\\\\" -o ü\'.spv'.encode("utf-16"))
        self.kiln("glslc", "@words")
        self.assertTrue((self.root / "ü'.spv").exists())

    def test_utf_8_on_a_console(self):
        self.write("a.comp", glsl("oops", "#error é影"))
        shown = self.run_program("script", "-qc", f"'{KILN}' compile a.comp -o NUL", "/dev/null")
        self.assertIn("é影", re.sub(r"\x1b\[[?\d;]*[a-zA-Z]| ", "", shown))

    def test_the_cache_is_in_the_users_local_data(self):
        del self.environment["KILN_CACHE_DIR"]
        self.write("kiln.ini", ONE)
        self.write("one.hlsl", hlsl(head=f"// {self.scratch}"))
        entries = "wine/prefix/drive_c/users/*/AppData/Local/kiln/jobs/*/*"
        before = set(BUILD.glob(entries))
        self.kiln("build")
        self.assertEqual(len(set(BUILD.glob(entries)) - before), 1)


class HeldFiles(Desk):
    def setUp(self):
        super().setUp()
        self.write("kiln.ini", "[project]\nbundle = game\n" + ONE)
        self.source = self.write("one.hlsl", hlsl("1"))
        self.kiln("build")
        self.output, self.old = self.jobs()[0]["output"], self.module()
        self.source.write_text(hlsl("2"))

    def hold(self, path: str, sharing: str, milliseconds: int) -> None:
        self.read_until(self.start(NEIGHBOUR, "hold", path, sharing, str(milliseconds)), "held")

    def test_a_short_hold_is_waited_for(self):
        self.hold(self.output, SHARES_READING, 1500)
        self.hold("one.hlsl", SHARES_NOTHING, 700)
        self.kiln("build")
        self.assertNotEqual(self.module(), self.old)

    def test_a_long_hold_is_named(self):
        self.hold(self.output, SHARES_READING, 100000)
        self.assertRegex(self.kiln("build", status=1), re.escape(self.output) + ": .*busy or locked")
        self.assertEqual(self.module(), self.old)
        self.assertEqual(list(self.root.rglob("*.tmp*")), [])

    def test_many_jobs_wait_once_for_a_held_header(self):
        self.write("value.h", "#define VALUE N\n")
        self.source.write_text(hlsl("VALUE", '#include "value.h"'))
        self.write("kiln.ini", ONE + f"option.N = {', '.join(map(str, range(25)))}\n")
        self.hold("value.h", SHARES_NOTHING, 30000)
        self.assertIn("25 failed", self.kiln("build", "-j1", status=1))

    def test_a_bundle_that_the_game_has_open_is_replaced(self):
        old = self.read("build/shaders/game.kiln")
        self.hold("build/shaders/game.kiln", SHARES_READING_AND_DELETING, 100000)
        self.kiln("build")
        self.assertNotEqual(self.read("build/shaders/game.kiln"), old)

    def test_a_game_opens_a_bundle_that_its_writer_has_not_closed(self):
        self.read_until(self.start(NEIGHBOUR, "write", "build/shaders/game.kiln", "7", "100000"), "held")
        self.run_program(str(BUILD / "wine/tests/bundles/play"), "build/shaders/game.kiln", "one", "6")

    def test_a_read_only_output_is_replaced(self):
        (self.root / self.output).chmod(0o444)
        self.kiln("build")
        self.assertNotEqual(self.module(), self.old)
        self.assertEqual(list(self.root.rglob("*.tmp*")), [])

    def test_a_save_that_keeps_the_size_and_the_time(self):
        time.sleep(0.05)
        self.kiln("build")
        before = self.source.stat()
        self.source.write_text(hlsl("1"))
        os.utime(self.source, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.kiln("build")
        self.assertEqual(self.module(), self.old)


class Programs(Desk):
    def setUp(self):
        super().setUp()
        (self.root / "my tools").mkdir()
        shutil.copy(BUILD / "bin/neighbour.exe", self.root / "my tools/tool.exe")
        self.write("one.hlsl", hlsl())

    def test_a_compiler_gets_its_arguments_as_they_are(self):
        self.kiln("compile", str(self.write("m.spvasm", assembly(7))), "-o", "m.spv")
        values = ['A="x y"', "B=c:\\a b\\", "C=%PATH%^&é"]
        self.write("kiln.ini", ONE + 'compiler = "my tools\\tool" compile m.spv {source} -o {output} {defines}\n' + "".join(f"define = {v}\n" for v in values))
        self.kiln("build")
        self.assertEqual(json.loads(self.read(self.jobs()[0]["reflection"]))["workgroup_size"][0], 7)
        words = [word.removeprefix("-D") for word in self.read("arguments").decode("utf-16-le").split("\0")]
        self.assertLess(set(values), set(words))
        self.assertIn("nothing to do", self.kiln("build"))
        self.write("my tools/tool.exe", self.read("my tools/tool.exe") + b"another version")
        self.assertIn("1 compiled", self.kiln("build"))

    def test_kiln_by_the_name_of_dxc_on_the_path(self):
        shutil.copy(BUILD / "bin/kiln.exe", self.root / "my tools/DXC.EXE")
        self.environment["WINEPATH"] = f'"Z:{self.root}/my tools"'.replace("/", "\\")
        self.write("one.hlsl", hlsl("VALUE", '#include "value.h"'))
        self.write("kiln.ini", ONE + "compiler = DXC\n")
        modules = set()
        for value in "12":
            self.write("value.h", f"#define VALUE {value}\n")
            self.assertIn("1 compiled", self.kiln("build"))
            modules.add(self.module())
        self.assertEqual(len(modules), 2)
        (self.root / "sub").mkdir()
        self.root = self.root / "sub"
        self.assertIn("agree on 1 job", self.kiln("verify", "-C", "..", "--against", '"..\\my tools\\dxc"'))

    def test_a_batch_file_gets_nothing_that_cmd_would_run(self):
        self.kiln("compile", str(self.write("m.spvasm", assembly())), "-o", "m.spv")
        self.write("wrap.bat", '@"my tools\\tool.exe" compile m.spv %*\r\n')
        self.write("kiln.ini", ONE + "compiler = ./wrap.bat {source} -o {output} {defines}\n")
        self.kiln("build")
        self.write("kiln.ini", ONE + "compiler = ./wrap.bat {source} -o {output} {defines}\ndefine = A=1&2\n")
        self.assertIn("cannot run the compiler", self.kiln("build", status=1))

    def test_what_a_batch_file_and_a_script_name_is_an_input(self):
        self.kiln("compile", str(self.write("m.spvasm", assembly())), "-o", "m.spv")
        self.write("my tools/wrap.bat", '@echo off\r\nset "Tool=%~dp0tool.exe"\r\n"%TOOL%" compile m.spv %*\r\n')
        self.write("steps.py", "import helper\n")
        self.write("../modules/helper.py", "")
        self.write("flags", '-I "no where\\\\" --table=table.txt')
        self.write("table.txt", "")
        self.environment["PYTHONPATH"] = f"C:\\none;Z:{self.scratch}/modules"
        self.write("kiln.ini", ONE + 'compiler = "my tools/wrap.bat" "a b" steps.py @flags {source} -o {output}\n')
        self.kiln("build")
        self.assertIn("nothing to do", self.kiln("build"))
        self.assertIn("a b", self.read("arguments").decode("utf-16-le").split("\0"))
        for path in ("my tools/tool.exe", "../modules/helper.py", "table.txt"):
            self.write(path, self.read(path) + b"# another version")
            self.assertIn("1 compiled", self.kiln("build"), path)

    def test_a_launcher(self):
        self.write("kiln.ini", ONE)
        self.assertIn("1 from the farm", self.kiln("build", "--launcher", '"my tools/tool" launch'))

    def test_nothing_outlives_a_kill_or_ctrl_c(self):
        self.write("kiln.ini", ONE + 'compiler = "my tools/tool" linger {source} {output}\n')
        for ending in (signal.SIGKILL, signal.SIGINT):
            build = self.start(KILN, "build")
            self.assertTrue(wait_until(lambda: any("grandchild" in line for line in processes_in(self.root).values())))
            build.send_signal(ending)
            self.assertTrue(wait_until(lambda: not processes_in(self.root)), processes_in(self.root))
            build.communicate()
            self.assertNotEqual(build.returncode, 0)

    def test_nor_the_limit_of_time(self):
        self.write("kiln.ini", ONE + 'compiler = "my tools/tool" linger {source} {output}\n')
        self.environment["KILN_TIME_LIMIT"] = "2"
        self.assertIn("longer than the limit", self.kiln("build", status=1))
        self.assertTrue(wait_until(lambda: not processes_in(self.root)), processes_in(self.root))


class Watching(Desk):
    def setUp(self):
        super().setUp()
        self.write("kiln.ini", "[project]\nbundle = game\n" + ONE.replace("one.hlsl", "*.hlsl"))
        self.source = self.write("one.hlsl", hlsl("1"))
        self.watcher = self.watch()

    def test_half_written_saves_are_not_compiled(self):
        self.write("../next", hlsl("2"))
        for name in ("one.hlsl", "new.hlsl"):
            self.run_program(NEIGHBOUR, "save", name, "../next", "500")
            self.watcher.until("rebuilt", source=name)
            self.watcher.until("idle")  # a plan that is being made takes each file as it finds it
        self.assertNotIn("failed", [event["event"] for event in self.watcher.heard])

    def test_the_pipe_is_the_users_alone(self):
        for _ in range(6):  # more than the instances that are made at the start
            rules, user = self.run_program(NEIGHBOUR, "rules", SOCKET).split()
            self.assertEqual(re.findall(r"\((\w);[^)]*;([^;)]+)\)", rules), [("D", "NU"), ("A", user)])

    def test_a_game_reloads_while_it_has_the_bundle_open(self):
        old = self.read("build/shaders/game.kiln")
        game = self.speaker(PROBE, "build/shaders/game.kiln", "one", SOCKET)
        game.until("started")
        self.source.write_text(hlsl("2"))
        self.assertEqual(game.until("reloaded")["code"], self.module().hex())
        self.watcher.until("idle")
        self.assertTrue(wait_until(lambda: self.read("build/shaders/game.kiln") != old))
