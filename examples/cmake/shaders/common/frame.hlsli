#include "constants.hlsli"

cbuffer Frame : register(b0) {
    float4 tints[TINT_COUNT];
};
