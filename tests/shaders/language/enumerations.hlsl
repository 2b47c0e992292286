StructuredBuffer<uint> input;    //! buffer input 0x80000000
RWStructuredBuffer<uint> result; //! buffer result 9*12

enum Plain { LOW = 1 };
enum High { HIGH = 0x80000000, HALF = HIGH >> 1 };
enum Signed { BELOW = -1, ABOVE };
enum Wide { NEGATIVE = -1, LARGE = 0x80000000 };
enum Fixed : uint64_t { BOTH = 0x100000002 };

[numthreads(1, 1, 1)]
void main() {
    Plain high = (Plain)input[0];
    result[0] = high > LOW; // among themselves they have the type of their values
    result[1] = high > 1;   // beside another type they take that
    result[2] = high / 2;
    result[3] = high / 2u;
    result[4] = (float)high > 0;
    result[5] = HALF;
    result[6] = BELOW < ABOVE;
    result[7] = sizeof(Wide);
    result[8] = (uint64_t)BOTH >> 32;
    result[9] = sizeof(BOTH + 1);
    Plain others = ~LOW;
    others &= high;
    result[10] = others;
    Signed Signed = Signed::BELOW;
    result[11] = Signed;
}

//! expect result 0|1 0 0xc0000000 0x40000000 0|1 0x40000000 1 8 1 4 0x80000000 -1
