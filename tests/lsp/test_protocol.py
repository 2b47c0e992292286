"""The server keeps to the protocol, and outlives any message and any text."""

import json
import os
import random
import signal
import subprocess
import unittest
from pathlib import Path

from client import Refusal, position
from editor_test import KILN, EditorTest, compute
from test_names import FILES, HEADER, SOURCE

QUESTIONS = ["hover", "definition", "completion", "signatureHelp", "documentSymbol", "semanticTokens/full", "documentHighlight", "references",
             "prepareRename", "rename"]


class ProtocolTest(EditorTest):
    def code_of(self, number: object) -> int:
        with self.assertRaises(Refusal) as caught:
            self.client.answer(number)
        return caught.exception.code

    def test_the_end_of_the_input_ends_it(self) -> None:
        body = json.dumps({"id": "a", "method": "shutdown"})
        done = subprocess.run([KILN, "lsp", "--stdio"], input=f"content-length: {len(body)}\r\nContent-Type: x\r\n\r\n{body}Content-Length: 99\r\n\r\n{{",
                              capture_output=True, text=True, timeout=30, cwd=self.root)
        self.assertEqual(done.returncode, 1)
        self.assertIn('"id":"a","error":{"code":-32002', done.stdout)

    def test_wrong_messages_get_errors(self) -> None:
        client = self.start({"a.hlsl": "float a;"}, "a.hlsl")
        for body in (b"{", b"", b"[1]", b"\xff"):
            client.send_bytes(body)
            self.assertEqual(self.code_of(None), -32700)
        client.send({"id": "x", "method": "textDocument/nothing"}, {"id": 7})
        self.assertEqual((self.code_of("x"), self.code_of(7)), (-32601, -32600))
        for parameters in (None, 3, {"textDocument": 1}, {"textDocument": {"uri": client.uri("a.hlsl")}, "position": {"line": -1, "character": 2 ** 40},
                                                          "contentChanges": [3, {"range": {"end": {"line": 2 ** 33}}}]}):
            for method in ("didChange", "didSave", "didOpen"):
                client.notify(f"textDocument/{method}", parameters)
            self.assertIsNone(client.request("textDocument/hover", parameters))
            with self.assertRaises(Refusal):
                client.request("workspace/executeCommand", parameters)

    def test_stale_work_is_dropped(self) -> None:
        client = self.start({"kiln.ini": "[shader a]\nsource = a_cs.hlsl\noption.{A,B,C,D,E,F,G,H,I,J,K,L,M,N} = 0, 1\n", "a_cs.hlsl": compute()}, "a_cs.hlsl")
        rename = {"method": "textDocument/rename", "params": {**client.at("a_cs.hlsl", "res|ults"), "newName": "b"}}
        client.send({"id": "one", **rename}, {"method": "$/cancelRequest", "params": {"id": "one"}})
        self.assertEqual(self.code_of("one"), -32800)
        client.send({"id": "two", **rename}, client.edit_message("a_cs.hlsl", 0, 0, " "))
        self.assertEqual(self.code_of("two"), -32801)

    def test_bytes_that_are_no_text_keep_their_places(self) -> None:
        client = self.start({})
        client.open("a.hlsl", "/* \ud800 \\ud800 \udc00 😀 */ static float a = 1;")
        client.send_bytes(json.dumps(client.edit_message("a.hlsl", 3, 3, "@")).encode().replace(b"@", b"\xe9"))
        client.replace("a.hlsl", "1;", "one;")
        self.assertEqual(client.diagnostics("a.hlsl")[0]["range"]["start"], position(client.texts["a.hlsl"], client.texts["a.hlsl"].index("one")))
        client.replace("a.hlsl", "one", "\0")
        self.assertIn("NUL", client.diagnostics("a.hlsl")[0]["message"])

    def ask_everything(self, name: str, offset: int) -> None:
        for question in QUESTIONS:
            try:
                self.client.request(f"textDocument/{question}", {"textDocument": {"uri": self.client.uri(name)}, "newName": "other",
                                                                 "position": position(self.client.texts[name], offset)})
            except Refusal as refusal:
                self.assertIn("Cannot rename", str(refusal))

    def test_every_prefix(self) -> None:
        client = self.start(FILES)
        for name, text in (("sky_ps.hlsl", SOURCE), ("lib/light.hlsli", HEADER)):
            client.open(name, "")
            for i, character in enumerate(text):
                client.send(client.edit_message(name, i, i, character))
                self.ask_everything(name, i + 1)
        self.assertEqual([each for each in client.diagnostics("sky_ps.hlsl") if each["severity"] == 1], [])

    def test_random_edits(self) -> None:
        client, chance = self.start(FILES, "sky_ps.hlsl", "lib/light.hlsli", "kiln.ini"), random.Random(int(os.environ.get("SEED", 1)))
        for _ in range(int(os.environ.get("EDITS", 300))):
            name = chance.choice(["sky_ps.hlsl", "lib/light.hlsli"] * 4 + ["kiln.ini"])
            text, at = client.texts[name], chance.randrange(len(FILES[name]))
            new = chance.choice(["", "\0", "\r", "😀", "/*", '"', "\\\n", "#if 0\n", "{", "}", "::", ".", "<", FILES[name][at:at + chance.randrange(30)]])
            begin = chance.randrange(len(text) + 1)
            client.send(client.edit_message(name, begin, min(begin + chance.randrange(8), len(text)), new))
            self.ask_everything(name, chance.choice([begin, chance.randrange(len(client.texts[name]) + 1)]))
            if chance.random() < 0.3:
                client.close(name)
                client.open(name)
        client.settle()

    def test_the_end_of_the_worker_is_survived(self) -> None:
        client = self.start({"a.frag": "#version 450\nvoid main() {}\n"}, "a.frag")
        self.assertEqual(self.problems("a.frag"), [])
        worker, = Path(f"/proc/{client.process.pid}/task/{client.process.pid}/children").read_text().split()
        os.kill(int(worker), signal.SIGSTOP)
        client.replace("a.frag", "{}", "{ }")
        client.wait_until(lambda: client.contexts[client.uri("a.frag")]["version"] == 2)
        client.request("textDocument/hover", {})
        os.kill(int(worker), signal.SIGKILL)
        self.assertIn("crashed", self.problems("a.frag")[0][1])
        client.replace("a.frag", "{ }", "{ oops; }")
        self.assertIn("oops", self.problems("a.frag")[0][1])


if __name__ == "__main__":
    unittest.main()
