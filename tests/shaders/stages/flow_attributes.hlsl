// These are hints, so each statement must do what it does without one.
RWStructuredBuffer<int> result; //! buffer result 3 0*7

[noinline] int twice(int x) { return 2 * x; }

[numthreads(1, 1, 1)] [RootSignature("UAV(u0)")]
void main() {
    int count = result[0], i;
    [unroll(4)] for (i = 0; i < count; i++) result[1] += 1;
    [loop] for (i = 0; i < 4; i++) result[2] += i;
    [fastopt] for (i = 0; i < count; i++) result[3] += 2;
    [allow_uav_condition] while (result[4] < count) result[4] += 2;
    [branch] if (count == 3) result[5] = twice(5);
    [flatten] if (count == 4) result[5] = 0;
    [forcecase] switch (count) { case 3: result[6] = 6; break; default: result[6] = -1; break; }
    [call] switch (count) { case 2: result[7] = -1; break; default: result[7] = 7; break; }
}

//! expect result 3 3 6 6 4 10 6 7
//! code DontUnroll
//! code DontFlatten
