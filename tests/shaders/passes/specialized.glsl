#version 450
// For DXIL, specialization constants and all that is made of them take their defaults.
//! only dxil
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int count = 3;
layout(constant_id = 2) const uint bits = 0x50u;
layout(constant_id = 3) const bool is_wide = true;
layout(constant_id = 4) const float scale = 2.5;
layout(constant_id = 5) const int none = 0;

const int size = is_wide && count > 2 ? count * 2 + 1 : 1;
const ivec3 steps = ivec3(count, size, -count) * 100;
const ivec2 turned = steps.zx;
const ivec2 quotients = ivec2(size, 12) / ivec2(none, count);
const uint mask = ~(bits >> 4) & 0xffu;

layout(binding = 0) buffer Numbers { int numbers[]; }; //! buffer Numbers 5 0*7
shared int table[size];

void main() {
    int squares[size + 1];
    for (int i = 0; i <= size; i++)
        squares[i] = i * i;
    table[size - 1] = squares[numbers[0]];
    numbers[1] = table[size - 1] + squares[size];
    numbers[2] = turned.x;
    numbers[3] = turned.y + steps.y;
    numbers[4] = int(mask);
    numbers[5] = int(scale * 4) + int(gl_WorkGroupSize.x);
    numbers[6] = quotients.y;
    switch (count) {
    case 2: numbers[7] += 1;
    case 3: numbers[7] += 10;
    default: numbers[7] += 100;
    }
}

//! expect Numbers 5 74 -300 1000 250 11 4 110
