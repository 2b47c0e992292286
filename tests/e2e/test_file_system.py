"""Links, and what cannot be read: each answer of the file system is an input of the job or of the plan."""

import os
import shutil
import time
import unittest

from harness import KILN, ProjectTest, glsl, hlsl

# Root reads everything, unless it gives up the right to.
UNPRIVILEGED = [] if os.getuid() else ["setpriv", "--inh-caps=-all", "--bounding-set=-dac_override,-dac_read_search"]
WILDCARD = "[project]\ninclude = early, late\n[shader s]\nsource = s/**/*_cs.hlsl\n"
COUNT_ONCE = "#pragma once\n#ifdef SEEN\n#define TWICE\n#endif\n#define SEEN\n"
COUNTING = '#include "a.h"\n#include "%s"\n#ifdef TWICE\n#define N 2\n#else\n#define N 1\n#endif'


class FileSystemTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("kiln.ini", WILDCARD)
        self.write("s/a_cs.hlsl", hlsl())

    def kiln(self, *words, status=0):
        return self.run_program(*UNPRIVILEGED, KILN, *words, status=status)

    def link(self, path, target):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.unlink(missing_ok=True)
        file.symlink_to(target)

    def forbid(self, path, mode=0):
        (self.root / path).chmod(mode)
        self.addCleanup((self.root / path).chmod, 0o755)

    def settle(self):
        """Builds until no stamp is too new to be trusted, so that the next build makes no plan without cause."""
        self.kiln("build")
        time.sleep(0.03)
        self.assertIn("nothing to do", self.kiln("build"))

    def check_build(self, *sources):
        self.kiln("build")
        self.assertEqual(self.outputs(), self.compiled_alone())
        if sources:
            self.assertEqual(sorted(job["source"] for job in self.jobs()), list(sources))
        self.settle()

    def check_result(self, value):
        self.check_build()
        self.assertRegex(self.disassembly(self.jobs()[0]["output"]), rf"OpStore %\w+ %uint_{value}\n")


class Links(FileSystemTest):
    def test_a_chain_of_links_comes_alive_and_moves_on(self):
        self.link("s/fx", "../vendor/current")
        self.link("vendor/current", "one")
        self.settle()
        self.write("vendor/one/b_cs.hlsl", hlsl("2"))
        self.write("vendor/two/c_cs.hlsl", hlsl("3"))
        self.check_build("s/a_cs.hlsl", "s/fx/b_cs.hlsl")
        self.link("vendor/current", "two")
        self.check_build("s/a_cs.hlsl", "s/fx/c_cs.hlsl")
        shutil.rmtree(self.root / "vendor/two")
        self.write("vendor/two", "a file")
        self.check_build("s/a_cs.hlsl")
        (self.root / "vendor/two").unlink()
        self.write("vendor/two/d_cs.hlsl", hlsl("4"))
        self.check_build("s/a_cs.hlsl", "s/fx/d_cs.hlsl")

    def test_a_link_stops_leading_in_a_circle(self):
        self.write("other/b_cs.hlsl", hlsl("2"))
        self.link("s/fx", "../current")
        self.link("current", "s")
        self.check_build("s/a_cs.hlsl")
        self.link("current", "other")
        self.check_build("s/a_cs.hlsl", "s/fx/b_cs.hlsl")

    def test_a_folder_stops_being_an_output_folder(self):
        self.write("s/old/b_cs.hlsl", hlsl("2"))
        self.write("s/old/.kiln/lock", "")
        self.write("s/old/.kiln/made-folder", "")
        self.check_build("s/a_cs.hlsl")
        shutil.rmtree(self.root / "s/old/.kiln")
        self.check_build("s/a_cs.hlsl", "s/old/b_cs.hlsl")

    def test_the_way_back_out_of_a_folder_that_becomes_a_link(self):
        self.write("kiln.ini", WILDCARD + "source = s/b.comp\n")
        self.write("s/a_cs.hlsl", hlsl("V", '#include "in/../v.h"'))
        self.write("s/b.comp", glsl("V", '#include "in/../v.h"'))
        self.write("s/v.h", "#define V 5\n")
        self.write("far/v.h", "#define V 6\n")
        for folder in "s/in", "far/in":
            (self.root / folder).mkdir()
        self.check_result(5)
        (self.root / "s/in").rmdir()
        self.assertIn("not found", self.kiln("build", status=1))
        (self.root / "s/in").mkdir()
        self.check_result(5)
        (self.root / "s/in").rmdir()
        self.link("s/in", "../far/in")
        self.check_result(6)

    def test_pragma_once_goes_by_the_file_and_not_by_its_text(self):
        self.write("s/a_cs.hlsl", hlsl("N", COUNTING % "b/a.h"))
        first, second = self.write("s/a.h", COUNT_ONCE), self.write("s/b/a.h", COUNT_ONCE)
        for make, count in (shutil.copy, 2), (os.link, 1), (shutil.copy, 2), (os.symlink, 1):
            second.unlink()
            make(first, second)
            self.check_result(count)

    def test_one_header_with_other_neighbours_is_read_again(self):
        self.write("s/a.h", COUNT_ONCE + '#include "near.h"\n')
        for folder in "s", "s/b":
            self.write(f"{folder}/near.h", "")
        self.link("s/b/a.h", "../a.h")
        self.link("here", "s")
        for path, count in ("b/a.h", 2), ("../here/a.h", 1), (self.root / "s/a.h", 1):
            self.write("s/a_cs.hlsl", hlsl("N", COUNTING % path))
            self.check_result(count)

    def test_a_header_becomes_a_folder_or_a_dangling_link(self):
        self.write("s/a_cs.hlsl", hlsl("V", "#include <v.h>"))
        self.write("late/v.h", "#define V 5\n")
        header = self.write("early/v.h", "#define V 6\n")
        self.check_result(6)
        header.unlink()
        header.mkdir()
        self.check_result(5)
        header.rmdir()
        self.link("early/v.h", "../later.h")
        self.check_result(5)
        self.write("later.h", "#define V 7\n")
        self.check_result(7)
        self.link("early/v.h", "v.h")
        self.assertIn("cannot read 'early/v.h'", self.kiln("build", status=1))


