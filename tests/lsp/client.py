"""An editor's side of the protocol, for the tests and the benchmark."""

from __future__ import annotations

import json
import os
import queue
import subprocess
import threading
from pathlib import Path


class Refusal(Exception):
    def __init__(self, error: dict) -> None:
        super().__init__(error["message"])
        self.code = error["code"]


def position(text: str, offset: int) -> dict:
    start = text.rfind("\n", 0, offset) + 1
    return {"line": text.count("\n", 0, offset), "character": len(text[start:offset].encode("utf-16-le", "surrogatepass")) // 2}


def offset(text: str, place: dict) -> int:
    lines = text.split("\n")
    head = lines[place["line"]].encode("utf-16-le")[:2 * place["character"]].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[:place["line"]]) + len(head)


class Client:
    def __init__(self, kiln: str, root: Path, options: dict | None = None, arguments: tuple = (), seconds: float = 60) -> None:
        self.root, self.seconds = root, seconds
        self.process = subprocess.Popen([kiln, "lsp", *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=root)
        self.incoming: queue.Queue = queue.Queue()
        self.texts: dict[str, str] = {}
        self.versions: dict[str, int] = {}
        self.published: dict[str, dict] = {}
        self.contexts: dict[str, dict] = {}
        self.is_busy, self.last_id = False, 0
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()
        self.capabilities = self.request("initialize", {"rootUri": root.as_uri(), "capabilities": {}, "initializationOptions": {
            "context": True, "status": True, **(options or {})}})["capabilities"]
        self.notify("initialized", {})

    def read(self) -> None:
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            self.incoming.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))
        self.incoming.put(None)

    def send_bytes(self, *bodies: bytes) -> None:
        self.process.stdin.write(b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies))
        self.process.stdin.flush()

    def send(self, *messages: dict) -> None:
        self.send_bytes(*(json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages))

    def notify(self, method: str, parameters: object) -> None:
        self.send({"method": method, "params": parameters})

    def receive(self) -> dict:
        message = self.incoming.get(timeout=self.seconds)
        if message is None:
            raise EOFError(f"the server has ended with {self.process.wait()}")
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
        elif message.get("method") == "kiln/context":
            self.contexts[message["params"]["uri"]] = message["params"]
        elif message.get("method") == "kiln/status":
            self.is_busy = message["params"]["busy"]
        return message

    def answer(self, number: object) -> object:
        while "method" in (message := self.receive()) or message["id"] != number:
            pass
        if "error" in message:
            raise Refusal(message["error"])
        return message["result"]

    def request(self, method: str, parameters: object) -> object:
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": parameters})
        return self.answer(self.last_id)

    def wait_until(self, condition) -> None:
        while not condition():
            self.receive()

    def settle(self) -> None:
        """Waits until all that was sent has been checked in every job."""
        self.request("textDocument/hover", {})
        self.wait_until(lambda: not self.is_busy)

    def uri(self, name: str) -> str:
        return Path(os.path.normpath(self.root / name)).as_uri()

    def open(self, name: str, text: str | None = None, language: str = "hlsl") -> None:
        self.texts[name] = (self.root / name).read_bytes().decode(errors="replace") if text is None else text
        self.versions[name] = 1
        self.notify("textDocument/didOpen", {"textDocument": {"uri": self.uri(name), "languageId": language, "version": 1, "text": self.texts[name]}})

    def close(self, name: str) -> None:
        del self.texts[name]
        self.notify("textDocument/didClose", {"textDocument": {"uri": self.uri(name)}})

    def edit_message(self, name: str, begin: int, end: int, new: str) -> dict:
        text = self.texts[name]
        self.texts[name] = text[:begin] + new + text[end:]
        self.versions[name] += 1
        return {"method": "textDocument/didChange", "params": {
            "textDocument": {"uri": self.uri(name), "version": self.versions[name]},
            "contentChanges": [{"range": {"start": position(text, begin), "end": position(text, end)}, "text": new}]}}

    def replace(self, name: str, old: str, new: str) -> None:
        begin = self.texts[name].index(old)
        self.send(self.edit_message(name, begin, begin + len(old), new))

    def first_diagnostics(self, name: str) -> list[dict]:
        """Those of the latest version, as soon as there are any."""
        self.wait_until(lambda: self.published.get(self.uri(name), {}).get("version") == self.versions[name])
        return self.published[self.uri(name)]["diagnostics"]

    def diagnostics(self, name: str) -> list[dict]:
        self.settle()
        return self.published.get(self.uri(name), {"diagnostics": []})["diagnostics"]

    def at(self, name: str, marked: str) -> dict:
        """The place of the | in a piece of the document."""
        text = self.texts[name]
        return {"textDocument": {"uri": self.uri(name)}, "position": position(text, text.index(marked.replace("|", "", 1)) + marked.index("|"))}

    def ask(self, method: str, name: str, marked: str = "|", **more: object) -> object:
        return self.request(f"textDocument/{method}", {**self.at(name, marked), **more})

    def end(self) -> int:
        if self.process.poll() is None:
            self.request("shutdown", None)
            self.notify("exit", None)
        status = self.process.wait(self.seconds)
        self.reader.join()
        self.process.stdin.close()
        self.process.stdout.close()
        return status
