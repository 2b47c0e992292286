//! geometry main
[maxvertexcount(1)]
void main(point float4 corners[1] : SV_Position) {} //! error must take one kind of primitive and one kind of stream
//! only spirv
