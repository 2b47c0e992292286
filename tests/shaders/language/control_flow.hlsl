StructuredBuffer<int> given;    //! buffer given 0 1 2 7
RWStructuredBuffer<int> result; //! buffer result 0*20

int classify(int value) {
    int sum = 0;
    switch (value) {
    case 0: sum += 1;
    case 1: { sum += 10; break; }
    default: sum += 100;
    case 2: return sum + 1000;
    }
    return sum;
}

int search(int limit) {
    for (int i = 0;; i++) {
        if (i % 2)
            continue;
        for (int j = 0; j < i; j++) {
            switch (j) {
            case 1: continue;
            case 3: break;
            default:
                if (i * j > limit)
                    return i * 100 + j;
            }
        }
    }
}

bool count(inout int calls) { return ++calls > 0; }

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    int value = given[thread], calls = 0, turns = 0;
    result[thread] = classify(value);
    result[4 + thread] = search(value * 3);
    bool either = value > 1 && count(calls) || value == 0 && count(calls);
    result[8 + thread] = calls + (either ? 10 : count(calls) * 20);
    do {
        if (++turns == 5)
            break;
    } while (turns < value);
    result[12 + thread] = turns;
    while (int left = value--)
        result[16 + thread] += left;
}

//! expect result 11 10 1000 1100  402 402 402 604  11 20 11 11  1 1 2 5  0 1 3 28
