RWStructuredBuffer<float> reals; //! buffer reals 0*7
RWStructuredBuffer<uint> words;  //! buffer words 9*22

struct Empty {};
template <uint N> struct Count { static const uint value = N; };
template <class T, uint N> Count<N> count(T list[N]);
using Length = __decltype(count("four"));

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    reals[0] = 0x1p3;
    reals[1] = 0x1.8p1f;
    reals[2] = 0X.4P+2;
    reals[3] = 0x1p-2.xx.y;
    reals[4] = 1.5f32;
    reals[5] = 2.5f64;
    reals[6] = 1.0#INF;

    words[0] = asuint(0x1.0p-24f);
    words[1] = 0xffffffffl > 0; // unsigned, since it is not decimal
    words[2] = 4294967295l > 0;
    words[3] = 0x100000002u >> 1;
    words[4] = sizeof(1ul) + sizeof(1ll);
    words[5] = 0b101 + 017;
    words[6] = '\377';
    words[7] = asuint((float)0x8000008000000001ull); // rounded once
    words[8] = sizeof(min16float);
    words[9] = sizeof(min16int[3]);
    words[10] = sizeof(min16float3);
    words[11] = sizeof(Empty[2]);
    words[12] = Length::value;
    words[13] = 'o';
    words[14] = asuint(__FLT_MAX__);
    words[15] = (min16uint)-1;
    words[16] = (min16int)40000;
    words[17] = (zero ? 1 : 0xffffffff) > 0;
    words[18] = ~(min16uint)0 + 2;
    words[19] = asuint((float)((min16float)1 / 3));
    words[20] = (min16uint2(65535, 1) + 1).x;
    words[21] = max(zero ? 0 : 0xffffffff, 1);
}

//! expect reals 8.0 3.0 1.0 0.25 1.5 2.5 inf
//! expect words 0x33800000 1 0 1 12 20 0xffffffff 0x5f000001 2 6 12 0 5 111 0x7f7fffff 65535 -25536 0|1 1
//!     0x3eaaa000 65536|0 1|0xffffffff
