// A computed index into a swizzle of each length, read and written.
//! unlike-dxc DXC drops a write through a computed index into a swizzle
StructuredBuffer<uint> input;    //! buffer input 0 1 2 3
RWStructuredBuffer<uint4> output; //! buffer output 0*4 0*4 10 20 30 40

[numthreads(1, 1, 1)]
void main() {
    uint4 v = uint4(1, 2, 3, 4);
    output[0] = uint4(v.wzyx[input[0]], v.yzwx[input[3]], v.zxw[input[2]], v.wy[input[1]]);
    v.wzyx[input[3]] = 5;
    v.zwy[input[1]] += 10;
    v.zx[input[0]] *= 3;
    output[1] = v;
    output[2].yxwz[input[2]] = 7;
}

//! expect output 4 1 4 2  5 2 9 14  10 20 30 7
