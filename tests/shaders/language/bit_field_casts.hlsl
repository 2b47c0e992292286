// A list fills bit-fields one by one. A cast deals in the words that hold them.
StructuredBuffer<uint> input;    //! buffer input 0x321 7 9
RWStructuredBuffer<uint> output; //! buffer output 0*16

struct Word { uint a : 4; uint b : 4; uint c : 24; };
struct Mixed { uint a : 8; uint b : 8; uint whole; };
struct Plain { uint x, y, z; };

uint fields_of(Mixed m) { return m.a << 16 | m.b << 8 | m.whole; }

[numthreads(1, 1, 1)]
void main() {
    Word from_scalar = (Word)(input[0] + 0xc0);
    output[0] = from_scalar.a;
    output[1] = from_scalar.b;
    output[2] = from_scalar.c;
    Word listed = {1, 2, input[1]};
    output[3] = (uint)listed;
    output[4] = (float)listed;
    Word constants[2] = (Word[2])0x654;
    output[5] = constants[1].b;

    Mixed mixed = {1, 2, input[1]};
    Plain plain = (Plain)mixed;
    output[6] = plain.x;
    output[7] = plain.y;
    output[8] = plain.z;

    Plain source = {input[0], input[1], input[2]};
    output[9] = fields_of((Mixed)source);
    output[10] = fields_of((Mixed)uint3(input[0], input[1], input[2]));
    output[11] = fields_of((Mixed)input[0]);
}

//! expect output 1 14 3 0x721 0x721 5 0x201 0x201 7 0x210709|0x70009 0x210307|0x70009 0x210321
//! unlike-dxc it hangs for DXIL, and its SPIR-V is invalid
