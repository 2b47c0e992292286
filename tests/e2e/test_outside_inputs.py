"""What a job with `compiler =` depends on. The stand-ins' results tell nothing, so the tests count their runs."""

import time
import unittest

from harness import KILN, ProjectTest, assembly
from test_file_system import UNPRIVILEGED

# It lists what the file `listed` holds, if there is one.
STAND_IN = """#!/bin/sh
while [ $# != 0 ]; do
    case $1 in -o | -Fo) cp {scratch}/module.spv "$2" ;; -MF) cp {scratch}/listed "$2" 2>/dev/null ;; esac
    shift
done
exit 0
"""


class OutsideInputs(ProjectTest):
    def setUp(self):
        super().setUp()
        self.kiln("compile", str(self.write("../module.spvasm", assembly())), "-o", "../module.spv")
        for name in "cc", "dxc":
            self.program(f"tools/{name}")

    def program(self, path, more=""):
        self.write(path, STAND_IN.format(scratch=self.scratch) + more).chmod(0o755)

    def project(self, compiler, source="", more="", job_count=1, **files):
        self.write("s/a_cs.hlsl", source)
        for name, text in files.items():
            self.write(name.replace("_", "/") + ".h", text)
        self.write("kiln.ini", f"[shader a]\nsource = s/a_cs.hlsl\nbundle = game\ncompiler = {compiler}\n{more}\n")
        self.check_runs(job_count=job_count)

    def check_runs(self, context="", job_count=1):
        time.sleep(0.01)  # a file that is saved as the compiler starts makes the result doubtful
        self.assertIn(f"{job_count} compiled", self.kiln("build"), context)

    def check_inputs(self, *paths):
        for path in paths:
            self.assertIn("nothing to do", self.kiln("build"), path)
            old = self.read(path) if (self.root / path).exists() else b""
            self.write(path, old + b"\n")
            self.check_runs(path)
        self.assertIn("nothing to do", self.kiln("build"))

    def test_dxcs_list_and_the_places_before_each_file_on_it(self):
        self.write("../listed", "out: s/a_cs.hlsl \\\n late/theirs.h \\\n late/deep.h \\\n late/by macro.h\n")
        self.write("late/by macro.h", "")
        self.project("tools/dxc", '#ifdef __kiln__\n#include "ours.h"\n#else\n#include <theirs.h>\n#include NAME\n#endif\n'
                     '#if __has_include("maybe.h")\n#endif\n', "compiler_flags = /Iearly -I late",
                     s_ours="", late_theirs='#include "deep.h"\n', late_deep="")
        self.check_inputs("late/theirs.h", "late/deep.h", "late/by macro.h", "early/theirs.h", "s/deep.h",
                          "early/by macro.h", "s/maybe.h", "s/maybe.h")
        self.write("s/ours.h", "// which DXC does not read\n")
        self.assertIn("nothing to do", self.kiln("build"))

    def test_a_name_with_a_space_whose_halves_are_files_too(self):
        self.write("../listed", "out: s/a_cs.hlsl s/old v.h\n")
        for name in "s/old v.h", "s/old", "v.h":
            self.write(name, "")
        self.project("tools/dxc", '#include "old v.h"\n')
        self.check_inputs("s/old v.h")

    def test_a_header_that_the_compiler_may_not_read_is_not_passed_over(self):
        self.write("../listed", "out: s/a_cs.hlsl late/v.h\n")
        self.project("tools/dxc", '#include <v.h>\n#if 0\n#include <licensed.h>\n#endif\n', "include = early, late", late_v="")
        self.write("early/licensed.h", "").chmod(0)
        self.run_program(*UNPRIVILEGED, KILN, "build")
        self.write("early/v.h", "").chmod(0)
        self.assertIn("cannot read 'early/v.h'", self.run_program(*UNPRIVILEGED, KILN, "build", status=1))

    def test_the_real_glslc_with_an_include_folder_in_its_flags(self):
        self.write("s/b.comp", '#version 450\n#ifdef GL_EXT_mesh_shader\n#include "v.h"\n#endif\nvoid main() {}\n')
        self.write("late/v.h", "")
        self.write("kiln.ini", "[shader b]\nsource = s/b.comp\ncompiler = glslc\ncompiler_flags = -Iearly -Ilate\n")
        self.check_runs()
        self.check_inputs("late/v.h", "early/v.h", "s/v.h")

    def test_with_no_list_every_branch_is_followed(self):
        self.project("tools/cc {source} -I. -o {output}",
                     '#if THEIRS\n/* a */ # \\\ninclude "a.h"\n#endif\n// #include "gone.h"\n/*\n#include "gone.h"\n*/\n',
                     s_a='#if 0\n#include "../s/a.h"\n#include <lib\\b.h>\n#endif\n', lib_b="")
        self.check_inputs("s/a.h", "lib/b.h", "s/lib/b.h")

    def test_files_and_folders_that_the_command_names(self):
        self.write("outer.rsp", "@inner.rsp")
        self.write("inner.rsp", '-I "my headers"')
        self.write("my headers/v.h", "")
        self.project("tools/cc {source} @outer.rsp --templates=forms --config later.cfg -o {output}", "#include <v.h>\n",
                     "compiler_flags = -FIfirst.h", forms_deep_x="", first='#include "second.h"\n', second="")
        self.check_inputs("outer.rsp", "inner.rsp", "my headers/v.h", "forms/deep/x.h", "forms/deep/new", "later.cfg",
                          "first.h", "second.h")

    def test_a_command_for_a_shell(self):
        self.project('sh -c "tools/cc -Ilib {source} -o {output}"', "#include <v.h>\n", lib_v="")
        self.check_inputs("lib/v.h", "tools/cc")

    def test_a_job_with_an_input_that_cannot_be_found_always_runs(self):
        for source in '#if THEIRS\n#include "elsewhere.h"\n#endif\n', "#include NAME\n", "import lighting.sky;\n":
            self.project("tools/cc {source} -o {output}", source)
            self.check_runs(source)
        self.assertIn("not all of its inputs", self.kiln("build", "--explain"))
        before = self.outputs()
        self.kiln("compile", str(self.write("../module.spvasm", assembly(2))), "-o", "../module.spv")
        self.run_program("ninja", "-C", "build/shaders")
        self.assertTrue(all(content != before[path] for path, content in self.outputs().items()))
        self.assertEqual(self.cache_entries(), [])
        self.assertIn("build/shaders/game.kiln", before)

    def test_a_list_makes_up_for_what_cannot_be_followed(self):
        self.write("../listed", "out: s/a_cs.hlsl lib/sky.h\nlib/sky.h:\n")
        self.project("tools/cc {source} -o {output} -MF {depfile}", "import lib.sky;\n", lib_sky="")
        self.check_inputs("lib/sky.h", "s/lib/sky.h")

    def test_a_link_to_another_release_with_the_same_launcher(self):
        for release in "12":
            self.program(f"sdk{release}/bin/dxc")
            self.write(f"sdk{release}/lib/libdxcompiler.so", release)
        (self.root / "sdk").symlink_to("sdk1")
        self.project("sdk/bin/dxc")
        (self.root / "sdk").unlink()
        (self.root / "sdk").symlink_to("sdk2")
        self.check_runs()
        self.check_inputs("sdk2/lib/libdxcompiler.so")

    def test_a_link_to_another_release_whose_equal_wrapper_has_other_headers(self):
        for number, command in enumerate(("sdk/wrap", "sh sdk/wrap.sh")):
            for release in "one", "two":
                script = f'#!/bin/sh\nexec tools/cc -I"$(dirname "$0")/include" "$@"  # {number}\n'
                self.write(f"{release}/wrap", script).chmod(0o755)
                self.write(f"{release}/wrap.sh", script)
                self.write(f"{release}/include/v.h", f"// {release}\n")
            self.run_program("ln", "-sfn", "one", "sdk")
            self.project(command + " {source} -o {output}", "#include <v.h>\n")
            self.run_program("ln", "-sfn", "two", "sdk")
            self.check_runs(command)
            self.check_inputs("two/include/v.h")

    def test_a_link_to_another_release_whose_equal_script_imports_other_modules(self):
        for module in "RELEASE = '{}'\n", "import os\nHERE = os.path.dirname(__file__)\n":
            for release in "one", "two":
                self.write(f"{release}/run.py", "import os, sys, settings\nos.execv('tools/cc', sys.argv)\n")
                self.write(f"{release}/settings.py", module.format(release))
            self.run_program("ln", "-sfn", "one", "sdk")
            self.project("python3 -B sdk/run.py {source} -o {output}")
            self.run_program("ln", "-sfn", "two", "sdk")
            self.check_runs(module)

    def test_equal_scripts_in_two_places_share_no_result_however_they_find_their_folder(self):
        for release in "one", "two":
            self.program(f"{release}/cc")
        self.run_program("ln", "-sfn", "one", "sdk")
        self.project("sdk/cc {source} -o {output}")
        self.run_program("ln", "-sfn", "two", "sdk")
        self.check_runs()

    def test_a_wrapper_that_is_a_link_looks_beside_the_link(self):
        self.write("common/wrap", '#!/bin/sh\n. "$(dirname "$0")/settings"\nexec tools/cc "$@"\n').chmod(0o755)
        self.write("tools/settings", "")
        (self.root / "tools/wrap").symlink_to("../common/wrap")
        self.project("tools/wrap {source} -o {output}")
        self.check_inputs("tools/settings")

    def test_a_compiler_that_is_replaced_meanwhile_does_not_poison_the_cache(self):
        self.write("tools/libdxcompiler.so", "old")
        self.write("tools/dxc-updating", '#!/bin/sh\necho new > tools/libdxcompiler.so\nexec tools/dxc "$@"\n').chmod(0o755)
        self.project("tools/dxc-updating")
        self.assertEqual(self.cache_entries(), [])

    def test_the_program_that_a_wrapper_starts(self):
        self.write("tools/dxc-wrapper", '#!/bin/sh\nexec "$(dirname "$0")/dxc" "$@"\n').chmod(0o755)
        self.project("tools/dxc-wrapper")
        self.check_inputs("tools/dxc-wrapper", "tools/dxc")

    def test_each_way_in_which_a_script_names_a_program(self):
        self.environment.update(SDK=str(self.root / "sdk"), PATH=f"{self.root}/sdk/bin:{self.environment['PATH']}")
        self.program("sdk/bin/real")
        for script in ('real "$@"', '"$SDK"/bin/real "$@"', 'exec ${SDK}/bin/real "$@"', '${UNSET:-real} "$@"',
                       'BIN=sdk/bin\n$BIN/real "$@"', 'HERE=$(dirname "$0")\n$HERE/../sdk/bin/real "$@"'):
            with self.subTest(script):
                self.write("tools/cc", f"#!/bin/sh\n{script}\n")
                self.project("tools/cc {source} -o {output}")
                self.check_inputs("sdk/bin/real")
        self.write("tools/cc.py", 'import subprocess, sys\nsubprocess.run(["real"] + sys.argv[1:])\n')
        for command in "python3 tools/cc.py {source} -o {output}", 'sh -c "true&&real {source} -o {output}"':
            self.project(command)
            self.check_inputs("sdk/bin/real")

    def test_the_include_folders_and_sourced_files_of_a_wrapper(self):
        self.write("../listed", "out: s/a_cs.hlsl late/v.h\n")
        self.write("tools/settings", "")
        self.write("tools/dxc", '#!/bin/sh\n. tools/settings\nexec tools/cc -I early -Ilate "$@"\n')
        self.project("tools/dxc", "#include <v.h>\n", late_v="")
        self.check_inputs("early/v.h", "tools/settings")

    def test_a_program_that_becomes_executable(self):
        self.environment["PATH"] = f"{self.root}/first:{self.root}/tools:{self.environment['PATH']}"
        self.program("first/dxc", "# another release\n")
        (self.root / "first/dxc").chmod(0o644)
        self.project("dxc")
        (self.root / "first/dxc").chmod(0o755)
        self.check_runs()

    def test_a_test_for_a_file_that_a_macro_names(self):
        self.write("../listed", "out: s/a_cs.hlsl\n")
        self.project("tools/dxc", "#ifndef __has_include\n#define __has_include(name) 0\n#endif\n")
        self.check_inputs()
        self.project("tools/dxc", '#define HAS(name) __has_include(name)\n#if HAS("v.h")\n#endif\n')
        self.write("s/v.h", "")
        self.check_runs()

    def test_an_include_of_a_macro_that_leaves_the_include_folder(self):
        self.write("../listed", "out: s/a_cs.hlsl lib/c/v.h\n")
        self.project("tools/dxc", '#define NAME "../c/v.h"\n#include NAME\n', "include = lib/i", lib_i_x="", lib_c_v="")
        self.check_inputs("c/v.h")

    def test_hidden_files_and_the_values_of_macros(self):
        self.write("forms/.settings", "")
        self.project("tools/cc {source} forms {defines} -o {output}", more="define = TABLE=data/t.h", data_t="")
        self.check_inputs("forms/.settings", "data/t.h")

    def test_links_in_a_circle_within_a_named_folder(self):
        self.write("forms/x", "")
        for name in "ab":
            (self.root / "forms" / name).symlink_to(".")
        self.project("tools/cc {source} forms -o {output}")

    def test_a_file_that_the_command_writes_is_no_input(self):
        self.write("tools/log", '#!/bin/sh\necho $* >>log.txt\nexec tools/cc "$@"\n').chmod(0o755)
        self.project("tools/log {source} {defines} --log=log.txt -o {output}", more="option.Q = 0, 1, 2", job_count=3)
        self.assertIn("3 jobs in", self.kiln("pack", "-o", "game.kiln"))
        self.assertIn("build/shaders/game.kiln", self.outputs())

    def test_a_listing_that_the_cache_lacks_is_written_in_every_build(self):
        for flags in ("-Fc list.txt", "-Fhgen.h"):
            self.project("tools/dxc", more=f"compiler_flags = {flags}")
            self.check_runs(flags)

    def test_scripts_that_an_interpreter_runs(self):
        self.write("tools/wrap", '#!/bin/sh\nexec sh "$(dirname "$0")/inner.sh" "$@"\n').chmod(0o755)
        self.write("tools/inner.sh", 'exec tools/cc @tools/flags "$@"\n')
        self.write("tools/flags", "-O\n")
        self.project("tools/wrap {source} -o {output}")
        self.check_inputs("tools/inner.sh", "tools/flags")

    def test_pythons_modules(self):
        self.write("tools/run.py", "import os, sys\nfrom tools import level\nos.execv('tools/cc', sys.argv)\n")
        self.write("tools/level.py", "LEVEL = 1\n")
        self.project("python3 -m tools.run {source} -o {output}")
        self.check_inputs("tools/run.py", "tools/level.py")

    def test_each_way_to_import(self):
        self.write("tools/run.py", "import os, sys\n" + "# padding\n" * 8000 + "sys.path.append(sys.path[0] + '/lib')\n"
                   "import pack.inner.first as first, appended, given\nfrom pack import (  # more\n    listed,\n)\n"
                   "try: import local\nexcept ImportError: pass\nos.execv('tools/cc', sys.argv)\n")
        self.write("tools/pack/inner/first.py", "from .. import relative\nimport pack.absolute\n")
        modules = [f"tools/pack/{name}.py" for name in ("__init__", "listed", "relative", "absolute")]
        modules += ["tools/lib/appended.py", "elsewhere/given.py"]
        for path in modules:
            self.write(path, "")
        self.project("env PYTHONPATH=elsewhere python3 -B tools/run.py {source} -o {output}")
        self.check_inputs(*modules, "tools/local.py")

    def test_an_optional_sourced_file(self):
        self.write("tools/wrap", '#!/bin/sh\n[ -f local.sh ] && . ./local.sh\n: @file://\nexec tools/cc "$@"\n').chmod(0o755)
        self.project("tools/wrap {source} -o {output}")
        self.check_inputs("local.sh")

    def test_files_beside_a_shells_operators_and_behind_its_wildcards(self):
        files = "substituted", "redirected", "piped", "flags/a.txt"
        for path in files:
            self.write(path, "")
        self.project('sh -c "cat piped|cat <redirected&&tools/cc $(cat substituted) `cat flags/*.txt` {source} -o {output}"')
        self.check_inputs(*files, "flags/new.txt")

    def test_the_includes_of_files_behind_a_wildcard(self):
        self.write("first/notes.txt", '#include "nowhere.h"\n')
        self.project('sh -c "cat ./first/*.h && tools/cc {source} -o {output}"',
                     first_a='#include "../config/v.h"\n', config_v="")
        self.check_inputs("config/v.h")

    def test_wildcards_with_brackets_and_braces(self):
        for names in "[ab].h", "{a,b}.h":
            self.project(f'bash -c "cat first/{names} && tools/cc {{source}} -o {{output}}"',
                         first_a="", first_b='#include "../config/v.h"\n', config_v="")
            self.check_inputs("first/a.h", "config/v.h")

    def test_a_path_after_a_programs_own_d_flag(self):
        self.project("tools/cc -D data/apart.h -Ddata/joined.h {source} -o {output}", data_apart="", data_joined="")
        self.check_inputs("data/apart.h", "data/joined.h")

    def test_a_named_file_that_is_found_in_an_include_folder(self):
        self.write("tools/wrap", '#!/bin/sh\nexec tools/cc -Iearly -Ilate "$@"\n').chmod(0o755)
        self.write("early/other.h", "")
        for number, command in enumerate(("tools/cc -Iearly -Ilate", "tools/wrap")):
            self.write(f"late/first{number}.h", '#include "../config/v.h"\n')
            self.project(f"{command} -include first{number}.h {{source}} -o {{output}}", config_v="")
            self.check_inputs("config/v.h", f"late/first{number}.h", f"early/first{number}.h")

    def test_a_scripts_working_folder_is_the_projects(self):
        self.environment["PWD"] = str(self.write("../other/lib/v.h", "").parents[1])
        self.write("tools/wrap", '#!/bin/sh\nexec tools/cc -I"$PWD/lib" "$@"\n').chmod(0o755)
        self.project("tools/wrap {source} -o {output}", "#include <v.h>\n", lib_v="")
        self.check_inputs("lib/v.h")

    def test_a_list_that_is_misread_is_not_trusted(self):
        self.write("../listed", "out: s/a_cs.hlsl My Headers/v.h\n")
        self.write("My", "")
        self.write("My Headers/v.h", "")
        self.project("tools/dxc", "#include <v.h>\n", "include = My Headers")
        self.assertIn(b"My Headers/v.h", self.read("build/shaders/.kiln/state"))

    def test_outputs_within_a_named_folder_are_no_inputs(self):
        self.project("tools/cc {source} {includes} -o {output}", more="include = s\n[project]\noutput = s/bin")
        self.check_inputs("s/other.h")

    def test_a_scripts_folder_that_only_the_shell_can_work_out(self):
        for flag in ("-I$(pwd)/lib", "-I`pwd`/lib", '-I "$(cd lib && pwd)"'):
            self.write("tools/wrap", f'#!/bin/sh\nexec tools/cc {flag} -Ilate "$@"\n').chmod(0o755)
            self.project("tools/wrap {source} -o {output}", "#include <v.h>\n", lib_v="", late_v="")
            self.check_runs(flag)

    def test_a_program_behind_another(self):
        self.environment["PATH"] = f"{self.root}/early:{self.root}/tools:{self.environment['PATH']}"
        self.project("env A=1 cc {source} -o {output}")
        self.check_inputs("tools/cc")
        self.program("early/cc", "# another\n")
        self.check_runs()


if __name__ == "__main__":
    unittest.main()
