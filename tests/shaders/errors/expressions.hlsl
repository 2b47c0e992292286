// No function here is called, and every one is still checked.
struct Light { float3 colour; };
Texture2D albedo;
cbuffer Frame { float time; };
void takes(float3 direction, out float length) { length = 0; }
void forgets(out float result) {}   //! warning returned without a value
void twice(int a, float b) {}
void twice(float a, int b) {}

void wrong(Light light, float2 uv) {
    float3 widened = uv;              //! error cannot convert from 'float2' to 'float3'
    missing = 1;                      //! error 'missing' is not declared
    light.color = 0;                  //! error 'Light' has no member 'color'
    uv.xz = 0;                        //! error 'xz' is not a swizzle of 'float2'
    uv.xx = 0;                        //! error repeats a component
    time = 0;                         //! error cannot be assigned to
    albedo[uint2(uv)] = 0;            //! error cannot be assigned to
    takes(light.colour, 1);           //! error cannot be assigned to
    takes(light);                     //! error no 'takes' takes (Light)
    twice(uv.x, uv.y);                //! error ambiguous
    albedo.Sample(uv);                //! error no 'Sample' of 'Texture2D<float4>' takes (float2)
    float4 few = float4(uv, 1);       //! error too few values
    if (uv > 0) {}                    //! error use any() or all()
    bool2 both = uv > 0 && uv < 1;    //! error use and()
    int shifted = uv.x << 1;          //! error '<<' cannot be applied to 'float'
    float values[2] = {1, 2};
    values[2] = 0;                    //! error outside 'float[2]'
    float cut = light.colour;         //! warning implicit truncation
}

[numthreads(1, 1, 1)]
void main() {}
