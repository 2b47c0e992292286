// Stores to groupshared memory go only if nothing reads the variable, in whatever way.
RWStructuredBuffer<uint> output;  //! buffer output 0*4

groupshared uint unread[4], read_by_another[4], read_by_atomic, read_by_callee[4], feeds_only_unread[4];

uint neighbour(uint i) { return read_by_callee[i ^ 1]; }

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    unread[i] = i;
    feeds_only_unread[i] = i;
    read_by_another[i] = 10 * i;
    read_by_callee[i] = 100 * i;
    if (i == 0)
        read_by_atomic = 1000;
    GroupMemoryBarrierWithGroupSync();
    unread[i] += feeds_only_unread[3 - i];
    uint old;
    InterlockedMax(read_by_atomic, 1, old);
    output[i] = old + read_by_another[3 - i] + neighbour(i);
}

//! expect output 1130 1020 1310 1200
