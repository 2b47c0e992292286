#include "frame.hlsli"

float4 main(float4 color : COLOR) : SV_Target {
    return color * tints[1];
}
