//! flags -Wno-effects-syntax
RWStructuredBuffer<uint> result < string name = "result"; bool odd = 2 > 1; >; //! buffer result 9*3

texture legacy < int size = 1; >;
static const PixelShader compiled { Source = none; };
BlendState Opaque { BlendEnable[0] = FALSE; }, Other;
SamplerState point_sampler { Filter = MIN_MAG_MIP_POINT; };
sampler old_sampler = sampler_state { Texture = <legacy>; };
static uint ignored { 5 };

struct Annotated { uint value < int least = 0; >; };
uint twice(uint x < int most = 9; >) < string note = "doubles"; > { return 2 * x; }

[numthreads(1, 1, 1)]
void main() {
    RenderTargetView view { Format = none; };
    uint texture = 3, pass = 4;
    Annotated annotated = {texture};
    result[0] = twice(annotated.value);
    result[1] = pass;
    result[2] = ignored;
}

technique First { pass P0 { VertexShader = compile vs_3_0 main(); } }
technique11 Second < int version = 11; > { pass { SetComputeShader(CompileShader(cs_5_0, main())); } };

//! expect result 6 4 0
