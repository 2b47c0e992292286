"""Each limit of docs/limits.md refuses soon, in little memory and by name, and takes what is just within it."""

from __future__ import annotations

import os
import re
import tempfile
import unittest
from pathlib import Path

from running import Run, compile_first, run
from shapes import GROWING, glsl, repeated, shader

DOCUMENTED = (Path(__file__).resolve().parents[2] / "docs/limits.md").read_text().replace(",", "")
FAR = 20000


def headers(depth: int) -> dict[str, str]:
    return {f"{i}.h": f'#include "{i + 1}.h"\n' * (i + 1 < depth) for i in range(depth)}


def options(count: int) -> str:
    return repeated(count, "option.O@ = 0, 1") + "\n"


class LimitsTest(unittest.TestCase):
    def check(self, result: Run, file: str, limit: int, what: str) -> None:
        self.assertEqual(result.status, 1, result.text[:2000])
        self.assertRegex(result.text[:2000], rf"(?m)^(?=.*{file})(?=.*limit).*\b{limit} {re.escape(what)}")
        self.assertRegex(DOCUMENTED, rf"\b{limit}\b")
        self.check_cost(result)

    def check_cost(self, result: Run) -> None:
        if not os.environ.get("KILN_SANITIZE"):
            self.assertLess(result.seconds, 5)
            self.assertLess(result.mebibytes, 2e9 / 2**20)

    def refuses(self, text: str, limit: int, what: str, name: str = "big.hlsl") -> None:
        with self.subTest(what, start=text[:120]):
            self.check(compile_first({name: text}), name, limit, what)

    def accepts(self, text: str) -> None:
        result = compile_first({"big.hlsl": text})
        self.assertEqual(result.status, 0, result.text[:2000])

    def test_file_size(self) -> None:
        self.refuses(" " * (64 << 20) + shader(), 64, "MiB")

    def test_block_size(self) -> None:
        def block(members: str) -> str:
            return glsl(f"layout(binding = 1) buffer L {{ uint first; {members} }};", "first = x;")

        for members in f"vec4 a[{2**28 + 1}]; uint last;", f"vec4 a[2][{2**28 + 1}];", f"vec4 a[{2**28 - 1}];":
            self.refuses(block(members), 4, "GiB", "big.comp")
        within = compile_first({"big.comp": block(f"vec4 a[{2**28 - 2}];")})
        self.assertEqual(within.status, 0, within.text)

    def test_include_depth(self) -> None:
        for name, make in ("big.hlsl", shader), ("big.comp", glsl):
            source = {name: make('#include "0.h"')}
            self.assertEqual(compile_first(source | headers(199)).status, 0)
            self.check(compile_first(source | headers(202)), r"\d+\.h", 200, "includes")

    def test_macro_expansion(self) -> None:
        twice = "#define D(a) a a\n"
        self.refuses(shader(twice, "D(" * 40 + ";" + ")" * 40), 2**23, "tokens")
        self.refuses(glsl(twice, "D(" * 40 + ";" + ")" * 40), 2**23, "tokens", "big.comp")
        spelled = twice + "#define S(a) #a\n#define T(a) S(a)"
        self.refuses(shader(spelled, "T(" + "D(" * 17 + "w" * 100000 + ")" * 18), 2**23, "tokens")
        self.refuses("#if " + "+" * 18_000_000 + "\n#endif\n", 2**23, "tokens")
        self.refuses(shader("#define I(a) a", "I(" * 300 + ";" + ")" * 300), 256, "macro calls")
        self.refuses(f"#define M({repeated(1025, 'p@', ',')})\n", 1024, "parameters of a macro")

    def test_nesting(self) -> None:
        for body in "x = " + "(" * FAR + "x" + ")" * FAR + ";", "{" * FAR + "}" * FAR:
            self.refuses(shader(body=body), 1024, "levels of nesting")
            self.refuses(glsl(body=body), 1024, "levels of nesting", "big.comp")
        self.refuses(shader(body="x = x" + " + x" * FAR + ";"), 2048, "operations")
        self.refuses(glsl(body="x = x" + " + min(x, 1)" * FAR + ";"), 8192, "operations", "big.comp")
        self.accepts(shader(body="x = x" + " + x" * 2000 + ";"))
        self.refuses(shader("struct S0 {};" + repeated(FAR, "struct S^^ : S@ {};")), 1024, "types")
        self.refuses(shader("typedef uint T0;" + repeated(FAR, "typedef T@ T^^[1];")), 1024, "types")
        self.refuses(shader("void f0() {}" + repeated(300, "void f^^() { f@(); }"), "f300();"), 256, "levels")
        branching = repeated(9, "void f^^() {" + "if (o[1]++)" * 200 + "f@(); }")
        self.refuses(shader("void f0() { o[0]++; }" + branching, "f9();"), 1000, "branches, loops and calls")

    def test_namespaces_that_use_each_other_need_no_limit(self) -> None:
        ladder = repeated(100, "namespace A^^ { using namespace A@; using namespace B@; }"
                               "namespace B^^ { using namespace A@; using namespace B@; }")
        self.accepts(shader("namespace A0 {} namespace B0 {}" + ladder + "using namespace A100;", "x = min(x, 2);"))

    def test_templates(self) -> None:
        count = "template<uint N> struct S { static const uint v = S<N - 1>::v + 1; };"
        end = "template<> struct S<0> { static const uint v = 0; };"
        self.accepts(shader(count + end, "x = S<250>::v;"))
        self.refuses(shader(count + end, "x = S<300>::v;"), 256, "templates")
        tags = "template<class T> struct L {}; template<class T> struct R {};"
        self.refuses(shader(tags + "template<class T> void f() { f<L<T> >(); f<R<T> >(); }", "f<int>();"), 256, "templates")
        tree = ("template<class T, uint N> struct S { static const uint v = S<L<T>, N - 1>::v + S<R<T>, N - 1>::v; };"
                "template<class T> struct S<T, 0> { static const uint v = 1; };")
        self.refuses(shader(tags + tree, "x = S<int, 40>::v;"), 100000, "instances")

    def test_sizes_of_types_and_lists(self) -> None:
        self.refuses(shader("static float a[5000][5000];"), 2**24, "scalars")
        self.refuses(shader("struct S0 {};" + repeated(60, "struct S^^ { S@ a, b; };")), 2**24, "scalars")
        for shape in "members", "parameters", "cases":
            self.refuses(GROWING[shape][1](FAR), 16383, shape)

    def test_inlined_and_unrolled_size(self) -> None:
        self.refuses(shader("void f0() {}" + repeated(40, "void f^^() { f@(); f@(); }"), "f40();"), 4000000, "instructions")
        loops = "[unroll] for (uint k = 0; k < 4000; k++) [unroll] for (uint j = 0; j < 20; j++) x += 0;"
        self.refuses(shader(body=loops * 100), 4000000, "instructions")
        self.refuses(shader(body="while (o[x++]) {" + "if (o[x++]) break;" * 32100 + "}"), 32000, "branches")

    def test_memory(self) -> None:
        types = "struct S { uint a[4000][4000]; }; struct T { float a[4000][4000]; }; RWStructuredBuffer<S> b;"
        self.refuses(shader(types, "T t = (T)b[0]; x = t.a[x][x];"), 1024, "MiB")

    def test_dxil(self) -> None:
        text = shader("static uint a[4000][4000];", "a[x][x] = x; x = a[o[1]][o[2]];")
        self.check(compile_first({"big.hlsl": text}, "--target=dxil"), "big.hlsl", 500000, "loads and stores")

    def test_defines(self) -> None:
        files, head = {"a.hlsl": shader()}, "[shader a]\nsource = a.hlsl\ncompute = main\n"
        for line in "option.O@ = 0", "define = D@":
            self.check(run(files | {"kiln.ini": head + repeated(FAR, line)}, "list"), "kiln.ini", 8192, "defines")
        self.assertIn("the limit of 8192 defines", compile_first(files, *repeated(FAR, "-DD@").split()).text)
        files["a.cfg"] = "a.hlsl -T cs " + repeated(FAR, "-D D@", " ")
        self.check(run(files | {"kiln.ini": "[shader a]\nimport = a.cfg\n"}, "list"), "a.cfg", 8192, "defines")

    def test_permutations(self) -> None:
        files, head = {"a.comp": glsl(), "a.hlsl": shader()}, "[shader a]\nsource = a.comp\n"
        self.check(run(files | {"kiln.ini": head + options(25)}, "list"), "kiln.ini", 2**24, "combinations")
        self.check(run(files | {"kiln.ini": head + options(21)}, "list"), "kiln.ini", 2**20, "jobs")
        files["a.cfg"] = "a.hlsl -T cs " + repeated(21, "-D O@={0,1}", " ")
        self.check(run(files | {"kiln.ini": "[shader a]\nimport = a.cfg\n"}, "list"), "a.cfg", 2**20, "jobs")
        files["a.cfg"] = f"a.hlsl -T cs -D LONG={'w' * 8192} " + repeated(20, "-D O@={0,1}", " ")
        self.check(run(files | {"kiln.ini": "[shader a]\nimport = a.cfg\n"}, "list"), "a.cfg", 64, "MiB")

    def project(self, keys: str, *words: str, **files: str) -> Run:
        return run({"kiln.ini": f"[shader a]\nsource = a.hlsl\ncompute = main\n{keys}\n", "a.hlsl": shader(), **files}, *words)

    def test_templates_of_names(self) -> None:
        value = f"option.V = {'v' * 200}\n"
        self.assertEqual(self.project(value + "output_name = {V}/{V}/{V}/{V}/{V}" + "w" * 20, "build").status, 0)
        self.assertEqual(self.project("output_name = " + "w" * 250, "build").status, 0)
        self.check(self.project("output_name = " + "w" * 251, "list"), "kiln.ini:4", 250, "bytes")
        for key in "output_name", "reflection_name", "c_array = a.c\nc_symbol":
            self.check(self.project(f"{key} = " + "{typo}" * 2**20, "list"), "kiln.ini", 1024, "bytes")
            self.check(self.project(f"option.V = {'v' * 2**23}\n{key} = " + "{V}" * 300, "list"), "kiln.ini", 1024, "bytes")
        self.assertEqual(self.project("output_name = " + "{file?" * 32 + "a" + "}" * 32, "list").status, 0)
        self.check(self.project("output_name = " + "{file?" * 33 + "a" + "}" * 33, "list"), "kiln.ini:4", 32, "levels")

    def test_targets_of_ones_own(self) -> None:
        def chain(length: int) -> str:
            link = "[target t^^]\ninput = t@\ncompiler = cp {source} {output}\nextension = bin"
            return f"targets = t{length}\n" + repeated(length, link).replace("t0", "msl")

        within = self.project(chain(64), "build")
        self.assertEqual(within.status, 0, within.text)
        for length in 65, 1000:
            self.check(self.project(chain(length), "list"), "kiln.ini", 64, "targets")

    def outside(self, script: str) -> Run:
        keys = "targets = own\n[target own]\ncompiler = sh script {source} {output} {depfile}\nextension = bin"
        return self.project(keys, "build", script=f'echo made > "$2"; echo "made: $1" > "$3"\n{script}')

    def test_what_an_outside_compiler_writes(self) -> None:
        self.check(self.outside('truncate -s 257M "$2"'), "a.hlsl", 256, "MiB")
        self.check(self.outside("seq 700000"), "a.hlsl", 4, "MiB")
        for script in ("seq 600000", "seq -f 'a.hlsl:1:1: warning: %g' 100000", 'seq -f "made: %g.h" 300000 >> "$3"',
                       'truncate -s 1G "$3"'):
            with self.subTest(script):
                result = self.outside(script)
                self.assertEqual(result.status, 0, result.text[:2000])
                self.check_cost(result)

    def test_response_files_of_an_outside_compiler_need_no_limit(self) -> None:
        for words in "@words " * 20, repeated(100000, "word@", " "):
            result = self.project("compiler = false @words {source} {output}", "build", words=words)
            self.assertIn("'false' exited with status 1", result.text)
            self.check_cost(result)

    def test_baselines_and_budgets(self) -> None:
        self.check(self.project("", "cost", "--baseline", "old", old="\n[" + "[]," * 2**24 + "0]"), "old:2", 4, "MiB")
        with tempfile.NamedTemporaryFile(suffix=".jsonl") as large:
            large.truncate(2**30 + 1)
            self.check(self.project("", "cost", "--baseline", large.name), ".jsonl", 1, "GiB")
        self.assertEqual(self.project(f"budget.spills = {2**32 - 1}", "list").status, 0)
        past = self.project(f"budget.spills = {2**32}", "list")
        self.assertEqual((past.status, past.text[:10]), (1, "kiln.ini:4"))


if __name__ == "__main__":
    unittest.main()
