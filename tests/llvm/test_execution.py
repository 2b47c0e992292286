"""Runs each shader twice on Vulkan: compiled directly, and by way of LLVM IR. Both must leave the same bytes."""

import os
import re
import unittest
from pathlib import Path

from harness import KILN, ProjectTest

HERE = Path(__file__).resolve().parent
FLOATS = " ".join(f"{(i * 7 % 23) / 4 - 2}" for i in range(64))

HEAD = f"""
StructuredBuffer<int> ints;        //! buffer ints 3 -7 12 0 5 -1 9 2 100 -50 8 1 6 4 -2 11
StructuredBuffer<float> floats;    //! buffer floats {FLOATS}
RWStructuredBuffer<uint> results;  //! buffer results 0*256
//! agree results
static uint next;
void put(uint value) {{ results[next++] = value; }}
void put(int value) {{ put(uint(value)); }}
void put(bool value) {{ put(uint(value)); }}
void put(float value) {{ put(asuint(value + 0.5)); }}
void put(float4 v) {{ put(v.x); put(v.y); put(v.z); put(v.w); }}
void put(float3 v) {{ put(v.x); put(v.y); put(v.z); }}
float4 row(uint i) {{ return float4(floats[i * 4], floats[i * 4 + 1], floats[i * 4 + 2], floats[i * 4 + 3]); }}
"""
MAIN = """
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex, uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID) {
    next = i * 64;
    int a = ints[i], b = ints[i + 4];
    float4 u = row(i), v = row(i + 4);
"""
DATA = f"//! buffer data {FLOATS} {FLOATS}"
BLOCK = f"""struct Inner {{ float2 p; float q; }};
cbuffer data {{ float3 n; float k; float2x3 m; row_major float3x2 r; float list[3]; Inner inner[2]; float3 t[2]; float z; }};
{DATA}"""
READ_BLOCK = """put(n); put(n[i % 3]); put(k); put(m[i & 1]); put(m[1][i % 3]); put(r[i % 3].y); put(list[i % 3]);
    Inner whole = inner[i & 1]; put(whole.p.y); put(whole.q); put(t[i & 1]); put(z); put(mul(m, r)[1][0]);"""

