// The order of a matrix in a byte address buffer. Each result is 2 if it lies by rows, and 3 if by columns.
ByteAddressBuffer source;
RWByteAddressBuffer result;

struct Plain { float2x2 m; };
struct Rows { row_major float2x2 m; };
struct Columns { column_major float2x2 m; };

// The second number in memory.
#define STORED(index, value)     \
    result.Store(32, value);     \
    result.Store(4 * index, result.Load(36))

[numthreads(1, 1, 1)]
void main() {
    Plain plain = source.Load<Plain>(0);
    Rows rows = source.Load<Rows>(0);
    Columns columns = source.Load<Columns>(0);
    float2x2 alone = source.Load<float2x2>(0);
    result.Store4(0, asuint(float4(alone._12, plain.m._12, rows.m._12, columns.m._12)));
    plain.m = rows.m = columns.m = float2x2(1, 2, 3, 4);
    STORED(4, plain.m);
    STORED(5, rows);
    STORED(6, columns.m);
    STORED(7, 1 * rows.m);
    row_major float2x2 several[2] = {-rows.m, rows.m};
    result.Store(40, several[1]); // over the end of the last matrix
    result.Store(56, -several[0]);
}
