//! library
struct Payload { uint instance; };

[shader("closesthit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes at) { payload.instance = InstanceID(); }

[shader("miss")]
void miss(inout Payload payload) {
    payload.instance = InstanceID(); //! error the miss stage cannot ask about the object
}
//! only spirv
