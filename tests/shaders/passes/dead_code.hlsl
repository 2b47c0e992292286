// Unread members, lanes, loops and resources go; a discard in a callee stays.
//! fragment
//! target color rg32f 2x1 9.0*4
struct Settings {
    float used;
    float4x4 unused;
};
StructuredBuffer<Settings> settings; //! buffer settings 2.0 0*19
Texture2D<float> ignored;            //! image ignored r32f

float kept_on_the_left(float x) {
    if (x > 1)
        discard;
    return x;
}

float2 main(float4 position : SV_Position) : SV_Target {
    Settings copy = settings[0];
    float4 lanes = float4(copy.used, position.y, sin(position.x), 0);
    for (int i = 0; i < position.x; i++)
        lanes.w += ignored[uint2(i, 0)] * copy.unused[1][2];
    kept_on_the_left(position.x);
    return (lanes * lanes).xy;
}

//! expect color 4.0 0.25, 9.0 9.0
//! code 0 Sin
//! code 0 OpLoad %mat4v4float
//! code 0 OpTypeImage
//! code 0 OpLoopMerge
