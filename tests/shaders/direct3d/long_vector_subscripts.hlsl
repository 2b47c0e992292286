// A long vector is evaluated before its index, as a short one is, and an array after it.
//! only dxil
//! models 6.9
RWStructuredBuffer<int> output; //! buffer output 0*3

[numthreads(1, 1, 1)]
void main() {
    vector<int, 5> wide[2] = {10, 11, 12, 13, 14, 20, 21, 22, 23, 24};
    int2 narrow[2] = {10, 11, 20, 21};
    int plain[2][2] = {10, 11, 20, 21};
    int i = 0, j = 0, k = 0;
    output[0] = wide[i++][i++];
    output[1] = narrow[j++][j++];
    output[2] = plain[k++][k++];
}

//! expect output 11 11 20
