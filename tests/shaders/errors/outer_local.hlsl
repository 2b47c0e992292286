RWStructuredBuffer<int> result;

[numthreads(1, 1, 1)]
void main() {
    int outer = result[0];
    struct Inner {
        int get() { return outer; } //! error 'outer' is not in this function
    } inner;
    result[1] = inner.get();
}
