"""The kills and the edits of tests/faults, with the names that programs have under Wine."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "faults"))
import test_edits  # noqa: E402
import test_kills  # noqa: E402
from model import FIRST_SEED, FULL, KILN, processes_in  # noqa: E402
from wide_model import Link, WideModel  # noqa: E402

PROGRAM = str(Path(KILN).parents[2] / "bin/kiln.exe")
WideModel.CHOICES["outside"] = [text.replace(KILN, PROGRAM) for text in WideModel.CHOICES["outside"]]


def without_symbolic_links(model: WideModel, files=WideModel.files) -> dict:
    """Wine does not show them as links."""
    return {path: Link(content.target, is_hard=True) if isinstance(content, Link) else content
            for path, content in files(model).items() if not isinstance(content, Link) or path.endswith("once.h")}


WideModel.files = without_symbolic_links


def as_on_linux(line: str) -> str:
    if " ninja-check" in line:  # Wine tells Ninja that a killed command has succeeded, so this goes only with Ninja
        return "the check"
    return "kiln worker" if " worker" in line else "ninja " if "ninja.exe" in line else KILN if "kiln.exe" in line else ""


test_kills.processes_in = lambda folder: {process: as_on_linux(line) for process, line in processes_in(folder).items()}
Kills = test_kills.Kills


class Edits(test_edits.Edits):
    def test_builds(self):
        for seed in range(FIRST_SEED, FIRST_SEED + (100 if FULL else 2)):
            with self.subTest(seed=seed):
                self.build_each_step(seed)

    def build_with_a_folder_forbidden(self, expected):
        """Wine's server opens the files, with its own user's rights."""
