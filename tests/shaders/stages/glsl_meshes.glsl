#version 460
#extension GL_EXT_mesh_shader : require
// The task shader ends at either of two dispatches.
//! task
//! mesh
//! fragment
//! target colour r32f 1x1
#ifndef STAGE_FRAGMENT
struct Payload { float values[2]; };
taskPayloadSharedEXT Payload payload;
#endif
#if defined STAGE_TASK
void main() {
    payload = Payload(float[2](3, 4));
    if (gl_WorkGroupID.x == 1)
        EmitMeshTasksEXT(0, 0, 0);
    EmitMeshTasksEXT(1, 1, 1);
}
#elif defined STAGE_MESH
layout(triangles, max_vertices = 3, max_primitives = 1) out;
layout(location = 0) out float value[];

void main() {
    SetMeshOutputsEXT(3, 1);
    for (int i = 0; i < 3; i++) {
        gl_MeshVerticesEXT[i].gl_Position = vec4((i & 1) * 4 - 1, (i & 2) * 2 - 1, 0, 1);
        value[i] = payload.values[1];
    }
    gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
}
#else
layout(location = 0) in float value;
layout(location = 0) out float colour;

void main() { colour = value; }
#endif

//! expect colour 4.0
