StructuredBuffer<int> given;    //! buffer given 1 2
RWStructuredBuffer<int> result; //! buffer result 0*12

struct Inner { float2 position; bool flag; };
struct Outer { int tag; Inner inner[2]; };
struct Flat { int values[7]; };
enum class Colour : uint { Red = 4, Green, Blue = Green * 2 };
enum { Length = 2 + 1 };
typedef int Row[Length];

static const Row table[] = {{1, 2, 3}, 4, int2(5, 6)};
static const int computed = max(table[1][0], Length) << 1;
static int zeroed[2];
groupshared int shared_values[computed];

[numthreads(1, 1, 1)]
void main() {
    Outer outer = {given[1], float3(1.5, 2.5, 0), 3, int2(4, 5)};
    result[0] = outer.inner[0].flag * 10 + outer.inner[given[0]].flag;
    result[1] = outer.inner[1].position.y;
    Flat flat = (Flat)outer;
    result[2] = flat.values[given[1]];
    outer = (Outer)7;
    result[3] = outer.inner[1].position.x + outer.inner[1].flag;
    result[4] = table[given[0]][given[1]];
    result[5] = (int)Colour::Blue;
    result[6] = computed;
    result[7] = zeroed[given[0]];
    Row copy = table[0];
    copy[given[0]] = 20;
    result[8] = copy[0] + copy[1] + table[0][1];
    shared_values[computed - given[0]] = 9;
    result[9] = shared_values[7];
    int4 vector = 0;
    vector.zyx[given[1]] = 3;
    result[10] = vector.x;
    result[11] = sizeof(Outer);
}

//! expect result 1 4 2 8 6 10 8 0 23 9 3 28
//! unlike-dxc it takes no vector in a constant expression
