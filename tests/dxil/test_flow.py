"""The shapes of DXIL's control flow, in shaders whose results tests/shaders checks.

Where dxil-spirv is in PATH, it must also make valid SPIR-V of each.
"""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from containers import Container, DxilTest

SHADERS = Path(__file__).resolve().parents[1] / "shaders"
NAMES = ["passes/crossing_jumps", "passes/switch_without_exit", "passes/wide_selectors", "passes/returns",
         "passes/guarded_results", "passes/late_exits",
         "language/long_chains", "language/control_flow",
         "direct3d/waves_before_a_break", "direct3d/waves_in_an_inner_loop"]


class Graph:
    """A block's number is its place in the function, so an edge to a number that is no greater is a way back."""

    def __init__(self, listing: str):
        body = re.search(r"^define .*?\n(.*?)^}", listing, re.M | re.S)[1]
        parts = re.split(r"^([\w.]+):.*\n", body, flags=re.M)
        self.code, numbers = parts[::2], {label: number for number, label in enumerate(parts[1::2], 1)}
        self.successors = [{numbers[label] for label in re.findall(r"label %([\w.]+)", code)} for code in self.code]

    def reached(self, start: int, end: int | None = None) -> set[int]:
        """Without a way back, and without `end` and what lies behind it."""
        found = {start} - {end}
        for block in range(start, len(self.code)):
            if block in found:
                found |= {to for to in self.successors[block] if to > block} - {end}
        return found


class Flow(DxilTest):
    def check_switch(self, graph: Graph, header: int):
        cases = graph.successors[header]
        end = min(set.intersection(*(graph.reached(case) for case in cases)))
        bodies = [graph.reached(case, end) for case in cases]
        self.assertEqual(sum(map(len, bodies)), len(set.union(*bodies)), "cases share code")
        for body in bodies:
            self.assertLessEqual({to for block in body for to in graph.successors[block]}, body | {end})

    def check_graph(self, graph: Graph):
        self.assertEqual(graph.reached(0), set(range(len(graph.code))))
        headers = [to for block, successors in enumerate(graph.successors) for to in successors if to <= block]
        self.assertEqual(len(headers), len(set(headers)), "a loop has two ways back")
        for block, code in enumerate(graph.code):
            self.assertNotRegex(code, r"unreachable|switch i64")
            if " switch " in code:
                self.check_switch(graph, block)

    def convert(self, container: bytes):
        with tempfile.NamedTemporaryFile() as source, tempfile.NamedTemporaryFile() as output:
            Path(source.name).write_bytes(container)
            subprocess.run(["dxil-spirv", source.name, "--ssbo-uav", "--ssbo-srv", "--validate", "--output", output.name],
                           check=True, timeout=20)

    def check(self, container: Container):
        self.check_graph(Graph(container.text))
        if shutil.which("dxil-spirv"):
            self.convert(container.whole)

    def test_each_construct_has_one_end(self):
        for name in NAMES:
            for level in ("-O3", "-O0"):
                with self.subTest(name=name, level=level):
                    container = self.compile((SHADERS / f"{name}.hlsl").read_text(), "cs_6_0", level)
                    self.check(container)

    def test_a_discard_leaves_one_construct_at_a_time(self):
        self.check(self.compile_file("a.frag", (SHADERS / "passes/nested_discards.glsl").read_text()))

    def test_results_that_only_one_return_gives_need_no_phis(self):
        source = (SHADERS / "direct3d/waves_after_a_failed_search.hlsl").read_text()
        self.assertIn(" phi ", self.compile(source, "cs_6_0").text)
        container = self.compile(source.replace("WaveActiveCountBits(true)", "3"), "cs_6_0")
        self.assertNotIn(" phi ", container.text)
        self.check(container)

    def test_a_search_in_the_condition_of_a_loop_leaves_it_one_test(self):
        search = (SHADERS / "direct3d/waves_after_a_failed_search.hlsl").read_text().partition("[numthreads")[0]
        container = self.compile(search + """[numthreads(4, 1, 1)] void main(uint lane : SV_GroupIndex) {
            uint4 result = 0, sum = 0;
            for (uint i = 0; i < lane && find(i, result); i++) {
                [branch] if (input[i].z) { sum = result * lane; break; }
            }
            output[lane] = sum;
        }""", "cs_6_0")
        self.assertRegex(container.text, r"(?s)(%\d+) = phi i1 .*br i1 \1,")
        self.check(container)

    def test_three_exits_after_an_inner_loop_become_one(self):
        inner = "for (uint k = 0; k < data[0]; k++) data[1] = k;"
        source = "RWBuffer<uint> data; void fill() { " + inner + """ } [numthreads(1, 1, 1)] void main() {
            for (uint i = 0;; i++) {
                FIRST
                if (data[2]) break;
                if (data[3]) { data[4] = i; break; }
                if (data[5]) break;
            }
        }"""
        for first in (inner, "fill();"):
            graph = Graph(self.compile(source.replace("FIRST", first), "cs_6_0").text)
            self.assertEqual(sum(len(graph.code) - 1 in successors for successors in graph.successors), 1)

    def test_a_continue_that_passes_a_break_meets_it_first(self):
        source = """RWBuffer<uint> data; [numthreads(1, 1, 1)] void main() {
            for (uint i = 0; i < data[0]; i++) {
                if (data[1]) { if (data[2]) break; data[3] = i; } else if (data[4]) continue;
                data[5] = i;
            }
        }"""
        graph = Graph(self.compile(source, "cs_6_0").text)
        exits = [block for block, successors in enumerate(graph.successors) if len(graph.code) - 1 in successors]
        self.assertEqual(len(exits), 2)
        self.assertRegex(graph.code[exits[1]], "phi i1")


if __name__ == "__main__":
    unittest.main()
