// Expressions and statements that give no value, or that are passed over.
//! flags --beyond-dxc
StructuredBuffer<int> input;    //! buffer input 0 1 2
RWStructuredBuffer<int> output; //! buffer output 0*10

static int trace;
void mark(int digit) { trace = trace * 10 + digit; }
int marked(int digit) {
    mark(digit);
    return digit;
}
void forward(int digit) { return mark(digit); }
int taken() {
    int digits = trace;
    trace = 0;
    return digits;
}
int once(int value) {
    static int first = marked(value);
    return first;
}

[numthreads(1, 1, 1)]
void main() {
    int zero = input[0], one = input[1], two = input[2];
    one ? mark(1) : mark(2);
    zero ? mark(3) : mark(4);
    forward(5);
    output[0] = taken();
    switch (two) {
        int declared;
    case 1:
    case 2: declared = 6; mark(declared); break;
    }
    switch (one) case 0: case 1: mark(7);
    output[1] = taken();
    for (int left = two; int rest = left; left = rest - 1)
        mark(rest);
    output[2] = taken();
    if (zero)
        mark(1);
    else if (true)
        mark(2);
    else
        mark(3);
    if (zero)
        mark(4);
    else if (int again = two)
        mark(again + 3);
    output[3] = taken();
    output[4] = once(two) * 10 + once(one);
    output[5] = taken();
    output[6] = (marked(1), marked(2)) + +one + -true;
    output[7] = taken();
}

//! expect output 145 67 21 25 22 2 2 12
