#version 450
layout(local_size_x = 1) in;
layout(binding = 0) uniform sampler2D map;         //! image map r32f 4x2 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0
layout(binding = 1) uniform sampler2DShadow depths; //! image depths d32f 2x1 0.2 0.6
layout(binding = 2) buffer Data { float divisor, projected, compared, unused; vec4 gathered; uint lengths[]; };
//! sampler depths compare
//! buffer Data 4.0 0*7 0*3

void main() {
    projected = textureProjLod(map, vec3(2.5, 3, divisor), 0).x;
    compared = textureProjLod(depths, vec4(3, 2, 2, divisor), 0);
    gathered = textureGatherOffsets(map, vec2(0.25, 0.5), ivec2[](ivec2(0), ivec2(1, 0), ivec2(3, 0), ivec2(2, 1)));
    lengths[0] = lengths.length();
}

//! expect Data 4.0 7.0 1.0 _  1.0 2.0 4.0 7.0  3
