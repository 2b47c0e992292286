struct Payload { int value; };

[numthreads(1, 1, 1)]
void main(in payload Payload given) {} //! error only a mesh shader
