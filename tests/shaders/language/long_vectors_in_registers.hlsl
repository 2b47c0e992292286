// Operations on a vector of a few components need no loop and no memory, even on the line of a loop that stays.
//! models 6.9
//! spirv: code 1 OpLoopMerge
//! dxil: code 0 alloca
RWByteAddressBuffer data; //! buffer data 1 2 3 4 5 6 7 8 3

[numthreads(1, 1, 1)]
void main() {
    vector<int, 8> given = data.Load<vector<int, 8> >(0), sum = 0;
    for (uint i = 0; i < data.Load(32); i++) sum += max(given * 2, 5);
    data.Store(0, sum);
    data.Store(32, dot(sum, given));
}

//! expect data 15 15 18 24 30 36 42 48 1239
