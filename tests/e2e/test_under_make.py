"""Make runs a recipe that starts with + even when it is asked to run none."""

import unittest

from harness import KILN, ProjectTest, assembly


class UnderMake(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("a.spvasm", assembly())
        self.write("kiln.ini", "[shader a]\nsource = a.spvasm\n")
        self.write("Makefile", f".PHONY: build pack clean\nbuild:\n\t+{KILN} build --spare-cores\n"
                               f"pack:\n\t+{KILN} pack -o a.kiln\nclean:\n\t+{KILN} clean\n"
                               "ninja:\n\t+ninja -C build/shaders\n")

    def test_a_dry_run_changes_nothing(self):
        for flags, status in (("-n", 0), ("-kn -j2 pack", 0), ("-t", 0), ("-q", 1)):
            self.run_program("make", *flags.split(), status=status)
        self.assertEqual({file.name for file in self.root.iterdir()}, {"a.spvasm", "kiln.ini", "Makefile"})
        self.run_program("make")
        self.run_program("make", "--dry-run", "clean")
        self.assertTrue(self.outputs())

    def test_a_dry_run_of_ninja_changes_nothing(self):
        self.write("kiln.ini", "[shader a]\nsource = a.spvasm\nbundle = all\n")
        self.kiln("build")
        before = self.outputs(), self.read("build/shaders/all.kiln")
        self.write("a.spvasm", assembly(2))
        for flags, status in (("-n", 0), ("-t", 0), ("-q", 1)):
            self.run_program("make", flags, "ninja", status=status)
            self.assertEqual((self.outputs(), self.read("build/shaders/all.kiln")), before)
        self.run_program("make", "ninja")
        self.assertNotEqual(self.read("build/shaders/all.kiln"), before[1])
        self.assertIn("nothing to do", self.kiln("build"))

    def test_other_words_with_those_letters_are_no_dry_run(self):
        for flags in ("--no-print-directory", "name=n", "-j2 -I nt"):
            self.start_afresh()
            self.assertIn("1 compiled", self.run_program("make", *flags.split()))
        self.start_afresh()
        self.environment.update(MAKEFLAGS="n", MAKELEVEL="")  # with no Make above
        self.assertIn("1 compiled", self.kiln("build"))


if __name__ == "__main__":
    unittest.main()
