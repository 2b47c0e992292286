#version 450
// Direct3D has no cubes among its views, and gathers with one offset at a time.
//! only dxil
layout(binding = 0, r32f) uniform imageCubeArray cubes;  //! image cubes r32f 2x2 layers 12
layout(binding = 1) uniform sampler2D map;               //! image map r32f 3x3 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0
layout(binding = 2) buffer Out { ivec4 size; vec4 texels; };  //! buffer Out 0*8

void main() {
    size = ivec4(imageSize(cubes), 0);
    texels = textureGatherOffsets(map, vec2(1.0 / 3), ivec2[](ivec2(0, 0), ivec2(2, 0), ivec2(0, 1), ivec2(1, 2)));
}

//! expect Out 2 2 2 0  1.0 3.0 4.0 8.0
