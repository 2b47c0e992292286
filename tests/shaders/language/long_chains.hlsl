StructuredBuffer<int> given;     //! buffer given 0 31 32 40 41 42 63 64 70 99
RWStructuredBuffer<int> result;  //! buffer result 0*30

// Every later test would hold too, and each counts itself.
static int tests = 0;
#define ARM(n) else if (++tests > 0 && x <= n) sum += n;
#define TEN(n) ARM(n##0) ARM(n##1) ARM(n##2) ARM(n##3) ARM(n##4) ARM(n##5) ARM(n##6) ARM(n##7) ARM(n##8) ARM(n##9)

int choose(int x) {
    int sum = 0;
    for (int turn = 0; turn < 2; turn++) {
        if (x < 0) sum = -1;
        TEN() TEN(1) TEN(2) TEN(3)
        else if (x == 40) { sum += 7; break; }
        else if (x == 41) { sum += 8; continue; }
        else if (x == 42) return -5;
        TEN(5) TEN(6) TEN(7)
        else sum += 500;
        sum += 1000;
    }
    return sum;
}

#define WAY(n) else if (x <= n) return n;
#define WAYS(n) WAY(n##1) WAY(n##2) WAY(n##3) WAY(n##4) WAY(n##5) WAY(n##6) WAY(n##7) WAY(n##8) WAY(n##9)

int always_returns(int x) {
    if (x < 1) return 100;
    WAYS() WAYS(1) WAYS(2) WAYS(3) WAYS(4)
    else return 200;
}

[numthreads(10, 1, 1)]
void main(uint i : SV_GroupIndex) {
    result[i] = choose(given[i]);
    result[10 + i] = tests;
    result[20 + i] = always_returns(given[i]);
}

//! expect result 2000 2062 2064 7 16 -5 2126 2128 2140 3000
//! 2 64 66 40 80 40 108 110 122 140
//! 100 31 32 41 41 42 200 200 200 200
