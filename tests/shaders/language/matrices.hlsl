StructuredBuffer<float> given;    //! buffer given 1.0 2.0
RWStructuredBuffer<float> result; //! buffer result 0*17

[numthreads(1, 1, 1)]
void main() {
    uint one = given[0];
    float2x3 m = {given[0], given[1], 3, 4, 5, 6};
    float3 row = mul(float2(1, 10), m);
    float2 column = mul(m, float3(1, 10, 100));
    result[0] = row.z;
    result[1] = column.y;
    result[2] = mul(m, transpose(m))._12;
    result[3] = (m * m)[one][2];
    result[4] = determinant((float2x2)m);
    m._m00_m12 = m._23_11;
    m[one].yx = m[0].xy;
    result[5] = m[0][0];
    result[6] = m[1][0];
    result[7] = m[1][1];
    result[8] = m[1][2];
    int2x2 whole = (int2x2)m;
    int2 product = mul(whole, int2(1, 100));
    result[9] = product.x;
    result[10] = product.y;
    result[11] = transpose(whole)[0][one];
    result[12] = ((float4)(float2x2)m).z;
    result[13] = any(m > 5.5) + all(m > 5.5) * 10;
    result[14] = max(m, 4)._13;
    float3x1 tall = float3x1(1, 2, given[1]);
    result[15] = mul(tall, float1x2(10, 100))._32;
    result[16] = mul(2, m)._21;
}

//! expect result 63.0 654.0 32.0 36.0 -3.0 6.0 2.0 6.0 1.0 206.0 602.0 2.0 2.0 1.0 4.0 200.0 4.0
//! spirv: unlike-dxc it cannot compare matrices
