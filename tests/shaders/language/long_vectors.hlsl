//! models 6.9
typedef vector<int, 6> Six;
typedef vector<float, 5> Five;

StructuredBuffer<Six> input;      //! buffer input 1 -2 3 -4 5 -6
ByteAddressBuffer bytes;          //! buffer bytes 1.0 4.0 9.0 16.0 25.0
RWStructuredBuffer<Six> whole;    //! buffer whole 0*48
RWStructuredBuffer<Five> real;    //! buffer real 0*20
RWStructuredBuffer<int> scalars;  //! buffer scalars 9*12

template <class T, int N> int count(vector<T, N> values) { return N; }
int kind(Six values) { return 1; }
int kind(int values[6]) { return 2; }

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    Six a = input[0];
    Five squares = bytes.Load<Five>(0);
    whole[0] = a * 2 + Six(int2(1, 1), 0, int3(0, 0, 10));
    whole[1] = -a;
    whole[2] = a > 0;
    whole[3] = select(a < 0, 7, a);
    whole[4] = clamp(abs(a), 2, 5);
    whole[5] = a++;
    a <<= 1;
    a[zero + 1] = 8;
    whole[6] = a;
    whole[7] = zero ? a : 3;

    real[0] = sqrt(squares);
    real[1] = (Five)input[0] / 2;
    Five units;
    real[2] = modf(squares / 2, units);
    real[3] = units;

    scalars[0] = dot(input[0], input[0]);
    scalars[1] = any(a > 11);
    scalars[2] = all(a > 0);
    scalars[3] = count(a);
    scalars[4] = kind(a);
#ifdef REFERENCE_COMPILER // its own validator refuses what it makes of the cast
    scalars[5] = a[2];
#else
    scalars[5] = ((int3)a).z;
#endif
    scalars[6] = sizeof(Six);
    scalars[7] = all(a);
    scalars[8] = mul(input[0], (Six)2);
    scalars[9] = mul(3, input[0])[5];
    scalars[10] = round(length(Six(1, 1, 1, 2, 3, 3 + zero)));
    scalars[11] = round(distance(squares, squares + Five(0, 3, 0, 4, 0)));
}

//! expect whole 3 -3 6 -8 10 -2, -1 2 -3 4 -5 6, 1 0 1 0 1 0, 1 7 3 7 5 7, 2 2 3 4 5 5, 1 -2 3 -4 5 -6
//!     4 8 8 -6 12 -10, 3*6
//! expect real 1.0 2.0 3.0 4.0 5.0, 0.5 -1.0 1.5 -2.0 2.5, 0.5 0.0 0.5 0.0 0.5, 0.0 2.0 4.0 8.0 12.0
//! expect scalars 91 1 0 6 1 8 24 1 -6 -18 5 5
//! spirv: unlike-dxc it cannot compile them for Vulkan
