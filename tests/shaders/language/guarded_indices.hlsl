// An index outside its array is no error where a constant keeps it from being used.
RWStructuredBuffer<uint> result; //! buffer result 0*4

template <int N> uint returning(uint list[N]) {
    if (N < 4)
        return 1;
    return list[3];
}

template <int N> uint joining(uint list[N]) { return N < 4 || list[3]; }

template <int N> uint switching(uint list[N]) {
    switch (N) {
    case 4: return list[3];
    default: return 3;
    }
}

template <int N> uint looping(uint list[N]) {
    while (N > 3)
        return list[3];
    return 4;
}

[numthreads(1, 1, 1)]
void main() {
    uint list[2] = {0, 0};
    result[0] = returning(list);
    result[1] = joining(list);
    result[2] = switching(list);
    result[3] = looping(list);
}

//! expect result 1 1 3 4
