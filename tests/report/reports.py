"""What the tests of `kiln report` share."""

from __future__ import annotations

import collections
import json
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import KILN, ProjectTest, assembly, clean_environment, glsl, hlsl  # noqa: E402

__all__ = ["KILN", "PAGE", "ReportTest", "assembly", "clean_environment", "glsl", "hlsl", "two_stages"]

PAGE = "build/shaders/kiln-report.html"

Row = collections.namedtuple("Row", "program permutation includes cost module size nanoseconds stored is_needless")


def two_stages(vertex: str, fragment: str) -> str:
    return (f"float4 vs() : SV_Position {{ return {vertex}; }}\n"
            f"float4 ps() : SV_Target {{ return {fragment}; }}\n")


class ReportTest(ProjectTest):
    def report(self, *words: str, gpu: str | None = "none") -> dict:
        """The page's data, with names for the columns of its jobs."""
        self.messages = self.kiln("report", *(["--gpu", gpu] if gpu else []), *words)
        data = json.loads(re.search('<script id="data"[^>]*>([^<]*)</script>', self.read(PAGE).decode())[1])
        return {**data, "jobs": [Row(*row) for row in data["jobs"]]}
