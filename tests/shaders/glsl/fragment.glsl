#version 450
//! fragment
//! target color rg32f 2x2
//! expect color 0.25 0.25, 0.75 0.25, 0.25 0.75, 0.75 0.75
layout(location = 0) in vec2 uv;
layout(location = 0) out vec2 color;
void main() { color = uv; }
