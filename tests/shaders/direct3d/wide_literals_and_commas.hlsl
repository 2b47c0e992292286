// Products of literals have the bits of a double, and a struct that is passed after a comma is a copy.
//! only dxil
struct Box { int x; void raise() { x += 5; } };
StructuredBuffer<int> input;      //! buffer input 1
RWStructuredBuffer<float> output; //! buffer output 0*5

int digits(Box box, int last) { return box.x * 10 + last; }

[numthreads(1, 1, 1)]
void main() {
    output[0] = mad(0.1, 10, -1) * 1e9;
    output[1] = saturate(1e-50) * 1e50 + saturate(2.0) + saturate(-1.0);
    output[2] = (dot(16777217.0, 1.0) - 16777216);
    Box box = {input[0]};
    output[3] = digits((input[0], box), box.x = 5);
    (input[0], box).raise();
    output[4] = box.x;
}

//! expect output 0.0 2.0 1.0 15.0 10.0