class Unreadable(FileSystemTest):
    def test_a_folder_among_the_sources(self):
        self.write("s/sub/b_cs.hlsl", hlsl("2"))
        self.settle()
        outputs = self.outputs()
        for mode in 0, 0o111:
            self.forbid("s/sub", mode)
            self.assertIn("kiln.ini:4:10: error: cannot list the folder 's/sub'", self.kiln("build", status=1))
            self.assertEqual(self.outputs(), outputs)
        self.write("kiln.ini", WILDCARD + "source = !s/sub/**\n")
        self.check_build("s/a_cs.hlsl")

    def test_a_link_into_a_folder_that_cannot_be_entered(self):
        self.write("vendor/fx/b_cs.hlsl", hlsl("2"))
        self.link("s/fx", "../vendor/fx")
        self.settle()
        self.forbid("vendor")
        self.assertIn("cannot list the folder 's/fx'", self.kiln("build", status=1))

    def test_a_source_that_a_list_names(self):
        self.write("kiln.ini", "[shader s]\nsource = {s,t}/a_cs.hlsl\n")
        self.write("t/a_cs.hlsl", hlsl("2"))
        self.forbid("t")
        self.assertIn("cannot read 't/a_cs.hlsl': permission denied", self.kiln("build", status=1))

    def test_an_include_folder_is_not_passed_over(self):
        self.write("s/a_cs.hlsl", hlsl("V", "#include <v.h>"))
        self.write("late/v.h", "#define V 5\n")
        self.check_result(5)
        self.write("early/v.h", "#define V 6\n")
        for path in "early/v.h", "early":
            self.forbid(path)
            self.assertIn("cannot read 'early/v.h': permission denied", self.kiln("build", status=1))
            self.forbid(path, 0o755)
        self.check_result(6)

    def test_a_folder_that_is_searched_for_another_letter_case(self):
        self.write("s/a_cs.hlsl", hlsl("V", "#include <V.h>"))
        self.write("late/v.h", "#define V 5\n")
        (self.root / "early").mkdir()
        self.check_result(5)
        self.forbid("early", 0o111)
        self.assertIn("cannot list the folder 'early'", self.kiln("build", status=1))


if __name__ == "__main__":
    unittest.main()
