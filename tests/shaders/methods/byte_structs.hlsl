// A struct's members lie as in a structured buffer, which for Vulkan leaves gaps. An array's elements never have any.
ByteAddressBuffer source;   //! buffer source 0..63
RWByteAddressBuffer result; //! buffer result 0*10

struct Vector { uint first; uint4 second; };
struct Matrix { uint first; float2x2 second; };
struct Triples { uint3 first[2]; uint2 second; };
struct Padded { uint4 first; uint second; };
struct Nested { Padded first[2]; uint second; };
struct Pair { uint first; uint2 second[1]; };

[numthreads(1, 1, 1)]
void main() {
    Vector with_vector = source.Load<Vector>(0);
    Matrix with_matrix = source.Load<Matrix>(0);
    Triples triples = source.Load<Triples>(0);
    Nested nested = source.Load<Nested>(0);
    result.Store4(0, uint4(with_vector.second.x, asuint(with_matrix.second._12), triples.first[1].x, triples.second.x));
    result.Store2(16, uint2(nested.first[1].second, nested.second));
    Pair pair = {7, uint2(8, 9)};
    result.Store(24, pair);
}

//! expect result 4|1 4|3 3 8|6  12|9 16|10  7 0|8 8|9 9|0