# A name, then what stands before main and in it.
SHADERS = {
    "signed": ("", "put(a + b); put(a - b); put(a * b); put(a / b); put(-a); put(abs(a) % abs(b)); put(abs(a));"),
    "unsigned": ("", "uint x = a, y = b; put(x / y); put(x % y); put(min(x, y)); put(clamp(x, 2u, 9u));"),
    "bits": ("", "put(a & b); put(a | b); put(a ^ b); put(~a); put(a << b); put(a >> b); put(uint(a) >> b);"),
    "bit_counts": (
        "",
        "put(countbits(a)); put(reversebits(a)); put(firstbitlow(a)); put(firstbithigh(a)); put(firstbithigh(uint(b)));",
    ),
    "comparisons": (
        "",
        "put(a < b); put(uint(a) < uint(b)); put(u.x >= v.x); put(u.y != v.y); put(any(u > v)); put(all(u > -2));",
    ),
    "not_a_number": (
        "",
        "float n = asfloat(0x7FC00000 * (i & 1)); put(isnan(n)); put(n != n); put(n < 1); put(isinf(1 / u.x));",
    ),
    "conversions": (
        "",
        "put(int(u.x)); put(uint(abs(u.y))); put(float(a)); put(float(uint(b))); put(f16tof32(f32tof16(u.z)));",
    ),
    "rounding": (
        "",
        "put(floor(u)); put(ceil(u)); put(trunc(u)); put(round(u)); put(frac(u)); put(fmod(u, 1.5)); put(sign(u.x));",
    ),
    "library": (
        "",
        "put(sqrt(abs(u))); put(exp2(u)); put(sin(u)); put(pow(abs(u), v)); put(lerp(u, v, 0.25)); put(step(u, v)); put(saturate(u));",
    ),
    "two_results": ("", "float4 w; put(modf(u, w)); put(w); put(frexp(v.x, w.x)); put(w.x);"),
    "geometry": (
        "",
        "put(dot(u, v)); put(cross(u.xyz, v.xyz)); put(length(u)); put(normalize(v)); put(reflect(u, v));",
    ),
    "swizzles": ("", "u.zx = v.yw; put(u.wzyx); put(u[i]); u[3 - i] = 9; put(u); put(float4(u.xy, v.xyz.zz));"),
    "bool_vectors": ("", "bool4 m = u > v; m[i] = !m[i]; put(select(m, u, v)); put(m[3 - i]);"),
    "matrix_products": (
        "",
        "float3x4 m = float3x4(u, v, row(9)); put(mul(m, u)); put(mul(v.xyz, m)); put(mul(m, transpose(m))[i % 3]); put((m * 2)[1]);",
    ),
    "determinants": (
        "",
        "float4x4 m = float4x4(u, v, row(9), row(10)); put(determinant(m)); put(determinant((float3x3)m));",
    ),
    "wide_types": ("", "uint64_t w = uint64_t(a) << 35 | b; put(uint(w >> 20)); put(float(double(u.x) * 3));"),
    "short_types": (
        "//! flags -enable-16bit-types",
        "half2 h = half2(u.xy) * 2; put(float(h.y)); put(int(int16_t(a * 9000)));",
    ),
    "precise": ("", "precise float x = u.x * 1.1 + v.x; put(x);"),
    "branches": ("", "if (a > 0) { if (b > 5) put(1u); else put(2u); } else if (b < 0) { put(3u); return; } put(4u);"),
    "switch": (
        "",
        "switch (a) { case 3: put(1u); case 12: put(2u); break; case 0: return; default: put(3u); } put(4u);",
    ),
    "loops": (
        "",
        "for (int n = 0; n < b; n++) { if (n == a) break; if (n & 1) continue; put(n); } do put(a); while (++a < 2);",
    ),
    "nested_loops": (
        "int find(int goal) { for (int x = 0; x < 4; x++) for (int y = 0; y < 4; y++) if (ints[x * 4 + y] == goal) return x * 10 + y; return -1; }",
        "put(find(b - (a < 0) * 99));",
    ),
    "local_arrays": (
        "",
        "float4 list[3] = {u, v, u + v}; list[i % 3].y = 7; put(list[(i + 1) % 3]); put(list[i % 3]);",
    ),
    "matrices_in_loops": (
        "",
        "float2x4 m = 0; for (int n = 0; n < ints[4]; n++) if (n != a) m += float2x4(u, v); put(m[0]); put(m[1]);",
    ),
    "tables": ("static const int table[2][3] = {1, 2, 3, 4, 5, 6};", "put(table[i & 1][i % 3]);"),
    "structs": (
        "struct S { float3 p; int n[2]; }; void bump(inout S s, uint k) { s.n[k] += 1; }",
        "S s = {u.xyz, a, b}, t = (S)0; for (int n = 0; n < b; n++) bump(s, n & 1); if (a > 0) t = s; put(t.p); put(t.n[i & 1]);",
    ),
    "constant_buffer": (BLOCK, READ_BLOCK),
    "constant_buffer_dx": ("//! flags -fvk-use-dx-layout\n" + BLOCK, READ_BLOCK),
    "constant_buffer_scalar": ("//! flags -fvk-use-scalar-layout\n" + BLOCK, READ_BLOCK),
    "vectors_of_three": (f"StructuredBuffer<float3> data; {DATA}", "put(data[i]); put(data[i + 1].z);"),
    "written_structs": (
        f"struct S {{ float3 p; float q; float2x2 m; }}; RWStructuredBuffer<S> data; {DATA}\n//! agree data",
        "S s = data[i]; s.p = s.p.zyx; s.m = transpose(s.m); data[i + 4] = s; data[i].q = a; put(s.q);",
    ),
    "raw_buffer": (
        f"ByteAddressBuffer data; {DATA}",
        "uint size; data.GetDimensions(size); put(size); put(asfloat(data.Load4(i * 12)));",
    ),
    "buffer_arrays": (f"StructuredBuffer<float> data[2]; {DATA}", "put(data[group.x][i]);"),
    "push_constants": (
        "struct P { float3 p; int n; float4 v[2]; }; [[vk::push_constant]] P push; //! push 1.0 2.0 3.0 4 0.5*4 0.25*4",
        "put(push.p); put(push.n); put(push.v[i & 1]);",
    ),
    "specialization": ("[[vk::constant_id(3)]] const int N = 1; //! constant 3 5", "put(N * a);"),
    "shared_memory": (
        "groupshared float4 tile[4];",
        "tile[i] = u; GroupMemoryBarrierWithGroupSync(); tile[3 - i].y = a; GroupMemoryBarrierWithGroupSync(); put(tile[i]);",
    ),
    "atomics": (
        "groupshared int sum;",
        """if (i == 0) sum = 0; GroupMemoryBarrierWithGroupSync(); InterlockedAdd(sum, a); InterlockedMax(results[255], a);
        uint old; InterlockedCompareExchange(results[next + 9], 0, b, old); GroupMemoryBarrierWithGroupSync(); put(sum); put(old);""",
    ),
    "waves": (
        "",
        "put(WaveActiveSum(a)); put(WaveActiveMax(b)); put(WavePrefixSum(a)); put(WaveActiveBallot(a > 0).x); put(WaveIsFirstLane());",
    ),
    "waves_in_loops": ("", "for (uint n = 0; n < 4; n++) if (n == i / 2) { put(WaveActiveSum(a)); break; }"),
    "sampling": (
        f"Texture2D picture; SamplerState nearest; //! image picture 4x4 {FLOATS}",
        "uint w, h; picture.GetDimensions(w, h); put(w + h); put(picture.SampleLevel(nearest, float2(i, 1) / 4, 0, int2(0, 1))); put(picture[uint2(i, 3)]);",
    ),
    "storage_images": (
        '[[vk::image_format("r32i")]] RWTexture2D<int> picture; //! image picture r32i 4x2 -1 -2 -3 -4\n//! agree picture',
        "picture[uint2(i, 1)] = picture[uint2(i, 0)] * a; put(a);",
    ),
    "texel_buffers": (f"Buffer<float4> data; //! buffer data rgba32f {FLOATS}", "put(data[i + 2]);"),
}

