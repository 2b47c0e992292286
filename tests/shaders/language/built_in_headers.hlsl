#include <type_traits>
#include <vector_utils>

RWStructuredBuffer<uint> result; //! buffer result 9*8

template <class T> typename hlsl::enable_if<hlsl::is_signed<T>::value, uint>::type kind(T x) { return 1; }
template <class T> typename hlsl::enable_if<!hlsl::is_signed<T>::value, uint>::type kind(T x) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    uint4 values = uint4(1, 2, 3, 4);
    result[0] = kind(1.0f) * 10 + kind(1u);
    result[1] = hlsl::is_same<int, int>::value * 10 + hlsl::is_same<int, uint>::value;
    result[2] = hlsl::is_arithmetic<double>::value * 10 + hlsl::is_arithmetic<bool>::value;
    result[3] = hlsl::is_vector<int2>::value * 10 + hlsl::is_vector<int>::value;
    result[4] = hlsl::is_arithmetic_vector<uint3>::value * 10 + hlsl::is_arithmetic_vector<bool2>::value;
    result[5] = sizeof(hlsl::strip_vector_type<double2>::type);
    result[6] = hlsl::slice<1, 2>(values).y;
    result[7] = hlsl::slice<3>(values).y;
}

//! expect result 12 10 10 10 10 8 3 2
