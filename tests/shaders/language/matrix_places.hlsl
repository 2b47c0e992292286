// Parts of matrices as values and as destinations.
//! flags -HV 2018
StructuredBuffer<int> input;    //! buffer input 0 1 2
RWStructuredBuffer<int> output; //! buffer output 0*14

int digits(int2x2 m) { return m._11 * 1000 + m._12 * 100 + m._21 * 10 + m._22; }
int2x2 counted() { return int2x2(1, 2, 3, 4) * input[1]; }
void raise(inout int2 v) { v += int2(1, 2); }

[numthreads(1, 1, 1)]
void main() {
    int zero = input[0], one = input[1];
    int2x2 m = counted(), n = m + 4;
    output[0] = digits(bool2x2(one, zero, zero, one) ? m : n);
    output[1] = digits(zero ? m : n);
    m._12_21 = int2(7, 8);
    output[2] = digits(m);
    m._22_11[zero] = 9;
    output[3] = m._22_11[one] * 10 + m._21_12[zero];
    m = counted();
    raise(m._21_12);
    output[4] = digits(m);
    output[5] = counted()[one][zero] * 10 + counted()._12_22[one];
    m[one].yx = int2(5, 6);
    output[6] = digits(m);
    int3x3 big = int3x3(1, 2, 3, 4, 5, 6, 7, 8, 9) * one;
    output[7] = digits((int2x2)big);
    output[8] = digits(int2x2(big[2].zx, big._13_22));
    int2x1 column = int2x1(one, 2);
    column[one] += 5;
    output[9] = column._11 * 10 + column._21;
}

//! expect output 1674 5678 1784 18 1444 34 1465 1245 9735 17
