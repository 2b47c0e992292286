// Computed indices into values that are not in memory, and into locals too large to follow.
struct Item { float2 v; float2x2 m; };
StructuredBuffer<int> input;    //! buffer input 0 1 2 70
RWStructuredBuffer<int> output; //! buffer output 0*8

Item made(int a) {
    Item item = {a, 2, 3, 4, 5, 6};
    return item;
}

[numthreads(1, 1, 1)]
void main() {
    int zero = input[0], one = input[1], two = input[2];
    Item item = made(one);
    item.m[one][zero] = 7;
    item.m[zero] = item.v.yx;
    output[0] = dot(float4(item.m), float4(1000, 100, 10, 1));
    output[1] = made(two).m[one][one] * 10 + made(two).v[zero];
    int large[80];
    for (int i = 0; i < 80; i++)
        large[i] = i;
    large[3] = 33;
    output[2] = large[input[3]] * 100 + large[3];
    int grid[2][3] = {1, 2, 3, 4, 5, 6};
    grid[one][two] = 9;
    grid[0][1] = 8;
    output[3] = grid[1][2] * 100 + grid[zero][one] * 10 + grid[one][0];
    Item chosen = item;
    if (two > one)
        chosen = made(9);
    output[4] = chosen.v.x * 10 + chosen.m._21;
    int outer = 0;
    for (int y = 0; y < two; y++) {
        switch (y) {
        case 0:
            for (int x = 0;; x++) {
                if (x == two)
                    break;
                outer += 10;
            }
            continue;
        default: outer++;
        }
        outer += 100;
    }
    output[5] = outer;
}

//! expect output 2176 62 7033 984 95 121
