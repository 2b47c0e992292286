//! spirv: flags -fvk-use-dx-layout
cbuffer Constants { //! buffer Constants 1.0 2.0 3.0 _ 4.0 5.0 6.0 _ 7.0 8.0 9.0 10.0 11.0 _ _ _ 12.0 13.0 _ _ 14.0 15.0 _ _ 16.0 17.0
    float3x3 columns;
    float after_matrix;
    float spaced[2];
    float after_array;
    row_major float2x2 rows;
};
cbuffer Placed { //! buffer Placed _ 20.0 _ _ _ _ 21.0
    float first : packoffset(c0.y);
    float second : packoffset(c1.z);
};
StructuredBuffer<uint3> triples;  //! buffer triples 1..6
RWStructuredBuffer<float> result; //! buffer result 0*6

[numthreads(1, 1, 1)]
void main() {
    result[0] = after_matrix;
    result[1] = spaced[1];
    result[2] = after_array;
    result[3] = rows[0][1];
    result[4] = triples[1].x;
    result[5] = first + second;
}

//! expect result 10.0 12.0 13.0 15.0 4.0 41.0
