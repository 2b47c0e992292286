#version 450
#extension GL_EXT_mesh_shader : require
layout(location = 0) perprimitiveEXT in vec4 face;
layout(location = 1) in vec4 corner;
layout(location = 0) out uvec4 result;
void main() { result = uvec4(face * corner) + gl_PrimitiveID; }
