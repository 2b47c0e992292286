float3 wide;

#pragma dxc diagnostic push
#pragma dxc diagnostic error "-Wconversion"
float first() { return wide; } //! error implicit truncation
#pragma dxc diagnostic pop
float second() { return wide; } //! warning implicit truncation

[numthreads(1, 1, 1)]
void main() {}
