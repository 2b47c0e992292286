"""References and renames, across sources and permutations."""

import re
import unittest

from client import Refusal, offset
from editor_test import EditorTest, compute

MANIFEST = "[shader all]\nsource = *_cs.hlsl\noption.FOG = 0, 1\n"
FILES = {"kiln.ini": MANIFEST,
         "common.hlsli": "float gain(float x) { return x; }\nint gain(int x) { return x; }\n#define BOOST gain(2.5f)\n",
         "a_cs.hlsl": compute("results[0] = gain(1.5f) + gain(1); // gain", '#include "common.hlsli"'),
         "b_cs.hlsl": compute("#if FOG\n    results[0] = BOOST * gain(0.5f);\n#endif", '#include "common.hlsli"'),
         "c_cs.hlsl": compute("float gain = 1; results[0] = gain;")}


class RenameTest(EditorTest):
    def renamed(self, name: str, marked: str, new: str = "NEW") -> dict[str, str]:
        texts = {}
        for uri, edits in self.client.ask("rename", name, marked, newName=new)["changes"].items():
            text = self.text_of(self.name_of(uri))
            for edit in reversed(edits):
                text = text[:offset(text, edit["range"]["start"])] + edit["newText"] + text[offset(text, edit["range"]["end"]):]
            texts[self.name_of(uri)] = text
        return texts

    def load(self, head: str, body: str) -> str:
        """Each `name` in backticks is one that must be renamed, and the cursor is in the first."""
        marked = compute(body, head)
        if hasattr(self, "client"):
            self.client.close("a_cs.hlsl")
        else:
            self.start({"kiln.ini": MANIFEST, "a_cs.hlsl": ""})
        self.client.open("a_cs.hlsl", marked.replace("`", ""))
        return marked.replace("`", "|", 1).replace("`", "")

    def test_references(self) -> None:
        client = self.start(FILES, "a_cs.hlsl")
        uses = ["a_cs.hlsl:4 gain", "b_cs.hlsl:5 gain", "common.hlsli:3 gain"]
        for declarations in ([], ["common.hlsli:1 gain"]):
            found = client.ask("references", "a_cs.hlsl", "= ga|in", context={"includeDeclaration": bool(declarations)})
            self.assertCountEqual(map(self.place, found), uses + declarations)
        self.assertEqual(len(client.ask("documentHighlight", "a_cs.hlsl", "> res|ults")), 2)
        client.open("b_cs.hlsl")
        self.assertCountEqual(map(self.place, client.ask("references", "b_cs.hlsl", "* ga|in", context={})), uses)

    def test_a_rename_reaches_closed_files_and_other_permutations(self) -> None:
        self.start(FILES, "a_cs.hlsl")
        self.assertEqual(self.covered("a_cs.hlsl", self.client.ask("prepareRename", "a_cs.hlsl", "= ga|in")), "gain")
        self.assertEqual(self.renamed("a_cs.hlsl", "= ga|in"),
                         {name: re.sub(r"gain(?=\((float|\d\.))", "NEW", FILES[name]) for name in ("a_cs.hlsl", "b_cs.hlsl", "common.hlsli")})
        self.assertEqual(self.problems("a_cs.hlsl"), [])

    def test_right_renames(self) -> None:
        for head, body in [
            ("", "float `x` = 1; { float x = 2; results[0] = x; } float2 v = `x`; results[1] = v.x + `x`;"),
            ("struct A { float `x`; float get() { return `x`; } }; struct B { float x; }; struct C : A {};", "A a = {1}; B b = {2}; C c = {3}; results[0] = a.`x` + b.x + c.`x` + a.get().x;"),
            ("float `f`(float a);\nfloat g() { return `f`(1); }\nfloat `f`(float a) { return a; }", "results[0] = `f`(2) + g();"),
            ("struct `S`;\nstruct `S` { static float get(); };\nfloat `S`::get() { return 1; }", "`S` s; results[0] = `S`::get();"),
            ("struct S { float `get`(); };\nfloat S::`get`() { return 1; }", "S s; results[0] = s.`get`();"),
            ("namespace `n` { static float a; }\nnamespace `n` { static float b; }\nusing namespace `n`;", "results[0] = `n`::a + b;"),
            ("cbuffer C { float `speed`; };\n#define FAST (`speed` * 2)\n#define TWO(speed) (speed * 2)", "results[0] = FAST + TWO(`speed`);"),
            ("#if FOG\nstatic float `d`;\n#else\nstatic int `d`;\n#endif", "results[0] = `d`;"),
            ("#if FOG\n#define `N` 1\n#endif\n#ifndef `N`\n#define `N` 2\n#endif", "results[0] = `N`;\n#undef `N`"),
            ("struct A { float `x`; }; struct B { float `x`; };\ntemplate <typename T> float get(T t) { return t.`x`; }", "A a = {1}; B b = {1}; results[0] = get(a) + get(b) + b.`x`;"),
            ("template <typename T> T `twice`(T t) { return t + t; }", "results[0] = `twice`(1.5f) + `twice`<int>(1);"),
            ("template <typename T> struct `Box` { T held; };", "`Box`<float> box = {1}; results[0] = box.held;"),
            ("interface I { float `get`(); }; class C : I { float `get`() { return 1; } };", "C c; results[0] = c.`get`();"),
            ("enum E { `ONE` = 1 }; typedef float real;", "results[0] = `ONE` + E::`ONE`;"),
            ("float f(float `a`) { return `a`; }\nfloat g(float a) {\n#if 0\na = 1;\n#endif\nreturn a; }", "/* 😀 */ results[0] = f(1);"),
        ]:
            with self.subTest(head=head, body=body):
                marked = self.load(head, body)
                self.assertEqual(self.renamed("a_cs.hlsl", marked), {"a_cs.hlsl": re.sub(r"`\w+`", "NEW", compute(body, head))})

    def test_refusals(self) -> None:
        for head, body, new, reason in [
            ("static float `a`;", "float b = 1; results[0] = a + b;", "b", "another meaning"),
            ("static float b;", "float `a` = 1; results[0] = a + b;", "b", "another meaning"),
            ("static float `a`;\n#if FOG\nstatic float b;\n#endif", "", "b", "FOG=1.*an error"),
            ("static float `a`;\n#define b", "results[0] = a;", "b", "another meaning"),
            ("float `f`(float x) { return 1; }", "results[0] = f(1.5f);", "sin", "another meaning"),
            ("float `f`(float x) { return 1; }\nfloat g(int x) { return 2; }", "results[0] = f(1);", "g", "another meaning"),
            ("static float `a`;", "#ifdef NEVER\n    a = 1;\n#endif", "b", "a_cs.hlsl:5 has the name"),
            ("static float `a`;\ntemplate <typename T> T f() { return a; }", "", "b", "a_cs.hlsl:2 has the name"),
            ("static float `a1`;\n#define A(n) a##n", "results[0] = A(1);", "b", "##"),
            ("template <typename T> `T` f(T t) { return t; }", "results[0] = f(1);", "U", "parameter list"),
            ('void `f`() {}\nstatic const string s = "f";', "", "b", "in a string"),
            ("static float `a`;", "#if FOG\n    oops(a);\n#endif", "b", "has errors"),
            ("#if `FOG`\n#endif", "", "MIST", "settings"),
            ("void `main`();", "", "b", "entry point"),
            ("float `f`(float x) { return x; }", "results[0] = f(1);", "main", "'main' is an entry point"),
            ("#define `A` 1", "results[0] = A;", "FOG", "'FOG' is an entry point, or in the settings"),
            ("#define B 2\n#define `A` 1", "results[0] = A;", "B", "already defines or tests"),
            ("#define `A` 1\n#ifdef B\n#pragma pack_matrix(row_major)\n#endif", "results[0] = A;", "B", "already defines or tests"),
            ("", "results[0] = `sin`(1);", "b", "built in"),
            ("static float `a`;", "", "float3", "reserved"), ("static float `a`;", "", "for", "reserved"),
            ("static float `a`;", "", "2b", "not a name"), ("static float `a`;", "", "b c", "not a name"), ("static float `a`;", "", "", "not a name"),
        ]:
            with self.subTest(head=head, body=body, new=new):
                marked = self.load(head, body)
                with self.assertRaisesRegex(Refusal, reason):
                    self.renamed("a_cs.hlsl", marked, new)

    def test_a_header_that_glsl_uses_too_is_refused(self) -> None:
        self.start({**FILES, "kiln.ini": MANIFEST + "source = d.comp\n", "d.comp": '#version 450\n#include "common.hlsli"\nvoid main() { gain(1.0); }\n'}, "a_cs.hlsl")
        with self.assertRaisesRegex(Refusal, "d.comp:3"):
            self.renamed("a_cs.hlsl", "= ga|in")

    def test_with_no_manifest_a_header_is_refused(self) -> None:
        self.start({name: text for name, text in FILES.items() if name != "kiln.ini"}, "a_cs.hlsl")
        self.assertEqual(list(self.renamed("a_cs.hlsl", "> res|ults")), ["a_cs.hlsl"])
        with self.assertRaisesRegex(Refusal, "which files include"):
            self.renamed("a_cs.hlsl", "+ ga|in")


if __name__ == "__main__":
    unittest.main()
