"""The limits of docs/limits.md on messages and documents."""

import subprocess
import unittest

from client import Refusal
from editor_test import KILN, EditorTest

LIMIT = 16 << 20
SMALL = "static float value;"


class LimitsTest(EditorTest):
    def warning(self) -> str:
        while (message := self.client.receive()).get("method") != "window/showMessage":
            pass
        return message["params"]["message"]

    def knows(self, name: str) -> bool:
        return self.client.request("textDocument/hover", {"textDocument": {"uri": self.client.uri(name)},
                                                          "position": {"line": 0, "character": 14}}) is not None

    def test_a_header_without_an_end(self) -> None:
        done = subprocess.run([KILN, "lsp"], input="Content-Length: 1\n" * 100000, capture_output=True, text=True, timeout=30)
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("limit of 4096 bytes", done.stderr)

    def test_a_large_document_is_passed_over(self) -> None:
        client = self.start({"a.hlsl": SMALL}, "a.hlsl")
        client.open("within.hlsl", SMALL.ljust(LIMIT - 1000))
        self.assertTrue(self.knows("within.hlsl"))
        client.open("past.hlsl", SMALL.ljust(LIMIT))
        self.assertIn("a document, which is larger than the limit of 16 MiB", self.warning())
        client.replace("within.hlsl", ";", ";" + " " * 2000)
        self.assertIn("within.hlsl, which is larger than the limit of 16 MiB", self.warning())
        self.assertEqual([self.knows(name) for name in ("a.hlsl", "within.hlsl", "past.hlsl")], [True, False, False])

    def test_no_answer_comes_from_a_text_that_has_missed_an_edit(self) -> None:
        client = self.start({"a.hlsl": SMALL}, "a.hlsl")
        client.replace("a.hlsl", ";", " " * LIMIT)
        self.assertIn("open them again", self.warning())
        self.assertFalse(self.knows("a.hlsl"))
        client.open("a.hlsl")
        self.assertTrue(self.knows("a.hlsl"))

    def test_deep_json(self) -> None:
        client = self.start({})
        client.send_bytes(b'{"id": 0, "method": "x", "params": ' + b"[" * 100000 + b"]" * 100000 + b"}")
        with self.assertRaises(Refusal):
            client.answer(None)


if __name__ == "__main__":
    unittest.main()
