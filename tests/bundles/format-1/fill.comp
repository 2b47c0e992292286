#version 450
layout(local_size_x = 8) in;
layout(constant_id = 5) const int scale = -3;
layout(push_constant) uniform Push { layout(offset = 16) int first; } push;
layout(binding = 1) writeonly buffer Values { int values[]; };
void main() { values[gl_GlobalInvocationID.x] = push.first * scale; }
