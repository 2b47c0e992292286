"""A headless Chromium, driven by the DevTools protocol over two pipes. It resolves no host's name."""

from __future__ import annotations

import base64
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")


class Browser:
    def __init__(self) -> None:
        self.profile = tempfile.TemporaryDirectory(prefix="kiln-browser-", ignore_cleanup_errors=True)
        flags = ["--headless", "--remote-debugging-pipe", f"--user-data-dir={self.profile.name}", "--disable-gpu",
                 "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
                 "--host-resolver-rules=MAP * ~NOTFOUND", "--disable-dev-shm-usage",
                 "--no-sandbox"]  # which a container cannot give it
        self.process = subprocess.Popen(["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", CHROMIUM, *flags],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.unread, self.events, self.count, self.session = b"", [], 0, {}
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = {"sessionId": self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]}
        for domain in "Page", "Runtime", "Network", "Log":
            self.call(f"{domain}.enable")

    def close(self) -> None:
        self.process.communicate()  # it ends with its pipe
        self.profile.cleanup()

    def receive(self) -> dict:
        while b"\0" not in self.unread:
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            assert more, "the browser has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(text))
        return self.events[-1]

    def call(self, method: str, **parameters) -> dict:
        self.count += 1
        self.process.stdin.write(json.dumps({"id": self.count, "method": method, "params": parameters, **self.session}).encode() + b"\0")
        self.process.stdin.flush()
        while (answer := self.receive()).get("id") != self.count:
            pass
        return answer["result"]

    def seen(self, *methods: str) -> list[dict]:
        return [event["params"] for event in self.events if event.get("method") in methods]

    def open(self, page: Path, scheme: str = "light", width: int = 1360, height: int = 900, scale: float = 1) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=scale, mobile=False)
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.events = []
        self.call("Page.navigate", url=page.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def run(self, expression: str):
        """Gives its value once the next frame has been drawn."""
        answer = self.call("Runtime.evaluate", awaitPromise=True, returnByValue=True, expression=(
            f"(value => new Promise(end => requestAnimationFrame(() => setTimeout(() => end(value)))))({expression})"))
        assert "exceptionDetails" not in answer, answer["exceptionDetails"]
        return answer["result"].get("value")

    def texts(self, selector: str) -> list[str]:
        return self.run(f"[...document.querySelectorAll({json.dumps(selector)})].map(found => found.textContent)")

    def rows(self, selector: str) -> list[list[str]]:
        return self.run(f"[...document.querySelectorAll('{selector} tbody tr')].map(row => [...row.cells].map(cell => cell.textContent))")

    def click(self, selector: str, text: str = "") -> None:
        self.run(f"[...document.querySelectorAll({json.dumps(selector)})].find(found => found.textContent.includes({json.dumps(text)})).click()")

    def enter(self, selector: str, text: str) -> None:
        self.run(f"Object.assign(document.querySelector('{selector}'), {{value: {json.dumps(text)}}}).dispatchEvent(new Event('input'))")

    def problems(self) -> list[dict]:
        return self.seen("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening")

    def screenshot(self) -> bytes:
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
