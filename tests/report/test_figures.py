"""The report's times and bytes, and the file that it writes."""

from __future__ import annotations

import json
import re
import shutil
import unittest

from reports import PAGE, ReportTest, glsl, hlsl, two_stages


class FiguresTest(ReportTest):
    def slow_command(self, name: str) -> None:
        """It logs each run, and how long that took."""
        self.write(name, '#!/bin/sh\nstart=$(date +%s%N)\nsleep 0.3\ncp "$1" "$2"\n'
                         f'echo $(($(date +%s%N) - start)) >> "{self.scratch}/runs"\n').chmod(0o755)

    def time_of_workers(self) -> int:
        """Builds, and adds up the nanoseconds that the jobs took."""
        events = [json.loads(line) for line in self.kiln("build", "--json", "-j1").splitlines()]
        return 1000 * sum(event.get("microseconds", 0) + 1 for event in events)

    def test_time_is_the_same_however_a_job_was_built(self) -> None:
        """Eight jobs on two targets of commands, one after the other, come to four runs."""
        self.slow_command("slow")
        self.write("a_cs.hlsl", hlsl("A + (B > 7)"))
        self.write("kiln.ini", "[project]\ntargets = first, second\n[shader a]\nsource = a_cs.hlsl\noption.A = 0, 1\noption.B = 0, 1\n"
                               "[target first]\ninput = vulkan1.2\ncompiler = ./slow {source} {output}\nextension = .a\n"
                               "[target second]\ninput = first\ncompiler = ./slow {source} {output}\nextension = .b\n")
        spent = self.time_of_workers()
        runs = [int(line) for line in (self.scratch / "runs").read_text().split()]
        cold = self.report()
        self.assertTrue(sum(runs) < sum(job.nanoseconds for job in cold["jobs"]) <= spent, (runs, cold["jobs"], spent))
        self.assertEqual(self.report()["jobs"], cold["jobs"])
        shutil.rmtree(self.root / "build")
        spent_again = self.time_of_workers()
        cached = self.report()
        self.assertEqual(len((self.scratch / "runs").read_text().split()), 4)
        self.assertTrue(sum(runs) < sum(job.nanoseconds for job in cached["jobs"]) <= spent + spent_again)
        self.assertLessEqual(cold["options"][1]["offers"][0]["nanoseconds"], spent - sum(runs))  # the runs are still needed

    def test_jobs_that_share_a_compile_split_its_time(self) -> None:
        self.write("a_cs.hlsl", hlsl("f0(results[1])", "".join(f"uint f{i}(uint x) {{ return x * {i} + 1; }}\n" for i in range(20000))))
        self.write("kiln.ini", "[shader a]\nsource = a_cs.hlsl\noption.UNUSED = " + ", ".join(map(str, range(20))))
        spent = self.time_of_workers()
        total = sum(job.nanoseconds for job in self.report()["jobs"])
        self.assertTrue(0.5 * spent < total <= spent, (total, spent))

    def bundled_project(self, lines: str) -> None:
        self.write("a.hlsl", two_stages("1", "A"))
        self.write("b.comp", glsl())
        self.write("kiln.ini", f"[shader a]\nsource = a.hlsl\nvertex = vs\nfragment = ps\noption.A = 0, 1, 2\n{lines}\n[shader b]\nsource = b.comp\n")

    def stored_sizes(self, bundle: str) -> dict[str, int]:
        return {name: int(size) for size, name in re.findall(r"(?m)^ *(\d+) .*%.*  (\S+)$", self.kiln("inspect", bundle, "--sizes"))}

    def test_bytes_are_those_of_kiln_pack(self) -> None:
        self.bundled_project("")
        data = self.report()
        self.kiln("pack", "-o", "all.kiln")
        sizes, stored = self.stored_sizes("all.kiln"), [job.stored for job in data["jobs"]]
        self.assertEqual(data["bundles"], [{"path": None, "jobs": 7, "size": len(self.read("all.kiln")), "modules": sizes["modules"],
                                            "reflection": sizes["reflection"]}])
        self.assertEqual((sum(stored[:6]), stored[6]), (sizes["a.hlsl"], sizes["b.comp"]))
        self.assertLessEqual(max(stored[:3]) - min(stored[:3]), 2)
        self.assertEqual([job.module for job in data["jobs"]], [0, 0, 0, 1, 2, 3, 4])
        self.assertEqual([job.size for job in data["jobs"]], [len(self.read(job["output"])) for job in self.jobs()])

    def test_bytes_are_those_of_the_manifests_bundles(self) -> None:
        self.bundled_project("bundle = one, two")
        data = self.report()
        self.assertEqual([(bundle["path"], bundle["size"]) for bundle in data["bundles"]],
                         [(path, len(self.read(path))) for path in ("build/shaders/one.kiln", "build/shaders/two.kiln")])
        self.assertEqual(sum(job.stored for job in data["jobs"]), 2 * self.stored_sizes("build/shaders/one.kiln")["a.hlsl"])
        self.assertEqual(data["jobs"][6].stored, 0)

    def test_headers_are_the_files_that_were_included(self) -> None:
        self.slow_command("slow")
        self.write("second/b.h", "")
        self.write("a_cs.hlsl", hlsl(head='#if A\n#include "b.h"\n#endif'))
        self.write("kiln.ini", "[shader a]\nsource = a_cs.hlsl\ninclude = first, second\noption.A = 0, 1\ntargets = own\n"
                               "[target own]\ninput = vulkan1.2\ncompiler = ./slow {source} {output}\nextension = .a\n")
        data = self.report()
        self.assertEqual([[data["headers"][i] for i in data["includes"][job.includes]] for job in data["jobs"]], [[], ["second/b.h"]])

    def test_without_a_driver(self) -> None:
        self.bundled_project("")
        self.environment.update(VK_DRIVER_FILES=str(self.scratch / "none.json"), VK_ICD_FILENAMES=str(self.scratch / "none.json"))
        data = self.report(gpu=None)
        self.assertIn(f"warning: GPU costs were not measured: {data['gpuMistake']}", self.messages)
        self.assertEqual(data["costs"], [{}])
        self.assertIn("error: GPU costs were not measured", self.kiln("report", "--gpu", "no-such-gpu", status=1))

    def test_it_replaces_only_a_report(self) -> None:
        self.bundled_project("")
        self.write("index.html", "<!DOCTYPE html>\nmine")
        self.write(PAGE, "mine")
        (self.root / "link.html").symlink_to("a.hlsl")
        self.kiln("build")
        for path in "a.hlsl", "link.html", "kiln.ini", "index.html", self.jobs()[0]["output"], PAGE:
            content = self.read(path)
            self.kiln("report", "--gpu", "none", *([] if path == PAGE else ["-o", path]), status=1)
            self.assertEqual(self.read(path), content)
        self.kiln("clean")
        self.assertEqual(self.read(PAGE), b"mine")
        for _ in range(2):
            self.assertIn("pages/r.html", self.kiln("report", "--gpu", "none", "-o", "pages/r.html"))

    def test_clean_removes_the_usual_page(self) -> None:
        self.bundled_project("")
        self.report()
        self.kiln("clean")
        self.assertFalse((self.root / "build/shaders").exists())

    def test_a_wildcard_passes_over_a_report(self) -> None:
        self.write("shaders/a", hlsl())
        self.write("kiln.ini", "[shader a]\nsource = shaders/*\nlanguage = hlsl\nstage = compute\n")
        self.kiln("report", "--gpu", "none", "-o", "shaders/report.html")
        self.assertEqual(len(self.jobs()), 1)

    def test_a_failed_build_leaves_the_page(self) -> None:
        self.bundled_project("")
        self.report()
        page = self.read(PAGE)
        self.write("b.comp", glsl("nothing"))
        self.kiln("report", "--gpu", "none", status=1)
        self.assertEqual(self.read(PAGE), page)


if __name__ == "__main__":
    unittest.main()
