// An array takes one binding, also beside a static struct.
//! only spirv
struct Settings { uint scale; };
static Settings settings = {3};
StructuredBuffer<uint> inputs[4]; //! buffer inputs 5
RWStructuredBuffer<uint> result;  //! buffer result 0

[numthreads(1, 1, 1)]
void main() { result[0] = inputs[2][0] * settings.scale; }

//! expect result 15
//! code %result Binding 1
