"""Binding tables in files and macros, as inputs of a build."""

import json
import unittest

from harness import ProjectTest

SOURCE = "RWBuffer<uint> data; [numthreads(1, 1, 1)] void main() { data[0] = 1; }\n"
MANIFEST = "[project]\ntargets = dxil\n[shader fill]\nsource = fill_cs.hlsl\n"
HEADINGS = "ResourceName, Binding, Space\r\n\r\n"


class BindingTables(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("fill_cs.hlsl", SOURCE)

    def registers(self) -> list[tuple[int, int]]:
        self.kiln("build")
        resources = [json.loads(self.read(job["reflection"]))["resources"][0] for job in self.jobs()]
        return [(resource["binding"], resource["set"]) for resource in resources]

    def test_an_edit_to_the_file_rebuilds(self):
        self.write("kiln.ini", MANIFEST + "binding_table = table.csv\n")
        self.assertIn("there is no binding table 'table.csv'", self.kiln("build", status=1))
        self.write("table.csv", HEADINGS + '  "data" , u3, 2,\r\n')
        self.assertEqual(self.registers(), [(3, 2)])
        self.write("table.csv", HEADINGS + "data, u4, 1")
        self.assertEqual(self.registers(), [(4, 1)])

    def test_jobs_that_differ_only_in_the_macro_are_not_equal(self):
        self.write("fill_cs.hlsl", "#define TABLE ResourceName, Binding, Space; data, u1, SPACE\n" + SOURCE)
        self.write("kiln.ini", MANIFEST + "binding_table_define = TABLE\noption.SPACE = 5, 6\n")
        self.assertEqual(self.registers(), [(1, 5), (1, 6)])

    def test_a_mistake_has_its_place_in_the_file(self):
        words = ("dxc", "-T", "cs_6_0", "fill_cs.hlsl", "-Fo", "out", "-import-binding-table", "table.csv")
        for row, message in (("data, u1, one", "3:11: error: in the binding table, 'one' is not the number of a space"),
                             ('"data, u1, 0', "3:1: error: in the binding table, quotes must enclose a whole cell"),
                             ('data, "u"1, 0', "3:7: error: in the binding table, quotes must enclose a whole cell")):
            self.write("table.csv", HEADINGS + row)
            self.assertIn("table.csv:" + message, self.kiln(*words, status=1))

    def test_vulkan_ignores_the_table(self):
        self.kiln("dxc", "-T", "cs_6_0", "-spirv", "fill_cs.hlsl", "-Fo", "a.spv", "-binding-table-define", "MISSING")
        self.assertIn("Binding 0", self.disassembly("a.spv"))


if __name__ == "__main__":
    unittest.main()
