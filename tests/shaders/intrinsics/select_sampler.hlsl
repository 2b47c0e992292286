// DXC cannot choose between samplers at run time, so a flag in Kiln's spelling keeps it out of this test.
//! flags --beyond-dxc
Texture2D<float> row;             //! image row r32f 2x1 1.0 3.0
SamplerState nearest, smooth;     //! sampler smooth linear
RWStructuredBuffer<float> result; //! buffer result 1.0 0.0 0.0

[numthreads(1, 1, 1)]
void main() {
    for (uint i = 0; i < 2; i++)
        result[i] = row.SampleLevel(select(result[i] > 0, smooth, nearest), 0.625, 0);
    result[2] = row.SampleLevel(select(true, smooth, nearest), 0.5, 0);
}

//! expect result 2.5 3.0 2.0
