#version 450
layout(local_size_x = 8, local_size_y = 4) in;
layout(constant_id = 3) const float WHITE = 4.0;
layout(push_constant) uniform Push { float exposure; } push;
layout(set = 1, binding = 2) buffer Pixels { uint count; vec4 colors[]; } pixels;

void main() { pixels.colors[gl_GlobalInvocationID.x] *= push.exposure / WHITE; }