BUFFER = 'target("spirv.VulkanBuffer", [0 x i32], 12, 1)'
WRITTEN_IR = f"""
@name = private constant [8 x i8] c"results\\00"
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {{
entry:
  %buffer = call {BUFFER} @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %at = call ptr addrspace(11) @llvm.spv.resource.getpointer({BUFFER} %buffer, i32 0)
  %n = load i32, ptr addrspace(11) %at
  BODY
  store i32 %result, ptr addrspace(11) %at
  ret void
}}"""

# IR that the back end alone gets wrong or refuses: its input, its result, and its code.
MENDED = {
    "odd_width": (
        0xFFFFFFFF,
        0x80000001,
        """%wide = zext i32 %n to i33
        %square = mul i33 %wide, 5
        %other = add i33 %square, 7
        %half = lshr i33 %other, 1
        %top = lshr i33 %other, 32
        %sum = add i33 %half, %top
        %less = sub i33 %sum, 1
        %result = trunc i33 %less to i32""",
    ),
    "odd_width_in_a_loop": (
        5,
        0xFFFFFFFF,
        """br label %loop
        loop: %i = phi i32 [0, %entry], [%j, %loop]
        %x = phi i3 [0, %entry], [%y, %loop]
        %y = add i3 %x, 3
        %j = add i32 %i, 1
        %more = icmp ult i32 %j, %n
        br i1 %more, label %loop, label %done
        done: %result = sext i3 %y to i32""",
    ),
    "irreducible": (
        3,
        102,
        """%odd = trunc i32 %n to i1
        br i1 %odd, label %a, label %b
        a: %x = phi i32 [%n, %entry], [%w, %b]
        %y = mul i32 %x, 2
        %over = icmp ugt i32 %y, 100
        br i1 %over, label %done, label %b
        b: %z = phi i32 [%n, %entry], [%y, %a]
        %w = add i32 %z, 45
        br label %a
        done: %result = phi i32 [%y, %a]""",
    ),
    "compare_exchange": (
        4,
        14,
        """%pair = cmpxchg ptr addrspace(11) %at, i32 4, i32 10 monotonic monotonic
        %old = extractvalue {i32, i1} %pair, 0
        %new = load i32, ptr addrspace(11) %at
        %result = add i32 %old, %new""",
    ),
}

# What only GLSL makes: functions that are not inlined, inverses, floored remainders, a header before an unbounded array.
GLSL = """#version 450
layout(binding = 0) buffer Results { float head[12]; float tail[]; } results;
void both(inout mat3 m, out float d) { d = determinant(m); m = inverse(m); }
void main() {
    float two = results.tail[0], d;
    mat3 m = mat3(two, 0, 0, 1, 4, 0, 3, 2, 1);
    both(m, d);
    for (int i = 0; i < 9; i++) results.head[i] = m[i / 3][i % 3];
    results.head[9] = d + results.tail.length();
    results.head[10] = mod(-7.0, two + 1.0);
    results.head[11] = float(bitfieldExtract(int(two) * 120, 4, 4));
}"""


class Execution(ProjectTest):
    def run_shaders(self, count: int) -> None:
        self.environment["KILN"] = KILN
        summary = self.run_program(os.environ["RUN_SHADERS"], "--target", "spirv", "--reference", f"'{HERE}/through_llvm.sh'", ".")
        self.assertGreaterEqual(int(re.search(r"(\d+) passed", summary)[1]), count, summary)

    def test_lifted_shaders_give_the_same(self) -> None:
        for name, (declarations, body) in SHADERS.items():
            self.write(f"{name}.hlsl", f"{HEAD}{declarations}{MAIN}{body}\n}}\n")
        self.run_shaders(len(SHADERS) - 2)  # an old lavapipe lacks a feature or two

    def write_expecting(self, name: str, source: str, element: str, given: str, expected: list) -> None:
        """The runner takes its directives from an HLSL file, which here only stores the answer."""
        stores = "".join(f"results[{index}] = {value};" for index, value in enumerate(expected))
        self.write(name, source)
        self.write(
            Path(name).stem,
            f"RWStructuredBuffer<{element}> results;\n[numthreads(1, 1, 1)] void main() {{ {stores} }}\n"
            f"//! buffer results {given}\n//! expect results {' '.join(map(str, expected))}\n",
        )

    def test_mended_ir_and_glsl_give_known_results(self) -> None:
        for name, (given, result, body) in MENDED.items():
            self.write_expecting(f"{name}.hlsl.ll", WRITTEN_IR.replace("BODY", body), "uint", str(given), [result])
        self.write_expecting(
            "glsl.hlsl.comp",
            GLSL,
            "float",
            "0*12 2.0*3",
            [0.5, 0.0, 0.0, -0.125, 0.25, 0.0, -1.25, -0.5, 1.0, 11.0, 2.0, -1.0],
        )
        self.run_shaders(len(MENDED) + 1)


if __name__ == "__main__":
    unittest.main()
