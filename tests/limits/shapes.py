"""HLSL that grows in one direction. Each function gives a shader of size `n`."""

from __future__ import annotations

from collections.abc import Callable


def repeated(n: int, text: str, separator: str = "\n") -> str:
    """In `text`, @ is the turn's number and ^^ the next one."""
    return separator.join(text.replace("@", str(i)).replace("^^", str(i + 1)) for i in range(n))


def shader(head: str = "", body: str = "") -> str:
    return (f"RWStructuredBuffer<uint> o;\n{head}\n[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {{\n"
            f"uint x = o[i];\n{body}\no[0] = x;\n}}\n")


def glsl(head: str = "", body: str = "") -> str:
    return (f"#version 450\nlayout(binding = 0) buffer B {{ uint o[]; }};\n{head}\nvoid main() {{\n"
            f"uint x = o[1];\n{body}\no[0] = x;\n}}\n")


R = repeated
GROWING: dict[str, tuple[int, Callable[[int], str]]] = {
    "statements": (3000, lambda n: shader(body=R(n, "x = x * 3 + o[@];"))),
    "stores": (3000, lambda n: shader(body=R(n, "o[i + @] = x + @;"))),
    "locals": (3000, lambda n: shader(body=R(n, "uint v@ = x + @;") + R(n, "x ^= v@;"))),
    "branches": (1000, lambda n: shader(body=R(n, "[branch] if (x > @) x += o[@];"))),
    "branches with locals": (1000, lambda n: shader(body=R(n, "uint v@ = 0; if (x > @) v@ = o[@];") + R(n, "x ^= v@;"))),
    "early returns": (1000, lambda n: shader(body=R(n, "if (x == @) return; x += o[@];"))),
    "returns in a callee": (1000, lambda n: shader("uint f(uint x) {" + R(n, "if (x == @) return o[@];") + "return 0; }", "x = f(x);")),
    "breaks": (300, lambda n: shader(body="while (o[x]) {" + R(n, "x += o[@]; if (x == @) break;") + "}")),
    "else ifs": (50, lambda n: shader(body=R(n, "if (x == @) x = o[@];", " else "))),
    "cases": (1000, lambda n: shader(body="switch (x) {" + R(n, "case @: x = o[@]; break;") + "}")),
    "loops": (500, lambda n: shader(body=R(n, "for (uint k = 0; k < i; k++) x += o[k + @];"))),
    "unrolled loops": (271, lambda n: shader(body=R(n, "[unroll] for (uint k = 0; k < 8; k++) x = x * 3 + o[k + @];"))),
    "unrolled turns": (400, lambda n: shader(body=f"[unroll] for (uint k = 0; k < {n}; k++) {{ x += o[k]; if (x == 7) break; }}")),
    "functions": (2000, lambda n: shader(R(n, "uint f@(uint a) { return a * 3 + @; }"), R(n, "x = f@(x);"))),
    "parameters": (300, lambda n: shader("void f(" + R(n, "inout uint a@", ",") + ") {" + R(n, "a@ += o[@];") + "}", R(n, "uint v@ = x;") + "f(" + R(n, "v@", ",") + ");" + R(n, "x ^= v@;"))),
    "overloads": (1000, lambda n: shader(R(n, "struct S@ { uint a; }; uint f(S@ s) { return s.a + @; }"), R(n, "x = f((S@)x);"))),
    "converting overloads": (1000, lambda n: shader(R(n, "struct S@ { uint a; }; uint f(S@ s, uint b = 2) { return s.a + b; }"), R(n, "x = f((S@)x, 1);"))),
    "instances": (1000, lambda n: shader("template<uint N> struct S { uint a; uint f() { return a * 3 + N; } };", R(n, "S<@> s@; s@.a = x; x = s@.f();"))),
    "specializations": (300, lambda n: shader("template<uint N> struct S;" + R(n, "template<> struct S<@> { static const uint v = @; };"), R(n, "x = x * 3 + S<@>::v;"))),
    "function specializations": (300, lambda n: shader("template<uint N> uint f();" + R(n, "template<> uint f<@>() { return @; }"), R(n, "x = x * 3 + f<@>();"))),
    "members": (1000, lambda n: shader("struct S {" + R(n, "uint m@;") + "}; RWStructuredBuffer<S> b;", "S s = b[i]; s.m0++; b[1] = s;")),
    "methods": (1000, lambda n: shader("struct S { uint a;" + R(n, "uint f@() { return a + @; }") + "};", "S s = (S)x;" + R(n, "x ^= s.f@();"))),
    "constants": (400, lambda n: shader("cbuffer C {" + R(n, "uint4 c@;") + "};", R(n, "x += c@.x;"))),
    "resources": (500, lambda n: shader(R(n, "Buffer<uint> t@;"), R(n, "x += t@[i];"))),
    "registers": (500, lambda n: shader(R(n, "Buffer<uint> t@ : register(t@, space1);"), R(n, "x += t@[i];"))),
    "statics": (1000, lambda n: shader(R(n, "static uint g@ = @; void f@() { g@ += o[@]; }"), R(n, "f@(); x += g@;"))),
    "shared variables": (500, lambda n: shader(R(n, "groupshared uint g@;"), R(n, "g@ = x; GroupMemoryBarrier(); x += g@;"))),
    "table": (6000, lambda n: shader(f"static const uint t[] = {{{R(n, '@', ',')}}};", "x = t[x];")),
    "local array": (1000, lambda n: shader(body=f"uint a[{n}];" + R(n, "a[@] = x + @;") + "x = a[x];")),
    "enumerators": (5000, lambda n: shader("enum E {" + R(n, "e@", ",") + "};", R(n, "x ^= e@;"))),
    "namespaces": (1000, lambda n: shader(R(n, "namespace N@ { uint f@() { return @; } } using namespace N@;"), R(n, "x ^= f@();"))),
    "macros": (10000, lambda n: shader(R(n, "#define M@(a) (a + @)"), R(n, "x = M@(x);"))),
    "macro chain": (10000, lambda n: shader(R(n, "#define M@ M^^") + f"\n#define M{n} 1", "x = M0;")),
    "conditionals": (20000, lambda n: shader(R(n, "#if defined(A) || @ > 5\n#define B@\n#endif"))),
    "line directives": (3000, lambda n: shader(body=R(n, '#line @ "f.hlsl"\nx = x * 3 + o[@];'))),
    "warnings": (3000, lambda n: shader(body=R(n, "x += uint2(x, @);"))),
    "long line": (3000, lambda n: shader(body=R(n, "x += uint2(x, @);", " "))),
    "strings": (1000, lambda n: shader(body=R(n, 'printf("a@ %u", x);'))),
    "specialization constants": (1000, lambda n: shader(R(n, "[[vk::constant_id(@)]] const uint k@ = 1;"), R(n, "x += k@;"))),
}
