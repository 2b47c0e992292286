"""The page in a browser."""

from __future__ import annotations

import json
import os
import re
import sys
import unittest

from browser import CHROMIUM, Browser
from reports import PAGE, ReportTest, assembly, hlsl, two_stages


def luminance(colour: str) -> float:
    channels = [int(number) / 255 for number in re.findall(r"\d+", colour)[:3]]
    return sum(weight * (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4) for weight, c in zip((0.2126, 0.7152, 0.0722), channels))


class PageTest(ReportTest):
    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, gpu: str = "none") -> dict:
        data = self.report(gpu=gpu)
        self.browser.open(self.root / PAGE)
        return data

    def tearDown(self) -> None:
        self.assertEqual(self.browser.problems(), [])
        requests = [request["request"]["url"] for request in self.browser.seen("Network.requestWillBeSent")]
        self.assertEqual([url for url in requests if not url.startswith("data:")], [(self.root / PAGE).as_uri()])

    def small_project(self) -> None:
        self.write("common.h", "")
        self.write("fog.h", "")
        self.write("lit.hlsl", '#include "common.h"\n#if FOG\n#include "fog.h"\n#endif\n' + two_stages("1", "FOG + 2 * Q"))
        self.write("blur_cs.hlsl", hlsl(head='#include "common.h"'))
        self.write("kiln.ini", "[shader lit]\nsource = lit.hlsl\nvertex = vs\nfragment = ps\noption.FOG = 0, 1\n"
                               "fragment.option.Q = 0, 1, 10\n[shader blur]\nsource = blur_cs.hlsl\n")

    def test_sums(self) -> None:
        self.small_project()
        data, browser = self.show(), self.browser
        self.assertEqual(browser.texts(".tile .note")[0], "2 shaders, 8 distinct modules")
        self.assertEqual(browser.texts("#gpu-note"), ["GPU costs were not measured: the report was made with --gpu none"])
        number, unit = browser.texts(".of-time strong")[0].split()
        self.assertAlmostEqual(float(number) * {"µs": 1e3, "ms": 1e6, "s": 1e9}[unit] / sum(job.nanoseconds for job in data["jobs"]), 1, delta=0.006)
        self.assertCountEqual([row[:3] for row in browser.rows("#breakdown")], [["lit", "8", "7"], ["blur", "1", "1"]])
        browser.click("#breakdown-tabs button", "By stage")
        browser.click("#breakdown th button", "Jobs")
        self.assertEqual([row[:3] for row in browser.rows("#breakdown")], [["fragment", "6", "6"], ["vertex", "2", "1"], ["compute", "1", "1"]])
        self.assertEqual([row[:3] for row in browser.rows("#headers")], [["common.h", "2", "9"], ["fog.h", "1", "4"]])

    def test_options(self) -> None:
        self.small_project()
        self.show()
        self.assertEqual(self.browser.rows("#options")[:2], [["FOG in lit, default 0", "vertex", "1", "1", "0", "changes nothing"],
                                                             ["fragment", "1", "3", "3", "3 of 3 differ"]])
        self.assertEqual(self.browser.texts(".offer .line"), ["fragment.option.FOG = 0, 1"])
        self.assertRegex(self.browser.texts(".offer .note")[0], r"\[shader lit\], in place of the whole declaration of FOG, which starts on line 5. Look-ups stay")
        self.browser.enter("#option-search input", "q")
        self.assertEqual(self.browser.texts("#options tbody .option code"), ["Q"])

    def test_an_option_in_braces_leaves_the_others_there(self) -> None:
        self.write("a.hlsl", two_stages("B", "A + B"))
        self.write("kiln.ini", "[shader a]\nsource = a.hlsl\nvertex = vs\nfragment = ps\noption.{A,B} = 0, 1")
        self.show()
        self.assertIn("Add it to [shader a], and take A out of the braces on line 5.", self.browser.texts(".offer .note")[0])

    def test_a_header_that_is_a_source_too(self) -> None:
        self.write("a_cs.hlsl", hlsl())
        self.write("b_cs.hlsl", '#include "a_cs.hlsl"')
        self.write("kiln.ini", "[shader a]\nsource = *.hlsl")
        self.show()
        self.assertEqual([row[:3] for row in self.browser.rows("#headers")], [["a_cs.hlsl", "2", "2"]])

    def test_sources_and_values_that_change_nothing(self) -> None:
        self.write("a_cs.hlsl", hlsl("X % 2"))
        self.write("b_cs.hlsl", hlsl())
        self.write("kiln.ini", "[shader a]\nsource = *.hlsl\noption.X = 0, 1, 2")
        self.show()
        self.assertEqual([row[-1] for row in self.browser.rows("#options")[:2]], ["1 of 2 differ", "changes nothing"])
        self.assertEqual(self.browser.texts(".offer details > *"), ["Changes nothing in 1 of 2 sources", "b_cs.hlsl"])
        self.assertEqual(self.browser.texts(".of-needless strong"), ["3"])

    def test_gpu_costs_are_those_of_kiln_cost(self) -> None:
        self.write("a_cs.hlsl", hlsl("sum()", "RWStructuredBuffer<float4> data;\nuint sum() {\nfloat4 total = data[0];\n"
                                     "[unroll] for (int i = 1; i <= N; i++) total = sin(total * data[i]) + K;\nreturn dot(total, 1); }"))
        self.write("kiln.ini", "[shader a]\nsource = a_cs.hlsl\ntargets = vulkan1.2, dxil\noption.N = 4, 1, 40\noption.K = 0, 3\n")
        costs = [json.loads(line) for line in self.kiln("cost", "--gpu", "vangogh", "--json").splitlines() if line.startswith("{")]
        instructions = {(cost["options"]["N"], cost["options"]["K"]): cost["instructions"] for cost in costs if cost["target"] != "dxil"}
        data, browser = self.show("vangogh"), self.browser
        self.assertIn(data["driver"], browser.texts("#subtitle")[0])
        self.assertRegex(browser.texts("#gpu-note")[0], "^6 jobs could not be measured.*dxil")
        for row in browser.rows("#options")[:2]:
            mean = sum(instructions[row[-8], k] - instructions["4", k] for k in "03") / 2
            self.assertAlmostEqual(float(row[-4].replace("−", "-")), mean, delta=0.5)
        heights = browser.run("[...document.querySelectorAll('#breakdown tr, #options tr:not(.extra)')].map(row => row.offsetHeight)")
        self.assertLess(max(heights), 45)  # the added columns leave the others room for one line
        for direction in -1, 1:
            browser.click("#jobs th button", "Instructions")
            self.assertEqual([row[9] for row in browser.rows("#jobs")], [str(count) for count in sorted(instructions.values())[::direction]] + 6 * ["–"])

    def test_sorting_and_filtering(self) -> None:
        self.small_project()
        self.show()
        browser = self.browser
        for first in "blur", "lit":
            browser.click("#jobs th button", "Shader")
            self.assertEqual(browser.rows("#jobs")[0][0], first)
        browser.click("#jobs th button", "Copies")
        self.assertEqual([row[8] for row in browser.rows("#jobs")], ["2", "2"] + 7 * ["1"])
        for words, values in ("q=1", ["Q=1", "FOG=1 Q=1"]), ("VERT fog=1", ["FOG=1"]), ("blur_", [""]), ("absent", []):
            browser.enter("#job-search input", words)
            self.assertEqual([row[4] for row in browser.rows("#jobs")], values)
        browser.enter("#job-search input", "")
        for place, text, count in ("#headers", "fog.h", 4), ("#tiles", "of all", 1), ("#options", "10", 2), ("#breakdown", "blur", 1):
            browser.click(f"{place} .link", text)
            self.assertEqual(len(browser.rows("#jobs")), count)
        browser.click(".chip")
        browser.click("#jobs tbody tr", "vertex")
        self.assertEqual(browser.texts("#job-details .name"), ["lit: lit.hlsl (vulkan1.2, vertex vs) FOG=0"])

    def test_only_the_rows_in_view_exist(self) -> None:
        self.write("a_cs.hlsl", hlsl())
        self.write("kiln.ini", "[shader a]\nsource = a_cs.hlsl\noption.N = " + ", ".join(map(str, range(500))))
        self.show()
        self.browser.click("#jobs th button", "Options")
        for top, first in (30 * 100, 100), (10**9, 484):
            self.browser.run(f"document.querySelector('.scroller').scrollTop = {top}")
            self.assertEqual([row[4] for row in self.browser.rows("#jobs")], [f"N={n}" for n in range(first, first + 16)])

    def test_names_stay_text(self) -> None:
        markup, shader = "</script><img src=x onerror=alert(1)><!--", "<img src=x onerror=alert(2)>\u2028&amp; $' `"
        odd = os.fsdecode(b"\xff\xe2\x80\xa8<b>.h")
        self.root = self.root.rename(self.scratch / "<i>\u2029")
        self.write(odd, "")
        self.write(f"{markup}.hlsl", os.fsencode(f'#include "../{odd}"\n' + two_stages("1", "1")))
        self.write("kiln.ini", f'[shader {shader}]\nsource = "{markup}.hlsl"\nvertex = vs\nfragment = ps\n'
                               f'option.X = "/* data */", "/* scripts */{markup}"\n')
        self.show()
        browser = self.browser
        browser.click("#jobs tbody tr")
        browser.click("#headers .link")
        self.assertEqual(browser.texts("img, b, i"), [])
        self.assertEqual(browser.texts("#title"), ["<i>\u2029"])
        self.assertEqual(browser.rows("#headers")[0][0], "\ufffd\u2028<b>.h")
        self.assertEqual({(row[0], row[1], row[4]) for row in browser.rows("#jobs")},
                         {(shader, f"{markup}.hlsl", values) for values in ("", f"X=/* scripts */{markup}")})
        self.assertEqual(browser.texts(".offer .line"), ['option.X = "/* data */"'])

    def test_projects_with_next_to_nothing(self) -> None:
        self.write("a.spvasm", assembly())
        for manifest, count in ("", "0"), ("[shader a]\nsource = a.spvasm", "1"):
            self.write("kiln.ini", manifest)
            self.show()
            self.assertEqual(self.browser.texts(".of-jobs strong"), [count])
            self.assertNotRegex(self.browser.texts("main")[0], "NaN|undefined")
            self.assertEqual(self.browser.problems(), [])

    def test_all_text_has_contrast_in_light_and_dark(self) -> None:
        self.small_project()
        self.report()
        for scheme in "light", "dark":
            self.browser.open(self.root / PAGE, scheme)
            pairs = self.browser.run("""[...document.querySelectorAll("header *, main *")].map(text => {
                let back = text;
                while (getComputedStyle(back).backgroundColor.startsWith("rgba")) back = back.parentElement;
                return text.textContent && [getComputedStyle(text).color, getComputedStyle(back).backgroundColor];
            }).filter(pair => pair)""")
            self.assertEqual(luminance(pairs[0][1]) < 0.5, scheme == "dark")
            for pair in pairs:
                darker, lighter = sorted(map(luminance, pair))
                self.assertGreater((lighter + 0.05) / (darker + 0.05), 4.5, pair)


if __name__ == "__main__":
    if not CHROMIUM:
        print("skipped: there is no chromium")
        sys.exit(77)
    unittest.main()
