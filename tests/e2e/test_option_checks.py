"""Options whose values make no difference: the error for #ifdef, and the warnings."""

import shutil
import unittest

from harness import KILN, ProjectTest, glsl, hlsl

SWITCH = "#ifdef FOG\n#define RESULT 1\n#else\n#define RESULT 2\n#endif"
ERROR = r"kiln.ini:\d+:\d+: error: no job of 's' reads the value of FOG.*'unset, 1'"


class OptionChecks(ProjectTest):
    def project(self, head: str, keys: str = "option.FOG = 0, 1", value: str = "RESULT", source: str = "s_cs.hlsl") -> None:
        self.write(source, (hlsl if source.endswith("hlsl") else glsl)(value, head))
        self.write("kiln.ini", f"[shader s]\nsource = {source}\n{keys}\n")

    def assert_quiet(self) -> None:
        self.assertNotRegex(self.kiln("build"), "warning|error")

    def test_names_both_lines_in_both_languages(self):
        for source in ("s_cs.hlsl", "s.comp"):
            for head in (SWITCH, SWITCH.replace("ifdef FOG", "if defined(FOG)"), SWITCH.replace("ifdef", "ifndef")):
                self.project(head, source=source)
                self.assertRegex(self.kiln("build", status=1), rf"(?s)kiln.ini:3:14: error.*{source}:2:\d+: note")
                self.assertEqual(self.outputs(), {})
            self.project(SWITCH, "option.FOG = unset, 1", source=source)
            self.assert_quiet()
            shutil.rmtree(self.root / "build")

    def test_is_the_same_in_every_kind_of_build(self):
        keys = "option.FOG = 0, 1\n[shader other]\nsource = other_cs.hlsl"
        self.write("other_cs.hlsl", hlsl())
        self.write("fog.h", SWITCH.replace("ifdef", "if"))
        self.project('#include "fog.h"', keys)
        self.assert_quiet()
        self.write("fog.h", SWITCH)
        for words in (["build"], ["build"], ["build", "other"], ["build", "--shard", "1/2"], ["pack", "-o", "a.kiln"]):
            self.assertRegex(self.kiln(*words, status=1), ERROR)
        self.assertRegex(self.run_program("ninja", "-C", "build/shaders", status=1), ERROR)
        shutil.rmtree(self.root / "build")
        self.assertRegex(self.kiln("build", status=1), ERROR)
        self.write("fog.h", SWITCH.replace("ifdef", "if"))
        self.assert_quiet()
        self.assertIn("nothing to do", self.kiln("build"))

    def test_a_test_that_few_permutations_reach(self):
        self.project(f"#if A == 1 && !B\n{SWITCH}\n#else\n#define RESULT 3\n#endif",
                     "option.FOG = unset, 0, 1\noption.A = 0, 1, 2\noption.B = unset, 1")
        self.assertRegex(self.kiln("build", status=1), ERROR)

    def test_any_reading_is_enough(self):
        both = "option.FOG = 0, 1\noption.A = 0, 1, 2"
        for head, keys, value in (
                ("#if defined(FOG) && FOG\n#define RESULT 1\n#else\n#define RESULT 2\n#endif", "option.FOG = 0, 1", "RESULT"),
                (SWITCH, "option.FOG = 0, 1", "RESULT + FOG"),
                (SWITCH, "option.FOG = 0, 1\ndefine = ALIAS=FOG", "RESULT + ALIAS"),
                (f"{SWITCH}\n#if A == 1\n#define MORE FOG\n#else\n#define MORE 0\n#endif", both, "RESULT + MORE"),
                (f"{SWITCH}\n#define JOIN(a, b) a##b\n#if A == 1\nint joined() {{ return JOIN(F, OG); }}\n#endif", both, "RESULT")):
            for source in ("s_cs.hlsl", "s.comp"):
                self.project(head, keys, value, source)
                self.assert_quiet()

    def test_a_reading_in_one_of_many_jobs(self):
        names = [f"A{i}" for i in range(8)]
        keys = f"option.FOG = 0, 1\noption.{{{','.join(names)}}} = unset, 1\n"
        rare = f"{SWITCH}\n#if {' + '.join(names)} == 0\n%s\n#endif"
        for text, more in (("int rare() { return FOG; }", ""), ("int rare() { return B; }", "option.B = FOG, 1"),
                           ("#define JOIN(a, b) a##b\nint rare() { return JOIN(F, OG); }", ""),
                           ('#define NAME "rare.h"\n#include NAME', "")):
            self.write("rare.h", "int rare() { return FOG; }")
            self.project(rare % text, keys + more)
            self.assertNotRegex(self.kiln("generate"), "warning|error")
        self.project(rare % "", keys)
        self.assertRegex(self.kiln("generate", status=1), ERROR)

    def test_another_source_or_target_may_read_it(self):
        self.write("t_cs.hlsl", hlsl("FOG"))
        self.project(SWITCH, "source = t_cs.hlsl\noption.FOG = 0, 1")
        self.assert_quiet()
        self.write("t_cs.hlsl", hlsl("1"))
        self.assertRegex(self.kiln("build", status=1), ERROR)
        self.project(f"{SWITCH}\n#ifdef __spirv__\n#if FOG\n#endif\n#endif", "option.FOG = 0, 1\ntargets = dxil, vulkan1.2")
        self.assert_quiet()

    def test_branches_that_kiln_cannot_judge_count(self):
        self.write("more.h", "#if FOG\n#endif\n")
        self.write("used.txt", "FOG=1\n")
        hidden = f'{SWITCH} // FOG\n#if %s\n#include "more.h"\n#endif'
        self.write("dxc", f'#!/bin/sh\nexec "{KILN}" dxc "$@"\n').chmod(0o755)
        for condition, keys, source in (("A", "option.A = 0, 1\npermutations = used.txt", "s_cs.hlsl"),
                                        ("!defined(GL_EXT_none_such)", "", "s.comp"),
                                        ("OWN", "compiler = ./dxc", "s_cs.hlsl")):
            self.project(hidden % condition, f"option.FOG = 0, 1\n{keys}", source=source)
            self.assertNotRegex(self.kiln("generate"), "warning|error")
            self.project((hidden % condition).replace('#include "more.h"', ""), f"option.FOG = 0, 1\n{keys}", source=source)
            self.assertRegex(self.kiln("generate", status=1), ERROR)

    def test_a_compilers_own_flags_may_read_it(self):
        for flags in ("-DALIAS=FOG", "-FI more.h", "@more.rsp"):
            self.project(SWITCH, f"option.FOG = 0, 1\ncompiler = dxc\ncompiler_flags = {flags}")
            self.assertNotRegex(self.kiln("generate"), "warning|error")

    def test_a_default_or_a_demand_is_no_switch(self):
        for head in ("#ifndef FOG\n#define FOG 0\n#endif", "#ifndef FOG\n#error define it\n#endif"):
            self.project(head, value="1")
            self.assertRegex(self.kiln("build"), "kiln.ini:3:14: warning: no job reads the value of FOG")

    def test_a_broken_source_gets_only_its_own_error(self):
        self.project(f'{SWITCH}\n#include "missing.h"')
        self.assertNotIn("kiln.ini", self.kiln("build", status=1))
        self.write("missing.h", "")
        self.assertRegex(self.kiln("build", status=1), ERROR)

    def test_a_key_above_several_shaders(self):
        self.write("t_cs.hlsl", hlsl("FOG"))
        keys = "[project]\noption.FOG = 0, 1\n[shader t]\nsource = t_cs.hlsl"
        self.project("", keys, "1")
        self.assert_quiet()
        self.project(SWITCH, keys)
        self.assertRegex(self.kiln("build"), "kiln.ini:4:14: warning: no job of 's' reads")

    def test_one_key_is_one_error(self):
        self.project(SWITCH, "[project]\noption.FOG = 0, 1\n[shader t]\nsource = s_cs.hlsl")
        self.assertEqual(self.kiln("build", status=1).count("error:"), 1)

    def test_another_profile_may_read_it(self):
        head = f"{SWITCH}\n#if defined(TOOLS) || !defined(__spirv__)\n#if FOG\n#endif\n#endif"
        for key in ("define = TOOLS", "targets = dxil", "option.TOOLS = unset, 1"):
            self.project(head, "option.FOG = 0, 1\n[profile other]\noptimize = size")
            self.assertRegex(self.kiln("build", status=1), ERROR)
            keys = f"option.FOG = 0, 1\n[profile other]\n{key}"
            self.project(head, keys)
            for words in (["build"], ["build", "s"]):
                self.assertIn("warning: no job of 's' reads", self.kiln(*words))
            self.assertNotIn("warning", self.kiln("build", "--profile", "other"))
            self.project(SWITCH, keys)
            self.assertRegex(self.kiln("build", status=1), ERROR)

    def test_shadermake_gets_a_warning(self):
        self.write("s.hlsl", hlsl("RESULT", SWITCH))
        self.write("kiln.ini", "[shader s]\nimport = s.cfg\n")
        for lines in ("s.hlsl -T cs -D FOG={0,1}\n", "s.hlsl -T cs -D FOG=0\ns.hlsl -T cs -D FOG=1\n"):
            self.write("s.cfg", lines)
            for _ in range(2):
                self.assertRegex(self.kiln("build"), r"s.cfg:1.* warning: .*FOG.*one without")
        self.write("s.cfg", "s.hlsl -T cs -D FOG -D PLAIN\ns.hlsl -T cs\n")
        self.assert_quiet()

    def test_an_option_that_nothing_consults(self):
        for name in ("FOGG", "fog", "USE_FOG"):
            for values in ("0, 1", "unset, 1", "1"):
                self.project(SWITCH, f"option.{name} = {values}")
                for _ in range(2):
                    self.assertRegex(self.kiln("build"), rf"kiln.ini:3:\d+: warning: no job consults.*{name}.*did you mean 'FOG'")
        self.project(SWITCH, "option.QUALITY = 0, 1")
        self.assertRegex(self.kiln("build"), "QUALITY, so it changes nothing\n")

    def test_a_script_may_use_any_option(self):
        self.write("compile.sh", f'#!/bin/sh\nexec "{KILN}" compile "$@"\n').chmod(0o755)
        self.project(SWITCH, "option.FOG = 0, 1\noption.OTHER = 0, 1\ncompiler = ./compile.sh {source} {defines} -o {output}")
        text = self.kiln("build")
        self.assertRegex(text, "warning: no job of 's' reads the value of FOG")
        self.assertNotIn("the macro OTHER", text)

    def test_a_watcher_reports_it_and_recovers(self):
        self.project(SWITCH)
        watcher = self.start(KILN, "watch", "--json")
        self.addCleanup(watcher.communicate)
        self.addCleanup(watcher.terminate)
        self.read_until(watcher, "reads the value of FOG")
        self.write("s_cs.hlsl", hlsl("FOG"))
        self.read_until(watcher, '"rebuilt"')
        self.write("s_cs.hlsl", hlsl("RESULT", SWITCH))
        self.read_until(watcher, "reads the value of FOG")


if __name__ == "__main__":
    unittest.main()
