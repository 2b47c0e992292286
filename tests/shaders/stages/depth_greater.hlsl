//! fragment
//! target colour r32f 1x1
//! target depth d32f 1x1 1.0
float main(out float depth : SV_DepthGreaterEqual) : SV_Target {
    depth = 0.75;
    return 1;
}

//! expect depth 0.75
//! code 1 DepthGreater
