// From Vulkan 1.3 on, one instruction multiplies the bytes.
//! only spirv
//! flags -fspv-target-env=vulkan1.3
#include "check.hlsli"
//! buffer ones 1
//! buffer report -1
//! expect report 0

void test() {
    EXACT(dot4add_u8packed(given(0x80ff7f01u), given(0x02ff0103u), 1), 65412u);
    EXACT(dot4add_i8packed(given(0x80ff7f01u), given(0x02ff0103u), -5), -130);
}

//! code OpUDot
//! code OpSDot
