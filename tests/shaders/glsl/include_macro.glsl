#version 450
// As with glslc, a macro cannot name a header in GLSL.
#define HEADER "resources.glsl"
#include HEADER //! error must be followed by a header name
void main() {}
