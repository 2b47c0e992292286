//! library
//! dxil: models 6.3 6.6
//! dispatch 4
// Ray 0 passes through the near triangle, which the any-hit shader ignores, ray 1 ends its search there, ray 2 meets
// the box, and ray 3 meets nothing.
//! scene scene 0.0 0.0 2.0  4.0 0.0 2.0  0.0 4.0 2.0
//!             0.0 0.0 5.0  2.0 0.0 5.0  0.0 2.0 5.0
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float> output;  //! buffer output 0*32

struct Payload {
    float distance, instance, primitive, kind;
    float2 attributes;
    float3 shift;
};
struct Attributes { float2 values; };
struct Argument { float value; };

[shader("raygeneration")]
void generate() {
    static const float xs[] = {0.5, 3, 10.5, -5};
    uint index = DispatchRaysIndex().x;
    RayDesc ray = {float3(xs[index], 0.25, -1), 0.5, float3(0, 0, 1), 100};
    Payload payload = (Payload)-1;
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, payload);
    Argument argument = {(float)index};
    CallShader(0, argument);
    float results[] = {payload.distance,   payload.instance, payload.primitive, payload.kind,
                       payload.attributes, payload.shift.x,  argument.value};
    for (uint i = 0; i < 8; i++)
        output[8 * index + i] = results[i];
}

[shader("intersection")]
void intersect() {
    Attributes attributes = {ObjectRayOrigin().xy};
    ReportHit(1.5, 42, attributes);
}

[shader("anyhit")]
void filter(inout Payload payload, Attributes hit) {
    // What is written before the shader is left early must last.
    payload.shift = ObjectToWorld3x4()._14_24_34 - WorldToObject4x3()[3];
    if (DispatchRaysIndex().x == 1)
        AcceptHitAndEndSearch();
    if (InstanceID() == 7 && PrimitiveIndex() == 0)
        IgnoreHit();
}

[shader("closesthit")]
void shade(inout Payload payload, Attributes hit) {
    payload.distance = RayTCurrent();
    payload.instance = InstanceID() + 0.5 * InstanceIndex();
    payload.primitive = PrimitiveIndex();
    payload.kind = HitKind() < HIT_KIND_TRIANGLE_FRONT_FACE ? HitKind() : 0;
    payload.attributes = hit.values;
}

[shader("miss")]
void miss(inout Payload payload) {
    payload.distance = RayTCurrent() + RayTMin();
    payload.attributes = float2(WorldRayOrigin().x, WorldRayDirection().z);
}

[shader("callable")]
void scale(inout Argument argument) { argument.value *= DispatchRaysDimensions().x; }

//! code 6 OpEntryPoint
//! code 1 OpExtension
//! expect output 6.0   7.0  1.0  0.0  0.25 0.125  0.0  0.0
//!               3.0   7.0  0.0  0.0  0.75 0.0625 0.0  4.0
//!               1.5   8.5  0.0  42.0 0.5  0.25   20.0 8.0
//!               100.5 -1.0 -1.0 -1.0 -5.0 1.0    -1.0 12.0
