#include "common/frame.hlsli"

float4 main(float4 color : COLOR) : SV_Target {
    return color * tints[TINT_COUNT - 1] * EXPOSURE;
}
