// Plain SPIR-V can be linked. Each parameter is a pointer.
//! only spirv
//! library
//! flags -fspv-target-env=universal1.5
struct Pair { float2 values; };

export double scale(float factor, inout Pair pair, out int sign) {
    pair.values *= factor;
    sign = 5;
    factor = 0;
    return pair.values.x;
}

//! code 1 OpCapability Linkage
//! code 1 OpCapability Float64
//! code 1 %scale LinkageAttributes "scale" Export
//! code 3 OpFunctionParameter %_ptr_Function_
//! code 2 OpStore
//! code 1 OpReturnValue
