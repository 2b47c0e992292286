"""run_suite.py FOLDER/SCRIPT [ARGUMENT...]: runs a script of tests under Wine, without the tests that suites.txt leaves out."""

import faulthandler
import importlib
import os
import signal
import subprocess
import sys
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent


def left_out(suite: str) -> dict[str, str]:
    """Each test or class, and the reason."""
    lines = (HERE / "suites.txt").read_text().split(f"\n{suite}\n")[1].splitlines()
    own = lines[:next((number for number, line in enumerate(lines) if not line.startswith(" ")), None)]
    return dict(line.strip().split(": ", 1) for line in own)


def main(suite: str, *arguments: str) -> None:
    script = HERE.parent / suite
    os.environ["PATH"] = f"{Path(os.environ['KILN']).parent}:{os.environ['PATH']}"
    sys.path[:0] = [str(script.parent), str(HERE.parent / "e2e"), str(HERE.parent / "watch")]
    # Wine turns SIGINT into Ctrl-C. Windows has nothing like SIGTERM.
    subprocess.Popen.terminate = lambda process: process.send_signal(signal.SIGINT)
    faulthandler.dump_traceback_later(500)  # so that a test which hangs has said where, before CTest ends it
    module = importlib.import_module(script.name)
    for name, reason in left_out(suite).items():
        owner, _, member = name.rpartition(".")
        holder = getattr(module, owner) if owner else module
        setattr(holder, member, unittest.skip(reason)(getattr(holder, member)))
    unittest.main(module, argv=[suite, *arguments])


if __name__ == "__main__":
    main(*sys.argv[1:])
