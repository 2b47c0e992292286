// Conditions and steps that hold calls and branches, and loops that never repeat.
StructuredBuffer<int> input;    //! buffer input 1 4
RWStructuredBuffer<int> output; //! buffer output 0*8

bool is_below(int x, int limit) {
    for (int i = 0; i < limit; i++) {
        if (i == x)
            return true;
    }
    return false;
}

void advance(inout int x) {
    if (x & 1) {
        x += 2;
        return;
    }
    x++;
}

[numthreads(2, 1, 1)]
void main(uint id : SV_GroupIndex) {
    int n = input[id], sum = 0;
    for (int i = 0; is_below(i, 2 * n) && sum < 100; advance(i)) {
        if (i > 2) {
            if (i == 5)
                continue;
            sum += 10;
        }
        sum += i;
    }
    output[id] = sum;

    int a = 1, b = 2;
    for (int k = 0; k < n; k++) {
        int kept = a;
        a = b;
        b = kept;
    }
    output[2 + id] = 10 * a + b;

    do {
        if (n > 0) {
            if (n == 1)
                continue;
            sum = 50;
        }
        sum++;
    } while (false);
    output[4 + id] = sum;

    switch (n) {
    case 1: sum = 1;
    default: sum *= 3;
    case 7: sum += 2; break;
    case 8: sum = 0;
    }
    output[6 + id] = sum;
}

//! expect output 1 31, 21 12, 1 51, 5 155
