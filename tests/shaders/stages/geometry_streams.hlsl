//! geometry
struct First { float4 position : SV_Position; };
struct Second { float value : VALUE; };

[maxvertexcount(2)]
void main(point First seeds[1], inout PointStream<First> first, inout PointStream<Second> second) {
    first.Append(seeds[0]);
    second.Append((Second)7);
    second.RestartStrip();
}

//! code 1 OpCapability GeometryStreams
//! code 1 %out_var_VALUE Stream 1
//! code 1 OpEmitVertex
//! code 1 OpEmitStreamVertex %uint_1
//! code 1 OpEndStreamPrimitive %uint_1
//! dxil: code 1 @dx.op.emitStream(i32 97, i8 1)
//! dxil: code 1 @dx.op.cutStream(i32 98, i8 1)
