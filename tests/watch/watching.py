"""Programs that print an event a line, and a project with a watcher in it."""

from __future__ import annotations

import json
import os
import queue
import signal
import subprocess
import sys
import threading
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import KILN, ProjectTest  # noqa: E402

PROBE = os.environ.get("RELOAD_PROBE", str(Path(KILN).parents[1] / "tests/watch/reload_probe"))
SOCKET = "build/shaders/.kiln/watch.sock"
PATIENCE = int(os.environ.get("PATIENCE", 60))


class Speaker:
    """A line that is not JSON becomes {"event": "text", "text": LINE}."""

    def __init__(self, command: list[str], folder: Path, environment: dict) -> None:
        self.process = subprocess.Popen(command, cwd=folder, env=environment, stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.lines: queue.Queue = queue.Queue()
        self.heard: list[dict] = []
        threading.Thread(target=self.listen, daemon=True).start()

    def listen(self) -> None:
        with self.process.stdout as lines:
            for line in lines:
                self.lines.put(json.loads(line) if line.startswith("{") else {"event": "text", "text": line.rstrip()})
        self.lines.put(None)

    def until(self, event: str, starting: str = "", **members) -> dict:
        while True:
            try:
                heard = self.lines.get(timeout=PATIENCE)
            except queue.Empty:
                heard = None
            if heard is None:
                raise AssertionError(f"no {event} {starting}{members} after {[str(each)[:300] for each in self.heard[-8:]]}")
            self.heard.append(heard)
            if {"event": event, **members}.items() <= heard.items() and heard.get("text", "").startswith(starting):
                return heard

    def end(self, number: int = signal.SIGINT) -> int:
        self.process.send_signal(number)
        self.process.stdin.close()
        return self.process.wait(PATIENCE)


def save_by_renaming(file: Path, content: str) -> None:
    temporary = file.with_name(file.name + ".new")
    temporary.write_text(content)
    temporary.rename(file)


class WatchTest(ProjectTest):
    def speaker(self, *command: str) -> Speaker:
        speaker = Speaker(list(command), self.root, self.environment)
        self.addCleanup(speaker.end, signal.SIGKILL)
        return speaker

    def watch(self, *words: str) -> Speaker:
        watcher = self.speaker(KILN, "watch", "--json", *words)
        watcher.until("ready")
        return watcher
