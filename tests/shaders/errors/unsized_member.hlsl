RWStructuredBuffer<int> result;
struct Table { static int rows[]; };

[numthreads(1, 1, 1)]
void main() {
    result[0] = Table::rows[1]; //! error never given a length
}
