//! spirv: buffer Constants 1.0 2.0 3.0 _ 4.0 5.0 6.0 _ 7.0 8.0 9.0 _ 10.0 11.0 12.0 13.0 14.0 _ _ _ 15.0 _ _ _ 1
//! dxil: buffer Constants 1.0 2.0 3.0 _ 4.0 5.0 6.0 _ 7.0 8.0 9.0 10.0 11.0 12.0 13.0 _ 14.0 _ _ _ 15.0 1
cbuffer Constants {
    float3x3 columns;
    float after_matrix;
    float3 packed;
    float spaced[2];
    bool flag;
};
StructuredBuffer<uint3> triples;  //! buffer triples 1 2 3 _|4 4|5 5|6 6|_ _
float loose;                      //! buffer $Globals 16.0
RWStructuredBuffer<float> result; //! buffer result 0*7

[numthreads(1, 1, 1)]
void main() {
    result[0] = columns[0][1];
    result[1] = after_matrix;
    result[2] = packed.z;
    result[3] = spaced[1];
    result[4] = flag;
    result[5] = triples[1].x;
    result[6] = loose;
}

//! expect result 4.0 10.0 13.0 15.0 1.0 4.0 16.0
