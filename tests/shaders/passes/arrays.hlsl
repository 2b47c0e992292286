// An array that is only indexed is read from where it came from, but only while that still holds it.
struct Light {
    float3 color;
    float weights[3];
};
cbuffer Lights { Light lights[2]; }; //! buffer Lights 1.0 2.0 3.0 _, 4.0 _*3, 5.0 _*3, 6.0 _*3
                                     //!               7.0 8.0 9.0 _, 10.0 _*3, 11.0 _*3, 12.0 _*3
RWStructuredBuffer<float> output;    //! buffer output 0*8
static const float table[4] = {0.5, 1.5, 2.5, 3.5};

float weight(Light all[2], uint i) {
    return all[i].weights[i + 1];
}

[numthreads(2, 1, 1)]
void main(uint id : SV_GroupIndex) {
    output[id] = weight(lights, id);
    float sum = 0;
    [loop] for (uint i = id; i < 4; i++)
        sum += table[i];
    output[2 + id] = sum;
    float built[3];
    built[0] = 20;
    built[1] = 30;
    built[2] = 40;
    output[4 + id] = built[id + 1];
    float2x2 grid = {1, 2, 3, 4};
    grid[id][1 - id] = 0;
    output[6 + id] = dot(grid[0], float2(1000, 100)) + dot(grid[1], float2(10, 1));
}

//! expect output 5.0 12.0, 8.0 7.5, 30.0 40.0, 1034.0 1204.0
//! code 0 _ptr_Function
