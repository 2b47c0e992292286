//! fragment
//! target colour r32f 2x1 9.0*2
float main(float4 position : SV_Position, out uint coverage : SV_Coverage) : SV_Target {
    coverage = position.x < 1 ? ~1u : 1;
    return 5;
}

//! expect colour 9.0 5.0
