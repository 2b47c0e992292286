//! fragment main
float4 main() : SV_Target {
    GroupMemoryBarrierWithGroupSync(); //! error the pixel stage cannot wait for a thread group
    return 1;
}
//! only spirv
