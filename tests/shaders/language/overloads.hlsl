RWStructuredBuffer<int> chosen; //! buffer chosen 0*10

int pick(float) { return 1; }
int pick(int) { return 2; }
int pick(uint) { return 3; }
int pick(float3) { return 4; }
int pick(double) { return 5; }
int wider(float4) { return 6; }
int wider(int2) { return 7; }
int defaults(int a, int b = 20, int c = 300) { return a + b + c; }
int max(int3 a) { return max(a.x, max(a.y, a.z)); }

namespace outer {
struct Tag { int value; };
int unwrap(Tag tag) { return tag.value; }
namespace inner { static const int depth = 2; }
}

[numthreads(1, 1, 1)]
void main() {
    chosen[0] = pick(1.0f);
    chosen[1] = pick(1u);
    chosen[2] = pick(int3(1, 2, 3));
    chosen[3] = pick((half)1 + 1.0f);
    chosen[4] = pick(1.0l);
    chosen[5] = wider(1.0f);
    chosen[6] = defaults(1) + defaults(1, 2);
    chosen[7] = max(int3(4, 9, 2));
    outer::Tag tag = {11};
    chosen[8] = unwrap(tag);
    using namespace outer;
    chosen[9] = inner::depth;
}

//! expect chosen 1 3 4 1 5 6 624 9 11 2
