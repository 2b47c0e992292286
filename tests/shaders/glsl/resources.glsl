#version 450
// Each kind of input to a compute shader.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Result { float result[]; };       //! buffer Result 0*7
layout(binding = 1) uniform Scale { float by; } scales[2];   //! buffer scales[0] 2.0
                                                             //! buffer scales[1] 3.0
layout(binding = 2) uniform sampler2D ramp;                  //! image ramp r32f 2x1 levels 2 10.0 20.0 50.0
                                                             //! sampler ramp linear
layout(binding = 3) uniform usamplerBuffer texels;           //! buffer texels r32u 5..8
layout(set = 1, binding = 0, rg32i) uniform iimage3D volume; //! image volume rg32i 1x1x2 1 2 3 4
layout(push_constant) uniform Push { float pushed; };        //! push 0.25
layout(constant_id = 3) const int chosen = 1;                //! constant 3 9

void main() {
    result[0] = scales[0].by;
    result[1] = scales[1].by;
    result[2] = textureLod(ramp, vec2(0.5), 0).x;
    result[3] = textureLod(ramp, vec2(0.5), 1).x;
    result[4] = texelFetch(texels, 2).x;
    result[5] = pushed;
    result[6] = chosen;
    imageStore(volume, ivec3(0, 0, 1), -imageLoad(volume, ivec3(0)));
}

//! expect Result 2.0 3.0 15.0 50.0 7.0 0.25 9.0|1.0
//! expect volume 1 2 -1 -2
//! reflection "name": "ramp"
