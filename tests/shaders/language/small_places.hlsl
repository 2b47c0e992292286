// Swizzles of what is one number, members that change their own object, and a local that names itself.
struct Bits { uint low : 4; uint high : 28; };
struct Account {
    int total, last;
    void add(inout int to, int amount) { to += amount; last = total; }
    void deposit(int amount) { add(total, amount); }
};
StructuredBuffer<int> input;    //! buffer input 0 1 2
RWStructuredBuffer<int> output; //! buffer output 0*6
groupshared int2 shared_pair;

void swap(inout int a, inout int b) {
    int old = a;
    a = b;
    b = old;
}

[numthreads(1, 1, 1)]
void main() {
    Bits bits = {input[1], input[2]};
    output[0] = bits.high.x * 10 + bits.low.xx.y;
    Account account = {input[2], 0};
    account.deposit(3);
    output[1] = account.total;
    shared_pair = int2(4, 5);
    swap(shared_pair.x, shared_pair.y);
    output[2] = shared_pair.x * 10 + shared_pair.y;
    output[3] = 6;
    output[4] = 7;
    swap(output[3], output[4]);
    int size = sizeof(size) + input[1];
    output[5] = size;
}

//! expect output 21 5 54 7 6 5
