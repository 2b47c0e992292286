RWStructuredBuffer<int> result;
int odd(int n);
int even(int n) { return n ? odd(n - 1) : 1; } //! error 'even' calls itself
int odd(int n) { return n ? even(n - 1) : 0; }

[numthreads(1, 1, 1)]
void main() { result[0] = even(result[1]); }
