#version 450
layout(isolines, fractional_even_spacing) in;
layout(location = 0) in vec3 passed[];
layout(location = 1) patch in Whole { vec2 size[2]; } whole;
void main() { gl_Position = gl_in[1].gl_Position * gl_TessCoord.x + vec4(passed[2], whole.size[1].y); }
