// Resources that are in no common array change places round a loop.
//! flags --beyond-dxc
StructuredBuffer<int> input;    //! buffer input 3
RWStructuredBuffer<int> ping;   //! buffer ping 1
RWStructuredBuffer<int> pong;   //! buffer pong 0
Buffer<int> first;              //! buffer first r32i 1
Buffer<int> second;             //! buffer second r32i 2
Buffer<int> third;              //! buffer third r32i 3
RWStructuredBuffer<int> output; //! buffer output 0

[numthreads(1, 1, 1)]
void main() {
    RWStructuredBuffer<int> from = ping, to = pong;
    Buffer<int> current = first;
    int digits = 0;
    for (int i = 0; i < input[0]; i++) {
        to[0] = from[0] * 10 + i;
        RWStructuredBuffer<int> written = to;
        to = from;
        from = written;
        digits = digits * 10 + current[0];
        if (i == 1)
            current = second;
        else
            current = third;
    }
    output[0] = digits * 10 + current[0];
}

//! expect ping 101
//! expect pong 1012
//! expect output 1323
