cbuffer Frame : register(b0) {
    float4 tints[2];
};
