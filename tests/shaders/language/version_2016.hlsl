//! only dxil
//! flags -HV 2016 -Gec
uint counter;                    //! buffer $Globals 5
RWStructuredBuffer<uint> result; //! buffer result 0*2

void step() { counter += 2; }

[numthreads(1, 1, 1)]
void main() {
    float list[3];
    step();
    result[0] = counter;
    result[1] = list.Length;
}

//! expect result 7 3
