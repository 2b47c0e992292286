// A load may stand for a later one only if nothing could have written in between.
struct Row { uint cells[3]; };
RWStructuredBuffer<Row> rows;    //! buffer rows 1..6
RWStructuredBuffer<uint> output; //! buffer output 0*10
groupshared uint exchanged[2];

[numthreads(2, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Row copy = rows[id];
    rows[id].cells[1] = 50;
    output[id] = copy.cells[id + 1 - id * id] + rows[id].cells[1];

    uint original[2] = {id, 7};
    original[id] += 10;
    uint snapshot[2] = original;
    original[id] = 0;
    output[2 + id] = snapshot[id];

    exchanged[id] = id + 1;
    GroupMemoryBarrierWithGroupSync();
    uint before = exchanged[0];
    GroupMemoryBarrierWithGroupSync();
    if (id == 1)
        exchanged[0] = 9;
    GroupMemoryBarrierWithGroupSync();
    output[4 + id] = 10 * before + exchanged[0];

    uint first = rows[id].cells[0];
    InterlockedAdd(rows[id].cells[0], 5);
    output[6 + id] = 100 * first + rows[id].cells[0];

    uint counts[2] = {0, 0};
    [loop] for (uint i = 0; i < 3 + id; i++)
        counts[i & 1] += counts[0] + 1;
    output[8 + id] = 10 * counts[0] + counts[1];
}

//! expect output 52 55, 10 17, 19 19, 106 409, 32 36
