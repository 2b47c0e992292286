//! models 6.10
RWStructuredBuffer<uint> output;  //! buffer output 0*4

[numthreads(64, 1, 1)]
void main() {
    InterlockedMax(output[0], GetGroupWaveCount() * WaveGetLaneCount());
    InterlockedMax(output[1], (GetGroupWaveIndex() + 1) * WaveGetLaneCount());
    output[2] = __SHADER_TARGET_MAJOR;
    output[3] = __SHADER_TARGET_MINOR;
}

//! expect output 64 64 6 10
