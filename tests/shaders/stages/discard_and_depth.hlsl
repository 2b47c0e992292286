//! fragment
//! target colour r32f 4x1 9.0*4
//! target depth d32f 4x1 1.0*4
void drop(float x) {
    if (x < 1)
        discard;
}

float main(float4 position : SV_Position, out float depth : SV_Depth) : SV_Target {
    drop(position.x);
    clip(float2(1, 3 - position.x));
    depth = position.x / 10;
    return position.x;
}

//! expect colour 9.0 1.5 2.5 9.0
//! expect depth 1.0 0.15 0.25 1.0
