struct Light { float3 direction; float strength; };
cbuffer Frame : register(b0) { float3 eye; float4x4 view; Light lights[MAX_LIGHTS]; float density; };
