// Inlining this would make four thousand million calls.
RWStructuredBuffer<uint> output;

#define LEVEL(name, inner) uint name(uint x) { return inner(inner(inner(inner(x)))); }
#define LEVELS(p, inner) LEVEL(p##1, inner) LEVEL(p##2, p##1) LEVEL(p##3, p##2) LEVEL(p##4, p##3)
uint same(uint x) { return x; } LEVELS(a, same) LEVELS(b, a4) LEVELS(c, b4) LEVELS(d, c4) //! error past the limit of 4000000 instructions

[numthreads(1, 1, 1)]
void main() {
    output[0] = d4(output[0]);
}
