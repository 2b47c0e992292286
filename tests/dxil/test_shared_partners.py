"""A tessellation stage's container depends on the macros that its partner uses."""

import unittest

from containers import DxilTest


class SharedPartners(DxilTest):
    def test_a_value_that_only_the_partner_uses(self):
        self.write("a.tesc", "#version 450\nlayout(vertices = 3) out;\nvoid main() { gl_TessLevelOuter[0] = 1; }\n")
        self.write("a.tese", "#version 450\nlayout(triangles, equal_spacing, WINDING) in;\nvoid main() {}\n")
        self.write("kiln.ini", "[shader a]\nsource = a.tesc\ntargets = dxil\noption.WINDING = cw, ccw")
        self.kiln("build", "-j1")
        self.assertEqual(self.outputs(), self.compiled_alone())
        self.assertEqual(len({data for path, data in self.outputs().items() if path.endswith(".dxil")}), 2)


if __name__ == "__main__":
    unittest.main()
