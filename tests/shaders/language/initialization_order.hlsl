StructuredBuffer<int> given;     //! buffer given 3 5 7
RWStructuredBuffer<int> result;  //! buffer result 0*5

// An instance's members are declared in the middle of the initializer that first needs them.
template <int N> struct Table {
    static const int inside = given[N];
    static int outside;
};
template <int N> int Table<N>::outside = given[N] * 10;
static int from_instance = Table<0>::inside + 1;

struct Late {
    static int value;
    static int twice(int x) { return 2 * x; }
};
static int before = given[1];
int Late::value = before + 1;

[numthreads(1, 1, 1)]
void main() {
    Table<2> table;
    Late several[2];
    int next = 0;
    result[0] = from_instance;
    result[1] = Late::value;
    result[2] = table.outside;
    result[3] = several[next++].twice(4);
    result[4] = next;
}

//! expect result 4 6 70 8 1
//! unlike-dxc it refuses a static member's computed value
