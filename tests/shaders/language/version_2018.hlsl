//! flags -HV 2018
StructuredBuffer<int> given;    //! buffer given 0 3
RWStructuredBuffer<int> result; //! buffer result 0*4

[numthreads(1, 1, 1)]
void main() {
    int calls = 0;
    bool unused = given[0] && ++calls; // both sides are evaluated
    result[0] = calls;
    int2 chosen = int2(given[0], given[1]) ? int2(1, 2) : int2(10, 20);
    result[1] = chosen.x + chosen.y;
    for (int i = 0; i < given[1]; i++) {}
    result[2] = i;
    for (int i = 0; i < 5; i++) {}
    result[3] = i;
}

//! expect result 1 12 3 5
