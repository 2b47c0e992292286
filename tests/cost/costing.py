"""A project that is measured with Mesa's RADV, which needs no GPU, or with fake_vulkan.c."""

from __future__ import annotations

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "watch"))
from watching import KILN, WatchTest  # noqa: E402

SHADERS = Path(__file__).resolve().parent / "shaders"
STATISTICS = "VK_KHR_pipeline_executable_properties"
FIGURES = "registers scalar_registers spills scratch shared_memory occupancy instructions code_size".split()


def busy(count: str | int = "COUNT", entry: str = "main") -> str:
    """A compute shader that keeps `count` vectors alive through a loop."""
    return f"""RWStructuredBuffer<float4> data;
[numthreads(64, 1, 1)] void {entry}(uint id : SV_DispatchThreadID) {{
    float4 live[{count}];
    [unroll] for (int i = 0; i < {count}; i++) live[i] = data[id + i];
    [loop] for (int turn = 0; turn < data[0].x; turn++)
        [unroll] for (int j = 0; j < {count}; j++) live[j] = live[j] * live[(j + 1) % {count}] + 1;
    [unroll] for (int k = 0; k < {count}; k++) data[id + k] = live[k];
}}
"""


class CostTest(WatchTest):
    def setUp(self) -> None:
        super().setUp()
        self.environment = {name: value for name, value in self.environment.items() if not name.startswith("RADV_")}
        self.gpu = ["--gpu", "vangogh"]
        self.environment["LSAN_OPTIONS"] = "detect_leaks=0"  # RADV has one

    def use_fake_driver(self, **settings: str) -> None:
        self.fake = self.scratch / "fake"
        self.fake.mkdir(exist_ok=True)
        self.gpu = []
        self.environment.pop("LSAN_OPTIONS", None)
        usual = {"gpus": "D", "extensions": STATISTICS, "features": "", "statistics": "VGPRs=8", "folder": str(self.fake)}
        self.environment.update({f"FAKE_{name.upper()}": value for name, value in {**usual, **settings}.items()},
                                LD_LIBRARY_PATH=str(Path(KILN).parents[1] / "tests/cost/fake"))

    def cost(self, *words: str, status: int = 0) -> str:
        return self.kiln("cost", *self.gpu, *words, status=status)

    def costs(self, *words: str, status: int = 0) -> list[dict]:
        return [json.loads(line) for line in self.cost("--json", *words, status=status).splitlines() if line.startswith("{")]

    def use_busy_shader(self, counts: str, more: str = "") -> None:
        self.write("busy_cs.hlsl", busy())
        self.write("kiln.ini", f"[shader busy]\nsource = busy_cs.hlsl\noption.COUNT = {counts}\n{more}")

    def use_every_stage(self) -> None:
        for file in SHADERS.iterdir():
            self.write(file.name, file.read_bytes())
